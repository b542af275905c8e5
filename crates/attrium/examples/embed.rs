//! A front end that emits IR a function at a time, and asks what it may assume of each.
//!
//! Run it with `cargo run -p attrium --example embed`.

use attrium::Database;

const READS: &str = "define i32 @get(ptr %p) {
  %value = load i32, ptr %p
  ret i32 %value
}";

const CLEARS: &str = "define i32 @get(ptr %p) {
  %value = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %value
}";

const CALLER: &str = "define i32 @twice(ptr %p) {
  %value = call i32 @get(ptr %p)
  %sum = add i32 %value, %value
  ret i32 %sum
}";

fn main() -> attrium::Result<()> {
    let mut db = Database::new();
    let module = db.add_module("jit", "")?;
    let get = db.add_function(module, READS)?;
    let twice = db.add_function(module, CALLER)?;
    db.add_function(module, "define void @other() { ret void }")?;
    println!("{}", db.deduce_attrs(twice)?);

    // Handles survive the edit, and only what it can affect is analysed again.
    db.log_reruns(true);
    db.replace_function(get, CLEARS)?;
    println!("{}", db.deduce_attrs(twice)?);
    for rerun in db.take_reruns().iter().filter(|rerun| rerun.is_analysis()) {
        println!("reran {rerun}");
    }

    // Another thread reads through a snapshot.
    let snapshot = db.snapshot();
    let reader = std::thread::spawn(move || snapshot.diagnostics(module));
    println!("{} diagnostics", reader.join().expect("the reader does not panic")?.len());
    Ok(())
}
