//! Reads the patch format that starts with `*** Begin Patch`, and the one-line commands that are spelled like it.

use super::label::{undecorated, without_remark};
use super::unified_diff::{starts_hunk, without_empty_ends};
use super::{Action, Edit, Hunk, NewFile, Reply, all_without_margin, indent_of, is_blank};
use crate::edit::refusal::Fault;

const END_OF_FILE: &str = "*** End of File";

/// A line that starts with `***`.
pub(super) enum Command<'a> {
    BeginPatch,
    EndPatch,
    Add(&'a str),
    Update(&'a str),
    MoveTo(&'a str),
    Delete(&'a str),
    Rename(&'a str),
    Read(&'a str),
}

impl<'a> Command<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let words = line.trim_end().strip_prefix("***")?.trim_end_matches('*').trim();
        let (name, argument) = words.split_once(':').unwrap_or((words, ""));
        match (name, argument.trim()) {
            ("Begin Patch", _) => Some(Self::BeginPatch),
            ("End Patch", _) => Some(Self::EndPatch),
            (_, "") => None,
            ("Add File", path) => Some(Self::Add(path)),
            ("Update File", path) => Some(Self::Update(path)),
            ("Move to", path) => Some(Self::MoveTo(path)),
            ("Delete File", path) => Some(Self::Delete(path)),
            ("Rename File", paths) => Some(Self::Rename(paths)),
            ("Read" | "Read File", targets) => Some(Self::Read(targets)),
            _ => None,
        }
    }

    /// As [`Command::parse`], for a line of prose, which may be indented or in a code span.
    pub fn parse_in_prose(line: &'a str) -> Option<Self> {
        let line = line.trim().trim_start_matches("- ").trim_matches('`');
        Self::parse(line).or_else(|| Self::parse_misspelled(line))
    }

    /// A chat may escape a command's stars or take two of them for bold, and a model may change its capitals.
    fn parse_misspelled(line: &'a str) -> Option<Self> {
        let words = line.trim_start_matches(['*', '\\']);
        let stars = line[..line.len() - words.len()].matches('*').count();
        let (name, argument) = words.split_once(':')?;
        let argument = argument.trim_matches(['*', ' ']);
        match name.trim().to_ascii_lowercase().as_str() {
            _ if stars < 2 || argument.is_empty() => None,
            "delete file" => Some(Self::Delete(argument)),
            "rename file" => Some(Self::Rename(argument)),
            "read" if stars > 2 => Some(Self::Read(argument)),
            _ => None,
        }
    }

    /// Adds what a command asks for, if it is one that needs no more lines.
    pub fn add_to(self, reply: &mut Reply) -> Result<(), Fault> {
        match self {
            Self::Delete(path) => reply.edits.push(Edit::new(&path_in(path), Action::Delete(Vec::new()))),
            Self::Rename(paths) => {
                let Some((old, new)) = sides_of_rename(paths) else {
                    return Err(Fault::new("A rename must be written as `*** Rename File: OLD -> NEW`."));
                };
                reply.edits.push(Edit::new(&path_in(old), Action::RenameTo(path_in(new))));
            }
            Self::Read(targets) => reply.requests.extend(targets.split(", ").map(undecorated)),
            _ => return Err(Fault::new("A patch must stand between `*** Begin Patch` and `*** End Patch`.")),
        }
        Ok(())
    }
}

/// Reads the envelope that starts at the first of these lines, and gives how many lines it has.
pub(super) fn read(lines: &[&str], reply: &mut Reply) -> Result<usize, Fault> {
    let margin = indent_of(lines[0]);
    let is_end = |line: &&str| matches!(line.strip_prefix(margin).and_then(Command::parse), Some(Command::EndPatch));
    let Some(end) = lines.iter().position(is_end) else {
        return Err(Fault::new("`*** Begin Patch` has no `*** End Patch`. Was the reply cut short?"));
    };
    let inside = all_without_margin(&lines[1..end], margin);
    let mut path = None;
    for section in inside.chunk_by(|_, next| Command::parse(next).is_none()) {
        let body = without_empty_ends(&section[1..]);
        match (Command::parse(section[0]), &path) {
            (Some(Command::Add(name)), _) => reply.edits.push(Edit::new(&path_in(name), new_file(body)?)),
            (Some(Command::Update(name)), _) => path = Some(add_hunks(name, body, reply)),
            (Some(Command::MoveTo(name)), Some(old)) => {
                reply.edits.push(Edit::new(old, Action::RenameTo(path_in(name))));
                path = Some(add_hunks(name, body, reply));
            }
            (Some(command), _) => command.add_to(reply)?,
            (None, _) if section.iter().all(|line| is_blank(line)) => {}
            (None, _) => return Err(Fault::new("A patch has lines before its first `*** Update File:` line.")),
        }
    }
    Ok(end + 1)
}

/// The path that a line renames a file to, if it is such a command.
pub(super) fn renamed_path(line: &str) -> Option<String> {
    let Command::Rename(paths) = Command::parse_in_prose(line)? else { return None };
    sides_of_rename(paths).map(|(_, new)| path_in(new))
}

fn sides_of_rename(paths: &str) -> Option<(&str, &str)> {
    paths.split_once("->").or_else(|| paths.split_once('→'))
}

fn path_in(argument: &str) -> String {
    undecorated(without_remark(argument))
}

fn new_file(body: &[&str]) -> Result<Action, Fault> {
    let mut file = NewFile::default();
    for &line in body.iter().filter(|line| line.trim_end() != END_OF_FILE && !starts_hunk(line)) {
        match line.strip_prefix('+') {
            Some(code) => file.lines.push(code.to_owned()),
            None if is_blank(line) => file.lines.push(String::new()),
            None => return Err(Fault::new("Each line after `*** Add File:` must start with `+`.")),
        }
    }
    Ok(Action::Create(file))
}

/// Adds the hunks of one file, and gives its path. Several `@@` lines in a row lead down to one hunk.
fn add_hunks(name: &str, body: &[&str], reply: &mut Reply) -> String {
    let path = path_in(name);
    for lines in body.chunk_by(|line, next| starts_hunk(line) || !starts_hunk(next)) {
        let (headers, rows) = lines.split_at(lines.iter().take_while(|line| starts_hunk(line)).count());
        let mut hunk = Hunk::default();
        for header in headers {
            let heading = header.rsplit("@@").next().unwrap_or_default().trim();
            if !heading.is_empty() {
                hunk.headings.push(heading.to_owned());
            }
        }
        let mut is_at_end = false;
        for row in without_empty_ends(rows) {
            if row.trim_end() == END_OF_FILE {
                is_at_end = true;
            } else {
                hunk.push_diff_line(row);
            }
        }
        if is_at_end && hunk.old.is_empty() {
            reply.edits.push(Edit::new(&path, Action::Append(hunk.new)));
        } else if hunk.old != hunk.new {
            reply.edits.push(Edit::new(&path, Action::Replace(hunk)));
        }
    }
    path
}
