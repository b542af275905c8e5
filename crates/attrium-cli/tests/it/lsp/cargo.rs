//! Rust in the editor.

use serde_json::{Value, json};

use super::project::Editor;

const MANIFEST: &str = "[package]\nname = \"demo\"\nedition = \"2024\"\n[workspace]\n";
const SCRIPT: &str = r#"fn main() { std::fs::write(concat!(env!("ATTRIUM_CACHE_DIR"), "/../script-ran"), "").unwrap(); }"#;
const LIBRARY: &str = "#![no_std]
pub fn slot(hash: u32) -> u32 {
    let slot = hash & 15;
    slot ^ hash
}
";

#[test]
fn cargo_runs_only_with_consent_and_follows_saves() {
    let files = [("Cargo.toml", MANIFEST), ("build.rs", SCRIPT), ("src/lib.rs", LIBRARY)];
    let mut editor = Editor::on(&files, Value::Null);
    editor.open("src/lib.rs");
    assert!(editor.status("untrusted").contains("cargo.enable"));
    assert_eq!(editor.hover_now("src/lib.rs", "slot("), "nothing\n");
    assert!(!editor.path("../cache").exists(), "a build has begun");

    editor.configure(json!({ "cargo": { "enable": true } }));
    assert!(editor.hover("src/lib.rs", "slot ^").starts_with("slot in 0..=15"));
    assert!(editor.path("../script-ran").exists());

    editor.replace("src/lib.rs", "    let slot = hash & 15", "\n    let slot = hash & 31");
    let unsaved = editor.hover_now("src/lib.rs", "slot ^");
    assert!(
        unsaved.starts_with("slot in 0..=15") && unsaved.contains("stale: lib.rs has changes"),
        "{unsaved}"
    );
    editor.save("src/lib.rs");
    assert!(editor.hover("src/lib.rs", "slot ^").starts_with("slot in 0..=31"));

    editor.replace("src/lib.rs", "31", "");
    editor.save("src/lib.rs");
    let broken = editor.hover_until("src/lib.rs", "slot ^", |it| it.contains("does not compile"));
    assert!(broken.starts_with("slot in 0..=31"), "{broken}");
}

#[test]
fn consent_does_not_reach_outside_the_workspace_folders() {
    let files = [
        ("Cargo.toml", MANIFEST),
        ("../other/Cargo.toml", MANIFEST),
        ("../other/src/lib.rs", LIBRARY),
    ];
    let mut editor = Editor::on(&files, json!({ "cargo": { "enable": true } }));
    editor.open("../other/src/lib.rs");
    assert!(editor.status("incomplete").contains("outside the workspace"));
}

#[test]
fn a_script_that_rewrites_a_source_file_does_not_build_for_ever() {
    let same = r#"String::new()"#;
    let different = r#"format!("// {:?}", std::time::SystemTime::now())"#;
    for (contents, ending) in
        [(same, "or panics"), (different, "made.rs changes during every build")]
    {
        let script =
            format!(r#"fn main() {{ std::fs::write("src/made.rs", {contents}).unwrap(); }}"#);
        let lock = "version = 4\n[[package]]\nname = \"demo\"\nversion = \"0.0.0\"\n";
        let library = format!("{LIBRARY}mod made;\n");
        let files = [
            ("Cargo.toml", MANIFEST),
            ("Cargo.lock", lock),
            ("build.rs", &script),
            ("src/lib.rs", &library),
        ];
        let mut editor = Editor::on(&files, json!({ "cargo": { "enable": true } }));
        editor.open("src/lib.rs");
        editor.hover_until("src/lib.rs", "slot(", |it| {
            it.contains(ending) && (contents == different || !it.contains("stale"))
        });
    }
}
