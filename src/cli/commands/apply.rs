//! `codebale apply` makes the edits in a model's reply, and answers its requests for more code. It exits with 1 if the
//! reply is refused.
//!
//! The diff and all that is for the model go to standard output. With `--paste`, what is for the model is also copied.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result, ensure};

use crate::base::error::Error;
use crate::base::text::printable;
use crate::cli::count::parse_count;
use crate::cli::{clipboard, help, terminal, tree};
use crate::edit::{Editor, MAX_REPLY_SIZE, Plan, default_state_dir, is_own_text};
use crate::pack::request::ReadRequest;

/// This much is read of a reply. In UTF-16, the longest one takes twice its size, and a byte order mark.
const MOST_BYTES_READ: usize = 2 * MAX_REPLY_SIZE + 4;

#[derive(clap::Args)]
#[command(before_help = help::APPLY_EXAMPLES, help_template = help::TEMPLATE)]
pub struct Args {
    /// The reply, as it comes from the chat [default: standard input]
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// The tree that was packed [default: .]
    #[arg(long, short = 'C', value_name = "PATH")]
    root: Option<PathBuf>,
    /// Take the reply from the clipboard, and copy any answer for the model back to it
    #[arg(long, conflicts_with = "file")]
    paste: bool,
    /// Print what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Put back the files that the last reply changed, unless one has changed since
    #[arg(long, conflicts_with_all = ["file", "paste", "dry_run"])]
    undo: bool,
    /// The most tokens of code to give a reply that asks for more [default: 16k]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    budget: Option<usize>,
    #[command(flatten)]
    pub tree: tree::Args,
}

pub fn run(args: Args) -> Result<ExitCode> {
    ensure!(!args.tree.stdin, "--stdin is for a list of paths; without a FILE, the reply is read from standard input");
    let state_dir =
        default_state_dir().context("there is no home folder for --undo's copies; set CODEBALE_STATE_DIR")?;
    let editor = Editor::new(args.tree.options_for_path(args.root.as_deref())?, state_dir)?;
    if args.undo {
        return undo(&editor);
    }
    let reply = read_reply(&args)?;
    // This mistake is the user's and not the model's, and the clipboard may hold what has yet to be sent.
    if args.paste && is_own_text(&reply) {
        terminal::error("the clipboard holds codebale's own text; send that to the model, and copy its reply");
        return Ok(ExitCode::FAILURE);
    }
    let plan = match editor.plan(&reply) {
        Ok(plan) => plan,
        Err(Error::ReplyRefused(message)) => {
            // The status must say that the reply was refused, even if nobody reads why.
            let _ = send_to_model(&(message + "\n"), "the reasons", &args);
            terminal::error(
                "the reply was refused, and nothing was written; the model can be sent the reasons as they are",
            );
            return Ok(ExitCode::FAILURE);
        }
        Err(error) => return Err(error.into()),
    };
    let request = ReadRequest { budget: args.budget, model: args.tree.model(), ..ReadRequest::default() };
    let answer = editor.answer(&plan, &request)?;
    if !args.dry_run {
        editor.apply(&plan)?;
    }
    let printed = print_diff(plan.diff());
    terminal::warn_of(plan.warnings());
    print_summary(&plan, &args);
    printed?;
    if let Some(code) = answer {
        send_to_model(&code, "the code that the reply asks for", &args)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn undo(editor: &Editor) -> Result<ExitCode> {
    match editor.undo() {
        Ok(paths) => {
            terminal::status(
                "Restored",
                format_args!("{}: {}", terminal::counted(paths.len(), "file"), paths.join(", ")),
            );
            Ok(ExitCode::SUCCESS)
        }
        Err(error @ Error::UndoRefused(_)) => {
            terminal::error(error);
            Ok(ExitCode::FAILURE)
        }
        Err(error) => Err(error.into()),
    }
}

/// The reply is taken as UTF-8, unless a byte order mark says that it is UTF-16. A character that does not decode is
/// refused if an edit would write it.
fn read_reply(args: &Args) -> Result<String> {
    let bytes = match &args.file {
        _ if args.paste => clipboard::paste(MOST_BYTES_READ)
            .context("no clipboard program worked (such as wl-paste or xclip); give the reply in a file instead")?,
        Some(path) if path != Path::new("-") => {
            File::open(path).and_then(read_start).with_context(|| path.display().to_string())?
        }
        _ => {
            if io::stdin().is_terminal() {
                terminal::status("Reading", "the reply from the terminal; paste it, and end it with Ctrl-D");
            }
            read_start(io::stdin())?
        }
    };
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    Ok(text.into_owned())
}

fn read_start(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MOST_BYTES_READ as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A dry run leaves the reply on the clipboard, for the run that follows it.
fn send_to_model(text: &str, what: &str, args: &Args) -> io::Result<()> {
    let printed = terminal::print(text);
    if args.paste
        && !args.dry_run
        && let Some(method) = clipboard::copy(text)
    {
        method.announce(what);
    }
    printed
}

fn print_diff(diff: &str) -> io::Result<()> {
    let mut coloured = String::new();
    let mut is_in_hunk = false;
    for line in diff.lines() {
        is_in_hunk = line.starts_with("@@") || (is_in_hunk && !line.starts_with("diff "));
        let style = match line.bytes().next() {
            _ if !is_in_hunk => Style::new().bold(),
            Some(b'@') => AnsiColor::Cyan.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        // A reply's control characters must not reach the terminal, where they could hide a line.
        coloured += &format!("{style}{}{style:#}\n", printable(line));
    }
    anstream::stdout().write_all(coloured.as_bytes())
}

fn print_summary(plan: &Plan, args: &Args) {
    let files = terminal::counted(plan.paths().len(), "file");
    if plan.paths().len() == 0 && plan.has_edits() {
        terminal::status("Unchanged", "since the reply's edits are already there");
    } else if args.dry_run && plan.has_edits() {
        terminal::status("Checked", format_args!("the reply, which would change {files}; nothing was written"));
    } else if plan.has_edits() {
        terminal::status("Applied", format_args!("the reply to {files}; --undo takes it back"));
    }
}
