//! The database, and every way of changing it.

use std::ops::{Deref, Range};

use attrium_db::text::{Key, Replacement};
use attrium_db::{RootDatabase, queries};
use attrium_syntax::{ItemKind, split};

use crate::attributes::release_attributes;
use crate::name::candidate_names;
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
        let db = RootDatabase::new(|db, function| {
            queries::release(db, function);
            release_attributes(db, function);
            crate::source::release(db, function);
            crate::code::direct_calls(db, function);
        });
        Self { reader: Snapshot { db } }
    }

    /// Adds a module. `name` is a label for messages, such as a path. The text need not be valid IR.
    pub fn add_module(
        &mut self,
        name: impl Into<String>,
        text: impl Into<String>,
    ) -> Result<Module> {
        let text = text.into();
        check_size(text.len())?;
        let id = self.writer()?.add_module(name.into(), text);
        self.module_handle(id).ok_or(Error::ModuleRemoved)
    }

    /// Removes a module. Its handle, and those of its functions, stop working.
    pub fn remove_module(&mut self, module: Module) -> Result<()> {
        self.module_data(module)?;
        self.writer()?.remove_module(module.id);
        Ok(())
    }

    /// Replaces a module's whole text. Only the functions whose meaning differs are analysed again,
    /// even if every `!N` and `#N` has been renumbered.
    pub fn set_text(&mut self, module: Module, text: impl Into<String>) -> Result<()> {
        let text = text.into();
        check_size(text.len())?;
        let replacement = Replacement::of_text(&self.module_data(module)?.document, text);
        self.writer()?.replace(module.id, replacement);
        Ok(())
    }

    /// Replaces `range` with `text`, in time proportional to the items that it touches.
    pub fn edit(&mut self, module: Module, range: Range<usize>, text: &str) -> Result<()> {
        let document = self.document_with(module, &range)?;
        check_size(document.len() - range.len() + text.len())?;
        let replacement = Replacement::of_edit(document, range, text);
        self.writer()?.replace(module.id, replacement);
        Ok(())
    }

    /// Appends one `define` or `declare` to a module. To turn a declaration into a definition, use
    /// [`replace_function`](Self::replace_function), and for a function that comes with other items,
    /// [`set_function`](Self::set_function).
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
        self.edit_function(
            function,
            range,
            &[text, if may_end_in_comment { "\n" } else { "" }].concat(),
        )?;
        self.function(module, &name)?.ok_or(Error::FunctionRemoved(name))
    }

    /// Adds or replaces the function called `name`, together with the items that it needs.
    ///
    /// `text` is a module of its own, as a compiler prints it. The function is taken from it with all that it
    /// leads to: constants, declarations, other functions, types, attribute groups and metadata. Private globals,
    /// types, `#N` and `!N` get other names where theirs are taken. Any other name means the same in all
    /// texts, so what has it is shared. An item that came this way goes when the last mention of it does.
    ///
    /// Errors inside an item become [diagnostics](Snapshot::diagnostics), as with any edit.
    ///
    /// ```
    /// let greeter = |name: &str| format!(r#"
    ///     @.str = private constant [3 x i8] c"{name}\00"
    ///     declare i32 @puts(ptr) #0
    ///     define void @{name}() {{ call i32 @puts(ptr @.str) ret void }}
    ///     attributes #0 = {{ nounwind }}"#);
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "")?;
    /// let hi = db.set_function(module, "hi", &greeter("hi"))?;
    /// let yo = db.set_function(module, "yo", &greeter("yo"))?;
    /// assert_eq!(db.diagnostics(module)?, []);
    ///
    /// db.remove_function(hi)?;
    /// assert!(db.function(module, "puts")?.is_some());
    /// db.remove_function(yo)?;
    /// assert_eq!(db.text(module)?, "");
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn set_function(&mut self, module: Module, name: &str, text: &str) -> Result<Function> {
        self.module_data(module)?;
        check_size(text.len())?;
        let outcome = self.writer()?.import_function(module.id, &candidate_names(name, '@'), text);
        outcome.map_err(|refusal| Error::refused(refusal, text))?;
        self.function(module, name)?.ok_or_else(|| Error::FunctionRemoved(name.into()))
    }

    /// Removes a function. Any function that still mentions it is broken until it comes back.
    ///
    /// The items that [`set_function`](Self::set_function) brought go too, unless something else mentions them. If
    /// a caller came with a declaration of the function, that takes the place of the definition.
    pub fn remove_function(&mut self, function: Function) -> Result<()> {
        let (module, mut range) = (function.module(), self.function_range(function)?);
        let (_, item) = self.resolve(function)?;
        if self.writer()?.fall_back_to_declaration(module.id, item) {
            return Ok(());
        }
        if self.text_in(module, range.end..range.end + 1).is_ok_and(|next| next == "\n") {
            range.end += 1;
        }
        self.edit_function(function, range, "")
    }

    /// Says what an external function does, without editing the text. `declaration` is one `declare`, whose
    /// attributes are added to those that the module writes. It replaces any earlier assumption about that name.
    ///
    /// It is in force whenever the module declares the function with that type and does not contradict it, unless
    /// the declaration is linked to a definition. Nothing checks that it is true. [Explanations](crate::Explanation)
    /// name the assumptions that they need, and [`annotate`](Self::annotate) writes only what holds without any.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("a.ll", "
    ///     declare void @trace(ptr)
    ///     define void @f(ptr %p) { call void @trace(ptr %p) ret void }")?;
    /// let f = db.function(module, "f")?.unwrap();
    /// db.assume(module, "declare void @trace(ptr captures(none)) nounwind")?;
    /// assert!(db.deduce_attrs(f)?.parameters()[0].is_nocapture());
    /// db.withdraw_assumption(module, "trace")?;
    /// assert!(!db.deduce_attrs(f)?.parameters()[0].is_nocapture());
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn assume(&mut self, module: Module, declaration: &str) -> Result<()> {
        self.module_data(module)?;
        check_size(declaration.len())?;
        let outcome = self.writer()?.assume(module.id, declaration);
        outcome.map_err(|refusal| Error::refused(refusal, declaration))
    }

    /// Withdraws the [assumption](Self::assume) about the function called `name`. Returns whether there was one.
    pub fn withdraw_assumption(&mut self, module: Module, name: &str) -> Result<bool> {
        let assumptions = &self.module_data(module)?.assumptions;
        let mut names = candidate_names(name, '@').into_iter();
        let Some(name) = names.find(|name| assumptions.contains_key(name.as_str())) else {
            return Ok(false);
        };
        self.writer()?.set_assumption(module.id, &name, None);
        Ok(true)
    }

    /// Links all modules, or makes them independent again, as they are at first.
    ///
    /// When they are linked, a declaration takes its facts from the one exact external definition in
    /// another module. Duplicate or mismatched definitions give a diagnostic and no facts.
    pub fn set_linked(&mut self, is_linked: bool) {
        self.reader.db.set_linked(is_linked);
    }

    /// Trusts the bodies of weak and ODR definitions, which a linker may replace. Facts then describe
    /// the code as it is written, and must not be written back into it. Off at first.
    pub fn set_as_written(&mut self, is_as_written: bool) {
        self.reader.db.set_as_written(is_as_written);
    }

    /// Trusts the bodies of ODR definitions, such as C++ inline functions and templates, but not weak ones.
    /// Every copy comes from the same source, so facts then describe that source. Another copy may be
    /// compiled differently, so they must not be written back into the IR. Off at first.
    pub fn set_trusts_odr(&mut self, trusts_odr: bool) {
        self.reader.db.set_trusts_odr(trusts_odr);
    }

    /// Stops trusting `!tbaa`, for code that breaks its language's aliasing rules. Off at first.
    pub fn set_ignores_tbaa(&mut self, ignores_tbaa: bool) {
        self.reader.db.set_ignores_tbaa(ignores_tbaa);
    }

    pub(crate) fn writer(&mut self) -> Result<&mut RootDatabase> {
        self.reader.db.check_not_held().map_err(|_| Error::SnapshotHeld)?;
        Ok(&mut self.reader.db)
    }

    fn edit_function(&mut self, function: Function, range: Range<usize>, text: &str) -> Result<()> {
        let (module, (_, item)) = (function.module(), self.resolve(function)?);
        check_size(self.text_len(module)? - range.len() + text.len())?;
        self.writer()?.edit_function(module.id, item, range, text);
        Ok(())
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
        let replaced = replaced.map(|old| self.function_symbol(old)).transpose()?;
        let other = data.symbol(&name).filter(|&id| replaced != Some(id));
        match other.is_some_and(|symbol| data.index.has(&Key::Symbol(symbol))) {
            true => Err(Error::NameTaken(name)),
            false => Ok(name),
        }
    }
}

fn check_size(length: usize) -> Result<()> {
    if length <= attrium_ir::limits::MAX_TEXT_BYTES { Ok(()) } else { Err(Error::TooLarge) }
}
