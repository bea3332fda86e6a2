//! Counting with a model's own `tokenizer.json`.

use codebale::{Encoding, Format, Index, Limits, Options, Request, Scope, Tokenizer};
use serde_json::{Value, json};

use crate::support::Tree;

/// A file that would add a token to each text, and cut or pad it to 16, if its settings were followed.
fn tokenizer_json(model: Value, pre_tokenizer: Value) -> String {
    let start = json!({"SpecialToken": {"id": "<unk>", "type_id": 0}});
    let text = json!({"Sequence": {"id": "A", "type_id": 0}});
    let file = json!({
        "version": "1.0",
        "truncation": {"direction": "Right", "max_length": 16, "strategy": "LongestFirst", "stride": 0},
        "padding": {
            "strategy": {"Fixed": 16}, "direction": "Right", "pad_to_multiple_of": null,
            "pad_id": 0, "pad_type_id": 0, "pad_token": "<unk>",
        },
        "added_tokens": [],
        "normalizer": null,
        "pre_tokenizer": pre_tokenizer,
        "post_processor": {
            "type": "TemplateProcessing",
            "single": [start, text],
            "pair": [start, text, {"Sequence": {"id": "B", "type_id": 0}}],
            "special_tokens": {"<unk>": {"id": "<unk>", "ids": [0], "tokens": ["<unk>"]}},
        },
        "decoder": null,
        "model": model,
    });
    file.to_string()
}

fn characters() -> impl Iterator<Item = String> {
    ('\n'..='~').map(String::from)
}

/// Each character is a token, but for three pairs. Two of those span the end of a line.
fn bpe() -> String {
    let merges = [["\n", " "], ["\n", "d"], ["r", "e"]];
    let tokens = ["<unk>".to_owned()].into_iter().chain(characters()).chain(merges.iter().map(|pair| pair.concat()));
    let vocab: serde_json::Map<String, Value> = tokens.zip(0..).map(|(token, id)| (token, id.into())).collect();
    tokenizer_json(json!({"type": "BPE", "unk_token": "<unk>", "vocab": vocab, "merges": merges}), Value::Null)
}

fn bpe_count(text: &str) -> usize {
    text.chars().count() - ["\n ", "\nd", "re"].iter().map(|pair| text.matches(pair).count()).sum::<usize>()
}

/// Each character is a token, but for the word `return`. As in SentencePiece, a space is put before each text.
fn unigram() -> String {
    let tokens = ["<unk>", "▁", "return"].map(String::from).into_iter().chain(characters());
    let vocab: Vec<Value> = tokens.map(|token| json!([token, -1.0])).collect();
    let spaces = json!({"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": true});
    tokenizer_json(json!({"type": "Unigram", "unk_id": 0, "vocab": vocab}), spaces)
}

fn unigram_count(text: &str) -> usize {
    usize::from(!text.starts_with(' ')) + text.chars().count() - text.matches("return").count() * "eturn".len()
}

/// Modules that call one another, with the tokenizer beside the tree.
fn project(tokenizer: &str) -> Tree {
    let tree = Tree::new("");
    for module in 0..4 {
        let mut text = format!("import m{}\n", (module + 1) % 4);
        for number in 0..12 {
            text += &format!("def f{number}(a, b):\n    return m{}.f{number}(a < b, \"{number}\")\n", (module + 1) % 4);
        }
        tree.write(format!("m{module}.py"), text);
    }
    tree.write("long.txt", "word ".repeat(400));
    tree.write("../tokenizer.json", tokenizer);
    tree
}

