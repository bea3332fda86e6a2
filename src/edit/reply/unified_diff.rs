//! Reads a unified diff as a model writes one.
//!
//! `git::PatchParser` cannot do this, because it ends a hunk where the hunk's counts say. A model's numbers and counts
//! are often wrong or missing, so here they play no part, and a hunk ends where the next one starts.

use super::label::without_remark;
use super::{Action, Edit, Hunk, NewFile, is_blank};
use crate::edit::refusal::Fault;
use crate::git::unquoted;

const NO_FILE: &str = "/dev/null";
/// Git's mode of an ordinary file, which is not a program, a link or a submodule.
const ORDINARY_MODE: &str = "100644";

/// All that a diff says of one file.
#[derive(Default)]
struct FileDiff<'a> {
    old_path: Option<String>,
    new_path: Option<String>,
    is_new: bool,
    is_deleted: bool,
    has_side_names: bool,
    /// It is written as git writes one, in which two names mean a rename. Elsewhere one of them is a copy's.
    is_gits: bool,
    hunks: Vec<HunkLines<'a>>,
}

/// A hunk as it is written.
#[derive(Default)]
struct HunkLines<'a> {
    heading: &'a str,
    /// Its header says that the old file is empty.
    is_from_nothing: bool,
    lines: Vec<&'a str>,
}

/// Whether the diff of a file starts at the first of these lines.
pub(super) fn starts_file(lines: &[&str]) -> bool {
    match lines {
        [first, ..] if first.starts_with("diff --git ") => true,
        [old, new, ..] => old.starts_with("--- ") && new.starts_with("+++ "),
        _ => false,
    }
}

pub(super) fn starts_hunk(line: &str) -> bool {
    line.trim_end() == "@@" || line.starts_with("@@ ") || line.starts_with("@@-")
}

/// How many of these lines belong to a diff that no fence ends. The prose after it may be a list, whose items start as
/// removed lines do.
pub(super) fn unfenced_length(lines: &[&str]) -> usize {
    let mut length = 0;
    let mut follows_prose = false;
    for (position, line) in lines.iter().enumerate() {
        let follows_diff = position == length;
        let is_list_item = line.strip_prefix("- ").is_some_and(|item| !item.starts_with(' '));
        let is_rule = line.trim_end() == "---";
        let is_change = line.starts_with(['+', '-']) && (follows_diff || !(is_list_item || is_rule));
        let is_other = line.starts_with([' ', '\\']) && !follows_prose;
        let is_header = starts_hunk(line) || starts_file(&lines[position..]) || (follows_diff && is_git_header(line));
        if is_change || is_other || is_header {
            length = position + 1;
            follows_prose = false;
        } else {
            follows_prose |= !line.is_empty();
        }
    }
    length
}

fn is_git_header(line: &str) -> bool {
    let starts = ["index ", "new ", "old ", "deleted ", "similarity ", "rename ", "copy ", "Binary ", "GIT binary"];
    starts.iter().any(|start| line.starts_with(start))
}

/// The edits of a diff. Hunks that come before any file's name belong to one of `paths`.
pub(super) fn read(lines: &[&str], paths: &[String]) -> Result<Vec<Edit>, Fault> {
    let mut files = vec![FileDiff::default()];
    let mut position = 0;
    while let Some(&line) = lines.get(position) {
        let file = files.last_mut().expect("the list starts with a file");
        if let Some(names) = line.strip_prefix("diff --git ") {
            files.push(FileDiff::of_git_title(names));
        } else if are_side_names(&lines[position..], file) {
            let sides = FileDiff::of_side_names(&line[4..], &lines[position + 1][4..]);
            if file.has_side_names || !file.hunks.is_empty() {
                files.push(sides);
            } else {
                *file = FileDiff { is_gits: file.is_gits || sides.is_gits, ..sides };
            }
            position += 1;
        } else {
            file.push(line)?;
        }
        position += 1;
    }
    let mut edits = Vec::new();
    for file in files {
        file.add_edits(paths, &mut edits)?;
    }
    Ok(edits)
}

