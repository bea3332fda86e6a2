//! Nothing that is kept between calls or between runs is ever stale.

use std::fs::{self, File};
use std::thread::sleep;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::Config;
use serde_json::{Value, json};

use super::mcp::Client;
use crate::support::{Tree, seeded};

/// Each file has one `rate_` and a digit, for an edit to change.
const PROJECT: &str = "//- shop/cart.py
from shop.prices import price

def total(items):
    return sum(price(item) for item in items)

def rate_0():
    return total([])
//- shop/prices.py
def price(item):
    return item.cost * rate_0
//- web/cart.ts
import { price } from './prices';

export function total(items: number[]) { return items.map(price).length * rate_0; }
//- web/prices.ts
export function price(item: number) { return item * rate_0; }
//- src/lib.rs
pub fn price(item: u32) -> u32 { item * rate_0 }
//- tax/tax.go
package tax

func Price(item int) int { return item * rate_0 }
//- README.md
# Shop

The total is the price of each item, at rate_0.
";

/// Results are this short so that even the small tree has several chunks and pages.
const SERVER_FLAGS: [&str; 2] = ["--max-result-tokens", "300"];

const COMMANDS: [&[&str]; 4] =
    [&["pack", "--stdout"], &["pack", "--stdout", "--query", "total price"], &["map"], &["search", "price rate"]];

#[derive(Clone, Debug)]
enum Edit {
    AddFunction,
    /// Two edits in quick succession, with a call between them. Both keep the file's size and its time of modification.
    /// They may or may not fall in one tick of the clock for the inode's own time, which no program can set.
    ChangeDigitTwice,
    Rename,
    /// Moves the file over another, as an editor does to save one.
    Replace(Index),
    Delete,
    /// Writes a draft beside the file, and renames that to the file's name.
    SaveThroughDraft,
    MoveToNewFolder,
    /// Makes a hard link outside the tree, and writes to that.
    WriteThroughHardLink,
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        2 => Just(Edit::AddFunction),
        4 => Just(Edit::ChangeDigitTwice),
        2 => Just(Edit::Rename),
        1 => any::<Index>().prop_map(Edit::Replace),
        1 => Just(Edit::Delete),
        2 => Just(Edit::SaveThroughDraft),
        2 => Just(Edit::MoveToNewFolder),
        2 => Just(Edit::WriteThroughHardLink),
    ]
}

/// A tree that is edited under a running server.
struct ServedProject {
    client: Client,
    tree: Tree,
    paths: Vec<String>,
}

impl ServedProject {
    fn new() -> Self {
        let tree = Tree::new(PROJECT);
        let paths = PROJECT.lines().filter_map(|line| line.strip_prefix("//- ")).map(str::to_owned).collect();
        Self { client: Client::initialized(&tree, &SERVER_FLAGS), tree, paths }
    }

    /// `step` makes each new name unlike the earlier ones.
    fn apply(&mut self, edit: &Edit, file: Index, step: usize) {
        let position = file.index(self.paths.len());
        let path = self.paths[position].clone();
        let location = self.tree.root.join(&path);
        match edit {
            Edit::AddFunction => self.tree.write(&path, self.tree.read(&path) + &function_for(&path, step)),
            Edit::ChangeDigitTwice => {
                self.change_digit(&path);
                self.client.call("search", json!({"query": "rate_", "regex": true})).unwrap();
                self.change_digit(&path);
            }
            Edit::Rename => {
                self.paths[position] = path.replace('.', &format!("{step}."));
                fs::rename(location, self.tree.root.join(&self.paths[position])).unwrap();
            }
            Edit::Replace(other) => {
                self.paths.remove(position);
                fs::rename(location, self.tree.root.join(other.get(&self.paths))).unwrap();
            }
            Edit::Delete => {
                self.paths.remove(position);
                fs::remove_file(location).unwrap();
            }
            Edit::SaveThroughDraft => {
                let draft = location.with_extension("draft");
                fs::write(&draft, self.tree.read(&path) + &function_for(&path, step)).unwrap();
                fs::rename(draft, location).unwrap();
            }
            Edit::MoveToNewFolder => {
                self.paths[position] = format!("new{step}/{path}");
                self.tree.write(&self.paths[position], self.tree.read(&path));
                fs::remove_file(location).unwrap();
            }
            Edit::WriteThroughHardLink => {
                let link = self.tree.outside(&format!("link{step}"));
                fs::hard_link(location, &link).unwrap();
                fs::write(link, self.tree.read(&path) + &function_for(&path, step)).unwrap();
            }
        }
    }

