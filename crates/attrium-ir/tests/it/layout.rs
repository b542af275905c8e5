use attrium_ir::{Module, Resolver};
use expect_test::expect;

/// The store size, allocation size and alignment of each type.
fn sizes(layout: &str, types: &[&str]) -> String {
    let row = |ty: &&str| {
        let module = Module::parse(&format!("target datalayout = \"{layout}\" %t = type {ty}"));
        let (resolved, layout) = (module.named_type("t").unwrap(), module.layout());
        format!(
            "{ty}: {:?} {:?} {:?}\n",
            layout.store_size(&resolved),
            layout.size(&resolved),
            layout.alignment(&resolved)
        )
    };
    types.iter().map(row).collect()
}

#[test]
fn default_layout() {
    let types = [
        "i1",
        "i24",
        "i128",
        "{ i8, i64 }",
        "<{ i8, i64 }>",
        "[3 x i24]",
        "<3 x i32>",
        "<9 x i1>",
        "{}",
    ];
    expect![[r#"
        i1: Some(1) Some(1) Some(1)
        i24: Some(3) Some(4) Some(4)
        i128: Some(16) Some(16) Some(4)
        { i8, i64 }: Some(12) Some(12) Some(4)
        <{ i8, i64 }>: Some(9) Some(9) Some(1)
        [3 x i24]: Some(12) Some(12) Some(4)
        <3 x i32>: Some(12) Some(16) Some(16)
        <9 x i1>: Some(2) Some(2) Some(2)
        {}: Some(0) Some(0) Some(1)
    "#]]
    .assert_eq(&sizes("", &types));
}

#[test]
fn stated_layout() {
    let types =
        ["ptr", "ptr addrspace(1)", "i8 addrspace(2)*", "x86_fp80", "{ i8, i64 }", "{ i8 }"];
    expect![[r#"
        ptr: Some(4) Some(4) Some(4)
        ptr addrspace(1): Some(16) Some(16) Some(16)
        i8 addrspace(2)*: Some(4) Some(4) Some(4)
        x86_fp80: Some(10) Some(12) Some(4)
        { i8, i64 }: Some(16) Some(16) Some(8)
        { i8 }: Some(1) Some(4) Some(4)
    "#]]
    .assert_eq(&sizes("E-p:32:32-p1:128:128:128:32-i64:64-f80:32-a:32", &types));
}

#[test]
fn no_size() {
    let types = [
        "opaque",
        "<vscale x 1 x i8>",
        "{ i8, %t }",
        "[18446744073709551615 x i16]",
        "{ %undefined }",
    ];
    expect![[r#"
        opaque: None None None
        <vscale x 1 x i8>: None None None
        { i8, %t }: None None None
        [18446744073709551615 x i16]: None None Some(2)
        { %undefined }: None None None
    "#]]
    .assert_eq(&sizes("", &types));
    expect![[r#"
        i8: None None Some(1)
    "#]]
    .assert_eq(&sizes("q", &["i8"]));
}

#[test]
fn a_cycle_through_a_pointer_is_none() {
    let module = Module::parse("%a = type { { %b }*, i8 } %b = type { %a, %a (%b)* }");
    assert_eq!(module.named_type("b").unwrap().to_string(), "{ { ptr, i8 }, ptr }");
}

#[test]
fn a_target_without_a_layout_has_its_own() {
    let size = |triple: &str| {
        let module = Module::parse(&format!(
            "target triple = \"{triple}\" %t = type {{ i8, i64, i8, ptr }}"
        ));
        module.layout().size(&module.named_type("t").unwrap())
    };
    assert_eq!(size(""), Some(24));
    assert_eq!(size("i686-pc-linux-gnu"), Some(20));
    for triple in ["x86_64-pc-linux-gnu", "arm64-apple-macosx", "riscv64"] {
        assert_eq!(size(triple), Some(32), "{triple}");
    }
    for triple in ["riscv32", "wasm32-unknown-unknown"] {
        assert_eq!(size(triple), Some(24), "{triple}");
    }
    for triple in ["x86_64-linux-gnux32", "i686-apple-darwin", "avr"] {
        assert_eq!(size(triple), None, "{triple}");
    }
}

#[test]
fn vectors_may_be_aligned_as_their_elements() {
    expect![[r#"
        <4 x i32>: Some(16) Some(16) Some(4)
        <3 x i16>: Some(6) Some(6) Some(2)
        <3 x i32>: Some(12) Some(16) Some(16)
        b24: Some(3) Some(4) Some(4)
    "#]]
    .assert_eq(&sizes("ve-v96:128", &["<4 x i32>", "<3 x i16>", "<3 x i32>", "b24"]));
}

#[test]
fn only_what_every_llvm_agrees_on_is_known() {
    let size = |triple: &str, layout: &str, ty: &str| {
        let module = Module::parse(&format!(
            "target triple = \"{triple}\" target datalayout = \"{layout}\" %t = type {ty}"
        ));
        module.layout().size(&module.named_type("t").unwrap())
    };
    for triple in ["x86_64-linux", "i686-linux", "powerpc64le", "sparc", "mips64el", "wasm32"] {
        for layout in ["", "e-i64:64"] {
            assert_eq!(size(triple, layout, "{ i64, i128 }"), None, "{triple}");
            assert_eq!(size(triple, layout, "{ i8, [1 x { i128 }] }"), None, "{triple}");
        }
        assert_eq!(size(triple, "e-i64:64", "[2 x { i64, i64, i128 }]"), Some(64), "{triple}");
        assert_eq!(size(triple, "e-i64:64", "<{ i64, i128 }>"), Some(24), "{triple}");
        assert_eq!(size(triple, "e-i64:64-i128:128", "{ i64, i128 }"), Some(32), "{triple}");
    }
    assert_eq!(size("aarch64", "", "{ i64, i128 }"), Some(32));
    assert_eq!(size("armv7", "e-i64:64", "{ i64, i128 }"), Some(24));
    for (triple, layout, ty) in [
        ("i686-pc-windows-msvc", "e-f80:32", "x86_fp80"),
        ("powerpc-ibm-aix", "E-p:32:32", "{ i32, double }"),
        ("aarch64", "e-i64:64", "ptr addrspace(270)"),
        ("amdgcn-amd-amdhsa", "e-p:64:64", "ptr addrspace(7)"),
        ("nvptx64", "e-i64:64-i128:128", "{ i8, i256 }"),
    ] {
        assert_eq!(size(triple, layout, ty), None, "{triple}");
        assert!(size("hexagon", layout, ty).is_some(), "{ty}");
    }
}
