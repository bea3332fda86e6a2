//! `codebale pack` makes a pack, checks it against `--deny`, and delivers it. With `--watch` it does so again after
//! each change. It exits with 1 if `--deny` stopped the pack.

mod args;
mod deliver;
mod remote;
mod watch;

use std::process::ExitCode;

use anyhow::{Result, bail};

pub use self::args::Args;
use self::deliver::{Delivery, deliver};
use self::remote::Checkout;
use crate::base::error::Error;
use crate::check::policy::Policy;
use crate::cli::{terminal, tree};
use crate::index::{Expected, Options, TreeIndex};
use crate::pack::RenderedPack;
use crate::pack::report::check_report_path;
use crate::pack::request::Request;
use crate::pack::select::Conversation;

pub fn run(args: Args) -> Result<ExitCode> {
    // Mistakes in the flags are found before the slow work of cloning and parsing.
    let mut job = PackJob::new(&args)?;
    let checkout = clone_remote(&args, &job.request)?;
    job.request.remote = checkout.as_ref().map(|checkout| checkout.origin.clone());

    let options = index_options(&args, checkout.as_ref())?;
    let scope = options.scope.clone();
    let expected = if job.request.task.is_empty() { Expected::WholeTree } else { Expected::Task };
    let index = tree::open(options, expected)?;
    if let Some(checkout) = &checkout {
        checkout.stop_if_interrupted();
    }

    let status = job.run(index)?;
    if args.output.watch {
        terminal::status("Watching", "for changes; Ctrl-C stops");
        watch::run(index, &scope, &mut job)?;
    }
    Ok(status)
}

fn clone_remote(args: &Args, request: &Request) -> Result<Option<Checkout>> {
    let Some(url) = &args.remote.remote else { return Ok(None) };
    // The oldest commit that is listed needs its parent, or it would seem to touch every file.
    let depth = request.commits + 1;
    Ok(Some(Checkout::new(url, args.remote.revision.as_deref(), depth)?))
}

fn index_options(args: &Args, checkout: Option<&Checkout>) -> Result<Options> {
    let paths = match checkout {
        Some(checkout) => checkout.paths(&args.paths)?,
        None => args.paths.clone(),
    };
    let mut options = args.tree.options(paths)?;
    if checkout.is_some() {
        // The clone's folder is temporary, so nothing would ever look for it in the cache.
        options.cache = None;
    }
    options.scope.own.extend(args.written_paths());
    Ok(options)
}

/// Everything that it takes to pack an index, once or many times.
struct PackJob<'a> {
    args: &'a Args,
    request: Request,
    policy: Policy,
    conversation: Option<Conversation>,
    /// With `--watch`, the manifest of the pack that was delivered last, as text that can be compared.
    last_delivered: Option<String>,
}

/// How one attempt to pack ended, if the library gave no error.
enum PackAttempt {
    /// `--deny` found something, and nothing was written.
    Denied,
    /// The pack is the same as the one that `--watch` delivered last.
    Unchanged,
    Delivered(Delivery),
}

impl<'a> PackJob<'a> {
    fn new(args: &'a Args) -> Result<Self> {
        let request = args.request()?;
        let policy = Policy::new(&args.output.deny)?;
        if let Some(report) = &args.output.report {
            check_report_path(report)?;
        }
        let conversation = match &args.amount.conversation {
            Some(file) => Some(Conversation::open(file)?),
            None => None,
        };
        Ok(Self { args, request, policy, conversation, last_delivered: None })
    }

    /// Packs and delivers, and starts over if a file changes meanwhile.
    fn run(&mut self, index: &mut TreeIndex) -> Result<ExitCode> {
        let attempt = index.retrying_if_files_change(|index| self.attempt(index));
        if self.args.amount.fit.is_some()
            && let Err(Error::LimitTooSmall { given, smallest, .. }) = attempt
        {
            bail!("--fit {given} leaves no room for a chunk's frame; the smallest that works is {smallest}");
        }
        match attempt? {
            PackAttempt::Denied => Ok(ExitCode::FAILURE),
            PackAttempt::Unchanged | PackAttempt::Delivered(Delivery::Complete) => Ok(ExitCode::SUCCESS),
            PackAttempt::Delivered(Delivery::StdoutFailed(error)) => Err(error),
        }
    }

    fn attempt(&mut self, index: &TreeIndex) -> Result<PackAttempt, Error> {
        let Some(conversation) = &self.conversation else {
            let pack = crate::pack::pack(index, &self.request)?;
            return self.check_and_deliver(pack, None);
        };
        let (pack, next_turn) = crate::pack::pack_turn(index, &self.request, conversation)?;
        self.check_and_deliver(pack, Some(&next_turn))
    }

    fn check_and_deliver(
        &mut self,
        pack: RenderedPack<'_>,
        next_turn: Option<&Conversation>,
    ) -> Result<PackAttempt, Error> {
        if !self.passes_policy(&pack)? {
            self.last_delivered = None;
            return Ok(PackAttempt::Denied);
        }
        if !self.args.output.watch {
            let delivery = deliver(&pack, next_turn, self.args)?;
            // The process is about to end, which frees the pack far faster than dropping it would.
            std::mem::forget(pack);
            return Ok(PackAttempt::Delivered(delivery));
        }

        // A save that changed nothing, or that was of a file which is not packed, is not worth a message.
        let manifest = Some(format!("{:?}", pack.manifest()));
        if manifest == self.last_delivered {
            return Ok(PackAttempt::Unchanged);
        }
        let delivery = deliver(&pack, next_turn, self.args)?;
        self.last_delivered = manifest;
        Ok(PackAttempt::Delivered(delivery))
    }

    /// Checks all that would be sent against `--deny`, and prints each violation.
    fn passes_policy(&self, pack: &RenderedPack<'_>) -> Result<bool, Error> {
        let mut verdict = self.policy.check(pack)?;
        verdict.violations.extend(self.policy.check_request(pack)?);
        if self.args.output.folder().is_some() {
            verdict.violations.extend(self.policy.check_index_page(pack));
        }
        terminal::warn_all(&verdict.warnings);
        if verdict.violations.is_empty() {
            return Ok(true);
        }
        for violation in &verdict.violations {
            terminal::error(violation);
        }
        let places = terminal::counted(verdict.violations.len(), "place");
        terminal::error(format_args!("--deny stopped the pack at {places}, and nothing was written"));
        Ok(false)
    }
}
