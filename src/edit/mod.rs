//! Applies the edits in a model's reply to a tree, exactly or not at all.
//!
//! ```
//! use codebale::edit::Editor;
//! use codebale::{Options, Scope};
//!
//! # let (tree, state) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! std::fs::write(tree.path().join("app.py"), "PORT = 1\r\n")?;
//! let scope = Scope { paths: vec![tree.path().into()], ..Scope::default() };
//! let editor = Editor::new(Options { scope, ..Options::default() }, state.path())?;
//!
//! let plan = editor.plan("app.py\n<<<<<<< SEARCH\nPORT = 1\n=======\nPORT = 2\n>>>>>>> REPLACE\n")?;
//! assert!(plan.diff().ends_with("-PORT = 1\n+PORT = 2\n"));
//! editor.apply(&plan)?;
//! assert_eq!(std::fs::read(tree.path().join("app.py"))?, b"PORT = 2\r\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `reply` reads the edits. The `workspace` has a `draft` of each file that the `guard` lets them touch, and a draft has
// a `document` for each version. `locate` finds an edit's lines in that, or `block` works them out, and `merge` makes a
// `rewrite` of them, which `saved_form` turns into bytes. Only the `journal` writes.
mod answer;
mod block;
mod document;
mod draft;
mod guard;
mod imports;
mod journal;
mod left_alone;
mod locate;
mod merge;
mod placeholder;
mod plan;
mod refusal;
mod reply;
mod review;
mod rewrite;
mod saved_form;
mod workspace;

use std::path::PathBuf;

use self::journal::Journal;
pub use self::journal::default_state_dir;
pub use self::plan::Plan;
use self::refusal::{Fault, refusal};
use self::reply::Reply;
#[cfg(feature = "cli")]
pub(crate) use self::reply::is_own_text;
use self::workspace::Workspace;
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::index::{Expected, Options, TreeIndex};
use crate::input::source::with_line_feeds;
use crate::pack::request::ReadRequest;
use crate::store::FolderLock;

/// A reply of more bytes than this, which is 2 MiB, is refused unread. No model writes a quarter as much at once.
pub const MAX_REPLY_SIZE: usize = 2 << 20;

/// Applies replies to one tree, and undoes them. Nothing in a reply is ever run.
pub struct Editor {
    options: Options,
    root: PathBuf,
    state_dir: PathBuf,
}

impl Editor {
    /// The options' scope must be one folder, and its rules say which files a reply may touch. The copies for
    /// [`Editor::undo`] are kept in `state_dir`, such as [`default_state_dir`].
    pub fn new(options: Options, state_dir: impl Into<PathBuf>) -> Result<Self> {
        let root = options.scope.root()?;
        if !options.scope.is_one_folder() {
            return Err(Error::InvalidScope("a reply can be applied only to one whole folder".to_owned()));
        }
        Ok(Self { options, root, state_dir: state_dir.into() })
    }

    /// Works out what a reply would change, and writes nothing. It fails with [`Error::ReplyRefused`] unless every edit
    /// lands exactly.
    pub fn plan(&self, reply: &str) -> Result<Plan> {
        if reply.len() > MAX_REPLY_SIZE {
            return Err(refusal(&[Fault::new("It is longer than 2 MiB. Send the edits in several replies.")]));
        }
        let text = with_line_feeds(reply.trim_start_matches('\u{FEFF}').to_owned());
        let reply = Reply::parse(&text, &|path| self.is_file(path)).map_err(|fault| refusal(&[fault]))?;
        let hash = fingerprint(text.trim().as_bytes());
        if reply.edits.is_empty() || self.journal().has_applied(hash) {
            return Ok(Plan::without_changes(hash, &reply));
        }
        self.journal().check_not_partly_applied()?;
        let workspace =
            Workspace::with_edits_of(&reply, &self.root, &self.options).map_err(|faults| refusal(&faults))?;
        Ok(Plan::new(hash, &reply, workspace, &self.options))
    }

    /// The code that a reply asks for, or nothing if it asks for none.
    ///
    /// Ask before the plan is applied. A reply could otherwise change an ignore file, and then read what that hid.
    pub fn answer(&self, plan: &Plan, request: &ReadRequest) -> Result<Option<String>> {
        if plan.requests().is_empty() {
            return Ok(None);
        }
        let preface = if plan.writes.is_empty() { "" } else { "This is the code as it was before your edits.\n" };
        let mut index = TreeIndex::new(self.options.clone(), Expected::Task)?;
        index.retrying_if_files_change(|index| answer::answer(index, plan.requests(), preface, request)).map(Some)
    }

    /// Writes a plan's files. If one cannot be written, or has changed since the plan was made, none is.
    pub fn apply(&self, plan: &Plan) -> Result<()> {
        if plan.writes.is_empty() {
            return Ok(());
        }
        let _lock = FolderLock::exclusive(&self.root);
        self.journal().apply(plan.reply_hash, &plan.writes)
    }

    /// Puts back the files that the last reply changed, also if its run was killed, and gives their paths. It fails with
    /// [`Error::UndoRefused`] if any of them has changed since.
    pub fn undo(&self) -> Result<Vec<String>> {
        let _lock = FolderLock::exclusive(&self.root);
        self.journal().undo()
    }

    fn journal(&self) -> Journal<'_> {
        Journal::new(&self.root, &self.state_dir)
    }

    fn is_file(&self, written: &str) -> bool {
        guard::normalise(&self.root, written).is_ok_and(|path| self.root.join(path).is_file())
    }
}