    fn change_digit(&self, path: &str) {
        let location = self.tree.root.join(path);
        let modified = location.metadata().unwrap().modified().unwrap();
        let text = self.tree.read(path);
        let (before, after) = text.split_once("rate_").unwrap();
        let digit: usize = after[..1].parse().unwrap();
        self.tree.write(path, format!("{before}rate_{}{}", (digit + 1) % 10, &after[1..]));
        File::options().write(true).open(location).unwrap().set_modified(modified).unwrap();
    }

    /// Compares the running server with a new one, and the cached command line with the uncached one.
    fn assert_fresh(&mut self, calls: &[Call]) {
        let at_once = answers(&mut self.client, calls);
        let mut new_server = Client::initialized(&self.tree, &[&SERVER_FLAGS[..], &["--no-cache"]].concat());
        let expected = answers(&mut new_server, calls);
        assert_eq!(at_once, expected);
        assert!(expected.iter().filter(|answer| answer.is_ok()).count() >= 3, "{expected:?}");

        for command in COMMANDS {
            let uncached = self.tree.stdout(&[command, &["--no-cache"]].concat());
            assert_eq!(self.tree.stdout(command), uncached, "{command:?}");
        }
        wait_until_results_are_kept();
        assert_eq!(answers(&mut self.client, calls), expected);
    }
}

fn function_for(path: &str, step: usize) -> String {
    match path.rsplit_once('.').unwrap().1 {
        "py" => format!("\ndef price_{step}(item):\n    return price(item)\n"),
        "ts" => format!("\nexport function price{step}(item: number) {{ return price(item); }}\n"),
        "rs" => format!("\npub fn price_{step}(item: u32) -> u32 {{ price(item) }}\n"),
        "go" => format!("\nfunc Price{step}(item int) int {{ return Price(item) }}\n"),
        _ => format!("\n## Price {step}\n\nMore about the total.\n"),
    }
}

struct Call {
    tool: &'static str,
    arguments: Value,
}

fn calls() -> Vec<Call> {
    vec![
        Call { tool: "overview", arguments: json!({}) },
        Call { tool: "overview", arguments: json!({"page": 2}) },
        Call { tool: "chunk", arguments: json!({"number": 2}) },
        Call { tool: "search", arguments: json!({"query": "price rate", "limit": 20}) },
        Call { tool: "read", arguments: json!({"target": "price"}) },
        Call { tool: "chunk", arguments: json!({"number": 1}) },
        Call { tool: "chunk", arguments: json!({"number": 3}) },
        Call { tool: "context", arguments: json!({"focus": ["price"]}) },
        Call { tool: "context", arguments: json!({"query": "total price", "page": 2}) },
        Call { tool: "context", arguments: json!({"query": "total price"}) },
    ]
}

fn answers(client: &mut Client, calls: &[Call]) -> Vec<Result<String, String>> {
    calls.iter().map(|call| client.call(call.tool, call.arguments.clone())).collect()
}

/// A file that was written a moment ago is read again for every call, and no result is kept meanwhile. A test that did
/// not wait would pass even if results were never dropped.
fn wait_until_results_are_kept() {
    sleep(Duration::from_millis(60));
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 10, ..seeded(4) })]

    /// There are fewer edits than files, so the tree is never empty.
    #[test]
    fn after_any_edits_all_answers_are_those_of_a_new_start(edits in prop::collection::vec((edit(), any::<Index>()), 5)) {
        let mut project = ServedProject::new();
        let mut calls = calls();
        project.assert_fresh(&calls);
        for (step, (edit, file)) in edits.iter().enumerate() {
            project.apply(edit, *file, step);
            // The last call before an edit, whose result is the one that was kept, is also the first after it.
            calls.reverse();
            project.assert_fresh(&calls);
        }
    }
}

