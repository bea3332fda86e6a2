//! `codebale.toml`: what its settings do, and what its mistakes say.

use super::{assert_refused, configured, manifest};

const PACK: [&str; 2] = ["pack", "--stdout"];

#[test]
fn flags_win_over_a_profile_and_a_profile_over_the_rest() {
    let tree = configured("version = 1\nmax-tokens = \"8k\"\nmax_tools = 7\n[profile.small]\nmax-tokens = 2_000\n");
    let limits = |flags: &[&str]| {
        tree.stdout(&[&["pack"], flags].concat());
        ["tokens", "tools"].map(|limit| manifest(&tree)["limits"][limit].as_u64().unwrap())
    };
    assert_eq!(limits(&[]), [8000, 7]);
    assert_eq!(limits(&["--profile", "small"]), [2000, 7]);
    assert_eq!(limits(&["--profile", "small", "--max-tokens", "3k"]), [3000, 7]);
    assert_eq!(limits(&["--no-max-tools"]), [8000, 45]);
    assert_eq!(limits(&["--no-config"]), [16000, 45]);
}

#[test]
fn a_switch_is_turned_off_by_a_flag_or_a_profile() {
    let tree = configured("line-numbers = true\nexclude = \"*.toml\"\n[profile.plain]\nline-numbers = false\n");
    let plain = tree.stdout(&["pack", "--stdout", "--no-config", "--exclude", "*.toml"]);
    assert_ne!(tree.stdout(&PACK), plain);
    assert_eq!(tree.stdout(&["pack", "--stdout", "--no-line-numbers"]), plain);
    assert_eq!(tree.stdout(&["pack", "--stdout", "--profile", "plain"]), plain);
}

#[test]
fn a_flag_displaces_the_settings_that_it_conflicts_with() {
    let tree = configured("stdout = true\nmodel = \"gpt-4\"\ncomments = \"all\"\nprompt-file = \"missing.md\"\n");
    let flags = ["pack", "-o", "codebale-out", "--encoding", "o200k_base", "--remove-comments", "--prompt", "Why?"];
    assert_eq!(tree.stdout(&flags), "");
    assert_eq!(manifest(&tree)["encoding"], "o200k_base");
    assert!(!tree.stdout(&["show", "1"]).contains("Start here"));
}

#[test]
fn exclusions_add_up_and_can_be_taken_back() {
    let tree = configured("exclude = [\"tests/\"]\n");
    let both = tree.stdout(&["pack", "--stdout", "--exclude", "generated"]);
    assert!(both.contains("app body") && !both.contains("test body") && !both.contains("table body"));
    assert!(tree.stdout(&["pack", "--stdout", "--no-exclude"]).contains("test body"));
    let replaced = tree.stdout(&["pack", "--stdout", "--no-exclude", "--exclude", "generated"]);
    assert!(replaced.contains("test body") && !replaced.contains("table body"));
}

#[test]
fn the_last_glob_that_matches_sets_the_detail() {
    let tree = configured("[detail]\n\"src/\" = \"signatures\"\n\"app.py\" = \"full\"\n");
    let pack = tree.stdout(&PACK);
    assert!(pack.contains("app body") && pack.contains("test body") && pack.contains("def lookup"));
    assert!(!pack.contains("table body"));
    assert!(tree.stdout(&["pack", "--stdout", "--detail", "full"]).contains("table body"));
}

#[test]
fn every_command_takes_the_choice_of_files_but_not_the_settings_of_pack() {
    let tree = configured("exclude = [\"generated/\"]\nformat = \"xml\"\nbudget = 1\nprompt-file = \"missing.md\"\n");
    for command in [&["map"][..], &["graph"], &["search", "lookup"], &["audit"]] {
        assert!(!tree.stdout(command).contains("table.py"), "{command:?}");
        assert!(tree.stdout(&[command, &["--no-config"]].concat()).contains("table.py"), "{command:?}");
    }
}

#[test]
fn a_pattern_that_matches_nothing_is_no_warning() {
    let run = configured("exclude = [\"*.snap\"]").run(&["read", "src/app.py"]);
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
}

#[test]
fn patterns_keep_their_meaning_when_a_subfolder_is_packed() {
    for (settings, shows_table) in [
        ("exclude = [\"src/generated/**\"]", false),
        ("exclude = [\"*/generated\"]", false),
        ("exclude = [\"**/table.py\"]", false),
        ("exclude = [\"**/src/generated/\"]", false),
        ("exclude = [\"/generated\", \"src\"]", true),
        ("include = [\"src/app.py\", \"tests/**\"]", false),
        ("include = [\"src/\"]", true),
        ("detail = { \"src/generated\" = \"signatures\" }", false),
    ] {
        let pack = configured(settings).stdout(&["pack", "src", "--stdout"]);
        assert_eq!((pack.contains("app body"), pack.contains("table body")), (true, shows_table), "{settings}");
    }
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let settings = "exclude = [\"*.toml\"]\nheader = \"\"\"\nOne\nTwo\"\"\"\n";
    let clean = configured(settings).stdout(&PACK);
    assert!(clean.contains("> One\n> Two\n"));
    assert_eq!(configured(&format!("\u{FEFF}{}", settings.replace('\n', "\r\n"))).stdout(&PACK), clean);
}

#[test]
fn a_mistake_gets_its_line_and_a_way_out() {
    for (mistake, advice) in [
        ("max-tokns = 1", "did you mean `max-tokens`?"),
        ("style = \"xml\"", "did you mean `format`?"),
        ("[profiles.review]", "did you mean `profile`?"),
        ("format = \"markdwon\"", "did you mean `markdown`?"),
        ("detail = \"sigs\"", "`full` or `signatures`"),
        ("max-tokens = \"lots\"", "such as 16000 or 16k"),
        ("max-tokens = -1", "such as 16000 or 16k"),
        ("max-tokens = true", "needs a value"),
        ("max-tokens = [1]", "takes no array"),
        ("line-numbers = \"yes\"", "true or false"),
        ("keep-ratio = 2", "such as 0.6"),
        ("source-encoding = \"klingon\"", "latin1"),
        ("version = 2", "version = 1"),
        ("profile = \"review\"", "[profile.review]"),
        ("profile.unused.budgit = 1", "did you mean `budget`?"),
        ("profile.both = { stdout = true, output = \"out\" }", "together with `stdout`"),
        ("header = unquoted", ""),
    ] {
        assert_refused(&configured(&format!("# Settings\r\n\r\n{mistake}\r\n")), &PACK, &["codebale.toml:3: ", advice]);
    }
}

#[test]
fn an_unknown_profile_is_refused_with_the_known_ones() {
    let tree = configured("[profile.review]\n[profile.docs]\n");
    assert_refused(&tree, &["pack", "--profile", "reveiw"], &["docs, review", "did you mean `review`?"]);
    std::fs::remove_file(tree.root.join("codebale.toml")).unwrap();
    assert_refused(&tree, &["pack", "--profile", "review"], &["needs a codebale.toml"]);
    assert_refused(&tree, &["pack", "--config", "absent.toml"], &["absent.toml"]);
}

#[test]
fn a_saved_pack_is_found_where_the_settings_put_it() {
    let tree = configured("output = \"out\"\n");
    tree.stdout(&["pack"]);
    assert_eq!(tree.stdout(&["show", "1"]), tree.stdout(&["show", "1", "--from", "out"]));
    assert_eq!(tree.run(&["verify"]).status, 0);
    assert_eq!(tree.run(&["verify", "codebale-out"]).status, 2);
}
