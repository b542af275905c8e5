//! Keeps signals from ending the process in the middle of a write.

#[cfg(unix)]
pub use unix::{survive_file_size_limit, uninterrupted};

#[cfg(unix)]
mod unix {
    use std::io;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    use signal_hook::{flag, low_level};

    /// Makes a write past `ulimit -f` fail as one to a full disk does, where it would kill the process.
    pub fn survive_file_size_limit() -> io::Result<()> {
        flag::register(SIGXFSZ, Arc::default()).map(drop)
    }

    /// A request to terminate takes effect once `work` is done.
    pub fn uninterrupted(work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        let (received, is_done) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&received), signal as usize)?;
            flag::register_conditional_default(signal, Arc::clone(&is_done))?;
        }
        let outcome = work();
        is_done.store(true, Ordering::SeqCst);
        match received.load(Ordering::SeqCst) {
            0 => outcome,
            signal => low_level::emulate_default_handler(signal as i32).and(outcome),
        }
    }
}

#[cfg(not(unix))]
pub fn survive_file_size_limit() -> std::io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
pub fn uninterrupted(work: impl FnOnce() -> std::io::Result<()>) -> std::io::Result<()> {
    work()
}
