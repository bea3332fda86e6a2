//! The files that a reply touches, as they are on disk and as its edits leave them. Nothing here writes.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::block::{self, Signs};
use super::document::Document;
use super::draft::{Draft, Outcome};
use super::guard;
use super::imports::check_imports;
use super::journal::SavedFile;
use super::left_alone::check_not_needed;
use super::locate::Effort;
use super::refusal::{Fault, MOST_FAULTS, shortened};
use super::reply::{Action, Attribution, CodeBlock, Edit, Hunk, NewFile, Reply, first_line_of, imports_in};
use super::review::Versions;
use crate::base::files::Access;
use crate::base::paths::folders_above;
use crate::base::warning::Warning;
use crate::index::Options;
use crate::input::source;
use crate::input::walk::{self, ListedFile, Stamp};

/// A warning names this many of the blocks that are left alone, and counts the rest.
const MOST_NAMED_BLOCKS: usize = 5;

/// One path, before the reply and after it.
pub(super) struct Slot {
    pub on_disk: Option<SavedFile>,
    pub draft: Option<Draft>,
    /// The file that was there at first, if it has been deleted.
    pub deleted: Option<Draft>,
}

pub(super) struct Workspace<'a> {
    root: &'a Path,
    options: &'a Options,
    reply: &'a Reply,
    signs: OnceCell<Signs>,
    /// The paths of all the tree's files, which only a new file needs.
    tree_paths: OnceCell<Vec<String>>,
    effort: Effort,
    pub slots: BTreeMap<String, Slot>,
    pub warnings: Vec<Warning>,
    /// The paths that an edit has been for so far.
    edited: BTreeSet<String>,
    /// The blocks near a path that only quote its file, or are examples.
    quotes: Vec<&'a [String]>,
}

impl<'a> Workspace<'a> {
    /// Makes all of a reply's edits in memory, or gives what is wrong with them.
    pub fn with_edits_of(reply: &'a Reply, root: &'a Path, options: &'a Options) -> Result<Self, Vec<Fault>> {
        let mut workspace = Self {
            root,
            options,
            reply,
            signs: OnceCell::new(),
            tree_paths: OnceCell::new(),
            effort: Effort::default(),
            slots: BTreeMap::new(),
            warnings: Vec::new(),
            edited: BTreeSet::new(),
            quotes: Vec::new(),
        };
        let mut faults = Vec::new();
        // What a block in doubt is depends on all the other edits.
        let (in_doubt, others): (Vec<&Edit>, Vec<&Edit>) = reply.edits.iter().partition(|edit| edit.is_in_doubt());
        for edit in others.into_iter().chain(in_doubt) {
            if let Err(fault) = workspace.make(edit) {
                faults.push(fault.in_file(&edit.paths[0]));
            }
            if faults.len() == MOST_FAULTS || workspace.effort.is_spent() {
                return Err(faults);
            }
        }
        faults.extend(workspace.settle());
        if faults.is_empty() && workspace.edited.is_empty() && reply.requests.is_empty() {
            faults.push(Fault::new("Its code only quotes the files, and changes nothing."));
        }
        if faults.is_empty() {
            faults.extend(workspace.account_for_blocks_left_alone().err());
        }
        faults.truncate(MOST_FAULTS);
        if faults.is_empty() { Ok(workspace) } else { Err(faults) }
    }

