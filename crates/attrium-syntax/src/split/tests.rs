use expect_test::{Expect, expect};

use super::{split, split_from};

const MODULE: &str = r#"; a module
source_filename = "a.c" target triple = "x" target datalayout = ""
module asm "define"
%T = type { i32 } %"a b" = type opaque
$c = comdat any
@a = global ptr @b @b
  = constant [2 x i8] c"};"
declare void @d() declare !dbg !0 void @"e"()
  define { i32 } @f() {
define:
%x = add i32 0, 0 ; } define
  ret { i32 } { i32 0 } } define void @g() { ret void }
/*
define void @hidden() {}
*/
attributes #0 = { "a"="b" } !0 = !{} !1 = !DIFile(filename: ")") !n = !{!0}
^0 = module: (path: "")
"#;

fn check(text: &str, expected: Expect) {
    let mut lines = String::new();
    for item in split(text) {
        let open = if item.has_open_comment { " (open comment)" } else { "" };
        lines += &format!(
            "{:?} {:?}{open}: {:?}\n",
            item.kind,
            item.name(text).unwrap_or_default(),
            &text[item.range]
        );
    }
    expected.assert_eq(&lines);
}

#[test]
fn any_layout() {
    check(
        MODULE,
        expect![[r#"
        Preamble "": "; a module\n"
        SourceFilename "": "source_filename = \"a.c\" "
        Triple "": "target triple = \"x\" "
        DataLayout "": "target datalayout = \"\"\n"
        ModuleAsm "": "module asm \"define\"\n"
        Type "T": "%T = type { i32 } "
        Type "\"a b\"": "%\"a b\" = type opaque\n"
        Comdat "c": "$c = comdat any\n"
        Global "a": "@a = global ptr @b "
        Global "b": "@b\n  = constant [2 x i8] c\"};\"\n"
        Declare "d": "declare void @d() "
        Declare "e": "declare !dbg !0 void @\"e\"()\n  "
        Define "f": "define { i32 } @f() {\ndefine:\n%x = add i32 0, 0 ; } define\n  ret { i32 } { i32 0 } } "
        Define "g": "define void @g() { ret void }\n/*\ndefine void @hidden() {}\n*/\n"
        AttributeGroup "0": "attributes #0 = { \"a\"=\"b\" } "
        Metadata "0": "!0 = !{} "
        Metadata "1": "!1 = !DIFile(filename: \")\") "
        NamedMetadata "n": "!n = !{!0}\n"
        Summary "0": "^0 = module: (path: \"\")\n"
    "#]],
    );
}

#[test]
fn damage_stays_in_its_item() {
    check(
        "define void @brace() {\n@quote = global c\"ab\ndefine void {\n call void @g()\n}\n!0 = !{ /* a\ndeclare void @g()",
        expect![[r#"
            Define "brace": "define void @brace() {\n"
            Global "quote": "@quote = global c\"ab\n"
            Define "": "define void {\n call void @g()\n}\n"
            Metadata "0" (open comment): "!0 = !{ /* a\n"
            Declare "g": "declare void @g()"
        "#]],
    );
}

#[test]
fn items_tile_every_prefix_and_restart_anywhere() {
    for length in 0..=MODULE.len() {
        let text = &MODULE[..length];
        let items: Vec<_> = split(text).collect();
        assert_eq!(items.iter().map(|item| &text[item.range]).collect::<String>(), text);
        for (index, item) in items.iter().enumerate() {
            assert_eq!(split_from(text, item.range.start()).collect::<Vec<_>>(), items[index..]);
        }
    }
}