#[test]
fn settings_from_outside_the_tree_hold_from_the_next_call_on() {
    let tree = Tree::new(PROJECT);
    tree.write("../settings.toml", "");
    let flags = ["--config", "../settings.toml"];
    let changes = [
        ("../settings.toml", "max-tools = 2"),
        ("../settings.toml", "max-tools = 2\nencoding = 'cl100k_base'\nexclude = ['web/']"),
        ("../home/.claude/settings.json", r#"{"permissions": {"deny": ["Read(cart.py)"]}}"#),
        ("../settings.toml", ""),
    ];
    let calls = calls();
    wait_until_results_are_kept();
    let mut client = Client::initialized(&tree, &flags);
    let mut before = answers(&mut client, &calls);
    for (path, text) in changes {
        tree.write(path, text);
        let after = answers(&mut client, &calls);
        assert_eq!(after, answers(&mut Client::initialized(&tree, &flags), &calls), "{text}");
        assert_ne!(after, before, "{text}");
        before = after;
    }
}

#[test]
fn a_call_gets_no_result_that_was_made_for_other_arguments() {
    let tree = Tree::new(PROJECT);
    wait_until_results_are_kept();
    let mut client = Client::initialized(&tree, &[]);
    let tasks = [
        json!({"query": "total"}),
        json!({"query": "price"}),
        json!({"query": "price", "budget": 200}),
        json!({"query": "price", "budget": 200, "focus": "total"}),
        json!({"query": "price", "budget": 200, "focus": "rate_0"}),
    ];
    for task in tasks {
        let expected = Client::initialized(&tree, &[]).call("context", task.clone()).unwrap();
        assert_eq!(client.call("context", task).unwrap(), expected);
    }
}

#[test]
fn a_diff_follows_git_while_no_file_changes() {
    let tree = Tree::new(PROJECT);
    tree.git(&["init", "-q"]);
    tree.git(&["add", "."]);
    tree.git(&["commit", "-qm", "Start"]);
    tree.write("shop/prices.py", "free = True\n");
    wait_until_results_are_kept();
    let mut client = Client::initialized(&tree, &[]);
    assert!(client.call("context", json!({"diff": "HEAD"})).unwrap().contains("+free = True"));

    tree.git(&["commit", "-qam", "Give it away"]);
    assert!(client.call("context", json!({"diff": "HEAD"})).unwrap_err().contains("HEAD~1 is the last commit"));
}

#[cfg(unix)]
#[test]
fn a_focus_follows_a_link_that_is_pointed_elsewhere() {
    let tree = Tree::new("//- one.py\nfirst = 1\n//- two.py\nsecond = 2\n");
    let link = tree.outside("current.py");
    wait_until_results_are_kept();
    let mut client = Client::initialized(&tree, &[]);
    for (target, code) in [("one.py", "first = 1"), ("two.py", "second = 2")] {
        std::os::unix::fs::symlink(tree.root.join(target), &link).unwrap();
        assert!(client.call("context", json!({"focus": link})).unwrap().contains(code), "{target}");
        fs::remove_file(&link).unwrap();
    }
}

#[test]
fn imports_follow_a_manifest_that_is_not_in_the_index() {
    let tree = Tree::new(
        "//- main.ts\nimport { price } from '@shop';\nexport function total() { return price(); }\n\
         //- old.ts\nexport function price() { return 'old rate'; }\n\
         //- new.ts\nexport function price() { return 'new rate'; }\n",
    );
    let mut client = Client::initialized(&tree, &["--include", "*.ts"]);
    for target in ["old", "new"] {
        let config = json!({"compilerOptions": {"baseUrl": ".", "paths": {"@shop": [format!("{target}.ts")]}}});
        wait_until_results_are_kept();
        client.call("context", json!({"focus": ["total"]})).unwrap();
        tree.write("tsconfig.json", config.to_string());
        let context = client.call("context", json!({"focus": ["total"]})).unwrap();
        assert!(context.contains(&format!("{target}.ts")), "{context}");
    }
}
