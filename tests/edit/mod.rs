//! `apply` and the library's `Editor`.

mod blocks;
mod command;
mod files;
mod hidden;
mod matching;
mod promise;
mod replies;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use codebale::edit::{Editor, Plan};
use codebale::{Error, Options};

use crate::pack::random::options;
use crate::support::Tree;

/// It is redacted wherever it is given to a name such as `password`.
const SECRET: &str = "x7Kq92mfZp4Lw8Rt";

fn editor(tree: &Tree) -> Editor {
    editor_with(tree, options(tree))
}

fn editor_with(tree: &Tree, options: Options) -> Editor {
    Editor::new(options, tree.outside("state")).unwrap()
}

/// Every file of a folder, with its bytes.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap() {
        let entry = entry.unwrap();
        let name = PathBuf::from(entry.file_name());
        if entry.file_type().unwrap().is_dir() {
            files.extend(contents(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap_or_default());
        }
    }
    files
}

fn texts(tree: &Tree) -> BTreeMap<PathBuf, String> {
    contents(&tree.root).into_iter().map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into())).collect()
}

/// A SEARCH/REPLACE block under its path. Each half ends in a newline, or is empty.
fn edit(path: &str, old: &str, new: &str) -> String {
    format!("{path}\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n")
}

#[track_caller]
fn apply(tree: &Tree, reply: &str) -> Plan {
    let editor = editor(tree);
    let plan = editor.plan(reply).unwrap_or_else(|error| panic!("{reply}\n{error}"));
    editor.apply(&plan).unwrap();
    plan
}

/// The reply turns one fixture into the other, changes nothing the second time, and can be undone.
#[track_caller]
fn check(before: &str, reply: &str, after: &str) {
    let tree = Tree::new(before);
    let plan = apply(&tree, reply);
    assert_eq!(texts(&tree), texts(&Tree::new(after)), "{reply}");
    assert_eq!(apply(&tree, reply).paths().len(), 0);
    if plan.paths().len() > 0 {
        editor(&tree).undo().unwrap();
        assert_eq!(texts(&tree), texts(&Tree::new(before)));
    }
}

/// As [`check`], for one edit of one file. The edit is also known to be there with no record of having been made.
#[track_caller]
fn check_edit(path: &str, before: &str, old: &str, new: &str, after: &str) {
    let reply = edit(path, old, new);
    let after = format!("//- {path}\n{after}");
    check(&format!("//- {path}\n{before}"), &reply, &after);
    check(&after, &reply, &after);
}

#[track_caller]
fn refusal_in(tree: &Tree, reply: &str) -> String {
    match editor(tree).plan(reply) {
        Err(Error::ReplyRefused(message)) => message,
        Err(error) => panic!("{error}"),
        Ok(plan) => panic!("{reply}\nis not refused:\n{}", plan.diff()),
    }
}

#[track_caller]
fn check_refused(before: &str, reply: &str, reason: &str) {
    let message = refusal_in(&Tree::new(before), reply);
    assert!(message.contains(reason) && !message.contains(SECRET), "{reply}\n{message}");
}

fn warnings(plan: &Plan) -> Vec<String> {
    plan.warnings().iter().map(ToString::to_string).collect()
}
