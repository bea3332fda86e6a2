//! The cache is never the reason for a wrong answer.

use std::fs;
use std::path::PathBuf;

use codebale::{Index, Options, Request};
use proptest::prelude::*;

use super::random::{files, options, plant};
use crate::support::{Tree, seeded};

fn cache_files(tree: &Tree) -> Vec<PathBuf> {
    fs::read_dir(tree.outside("home/cache")).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

const DAMAGES: [fn(&mut Vec<u8>); 4] = [
    |bytes| bytes.truncate(bytes.len() / 2),
    |bytes| bytes.iter_mut().skip(9).step_by(16).for_each(|byte| *byte ^= 1),
    |bytes| bytes.iter_mut().rev().take(12).for_each(|byte| *byte = 0xFF),
    Vec::clear,
];

/// Lets the files grow old enough to be known by their stamps.
fn let_stamps_settle() {
    std::thread::sleep(std::time::Duration::from_millis(60));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn edits_renames_and_deletions_give_the_same_bytes_as_no_cache(files in files(), steps in prop::collection::vec((0..5, any::<prop::sample::Index>()), 1..8)) {
        let tree = plant(&files);
        tree.write("keep.py", "def keep(): pass\n");
        let pack = |index: &Index| {
            let mut request = Request::default();
            request.limits.tools = 6;
            let whole = index.pack(&request).unwrap();
            let hits: Vec<String> = index.search("keep shared value", 20).unwrap().iter().map(ToString::to_string).collect();
            (whole.text().unwrap(), serde_json::to_string(whole.manifest()).unwrap(), hits)
        };
        let cached = || Index::new(Options { cache: Some(tree.outside("cache")), ..options(&tree) }).unwrap();
        let mut live = cached();
        for (step, which) in steps {
            let ((path, text), (other, _)) = (which.get(&files), &files[0]);
            match step {
                0 => tree.write(path, text.replace("value", "vague")),
                1 => tree.write(path, format!("\n{text}")),
                2 => _ = fs::rename(tree.root.join(path), tree.root.join(other)),
                3 => _ = fs::remove_file(tree.root.join(path)),
                _ => let_stamps_settle(),
            }
            let fresh = pack(&Index::of(&tree.root).unwrap());
            live.refresh().unwrap();
            prop_assert_eq!(&pack(&cached()), &fresh);
            prop_assert_eq!(&pack(&live), &fresh);
        }
    }
}

#[test]
fn each_style_of_row_has_its_own_counts_in_the_cache() {
    let tree = Tree::new("");
    let styles = [
        ["json", "--no-line-numbers"],
        ["json", "--line-numbers"],
        ["markdown", "--line-numbers"],
        ["xml", "--line-numbers"],
    ];
    for line in ["x = \"a\tb\"\n", "y = a[b[0]]>\"\\n\"\n"] {
        tree.write("a.py", line.repeat(400));
        for [format, numbers] in [styles, styles].concat() {
            let pack = ["pack", "--stdout", "--max-tokens", "1000", "--format", format, numbers];
            assert_eq!(tree.stdout(&pack), tree.stdout(&[&pack[..], &["--no-cache"]].concat()));
        }
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_noticed() {
    let tree = Tree::new("//- a.py\ndef one(): pass\n");
    let modified = fs::metadata(tree.root.join("a.py")).unwrap().modified().unwrap();
    assert!(tree.stdout(&["map"]).contains("def one"));
    tree.write("a.py", "def two(): pass\n");
    fs::File::options().write(true).open(tree.root.join("a.py")).unwrap().set_modified(modified).unwrap();
    assert!(tree.stdout(&["map"]).contains("def two"));
}

#[test]
fn a_damaged_or_unwritable_cache_changes_nothing() {
    let tree = Tree::new("//- a.py\ndef one(): pass\n");
    let_stamps_settle();
    let commands = [&["pack", "--stdout"][..], &["pack", "--stdout", "--query", "one"], &["map"]];
    let run_all = || commands.map(|command| tree.stdout(command));
    let outputs = run_all();
    let files = cache_files(&tree);
    assert_eq!(files.len(), 10, "two for each of four logs, and two segments");
    for damage in DAMAGES {
        for file in &files {
            let mut bytes = fs::read(file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
            assert_eq!(run_all(), outputs, "{file:?}");
        }
    }
    let [expected, ..] = outputs;
    let blocked =
        tree.command(&["pack", "--stdout"]).env("CODEBALE_CACHE_DIR", tree.root.join("a.py/cache")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&blocked.stdout), expected);
}

#[test]
fn a_cache_that_is_damaged_while_it_is_in_use_changes_nothing() {
    let tree = Tree::new(
        "//- a.py\ndef one(): pass\n//- b.py\nfrom a import one\ndef two(): one()\n//- c.py\ndef three(): pass\n",
    );
    let_stamps_settle();
    let cached = || Index::new(Options { cache: Some(tree.outside("home/cache")), ..options(&tree) }).unwrap();
    let expected = cached().search("one", 5).unwrap();
    assert_eq!(expected.len(), 2);
    for damage in DAMAGES {
        cached().search("one three", 5).unwrap();
        let index = cached();
        index.search("three", 5).unwrap();
        for file in cache_files(&tree) {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        assert_eq!(index.search("one", 5).unwrap(), expected);
    }
}

#[test]
fn a_tree_keeps_its_own_entries_even_over_the_cap() {
    let tree = Tree::new("//- a.py\nx = 1\n");
    tree.stdout(&["pack", "--stdout"]);
    let usage: serde_json::Value = serde_json::from_str(&tree.stdout(&["cache", "--json"])).unwrap();
    let own_name = cache_files(&tree)[0].file_name().unwrap().to_string_lossy().into_owned();
    let large = tree.outside(&format!("home/cache/{}-large.codebale-cache", own_name.split('-').next().unwrap()));
    fs::File::create(&large).unwrap().set_len(2 * usage["cap"].as_u64().unwrap()).unwrap();
    let before = cache_files(&tree);
    tree.stdout(&["search", "x"]);
    assert!(before.iter().all(|file| file.exists()) && cache_files(&tree).len() > before.len());
}

#[test]
fn edits_do_not_grow_the_cache_without_end() {
    let tree = Tree::new("//- keep.py\ndef keep(): pass\n");
    let mut sizes = Vec::new();
    for edit in 0..24 {
        let functions: String = (0..600).map(|number| format!("def f{edit}_{number}(): pass\n")).collect();
        tree.write("edited.py", functions);
        let_stamps_settle();
        tree.stdout(&["search", "keep pass", "--include", "*.py"]);
        sizes.push(cache_files(&tree).iter().map(|file| fs::metadata(file).unwrap().len()).sum::<u64>());
    }
    assert!(sizes[23] < 12 * sizes[0], "{sizes:?}");
}

#[test]
fn each_setting_has_its_own_entries() {
    let tree = Tree::new("");
    tree.write("a.py", b"def caf\xe9(): return 'Some words, counted otherwise'\n");
    for flags in [&[][..], &["--encoding", "cl100k_base"], &["--source-encoding", "latin1"]] {
        let pack = |more: &[&str]| tree.run(&[&["pack", "--stdout"], flags, more].concat());
        let (cached, fresh) = (pack(&[]), pack(&["--no-cache"]));
        assert_eq!((cached.stdout, cached.stderr), (fresh.stdout, fresh.stderr));
    }
}

#[test]
fn the_cache_is_private_holds_no_secret_and_can_be_cleared() {
    let secret = ["ghp", "_", "Zx81Qm27Lp93Rt45Vb60Nc18Hd72Kf39Wj54"].concat();
    let tree = Tree::new(&format!("//- a.py\ndef call(token=\"{secret}\"): pass\n"));
    tree.stdout(&["pack", "--stdout", "--no-cache"]);
    tree.stdout(&["pack", "--stdout", "--no-redact"]);
    assert!(cache_files(&tree).is_empty());
    tree.stdout(&["pack", "--stdout", "--query", "call"]);
    assert!(!cache_files(&tree).is_empty());
    for file in cache_files(&tree) {
        assert!(!String::from_utf8_lossy(&fs::read(&file).unwrap()).contains(&secret[4..]));
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::PermissionsExt::mode(&fs::metadata(file).unwrap().permissions()) & 0o077, 0);
    }
    fs::write(tree.outside("home/cache/mine.txt"), "").unwrap();
    assert!(tree.stdout(&["cache", "clear"]).contains("0 files"));
    assert_eq!(cache_files(&tree), [tree.outside("home/cache/mine.txt")]);
}

#[test]
fn the_oldest_entries_go_once_the_cache_is_over_its_cap() {
    let tree = Tree::new("//- a.py\nx = 1\n");
    fs::create_dir_all(tree.outside("home/cache")).unwrap();
    let old = tree.outside("home/cache/old.codebale-cache");
    let (file, long_ago) = (fs::File::create(&old).unwrap(), std::time::UNIX_EPOCH);
    let usage: serde_json::Value = serde_json::from_str(&tree.stdout(&["cache", "--json"])).unwrap();
    file.set_len(usage["cap"].as_u64().unwrap()).unwrap();
    file.set_times(fs::FileTimes::new().set_accessed(long_ago).set_modified(long_ago)).unwrap();
    drop(file);
    tree.stdout(&["pack", "--stdout"]);
    assert!(!old.exists() && !cache_files(&tree).is_empty());
}
