//! A list of places in the tree, one line each: the uses of a focus, or the impact of a diff.
//!
//! A listing's entries are best first, and a pack shows as many of the first ones as it has room for. They are priced
//! by the outlines alone, so only the files whose lines are shown are read.

mod writer;

use rustc_hash::FxHashSet;

use super::command::Command;
use super::{Candidate, CandidateList, Extent};
use crate::base::id::{DefinitionId, FileId};
use crate::base::span::LineSpan;
use crate::index::{Certainty, IndexedFile, TreeIndex, UseSite};
use crate::input::role::is_test;
use crate::input::source::Source;
use crate::pack::estimates;
use crate::pack::manifest::Shortfall;
use crate::pack::request::Request;

/// What the places of a group are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlaceKind {
    Overridden,
    Implementation,
    Use,
    Test,
}

impl PlaceKind {
    const ALL: [Self; 4] = [Self::Overridden, Self::Implementation, Self::Use, Self::Test];

    fn noun(self) -> &'static str {
        match self {
            Self::Overridden => "overridden method",
            Self::Implementation => "implementation",
            Self::Use => "use",
            Self::Test => "test",
        }
    }
}

/// Places under one heading, such as `total (removed): 3 uses outside the patch`.
pub(super) struct Group {
    /// The start of the heading.
    pub subject: String,
    pub kind: PlaceKind,
    /// What the heading says after the count. It starts with a space or a punctuation mark, or is empty.
    pub remark: String,
    /// A group without any is shown as its heading, which says that none were found.
    pub sites: Vec<UseSite>,
    /// Groups of a lower rank get their room first.
    pub rank: u8,
    /// Whether its `possible` places wait until the listing's second candidate. They do where they are likely to be
    /// namesakes, or are unlikely to matter.
    pub defers_possible: bool,
}

impl Group {
    pub fn new(subject: &str, kind: PlaceKind, sites: Vec<UseSite>, rank: u8) -> Self {
        Self { subject: subject.to_owned(), kind, remark: String::new(), sites, rank, defers_possible: false }
    }
}

/// The line that holds a definition's name, as a place to list.
pub(super) fn site_of(index: &TreeIndex, id: DefinitionId) -> UseSite {
    UseSite { file: id.file, line: index.definition(id).name_line, certainty: Certainty::Certain, is_import: false }
}

/// One place, or the heading of a group that has none.
#[derive(Clone, Copy)]
struct Entry {
    group: usize,
    site: Option<UseSite>,
}

/// The order in which entries get their room. Each field moves an entry later, and the first counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    is_deferred: bool,
    rank: u8,
    is_import: bool,
    is_in_test: bool,
    certainty: Certainty,
}

impl Priority {
    fn of(index: &TreeIndex, group: &Group, site: Option<UseSite>) -> Self {
        let certainty = site.map_or(Certainty::Certain, |site| site.certainty);
        Self {
            is_deferred: group.defers_possible && certainty == Certainty::Possible,
            rank: group.rank,
            is_import: site.is_some_and(|site| site.is_import),
            is_in_test: site.is_some_and(|site| is_test(index.file(site.file).path())),
            certainty,
        }
    }
}

pub(super) struct Listing {
    /// The empty attachment that holds its place. A candidate for its first N lines asks for the first N entries.
    pub placeholder: FileId,
    /// The command that shows all of its places. It is set once all that comes before the listing is known.
    pub command: Command,
    /// The name of its part.
    name: String,
    /// What a shortfall says after its noun, such as ` of Cart.save`. It may be empty.
    qualifier: String,
    groups: Vec<Group>,
    entries: Vec<Entry>,
    /// The number of entries that are not deferred.
    urgent_count: usize,
    /// At each position, about how many tokens that many of the first entries take.
    running_tokens: Vec<u32>,
}

