//! The start of a session, up to the answer to `initialize`.

use crossbeam_channel::Receiver;
use lsp_server::{ErrorCode, Message, Request};
use serde_json::{Value, json};

use crate::capabilities::ClientSupport;
use crate::client::Client;
use crate::event::Event;
use crate::handlers;

/// Which documents the server announces features for. An editor offers a feature on every document that it gives a
/// server, so one beside clangd or rust-analyzer must not announce navigation.
#[derive(Clone, Copy, PartialEq)]
pub enum Languages {
    All,
    Ir,
    Source,
}

/// Returns what the editor supports and the request's parameters, or `None` if it leaves first.
pub fn initialize(
    client: &Client,
    events: &Receiver<Event>,
    languages: Languages,
) -> Option<(ClientSupport, Value)> {
    loop {
        match events.recv().ok()? {
            Event::Message(Message::Request(Request { id, method, params })) => {
                if method != "initialize" {
                    client.refuse(id, ErrorCode::ServerNotInitialized, "send `initialize` first");
                } else if !params.is_object() {
                    client.refuse(id, ErrorCode::InvalidParams, "the parameters must be an object");
                } else {
                    let support = ClientSupport::new(&params["capabilities"]);
                    client.respond(id, Ok(initialize_result(&support, languages)));
                    return Some((support, params));
                }
            }
            Event::Message(Message::Notification(it)) if it.method == "exit" => return None,
            Event::EndOfInput => return None,
            _ => {}
        }
    }
}

fn initialize_result(support: &ClientSupport, languages: Languages) -> Value {
    const INCREMENTAL: u8 = 2;
    let (has_ir, has_source) = (languages != Languages::Source, languages != Languages::Ir);
    let mut capabilities = if has_ir { of_ir(support) } else { json!({}) };
    capabilities["positionEncoding"] = json!(support.encoding_name);
    capabilities["textDocumentSync"] =
        json!({ "openClose": true, "change": INCREMENTAL, "save": has_source });
    capabilities["hoverProvider"] = json!(true);
    capabilities["inlayHintProvider"] = json!(true);
    capabilities["workspace"] =
        json!({ "workspaceFolders": { "supported": true, "changeNotifications": true } });
    let (mut kinds, mut commands) = (Vec::new(), Vec::new());
    if has_ir {
        kinds.extend(handlers::ACTION_KINDS);
        commands.extend(
            (!support.takes_action_literals && support.applies_edits)
                .then_some(handlers::ANNOTATE_COMMAND),
        );
    }
    if has_source {
        capabilities["codeLensProvider"] = json!({});
        kinds.push(handlers::IR_KIND);
        commands.push(handlers::IR_COMMAND);
    }
    if support.takes_action_literals {
        capabilities["codeActionProvider"] =
            json!({ "codeActionKinds": kinds, "resolveProvider": has_ir });
    } else if support.applies_edits || !has_ir {
        capabilities["codeActionProvider"] = json!(true);
    }
    if !commands.is_empty() {
        capabilities["executeCommandProvider"] = json!({ "commands": commands });
    }
    json!({
        "capabilities": capabilities,
        "serverInfo": { "name": "attrium", "version": env!("CARGO_PKG_VERSION") },
    })
}

fn of_ir(support: &ClientSupport) -> Value {
    json!({
        "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
        "definitionProvider": true,
        "declarationProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": if support.prepares_renames { json!({ "prepareProvider": true }) } else { json!(true) },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "callHierarchyProvider": true,
        "foldingRangeProvider": true,
        "semanticTokensProvider": { "legend": handlers::legend(), "range": true, "full": true },
        "completionProvider": { "triggerCharacters": ["%", "@", "#", "!", "$"] },
    })
}
