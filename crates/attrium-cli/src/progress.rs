//! A sign of life during long work, on a terminal only.

use std::io::{self, IsTerminal};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use attrium_io::printable;
use attrium_project::{Observer, Progress};
use indicatif::{ProgressBar, ProgressStyle};

/// Most runs end sooner than this, and show nothing.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

#[derive(Clone)]
struct Status {
    message: String,
    /// How much is done, out of how much.
    count: Option<(usize, usize)>,
}

struct Shared(Mutex<Status>);

impl Observer for Shared {
    fn progress(&self, Progress { unit, done, total, .. }: Progress<'_>) {
        let message = match total {
            None if done > 0 => format!("Compiling: {done} done, last {}", printable(unit)),
            _ => format!("Compiling {}", printable(unit)),
        };
        let count = total.map(|total| (done, total));
        *self.0.lock().expect("no panic under the lock") = Status { message, count };
    }
}

/// Runs `work`, and shows `message` with a spinner and the time taken while it lasts.
pub fn show<T>(message: &str, work: impl FnOnce() -> T) -> T {
    follow(message, |_| work())
}

/// Runs `build`, and shows how far it has come.
pub fn show_build<T>(build: impl FnOnce(&dyn Observer) -> T) -> T {
    follow("Looking for changes", build)
}

fn follow<T>(message: &str, work: impl FnOnce(&dyn Observer) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(&());
    }
    let shared = &Shared(Mutex::new(Status { message: message.into(), count: None }));
    let (running, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let is_running_after =
                |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
            if !is_running_after(DELAY) {
                return;
            }
            let bar = ProgressBar::new_spinner().with_elapsed(DELAY);
            while is_running_after(TICK) {
                let status = shared.0.lock().expect("no panic under the lock").clone();
                draw(&bar, status);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work(shared)
    })
}

fn draw(bar: &ProgressBar, Status { message, count }: Status) {
    let template = match count {
        Some(_) => "[{bar:24}] {pos}/{len} ({elapsed}) {wide_msg}",
        None => "{spinner} {msg} ({elapsed})",
    };
    let style = ProgressStyle::with_template(template).expect("a valid template");
    bar.set_style(style.progress_chars("=> "));
    if let Some((done, total)) = count {
        bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        });
    }
    bar.set_message(message);
    bar.tick();
}
