//! Edits while a snapshot is alive.

use std::sync::mpsc::channel;

use attrium::Error;

use crate::support::{assert_fresh, load};

const TEXT: &str = "declare void @f()";

#[test]
fn an_edit_fails_on_the_thread_that_reads_a_snapshot() {
    let (mut db, module) = load(TEXT);
    let snapshot = db.snapshot();
    snapshot.diagnostics(module).unwrap();
    assert_eq!(db.edit(module, 14..15, "g"), Err(Error::SnapshotHeld));
    assert_eq!(db.text(module).unwrap(), TEXT);
    assert_eq!(snapshot.diagnostics(module), Ok(vec![]));
    drop(snapshot);
    assert_eq!(db.edit(module, 14..15, "g"), Ok(()));
}

#[test]
fn a_snapshot_that_may_be_anywhere_is_left_behind() {
    let (mut db, module) = load(TEXT);
    let (unread, f) = (db.snapshot(), db.function(module, "f").unwrap().unwrap());
    db.replace_function(f, "declare void @f() nounwind").unwrap();
    assert_eq!(unread.deduce_attrs(f), Err(Error::Cancelled));
    assert_eq!(db.deduce_attrs(f).unwrap().function().to_string(), "nounwind");
    assert_fresh(&db);
}

#[test]
fn a_snapshot_that_was_read_here_may_still_go_to_a_worker() {
    let (mut db, module) = load(TEXT);
    let (snapshot, (sender, receiver)) = (db.snapshot(), channel::<attrium::Snapshot>());
    snapshot.diagnostics(module).unwrap();
    sender.send(snapshot).unwrap();
    let worker = std::thread::spawn(move || {
        let snapshot = receiver.recv().unwrap();
        while snapshot.check_cancelled().is_ok() {}
    });
    assert_eq!(db.edit(module, 14..15, "g"), Ok(()));
    worker.join().unwrap();
}
