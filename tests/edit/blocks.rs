//! A whole file or some definitions, under a path.

use super::{SECRET, check, check_refused, edit};
use crate::support::Tree;

const SHOP: &str = "\
import os

LIMIT = 3


class Cart:
    # Saves the lines.
    @logged
    def save(self):
        write(os.sep)
        return True

    def total(self):
        lines = self.lines
        return sum(lines)


def main():
    Cart().save()
";

fn under(label: &str, code: &str) -> String {
    format!("{label}\n\n```python\n{code}```\n")
}

fn shop(code: &str) -> String {
    format!("//- shop.py\n{code}")
}

#[test]
fn a_whole_file_replaces_the_file_or_makes_it() {
    let new = SHOP.replace("LIMIT = 3", "LIMIT = 4");
    for reply in [under("Here is the updated `shop.py`:", &new), under("Done.", &format!("# shop.py\n\n{new}"))] {
        check(&shop(SHOP), &reply, &shop(&new));
        check("", &reply, &shop(&new));
    }
    let numbered: String = new.lines().zip(1..).map(|(line, number)| format!("{number}: {line}\n")).collect();
    check(&shop(SHOP), &under("shop.py", &numbered), &shop(&new));
    let titled = "# NOTES.md\n\nSome notes.\n";
    check("", &format!("### `NOTES.md`\n\n```markdown\n{titled}```\n"), &format!("//- NOTES.md\n{titled}"));
    check_refused(&format!("//- src/shop.py\n{SHOP}"), &under("shop.py", &new), "There is src/shop.py");
}

#[test]
fn a_whole_file_keeps_what_the_pack_hid() {
    let file = |hidden: &str, value: &str, body: &str, port: u8| {
        format!("{hidden}password = \"{value}\"\nPORT = {port}\n\n\ndef f():\n{body}")
    };
    let hidden = "# Copyright 2020 The authors\n\n# old = compute(path, 3)\n";
    let body = "    a = compute()\n    return a\n";
    for shown_body in [body, "    ...\n"] {
        let reply = under("shop.py", &file("\n", "[REDACTED:password]", shown_body, 2));
        check(&shop(&file(hidden, SECRET, body, 1)), &reply, &shop(&file(hidden, SECRET, body, 2)));
    }
    let explained = "# First of all.\na()\n# After that.\nb()  # At last.\nc(1)\n";
    check(&shop(explained), &under("shop.py", "a()\nb()\nc(2)\n"), &shop(&explained.replace('1', "2")));
    let function = "def f():\n    a()  # First of all.\n    b()  # After that.\n    c()  # At last.\n";
    let plain = under("shop.py", "def f():\n    a()\n    b()\n    c(1)\n");
    check_refused(&shop(&format!("{SHOP}\n\n{function}")), &plain, "lacks this comment");
    let reworded = explained.replace("# After that.\n", "");
    check(&shop(explained), &under("shop.py", &reworded), &shop(&reworded));
    check_refused(&shop(SHOP), &under("shop.py", &SHOP.replace("    # Saves the lines.\n", "")), "lacks this comment");
}

#[test]
fn a_whole_file_deletes_only_what_the_reply_shows_it_has_seen() {
    let total = "    def total(self):\n        lines = self.lines\n        return sum(lines)\n";
    let without_total = SHOP.replace(total, "");
    for code in
        [&without_total, &SHOP.replace("LIMIT = 3\n", ""), &SHOP.replace("    Cart().save()\n", ""), "write(1)\n"]
    {
        check_refused(&shop(SHOP), &under("`total` stays as it is.\n\nshop.py", code), "does not say why");
    }
    check(&shop(SHOP), &under("I removed `total`.\n\nshop.py", &without_total), &shop(&without_total));
    let renamed = SHOP.replace("total", "totals");
    check(&shop(SHOP), &under("shop.py", &renamed), &shop(&renamed));

    check_refused(&shop(SHOP), &under("shop.py", &SHOP.replace(total, "    # ... other methods\n")), "stands for code");
    check_refused("//- a.toml\nname = 1\nport = 2\nhost = 3\n", &under("a.toml", "port = 5\n"), "does not say why");
    check_refused("//- .gitignore\ntarget\n", &under("Add this to `.gitignore`:", "targets\n"), "only a part");
}

