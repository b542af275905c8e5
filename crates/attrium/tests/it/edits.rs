//! Edits, handles, positions and snapshots, as an embedder meets them.

use attrium::syntax::TokenKind;
use attrium::{ColumnUnit, Database, Error, LineColumn};
use expect_test::expect;

use crate::support::{Fixture, assert_fresh, force_collection};

const TWO: &str = "\
define i8 @first(i8 %n, i8) {
  %sum = add i8 %n, %0
  br label %exit
exit:
  ret i8 %sum
} ; after first
; before second
define void @second() {
  ret void
}
";

fn diagnostics(fixture: &Fixture) -> String {
    let text = fixture.db.text(fixture.module).unwrap();
    let found = fixture.db.diagnostics(fixture.module).unwrap();
    found.into_iter().map(|found| format!("{}: {}\n", &text[found.range], found.message)).collect()
}

#[test]
fn a_function_handle_outlives_edits_and_reports_removal() {
    let mut fixture = Fixture::new(TWO);
    let second = fixture.function("@second");
    fixture.replace("define i8", "@pad = global i8 0\ndefine i8");
    let range = fixture.db.function_name_range(second).unwrap();
    assert_eq!(fixture.db.text_in(fixture.module, range).unwrap(), "@second");

    fixture.db.remove_function(second).unwrap();
    assert_eq!(
        fixture.db.deduce_attrs(second).err(),
        Some(Error::FunctionRemoved("second".into()))
    );
    assert_eq!(fixture.db.add_function(fixture.module, "declare void @\"second\"()"), Ok(second));

    fixture.db.remove_module(fixture.module).unwrap();
    fixture.db.add_module("main.ll", TWO).unwrap();
    assert_eq!(fixture.db.function_name(second), Err(Error::ModuleRemoved));
    assert_eq!(Fixture::new(TWO).db.function_name(second), Err(Error::ModuleRemoved));
}

#[test]
fn a_handle_never_answers_for_a_function_that_took_its_place() {
    let Fixture { mut db, module } = Fixture::new(TWO);
    let [first, second] =
        ["first", "second"].map(|name| db.function(module, name).unwrap().unwrap());
    let (sum, exit) = (db.value(first, "sum").unwrap().unwrap(), db.blocks(second).unwrap()[0]);
    db.remove_function(first).unwrap();
    force_collection(&mut db);
    let third = db.add_function(module, "define i8 @third(i8 %x) { %y = add i8 %x, 1 ret i8 %y }");
    assert_ne!(third, Ok(first));
    assert_eq!(db.deduce_attrs(first).err(), Some(Error::FunctionRemoved("first".into())));

    force_collection(&mut db);
    assert_eq!(db.value_name(sum), Err(Error::FunctionRemoved(String::new())));
    assert_eq!(db.block_instructions(exit).map(|all| all.len()), Ok(1));

    // The name brings the function's handle back, but not those of its old body.
    assert_eq!(db.add_function(module, &TWO[..TWO.find("; after").unwrap()]), Ok(first));
    assert_eq!(db.value_name(sum), Err(Error::FunctionEdited("first".into())));
    assert_fresh(&db);
}

#[test]
fn an_empty_module_can_be_removed_once() {
    let Fixture { mut db, module } = Fixture::new(TWO);
    let empty = db.add_module("empty.ll", "").unwrap();
    assert_eq!(db.remove_module(empty), Ok(()));
    assert_eq!(db.remove_module(empty), Err(Error::ModuleRemoved));
    assert_eq!(db.modules(), [module]);
}

#[test]
fn settings_outlive_a_collection() {
    let Fixture { mut db, .. } = Fixture::new(TWO);
    db.set_linked(true);
    db.set_as_written(true);
    db.set_ignores_tbaa(true);
    force_collection(&mut db);
    assert!(db.is_linked() && db.is_as_written() && db.ignores_tbaa());
    assert_eq!(db.module_count(), 1);
}

