//! Random trees of valid code in every language, and of prose, with the things that trouble packers.

use std::ops::Range;

use codebale::{Comments, Encoding, Format, Index, Limits, Options, Request};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use super::declarative::{FORMATS, FileFormat};
use super::dialects::{DIALECTS, Dialect, Functions};
use super::markup::{MARKUPS, file_in};
use crate::support::Tree;

pub type Files = Vec<(String, String)>;

/// Words that could end a fence, a tag or a chunk, or that must be escaped.
const AWKWARD_WORDS: [&str; 14] = [
    "é",
    "日本語",
    "😀",
    "```",
    "`````",
    "~~~",
    "]]>",
    "</chunk>",
    "<&>",
    "\x01",
    "\t",
    "## a.py",
    "End of chunk 1 of 1.",
    "<|endoftext|>",
];

/// Small letters. A regular expression would say the same, but proptest compiles one anew for each value.
fn letters(length: Range<usize>) -> impl Strategy<Value = String> {
    prop::collection::vec(b'a'..=b'z', length).prop_map(|bytes| String::from_utf8(bytes).unwrap())
}

/// Text that may stand in a string or a comment.
fn words() -> impl Strategy<Value = String> {
    let word = prop_oneof![6 => letters(1..10), 1 => select(&AWKWARD_WORDS).prop_map(str::to_owned)];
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

/// Lines of a function's body, of which at least one is code.
fn statement_in(dialect: &'static Dialect) -> impl Strategy<Value = String> {
    (0..9, words(), 0..12).prop_map(move |(callee, words, shape)| {
        let call_with = |text: &str| dialect.call.replace("NAME", &format!("Shared_{callee}")).replace("TEXT", text);
        let call = call_with(&words);
        let comment = dialect.comment;
        match shape {
            0 | 1 => format!("{comment} Note that {words}\n{call} {comment} so {words}"),
            2 => format!("{comment} {}\n{call}", call_with("disabled")),
            3 | 4 => dialect.branch.replace("BODY", &indented(&format!("{call}\n\n{call}"))),
            5 => call_with(&"12345, ".repeat(10 * words.len())),
            _ => call,
        }
    })
}

/// A function with its doc comment. Its name starts with a capital if it is a tool, and with `_` if it is not.
fn function_in(dialect: &'static Dialect, templates: Functions) -> impl Strategy<Value = String> {
    let name = prop_oneof![
        letters(3..4).prop_map(|letters| format!("Public{letters}_fn")),
        letters(3..4).prop_map(|letters| format!("_{letters}_fn")),
        (0..9).prop_map(|number| format!("Shared_{number}")),
    ];
    (name, words(), prop::collection::vec(statement_in(dialect), 1..6)).prop_map(move |(name, doc, body)| {
        let template = if name.starts_with('_') { templates.private } else { templates.public };
        let code = template.replace("NAME", &name).replace("BODY", &indented(&body.join("\n")));
        format!("{} About {doc}\n{code}\n", dialect.comment)
    })
}

fn code_in(dialect: &'static Dialect) -> impl Strategy<Value = String> {
    let mut items = Vec::new();
    if let Some(functions) = dialect.functions {
        items.push(function_in(dialect, functions).boxed());
    }
    if let Some(classes) = &dialect.classes {
        let methods = prop::collection::vec(function_in(dialect, classes.methods), 1..6);
        let class = (letters(3..4), methods).prop_map(|(letters, methods)| {
            let name = format!("Public{letters}");
            classes.class.replace("NAME", &name).replace("BODY", &indented(&methods.join("\n"))) + "\n"
        });
        items.push(class.boxed());
    }
    prop::collection::vec(Union::new(items), 0..5)
        .prop_map(|items| format!("{}\n\n{}", dialect.start, items.join("\n")))
}

fn declarations_in(format: &'static FileFormat) -> impl Strategy<Value = String> {
    let member = (letters(3..4), words(), select(format.members))
        .prop_map(|(name, words, member)| member.replace("NAME", &name).replace("TEXT", &words));
    let block = (letters(3..4), words(), select(format.blocks), prop::collection::vec(member, 1..12)).prop_map(
        |(name, words, block, members)| {
            block.replace("NAME", &name).replace("TEXT", &words).replace("BODY", &indented(&members.join("\n")))
        },
    );
    prop::collection::vec(block, 0..6)
        .prop_map(|blocks| format!("{}\n\n{}\n{}", format.start, blocks.join("\n\n"), format.end))
}

fn prose() -> impl Strategy<Value = String> {
    prop::collection::vec(("(# |## |/|   |\n)?", words(), "\n{1,3}"), 0..40)
        .prop_map(|lines| lines.into_iter().map(|(start, words, end)| start + &words + &end).collect())
}

/// A file that has no name yet.
#[derive(Clone, Debug)]
struct Unnamed {
    folder: &'static str,
    extension: &'static str,
    text: String,
}

fn file_of(extension: &'static str, text: impl Strategy<Value = String> + 'static) -> BoxedStrategy<Unnamed> {
    let folder = select(&["pkg", "pkg", "pkg/sub", "a & b"]);
    (folder, text).prop_map(move |(folder, text)| Unnamed { folder, extension, text }).boxed()
}

/// A file in each language, and one of prose.
fn one_of_each_kind() -> Vec<BoxedStrategy<Unnamed>> {
    let mut kinds = vec![file_of("py", python()), file_of("rs", rust()), file_of("md", prose())];
    for dialect in &DIALECTS {
        kinds.push(file_of(dialect.extension, code_in(dialect)));
    }
    for markup in &MARKUPS {
        let dialect = DIALECTS.iter().find(|dialect| dialect.extension == markup.script_extension).unwrap();
        kinds.push(file_of(markup.extension, file_in(markup, code_in(dialect).boxed(), words().boxed())));
    }
    for format in &FORMATS {
        kinds.push(file_of(format.extension, declarations_in(format)));
    }
    kinds
}

/// Half of the files are Python, Rust or prose, whose generators have the most shapes.
fn any_file() -> impl Strategy<Value = Unnamed> {
    prop_oneof![
        3 => file_of("py", python()),
        2 => file_of("rs", rust()),
        1 => file_of("md", prose()),
        6 => Union::new(one_of_each_kind()),
    ]
}

fn named(files: Vec<Unnamed>) -> Files {
    let numbered = files.into_iter().enumerate();
    numbered.map(|(number, file)| (format!("{}/file{number}.{}", file.folder, file.extension), file.text)).collect()
}

/// A tree of up to five files.
pub fn files() -> impl Strategy<Value = Files> {
    prop::collection::vec(any_file(), 1..6).prop_map(named)
}

/// A tree of 16 to 60 files, with every language in it.
pub fn files_in_every_language() -> impl Strategy<Value = Files> {
    (prop::collection::vec(any_file(), 0..45), one_of_each_kind())
        .prop_map(|(any, each_kind)| named([any, each_kind].concat()))
}

/// Mostly small trees, which are quick and so try many limits, and some large ones.
pub fn small_or_large_files() -> impl Strategy<Value = Files> {
    prop_oneof![9 => files(), 1 => files_in_every_language()]
}

pub fn request() -> impl Strategy<Value = Request> {
    let formats = select(&[Format::Markdown, Format::Xml, Format::Json]);
    let comments = select(&[Comments::Fresh, Comments::All, Comments::None]);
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
    select(&[Encoding::O200k, Encoding::Cl100k])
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
