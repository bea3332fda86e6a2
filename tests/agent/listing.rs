//! A server that keeps its listing of the tree sees the files that a new one would, whatever has decided them.

use std::thread::sleep;
use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::Config;
use serde_json::json;

use super::mcp::Client;
use crate::support::{Run, Tree, seeded};

/// The served folder is below the top of its repository, which is in a folder that can be replaced too.
const SERVED: &str = "up/repo/app";

const PROJECT: &str = "//- up/repo/app/a.py
def mark_a(): pass
//- up/repo/app/lib/b.py
def mark_b(): pass
//- up/repo/app/lib/deep/c.py
def mark_c(): pass
//- up/repo/app/lib.py
def mark_lib(): pass
//- up/repo/app/node_modules/d.js
function mark_d() {}
";

/// Shell commands that start in the served folder. In this order, each changes what is served. `add NAME FILE` adds a
/// function to a file, and `$OUT` is a folder outside the repository.
const CHANGES: &[&str] = &[
    // Files.
    "add edited a.py",
    "add new lib/new.py",
    "cp a.py a.tmp; add saved a.tmp; mv a.tmp a.py",
    "add after_saving a.py",
    "mv lib/new.py renamed.py",
    "add after_renaming renamed.py",
    "rm renamed.py",
    // Folders.
    "mkdir -p one/two; add nested one/two/e.py",
    "add after_nesting one/two/e.py",
    "mv one lib/moved",
    "add after_moving lib/moved/two/f.py",
    "mv lib/moved $OUT/away",
    "add while_away $OUT/away/two/e.py; mv $OUT/away back",
    "rm -r back; add was_folder back",
    "rm back; mkdir back; add was_file back/g.py",
    "touch back/pyvenv.cfg",
    "rm back/pyvenv.cfg",
    // Links.
    "ln lib/b.py $OUT/hard; add through_new_link $OUT/hard",
    "add through_old_link $OUT/hard",
    "ln lib.py twin.py",
    "add in_both twin.py",
    "echo twin.py > $OUT/rules; ln -s $OUT/rules .aiignore",
    "echo lib.py > $OUT/rules",
    "rm .aiignore",
    // Ignore files, in the tree and above it.
    "echo c.py > lib/.gitignore",
    "echo b.py > lib/.gitignore",
    "rm lib/.gitignore",
    "echo deep/ > ../.gitignore",
    "add still_ignored lib/deep/h.py; add beside_ignored lib/h.py",
    "git add -f lib/deep/c.py",
    "add tracked lib/deep/c.py",
    "git rm -qf --cached lib/deep/c.py",
    "echo > ../.gitignore",
    // Git's other files.
    "mkdir -p ../.git/info; echo TWIN.py > ../.git/info/exclude; echo h.py >> ../.git/info/exclude",
    "git config core.ignoreCase true",
    "rm ../.git/info/exclude",
    "mkdir -p ~/.config/git; echo g.py > ~/.config/git/ignore",
    "printf '[include]\\npath = more\\n' > ~/.gitconfig; echo a.py > ~/excludes; add configured lib.py",
    "printf '[core]\\nexcludesFile = ~/excludes\\n' > ~/more",
    "echo lib/ > ~/excludes",
    "rm ~/.gitconfig",
    "printf 'g.py\\nh.py\\n' > ../.gitignore; rm ~/.config/git/ignore",
    "git init -q back",
    "rm -rf back/.git",
    // Settings.
    "echo \"exclude = ['deep/']\" > codebale.toml",
    "rm codebale.toml",
    "mkdir -p ~/.claude; echo '{\"permissions\": {\"deny\": [\"Read(b.py)\"]}}' > ~/.claude/settings.json",
    "rm ~/.claude/settings.json",
    // An earlier pack.
    "mkdir pack; add chunk pack/001.py",
    "echo '{\"generator\": \"codebale\", \"chunks\": [{\"file\": \"001.py\"}]}' > pack/manifest.json",
    "echo '{}' > pack/manifest.json",
    // The served folder itself, and one above its repository.
    "cd ..; mv app $OUT/app$$; cp -R $OUT/app$$ app; add in_new_root app/a.py",
    "cd $OUT; mv up up$$; cp -R up$$ up; add in_new_parent up/repo/app/a.py",
    "add after_replacing a.py",
];

struct ServedProject {
    client: Client,
    tree: Tree,
}

impl ServedProject {
    fn new() -> Self {
        let tree = Tree::new(PROJECT);
        tree.git(&["init", "-q", "up/repo"]);
        tree.git(&["-C", "up/repo", "config", "core.ignoreCase", "false"]);
        let mut project = Self { client: Client::initialized(&tree, &[SERVED]), tree };
        project.fresh_answer("").unwrap();
        project
    }

    fn change(&self, commands: &str) -> Run {
        let script = format!("set -e; add() {{ echo \"def mark_$1(): pass\" >> $2; }}; cd {SERVED}; {commands}");
        self.tree.program("sh").env("OUT", &self.tree.root).args(["-c", &script]).output().unwrap().into()
    }

    /// The server's answer right after a change, which is checked against a new server's.
    #[track_caller]
    fn fresh_answer(&mut self, change: &str) -> Result<String, String> {
        let at_once = marks(&mut self.client);
        assert_eq!(at_once, marks(&mut Client::initialized(&self.tree, &[SERVED, "--no-cache"])), "{change}");
        // The tree is walked for every call while one of its ignore files is new, which would hide a change that the
        // server missed. So the next change comes only after a call that has found them settled.
        sleep(Duration::from_millis(60));
        assert_eq!(marks(&mut self.client), at_once, "{change}");
        at_once
    }
}

fn marks(client: &mut Client) -> Result<String, String> {
    client.call("search", json!({"query": "mark_", "regex": true, "limit": 100}))
}

#[test]
fn each_kind_of_change_is_seen_by_the_next_call() {
    let mut project = ServedProject::new();
    let mut before = marks(&mut project.client).unwrap();
    for change in CHANGES {
        let run = project.change(change);
        assert_eq!(run.status, 0, "{change}: {}", run.stderr);
        let after = project.fresh_answer(change).unwrap();
        assert_ne!(after, before, "{change}");
        before = after;
    }
}

#[test]
fn an_edit_is_seen_after_more_events_than_the_system_keeps() {
    let mut project = ServedProject::new();
    // The events are about only two names, and the system joins only those that are alike and in a row.
    for number in 0..20_000 {
        let file = project.tree.root.join(format!("{SERVED}/node_modules/{}", number % 2));
        std::fs::write(&file, "").unwrap();
        std::fs::remove_file(file).unwrap();
    }
    project.change("add late a.py");
    assert!(project.fresh_answer("").unwrap().contains("mark_late"));
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 10, ..seeded(3) })]

    /// Out of their order some commands fail, and leave their change half made.
    #[test]
    fn changes_in_any_order_are_seen(rounds in vec(vec(select(CHANGES), 1..4), 15)) {
        let mut project = ServedProject::new();
        for changes in rounds {
            for change in &changes {
                project.change(change);
            }
            let _ = project.fresh_answer(&changes.join("\n"));
        }
    }
}
