//! The list that ends a query's pack: the best matches that it does not show, one line each, as `read` takes them.
//!
//! ```text
//! shop/cart.py:40-62 Cart.total
//! shop/gift.py:12-34 GiftCart.save, nearly the same as Cart.save
//! tests/test_cart.py (tests)
//! ```

use std::collections::BTreeMap;

use super::matches::{Match, signature_line};
use crate::base::id::{FileId, LocalId};
use crate::base::span::LineSpan;
use crate::base::text::printable;
use crate::index::{IndexedFile, TreeIndex};
use crate::input::source::Source;
use crate::pack::estimates;
use crate::search::{Ranking, TestFile};

const NAME: &str = "(runners-up)";
/// The list names the likeliest test files too, up to this many with the one that is shown.
pub(super) const MOST_TEST_FILES: usize = 3;
/// The list is made from this many of the best matches.
const MOST_ROWS: usize = 400;
/// It has at most this many rows for one file, so that it leads to more of them.
const MOST_ROWS_OF_FILE: usize = 2;
/// No match stands out if the best few files together have less than this chance.
const FEW_FILES: usize = 3;
const LEAST_CHANCE_WHEN_SURE: f32 = 0.3;
/// The list's share of the budget. When no match stands out it is larger, and its rows have signatures.
const ROOM_WHEN_SURE: Room = Room { per_thousand: 22, most_tokens: 400 };
const ROOM_WHEN_UNSURE: Room = Room { per_thousand: 80, most_tokens: 1500 };
/// A longer signature than this is left to `read`.
const LONGEST_SIGNATURE_TOKENS: u32 = 40;

struct Room {
    per_thousand: u32,
    most_tokens: u32,
}

pub(in crate::pack::select) struct RunnersUp {
    /// In the order in which they get their room.
    rows: Vec<Row>,
    /// Whether no match stands out.
    pub(super) is_unsure: bool,
}

struct Row {
    file: FileId,
    /// The row is needless if these are shown. A row without lines stands for its whole file, and is needless if any of that is shown.
    lines: Option<LineSpan>,
    text: String,
}

impl RunnersUp {
    pub(super) fn new(index: &TreeIndex, ranking: &Ranking<'_>, matches: &[Match], test_files: &[TestFile]) -> Self {
        let is_unsure = chance_of_best_files(ranking) < LEAST_CHANCE_WHEN_SURE;
        let mut rows = Vec::new();
        for &TestFile { file, .. } in test_files {
            rows.push(Row { file, lines: None, text: format!("{} (tests)\n", printable(index.file(file).path())) });
        }
        for Match { unit, .. } in matches.iter().filter(|found| found.unit.is_result).take(MOST_ROWS) {
            let [first, last] = unit.lines.numbers();
            let mut text = format!("{}:{first}-{last}", index.file(unit.file).path());
            if let Some(id) = unit.definition {
                text += &format!(" {}", description(index, unit.file, id, is_unsure && unit.holds_name));
            }
            if let Some(original) = unit.copy_of {
                let [first, last] = ranking.unit(original).lines.numbers();
                let path = if original.file == unit.file {
                    "lines "
                } else {
                    &format!("{}:", index.file(original.file).path())
                };
                text += &format!(", nearly the same as {path}{first}-{last}");
            }
            let code = LineSpan::new(signature_line(index, unit).unwrap_or(unit.lines.start), unit.lines.end);
            rows.push(Row { file: unit.file, lines: Some(code), text: format!("{}\n", printable(&text)) });
        }
        Self { rows, is_unsure }
    }

    /// How many of a selection's tokens to keep back for the list.
    pub fn room_in(&self, tokens: u32) -> u32 {
        let room = if self.is_unsure { ROOM_WHEN_UNSURE } else { ROOM_WHEN_SURE };
        (tokens / 1000).saturating_mul(room.per_thousand).min(room.most_tokens)
    }

    /// The first rows that fit the room and that are still needed. `is_shown` says whether a pack has all of some lines of
    /// a file or, given no lines, any of the file.
    pub fn write(
        &self,
        index: &TreeIndex,
        room: u32,
        is_shown: impl Fn(FileId, Option<LineSpan>) -> bool,
    ) -> Option<IndexedFile> {
        let mut tokens = estimates::part_frame(NAME);
        let mut counts: BTreeMap<FileId, usize> = BTreeMap::new();
        let mut chosen = Vec::new();
        for row in self.rows.iter().filter(|row| !is_shown(row.file, row.lines)) {
            let count = counts.entry(row.file).or_default();
            *count += 1;
            if *count > MOST_ROWS_OF_FILE {
                continue;
            }
            tokens += index.encoding().count(&row.text) as u32;
            if tokens > room {
                break;
            }
            chosen.push(row);
        }
        chosen.sort_by_key(|row| row.lines.is_none());
        let text: String = chosen.iter().map(|row| row.text.as_str()).collect();
        if text.is_empty() {
            return None;
        }
        Some(IndexedFile::from_source(NAME, Source { text, ..Source::default() }, index.encoding()))
    }
}

fn description(index: &TreeIndex, file: FileId, id: LocalId, wants_signature: bool) -> String {
    let outline = index.outline(file);
    let definition = outline.definition(id);
    if wants_signature && !definition.signature.is_empty() && definition.signature_tokens <= LONGEST_SIGNATURE_TOKENS {
        return outline.str(definition.signature).to_owned();
    }
    outline.qualified_name(id)
}

fn chance_of_best_files(ranking: &Ranking<'_>) -> f32 {
    let mut by_file: BTreeMap<FileId, f32> = BTreeMap::new();
    for (unit, chance) in ranking.units.iter().zip(ranking.chances()) {
        *by_file.entry(unit.file).or_default() += chance;
    }
    let mut chances: Vec<f32> = by_file.into_values().collect();
    chances.sort_by(|a, b| b.total_cmp(a));
    chances.iter().take(FEW_FILES).sum()
}
