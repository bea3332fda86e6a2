//! What the commands that read a saved pack have in common: where it is, and the prompt that goes after its chunks.

use std::path::Path;

use super::terminal;
use crate::base::error::Result;
use crate::base::warning::Warning;
use crate::input::source;
use crate::store::{DEFAULT_FOLDER, Stored};

#[derive(clap::Args)]
pub struct PromptArgs {
    /// A question to put after the code [default: the one that was given to pack]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    prompt: Option<String>,
    /// Leave secrets in --prompt
    #[arg(long, requires = "prompt")]
    no_redact: bool,
}

impl PromptArgs {
    /// The prompt that was typed, without its secrets, or else the pack's own.
    pub fn for_pack(&self, pack: &Stored) -> Option<String> {
        let Some(typed) = self.prompt.clone() else { return pack.manifest().prompt.clone() };
        if self.no_redact {
            return Some(typed);
        }
        let (redacted, secrets) = source::redact("prompt", typed);
        if !secrets.is_empty() {
            terminal::warn_of(&[Warning::RedactedInRequest { place: "prompt", count: secrets.len() }]);
        }
        Some(redacted)
    }
}

/// `folder` is the one that was typed, or else the `output` of the settings.
pub fn open(folder: Option<&Path>) -> Result<Stored> {
    Stored::open(folder.unwrap_or(Path::new(DEFAULT_FOLDER)))
}
