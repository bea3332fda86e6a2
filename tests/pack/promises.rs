//! The promises, on random trees and limits in every format.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use codebale::manifest::{Manifest, PartEntry};
use codebale::{Comments, Detail, Encoding, LANGUAGES, Language, Limits, Pack, Probe, Request, definitions};
use proptest::prelude::*;

use super::markup::is_component;
use super::random::{
    Files, encoding, files, files_in_every_language, index, parts, plant, request, small_or_large_files,
};
use crate::support::{Tree, reference_count, seeded, smallest_named_in};

/// Counts by the shapes that the generated code has.
fn tools_in(code: &str) -> usize {
    let python = code.lines().filter(|line| {
        line.ends_with("Type:") || line.ends_with('(') && line.contains("def ") && !line.contains("def _")
    });
    // In the other languages a tool's name starts with a capital, and a line that only uses one has a string too.
    let others = code
        .lines()
        .filter(|line| elixir_head(line).is_none())
        .filter(|line| !line.contains(['"', '\'']) && (line.contains("Public") || line.contains("Shared_")));
    // Neighbours with one name are the clauses of one function.
    let mut elixir: Vec<&str> = code.lines().filter_map(elixir_head).collect();
    elixir.dedup();
    python.count()
        + elixir.iter().filter(|head| head.starts_with("def ")).count()
        + others.count()
        + code.matches("pub struct Thing").count()
        + code.split("pub fn ").skip(1).filter(|rest| rest.contains("()")).count()
}

/// What stands before the `do` of an Elixir module or function.
fn elixir_head(line: &str) -> Option<&str> {
    let (head, _) = line[line.find("def")?..].split_once(" do")?;
    if head.ends_with("(value)") || head.starts_with("defmodule") { Some(head) } else { None }
}

/// Whether code is so small that no frame, list of uses or repeated header is a reason to cut it.
fn fits(code: &str, limits: Limits) -> bool {
    Encoding::O200k.count(code) <= limits.tokens / 3 && tools_in(code) <= limits.tools
}

fn with_room_for_a_function(request: Request) -> Request {
    Request { line_numbers: false, limits: Limits { tokens: request.limits.tokens + 300, ..request.limits }, ..request }
}

/// A function with a comment above it. Lines count from 1.
struct Function {
    first_line: u32,
    last_line: u32,
}

/// Finds functions by their comments, which start with "About", and their ends by indentation.
fn functions_that_fit(text: &str, limits: Limits) -> Vec<Function> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let mut functions = Vec::new();
    for (first, line) in lines.iter().enumerate() {
        let comment = line.trim_start();
        if !["/// About", "// About", "# About", "-- About"].iter().any(|start| comment.starts_with(start)) {
            continue;
        }
        let indent = &line[..line.len() - comment.len()];
        let is_end = |line: &&str| matches!(line.strip_prefix(indent), Some("}\n" | "end\n" | ");\n"));
        let last = first + lines[first..].iter().position(is_end).unwrap();
        if fits(&lines[first..=last].concat(), limits) {
            functions.push(Function { first_line: first as u32 + 1, last_line: last as u32 + 1 });
        }
    }
    functions
}

fn parts_of_pack(files: &Files, request: &Request) -> Vec<PartEntry> {
    let tree = plant(files);
    let index = index(&tree, Encoding::O200k);
    let pack = index.pack(request).unwrap();
    pack.manifest().chunks.iter().flat_map(|chunk| chunk.parts.clone()).collect()
}

fn is_in_one_part(parts: &[PartEntry], path: &str, lines: RangeInclusive<u32>) -> bool {
    let mut ranges = parts.iter().filter(|part| part.path == path).flat_map(|part| &part.lines);
    ranges.any(|[first, last]| first <= lines.start() && lines.end() <= last)
}

fn is_dropped(manifest: &Manifest, path: &str, line: u32) -> bool {
    manifest.dropped.iter().any(|dropped| dropped.path == path && (dropped.lines[0]..=dropped.lines[1]).contains(&line))
}

fn owned(part: &PartEntry) -> impl Iterator<Item = u32> {
    part.lines.iter().flat_map(|&[first, last]| first..=last)
}

fn source<'a>(files: &'a Files, path: &str) -> &'a str {
    &files.iter().find(|file| file.0 == path).unwrap().1
}

fn index_page(tree: &Tree, pack: &Pack<'_>) -> String {
    pack.save(tree.outside("pack")).unwrap();
    tree.read("../pack/index.md")
}

