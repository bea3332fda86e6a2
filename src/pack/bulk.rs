//! Accounts for the bulk that a pack of the whole tree leaves out, and for the large files that it still holds.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::RenderedPack;
use super::manifest::{Bulk, LargeFile, count_of_bulk};
use crate::base::error::Result;
use crate::base::id::FileId;
use crate::index::{BulkFile, estimated_tokens};
use crate::input::walk::SkipReason;
use crate::syntax::CommentKind;

/// Each kind of bulk names this many of its largest files.
const MOST_FILES_NAMED: usize = 5;
/// A packed file is named if it takes this share of the pack, and has [`FEWEST_TOKENS_OF_LARGE_FILE`].
const LARGE_FILE_PERCENT: usize = 10;
const FEWEST_TOKENS_OF_LARGE_FILE: usize = 25_000;

/// What leaving out one file, or the base64 in it, saved.
struct Saving<'a> {
    path: &'a str,
    tokens: usize,
}

/// Adds the bulk and the large files to the pack's manifest.
pub(super) fn account_for(pack: &mut RenderedPack<'_>, bulk: &[BulkFile]) -> Result<()> {
    let files: Vec<FileId> = bulk.iter().map(|left_out| left_out.file).collect();
    let mut savings: BTreeMap<SkipReason, Vec<Saving<'_>>> = BTreeMap::new();
    for (left_out, tokens) in bulk.iter().zip(pack.index.estimate_tokens(&files)?) {
        savings.entry(left_out.skip.reason).or_default().push(Saving { path: &left_out.skip.path, tokens });
    }
    for excerpt in pack.plan.plain_excerpts() {
        let mut tokens = 0;
        for edit in excerpt.edits.iter().filter(|edit| edit.comment == Some(CommentKind::Base64)) {
            tokens += estimated_tokens(pack.index.text(&excerpt.file)?.slice(edit.bytes), pack.index.encoding());
        }
        if tokens > 0 {
            savings.entry(SkipReason::Base64).or_default().push(Saving { path: excerpt.file.path(), tokens });
        }
    }

    pack.manifest.bulk = savings.into_iter().map(|(reason, savings)| sum_up(reason, savings)).collect();
    pack.manifest.large = large_files(pack);
    pack.manifest.skipped.extend(bulk.iter().map(|left_out| left_out.skip.clone()));
    pack.manifest.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(())
}

/// Such as `Left out as bulk: 51 translations, 2 large data files.`
pub(super) fn note(bulk: &[BulkFile]) -> String {
    let mut counts: BTreeMap<SkipReason, usize> = BTreeMap::new();
    for left_out in bulk {
        *counts.entry(left_out.skip.reason).or_default() += 1;
    }
    let phrases: Vec<String> = counts.into_iter().map(|(reason, files)| count_of_bulk(reason, files)).collect();
    format!("Left out as bulk: {}.", phrases.join(", "))
}

fn sum_up(reason: SkipReason, mut savings: Vec<Saving<'_>>) -> Bulk {
    savings.sort_by_key(|saving| Reverse(saving.tokens));
    Bulk {
        reason,
        files: savings.len(),
        tokens: to_two_digits(savings.iter().map(|saving| saving.tokens).sum()),
        largest: savings.iter().take(MOST_FILES_NAMED).map(|saving| saving.path.to_owned()).collect(),
    }
}

/// An estimate is rounded to two significant digits, so that it does not pass for a count.
fn to_two_digits(number: usize) -> usize {
    let step = 10_usize.pow(number.max(1).ilog10().saturating_sub(1));
    (number + step / 2) / step * step
}

/// The largest comes first.
fn large_files(pack: &RenderedPack<'_>) -> Vec<LargeFile> {
    let fewest_tokens = (pack.manifest.tokens() * LARGE_FILE_PERCENT / 100).max(FEWEST_TOKENS_OF_LARGE_FILE);
    let mut large = Vec::new();
    for priced in pack.plan.excerpts.iter().filter(|priced| priced.excerpt.id.is_some()) {
        let tokens: usize = priced.excerpt.spans.iter().map(|&lines| priced.tokens(lines) as usize).sum();
        if tokens >= fewest_tokens && pack.plan.excerpts.len() > 1 {
            large.push(LargeFile { path: priced.path().to_owned(), tokens });
        }
    }
    large.sort_by_key(|file| Reverse(file.tokens));
    large
}
