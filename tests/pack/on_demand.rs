//! A command parses only what it needs, and its output does not show how much had been parsed before.

use std::fs;

use proptest::prelude::*;

use super::random::{files_in_every_language, plant};
use crate::support::{Tree, seeded};

/// The number of outlines in the cache, which has a record of 32 bytes for each.
fn files_parsed(tree: &Tree) -> u64 {
    let entries = fs::read_dir(tree.outside("home/cache")).unwrap().map(Result::unwrap);
    let records = entries.filter(|entry| entry.file_name().to_string_lossy().contains("-outlines-keys"));
    records.map(|entry| entry.metadata().unwrap().len() / 32).sum()
}

/// A function `target` that calls `helper` in another file, beside many files that use the same common words.
struct Project {
    fixture: &'static str,
    /// The path and the text of an unrelated file, in which `#` stands for its number.
    filler: (&'static str, &'static str),
    most_parsed: u64,
}

const PROJECTS: [Project; 14] = [
    Project {
        fixture: "//- a.dart\nimport 'f1.dart';\nimport 'index.dart';\nString target() => helper();\n\
                  //- index.dart\nexport 'f2.dart';\nexport 'b.dart';\n//- b.dart\nString helper() => 'found it';\n",
        filler: ("f#.dart", "import 'f20.dart';\nint other#() => #;\n"),
        most_parsed: 3,
    },
    Project {
        fixture: "//- a.ex\ndefmodule Shop.A do\n  alias Shop.B\n  def target, do: B.helper()\nend\n\
                  //- b.ex\ndefmodule Shop.B do\n  def helper, do: \"found it\"\nend\n",
        filler: ("f#.ex", "defmodule Shop.F# do\n  def helper, do: Shop.B.helper()\nend\n"),
        most_parsed: 2,
    },
    Project {
        fixture: "//- a.lua\nlocal b = require('b')\nfunction target() return b.helper() end\n\
                  //- b.lua\nlocal M = {}\nlocal function helper() return 'found it' end\nM.helper = helper\nreturn M\n",
        filler: ("f#.lua", "local M = {}\nfunction M.helper() end\nreturn M\n"),
        most_parsed: 2,
    },
    Project {
        fixture: "//- a.scala\npackage shop\nimport parts._\ndef target = helper\n\
                  //- b.scala\npackage shop\npackage object parts {\n  def helper = \"found it\"\n}\n",
        filler: ("f#.scala", "package shop\nimport parts._\ndef other# = helper\n"),
        most_parsed: 2,
    },
    Project {
        fixture: "//- shop/a.py\nfrom shop import helper\ndef target():\n    return helper()\n\
                  //- shop/__init__.py\nfrom .f1 import *\nfrom .f2 import *\nfrom .b import *\n\
                  //- shop/b.py\ndef helper():\n    return 'found it'\n",
        filler: ("shop/f#.py", "def other#():\n    return #\n"),
        most_parsed: 3,
    },
    Project {
        fixture: "//- a.ts\nimport { helper } from './index';\nexport function target() { return helper(); }\n\
                  //- index.ts\nexport * from './f1';\nexport * from './f2';\nexport * from './b';\n\
                  //- b.ts\nexport function helper() { return 'found it'; }\n",
        filler: ("f#.ts", "export function other#() { return #; }\n"),
        most_parsed: 3,
    },
    Project {
        fixture: "//- go.mod\nmodule example.com/shop\n\
                  //- a.go\npackage shop\n\nfunc target() string { return helper }\n\
                  //- b.go\npackage shop\n\nconst (\n\tfirst = 1\n\thelper = \"found it\"\n)\n",
        filler: ("f#.go", "package shop\n\nfunc other#() string { return helper }\n"),
        most_parsed: 2,
    },
    Project {
        fixture: "//- A.java\npackage shop;\nclass A {\n  Helper target(String name) { return new Helper(); }\n}\n\
                  //- B.java\npackage shop;\n/** found it */\nclass Helper {}\n",
        filler: ("F#.java", "package shop;\nclass F# {\n  Helper other(String name) { return new Helper(); }\n}\n"),
        most_parsed: 2,
    },
    Project {
        fixture: "//- a.kt\npackage shop\n\nfun target() = helper<String>()\n\
                  //- b.kt\npackage shop\n\nfun <T : Any> helper(): String = \"found it\"\n",
        filler: ("f#.kt", "package shop\n\nfun other#() = helper<String>()\n"),
        most_parsed: 2,
    },
    Project {
        fixture: "//- A.cs\nusing Shop.Parts;\nnamespace Shop.Web;\nclass A {\n  public Helper target() { return null; }\n}\n\
                  //- B.cs\nnamespace Shop {\n  namespace Parts {\n    public record Helper(string Note = \"found it\");\n  }\n}\n",
        filler: ("F#.cs", "namespace Shop.Web;\nclass F# {\n  Helper Other() { return null; }\n}\n"),
        most_parsed: 2,
    },
    Project {
        fixture: "//- a.php\n<?php\nnamespace Shop;\nfunction target() { return helper(); }\n\
                  //- b.php\n<?php namespace Shop;\nfunction helper() { return 'found it'; }\n",
        filler: ("f#.php", "<?php\nnamespace Shop;\nfunction other#() { return helper(); }\n"),
        most_parsed: 2,
    },
    Project {
        fixture: "//- a.rb\ndef target\n  Shop::HELPER\nend\n//- shop.rb\nmodule Shop\n  HELPER = 'found it'\nend\n",
        filler: ("f#.rb", "def other#\n  Shop::HELPER\nend\n"),
        most_parsed: 2,
    },
    Project {
        fixture: "//- Cargo.toml\n[package]\nname = \"shop\"\nedition = \"2021\"\n//- src/lib.rs\nmod a;\nmod b;\nmod f1;\n\
                  //- src/a.rs\nuse crate::b::helper;\nfn target() -> &'static str { helper() }\n\
                  //- src/b.rs\npub fn helper() -> &'static str { \"found it\" }\n",
        filler: ("src/f#.rs", "pub fn other#() { crate::b::helper(); }\nmod tests {}\n"),
        most_parsed: 3,
    },
    Project {
        fixture: "//- a.c\n#include \"b.h\"\n#include \"registers.h\"\nconst char *target(void) { return helper(); }\n\
                  //- b.h\nconst char *helper(void);\n//- registers.h\n#define FIRST 1\n\
                  //- b.c\n#include \"b.h\"\nconst char *\nhelper(void)\n{\n  return \"found it\";\n}\n",
        filler: ("f#.c", "#include \"b.h\"\nconst char *other#(void) { return helper(); }\n"),
        most_parsed: 3,
    },
];

