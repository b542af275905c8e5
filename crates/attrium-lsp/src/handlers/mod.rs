//! Each request, translated to a call to `attrium-ide` and back.

mod actions;
mod facts;
mod failure;
mod navigation;
mod outline;
mod source;
mod tokens;

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, Request};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::actions::{ACTION_KINDS, ANNOTATE_COMMAND};
pub use self::failure::Failure;
use self::failure::{Outcome, refusal};
pub use self::source::{IR_COMMAND, IR_KIND};
pub use self::tokens::legend;
use crate::client::Client;
use crate::context::Context;

pub fn handle(context: Context, client: &Client, request: &Request) -> Outcome<Value> {
    let call = Call { context, params: &request.params };
    if call.context.source.is_some() {
        return handle_source(call, client, &request.method);
    }
    match request.method.as_str() {
        "textDocument/hover" => call.to(facts::hover),
        "textDocument/inlayHint" => call.to(facts::inlay_hints),
        "textDocument/signatureHelp" => call.to(facts::signature_help),
        "attrium/controlFlow" => call.to(facts::control_flow),
        "textDocument/codeLens" => Ok(Value::Null),
        "textDocument/codeAction" => call.to(actions::code_actions),
        "codeAction/resolve" => call.to(actions::resolve),
        "workspace/executeCommand" => {
            let edit = call.to(actions::command_edit)?;
            client.request::<lsp::ApplyWorkspaceEditRequest>(Some(json!({ "edit": edit })));
            Ok(Value::Null)
        }
        "textDocument/definition" => call.to(navigation::definition),
        "textDocument/declaration" => call.to(navigation::declaration),
        "textDocument/references" => call.to(navigation::references),
        "textDocument/documentHighlight" => call.to(navigation::highlights),
        "textDocument/prepareRename" => call.to(navigation::prepare_rename),
        "textDocument/rename" => call.to(navigation::rename),
        "textDocument/completion" => call.to(navigation::completion),
        "textDocument/documentSymbol" => call.to(outline::document_symbols),
        "workspace/symbol" => call.to(outline::workspace_symbols),
        "textDocument/foldingRange" => call.to(outline::folding_ranges),
        "textDocument/prepareCallHierarchy" => call.to(outline::prepare_call_hierarchy),
        "callHierarchy/incomingCalls" => call.to(outline::incoming_calls),
        "callHierarchy/outgoingCalls" => call.to(outline::outgoing_calls),
        "textDocument/semanticTokens/full" => call.to(tokens::full),
        "textDocument/semanticTokens/range" => call.to(tokens::range),
        method => {
            Err(refusal(ErrorCode::MethodNotFound, format!("attrium has no method {method}")))
        }
    }
}

fn handle_source(call: Call, client: &Client, method: &str) -> Outcome<Value> {
    match method {
        "textDocument/hover" => call.to(source::hover),
        "textDocument/inlayHint" => call.to(source::inlay_hints),
        "textDocument/codeLens" => call.to(source::code_lenses),
        "textDocument/codeAction" => call.to(source::code_actions),
        "attrium/controlFlow" => call.to(source::control_flow),
        "workspace/executeCommand" if call.params["command"] == IR_COMMAND => {
            let shows_documents = call.context.support.shows_documents;
            let staleness = call.context.source.as_ref().and_then(|it| it.staleness.clone());
            let place = call.to(source::open_ir)?;
            staleness
                .into_iter()
                .for_each(|reason| client.inform(format!("This IR is stale: {reason}.")));
            if shows_documents {
                let params =
                    json!({ "uri": place["uri"], "takeFocus": true, "selection": place["range"] });
                client.request::<lsp::ShowDocumentRequest>(Some(params));
            }
            Ok(place)
        }
        // The language's own server answers the rest.
        _ => Ok(Value::Null),
    }
}

struct Call<'a> {
    context: Context,
    params: &'a Value,
}

impl Call<'_> {
    fn to<P: DeserializeOwned, R: Serialize>(
        self,
        handler: fn(&Context, P) -> Outcome<R>,
    ) -> Outcome<Value> {
        let params = P::deserialize(self.params)
            .map_err(|error| refusal(ErrorCode::InvalidParams, error))?;
        let result = handler(&self.context, params)?;
        // An edit need not wait while a long answer is serialised.
        drop(self.context);
        Ok(json!(result))
    }
}
