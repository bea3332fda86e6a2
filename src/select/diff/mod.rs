//! What a review wants: the patch, each changed definition whole, and then its callers, callees and tests.

mod changes;
mod patch;
mod revisions;

use rustc_hash::FxHashSet;

use self::changes::{Change, changes};
use self::patch::Patch;
use self::revisions::Revisions;
use super::focus::{add_neighbours, add_targets, unit_at};
use super::{Form, Want, Wishlist};
use crate::index::{File, FileId, Index, Named};
use crate::outline::{Kind, Span};
use crate::source::{self, Source};
use crate::walk::{Entry, SkipReason, Stamp};
use crate::{Error, Result, git};

/// The name of the part that holds the patch.
const PATCH: &str = "changes.diff";

pub(super) fn add(wishlist: &mut Wishlist, index: &Index, revisions: &str) -> Result<()> {
    let between = Revisions::parse(index.root(), revisions)?;
    let mut changes = changes(index.root(), &between, &index.options.reading)?;
    changes.retain(|change| {
        index.why_skipped(&change.path) != Some(SkipReason::OwnOutput)
            && index.options.scope.may_cover(index.root(), &change.path)
    });
    if changes.is_empty() {
        let what = if revisions.is_empty() {
            "nothing is uncommitted".to_owned()
        } else {
            format!("{revisions} changes nothing here")
        };
        return Err(Error::Invalid(format!(
            "{what}; --diff=HEAD~1 is the last commit, and --diff=BASE...HEAD a branch"
        )));
    }
    let moved_on = match &between.tip {
        Some(tip) => git::output(index.root(), ["diff", "--relative", "--no-renames", "--name-only", "-z", tip, "--"])?,
        None => Vec::new(),
    };
    let moved_on: FxHashSet<&[u8]> = moved_on.split(|&byte| byte == 0).collect();

    let is_gone = |change: &Change| {
        index.find(&change.old_path).is_none() && !change.is_new || index.find(&change.path).is_none()
    };
    let ignored = if changes.iter().any(is_gone) { between.ignored(index.root())? } else { FxHashSet::default() };
    let (mut patch, mut targets, mut removed) = (Patch::default(), Vec::new(), Vec::new());
    for change in &changes {
        if let Some(reason) = why_withheld(index, change, &ignored) {
            patch.push(change, &format!("(not shown: {reason})\n"), &index.options.reading);
            continue;
        }
        let file = match between.tip.as_ref().filter(|_| moved_on.contains(change.path.as_bytes())) {
            _ if change.is_deleted => None,
            Some(tip) => at_revision(index, tip, &change.path).map(|file| wishlist.attach(index, file)),
            None => index.find(&change.path),
        };
        // git has no hunks for UTF-16, and those of a notebook are of its JSON.
        let has_no_hunks = change.header.contains("\nBinary files ")
            || [&change.path, &change.old_path].iter().any(|path| path.ends_with(".ipynb"));
        let is_shown_whole = file.is_some() && (change.is_new || has_no_hunks);
        let hunks = if has_no_hunks { "" } else { &change.hunks };
        let body = if is_shown_whole { "(shown as a file, after this patch)\n" } else { hunks };
        patch.push(change, body, &index.options.reading);
        targets.extend(
            file.into_iter().flat_map(|file| changed(wishlist.file(index, file), file, change, is_shown_whole)),
        );
        removed.extend(removed_names(index, change));
    }

    let Patch { source, headers, hunks, deletions, .. } = patch;
    let patch = wishlist.attach(index, File::from_source(PATCH, source, index.encoding()));
    let of_patch =
        |spans: &[Span], form| spans.iter().map(|&lines| Want::lines(patch, lines, form)).collect::<Vec<_>>();
    wishlist.wants.extend([of_patch(&headers, Form::Whole), of_patch(&hunks, Form::Whole)].concat());
    add_targets(wishlist, index, &targets);
    wishlist.wants.extend(of_patch(&deletions, Form::Whole));
    let today: Vec<Want> = targets.iter().flat_map(|&target| as_it_is_today(wishlist, index, target)).collect();
    let mut removed: FxHashSet<&str> = removed.iter().map(String::as_str).collect();
    index.definition_ids().for_each(|id| _ = removed.remove(index.outline(id.file).str(index.definition(id).name)));
    add_neighbours(wishlist, index, &today, &removed)?;
    wishlist.wants.extend(of_patch(&[hunks, deletions].concat(), Form::Head));
    let what =
        if revisions.is_empty() { "the uncommitted changes".to_owned() } else { format!("the changes of {revisions}") };
    wishlist.purposes.push(format!("{what}, with the definitions that they touch and their neighbours"));
    Ok(())
}