fn check_chunks(tokenizer: &str, reference: fn(&str) -> usize) {
    let tree = project(tokenizer);
    let encoding = Encoding::File(Tokenizer::open(tree.outside("tokenizer.json")).unwrap());
    let scope = Scope { paths: vec![tree.root.clone()], ..Scope::default() };
    let index = Index::new(Options { encoding, scope, ..Options::default() }).unwrap();
    for format in [Format::Markdown, Format::Xml, Format::Json] {
        for tokens in [700, 901, 3_000] {
            let request = Request { format, limits: Limits { tokens, tools: 45 }, ..Request::default() };
            let pack = index.pack(&request).unwrap();
            assert!(pack.manifest().chunks.len() > 1);
            for (entry, text) in pack.manifest().chunks.iter().zip(pack.chunks()) {
                assert_eq!(entry.tokens, reference(&text.unwrap()));
                assert!(entry.tokens <= tokens);
            }
        }
    }
}

#[test]
fn each_chunk_is_counted_whole_by_a_bpe_tokenizer() {
    check_chunks(&bpe(), bpe_count);
}

#[test]
fn each_chunk_is_counted_whole_by_a_unigram_tokenizer() {
    check_chunks(&unigram(), unigram_count);
}

#[test]
fn budgets_and_audits_are_in_the_tokenizers_tokens() {
    let tree = project(&bpe());
    let run = |args: &[&str]| tree.stdout(&[args, &["--tokenizer", "../tokenizer.json", "--model", "qwen3"]].concat());
    for command in [&["pack", "--stdout", "--focus", "m0.py", "--prompt", "Why?"][..], &["map"], &["read", "m0.py"]] {
        let tokens = bpe_count(&run(&[command, &["--budget", "600"]].concat()));
        assert!((100..=600).contains(&tokens), "{command:?} {tokens}");
    }
    let audit: Value = serde_json::from_str(&run(&["audit", "--json", "--include", "m0.py"])).unwrap();
    assert_eq!(audit["files"][0]["tokens"], bpe_count(&tree.read("m0.py")));
}

#[test]
fn verify_recounts_with_the_same_file_from_any_folder() {
    let tree = project(&bpe());
    tree.stdout(&["pack", "--tokenizer", "../tokenizer.json"]);
    assert!(tree.read("codebale-out/manifest.json").contains("\"../../tokenizer.json\""));
    tree.command(&["verify", "tree/codebale-out"]).current_dir(tree.outside("")).assert().success();

    tree.write("../tokenizer.json", unigram());
    let run = tree.run(&["verify"]);
    assert_eq!((run.status, run.stdout.lines().count()), (1, 1));
    assert!(run.stdout.contains("no chunk was recounted") && run.stdout.contains("has changed"), "{}", run.stdout);
    tree.stdout(&["show", "1"]);

    // The cache holds the other file's counts under the same name.
    tree.stdout(&["pack", "--tokenizer", "../tokenizer.json"]);
    assert_eq!(tree.manifest("codebale-out").chunks[0].tokens, unigram_count(&tree.stdout(&["show", "1"])));
}

#[test]
fn a_trees_settings_may_name_a_tokenizer_only_inside_it() {
    let tree = project(&bpe());
    tree.write("models/t.json", format!("\u{feff}{}", bpe()));
    tree.write("codebale.toml", "tokenizer = \"models/t.json\"\nexclude = \"models/\"\n");
    tree.stdout(&["pack"]);
    assert_eq!(tree.manifest("codebale-out").chunks[0].tokens, bpe_count(&tree.stdout(&["show", "1"])));
    tree.stdout(&["pack", "--model", "gpt-4"]);
    assert_eq!(tree.manifest("codebale-out").encoding, Encoding::Cl100k);

    tree.write("codebale.toml", "tokenizer = \"../tokenizer.json\"\n");
    assert!(tree.run(&["pack"]).stderr.contains("must be a relative path inside the tree"));
}

#[test]
fn a_file_that_is_no_tokenizer_is_refused() {
    let tree = Tree::new("//- a.py\npass\n//- empty.json\n//- other.json\n{\"model\": 3}\n");
    for file in ["a.py", "empty.json", "other.json", "missing.json", "."] {
        let run = tree.run(&["pack", "--stdout", "--tokenizer", file]);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{}", run.stderr);
        assert!(run.stderr.starts_with(&format!("error: {file}")), "{}", run.stderr);
    }
}
