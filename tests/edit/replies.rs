//! Replies as chat models write them.

use super::{apply, check, check_refused, edit, refusal_in, warnings};
use crate::support::Tree;

const BEFORE: &str = "//- src/__init__.py\nx = 1\n\ny = 2\n//- b.py\nz = 3\n";
const AFTER: &str = "//- src/__init__.py\nx = 1\n\ny = 5\n//- b.py\nz = 3\n";
const BLOCK: &str = "<<<<<<< SEARCH\ny = 2\n=======\ny = 5\n>>>>>>> REPLACE\n";

#[test]
fn a_path_is_found_in_any_markup() {
    for opening in [
        "src/__init__.py\n```python\n",
        "```python\nsrc/__init__.py\n",
        "```python\n# src/__init__.py\n",
        "**src/__init__.py**\n\n```\n",
        "**File: `./src/__init__.py`**\n```\n",
        "### 1. src/\\_\\_init\\_\\_.py — raise the value\n\nThis is like `b.py`.\n\n```\n",
        "## src/__init__.py, lines 1-3\n```\n",
        "- [src/__init__.py](src/__init__.py):\n~~~\n",
        "In `src\\__init__.py` the value is too low, unlike in b.py:\n```\n",
        "```python title=\"src/__init__.py\"\n",
        "```python:src/__init__.py\n",
    ] {
        check(BEFORE, &format!("Sure! Here is the fix.\n\n{opening}{BLOCK}```\n\nThat is all.\n"), AFTER);
    }
}

#[test]
fn line_ends_and_margins_of_the_reply_do_not_matter() {
    let reply = format!("src/__init__.py\n```\n{BLOCK}```\n");
    check(BEFORE, &format!("\u{FEFF}{}", reply.replace('\n', "\r\n")), AFTER);
    let indented: String = reply.lines().map(|line| format!("   {line}\n")).collect();
    check(BEFORE, &format!("1. First:\n{indented}"), AFTER);
    check(BEFORE, &format!("````markdown\nHere.\n\nAs asked.\n\nSee below.\n{reply}````"), AFTER);
}

#[test]
fn diffs_need_no_numbers() {
    for diff in [
        "```diff\n--- a/src/__init__.py\n+++ b/src/__init__.py\n@@ -40,1 +40,9 @@\n x = 1\n \n-y = 2\n+y = 5\n```\n",
        "```diff\n--- src/__init__.py\n+++ src/__init__.py\n@@ ... @@\n x = 1\n\n-y = 2\n+y = 5\n\n```\n",
        "`src/__init__.py`\n```diff\nx = 1\n\n-y = 2\n+y = 5\n```\n",
        "```diff\n# src/__init__.py\n@@\n-y = 2\n+y = 5\n```\n",
        "diff --git a/src/__init__.py b/src/__init__.py\nindex 1..2 100644\n--- a/src/__init__.py\n\
         +++ b/src/__init__.py\n@@ -1 +1 @@\n x = 1\n\n-y = 2\n+y = 5\n\nWhat changed:\n- the value\n- no more\n",
        "```bash\napply_patch <<'EOF'\n*** Begin Patch\n*** Update File: src/__init__.py\n@@\n x = 1\n\n-y = 2\n+y = 5\n\
         *** End of File\n*** End Patch\nEOF\n```\n",
    ] {
        check(BEFORE, diff, AFTER);
    }
}