#[test]
fn a_definition_replaces_its_namesake() {
    let save = "def save(self):\n    write(os.sep)\n    return False\n";
    let saved = SHOP.replace("True", "False");
    check(&shop(SHOP), &under("**shop.py**", save), &shop(&saved));
    check(&shop(SHOP), &under("In shop.py:", &format!("@traced\n{save}")), &shop(&saved.replace("logged", "traced")));

    let with_helper = "def cart():\n    return Cart()\n\n\ndef main():\n    cart().save()\n";
    let after = SHOP.replace("def main():\n    Cart().save()\n", with_helper).replace("= 3", "= 4");
    check(&shop(SHOP), &under("shop.py", &format!("LIMIT = 4\n\n{with_helper}")), &shop(&after));

    let java = "//- A.java\npackage a;\n\nclass A {\n  int f() {\n    return 1;\n  }\n\n  int g() { return 1; }\n}\n";
    check(java, "A.java\n```java\nint f() {\n  return 2;\n}\n```\n", &java.replacen('1', "2", 1));
    let go = "//- a.go\npackage a\n\nvar (\n\tlimit = 3\n)\n\nfunc f() int {\n\treturn 1\n}\n";
    check(go, "a.go\n```go\nfunc f() int {\n\treturn 2\n}\n```\n", &go.replace('1', "2"));
}

#[test]
fn a_definition_that_is_in_doubt_is_refused() {
    let twice =
        "//- shop.py\nclass A:\n    def f(self):\n        return 1\nclass B:\n    def f(self):\n        return 1\n";
    check_refused(twice, &under("shop.py", "def f(self):\n    return 2\n"), "SEARCH/REPLACE");
    for code in [
        "def other():\n    pass\n",
        "def total(self):\n    lines = self.all\n",
        "class Cart:\n    def total(self):\n        return 0\n",
    ] {
        check_refused(&shop(SHOP), &under("shop.py", code), "shop.py: ");
    }
    let options = under("shop.py", &SHOP.replace("= 3", "= 4")) + &under("shop.py", &SHOP.replace("True", "None"));
    check_refused(&shop(SHOP), &options, "Send only one");
}

#[test]
fn a_comment_in_any_words_does_not_take_the_place_of_code() {
    let body = "        lines = self.lines\n        return sum(lines)\n";
    for stand_in in ["# as is", "# 保持不变", "pass  # left alone", "# kept\n        pass"] {
        let code = SHOP.replace(body, &format!("        {stand_in}\n"));
        check_refused(&shop(SHOP), &under("shop.py", &code), "does not say why");
    }
}

#[test]
fn a_fragment_is_not_taken_for_the_file() {
    let json = "{\n  \"name\": \"x\",\n  \"version\": \"1\",\n  \"tasks\": {\n    \"test\": \"jest\"\n  }\n}\n";
    let page = "<html>\n<body>\n<h1>Hi</h1>\n<p>One</p>\n<ul></ul>\n<footer>Two</footer>\n</body>\n</html>\n";
    for (path, old, new) in [
        ("a.json", json, "{\n  \"tasks\": {\n    \"test\": \"vitest\"\n  }\n}\n"),
        ("a.css", "a {\n  color: red;\n  margin: 0;\n  padding: 1px;\n}\nb {}\n", "a {\n  color: blue;\n}\n"),
        ("a.html", page, "<html>\n<body>\n<h1>Hi!</h1>\n</body>\n</html>\n"),
        (
            "a.md",
            "# T\n\nIntro.\n\n## A\n\nAlpha.\n\n## B\n\nBeta.\n\n## C\n\nEnd.\n",
            "# T\n\nIntro!\n\n## C\n\nEnd.\n",
        ),
    ] {
        check_refused(&format!("//- {path}\n{old}"), &under(path, new), "does not say why");
    }
}

#[test]
fn a_files_only_function_keeps_its_imports() {
    let file = "import os\n\n\ndef f():\n    a = os.sep\n    b = a\n    return 1\n";
    let reply = under("b.py", "import os\n") + &under("shop.py", &file[12..].replace('1', "2"));
    check(&shop(file), &reply, &(shop(&file.replace('1', "2")) + "//- b.py\nimport os\n"));
}

#[test]
fn a_body_goes_to_the_function_and_not_to_its_declaration() {
    let code = "//- A.cs\ninterface I\n{\n    int F();\n}\n\nclass A : I\n{\n    public int F()\n    {\n        return 1;\n    }\n}\n";
    check(code, &under("A.cs", "public int F()\n{\n    return 2;\n}\n"), &code.replace('1', "2"));
}

