//! Code actions. Editors ask for them whenever the cursor moves, so the edits wait until one is chosen.

use attrium::{Function, Module};
use gen_lsp_types as lsp;
use lsp_server::ErrorCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Context, Outcome, refusal};
use crate::lsp::text::one_line;

const FUNCTION_KIND: &str = "refactor.rewrite";
const FILE_KIND: &str = "source.attrium";
pub const ACTION_KINDS: [&str; 2] = [FUNCTION_KIND, FILE_KIND];

/// What an action that has no edit yet is for.
#[derive(Serialize, Deserialize)]
struct Target {
    uri: lsp::Uri,
    /// `None` for the whole file.
    function: Option<String>,
}

pub fn code_actions(context: &Context, params: lsp::CodeActionParams) -> Outcome<Vec<Value>> {
    let (db, uri) = (&context.db, &params.text_document.uri);
    let module = context.module(uri)?;
    let only: Option<Vec<String>> =
        params.context.only.map(|kinds| kinds.into_iter().map(String::from).collect());
    let is_wanted = |kind: &str| {
        let covers = |wanted: &String| format!("{kind}.").starts_with(&format!("{wanted}."));
        only.as_ref().is_none_or(|only| only.iter().any(covers))
    };
    let mut offers = Vec::new();
    let offset = context.offsets(module, params.range)?.start;
    if is_wanted(FUNCTION_KIND)
        && let Some(function) = attrium_ide::annotatable_function(db, module, offset)?
    {
        offers.push((FUNCTION_KIND, Some(function)));
    }
    if is_wanted(FILE_KIND) && !db.is_as_written() {
        offers.push((FILE_KIND, None));
    }

    let mut actions = Vec::new();
    for (kind, function) in offers {
        let name = function
            .map(|function| db.function_name(function))
            .transpose()?
            .map(|name| name.to_string());
        let subject = one_line(name.as_deref().unwrap_or("every function"));
        let mut action =
            json!({ "title": format!("Write the deduced attributes on {subject}"), "kind": kind });
        if context.support.resolves_edits {
            action["data"] = json!(Target { uri: uri.clone(), function: name });
        } else {
            let edits = edits(context, module, function)?;
            if edits.is_empty() {
                continue;
            }
            action["edit"] = context.workspace_edit(edits)?;
        }
        actions.push(action);
    }
    Ok(actions)
}

pub fn resolve(context: &Context, mut action: serde_json::Map<String, Value>) -> Outcome<Value> {
    if let Some(data) = action.get("data") {
        let target =
            Target::deserialize(data).map_err(|error| refusal(ErrorCode::InvalidParams, error))?;
        let is_gone = || refusal(ErrorCode::ContentModified, "what the action was for is gone");
        let module = context.module(&target.uri).map_err(|_| is_gone())?;
        let function = match target.function {
            Some(name) => Some(context.db.function(module, &name)?.ok_or_else(is_gone)?),
            None => None,
        };
        action
            .insert("edit".to_owned(), context.workspace_edit(edits(context, module, function)?)?);
    }
    Ok(action.into())
}

fn edits(
    context: &Context,
    module: Module,
    function: Option<Function>,
) -> attrium::Result<Vec<attrium_ide::TextEdit>> {
    match function {
        Some(function) => attrium_ide::annotate_function(&context.db, function),
        None => attrium_ide::annotate_module(&context.db, module),
    }
}
