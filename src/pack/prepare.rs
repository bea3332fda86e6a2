//! Checks a request and takes the secrets out of it, before any work is done.
//!
//! This is the library's job, so that every caller gets it: the command line, the MCP server and other programs.

use super::edit_instruction::prompt_with_instruction;
use crate::base::error::{Error, Result};
use crate::base::tokens::Model;
use crate::base::warning::Warning;
use crate::index::TreeIndex;
use crate::input::source;
use crate::pack::request::Request;

/// A request that suits the index, and whose header and prompt are fit to send.
pub(super) struct PreparedRequest {
    pub request: Request,
    /// One for each text that held secrets.
    pub warnings: Vec<Warning>,
}

/// Preparing a request that is already prepared changes nothing, and gives no warning.
pub(super) fn prepare(index: &TreeIndex, request: &Request) -> Result<PreparedRequest> {
    check_encoding(index, request.model.as_ref())?;
    let mut warnings = Vec::new();
    let header = text_to_send(index, "header", request.header.as_deref(), &mut warnings);
    let prompt =
        if request.edit { Some(prompt_with_instruction(request, index.encoding())) } else { request.prompt.clone() };
    let prompt = text_to_send(index, "prompt", prompt.as_deref(), &mut warnings);
    Ok(PreparedRequest { request: Request { header, prompt, edit: false, ..request.clone() }, warnings })
}

/// Fails if the index counts tokens with another encoding than the model has, since no limit would then hold for it.
pub(super) fn check_encoding(index: &TreeIndex, model: Option<&Model>) -> Result<()> {
    match model {
        Some(model) if model.encoding != index.encoding() => Err(Error::WrongEncoding {
            model: model.name.clone(),
            needed: model.encoding.to_string(),
            given: index.encoding().to_string(),
        }),
        _ => Ok(()),
    }
}

/// A header or a prompt without the white space at its end, or nothing if it is blank. Its secrets are redacted
/// unless the index keeps those of the files.
fn text_to_send(
    index: &TreeIndex,
    place: &'static str,
    text: Option<&str>,
    warnings: &mut Vec<Warning>,
) -> Option<String> {
    let text = text?.trim_end();
    if text.is_empty() {
        return None;
    }
    if index.options.reading.keep_secrets {
        return Some(text.to_owned());
    }
    let (redacted, secrets) = source::redact(place, text.to_owned());
    if !secrets.is_empty() {
        warnings.push(Warning::RedactedInRequest { place, count: secrets.len() });
    }
    Some(redacted)
}
