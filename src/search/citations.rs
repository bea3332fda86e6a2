//! Finds the files and functions that a query points at by path: in a stack trace, a link or a sentence.
//!
//! A path in a query is often from another machine, so it is matched with the files whose paths end most like it. If a
//! line number or a function's name follows the path, it is taken for a frame of a stack trace, and cites a unit too.
//! `labels` finds what the query points at by quoting its text.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::labels::{LabelPlace, places_of_quotes};
use super::query::{Query, SegmentChain};
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::base::paths::name_of;
use crate::base::span::LineSpan;
use crate::index::TreeIndex;
use crate::index::words::{FileTerms, Term, TreeUnitId, UnitId, UnitKind, name_term, words};

/// A line number is looked for in this many words after a path, as in `app.py", line 9`.
const WORDS_SEARCHED_FOR_LINE: usize = 2;
/// A function's name is looked for in this many words after a path, as in `app.py", line 9, in run`.
const WORDS_SEARCHED_FOR_FUNCTION: usize = 5;
/// A path with at least this many segments before its file's name has to agree with a file in more than that name. So
/// `/usr/lib/json/decoder.py` does not cite `shop/decoder.py`, but `json/decoder.py` does.
const FOLDERS_IN_LONG_PATH: usize = 2;
/// A path that fits more files than this cites no unit, so that they need not all be parsed.
const MOST_FILES_FOR_FRAME: usize = 16;

/// How surely the query means each file and unit that it cites, up to 1.
#[derive(Default)]
pub(super) struct Citations {
    files: FxHashMap<FileId, f32>,
    units: FxHashMap<TreeUnitId, f32>,
    /// The units that show what the query quotes, and their files.
    labelled_units: FxHashMap<TreeUnitId, f32>,
    labelled_files: FxHashMap<FileId, f32>,
}

/// A unit that a frame of a stack trace may mean.
struct StackFrame {
    unit: TreeUnitId,
    /// It is 1 if only one file fits the frame's path, and is shared among them otherwise.
    certainty: f32,
}

impl Citations {
    pub fn new(index: &TreeIndex, query: &Query<'_>) -> Result<Self> {
        let mut citations = Self::default();
        let mut frames = Vec::new();
        for (mention, closest) in files_by_mention(index, query) {
            let after_path = text_after_path(&query.chains[mention.chain], mention.stem_segment);
            let certainty = 1.0 / closest.files.len() as f32;
            let may_be_frame = closest.files.len() <= MOST_FILES_FOR_FRAME
                && (cited_line(after_path).is_some() || cited_function_name(after_path).is_some());
            for file in closest.files {
                let unit = if may_be_frame { cited_unit(index.file(file).terms()?, after_path) } else { None };
                match unit {
                    Some(unit) => frames.push(StackFrame { unit: TreeUnitId { file, unit }, certainty }),
                    None => keep_greatest(&mut citations.files, file, certainty),
                }
            }
        }

        // Python prints the innermost frame last, and other languages print it first.
        if frames.first().is_some_and(|frame| index.file(frame.unit.file).path().ends_with(".py")) {
            frames.reverse();
        }
        // The further a frame is from the innermost, the less likely it is to hold the fault.
        for (depth, frame) in frames.iter().enumerate() {
            let certainty = frame.certainty / (depth + 1) as f32;
            keep_greatest(&mut citations.files, frame.unit.file, certainty);
            keep_greatest(&mut citations.units, frame.unit, certainty);
        }

        for LabelPlace { file, line, certainty } in places_of_quotes(index, query)? {
            if let Some(unit) = index.file(file).terms()?.unit_at(line) {
                keep_greatest(&mut citations.labelled_units, TreeUnitId { file, unit }, certainty);
                keep_greatest(&mut citations.labelled_files, file, certainty);
            }
        }
        Ok(citations)
    }

    pub fn of_file(&self, file: FileId) -> f32 {
        self.files.get(&file).copied().unwrap_or(0.0)
    }

    pub fn label_in_file(&self, file: FileId) -> f32 {
        self.labelled_files.get(&file).copied().unwrap_or(0.0)
    }

    pub fn label_in_unit(&self, unit: TreeUnitId) -> f32 {
        self.labelled_units.get(&unit).copied().unwrap_or(0.0)
    }

    pub fn of_unit(&self, unit: TreeUnitId) -> f32 {
        self.units.get(&unit).copied().unwrap_or(0.0)
    }
}

fn keep_greatest<K: Hash + Eq>(values: &mut FxHashMap<K, f32>, key: K, value: f32) {
    let greatest = values.entry(key).or_insert(value);
    *greatest = greatest.max(value);
}

/// Two neighbouring segments of a [`SegmentChain`] that may be a file's stem and extension, such as `app` and `py` of
/// `flask/app.py:90`. Mentions sort in the order of the query, which keeps a stack trace's frames in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PathMention {
    /// A position in [`Query::chains`].
    chain: usize,
    /// The position of the first of the two segments. The extension is the one after it.
    stem_segment: usize,
}

/// The last two dotted parts of a file's name, such as `test` and `js` of `app.test.js`.
#[derive(PartialEq, Eq, Hash)]
struct NameEnding<'a> {
    stem: &'a str,
    extension: &'a str,
}

