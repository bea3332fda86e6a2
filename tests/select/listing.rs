//! The list of a focus's uses, and the account that a partial pack gives of itself.

use codebale::{Encoding, Format, Index, Interface, Request, Task};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value;

use super::check;
use crate::support::{Tree, reference_count, seeded};

const STORES: &str = r#"
//- store.py
class Store:
    def save(self):
        raise NotImplementedError


class Disk(Store):
    def save(self):
        return "to disk"
//- app.py
from store import Disk, Store


def run(store: Store, other):
    store.save()
    store.save()  # REMARK
    other.save()
    Disk().save()


Store().save()
//- tests/test_app.py
from store import Store


def test_save():
    Store().save()
"#;

/// `lib.target`, and this many files that each call it once, in a function of some size.
fn many_callers(count: usize) -> Tree {
    let tree = Tree::new("//- lib.py\ndef target(x):\n    return x\n");
    let filler = "    print('some more of the BODY')\n".repeat(10);
    for number in 0..count {
        let text = format!("import lib\ndef use_{number}():\n{filler}    return lib.target({number})\n");
        tree.write(format!("user_{number}.py"), text);
    }
    tree
}

fn focus(tree: &Tree, name: &str, flags: &[&str]) -> String {
    tree.stdout(&[&["pack", "--stdout", "--focus", name], flags].concat())
}

#[test]
fn implementations_and_uses_are_listed_between_the_target_and_the_bodies() {
    let pack = focus(&Tree::new(STORES), "Store.save", &[]);
    let list = "\
Store.save: 1 implementation
store.py
 7 in Disk: def save(self):

Store.save: 5 uses
app.py
 5 in run: store.save()
 6: store.save()  # REMARK
 11 at the top level: Store().save()
app.py (possible)
 7 in run: other.save()
tests/test_app.py
 5 in test_save: Store().save()

Disk.save: 1 use
app.py
 8 in run: Disk().save()
";
    check(&pack, &[list, "to disk"], &["shown; the rest"]);
    let order = ["NotImplementedError", list, "def run("].map(|text| pack.find(text).unwrap());
    assert!(order.is_sorted(), "{pack}");
}

#[test]
fn an_override_has_the_calls_through_its_base() {
    let pack = focus(&Tree::new(STORES), "Disk.save", &[]);
    check(&pack, &["Disk.save: 1 overridden method", "app.py (by dispatch)\n 5 in run: store.save()"], &[]);
}

#[test]
fn hundreds_of_uses_fit_the_default_budget() {
    let pack = focus(&many_callers(450), "target", &[]);
    check(&pack, &["target: 450 uses"], &["shown; the rest"]);
    assert!((0..450).all(|number| pack.contains(&format!("in use_{number}: return lib.target({number})"))), "{pack}");
}

#[test]
fn a_target_over_the_budget_leaves_room_for_its_uses() {
    let tree = many_callers(3);
    tree.write("lib.py", format!("def target(x):\n{}", "    print('a line of the target')\n".repeat(300)));
    let pack = focus(&tree, "target", &["--budget", "600"]);
    check(&pack, &["def target(x):", "target: 3 uses", " of 301 lines of target shown; the rest: "], &["BODY"]);
}

#[test]
fn no_uses_is_said_only_of_a_name_that_no_line_could_use() {
    let tree = Tree::new(
        "//- a.py\nclass A:\n    def idle(self): pass\n    def named(self): pass\n    def vague(self): pass\n",
    );
    tree.write("b.py", "def f(x):\n    x.vague()\n    getattr(x, 'named')()\n");
    check(&focus(&tree, "idle", &[]), &["idle: no uses found\n"], &[]);
    check(&focus(&tree, "named", &[]), &["no uses found in code, but 1 line has the name in a string"], &[]);
    check(&focus(&tree, "vague", &[]), &["b.py (possible)"], &["no uses"]);
    check(&focus(&tree, "a.py", &[]), &["b.py (possible)"], &["no uses"]);
}

#[test]
fn a_class_or_a_file_lists_the_uses_of_its_members_from_outside() {
    let tree = Tree::new(STORES);
    check(&focus(&tree, "Store", &[]), &[" 5: store.save()", "1 use of its members' names"], &[]);
    check(&focus(&tree, "store.py", &[]), &[" 8: Disk().save()"], &[": class Disk(Store)\n"]);
}

