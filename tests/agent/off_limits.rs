//! What the user has put off limits stays so, for the server and for the hook.

use serde_json::json;

use super::hook::functions;
use super::mcp::Client;
use crate::support::{Run, Tree};

const PROJECT_SETTINGS: &str = ".claude/settings.json";
const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
const USER_SETTINGS: &str = "../home/.claude/settings.json";
const FILES: [&str; 5] = ["a.py", "app/[id].py", "lib/private/c.py", "lib/z.py", "private/b.py"];

/// Every file of [`FILES`] is large for [`hook_answers`], and holds the word `marker`.
fn tree() -> Tree {
    let tree = Tree::new("");
    for path in FILES {
        tree.write(path, "def marker():\n    pass\n");
    }
    tree
}

fn deny(tree: &Tree, settings: &str, rules: &[&str]) {
    tree.write(settings, json!({"model": "x", "permissions": {"allow": ["Read"], "deny": rules}}).to_string());
}

fn commit(tree: &Tree) {
    tree.git(&["init", "-q"]);
    tree.git(&["add", "--all"]);
    tree.git(&["commit", "-q", "-m", "change"]);
}

fn event(tree: &Tree, cwd: &str, path: &str) -> String {
    let cwd = tree.root.join(cwd);
    json!({"cwd": cwd, "tool_name": "Read", "tool_input": {"file_path": cwd.join(path)}}).to_string()
}

/// Whether the hook says anything of this file, when Claude Code was started in the tree and is now in `cwd`.
#[track_caller]
fn hook_answers(tree: &Tree, cwd: &str, path: &str) -> bool {
    let mut hook = tree.command(&["hook", "--max-lines", "1"]);
    let run =
        Run::from(hook.env("CLAUDE_PROJECT_DIR", &tree.root).write_stdin(event(tree, cwd, path)).output().unwrap());
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    !run.stdout.is_empty()
}

/// Those of [`FILES`] that the server hides. The hook must hide the same ones.
#[track_caller]
fn hidden(tree: &Tree, client: &mut Client) -> Vec<&'static str> {
    let hits = client.call("search", json!({"query": "marker", "limit": 20})).unwrap_or_default();
    let is_hit = |path: &str| hits.lines().any(|line| line.starts_with(&format!("{path}:")));
    let by_server: Vec<&str> = FILES.into_iter().filter(|path| !is_hit(path)).collect();
    let by_hook: Vec<&str> = FILES.into_iter().filter(|path| !hook_answers(tree, ".", path)).collect();
    assert_eq!(by_server, by_hook, "{hits}");
    by_server
}

#[test]
fn each_form_of_a_read_rule_hides_its_files_from_the_next_call_on() {
    let tree = tree();
    let both_private = ["lib/private/c.py", "private/b.py"];
    let cases: &[(&[&str], &[&str])] = &[
        (&["Read(./private/**)"], &both_private),
        (&["Read(private)"], &both_private),
        (&["Read(**/PRIVATE/*.py)"], &both_private),
        (&["Read(/private/**)"], &["private/b.py"]),
        (&["Read(lib/private/**)"], &["lib/private/c.py"]),
        (&["Read(z.py)"], &["lib/z.py"]),
        (&["Read(//**/z.py)"], &["lib/z.py"]),
        (&["Read(./app/[id].py)"], &["app/[id].py"]),
        (&["Read(?.py)", "Read(!z.py)", "Read(!a.py)"], &both_private),
        (&["Read(private/**)", "Read(!b.py)"], &both_private),
        (&["Read(/a.py)", "Read(!a.py)"], &["a.py"]),
        (&["Read"], &FILES),
        (&["Read(*)"], &FILES),
        (&["Edit(a.py)", "Bash(cat *)", "ReadMcpResourceTool", "Read(~/a.py)", "Read(//a.py)"], &[]),
    ];
    let mut client = Client::initialized(&tree, &[]);
    for (rules, expected) in cases {
        deny(&tree, PROJECT_SETTINGS, rules);
        assert_eq!(hidden(&tree, &mut client), *expected, "{rules:?}");
    }
}

