//! What a query says: its terms and how much each counts, and the qualified names and paths that it holds.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::filler::is_filler;
use super::query_lines::{QueryLine, QueryLineKind, informative_lines, quotes_in};
use crate::base::id::{Id, id_type};
use crate::index::words::{Term, for_each_term, is_in_word, name_term, terms, words};

// These bound the work for a very long query, such as a pasted log. What comes past them is ignored.
const MAX_TERMS: usize = 1000;
const MAX_CHAINS: usize = 2000;
const MAX_QUOTES: usize = 6;
const MAX_POINTS: usize = 16;
/// A line with fewer terms than this that are more than `filler` is a heading or a greeting, and not a point.
const FEWEST_TERMS_IN_POINT: usize = 3;
/// A query of more different terms than this is taken to be a report.
const MAX_TERMS_IN_BRIEF_QUERY: usize = 10;

/// What being in the title adds to a term's overall weight.
const TITLE_WEIGHT: f32 = 2.0;
/// What being in the title adds to a term's stress.
const TITLE_STRESS: f32 = 1.0;
/// BM25's `k3`, for repeats in the query: one mention counts 1, and no number of them counts more than this plus 1.
const MENTION_SATURATION: f32 = 3.0;

/// A term that is only `filler` counts for this share of what it otherwise would.
const FILLER_WEIGHT: f32 = 0.25;

/// What joins the segments of a path or a qualified name.
const CHAIN_SEPARATORS: [char; 5] = ['.', '/', '\\', ':', '#'];

id_type!(
    /// A term's position in [`Query::terms`].
    pub(super) QueryTermId
);

/// How much a term of the query counts.
#[derive(Clone, Copy)]
pub(super) struct TermWeights {
    /// This grows with every mention of the term, and is higher if the title has it.
    pub overall: f32,
    /// This grows only with the mentions that a sentence writes as code, such as `save()`, and is higher if the title
    /// has the term. It is zero for a plain word below the title.
    pub stress: f32,
    /// Whether the title has the term, and it is more than `filler`.
    pub is_in_title: bool,
}

/// Two terms, one straight after the other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct TermPair {
    pub first: Term,
    pub second: Term,
}

/// A path or a qualified name, split at [`CHAIN_SEPARATORS`]. The *chain* `flask/app.py:90` has the *segments* `flask`,
/// `app`, `py` and `90`, and `Flask.run` has `Flask` and `run`.
pub(super) struct SegmentChain<'a> {
    /// There are two or more. Each must be a slice of `line`, since `citations` finds its offset by its address.
    pub segments: Vec<&'a str>,
    pub line: &'a str,
}

pub(super) struct Query<'a> {
    pub text: &'a str,
    /// What its prose has in quotation marks.
    pub quotes: Vec<&'a str>,
    /// Sorted, and each once.
    pub terms: Vec<Term>,
    /// One for each of `terms`.
    weights: Vec<TermWeights>,
    /// The terms of each line of prose, less its filler.
    pub points: Vec<Vec<QueryTermId>>,
    /// Each term with the one after it.
    pub bigrams: FxHashSet<TermPair>,
    pub chains: Vec<SegmentChain<'a>>,
    /// Each segment of a chain with the one after it, such as a class and its method.
    pub qualified_names: FxHashSet<TermPair>,
}

impl<'a> Query<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut counter = MentionCounter::default();
        let mut chains = Vec::new();
        let mut quotes = Vec::new();
        for line in informative_lines(text) {
            counter.add_line(line);
            quotes.extend(quotes_in(line).into_iter().take(MAX_QUOTES - quotes.len()));
            chains.extend(chains_in(line.text).take(MAX_CHAINS - chains.len()));
        }
        let mut query = Self {
            text,
            quotes,
            points: Vec::new(),
            terms: counter.mentions.keys().copied().collect(),
            weights: counter.mentions.values().map(TermMentions::weights).collect(),
            bigrams: counter.bigrams,
            qualified_names: qualified_names(&chains),
            chains,
        };
        query.points =
            counter.points.iter().map(|point| point.iter().filter_map(|&term| query.find(term)).collect()).collect();
        query
    }

    pub fn find(&self, term: Term) -> Option<QueryTermId> {
        self.terms.binary_search(&term).ok().map(QueryTermId::new)
    }

    pub fn term(&self, id: QueryTermId) -> Term {
        self.terms[id.index()]
    }

    pub fn weights(&self, term: QueryTermId) -> TermWeights {
        self.weights[term.index()]
    }

    /// Whether the title has a term of any of these words.
    pub fn has_any_in_title(&self, words: &str) -> bool {
        terms(words).into_iter().filter_map(|term| self.find(term)).any(|term| self.weights(term).is_in_title)
    }

    /// Whether it is a question or a few words, and not a report.
    pub fn is_brief(&self) -> bool {
        self.terms.len() <= MAX_TERMS_IN_BRIEF_QUERY
    }
}

