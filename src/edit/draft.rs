//! One file as a reply's edits have left it so far, in memory.
//!
//! A model writes its edits against the file that it saw, so each is first matched against that, and those that do not
//! conflict are made together. An edit that needs the result of those before it is matched against that result instead.

use std::rc::Rc;

use super::block::{self, Signs};
use super::document::Document;
use super::locate::{Effort, Located, Packs, find, locate};
use super::merge::{Secrets, insertion, merge};
use super::refusal::Fault;
use super::reply::{CodeBlock, Hunk, NewFile, is_blank};
use super::review::Versions;
use super::rewrite::Rewrite;
use crate::base::files::Access;
use crate::base::span::LineSpan;
use crate::input::source::Reading;

/// Making a version of a file costs about as much as matching does in this many steps for each of its bytes.
pub(super) const STEPS_PER_BYTE: u64 = 3;

pub(super) struct Draft {
    /// The file that it started as, which may have had another path. A new file has none.
    pub original: Option<Rc<Document>>,
    pub access: Option<Access>,
    pub document: Rc<Document>,
    /// The edits that have been matched against the document, and not yet made.
    pending: Rewrite,
    pub has_lost_a_secret: bool,
    pub keeps_comments: bool,
}

/// What became of an edit.
pub(super) enum Outcome {
    Made,
    /// The file is already as the edit would leave it. The line is where the edit's new lines are, if that is known.
    AlreadyThere(Option<u32>),
}

/// How an edit fares against one version of a file.
enum Attempt {
    Changes(Rewrite),
    AlreadyThere(LineSpan),
    Fails(Fault),
}

impl Draft {
    pub fn of_file(document: Document, access: Access) -> Self {
        let document = Rc::new(document);
        Self { original: Some(Rc::clone(&document)), access: Some(access), ..Self::starting_from(document) }
    }

    pub fn of_new_file(path: &str, file: &NewFile, reading: &Reading) -> Result<Self, Fault> {
        let mut draft = Self::starting_from(Rc::new(Document::new(path, Vec::new(), reading)?));
        draft.fill(file)?;
        draft.settle()?;
        Ok(draft)
    }

    fn starting_from(document: Rc<Document>) -> Self {
        let pending = Rewrite::default();
        Self { original: None, access: None, document, pending, has_lost_a_secret: false, keeps_comments: false }
    }

