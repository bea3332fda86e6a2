//! What a diff has beside its patch: commit messages, statistics, and the uses and tests of what it changes.

use super::{check, commit, diff, edit, function, repository};
use crate::support::Tree;

#[test]
fn a_range_has_its_messages_and_a_line_for_each_file() {
    let tree = repository();
    edit(&tree, "shop/money.py", "RATE = 0.2", "RATE = 0.3\nPASSWORD = 'x7kq92mfLp41'");
    tree.write("shop/new.py", "A = 1\n");
    tree.git(&["add", "-A"]);
    let message = format!("Raise the rate\n\nIt logs in with x7kq92mfLp41 and ghp_{}.", "a1B2c3D4e5F6".repeat(3));
    tree.git(&["commit", "-qm", &message]);
    let pack = tree.stdout(&["pack", "--stdout", "--diff=HEAD^!"]);
    let present = ["Raise the rate", "It logs in with [REDACTED:", "+2 -1 shop/money.py\n+1 -0 shop/new.py (new)\n"];
    check(&pack, &present, &["Work", "x7kq92mf", "ghp_"]);
    assert!(pack.find("Raise the rate") < pack.find("diff --git"), "{pack}");
    assert_eq!(tree.run(&["pack", "--stdout", "--diff=HEAD^!", "--deny", "Raise the"]).status, 1);
    check(&tree.stdout(&["pack", "--stdout", "--diff=HEAD^^!"]), &["Work"], &["Raise the rate"]);
}

#[test]
fn the_impact_has_changed_signatures_first_and_the_tests_that_reach_them() {
    let tree = repository();
    edit(&tree, "shop/money.py", "def total(lines)", "def total(lines, rate)");
    edit(&tree, "shop/cart.py", "\"lines\": self", "\"items\": self");
    let pack = diff(&tree, &[]);
    let changed = "total (signature changed): 3 uses outside the patch\nshop/cart.py\n 2: from .money import total\n";
    let unused = "Cart.dump (changed): no uses found outside the patch";
    let order = ["diff --git", "total (signature changed)", unused].map(|text| pack.find(text).expect(&pack));
    assert!(order.is_sorted(), "{pack}");
    check(
        &pack,
        &[changed, "tests/test_money.py\n 5 in test_total: assert money.total([]) == 0"],
        &["commit messages"],
    );

    tree.git(&["checkout", "."]);
    edit(&tree, "shop/money.py", "amount * RATE", "amount * RATE * 2");
    check(&diff(&tree, &[]), &["taxed: 1 test through other code\ntests/test_money.py\n 5 in test_total"], &[]);
}

#[test]
fn a_removed_method_has_its_uses_though_a_namesake_remains() {
    let tree = repository();
    tree.write("a.py", "class A:\n    def save(self): pass\n    def load(self): pass\n");
    tree.write("b.py", "class B:\n    def save(self): pass\n");
    tree.write("c.py", "from a import A\nfrom b import B\ndef f():\n    A().save()\n    B().save()\n");
    commit(&tree);
    edit(&tree, "a.py", "    def save(self): pass\n", "");
    check(
        &diff(&tree, &[]),
        &["A.save (removed): 1 use outside the patch\nc.py (possible)\n 4 in f: A().save()\n"],
        &[],
    );
}

#[test]
fn a_gap_that_the_patch_shows_is_not_called_left_out() {
    let tree = Tree::new("");
    tree.git(&["init", "-q"]);
    tree.write(
        "a.py",
        format!(
            "{}def user():\n    return big()\n",
            function("big", 12).replace("    big_0 ", "    first ") + &function("other", 9)
        ),
    );
    commit(&tree);
    edit(&tree, "a.py", "first =", "start =");
    check(&diff(&tree, &[]), &["# … lines 1-25 are left out or in the patch"], &[]);
}

#[test]
fn a_cut_patch_is_in_the_manifest() {
    let tree = repository();
    tree.write("small.py", "A = 1\n");
    tree.write("large.py", function("large", 200));
    tree.stdout(&["pack", "--diff", "--budget", "700"]);
    let shortfall = &tree.manifest("codebale-out").shortfalls[0];
    assert_eq!((shortfall.shown, shortfall.total, shortfall.what.as_str()), (1, 2, "files of the patch"));
    assert!(shortfall.command.starts_with("codebale pack --stdout --diff --budget "), "{shortfall:?}");
}
