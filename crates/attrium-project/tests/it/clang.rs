//! C and C++.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::thread;

use attrium_project::{Form, Language};
use serde_json::json;

use crate::support::Fixture;

const CALLER: &str = "int number(void);\nint answer(void) { return number(); }";
const NUMBER: &str = "#include \"n.h\"\nint number(void) { return N; }";

/// Each command runs in `build`, and ends in its file.
fn list(fixture: &Fixture, commands: &[&str]) {
    let entry = |command: &&str| {
        let file = command.rsplit(' ').next();
        json!({"directory": fixture.path("build"), "file": file, "command": command})
    };
    let entries = Vec::from_iter(commands.iter().map(entry));
    fixture.write("build/compile_commands.json", &json!(entries).to_string());
}

fn two_units() -> Fixture {
    let fixture =
        Fixture::with(&[("a.c", CALLER), ("src/n.c", NUMBER), ("late/n.h", "#define N 1\n")]);
    list(&fixture, &["cc ../a.c", "ccache gcc -I../early -I ../late ../src/n.c"]);
    fixture
}

/// Stands in for clang, with `after` run once a unit has been compiled.
fn wrap_clang(fixture: &mut Fixture, flags: &str, after: &str) {
    let clang = attrium_io::on_path("clang")
        .unwrap_or_else(|| attrium_io::versions_on_path("clang").remove(0));
    let script = format!(
        "#!/bin/sh\n{clang:?} {flags} \"$@\" || exit\ncase \"$*\" in *n.c*) {after};; esac\n"
    );
    fixture.write("wrapper", &script);
    fs::set_permissions(fixture.path("wrapper"), fs::Permissions::from_mode(0o755)).unwrap();
    fixture.options.clang = Some(fixture.path("wrapper"));
}

#[test]
#[ignore = "needs clang"]
fn only_what_changed_is_compiled() {
    let fixture = two_units();
    let tree = fixture.tree();
    let mut opened = fixture.open("");
    assert_eq!((opened.report.compiled, opened.result("answer")), (2, Some(1)));
    assert_eq!((opened.refresh(), fixture.tree()), (0, tree));
    assert_eq!(opened.own_units(), ["a.c", "src/n.c"]);
    assert_eq!(fixture.open("build").project.root(), fixture.path(""));

    fixture.write("src/unrelated.h", "");
    fixture.write("a.c", CALLER);
    assert_eq!(opened.refresh(), 0);
    fixture.write_backdated("late/n.h", "#define N 2\n");
    assert_eq!((opened.refresh(), opened.result("answer")), (1, Some(2)));

    list(&fixture, &["cc ../a.c"]);
    assert_eq!((opened.refresh(), opened.result("answer"), opened.db.module_count()), (0, None, 1));
}

#[test]
#[ignore = "needs clang"]
fn a_new_header_hides_an_old_one() {
    let fixture = two_units();
    let mut opened = fixture.open("");
    for (header, number) in [("early/n.h", 2), ("src/n.h", 3)] {
        fixture.write_backdated(header, &format!("#define N {number}\n"));
        assert_eq!((opened.refresh(), opened.result("answer")), (1, Some(number)));
    }
    for (header, test) in [("sys/a.h", "__has_include(<sys/a.h>)"), ("sys/b.h", "HAS(<sys/b.h>)")] {
        let wrapper = if test.starts_with("HAS") { "#define HAS(x) __has_include(x)" } else { "" };
        fixture.write(
            "src/n.h",
            &format!("{wrapper}\n#if {test}\n#define N 5\n#else\n#define N 4\n#endif\n"),
        );
        assert_eq!((opened.refresh(), opened.refresh(), opened.result("answer")), (1, 0, Some(4)));
        fixture.write(&format!("late/{header}"), "");
        assert_eq!((opened.refresh(), opened.result("answer")), (1, Some(5)));
    }
}

