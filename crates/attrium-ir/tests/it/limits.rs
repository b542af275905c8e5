use attrium_ir::limits::MAX_NESTING;
use expect_test::expect;

use crate::diagnostics;

fn nested(depth: usize) -> String {
    let nest =
        |open: &str, inside: &str, close: &str| open.repeat(depth) + inside + &close.repeat(depth);
    let (ty, node) = (nest("{", "i8", "}"), nest("!{", "", "}"));
    let expression = nest("getelementptr (i8, ptr ", "null", ", i8 1)");
    format!("@t = external global {ty}\n@e = global ptr {expression}\n!0 = {node}")
}

/// A test's thread has a stack of 2 MB.
#[test]
fn nesting() {
    assert_eq!(diagnostics(&nested(MAX_NESTING as usize)), "");
    expect![[r#"
        1: Error at {: this is nested more than 256 levels deep, which is the limit
        2: Error at getelementptr: this is nested more than 256 levels deep, which is the limit
        3: Error at !: this is nested more than 256 levels deep, which is the limit
    "#]]
    .assert_eq(&diagnostics(&nested(100_000)));
}

#[test]
fn named_types() {
    let chain = |count, fields: fn(u32) -> String| -> String {
        let links =
            (0..count).map(|index| format!("%t{} = type {{ {} }}\n", index + 1, fields(index)));
        std::iter::once("%t0 = type i8\n".into()).chain(links).collect()
    };
    expect![[r#"
        258: Error at {: written out, this type is more than 256 levels deep, which is the limit
    "#]]
    .assert_eq(&diagnostics(&chain(300, |index| format!("%t{index}"))));
    expect![[r#"
        23: Error at {: written out, this type has more than 4194304 parts, which is the limit
    "#]]
    .assert_eq(&diagnostics(&chain(30, |index| format!("%t{index}, %t{index}"))));
}

#[test]
fn integers() {
    let text = format!(
        "@a = global i8388608 -1\n@b = global i8388609 0\n@c = global i8 {}\n@d = global [99999999999999999999 x i8] undef",
        "9".repeat(30_000)
    );
    expect![[r#"
        2: Error at i8388609: an integer has 1 to 8388608 bits
        3: Error at 999999999999999999999999999999: this number has more than 20000 digits, which is the limit
        4: Error at 99999999999999999999: `99999999999999999999` is out of range here
    "#]].assert_eq(&diagnostics(&text));
}
