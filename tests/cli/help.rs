//! Finding one's way: help, the manual, other tools' flags, colour and the summary.

use serde_json::Value;

use super::{PROJECT, assert_refused, manifest};
use crate::support::Tree;

#[test]
fn help_leads_with_examples() {
    for args in [&["--help"][..], &["pack", "--help"]] {
        let help = Tree::new("").stdout(args);
        assert!(help.find("Examples:").unwrap() < help.find("Usage:").unwrap());
    }
}

#[test]
fn a_missing_command_is_pointed_out() {
    let tree = Tree::new(PROJECT);
    assert_refused(&tree, &[], &["codebale pack"]);
    assert_refused(&tree, &["."], &["codebale pack ."]);
    assert_refused(&tree, &["--copy"], &["codebale pack --copy"]);
    assert_refused(&tree, &["pakc"], &["'pack'"]);
}

#[test]
fn completions_and_the_manual_know_the_flags() {
    let tree = Tree::new("");
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(tree.stdout(&["completions", shell]).contains("max-tokens"), "{shell}");
    }
    let manual = tree.stdout(&["man"]);
    assert!(manual.contains(".TH codebale 1") && manual.contains(r"\-\-max\-tokens"));
}

#[test]
fn the_flags_of_repomix_are_aliases() {
    let tree = Tree::new(PROJECT);
    let pack = |flags: &[&str]| tree.stdout(&[&["pack", "--stdout"], flags].concat());
    for (alias, own) in [
        (&["--style", "xml"][..], &["--format", "xml"][..]),
        (&["--ignore", "tests, table.py"], &["--exclude", "tests", "--exclude", "table.py"]),
        (&["--compress"], &["--detail", "signatures"]),
        (&["--remove-comments"], &["--comments", "none"]),
    ] {
        assert_eq!(pack(alias), pack(own));
        assert_ne!(pack(alias), pack(&[]));
    }
}

#[test]
fn colour_is_for_terminals_and_no_color_turns_it_off() {
    let tree = Tree::new(PROJECT);
    let is_coloured = |variables: &[&str]| {
        let mut command = tree.command(&["pack"]);
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().map(|name| (name, "1")));
        command.output().unwrap().stderr.contains(&0x1B)
    };
    assert!(!is_coloured(&[]) && is_coloured(&["CLICOLOR_FORCE"]) && !is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn the_summary_comes_as_json() {
    let tree = Tree::new(PROJECT);
    tree.write("logo.png", b"\x89PNG\0");
    let summary: Value = serde_json::from_str(&tree.stdout(&["pack", "--json"])).unwrap();
    assert_eq!((&summary["files"], &summary["skipped"]["binary"]), (&3.into(), &1.into()));
    assert_eq!(summary["tokens"], manifest(&tree)["chunks"][0]["tokens"]);
}
