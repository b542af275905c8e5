//! The queries for attributes: those of a whole header, and those of one position.

use attrium_db::queries::{CallGraph, deduced_summary, facts, header, is_assumed};
use attrium_db::{Db, Symbol};
use attrium_ir::{SymbolHeader, SymbolKind};

use super::inside::body_attributes;
use super::{AttributeSet, FunctionAttributes, Place, Position, convert};
use crate::{Function, Result, Snapshot};

/// A projection: its reader does not rerun when another position changes. Whole-function output reads the
/// queries under it, and so makes no memo for each position.
#[salsa::tracked(returns(copy))]
pub(crate) fn position_attributes(db: &dyn Db, function: Symbol, place: Place) -> AttributeSet {
    let header = || function_attributes(db, function);
    let inst = |inst| body_attributes(db, function).get(inst);
    let call = |call| inst(call)?.call.as_deref();
    let found = match place {
        Place::Function => Some(&header().function),
        Place::Result => Some(&header().result),
        Place::Parameter(index) => header().parameters.get(index as usize),
        Place::Call(id) => call(id).map(|call| &call.whole),
        Place::CallArgument(id, index) => call(id).and_then(|it| it.arguments.get(index as usize)),
        Place::CallResult(id) => call(id).map(|call| &call.result),
        Place::Value(id) => inst(id).map(|inst| &inst.value),
    };
    found.copied().unwrap_or_default()
}

/// Empties the large memos of a function that has lost its body.
pub(crate) fn release_attributes(db: &dyn Db, function: Symbol) {
    body_attributes(db, function);
}

pub(crate) fn written_attributes(db: &dyn Db, function: Symbol) -> FunctionAttributes {
    // The header in `facts` changes less often, but has any assumption merged in.
    let written = match is_assumed(db, function).then(|| header(db, function)).flatten() {
        Some(SymbolHeader { kind: SymbolKind::Function(header), .. }) => Some(header),
        _ => facts(db, function).function.as_ref().map(|facts| &facts.header),
    };
    written.map(|header| convert::of_header(header)).unwrap_or_default()
}

#[salsa::tracked]
pub(crate) fn function_attributes(db: &dyn Db, function: Symbol) -> FunctionAttributes {
    let Some(facts) = &facts(db, function).function else { return FunctionAttributes::default() };
    let (header, written) = (&facts.header, convert::of_header(&facts.header));
    let found = match deduced_summary(db, function) {
        Some((definition, summary)) if definition != function => {
            convert::of_summary(&summary.across_modules(), &[], header)
        }
        Some((_, summary)) => {
            let (graph, id) = (CallGraph(db), function.id(db));
            let received = graph.callers().received(id, header, summary);
            convert::of_summary(&graph.callers().strengthen(id, header, summary), &received, header)
        }
        None if facts.is_definition => written.clone(),
        None => convert::of_summary(facts.promised(), &[], header),
    };
    found.combine(&written, AttributeSet::with)
}

impl Snapshot {
    /// Everything that is known to hold of a function, its result and its parameters: what is written,
    /// and what its body, its callees and its callers prove. A function that is broken, or whose body
    /// the linker may replace, has only what is written.
    ///
    /// ```
    /// let mut db = attrium::Database::new();
    /// let module = db.add_module("get.ll", "
    ///     define i32 @get(ptr %p) {
    ///       %v = load i32, ptr %p
    ///       ret i32 %v
    ///     }")?;
    /// let func = db.function(module, "get")?.unwrap();
    /// let attrs = db.deduce_attrs(func)?;
    /// assert!(attrs.parameters()[0].is_nocapture());
    /// assert_eq!(attrs.function().memory().to_string(), "memory(argmem: read)");
    /// # Ok::<(), attrium::Error>(())
    /// ```
    pub fn deduce_attrs(&self, function: Function) -> Result<FunctionAttributes> {
        let found = self.read_function(function, function_attributes)?;
        Ok(FunctionAttributes { is_as_written: self.is_as_written(), ..found.clone() })
    }

    /// The attributes in a function's header and its attribute groups, of the kinds that are deduced.
    /// `db.deduce_attrs(f)?.beyond(&db.written_attrs(f)?)` is what the text does not say yet.
    pub fn written_attrs(&self, function: Function) -> Result<FunctionAttributes> {
        self.read_function(function, written_attributes)
    }

    /// What is known to hold at one position. It is empty for a position that does not exist, such as
    /// the argument of an instruction that is not a call.
    pub fn attributes(&self, position: Position) -> Result<AttributeSet> {
        let place = Place::of(position);
        let read = |db: &dyn Db, function| position_attributes(db, function, place);
        match position.owner() {
            Some(owner) => self.read_body(owner, read),
            None => self.read_function(position.function(), read),
        }
    }
}

#[cfg(test)]
mod tests {
    use attrium_ir::{Index, InstId};

    use super::*;
    use crate::Database;

    const TEXT: &str = "
        declare void @take(ptr readonly, ptr readonly)
        define void @f(ptr %p, ptr %q, ptr %r, ptr %s) {
          call void @take(ptr %r, ptr %s)
          load i8, ptr %p
          load i8, ptr %q
          ret void
        }";

    #[salsa::tracked(returns(copy))]
    fn reader(db: &dyn Db, function: Symbol, place: Place) -> AttributeSet {
        position_attributes(db, function, place)
    }

    /// Whether a reader of each place runs again after the edit.
    fn reruns<const N: usize>(places: [Place; N], old: &str, new: &str) -> [bool; N] {
        let mut db = Database::new();
        let module = db.add_module("a.ll", TEXT).unwrap();
        let f = db.function(module, "f").unwrap().unwrap();
        let ask = |db: &Database, place| {
            db.read_function(f, |db, function| reader(db, function, place)).unwrap();
            db.take_reruns().iter().any(|rerun| rerun.query == "reader")
        };
        db.log_reruns(true);
        assert_eq!(places.map(|place| ask(&db, place)), [true; N]);
        db.set_text(module, TEXT.replace(old, new)).unwrap();
        places.map(|place| ask(&db, place))
    }

    #[test]
    fn a_reader_of_one_parameter_ignores_a_change_to_another() {
        let parameters = [Place::Parameter(0), Place::Parameter(1), Place::Result];
        assert_eq!(
            reruns(parameters, "load i8, ptr %q", "store i8 0, ptr %q"),
            [false, true, false]
        );
    }

    #[test]
    fn a_reader_of_one_argument_ignores_a_change_to_another() {
        let arguments = [0, 1].map(|index| Place::CallArgument(InstId::at(0), index));
        assert_eq!(reruns(arguments, "(ptr readonly,", "(ptr writeonly,"), [true, false]);
    }

    #[test]
    fn whole_module_output_makes_no_memo_for_a_position() {
        let mut db = Database::new();
        let module = db.add_module("a.ll", TEXT).unwrap();
        db.log_reruns(true);
        let count = |db: &Database| {
            db.take_reruns().iter().filter(|rerun| rerun.query == "position_attributes").count()
        };
        let functions = db.functions(module).unwrap();
        db.map_functions(&functions, Snapshot::deduce_attrs).unwrap();
        assert_eq!(count(&db), 0);
        db.attributes(Position::Parameter(functions[0], 1)).unwrap();
        assert_eq!(count(&db), 1);
    }
}