#[test]
fn files_are_added_deleted_and_renamed() {
    let after = "//- lib/init.py\nx = 1\n\ny = 5\n//- new/run\nok\n";
    let by_lines = format!(
        "*** Delete File: b.py\n`*** Rename File: src/__init__.py -> lib/init.py`\n\n{BLOCK}\n{}",
        edit("new/run", "", "ok\n")
    );
    let as_patch = "*** Begin Patch\n*** Add File: new/run\n+ok\n*** Delete File: b.py\n*** Update File: src/__init__.py\n\
                    *** Move to: lib/init.py\n@@\n-y = 2\n+y = 5\n*** End Patch\n";
    let as_diff = "```diff\ndiff --git a/new/run b/new/run\nnew file mode 100644\n--- /dev/null\n+++ b/new/run\n\
                   @@ -0,0 +1 @@\n+ok\ndiff --git a/b.py b/b.py\ndeleted file mode 100644\n--- a/b.py\n+++ /dev/null\n\
                   @@ -1 +0,0 @@\n-z = 3\ndiff --git a/src/__init__.py b/lib/init.py\nsimilarity index 90%\n\
                   rename from src/__init__.py\nrename to lib/init.py\n--- a/src/__init__.py\n+++ b/lib/init.py\n\
                   @@ -3 +3 @@\n-y = 2\n+y = 5\n```\n";
    for reply in [&by_lines, as_patch, as_diff] {
        check(BEFORE, reply, after);
        check(after, reply, after);
    }
    check_refused(BEFORE, &edit("b.py", "", "w = 1\n"), "it exists");
    check_refused(BEFORE, "*** Rename File: b.py -> src/__init__.py", "which exists");
    check_refused(
        BEFORE,
        "--- a/src/__init__.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-x = 1\n",
        "does not have the file's lines",
    );
    check_refused(BEFORE, &format!("*** Delete File: b.py\n{}", edit("b.py", "", "w = 1\n")), "made anew");
}

#[test]
fn an_example_is_no_edit() {
    let examples = "You could call it from `b.py` like this:\n```python\nprint(y)\n```\n\
                    **Cart.save**\n```python\nsave()\n```\n### Node.js\n```js\nrun()\n```\n\
                    `b.py` (before)\n```python\nz = 0\n```\nThe idea:\n```diff\n-z = 3\n+z = 4\n```\n\
                    **test_b.py**\n```bash\npytest\n```\nUsage:\n```python\n# main.py\nmain()\n```\n";
    let reply = format!("In `src/__init__.py`:\n```python\ny = 2\n```\n```\n{BLOCK}```\n{examples}");
    check(BEFORE, &reply, AFTER);
    let plan = apply(&Tree::new(BEFORE), &reply);
    assert!(warnings(&plan)[0].ends_with("`run()`, `z = 0`, `-z = 3` and 2 more"), "{:?}", warnings(&plan));
    check_refused(BEFORE, examples, "No edit was found");
}

#[test]
fn fences_may_hold_fences() {
    let page = "# Use\n\n```sh\nrun\n```\n\nDone.\n";
    let after = format!("//- a.md\n{page}");
    check("", &format!("a.md\n```markdown\n{page}```\n\nEnjoy.\n"), &after);
    check("", &format!("```\n{}```\n", edit("a.md", "", page)), &after);
    check(&after, "```diff\n--- a/a.md\n+++ b/a.md\n@@\n ```sh\n-run\n+go\n ```\n```\n", &after.replace("run", "go"));

    let bare = page.replace("```sh", "```");
    check("", &format!("a.md\n````\n{bare}````\n"), &format!("//- a.md\n{bare}"));
    check_refused("", &format!("a.md\n```markdown\n{bare}```\n"), "at which fence");
}

#[test]
fn a_divider_in_the_code_needs_longer_markers() {
    let before = "//- a.rst\nChanges\n=======\nOld.\n";
    check_refused(before, &edit("a.rst", "Changes\n=======\nOld.\n", "Changes\n=======\nNew.\n"), "more than one");
    let longer = "a.rst\n<<<<<<<<<< SEARCH\n=======\nOld.\n==========\n=======\nNew.\n>>>>>>>>>> REPLACE\n";
    check(before, longer, &before.replace("Old", "New"));
}