#[test]
fn a_focus_finds_what_its_target_uses_and_parses_no_unrelated_file() {
    for Project { fixture, filler: (path, text), most_parsed } in PROJECTS {
        let tree = Tree::new(fixture);
        for number in 1..=20 {
            let numbered = text.replace("#include", "\0").replace('#', &number.to_string()).replace('\0', "#include");
            tree.write(path.replace('#', &number.to_string()), numbered);
        }
        let pack = tree.stdout(&["pack", "--stdout", "--focus", "target"]);
        assert!(pack.contains("found it"), "{pack}");
        assert!(files_parsed(&tree) <= most_parsed, "{path}: {} parsed", files_parsed(&tree));
    }
}

#[test]
fn a_focus_finds_definitions_that_are_written_in_less_usual_ways() {
    let fixtures = [
        "//- a.go\n/*\nUse it so:\n\npackage main\n*/\npackage shop\n\nfunc target() string { return helper }\n\
         //- b.go\npackage shop\n\nvar (\n\tfirst = `\ntext\n`\n\thelper = \"found it\"\n)\n",
        "//- a.kt\npackage shop\nfun target() = helper()\n\
         //- b.kt\n@file:JvmName(\"B\") package shop\nfun helper() = \"found it\"\n",
        "//- a.swift\nfunc target() { print(helper) }\n//- b.swift\nlet first = 1, helper = \"found it\"\n",
        "//- A.cs\nclass A { Helper target() { return null; } }\n\
         //- B.cs\nnamespace Shop { class Other {} }\n/// found it\nclass Helper {}\n",
        "//- A.java\nclass A { Big$Helper target() { return null; } }\n//- B.java\n/** found it */\nclass Big$Helper {}\n",
        "//- a.sh\ntarget() {\n  my_helper\n}\n//- b.sh\nif true; then\n  first() {\n    :\n  }\n  my_helper() { echo found it; }\nfi\n",
        "//- a.cpp\n#include \"b.hpp\"\nvoid target() { helper(); }\n//- b.hpp\nText&& helper();\n\
         //- b.cpp\n#include \"b.hpp\"\nText&& helper() { return \"found it\"; }\n",
        "//- a.js\nconst { helper } = require('./one');\nfunction target() { helper(); }\n\
         //- one.js\nmodule.exports = require('./two');\n//- two.js\nmodule.exports = require('./b');\n\
         //- b.js\nfunction helper() { return 'found it'; }\nmodule.exports = { helper };\n",
    ];
    for fixture in fixtures {
        let pack = Tree::new(fixture).stdout(&["pack", "--stdout", "--focus", "target"]);
        assert!(pack.contains("found it"), "{pack}");
    }
}

