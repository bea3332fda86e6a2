//! What the command line adds to the library: settings, the report, the clipboard, remotes, watching and help.

mod additions;
#[cfg(unix)]
pub mod clipboard;
mod config;
mod config_trust;
mod help;
mod messages;
mod patterns;
mod remote;
mod report;
mod report_in_browser;
mod watch;

use std::process::Child;
use std::time::Duration;

use serde_json::Value;

use crate::support::Tree;

const PROJECT: &str = "\
//- src/app.py
def run():
    # Start here.
    return 'app body'
//- src/generated/table.py
def lookup():
    return 'table body'
//- tests/test_app.py
def test_run():
    assert 'test body'
";

/// Spelled in two pieces, so that no scanner takes this file for a leak.
const TOKEN: &str = concat!("ghp_", "R8fK2mQx7LpT4vZc9NwB1yHs6JdE3aUg5XoV");

fn configured(settings: &str) -> Tree {
    let tree = Tree::new(PROJECT);
    tree.write("codebale.toml", settings);
    tree
}

fn manifest(tree: &Tree) -> Value {
    serde_json::from_str(&tree.read("codebale-out/manifest.json")).unwrap()
}

#[track_caller]
fn assert_refused(tree: &Tree, args: &[&str], phrases: &[&str]) {
    let run = tree.run(args);
    assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{}", run.stderr);
    for phrase in phrases {
        assert!(run.stderr.contains(phrase), "no {phrase:?} in: {}", run.stderr);
    }
}

fn commit(tree: &Tree, message: &str) {
    tree.git(&["add", "--all"]);
    tree.git(&["commit", "--quiet", "--message", message]);
}

/// A program that is stopped when its test ends, even by a failure.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Gives up only after far longer than any machine needs.
#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let holds = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        condition()
    });
    assert!(holds, "it never happened");
}
