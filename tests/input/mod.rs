//! Which files are packed, and as what text.

#[cfg(unix)]
mod file_system;
mod ignore_rules;
mod scope;
mod secrets;
mod skips;
mod text;

use codebale::source::{self, Reading, Source};
use codebale::walk::{self, Entry, Listing, Scope, SkipReason, Stamp};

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

fn list(tree: &Tree) -> Listing {
    walk::walk(&scope(tree, &["."])).unwrap()
}

fn paths(listing: &Listing) -> Vec<&str> {
    listing.entries.iter().map(|entry| entry.path.as_str()).collect()
}

/// Each skip as `path reason`.
fn skips(listing: &Listing) -> Vec<String> {
    listing.skipped.iter().map(|skip| format!("{} {}", skip.path, skip.reason)).collect()
}

fn entry(path: &str) -> Entry {
    Entry { path: path.to_owned(), location: path.into(), stamp: Stamp::default(), named: false }
}

/// Decodes a file, and checks that the way taken for a cached file gives the same text.
#[track_caller]
fn decode_with(path: &str, bytes: impl AsRef<[u8]>, reading: &Reading) -> Result<Source, SkipReason> {
    let source = source::decode(&entry(path), bytes.as_ref().to_vec(), reading)?;
    assert_eq!(source::decode_again(&entry(path), bytes.as_ref().to_vec(), reading, &source.redactions), source.text);
    Ok(source)
}

#[track_caller]
fn decode(path: &str, bytes: impl AsRef<[u8]>) -> Result<Source, SkipReason> {
    decode_with(path, bytes, &Reading::default())
}