#[test]
fn a_c_function_keeps_its_body_however_many_files_call_it() {
    let tree = Tree::new(
        "//- copy.h\nvoid *copy(int);\n//- copy.c\n#include \"copy.h\"\nvoid *copy(int n) { return \"found it\"; }\n",
    );
    for number in 0..70 {
        tree.write(
            format!("f{number}.c"),
            format!("#include \"copy.h\"\nchar *f{number}(void) {{ return (char *) copy(1); }}\n"),
        );
    }
    assert!(tree.stdout(&["pack", "--stdout", "--focus", "f7"]).contains("found it"));
}

#[test]
fn a_query_parses_only_the_best_files_and_reading_lines_only_their_file() {
    let tree = Tree::new(
        "//- pyproject.toml\n[project]\nname = \"shop\"\n//- deep/refund.py\ndef refund_order(order): pass\n",
    );
    for number in 0..400 {
        tree.write(format!("f{number}.py"), format!("def ship{number}(order): pass\n"));
    }
    let lines = tree.stdout(&["read", "-C", tree.root.to_str().unwrap(), "deep/refund.py:1"]);
    assert!(lines.starts_with("# shop:") && lines.contains("## deep/refund.py"), "{lines}");
    assert_eq!(files_parsed(&tree), 1);

    assert!(tree.stdout(&["search", "refund an order"]).starts_with("deep/refund.py"));
    assert!(files_parsed(&tree) <= 200, "{} parsed", files_parsed(&tree));
}

#[test]
fn a_map_follows_a_manifest_that_is_not_indexed() {
    let tree = Tree::new(
        "//- one/lib.ts\nexport function shared() {}\n//- two/lib.ts\nexport function shared() {}\n\
         //- main.ts\nimport { shared } from '@/lib';\nshared();\n",
    );
    for folder in ["one", "two"] {
        tree.write("tsconfig.json", format!(r#"{{"compilerOptions": {{"paths": {{"@/*": ["./{folder}/*"]}}}}}}"#));
        let map = tree.stdout(&["map", "--include", "*.ts"]);
        assert!(map.contains(&format!("```\n{folder}/lib.ts")), "{map}");
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn output_is_the_same_with_any_cache_and_any_number_of_threads(files in files_in_every_language()) {
        let tree = plant(&files);
        tree.write("keep.py", "def shared_1(): pass\n");
        let commands = [
            &["pack", "--stdout", "--focus", "shared_1"][..],
            &["pack", "--stdout", "--query", "shared value count"],
            &["search", "shared_2", "--explain", "--limit", "50"],
            &["map"],
            &["pack", "--stdout"],
        ];
        let output = |command: &[&str], threads: &str| {
            let output = tree.command(command).env("RAYON_NUM_THREADS", threads).output().unwrap();
            assert!(output.status.success());
            (output.stdout, output.stderr)
        };
        let expected = commands.map(|command| output(&[command, &["--no-cache"]].concat(), "1"));
        // The first round finds the cache empty and then partly filled, and the second finds it full.
        for threads in ["7", "2"] {
            for (command, expected) in commands.iter().zip(&expected) {
                prop_assert!(output(command, threads) == *expected, "{:?} on {} threads", command, threads);
            }
        }
    }
}
