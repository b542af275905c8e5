//! Symbols, folds and the call hierarchy.

use attrium::Module;
use attrium::syntax::ItemKind;
use attrium_ide::{Calls, Symbol, SymbolKind};
use gen_lsp_types as lsp;
use serde_json::{Value, json};

use super::failure::Outcome;
use crate::context::Context;
use crate::text::one_line;

const MOST_WORKSPACE_SYMBOLS: usize = 256;

/// Only kinds that every client knows.
fn kind(symbol: &Symbol) -> lsp::SymbolKind {
    match symbol.kind {
        SymbolKind::Item(ItemKind::Definition | ItemKind::Declaration) => lsp::SymbolKind::Function,
        SymbolKind::Item(ItemKind::Global) => lsp::SymbolKind::Variable,
        SymbolKind::Item(ItemKind::Type) => lsp::SymbolKind::Class,
        SymbolKind::Item(ItemKind::Comdat) | SymbolKind::Block => lsp::SymbolKind::Namespace,
        _ => lsp::SymbolKind::Property,
    }
}

/// What a document symbol and an item of the call hierarchy have in common.
fn entry(context: &Context, symbol: &Symbol) -> Outcome<Value> {
    let module = symbol.location.module;
    let mut entry = json!({
        "name": one_line(&symbol.name),
        "kind": kind(symbol),
        "range": context.range(module, &symbol.location.range)?,
        "selectionRange": context.range(module, &symbol.name_range)?,
    });
    if symbol.name != symbol.spelling {
        entry["detail"] = json!(one_line(&symbol.spelling));
    }
    Ok(entry)
}

fn nested(context: &Context, symbol: &Symbol) -> Outcome<Value> {
    let mut entry = entry(context, symbol)?;
    if !symbol.children.is_empty() {
        entry["children"] =
            symbol.children.iter().map(|child| nested(context, child)).collect::<Outcome<_>>()?;
    }
    Ok(entry)
}

fn flat(context: &Context, symbol: &Symbol) -> Outcome<Value> {
    let location = context.location(symbol.location.module, &symbol.location.range)?;
    Ok(json!({ "name": one_line(&symbol.name), "kind": kind(symbol), "location": location }))
}

pub fn document_symbols(
    context: &Context,
    params: lsp::DocumentSymbolParams,
) -> Outcome<Vec<Value>> {
    let symbols =
        attrium_ide::document_symbols(&context.db, context.module(&params.text_document.uri)?)?;
    let convert = if context.support.nests_symbols { nested } else { flat };
    symbols.iter().map(|symbol| convert(context, symbol)).collect()
}

pub fn workspace_symbols(
    context: &Context,
    params: lsp::WorkspaceSymbolParams,
) -> Outcome<Vec<Value>> {
    let symbols =
        attrium_ide::workspace_symbols(&context.db, &params.query, MOST_WORKSPACE_SYMBOLS)?;
    symbols.iter().map(|symbol| flat(context, symbol)).collect()
}

pub fn folding_ranges(
    context: &Context,
    params: lsp::FoldingRangeParams,
) -> Outcome<Vec<lsp::FoldingRange>> {
    let module = context.module(&params.text_document.uri)?;
    let mut folds = Vec::new();
    for range in attrium_ide::folds(&context.db, module)? {
        let lsp::Range { start, end } = context.range(module, &range)?;
        if start.line < end.line {
            folds.push(lsp::FoldingRange {
                start_line: start.line,
                end_line: end.line,
                ..Default::default()
            });
        }
    }
    Ok(folds)
}

fn hierarchy_item(context: &Context, function: &Symbol) -> Outcome<Value> {
    let mut item = entry(context, function)?;
    item["uri"] = json!(context.document(function.location.module)?.uri);
    // The editor keeps an item across edits, which move its range but not its name.
    item["data"] = json!(function.spelling);
    Ok(item)
}

fn item_place(context: &Context, item: &lsp::CallHierarchyItem) -> Outcome<(Module, usize)> {
    let module = context.module(&item.uri)?;
    let name = item.data.as_ref().and_then(Value::as_str);
    Ok(match name.map_or(Ok(None), |name| context.db.function(module, name))? {
        Some(function) => (module, context.db.function_name_range(function)?.start),
        None => (module, context.offset(module, item.selection_range.start)?),
    })
}

pub fn prepare_call_hierarchy(
    context: &Context,
    params: lsp::TextDocumentPositionParams,
) -> Outcome<Option<[Value; 1]>> {
    let (module, offset) = context.place(&params)?;
    let function = attrium_ide::function_named_at(&context.db, module, offset)?;
    function.map(|function| Ok([hierarchy_item(context, &function)?])).transpose()
}

pub fn incoming_calls(
    context: &Context,
    params: lsp::CallHierarchyIncomingCallsParams,
) -> Outcome<Vec<Value>> {
    let (module, offset) = item_place(context, &params.item)?;
    let found = attrium_ide::incoming_calls(&context.db, module, offset)?;
    found.iter().map(|calls| edge(context, "from", calls, calls.function.location.module)).collect()
}

pub fn outgoing_calls(
    context: &Context,
    params: lsp::CallHierarchyOutgoingCallsParams,
) -> Outcome<Vec<Value>> {
    let (module, offset) = item_place(context, &params.item)?;
    let found = attrium_ide::outgoing_calls(&context.db, module, offset)?;
    found.iter().map(|calls| edge(context, "to", calls, module)).collect()
}

fn edge(context: &Context, end: &str, calls: &Calls, caller: Module) -> Outcome<Value> {
    let sites: attrium::Result<Vec<_>> =
        calls.sites.iter().map(|site| context.range(caller, site)).collect();
    Ok(json!({ end: hierarchy_item(context, &calls.function)?, "fromRanges": sites? }))
}
