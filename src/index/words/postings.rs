//! One file's search units, and their postings. A *posting* records that one unit holds one
//! term, how often, and whether the term is in the unit's name.

use rkyv::{Archive, Deserialize, Serialize};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::terms::{Term, for_each_term, path_terms};
use super::units::{SearchUnit, UnitId, divide_into_units};
use crate::base::id::{Id, with_ids};
use crate::base::text::Text;
use crate::index::IndexedFile;
use crate::index::cache::Cached;
use crate::syntax::Outline;

/// Few units have more different terms than this, so a table of this size seldom has to grow.
const EXPECTED_TERMS_PER_UNIT: usize = 200;

/// The fact that one unit holds one term.
///
/// It is packed into one number, so that postings are small and sort quickly by term and then by unit:
///
/// | Bits | Hold |
/// |---|---|
/// | 32 to 63 | The term |
/// | 8 to 31 | The unit |
/// | 7 | Whether the term is in the unit's name |
/// | 0 to 6 | How often the unit holds the term |
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Archive, Serialize, Deserialize)]
#[repr(transparent)]
pub(crate) struct Posting(u64);

impl Posting {
    const TERM_SHIFT: u32 = 32;
    const UNIT_SHIFT: u32 = 8;
    const IN_NAME_BIT: u64 = 0x80;
    const COUNT_MASK: u64 = 0x7F;

    /// A posting with a count of zero.
    fn new(term: Term, unit: UnitId) -> Self {
        Self((u64::from(term) << Self::TERM_SHIFT) | ((unit.index() as u64) << Self::UNIT_SHIFT))
    }

    fn term(self) -> Term {
        (self.0 >> Self::TERM_SHIFT) as Term
    }

    pub fn unit(self) -> UnitId {
        let without_term = self.0 as u32;
        UnitId::new((without_term >> Self::UNIT_SHIFT) as usize)
    }

    /// How often the unit holds the term, up to 127.
    pub fn count(self) -> f32 {
        (self.0 & Self::COUNT_MASK) as f32
    }

    pub fn is_in_name(self) -> bool {
        (self.0 & Self::IN_NAME_BIT) != 0
    }

    fn count_one_more(&mut self) {
        if (self.0 & Self::COUNT_MASK) < Self::COUNT_MASK {
            self.0 += 1;
        }
    }

    fn mark_in_name(&mut self) {
        self.0 |= Self::IN_NAME_BIT;
    }
}

/// One file's postings for one of the terms that were looked up.
#[derive(Clone, Copy)]
pub(crate) struct TermPostings<'a, I> {
    /// The term's position among those that were looked up.
    pub term: I,
    /// One for each unit that holds the term. There is at least one.
    pub postings: &'a [Posting],
}

/// What a search knows of the inside of one file. The cache stores it.
#[derive(Archive, Serialize, Deserialize)]
pub(crate) struct FileTerms {
    units: Vec<SearchUnit>,
    /// Sorted.
    postings: Vec<Posting>,
    /// The terms of the file's path without its extension, in order.
    pub path_terms: Vec<Term>,
    /// The file's length in terms, with every repeat counted.
    pub term_count: u32,
}

impl Cached for FileTerms {
    const KIND: &str = "units";
}

impl FileTerms {
    pub(in crate::index) fn new(file: &IndexedFile, text: &Text) -> Self {
        let mut units = divide_into_units(file.outline(), text);
        let mut builder = PostingsBuilder::new();
        for (position, unit) in units.iter_mut().enumerate() {
            builder.add_unit(UnitId::new(position), unit, file.outline(), text);
        }
        Self {
            postings: builder.finish(),
            path_terms: path_terms(file.path()),
            term_count: units.iter().map(|unit| unit.term_count).sum(),
            units,
        }
    }

    /// The units, in the order of their lines.
    pub fn units(&self) -> &[SearchUnit] {
        &self.units
    }

    pub fn units_with_ids(&self) -> impl Iterator<Item = (UnitId, &SearchUnit)> {
        with_ids(&self.units)
    }

    pub fn unit(&self, id: UnitId) -> &SearchUnit {
        &self.units[id.index()]
    }

