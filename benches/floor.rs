//! The least that a first run could cost: list, read, parse, walk every node and count, on all cores.
//! `benches/speed.py` times it beside the real thing.

use codebale::walk::{Entry, Scope, walk};
use codebale::{Encoding, Language, Probe};
use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use rayon::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> codebale::Result<()> {
    // SAFETY: these are one allocator's functions, and no thread or parser exists yet.
    unsafe { codebale::set_parser_allocator(mi_malloc, mi_calloc, mi_realloc, mi_free) };
    let mut entries =
        walk(&Scope { paths: std::env::args_os().skip(1).map(Into::into).collect(), ..Scope::default() })?.entries;
    entries.sort_by_key(|entry| u64::MAX - entry.stamp.size);
    let work = |entry: &Entry| {
        let text = std::fs::read_to_string(&entry.location).unwrap_or_default();
        let errors = Language::of(&entry.path, &text)
            .and_then(|language| Probe::parse(language, &text))
            .map_or(0, |tree| tree.errors());
        (Encoding::O200k.count(&text), errors)
    };
    let (tokens, errors) = entries.iter().par_bridge().map(work).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    println!("{} files, {tokens} tokens, {errors} parse errors", entries.len());
    Ok(())
}
