//! Checks an assumption before it is made, and finds those that a function's facts can rest on.

use attrium_ir::{Opening, Quoted, SymbolId, check_item, header_syntax};
use attrium_syntax::{ItemKind, Lexer, TokenKind, split};
use rustc_hash::FxHashSet;

use crate::engine::{Cancelled, Db, RootDatabase, Symbol};
use crate::queries::assumptions::{is_assumed, merge};
use crate::queries::{CallGraph, ModuleResolver, header};
use crate::refusal::Refusal;
use crate::state::{ModuleData, ModuleId};

/// The attributes that [`merge`] takes.
const PROMISES: &str = "nofree nounwind noreturn willreturn nosync norecurse nocallback mustprogress memory \
    readnone readonly writeonly argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly captures nocapture \
    nonnull noundef noalias returned dereferenceable dereferenceable_or_null range align nofpclass initializes";

impl RootDatabase {
    /// Takes one `declare`, whose attributes are to hold of the module's function of that name.
    pub fn assume(&mut self, module: ModuleId, text: &str) -> Result<(), Refusal> {
        let data = self.state().module(module);
        let checked = self.read(|db| check(db, module, data, text));
        let (name, code) = checked.expect("no edit can be waiting")?;
        self.set_assumption(module, &name, Some(code));
        Ok(())
    }

    /// The declarations with an assumption in force that any analysis of `function` can read, in name order.
    pub fn assumptions_behind(&self, function: SymbolId) -> Result<Vec<SymbolId>, Cancelled> {
        let state = self.state();
        if !state.has_assumptions() {
            return Ok(Vec::new());
        }
        self.read(|db| {
            let (mut reached, mut next) = (vec![function], 0);
            let mut seen = FxHashSet::from_iter([function]);
            // Facts come down from the callers of a local function, and up from whatever those reach.
            while let Some(&callee) = reached.get(next) {
                let graph = CallGraph(db);
                let callers = graph.callers().all(callee).into_iter().flatten();
                reached.extend(callers.filter(|&&caller| seen.insert(caller)));
                next += 1;
            }
            while let Some(symbol) = reached.pop() {
                reached.extend(state.node(symbol).successors.iter().filter(|&&it| seen.insert(it)));
            }
            let is_in_force = |&id: &SymbolId| {
                state.module_of(id).assumptions.contains_key(&state.node(id).name)
                    && is_assumed(db, Symbol::of(db, id))
            };
            let mut found: Vec<SymbolId> = seen.into_iter().filter(is_in_force).collect();
            state.sort_by_name(&mut found);
            found
        })
    }
}

/// The function's canonical name, and the declaration without what surrounds it.
fn check(
    db: &dyn Db,
    module: ModuleId,
    data: &ModuleData,
    text: &str,
) -> Result<(String, String), Refusal> {
    let start = Lexer::new(text).next().map_or(0, |token| token.start() as usize);
    let mut items = split(text).skip_while(|item| usize::from(item.range.end()) <= start);
    let item = items.next().filter(|item| item.kind == ItemKind::Declare);
    let name = item.and_then(|item| item.name(text)).filter(|_| items.next().is_none());
    let name = name.ok_or(Refusal::at(start, "expected exactly one named `declare`"))?;
    let (code, resolver) = (text[start..].trim_end(), ModuleResolver::new(db, module));
    let refusal = |offset: u32, message: String| Refusal::at(start + offset as usize, message);

    let is_number = |kind| matches!(kind, TokenKind::AttributeGroup | TokenKind::MetadataId);
    if let Some(token) = Lexer::new(code).find(|token| is_number(token.kind)) {
        let message = format!("an assumption cannot refer to `{}`", token.text(code));
        return Err(refusal(token.start(), message));
    }
    if let Some(problem) = check_item(ItemKind::Declare, code, &resolver).diagnostics.first() {
        return Err(refusal(problem.range.start().into(), problem.message.clone()));
    }
    let parsed = header_syntax(code, &resolver).zip(Opening::read(code, &resolver).header);
    let (syntax, assumed) = parsed.ok_or(refusal(0, "this declaration cannot be read".into()))?;
    let lists = [&syntax.result].into_iter().chain(&syntax.params).chain([&syntax.function]);
    for &range in lists.flat_map(|list| &list.attrs) {
        let keyword = code[range]
            .split(|it: char| it == '(' || it.is_whitespace())
            .next()
            .unwrap_or_default();
        if !PROMISES.split(' ').any(|promise| promise == keyword) {
            let message = format!("{} is not a promise that can be assumed", Quoted(keyword));
            return Err(refusal(range.start().into(), message));
        }
    }
    let written = data.symbol(&name).and_then(|symbol| header(db, Symbol::of(db, symbol)));
    let outcome = match name.starts_with("llvm.") {
        true => Err("LLVM defines what an intrinsic does".to_owned()),
        false => merge(written.unwrap_or(&assumed), &assumed),
    };
    let about = |why| format!("this cannot be assumed of {}: {why}", Quoted(&format!("@{name}")));
    outcome.map_err(|why| refusal(0, about(why)))?;
    Ok((name.into_owned(), code.to_owned()))
}
