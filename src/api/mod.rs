//! The library's two handles, `Index` and `Pack`. Each of their methods calls the layer that does the work, so that
//! none of those layers needs to import a later one.

mod index;
mod pack;

pub use self::index::Index;
pub use self::pack::Pack;

/// What [`Index::audit`] takes and gives.
pub mod audit {
    pub use crate::check::audit::{AuditReport, AuditRequest, OverLimit, RiskyCall, Size, Split};
}

/// The account of a pack, which a saved pack keeps as `manifest.json`.
pub mod manifest {
    pub use crate::pack::manifest::{
        Bulk, ChunkEntry, Dropped, InDoubt, LargeFile, Manifest, PartEntry, Redacted, ScopeEntry, Shortfall,
    };
}
