//! `pack --remote`, on local repositories.

use std::fs;

use super::{PROJECT, commit, manifest};
use crate::support::{Run, Tree};

/// A repository whose `stage` file says which commit it is, and its URL.
fn origin() -> (Tree, String) {
    let origin = Tree::new(PROJECT);
    origin.git(&["init", "--initial-branch=main"]);
    origin.write("codebale.toml", "exclude = ['stage']");
    for stage in ["tagged", "unnamed", "branched", "latest"] {
        origin.write("stage", format!("stage {stage}\n"));
        commit(&origin, &format!("Reach {stage}"));
    }
    origin.git(&["tag", "--annotate", "--message=One", "v1", "HEAD~3"]);
    origin.git(&["branch", "side", "HEAD~1"]);
    let url = format!("file://{}", origin.root.display().to_string().trim_start_matches(r"\\?\"));
    (origin, url)
}

fn command(user: &Tree, flags: &[&str]) -> std::process::Command {
    let temporary = user.outside("temporary");
    fs::create_dir_all(&temporary).unwrap();
    let mut command = user.program(env!("CARGO_BIN_EXE_codebale"));
    command.arg("pack").args(flags).env("TMPDIR", &temporary).env("TMP", &temporary);
    command
}

#[track_caller]
fn assert_nothing_is_left(user: &Tree) {
    assert_eq!(fs::read_dir(user.outside("temporary")).unwrap().count(), 0);
    assert!(!user.outside("home/cache").exists());
}

#[track_caller]
fn pack(user: &Tree, flags: &[&str]) -> Run {
    let run = command(user, flags).output().unwrap().into();
    assert_nothing_is_left(user);
    run
}

#[test]
fn a_branch_a_tag_or_a_commit_is_packed() {
    let ((origin, url), user) = (origin(), Tree::new(""));
    let hash = origin.git(&["rev-parse", "HEAD~2"]);
    for (revision, stage) in
        [("HEAD", "latest"), ("side", "branched"), ("v1", "tagged"), (hash.trim(), "unnamed"), (&hash[..8], "unnamed")]
    {
        let run = pack(&user, &["--remote", &url, "--ref", revision, "--stdout"]);
        assert!(run.stdout.contains(&format!("stage {stage}\n")), "{revision}: {}", run.stderr);
    }
    let part = pack(&user, &["--remote", &url, "tests", "--stdout"]).stdout;
    assert!(part.contains("test body") && !part.contains("app body"));
    let history = pack(&user, &["--remote", &url, "--commits", "2", "--stdout"]).stdout;
    assert!(history.contains("Reach branched") && !history.contains("Reach unnamed"));
}

#[test]
fn the_pack_stands_without_its_sources() {
    let ((origin, url), user) = (origin(), Tree::new("//- unrelated.py\npass\n"));
    pack(&user, &["--remote", &url]);
    let first = manifest(&user);
    assert_eq!(first["remote"], format!("{url} at {}", origin.git(&["rev-parse", "HEAD"]).trim()));
    let (verified, shown) = (user.run(&["verify"]), user.run(&["show", "1"]));
    assert_eq!((verified.status, shown.status, shown.stderr.as_str()), (0, 0, ""));
    assert!(verified.stderr.contains("sources were not checked"));
    pack(&user, &["--remote", &url]);
    assert_eq!(manifest(&user), first);
}

#[test]
fn bad_input_is_an_error_and_runs_nothing() {
    let ((_origin, url), user) = (origin(), Tree::new(""));
    user.write("../home/.gitconfig", "[protocol \"ext\"]\nallow = always\n");
    for (flags, phrase) in [
        (&["--remote=--upload-pack=touch ran"][..], "takes the URL"),
        (&["--remote", "ext::touch ran"], "not allowed"),
        (&["--remote", &url, "--ref=--upload-pack=touch ran"], "takes a branch"),
        (&["--remote", &url, "--ref", "absent"], "could not get absent"),
        (&["--remote", &url, "--ref", "abcdef12"], "could not get abcdef12"),
        (&["--remote", &url, ".."], "is not in"),
    ] {
        let run = pack(&user, flags);
        assert!(run.status == 2 && run.stderr.contains(phrase), "{flags:?}: {}", run.stderr);
    }
    assert_eq!(fs::read_dir(&user.root).unwrap().count(), 0);
}

#[test]
fn credentials_are_never_written() {
    let ((_origin, url), user) = (origin(), Tree::new(""));
    let private = "file://someone:hunter22@host/repository";
    user.write("../home/.gitconfig", format!("[url {url:?}]\ninsteadOf = {private}\n"));
    let packed = pack(&user, &["--remote", private]);
    let failed = pack(&user, &["--remote", "file://someone:hunter22@host/absent?token=hunter22"]);
    assert_eq!((packed.status, failed.status), (0, 2));
    for text in [packed.stderr, failed.stderr, manifest(&user).to_string()] {
        assert!(text.contains("file://host/") && !text.contains("hunter22"), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_no_clone() {
    use std::io::Read;
    use std::process::Stdio;

    let ((origin, url), user) = (origin(), Tree::new(""));
    origin.write("long.txt", "More than a pipe holds.\n".repeat(10_000));
    commit(&origin, "Grow");
    let mut run =
        super::Running(command(&user, &["--remote", &url, "--stdout"]).stdout(Stdio::piped()).spawn().unwrap());
    run.0.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    user.program("sh").args(["-c", &format!("kill -INT {}", run.0.id())]).status().unwrap();
    assert!(!run.0.wait().unwrap().success());
    assert_nothing_is_left(&user);
}
