//! The summary of a pack: a few lines for a person, or the same facts as JSON. Both are made from the manifest.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use serde_json::{Value, json};

use super::terminal::{counted, number, status};
use crate::base::text::printable;
use crate::input::walk::Skipped;
use crate::pack::manifest::{ChunkEntry, Manifest};
use crate::pack::select::shortfall_lines;
use crate::store::DEFAULT_FOLDER;

/// Of a longer list of paths, the rest are only counted.
const MOST_NAMED: usize = 10;
/// A kind of bulk that has many files is known by this many of them.
const MOST_NAMED_OF_MANY: usize = 2;

/// Whoever sets a token limit of this size most likely wants to fill a model's window.
const LARGE_WINDOW_TOKENS: usize = 50_000;

/// A pack's size in the tokens of a model whose tokenizer was not used.
struct ModelEstimate<'a> {
    model: &'a str,
    safety_factor: f64,
    tokens: usize,
}

/// Prints the summary to standard error. `folder` is where the pack was saved, if it was.
pub fn print(manifest: &Manifest, folder: Option<&Path>) {
    print_size(manifest);
    if let Some(remote) = &manifest.remote {
        status("Cloned", format_args!("from {remote}"));
    }
    print_estimate(manifest);
    if is_limited_by_tools(manifest) {
        let tools = manifest.limits.tools;
        let advice = if manifest.limits.tokens >= LARGE_WINDOW_TOKENS {
            "for one document, use --fit N in place of --max-tokens N"
        } else {
            "raise it, or make it `none`, for fewer chunks"
        };
        status("Limited", format_args!("by --max-tools {tools} more than by tokens; {advice}"));
    }
    for line in shortfall_lines(&manifest.shortfalls) {
        status("Partial:", printable(&line));
    }
    let manifest_name = if folder.is_some() { "the manifest" } else { "the manifest of a pack that is saved" };
    print_in_doubt(manifest, manifest_name);
    print_bulk(manifest);
    print_dropped(manifest);
    print_redacted(manifest, manifest_name);
    print_skipped(manifest, manifest_name);
    if let Some(folder) = folder {
        print_next_step(manifest, folder);
    }
}

/// The summary for a program. The manifest has the rest.
pub fn json(manifest: &Manifest, folder: Option<&Path>, report: Option<&Path>) -> Value {
    json!({
        "folder": folder.map(Path::to_string_lossy),
        "report": report.map(Path::to_string_lossy),
        "remote": manifest.remote,
        "files": manifest.files(),
        "tokens": manifest.tokens(),
        "estimated_tokens": model_estimate(manifest).map(|estimate| estimate.tokens),
        "encoding": manifest.encoding,
        "limits": manifest.limits,
        "budget": manifest.budget,
        "chunks": manifest.chunks.iter().map(chunk_json).collect::<Value>(),
        "shortfalls": manifest.shortfalls,
        "in_doubt": manifest.in_doubt,
        "bulk": manifest.bulk,
        "large": manifest.large,
        "dropped": count_each(manifest.dropped_comments().map(|dropped| dropped.reason)),
        "redacted": count_each(manifest.redacted.iter().map(|secret| &secret.kind)),
        "skipped": count_each(skips_to_report(manifest).map(|skip| skip.reason)),
    })
}

fn chunk_json(chunk: &ChunkEntry) -> Value {
    json!({"id": chunk.id, "file": chunk.file, "tokens": chunk.tokens, "tools": chunk.tools})
}

fn print_size(manifest: &Manifest) {
    let bound = match manifest.budget {
        Some(budget) => format!("budget {}", number(budget)),
        None => {
            let largest = manifest.chunks.iter().map(|chunk| chunk.tokens).max().unwrap_or(0);
            format!("largest {} of {}", number(largest), number(manifest.limits.tokens))
        }
    };
    // A tree that is far over its budget is shown only by lists of its signatures and names.
    let files = if manifest.files() == 0 { "an outline".to_owned() } else { counted(manifest.files(), "file") };
    let prompt = match &manifest.prompt {
        Some(prompt) => format!(", and {} for the prompt", number(manifest.encoding.count(prompt))),
        None => String::new(),
    };
    let chunks = counted(manifest.chunks.len(), "chunk");
    let tokens = counted(manifest.tokens(), "token");
    status("Packed", format_args!("{files} into {chunks}: {tokens} ({}, {bound}){prompt}", manifest.encoding));
}

fn print_estimate(manifest: &Manifest) {
    let Some(ModelEstimate { model, safety_factor, tokens }) = model_estimate(manifest) else { return };
    let message = format!(
        "{} tokens for {model}. This is an estimate: its own tokenizer was not used, \
         so the limits were divided by a safety factor of {safety_factor}",
        number(tokens)
    );
    status("Estimated", message);
}

fn model_estimate(manifest: &Manifest) -> Option<ModelEstimate<'_>> {
    let model = manifest.model.as_ref()?;
    let safety_factor = model.safety_factor?;
    let tokens = (manifest.tokens() as f64 * safety_factor) as usize;
    Some(ModelEstimate { model: &model.name, safety_factor, tokens })
}

/// Whether a higher tool limit would give fewer chunks. That is likely when the chunks hold under two thirds of the
/// tokens that they could, while most of them hold at least three quarters of the tools that they could.
fn is_limited_by_tools(manifest: &Manifest) -> bool {
    let chunks = &manifest.chunks;
    let fewest_chunks = if manifest.limits.tokens >= LARGE_WINDOW_TOKENS { 2 } else { 3 };
    if chunks.len() < fewest_chunks || manifest.budget.is_some() {
        return false;
    }
    let token_capacity = chunks.len() * manifest.limits.tokens;
    let has_tokens_to_spare = manifest.tokens() < token_capacity * 2 / 3;
    let full_of_tools = chunks.iter().filter(|chunk| chunk.tools * 4 >= manifest.limits.tools * 3).count();
    let is_large_window = manifest.limits.tokens >= LARGE_WINDOW_TOKENS;
    has_tokens_to_spare && (full_of_tools * 2 > chunks.len() || (is_large_window && full_of_tools > 0))
}