#[test]
fn base64_that_a_pack_left_out_survives() {
    let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let data: String = (0..1200).map(|at: usize| char::from(alphabet[(at * at / 7 + at) % 64])).collect();
    let mark = "…1200 characters of base64 left out…";
    let line = |name: &str, value: &str| format!("{name} = \"data:image/png;base64,{value}\"\n");
    let before = shop(&(line("ICON", &data) + "PORT = 1\n"));
    assert!(Tree::new(&before).stdout(&["pack", "--stdout"]).contains(&line("ICON", mark)));

    check(&before, &under("shop.py", &(line("ICON", mark) + "PORT = 2\n")), &before.replace("PORT = 1", "PORT = 2"));
    let renamed = edit("shop.py", &line("ICON", mark), &line("LOGO", mark));
    check(&before, &renamed, &before.replace("ICON =", "LOGO ="));
    check_refused(&before, &edit("shop.py", "PORT = 1\n", &line("LOGO", mark)), "in the place of a value");
}

#[test]
fn what_is_said_to_be_added_replaces_nothing() {
    let other_total = "    def total(self):\n        return 0\n";
    check_refused(&shop(SHOP), &under("Add this method to `Order` in `shop.py`:", other_total), "said to be added");
    let java = "//- A.java\nclass A {\n  int f(int a) {\n    return a;\n  }\n  int g() { return 1; }\n}\n";
    let overload = "int f(int a, int b) {\n  return a + b;\n}\n";
    check_refused(java, &under("I add an overload.\n\n**A.java**", overload), "said to be added");
    let fields = "//- a.ts\ninterface U {\n  id: number;\n  name: string;\n  mail: string;\n}\nfunction f() {}\n";
    check_refused(fields, &under("Add the field in `a.ts`:", "interface U {\n  id: number;\n  age: 1;\n}\n"), "a.ts: ");

    let logged = "    def total(self):\n        log()\n        lines = self.lines\n        return sum(lines)\n";
    let after = SHOP.replace("        lines = self", "        log()\n        lines = self");
    check(&shop(SHOP), &under("Add logging to `shop.py`:", logged), &shop(&after));
}

#[test]
fn a_list_keeps_its_items_and_a_function_its_decorators() {
    let apps = format!("APPS = [\n    'admin',\n    'auth',\n    'shop',\n]\n{SHOP}");
    check_refused(&shop(&apps), &under("shop.py", "APPS = [\n    # yours\n    'blog',\n]\n"), "does not say why");
    let guarded = SHOP.replace("    @logged\n", "    @logged\n    @login_required\n");
    let save = "@logged\ndef save(self):\n    write(os.sep)\n    return False\n";
    check_refused(&shop(&guarded), &under("shop.py", save), "does not say why");
}

#[test]
fn a_block_after_an_edit_is_applied_or_refused_unless_it_shows_the_result() {
    let first = edit("shop.py", "LIMIT = 3\n", "LIMIT = 4\n");
    let main = "def main():\n    Cart().save()\n    return 0\n";
    let limited = SHOP.replace("= 3", "= 4");
    let both = format!("{limited}    return 0\n");
    check(&shop(SHOP), &format!("{first}\n{}", under("And replace `main` with:", main)), &shop(&both));
    let signs = "and further down:\n\n```diff\n     Cart().save()\n+    return 0\n```\n";
    check(&shop(SHOP), &format!("{first}\n{signs}"), &shop(&both));
    for lead in ["Then `main` becomes:", "And a test, `test_shop.py`:"] {
        check_refused(&shop(SHOP), &format!("{first}\n{}", under(lead, main)), "may be meant for the file");
    }
    for (lead, code) in
        [("It now reads:", "LIMIT = 4\n"), ("That gives:", "print(LIMIT)\n"), ("Call it like this:", main)]
    {
        check(&shop(SHOP), &format!("{first}\n{}", under(lead, code)), &shop(&limited));
    }
}

#[test]
fn a_block_that_is_only_advice_is_left_alone_and_named() {
    let first = edit("shop.py", "LIMIT = 3\n", "LIMIT = 4\n");
    let main = "def main():\n    Cart().save()\n    return 0\n";
    for lead in
        ["## Example usage\n\n**shop.py**", "If you want a status, change `main` to:", "You can replace it with:"]
    {
        let tree = Tree::new(&shop(SHOP));
        tree.write("../reply.md", format!("{first}\n{}", under(lead, main)));
        let summary = tree.run(&["apply", "../reply.md"]).stderr;
        assert!(summary.contains("left alone") && summary.contains("`def main():`"), "{lead}: {summary}");
        assert_eq!(tree.read("shop.py"), SHOP.replace("= 3", "= 4"), "{lead}");
    }
}