/// Inside a hunk, such lines could also remove one that starts with `-- ` and add one that starts with `++ `.
fn are_side_names(lines: &[&str], file: &FileDiff<'_>) -> bool {
    if !starts_file(lines) {
        return false;
    }
    let are_single_words = lines[..2].iter().all(|line| !line[4..].trim().contains(' '));
    file.hunks.is_empty() || are_single_words || lines.get(2).is_some_and(|line| starts_hunk(line))
}

impl<'a> FileDiff<'a> {
    /// `names` is the rest of a `diff --git` line.
    fn of_git_title(names: &str) -> Self {
        let names = names.trim();
        let split = names.find(" b/").or_else(|| names.find(" \"b/")).or_else(|| names.find(' '));
        let (old, new) = names.split_at(split.unwrap_or(names.len()));
        Self { has_side_names: false, is_gits: true, ..Self::of_side_names(old, new) }
    }

    fn of_side_names(old: &str, new: &str) -> Self {
        let mut old_path = side_name(old);
        let mut new_path = side_name(new);
        let has_prefixes = old_path.as_ref().is_none_or(|path| path.starts_with("a/"))
            && new_path.as_ref().is_none_or(|path| path.starts_with("b/"));
        if has_prefixes {
            for path in [&mut old_path, &mut new_path].into_iter().flatten() {
                path.drain(..2);
            }
        }
        // A model may give only one side its prefix, and `app.py.orig` is a copy that was made for the diff.
        if let (Some(old), Some(new)) = (&mut old_path, &mut new_path) {
            if (!has_prefixes && old.strip_prefix("a/") == Some(new)) || old.strip_suffix(".orig") == Some(new) {
                old.clone_from(new);
            } else if !has_prefixes && new.strip_prefix("b/") == Some(old) {
                new.clone_from(old);
            }
        }
        let is_new = old_path.is_none();
        let is_deleted = new_path.is_none();
        Self { old_path, new_path, is_new, is_deleted, has_side_names: true, is_gits: has_prefixes, hunks: Vec::new() }
    }

    fn push(&mut self, line: &'a str) -> Result<(), Fault> {
        if starts_hunk(line) {
            self.hunks.push(HunkLines::of_header(line));
        } else if let Some(hunk) = self.hunks.last_mut() {
            // Models also part hunks with a line of dots.
            if matches!(line, "..." | "…") {
                self.hunks.push(HunkLines::default());
            } else {
                hunk.lines.push(line);
            }
        } else if !self.has_side_names && is_git_header(line) {
            self.push_git_header(line.trim_end())?;
        } else if !is_blank(line) {
            self.hunks.push(HunkLines { lines: vec![line], ..HunkLines::default() });
        }
        Ok(())
    }

    fn push_git_header(&mut self, line: &str) -> Result<(), Fault> {
        if let Some(name) = line.strip_prefix("rename from ") {
            self.old_path = Some(unquoted(name));
        } else if let Some(name) = line.strip_prefix("rename to ") {
            self.new_path = Some(unquoted(name));
        } else if line.strip_prefix("new file mode ") == Some(ORDINARY_MODE) {
            self.is_new = true;
        } else if line.starts_with("deleted file mode ") {
            self.is_deleted = true;
        } else if !line.starts_with("index ") && !line.starts_with("similarity ") {
            return Err(Fault::new(format!(
                "The diff has the line `{line}`. Only text can be changed, and not modes, links, copies or binary \
                 files. Leave that out."
            )));
        }
        Ok(())
    }

