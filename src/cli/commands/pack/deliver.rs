//! Sends a finished pack everywhere that was asked for, and tells the user.

use std::io;

use super::Args;
use crate::base::error::Result;
use crate::cli::{clipboard, summary, terminal};
use crate::pack::RenderedPack;
use crate::pack::manifest::Manifest;
use crate::pack::report::save_report;
use crate::pack::select::Conversation;

/// How a delivery ended.
pub enum Delivery {
    Complete,
    /// What has been written to standard output cannot be taken back. So this failure is kept apart from the library's
    /// errors, after which the pack may be made and delivered again.
    StdoutFailed(anyhow::Error),
}

/// `next_turn` is the conversation with this pack recorded in it, if `--conversation` was given.
pub fn deliver(pack: &RenderedPack<'_>, next_turn: Option<&Conversation>, args: &Args) -> Result<Delivery> {
    let output = &args.output;
    if let Some(folder) = output.folder() {
        crate::store::save(pack, folder)?;
    }
    if let Some(report) = &output.report {
        save_report(pack, report)?;
    }
    // Making the text can fail on a file that has changed, so it is done before anything is printed.
    let text_to_copy = if output.copy { Some(pack.text()?) } else { None };
    if output.stdout
        && let Err(error) = pack.write(io::BufWriter::new(io::stdout().lock()))
    {
        return Ok(Delivery::StdoutFailed(error.into()));
    }
    // The conversation records the turn only once the pack has gone out.
    if let Some(conversation) = next_turn {
        conversation.save()?;
    }

    terminal::warn_of(&pack.file_warnings());
    terminal::warn_of(pack.warnings());
    let manifest = pack.manifest();
    let is_quiet = output.quiet || output.json;
    if !is_quiet {
        print_summary(manifest, args);
    }
    if let Some(text) = text_to_copy {
        let method = clipboard::copy(&text);
        if !is_quiet && let Some(method) = method {
            method.announce(&terminal::counted(manifest.chunks.len(), "chunk"));
        }
    }
    if !is_quiet && args.additions.edit && manifest.remote.is_none() {
        summary::print_way_back(pack.index.root());
    }
    if output.json
        && let Err(error) = terminal::print_json(&summary::json(manifest, output.folder(), output.report.as_deref()))
    {
        return Ok(Delivery::StdoutFailed(error));
    }
    Ok(Delivery::Complete)
}

fn print_summary(manifest: &Manifest, args: &Args) {
    if let Some(file) = &args.tree.config {
        match &args.tree.profile {
            Some(profile) => terminal::status("Settings", format_args!("from {}, profile {profile}", file.display())),
            None => terminal::status("Settings", format_args!("from {}", file.display())),
        }
    }
    summary::print(manifest, args.output.folder());
    if let Some(report) = &args.output.report {
        terminal::status("Report", format_args!("in {}; open it in a browser", report.display()));
    }
}
