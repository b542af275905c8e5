use crate::parse::body::Builder;
use crate::{Module, Opening, SourceMap};

const REST: &str = r#"
%T = type { i32, [4 x ptr] }
%"a b" = type { i8 }
%V = type void
@g = global i8 0
declare void @h(ptr, i32)
attributes #0 = { nounwind memory(read) }
!0 = !{}
!1 = !{i32 0, i32 4}
"#;

/// Every form that has a shortcut.
const FUNCTION: &str = r#"define i32 @f(ptr noalias captures(none) align 4 %p, i32 %0, { ptr, i32 } %s) personality ptr @h {
start:
  %1 = alloca [8 x i8], align 8
    #dbg_declare(ptr %1, !0, !DIExpression(), !0)
  %2 = getelementptr inbounds nuw %T, ptr %p, i32 0, i32 1, i32 %0, !dbg !0
  %q = getelementptr %"a b", ptr @g, i64 -1
  %3 = load i32, ptr %2, align 4, !tbaa !0, !range !1
  store ptr null, ptr %q, align 8, !dbg !0, !tbaa !0
  store double 1.0, ptr %q, align 8
  %4 = add nuw nsw i32 %3, 12
  %5 = zext i32 %4 to i64
  %6 = extractvalue { ptr, i32 } %s, 1
  store float 0.5, ptr %q, align 4
  %t = insertvalue { ptr, i32 } %s, i32 %6, 1
  %c = icmp ult i32 %6, poison
  call void @h(ptr noundef nonnull align 8 %p, i32 noundef 1) #0
  call void @h(ptr align 1 captures(address, read_provenance) dereferenceable(8) @g, i32 range(i32 0, 2) 1)
  br i1 %c, label %7, label %end, !dbg !0

7:                                                ; preds = %start
  %8 = invoke noundef i32 @f(ptr %p, i32 0, { ptr, i32 } %s)
          to label %end unwind label %pad

pad:
  %9 = landingpad i8 cleanup
  br label %end

end:
  %r = phi i32 [ %8, %7 ], [ 0, %start ], [ %4, %pad ]
  ret i32 %r
}
"#;

fn check_agrees_with_the_parser(text: &str, module: &Module) {
    let read = |takes_shortcuts| {
        let map = Some(SourceMap::default());
        Builder::read(text, &Opening::default(), module, map, takes_shortcuts)
    };
    let (short, long) = (read(true), read(false));
    assert_eq!(short.map, long.map, "{text}");
    assert_eq!(short.p.checked, long.p.checked, "{text}");
    assert_eq!((&short.spellings, &short.tbaa), (&long.spellings, &long.tbaa), "{text}");
    if !long.p.has_errors() {
        assert_eq!(short.body, long.body, "{text}");
    }
}

#[test]
fn a_function_with_any_small_change_reads_as_the_parser_reads_it() {
    let module = Module::parse(&[FUNCTION, REST].concat());
    assert_eq!(module.diagnostics(), []);
    let insertions = [
        "",
        " ",
        "\n",
        "\r",
        "0",
        "x",
        ",",
        "*",
        ":",
        "=",
        "%",
        "\"",
        "(",
        ")",
        " ; c",
        "9999999999",
        "\n, align 4",
        "\n nounwind",
        " #7",
        " %V",
        " undef",
        " addrspace(1)",
        " [ \"b\"(i8 1) ]",
    ];
    for at in 0..FUNCTION.len() {
        let word_end =
            FUNCTION[at + 1..].find([' ', ',', '\n']).map_or(at, |length| at + 1 + length);
        for (end, insertion) in
            [at, at + 1, word_end].into_iter().flat_map(|end| insertions.map(|it| (end, it)))
        {
            check_agrees_with_the_parser(
                &[&FUNCTION[..at], insertion, &FUNCTION[end..]].concat(),
                &module,
            );
        }
    }
}

#[test]
fn a_name_that_the_parser_skips_after_an_error_is_no_mention() {
    for (ty, name) in
        [("odd", "@skipped"), ("odd", "%skipped"), ("ptr", "@skipped"), ("ptr", "%skipped")]
    {
        let text = format!("define void @f() {{\n  call void @f({ty} words\nbefore {name}\n}}");
        check_agrees_with_the_parser(&text, &Module::parse(&text));
    }
}
