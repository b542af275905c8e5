use attrium_ir::{Const, Module, Opening, Value, lower_with_source_map, source_map};
use expect_test::expect;

use crate::body;

#[test]
fn names_comments_numbers_and_debug_information_leave_no_trace() {
    let plain = body(
        "define i32 @f(ptr %p) nounwind {
          %v = load i32, ptr %p, !range !{i32 0, i32 4}
          ret i32 %v
        }",
    );
    let dressed = body(
        "define i32 @\"\\66\"(i32*) #7 { ; a comment
        start:
          #dbg_value(ptr %0, !1, !DIExpression(), !1)
          %1 = load i32, i32* %0, align 4, !dbg !1, !range !2
          call void @llvm.dbg.value(metadata i32 %1, metadata !1, metadata !DIExpression())
          ret i32 %1
        }
        attributes #7 = { nounwind } !1 = !{} !2 = !{i32 0, i32 4}",
    );
    assert_eq!(plain, dressed);
}

#[test]
fn old_spellings_mean_the_same() {
    for (old, new) in [
        ("(ptr nocapture)", "(ptr captures(none))"),
        ("() readnone", "() memory(none)"),
        ("() argmemonly readonly", "() memory(argmem: read)"),
        (
            "() writeonly inaccessiblemem_or_argmemonly",
            "() memory(argmem: write, inaccessiblemem: write)",
        ),
        (
            "() memory(read, target_mem: none)",
            "() memory(read, target_mem0: none, target_mem1: none)",
        ),
        ("() memory(read, argmem: none)", "() memory(read, argmem: none, errnomem: read)"),
    ] {
        let header = |rest| body(&format!("define void @f{rest} {{ ret void }}")).header.clone();
        assert_eq!(header(old), header(new), "{old}");
    }
}

/// The right-hand sides are what LLVM 22 and 23 print.
#[test]
fn only_one_statement_about_memory_counts() {
    let groups = "attributes #0 = { memory(readwrite) } attributes #1 = { memory(none) }
        attributes #2 = { argmemonly } attributes #3 = { readonly memory(none) } attributes #4 = { cold }";
    for (written, meant) in [
        ("memory(none) memory(write)", "memory(write)"),
        ("memory(read) argmemonly", "memory(argmem: readwrite)"),
        ("argmemonly memory(read) readonly", "memory(argmem: read)"),
        ("memory(none) #0", ""),
        ("#0 readnone", ""),
        ("#0", ""),
        ("#1 #0", ""),
        ("#0 #1 #4", "memory(none)"),
        ("readonly #2", "memory(argmem: readwrite)"),
        ("#3", "memory(read)"),
        ("readonly #4", "memory(read)"),
        ("allockind(\"alloc\") allockind(\"free\")", "allockind(\"free\")"),
    ] {
        let read = |attrs| {
            body(&format!(
                "define void @f() {attrs} {{\n  call void @f() {attrs}\n  ret void\n}} {groups}"
            ))
        };
        assert_eq!(read(written), read(meant), "{written}");
    }
}

#[test]
fn getelementptr_becomes_bytes() {
    let body = body(
        r#"target datalayout = "p1:16:16"
        define void @f(ptr %p, ptr addrspace(1) %q, i64 %i) {
          getelementptr { i8, [4 x i32] }, ptr %p, i64 %i, i32 1, i8 -1
          getelementptr i32, ptr addrspace(1) %q, i32 16383
          getelementptr <vscale x 1 x i8>, ptr %p, i64 1
          getelementptr <8 x i1>, ptr %p, i64 0, i64 1
          ret void
        }"#,
    );
    expect![[r#"
        Bytes { offset: 0, scales: [20], index_bits: 64, leading_offset: None }
        Bytes { offset: -4, scales: [], index_bits: 16, leading_offset: None }
        Opaque
        Opaque
    "#]]
    .assert_eq(&body.geps.values().map(|gep| format!("{gep:?}\n")).collect::<String>());
}

#[test]
fn constants() {
    let body = body(
        "@g = external global [4 x i16]
        define void @f() {
          call void @f(i8 255, i8 -1, i16 s0x1, i16 u0x1, i72 -18446744073709551617, i32 zeroinitializer,
            ptr getelementptr inbounds ([4 x i16], ptr @g, i32 0, i32 3),
            i8* getelementptr (i8, i8* bitcast ([4 x i16]* @g to i8*), i32 9), i64 ptrtoint (ptr @g to i64))
          ret void
        }",
    );
    let arguments = body.arguments(body.insts.iter().next().unwrap().0);
    let show = |&value: &Value| match body.as_const(value).unwrap() {
        Const::Int(int) => format!("{int}\n"),
        other => format!("{other:?}\n"),
    };
    assert_eq!(arguments[0], arguments[1]);
    expect![[r#"
        -1
        -1
        -1
        1
        -18446744073709551617
        0
        Address { symbol: SymbolId(0), offset: 6, inbounds: true }
        Address { symbol: SymbolId(0), offset: 9, inbounds: false }
        Opaque
    "#]]
    .assert_eq(&arguments.iter().map(show).collect::<String>());
}

#[test]
fn source_map_names_what_is_unnamed() {
    let text = "define i8 @f(i8, i8 %\"b c\") {\n  add i8 %0, 1, !dbg !3\n  br label %3\n  phi i8 [%2, %1], !x !3\n  ret i8 %4\n}\n!3 = !{}";
    let module = Module::parse(text);
    let map = module.source_map(module.find("f").unwrap());
    let names = map.params.iter().chain(map.blocks.values()).chain(map.results.values());
    assert_eq!(
        names.map(|name| &*name.spelling).collect::<Vec<_>>(),
        ["0", "\"b c\"", "1", "3", "2", "4"]
    );
    let insts: Vec<_> = map.insts.values().map(|&range| &text[range]).collect();
    assert_eq!(insts, ["add i8 %0, 1", "br label %3", "phi i8 [%2, %1]", "ret i8 %4"]);
    assert_eq!(
        map.operands.iter().map(|&range| &text[range]).collect::<Vec<_>>(),
        ["%0", "1", "%2", "%4"]
    );
}

#[test]
fn the_map_from_lowering_is_the_one_that_is_made_alone() {
    let whole = "define i8 @f(i8, ptr %p) {
      %v = load i8, ptr %p, align 1, !dbg !3
        #dbg_value(i8 %v, !3, !DIExpression(), !3)
      add i8 %0, %v
      br label %last
    last:
      %r = phi i8 [ %2, %1 ]
      ret i8 %r
    }";
    let module = Module::parse(&format!("{whole}\n!3 = !{{}}"));
    // Each text but the first has lost one character.
    for cut in (0..=whole.len()).rev() {
        let text = [&whole[..cut], whole.get(cut + 1..).unwrap_or_default()].concat();
        let lowered = lower_with_source_map(&text, &Opening::read(&text, &module), &module);
        assert_eq!(lowered.map.as_deref(), Some(&source_map(&text, &module)), "{text}");
    }
}