    /// A block that is no edit is named in a warning. The reply is refused if its edits are not whole without it.
    fn account_for_blocks_left_alone(&mut self) -> Result<(), Fault> {
        let examples = &self.reply.examples;
        for example in examples {
            if let Some(path) = &example.to_remove_from {
                self.check_removed(path, &example.lines)?;
            }
        }
        let blocks: Vec<&[String]> =
            examples.iter().map(|example| example.lines.as_slice()).chain(self.quotes.iter().copied()).collect();
        let drafts = self.edited.iter().filter_map(|path| self.slots[path].draft.as_ref());
        let files: Vec<Versions<'_>> = drafts.map(Draft::versions).collect();
        // An import in the prose is checked as a block of one line.
        let imports = imports_in(&self.reply.prose);
        let mut passed_over = blocks.clone();
        passed_over.extend(imports.iter().map(std::slice::from_ref));
        check_not_needed(&passed_over, &files, &self.effort)?;

        let first_lines: Vec<String> = blocks.iter().filter_map(|block| first_line_of(block)).collect();
        if !first_lines.is_empty() {
            let named = first_lines.iter().take(MOST_NAMED_BLOCKS).map(|line| fit_to_show(line)).collect();
            self.warnings.push(Warning::BlocksLeftAlone { count: first_lines.len(), first_lines: named });
        }
        Ok(())
    }

    /// Lines that the prose orders to be removed must have been removed by an edit. They cannot be taken for that edit,
    /// since they may as well show what is left.
    fn check_removed(&mut self, written: &str, lines: &[String]) -> Result<(), Fault> {
        let Ok(path) = self.open(written) else { return Ok(()) };
        let Some(draft) = &self.slots[&path].draft else { return Ok(()) };
        if self.edited.contains(&path) && !draft.still_has(lines, &self.effort) {
            return Ok(());
        }
        let message = "Code is said to be removed, and no edit removes it. Write a SEARCH/REPLACE block with nothing \
                       to replace it.";
        Err(Fault::new(message).in_file(&path))
    }

    fn settle(&mut self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for (path, slot) in &mut self.slots {
            if let Some(draft) = &mut slot.draft
                && let Err(fault) =
                    draft.settle().and_then(|()| check_imports(draft.original.as_deref(), &draft.document))
            {
                faults.push(fault.in_file(path));
            }
        }
        for (path, _) in self.slots.iter().filter(|(_, slot)| slot.draft.is_some()) {
            if folders_above(path).any(|folder| self.slots.get(folder).is_some_and(|slot| slot.draft.is_some())) {
                faults.push(Fault::new("The reply makes a file where this path needs a folder.").in_file(path));
            }
        }
        faults
    }

    fn make(&mut self, edit: &'a Edit) -> Result<(), Fault> {
        if let Action::Block(code) = &edit.action
            && self.is_only_to_be_read(&edit.paths[0], code)
        {
            self.quotes.push(&code.lines);
            return Ok(());
        }
        let path = self.choose_path(edit)?;
        self.edited.insert(path.clone());
        let outcome = self.make_in(&path, &edit.action).map_err(|fault| fault.in_file(&path))?;
        if let Outcome::AlreadyThere(line) = outcome {
            let place = line.map_or(path.clone(), |line| format!("{path}:{}", line + 1));
            self.warnings.push(Warning::AlreadyThere { place });
        }
        Ok(())
    }

    /// A reply often quotes the code that it is about to change, shows how to use what it has written, and tells the
    /// user what to put in a file such as `.env`.
    fn is_only_to_be_read(&mut self, written: &str, code: &CodeBlock) -> bool {
        let has_label = code.attribution == Attribution::Label;
        let Ok(path) = self.open(written) else { return !has_label };
        let draft = self.slots[&path].draft.as_ref();
        if code.attribution == Attribution::Nearby && self.edited.contains(&path) {
            return draft.is_none_or(|draft| !draft.would_be_changed_by(code, &self.effort));
        }
        let may_be_quote = code.is_part || !has_label || self.has_hunks_for(&path);
        may_be_quote && draft.is_some_and(|draft| draft.is_quoted_by(&code.lines, &self.effort))
    }

