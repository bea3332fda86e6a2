//! Does at build time what would otherwise be done at every start-up.

#[path = "../src/tokens/slot.rs"]
mod slot;
mod tokenizer;

use std::path::PathBuf;

fn main() {
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=build");
    tokenizer::write_tables(&out);
}
