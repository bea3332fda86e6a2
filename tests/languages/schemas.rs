//! Protocol Buffers, GraphQL, HCL and style sheets.

use codebale::{Request, definitions};

use super::{check_edges, packed};
use crate::support::Tree;

#[test]
fn a_proto_file_depends_on_what_it_imports() {
    check_edges(
        r#"
//- proto/shop/cart.proto
import "shop/money.proto";
import "google/protobuf/empty.proto";
import "tax/rate.proto";
//- proto/shop/money.proto
//- vendor/tax/rate.proto
"#,
        "proto/shop/cart.proto -> proto/shop/money.proto
         proto/shop/cart.proto -> vendor/tax/rate.proto",
    );
}

#[test]
fn terraform_s_files_depend_on_their_folder_and_their_modules() {
    check_edges(
        r#"
//- main.tf
module "net" {
  source = "./modules/net"
  region = var.region
}
module "remote" {
  source = "modules/net"
}
//- modules/net/main.tf
variable "region" {}
//- variables.tf
variable "region" {}
"#,
        "main.tf -> modules/net/main.tf
         main.tf ~> variables.tf",
    );
}

#[test]
fn a_style_sheet_depends_on_its_partials_and_on_the_variables_that_it_uses() {
    check_edges(
        r#"
//- app/card.css
@import url("base.css");
.card { color: var(--ink); }
//- app/base.css
//- app/main.scss
@use "sass:math";
@use "../theme";
@import "theme/colors", "base";
//- theme/_colors.scss
:root { --ink: black; }
//- theme/_index.scss
"#,
        "app/card.css -> app/base.css
         app/card.css ~> theme/_colors.scss
         app/main.scss -> app/base.css
         app/main.scss -> theme/_colors.scss
         app/main.scss -> theme/_index.scss",
    );
}

#[test]
fn a_style_is_read_with_or_without_its_sigil() {
    let tree = Tree::new(
        "
//- a.scss
$ink: black;
.card {
  top: 0;
  &__title { top: 1px; }
}
@media print {
  .other { top: 2px; }
  .page .card:hover { top: 3px; }
}
",
    );
    for name in [".card", "card"] {
        let shown = tree.stdout(&["read", name]);
        assert!(shown.contains("top: 0") && shown.contains("@media print {") && shown.contains("3px"), "{shown}");
        assert!(!shown.contains("2px"), "{shown}");
    }
    for name in [".card__title", "card__title"] {
        assert!(tree.stdout(&["read", name]).contains("1px"));
    }
    for name in ["$ink", "ink"] {
        assert!(tree.stdout(&["read", name]).contains("black"));
    }
}

#[test]
fn terraform_s_definitions_are_read_by_their_addresses() {
    let tree = Tree::new(
        r#"
//- main.tf
variable "name" { default = 1 }
locals {
  name = 2
}
resource "aws_ami" "name" { id = 3 }
data "aws_ami" "name" { id = 4 }
"#,
    );
    for (address, value) in [("var.name", 1), ("local.name", 2), ("aws_ami.name", 3), ("data.aws_ami.name", 4)] {
        let shown = tree.stdout(&["read", address]);
        assert!(shown.contains(&format!("= {value}")) && shown.matches(" = ").count() == 1, "{shown}");
    }
}

#[test]
fn graphql_s_strings_may_have_escapes() {
    let found = definitions("a.graphql", "type A {\n  \"a \\\"b\\\" \\n\"\n  first: Int\n  second: Int\n}\n");
    assert_eq!(found.iter().map(|found| found.name.as_str()).collect::<Vec<_>>(), ["A", "first", "second"]);
}

#[test]
fn a_gap_in_css_is_marked_by_a_whole_comment() {
    let shown = Tree::new("//- a.css\n.a {\n  top: 0;\n}\n.b { top: 0; }\n").stdout(&["read", ".b"]);
    assert!(shown.contains("/* … lines 1-3 left out */\n.b {"), "{shown}");
}

#[test]
fn a_disabled_setting_is_not_stale() {
    let files = [
        ("a.tf", "resource \"a\" \"b\" {\n  # count = 2\n  # count = var.c\n  count = 1\n}\n"),
        ("a.proto", "message A {\n  // int32 old = 1;\n  int32 new = 2;\n}\n"),
        ("a.scss", "a {\n  // top: 1px;\n  top: 0;\n}\n"),
    ];
    for (path, text) in files {
        assert_eq!(packed(path, text, &Request::default()), [text]);
    }
}
