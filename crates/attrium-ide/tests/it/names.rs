//! Definitions, references, renames and completions.

use expect_test::{Expect, expect};

use crate::fixture::Fixture;

fn check_references(text: &str, expected: Expect) {
    let it = Fixture::new(text);
    let found = attrium_ide::references(&it.db, it.module, it.offset).unwrap();
    expected.assert_eq(&it.marked(found.into_iter().map(|place| (place.module, place.range))));
}

fn check_definitions(text: &str, expected: Expect) {
    let it = Fixture::new(text);
    let found = attrium_ide::definitions(&it.db, it.module, it.offset).unwrap();
    expected.assert_eq(&it.marked(found.into_iter().map(|place| (place.module, place.range))));
}

fn check_rename(text: &str, new_name: &str, expected: Expect) {
    let it = Fixture::new(text);
    let edits = attrium_ide::rename(&it.db, it.module, it.offset, new_name).unwrap();
    expected.assert_eq(&edits.map_or_else(|error| error.to_string(), |edits| it.edited(edits)));
}

fn check_completions(text: &str, expected: Expect) {
    let it = Fixture::new(text);
    let found = attrium_ide::completions(&it.db, it.module, it.offset).unwrap();
    let names: Vec<_> = found.items.into_iter().map(|item| item.text).collect();
    let typed = it.db.text_in(it.module, found.range).unwrap();
    expected.assert_eq(&format!("{typed}: {}", names.join(" ")));
}

