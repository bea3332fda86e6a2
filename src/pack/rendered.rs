//! A finished pack: its chunks, its manifest, and all that can be asked of them.

use std::borrow::Cow;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::compare::{self, Comparison};
use super::layout::{ChunkId, ChunkPlan};
use super::manifest::Manifest;
use super::render::{self, ChunkText, Renderer, document};
use super::request::Request;
use super::select::{Excerpt, Licence};
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::base::id::{DefinitionId, FileId, Id, with_ids};
use crate::base::warning::Warning;
use crate::index::{EdgeKind, Graph, NumberedEdge, TreeIndex};

/// A pack keeps about this many bytes of its chunks' text in memory. The other chunks are rendered again when they are
/// asked for.
const MOST_KEPT_BYTES: usize = 48 << 20;
/// A pack of more chunks than this keeps none, since those that it has room for would save little of its time.
const MOST_CHUNKS_TO_KEEP_ANY: usize = 8_000;

/// All the chunks of one run.
pub struct RenderedPack<'a> {
    pub(crate) index: &'a TreeIndex,
    /// The request as it was packed, with no secrets in its header or its prompt.
    pub(crate) request: Request,
    pub(super) plan: ChunkPlan,
    pub(super) renderer: Renderer,
    /// One for each chunk of the plan.
    pub(super) chunks: Vec<RenderedChunk>,
    pub(super) manifest: Manifest,
    /// The licences that were dropped from the files, for the index page to hold.
    pub(super) licences: Vec<Licence>,
    /// The lines of the tree's files that a list of uses quotes.
    pub(crate) quoted: Vec<Excerpt>,
    pub(super) warnings: Vec<Warning>,
}

/// What was learnt by rendering a chunk.
pub(super) struct RenderedChunk {
    /// Nothing if the pack is too large for it to be kept.
    text: Option<String>,
    pub tokens: usize,
    pub hash: u64,
    /// How many of its uses it had room to list. They are the first ones.
    pub listed_uses: usize,
}

