//! `pack --report`, as far as it can be judged without a browser.

use serde_json::Value;

use super::{PROJECT, TOKEN, assert_refused, manifest};
use crate::support::Tree;

const PACK: [&str; 3] = ["pack", "--report", "report.html"];

fn embedded(page: &str, id: &str) -> Value {
    let (_, rest) = page.split_once(&format!("<script type=\"application/json\" id=\"{id}\">")).unwrap();
    serde_json::from_str(&rest[..rest.find('<').unwrap()]).unwrap()
}

#[test]
fn the_page_holds_every_chunk_and_loads_nothing() {
    let tree = Tree::new(PROJECT);
    tree.write("src/main.py", format!("from app import run\n\ndef main():\n    run('{TOKEN}')\n"));
    tree.stdout(&[&PACK[..], &["--max-tools", "1"]].concat());
    let page = tree.read("report.html");
    assert!(page.starts_with("<!doctype html><!-- codebale report -->"));
    for outside in ["src=", "href=", "url(", "://", TOKEN] {
        assert!(!page.contains(outside), "{outside}");
    }
    let data = embedded(&page, "data");
    assert_eq!(data["manifest"]["chunks"], manifest(&tree)["chunks"]);
    assert_eq!((&data["embedded"], &data["comparison"]["pack"]["pieces"]), (&4.into(), &4.into()));
    assert_eq!(data["links"].as_array().unwrap().len(), 1);
    for number in 1..=4 {
        assert_eq!(embedded(&page, &format!("chunk-{number}")), tree.stdout(&["show", &number.to_string()]));
    }
}

#[test]
fn names_and_code_stay_text() {
    let tree = Tree::new("//- page.txt\n<!-- <script> </script><img src=x onerror=alert(1)>\n");
    #[cfg(unix)]
    tree.write("</script><img src=x>.py", "pass\n");
    tree.stdout(&PACK);
    let page = tree.read("report.html");
    assert!(!page.contains("<img") && !page.contains("innerHTML"));
    assert_eq!((page.matches("<!--").count(), page.matches("</script>").count()), (1, 3));
    assert_eq!(embedded(&page, "chunk-1"), tree.stdout(&["show", "1"]));
}

#[test]
fn a_report_replaces_only_a_report_and_is_never_packed() {
    let tree = Tree::new(PROJECT);
    tree.write("mine.html", "<!doctype html>mine");
    for foreign in ["mine.html", "src"] {
        assert_refused(&tree, &["pack", "--report", foreign], &["left alone"]);
    }
    assert!(tree.read("mine.html").ends_with("mine") && !tree.root.join("codebale-out").exists());

    tree.stdout(&PACK);
    let first = tree.read("report.html");
    tree.stdout(&PACK);
    assert_eq!(tree.read("report.html"), first);
    tree.stdout(&["verify"]);
    assert!(!tree.stdout(&["pack", "--stdout"]).contains("report.html"));
    tree.write("src/new.py", "pass\n");
    tree.stdout(&PACK);
    assert!(tree.read("report.html").contains("src/new.py"));
}
