//! Runs `attrium` on a project with a cache of its own, and measures that process apart from its compilers.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::tools::read;

/// Stands in for clang, and adds a line to a file beside itself for each unit.
const COUNTING_CLANG: &str = r#"#!/bin/sh
case " $* " in *" -emit-llvm "*) echo >>"$0.log" ;; esac
exec clang-22 "$@"
"#;
const MEMORY_POLL: Duration = Duration::from_millis(2);

pub struct Runner<'a> {
    attrium: &'a Path,
    scratch: TempDir,
}

pub struct Run {
    pub seconds: f64,
    pub megabytes: f64,
    pub compiled: usize,
    pub output: String,
}

impl<'a> Runner<'a> {
    /// Its cache starts empty.
    pub fn new(attrium: &'a Path) -> Result<Self> {
        ensure!(cfg!(target_os = "linux"), "this benchmark reads /proc, so it needs Linux");
        let scratch = tempfile::tempdir()?;
        let clang = scratch.path().join("clang");
        fs::write(&clang, COUNTING_CLANG)?;
        #[cfg(unix)]
        fs::set_permissions(clang, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        Ok(Self { attrium, scratch })
    }

    pub fn run(&self, question: &str, project: &Path) -> Result<Run> {
        let [clang, log, cache, output] =
            ["clang", "clang.log", "cache", "output"].map(|name| self.scratch.path().join(name));
        fs::write(&log, "")?;
        let mut command = Command::new(self.attrium);
        command.args([question, "--json"]).arg(project).stdout(File::create(&output)?);
        command.env("ATTRIUM_CLANG", clang).env("ATTRIUM_CACHE_DIR", cache);

        let (start, has_ended) = (Instant::now(), AtomicBool::new(false));
        let mut child = command.spawn().with_context(|| format!("cannot run {command:?}"))?;
        let id = child.id();
        let (status, seconds, kibibytes) = thread::scope(|scope| {
            // The peak that `wait4` gives would be clang's, where that is higher.
            let watcher = scope.spawn(|| {
                let mut peak = 0;
                while !has_ended.load(Ordering::Relaxed) {
                    peak = peak_kibibytes(id).unwrap_or(peak);
                    thread::sleep(MEMORY_POLL);
                }
                peak
            });
            let (status, seconds) = (child.wait(), start.elapsed().as_secs_f64());
            has_ended.store(true, Ordering::Relaxed);
            (status, seconds, watcher.join().expect("watching does not panic"))
        });
        ensure!(status?.success(), "{command:?} failed");
        let (megabytes, compiled) = (kibibytes as f64 * 1024.0 / 1e6, read(&log)?.lines().count());
        Ok(Run { seconds, megabytes, compiled, output: read(&output)? })
    }
}

fn peak_kibibytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()
}
