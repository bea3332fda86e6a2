//! What goes beside the code, a prompt and commit messages, and still keeps to the limits.

use codebale::Encoding;
use serde_json::Value;

use super::{PROJECT, TOKEN, assert_refused, commit, manifest};
use crate::support::{Tree, reference_count};

fn long_module() -> Tree {
    let tree = Tree::new("");
    tree.write("steps.py", (0..120).map(|n| format!("def _step_{n}(x):\n    return x + {n}\n")).collect::<String>());
    tree
}

fn tokens(text: &str) -> usize {
    reference_count(Encoding::O200k, text)
}

#[test]
fn each_chunk_and_the_budget_leave_room_for_the_prompt() {
    let (tree, prompt) = (long_module(), "Say what is \"wrong\" here.\n".repeat(25));
    for format in ["markdown", "xml", "json"] {
        let flags = ["pack", "--format", format, "--prompt", &prompt];
        tree.stdout(&[&flags[..], &["--max-tokens", "600"]].concat());
        tree.stdout(&["verify"]);
        for number in 1..=manifest(&tree)["chunks"].as_array().unwrap().len() {
            let shown = tree.stdout(&["show", &number.to_string()]);
            assert!(shown.ends_with(&prompt) && tokens(&shown) <= 600, "{format} {number}");
        }
        let within_budget = tree.stdout(&[&flags[..], &["--stdout", "--query", "step", "--budget", "500"]].concat());
        assert!((400..=500).contains(&tokens(&within_budget)), "{within_budget}");
    }
    assert!(tree.stdout(&["show", "1", "--prompt", "Other"]).ends_with("}\n\nOther\n"));
    assert_refused(&tree, &["pack", "--prompt", &prompt, "--max-tokens", "200"], &["the smallest that works"]);
}

#[cfg(unix)]
#[test]
fn feed_asks_the_packs_prompt() {
    let tree = Tree::new(PROJECT);
    tree.stdout(&["pack"]);
    assert_refused(&tree, &["feed", "--", "cat"], &["give --prompt"]);
    tree.stdout(&["pack", "--prompt", "Why?"]);
    tree.stdout(&["feed", "--", "tee", "../asked"]);
    assert!(tree.read("../asked").ends_with("\nWhy?\n"));
}

#[test]
fn a_prompt_is_the_last_member_of_a_json_or_xml_document() {
    let (tree, prompt) = (long_module(), "Is </chunk> or ]]> \"safe\"?");
    for limit in ["600", "16k"] {
        let pack =
            |format| tree.stdout(&["pack", "--stdout", "--format", format, "--max-tokens", limit, "--prompt", prompt]);
        assert_eq!(serde_json::from_str::<Value>(&pack("json")).unwrap()["prompt"], prompt);
        let xml = pack("xml");
        let document = roxmltree::Document::parse(&xml).unwrap();
        assert_eq!(document.root_element().last_element_child().unwrap().text(), Some(prompt));
    }
}

#[test]
fn commit_messages_are_packed_on_request_and_redacted() {
    let tree = Tree::new(PROJECT);
    assert_refused(&tree, &["pack", "--commits", "1"], &["--commits needs a git repository"]);
    tree.git(&["init"]);
    for message in ["Oldest", &format!("Middle\n\nIt used {TOKEN}."), "Newest"] {
        tree.write("length", message.len().to_string() + &message[..1]);
        commit(&tree, message);
    }
    assert!(!tree.stdout(&["pack", "--stdout"]).contains("Newest"));
    tree.stdout(&["pack", "--commits", "2"]);
    tree.stdout(&["verify"]);
    let chunk = tree.stdout(&["show", "1"]);
    assert!(
        chunk.contains("Newest") && chunk.contains("It used [REDACTED:github-token].") && !chunk.contains("Oldest")
    );
    assert_eq!(manifest(&tree)["redacted"][0]["path"], "recent-commits.log");
}

#[test]
fn long_commit_messages_leave_a_budget_to_the_code() {
    let tree = Tree::new(PROJECT);
    tree.git(&["init"]);
    commit(&tree, &format!("Subject\n\n{}", "One more line of the story.\n".repeat(400)));
    let pack = tree.stdout(&["pack", "--stdout", "--commits", "1", "--focus", "run", "--budget", "500"]);
    assert!(pack.contains("Subject") && pack.contains("app body") && tokens(&pack) <= 500, "{pack}");
    tree.stdout(&["pack", "--commits", "1", "--max-tokens", "500"]);
    tree.stdout(&["verify"]);
}
