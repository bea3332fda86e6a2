//! Tells from a model's name which encoding to count its tokens with, and how large a margin that count needs.
//!
//! An *encoding* is one of OpenAI's public tokenizers, o200k or cl100k. Any other maker's tokens are estimated, as the
//! count in o200k times a safety factor.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Encoding;
use crate::base::error::Error;
use crate::base::paths::name_of;

/// How many Claude tokens to assume for each one of o200k, from Claude 4.7 on. Claude has no public tokenizer, so this
/// is the top of the range that is reported for code.
const CLAUDE_FACTOR: f64 = 1.9;
/// The same for earlier models.
const CLAUDE_FACTOR_BEFORE_4_7: f64 = 1.4;
/// A name that holds one of these is a Claude model's.
const CLAUDE_NAMES: [&str; 4] = ["claude", "opus", "sonnet", "haiku"];
/// A longer number in a model's name is a date.
const MOST_DIGITS_IN_VERSION: usize = 2;

/// For a family whose tokenizer has not been measured: the largest factor that any has.
const CAUTIOUS_FACTOR: f64 = CLAUDE_FACTOR;
/// These three were measured with the makers' own vocabularies, and each covers 95% of the chunks of real projects.
const LLAMA_3_FACTOR: f64 = 1.1;
const QWEN_FACTOR: f64 = 1.3;
/// A name does not tell which of Mistral's two vocabularies a model has, so this is for the smaller.
const MISTRAL_FACTOR: f64 = 1.6;

/// A name that holds one of these words has its factor. Llama's depends on its version.
const FAMILIES: [(&str, f64); 14] = [
    ("qwen", QWEN_FACTOR),
    ("qwq", QWEN_FACTOR),
    ("qvq", QWEN_FACTOR),
    ("mistral", MISTRAL_FACTOR),
    ("mixtral", MISTRAL_FACTOR),
    ("ministral", MISTRAL_FACTOR),
    ("codestral", MISTRAL_FACTOR),
    ("devstral", MISTRAL_FACTOR),
    ("magistral", MISTRAL_FACTOR),
    ("mathstral", MISTRAL_FACTOR),
    ("pixtral", MISTRAL_FACTOR),
    ("deepseek", CAUTIOUS_FACTOR),
    ("gemini", CAUTIOUS_FACTOR),
    ("gemma", CAUTIOUS_FACTOR),
];

/// How the names of OpenAI's models start. Azure leaves the dot out of a version, as in `gpt-41` and `gpt-35`.
const O200K_MODELS: [&str; 11] =
    ["gpt-5", "gpt-4o", "gpt-4.", "gpt-41", "gpt-45", "gpt-oss", "chatgpt-4o", "codex", "o1", "o3", "o4"];
const CL100K_MODELS: [&str; 3] = ["gpt-4", "gpt-3.5", "gpt-35"];

/// A model, and how its tokens are counted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The name as it was given.
    pub name: String,
    /// The encoding to count with.
    pub encoding: Encoding,
    /// Where that is not the model's own tokenizer: how many of its tokens to assume for each one counted.
    pub safety_factor: Option<f64>,
}

impl Model {
    /// Converts a limit in the model's own tokens to one in tokens of [`Self::encoding`], rounding down.
    pub fn scale(&self, limit: usize) -> usize {
        match self.safety_factor {
            Some(factor) => (limit as f64 / factor) as usize,
            None => limit,
        }
    }
}

impl FromStr for Model {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        // Providers put their own words around a model's name, as in `openai/gpt-4o`, `ft:gpt-4o:org::id` and
        // `us.anthropic.claude-opus-4-1-v1:0`. The name is split into fields, and the first that names a model
        // counts. A later one may be a label that the user chose, as for a fine-tuned model.
        let without_path = name_of(given).trim().to_lowercase();
        for field in without_path.split([':', '@', '[']) {
            if let Some(encoding) = openai_encoding(field) {
                return Ok(Self { name: given.to_owned(), encoding, safety_factor: None });
            }
            if let Some(factor) = safety_factor(field) {
                return Ok(Self { name: given.to_owned(), encoding: Encoding::O200k, safety_factor: Some(factor) });
            }
        }
        Err(Error::UnknownModel(given.to_owned()))
    }
}

fn openai_encoding(field: &str) -> Option<Encoding> {
    // Bedrock writes `openai.gpt-oss-120b`.
    let name = field.rsplit("openai.").next().unwrap_or(field);
    // `gpt-4-1` is GPT-4.1 where a name cannot hold a dot, but `gpt-4-1106` is GPT-4 with a date.
    let is_gpt_4_1 = name == "gpt-4-1" || name.starts_with("gpt-4-1-");
    if is_gpt_4_1 || O200K_MODELS.iter().any(|start| name.starts_with(start)) {
        Some(Encoding::O200k)
    } else if CL100K_MODELS.iter().any(|start| name.starts_with(start)) {
        Some(Encoding::Cl100k)
    } else {
        None
    }
}

/// A model that was distilled from another has both names, and the tokenizer of either. It gets the larger factor.
fn safety_factor(field: &str) -> Option<f64> {
    let mut factors = Vec::new();
    if let Some(start) = CLAUDE_NAMES.iter().filter_map(|name| field.find(name)).min() {
        factors.push(claude_factor(&field[start..]));
    }
    // Ollama is a program that runs any model.
    if let Some((_, after_name)) = field.replace("ollama", "").rsplit_once("llama") {
        factors.push(llama_factor(after_name));
    }
    for (word, factor) in FAMILIES {
        if field.contains(word) {
            factors.push(factor);
        }
    }
    factors.into_iter().reduce(f64::max)
}

/// Llama 2 and Code Llama have a far smaller vocabulary than later versions. A size such as `3b` or `34b` is no version.
fn llama_factor(after_name: &str) -> f64 {
    match after_name.trim_start_matches(['-', '_', ' ', 'v']).as_bytes() {
        [b'3' | b'4', b'0'..=b'9' | b'b', ..] => CAUTIOUS_FACTOR,
        [b'3' | b'4', ..] => LLAMA_3_FACTOR,
        _ => CAUTIOUS_FACTOR,
    }
}

/// The safety factor for a Claude model. A name without a version means the latest model, but for the early `claude-v1`
/// and `claude-instant`.
fn claude_factor(name: &str) -> f64 {
    let is_before_4_7 = match claude_version(name)[..] {
        [] => name.starts_with("claude-v") || name.starts_with("claude-instant"),
        [major] => major <= 4,
        [major, minor, ..] => major < 4 || (major == 4 && minor < 7),
    };
    if is_before_4_7 { CLAUDE_FACTOR_BEFORE_4_7 } else { CLAUDE_FACTOR }
}

/// The numbers of the version in a name such as `claude-3-5-sonnet` or `opus4.5`. A date, a provider's revision
/// such as `v1`, and the size of a context window such as `1m` are no part of it.
fn claude_version(name: &str) -> Vec<u32> {
    let mut version = Vec::new();
    for word in name.split(|c: char| !c.is_ascii_alphanumeric()) {
        let digits = CLAUDE_NAMES.iter().find_map(|family| word.strip_prefix(family)).unwrap_or(word);
        match digits.parse::<u32>() {
            Ok(_) if digits.len() > MOST_DIGITS_IN_VERSION => break,
            Ok(number) => version.push(number),
            // Words before the version are passed over, and the first word after it ends it.
            Err(_) if version.is_empty() => {}
            Err(_) => break,
        }
    }
    version
}
