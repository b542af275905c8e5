//! The debug information of one body, as tables.

use attrium_db::{Db, Symbol, debug_nodes, queries};
use attrium_ir::debug::{Bound, Node, NodeId, Record, records};
use attrium_ir::{Index, InstId};
use la_arena::{Arena, ArenaMap, Idx};
use rustc_hash::FxHashMap;

use super::function::SourceFunction;
use super::types::SourceType;
use crate::SourceLocation;

pub(super) type PlaceId = Idx<Place>;
pub(super) type ScopeId = Idx<Scope>;
pub(super) type CopyId = Idx<FunctionCopy>;

/// An entry refers only to earlier ones of its table, so no chain is a cycle.
#[derive(Default)]
pub(super) struct DebugBody {
    /// With no line.
    pub files: Arena<SourceLocation>,
    pub functions: Arena<Subprogram>,
    pub copies: Arena<FunctionCopy>,
    pub scopes: Arena<Scope>,
    pub places: Arena<Place>,
    pub variables: Arena<LocalVariable>,
    of_inst: ArenaMap<InstId, PlaceId>,
}

pub(super) struct Subprogram {
    pub source: SourceFunction,
    pub is_optimised: bool,
}

/// A source function's code in this body: its own, or that of one inlined call.
pub(super) struct FunctionCopy {
    pub function: Idx<Subprogram>,
    pub inlined_at: Option<PlaceId>,
}

/// A function or a block in it. All copies share it.
pub(super) struct Scope {
    pub parent: Option<ScopeId>,
    pub file: Idx<SourceLocation>,
    function: Idx<Subprogram>,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub line: u32,
    pub column: u32,
    pub scope: ScopeId,
    pub copy: CopyId,
}

/// A variable of one copy.
pub(super) struct LocalVariable {
    /// Empty if it has none.
    pub name: String,
    pub ty: SourceType,
    /// Its place among the parameters, from one.
    pub argument: Option<u32>,
    pub is_artificial: bool,
    pub scope: ScopeId,
    /// That of its first record.
    pub place: PlaceId,
    pub line: u32,
    /// In the order of the text.
    pub bindings: Vec<Binding>,
    /// Its `!DILocalVariable`, if that has a number.
    pub node: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub is_declare: bool,
    pub before: InstId,
    pub bound: Bound,
    pub expression: Expression,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expression {
    Empty,
    Deref,
    /// The part of the variable from this bit on.
    Fragment(u64),
    Other,
}

impl DebugBody {
    pub fn place_of(&self, inst: InstId) -> Option<PlaceId> {
        self.of_inst.get(inst).copied()
    }

    pub fn located(&self) -> impl Iterator<Item = (InstId, PlaceId)> {
        self.of_inst.iter().map(|(inst, &place)| (inst, place))
    }

    pub fn copy_of(&self, place: PlaceId) -> CopyId {
        self.places[place].copy
    }

    pub fn inlined_at(&self, place: PlaceId) -> Option<PlaceId> {
        self.copies[self.copy_of(place)].inlined_at
    }

    /// `place`, and then that of each call that it was inlined at.
    pub fn frames(&self, place: PlaceId) -> impl Iterator<Item = PlaceId> {
        std::iter::successors(Some(place), |&place| self.inlined_at(place))
    }

    pub fn function_of(&self, copy: CopyId) -> &SourceFunction {
        &self.functions[self.copies[copy].function].source
    }

    pub fn file_of(&self, place: PlaceId) -> Idx<SourceLocation> {
        self.scopes[self.places[place].scope].file
    }

    pub fn location(&self, place: PlaceId) -> SourceLocation {
        let Place { line, column, .. } = self.places[place];
        SourceLocation { line, column, ..self.files[self.file_of(place)].clone() }
    }

