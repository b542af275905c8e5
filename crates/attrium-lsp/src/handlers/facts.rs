//! Hovers, inlay hints, signature help and the control-flow graph of IR.

use attrium_ide::Span;
use gen_lsp_types as lsp;
use serde_json::{Value, json};

use super::failure::Outcome;
use crate::context::Context;
use crate::markdown;
use crate::text::{one_line, printable};

pub fn hover(
    context: &Context,
    params: lsp::TextDocumentPositionParams,
) -> Outcome<Option<lsp::Hover>> {
    let (module, offset) = context.place(&params)?;
    let Some(hover) = attrium_ide::hover(&context.db, module, offset)? else { return Ok(None) };
    let link = |span: &Span| match span {
        Span::Link(to) => context.location(to.module, &to.range).map(Some),
        _ => Ok(None),
    };
    let contents = markdown::render(context, &context.document(module)?.uri, &hover.markup, link)?;
    let contents = lsp::Contents::MarkupContent(contents);
    Ok(Some(lsp::Hover { contents, range: Some(context.range(module, &hover.range)?) }))
}

pub fn inlay_hints(
    context: &Context,
    params: lsp::InlayHintParams,
) -> Outcome<Vec<lsp::InlayHint>> {
    let module = context.module(&params.text_document.uri)?;
    let (range, options) =
        (context.offsets(module, params.range)?, context.settings.hint_options());
    let convert = |hint: attrium_ide::InlayHint| {
        Ok(lsp::InlayHint {
            position: context.position(module, hint.offset)?,
            // Next to an operand, a bare number would read as part of the instruction.
            label: lsp::Label::String(format!("; {}", one_line(&hint.label))),
            kind: None,
            text_edits: None,
            tooltip: hint.tooltip.map(|tooltip| lsp::Tooltip::String(printable(&tooltip))),
            padding_left: Some(true),
            padding_right: None,
            data: None,
        })
    };
    attrium_ide::inlay_hints(&context.db, module, range, &options)?
        .into_iter()
        .map(convert)
        .collect()
}

pub fn signature_help(
    context: &Context,
    params: lsp::TextDocumentPositionParams,
) -> Outcome<Option<Value>> {
    let (module, offset) = context.place(&params)?;
    let Some(help) = attrium_ide::signature_help(&context.db, module, offset)? else {
        return Ok(None);
    };
    let label = |range: &std::ops::Range<usize>| match context.support.takes_label_offsets {
        // These count UTF-16 units, whatever positions count.
        true => json!(
            [range.start, range.end].map(|at| one_line(&help.label[..at]).encode_utf16().count())
        ),
        false => json!(one_line(&help.label[range.clone()])),
    };
    let parameter = |(range, facts): &(_, String)| json!({ "label": label(range), "documentation": printable(facts) });
    let signature = json!({
        "label": one_line(&help.label),
        "documentation": printable(&help.facts),
        "parameters": Vec::from_iter(help.parameters.iter().map(parameter)),
    });
    Ok(Some(
        json!({ "signatures": [signature], "activeSignature": 0, "activeParameter": help.active }),
    ))
}

pub fn control_flow(
    context: &Context,
    params: lsp::TextDocumentPositionParams,
) -> Outcome<Option<Value>> {
    let (db, (module, offset)) = (&context.db, context.place(&params)?);
    let Some(function) = db.function_at(module, offset)? else { return Ok(None) };
    let Some(dot) = db.control_flow_dot(function)? else { return Ok(None) };
    let (mut blocks, mut current) = (Vec::new(), None);
    for (index, block) in db.blocks(function)?.into_iter().enumerate() {
        let range = db.block_range(block)?;
        let location = range.map(|it| context.location(module, &it)).transpose()?;
        let has_begun =
            location.as_ref().is_some_and(|it| it.range.start.line <= params.position.line);
        current = if has_begun { Some(index) } else { current };
        blocks.push(location);
    }
    Ok(Some(
        json!({ "dot": dot, "blocks": blocks, "current": current.as_slice(), "isStale": false }),
    ))
}