    pub fn versions(&self) -> Versions<'_> {
        Versions { old: self.original.as_deref(), new: Some(&self.document) }
    }

    /// Makes the pending edits.
    pub fn settle(&mut self) -> Result<(), Fault> {
        if self.pending.is_empty() {
            return Ok(());
        }
        let document = Rc::clone(&self.document);
        self.move_to(document.path())
    }

    /// Makes the pending edits, and gives the file a path that may be a new one.
    pub fn move_to(&mut self, path: &str) -> Result<(), Fault> {
        let next = std::mem::take(&mut self.pending).apply_to(&self.document, path)?;
        self.has_lost_a_secret |= next.has_lost_a_secret;
        self.document = Rc::new(next.document);
        Ok(())
    }

    /// Whether the file has the old lines of an edit or its new ones, at one place or more.
    pub fn knows(&self, hunk: &Hunk, effort: &Effort) -> bool {
        !matches!(locate(&self.document, hunk, effort), Ok(Located::Nowhere(_)))
    }

    pub fn replace(&mut self, hunk: &Hunk, effort: &Effort) -> Result<Outcome, Fault> {
        let first = match attempt(&self.document, hunk, effort)? {
            Attempt::Changes(rewrite) if self.pending.includes(&rewrite) => return Ok(Outcome::AlreadyThere(None)),
            // Lines that two edits add at one place go there in the reply's order.
            Attempt::Changes(rewrite) if !self.pending.changes_same_lines(&rewrite) => {
                self.pending.add(rewrite);
                return Ok(Outcome::Made);
            }
            Attempt::Changes(rewrite) => Attempt::Fails(self.conflict(&rewrite)),
            other => other,
        };
        if !self.pending.is_empty() {
            effort.spend(self.document.text.len() as u64 * STEPS_PER_BYTE)?;
            let next = self.pending.apply_to(&self.document, self.document.path())?;
            match attempt(&next.document, hunk, effort)? {
                Attempt::Changes(rewrite) => {
                    let result = rewrite.apply_to(&next.document, next.document.path())?;
                    if *result.document.text == *self.document.text && !next.has_lost_a_secret {
                        return Err(Fault::new(
                            "One edit takes back those before it. Send only those that are to stay.",
                        ));
                    }
                    self.has_lost_a_secret |= next.has_lost_a_secret;
                    self.document = Rc::new(next.document);
                    self.pending = rewrite;
                    return Ok(Outcome::Made);
                }
                Attempt::AlreadyThere(_) | Attempt::Fails(_) => {}
            }
        }
        match first {
            Attempt::Fails(fault) => Err(fault),
            Attempt::AlreadyThere(lines) => Ok(Outcome::AlreadyThere(Some(lines.start))),
            Attempt::Changes(_) => unreachable!("a change has been made or has become a fault"),
        }
    }

    /// A block is matched only against the file that the model saw, so one that quotes the old code undoes nothing.
    pub fn rewrite_with(&mut self, code: &CodeBlock, signs: &Signs, effort: &Effort) -> Result<Outcome, Fault> {
        effort.spend(self.document.text.len() as u64 * STEPS_PER_BYTE)?;
        let found = block::rewrite_with(&self.document, code, signs)?;
        if self.pending.includes(&found.rewrite) {
            return Ok(Outcome::AlreadyThere(None));
        }
        // Two blocks that both change a file may be alternatives, of which the user is to choose one.
        let is_edited = !self.pending.is_empty() || !self.document.is_as_packed;
        if (found.is_whole_file && is_edited) || self.pending.conflicts_with(&found.rewrite) {
            return Err(self.conflict(&found.rewrite));
        }
        self.keeps_comments |= found.keeps_comments;
        self.pending.add(found.rewrite);
        Ok(Outcome::Made)
    }

    /// Whether the file that the model saw has these lines.
    pub fn is_quoted_by(&self, lines: &[String], effort: &Effort) -> bool {
        is_quoted(self.original.as_ref().unwrap_or(&self.document), lines, effort)
    }

    /// Whether the file had these lines, and has them after the edits that have been made.
    pub fn still_has(&self, lines: &[String], effort: &Effort) -> bool {
        self.is_quoted_by(lines, effort) && is_quoted(&self.document, lines, effort)
    }

    /// Whether a block is a version of some of the file's definitions that it has neither before the edits nor after.
    pub fn would_be_changed_by(&self, code: &CodeBlock, effort: &Effort) -> bool {
        if !block::has_definitions_of(&self.document, code) || self.is_quoted_by(&code.lines, effort) {
            return false;
        }
        let edited = self.pending.apply_to(&self.document, self.document.path());
        edited.is_ok_and(|edited| !is_quoted(&edited.document, &code.lines, effort))
    }

    /// Gives a file that is to be new its lines. If it exists, it must be empty or have them already.
    pub fn fill(&mut self, file: &NewFile) -> Result<Outcome, Fault> {
        self.settle()?;
        let document = &self.document;
        if document.text.line_count() == 0 && !file.lines.is_empty() {
            self.pending = insertion(document, 0, &file.lines)?;
            self.pending.final_newline = Some(!file.lacks_final_newline);
            return Ok(Outcome::Made);
        }
        // The lines are redacted as the file's are, so the answer does not depend on any secret.
        let code: String = file.lines.iter().flat_map(|line| [line, "\n"]).collect();
        let reading = Reading { encoding: None, ..document.reading.clone() };
        if *Document::new(document.path(), code.into_bytes(), &reading)?.text == *document.text {
            return Ok(Outcome::AlreadyThere(None));
        }
        let fault = Fault::new("The file is to be made new, but it exists. To change it, quote the lines to replace.");
        Err(fault.quoting(&document.text, document.all_lines(), 0))
    }

    pub fn append(&mut self, lines: &[String], effort: &Effort) -> Result<Outcome, Fault> {
        self.settle()?;
        let end = self.document.text.line_count();
        if let Some(last) = find(&self.document, lines, Packs::Usual, effort)?.pop()
            && last.lines().end == end
        {
            return Ok(Outcome::AlreadyThere(Some(last.lines().start)));
        }
        self.pending = insertion(&self.document, end, lines)?;
        Ok(Outcome::Made)
    }

    /// A diff that deletes a file lists its lines. If the file has other code too, the model has not seen that.
    pub fn check_is_all(&self, lines: &[String], effort: &Effort) -> Result<(), Fault> {
        let document = &self.document;
        if lines.iter().all(|line| is_blank(line)) {
            return Ok(());
        }
        let quote = Hunk { old: lines.to_vec(), ..Hunk::default() };
        if let Located::At(_, place) = locate(document, &quote, effort)? {
            let is_unseen = |line: u32| {
                document.text.is_blank_line(line)
                    || document
                        .outline()
                        .comments
                        .iter()
                        .any(|comment| comment.stands_alone && comment.lines.contains(line))
            };
            if (0..place.lines().start).chain(place.lines().end..document.text.line_count()).all(is_unseen) {
                return Ok(());
            }
        }
        Err(Fault::new(
            "The diff that deletes the file does not have the file's lines. To delete it anyway, write `*** Delete File: PATH`.",
        ))
    }

    fn conflict(&self, rewrite: &Rewrite) -> Fault {
        let lines = rewrite.changes.first().map(|change| change.lines).unwrap_or_default();
        Fault::new("Two edits change the same code in different ways. Send only one.").quoting(
            &self.document.text,
            lines,
            2,
        )
    }
}

fn is_quoted(document: &Document, lines: &[String], effort: &Effort) -> bool {
    let quote = Hunk { old: lines.to_vec(), ..Hunk::default() };
    !matches!(locate(document, &quote, effort), Ok(Located::Nowhere(_)) | Err(_))
}

fn attempt(document: &Document, hunk: &Hunk, effort: &Effort) -> Result<Attempt, Fault> {
    Ok(match locate(document, hunk, effort)? {
        Located::At(hunk, place) => Attempt::Changes(merge(document, &hunk, &place, Secrets::MayBeRemoved)?),
        Located::AlreadyThere(lines) => Attempt::AlreadyThere(lines),
        Located::Nowhere(fault) | Located::Several(fault) => Attempt::Fails(fault),
    })
}
