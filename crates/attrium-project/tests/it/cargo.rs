//! Cargo packages and single Rust files. They are `no_std`, so that little of the standard library is read.

use std::fs;

use attrium_project::{Error, Form, Observer, Progress, Project};

use crate::support::Fixture;

const APP: &str = "#![no_std]\npub fn answer() -> u32 { numbers::number() }";

fn manifest(name: &str, rest: &str) -> String {
    format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n{rest}")
}

fn numbers(number: u32) -> String {
    format!("#![no_std]\npub fn number() -> u32 {{ {number} }}")
}

/// A package with no lock file, and a dependency beside its folder.
fn app() -> Fixture {
    let dependency = "[workspace]\n[dependencies]\nnumbers.path = '../numbers'";
    Fixture::with(&[
        ("app/Cargo.toml", &manifest("app", dependency)),
        ("app/src/lib.rs", APP),
        ("numbers/Cargo.toml", &manifest("numbers", "")),
        ("numbers/src/lib.rs", &numbers(1)),
    ])
}

#[test]
fn dependencies_are_linked_and_nothing_is_written() {
    let fixture = app();
    let tree = fixture.tree();
    let mut opened = fixture.open("app");
    assert_eq!((opened.result("answer"), opened.report.compiled), (Some(1), 2));
    assert_eq!(opened.own_units(), ["src/lib.rs"]);
    assert!(opened.project.owns("src/lib.rs") && !opened.project.owns("../numbers/src/lib.rs"));
    let function = opened.db.functions(opened.project.own_modules()[0]).unwrap()[0];
    let location = opened.db.source_function(function).unwrap().unwrap().location;
    assert_eq!(location.path(), fixture.path("app/src/lib.rs"));
    assert_eq!((opened.refresh(), fixture.tree()), (0, tree));

    fixture.write("app/Cargo.lock", "version = 4\n");
    let tree = fixture.tree();
    opened.refresh();
    assert_eq!((opened.result("answer"), fixture.tree()), (Some(1), tree));
}

#[test]
fn contents_decide_what_is_fresh() {
    let fixture = app();
    let mut opened = fixture.open("app");
    fixture.write("numbers/src/lib.rs", &numbers(2));
    opened.refresh();
    assert_eq!(opened.result("answer"), Some(2));
    fixture.write_backdated("numbers/src/lib.rs", &numbers(3));
    opened.refresh();
    assert_eq!(opened.result("answer"), Some(3));

    for module in fixture.cached("builds").iter().filter(|it| it.extension() == Some("ll".as_ref()))
    {
        let time = fs::metadata(module).unwrap().modified().unwrap();
        fs::write(module, fs::read_to_string(module).unwrap().replace("i32 3", "i32 4")).unwrap();
        fs::File::open(module).unwrap().set_modified(time).unwrap();
    }
    assert_eq!(fixture.open("app").result("answer"), Some(3));
    fixture.cached("builds/").iter().for_each(|file| fs::write(file, "damaged").unwrap());
    assert_eq!(fixture.open("app").result("answer"), Some(3));
}

#[test]
fn a_cancelled_build_leaves_nothing_stale() {
    struct AfterOneCrate(std::sync::OnceLock<()>);
    impl Observer for AfterOneCrate {
        fn progress(&self, progress: Progress<'_>) {
            _ = (progress.done > 0).then(|| self.0.set(()));
        }
        fn is_cancelled(&self) -> bool {
            self.0.get().is_some()
        }
    }
    let fixture = app();
    fixture.write_backdated("numbers/src/lib.rs", &numbers(1));
    let mut opened = fixture.open("app");
    fixture.write("numbers/src/lib.rs", &numbers(2));
    let cancelled = opened.project.build(&AfterOneCrate(Default::default()));
    assert_eq!(cancelled.unwrap_err(), Error::Cancelled);
    fixture.write_backdated("numbers/src/lib.rs", &numbers(1));
    opened.refresh();
    assert_eq!(opened.result("answer"), Some(1));
}

#[test]
fn options_and_settings_choose_the_code() {
    let library = "#![no_std]
        pub fn chosen() -> u32 {
            cfg!(feature = \"more\") as u32 + 2 * cfg!(mine) as u32 + 4 * cfg!(debug_assertions) as u32
        }";
    let mut fixture = Fixture::with(&[
        ("Cargo.toml", "[workspace]\nmembers = ['a', 'b']\nresolver = '2'"),
        (".cargo/config.toml", "build.rustflags = ['--cfg', 'mine', '-Cdebuginfo=0']"),
        ("a/Cargo.toml", &manifest("a", "[features]\nmore = []")),
        ("a/src/lib.rs", library),
        ("b/Cargo.toml", &manifest("b", "")),
        ("b/src/lib.rs", "#![no_std]\npub fn broken() -> u32 { missing }"),
    ]);
    // As in Cargo, the variable would replace the settings.
    let mine = if std::env::var_os("RUSTFLAGS").is_some() { 0 } else { 2 };
    let opened = fixture.open("");
    let [problem] = &opened.report.problems[..] else { panic!("{:?}", opened.report) };
    assert!(problem.output.contains("cannot find value `missing`") && !opened.report.is_complete());
    assert_eq!(opened.result("chosen"), Some(mine));
    let function = opened.db.functions(opened.project.own_modules()[0]).unwrap()[0];
    assert!(opened.db.source_signature(function).unwrap().is_some());

    fixture.options.form = Form::Optimized;
    fixture.options.cargo.packages = vec!["a".into()];
    fixture.options.cargo.features = vec!["more".into()];
    let opened = fixture.open("");
    assert!(opened.report.is_complete() && !opened.project.owns("b/src/lib.rs"));
    assert_eq!(opened.result("chosen"), Some(mine + 1));

    fixture.options.cargo.features = vec!["less".into()];
    let refusal = Project::open(fixture.path(""), fixture.options.clone()).unwrap().build(&());
    assert!(matches!(refusal, Err(Error::Invalid(message)) if message.contains("less")));
}

#[test]
fn a_build_that_has_outgrown_the_cache_starts_again() {
    let mut fixture = app();
    fixture.options.cache_limit = 0;
    let mut opened = fixture.open("app");
    assert_eq!(opened.refresh(), 0);
    let large = format!("{APP}\npub static LARGE: [u8; 1 << 20] = [1; 1 << 20];");
    fixture.write("app/src/lib.rs", &large);
    assert_eq!([(); 3].map(|()| opened.refresh()), [1, 2, 0]);
}

#[test]
fn a_single_file_follows_its_modules() {
    let fixture = Fixture::with(&[
        ("one-file.rs", "#![no_std]\nmod inner;\n#[no_mangle] pub fn answer() -> u32 { inner::N }"),
        ("inner.rs", "pub const N: u32 = 1;"),
    ]);
    let mut opened = fixture.open("one-file.rs");
    assert_eq!((opened.result("answer"), opened.refresh()), (Some(1), 0));
    fixture.write_backdated("inner.rs", "pub const N: u32 = 2;");
    assert_eq!((opened.refresh(), opened.result("answer")), (1, Some(2)));
    assert_eq!(fixture.tree().len(), 3);
}
