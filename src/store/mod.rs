//! A pack on disk: saving it safely, opening it again, verifying it, and feeding its chunks to a command.
//!
//! A pack's folder holds one file for each chunk, `index.md`, and `manifest.json`, which has the hash of every chunk
//! and of every source. [`save`] writes such a folder, and [`Stored`] reads one.

mod chunk_file;
mod fault;
mod feed;
mod lock;
mod manifest_file;
mod manifest_layout;
mod ownership;
mod replies;
mod run_command;
mod save;
mod source_tree;
mod stored;
mod verify;

pub use self::feed::{Feed, Reply};
pub(crate) use self::lock::FolderLock;
pub use self::save::save;
pub use self::stored::Stored;
use crate::base::files::{fingerprint, hex};

/// The folder that a pack goes to unless another is named.
pub const DEFAULT_FOLDER: &str = "codebale-out";

/// The file that lists a pack's chunks for people.
const INDEX_PAGE: &str = "index.md";

/// The hash of some bytes, as a manifest spells it.
fn hash_of(bytes: &[u8]) -> String {
    hex(fingerprint(bytes))
}
