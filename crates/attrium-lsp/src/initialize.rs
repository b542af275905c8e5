//! The start of a session, up to the answer to `initialize`.

use crossbeam_channel::Receiver;
use lsp_server::{ErrorCode, Message, Request};
use serde_json::{Value, json};

use crate::capabilities::ClientSupport;
use crate::client::Client;
use crate::event::Event;
use crate::handlers;

/// Returns what the editor supports and the request's parameters, or `None` if it leaves first.
pub fn initialize(client: &Client, events: &Receiver<Event>) -> Option<(ClientSupport, Value)> {
    loop {
        match events.recv().ok()? {
            Event::Message(Message::Request(Request { id, method, params })) => {
                if method != "initialize" {
                    client.refuse(id, ErrorCode::ServerNotInitialized, "send `initialize` first");
                } else if !params.is_object() {
                    client.refuse(id, ErrorCode::InvalidParams, "the parameters must be an object");
                } else {
                    let support = ClientSupport::new(&params["capabilities"]);
                    client.respond(id, Ok(initialize_result(&support)));
                    return Some((support, params));
                }
            }
            Event::Message(Message::Notification(it)) if it.method == "exit" => return None,
            Event::EndOfInput => return None,
            _ => {}
        }
    }
}

fn initialize_result(support: &ClientSupport) -> Value {
    const INCREMENTAL: u8 = 2;
    let mut capabilities = json!({
        "positionEncoding": support.encoding_name,
        "textDocumentSync": { "openClose": true, "change": INCREMENTAL },
        "hoverProvider": true,
        "inlayHintProvider": true,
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
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    });
    if support.takes_action_literals {
        capabilities["codeActionProvider"] =
            json!({ "codeActionKinds": handlers::ACTION_KINDS, "resolveProvider": true });
    } else if support.applies_edits {
        capabilities["codeActionProvider"] = json!(true);
        capabilities["executeCommandProvider"] =
            json!({ "commands": [handlers::ANNOTATE_COMMAND] });
    }
    json!({
        "capabilities": capabilities,
        "serverInfo": { "name": "attrium", "version": env!("CARGO_PKG_VERSION") },
    })
}
