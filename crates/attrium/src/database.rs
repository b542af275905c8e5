//! The database, and every way of changing it.

use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicU64, Ordering};

use attrium_syntax::{ItemKind, split};

use crate::queries::{self, RootDatabase};
use crate::state::{Key, ModuleId, Replacement};
use crate::{Error, Function, Module, Result, Snapshot};

/// Modules of LLVM IR, and everything that has been computed about them.
///
/// Nothing is analysed until it is asked for, and after an edit only what the edit can affect is
/// analysed again. The methods that read are those of [`Snapshot`]. Offsets count bytes.
///
/// ```
/// let mut db = attrium::Database::new();
/// let module = db.add_module("a.ll", "define void @f() {\n  ret void\n}\n")?;
/// let f = db.function(module, "f")?.unwrap();
///
/// let g = db.add_function(module, "declare void @g()")?;
/// db.replace_function(f, "define void @f() {\n  call void @g()\n  ret void\n}")?;
/// assert!(db.diagnostics(module)?.is_empty());
///
/// db.remove_function(g)?;
/// assert_eq!(db.diagnostics(module)?.len(), 1);
/// assert_eq!(db.function_name(g), Err(attrium::Error::FunctionRemoved("g".into())));
/// # Ok::<(), attrium::Error>(())
/// ```
#[derive(Debug)]
pub struct Database {
    pub(crate) reader: Snapshot,
}

impl Deref for Database {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.reader
    }
}

impl Default for Database {
    fn default() -> Self {
        Self::new()
    }
}

impl Database {
    /// The longest text that a module may have. More gives [`Error::TooLarge`].
    pub const MAX_TEXT_BYTES: usize = attrium_ir::limits::MAX_TEXT_BYTES;

    /// A database with no modules.
    pub fn new() -> Self {
        Self { reader: Snapshot { db: RootDatabase::new(), stop: None } }
    }