    fn add_edits(self, context_paths: &[String], edits: &mut Vec<Edit>) -> Result<(), Fault> {
        let hunks: Vec<Hunk> = self.hunks.iter().map(HunkLines::to_hunk).collect();
        let paths = match self.new_path.as_ref().or(self.old_path.as_ref()) {
            Some(path) => vec![path.clone()],
            None if hunks.iter().all(|hunk| hunk.old == hunk.new) => return Ok(()),
            None if context_paths.is_empty() => return Err(Fault::new("A diff does not say which file it is for.")),
            None => context_paths.to_vec(),
        };
        if self.is_deleted {
            let lines = hunks.into_iter().flat_map(|hunk| hunk.old).collect();
            edits.push(Edit { paths, action: Action::Delete(lines) });
            return Ok(());
        }
        if self.is_new || matches!(&self.hunks[..], [only] if only.is_from_nothing) {
            edits.push(Edit { paths, action: Action::Create(new_file(hunks)?) });
            return Ok(());
        }
        if let (Some(old), Some(new)) = (&self.old_path, &self.new_path)
            && old != new
        {
            if !self.is_gits {
                return Err(Fault::new(
                    "A diff names two files. Give both sides one path, and rename with `*** Rename File: OLD -> NEW`.",
                ));
            }
            edits.push(Edit::new(old, Action::RenameTo(new.clone())));
        }
        for hunk in hunks {
            if hunk.old != hunk.new || hunk.final_newline.is_some() {
                edits.push(Edit { paths: paths.clone(), action: Action::Replace(hunk) });
            }
        }
        Ok(())
    }
}

fn new_file(hunks: Vec<Hunk>) -> Result<NewFile, Fault> {
    let mut file = NewFile::default();
    for hunk in hunks {
        if !hunk.old.iter().all(|line| is_blank(line)) {
            return Err(Fault::new("The diff of a new file has lines that do not start with `+`."));
        }
        file.lacks_final_newline = hunk.final_newline == Some(false);
        file.lines.extend(hunk.new);
    }
    Ok(file)
}

/// The path in the rest of a `---` or `+++` line. A tab and a date may follow it, or a remark.
fn side_name(name: &str) -> Option<String> {
    let name = unquoted(name.trim_start().split_once('\t').map_or_else(|| without_remark(name), |(path, _)| path));
    if name.ends_with(NO_FILE) { None } else { Some(name) }
}

impl<'a> HunkLines<'a> {
    fn of_header(line: &'a str) -> Self {
        let rest = line[2..].trim();
        let heading = match rest.split_once("@@") {
            Some((_numbers, heading)) => heading.trim(),
            None if rest.starts_with('-') => "",
            None => rest,
        };
        Self { heading, is_from_nothing: rest.starts_with("-0,0 "), lines: Vec::new() }
    }

    fn to_hunk(&self) -> Hunk {
        let mut hunk = self.read(Hunk::push_diff_line);
        if self.lines.iter().any(|line| !line.is_empty() && !line.starts_with([' ', '+', '-', '\\'])) {
            hunk.with_unsigned_context = Some(Box::new(self.read(push_keeping_space)));
        }
        hunk
    }

    fn read(&self, push_line: fn(&mut Hunk, &str)) -> Hunk {
        let mut hunk = Hunk::default();
        if !self.heading.is_empty() {
            hunk.headings.push(self.heading.to_owned());
        }
        let mut old_has_newline = true;
        let mut new_has_newline = true;
        let mut previous = "";
        for &line in without_empty_ends(&self.lines) {
            if line.starts_with("\\ No newline") {
                old_has_newline &= previous.starts_with('+');
                new_has_newline &= previous.starts_with('-');
            } else {
                push_line(&mut hunk, line);
            }
            previous = line;
        }
        if old_has_newline != new_has_newline {
            hunk.final_newline = Some(new_has_newline);
        }
        hunk
    }
}

/// Takes a space at the start of a line for its indentation, and not for the sign of context.
fn push_keeping_space(hunk: &mut Hunk, line: &str) {
    if line.starts_with(' ') {
        hunk.push_diff_line(&format!(" {line}"));
    } else {
        hunk.push_diff_line(line);
    }
}

/// An empty line inside a hunk is blank context without its space. At either end, it only sets the hunk apart.
pub(super) fn without_empty_ends<'a, 'b>(lines: &'a [&'b str]) -> &'a [&'b str] {
    let start = lines.iter().position(|line| !line.is_empty()).unwrap_or(lines.len());
    let end = lines.iter().rposition(|line| !line.is_empty()).map_or(start, |last| last + 1);
    &lines[start..end]
}
