//! What a map tells a newcomer.

use insta::assert_snapshot;

use super::check;
use crate::support::Tree;

#[test]
fn a_map_says_what_the_project_is_what_it_holds_and_where_it_starts() {
    let tree = Tree::new(
        r#"
//- README.md
<p align="center"><img src="logo.png"></p>

# Shop

With thanks to all of our sponsors.

[![Build](https://example.com/b.svg)](https://example.com) [Docs](https://example.com) | [Chat](https://example.com)

**Shop** is a small [web store](https://example.com)
for bakeries.

## Install

Run the installer, and then wait.
//- pyproject.toml
[project]
name = "shop"
scripts.shop = "shop.cli:main"
//- shop/cli.py
from shop.billing.cart import Cart
def main():
    Cart().checkout(1)
//- shop/billing/__init__.py
"""Carts, invoices and taxes. And more."""
//- shop/billing/cart.py
class Cart:
    limit = 10

    @property
    def size(self):
        return self._size

    def set_owner(self, owner):
        self._owner = owner

    def checkout(self, card):
        self.set_owner(card)
        return self.size
//- shop/billing/tax.py
class Settings:
    """The rates of each country."""
//- shop/mail.py
class Settings:
    """The address of the server."""
//- tests/test_cart.py
def test_cart(): pass
"#,
    );
    let map = tree.stdout(&["map"]);
    check(&map, &["> Shop is a small web store for bakeries.\n"], &["def size", "def set_owner", "limit = "]);
    assert_eq!(map.matches("class Settings").count(), 1);
    assert_snapshot!(map);
}

#[test]
fn a_readme_in_restructured_text_or_a_manifest_describes_the_project() {
    let tree = Tree::new(
        "//- README.rst\n====\nShop\n====\n\n.. image:: a.svg\n   :alt: Build\n\nIt sells bread to anyone.\n",
    );
    check(&tree.stdout(&["map"]), &["\n> It sells bread to anyone.\n"], &[]);
    let tree = Tree::new("//- package.json\n{\n  \"description\": \"Sells bread online\",\n  \"bin\": \"cli.js\"\n}\n");
    check(&tree.stdout(&["map"]), &["\n> Sells bread online\n", "package.json: bin = cli.js\n"], &[]);
}

#[test]
fn only_a_main_function_that_starts_a_program_is_an_entry_point() {
    let tree = Tree::new(
        "//- song.go\npackage song\nfunc (s Song) Main() {}\n//- cmd/main.go\npackage main\nfunc main() {}
//- backup.sh\nmain() { :; }\n//- Dockerfile\nCMD [\"play\",\"-v\"]\n//- cmd/docs.go\npackage main\nfunc main() {}
//- cli/src/runtime.rs\npub fn main() {}\n//- cli/src/main.rs\nfn main() {}\n//- core/src/lib.rs\nmod a;\n",
    );
    check(
        &tree.stdout(&["map"]),
        &["Entry points:\n\n```\ncmd/main.go\ncli/src/main.rs\nDockerfile: CMD play -v\n```"],
        &[],
    );
}

#[test]
fn a_description_has_no_sentence_that_breaks_off() {
    let tree = Tree::new(
        "//- README.md\nShop is a store for bread.\n\nYou can start it like this:\n\n```\nshop\n```\n
Its main features are:\n- Orders by telephone
//- a.py\nclass Loaf:\n    \'\'\'A kind of bread, e.g. rye. More.\'\'\'\n",
    );
    let description = "> Shop is a store for bread. Its main features are: Orders by telephone\n";
    check(&tree.stdout(&["map"]), &[description, "# A kind of bread, e.g. rye\n"], &[]);
}

#[test]
fn a_record_comes_before_a_view_or_a_helper_with_as_many_users() {
    let tree = Tree::new(
        "//- a/Button.tsx\nexport function Button() { return <A><B/><C/><D/><E/></A>; }
//- b/utils/pad.ts\nexport function pad() { return a(b(c(d(e)))); }\n//- c/order.ts\nexport interface Order {}
//- d/page.ts\nimport { Button } from '../a/Button';\nimport { pad } from '../b/utils/pad';
import { Order } from '../c/order';\n",
    );
    check(&tree.stdout(&["map"]), &["```\nc/order.ts\n  export interface Order"], &[]);
}

#[test]
fn an_elixir_module_is_described_by_its_own_docs() {
    let tree = Tree::new(
        r#"
//- lib/cart.ex
defmodule Cart do
  @moduledoc ~S"""
  Holds what a customer buys. And more.
  """
  def save(cart), do: cart
end
//- lib/store.ex
defmodule Store do
  defmodule Shelf do
    @moduledoc "Holds what is for sale."
    def fill, do: 1
  end
end
"#,
    );
    check(&tree.stdout(&["map"]), &["defmodule Cart # Holds what a customer buys\n", "defmodule Store\n"], &[]);
}

#[test]
fn code_that_is_called_readme_describes_no_folder() {
    let tree = Tree::new("//- lib/checks/readme.dart\nfinal checked = 'whether a package has a readme';\n");
    check(&tree.stdout(&["map"]), &["readme.dart"], &["(final checked"]);
}
