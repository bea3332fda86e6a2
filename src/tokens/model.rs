//! Which encoding a model uses.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Encoding;
use crate::Error;

/// Claude has no public tokenizer. These are the top of the range reported for code, as multiples of o200k.
const CLAUDE_FACTOR: f64 = 1.9;
const CLAUDE_FACTOR_BEFORE_4_7: f64 = 1.4;

/// A model, and how its tokens are counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The name as it was given.
    pub name: String,
    /// The encoding to count with.
    pub encoding: Encoding,
    /// Where the model's own tokenizer is not public: how many of its tokens to assume for each one counted.
    pub safety_factor: Option<f64>,
}

impl Model {
    /// The counted tokens that stay within `limit` of the model's own.
    pub fn scale(&self, limit: usize) -> usize {
        self.safety_factor.map_or(limit, |factor| (limit as f64 / factor) as usize)
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let name = given.rsplit('/').next().unwrap_or(given).to_lowercase();
        let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let (encoding, safety_factor) = if ["claude", "opus", "sonnet", "haiku"].iter().any(|word| name.contains(word))
        {
            (Encoding::O200k, Some(claude_factor(&name)))
        } else if starts_with_any(&["gpt-5", "gpt-4o", "gpt-4.", "gpt-oss", "chatgpt-4o", "codex", "o1", "o3", "o4"]) {
            (Encoding::O200k, None)
        } else if starts_with_any(&["gpt-4", "gpt-3.5", "gpt-35"]) {
            (Encoding::Cl100k, None)
        } else {
            return Err(Error::Invalid(format!(
                "unknown model `{given}`; name a GPT, o-series or Claude model, or choose with --encoding"
            )));
        };
        Ok(Self { name: given.to_owned(), encoding, safety_factor })
    }
}

fn claude_factor(name: &str) -> f64 {
    // A longer number is a date.
    let mut version =
        name.split(|c: char| !c.is_ascii_digit()).filter(|n| n.len() <= 2).filter_map(|n| n.parse::<u8>().ok());
    match version.next() {
        Some(major) if (major, version.next().unwrap_or(0)) < (4, 7) => CLAUDE_FACTOR_BEFORE_4_7,
        _ => CLAUDE_FACTOR,
    }
}
