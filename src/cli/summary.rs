//! What a person wants to know after a pack, in a few lines.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use codebale::manifest::Manifest;
use codebale::printable;
use codebale::store::DEFAULT_FOLDER;

use super::terminal::{counted, number, status};

const MOST_NAMED: usize = 10;

pub fn print(manifest: &Manifest, folder: Option<&Path>) {
    let (chunks, limits) = (&manifest.chunks, manifest.limits);
    let largest = chunks.iter().map(|chunk| chunk.tokens).max().unwrap_or(0);
    let bound = match manifest.budget {
        Some(budget) => format!("budget {}", number(budget)),
        None => format!("largest {} of {}", number(largest), number(limits.tokens)),
    };
    let (files, tokens) = (counted(manifest.files(), "file"), counted(manifest.tokens(), "token"));
    status(
        "Packed",
        format_args!("{files} into {}: {tokens} ({}, {bound})", counted(chunks.len(), "chunk"), manifest.encoding),
    );
    if let Some((model, factor)) = manifest.model.as_ref().and_then(|model| Some((&model.name, model.safety_factor?))) {
        let estimate = number((manifest.tokens() as f64 * factor) as usize);
        status(
            "Estimated",
            format_args!(
                "{estimate} tokens for {model}. This is an estimate: its tokenizer is not public, so the limits were divided by a safety factor of {factor}"
            ),
        );
    }
    if !manifest.dropped.is_empty() {
        status(
            "Dropped",
            format_args!(
                "{}: {}",
                counted(manifest.dropped.len(), "comment"),
                tally(manifest.dropped.iter().map(|dropped| dropped.reason))
            ),
        );
    }
    if !manifest.redacted.is_empty() {
        let places = manifest.redacted.iter().map(|secret| format!("{}:{}", printable(&secret.path), secret.line));
        status(
            "Redacted",
            format_args!("{}: {}", counted(manifest.redacted.len(), "secret"), some_of(places.collect())),
        );
    }
    let (routine, named): (Vec<_>, Vec<_>) =
        manifest.skipped.iter().filter(|skip| !skip.is_this_run()).partition(|skip| skip.is_routine());
    if !routine.is_empty() {
        status(
            "Skipped",
            format_args!("{}: {}", counted(routine.len(), "path"), tally(routine.iter().map(|skip| skip.reason))),
        );
    }
    if !named.is_empty() {
        status(
            "Not packed:",
            some_of(named.iter().map(|skip| format!("{} ({})", printable(&skip.path), skip.reason)).collect()),
        );
    }
    if let Some(folder) = folder {
        let name = folder.display().to_string();
        let is_one_word = name.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
        let quoted = if is_one_word { name.clone() } else { format!("'{}'", name.replace('\'', r"'\''")) };
        let from = if folder == Path::new(DEFAULT_FOLDER) { String::new() } else { format!(" --from {quoted}") };
        status(
            "Wrote",
            format_args!(
                "{}; index.md says what is where. Next: codebale show 1{from} --prompt \"your question\"",
                printable(&name)
            ),
        );
    }
}

/// Such as `3 banner, 1 resolved-todo`.
fn tally<T: Ord + Display>(items: impl Iterator<Item = T>) -> String {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.iter().map(|(item, count)| format!("{} {item}", number(*count))).collect::<Vec<_>>().join(", ")
}

fn some_of(mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMED + 1 {
        let more = format!("and {} more in the manifest", number(names.len() - MOST_NAMED));
        names.splice(MOST_NAMED.., [more]);
    }
    names.join(", ")
}
