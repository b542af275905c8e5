//! Calls through pointers: facts that rest on all of a symbol's users, and the guesses where they cannot.

use crate::support::{Fixture, load};

const HOOKS: &str = "
@hook = internal global ptr @pure
@spare = global i8 0
declare void @unknown(ptr)
declare void @quiet()
define void @pure(ptr %p) { ret void }
define void @writes(ptr %p) { store i8 0, ptr %p ret void }
define void @by_hook(ptr %p) { %f = load ptr, ptr @hook call void %f(ptr %p) ret void }
define internal void @apply(ptr %f, ptr %p) { call void %f(ptr %p) ret void }
define void @by_argument(ptr %p) { call void @apply(ptr @pure, ptr %p) ret void }
define void @by_promise() { call void @quiet() nocallback ret void }
define void @top(ptr %p) { call void @by_hook(ptr %p) call void @by_argument(ptr %p) call void @by_promise() ret void }
define void @elsewhere(ptr %any) { ; here
  ret void
}
; end
";

fn is_clean(fixture: &Fixture) -> bool {
    let attrs = fixture.db.deduce_attrs(fixture.function("top")).unwrap();
    attrs.function().holds(attrium::AttributeKind::NoRecurse)
        && !attrs.parameters()[0].access().may_write()
}

#[test]
fn an_edit_to_a_function_that_nothing_calls_reaches_the_facts_that_rest_on_it() {
    let mut fixture = Fixture::new(HOOKS);
    for (place, text) in [
        ("; here", "store ptr @writes, ptr @hook"),
        ("; here", "store ptr @top, ptr @hook"),
        ("; here", "store ptr %any, ptr @hook"),
        ("; here", "call void @unknown(ptr @hook)"),
        ("; here", "load ptr @hook"),
        ("; here", "call void @apply(ptr @writes, ptr null)"),
        ("; here", "call void @apply(ptr %any, ptr null)"),
        ("; here", "store ptr @apply, ptr %any"),
        ("; here", "call void @quiet() nounwind"),
        ("; end", "@other = alias ptr, ptr @hook"),
        ("; end", "module asm \"call apply\""),
        ("; end", "@taken = global ptr @quiet"),
        ("global ptr @pure", "global ptr @writes"),
        ("@pure(ptr %p) {", "@pure(ptr %p) { store i8 1, ptr %p"),
    ] {
        assert!(is_clean(&fixture), "before {text}");
        let before = fixture.db.changed_functions(attrium::Revision::default()).unwrap().revision;
        fixture.replace(place, text);
        assert!(!is_clean(&fixture), "{text}");
        let changed = fixture.db.changed_functions(before).unwrap();
        assert!(changed.functions.contains(&fixture.function("top")), "{text}");
        fixture.replace(text, place);
    }
}

#[test]
fn a_user_that_another_edit_breaks_is_out_of_sight() {
    let user = "load i8, ptr @spare store ptr @pure, ptr @hook";
    let mut fixture = Fixture::new(&HOOKS.replace("; here", user));
    assert!(is_clean(&fixture));
    fixture.replace("@spare = global", "@renamed = global");
    assert!(!is_clean(&fixture));
    fixture.replace("@renamed = global", "@spare = global");
    assert!(is_clean(&fixture));
}

#[test]
fn a_harmless_edit_to_a_user_analyses_nothing_else() {
    let mut fixture = Fixture::new(&HOOKS.replace("; here", "store ptr @pure, ptr @hook ; here"));
    assert_eq!(fixture.replace("; here", "store i8 1, ptr %any"), "elsewhere");
}

#[test]
fn likely_targets_are_those_that_reach_the_field() {
    let (db, module) = load(
        "@methods = constant { ptr, ptr } { ptr @first, ptr @second }
         @config = global { i64, { ptr, ptr } } zeroinitializer
         declare void @first(ptr)
         declare void @second(ptr)
         declare void @installed(ptr)
         declare i8 @other_type(ptr)
         define void @install(ptr %object, ptr %f) {
           %field = getelementptr inbounds i8, ptr %object, i64 16
           store ptr %f, ptr %field
           ret void
         }
         define void @start(ptr %object) {
           call void @install(ptr %object, ptr @installed)
           call void @install(ptr %object, ptr @other_type)
           ret void
         }
         define void @use(ptr %object) {
           %field = getelementptr inbounds i8, ptr %object, i64 16
           %f = load ptr, ptr %field
           call void %f(ptr null)
           %g = load ptr, ptr getelementptr inbounds (i8, ptr @config, i64 16)
           call void %g(ptr null)
           call void %object(ptr null)
           call void @first(ptr null)
           ret void
         }",
    );
    let calls = db.instructions(db.function(module, "use").unwrap().unwrap()).unwrap();
    let found =
        calls.into_iter().filter_map(|call| db.call_targets(call).unwrap()).map(|targets| {
            let names =
                targets.functions.iter().map(|&it| db.function_name(it).unwrap().to_string());
            (names.collect::<String>(), targets.is_certain)
        });
    let expected = [("@installed", false), ("@second", false), ("", false), ("@first", true)];
    assert_eq!(
        found.collect::<Vec<_>>(),
        expected.map(|(names, is_certain)| (names.to_owned(), is_certain))
    );
}
