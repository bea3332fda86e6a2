//! `search --tools`.

use crate::support::Tree;

const TOOLS: &str = r#"//- tools.json
{"tools": [
  {"name": "list_issues", "description": "Lists issues.\nSee also create_issue, and create_issue again."},
  {"name": "create_issue", "description": "Opens a ticket."},
  {"name": "getWeather", "inputSchema": {"properties": {"city": {"description": "Where to forecast"}}}}
]}
"#;

fn search(args: &[&str]) -> String {
    Tree::new(TOOLS).stdout(&[&["search", "--tools", "tools.json"], args].concat())
}

#[test]
fn words_match_names_descriptions_and_arguments() {
    assert_eq!(search(&["opening tickets"]), "create_issue\n    Opens a ticket.\n");
    assert_eq!(search(&["weather"]), "getWeather\n");
    assert_eq!(search(&["forecasts"]), "getWeather\n");
}

#[test]
fn a_name_comes_before_its_mentions() {
    for args in [&["create_issue"][..], &["--regex", "CREATE_"]] {
        assert_eq!(search(args), "create_issue\n    Opens a ticket.\nlist_issues\n    Lists issues.\n");
    }
}