#[test]
fn what_cannot_be_read_whole_stops_the_reply() {
    for (rest, reason) in [
        ("b.py\n<<<<<<< SEARCH\nz = 3\n=======\nz =", "cut short"),
        ("b.py\n------- SEARCH\nz = 3\n=======\nz = 4\n+++++++ REPLACE\n", "no `<<<<<<< SEARCH`"),
        ("*** Begin Patch\n*** Update File: b.py\n-z = 3\n", "cut short"),
        ("```diff\n--- a/b.py\n+++ b/b.py\n@@\n-z = 3\n", "not closed"),
        ("c.py\n```python\nw = 1\n", "not closed"),
        ("diff --git a/b.py b/b.py\nold mode 100644\nnew mode 100755\n", "not modes"),
        ("diff --git a/c b/c\nnew file mode 120000\n--- /dev/null\n+++ b/c\n@@ -0,0 +1 @@\n+/etc\n", "links"),
        ("--- a/b.py\n+++ b/b.py\n@@ -1,0 +2 @@\n+w = 1\n", "where it goes"),
    ] {
        check_refused(BEFORE, &format!("src/__init__.py\n{BLOCK}\n{rest}"), reason);
    }
    check_refused(BEFORE, BLOCK, "which file");
    check_refused(
        "//- a.py\ny = 2\n//- b.py\ny = 2\n",
        &format!("Unlike a.py, b.py needs this.\n{BLOCK}"),
        "could be for",
    );
}

#[test]
fn codebales_own_text_is_no_reply() {
    let tree = Tree::new(BEFORE);
    for format in ["markdown", "xml", "json"] {
        let pack = tree.stdout(&["pack", "--edit", "--stdout", "--format", format]);
        assert!(refusal_in(&tree, &pack).contains("codebale's own"));
    }
    let refusal = refusal_in(&tree, &edit("b.py", "z = 4\n", "z = 5\n"));
    assert!(refusal_in(&tree, &refusal).contains("codebale's own"));
}

#[test]
fn a_reply_past_the_limits_is_refused() {
    check_refused(BEFORE, &"x".repeat(codebale::edit::MAX_REPLY_SIZE + 1), "longer than 2 MiB");
    check_refused(BEFORE, &"*** Delete File: b.py\n".repeat(2_001), "more than 2000 edits");
    let same_lines = format!("//- a.txt\n{}", "a\n".repeat(20_000));
    check_refused(&same_lines, &edit("a.txt", &"a\n".repeat(10_000), "b\n"), "too much work");
}

const NEW_FILE: &str = "```python\nw = 1\n```\n";

/// A reply that has a sound edit before this text.
fn after_an_edit(text: &str) -> String {
    format!("src/__init__.py\n```python\n{BLOCK}```\n\n{text}")
}

#[test]
fn a_new_file_may_be_announced_in_any_words() {
    for text in [
        format!("### `c.py` (new)\n\nThis holds the weight.\n\n{NEW_FILE}\nUse it so:\n```python\nprint(w)\n```\n"),
        format!("Create a new file `c.py` with the weight:\n\n{NEW_FILE}"),
        format!("## 2. Add the weight (`c.py`)\n\n{NEW_FILE}"),
        format!("<file path=\"c.py\">\n{NEW_FILE}</file>\n"),
        format!("```\nc.py\n```\n{NEW_FILE}"),
        "```python\nc.py\nw = 1\n```\n".to_owned(),
    ] {
        check(BEFORE, &after_an_edit(&text), &format!("{AFTER}//- c.py\nw = 1\n"));
    }
    let script = "#!/bin/sh\n# bin/run.sh\nrun\n";
    check("", &format!("```bash\n{script}```\n"), &format!("//- bin/run.sh\n{script}"));
}

#[test]
fn a_change_that_the_prose_orders_is_made() {
    for text in [
        "Then replace `z` in `b.py` with this version:\n```python\nz = 4\n```\n",
        "And `b.py` needs the same:\n```diff\n-z = 3\n+z = 4\n```\n",
        "### b.py\n\nIt was too low.\n\n```diff\n-z = 3\n+z = 4\n```\n",
    ] {
        check(BEFORE, &after_an_edit(text), &AFTER.replace("z = 3", "z = 4"));
    }
    for text in [
        "Then add the key to your `.env`:\n```ini\nKEY=1\n```\n",
        "### b.py\n\nThis needs no change.\n\n```python\nz = 3\n```\n\n### Testing\n\n```python\nprint(z)\n```\n",
        "If you prefer, change `z` in `b.py` too:\n```python\nz = 4\n```\n",
    ] {
        check(BEFORE, &after_an_edit(text), AFTER);
    }
}

