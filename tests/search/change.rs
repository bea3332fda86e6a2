//! What a query's pack holds beside its best matches, and how it shows those.

use std::fmt::Write;

use crate::support::Tree;

fn pack(tree: &Tree, query: &str, budget: &str) -> String {
    tree.stdout(&["pack", "--stdout", "--budget", budget, "--query", query])
}

#[track_caller]
fn check_shown(output: &str, wanted: &[&str]) {
    for text in wanted {
        assert!(output.contains(text), "no {text:?} in:\n{output}");
    }
}

/// Statements that have none of any query's words.
fn padding(indent: &str, count: usize) -> String {
    let mut text = String::new();
    for number in 0..count {
        writeln!(text, "{indent}zz{number} = qq({number}, {number}) + qq(zz0, {number})").unwrap();
    }
    text
}

#[test]
fn the_types_that_the_best_match_uses_and_its_calls_come_with_it() {
    let tree = Tree::new(
        "//- shop/parcel.py
class Parcel:
    grams: int = 0
    fragile: bool = False
//- shop/postage.py
from .parcel import Parcel


def estimate_postage(item: Parcel):
    return item.grams // 100
",
    );
    let around = padding("    ", 40);
    let call = "    if order.paid:\n        order.fee = estimate_postage(order.item)\n";
    let header = "from .postage import estimate_postage\n\n\ndef finish(order):\n";
    tree.write("shop/finish.py", format!("{header}{around}{call}{around}"));

    let output = pack(&tree, "estimate_postage rounds down", "700");
    check_shown(&output, &["return item.grams // 100", "fragile: bool = False", "def finish(order):", call]);
    assert!(!output.contains("zz20 ="), "{output}");
}

#[test]
fn the_other_implementations_of_the_best_match_come_with_it() {
    let tree = Tree::new(
        "//- Store.java
interface Store { void put(String key); }
//- Disk.java
class Disk implements Store {
    public void put(String key) { flushJournal(key); }
}
//- Cloud.java
class Cloud implements Store {
    public void put(String key) { upload(key); }
}
",
    );
    check_shown(&pack(&tree, "the journal is flushed twice", "2k"), &["flushJournal(key);", "upload(key);"]);
}

#[test]
fn a_table_that_the_best_match_names_comes_with_its_migrations() {
    let tree = Tree::new(
        r#"//- app/reminders.py
def overdue_reminders(db):
    return db.execute("SELECT id FROM loans WHERE due < now()")
//- db/001.sql
CREATE TABLE loans (id integer, due date);
//- db/002.sql
ALTER TABLE loans ADD COLUMN returned date;
"#,
    );
    check_shown(&pack(&tree, "overdue reminders", "2k"), &["CREATE TABLE loans", "ADD COLUMN returned"]);
}

#[test]
fn a_large_function_is_shown_by_its_matching_part_under_its_conditions() {
    let tree = Tree::new("");
    let (outer, inner) = (padding("    ", 150), padding("            ", 60));
    let branch =
        format!("    for row in rows:\n        if row.open:\n{inner}            warn_of_overdraft(row)\n{inner}");
    tree.write("bank.py", format!("def settle(rows):\n{outer}{branch}{outer}"));

    let output = pack(&tree, "warn of an overdraft", "900");
    check_shown(&output, &["def settle(rows):", "for row in rows:", "if row.open:", "warn_of_overdraft(row)"]);
}

const SHOP_WITH_TESTS: &str = "//- shop/coupon.py
def redeem(code):
    if code.expired:
        raise ValueError(code)
//- tests/test_coupon.py
import unittest
from shop import coupon


class Cases(unittest.TestCase):
    def setUp(self):
        self.code = make()

    def test_once(self):
        coupon.redeem(self.code)
//- tests/test_mail.py
def test_send():
    assert send()
";

#[test]
fn the_test_file_comes_with_its_imports_its_set_up_and_its_nearest_test() {
    let output = pack(&Tree::new(SHOP_WITH_TESTS), "expired codes raise the wrong error", "4k");
    check_shown(&output, &["from shop import coupon", "self.code = make()", "def test_once(self):"]);
    assert!(!output.contains("def test_send"), "{output}");
}

#[test]
fn a_small_file_of_the_best_match_is_sent_whole() {
    let tree = Tree::new("");
    tree.write("vat.py", format!("def other():\n{}\n\ndef reduced_rate():\n    return 7\n", padding("    ", 12)));
    let output = pack(&tree, "what is the reduced rate", "2k");
    assert!(output.contains("zz11 =") && !output.contains("left out\n"), "{output}");
}

#[test]
fn the_verbs_and_the_people_of_a_request_are_not_its_subject() {
    let tree = Tree::new(
        "//- forms.py
class UserAddForm:
    def add_user(self, user):
        self.users.add(user)
//- sheet.py
def export_report(report):
    return report.rows
",
    );
    assert_eq!(super::names(&tree, "Add a button so users can export the report")[0], "export_report");
}

