//! Tells the editor what has changed of the statuses, the diagnostics and the summaries.

use std::collections::BTreeMap;

use gen_lsp_types as lsp;
use serde_json::{Value, json};

use super::project::Status;
use crate::capabilities::ClientSupport;
use crate::client::Client;
use crate::text::one_line;

/// What the editor was last told, by URI.
#[derive(Default)]
pub struct Published {
    statuses: BTreeMap<String, Status>,
    diagnostics: BTreeMap<String, Vec<Value>>,
    has_mentioned_trust: bool,
}

impl Published {
    /// `has_news` says that the summaries may differ although no status does.
    pub fn set_statuses(
        &mut self,
        statuses: BTreeMap<String, Status>,
        mut has_news: bool,
        client: &Client,
        support: ClientSupport,
    ) {
        for (uri, status) in
            statuses.iter().filter(|(uri, status)| self.statuses.get(*uri) != Some(status))
        {
            has_news |=
                self.statuses.get(uri).is_some_and(|old| old.is_stale() != status.is_stale());
            let message = one_line(&status.message);
            if support.shows_status {
                client.notify_of(
                    "attrium/status",
                    json!({ "uri": uri, "state": status.state, "message": message }),
                );
            } else if status.state == "untrusted"
                && !std::mem::replace(&mut self.has_mentioned_trust, true)
            {
                client.inform(format!("attrium: {message}"));
            }
        }
        self.statuses = statuses;
        if has_news && support.refreshes_hints {
            client.request::<lsp::InlayHintRefreshRequest>(None);
        }
        if has_news && support.refreshes_lenses {
            client.request::<lsp::CodeLensRefreshRequest>(None);
        }
    }

    pub fn set_diagnostics(&mut self, diagnostics: BTreeMap<String, Vec<Value>>, client: &Client) {
        let gone = self
            .diagnostics
            .keys()
            .filter(|uri| !diagnostics.contains_key(*uri))
            .map(|uri| (uri, &[][..]));
        let changed =
            diagnostics.iter().filter(|(uri, list)| self.diagnostics.get(*uri) != Some(list));
        for (uri, list) in gone.chain(changed.map(|(uri, list)| (uri, &list[..]))) {
            client.notify::<lsp::PublishDiagnosticsNotification>(
                json!({ "uri": uri, "diagnostics": list }),
            );
        }
        self.diagnostics = diagnostics;
    }
}