    /// Whether `first` comes before `second` in one file.
    pub fn precedes(&self, first: PlaceId, second: PlaceId) -> bool {
        let position = |place: PlaceId| (self.places[place].line, self.places[place].column);
        self.file_of(first) == self.file_of(second) && position(first) < position(second)
    }
}

/// Any edit to the module's metadata reruns it, so nothing that analyses may read it.
#[salsa::tracked(returns(as_ref), no_eq)]
pub(super) fn debug_body(db: &dyn Db, function: Symbol) -> Option<DebugBody> {
    read(db, function, true)
}

/// The parameters alone. Other variables and the places of instructions take far longer.
pub(super) fn debug_parameters(db: &dyn Db, function: Symbol) -> Option<DebugBody> {
    read(db, function, false)
}

fn read(db: &dyn Db, function: Symbol, is_whole: bool) -> Option<DebugBody> {
    let text = function.item(db)?.text();
    attrium_ir::debug::attachment(text)?;
    let map = queries::source_map(db, function)?;
    let nodes = debug_nodes(db, function.module(db));
    let mut reader = Reader::default();
    let mut last = None;
    for (inst, &number) in map.debug_locations.iter().take_while(|_| is_whole) {
        if last.is_none_or(|(previous, _)| previous != number) {
            last = Some((number, nodes.numbered(number).and_then(|node| reader.place(node))));
        }
        if let Some((_, Some(place))) = last {
            reader.body.of_inst.insert(inst, place);
        }
    }
    for record in records(text, map) {
        let variable =
            nodes.get(record.variable).filter(|it| is_whole || it.number::<u32>("arg").is_some());
        if let Some(variable) = variable
            && let Some(location) = nodes.get(record.location)
        {
            reader.bind(&record, &variable, Expression::of(nodes.get(record.expression)), location);
        }
    }
    Some(reader.body)
}

impl Expression {
    pub fn of(node: Option<Node>) -> Self {
        let Some(node) = node.filter(|node| node.kind == "DIExpression") else {
            return Self::Other;
        };
        match node.words().collect::<Vec<_>>()[..] {
            [] => Self::Empty,
            ["DW_OP_deref"] => Self::Deref,
            ["DW_OP_LLVM_fragment", offset, _] => {
                offset.parse().map_or(Self::Other, Self::Fragment)
            }
            _ => Self::Other,
        }
    }
}

/// Remembers each node that it has met, with `None` for one that is malformed or is still being read.
#[derive(Default)]
struct Reader {
    body: DebugBody,
    files: FxHashMap<NodeId, Idx<SourceLocation>>,
    scopes: FxHashMap<NodeId, Option<ScopeId>>,
    places: FxHashMap<NodeId, Option<PlaceId>>,
    copies: FxHashMap<(Idx<Subprogram>, Option<PlaceId>), CopyId>,
    variables: FxHashMap<(NodeId, CopyId), Idx<LocalVariable>>,
}

/// The nodes of a chain that `seen` lacks, the farthest first, and the entry of the one that ends it.
fn unseen<'a, T: Copy>(
    seen: &mut FxHashMap<NodeId, Option<T>>,
    first: Node<'a>,
    next: impl Fn(&Node<'a>) -> Option<Node<'a>>,
) -> Option<(Vec<Node<'a>>, Option<T>)> {
    let (mut chain, mut end, mut current) = (Vec::new(), None, Some(first));
    while let Some(node) = current {
        if let Some(&known) = seen.get(&node.id()) {
            end = Some(known?);
            break;
        }
        seen.insert(node.id(), None);
        current = next(&node);
        chain.push(node);
    }
    chain.reverse();
    Some((chain, end))
}

impl Reader {
    fn file(&mut self, scope: &Node) -> Option<Idx<SourceLocation>> {
        let id = scope.child("file")?.id();
        if !self.files.contains_key(&id) {
            let file = SourceLocation { line: 0, column: 0, ..SourceLocation::of(scope)? };
            self.files.insert(id, self.body.files.alloc(file));
        }
        self.files.get(&id).copied()
    }

    fn scope(&mut self, node: Node) -> Option<ScopeId> {
        let (chain, mut parent) = unseen(&mut self.scopes, node, |node| {
            (node.kind != "DISubprogram").then(|| node.child("scope"))?
        })?;
        for node in chain {
            let outer = parent.map(|parent| &self.body.scopes[parent]);
            let (outer_file, function) = match outer {
                Some(outer) => (Some(outer.file), outer.function),
                None if node.kind == "DISubprogram" => {
                    let is_optimised = node.has_flag("spFlags", "DISPFlagOptimized")
                        || node.word("isOptimized") == "true";
                    let source = SourceFunction::of(&node)?;
                    (None, self.body.functions.alloc(Subprogram { source, is_optimised }))
                }
                None => return None,
            };
            let file = self.file(&node).or(outer_file);
            let file = file.unwrap_or_else(|| {
                let location = self.body.functions[function].source.location.clone();
                self.body.files.alloc(SourceLocation { line: 0, ..location })
            });
            parent = Some(self.body.scopes.alloc(Scope { parent, file, function }));
            self.scopes.insert(node.id(), parent);
        }
        parent
    }

    fn place(&mut self, node: Node) -> Option<PlaceId> {
        let (chain, mut inlined_at) = unseen(&mut self.places, node, |it| it.child("inlinedAt"))?;
        for node in chain {
            let scope = self.scope(node.child("scope")?)?;
            let function = self.body.scopes[scope].function;
            let copy = *(self.copies.entry((function, inlined_at)))
                .or_insert_with(|| self.body.copies.alloc(FunctionCopy { function, inlined_at }));
            let [line, column] = ["line", "column"].map(|name| node.number(name).unwrap_or(0));
            inlined_at = Some(self.body.places.alloc(Place { line, column, scope, copy }));
            self.places.insert(node.id(), inlined_at);
        }
        inlined_at
    }

    fn bind(
        &mut self,
        record: &Record,
        node: &Node,
        expression: Expression,
        location: Node,
    ) -> Option<()> {
        let place = self.place(location)?;
        let copy = self.body.copy_of(place);
        let mut id = Idx::at(self.body.variables.len());
        if let Some(&known) = self.variables.get(&(node.id(), copy)) {
            id = known;
        } else {
            let variable = LocalVariable {
                name: node.string("name").unwrap_or_default(),
                ty: SourceType::of(node.child("type"), self.body.function_of(copy).language),
                argument: node.number("arg").filter(|&number| number > 0),
                is_artificial: node.has_flag("flags", "DIFlagArtificial"),
                scope: self.scope(node.child("scope")?)?,
                place,
                line: node.number("line").unwrap_or(0),
                bindings: Vec::new(),
                node: record.variable[1..].parse().ok(),
            };
            self.body.variables.alloc(variable);
            self.variables.insert((node.id(), copy), id);
        }
        let &Record { is_declare, before, bound, .. } = record;
        self.body.variables[id].bindings.push(Binding { is_declare, before, bound, expression });
        Some(())
    }
}
