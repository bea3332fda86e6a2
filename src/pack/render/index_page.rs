//! Writes `index.md`, which says what is in which chunk.
//!
//! The page must keep to the token limit as a chunk does. It tries ever briefer ways of listing the chunks, and takes
//! the first that fits.

use std::collections::{BTreeMap, BTreeSet};

use super::fits_in_tokens;
use super::line_numbers::line_list;
use super::markdown::{fence, quote_folder, quote_name};
use crate::base::paths::{folder_of, folder_to_depth, name_of};
use crate::base::span::LineSpan;
use crate::base::text::counted;
use crate::input::walk::Skipped;
use crate::pack::estimates;
use crate::pack::layout::{ChunkPlan, Section, Theme};
use crate::pack::manifest::{ChunkEntry, Manifest, PartEntry};
use crate::pack::select::Licence;

/// The page names this many of the skipped paths, and counts the rest.
const MOST_SKIPS_NAMED: usize = 20;
/// A pack of more chunks than this starts with a table of its sections.
const MOST_CHUNKS_WITHOUT_CONTENTS: usize = 5;
const SEE_MANIFEST: &str = "`manifest.json` lists their files.\n";

/// A way of listing the chunks.
#[derive(Clone, Copy)]
enum IndexStyle {
    /// Each chunk with its theme and its size, and its files and their lines.
    ChunksWithFiles,
    /// Each chunk with its theme.
    ChunksWithThemes,
    /// Each chunk's name alone.
    ChunkNames,
    /// Each folder down to a depth, with the numbers of the chunks that hold its files.
    FoldersWithChunks { depth: usize },
    /// Each top-level folder, with how many chunks hold its files.
    FoldersWithCounts,
}

const STYLES_BY_DETAIL: [IndexStyle; 7] = [
    IndexStyle::ChunksWithFiles,
    IndexStyle::ChunksWithThemes,
    IndexStyle::ChunkNames,
    IndexStyle::FoldersWithChunks { depth: 3 },
    IndexStyle::FoldersWithChunks { depth: 2 },
    IndexStyle::FoldersWithChunks { depth: 1 },
    IndexStyle::FoldersWithCounts,
];

/// The most detailed page that fits. The title and the licences are always there, since a licence that was dropped
/// from the files has no other copy.
pub(crate) fn index_page(project: &str, manifest: &Manifest, plan: &ChunkPlan, licences: &[Licence]) -> String {
    let title = format!("# {project}: index of {}\n\n", counted(manifest.chunks.len(), "chunk"));
    let themes: Vec<Theme<'_>> = plan.chunks.iter().map(|chunk| Theme::of(plan, chunk)).collect();
    let contents = if themes.len() > MOST_CHUNKS_WITHOUT_CONTENTS { table_of_contents(&themes) } else { String::new() };
    let skips = bulk_section(manifest) + &skips_section(&manifest.skipped);
    let licences: String = licences.iter().map(licence_section).collect();
    let limit = manifest.limits.tokens;

    for style in STYLES_BY_DETAIL {
        if least_tokens(style, &manifest.chunks) > limit {
            continue;
        }
        let page = format!("{title}{contents}{}\n{skips}{licences}", list_chunks(style, &manifest.chunks, &themes));
        if fits_in_tokens(&page, limit, manifest.encoding) {
            return page;
        }
    }
    let page = format!("{title}{SEE_MANIFEST}\n{licences}");
    if fits_in_tokens(&page, limit, manifest.encoding) { page } else { title + &licences }
}

/// A lower bound on the tokens of a list, which saves writing one that cannot fit.
fn least_tokens(style: IndexStyle, chunks: &[ChunkEntry]) -> usize {
    let for_chunks = chunks.len() * estimates::LEAST_FOR_CHUNK_IN_INDEX;
    match style {
        IndexStyle::ChunksWithFiles => {
            let part_count: usize = chunks.iter().map(|chunk| chunk.parts.len()).sum();
            for_chunks.max(part_count * estimates::LEAST_FOR_PART_IN_INDEX)
        }
        IndexStyle::ChunksWithThemes | IndexStyle::ChunkNames => for_chunks,
        IndexStyle::FoldersWithChunks { .. } | IndexStyle::FoldersWithCounts => 0,
    }
}

