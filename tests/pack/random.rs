//! Random trees of valid Python, Rust and prose, with the things that trouble packers.

use codebale::{Comments, Encoding, Format, Index, Limits, Options, Request};
use proptest::prelude::*;

use crate::support::Tree;

pub type Files = Vec<(String, String)>;

/// Text that may stand in a string or a comment.
fn words() -> impl Strategy<Value = String> {
    let word = prop_oneof![
        6 => "[a-z]{1,9}",
        1 => "é|日本語|😀|```|`````|~~~|\\]\\]>|</chunk>|<&>|\x01|\t|## a\\.py|End of chunk 1 of 1\\.|<\\|endoftext\\|>",
    ];
    prop::collection::vec(word, 1..8).prop_map(|words| words.join(" "))
}

fn python_statement() -> impl Strategy<Value = String> {
    prop_oneof![
        4 => (0..9, words()).prop_map(|(n, words)| format!("value = shared_{n}(\"{words}\")")),
        2 => words().prop_map(|words| format!("# Note that {words}\ncount = 1  # so {words}")),
        1 => Just("# old_value = compute(path, retries=3)\npass".to_owned()),
        1 => words().prop_map(|words| format!("if value:\n    text = \"\"\"\n# {words}\n\n\"\"\"\nelse:\n    os.sep")),
        1 => (50..400usize).prop_map(|n| format!("row = [{}]", "12345, ".repeat(n))),
    ]
}

fn indented(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") }).collect()
}

fn python_function() -> impl Strategy<Value = String> {
    ("_?[a-z]{3}_fn|shared_[0-8]", "(@decorated\n)?", words(), prop::collection::vec(python_statement(), 1..8))
        .prop_map(|(name, decorator, doc, body)| {
            format!(
                "{decorator}def {name}(\n    a, b=1\n):\n    \"\"\"About {doc}\n\n    More.\n    \"\"\"\n{}",
                indented(&body.join("\n"))
            )
        })
}

fn python() -> impl Strategy<Value = String> {
    let class = ("[A-Z][a-z]{3}Type", prop::collection::vec(python_function(), 1..7))
        .prop_map(|(name, methods)| format!("class {name}:\n{}", indented(&methods.join("\n"))));
    let import = (0..4, 0..9)
        .prop_map(|(file, name)| format!("from pkg.file{file} import (\n    shared_{name},\n    unused,\n)\n"));
    let item = prop_oneof![3 => python_function(), 2 => class, 2 => import, 1 => python_statement().prop_map(|statement| statement + "\n")];
    ("(# Copyright 2020 The authors\n)?", prop::collection::vec(item, 0..8))
        .prop_map(|(licence, items)| format!("{licence}import os\n\n{}", items.join("\n\n")))
}

fn rust() -> impl Strategy<Value = String> {
    let statement = prop_oneof![
        words().prop_map(|words| format!("let text = \"{words}\"; // so {words}")),
        Just("// let old = compute(3);\ncall(/* first */ 1, /* second\n*/ 2);".to_owned()),
    ];
    let function = ("(pub )?", "[a-z]{3}_fn", words(), prop::collection::vec(statement, 0..6))
        .prop_map(|(public, name, doc, body)| {
            format!("/// About {doc}\n/// More.\n#[inline]\n{public}fn {name}() {{\n{}}}\n", indented(&body.join("\n")))
        })
        .boxed();
    let block = prop::collection::vec(function.clone(), 1..6)
        .prop_map(|methods| format!("impl Thing {{\n{}}}\n", indented(&methods.join("\n"))));
    let crowded = (1..12usize)
        .prop_map(|count| (0..count).map(|n| format!("pub fn tiny_{n}() {{}} ")).collect::<String>() + "\n");
    prop::collection::vec(prop_oneof![3 => function, 2 => block, 1 => crowded], 0..7)
        .prop_map(|items| format!("use std::fmt;\n\npub struct Thing;\n\n{}", items.join("\n")))
}

fn prose() -> impl Strategy<Value = String> {
    prop::collection::vec(("(# |## |/|   |\n)?", words(), "\n{1,3}"), 0..40)
        .prop_map(|lines| lines.into_iter().map(|(start, words, end)| start + &words + &end).collect())
}

pub fn files() -> impl Strategy<Value = Files> {
    let file = prop_oneof![3 => python().prop_map(|text| ("py", text)), 2 => rust().prop_map(|text| ("rs", text)), 1 => prose().prop_map(|text| ("md", text))];
    prop::collection::vec(("pkg|pkg|pkg/sub|a & b", file), 1..6).prop_map(|files| {
        files
            .into_iter()
            .enumerate()
            .map(|(n, (folder, (extension, text)))| (format!("{folder}/file{n}.{extension}"), text))
            .collect()
    })
}

pub fn request() -> impl Strategy<Value = Request> {
    let formats = prop::sample::select(&[Format::Markdown, Format::Xml, Format::Json]);
    let comments = prop::sample::select(&[Comments::Fresh, Comments::All, Comments::None]);
    (
        prop_oneof![220..500usize, 500..3000usize],
        1..12usize,
        formats,
        comments,
        prop::bool::weighted(0.2),
        any::<bool>(),
    )
        .prop_map(|(tokens, tools, format, comments, line_numbers, with_index)| Request {
            limits: Limits { tokens, tools },
            format,
            comments,
            line_numbers,
            with_index,
            ..Request::default()
        })
}

pub fn encoding() -> impl Strategy<Value = Encoding> {
    prop::sample::select(&[Encoding::O200k, Encoding::Cl100k])
}

pub fn plant(files: &Files) -> Tree {
    let tree = Tree::new("");
    files.iter().for_each(|(path, text)| tree.write(path, text));
    tree
}

pub fn options(tree: &Tree) -> Options {
    let mut options = Options::default();
    options.scope.paths.push(tree.root.clone());
    options
}

pub fn index(tree: &Tree, encoding: Encoding) -> Index {
    Index::new(Options { encoding, ..options(tree) }).unwrap()
}

/// The code of each part of a chunk, as another program would read it.
pub fn parts(chunk: &str, format: Format) -> Vec<String> {
    match format {
        Format::Json => {
            let chunk: serde_json::Value = serde_json::from_str(chunk).unwrap();
            chunk["parts"].as_array().unwrap().iter().map(|part| part["text"].as_str().unwrap().to_owned()).collect()
        }
        Format::Xml => {
            let document = roxmltree::Document::parse(chunk).unwrap();
            let character =
                |node: roxmltree::Node| char::from_u32(node.attribute("code")?.parse().ok()?).map(String::from);
            let code = |content: roxmltree::Node| {
                content
                    .children()
                    .filter_map(|node| character(node).or(node.text().map(str::to_owned)))
                    .collect::<String>()
            };
            let contents = document.descendants().filter(|node| node.has_tag_name("document_content"));
            contents.map(|content| code(content).strip_prefix('\n').unwrap_or_default().to_owned()).collect()
        }
        Format::Markdown => {
            let (mut parts, mut fence) = (Vec::<String>::new(), None);
            for line in chunk.lines() {
                match fence {
                    Some(open) if line.trim().starts_with(open) && line.trim().chars().all(|c| "`~".contains(c)) => {
                        fence = None
                    }
                    Some(_) => parts.last_mut().unwrap().extend([line, "\n"]),
                    None if line.starts_with("## ") => parts.push(String::new()),
                    None if line.starts_with("```") || line.starts_with("~~~") => {
                        fence = Some(line.trim_end_matches(char::is_alphanumeric))
                    }
                    None => {}
                }
            }
            parts
        }
    }
}