/// How a query mentions one term.
#[derive(Default)]
struct TermMentions {
    count: f32,
    /// How many of the mentions are written as code, in a line that is not code itself.
    count_as_code: f32,
    is_in_title: bool,
    /// Whether some mention is more than `filler`.
    is_subject: bool,
}

impl TermMentions {
    fn weights(&self) -> TermWeights {
        let mut weights = TermWeights {
            overall: saturated(self.count),
            stress: saturated(self.count_as_code),
            is_in_title: self.is_in_title,
        };
        if self.is_in_title {
            weights.overall += TITLE_WEIGHT;
            weights.stress += TITLE_STRESS;
        }
        if !self.is_subject {
            weights.overall *= FILLER_WEIGHT;
            weights.stress *= FILLER_WEIGHT;
            weights.is_in_title = false;
        }
        weights
    }
}

fn saturated(count: f32) -> f32 {
    (MENTION_SATURATION + 1.0) * count / (count + MENTION_SATURATION)
}

/// Gathers the terms of a query, line by line.
#[derive(Default)]
struct MentionCounter {
    mentions: BTreeMap<Term, TermMentions>,
    bigrams: FxHashSet<TermPair>,
    previous_term: Option<Term>,
    points: Vec<BTreeSet<Term>>,
}

impl MentionCounter {
    fn add_line(&mut self, line: QueryLine<'_>) {
        let mut rest = line.text;
        let mut is_in_backticks = false;
        let mut previous_word = "";
        let mut point = BTreeSet::new();
        for word in words(line.text) {
            // `before` is only the text since the previous word, so each backtick is counted once.
            let (before, after) = rest.split_once(word).unwrap_or_default();
            rest = after;
            if before.matches('`').count() % 2 == 1 {
                is_in_backticks = !is_in_backticks;
            }
            // In a block of code every word is code, so that singles none of them out.
            let is_code_in_prose =
                line.kind != QueryLineKind::Code && (is_in_backticks || is_written_as_code(before, word, after));

            let is_subject =
                is_code_in_prose || line.kind == QueryLineKind::Code || !is_filler(previous_word, word, after);
            previous_word = word;

            for_each_term(word, |term| {
                let Some(mentions) = self.add_mention(term) else { return };
                if is_subject {
                    mentions.is_subject = true;
                    point.insert(term);
                }
                if is_code_in_prose {
                    mentions.count_as_code += 1.0;
                }
                if line.kind == QueryLineKind::Title {
                    mentions.is_in_title = true;
                }
            });
        }
        if line.kind != QueryLineKind::Code && point.len() >= FEWEST_TERMS_IN_POINT && self.points.len() < MAX_POINTS {
            self.points.push(point);
        }
    }

    /// Counts a term, and gives its mentions. It gives nothing if the term is new and there is no room for more.
    fn add_mention(&mut self, term: Term) -> Option<&mut TermMentions> {
        if self.mentions.len() >= MAX_TERMS && !self.mentions.contains_key(&term) {
            return None;
        }
        if let Some(previous) = self.previous_term {
            self.bigrams.insert(TermPair { first: previous, second: term });
        }
        self.previous_term = Some(term);

        let mentions = self.mentions.entry(term).or_default();
        mentions.count += 1.0;
        Some(mentions)
    }
}

/// Whether a word's spelling, or the text on either side of it, shows that it is an identifier.
fn is_written_as_code(before: &str, word: &str, after: &str) -> bool {
    if before.ends_with(['`', '.']) || word.contains('_') {
        return true;
    }
    let is_camel_case = word.chars().skip(1).any(char::is_uppercase) && word.contains(char::is_lowercase);
    // A title may start with its kind and scope, as in `fix(cart): …`.
    let is_kind_of_change = before.is_empty() && after.contains("):");
    let is_called = after.starts_with('(') && !is_kind_of_change;
    let has_member = after.strip_prefix('.').is_some_and(|member| member.starts_with(is_in_word));
    is_camel_case || is_called || has_member
}

fn chains_in(line: &str) -> impl Iterator<Item = SegmentChain<'_>> {
    line.split(|character| !is_in_chain(character)).filter_map(move |run| parse_chain(run, line))
}

fn is_in_chain(character: char) -> bool {
    is_in_word(character) || character == '-' || CHAIN_SEPARATORS.contains(&character)
}

fn parse_chain<'a>(run: &'a str, line: &'a str) -> Option<SegmentChain<'a>> {
    if !run.contains(CHAIN_SEPARATORS) {
        return None;
    }
    let segments: Vec<&str> = run.split(CHAIN_SEPARATORS).filter(|segment| !segment.is_empty()).collect();
    if segments.len() > 1 { Some(SegmentChain { segments, line }) } else { None }
}

fn qualified_names(chains: &[SegmentChain<'_>]) -> FxHashSet<TermPair> {
    let mut names = FxHashSet::default();
    for chain in chains {
        for neighbours in chain.segments.windows(2) {
            if let Some(first) = name_term(neighbours[0])
                && let Some(second) = name_term(neighbours[1])
            {
                names.insert(TermPair { first, second });
            }
        }
    }
    names
}