impl RenderedPack<'_> {
    /// Where every line went, and why anything did not.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// What a person should be told about this pack, beyond the index's warnings.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// What a person should be told about what the files in this pack hold.
    pub fn file_warnings(&self) -> Vec<Warning> {
        self.index.file_warnings(self.files())
    }

    /// The text of the chunk with this number, counted from 1.
    pub fn chunk(&self, number: usize) -> Result<Cow<'_, str>> {
        if !(1..=self.chunks.len()).contains(&number) {
            return Err(Error::NoSuchChunk { number, count: self.chunks.len() });
        }
        let id = ChunkId::new(number - 1);
        match &self.chunks[id.index()].text {
            Some(kept) => Ok(kept.into()),
            None => Ok(self.renderer.render(self.index, &self.plan, id)?.text.into()),
        }
    }

    /// The text of each chunk, in order.
    pub fn chunks(&self) -> impl Iterator<Item = Result<Cow<'_, str>>> {
        (1..=self.chunks.len()).map(|number| self.chunk(number))
    }

    /// All the chunks as one document, which ends with the request's prompt.
    pub fn text(&self) -> Result<String> {
        document::segments(&self.manifest, self.chunks()).collect()
    }

    /// Writes what [`RenderedPack::text`] gives, a chunk at a time.
    pub fn write(&self, mut out: impl io::Write) -> io::Result<()> {
        for segment in document::segments(&self.manifest, self.chunks()) {
            out.write_all(segment.map_err(io::Error::other)?.as_bytes())?;
        }
        out.flush()
    }

    /// The text of `index.md`, which says what is in which chunk within the token limit.
    pub fn index_page(&self) -> String {
        render::index_page(self.renderer.project(), &self.manifest, &self.plan, &self.licences)
    }

    /// Which chunks use definitions from which. The nodes are the chunks' file names, and an edge's weight is the
    /// number of definitions.
    pub fn graph(&self) -> Graph {
        let names: Vec<&str> = self.manifest.chunks.iter().map(|chunk| chunk.file.as_str()).collect();
        let mut edges = Vec::new();
        for (user, chunk) in with_ids::<ChunkId, _>(&self.plan.chunks) {
            for &id in &chunk.uses {
                if let Some(definer) = self.plan.chunk_defining(self.index, id) {
                    edges.push(NumberedEdge {
                        from: user.index(),
                        to: definer.index(),
                        kind: EdgeKind::Import,
                        weight: 1,
                    });
                }
            }
        }
        Graph::new(&names, edges)
    }

    /// Measures this pack beside a raw dump of its files. The dump has them whole, so the two are alike only if the
    /// pack is not a task's, was not cut to a budget, and folds no bodies.
    pub fn compare(&self) -> Result<Comparison> {
        compare::compare(self)
    }

    /// The files of the index that it shows anything of.
    pub(crate) fn files(&self) -> impl Iterator<Item = FileId> {
        self.plan.plain_excerpts().filter_map(|excerpt| excerpt.id)
    }

    /// Each file's excerpt, with the lines that its parts repeat as well as those that they own.
    pub(crate) fn excerpts_with_repeats(&self) -> Vec<Excerpt> {
        let with_shown_lines = self.plan.plain_excerpts().zip(self.plan.shown_lines());
        with_shown_lines.map(|(excerpt, spans)| Excerpt { spans, ..excerpt.clone() }).collect()
    }

    /// The definitions that each chunk uses and does not show. One may come several times.
    pub(crate) fn used_definitions(&self) -> impl Iterator<Item = DefinitionId> {
        self.plan.chunks.iter().flat_map(|chunk| &chunk.uses).copied()
    }

    /// The chunks' positions, in an order that reads a large file once and not once for each of its chunks.
    pub(crate) fn rendering_order(&self) -> Vec<usize> {
        self.plan.rendering_order().into_iter().map(ChunkId::index).collect()
    }

    /// The tokens of all the chunks as one document with its prompt, or a few more.
    pub(super) fn document_tokens(&self) -> usize {
        let manifest = &self.manifest;
        let chunk_count = manifest.chunks.len();
        let delimiters = document::delimiters(manifest.format, chunk_count);
        let ends = manifest.encoding.count(delimiters.before) + manifest.encoding.count(delimiters.after);
        let between = manifest.encoding.count(delimiters.between);
        let prompt = document::prompt_tokens(manifest.format, manifest.prompt.as_deref(), manifest.encoding);
        // A document of n chunks has n + 1 joints: one between every two chunks, and one at each end. Each is allowed a
        // delimiter and one more token, since two texts can take one more when they are joined than they did apart.
        let joints = if chunk_count > 1 { (between + 1) * (chunk_count + 1) } else { 0 };
        manifest.tokens() + ends + prompt + joints
    }

    /// Puts these warnings before the pack's own.
    pub(super) fn with_warnings_first(mut self, mut warnings: Vec<Warning>) -> Self {
        warnings.append(&mut self.warnings);
        self.warnings = warnings;
        self
    }
}

/// Renders all the chunks of a plan in parallel, and gives them in order.
pub(super) fn render_all(index: &TreeIndex, plan: &ChunkPlan, renderer: &Renderer) -> Result<Vec<RenderedChunk>> {
    let room = if plan.chunks.len() > MOST_CHUNKS_TO_KEEP_ANY { 0 } else { MOST_KEPT_BYTES };
    let rendered_bytes = AtomicUsize::new(0);
    let mut chunks: Vec<(ChunkId, RenderedChunk)> = plan
        .rendering_order()
        .into_par_iter()
        .map(|id| Ok((id, keep_if_room(renderer.render(index, plan, id)?, &rendered_bytes, room))))
        .collect::<Result<_>>()?;
    chunks.sort_unstable_by_key(|(id, _)| *id);
    Ok(chunks.into_iter().map(|(_, chunk)| chunk).collect())
}

/// Which texts are kept depends on the order in which threads finish, but no output depends on that.
fn keep_if_room(chunk: ChunkText, rendered_bytes: &AtomicUsize, room: usize) -> RenderedChunk {
    let ChunkText { text, tokens, listed_uses, .. } = chunk;
    let hash = fingerprint(text.as_bytes());
    let bytes_before = rendered_bytes.fetch_add(text.len(), Ordering::Relaxed);
    let text = if bytes_before < room { Some(text) } else { None };
    RenderedChunk { text, tokens, hash, listed_uses }
}