impl<'a> NameEnding<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let mut parts = name_of(path).rsplit('.');
        let extension = parts.next()?;
        let stem = parts.next()?;
        Some(Self { stem, extension })
    }
}

/// The files whose paths end most like a path in the query.
#[derive(Default)]
struct ClosestFiles {
    /// In how many segments, from the stem backwards, each of them agrees with it.
    shared_segments: usize,
    files: Vec<FileId>,
}

impl ClosestFiles {
    fn consider(&mut self, file: FileId, shared_segments: usize) {
        match shared_segments.cmp(&self.shared_segments) {
            Ordering::Greater => *self = Self { shared_segments, files: vec![file] },
            Ordering::Equal => self.files.push(file),
            Ordering::Less => {}
        }
    }
}

/// The files that each path in the query may mean. A mention that fits no file is left out.
fn files_by_mention(index: &TreeIndex, query: &Query<'_>) -> BTreeMap<PathMention, ClosestFiles> {
    let mentions_by_ending = mentions_by_ending(query);
    let mut closest: BTreeMap<PathMention, ClosestFiles> = BTreeMap::new();
    if mentions_by_ending.is_empty() {
        return closest;
    }
    for file in index.file_ids() {
        let path = index.file(file).path();
        let Some(ending) = NameEnding::of(path) else { continue };
        let Some(mentions) = mentions_by_ending.get(&ending) else { continue };
        for &mention in mentions {
            let typed = &query.chains[mention.chain].segments[..=mention.stem_segment];
            let shared_segments = count_shared_segments(path, typed);
            // A long path that shares only its file's name is of another project, unless the file here is at the root
            // and so has no folder to share.
            let is_long = mention.stem_segment >= FOLDERS_IN_LONG_PATH;
            let is_of_another_project = is_long && shared_segments <= 1 && path.contains('/');
            if !is_of_another_project {
                closest.entry(mention).or_default().consider(file, shared_segments);
            }
        }
    }
    closest
}

fn mentions_by_ending<'a>(query: &Query<'a>) -> FxHashMap<NameEnding<'a>, Vec<PathMention>> {
    let mut mentions: FxHashMap<NameEnding<'a>, Vec<PathMention>> = FxHashMap::default();
    for (chain, SegmentChain { segments, .. }) in query.chains.iter().enumerate() {
        for (stem_segment, neighbours) in segments.windows(2).enumerate() {
            let ending = NameEnding { stem: neighbours[0], extension: neighbours[1] };
            mentions.entry(ending).or_default().push(PathMention { chain, stem_segment });
        }
    }
    mentions
}

/// In how many segments the end of a path, without its extension, agrees with the end of `typed`. For
/// `src/flask/app.py` and `["lib", "flask", "app"]` it is 2.
fn count_shared_segments(path: &str, typed: &[&str]) -> usize {
    let own_backwards = path.rsplit(['/', '.']).skip(1).filter(|segment| !segment.is_empty());
    own_backwards.zip(typed.iter().rev()).take_while(|(own, typed)| own == *typed).count()
}

/// The rest of the line, after the extension that follows this segment.
fn text_after_path<'a>(chain: &SegmentChain<'a>, stem_segment: usize) -> &'a str {
    let extension = chain.segments[stem_segment + 1];
    // The segment is a slice of the line, so the distance between their addresses is its offset.
    let offset = extension.as_ptr().addr() - chain.line.as_ptr().addr();
    &chain.line[offset + extension.len()..]
}

/// The function that the text after a path names, or else the unit at the line that it gives.
fn cited_unit(file: &FileTerms, after_path: &str) -> Option<UnitId> {
    let line = cited_line(after_path);
    // The report may be of another version, whose lines differ, so a name is trusted before a line.
    if let Some(name) = cited_function_name(after_path)
        && let Some(function) = nearest_function_named(file, name, line)
    {
        return Some(function);
    }
    file.unit_at(line?)
}

/// The line, counted from 0, in such text as `:9`, `#L9` or `", line 9`.
fn cited_line(after_path: &str) -> Option<u32> {
    for word in words(after_path).take(WORDS_SEARCHED_FOR_LINE) {
        if let Ok(number) = word.trim_start_matches('L').parse::<u32>()
            && number > 0
        {
            return Some(number - 1);
        }
    }
    None
}

/// The name that follows the word `in`.
fn cited_function_name(after_path: &str) -> Option<Term> {
    let mut from_in = words(after_path).take(WORDS_SEARCHED_FOR_FUNCTION).skip_while(|&word| word != "in");
    name_term(from_in.nth(1)?)
}

/// Of the functions that have this name, the one nearest to the line, or the first if there is no line.
fn nearest_function_named(file: &FileTerms, name: Term, line: Option<u32>) -> Option<UnitId> {
    let mut functions =
        file.units_with_ids().filter(|(_, unit)| unit.kind == UnitKind::Function && unit.name == Some(name));
    let (id, _) = match line {
        Some(line) => functions.min_by_key(|(_, unit)| distance(line, unit.lines))?,
        None => functions.next()?,
    };
    Some(id)
}

/// How many lines lie from `line` to the nearest of `lines`.
fn distance(line: u32, lines: LineSpan) -> u32 {
    line.abs_diff(line.clamp(lines.start, lines.end - 1))
}
