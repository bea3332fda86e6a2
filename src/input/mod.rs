//! Turns a folder into the texts of its files. Nothing here parses code.
//!
//! - `walk` lists the files to read, and records why each other path is skipped.
//! - `source` reads and decodes a file, and may still skip it for its content.
//! - `secrets` finds and redacts the credentials in a text. Other layers reach it only through `source`.
//! - `role` tells from a path what a file is for, such as source, a test or an example.
//! - `translation` tells from a path whether a file holds messages, and in which language.
//! - `bulk` tells which of the listed files a pack of the whole tree leaves out.

pub(crate) mod bulk;
pub mod role;
mod secrets;
pub mod source;
mod translation;
pub mod walk;
