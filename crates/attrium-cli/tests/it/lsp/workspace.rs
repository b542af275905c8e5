//! Files on the disk: linking, closed files, source lines and recordings.

use std::fs;
use std::process::Command;

use serde_json::json;

use super::client::{Client, URI, document, place, range, with};

const MAIN: &str =
    "declare void @leaf()\ndefine void @main() {\n  call void @leaf()\n  ret void\n}\n";
const NOUNWIND: &str = "define void @leaf() { ret void }\n";
const THROWING: &str =
    "define void @leaf() { call void @throw() ret void }\ndeclare void @throw()\n";

fn main_is_nounwind(client: &mut Client, main: &str) -> bool {
    let hover = client.hover(main, 1, 13);
    hover.split("Not deduced").next().unwrap().contains("nounwind")
}

#[test]
fn linking_crosses_the_folder_and_follows_the_editor_and_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let root = format!("file://{}", folder.path().display());
    let (main, leaf) = (format!("{root}/main.ll"), format!("{root}/sub/a%20leaf.ll"));
    let leaf_path = folder.path().join("sub/a leaf.ll");
    for path in [&leaf_path, &folder.path().join(".hidden/twin.ll")] {
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(path, NOUNWIND).unwrap();
    }
    let mut client = Client::spawn(&[]);
    let capabilities =
        json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    client.initialize(json!({ "rootUri": root, "capabilities": capabilities }));
    client.open(&main, MAIN);
    assert!(!main_is_nounwind(&mut client, &main));

    client.notify("workspace/didChangeConfiguration", json!({ "settings": { "link": true } }));
    client.incoming("client/registerCapability");
    assert!(main_is_nounwind(&mut client, &main));
    assert_eq!(client.request("textDocument/definition", place(&main, 2, 13))[0]["uri"], leaf);
    let renamed =
        client.request("textDocument/rename", with(place(&main, 2, 13), "newName", json!("twig")));
    assert_eq!(renamed["changes"].as_object().unwrap().len(), 2);

    // The same file, though its URI is escaped differently.
    let respelled = leaf.replace("leaf", "%6Ceaf");
    client.open(&respelled, THROWING);
    assert!(!main_is_nounwind(&mut client, &main));
    client.notify("textDocument/didClose", document(&respelled));
    assert!(main_is_nounwind(&mut client, &main));

    let event = |kind: u8| json!({ "changes": [{ "uri": leaf, "type": kind }] });
    fs::remove_file(&leaf_path).unwrap();
    client.notify("workspace/didChangeWatchedFiles", event(3));
    assert!(!main_is_nounwind(&mut client, &main));
    fs::write(&leaf_path, NOUNWIND).unwrap();
    client.notify("workspace/didChangeWatchedFiles", event(1));
    assert!(main_is_nounwind(&mut client, &main));

    let removal = json!({ "event": { "added": [], "removed": [{ "uri": root, "name": "" }] } });
    client.notify("workspace/didChangeWorkspaceFolders", removal);
    assert!(!main_is_nounwind(&mut client, &main));
}

fn linked_client(root: &str) -> Client {
    let mut client = Client::spawn(&[]);
    let options = json!({ "link": true });
    client.initialize(
        json!({ "rootUri": root, "capabilities": {}, "initializationOptions": options }),
    );
    client
}

#[test]
fn a_linked_file_is_current_although_the_editor_tells_of_no_change() {
    let folder = tempfile::tempdir().unwrap();
    let root = format!("file://{}", folder.path().display());
    let (main, directory) = (format!("{root}/main.ll"), folder.path().join("sub"));
    let write_leaf = |text: &str| {
        fs::create_dir_all(&directory).unwrap();
        fs::write(directory.join("leaf.ll"), text).unwrap();
    };
    write_leaf(NOUNWIND);
    let mut client = linked_client(&root);
    client.open(&main, MAIN);
    assert!(main_is_nounwind(&mut client, &main));

    write_leaf(&format!("\n\n{THROWING}"));
    let renamed =
        client.request("textDocument/rename", with(place(&main, 2, 13), "newName", json!("twig")));
    let edit = &renamed["changes"][format!("{root}/sub/leaf.ll")][0];
    assert_eq!(edit["range"]["start"]["line"], 2);
    assert!(!main_is_nounwind(&mut client, &main));

    write_leaf(NOUNWIND);
    assert!(main_is_nounwind(&mut client, &main));
    fs::remove_dir_all(&directory).unwrap();
    assert!(!main_is_nounwind(&mut client, &main));
    write_leaf(NOUNWIND);
    assert!(main_is_nounwind(&mut client, &main));
}

