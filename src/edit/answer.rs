//! Answers a reply's requests for more code, as `read` does.

use super::refusal::shortened;
use crate::base::error::{Error, Result};
use crate::index::TreeIndex;
use crate::input::source;
use crate::pack;
use crate::pack::request::{Limits, ReadRequest, Request};

/// Only this many of a reply's requests are answered.
const MOST_REQUESTS: usize = 40;

/// The code of the targets, after a line for each one that cannot be shown. `preface` comes first of all.
pub(super) fn answer(index: &TreeIndex, targets: &[String], preface: &str, request: &ReadRequest) -> Result<String> {
    let mut notes = preface.to_owned();
    if targets.len() > MOST_REQUESTS {
        notes += &format!("Only the first {MOST_REQUESTS} of {} requests are answered.\n", targets.len());
    }
    let mut readable = Vec::new();
    for target in targets.iter().take(MOST_REQUESTS) {
        match pack::check_target(index, target) {
            Ok(()) => readable.push(target),
            Err(error @ (Error::Changed(_) | Error::Cancelled)) => return Err(error),
            Err(error) => notes += &format!("Not shown: {}\n", why_not_shown(&error)),
        }
    }
    // A note quotes the reply.
    let (mut text, _) = source::redact("", notes);
    if !text.is_empty() && !readable.is_empty() {
        text.push('\n');
    }
    if !readable.is_empty() {
        let in_models_tokens = Request { model: request.model.clone(), ..Request::default() };
        let spent = in_models_tokens.uncounted(index.encoding().count(&text));
        let budget = request.budget.unwrap_or(Limits::default().tokens).saturating_sub(spent);
        text += &pack::read(index, &readable, &ReadRequest { budget: Some(budget), ..request.clone() })?.text;
    }
    Ok(text)
}

fn why_not_shown(error: &Error) -> String {
    let reason = match error {
        Error::UnknownTarget { suggestions, .. } if !suggestions.is_empty() => {
            format!("{error}; the nearest are {}", suggestions.join(", "))
        }
        _ => error.to_string(),
    };
    shortened(&reason)
}
