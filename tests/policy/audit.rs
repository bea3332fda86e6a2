//! `codebale audit` on a tree.

use serde_json::{Value, json};

use crate::support::Tree;

const TOKEN: [&str; 2] = ["ghp_", "Zk3vQ8mB1xT7rL5nW2yH9cJ4dF6gS0aPuE1o"];

fn tree() -> Tree {
    let tree = Tree::new("//- .gitignore\n/.env\n//- .env\nA=1\n//- deploy/.env\nA=1\n");
    tree.write("app/run.py", format!("from os import system\n\n# x = compute(1)\nsystem('{}')\n", TOKEN.concat()));
    tree.write("app/many.py", (0..4).map(|n| format!("def f{n}():\n    pass\n")).collect::<String>());
    tree
}

#[test]
fn every_kind_of_finding_has_its_line() {
    let tree = tree();
    let report: Value = serde_json::from_str(&tree.stdout(&["audit", "--json", "--max-tools", "2"])).unwrap();
    assert_eq!(report["over_limit"][0]["passes"], json!(["tools"]));
    let split = &report["over_limit"][0]["splits"][0];
    assert_eq!((&split["line"], &split["definition"]), (&json!(5), &json!("f2")));
    assert_eq!(
        report["stale_comments"],
        json!([{"path": "app/run.py", "lines": [3, 3], "reason": "commented-out-code"}])
    );
    assert_eq!(report["risky_calls"], json!([{"path": "app/run.py", "line": 4, "call": "os.system"}]));
    let secrets = json!([
        {"path": "app/run.py", "line": 4, "kind": "github-token"},
        {"path": "deploy/.env", "line": 1, "kind": "secret-file"},
    ]);
    assert_eq!(report["secrets"], secrets);
    let tokens: u64 = report["files"].as_array().unwrap().iter().map(|file| file["tokens"].as_u64().unwrap()).sum();
    assert_eq!(report["folders"][0], json!({"path": "", "tokens": tokens, "tools": 4}));
}

#[test]
fn the_report_draws_the_tree_and_holds_no_secret() {
    let text = tree().stdout(&["audit", "--max-tools", "2", "--no-redact", "--top", "2"]);
    for expected in
        ["█  .\n", "├─ app/\n", "│  └─ … 1 more\n", "4 tools; split at line 5 (f2)", "app/run.py:4  github-token"]
    {
        assert!(text.contains(expected), "{expected} in {text}");
    }
    assert!(!text.contains(TOKEN[1]));
}

#[test]
fn check_fails_on_the_chosen_kinds() {
    let tree = tree();
    let status = |args: &[&str]| tree.run(&[&["audit"], args].concat()).status;
    assert_eq!([status(&["--check"]), status(&["--check=limits"]), status(&["--check=limits,secrets"])], [1, 0, 1]);
    assert_eq!(status(&["--check", "app/many.py"]), 0);
    assert!(!tree.root.join("codebale-out").exists());
}

#[test]
fn the_counting_flags_hold_for_a_server_too() {
    let tree = Tree::new("//- tools.json\n[{\"name\": \"a\"}, {\"name\": \"b\"}]");
    let report = tree.stdout(&["audit", "--mcp", "tools.json", "--max-tools", "1", "--encoding", "cl100k_base"]);
    assert!(report.contains("rule of thumb 1;") && report.contains("cl100k_base"), "{report}");
    assert!(tree.stdout(&["audit", "--mcp", "tools.json", "--model", "claude-opus-5"]).contains("an estimate"));
    assert_eq!(tree.run(&["audit", "--mcp", "tools.json", "--stale-after", "2"]).status, 2);
}