/// Names what was left out as bulk, and the files that weigh on the pack all the same.
fn print_bulk(manifest: &Manifest) {
    for bulk in &manifest.bulk {
        let mut names: Vec<String> = bulk.largest.iter().map(|path| printable(path).into_owned()).collect();
        if bulk.files > names.len() {
            names.truncate(MOST_NAMED_OF_MANY);
            names.push(format!("and {} more", number(bulk.files - names.len())));
        }
        let message = format!(
            "{}, about {} (--keep {} to pack): {}",
            bulk.count(),
            counted(bulk.tokens, "token"),
            bulk.reason,
            names.join(", ")
        );
        status("Left out", message);
    }
    for file in &manifest.large {
        let percent = file.tokens * 100 / manifest.tokens();
        status("Large:", format_args!("{} is {percent}% of the pack; --exclude leaves it out", printable(&file.path)));
    }
}

/// Each file is named with the first of its lines that are in doubt.
fn print_in_doubt(manifest: &Manifest, manifest_name: &str) {
    if manifest.in_doubt.is_empty() {
        return;
    }
    let places = manifest.in_doubt.iter().map(|file| format!("{}:{}", printable(&file.path), file.lines[0][0]));
    let places = shortened_list(places.collect(), manifest_name);
    let files = counted(manifest.in_doubt.len(), "file");
    status("Unparsed", format_args!("code in {files} is packed, but definitions in it may be missed: {places}"));
}

fn print_dropped(manifest: &Manifest) {
    let count = manifest.dropped_comments().count();
    if count == 0 {
        return;
    }
    let reasons = describe_counts(manifest.dropped_comments().map(|dropped| dropped.reason));
    status("Dropped", format_args!("{}: {reasons}", counted(count, "comment")));
}

fn print_redacted(manifest: &Manifest, manifest_name: &str) {
    if manifest.redacted.is_empty() {
        return;
    }
    let places = manifest.redacted.iter().map(|secret| format!("{}:{}", printable(&secret.path), secret.line));
    let places = shortened_list(places.collect(), manifest_name);
    status("Redacted", format_args!("{}: {places}", counted(manifest.redacted.len(), "secret")));
}

/// Routine skips are counted by their reason. The others may come as a surprise, so they are named.
fn print_skipped(manifest: &Manifest, manifest_name: &str) {
    let mut routine_reasons = Vec::new();
    let mut named = Vec::new();
    for skip in skips_to_report(manifest).filter(|skip| !skip.is_bulk()) {
        if skip.is_routine() {
            routine_reasons.push(skip.reason);
        } else {
            named.push(format!("{} ({})", printable(&skip.path), skip.reason));
        }
    }
    if !routine_reasons.is_empty() {
        let paths = counted(routine_reasons.len(), "path");
        status("Skipped", format_args!("{paths}: {}", describe_counts(routine_reasons.into_iter())));
    }
    if !named.is_empty() {
        status("Not packed:", shortened_list(named, manifest_name));
    }
}

/// The skipped paths, without those that this run writes.
fn skips_to_report(manifest: &Manifest) -> impl Iterator<Item = &Skipped> {
    manifest.skipped.iter().filter(|skip| !skip.is_this_run())
}

fn print_next_step(manifest: &Manifest, folder: &Path) {
    let name = folder.display().to_string();
    let mut command = "codebale show 1".to_owned();
    if folder != Path::new(DEFAULT_FOLDER) {
        command += &format!(" --from {}", quoted_for_shell(&name));
    }
    if manifest.prompt.is_none() {
        command += " --prompt \"your question\"";
    }
    status("Wrote", format_args!("{}; index.md says what is where. Next: {command}", printable(&name)));
}

/// Says how to apply the reply to a pack of the tree at `root`, since the reply's paths will start from there.
pub fn print_way_back(root: &Path) {
    let current = dunce::canonicalize(".").unwrap_or_default();
    let mut command = "codebale apply --paste".to_owned();
    if root != current {
        let path = root.strip_prefix(&current).unwrap_or(root).display().to_string();
        command += &format!(" -C {}", quoted_for_shell(&path));
    }
    status("Then", format_args!("copy the model's reply, and run: {}", printable(&command)));
}

fn quoted_for_shell(word: &str) -> String {
    let is_plain = word.chars().all(|character| character.is_alphanumeric() || "/._-".contains(character));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// How often each item occurs.
fn count_each<T: Ord>(items: impl Iterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    counts
}

/// How often each item occurs, in words such as `3 banner, 1 resolved-todo`.
fn describe_counts<T: Ord + Display>(items: impl Iterator<Item = T>) -> String {
    let mut phrases = Vec::new();
    for (item, count) in count_each(items) {
        phrases.push(format!("{} {item}", number(count)));
    }
    phrases.join(", ")
}

fn shortened_list(mut names: Vec<String>, manifest_name: &str) -> String {
    // To say "and 1 more" would take as much room as the name itself.
    if names.len() > MOST_NAMED + 1 {
        let left_out = names.len() - MOST_NAMED;
        names.truncate(MOST_NAMED);
        names.push(format!("and {} more in {manifest_name}", number(left_out)));
    }
    names.join(", ")
}
