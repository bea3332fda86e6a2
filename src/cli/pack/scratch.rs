//! A temporary folder that is removed however the run ends, and the programs that write to it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::TempDir;

const POLL: Duration = Duration::from_millis(20);
#[cfg(unix)]
const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];

pub struct Scratch {
    path: PathBuf,
    signal: Arc<AtomicUsize>,
    held: Arc<Mutex<Held>>,
}

struct Held {
    folder: Option<TempDir>,
    writer: Option<Child>,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        for number in SIGNALS {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        }
        let folder = TempDir::with_prefix("codebale-")?;
        let path = folder.path().canonicalize()?;
        let held = Arc::new(Mutex::new(Held { folder: Some(folder), writer: None }));
        let watched = (Arc::clone(&signal), Arc::clone(&held));
        thread::spawn(move || {
            loop {
                drop(unless_interrupted(&watched.0, &watched.1));
                thread::sleep(POLL);
            }
        });
        Ok(Self { path, signal, held })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Never returns once a signal has come, since what was read from the folder may then be incomplete.
    pub fn stop_if_interrupted(&self) {
        drop(self.lock());
    }

    /// Runs a program to its end. Gives what it said on standard error if it failed.
    pub fn run(&self, program: &mut Command) -> io::Result<Result<(), String>> {
        let mut held = self.lock();
        let child = program.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let errors = held.writer.insert(child).stderr.take();
        drop(held);
        let mut said = Vec::new();
        errors.map(|mut errors| errors.read_to_end(&mut said)).transpose()?;
        let status = self.lock().writer.take().map(|mut child| child.wait()).transpose()?;
        let has_succeeded = status.is_some_and(|status| status.success());
        Ok(if has_succeeded { Ok(()) } else { Err(String::from_utf8_lossy(&said).into_owned()) })
    }

    fn lock(&self) -> MutexGuard<'_, Held> {
        unless_interrupted(&self.signal, &self.held)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        self.lock().folder = None;
    }
}

/// After a signal, whichever thread comes first cleans up and ends the process, and the other waits here.
fn unless_interrupted<'a>(signal: &AtomicUsize, held: &'a Mutex<Held>) -> MutexGuard<'a, Held> {
    let mut held = held.lock().unwrap_or_else(PoisonError::into_inner);
    let signal = signal.load(Ordering::Relaxed) as i32;
    if signal != 0 {
        if let Some(mut writer) = held.writer.take() {
            let _ = writer.kill().and_then(|()| writer.wait());
            // Its own children stop when they next use their pipe to it.
            thread::sleep(5 * POLL);
        }
        held.folder = None;
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal);
    }
    held
}