#[test]
fn edits_that_cancel_out_are_refused() {
    let reply = edit("shop.py", "LIMIT = 3\n", "LIMIT = 4\n") + &edit("shop.py", "LIMIT = 4\n", "LIMIT = 3\n");
    check_refused(&shop(SHOP), &reply, "takes back");
}

#[test]
fn a_method_goes_only_to_the_class_that_the_prose_names() {
    let wishlist = "\n\nclass Wishlist:\n    def save(self):\n        write(os.sep)\n        return True\n";
    let before = shop(&format!("{SHOP}{wishlist}"));
    let total = "def total(self):\n    lines = self.lines\n    return len(lines)\n";
    check_refused(&before, &under("Update `Wishlist.total` in `shop.py`:", total), "shop.py: ");
    check_refused(&before, &under("`Wishlist` gets a total.\n\n**shop.py**", total), "shop.py: ");
    check_refused(&before, &under("shop.py", &format!("# in class Wishlist\n{total}")), "shop.py: ");
    let counted = before.replace("sum(", "len(");
    check(&before, &under("Update `Cart.total` in `shop.py`, as a `Wishlist` needs:", total), &counted);

    check(&before, &under("The `Wishlist` shows it wrongly. Replace `total` in `shop.py` with:", total), &counted);

    let save = "def save(self):\n    write(os.sep)\n    return False\n";
    let after = shop(&format!("{SHOP}{}", wishlist.replace("True", "False")));
    for lead in
        ["Replace `Wishlist.save` in `shop.py` with:", "In the `Wishlist` class of `shop.py`, change `save` to:"]
    {
        check(&before, &under(lead, save), &after);
    }
    check_refused(&before, &under("Update `save` in `shop.py` to work like `Cart.save`:", save), "shop.py: ");
}

#[test]
fn nothing_goes_if_the_prose_says_that_the_rest_stays() {
    let function = "def f():\n    open_it()\n    check(user)\n    audit(request)\n    close_it()\n    return 1\n";
    let before = shop(&format!("{SHOP}\n\n{function}"));
    let shorter = function.replace("    check(user)\n    audit(request)\n", "").replace('1', "2");
    let reply = under("shop.py", &shorter);
    for remark in ["Everything else stays the same.", "I left out the checks for brevity."] {
        check_refused(&before, &format!("{reply}\n{remark}\n"), "does not say why");
    }
    check(&before, &format!("{reply}\nThe rest of the file is unchanged.\n"), &shop(&format!("{SHOP}\n\n{shorter}")));
}

#[test]
fn a_line_may_be_reworked_though_the_rest_stays() {
    let looped =
        "def f(lines):\n    found = []\n    for line in lines:\n        found.append(line.sku)\n    return found\n";
    let before = shop(&format!("{SHOP}\n\n{looped}"));
    let reworked = "def f(lines):\n    return [line.sku for line in lines]\n";
    for remark in ["The behaviour is unchanged.", "Everything else stays the same."] {
        check(&before, &format!("{}\n{remark}\n", under("shop.py", reworked)), &shop(&format!("{SHOP}\n\n{reworked}")));
    }
    let other_line = looped.replace("found.append(line.sku)", "check(user)");
    check_refused(&before, &under("I added a check.\n\nshop.py", &other_line), "does not say why");
}

#[test]
fn dots_in_the_source_are_not_taken_for_a_folded_body() {
    let file = "WAIT = 60  # 2h\nSIZE = 1  # In bytes.\n\n\ndef f():\n    \"\"\"Runs.\"\"\"\n\n    a()\n    b()\n\n\n\
                class Shape:\n    def area(self):\n        pass\n\n    ...\n";
    let new = file.replace("2h", "1h");
    check(&shop(file), &under("shop.py", &new), &shop(&new));
}

