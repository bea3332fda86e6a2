//! The audit of a tree: what it would cost a model, and what in it deserves a look before it is sent.
//!
//! It makes a whole pack in memory and reads most of its findings off the manifest, so it cannot disagree with `pack`.

mod over_limit;
mod report;
mod sizes;

use std::collections::BTreeSet;

pub use self::report::{AuditReport, AuditRequest, OverLimit, RiskyCall, Size, Split};
use super::risky_calls::TreeScans;
use crate::base::error::Result;
use crate::index::TreeIndex;
use crate::input::walk::SkipReason;
use crate::pack::manifest::Redacted;
use crate::pack::request::Request;

/// The risky calls in a tree.
#[derive(Default)]
struct CallAudit {
    calls: Vec<RiskyCall>,
    /// What could not be checked in full. Files of one language can give the same warning, which is kept once.
    warnings: BTreeSet<String>,
}

/// Packs the tree as the request says, writes nothing, and reports what it met.
pub fn audit(index: &TreeIndex, request: &AuditRequest) -> Result<AuditReport> {
    let pack_request = Request {
        limits: request.limits,
        model: request.model.clone(),
        stale_after: request.stale_after,
        ..Request::default()
    };
    let pack = crate::pack::pack(index, &pack_request)?;
    let manifest = pack.manifest();
    let file_sizes = sizes::of_files(index);
    let call_audit = audit_calls(index)?;
    Ok(AuditReport {
        encoding: manifest.encoding,
        limits: manifest.limits,
        chunks: manifest.chunks.len(),
        folders: sizes::of_folders(&file_sizes),
        over_limit: over_limit::files_over_limit(index, manifest, &file_sizes),
        files: file_sizes,
        stale_comments: manifest.dropped_comments().cloned().collect(),
        secrets: secrets(index),
        risky_calls: call_audit.calls,
        warnings: call_audit.warnings.into_iter().collect(),
    })
}

/// The files that were skipped for holding credentials, and the secrets that were redacted in the others, by path.
/// Bulk counts too, since a task or a search can show it.
fn secrets(index: &TreeIndex) -> Vec<Redacted> {
    let mut secrets = Vec::new();
    for skip in index.skipped() {
        if skip.reason == SkipReason::SecretFile {
            secrets.push(Redacted { path: skip.path.clone(), line: 1, kind: skip.reason.to_string() });
        }
    }
    for file in &index.files {
        for redaction in &file.survey.redactions {
            secrets.push(Redacted { path: file.path().to_owned(), line: redaction.line, kind: redaction.kind.clone() });
        }
    }
    // The sort is stable, so each file's secrets stay in the order of their lines.
    secrets.sort_by(|one, other| one.path.cmp(&other.path));
    secrets
}

fn audit_calls(index: &TreeIndex) -> Result<CallAudit> {
    let files = index.files_without_generated_bulk();
    let scans = TreeScans::new(index, files.iter().copied())?;
    let mut audit = CallAudit::default();
    for id in files {
        let Some(scan) = scans.get(id) else { continue };
        let file = index.file(id);
        for call in &scan.calls {
            audit.calls.push(RiskyCall { path: file.path().to_owned(), line: call.line + 1, call: call.name.clone() });
        }
        if let Some(limitation) = scan.limitation {
            audit.warnings.insert(limitation.warning(file));
        }
    }
    Ok(audit)
}
