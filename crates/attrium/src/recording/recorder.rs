//! Writes a recording as a session goes along.

use std::ops::Range;

use super::format::{MAGIC, Question, VERSION};
use crate::Name;
use crate::name::candidate_names;

/// Builds the text of a recording. Tell it what you tell the [`Database`](crate::Database), naming
/// each module by the name that it was added with.
///
/// ```
/// let mut recorder = attrium::recording::Recorder::new();
/// recorder.add_module("a.ll", "declare void @f()\n");
/// recorder.edit("a.ll", 14..15, "g");
/// let expected = "attrium-recording 1\nopen \"a.ll\"\n| declare void @f()\nedit 14..15 \"g\"\n";
/// assert_eq!(recorder.take(), expected);
/// ```
#[derive(Debug)]
pub struct Recorder {
    pending: String,
    current_module: Option<String>,
}

impl Default for Recorder {
    fn default() -> Self {
        Self::new()
    }
}

impl Recorder {
    /// Starts a recording.
    pub fn new() -> Self {
        Self { pending: format!("{MAGIC} {VERSION}\n"), current_module: None }
    }

    /// The text since the last call. Appending each piece to a file keeps that file a valid recording.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.pending)
    }

    /// Records [`Database::add_module`](crate::Database::add_module).
    pub fn add_module(&mut self, module: &str, text: &str) {
        self.current_module = Some(module.to_owned());
        self.command_with_text(&format!("open {}", quoted(module)), text);
    }

    /// Records [`Database::remove_module`](crate::Database::remove_module).
    pub fn remove_module(&mut self, module: &str) {
        self.switch_to(module);
        self.command("close");
        self.current_module = None;
    }

    /// Records [`Database::set_text`](crate::Database::set_text).
    pub fn set_text(&mut self, module: &str, text: &str) {
        self.switch_to(module);
        self.command_with_text("text", text);
    }

    /// Records [`Database::edit`](crate::Database::edit).
    pub fn edit(&mut self, module: &str, range: Range<usize>, text: &str) {
        self.switch_to(module);
        self.command(&format!("edit {range:?} {}", quoted(text)));
    }

    /// Records [`Database::set_function`](crate::Database::set_function).
    pub fn set_function(&mut self, module: &str, name: &str, text: &str) {
        self.switch_to(module);
        self.command_with_text(&format!("set {}", global(name)), text);
    }

    /// Records [`Database::remove_function`](crate::Database::remove_function).
    pub fn remove_function(&mut self, module: &str, name: &str) {
        self.switch_to(module);
        self.command(&format!("remove {}", global(name)));
    }

    /// Records [`Database::assume`](crate::Database::assume).
    pub fn assume(&mut self, module: &str, declaration: &str) {
        self.switch_to(module);
        self.command_with_text("assume", declaration);
    }

    /// Records [`Database::withdraw_assumption`](crate::Database::withdraw_assumption).
    pub fn withdraw_assumption(&mut self, module: &str, name: &str) {
        self.switch_to(module);
        self.command(&format!("withdraw {}", global(name)));
    }

    /// Records [`Database::set_linked`](crate::Database::set_linked).
    pub fn set_linked(&mut self, is_linked: bool) {
        self.command(if is_linked { "link on" } else { "link off" });
    }

    /// Records [`Database::set_as_written`](crate::Database::set_as_written).
    pub fn set_as_written(&mut self, is_as_written: bool) {
        self.command(if is_as_written { "as-written on" } else { "as-written off" });
    }

    /// Records [`Database::set_ignores_tbaa`](crate::Database::set_ignores_tbaa).
    pub fn set_ignores_tbaa(&mut self, ignores_tbaa: bool) {
        self.command(if ignores_tbaa { "ignore-tbaa on" } else { "ignore-tbaa off" });
    }

    /// Records a question about one function, or about the whole module.
    pub fn ask(&mut self, module: &str, question: Question, function: Option<&Name>) {
        self.switch_to(module);
        match function {
            Some(name) => {
                let name = attrium_syntax::canonical_name(&name.to_string()[1..]).into_owned();
                self.command(&format!("{} @{name}", question.keyword()));
            }
            None => self.command(question.keyword()),
        }
    }

    fn switch_to(&mut self, module: &str) {
        if self.current_module.as_deref() != Some(module) {
            self.current_module = Some(module.to_owned());
            self.command(&format!("switch {}", quoted(module)));
        }
    }

    fn command(&mut self, command: &str) {
        self.pending.extend([command, "\n"]);
    }

    /// A block is easier to read, but holds only whole lines, and no carriage returns.
    fn command_with_text(&mut self, command: &str, text: &str) {
        if !text.ends_with('\n') || text.contains('\r') {
            return self.command(&format!("{command} {}", quoted(text)));
        }
        self.command(command);
        self.pending.extend(text.split_inclusive('\n').flat_map(|line| ["| ", line]));
    }
}

/// As in IR, although `name` may lack its `@` and its quotes.
fn global(name: &str) -> String {
    let [plain, in_quotes] = candidate_names(name, '@');
    let is_spelled = plain.starts_with('"') || plain.bytes().all(|byte| byte.is_ascii_digit());
    format!("@{}", if is_spelled { plain } else { in_quotes })
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
