//! Which files are packed, and as what text.

#[cfg(unix)]
mod file_system;
mod ignore_rules;
mod scope;
mod secrets;
mod skips;
mod text;

use std::collections::BTreeMap;
use std::sync::{Arc, Once};

use codebale::manifest::Redacted;
use codebale::{Comments, Format, Index, Limits, Options, Reading, Request, Scope, SkipReason};

use crate::pack::random::parts;
use crate::support::Tree;

/// A tree of empty files.
fn tree_of(paths: &[&str]) -> Tree {
    let tree = Tree::new("");
    paths.iter().for_each(|path| tree.write(path, ""));
    tree
}

fn scope(tree: &Tree, paths: &[&str]) -> Scope {
    Scope { paths: paths.iter().map(|path| tree.root.join(path)).collect(), ..Scope::default() }
}

#[track_caller]
fn list(tree: &Tree) -> Index {
    list_in(scope(tree, &["."]))
}

#[track_caller]
fn list_in(scope: Scope) -> Index {
    Index::new(Options { scope, ..Options::default() }).unwrap()
}

/// Lists a tree, and makes a change after its first file has been read and before any other is.
fn list_during(tree: &Tree, change: impl Fn() + Send + Sync + 'static) -> Index {
    let once = Once::new();
    let options = Options {
        scope: scope(tree, &["."]),
        progress: Some(Arc::new(move |_, _| once.call_once(&change))),
        ..Options::default()
    };
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_thread.install(|| Index::new(options).unwrap())
}

/// The message of the error that a scope gives.
#[track_caller]
fn refusal(scope: Scope) -> String {
    match Index::new(Options { scope, ..Options::default() }) {
        Ok(_) => panic!("the scope was taken"),
        Err(error) => error.to_string(),
    }
}

fn paths(listing: &Index) -> Vec<&str> {
    listing.paths().collect()
}

/// Each skip as `path reason`.
fn skips(listing: &Index) -> Vec<String> {
    listing.skipped().iter().map(|skip| format!("{} {}", skip.path, skip.reason)).collect()
}

/// The warnings of a pack with these flags.
#[track_caller]
fn warnings(tree: &Tree, flags: &[&str]) -> Vec<String> {
    let run = tree.run(&[&["pack", "--stdout"], flags].concat());
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.warnings().into_iter().map(str::to_owned).collect()
}

/// Whether one file would be packed, as codebale decides it without listing the whole tree.
///
/// A tree's own `prompt-file` is looked up in this way, so this writes a `codebale.toml` and then removes it.
#[track_caller]
fn is_found_alone(tree: &Tree, path: &str) -> bool {
    tree.write("codebale.toml", format!("prompt-file = {}\n", toml::Value::from(path)));
    let run = tree.run(&["pack", "--stdout", "--no-cache", "codebale.toml"]);
    std::fs::remove_file(tree.root.join("codebale.toml")).unwrap();
    let is_refused = run.stderr.contains("neither ignored nor secret");
    assert_eq!(run.status, if is_refused { 2 } else { 0 }, "{}", run.stderr);
    !is_refused
}

/// A request that shows every file whole, in one chunk that is easy to read back.
fn verbatim() -> Request {
    let limits = Limits { tokens: 1 << 22, tools: 1 << 22 };
    Request { limits, format: Format::Json, comments: Comments::All, ..Request::default() }
}

/// A file as a pack shows it.
#[derive(Debug, PartialEq)]
struct Decoded {
    text: String,
    redactions: Vec<Redaction>,
}

/// A secret that was taken out.
#[derive(Debug, PartialEq)]
struct Redaction {
    line: u32,
    kind: String,
}

/// Every file of an index, by its path.
fn decode_all(index: &Index) -> BTreeMap<String, Decoded> {
    let pack = index.pack(&verbatim()).unwrap();
    let mut files = BTreeMap::new();
    for (entry, chunk) in pack.manifest().chunks.iter().zip(pack.chunks()) {
        for (part, text) in entry.parts.iter().zip(parts(&chunk.unwrap(), Format::Json)) {
            let earlier = files.insert(part.path.clone(), Decoded { text, redactions: Vec::new() });
            assert_eq!(earlier, None, "{} is split", part.path);
        }
    }
    for Redacted { path, line, kind, .. } in &pack.manifest().redacted {
        files.get_mut(path).unwrap().redactions.push(Redaction { line: *line, kind: kind.clone() });
    }
    files
}

/// A file's text, or the reason that its content gives for skipping it. The cache must give the same answer.
#[track_caller]
fn decode_with(path: &str, bytes: impl AsRef<[u8]>, reading: &Reading) -> Result<Decoded, SkipReason> {
    // A tree with nothing to pack is an error, so the file has a neighbour.
    let tree = tree_of(&["neighbour"]);
    tree.write(path, &bytes);
    let options = Options {
        scope: Scope { keep: vec![SkipReason::SecretFile], ..scope(&tree, &["."]) },
        reading: reading.clone(),
        cache: Some(tree.outside("cache")),
        ..Options::default()
    };
    let first = Index::new(options.clone()).unwrap();
    let mut files = decode_all(&first);
    let cached = Index::new(options).unwrap();
    assert_eq!(cached.skipped(), first.skipped());
    assert_eq!(decode_all(&cached), files);

    let Some(mut decoded) = files.remove(path) else {
        return Err(first.pack(&verbatim()).unwrap().manifest().skipped[0].reason);
    };
    // A pack ends the last line, whether or not the file did.
    if !matches!(bytes.as_ref(), [.., b'\n'] | [.., b'\n', 0]) {
        decoded.text.pop();
    }
    Ok(decoded)
}

#[track_caller]
fn decode(path: &str, bytes: impl AsRef<[u8]>) -> Result<Decoded, SkipReason> {
    decode_with(path, bytes, &Reading::default())
}
