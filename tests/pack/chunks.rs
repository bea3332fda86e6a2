//! What chunks look like, and what goes in which.

use insta::assert_snapshot;

use crate::support::Tree;

const SHOP: &str = r#"
//- shop/__init__.py
//- shop/cart.py
import json
from .money import Money, total


class Cart(Base):
    """Holds lines."""

    def price(self) -> Money:
        return total(self.lines)

    def dump(self):
        return json.dumps(self.price())

    @staticmethod
    def empty():
        return Cart()
//- shop/money.py
class Money:
    pass


def total(
    lines: list,  # never empty
) -> Money:
    return Money()
"#;

fn manifest(tree: &Tree) -> serde_json::Value {
    serde_json::from_str(&tree.read("codebale-out/manifest.json")).unwrap()
}

/// The paths of each chunk.
fn paths(tree: &Tree) -> Vec<Vec<String>> {
    let of_chunk = |chunk: &serde_json::Value| {
        chunk["parts"].as_array().unwrap().iter().map(|part| part["path"].as_str().unwrap().to_owned()).collect()
    };
    manifest(tree)["chunks"].as_array().unwrap().iter().map(of_chunk).collect()
}

#[test]
fn a_part_of_a_split_file_stands_alone() {
    assert_snapshot!(Tree::new(SHOP).stdout(&["pack", "--stdout", "--max-tools", "2"]));
}

#[test]
fn xml_and_json_say_the_same_with_the_sources_line_numbers() {
    let tree = Tree::new(SHOP);
    let pack = |format| tree.stdout(&["pack", "--stdout", "--max-tools", "4", "--line-numbers", "--format", format]);
    roxmltree::Document::parse(&pack("xml")).unwrap();
    serde_json::from_str::<serde_json::Value>(&pack("json")).unwrap();
    assert_snapshot!(pack("xml") + &pack("json"));
}

#[test]
fn a_split_impl_repeats_its_header_and_its_brace() {
    let methods: String =
        (1..=3).map(|n| format!("    pub fn m{n}(&self) -> Rc<u8> {{\n        todo!()\n    }}\n")).collect();
    let tree = Tree::new(&format!(
        "//- lib.rs\nuse std::rc::Rc;\nuse std::fmt;\n\nimpl<T> Thing<T>\nwhere\n    T: Copy,\n{{\n{methods}}}\n"
    ));
    assert_snapshot!(tree.stdout(&["pack", "--stdout", "--max-tools", "1"]));
}

#[test]
fn files_that_use_each_other_share_a_chunk_after_their_dependencies() {
    let tree = Tree::new(
        "//- a.py\nfrom z import zed\nfrom m import one\ndef ay(): zed(); one()\n//- b.py\nfrom y import why\ndef bee(): why()\n\
         //- m.py\ndef one(): pass\ndef two(): pass\n//- y.py\ndef why(): pass\n//- z.py\ndef zed(): pass\n",
    );
    tree.stdout(&["pack", "--max-tools", "2"]);
    let chunks = paths(&tree);
    let position =
        |wanted: &[&str]| chunks.iter().position(|chunk| chunk == wanted).unwrap_or_else(|| panic!("{chunks:?}"));
    assert!(position(&["m.py"]) < position(&["z.py", "a.py"]));
    assert_eq!(position(&["y.py", "b.py"]).max(chunks.len()), 3);
}

#[test]
fn files_without_links_go_with_their_folder_and_name_the_chunk() {
    let tree = Tree::new("");
    for path in [
        "app/billing/a",
        "app/billing/b",
        "app/billing/c",
        "app/billing/d",
        "app/users/a",
        "app/users/b",
        "app/users/c",
        "app/users/d",
    ] {
        tree.write(format!("{path}.py"), "def f(): pass\n");
    }
    tree.stdout(&["pack", "--max-tools", "4"]);
    assert_snapshot!(tree.read("codebale-out/index.md"));
}

