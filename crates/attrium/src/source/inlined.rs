//! The functions into which some of the user's code is inlined. Their module's metadata tells, with no body parsed.

use attrium_db::text::Key;
use attrium_db::{Symbol, debug_nodes};
use attrium_ir::debug::{Node, NodeId, Nodes};
use attrium_syntax::ItemKind;
use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::debug_body::debug_body;
use super::function::{SourceFunction, subprogram_node};
use crate::{Function, Module, Result, Snapshot, SourceLocation};

/// Each function of `module`, with whether it may hold an inlined copy of one whose place `is_own`.
pub(super) fn with_own_copies(
    db: &Snapshot,
    module: Module,
    is_own: impl Fn(&SourceLocation) -> bool,
) -> Result<Vec<(Function, bool)>> {
    let (functions, document) = (db.functions(module)?, &db.module_data(module)?.document);
    let (symbols, finder) = (db.symbols_of(&functions)?, Finder::new("inlinedAt:"));
    db.read(|db| {
        let nodes = debug_nodes(db, module.id);
        let items = document.items().map(|id| document.item(id)).filter(|item| {
            item.kind != ItemKind::Global && finder.find(item.text().as_bytes()).is_some()
        });
        let hosts = hosts(nodes, items.map(|item| (item.key(), item.text())), is_own);
        let is_host = |symbol| match &hosts {
            Some(hosts) if hosts.is_empty() => false,
            Some(hosts) => subprogram_node(db, nodes, Symbol::of(db, symbol))
                .is_some_and(|subprogram| hosts.contains(&subprogram.id())),
            None => true,
        };
        functions.into_iter().zip(symbols.into_iter().map(is_host)).collect()
    })
}

/// The subprograms that the user's own inlined `locations` end up in. `None` if one is not as LLVM prints it.
fn hosts<'a>(
    nodes: Nodes<'a>,
    locations: impl Iterator<Item = (Option<Key>, &'a str)>,
    is_own: impl Fn(&SourceLocation) -> bool,
) -> Option<FxHashSet<NodeId>> {
    let (mut hosts, mut own_scopes) = (FxHashSet::default(), FxHashMap::default());
    for (key, text) in locations {
        let Some(Key::Metadata(number)) = key else { return None };
        // Most are in a library's scopes, and are not worth parsing.
        let (_, rest) = text.split_once("scope: !").filter(|it| !it.1.contains("scope"))?;
        let scope: u32 = rest.split_once(',')?.0.parse().ok()?;
        let is_own = own_scopes.entry(scope).or_insert_with(|| {
            Some(is_own(&SourceLocation::of(&subprogram_around(nodes.numbered(scope)?)?)?))
        });
        if (*is_own)? {
            let outermost = nodes
                .numbered(number)?
                .chain("inlinedAt")
                .find(|it| it.word("inlinedAt").is_empty())?;
            hosts.insert(subprogram_around(outermost)?.id());
        }
    }
    Some(hosts)
}

fn subprogram_around(node: Node<'_>) -> Option<Node<'_>> {
    node.chain("scope").find(|it| it.kind == "DISubprogram")
}

pub(super) fn inlined_functions(db: &Snapshot, function: Function) -> Result<Vec<SourceFunction>> {
    let Some(debug) = db.read_function(function, debug_body)? else { return Ok(Vec::new()) };
    let mut seen = FxHashSet::default();
    let copies =
        debug.copies.values().filter(|it| it.inlined_at.is_some() && seen.insert(it.function));
    Ok(copies.map(|copy| debug.functions[copy.function].source.clone()).collect())
}