#[test]
#[ignore = "needs clang"]
fn an_edit_during_a_compilation_is_not_lost() {
    let mut fixture = two_units();
    wrap_clang(&mut fixture, "", "echo '#define N 2' > late/n.h");
    let mut opened = fixture.open("");
    assert_eq!(opened.result("answer"), Some(1));
    assert_eq!((opened.refresh(), opened.result("answer")), (1, Some(2)));
}

#[test]
#[ignore = "needs clang"]
fn the_compiler_and_its_surroundings_are_in_the_key() {
    let mut fixture = two_units();
    fixture.write("late/n.h", "");
    // The wrapper stays the same, as clang does when its configuration or its environment changes.
    wrap_clang(&mut fixture, "@settings", "true");
    for number in [1, 2] {
        fixture.write("settings", &format!("-DN={number}"));
        assert_eq!(fixture.open("").result("answer"), Some(number));
    }
    fixture.options.form = Form::Optimized;
    assert_eq!(fixture.open("").report.compiled, 2);
    fixture.options.form = Form::Unoptimized;
    assert_eq!(fixture.open("").report.compiled, 0);
}

#[test]
#[ignore = "needs clang"]
fn the_cache_is_shared_repaired_and_bounded() {
    let mut fixture = two_units();
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(fixture.open("").result("answer"), Some(1)));
        }
    });
    let damages: [fn(&str) -> String; 3] = [
        |text| text.replace("ret i32", "ret i64"),
        |text| text[..text.len() / 2].into(),
        |_| String::new(),
    ];
    for damage in damages {
        for entry in fixture.cached("units") {
            fs::write(&entry, damage(&fs::read_to_string(&entry).unwrap())).unwrap();
        }
        let mut opened = fixture.open("");
        assert_eq!((opened.report.compiled, opened.result("answer")), (2, Some(1)));
        assert_eq!(opened.refresh(), 0);
    }
    let foreign = fixture.cached("units")[0].with_file_name("notes.txt");
    fs::write(&foreign, "not ours").unwrap();
    (fixture.options.cache_limit, fixture.options.form) = (0, Form::Optimized);
    assert_eq!(fixture.open("").refresh(), 0);
    assert!(fixture.cached("units").len() == 3 && foreign.exists());
    assert!(fixture.cached("scratch").is_empty());
}

#[test]
#[ignore = "needs clang"]
fn a_unit_that_fails_is_unknown_code() {
    let fixture = two_units();
    let mut opened = fixture.open("");
    fixture.write("late/n.h", "#define N missing\n");
    assert_eq!((opened.refresh(), opened.result("answer")), (1, None));
    let [problem] = &opened.report.problems[..] else { panic!("{:?}", opened.report) };
    assert_eq!(problem.message, "src/n.c did not compile, so its code is unknown");
    assert!(problem.output.contains("undeclared identifier 'missing'"));
}

#[test]
#[ignore = "needs clang"]
fn a_file_that_is_built_twice_counts_once_if_it_means_the_same() {
    let fixture = Fixture::with(&[("a.c", CALLER), ("n.c", "int number(void) { return N; }")]);
    let shared = "cc -DN=1 -Dn_EXPORTS -fPIC -fvisibility=hidden ../n.c";
    list(&fixture, &["cc ../a.c", "cc -DN=1 ../n.c", shared]);
    assert_eq!(fixture.open("").result("answer"), Some(1));
    list(&fixture, &["cc ../a.c", "cc -DN=1 ../n.c", "cc -DN=2 ../n.c"]);
    let opened = fixture.open("");
    assert_eq!(
        (opened.own_units(), opened.result("answer")),
        (vec!["a.c", "n.c", "n.c (2)"], None)
    );
}

