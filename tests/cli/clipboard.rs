//! `--copy`, with stand-ins for the system's programs.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::PROJECT;
use crate::support::{Run, Tree};

/// Runs codebale with only these programs, each a line of shell, on its path.
pub fn run_with(tree: &Tree, programs: &[(&str, &str)], args: &[&str]) -> Run {
    let folder = tree.outside("programs");
    fs::create_dir_all(&folder).unwrap();
    for (name, script) in programs {
        fs::write(folder.join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(folder.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    tree.command(args).env("PATH", folder).env_remove("SSH_TTY").env_remove("SSH_CONNECTION").output().unwrap().into()
}

#[test]
fn the_first_program_that_works_gets_the_text() {
    let (tree, programs) = (Tree::new(PROJECT), [("wl-copy", "exit 1"), ("xclip", "/bin/cat > ../copied")]);
    let run = run_with(&tree, &programs, &["pack", "--copy", "--prompt", "Why?"]);
    assert!(run.stderr.contains("Copied 1 chunk to the clipboard"), "{}", run.stderr);
    assert_eq!(tree.read("../copied"), tree.stdout(&["show", "1"]));
    run_with(&tree, &programs, &["show", "1", "--copy", "--prompt", "How?"]);
    assert!(tree.read("../copied").ends_with("\nHow?\n"));
}

#[test]
fn no_clipboard_is_only_a_warning() {
    let run = run_with(&Tree::new(PROJECT), &[], &["pack", "--copy", "--stdout"]);
    assert_eq!(run.status, 0);
    assert!(run.stdout.contains("app body") && run.stderr.contains("warning: nothing was copied"));
}

#[test]
fn clip_exe_gets_utf16_with_no_byte_order_mark() {
    let tree = Tree::new("//- a.txt\nnaïve 日本\n");
    run_with(&tree, &[("clip.exe", "/bin/cat > ../copied")], &["pack", "--copy"]);
    let expected: Vec<u8> = tree.stdout(&["show", "1"]).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(fs::read(tree.outside("copied")).unwrap(), expected);
}
