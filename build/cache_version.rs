//! Works out the version of the cache: a hash of all the code and data that decide what the cache holds for a file.
//!
//! A build whose version differs does not read the old entries, so nobody has to remember to raise a number.

use std::fs;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

/// Every file in these folders counts, at any depth. They are the layers up to `index`, the search for risky calls
/// and the counting of rendered rows, whose results are cached too, and what this script makes tables from. An edit to
/// any other folder does not run this script again.
const FOLDERS: [&str; 8] = [
    "build",
    "grammars",
    "src/base",
    "src/check/risky_calls",
    "src/index",
    "src/input",
    "src/pack/render",
    "src/syntax",
];

/// These give the versions of the dependencies, such as the parsers. A packaged crate may come without its lock file.
const DEPENDENCY_FILES: [&str; 2] = ["Cargo.toml", "Cargo.lock"];

/// `language_table` is the generated table of languages. It depends on the Cargo features, and an outline stores a
/// position in it.
pub fn compute(language_table: &str) -> u64 {
    let mut hasher = Xxh3::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
        hash_folder(Path::new(folder), &mut hasher);
    }
    for file in DEPENDENCY_FILES {
        if Path::new(file).exists() {
            println!("cargo::rerun-if-changed={file}");
            hash_file(Path::new(file), &mut hasher);
        }
    }
    hasher.update(language_table.as_bytes());
    hasher.digest()
}

fn hash_folder(folder: &Path, hasher: &mut Xxh3) {
    for path in crate::sorted_children(folder) {
        if path.is_dir() {
            hash_folder(&path, hasher);
        } else if path.is_file() {
            hash_file(&path, hasher);
        }
    }
}

/// The path and the length count too, so that renaming a file or moving text between two files changes the hash.
fn hash_file(path: &Path, hasher: &mut Xxh3) {
    let content = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    hasher.update(path.as_os_str().as_encoded_bytes());
    hasher.update(&(content.len() as u64).to_le_bytes());
    hasher.update(&content);
}
