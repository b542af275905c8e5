//! Code actions. Editors ask for them whenever the cursor moves, so the edits wait until one is chosen.

use attrium::{Function, Module, Name};
use gen_lsp_types as lsp;
use lsp_server::ErrorCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::failure::{Outcome, refusal};
use crate::context::Context;
use crate::text::one_line;

const FIX_KIND: &str = "quickfix";
const FUNCTION_KIND: &str = "refactor.rewrite";
const FILE_KIND: &str = "source.attrium";
pub const ACTION_KINDS: [&str; 3] = [FIX_KIND, FUNCTION_KIND, FILE_KIND];
/// Carries out an action for an editor that takes only commands.
pub const ANNOTATE_COMMAND: &str = "attrium.annotate";

/// What an action that has no edit yet is for.
#[derive(Serialize, Deserialize)]
struct Target {
    uri: lsp::Uri,
    /// `None` for the whole file.
    function: Option<String>,
}

pub fn is_wanted(context: &lsp::CodeActionContext, kind: &str) -> bool {
    let covers = |wanted: &lsp::CodeActionKind| {
        format!("{kind}.").starts_with(&format!("{}.", String::from(wanted.clone())))
    };
    context.only.as_ref().is_none_or(|only| only.iter().any(covers))
}

pub fn code_actions(context: &Context, params: lsp::CodeActionParams) -> Outcome<Vec<Value>> {
    let (db, uri) = (&context.db, &params.text_document.uri);
    if !context.support.takes_action_literals && !context.support.applies_edits {
        return Ok(Vec::new());
    }
    let module = context.module(uri)?;
    let is_wanted = |kind| is_wanted(&params.context, kind);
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
    if is_wanted(FIX_KIND) && context.support.takes_action_literals {
        for fix in attrium_ide::fixes(db, module, offset)? {
            let edit = context.workspace_edit(vec![fix.edit])?;
            actions.push(json!({ "title": one_line(&fix.title), "kind": FIX_KIND, "edit": edit }));
        }
    }
    for (kind, function) in offers {
        let name = function.map(|function| db.function_name(function)).transpose()?;
        let subject = one_line(&name.as_ref().map_or("every function".into(), Name::readable));
        let mut action = json!({ "title": format!("Write the deduced attributes on {subject}") });
        let target = Target { uri: uri.clone(), function: name.map(|name| name.to_string()) };
        if context.support.takes_action_literals {
            action["kind"] = json!(kind);
        }
        if !context.support.takes_action_literals {
            (action["command"], action["arguments"]) = (json!(ANNOTATE_COMMAND), json!([target]));
        } else if context.support.resolves_edits {
            action["data"] = json!(target);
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
        action.insert("edit".to_owned(), target_edit(context, data)?);
    }
    Ok(action.into())
}

pub fn command_edit(context: &Context, params: lsp::ExecuteCommandParams) -> Outcome<Value> {
    match (params.command.as_str(), params.arguments.as_deref()) {
        (ANNOTATE_COMMAND, Some([target])) => target_edit(context, target),
        _ => Err(refusal(
            ErrorCode::InvalidParams,
            format!("the only command on IR is {ANNOTATE_COMMAND}, with one argument"),
        )),
    }
}

fn target_edit(context: &Context, target: &Value) -> Outcome<Value> {
    let target =
        Target::deserialize(target).map_err(|error| refusal(ErrorCode::InvalidParams, error))?;
    let is_gone = || refusal(ErrorCode::ContentModified, "what the action was for is gone");
    let module = context.module(&target.uri).map_err(|_| is_gone())?;
    let function = match target.function {
        Some(name) => Some(context.db.function(module, &name)?.ok_or_else(is_gone)?),
        None => None,
    };
    Ok(context.workspace_edit(edits(context, module, function)?)?)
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