#[test]
fn a_reply_is_never_applied_by_half() {
    for (text, reason) in [
        ("In `b.py`, change:\n```python\nz = 3\n```\nto:\n```python\nz = 4\n```\n", "may be meant for the file"),
        ("### b.py\n\nBefore:\n```python\nz = 3\n```\nAfter:\n```python\nz = 4\n```\n", "may be meant for the file"),
        ("```python\n# in b.py\nz = 4\n```\n", "may be meant for the file"),
        ("In `c.py`:\n```python\n    save()\n```\n", "may be meant for the file"),
        ("Also add this to `b.py` so that it runs:\n```python\nrun()\n```\n", "only a part"),
        ("```python\n# c.py\nw = 1\n\n# d.py\nv = 1\n```\n", "several files"),
        ("> b.py\n> <<<<<<< SEARCH\n> z = 3\n> =======\n> >>>>>>> REPLACE\n", "quotation"),
        ("Alternatively, drop it:\n\nb.py\n<<<<<<< SEARCH\nz = 3\n=======\n>>>>>>> REPLACE\n", "a choice"),
        ("b.py\n```python\n", "cut short"),
        ("### `.env.test`\n\n```\nDEBUG=false\n```\n", "secret-file"),
        ("```\nb.py\n<<<<<<< SEARCH\nz = 3\n=======\n>>>>>>> REPLACE\n\nc.py\n<<<", "cut short"),
    ] {
        check_refused(BEFORE, &after_an_edit(text), reason);
    }
}

#[test]
fn a_command_may_be_misspelled_or_have_a_remark() {
    for line in ["**Delete File:** `b.py`", "\\*\\*\\* Delete File: b.py", "*** Delete file: b.py (no longer used)"] {
        check(BEFORE, &after_an_edit(line), "//- src/__init__.py\nx = 1\n\ny = 5\n");
    }
    check(BEFORE, "*** Rename File: b.py -> c.py (clearer)", &BEFORE.replace("b.py", "c.py"));
}

#[test]
fn only_a_diff_in_gits_form_renames() {
    let diff = |old: &str, new: &str| format!("--- {old}\n+++ {new}\n@@\n-z = 3\n+z = 4\n");
    for (old, new) in [("b.py", "b/b.py"), ("a/b.py", "b.py"), ("b.py (old)", "b.py (new)"), ("b.py.orig", "b.py")] {
        check(BEFORE, &diff(old, new), &BEFORE.replace("z = 3", "z = 4"));
    }
    check_refused(BEFORE, &diff("b.py", "b_fixed.py"), "names two files");
}

#[test]
fn context_that_lacks_its_sign_does_not_move_the_added_lines() {
    let before = "//- a.py\ndef f():\n    a()\n    b()\n";
    let diff = |added: &str| format!("--- a/a.py\n+++ b/a.py\n@@\n    a()\n{added}\n    b()\n");
    check_refused(before, &diff("+    c()"), "not indented as the file's");
    check(before, &diff("+   c()"), &before.replace("a()\n", "a()\n    c()\n"));
}

#[test]
fn drafts_in_the_reasoning_are_no_edits() {
    let reasoning = format!("<think>\n{}No.\n", edit("b.py", "z = 3\n", "z = 4\n"));
    check(BEFORE, &format!("{reasoning}</think>\n{}", after_an_edit("")), AFTER);
    check_refused(BEFORE, &reasoning, "cut short");
}

#[test]
fn a_new_file_may_have_an_unusual_name() {
    for path in ["cases/one.servertestcase", ".tool/config", ".tool-versions"] {
        check("", &format!("### `{path}`\n```\nok\n```\n"), &format!("//- {path}\nok\n"));
    }
    for path in ["bin/run", "tool.neon"] {
        check_refused(BEFORE, &after_an_edit(&format!("### `{path}`\n```\nok\n```\n")), "may be meant for the file");
    }
    let renamed = "*** Rename File: a.neon -> b.neon\n\n### `b.neon`\n```\nlevel: 2\n```\n";
    check("//- a.neon\nlevel: 1\n", renamed, "//- b.neon\nlevel: 2\n");
}
