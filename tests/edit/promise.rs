//! Promise 8 on random files, saved in random ways, shown by random packs and changed by random edits.
//!
//! The pack is made with line numbers, which say where each line that the model sees is in the file. The file that must
//! result is worked out from those alone.

use std::cell::Cell;

use codebale::{Detail, Error, Index, Request};
use encoding_rs::GB18030;
use proptest::prelude::*;
use proptest::sample::{Index as Choice, select};
use proptest::test_runner::{TestCaseResult, TestRunner};

use super::{SECRET, contents, edit, editor_with};
use crate::pack::random::{files, options, parts, request};
use crate::support::{Tree, seeded};

const CASES: u32 = 400;
const LINE_ENDS: [&[&str]; 4] = [&["\n"], &["\r\n"], &["\r"], &["\n", "\r\n", "\r\n"]];

#[derive(Clone, Copy, Debug)]
enum Saved {
    Utf8,
    Utf8WithMark,
    Utf16,
    Legacy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Change {
    None,
    /// Puts a word before the line's code.
    Alter,
    AddAfter,
    Remove,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    SearchReplace,
    Diff,
    Envelope,
}

#[derive(Clone, Debug)]
struct Case {
    path: String,
    text: String,
    saved: Saved,
    /// The file's lines take these in turn.
    line_ends: &'static [&'static str],
    has_final_newline: bool,
    request: Request,
    part: Choice,
    first_line: Choice,
    changes: Vec<Change>,
    form: Form,
    pastes_numbers: bool,
}

/// A line of a pack.
struct ShownLine<'a> {
    /// With its number, if it has one.
    row: &'a str,
    code: &'a str,
    /// Its position in the file. A gap's mark has none, and nor has a later line of a fold.
    line: Option<usize>,
}

/// A line of a file.
#[derive(Clone)]
struct SavedLine {
    code: String,
    end: &'static str,
}

fn case() -> impl Strategy<Value = Case> {
    let saving =
        (select(&[Saved::Utf8, Saved::Utf8WithMark, Saved::Utf16, Saved::Legacy]), select(&LINE_ENDS), any::<bool>());
    let change = select(&[Change::None, Change::None, Change::None, Change::Alter, Change::AddAfter, Change::Remove]);
    let editing = (
        any::<[Choice; 2]>(),
        prop::collection::vec(change, 3..12),
        select(&[Form::SearchReplace, Form::Diff, Form::Envelope]),
        any::<bool>(),
    );
    let detail = select(&[Detail::Full, Detail::Full, Detail::Signatures]);
    (files(), saving, request(), detail, editing).prop_map(|(mut files, saving, request, detail, editing)| {
        let (path, text) = files.swap_remove(0);
        let (saved, line_ends, has_final_newline) = saving;
        let ([part, first_line], changes, form, pastes_numbers) = editing;
        let request = Request { detail, line_numbers: true, ..request };
        let text = text.replace("count = 1", &format!("password = \"{SECRET}\""));
        let text = text.replace("let text = \"", &format!("let password = \"{SECRET}\"; let text = \""));
        Case {
            path,
            text,
            saved,
            line_ends,
            has_final_newline,
            request,
            part,
            first_line,
            changes,
            form,
            pastes_numbers,
        }
    })
}

impl Case {
    fn lines(&self) -> Vec<SavedLine> {
        let lines = self.text.trim_end().lines().zip(self.line_ends.iter().cycle());
        lines.map(|(code, end)| SavedLine { code: code.to_owned(), end }).collect()
    }

    fn bytes(&self, lines: &[SavedLine]) -> Vec<u8> {
        let mut text: String = lines.iter().flat_map(|line| [&line.code, line.end]).collect();
        if let Some(last) = lines.last().filter(|_| !self.has_final_newline) {
            text.truncate(text.len() - last.end.len());
        }
        match self.saved {
            Saved::Utf8 => text.into_bytes(),
            Saved::Utf8WithMark => format!("\u{FEFF}{text}").into_bytes(),
            Saved::Utf16 => format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Saved::Legacy => GB18030.encode(&text).0.into_owned(),
        }
    }