    /// Of several files that the prose names, an edit is for the only one that it could be for.
    fn choose_path(&mut self, edit: &Edit) -> Result<String, Fault> {
        let likeliest = self.open(&edit.paths[0])?;
        if edit.paths.len() == 1 {
            return Ok(likeliest);
        }
        let mut fitting = Vec::new();
        for written in &edit.paths {
            if let Ok(path) = self.open(written)
                && !fitting.contains(&path)
                && self.could_be_for(&path, &edit.action)
            {
                fitting.push(path);
            }
        }
        if fitting.len() > 1 {
            let paths = fitting.join(" or ");
            return Err(Fault::new(format!("An edit could be for {paths}. Put its path on the line above it.")));
        }
        Ok(fitting.pop().unwrap_or(likeliest))
    }

    fn could_be_for(&self, path: &str, action: &Action) -> bool {
        match (&self.slots[path].draft, action) {
            (Some(draft), Action::Replace(hunk)) => draft.knows(hunk, &self.effort),
            (draft, Action::Create(_)) => draft.is_none(),
            _ => false,
        }
    }

    /// Checks a path and reads its file, the first time that the reply names it. Gives it as the index spells it.
    fn open(&mut self, written: &str) -> Result<String, Fault> {
        let path = guard::normalise(self.root, written).map_err(|fault| fault.in_file(written))?;
        if !self.slots.contains_key(&path) {
            let slot = self.read(&path).map_err(|fault| fault.in_file(&path))?;
            self.slots.insert(path.clone(), slot);
        }
        Ok(path)
    }

    fn read(&self, path: &str) -> Result<Slot, Fault> {
        let metadata = guard::look_at(self.root, path)?;
        guard::check_rules(&self.options.scope, self.root, path)?;
        let Some(metadata) = metadata else { return Ok(Slot { on_disk: None, draft: None, deleted: None }) };
        guard::check_writable(&metadata)?;
        let entry =
            ListedFile { path: path.to_owned(), location: self.root.join(path), stamp: Stamp::default(), named: true };
        let bytes = source::read(&entry).map_err(|reason| Fault::new(format!("The file is skipped as {reason}.")))?;
        let access = Access::of(&metadata);
        let draft = Draft::of_file(Document::new(path, bytes.clone(), &self.options.reading)?, access);
        Ok(Slot { on_disk: Some(SavedFile { bytes, access }), draft: Some(draft), deleted: None })
    }

    fn slot(&mut self, path: &str) -> &mut Slot {
        self.slots.get_mut(path).expect("a path is opened before it is used")
    }

    fn make_in(&mut self, path: &str, action: &Action) -> Result<Outcome, Fault> {
        match action {
            Action::Replace(hunk) => self.replace(path, hunk),
            Action::Create(file) => self.create(path, file),
            Action::Append(lines) => match self.slots.get_mut(path).and_then(|slot| slot.draft.as_mut()) {
                Some(draft) => draft.append(lines, &self.effort),
                None => Err(self.missing(path)),
            },
            Action::Block(code) => self.rewrite_with(path, code),
            Action::Delete(lines) => self.delete(path, lines),
            Action::RenameTo(new_path) => self.rename(path, new_path),
        }
    }

    fn replace(&mut self, path: &str, hunk: &Hunk) -> Result<Outcome, Fault> {
        match self.slots.get_mut(path).and_then(|slot| slot.draft.as_mut()) {
            Some(draft) => draft.replace(hunk, &self.effort),
            None => Err(self.missing(path)),
        }
    }

    fn create(&mut self, path: &str, file: &NewFile) -> Result<Outcome, Fault> {
        let reading = &self.options.reading;
        let slot = self.slot(path);
        if let Some(draft) = &mut slot.draft {
            return draft.fill(file);
        }
        // This is how a patch replaces a whole file, and it would get around every check on that.
        if slot.deleted.is_some() {
            return Err(Fault::new(
                "The file is deleted and made anew. Edit it instead, so that nothing unseen is lost.",
            ));
        }
        slot.draft = Some(Draft::of_new_file(path, file, reading)?);
        Ok(Outcome::Made)
    }

