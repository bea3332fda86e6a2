//! A whole file or some definitions, under a path.

use super::{SECRET, check, check_refused};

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
