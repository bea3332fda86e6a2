//! `pack --remote`, on local repositories.

use std::fs;

use super::{PROJECT, commit, manifest};
use crate::support::{Run, Tree};

/// A repository whose `stage` file says which commit it is, and its URL.
fn origin() -> (Tree, String) {
    origin_with_hash("sha1")
}

fn origin_with_hash(hash: &str) -> (Tree, String) {
    let origin = Tree::new(PROJECT);
    origin.git(&["init", "--initial-branch=main", &format!("--object-format={hash}")]);
    origin.write("codebale.toml", "exclude = ['stage']");
    for stage in ["tagged", "unnamed", "branched", "latest"] {
        origin.write("stage", format!("stage {stage}\n"));
        commit(&origin, &format!("Reach {stage}"));
    }
    origin.git(&["tag", "--annotate", "--message=One", "v1", "HEAD~3"]);
    origin.git(&["branch", "side", "HEAD~1"]);
    let url = format!("file://{}", dunce::simplified(&origin.root).display());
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
fn a_sha_256_repository_is_packed() {
    let (origin, url) = origin_with_hash("sha256");
    let user = Tree::new("");
    let hash = origin.git(&["rev-parse", "HEAD~2"]);
    for protocol in [0, 2] {
        user.write("../home/.gitconfig", format!("[protocol]\nversion = {protocol}\n"));
        for (revision, stage) in [("HEAD", "latest"), (hash.trim(), "unnamed"), (&hash[..8], "unnamed")] {
            let run = pack(&user, &["--remote", &url, "--ref", revision, "--stdout"]);
            assert!(run.stdout.contains(&format!("stage {stage}\n")), "{revision}: {}", run.stderr);
        }
    }
}

/// A user whose git finds `origin` at this address. Every other web address leads to a folder that does not exist.
fn user_with_host(origin: &Tree, address: &str) -> Tree {
    let user = Tree::new("");
    let hosts = dunce::simplified(&user.outside("hosts")).display().to_string();
    origin.git(&["clone", "--quiet", "--bare", ".", &format!("{hosts}/{address}.git")]);
    user.write("../home/.gitconfig", format!("[url {:?}]\ninsteadOf = https://\n", format!("file://{hosts}/")));
    user
}

#[test]
fn the_url_of_a_page_names_a_revision_and_a_path() {
    let (origin, _) = origin();
    origin.git(&["checkout", "--quiet", "-b", "fix/long/name"]);
    origin.write("a folder/@scope/src/inner.txt", "inner text\n");
    origin.write("a folder/other.txt", "other text\n");
    commit(&origin, "Add a folder");
    origin.git(&["tag", "fix"]);
    origin.git(&["checkout", "--quiet", "main"]);
    let hash = origin.git(&["rev-parse", "HEAD~2"]);
    let user = user_with_host(&origin, "host.invalid/owner/name");
    for (page, present, absent) in [
        ("?tab=readme-ov-file#usage", "stage latest", "inner text"),
        ("/tree/side", "stage branched", "stage latest"),
        ("/tree/main/tests/", "test body", "stage"),
        ("/tree/fix/long/name/a%20folder", "other text", "stage"),
        ("/tree/fix/a%20folder/@scope/src", "inner text", "other text"),
        ("/-/tree/fix/long/name/a%20folder?ref_type=heads", "inner text", "stage"),
        ("/blob/v1/stage#L1", "stage tagged", "test body"),
        ("/-/blob/side/stage", "stage branched", "test body"),
        ("/src/branch/side/stage", "stage branched", "test body"),
        (&format!("/tree/{}/stage", hash.trim()), "stage unnamed", "test body"),
    ] {
        let run = pack(&user, &["--remote", &format!("https://host.invalid/owner/name{page}"), "--stdout"]);
        assert!(run.stdout.contains(present) && !run.stdout.contains(absent), "{page}: {}{}", run.stdout, run.stderr);
    }
    for (page, phrase) in [
        ("name/tree/absent/tests", "could not get absent of https://host.invalid/owner/name"),
        ("name/tree/main/absent", "absent is not in"),
        ("name/tree/main/%2E%2E", "is not in"),
        ("absent/tree/main", "could not get https://host.invalid/owner/absent:"),
    ] {
        let run = pack(&user, &["--remote", &format!("https://host.invalid/owner/{page}")]);
        assert!(run.status == 2 && run.stderr.contains(phrase), "{page}: {}", run.stderr);
    }
}

#[test]
fn a_repository_whose_path_looks_like_a_page_is_packed() {
    let (origin, _) = origin();
    let user = user_with_host(&origin, "host.invalid/group/src/tree/name");
    for (page, stage) in [("", "stage latest"), ("/-/tree/side", "stage branched")] {
        let run = pack(&user, &["--remote", &format!("https://host.invalid/group/src/tree/name{page}"), "--stdout"]);
        assert!(run.stdout.contains(stage), "{page}: {}", run.stderr);
    }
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
    origin.write("long.md", "More than a pipe holds.\n".repeat(10_000));
    commit(&origin, "Grow");
    let mut run =
        super::Running(command(&user, &["--remote", &url, "--stdout"]).stdout(Stdio::piped()).spawn().unwrap());
    run.0.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    user.program("sh").args(["-c", &format!("kill -INT {}", run.0.id())]).status().unwrap();
    assert!(!run.0.wait().unwrap().success());
    assert_nothing_is_left(&user);
}
