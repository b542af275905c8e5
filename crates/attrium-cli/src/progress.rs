//! A sign of life during long work, on a terminal only.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// Most runs end sooner than this, and show nothing.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work`, and shows `message` with a spinner and the time taken while it lasts.
pub fn show<T>(message: &str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (running, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let is_running_after =
                |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !is_running_after(DELAY) {
                return;
            }
            let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})")
                .expect("a valid template");
            let spinner = ProgressBar::new_spinner()
                .with_style(style)
                .with_elapsed(DELAY)
                .with_message(message.to_owned());
            while is_running_after(TICK) {
                spinner.tick();
            }
            spinner.finish_and_clear();
        });
        let _running = running;
        work()
    })
}