#[test]
fn a_local_is_found_in_every_spelling_but_only_in_its_function() {
    check_references(
        r#"define i8 @f(i8 %x) {
             %y = add i8 %$0x, %"\78" ; %x
             #dbg_value(i8 %"x", !0, !DIExpression(), !0)
             ret i8 %y
           }
           define i8 @g(i8 %x) { ret i8 %x }"#,
        expect![[r#"
            define i8 @f(i8 «%x») {
            %y = add i8 «%x», «%"\78"» ; %x
            #dbg_value(i8 «%"x"», !0, !DIExpression(), !0)
        "#]],
    );
}

#[test]
fn a_type_and_a_value_may_share_a_name() {
    let text = |value, ty| {
        format!(
            "%0 = type {{ i8 }}
             declare void @g(%0, ptr byval(%0) %0)
             define %0 @f(i8 %{value}0, ptr %p) {{
               %s = alloca %{ty}0, i8 %0
               %t = add i8 1, %0
               %v = load %0, ptr %p
               ret %0 %v
             }}"
        )
    };
    check_references(
        &text("$0", ""),
        expect![[r#"
        define %0 @f(i8 «%0», ptr %p) {
        %s = alloca %0, i8 «%0»
        %t = add i8 1, «%0»
    "#]],
    );
    check_references(
        &text("", "$0"),
        expect![[r#"
        «%0» = type { i8 }
        declare void @g(«%0», ptr byval(«%0») %0)
        define «%0» @f(i8 %0, ptr %p) {
        %s = alloca «%0», i8 %0
        %v = load «%0», ptr %p
        ret «%0» %v
    "#]],
    );
}

#[test]
fn a_block_is_found_in_phis_and_block_addresses() {
    check_references(
        "@table = constant ptr blockaddress(@f, %l$0oop)
         define void @f() {
         entry:
           br label %loop
         loop:
           %i = phi i8 [ 0, %entry ], [ %i, %loop ]
           br label %loop
         }
         define ptr @g(i8 %loop) { ret ptr blockaddress(@f, %loop) }",
        expect![[r#"
            @table = constant ptr blockaddress(@f, «%loop»)
            br label «%loop»
            «loop»:
            %i = phi i8 [ 0, %entry ], [ %i, «%loop» ]
            br label «%loop»
            define ptr @g(i8 %loop) { ret ptr blockaddress(@f, «%loop») }
        "#]],
    );
}

#[test]
fn numbers_match_whole() {
    let text = "define void @f() #1 { ret void, !a !1 }
                attributes #1 = { nounwind }
                attributes #10 = { nofree }
                !n = !{!1, !10}
                !1 = !{!\"!1\"}
                !10 = !{!01}";
    check_references(
        &text.replace("{!1,", "{!$01,"),
        expect![[r#"
        define void @f() #1 { ret void, !a «!1» }
        !n = !{«!1», !10}
        «!1» = !{!"!1"}
        !10 = !{«!01»}
    "#]],
    );
    check_references(
        &text.replace("() #1", "() #$01"),
        expect![[r#"
        define void @f() «#1» { ret void, !a !1 }
        attributes «#1» = { nounwind }
    "#]],
    );
}

#[test]
fn linking_joins_external_names_only() {
    let text = "declare void @f()
                define void @a() { call void @$0f() ret void }
---
                define void @f() { ret void }
---
                define internal void @f() { ret void }";
    check_references(
        text,
        expect![[r#"
        declare void «@f»()
        define void @a() { call void «@f»() ret void }
        ---
        define void «@f»() { ret void }
        ---
    "#]],
    );
    check_definitions(
        text,
        expect![[r#"
        ---
        define void «@f»() { ret void }
        ---
    "#]],
    );
}

#[test]
fn an_implicit_name_is_defined_where_its_thing_starts() {
    let text = "define i8 @f(i8) {
                  add i8 %0, 1
                  br label %3
                3:
                  %x = phi i8 [ %2, %1 ]
                  ret i8 %x
                }";
    check_definitions(
        &text.replace("%0", "$0%0"),
        expect![[r#"
        define i8 @f(«»i8) {
    "#]],
    );
    check_definitions(
        &text.replace("%1", "$0%1"),
        expect![[r#"
        «»add i8 %0, 1
    "#]],
    );
    check_definitions(
        &text.replace("%2", "$0%2"),
        expect![[r#"
        «»add i8 %0, 1
    "#]],
    );
}

#[test]
fn names_are_found_in_a_broken_function() {
    check_definitions(
        "define void @f() {
  call void @g(i8
next:
  br label %next$0",
        expect![[r#"
            «next»:
        "#]],
    );
}

#[test]
fn an_instruction_leads_to_its_source_line() {
    let text = r#"define void @f() {
                    fence acquire
                    ret void, !dbg !0
                  }
                  !0 = !DILocation(line: 7, column: 3, scope: !1)
                  !1 = distinct !DISubprogram(name: "f", file: !2)
                  !2 = !DIFile(filename: "f.c", directory: "/src")"#;
    let source = |word: &str| {
        let it = Fixture::new(&text.replace(word, &format!("$0{word}")));
        attrium_ide::source_location(&it.db, it.module, it.offset).unwrap().map(|it| it.to_string())
    };
    assert_eq!(source("ret").as_deref(), Some("f.c:7:3"));
    assert_eq!(source("!dbg").as_deref(), Some("f.c:7:3"));
    assert_eq!(source("fence"), None);
}

#[test]
fn a_rename_quotes_what_it_must() {
    check_rename(
        "define void @f() { a: br label %b b: br label %$0b }",
        "my \"loop\"",
        expect![[
            r#"define void @f() { a: br label %"my \22loop\22" "my \22loop\22": br label %"my \22loop\22" }"#
        ]],
    );
    check_rename(
        "%T$0 = type {} @g = global %T zeroinitializer",
        "%U",
        expect!["%U = type {} @g = global %U zeroinitializer"],
    );
    check_rename(
        "declare void @f() #$01 attributes #1 = { cold }",
        "7",
        expect!["declare void @f() #7 attributes #7 = { cold }"],
    );
    check_rename(
        "declare void @$0f()\n---\ndefine void @f() { ret void }",
        "g",
        expect![[r#"
        declare void @g()
        ---
        define void @g() { ret void }"#]],
    );
}

#[test]
fn a_rename_leaves_no_gap_in_the_numbers() {
    check_rename(
        "define i8 @f(i8 %$00, i8) {\n  add i8 %0, %1\n  br label %4\n4:\n  %5 = phi i8 [ %3, %2 ]\n  ret i8 %5\n}",
        "x",
        expect![[r#"
            define i8 @f(i8 %x, i8) {
              add i8 %x, %0
              br label %3
            3:
              %4 = phi i8 [ %2, %1 ]
              ret i8 %4
            }"#]],
    );
    check_rename(
        "define i8 @f(i8 %a) {\n  %$05 = add i8 %a, 1\n  add i8 %5, 1\n  %9 = add i8 %6, 1\n  ret i8 %9\n}",
        "x",
        expect![[r#"
            define i8 @f(i8 %a) {
              %x = add i8 %a, 1
              add i8 %x, 1
              %4 = add i8 %1, 1
              ret i8 %4
            }"#]],
    );
    check_rename(
        "@t = global [2 x ptr] [ptr blockaddress(@f, %2), ptr blockaddress(@g, %1)]\n\
        define ptr @f(i8 %$00) { br label %2 2: ret ptr blockaddress(@g, %1) }\n\
        define ptr @g() { br label %1 1: ret ptr null }",
        "x",
        expect![[r#"
            @t = global [2 x ptr] [ptr blockaddress(@f, %1), ptr blockaddress(@g, %1)]
            define ptr @f(i8 %x) { br label %1 1: ret ptr blockaddress(@g, %1) }
            define ptr @g() { br label %1 1: ret ptr null }"#]],
    );
    check_rename(
        "@0 = global ptr @2 @$01 = global ptr @0 define ptr @2() { ret ptr @1 }",
        "x",
        expect!["@0 = global ptr @1 @x = global ptr @0 define ptr @1() { ret ptr @x }"],
    );
    check_rename(
        "@$00 = global i8 0 @\"\" = global i8 0",
        "x",
        expect![[r#"the globals cannot be renumbered while one is spelled `@""`"#]],
    );
}

#[test]
fn a_rename_keeps_comdats() {
    check_rename(
        "$f = comdat any\ndefine void @$0f() comdat { ret void }",
        "g",
        expect![[r#"
        $f = comdat any
        define void @g() comdat($f) { ret void }"#]],
    );
    check_rename(
        "$f$0 = comdat any\ndefine void @f() comdat { ret void }",
        "g",
        expect![[r#"
        $g = comdat any
        define void @f() comdat($g) { ret void }"#]],
    );
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let function = "define i8 @f(i8 %$0x) { entry: ret i8 %x }";
    check_rename(function, "entry", expect!["`entry` is already in use"]);
    check_rename(function, "12", expect!["`12` cannot be the name of this"]);
    check_rename(function, "", expect!["`` cannot be the name of this"]);
    check_rename("!$01 = !{}", "name", expect!["`name` cannot be the name of this"]);
    check_rename(
        "declare void @$0llvm.trap()",
        "trap",
        expect!["names that start with `llvm.` belong to LLVM"],
    );
    check_rename(
        "declare void @$0trap()",
        "llvm.trap",
        expect!["names that start with `llvm.` belong to LLVM"],
    );
    check_rename(
        "define void $0@f() { ret void }\n---\ndeclare void @f()\n@g = private global i8 0",
        "g",
        expect!["`g` is already in use"],
    );
    check_rename("define void @f() { re$0t void }", "g", expect!["there is no name here"]);
}

#[test]
fn completions_are_the_names_in_scope() {
    let text = |line: &str| {
        format!(
            "%T = type {{}}
             @count = global i8 0
             define void @other(i8 %far) #1 {{ ret void }}
             define void @f(i8 %x) {{
             entry:
               %sum = add i8 %x, 1
               {line}
             exit:
               ret void
             }}
             attributes #1 = {{ cold }}"
        )
    };
    check_completions(&text("%y = add i8 %$0"), expect!["%: %x %sum %y %T"]);
    check_completions(&text("br label %e$0"), expect!["%e: %entry %exit"]);
    check_completions(&text("call void @o$0"), expect!["@o: @other @count"]);
    check_completions(&text("call void @f(i8 0) #$0"), expect!["#: #1"]);
    check_completions(&text("getel$0"), expect!["getel: getelementptr"]);
    check_completions(&text("; %$0"), expect!["; %: "]);
}