#[cfg(unix)]
#[test]
fn a_file_with_two_paths_is_linked_once() {
    let folder = tempfile::tempdir().unwrap();
    let (real, alias) = (folder.path().join("real"), folder.path().join("alias"));
    fs::create_dir(&real).unwrap();
    fs::write(real.join("main.ll"), MAIN).unwrap();
    fs::write(real.join("leaf.ll"), NOUNWIND).unwrap();
    std::os::unix::fs::symlink(&real, &alias).unwrap();
    std::os::unix::fs::symlink(real.join("leaf.ll"), real.join("twin.ll")).unwrap();
    let [main, leaf] = ["main", "leaf"].map(|name| format!("file://{}/{name}.ll", real.display()));

    let mut client = linked_client(&format!("file://{}", alias.display()));
    client.open(&main, MAIN);
    assert_eq!(client.diagnostics(), json!([]));
    assert!(main_is_nounwind(&mut client, &main));
    client.open(&leaf, THROWING);
    assert!(!main_is_nounwind(&mut client, &main));
    client.notify("textDocument/didClose", document(&leaf));
    assert!(main_is_nounwind(&mut client, &main));
}

#[test]
fn a_closed_file_is_read_and_leads_to_its_source() {
    let folder = tempfile::tempdir().unwrap();
    let text = r#"define void @f() {
        ret void, !dbg !0
      }
      !0 = !DILocation(line: 7, column: 3, scope: !1)
      !1 = distinct !DISubprogram(name: "f", file: !2)
      !2 = !DIFile(filename: "f #1.c", directory: ".")"#;
    fs::write(folder.path().join("f.ll"), text).unwrap();
    let root = format!("file://{}", folder.path().display());
    let mut client = Client::with(json!({}), "");
    let found = client.request("textDocument/definition", place(&format!("{root}/f.ll"), 1, 9));
    assert_eq!(
        found,
        json!([{ "uri": format!("{root}/f%20%231.c"), "range": range((6, 2), (6, 2)) }])
    );
    assert_eq!(client.hover(&format!("{root}/missing.ll"), 0, 0), "nothing");
}

#[test]
fn a_recorded_session_replays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("session");
    let mut client = Client::spawn(&["--record", path.to_str().unwrap()]);
    client.initialize(json!({ "capabilities": {} }));
    client.open(URI, MAIN);
    client.change(URI, json!([{ "range": range((0, 20), (0, 20)), "text": " nounwind" }]));
    assert!(main_is_nounwind(&mut client, URI));
    client.request("shutdown", json!(null));
    client.exit();

    let recording = fs::read_to_string(&path).unwrap();
    assert!(
        recording.contains("edit 20..20 \" nounwind\"\n") && recording.contains("attrs @main\n"),
        "{recording}"
    );
    let replay =
        Command::new(env!("CARGO_BIN_EXE_attrium")).arg("replay").arg(&path).output().unwrap();
    assert!(
        replay.status.success() && String::from_utf8_lossy(&replay.stdout).contains("nounwind"),
        "{replay:?}"
    );
}

#[cfg(unix)]
#[test]
fn every_spelling_of_a_uri_is_one_file_and_a_view_is_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().display();
    fs::write(folder.path().join("é leaf.ll"), THROWING).unwrap();
    let main = format!("file://{path}/main.ll");
    let mut client = linked_client(&format!("file:{path}/"));
    client.open(&main, MAIN);
    for leaf in [
        format!("file:{path}/%C3%A9%20leaf.ll"),
        format!("file://localhost{path}/%c3%a9%20%6Ceaf.ll"),
        format!("FILE://{path}//sub/../é leaf.ll"),
    ] {
        client.open(&leaf, NOUNWIND);
        assert!(main_is_nounwind(&mut client, &main), "{leaf}");
        client.notify("textDocument/didClose", document(&leaf));
        assert!(!main_is_nounwind(&mut client, &main), "{leaf}");
    }

    let view = format!("git:{path}/%C3%A9%20leaf.ll?HEAD");
    client.open(&view, NOUNWIND);
    assert!(client.hover(&view, 0, 13).contains("memory(none)"));
    assert!(!main_is_nounwind(&mut client, &main));
    fs::write(folder.path().join("é leaf.ll"), NOUNWIND).unwrap();
    assert!(main_is_nounwind(&mut client, &main));
    let renamed =
        client.request("textDocument/rename", with(place(&main, 2, 13), "newName", json!("twig")));
    assert!(renamed["changes"].get(&view).is_none(), "{renamed}");

    client.change(&view, json!([{ "text": "@g = global ptr @missing" }]));
    assert_eq!(client.diagnostics()[0]["message"], "`@missing` is not defined");
}

#[test]
fn a_file_that_was_read_for_a_request_is_not_kept() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("leaf.ll"), NOUNWIND).unwrap();
    let mut client = Client::with(json!({}), "");
    let leaf = format!("file://{}/leaf.ll", folder.path().display());
    assert!(client.hover(&leaf, 0, 13).contains("memory(none)"));
    // Diagnostics come at the same pause that lets the file go.
    client.change(URI, json!([{ "text": "" }]));
    client.diagnostics();
    assert_eq!(client.request("workspace/symbol", json!({ "query": "leaf" })), json!([]));
}

#[test]
fn settings_outlast_the_last_document() {
    let mut client = linked_client("untitled:");
    client.open(URI, "");
    client.notify("textDocument/didClose", document(URI));
    client.open(URI, MAIN);
    client.open("untitled:leaf", NOUNWIND);
    assert!(main_is_nounwind(&mut client, URI));
}
