//! `attrium lsp`: the features of `attrium-ide` behind the Language Server Protocol. It is not
//! a public API.
//!
//! One thread reads messages, one applies edits, and workers answer requests on snapshots.
//! Diagnostics wait for a pause in the typing, and run on threads of their own, as compilers do.

mod backup;
mod capabilities;
mod checker;
mod client;
mod context;
mod diagnostics;
mod documents;
mod edits;
mod event;
mod handlers;
mod initialize;
mod markdown;
mod progress;
mod reader;
mod recording;
mod refresh;
mod server;
mod settings;
mod source;
mod stamp;
mod store;
mod text;
mod uri;
mod workers;
mod workspace;

use attrium_io::Log;

use crate::client::Client;
pub use crate::initialize::Languages;
pub use crate::server::Exit;
use crate::server::Server;

/// Serves one client on standard input and output, and writes the session to `recording`.
pub fn serve(languages: Languages, recording: Option<Log>) -> Exit {
    let client = Client::new(std::io::stdout());
    let (sender, events) = crossbeam_channel::unbounded();
    reader::spawn_reader(client.clone(), sender.clone());
    match initialize::initialize(&client, &events, languages) {
        Some((support, params)) => {
            Server::new(client, support, sender, &params, recording).run(&events)
        }
        None => Exit::WithoutShutdown,
    }
}
