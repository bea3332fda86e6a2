//! What the command line says after a likely slip, and before the next step.

use crate::support::Tree;

const PROJECT: &str = "//- src/tax.py\ndef tax(amount):\n    return amount // 5\n";

#[test]
fn a_value_that_needs_an_equals_sign_says_so() {
    let tree = Tree::new(PROJECT);
    assert!(tree.run(&["pack", "--diff", "main...HEAD"]).stderr.contains("write --diff=main...HEAD"));
    assert!(tree.run(&["audit", "--check", "secrets"]).stderr.contains("write --check=secrets"));
    assert_eq!(tree.run(&["audit", "--check", "src"]).status, 0);
}

#[test]
fn a_pack_for_edits_gives_the_command_that_applies_the_reply() {
    let tree = Tree::new(PROJECT);
    assert!(tree.run(&["pack", "--edit", "--stdout"]).stderr.ends_with("codebale apply --paste\n"));
    assert!(tree.run(&["pack", "src", "--edit", "--stdout"]).stderr.ends_with("codebale apply --paste -C src\n"));
}

#[test]
fn a_secret_in_a_typed_prompt_is_redacted() {
    let tree = Tree::new(PROJECT);
    tree.stdout(&["pack"]);
    let token = format!("ghp_{}", "FAKE".repeat(9));
    assert!(tree.stdout(&["show", "1", "--prompt", &token]).ends_with("[REDACTED:github-token]\n"));
    assert!(tree.stdout(&["show", "1", "--prompt", &token, "--no-redact"]).contains(&token));
}

#[test]
fn many_files_that_do_not_decode_share_a_warning() {
    let tree = Tree::new(PROJECT);
    for name in ["a.txt", "b.txt", "c.txt"] {
        tree.write(name, b"a caf\xe9 in the town\n");
    }
    let run = tree.run(&["pack", "--stdout"]);
    assert!(matches!(run.warnings()[..], [only] if only.ends_with("a.txt, b.txt, c.txt")), "{}", run.stderr);
}

#[test]
fn a_summary_points_to_a_manifest_only_where_there_is_one() {
    let tree = Tree::new(PROJECT);
    for number in 0..20 {
        tree.write(format!("src/key{number}.py"), format!("TOKEN = 'ghp_{}'\n", "FAKE".repeat(9)));
    }
    assert!(tree.run(&["pack", "--stdout"]).stderr.contains("more in the manifest of a pack that is saved\n"));
    assert!(tree.run(&["pack"]).stderr.contains("more in the manifest\n"));
}

#[test]
fn search_and_map_take_their_tree_as_read_does() {
    let tree = Tree::new(PROJECT);
    assert_eq!(tree.stdout(&["search", "tax", "-C", "src"]), tree.stdout(&["search", "tax", "src"]));
    assert_eq!(tree.stdout(&["map", "-C", "src"]), tree.stdout(&["map", "src"]));
    assert_ne!(tree.stdout(&["map", "-C", "src"]), tree.stdout(&["map"]));
}