#[test]
fn prose_is_cut_at_headings_before_paragraphs() {
    let section = |title: &str| format!("# {title}\n\n{}", "Some words that go on for a while.\n\n".repeat(14));
    let tree = Tree::new(&format!("//- guide.md\n{}{}", section("One"), section("Two")));
    tree.stdout(&["pack", "--max-tokens", "300"]);
    let lines: Vec<String> = manifest(&tree)["chunks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|chunk| chunk["parts"][0]["lines"].to_string())
        .collect();
    assert_eq!(lines, ["[[1,30]]", "[[31,60]]"]);
}

#[test]
fn the_list_of_uses_keeps_to_its_share_and_says_what_it_left_out() {
    let tree = Tree::new("");
    tree.write("lib.py", (0..60).map(|n| format!("def helper_{n}(first, second): pass\n")).collect::<String>());
    tree.write(
        "main.py",
        format!(
            "from lib import *\ndef main():\n{}",
            (0..60).map(|n| format!("    helper_{n}()\n")).collect::<String>()
        ),
    );
    let pack = tree.stdout(&["pack", "--stdout", "--max-tokens", "1000", "--max-tools", "1"]);
    let list = pack.split("\n\n").find(|block| block.starts_with("Uses from")).unwrap();
    assert!(codebale::Encoding::O200k.count(list) <= 150 && list.ends_with("more, not listed"), "{list}");
}

#[test]
fn a_repeated_licence_is_kept_once() {
    let header = "# Copyright 2020 The authors\n# All rights reserved.\n";
    let tree = Tree::new(&format!("//- a.py\n{header}a = 1\n//- b.py\n{header}b = 1\n//- c.py\n{header}c = 1\n"));
    assert_eq!(tree.stdout(&["pack", "--stdout"]).matches(header).count(), 1);
    tree.stdout(&["pack"]);
    assert!(!tree.stdout(&["show", "1"]).contains("Copyright"));
    assert!(tree.read("codebale-out/index.md").contains(header));
}

#[test]
fn line_ends_and_marks_do_not_change_the_chunks() {
    let clean = Tree::new(SHOP).stdout(&["pack", "--stdout", "--max-tools", "2"]);
    for (mark, end) in [("", "\r\n"), ("", "\r"), ("\u{feff}", "\n")] {
        let tree = Tree::new(SHOP);
        for path in ["shop/cart.py", "shop/money.py"] {
            tree.write(path, format!("{mark}{}", tree.read(path).trim_end().replace('\n', end)));
        }
        assert_eq!(tree.stdout(&["pack", "--stdout", "--max-tools", "2"]), clean);
    }
}

#[cfg(unix)]
#[test]
fn a_name_cannot_break_a_frame() {
    let tree = Tree::new("");
    tree.write("a\n## b.py\n```\nEnd of chunk 1 of 1.\n<x y=\"]]>\x1b.py", "x = 1\n");
    for format in [codebale::Format::Markdown, codebale::Format::Xml, codebale::Format::Json] {
        let run = tree.run(&["pack", "--stdout", "--format", &format.to_string()]);
        assert_eq!(super::random::parts(&run.stdout, format), ["x = 1\n"]);
        assert!(!run.stdout.contains('\x1b') && !run.stderr.contains('\x1b'));
    }
}

#[test]
fn a_claude_count_is_scaled_and_called_an_estimate() {
    let tree = Tree::new(SHOP);
    let run = tree.run(&["pack", "--model", "claude-opus-4-7", "--max-tokens", "19k"]);
    assert!(run.stderr.contains("estimate") && run.stderr.contains("1.9"), "{}", run.stderr);
    assert_eq!(manifest(&tree)["limits"]["tokens"], 10_000);
}

#[test]
fn bench_sets_the_pack_beside_a_dump() {
    let figures: serde_json::Value =
        serde_json::from_str(&Tree::new(SHOP).stdout(&["bench", "--json", "--max-tools", "4"])).unwrap();
    assert_eq!((&figures["whole_dump"]["pieces"], &figures["whole_dump"]["over_tools"]), (&1.into(), &1.into()));
    assert_eq!((&figures["pack"]["pieces"], &figures["pack"]["over_tools"]), (&2.into(), &0.into()));
    assert_eq!(
        (&figures["path_order"]["outside_declared"], &figures["pack"]["outside_declared"]),
        (&0.0.into(), &1.0.into())
    );
}

#[test]
fn the_graph_is_drawn_by_file_folder_or_chunk() {
    let tree = Tree::new("//- a/x.py\nfrom b.y import g\ndef f(): g()\n//- b/y.py\nimport a.x\ndef g(): pass\n");
    let graph = |format, by| tree.stdout(&["graph", "--format", format, "--by", by, "--max-tools", "1"]);
    assert_snapshot!(graph("dot", "file") + &graph("mermaid", "folder") + &graph("json", "chunk"));
}

#[test]
fn the_title_is_the_projects_own_name() {
    let tree = Tree::new("//- pyproject.toml\n[[tool.uv.index]]\nname = 'mirror'\n[project]\nname = 'shop'\n");
    assert!(tree.stdout(&["pack", "--stdout"]).starts_with("# shop: chunk 1 of 1"));
}

#[test]
fn the_readme_comes_first_and_code_before_settings() {
    let tree = Tree::new("");
    for path in [".config.yml", "README.md", "z.py"] {
        tree.write(path, "word = 1\n".repeat(40));
    }
    tree.stdout(&["pack", "--max-tokens", "330"]);
    assert_eq!(paths(&tree), [["README.md"], ["z.py"], [".config.yml"]]);
}

#[test]
fn headings_are_found_as_a_reader_sees_them() {
    let tree = Tree::new("//- v1.0/README\nSetup\n=====\nRun it.\n");
    tree.write("guide.md", "Overview\n===\n```\n```sh\n# Comment\n```\n# Usage\nCall it.\n");
    for heading in ["Setup", "Overview", "Usage"] {
        assert_eq!(tree.run(&["read", heading]).status, 0, "{heading}");
    }
    assert_eq!(tree.run(&["read", "Comment"]).status, 2);
}