#[test]
#[ignore = "needs clang"]
fn commands_for_other_compilers_keep_their_meaning() {
    let fixture = Fixture::with(&[
        ("arm.c", "enum e { A }; int sizes(void) { return 10 * sizeof(long) + sizeof(enum e); }"),
        ("cpp.c", "extern \"C\" int letter() { return sizeof('a') + N; }"),
        ("old.c", "int old(void) { undeclared(); return __OPTIMIZE__; }"),
        ("build/flags.rsp", "\u{FEFF}-std=c++17\r\n@more.rsp\r\n"),
        ("build/more.rsp", "\"-DN=(2 + 3)\""),
        ("build/loop.rsp", "@loop.rsp"),
    ]);
    let arm = "/opt/bin/arm-none-eabi-gcc -mthumb-interwork -mcpu=cortex-m4 ../arm.c";
    let rest = [
        "g++ @flags.rsp ../cpp.c",
        "gcc -O2 ../old.c",
        "gcc ../start.S",
        "gcc @loop.rsp ../loop.c",
    ];
    list(&fixture, &[&[arm], &rest[..]].concat());
    let opened = fixture.open("");
    assert_eq!(["sizes", "letter", "old"].map(|it| opened.result(it)), [41, 6, 1].map(Some));
    assert_eq!(opened.project.units()[1].language, Language::Cpp);
    assert_eq!(
        Vec::from_iter(opened.report.problems.iter().map(|it| it.message.as_str())),
        [
            "loop.c did not compile, so its code is unknown",
            "start.S is neither C nor C++, so its code is unknown",
            "clang does not know `-mthumb-interwork`, so the code is read without it",
        ]
    );
}

#[test]
#[ignore = "needs clang"]
fn a_command_runs_and_writes_nothing() {
    let fixture = Fixture::with(&[
        ("a.c", "int answer(void) { return N; }"),
        ("build/cc", "#!/bin/sh\ntouch \"$0.ran\""),
        ("build/n.h", "#define N 1\n"),
        ("build/n.h.pch", "not a precompiled header"),
        ("build/a.cfg", "-DN=2"),
    ]);
    fs::set_permissions(fixture.path("build/cc"), fs::Permissions::from_mode(0o755)).unwrap();
    let command = "./cc -include n.h -o a.o -MD -MF a.d -MJ a.json -save-temps -ftime-trace -fplugin=a.so \
                   -Xclang -load -Xclang a.so --config=./a.cfg -Wp,-MD,b.d $(touch b) ; touch c ../a.c";
    list(&fixture, &[command]);
    let tree = fixture.tree();
    assert_eq!((fixture.open("").result("answer"), fixture.tree()), (Some(1), tree));
}

#[test]
#[ignore = "needs clang"]
fn inline_functions_are_trusted_and_weak_ones_are_not() {
    let source = "inline int odr() { return 1; }
        __attribute__((weak)) int hook() { return 2; }
        int of_odr() { return odr(); }
        int of_hook() { return hook(); }";
    let opened = Fixture::with(&[("a.cpp", source)]).open("a.cpp");
    assert_eq!((opened.result("of_odr"), opened.result("of_hook")), (Some(1), None));
}

#[test]
#[ignore = "needs clang"]
fn fetched_dependencies_are_linked_but_not_owned() {
    let fixture =
        Fixture::with(&[("a.c", CALLER), ("build/_deps/n/n.c", "int number(void) { return 7; }")]);
    list(&fixture, &["cc ../a.c", "cc _deps/n/n.c"]);
    let opened = fixture.open("");
    assert_eq!((opened.own_units(), opened.result("answer")), (vec!["a.c"], Some(7)));
    assert!(opened.project.owns("build/../a.c") && !opened.project.owns("/usr/include/stdio.h"));
}

