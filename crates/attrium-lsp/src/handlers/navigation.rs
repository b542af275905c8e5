//! Requests about the name at a position.

use std::path::PathBuf;

use attrium::syntax::{Occurrence, Role, TokenKind};
use attrium::{Module, SourceLocation};
use attrium_ide::{Location, RenameError};
use gen_lsp_types::{self as lsp, TextDocumentPositionParams as Place};
use lsp_server::ErrorCode;
use serde_json::Value;

use super::failure::{Outcome, refusal};
use crate::context::Context;
use crate::text::one_line;
use crate::uri::{path_of, uri_of};

/// Away from any name, it leads to the source line of the instruction.
pub fn definition(context: &Context, params: Place) -> Outcome<Vec<lsp::Location>> {
    let (module, offset) = context.place(&params)?;
    if context.db.entity_at(module, offset)?.is_some() {
        return locations(context, attrium_ide::definitions(&context.db, module, offset)?);
    }
    let source = attrium_ide::source_location(&context.db, module, offset)?;
    Ok(source.and_then(|source| source_line(context, module, &source)).into_iter().collect())
}

pub fn declaration(context: &Context, params: Place) -> Outcome<Vec<lsp::Location>> {
    let (module, offset) = context.place(&params)?;
    locations(context, attrium_ide::declarations(&context.db, module, offset)?)
}

fn locations(context: &Context, found: Vec<Location>) -> Outcome<Vec<lsp::Location>> {
    found.iter().map(|place| Ok(context.location(place.module, &place.range)?)).collect()
}

/// A path that is still relative after the compiler's directory is taken from the module's own.
fn source_line(
    context: &Context,
    module: Module,
    source: &SourceLocation,
) -> Option<lsp::Location> {
    let own = path_of(&context.document(module).ok()?.uri);
    let base = own.as_deref().and_then(|path| path.parent()).map(PathBuf::from).unwrap_or_default();
    let path: PathBuf = base.join(&source.directory).join(&source.file).components().collect();
    let start = lsp::Position {
        line: source.line.saturating_sub(1),
        character: source.column.saturating_sub(1),
    };
    Some(lsp::Location { uri: uri_of(&path)?, range: lsp::Range { start, end: start } })
}

pub fn references(context: &Context, params: lsp::ReferenceParams) -> Outcome<Vec<lsp::Location>> {
    let (module, offset) = context.place(&params.text_document_position_params)?;
    let found = attrium_ide::references(&context.db, module, offset)?;
    let wanted = found
        .iter()
        .filter(|it| params.context.include_declaration || !is_definition_or_declaration(it.role));
    wanted.map(|it| Ok(context.location(it.module, &it.range)?)).collect()
}

pub fn highlights(context: &Context, params: Place) -> Outcome<Vec<lsp::DocumentHighlight>> {
    use lsp::DocumentHighlightKind::{Read, Write};
    let (module, offset) = context.place(&params)?;
    let found = attrium_ide::references(&context.db, module, offset)?;
    let highlight = |it: &Occurrence| {
        let kind = Some(if is_definition_or_declaration(it.role) { Write } else { Read });
        Ok(lsp::DocumentHighlight { range: context.range(module, &it.range)?, kind })
    };
    found.iter().filter(|it| it.module == module).map(highlight).collect()
}

pub fn prepare_rename(context: &Context, params: Place) -> Outcome<Option<lsp::Range>> {
    let (module, offset) = context.place(&params)?;
    match attrium_ide::rename_range(&context.db, module, offset)? {
        Ok(range) => Ok(Some(context.range(module, &range)?)),
        Err(RenameError::NoName) => Ok(None),
        Err(error) => Err(refusal(ErrorCode::RequestFailed, error)),
    }
}

pub fn rename(context: &Context, params: lsp::RenameParams) -> Outcome<Value> {
    let (module, offset) = context.place(&params.text_document_position_params)?;
    let edits = attrium_ide::rename(&context.db, module, offset, &params.new_name)?;
    Ok(context.workspace_edit(edits.map_err(|error| refusal(ErrorCode::RequestFailed, error))?)?)
}

pub fn completion(context: &Context, params: Place) -> Outcome<lsp::CompletionList> {
    use lsp::CompletionItemKind as Kind;
    let (module, offset) = context.place(&params)?;
    let found = attrium_ide::completions(&context.db, module, offset)?;
    let range = context.range(module, &found.range)?;
    let item = |completion: attrium_ide::Completion| lsp::CompletionItem {
        kind: Some(match completion.kind {
            TokenKind::Function => Kind::Function,
            TokenKind::Global | TokenKind::Parameter | TokenKind::Value => Kind::Variable,
            TokenKind::Type => Kind::Class,
            TokenKind::Keyword => Kind::Keyword,
            _ => Kind::Reference,
        }),
        label: one_line(&completion.text),
        detail: completion.detail.as_deref().map(one_line),
        text_edit: Some(lsp::CompletionItemTextEdit::TextEdit(lsp::TextEdit {
            range,
            new_text: completion.text,
        })),
        ..Default::default()
    };
    let items = found.items.into_iter().map(item).collect();
    Ok(lsp::CompletionList {
        is_incomplete: found.is_partial,
        items,
        item_defaults: None,
        apply_kind: None,
    })
}

pub fn is_definition_or_declaration(role: Role) -> bool {
    matches!(role, Role::Definition | Role::Declaration)
}