/// A file that no pack would hold has no hunks in a patch either, though it may be gone from the tree by now.
fn why_withheld(index: &Index, change: &Change, ignored: &FxHashSet<String>) -> Option<SkipReason> {
    let reason = |path: &String| {
        let by_name =
            [(source::is_secret_file(path), SkipReason::SecretFile), (ignored.contains(path), SkipReason::Ignored)];
        let by_name = by_name.into_iter().find_map(|(applies, reason)| applies.then_some(reason));
        let reason = index.why_skipped(path).or(by_name).filter(|_| index.find(path).is_none());
        reason.filter(|reason| !index.options.reading.keep.contains(reason))
    };
    reason(&change.path).or_else(|| reason(&change.old_path))
}

/// A file as a commit has it, for when the working tree has moved on.
fn at_revision(index: &Index, commit: &str, path: &str) -> Option<File> {
    let bytes = git::output(index.root(), ["cat-file", "blob", &format!("{commit}:./{path}")])
        .ok()
        .filter(|bytes| bytes.len() as u64 <= source::MAX_FILE_SIZE)?;
    let entry = Entry { path: path.to_owned(), location: Default::default(), stamp: Stamp::default(), named: false };
    let mut file =
        File::from_source(path, source::decode(&entry, bytes, &index.options.reading).ok()?, index.encoding());
    file.entry.path = format!("{path}@{}", &commit[..commit.len().min(8)]);
    Some(file)
}

fn changed(file: &File, id: FileId, change: &Change, is_whole: bool) -> Vec<Want> {
    let outline = file.outline();
    if is_whole {
        return vec![Want::lines(id, outline.lines(), Form::Whole)];
    }
    let lines = change.touched_lines().into_iter().flat_map(|span| span.start..span.end.min(outline.lines().end));
    // The patch itself shows enough of what is in no definition.
    let mut units: Vec<Want> =
        lines.map(|line| unit_at(outline, id, Span::line(line))).filter(|unit| unit.definition.is_some()).collect();
    units.dedup_by_key(|unit| unit.definition);
    units.into_iter().map(|unit| unit.as_form(Form::Whole)).collect()
}

/// The names that the removed lines defined, as far as those lines parse alone.
fn removed_names(index: &Index, change: &Change) -> Vec<String> {
    let text: String =
        change.hunks.lines().filter_map(|row| row.strip_prefix('-')).flat_map(|row| [row, "\n"]).collect();
    let removed = File::from_source(&change.old_path, Source { text, ..Source::default() }, index.encoding());
    let definitions = removed
        .outline()
        .definitions
        .iter()
        .filter(|definition| !matches!(definition.kind, Kind::Variable | Kind::Section));
    definitions.map(|definition| removed.outline().str(definition.name).to_owned()).collect()
}

/// Links are known only for the working tree, so a definition of another revision is found there by its name.
fn as_it_is_today(wishlist: &Wishlist, index: &Index, target: Want) -> Vec<Want> {
    if index.ids().contains(&target.file) {
        return vec![target];
    }
    let file = wishlist.file(index, target.file);
    let path = file.path().rsplit_once('@').map_or("", |(path, _)| path);
    match target.definition.map(|at| index.look_up(&format!("{path}:{}", file.outline().qualified_name(at)))) {
        Some(Ok(Named::Definitions(ids))) => {
            ids.into_iter().map(|id| Want::definition(index, id, Form::Whole)).collect()
        }
        _ => Vec::new(),
    }
}