    /// Adds a module. `name` is a label for messages, such as a path. The text need not be valid IR.
    pub fn add_module(
        &mut self,
        name: impl Into<String>,
        text: impl Into<String>,
    ) -> Result<Module> {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);
        let text = text.into();
        check_size(text.len())?;
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        let id = self.reader.db.state_mut().add_module(name.into(), serial);
        self.apply(id, Replacement::of_everything(&self.db.state.module(id).document, text));
        Ok(Module { id, serial })
    }

    /// Removes a module. Its handle, and those of its functions, stop working.
    pub fn remove_module(&mut self, module: Module) -> Result<()> {
        let functions = self.functions(module)?;
        self.set_text(module, "")?;
        self.reader.db.state_mut().free_module(module.id);
        // A query keeps its old value until it is asked again, and these are the large ones.
        for function in functions {
            if let Some(&symbol) = self.db.state.node(function.symbol).input.get() {
                queries::prepared(&self.db, symbol);
                queries::source_map(&self.db, symbol);
            }
        }
        Ok(())
    }

    /// Replaces a module's whole text. Only the functions whose meaning differs are analysed again,
    /// even if every `!N` and `#N` has been renumbered.
    pub fn set_text(&mut self, module: Module, text: impl Into<String>) -> Result<()> {
        let text = text.into();
        check_size(text.len())?;
        self.apply(module.id, Replacement::of_text(&self.module_data(module)?.document, text));
        Ok(())
    }

    /// Replaces `range` with `text`, in time proportional to the items that it touches.
    pub fn edit(&mut self, module: Module, range: Range<usize>, text: &str) -> Result<()> {
        let document = self.document_with(module, &range)?;
        check_size(document.len() - range.len() + text.len())?;
        self.apply(module.id, Replacement::of_edit(document, range, text));
        Ok(())
    }

    /// Appends one `define` or `declare` to a module. To turn a declaration into a definition, use
    /// [`replace_function`](Self::replace_function).
    pub fn add_function(&mut self, module: Module, text: &str) -> Result<Function> {
        let name = self.free_function_name(module, text, None)?;
        let document = &self.module_data(module)?.document;
        let end = document.len();
        let last = document.item_at(end).map(|item| document.item(item).text());
        let line_feed = |text: &str| if text.ends_with('\n') { "" } else { "\n" };
        let text = [last.map_or("", line_feed), text, line_feed(text)].concat();
        self.edit(module, end..end, &text)?;
        self.function(module, &name)?.ok_or(Error::FunctionRemoved(name))
    }

    /// Replaces a function with one `define` or `declare`, and returns the new function's handle. That
    /// is the old handle unless the name differs. The comments around the function stay.
    pub fn replace_function(&mut self, function: Function, text: &str) -> Result<Function> {
        let (module, range) = (function.module(), self.function_range(function)?);
        let name = self.free_function_name(module, text, Some(function))?;
        // A comment on the last line must not swallow what follows.
        let text = text.trim();
        let may_end_in_comment = text.lines().next_back().is_some_and(|line| line.contains(';'));
        self.edit(module, range, &[text, if may_end_in_comment { "\n" } else { "" }].concat())?;
        self.function(module, &name)?.ok_or(Error::FunctionRemoved(name))
    }

    /// Removes a function. Any function that still mentions it is broken until it comes back.
    pub fn remove_function(&mut self, function: Function) -> Result<()> {
        let (module, mut range) = (function.module(), self.function_range(function)?);
        if self.text_in(module, range.end..range.end + 1).is_ok_and(|next| next == "\n") {
            range.end += 1;
        }
        self.edit(module, range, "")
    }

    /// Links all modules, or makes them independent again, as they are at first.
    ///
    /// When they are linked, a declaration takes its facts from the one exact external definition in
    /// another module. Duplicate or mismatched definitions give a diagnostic and no facts.
    pub fn set_linked(&mut self, is_linked: bool) {
        if is_linked != self.is_linked() {
            let changes = self.reader.db.state_mut().set_linked(is_linked);
            self.reader.db.fire(changes);
        }
    }

    /// Trusts the bodies of weak and ODR definitions, which a linker may replace. Facts then describe
    /// the code as it is written, and must not be written back into it. Off at first.
    pub fn set_as_written(&mut self, is_as_written: bool) {
        if is_as_written != self.is_as_written() {
            let changes = self.reader.db.state_mut().set_as_written(is_as_written);
            self.reader.db.fire(changes);
        }
    }

    /// The name of the one function in `text`, which nothing but `replaced` may have.
    fn free_function_name(
        &self,
        module: Module,
        text: &str,
        replaced: Option<Function>,
    ) -> Result<String> {
        let data = self.module_data(module)?;
        check_size(text.len())?;
        let mut items = split(text).filter(|item| item.kind != ItemKind::Preamble);
        let name = match (items.next(), items.next()) {
            (Some(item), None) if matches!(item.kind, ItemKind::Define | ItemKind::Declare) => {
                item.name(text).ok_or(Error::NotOneFunction)?.into_owned()
            }
            _ => return Err(Error::NotOneFunction),
        };
        let other = data.symbol(&name).filter(|&id| replaced.is_none_or(|old| old.symbol != id));
        match other.is_some_and(|symbol| data.index.has(&Key::Symbol(symbol))) {
            true => Err(Error::NameTaken(name)),
            false => Ok(name),
        }
    }

    fn apply(&mut self, module: ModuleId, replacement: Replacement) {
        if replacement.range.is_empty() && replacement.items.is_empty() {
            return;
        }
        let changes = self.reader.db.state_mut().apply(module, replacement);
        self.reader.db.fire(changes);
    }
}

fn check_size(length: usize) -> Result<()> {
    if length <= attrium_ir::limits::MAX_TEXT_BYTES { Ok(()) } else { Err(Error::TooLarge) }
}
