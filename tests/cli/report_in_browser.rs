//! The report's scripts, in Chromium. `report_in_browser.js` uses the page, and writes what it sees into the title.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::Tree;

const PROJECT: &str = "
//- shop/cart.py
from shop.price import price

def cart():
    return price('🛒 naïve')
//- shop/price.py
from shop.cart import cart

def price(item):
    return cart()
//- docs/a.txt
😀😀😀 See docs/b.txt.
//- docs/b.txt
The second.
//- node_modules/left/index.js
module.exports = 1;
";

/// Runs one of the script's functions on the report.
fn visit(tree: &Tree, function: &str) -> Value {
    let script = include_str!("report_in_browser.js");
    let page = format!("{}<script type=\"module\">{script}\nshow({function});</script>", tree.read("report.html"));
    fs::write(tree.outside("page.html"), page).unwrap();

    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    chromium.args(["--disable-component-update", "--disable-sync", "--virtual-time-budget=5000", "--dump-dom"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&tree.root.metadata().unwrap()) == 0 {
        // Chromium does not start its sandbox as root.
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--user-data-dir={}", tree.outside("browser").display()));
    let dom = String::from_utf8(chromium.arg(tree.outside("page.html")).output().unwrap().stdout).unwrap();
    let (_, title) = dom.split_once("<title>").unwrap();
    let title = title[..title.find("</title>").unwrap()].replace("&lt;", "<").replace("&gt;", ">");
    serde_json::from_str(&title).expect(&title)
}

fn reported(options: &[&str]) -> Tree {
    let tree = Tree::new(PROJECT);
    tree.stdout(&[&["pack", "--report", "report.html"], options].concat());
    tree
}

#[test]
#[ignore = "needs chromium"]
fn copied_chunks_are_marked_counted_and_remembered() {
    let tree = reported(&["--max-tools", "1"]);
    let count = tree.manifest("codebale-out").chunks.len();
    let seen = visit(&tree, "copyAndReload");
    assert_eq!(seen["clipboard"], tree.stdout(&["show", "1"]));
    assert!(seen["reader"].as_str().unwrap().starts_with("Chunk 2 of"));
    assert_eq!(seen["afterReload"], json!([format!("1 of {count} chunks copied"), "Go on with chunk 2", 1]));
    assert_eq!(seen["afterClearing"], json!([format!("0 of {count} chunks copied"), "Start with chunk 1", 0]));
}

#[test]
#[ignore = "needs chromium"]
fn a_search_opens_at_the_file_or_says_why_it_cannot() {
    for (format, heading) in [("markdown", "## docs/b.txt"), ("xml", "<"), ("json", "{")] {
        let seen = visit(&reported(&["--format", format]), "search");
        let marked = seen["marked"].as_str().unwrap();
        assert!(marked.starts_with(heading) && marked.contains("docs/b.txt"), "{marked}");
        assert!(seen["skipped"].as_str().unwrap().ends_with("skipped: dependencies"), "{seen}");
        assert_eq!(seen["absent"], "No path holds “zebra”, whether packed or skipped.");
    }
}

#[test]
#[ignore = "needs chromium"]
fn links_in_both_directions_and_folders_are_listed_as_text() {
    let tree = reported(&["--max-tools", "1"]);
    let chunks = tree.manifest("codebale-out").chunks;
    let price = chunks.iter().find(|chunk| chunk.parts.iter().any(|part| part.path == "shop/price.py")).unwrap();
    let seen = visit(&tree, "linksAndFolders");
    assert_eq!(seen["links"], json!([format!("{} (1)", price.file), format!("{} (1)", price.file)]));
    let tokens = |path: &str| codebale::Encoding::O200k.count(&tree.read(path));
    assert_eq!(seen["folder"], format!("shop/ {}", tokens("shop/cart.py") + tokens("shop/price.py")));
}
