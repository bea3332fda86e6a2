//! Builds a pack's manifest, which accounts for every line: which chunk holds it, or why it was dropped, redacted or
//! skipped. The manifest's types are in `manifest.rs`.

use super::layout::{ChunkId, ChunkPlan, Part};
use super::manifest::{ChunkEntry, Dropped, InDoubt, Manifest, PartEntry, Redacted, ScopeEntry, Shortfall, VERSION};
use super::rendered::RenderedChunk;
use super::request::{Format, Limits, Request};
use super::select::Excerpt;
use crate::base::error::Result;
use crate::base::files::{GENERATOR, hex};
use crate::base::id::with_ids;
use crate::base::span::LineSpan;
use crate::index::TreeIndex;

/// The number in a chunk's file name has at least this many digits.
const LEAST_DIGITS: usize = 3;

/// The manifest of these chunks, but for the fields that are not known here. The caller sets `budget`, `pack/bulk.rs`
/// adds the bulk, and `store` sets `root`, which is relative to the folder that the pack is saved in.
pub(super) fn manifest(
    index: &TreeIndex,
    request: &Request,
    limits: Limits,
    scope: Option<ScopeEntry>,
    shortfalls: Vec<Shortfall>,
    plan: &ChunkPlan,
    chunks: &[RenderedChunk],
) -> Result<Manifest> {
    let mut entries = Vec::with_capacity(chunks.len());
    for (id, chunk) in with_ids(chunks) {
        entries.push(chunk_entry(index, plan, id, chunk, request.format)?);
    }
    Ok(Manifest {
        generator: GENERATOR.to_owned(),
        version: VERSION,
        encoding: index.encoding(),
        limits,
        budget: None,
        model: request.model.clone(),
        format: request.format,
        root: String::new(),
        remote: request.remote.clone(),
        prompt: request.prompt.clone(),
        scope,
        chunks: entries,
        shortfalls,
        in_doubt: files_in_doubt(plan),
        bulk: Vec::new(),
        large: Vec::new(),
        dropped: dropped_comments(plan),
        redacted: redacted_secrets(plan.plain_excerpts()),
        skipped: index.skipped().to_vec(),
    })
}

/// The options that chose a pack's files, which `verify` applies again to notice files that have been added since.
///
/// There are none to record unless the pack is of one folder that will still be there. That rules out several paths, a
/// single file, paths from a list, and the temporary clone of `--remote`.
pub(super) fn scope_of_whole_pack(index: &TreeIndex, request: &Request) -> Option<ScopeEntry> {
    if !index.options.scope.is_one_folder() || request.remote.is_some() {
        return None;
    }
    Some(ScopeEntry::of(&index.options))
}

fn chunk_entry(
    index: &TreeIndex,
    plan: &ChunkPlan,
    id: ChunkId,
    rendered: &RenderedChunk,
    format: Format,
) -> Result<ChunkEntry> {
    let planned = plan.chunk(id);
    let mut parts = Vec::with_capacity(planned.parts.len());
    for part in &planned.parts {
        parts.push(part_entry(index, plan.excerpt(part.excerpt), part)?);
    }
    // All the numbers of a pack have the same width, so that its files sort in order.
    let digits = LEAST_DIGITS.max(plan.chunks.len().ilog10() as usize + 1);
    Ok(ChunkEntry {
        id: id.number(),
        file: format!("{:0digits$}-{}.{}", id.number(), planned.name.slug, format.extension()),
        tokens: rendered.tokens,
        tools: planned.tools as usize,
        hash: hex(rendered.hash),
        parts,
    })
}

fn part_entry(index: &TreeIndex, excerpt: &Excerpt, part: &Part) -> Result<PartEntry> {
    let file = &excerpt.file;
    Ok(PartEntry {
        path: file.path().to_owned(),
        lines: part.owned.iter().map(|span| span.numbers()).collect(),
        bytes: offsets_in_line(index, excerpt, part)?,
        detail: excerpt.detail,
        hash: if file.is_on_disk() { Some(hex(file.fingerprint())) } else { None },
        is_whole: part.is_whole(excerpt),
    })
}

/// If a part is a fragment of a line, where in that line it starts and ends.
fn offsets_in_line(index: &TreeIndex, excerpt: &Excerpt, part: &Part) -> Result<Option<[u32; 2]>> {
    let Some(fragment) = part.fragment else { return Ok(None) };
    let line_start = index.text(&excerpt.file)?.bytes_of(part.owned[0]).start;
    Ok(Some([fragment.start - line_start, fragment.end - line_start]))
}

fn files_in_doubt(plan: &ChunkPlan) -> Vec<InDoubt> {
    let mut files = Vec::new();
    for excerpt in plan.plain_excerpts() {
        let lines: Vec<[u32; 2]> = excerpt.file.outline().in_doubt.iter().map(|lines| lines.numbers()).collect();
        if !lines.is_empty() {
            files.push(InDoubt { path: excerpt.file.path().to_owned(), lines });
        }
    }
    files
}

fn dropped_comments(plan: &ChunkPlan) -> Vec<Dropped> {
    let mut dropped = Vec::new();
    for excerpt in plan.plain_excerpts() {
        for edit in &excerpt.edits {
            if let Some(reason) = edit.comment {
                dropped.push(Dropped { path: excerpt.file.path().to_owned(), lines: edit.lines.numbers(), reason });
            }
        }
    }
    dropped
}

/// Adds the secrets of the lines that a list of uses quotes, unless a chunk shows those lines as code too.
pub(super) fn add_quoted_secrets(manifest: &mut Manifest, quoted: &[Excerpt]) {
    for excerpt in quoted {
        let mut secrets = redacted_secrets([excerpt]);
        secrets.retain(|new| !manifest.redacted.iter().any(|known| known.path == new.path && known.line == new.line));
        manifest.redacted.extend(secrets);
    }
}

/// The secrets that were taken out of the lines which these excerpts show.
fn redacted_secrets<'a>(excerpts: impl IntoIterator<Item = &'a Excerpt>) -> Vec<Redacted> {
    let mut redacted = Vec::new();
    for excerpt in excerpts {
        for redaction in &excerpt.file.survey.redactions {
            // A redaction's line is counted from 1, as the manifest's are.
            if excerpt.shows(LineSpan::line(redaction.line - 1)) {
                let path = excerpt.file.path().to_owned();
                redacted.push(Redacted { path, line: redaction.line, kind: redaction.kind.clone() });
            }
        }
    }
    redacted
}