#[test]
fn a_quoted_label_leads_through_its_translation_and_its_template_to_the_code() {
    let tree = Tree::new(
        r#"//- locales/en.json
{
  "panel.k7": "Send it later",
  "panel.k8": "Other"
}
//- templates/compose.html
<button>{{ t("panel.k7") }}</button>
//- views.py
def write(request):
    return render(request, "compose.html")
//- queue.py
def send_later(it):
    return it
"#,
    );
    let output = pack(&tree, "the \"Send it later\" option does nothing", "2k");
    check_shown(&output, &["t(\"panel.k7\")", "def write(request):"]);
}

#[test]
fn the_runners_up_end_the_pack_and_can_be_read() {
    let tree = Tree::new("");
    for number in 0..40 {
        let body = format!("    ledger.step{number}(a{number}, b{number}, c{number}, d{number})\n").repeat(12);
        tree.write(format!("part{number}.py"), format!("def post_ledger_{number}(ledger):\n{body}"));
    }
    let output = pack(&tree, "post to the ledger", "3k");
    assert!(output.contains("no match stands out"), "{output}");

    let (_, list) = output.split_once("(runners-up)").expect(&output);
    let row = list.lines().find(|row| row.starts_with("part")).expect(list);
    let (place, signature) = row.split_once(' ').unwrap();
    assert!(tree.stdout(&["read", place]).contains(signature), "{row}");
    assert_eq!(output.matches(signature).count(), 1, "{output}");
}

#[test]
fn a_method_brings_the_constructor_of_its_type_and_a_component_its_styles() {
    let tree = Tree::new(
        "//- pool.go
package app

func NewPool() *Pool { return &Pool{n: 4} }
//- viewer.ts
export function zoomPreview() { return 2; }
//- viewer.css
.zoom { width: 10px; }
",
    );
    let unrelated = format!("func other() {{\n{}}}\n", padding("\t", 80));
    let method = "func (p *Pool) drainBacklog() { p.n-- }\n";
    tree.write("pool.go", format!("{}\n{unrelated}\n{method}\ntype Pool struct{{ n int }}\n", tree.read("pool.go")));
    check_shown(&pack(&tree, "draining the backlog hangs", "600"), &[method, "func NewPool()"]);
    check_shown(&pack(&tree, "zoom the preview further", "600"), &["zoomPreview", ".zoom {"]);
}

#[test]
fn no_part_is_only_imports_a_comment_or_a_gap_between_lines_that_did_not_fit() {
    let tree = Tree::new("");
    for number in 0..12 {
        let body = format!("    ledger.post(entry, {number})\n{}", padding("    ", 8 + 3 * number));
        let functions = format!("def first(ledger):\n{body}\nLIMIT = 1\n\ndef second(entry):\n{body}");
        tree.write(format!("m{number}.py"), format!("import ledger, entry\n\n{functions}"));
    }
    tree.write("muted.py", "# The old way to post an entry to the ledger is gone.\n");
    for budget in ["900", "1500", "2500", "4000"] {
        let output = pack(&tree, "post an entry to the ledger", budget);
        for part in output.split("\n## ").filter(|part| part.starts_with('m')) {
            assert!(part.contains("def "), "{part}");
        }
    }
}

#[test]
fn a_call_in_a_large_function_is_shown_to_the_end_of_its_statement_and_with_only_its_own_imports() {
    let tree = Tree::new("//- shop/postage.py\ndef estimate_postage(item):\n    return item // 100\n");
    let around = padding("    ", 40);
    let call = "    fee = estimate_postage(order)\n    bill = dict(\n        a=1,\n        b=2,\n        c=3,\n        d=4,\n    )\n";
    let imports = format!("from .postage import estimate_postage\n\n\ndef other():\n{around}\nimport faraway\n\n");
    tree.write("shop/finish.py", format!("{imports}def finish(order):\n    faraway.start()\n{around}{call}{around}"));

    let output = pack(&tree, "estimate_postage rounds down", "700");
    check_shown(&output, &["from .postage import estimate_postage", call]);
    assert!(!output.contains("faraway"), "{output}");
}

#[test]
fn a_passage_of_a_template_starts_and_ends_with_an_element() {
    let tree = Tree::new("//- app.py\nx = 1\n");
    let mut template = String::from("<ul>\n");
    for number in 0..40 {
        let label = if number == 23 { "walrus" } else { "other" };
        let attributes: String = (0..7).map(|n| format!("      data-field{n}=\"value {number}\"\n")).collect();
        write!(template, "  <li>\n    <button\n{attributes}    >{label}</button>\n  </li>\n").unwrap();
    }
    tree.write("templates/list.twig", template + "</ul>\n");

    let output = pack(&tree, "walrus template", "2000");
    check_shown(&output, &[">walrus<", "left out\n  <li>\n", "  </li>\n…"]);
}
