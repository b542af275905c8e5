//! The threads that answer requests, and the rule that each request is answered exactly once.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use crossbeam_channel::Sender;
use lsp_server::{ErrorCode, Request, RequestId};

use crate::client::{Answer, BUG, Client, response_error};
use crate::context::Context;
use crate::event::Event;
use crate::handlers::{self, Failure};

/// Enough that a hover need not wait behind the slow requests that an editor sends on opening a file.
const WORKERS: usize = 6;

/// A request that has no answer yet.
#[derive(Clone)]
pub struct Pending {
    pub request: Arc<Request>,
    /// The revision of its document's store when it arrived.
    pub revision: u64,
    is_abandoned: Arc<AtomicBool>,
}

/// What the main loop and every worker hold.
#[derive(Clone)]
struct Shared {
    client: Client,
    pending: Arc<Mutex<BTreeMap<RequestId, Pending>>>,
    events: Sender<Event>,
}

pub struct Workers {
    shared: Shared,
    jobs: Sender<(RequestId, Context)>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    pub fn new(client: Client, events: Sender<Event>) -> Self {
        let shared = Shared { client, pending: Arc::default(), events };
        let (jobs, queue) = crossbeam_channel::unbounded();
        let spawn = |_| {
            let (shared, queue) = (shared.clone(), queue.clone());
            std::thread::spawn(move || {
                queue.iter().for_each(|(id, context)| shared.work(id, context))
            })
        };
        let threads = (0..WORKERS).map(spawn).collect();
        Self { shared, jobs, threads }
    }

    /// Does the work at once if the threads have [stopped](Self::stop).
    pub fn start(&self, request: Arc<Request>, revision: u64, mut context: Context) {
        let (id, is_abandoned) = (request.id.clone(), Arc::default());
        context.db = context.db.snapshot_until(Arc::clone(&is_abandoned));
        self.shared.pending().insert(id.clone(), Pending { request, revision, is_abandoned });
        if let Err(returned) = self.jobs.send((id, context)) {
            let (id, context) = returned.into_inner();
            self.shared.work(id, context);
        }
    }

    pub fn pending(&self, id: &RequestId) -> Option<Pending> {
        self.shared.pending().get(id).cloned()
    }

    pub fn is_idle(&self) -> bool {
        self.shared.pending().is_empty()
    }

    /// Answers at once, and stops the work.
    pub fn abandon(&self, id: RequestId, code: ErrorCode, message: &str) {
        let pending = self.pending(&id);
        self.shared.answer(id, Err(response_error(code, message)));
        if let Some(pending) = pending {
            pending.is_abandoned.store(true, Ordering::Relaxed);
        }
    }

    /// Waits for the threads, and returns the requests that were interrupted.
    pub fn stop(&mut self) -> Vec<RequestId> {
        // Dropping the only sender ends the workers' loops.
        self.jobs = crossbeam_channel::unbounded().0;
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
        self.shared.pending().keys().cloned().collect()
    }
}

impl Shared {
    fn pending(&self) -> MutexGuard<'_, BTreeMap<RequestId, Pending>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, id: RequestId, context: Context) {
        let Some(Pending { request, .. }) = self.pending().get(&id).cloned() else { return };
        // The snapshot goes before the answer is written, so that a slow editor holds up no edit.
        let outcome = guarded(move || {
            context.db.check_cancelled()?;
            handlers::handle(context, &self.client, &request)
        });
        match outcome {
            Some(answer) => self.answer(id, answer),
            None => drop(self.events.send(Event::Interrupted(id))),
        }
    }

    fn answer(&self, id: RequestId, answer: Answer) {
        let is_first = self.pending().remove(&id).is_some();
        if is_first {
            self.client.respond(id, answer);
        }
    }
}

/// Turns whatever becomes of a handler into an answer; `None` if an edit interrupted it.
fn guarded(handler: impl FnOnce() -> Result<serde_json::Value, Failure>) -> Option<Answer> {
    Some(match catch_unwind(AssertUnwindSafe(handler)) {
        Ok(Ok(result)) => Ok(result),
        Ok(Err(Failure::Engine(attrium::Error::Cancelled))) => return None,
        // Nothing is known of a document that is neither open nor on the disk.
        Ok(Err(Failure::Engine(attrium::Error::ModuleRemoved))) => Ok(serde_json::Value::Null),
        Ok(Err(Failure::Engine(error))) => Err(response_error(ErrorCode::RequestFailed, error)),
        Ok(Err(Failure::Refused(error))) => Err(error),
        Err(_) => Err(response_error(ErrorCode::InternalError, BUG)),
    })
}

#[cfg(test)]
mod tests {
    use super::{ErrorCode, guarded};

    #[test]
    fn a_panic_costs_one_request_and_holds_up_no_edit() {
        let mut db = attrium::Database::new();
        let module = db.add_module("a.ll", "").unwrap();
        let snapshot = db.snapshot();
        let answer = guarded(move || panic!("a bug, with {snapshot:?} in hand"));
        assert_eq!(answer.unwrap().unwrap_err().code, ErrorCode::InternalError as i32);

        db.set_text(module, "declare void @f()").unwrap();
        assert_eq!(guarded(|| Ok(db.text_len(module)?.into())).unwrap().unwrap(), 17);
    }
}