#[test]
fn a_shortfall_is_in_the_summary_the_manifest_and_the_report() {
    let tree = many_callers(60);
    let run = tree.run(&["pack", "--focus", "target", "--budget", "500", "--report", "report.html"]);
    let manifest = tree.manifest("codebale-out");
    let [shortfall] = &manifest.shortfalls[..] else { panic!("{manifest:?}") };
    assert_eq!((shortfall.what.as_str(), shortfall.total), ("uses", 60));
    let line = format!("{} of 60 uses shown; the rest: codebale uses target\n", shortfall.shown);
    check(&run.stderr, &[&line], &[]);
    check(&tree.stdout(&["show", "1"]), &[&line], &["BODY"]);
    check(&tree.read("report.html"), &[r#""command":"codebale uses target""#], &[]);

    let summary: Value =
        serde_json::from_str(&tree.stdout(&["pack", "--focus=target", "--budget=500", "--json"])).unwrap();
    assert_eq!(summary["shortfalls"][0]["shown"], shortfall.shown);
}

#[test]
fn a_model_with_tools_is_told_which_to_call() {
    let tree = many_callers(60);
    let index = Index::of(&tree.root).unwrap();
    let task = Task { focus: vec!["target".to_owned()], ..Task::default() };
    let request = Request { task, budget: Some(500), interface: Interface::McpTools, ..Request::default() };
    check(&index.pack(&request).unwrap().chunk(1).unwrap(), &["the rest: call uses with target"], &["codebale"]);
}

#[test]
fn a_listed_line_is_checked_redacted_and_stripped_as_code_is() {
    let tree = many_callers(0);
    let filler = "    print('some more of the BODY')\n".repeat(200);
    let call = format!("os.system(lib.target('ghp_{}'))  # REMARK", "a1B2c3D4e5F6".repeat(3));
    tree.write("user.py", format!("import lib, os\ndef use():\n{filler}    {call}\n"));
    let small = ["--budget", "400"];
    check(&focus(&tree, "target", &small), &["os.system(lib.target('[REDACTED:", "REMARK"], &["ghp_", "BODY"]);
    check(&tree.run(&["pack", "--stdout", "--focus=target", "--budget=400"]).stderr, &["1 secret: user.py:203"], &[]);
    check(&focus(&tree, "target", &["--budget", "400", "--comments", "none"]), &["os.system(lib"], &["REMARK"]);
    for rule in ["risky-calls", r"^\s+os"] {
        let run = tree.run(&["pack", "--stdout", "--focus", "target", "--budget", "400", "--deny", rule]);
        assert!(run.status == 1 && run.stderr.contains("user.py:203"), "{rule}: {}", run.stderr);
    }
}

#[test]
fn a_target_that_a_conversation_has_sent_is_not_missing() {
    let tree = Tree::new(STORES);
    let file = tree.outside("conversation.json");
    let flags = ["--conversation", file.to_str().unwrap()];
    check(&focus(&tree, "run", &flags), &["other.save()"], &[]);
    check(&focus(&tree, "run", &flags), &["def run("], &["shown; the rest"]);
}

#[cfg(unix)]
proptest! {
    #![proptest_config(seeded(16))]

    /// Each call is either in the pack or counted, the limits hold, and the command that is offered gets the rest.
    #[test]
    fn a_partial_pack_accounts_for_itself(
        callers in 1..70_usize,
        budget in 450..2500_usize,
        limit in select(&[450_usize, 16_000]),
        format in select(&[Format::Markdown, Format::Xml, Format::Json]),
        task in select(&["--focus=target", "--focus=lib.py", "--diff"]),
    ) {
        let tree = many_callers(callers);
        tree.git(&["init", "-q"]);
        tree.git(&["add", "-A"]);
        tree.git(&["commit", "-qm", "Start"]);
        tree.write("lib.py", "def target(x, y):\n    return x\n");
        let flags = [format!("--budget={budget}"), format!("--max-tokens={limit}"), format!("--format={format}")];
        let run = tree.run(&["pack", task, &flags[0], &flags[1], &flags[2]]);
        prop_assert_eq!(run.status, 0, "{}", &run.stderr);

        let manifest = tree.manifest("codebale-out");
        let chunks: Vec<String> = manifest.chunks.iter().map(|chunk| tree.read(format!("codebale-out/{}", chunk.file))).collect();
        let sizes: Vec<usize> = chunks.iter().map(|chunk| reference_count(Encoding::O200k, chunk)).collect();
        prop_assert!(sizes.iter().all(|&size| size <= limit) && sizes.iter().sum::<usize>() <= budget);

        let calls_in = |text: &str| (0..callers).filter(|number| text.contains(&format!("lib.target({number})"))).count();
        let shown = calls_in(&chunks.concat());
        let shortfall = manifest.shortfalls.iter().find(|shortfall| shortfall.what == "uses");
        let Some(shortfall) = shortfall else {
            prop_assert_eq!(shown, callers);
            return Ok(());
        };
        prop_assert_eq!((shortfall.shown, shortfall.total), (shown, callers));
        let count = format!("{shown} of {callers} uses");
        for text in chunks.iter().chain([&run.stderr]) {
            prop_assert!(text.contains(&count) && text.contains(&shortfall.command), "{}", text);
        }
        let script = shortfall.command.replacen("codebale", "\"$0\"", 1);
        let rest = tree.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_codebale")]).output().unwrap();
        prop_assert_eq!(calls_in(&String::from_utf8(rest.stdout).unwrap()), callers);
    }
}