    fn rewrite_with(&mut self, path: &str, code: &CodeBlock) -> Result<Outcome, Fault> {
        block::check_not_cut(path, code)?;
        let is_new = self.slots[path].draft.is_none();
        let is_in_doubt = if is_new { !code.may_be_new } else { code.attribution == Attribution::Nearby };
        if is_in_doubt && !(is_new && self.fuller_path(path).is_some()) {
            return Err(Fault::new(
                "A code block near this path may be meant for the file, but does not say what it replaces. Write it \
                 as a SEARCH/REPLACE block, with an empty SEARCH if the file is new, or leave it out.",
            ));
        }
        if is_new {
            if self.fuller_path(path).is_some() || self.slots[path].on_disk.is_some() {
                return Err(self.missing(path));
            }
            return self.create(path, &NewFile { lines: block::lines_of(code, None), ..NewFile::default() });
        }
        let signs = self.signs.get_or_init(|| Signs::of(self.reply));
        let draft = self.slots.get_mut(path).and_then(|slot| slot.draft.as_mut()).expect("the file is there");
        draft.rewrite_with(code, signs, &self.effort)
    }

    fn has_hunks_for(&self, path: &str) -> bool {
        let hunks = self.reply.edits.iter().filter(|edit| matches!(edit.action, Action::Replace(_)));
        hunks
            .flat_map(|edit| &edit.paths)
            .any(|written| guard::normalise(self.root, written).is_ok_and(|own| own == path))
    }

    fn delete(&mut self, path: &str, lines: &[String]) -> Result<Outcome, Fault> {
        let Some(draft) = &self.slots[path].draft else {
            return if self.fuller_path(path).is_some() {
                Err(self.missing(path))
            } else {
                Ok(Outcome::AlreadyThere(None))
            };
        };
        draft.check_is_all(lines, &self.effort)?;
        let slot = self.slot(path);
        slot.deleted = slot.draft.take();
        Ok(Outcome::Made)
    }

    fn rename(&mut self, path: &str, new_path: &str) -> Result<Outcome, Fault> {
        let new_path = self.open(new_path)?;
        self.edited.insert(new_path.clone());
        let is_taken = self.slots[&new_path].draft.is_some();
        match &self.slots[path].draft {
            Some(_) if new_path == path => return Ok(Outcome::AlreadyThere(None)),
            Some(_) if is_taken => {
                return Err(Fault::new(format!("It cannot be renamed to {new_path}, which exists.")));
            }
            Some(_) => {}
            None if is_taken => return Ok(Outcome::AlreadyThere(None)),
            None => return Err(self.missing(path)),
        }
        let mut draft = self.slot(path).draft.take().expect("the file is there");
        draft.move_to(&new_path)?;
        self.slot(&new_path).draft = Some(draft);
        Ok(Outcome::Made)
    }

    fn missing(&self, path: &str) -> Fault {
        let advice = match self.fuller_path(path) {
            _ if self.slots[path].on_disk.is_some() => "An earlier edit has deleted or renamed it.".to_owned(),
            Some(fuller) => format!("There is {fuller}. Give the whole path, or make a new file with an empty SEARCH."),
            None => "To make it, leave SEARCH empty.".to_owned(),
        };
        Fault::new(format!("There is no such file. {advice}"))
    }

    /// The path of a file that ends with this one, as `src/app.py` does with `app.py`.
    fn fuller_path(&self, path: &str) -> Option<&str> {
        let paths = self.tree_paths.get_or_init(|| {
            let entries = walk::walk(&self.options.scope).map(|listing| listing.entries).unwrap_or_default();
            entries.into_iter().map(|entry| entry.path).collect()
        });
        let ending = format!("/{path}");
        paths.iter().map(String::as_str).find(|own| own.ends_with(&ending))
    }
}

/// A line of the reply, redacted and cut short for a warning.
fn fit_to_show(line: &str) -> String {
    let (redacted, _) = source::redact("", line.to_owned());
    shortened(&redacted)
}
