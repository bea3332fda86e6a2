//! Words the audit of a tree for people: a drawing of its sizes, and then a section for each kind of finding.

use super::size_tree;
use crate::base::text::printable;
use crate::check::audit::{AuditReport, OverLimit, Split};
use crate::cli::terminal::{counted, number};
use crate::pack::manifest::Dropped;
use crate::pack::request::Limits;
use crate::syntax::CommentKind;

/// Of a file that is split in more places, the rest are only counted.
const MOST_SPLITS_SHOWN: usize = 8;

/// `top` is how many of the largest folders and files to draw.
pub fn describe(report: &AuditReport, top: usize) -> String {
    let mut text = size_tree::draw(report, top);
    text += &format!(
        "\n{} would make {} of at most {} tokens ({}) and {}.\n",
        counted(report.files.len(), "file"),
        counted(report.chunks, "chunk"),
        number(report.limits.tokens),
        report.encoding,
        if report.limits.tools == Limits::ANY_TOOLS {
            "any number of tools".to_owned()
        } else {
            counted(report.limits.tools, "tool")
        },
    );

    // A licence header is no fault of the tree, so those are only counted.
    let (licences, stale): (Vec<&Dropped>, Vec<&Dropped>) =
        report.stale_comments.iter().partition(|comment| comment.reason == CommentKind::Boilerplate);
    let secrets = report.secrets.iter().map(|secret| format!("{}:{}  {}", secret.path, secret.line, secret.kind));
    let risky_calls = report.risky_calls.iter().map(|call| format!("{}:{}  {}", call.path, call.line, call.call));
    text += &section("Over a limit", report.over_limit.iter().map(over_limit_row).collect());
    text += &section("Stale comments", stale.into_iter().map(stale_comment_row).collect());
    text += &section("Secrets", secrets.collect());
    text += &section("Risky calls", risky_calls.collect());
    if !licences.is_empty() {
        text += &format!("\nA pack would also drop {}.\n", counted(licences.len(), "repeated licence header"));
    }
    text
}

fn section(title: &str, rows: Vec<String>) -> String {
    let count = if rows.is_empty() { "none".to_owned() } else { number(rows.len()) };
    let mut text = format!("\n{title}: {count}\n");
    for row in rows {
        text += &format!("  {}\n", printable(&row));
    }
    text
}

fn stale_comment_row(comment: &Dropped) -> String {
    let [first, last] = comment.lines;
    let lines = if first == last { first.to_string() } else { format!("{first}-{last}") };
    format!("{}:{lines}  {}", comment.path, comment.reason)
}

fn over_limit_row(file: &OverLimit) -> String {
    let mut amounts = Vec::new();
    for &unit in &file.passes {
        let amount = if unit == "tools" { file.size.tools } else { file.size.tokens };
        amounts.push(format!("{} {unit}", number(amount)));
    }
    format!("{}  {}; {}", file.size.path, amounts.join(" and "), describe_splits(&file.splits))
}

fn describe_splits(splits: &[Split]) -> String {
    let places: Vec<String> = splits.iter().take(MOST_SPLITS_SHOWN).map(split_place).collect();
    let places = places.join(", ");
    match splits.len() {
        0 => "fits once its stale comments are dropped".to_owned(),
        1 => format!("split at line {places}"),
        2..=MOST_SPLITS_SHOWN => format!("split at lines {places}"),
        count => format!("split at lines {places} and {} more", count - MOST_SPLITS_SHOWN),
    }
}

fn split_place(split: &Split) -> String {
    match &split.definition {
        Some(name) => format!("{} ({name})", split.line),
        None => split.line.to_string(),
    }
}
