//! `audit --mcp -- CMD`, against `server.py`.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Run, Tree};

const SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/agent/server.py");

/// Audits the server, and checks that neither it nor its child is left running.
#[track_caller]
fn audit(mode: &str, flags: &[&str]) -> Run {
    let tree = Tree::new("");
    let run = tree.run(&[&["audit"], flags, &["--mcp", "--", "python3", SERVER, mode]].concat());
    assert_stopped(&tree);
    run
}

#[track_caller]
fn assert_stopped(tree: &Tree) {
    let is_stopped = || {
        let states = tree.program("ps").args(["-o", "stat=", "-p", &tree.read("pids")]).output().unwrap();
        Run::from(states).stdout.split_whitespace().all(|state| state.starts_with('Z'))
    };
    assert!(eventually(is_stopped), "the server or its child still runs");
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..500).any(|_| {
        sleep(Duration::from_millis(20));
        condition()
    })
}

#[track_caller]
fn assert_fails(mode: &str, flags: &[&str], expected: &str) {
    let run = audit(mode, flags);
    assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{}", run.stderr);
    assert!(run.stderr.contains(expected) && run.stderr.len() < 2000, "{mode}: {}", run.stderr);
}

#[test]
fn sixty_paged_tools_are_audited_in_either_lifecycle() {
    for mode in ["paged", "stateless"] {
        let run = audit(mode, &["--json", "--check"]);
        assert_eq!(run.status, 1, "{mode}: {}", run.stderr);
        let report: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(report["tool_count"], 60);
        assert_eq!(report["instructions"]["length"], 13);
        assert_eq!(report["tools"][59]["length"], 7);
        let cuts = report["cuts"].as_array().unwrap().iter();
        let cuts: Value = cuts.map(|cut| json!([cut["tool"], cut["length"], cut["cap"], cut["lost_names"]])).collect();
        assert_eq!(cuts, json!([["tool_57", 9000, 2048, ["flush_ledger"]], ["tool_57", 9000, 4096, ["flush_ledger"]]]));
        assert_eq!(super::audit::kinds(&report), ["too-many-tools", "cut"]);
    }
}

#[test]
fn a_server_that_hangs_times_out() {
    assert_fails("hang", &["--timeout", "3"], "timed out");
}

#[test]
fn a_server_that_floods_its_log_times_out() {
    assert_fails("flood-log", &["--timeout", "3"], "retrying");
}

#[test]
fn a_server_that_floods_is_stopped() {
    for mode in ["flood-line", "flood-text", "flood-notices", "flood-pings"] {
        assert_fails(mode, &[], "flooded");
    }
}

#[test]
fn endless_pages_are_an_error() {
    assert_fails("loop", &[], "same cursor twice");
}

#[test]
fn a_crash_is_explained_without_driving_the_terminal() {
    assert_fails("crash", &[], "(exit status: 1); its standard error ends: no API key \\u{1b}[2J");
}

#[test]
fn a_missing_program_is_named() {
    let run = Tree::new("").run(&["audit", "--mcp", "--", "./absent"]);
    assert!(run.status == 2 && run.stderr.contains("cannot start \"./absent\""), "{}", run.stderr);
}

#[test]
fn an_interrupt_stops_the_server_too() {
    let tree = Tree::new("");
    let mut command = tree.program(env!("CARGO_BIN_EXE_codebale"));
    let audit =
        command.args(["audit", "--mcp", "--", "python3", SERVER, "hang"]).stderr(Stdio::piped()).spawn().unwrap();
    assert!(eventually(|| tree.root.join("pids").exists()));
    tree.program("sh").args(["-c", &format!("kill -INT {}", audit.id())]).status().unwrap();
    assert!(Run::from(audit.wait_with_output().unwrap()).stderr.contains("interrupted"));
    assert_stopped(&tree);
}