    /// The unit that holds this line.
    pub fn unit_at(&self, line: u32) -> Option<UnitId> {
        let position = self.units.partition_point(|unit| unit.lines.end <= line);
        let unit = self.units.get(position)?;
        if unit.lines.contains(line) { Some(UnitId::new(position)) } else { None }
    }

    /// A posting for each unit that holds the term.
    pub fn postings_of(&self, term: Term) -> &[Posting] {
        let start = self.postings.partition_point(|posting| posting.term() < term);
        leading_postings_of(term, &self.postings[start..])
    }

    /// The postings of each of `sorted_terms` that the file holds. It goes through the two sorted lists together.
    pub fn look_up_all<I: Id>(&self, sorted_terms: &[Term]) -> Vec<TermPostings<'_, I>> {
        let mut found = Vec::new();
        let mut remaining = self.postings.as_slice();
        for (position, &term) in sorted_terms.iter().enumerate() {
            // Terms are hashes, so those that are still to be found are spread evenly over the remaining postings.
            let expected_distance = remaining.len() / (sorted_terms.len() - position) + 1;
            remaining = gallop_to(term, remaining, expected_distance);

            let postings = leading_postings_of(term, remaining);
            remaining = &remaining[postings.len()..];
            if !postings.is_empty() {
                found.push(TermPostings { term: I::new(position), postings });
            }
        }
        found
    }
}

/// Skips the postings of all terms before `term` by a galloping (exponential) search: the step doubles until it passes
/// the term, and a binary search then covers the last step.
fn gallop_to(term: Term, mut postings: &[Posting], first_step: usize) -> &[Posting] {
    let mut step = first_step;
    while step < postings.len() && postings[step].term() < term {
        postings = &postings[step..];
        step *= 2;
    }
    let last_step = &postings[..step.min(postings.len())];
    &postings[last_step.partition_point(|posting| posting.term() < term)..]
}

/// The postings of `term` that the list starts with.
fn leading_postings_of(term: Term, postings: &[Posting]) -> &[Posting] {
    let count = postings.iter().take_while(|posting| posting.term() == term).count();
    &postings[..count]
}

/// Gathers a file's postings, one unit after another.
struct PostingsBuilder {
    postings: Vec<Posting>,
    /// For each term of the current unit, where its posting is in `postings`.
    positions: FxHashMap<Term, usize>,
}

impl PostingsBuilder {
    fn new() -> Self {
        let positions = FxHashMap::with_capacity_and_hasher(EXPECTED_TERMS_PER_UNIT, FxBuildHasher);
        Self { postings: Vec::new(), positions }
    }

    /// Adds a unit's postings, and sets its counts of terms.
    fn add_unit(&mut self, id: UnitId, unit: &mut SearchUnit, outline: &Outline, text: &Text) {
        self.positions.clear();
        for_each_term(text.lines_at(unit.lines), |term| {
            unit.term_count += 1;
            self.posting_for(term, id).count_one_more();
        });

        // The keys above a unit say what it is about, as `/pets` does of its `delete`.
        if outline.has_keys {
            let around = outline.lineage(unit.definition).map(|id| outline.definition(id));
            for key in around.filter(|key| key.name_line < unit.lines.start) {
                for_each_term(outline.str(key.name), |term| self.posting_for(term, id).count_one_more());
            }
        }

        if unit.name.is_none() {
            return;
        }
        let Some(definition) = unit.definition else { return };
        // The name's terms were counted with the text, so they end up with one occurrence more than the others.
        for_each_term(outline.str(outline.definition(definition).name), |term| {
            let posting = self.posting_for(term, id);
            posting.count_one_more();
            if !posting.is_in_name() {
                posting.mark_in_name();
                unit.name_term_count = unit.name_term_count.saturating_add(1);
            }
        });
    }

    /// The current unit's posting for a term, which is added if there is none yet.
    #[inline]
    fn posting_for(&mut self, term: Term, unit: UnitId) -> &mut Posting {
        let position = *self.positions.entry(term).or_insert_with(|| {
            self.postings.push(Posting::new(term, unit));
            self.postings.len() - 1
        });
        &mut self.postings[position]
    }

    fn finish(mut self) -> Vec<Posting> {
        self.postings.sort_unstable();
        self.postings.shrink_to_fit();
        self.postings
    }
}