#[test]
fn function_edits_keep_the_text_around_them() {
    let mut fixture = Fixture::new(TWO);
    let (first, second) = (fixture.function("first"), fixture.function("second"));
    let renamed = fixture.db.replace_function(first, "declare void @third() ; new\n").unwrap();
    assert_eq!(renamed, fixture.function("third"));
    fixture.db.remove_function(second).unwrap();
    fixture.db.add_function(fixture.module, "declare void @fourth()").unwrap();
    expect![[r#"
        declare void @third() ; new
         ; after first
        ; before second
        declare void @fourth()
    "#]]
    .assert_eq(&fixture.db.text(fixture.module).unwrap());
}

#[test]
fn a_refused_edit_changes_nothing() {
    let text = format!("; é\n{TWO}");
    let Fixture { mut db, module } = Fixture::new(&text);
    for (start, end) in [(3, 3), (0, 3), (2, 1), (0, text.len() + 1), (usize::MAX, usize::MAX)] {
        assert_eq!(db.edit(module, start..end, "x"), Err(Error::InvalidRange(start..end)));
    }
    for bad in ["", "@g = global i8 0", "define void", "declare void @a() declare void @b()"] {
        assert_eq!(db.add_function(module, bad), Err(Error::NotOneFunction));
    }
    let first = db.function(module, "first").unwrap().unwrap();
    let taken = Err(Error::NameTaken("second".into()));
    assert_eq!(db.add_function(module, "declare void @second()"), taken);
    assert_eq!(db.replace_function(first, "declare void @second()"), taken);
    assert_eq!(db.text(module).unwrap(), text);
}

#[test]
fn half_typed_text_damages_only_its_own_item() {
    for typed in ["{", "\"", "call void @second(", "}", "/*"] {
        let mut fixture = Fixture::new(TWO);
        let before = fixture.attrs("second");
        assert_eq!(fixture.replace("exit:", &format!("exit: {typed}")), "first", "{typed}");
        assert_eq!(fixture.db.is_broken(fixture.function("first")), Ok(true));
        assert_eq!(fixture.db.function_diagnostics(fixture.function("second")), Ok(vec![]));
        assert_eq!(fixture.attrs("second"), before);
    }
}

#[test]
fn undefined_and_duplicate_names_prove_nothing() {
    let mut fixture = Fixture::new(TWO);
    fixture.replace("ret void", "call void @missing() memory(none), !annotation !7\n  ret void");
    fixture.replace("; before second", "declare i8 @first(i8, i8) memory(none)");
    expect![[r#"
        @first: `@first` is defined more than once
        @first: `@first` is defined more than once
        @missing: `@missing` is not defined
        !7: `!7` is not defined
    "#]]
    .assert_eq(&diagnostics(&fixture));
    assert!(
        !fixture.attrs("first").contains("memory") && !fixture.attrs("second").contains("memory")
    );

    fixture.replace("declare i8 @first(i8, i8) memory(none)", "declare void @missing()\n!7 = !{}");
    assert_eq!(diagnostics(&fixture), "");
    assert!(
        fixture.attrs("first").contains("memory") && fixture.attrs("second").contains("memory")
    );
}

#[test]
fn a_call_through_a_wrapper_is_not_a_known_call() {
    let mut fixture = Fixture::new(
        "@g = global i8 0
         define internal void @callee(ptr %p) { ret void }
         define void @caller() { call void @callee(ptr @g) ret void }
         define void @other() { unreachable }",
    );
    assert!(fixture.attrs("callee").contains("nonnull"));
    fixture.replace(
        "unreachable",
        "call void no_cfi @callee(ptr null) call void @callee(ptr @g) ret void",
    );
    assert!(!fixture.attrs("callee").contains("nonnull"));
}

#[test]
fn parts_of_a_body_are_found_by_name_and_by_offset() {
    let mut fixture = Fixture::new(TWO);
    let (db, first) = (&fixture.db, fixture.function("first"));
    let names: Vec<String> =
        db.values(first).unwrap().iter().map(|&v| db.value_name(v).unwrap().to_string()).collect();
    assert_eq!(names, ["%n", "%0", "%sum"]);

    let sum = db.value(first, "sum").unwrap().unwrap();
    let last_use = TWO.rfind("%sum").unwrap();
    assert_eq!(db.function_at(fixture.module, last_use), Ok(Some(first)));
    assert_eq!(db.function_at(fixture.module, TWO.find("before").unwrap()), Ok(None));
    assert_eq!(db.value_at(first, last_use), Ok(Some(sum)));
    assert_eq!(
        &TWO[db.instruction_range(sum.instruction().unwrap()).unwrap()],
        "%sum = add i8 %n, %0"
    );
    let name = TWO.find("%sum = add").unwrap();
    assert_eq!(db.value_name_range(sum), Ok(Some(name..name + "%sum".len())));
    let exit = db.block(first, "%exit").unwrap().unwrap();
    assert_eq!(db.block_at(first, last_use), Ok(Some(exit)));
    assert_eq!(&TWO[db.block_range(exit).unwrap().unwrap()], "exit:\n  ret i8 %sum");

    fixture.replace("ret void", "unreachable");
    assert_eq!(fixture.db.value_name(sum).unwrap().as_str(), "sum");
    fixture.replace("add", "mul");
    assert_eq!(fixture.db.value_name(sum), Err(Error::FunctionEdited("first".into())));
}

#[test]
fn debug_locations_lead_to_the_source() {
    let fixture = Fixture::new(
        r#"define void @_ZN1a1fEv() {
             ret void, !dbg !0
           }
           !0 = !DILocation(line: 3, column: 9, scope: !1)
           !1 = distinct !DISubprogram(name: "f", file: !2)
           !2 = !DIFile(filename: "a.cpp", directory: "/src")"#,
    );
    let function = fixture.function("_ZN1a1fEv");
    let ret = fixture.db.instructions(function).unwrap()[0];
    assert_eq!(fixture.db.source_location(ret).unwrap().unwrap().to_string(), "a.cpp:3:9");
    assert_eq!(fixture.db.function_name(function).unwrap().demangled().unwrap(), "a::f()");
}

#[test]
fn columns_count_bytes_code_units_or_characters() {
    let mut db = Database::new();
    let text = ";\r\n; é𝄞x\r\n";
    let module = db.add_module("a.ll", text).unwrap();
    let x = text.find('x').unwrap();
    for (unit, column) in [(ColumnUnit::Utf8, 8), (ColumnUnit::Utf16, 5), (ColumnUnit::Char, 4)] {
        assert_eq!(db.line_column(module, x, unit), Ok(LineColumn::new(1, column)));
        assert_eq!(db.offset(module, LineColumn::new(1, column), unit), Ok(x));
        assert_eq!(db.offset(module, LineColumn::new(1, 99), unit), Ok(x + 1));
        assert_eq!(db.offset(module, LineColumn::new(9, 0), unit), Ok(text.len()));
    }
    assert_eq!(db.offset(module, LineColumn::new(1, 4), ColumnUnit::Utf16), Ok(x - 4));
}

#[test]
fn a_column_counts_across_many_items_on_one_line() {
    let name = |n: usize| if n == 700 { r#""é𝄞""#.to_owned() } else { format!("g{n}") };
    let line: String = (0..2000).map(|n| format!("@{} = global i8 0 ", name(n))).collect();
    let mut db = Database::new();
    let module = db.add_module("a.ll", format!("; é\n{line}")).unwrap();
    for (at, _) in line.match_indices('@').step_by(97) {
        let column = line[..at].encode_utf16().count() as u32;
        assert_eq!(
            db.line_column(module, 5 + at, ColumnUnit::Utf16),
            Ok(LineColumn::new(1, column))
        );
    }
}

#[test]
fn the_tokens_of_a_name_defined_twice_do_not_depend_on_which_came_first() {
    let parts = ["@x = global ptr @x\n", "declare void @x()\n"];
    let kinds = |first: usize| {
        let mut db = Database::new();
        let module = db.add_module("a.ll", parts[first]).unwrap();
        let at = if first == 0 { parts[0].len() } else { 0 };
        db.edit(module, at..at, parts[1 - first]).unwrap();
        let tokens = db.tokens(module, 0..db.text_len(module).unwrap()).unwrap();
        tokens.iter().filter(|token| token.text == "@x").map(|token| token.kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(0), [TokenKind::Global, TokenKind::Global, TokenKind::Function]);
    assert_eq!(kinds(1), kinds(0));
}

#[test]
fn an_edit_cancels_a_reader() {
    let mut fixture = Fixture::new(TWO);
    let (snapshot, first) = (fixture.db.snapshot(), fixture.function("first"));
    let reader = std::thread::spawn(move || {
        std::iter::repeat_with(|| snapshot.deduce_attrs(first).err()).flatten().next()
    });
    fixture.replace("add", "mul");
    assert_eq!(reader.join().unwrap(), Some(Error::Cancelled));
}

#[test]
fn an_empty_name_takes_its_number_from_the_globals_before_it() {
    let mut fixture = Fixture::new(
        "@5 = global i8 0\ndefine void @\"\"() { ret void }\n@\"\" = global ptr @6\n@last = global ptr @7\n",
    );
    let module = fixture.module;
    let name =
        |db: &Database| db.function_name(db.functions(module).unwrap()[0]).unwrap().to_string();
    assert_eq!((name(&fixture.db), diagnostics(&fixture)), ("@6".into(), String::new()));

    fixture.db.edit(module, 1..2, "4").unwrap();
    assert_eq!(name(&fixture.db), "@5");
    assert_eq!(diagnostics(&fixture), "@7: `@7` is not defined\n");

    fixture.db.edit(module, 1..2, "5").unwrap();
    assert_eq!(diagnostics(&fixture), "");
}