proptest! {
    #![proptest_config(seeded(3))]

    /// The tests below prove little about a language unless this holds.
    #[test]
    fn random_code_covers_every_language_parses_and_has_the_tools_that_it_seems_to(files in files_in_every_language()) {
        let mut untried: Vec<&str> = LANGUAGES.iter().map(|language| language.id).collect();
        for (path, text) in &files {
            let Some(language) = Language::of(path, text) else { continue };
            untried.retain(|id| *id != language.id);
            prop_assert_eq!(Probe::parse(language, text).unwrap().errors(), 0, "{}: {}", path, text);
            let tools = definitions(path, text).iter().filter(|definition| definition.is_tool).count();
            prop_assert_eq!(tools, tools_in(text) + usize::from(is_component(path)), "{}: {}", path, text);
        }
        prop_assert!(untried.is_empty(), "dialects.rs needs an entry for {untried:?}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn both_limits_hold(files in small_or_large_files(), request in request(), encoding in encoding(), signatures in prop::bool::weighted(0.2)) {
        let request = Request { detail: if signatures { Detail::Signatures } else { Detail::Full }, ..request };
        let tree = plant(&files);
        let index = index(&tree, encoding);
        let pack = index.pack(&request).unwrap();
        for (entry, text) in pack.manifest().chunks.iter().zip(pack.chunks()) {
            let text = text.unwrap();
            prop_assert_eq!(entry.tokens, reference_count(encoding, &text));
            prop_assert!(entry.tokens <= request.limits.tokens && entry.tools <= request.limits.tools);
            let code = parts(&text, request.format).into_iter().zip(&entry.parts).filter(|(_, part)| !part.path.ends_with(".md") && part.bytes.is_none());
            prop_assert!(code.map(|(code, _)| tools_in(&code)).sum::<usize>() <= entry.tools, "{}", text);
            let closing = format!("End of chunk {} of {}.", entry.id, pack.manifest().chunks.len());
            prop_assert!(text.lines().rev().take(2).any(|line| line.contains(&closing)));
        }
        prop_assert!(reference_count(encoding, &index_page(&tree, &pack)) <= request.limits.tokens);
    }

    #[test]
    fn every_line_is_in_one_chunk_or_accounted_for(files in small_or_large_files(), request in request()) {
        let tree = plant(&files);
        let index = index(&tree, Encoding::O200k);
        let pack = index.pack(&request).unwrap();
        let mut held: BTreeMap<(&str, u32), Vec<[u32; 2]>> = BTreeMap::new();
        for (entry, text) in pack.manifest().chunks.iter().zip(pack.chunks()) {
            let codes = parts(&text.unwrap(), request.format);
            prop_assert_eq!(codes.len(), entry.parts.len());
            for (part, code) in entry.parts.iter().zip(codes) {
                let (lines, mut shown): (Vec<&str>, _) = (source(&files, &part.path).split_inclusive('\n').collect(), code.lines());
                for number in owned(part) {
                    let line = lines[number as usize - 1];
                    let [start, end] = part.bytes.unwrap_or([0, line.len() as u32]);
                    held.entry((&part.path, number)).or_default().push([start, end]);
                    let line = line[start as usize..end as usize].trim_end_matches('\n');
                    let wanted = if request.line_numbers { format!("{number}: {line}") } else { line.to_owned() };
                    let is_excused = line.is_empty() || is_dropped(pack.manifest(), &part.path, number);
                    prop_assert!(is_excused || shown.any(|line| line == wanted), "{}:{number} is not in {code}", part.path);
                }
            }
        }
        for (path, text) in &files {
            for (line, number) in text.split_inclusive('\n').zip(1..) {
                let mut pieces = held.remove(&(path, number)).unwrap_or_default();
                pieces.sort_unstable();
                let end = pieces.iter().try_fold(0, |at, &[start, end]| (start == at).then_some(end));
                prop_assert_eq!(end, Some(line.len() as u32), "{}:{} is in {:?}", path, number, pieces);
            }
        }
        prop_assert!(request.comments != Comments::All || pack.manifest().dropped.is_empty());
    }

    #[test]
    fn a_file_or_function_that_fits_is_not_cut(files in small_or_large_files(), request in request()) {
        let request = with_room_for_a_function(request);
        let parts = parts_of_pack(&files, &request);
        for (path, text) in &files {
            let count = parts.iter().filter(|part| part.path == *path).count();
            prop_assert!(count == 1 || !fits(text, request.limits), "{path} is split");
            for function in functions_that_fit(text, request.limits) {
                let first = function.first_line;
                prop_assert!(is_in_one_part(&parts, path, first..=function.last_line), "{path}:{first} is cut");
            }
        }
    }

    #[test]
    fn code_still_parses_without_comments_or_bodies(files in small_or_large_files(), request in request(), ratio in prop::option::of(0.1..1.0), signatures in any::<bool>()) {
        let detail = if signatures { Detail::Signatures } else { Detail::Full };
        let request = Request { limits: Limits { tokens: 1 << 20, tools: 1 << 20 }, line_numbers: false, detail, keep_ratio: ratio, ..request };
        let tree = plant(&files);
        let index = index(&tree, Encoding::O200k);
        let pack = index.pack(&request).unwrap();
        for (part, code) in pack.manifest().chunks[0].parts.iter().zip(parts(&pack.chunk(1).unwrap(), request.format)) {
            if let Some(language) = Language::of(&part.path, &code) {
                let errors = |code: &str| Probe::parse(language, code).unwrap().errors();
                prop_assert!(errors(&code) == 0 || errors(source(&files, &part.path)) > 0, "{code}");
                let landmarks = |code: &str| code.matches("_fn(").count() + code.matches("import").count();
                prop_assert_eq!(landmarks(&code), landmarks(source(&files, &part.path)));
            }
        }
    }
}

// Each of these cases packs more than once, so there are fewer of them.
proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_bytes_do_not_depend_on_threads_or_the_folder(files in small_or_large_files(), request in request()) {
        let pack_with = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let tree = plant(&files);
                let index = index(&tree, Encoding::O200k);
                let pack = index.pack(&request).unwrap();
                (pack.text().unwrap(), index_page(&tree, &pack), serde_json::to_string(pack.manifest()).unwrap())
            })
        };
        prop_assert_eq!(pack_with(1), pack_with(5));
    }

    #[test]
    fn a_limit_that_is_too_small_names_the_smallest_that_works(files in files(), request in request()) {
        let tree = plant(&files[..1].to_vec());
        let index = index(&tree, Encoding::O200k);
        let at = |tokens| index.pack(&Request { limits: Limits { tokens, ..request.limits }, ..request.clone() });
        let smallest = smallest_named_in(&at(10).err().expect("ten tokens were enough").to_string());
        prop_assert!(at(smallest).unwrap().manifest().chunks.iter().all(|chunk| chunk.tokens <= smallest));
        prop_assert!(at(smallest - 1).is_err());
    }
}
