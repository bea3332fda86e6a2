//! What a reduced pack says of itself: at the top of each chunk, and as shortfalls in its manifest.

use super::{Form, Group, Outcome, ReducibleFile};
use crate::pack::manifest::Shortfall;
use crate::pack::request::Request;

pub(super) struct Account {
    pub note: String,
    pub shortfalls: Vec<Shortfall>,
}

/// What has become of the files of some groups.
#[derive(Default)]
struct Tally {
    files: usize,
    /// Those that are shown with nothing given up.
    whole: usize,
    /// Those that are shown with some bodies folded.
    folded: usize,
    cut: usize,
    listed: usize,
    left_out: usize,
    signatures: usize,
    signatures_left_out: usize,
}

/// The kinds of file that the account tells apart, in the order in which they give way.
struct Subject {
    name: &'static str,
    groups: &'static [Group],
    /// The word that ends "listed at the end by …". It is empty for the kinds of file that are never listed.
    listed_by: &'static str,
}

const SUBJECTS: [Subject; 6] = [
    Subject { name: "data and generated files", groups: &[Group::Bulk], listed_by: "" },
    Subject { name: "changelogs and vendored files", groups: &[Group::Records], listed_by: "" },
    Subject { name: "test files", groups: &[Group::Tests], listed_by: "names" },
    Subject { name: "docs and examples", groups: &[Group::Docs], listed_by: "headings" },
    Subject {
        name: "settings and other files",
        groups: &[Group::Support, Group::Commits, Group::Opening],
        listed_by: "",
    },
    Subject { name: "source files", groups: &[Group::Code], listed_by: "signatures" },
];

pub(super) fn of(files: &[ReducibleFile<'_>], outcomes: &[Outcome<'_>], request: &Request) -> Account {
    let command = request.interface.how_to_read("NAME");
    let mut lines = Vec::new();
    let mut shortfalls = Vec::new();
    for subject in &SUBJECTS {
        let tally = tally(files, outcomes, subject.groups);
        if tally.whole == tally.files {
            continue;
        }
        lines.push(format!("- {}: {}", subject.name, describe(&tally, subject.listed_by)));
        let what = format!("whole {}", subject.name);
        shortfalls.push(Shortfall { what, shown: tally.whole, total: tally.files, command: command.clone() });
        if tally.signatures_left_out > 0 {
            let Tally { signatures: total, signatures_left_out, .. } = tally;
            lines.push(format!("- signatures: {signatures_left_out} of {total} left out"));
            let shown = total - signatures_left_out;
            shortfalls.push(Shortfall { what: "signatures".to_owned(), shown, total, command: command.clone() });
        }
    }
    let note = format!("Reduced to fit. For any file or definition: {command}\n{}", lines.join("\n"));
    Account { note, shortfalls }
}

fn tally(files: &[ReducibleFile<'_>], outcomes: &[Outcome<'_>], groups: &[Group]) -> Tally {
    let mut tally = Tally::default();
    for (file, outcome) in files.iter().zip(outcomes).filter(|(file, _)| groups.contains(&file.group)) {
        tally.files += 1;
        match outcome.form {
            Form::Shown if outcome.folds.is_empty() => tally.whole += 1,
            Form::Shown => tally.folded += 1,
            Form::Cut(_) => tally.cut += 1,
            Form::Listed => tally.listed += 1,
            Form::LeftOut => tally.left_out += 1,
        }
        if file.group == Group::Code {
            // A source file's entry in the list has one row for each signature. A file that is left out loses them all.
            let is_lost = |is_dropped: &&bool| **is_dropped || outcome.form == Form::LeftOut;
            tally.signatures += outcome.is_row_dropped.len();
            tally.signatures_left_out += outcome.is_row_dropped.iter().filter(is_lost).count();
        }
    }
    tally
}

/// Such as `12 listed at the end by names, 3 left out`.
fn describe(tally: &Tally, listed_by: &str) -> String {
    let counts = [
        (tally.whole, "whole".to_owned()),
        (tally.folded, "with bodies folded".to_owned()),
        (tally.cut, "cut short".to_owned()),
        (tally.listed, format!("listed at the end by {listed_by}")),
        (tally.left_out, "left out".to_owned()),
    ];
    let phrases: Vec<String> =
        counts.iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!("{count} {words}")).collect();
    phrases.join(", ")
}