    /// The lines of a diff that makes the changes, which are also made to `lines`. It is empty if there are none.
    fn diff(&self, shown: &[ShownLine<'_>], lines: &mut Vec<SavedLine>) -> Vec<String> {
        let mut diff = Vec::new();
        // The last line is changed first, so that the others keep their positions.
        for (position, (seen, &change)) in shown.iter().zip(&self.changes).enumerate().rev() {
            let written = if self.pastes_numbers { seen.row } else { seen.code };
            // A change beside a lookalike could as well be a change to that. A last line's end is a matter of its own.
            let is_distinct = shown.iter().filter(|other| other.code == seen.code).count() == 1;
            let code = seen.code.trim_start();
            let line = seen.line.filter(|&line| is_distinct && !code.is_empty() && line + 1 < lines.len());
            let is_verbatim = line.is_some_and(|line| lines[line].code == seen.code);
            match (change, line) {
                (Change::Alter, Some(line))
                    if lines[line].code.trim_start().starts_with(&code[..code.ceil_char_boundary(1)]) =>
                {
                    diff.push(format!("+{}", altered(seen.code)));
                    diff.push(format!("-{written}"));
                    lines[line].code = altered(&lines[line].code);
                }
                // A line that is added where another is removed could stand on either side of what is hidden there.
                (Change::AddAfter, Some(line)) if is_verbatim && !self.changes.contains(&Change::Remove) => {
                    diff.push(format!("+added_{position}"));
                    diff.push(format!(" {written}"));
                    lines.insert(line + 1, SavedLine { code: format!("added_{position}"), end: lines[line].end });
                }
                (Change::Remove, Some(line)) if is_verbatim => {
                    diff.push(format!("-{written}"));
                    lines.remove(line);
                }
                _ => diff.push(format!(" {written}")),
            }
        }
        diff.reverse();
        if diff.iter().all(|line| line.starts_with(' ')) { Vec::new() } else { diff }
    }

    fn reply(&self, diff: &[String]) -> String {
        let path = &self.path;
        let side = |other_sign: char| -> String {
            diff.iter().filter(|line| !line.starts_with(other_sign)).flat_map(|line| [&line[1..], "\n"]).collect()
        };
        let rows = diff.join("\n");
        match self.form {
            Form::SearchReplace => format!("Here.\n\n{}", edit(&format!("`{path}`"), &side('+'), &side('-'))),
            Form::Diff => format!("``````diff\n--- a/{path}\n+++ b/{path}\n@@ -1,1 +1,1 @@\n{rows}\n``````\n"),
            Form::Envelope => format!("*** Begin Patch\n*** Update File: {path}\n@@\n{rows}\n*** End Patch\n"),
        }
    }
}

fn altered(line: &str) -> String {
    let code = line.trim_start();
    format!("{}z {code}", &line[..line.len() - code.len()])
}

fn shown_lines(part: &str) -> Vec<ShownLine<'_>> {
    let mut lines = Vec::new();
    for row in part.lines() {
        let numbered = row.split_once(':').and_then(|(number, code)| Some((number.parse::<usize>().ok()?, code)));
        lines.push(match numbered {
            Some((number, code)) => {
                ShownLine { row, code: code.strip_prefix(' ').unwrap_or(code), line: Some(number - 1) }
            }
            None => ShownLine { row, code: row, line: None },
        });
    }
    lines
}

/// Whether a run of lines stands only once in some parts, as a model sees to it that its edit does.
fn is_unique(window: &[ShownLine<'_>], parts: &[String]) -> bool {
    let codes: Vec<&str> = window.iter().map(|line| line.code.trim_end()).collect();
    let mut count = 0;
    for part in parts {
        let all: Vec<&str> = shown_lines(part).iter().map(|line| line.code.trim_end()).collect();
        count += all.windows(codes.len()).filter(|other| *other == codes).count();
    }
    count == 1
}

/// How many edits were tried, and how many of them landed.
#[derive(Default)]
struct Tally {
    tried: Cell<u32>,
    landed: Cell<u32>,
}

fn check(case: &Case, tally: &Tally) -> TestCaseResult {
    let tree = Tree::new("");
    let mut lines = case.lines();
    tree.write(&case.path, case.bytes(&lines));
    let before = contents(&tree.root);
    let mut options = options(&tree);
    options.reading.encoding = Some(GB18030);

    let Ok(index) = Index::new(options.clone()) else { return Ok(()) };
    let Ok(pack) = index.pack(&case.request) else { return Ok(()) };
    let parts: Vec<String> = pack.chunks().flat_map(|chunk| parts(&chunk.unwrap(), case.request.format)).collect();
    let part = case.part.get(&parts);
    let shown = shown_lines(part);
    // Of a line that is cut over several chunks, a part shows only a piece.
    if shown.is_empty() || part.contains("in another chunk") {
        return Ok(());
    }
    let window = &shown[case.first_line.index(shown.len())..];
    let window = &window[..window.len().min(case.changes.len())];
    let diff = case.diff(window, &mut lines);
    if diff.is_empty() || !is_unique(window, &parts) {
        return Ok(());
    }

    let reply = case.reply(&diff);
    let editor = editor_with(&tree, options);
    tally.tried.set(tally.tried.get() + 1);
    let plan = match editor.plan(&reply) {
        Ok(plan) => plan,
        Err(Error::ReplyRefused(message)) => {
            prop_assert!(!message.contains(SECRET) && contents(&tree.root) == before);
            return Ok(());
        }
        Err(error) => return Err(TestCaseError::fail(error.to_string())),
    };
    tally.landed.set(tally.landed.get() + 1);
    editor.apply(&plan).unwrap();
    let after = std::fs::read(tree.root.join(&case.path)).unwrap();
    let expected = case.bytes(&lines);
    // Where line ends are mixed, a new line may take that of either neighbour.
    let is_mixed = case.line_ends.len() > 1;
    let plain = |bytes: &[u8]| -> Vec<u8> { bytes.iter().copied().filter(|byte| !b"\r\0".contains(byte)).collect() };
    let has_same_shape = case.changes.iter().all(|change| matches!(change, Change::None | Change::Alter));
    let is_right = after == expected || (is_mixed && !has_same_shape && plain(&after) == plain(&expected));
    prop_assert!(is_right && !plan.diff().contains(SECRET), "{reply}\n{}", plan.diff());

    editor.undo().unwrap();
    prop_assert!(contents(&tree.root) == before);
    Ok(())
}

#[test]
fn an_edit_lands_exactly_or_not_at_all() {
    let tally = Tally::default();
    TestRunner::new(seeded(CASES)).run(&case(), |case| check(&case, &tally)).unwrap();
    let [tried, landed] = [tally.tried.get(), tally.landed.get()];
    assert!(tried > CASES / 3 && landed * 10 > tried * 8, "{landed} of {tried} landed");
}