#[test]
#[ignore = "needs clang"]
fn the_root_is_where_the_sources_are() {
    let fixture = Fixture::with(&[
        ("lib/a.c", CALLER),
        ("programs/b.c", ""),
        ("port/cmake/CMakeLists.txt", ""),
    ]);
    let entry = |file| json!({"directory": fixture.path(""), "file": file, "arguments": ["cc"]});
    let entries = json!([entry("lib/a.c"), entry("programs/b.c")]);
    fixture.write("port/cmake/build/compile_commands.json", &entries.to_string());
    for folder in ["port/cmake", "port/cmake/build"] {
        assert_eq!(fixture.open(folder).own_units(), ["lib/a.c", "programs/b.c"]);
    }
}

#[test]
#[ignore = "needs clang"]
fn unsaved_text_is_compiled_and_reaches_neither_the_tree_nor_the_cache() {
    let fixture = two_units();
    std::os::unix::fs::symlink("late/n.h", fixture.path("link.h")).unwrap();
    let mut opened = fixture.open("");
    let cache = || Vec::from_iter(fixture.cached("units").iter().map(|it| fs::read(it).unwrap()));
    let (tree, cached) = (fixture.tree(), cache());
    let mut edit = |files: &[(&str, &str)]| {
        opened
            .project
            .set_open_files(files.iter().map(|(name, text)| (fixture.path(name), (*text).into())));
        (opened.refresh(), opened.result("answer"))
    };
    let caller = ("a.c", "int number(void);\nint answer(void) { return number() + 10; }");
    assert_eq!(edit(&[("a.c", CALLER), ("never-saved.h", "")]), (0, Some(1)));
    assert_eq!(edit(&[("late/n.h", "#define N 2\n")]), (1, Some(2)));
    assert_eq!(edit(&[("late/n.h", "#define N 2\n"), caller]), (1, Some(12)));
    assert_eq!(edit(&[("link.h", "#define N 3\n"), caller]), (1, Some(13)));
    assert_eq!(edit(&[]), (0, Some(1)));
    assert_eq!((fixture.tree(), cache(), fixture.cached("scratch")), (tree, cached, vec![]));

    opened.project.set_open_files([(fixture.path("src/n.c"), "int number(".into())]);
    let build = opened.project.build(&()).unwrap();
    assert!(opened.project.would_lose_units(&build));
    assert!(build.report().problems[0].output.contains("n.c:1:12"), "{build:?}");
    assert_eq!(&*opened.project.files().text("src/n.c"), NUMBER);
}

#[test]
#[ignore = "needs clang"]
fn open_files_can_be_built_first_and_a_broken_unit_holds_up_no_edit() {
    let fixture = two_units();
    fixture.write("src/n.c", "int number(");
    let mut opened = fixture.open("");
    let edited = "int answer(void) { return 7; }";
    opened.project.set_open_files([(fixture.path("a.c"), edited.into())]);
    let first = opened.project.build_open_files(&()).unwrap().unwrap();
    assert_eq!((first.report().compiled, first.report().is_complete()), (1, true));
    assert_eq!(
        (opened.refresh(), opened.result("answer"), opened.report.is_complete()),
        (0, Some(7), false)
    );
    assert_eq!(&*opened.project.files().text("a.c"), edited);

    opened.project.set_open_files([(fixture.path("src/n.c"), NUMBER.into())]);
    assert_eq!((opened.refresh(), opened.result("answer")), (1, Some(1)));
    let inputs = opened.project.build(&()).unwrap().inputs().to_vec();
    assert!(inputs.iter().any(|it| it.ends_with("late/n.h")), "{inputs:?}");
}

#[test]
#[ignore = "needs clang"]
fn a_file_in_another_encoding_is_compiled_as_it_is_saved() {
    let fixture = Fixture::with(&[("a.c", "")]);
    fs::write(fixture.path("a.c"), b"int size(void) { return sizeof \"\xE9\"; }").unwrap();
    let mut opened = fixture.open("a.c");
    opened
        .project
        .set_open_files([(fixture.path("a.c"), "int size(void) { return sizeof \"é\"; }".into())]);
    assert_eq!((opened.refresh(), opened.result("size")), (0, Some(2)));
}
