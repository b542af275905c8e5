//! The closures and futures that a function makes, whose code runs apart from its own.

use attrium_db::{Db, Symbol, debug_nodes};
use rustc_hash::FxHashSet;

use crate::contracts::is_closure;
use crate::source::function::subprogram_node;
use crate::source::language::Language;
use crate::source::mentions::has_word;
use crate::source::names::segments;
use crate::source::program::{Definition, Location, Program};
use crate::source::suggestions::is_address_taken;
use crate::{Result, Snapshot};

/// In lines.
const LONGEST_HEADER: usize = 40;

/// The last names, such as `{closure#0}`, of a Rust function's own closures and futures that its result's type holds.
fn in_result(db: &dyn Db, function: Symbol) -> Option<Vec<String>> {
    let subprogram = subprogram_node(db, debug_nodes(db, function.module(db)), function)?;
    let result = segments(&subprogram.child("type")?.list("types").next()??).join("::");
    let start = format!("::{}::{{", subprogram.string("name")?.split('<').next()?);
    let kinds =
        result.split(&start).skip(1).filter_map(|it| it.split_once('}')?.0.split_once("_env#"));
    Some(kinds.map(|(kind, number)| format!("{{{kind}#{number}}}")).collect())
}

/// The whole names of those that any instance returns.
fn returned(db: &Snapshot, definition: &Definition) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for &instance in definition.instances.iter().filter(|_| definition.language == Language::Rust) {
        let last = db.read_function(instance, in_result)?.into_iter().flatten();
        names.extend(last.map(|it| format!("{}::{it}", definition.name)));
    }
    names.sort();
    names.dedup();
    Ok(names)
}

/// The generic arguments of each instance, as debug information spells them.
fn generic_arguments(db: &Snapshot, definition: &Definition) -> Result<FxHashSet<Option<String>>> {
    let arguments = |db: &dyn Db, function: Symbol| {
        let subprogram = subprogram_node(db, debug_nodes(db, function.module(db)), function)?;
        Some(subprogram.string("name")?.split_once('<')?.1.to_owned())
    };
    definition.instances.iter().map(|&it| db.read_function(it, arguments)).collect()
}

/// What follows the parameters of the Rust function that `text` starts with, up to its body.
fn after_parameters(text: &str) -> Option<&str> {
    let (header, mut depth) = (text.split_once("fn ")?.1, 0_usize);
    let ends_parameters = |&(at, character): &(usize, char)| {
        match character {
            '(' | '<' => depth += 1,
            '>' if header[..at].ends_with('-') => {}
            ')' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ')' && depth == 0
    };
    header[header.char_indices().find(ends_parameters)?.0..].split('{').next()
}

impl Program<'_> {
    /// The source of a Rust function's `impl` result, if debug information gives it no type. That is so in line tables,
    /// and for a result of no size, such as a closure that captures nothing.
    fn untyped_result(&self, db: &Snapshot, definition: &Definition) -> Result<Option<String>> {
        let is_untyped = |db: &dyn Db, function| in_result(db, function).is_none();
        let mut has_type = !definition.instances.is_empty();
        for &instance in &definition.instances {
            has_type &= !db.read_function(instance, is_untyped)?;
        }
        if has_type || definition.language != Language::Rust {
            return Ok(None);
        }
        let Location { file, line, .. } = &definition.location;
        let lines = (*line..).map_while(|line| self.files.line(file, line)).take(LONGEST_HEADER);
        let text = Vec::from_iter(lines).join(" ");
        Ok(after_parameters(&text).filter(|it| has_word(it, "impl")).map(str::to_owned))
    }

    /// Whether it is an `async fn` with an instance whose future has no code, as nothing in this build polls it.
    pub(super) fn is_unpolled(&self, db: &Snapshot, definition: &Definition) -> Result<bool> {
        let first = definition.instances.first().filter(|_| definition.language == Language::Rust);
        let Some(&first) = first else { return Ok(false) };
        let name = format!("{}::{{async_fn#0}}", definition.name);
        let bodies = || self.definitions().iter().filter(|it| it.name == name);
        if db.source_signature(first)?.is_none() {
            // Line tables have no types.
            let line = self.line(&definition.location).unwrap_or_default();
            let is_async = line.split_once("fn ").is_some_and(|it| has_word(it.0, "async"));
            return Ok(is_async && bodies().next().is_none());
        }
        if !returned(db, definition)?.contains(&name) {
            return Ok(false);
        }
        let mut polled = FxHashSet::default();
        for body in bodies() {
            polled.extend(generic_arguments(db, body)?);
        }
        Ok(!generic_arguments(db, definition)?.is_subset(&polled))
    }

    /// The closures and `async` blocks that are returned and have no code, as nothing in this build runs them.
    pub(super) fn uncompiled_closures(&self, db: &Snapshot) -> Result<Vec<Definition>> {
        let compiled = FxHashSet::from_iter(self.definitions().iter().map(|it| &it.name));
        let mut found = Vec::new();
        for outer in self.definitions() {
            // Any other function is compiled with all of its closures.
            let first = outer.instances.first().map(|&it| db.source_function(it)).transpose()?;
            if !first.flatten().is_some_and(|it| it.is_generic) {
                continue;
            }
            let mut names = returned(db, outer)?;
            if self.untyped_result(db, outer)?.is_some_and(|it| it.contains("Fn")) {
                names.push(format!("{}::{{closure#0}}", outer.name));
            }
            for name in names {
                if !compiled.contains(&name) && !name.ends_with("{async_fn#0}") {
                    let (instances, inlined_into) = Default::default();
                    found.push(Definition { name, instances, inlined_into, ..outer.clone() });
                }
            }
        }
        Ok(found)
    }

    /// Whether it is a closure that a function around it calls. Its effects then count there, for the arguments that
    /// it really gets. One that is also returned or stored has to stand on its own.
    pub(super) fn is_run_where_written(&self, db: &Snapshot, inner: &Definition) -> Result<bool> {
        let all = self.definitions().iter();
        let around =
            Vec::from_iter(all.filter(|it| is_closure(&inner.name) && inner.is_inside(it)));
        let mut is_called = false;
        for &outer in &around {
            is_called = is_called
                || self.callees(db, outer)?.iter().any(|it| inner.instances.contains(&it.0))
                || outer.hosts().any(|it| inner.inlined_into.contains(&it));
            if returned(db, outer)?.contains(&inner.name)
                || self.untyped_result(db, outer)?.is_some()
            {
                return Ok(false);
            }
            // C++ gives a lambda's type no name to tell it by.
            for &instance in outer.instances.iter().filter(|_| outer.language == Language::Cpp) {
                let result = db.source_signature(instance)?.map(|it| it.result.spelling);
                if result.is_some_and(|it| it.contains("(unnamed)") || it.contains("(lambda")) {
                    return Ok(false);
                }
            }
        }
        // Without its type, a closure can be called only through a pointer to it or to a wrapper.
        let (mut pending, mut seen) = (Vec::from_iter(inner.hosts()), FxHashSet::default());
        while let Some(function) = pending.pop().filter(|_| is_called) {
            if seen.insert(function) && !around.iter().any(|it| it.hosts().any(|it| it == function))
            {
                is_called = !is_address_taken(db, function)?;
                pending.extend(db.callers(function)?.into_iter().map(|it| it.function));
            }
        }
        Ok(is_called)
    }
}