impl Listing {
    pub fn new(
        list: &mut CandidateList,
        index: &TreeIndex,
        name: String,
        qualifier: String,
        groups: Vec<Group>,
    ) -> Self {
        let mut entries = Vec::new();
        for (position, group) in groups.iter().enumerate() {
            if group.sites.is_empty() {
                entries.push(Entry { group: position, site: None });
            }
            entries.extend(group.sites.iter().map(|&site| Entry { group: position, site: Some(site) }));
        }
        entries.sort_by_cached_key(|entry| Priority::of(index, &groups[entry.group], entry.site));
        let urgent_count =
            entries.partition_point(|entry| !Priority::of(index, &groups[entry.group], entry.site).is_deferred);
        Self {
            placeholder: list.attach(index, IndexedFile::from_source(&name, Source::default(), index.encoding())),
            command: Command::default(),
            running_tokens: running_tokens(index, &name, &groups, &entries),
            name,
            qualifier,
            groups,
            entries,
            urgent_count,
        }
    }

    /// The candidate for the entries that come before any body.
    pub fn urgent_entries(&self) -> Candidate {
        self.first_entries(self.urgent_count)
    }

    /// The candidate for the deferred entries too, if there are any.
    pub fn deferred_entries(&self) -> Option<Candidate> {
        if self.urgent_count == self.entries.len() { None } else { Some(self.first_entries(self.entries.len())) }
    }

    fn first_entries(&self, count: usize) -> Candidate {
        Candidate::of_lines(self.placeholder, LineSpan::new(0, count as u32), Extent::Whole)
    }

    /// About how many tokens this many of the first entries take, with their part's frame.
    pub fn tokens_of_first(&self, count: usize) -> u32 {
        self.running_tokens[count]
    }

    /// About how many tokens all the entries take.
    pub fn tokens(&self) -> u32 {
        self.tokens_of_first(self.entries.len())
    }

    /// How many of the first entries these tokens have room for.
    pub fn count_within(&self, tokens: u32) -> usize {
        self.running_tokens.partition_point(|&running| running <= tokens) - 1
    }

    /// What is missing if only this many of the first entries are shown.
    pub fn shortfalls(&self, count: usize, request: &Request) -> Vec<Shortfall> {
        let mut shortfalls = Vec::new();
        for kind in PlaceKind::ALL {
            let shown = self.count_of_kind(&self.entries[..count], kind);
            let total = self.count_of_kind(&self.entries, kind);
            if shown < total {
                let what = format!("{}s{}", kind.noun(), self.qualifier);
                shortfalls.push(Shortfall { what, shown, total, command: self.command.spelled_for(request) });
            }
        }
        shortfalls
    }

    fn count_of_kind(&self, entries: &[Entry], kind: PlaceKind) -> usize {
        entries.iter().filter(|entry| entry.site.is_some() && self.groups[entry.group].kind == kind).count()
    }
}

/// A heading, or the name of an enclosing definition, is paid for by the first entry that needs it.
fn running_tokens(index: &TreeIndex, name: &str, groups: &[Group], entries: &[Entry]) -> Vec<u32> {
    let mut running = vec![0];
    let mut total = estimates::part_frame(name);
    let mut paid_groups = FxHashSet::default();
    let mut paid_files = FxHashSet::default();
    let mut paid_definitions = FxHashSet::default();
    for entry in entries {
        if paid_groups.insert(entry.group) {
            let Group { subject, remark, .. } = &groups[entry.group];
            total += estimates::LISTING_HEADING + estimates::name(subject) + estimates::name(remark);
        }
        if let Some(site) = entry.site {
            let outline = index.outline(site.file);
            total += estimates::LISTING_ROW + outline.tokens(LineSpan::line(site.line)).min(estimates::LONGEST_ROW);
            if paid_files.insert((entry.group, site.file, site.certainty as u8)) {
                total += estimates::LISTING_ROW + estimates::name(index.file(site.file).path());
            }
            if let Some(id) = outline.enclosing(site.line).next()
                && paid_definitions.insert((entry.group, site.file, id))
            {
                total += estimates::name(&outline.qualified_name(id));
            }
        }
        running.push(total);
    }
    running
}
