//! Copies text to the clipboard, and reads it from there.
//!
//! There are two ways to copy: to pipe the text to the system's clipboard program, or to send the terminal the
//! escape sequence OSC 52, which also works over SSH. A failure is only a warning.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::terminal;

/// The clipboard programs with their arguments, in the order in which they are tried.
const PROGRAMS: [&[&str]; 6] = [
    &["pbcopy"],
    &["wl-copy", "--type", "text/plain;charset=utf-8"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["termux-clipboard-set"],
    // This serves both Windows and WSL.
    &["clip.exe"],
];

/// The programs that print the clipboard, in the same order.
const PASTE_PROGRAMS: [&[&str]; 6] = [
    &["pbpaste"],
    &["wl-paste", "--no-newline", "--type", "text"],
    &["xclip", "-selection", "clipboard", "-out"],
    &["xsel", "--clipboard", "--output"],
    &["termux-clipboard-get"],
    &[
        "powershell.exe",
        "-NoProfile",
        "-Command",
        "[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-Clipboard -Raw",
    ],
];

/// How long a program gets, since it can wait for ever on a display that is gone.
const PROGRAM_TIMEOUT: Duration = Duration::from_secs(3);

/// How text reaches the clipboard.
#[derive(Clone, Copy)]
pub enum CopyMethod {
    Program,
    Terminal,
}

impl CopyMethod {
    /// Tells the user that the text was copied. `what` names it, as in `chunk 1`.
    pub fn announce(self, what: &str) {
        let how = match self {
            Self::Program => "to the clipboard",
            Self::Terminal => "through the terminal (OSC 52), if it allows that much",
        };
        terminal::status("Copied", format_args!("{what} {how}"));
    }
}

/// Copies the text, and says by which method. If none works, it prints a warning and gives `None`.
pub fn copy(text: &str) -> Option<CopyMethod> {
    // Over SSH a program would fill the clipboard of the wrong machine, so the terminal is tried first.
    let methods = if is_over_ssh() {
        [CopyMethod::Terminal, CopyMethod::Program]
    } else {
        [CopyMethod::Program, CopyMethod::Terminal]
    };
    for method in methods {
        let is_copied = match method {
            CopyMethod::Program => copy_with_first_working_program(text),
            CopyMethod::Terminal => copy_through_terminal(text).is_ok(),
        };
        if is_copied {
            return Some(method);
        }
    }
    terminal::warn(
        "nothing was copied: no clipboard program worked (such as wl-copy or xclip), and there is no terminal to ask",
    );
    None
}

fn is_over_ssh() -> bool {
    env::var_os("SSH_TTY").is_some() || env::var_os("SSH_CONNECTION").is_some()
}

fn copy_with_first_working_program(text: &str) -> bool {
    for words in PROGRAMS {
        if copy_with_program(words[0], &words[1..], text) {
            return true;
        }
    }
    false
}

fn copy_with_program(program: &str, args: &[&str], text: &str) -> bool {
    let mut command = command_for(program);
    // Some programs stay behind to serve the clipboard, and would hold our own output pipes open.
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let Ok(child) = command.spawn() else { return false };

    // Writing and waiting can both block, so a thread does them, and is left behind if it takes too long.
    let input = encode_for(program, text);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(write_and_wait(child, &input)));
    receiver.recv_timeout(PROGRAM_TIMEOUT).unwrap_or(false)
}

fn command_for(program: &str) -> Command {
    let mut command = Command::new(program);
    if matches!(program, "pbcopy" | "pbpaste") {
        // They take the encoding of their text from the locale.
        command.env("LC_ALL", "en_US.UTF-8");
    }
    command
}

/// The start of what is on the clipboard, from the first program that works.
pub fn paste(most_bytes: usize) -> Option<Vec<u8>> {
    PASTE_PROGRAMS.iter().find_map(|words| paste_with_program(words[0], &words[1..], most_bytes))
}

fn paste_with_program(program: &str, args: &[&str], most_bytes: usize) -> Option<Vec<u8>> {
    let mut command = command_for(program);
    let child = command.args(args).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(read_and_wait(child, most_bytes)));
    receiver.recv_timeout(PROGRAM_TIMEOUT).ok()?
}

/// The program's output, if it succeeded. One that has more to say is cut off, which is not its failure.
fn read_and_wait(mut child: Child, most_bytes: usize) -> Option<Vec<u8>> {
    let mut output = Vec::new();
    child.stdout.take()?.take(most_bytes as u64).read_to_end(&mut output).ok()?;
    let has_succeeded = child.wait().ok()?.success();
    if has_succeeded || output.len() == most_bytes { Some(output) } else { None }
}

fn encode_for(program: &str, text: &str) -> Vec<u8> {
    if program == "clip.exe" {
        // It knows UTF-16 by the zero bytes of ASCII, and would paste a byte order mark as text.
        return text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    }
    text.into()
}

/// Whether the program took all of its input and then succeeded.
fn write_and_wait(mut child: Child, input: &[u8]) -> bool {
    let is_written = match child.stdin.take() {
        Some(mut stdin) => stdin.write_all(input).is_ok(),
        None => false,
    };
    let has_succeeded = child.wait().is_ok_and(|status| status.success());
    is_written && has_succeeded
}

fn copy_through_terminal(text: &str) -> io::Result<()> {
    let sequence = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text));
    if io::stderr().is_terminal() {
        return io::stderr().write_all(sequence.as_bytes());
    }
    if is_over_ssh() {
        return File::options().write(true).open("/dev/tty")?.write_all(sequence.as_bytes());
    }
    Err(io::ErrorKind::NotFound.into())
}
