//! Every test, in one binary, through the library's public interface or the command line.

mod agent;
mod cli;
mod comments;
mod edit;
mod input;
mod languages;
mod layers;
mod pack;
mod policy;
mod released;
mod resolve;
mod search;
mod select;
mod store;
mod support;
#[cfg(feature = "tokenizers")]
mod tokenizer_files;
mod tokens;
mod uses;
