//! Tokens, symbols, folds and the call hierarchy.

use attrium::syntax::TokenKind;
use attrium_ide::Calls;
use expect_test::expect;

use crate::fixture::Fixture;

const MODULE: &str = "%T = type { i8 }
@a = global i8 0 ; é
@b = external global ptr
declare void @_ZN2ns4leafEv()
define void @$0main(ptr byval(%T) %p) memory(argmem: read) {
entry:
  call void @_ZN2ns4leafEv()
  store ptr @main, ptr @b
  br label %exit

exit: ; preds = %entry
  call void @_ZN2ns4leafEv(), !note !0
  call void @main(ptr %p)
  ret void
}
!named = !{!0}
!0 = !{}
";

#[test]
fn tokens() {
    let it = Fixture::new(MODULE);
    let mut seen = Vec::new();
    for token in it.db.tokens(it.module, it.whole()).unwrap() {
        let line = format!("{} {:?} {:?}\n", token.text, token.kind, token.role);
        if !matches!(token.kind, TokenKind::Other | TokenKind::Keyword) && !seen.contains(&line) {
            seen.push(line);
        }
    }
    expect![[r#"
        %T Type Definition
        i8 PrimitiveType Use
        @a Global Definition
        0 Number Use
        ; é Comment Use
        @b Global Declaration
        ptr PrimitiveType Use
        void PrimitiveType Use
        @_ZN2ns4leafEv Function Declaration
        @main Function Definition
        %T Type Use
        %p Parameter Definition
        argmem: Field Use
        entry Block Definition
        @_ZN2ns4leafEv Function Call
        @main Function Use
        @b Global Use
        label PrimitiveType Use
        %exit Block Use
        exit Block Definition
        ; preds = %entry Comment Use
        !note MetadataKind Use
        !0 Metadata Use
        @main Function Call
        %p Parameter Use
        !named Metadata Definition
        !0 Metadata Definition
    "#]]
    .assert_eq(&seen.concat());
}

#[test]
fn symbols_are_demangled() {
    let it = Fixture::new(MODULE);
    let mut lines = String::new();
    for symbol in attrium_ide::document_symbols(&it.db, it.module).unwrap() {
        let blocks: Vec<_> = symbol.children.iter().map(|block| &block.name).collect();
        lines += &format!("{} {:?} {blocks:?}\n", symbol.name, symbol.kind);
    }
    expect![[r#"
        %T Item(Type) []
        @a Item(Global) []
        @b Item(Global) []
        ns::leaf() Item(Declaration) []
        @main Item(Definition) ["%entry", "%exit"]
        !named Item(NamedMetadata) []
    "#]]
    .assert_eq(&lines);

    let search = |query| -> Vec<String> {
        let found = attrium_ide::workspace_symbols(&it.db, query, 3).unwrap();
        found.into_iter().map(|symbol| symbol.name).collect()
    };
    assert_eq!(search("NS::lf"), ["ns::leaf()"]);
    assert_eq!(search("a"), ["@a", "@main", "!named"]);
}

#[test]
fn folds() {
    let it = Fixture::new(MODULE);
    let line = |offset| it.db.text_in(it.module, 0..offset).unwrap().matches('\n').count() + 1;
    let folds = attrium_ide::folds(&it.db, it.module).unwrap();
    let lines: Vec<_> = folds.iter().map(|fold| line(fold.start)..=line(fold.end)).collect();
    expect!["[1..=1, 2..=3, 4..=4, 5..=15, 6..=9, 11..=14, 16..=16, 17..=17]"]
        .assert_eq(&format!("{lines:?}"));
}

#[test]
fn only_direct_calls_are_in_the_hierarchy() {
    let it = Fixture::new(&format!(
        "{MODULE}---\ndeclare void @main(ptr)\ndefine void @start() {{ call void @main(ptr null) ret void }}"
    ));
    let counts = |found: Vec<Calls>| {
        format!("{:?}", Vec::from_iter(found.iter().map(|it| (&it.function.name, it.sites.len()))))
    };
    expect![[r#"[("@main", 1), ("@start", 1)]"#]]
        .assert_eq(&counts(attrium_ide::incoming_calls(&it.db, it.module, it.offset).unwrap()));
    expect![[r#"[("ns::leaf()", 2), ("@main", 1)]"#]]
        .assert_eq(&counts(attrium_ide::outgoing_calls(&it.db, it.module, it.offset).unwrap()));
    assert_eq!(
        attrium_ide::function_named_at(&it.db, it.module, MODULE.find("@a").unwrap()),
        Ok(None)
    );
}

#[test]
fn every_feature_answers_everywhere_in_text_that_is_cut_short() {
    let text = MODULE.replace("$0", "").replace("%p", "%\"é\"");
    for (end, _) in text.char_indices().step_by(19) {
        let Fixture { db, module, .. } = Fixture::new(&text[..end]);
        attrium_ide::folds(&db, module).unwrap();
        attrium_ide::document_symbols(&db, module).unwrap();
        for offset in (0..=end).filter(|&offset| text.is_char_boundary(offset)) {
            if let Some(hover) = attrium_ide::hover(&db, module, offset).unwrap() {
                assert!(hover.range.start <= offset && offset <= hover.range.end);
            }
            attrium_ide::inlay_hints(&db, module, offset..end, &Default::default()).unwrap();
            attrium_ide::completions(&db, module, offset).unwrap();
            attrium_ide::signature_help(&db, module, offset).unwrap();
            attrium_ide::fixes(&db, module, offset).unwrap();
            attrium_ide::outgoing_calls(&db, module, offset).unwrap();
            attrium_ide::source_location(&db, module, offset).unwrap();
            drop(attrium_ide::rename(&db, module, offset, "new").unwrap());
        }
    }
}
