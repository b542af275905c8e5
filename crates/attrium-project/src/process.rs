//! Runs a compiler: no shell, no input, and only for as long as the build is wanted.

use std::io::{self, BufRead, BufReader, Read};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::{Error, Observer, Result};

const CANCELLATION_POLL: Duration = Duration::from_millis(20);

pub(crate) struct Output {
    pub is_success: bool,
    pub stdout: Vec<u8>,
    /// Never empty after a failure.
    pub stderr: String,
}

pub(crate) fn run(command: &mut Command, observer: &dyn Observer, advice: &str) -> Result<Output> {
    let mut stdout = Vec::new();
    let read_all = |reader: &mut dyn BufRead, bytes: &mut Vec<u8>| reader.read_to_end(bytes);
    let output = stream(command, observer, advice, read_all, |bytes| stdout = bytes)?;
    Ok(Output { stdout, ..output })
}

/// Gives each line of the standard output to `take` as it comes.
pub(crate) fn run_by_line(
    command: &mut Command,
    observer: &dyn Observer,
    advice: &str,
    take: impl FnMut(Vec<u8>),
) -> Result<Output> {
    stream(command, observer, advice, |reader, line| reader.read_until(b'\n', line), take)
}

/// `advice` says how to install the program.
fn stream(
    command: &mut Command,
    observer: &dyn Observer,
    advice: &str,
    read: fn(&mut dyn BufRead, &mut Vec<u8>) -> io::Result<usize>,
    mut take: impl FnMut(Vec<u8>),
) -> Result<Output> {
    let program = command.get_program().display().to_string();
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    if observer.kills_descendants() {
        std::os::unix::process::CommandExt::process_group(command, 0);
    }
    let mut child = command
        .spawn()
        .map_err(|error| Error::MissingTool(format!("cannot run {program}: {error}; {advice}")))?;
    let mut stdout = BufReader::new(child.stdout.take().expect("it is piped"));
    let mut stderr = child.stderr.take().expect("it is piped");
    let (sender, pieces) = mpsc::channel();
    // Not scoped: after a kill, the child's own children may keep the pipes open for a while.
    let reader = thread::spawn(move || {
        let mut piece = Vec::new();
        while read(&mut stdout, &mut piece)? > 0 && sender.send(std::mem::take(&mut piece)).is_ok()
        {
        }
        io::Result::Ok(())
    });
    let messages = thread::spawn(move || {
        let mut bytes = Vec::new();
        stderr.read_to_end(&mut bytes).map(|_| String::from_utf8_lossy(&bytes).into_owned())
    });
    loop {
        if observer.is_cancelled() {
            #[cfg(unix)]
            if observer.kills_descendants() {
                use rustix::process::{Pid, Signal, kill_process_group};
                // The child has not been waited for, so its id is still that of its own group.
                let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
            }
            let _ = (child.kill(), child.wait());
            return Err(Error::Cancelled);
        }
        match pieces.recv_timeout(CANCELLATION_POLL) {
            Ok(piece) => take(piece),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let failed = |error| Error::Io(format!("cannot read the output of {program}: {error}"));
    let status = child.wait().map_err(failed)?;
    reader.join().expect("reading does not panic").map_err(failed)?;
    let mut stderr = messages.join().expect("reading does not panic").map_err(failed)?;
    if !status.success() && stderr.trim().is_empty() {
        stderr = format!("{program} ended with {status}");
    }
    Ok(Output { is_success: status.success(), stdout: Vec::new(), stderr })
}