#[test]
fn a_field_or_a_key_goes_only_if_the_prose_says_so() {
    let user = "//- a.ts\ninterface U {\n  id: number;\n  name: string;\n  mail: string;\n}\nfunction f() {}\n";
    let other_field = "interface U {\n  id: number;\n  nick: string;\n  mail: string;\n}\n";
    check_refused(user, &under("Add a field in `a.ts`:", other_field), "does not say why");
    let one_more = "interface U {\n  id: number;\n  name: string;\n  nick: string;\n  mail: string;\n}\n";
    check(user, &under("Add a field in `a.ts`:", one_more), &user.replace("  mail", "  nick: string;\n  mail"));

    let settings = "web:\n  image: shop\n  port: 80\n  restart: always\n  user: nobody\ndb:\n  image: postgres\n";
    let fewer = settings.replace("  restart: always\n", "").replace("80", "81");
    check_refused(&format!("//- a.yml\n{settings}"), &under("a.yml", &fewer), "does not say why");
    let swapped = settings.replace("restart: always", "init: true");
    check_refused(&format!("//- a.yml\n{settings}"), &under("a.yml", &swapped), "does not say why");
    check_refused(&format!("//- a.yml\n{settings}"), &under("I dropped `debug`.\n\na.yml", &fewer), "does not say why");
    for remark in ["I dropped `restart`.", "It is no longer started again."] {
        let announced = under(&format!("{remark}\n\na.yml"), &fewer);
        check(&format!("//- a.yml\n{settings}"), &announced, &format!("//- a.yml\n{fewer}"));
    }
}

#[test]
fn a_reply_is_refused_if_it_needs_a_block_that_is_no_edit() {
    let call = edit("shop.py", "    Cart().save()\n", "    Cart().save()\n    notify(json.dumps(LIMIT))\n");
    for (lead, code, name) in [
        ("It needs a small helper:", "def notify(text):\n    print(text)\n", "notify"),
        ("Do not forget:", "import json\n", "json"),
    ] {
        for reply in [format!("{call}\n{}", under(lead, code)), format!("{}\n{call}", under(lead, code))] {
            check_refused(&shop(SHOP), &reply, &format!("The edits use `{name}`"));
        }
    }

    let before = shop(SHOP) + "//- audit.py\ndef audit():\n    return 1\n\n\ndef old():\n    return 3\n";
    let first = edit("shop.py", "LIMIT = 3\n", "LIMIT = 4\n");
    let new_version = under("Now the audit function in `audit.py`:", "def audit():\n    return 2\n");
    check_refused(&before, &format!("{first}\n{new_version}"), "may be meant for the file");
    let removal = under("Also remove this line from `save`:", "        write(os.sep)\n");
    check_refused(&before, &format!("{first}\n{removal}"), "no edit removes it");
    for order in ["Finally, delete `audit.py`.", "First, rename `audit.py` to `log.py`."] {
        check_refused(&before, &format!("{first}\n{order}\n"), "and no edit does");
    }
    check_refused(&before, &format!("{call}\nDo not forget `import json` at the top.\n"), "The edits use `json`");
    let old = "def old():\n    return 3\n";
    for lead in ["Remove this function from `audit.py`:", "Now delete this from `audit.py`:"] {
        let removal = format!("{first}\n{}", under(lead, old));
        check_refused(&before, &removal, "and no edit does");
        let with_edit = format!("{removal}\n{}", edit("audit.py", &format!("\n\n{old}"), ""));
        check(&before, &with_edit, &before.replacen("= 3", "= 4", 1).replace(&format!("\n\n{old}"), ""));
    }
}

#[test]
fn a_command_cannot_stand_in_for_an_edit() {
    let before = shop(SHOP) + "//- old.py\nA = 1\n//- package-lock.json\n{}\n";
    let after = before.replace("= 3", "= 4");
    let first = edit("shop.py", "LIMIT = 3\n", "LIMIT = 4\n");
    let with = |command: &str| format!("{first}\nThen run:\n\n```bash\n{command}\n```\n");
    for command in [
        "cat > new.py <<'EOF'\nA = 1\nEOF",
        "sed -i 's/1/2/' old.py",
        "git mv old.py new.py",
        "git mv shop store",
        "pytest && rm ./old.py",
        "echo 'flask' >> requirements.txt",
    ] {
        check_refused(&before, &with(command), "and no edit does");
    }
    for command in
        ["python old.py", "rm package-lock.json && npm install", "echo 'A=1' >> .env", "sed -i 's/3/4/' shop.py"]
    {
        check(&before, &with(command), &after);
    }
    let advice = under("Set this in your `settings.yml`:", "limit: 4\n");
    check(&before, &format!("{first}\n{advice}"), &after);
}
