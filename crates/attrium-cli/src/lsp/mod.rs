//! `attrium lsp`: the features of `attrium-ide` behind the Language Server Protocol.
//!
//! One thread reads messages, one applies edits, and workers answer requests on snapshots.
//! Diagnostics wait for a pause in the typing, and run on threads of their own.

mod background;
mod context;
mod documents;
mod handlers;
mod markdown;
mod progress;
mod server;
mod settings;
mod text;
mod transport;
mod workers;
mod workspace;

use std::fs::File;

use lsp_server::{ErrorCode, Message, Request, RequestId};
use serde_json::{Value, json};

use self::server::Server;
use self::settings::ClientSupport;
use self::transport::Client;
use crate::failure::Outcome;

/// What the editor is told of a panic.
const BUG: &str = "attrium has a bug; its standard error says where";

/// What the main loop waits for.
enum Event {
    Message(Message),
    EndOfInput,
    /// An edit stopped the work on this request.
    Interrupted(RequestId),
    Background(background::Report),
}

/// Serves one client on standard input and output, and appends the session to `recording`.
pub fn serve(recording: Option<File>) -> Outcome {
    let client = Client::new(std::io::stdout());
    let (sender, events) = crossbeam_channel::unbounded();
    transport::spawn_reader(client.clone(), sender.clone());
    loop {
        match events.recv() {
            Ok(Event::Message(Message::Request(Request { id, method, params }))) => {
                if method != "initialize" {
                    client.refuse(id, ErrorCode::ServerNotInitialized, "send `initialize` first");
                } else if !params.is_object() {
                    client.refuse(id, ErrorCode::InvalidParams, "the parameters must be an object");
                } else {
                    let support = ClientSupport::new(&params["capabilities"]);
                    client.respond(id, Ok(initialize_result(&support)));
                    return Server::new(client, support, sender, &params, recording).run(&events);
                }
            }
            Ok(Event::Message(Message::Notification(it))) if it.method == "exit" => {
                return Outcome::Faulty;
            }
            Ok(Event::EndOfInput) | Err(_) => return Outcome::Faulty,
            Ok(_) => {}
        }
    }
}

fn initialize_result(support: &ClientSupport) -> Value {
    const INCREMENTAL: u8 = 2;
    let capabilities = json!({
        "positionEncoding": support.encoding_name,
        "textDocumentSync": { "openClose": true, "change": INCREMENTAL },
        "hoverProvider": true,
        "inlayHintProvider": true,
        "codeActionProvider": { "codeActionKinds": handlers::ACTION_KINDS, "resolveProvider": true },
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
    json!({
        "capabilities": capabilities,
        "serverInfo": { "name": "attrium", "version": env!("CARGO_PKG_VERSION") },
    })
}