#[test]
fn the_project_local_and_user_settings_add_up_however_they_were_saved() {
    let tree = tree();
    deny(&tree, USER_SETTINGS, &["Read(z.py)", "Read(/private/**)"]);
    deny(&tree, PROJECT_SETTINGS, &["Read(a.py)", "Read(!z.py)"]);
    deny(&tree, LOCAL_SETTINGS, &["Read(/app)", "Read(!a.py)"]);
    tree.write(PROJECT_SETTINGS, format!("\u{FEFF}{}\r\n", tree.read(PROJECT_SETTINGS)));
    let wide = format!("\u{FEFF}{}", tree.read(LOCAL_SETTINGS));
    tree.write(LOCAL_SETTINGS, wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(hidden(&tree, &mut Client::initialized(&tree, &[])), ["a.py", "app/[id].py", "lib/z.py"]);

    let hits = Client::initialized(&tree, &["lib"]).call("search", json!({"query": "marker"})).unwrap();
    assert!(hits.contains("c.py") && !hits.contains("z.py"), "{hits}");
    assert!(tree.stdout(&["pack", "--stdout"]).contains("z.py"), "the rules are for agents, not for packs");
}

#[cfg(unix)]
#[test]
fn rules_start_from_the_home_folder_or_the_file_system() {
    let tree = tree();
    let absolute = format!("Read(/{}/lib/**)", tree.root.display());
    deny(&tree, "../.claude/settings.json", &["Read(~/tree/a.py)", &absolute]);
    for (path, is_shown) in [("a.py", false), ("lib/z.py", false), ("private/b.py", true)] {
        let mut hook = tree.command(&["hook", "--max-lines", "1"]);
        hook.env_remove("CLAUDE_CONFIG_DIR").env("HOME", tree.root.parent().unwrap());
        let output = hook.write_stdin(event(&tree, ".", path)).output().unwrap();
        assert_eq!(!output.stdout.is_empty(), is_shown, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn a_rule_holds_for_a_link_and_for_its_target() {
    let tree = tree();
    for (link, target) in [("open.py", "private/b.py"), ("alias.hidden", "a.py"), ("shortcut", "lib")] {
        std::os::unix::fs::symlink(target, tree.root.join(link)).unwrap();
    }
    deny(&tree, PROJECT_SETTINGS, &["Read(/private/**)", "Read(*.hidden)", "Read(/shortcut/z.*)"]);
    let mut client = Client::initialized(&tree, &[]);
    assert_eq!(hidden(&tree, &mut client), ["lib/z.py", "private/b.py"]);
    for link in ["open.py", "alias.hidden", "shortcut/z.py"] {
        assert!(!hook_answers(&tree, ".", link), "{link}");
        assert!(
            client.call("read", json!({"target": format!("{link}:1-2")})).unwrap_err().contains("permissions.deny")
        );
        assert!(client.call("context", json!({"focus": link})).unwrap_err().contains("permissions.deny"));
    }
}

/// `rule` hides the folder `vault`. No answer may hold `hush`, which is in its files' text, or `hidden_word`.
#[track_caller]
fn check_no_route_shows(rule_file: &str, rule: &str, hidden_word: &str) {
    let tree = Tree::new(
        "//- main.py\nfrom vault.rates import margin\n\ndef total():\n    return margin(1)\n\
         //- vault/rates.py\ndef margin(hush):\n    return hush\n\ndef hush_rate():\n    pass\n\
         //- vault/named_file.py\nhush = 1\n//- vault/named_gone.py\nhush_gone = [1, 2, 3]\n",
    );
    commit(&tree);
    let mut client = Client::initialized(&tree, &[]);
    assert!(client.call("overview", json!({})).unwrap().contains("hush"));

    tree.write(rule_file, rule);
    tree.write("main.py", tree.read("main.py").replace("(1)", "(2)"));
    tree.write("vault/named_file.py", "hush = 2\n");
    tree.write("vault/named_new.py", "hush = 3\n");
    std::fs::remove_file(tree.root.join("vault/named_gone.py")).unwrap();
    let calls = [
        ("overview", json!({})),
        ("chunk", json!({"number": 1})),
        ("search", json!({"query": "margin rate"})),
        ("search", json!({"query": "h.sh", "regex": true})),
        ("read", json!({"target": "margin"})),
        ("read", json!({"target": "hash_rate"})),
        ("read", json!({"target": "namd_file.py"})),
        ("read", json!({"target": "vault"})),
        ("read", json!({"target": "vault/rates.py:1-2"})),
        ("context", json!({"focus": "total"})),
        ("context", json!({"query": "margin"})),
    ];
    let mut answers = Vec::new();
    for (name, arguments) in calls {
        answers.push(client.call(name, arguments));
    }
    let uncommitted = client.call("context", json!({"diff": "HEAD"})).unwrap();
    commit(&tree);
    let committed = client.call("context", json!({"diff": "HEAD~1...HEAD"})).unwrap();
    assert!(uncommitted.contains("margin(2)") && committed.contains("margin(2)"));
    let all = format!("{answers:?}{uncommitted}{committed}");
    assert!(!all.contains("hush") && !all.contains(hidden_word), "{all}");
}

#[test]
fn no_tool_shows_the_name_or_the_text_of_a_denied_file() {
    check_no_route_shows(PROJECT_SETTINGS, r#"{"permissions": {"deny": ["Read(./vault/**)"]}}"#, "named_");
}

#[test]
fn no_tool_shows_a_file_that_is_newly_excluded_or_ignored() {
    check_no_route_shows("codebale.toml", "exclude = ['vault/']\n", "named_");
    check_no_route_shows(".cursorignore", "vault/\n", "named_gone");
}

#[test]
fn codebale_toml_holds_as_it_is_at_the_time_of_the_call() {
    let tree = tree();
    tree.write("codebale.toml", "exclude = ['a.py']\n");
    let mut client = Client::initialized(&tree, &[]);
    assert_eq!(hidden(&tree, &mut client), ["a.py"]);
    tree.write("codebale.toml", "include = ['lib/', 'a.py']\nexclude = ['{private,other}/']\n");
    assert_eq!(hidden(&tree, &mut client), ["app/[id].py", "lib/private/c.py", "private/b.py"]);

    let utf16: Vec<u8> = "def marker():\n    pass\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    tree.write("a.py", utf16);
    tree.write("codebale.toml", "source-encoding = 'utf-16le'\n");
    assert_eq!(hidden(&tree, &mut client), [""; 0]);
    std::fs::remove_file(tree.root.join("codebale.toml")).unwrap();
    assert_eq!(hidden(&tree, &mut client), ["a.py"]);
}

#[test]
fn settings_that_cannot_be_read_hide_everything_until_they_are_mended() {
    let mistakes = [
        ("codebale.toml", "exclude = ['private/'", "codebale.toml:1"),
        ("codebale.toml", "exclud = ['private/']", "unknown key `exclud`"),
        (PROJECT_SETTINGS, r#"{"permissions": {"deny": ["Read(a.py)",]}}"#, "settings.json could not be read"),
        (LOCAL_SETTINGS, r#"{"permissions": {"deny": "Read(a.py)"}}"#, "settings.local.json could not be read"),
        (USER_SETTINGS, r#"{"permissions": {"deny": ["Read(a.py"]}}"#, "does not end in `)`"),
    ];
    for (file, text, cause) in mistakes {
        let tree = tree();
        tree.write(file, text);
        let mut client = Client::initialized(&tree, &[]);
        let message = client.call("overview", json!({})).unwrap_err();
        assert!(message.contains(cause), "{message}");
        assert!(!hook_answers(&tree, ".", "lib/z.py"));
        tree.write(file, "");
        assert_eq!(hidden(&tree, &mut client), [""; 0]);
    }
}

#[test]
fn the_hook_answers_in_a_work_tree_of_the_project_under_the_projects_rules() {
    let tree = tree();
    tree.write(".gitignore", ".claude/\nignored.py\n");
    commit(&tree);
    deny(&tree, LOCAL_SETTINGS, &["Read(/private/**)"]);
    tree.write("codebale.toml", "exclude = ['/lib/z.py']\n");
    tree.write(".aiignore", "/app/\n");
    for work_tree in [".claude/worktrees/fix", "../beside"] {
        tree.git(&["worktree", "add", "-q", work_tree]);
        tree.write(format!("{work_tree}/ignored.py"), functions(2));
        let shown: Vec<&str> = FILES.into_iter().filter(|path| hook_answers(&tree, work_tree, path)).collect();
        assert_eq!(shown, ["a.py", "lib/private/c.py"], "{work_tree}");
        assert!(!hook_answers(&tree, work_tree, "ignored.py"));

        let hits = Client::initialized(&tree, &[work_tree]).call("search", json!({"query": "marker"})).unwrap();
        assert!(hits.contains("a.py") && !hits.contains("b.py"), "{hits}");
    }
    assert!(!hook_answers(&tree, ".", "../beside/a.py"));
}

#[test]
fn a_relative_rule_also_starts_from_the_folder_that_the_agent_is_in() {
    let tree = tree();
    deny(&tree, PROJECT_SETTINGS, &["Read(private/c.py)"]);
    assert!(!hook_answers(&tree, "lib", "private/c.py") && hook_answers(&tree, "lib", "z.py"));
}

#[test]
fn a_diff_does_not_show_the_denied_side_of_a_rename() {
    let tree = tree();
    let shared: String = (0..20).map(|number| format!("value_{number} = {number}\n")).collect();
    tree.write("vault/named_old.py", format!("{shared}hush = 1\n"));
    deny(&tree, PROJECT_SETTINGS, &["Read(vault/**)"]);
    commit(&tree);
    tree.git(&["mv", "vault/named_old.py", "moved_out.py"]);
    tree.git(&["mv", "a.py", "vault/named_new.py"]);
    tree.write("moved_out.py", shared);
    let answer = Client::initialized(&tree, &[]).call("context", json!({"diff": "HEAD"})).unwrap();
    assert!(answer.contains("value_19") && !answer.contains("hush") && !answer.contains("named_"), "{answer}");
}