/// A line for each section, with the numbers of its chunks.
fn table_of_contents(themes: &[Theme<'_>]) -> String {
    let mut numbers_by_section: BTreeMap<Section, BTreeSet<usize>> = BTreeMap::new();
    for (theme, number) in themes.iter().zip(1..) {
        for &section in &theme.sections {
            numbers_by_section.entry(section).or_default().insert(number);
        }
    }
    let mut table = "| What | Chunks |\n|---|---|\n".to_owned();
    for (section, numbers) in &numbers_by_section {
        table += &format!("| {} | {} |\n", section.title(), chunk_ranges(numbers));
    }
    table + "\n"
}

fn list_chunks(style: IndexStyle, chunks: &[ChunkEntry], themes: &[Theme<'_>]) -> String {
    let with_themes = chunks.iter().zip(themes);
    match style {
        IndexStyle::ChunksWithFiles => with_themes.map(|(chunk, theme)| chunk_with_files(chunk, theme)).collect(),
        IndexStyle::ChunksWithThemes => {
            with_themes.map(|(chunk, theme)| format!("- {}: {}\n", quote_name(&chunk.file), describe(theme))).collect()
        }
        IndexStyle::ChunkNames => chunks.iter().map(|chunk| format!("- {}\n", quote_name(&chunk.file))).collect(),
        IndexStyle::FoldersWithChunks { depth } => list_by_folder(chunks, depth, chunk_ranges),
        IndexStyle::FoldersWithCounts => list_by_folder(chunks, 1, chunk_count),
    }
}

/// A line for the chunk, and under it a line for each run of its files that share a folder.
fn chunk_with_files(chunk: &ChunkEntry, theme: &Theme<'_>) -> String {
    let name = quote_name(&chunk.file);
    let mut lines =
        format!("- {name} ({} tokens, {}): {}\n", chunk.tokens, counted(chunk.tools, "tool"), describe(theme));
    for parts in chunk.parts.chunk_by(|a, b| folder_of(&a.path) == folder_of(&b.path)) {
        let names: Vec<String> = parts.iter().map(part_name).collect();
        lines += &format!("  - {}: {}\n", quote_folder(folder_of(&parts[0].path)), names.join(", "));
    }
    lines
}

/// A file's name, with the lines of the part unless it is the whole file.
fn part_name(part: &PartEntry) -> String {
    let name = quote_name(name_of(&part.path));
    if part.is_whole {
        return name.into_owned();
    }
    let spans: Vec<LineSpan> = part.lines.iter().map(|&[first, last]| LineSpan::new(first - 1, last)).collect();
    format!("{name} ({})", line_list(&spans))
}

/// Such as `source in shop/, with Cart, Order, total`.
fn describe(theme: &Theme<'_>) -> String {
    let titles: Vec<&str> = theme.sections.iter().map(|section| section.title()).collect();
    let mut description = titles.join(", ");
    if !theme.folder.is_empty() {
        description += if theme.is_all_in_folder { "" } else { " mostly" };
        description += &format!(" in {}", quote_folder(theme.folder));
    }
    if !theme.subjects.is_empty() {
        let subjects: Vec<_> = theme.subjects.iter().map(|subject| quote_name(subject)).collect();
        description += &format!(", with {}", subjects.join(", "));
    }
    description
}

/// A line for each folder down to a depth. `describe` is given the numbers of the chunks that hold the folder's files.
fn list_by_folder(chunks: &[ChunkEntry], depth: usize, describe: fn(&BTreeSet<usize>) -> String) -> String {
    let mut numbers_by_folder: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
    for chunk in chunks {
        for part in &chunk.parts {
            numbers_by_folder.entry(folder_to_depth(&part.path, depth)).or_default().insert(chunk.id);
        }
    }
    let mut list = format!("The chunks of each folder. {SEE_MANIFEST}\n");
    for (folder, numbers) in &numbers_by_folder {
        list += &format!("- {}: {}\n", quote_folder(folder), describe(numbers));
    }
    list
}

/// Chunks are numbered from 1 as lines are, so their numbers are listed in the same way: `1-4, 7`.
fn chunk_ranges(numbers: &BTreeSet<usize>) -> String {
    let spans = numbers.iter().map(|&number| LineSpan::line(number as u32 - 1)).collect();
    line_list(&LineSpan::union(spans))
}

fn chunk_count(numbers: &BTreeSet<usize>) -> String {
    counted(numbers.len(), "chunk")
}

/// The bulk that was left out, and the large files that were not. It is empty if there is neither.
fn bulk_section(manifest: &Manifest) -> String {
    let mut section = String::new();
    if !manifest.bulk.is_empty() {
        section += "## Left out as bulk\n\n";
        for bulk in &manifest.bulk {
            let mut names: Vec<_> = bulk.largest.iter().map(|path| quote_name(path)).collect();
            if bulk.files > names.len() {
                names.push(format!("and {} more", bulk.files - names.len()).into());
            }
            section += &format!("- {}, about {}: {}\n", bulk.count(), counted(bulk.tokens, "token"), names.join(", "));
        }
        section += "\n";
    }
    if !manifest.large.is_empty() {
        section += "## Large files\n\n";
        for file in &manifest.large {
            section += &format!("- {}: {} tokens\n", quote_name(&file.path), file.tokens);
        }
        section += "\n";
    }
    section
}

/// The skipped paths that a reader might miss. It is empty if there are none.
fn skips_section(skipped: &[Skipped]) -> String {
    let notable: Vec<&Skipped> = skipped.iter().filter(|skip| !skip.is_routine() && !skip.is_bulk()).collect();
    if notable.is_empty() {
        return String::new();
    }
    let mut section = "## Not packed\n\n".to_owned();
    for skip in notable.iter().take(MOST_SKIPS_NAMED) {
        section += &format!("- {} ({})\n", quote_name(&skip.path), skip.reason);
    }
    if notable.len() > MOST_SKIPS_NAMED {
        section += &format!("- and {} more\n", notable.len() - MOST_SKIPS_NAMED);
    }
    section + "\n"
}

fn licence_section(licence: &Licence) -> String {
    let fence = fence(&[&licence.text]);
    format!("## The header of {}\n\n{fence}\n{}{fence}\n\n", counted(licence.files, "file"), licence.text)
}
