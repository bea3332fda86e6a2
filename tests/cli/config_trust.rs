//! A tree's own `codebale.toml` may be a stranger's.

use std::fs;

use super::{TOKEN, assert_refused, configured};

#[test]
fn it_cannot_let_secrets_through_or_start_anything() {
    for setting in [
        "no-redact = true",
        "redact = false",
        "keep = [\"secret-file\"]",
        "keep = \"lock-file,ignored\"",
        "keep = [\"version-control\"]",
        "copy = true",
        "remote = \"file:///nowhere\"",
        "query-file = \"notes\"",
        "conversation = \"notes\"",
        "config = \"other.toml\"",
    ] {
        assert_refused(&configured(setting), &["pack"], &["codebale.toml:1: ", "type"]);
    }
}

#[test]
fn it_cannot_include_what_is_ignored_or_secret() {
    let tree = configured("include = [\".env\", \"private.txt\", \"app.py\"]\nheader = \"--no-redact\"\n");
    tree.write(".env", "PLACE=hidden\n");
    tree.write("private.txt", "hidden\n");
    tree.write(".gitignore", "private.txt\n");
    let pack = tree.stdout(&["pack", "--stdout"]);
    assert!(pack.contains("> --no-redact") && !pack.contains("hidden"));
}

#[test]
fn it_writes_only_inside_its_tree() {
    let tree = configured("");
    let outside = tree.outside("elsewhere");
    fs::create_dir(&outside).unwrap();
    let mut places = vec!["../elsewhere", "src/../../elsewhere", ".git/hooks", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, tree.root.join("link")).unwrap();
        places.push("link");
    }
    for place in places {
        for setting in [format!("output = '{place}'"), format!("report = '{place}/report.html'")] {
            tree.write("codebale.toml", setting);
            assert_refused(&tree, &["pack"], &["codebale.toml:1: ", "inside the tree"]);
            assert_refused(&tree, &["pack", "src", "--config", "codebale.toml"], &["inside the tree"]);
        }
    }
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 0);
    tree.write("codebale.toml", "output = 'build/pack'\nreport = 'build/pack.html'");
    tree.stdout(&["pack"]);
    assert!(tree.root.join("build/pack/index.md").exists() && tree.root.join("build/pack.html").exists());
}

#[test]
fn its_prompt_file_is_one_that_could_be_packed_and_is_redacted() {
    let tree = configured("");
    let outside = tree.outside("notes.md");
    fs::write(&outside, "hidden").unwrap();
    for name in [".env", "private.md", ".git/config"] {
        tree.write(name, "# hidden");
    }
    tree.write(".gitignore", "private.md\n");
    let mut files = vec!["../notes.md", outside.to_str().unwrap(), ".env", "private.md", ".git/config", "-"];
    #[cfg(unix)]
    for (link, target) in [("out.md", "../notes.md"), ("env.md", ".env")] {
        std::os::unix::fs::symlink(target, tree.root.join(link)).unwrap();
        files.push(link);
    }
    for file in files {
        tree.write("codebale.toml", format!("prompt-file = '{file}'"));
        assert_refused(&tree, &["pack", "--stdout"], &["codebale.toml:1: ", "neither ignored nor secret"]);
    }
    tree.write("codebale.toml", "prompt-file = 'ask.md'");
    tree.write("ask.md", format!("\u{FEFF}Why does\r\n{TOKEN} fail?\r\n"));
    assert!(tree.stdout(&["pack", "--stdout"]).ends_with(".\n\nWhy does\n[REDACTED:github-token] fail?\n"));
}

#[cfg(unix)]
#[test]
fn it_is_not_read_through_a_link_out_of_the_tree() {
    let tree = crate::support::Tree::new(super::PROJECT);
    fs::write(tree.outside("other.toml"), "header = 'hidden'").unwrap();
    std::os::unix::fs::symlink("../other.toml", tree.root.join("codebale.toml")).unwrap();
    assert_refused(&tree, &["pack", "--stdout"], &["links out of its tree"]);
}

#[test]
fn a_file_that_the_user_keeps_elsewhere_reaches_further() {
    let tree = configured("header = 'of the tree'");
    fs::write(tree.outside("mine.toml"), "prompt-file = 'ask.md'\noutput = 'packs'\nexclude = '*.toml'").unwrap();
    fs::write(tree.outside("ask.md"), "My question").unwrap();
    tree.stdout(&["pack", "--config", "../mine.toml"]);
    let chunk = tree.stdout(&["show", "1", "--from", "../packs"]);
    assert!(chunk.ends_with("My question\n") && !chunk.contains("of the tree"));
}
