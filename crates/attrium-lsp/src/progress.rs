//! The progress bar of a large file's first analysis, or of a build.

use std::sync::atomic::{AtomicU64, Ordering};

use gen_lsp_types as lsp;
use lsp_server::RequestId;
use serde_json::{Value, json};

use crate::client::Client;

/// It ends when it is dropped.
pub struct Progress {
    client: Client,
    /// The request that creates it.
    pub request: RequestId,
    token: String,
    title: String,
    /// `None` until the editor has agreed to the token, before which it must not be used.
    percentage: Option<u32>,
}

impl Progress {
    pub fn create(client: Client, title: String) -> Self {
        static NEXT_TOKEN: AtomicU64 = AtomicU64::new(0);
        let token = format!("attrium/{}", NEXT_TOKEN.fetch_add(1, Ordering::Relaxed));
        let request =
            client.request::<lsp::WorkDoneProgressCreateRequest>(Some(json!({ "token": token })));
        Self { client, request, token, title, percentage: None }
    }

    pub fn begin(&mut self) {
        if self.percentage.is_none() {
            self.percentage = Some(0);
            self.send(json!({ "kind": "begin", "title": self.title, "percentage": 0 }));
        }
    }

    /// An edit starts the analysis again, but the bar never goes back.
    pub fn advance(&mut self, percentage: u32) {
        if self.percentage.is_some_and(|shown| shown < percentage) {
            self.percentage = Some(percentage);
            self.send(json!({ "kind": "report", "percentage": percentage }));
        }
    }

    /// Says what is being worked on.
    pub fn report(&mut self, message: &str, percentage: Option<u32>) {
        if let Some(shown) = self.percentage {
            self.percentage = percentage.max(Some(shown));
            self.send(
                json!({ "kind": "report", "message": message, "percentage": self.percentage }),
            );
        }
    }

    fn send(&self, value: Value) {
        self.client
            .notify::<lsp::ProgressNotification>(json!({ "token": self.token, "value": value }));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.percentage.is_some() {
            self.send(json!({ "kind": "end" }));
        }
    }
}
