//! Hovers and inlay hints.

use gen_lsp_types as lsp;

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
    let contents = lsp::Contents::MarkupContent(markdown::render(context, module, &hover.markup)?);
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
            label: lsp::Label::String(match hint.kind {
                attrium_ide::HintKind::Attributes => one_line(&hint.label),
                // Next to an operand, a bare number would read as part of the instruction.
                _ => format!("; {}", one_line(&hint.label)),
            }),
            kind: None,
            text_edits: None,
            tooltip: hint.tooltip.map(|tooltip| lsp::Tooltip::String(printable(&tooltip))),
            padding_left: Some(!hint.is_prefix),
            padding_right: Some(hint.is_prefix),
            data: None,
        })
    };
    attrium_ide::inlay_hints(&context.db, module, range, &options)?
        .into_iter()
        .map(convert)
        .collect()
}
