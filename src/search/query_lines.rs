//! Sorts the lines of a query into its title, prose and code, and drops those that say nothing.
//!
//! A query is often a bug report in Markdown. The forms of issue trackers add hidden comments, images and lists of versions
//! to it, whose words would only mislead a search.

const FENCE: &str = "```";
/// A line of more words than this is a sentence, even if it has a version number.
const MAX_WORDS_IN_VERSION_LINE: usize = 12;
/// A line is code if it has more than one of these for every two words.
const CODE_SYMBOLS: &[u8] = b"=(){}[]_<>/\\";

/// Languages differ in which of these opens a quotation, so any of them opens one, and any closes it.
const QUOTATION_MARKS: [char; 11] = ['"', '\'', '“', '”', '„', '‘', '’', '«', '»', '「', '」'];
/// A quotation of more bytes than this is no label or message.
const LONGEST_QUOTE: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum QueryLineKind {
    /// The first line.
    Title,
    Prose,
    Code,
}

#[derive(Clone, Copy)]
pub(super) struct QueryLine<'a> {
    /// Without the space around it.
    pub text: &'a str,
    pub kind: QueryLineKind,
}

/// The lines of a query that say something, in order.
pub(super) fn informative_lines(query: &str) -> impl Iterator<Item = QueryLine<'_>> {
    let mut classifier = QueryLineClassifier::default();
    query.trim().lines().filter_map(move |line| classifier.classify(line))
}

/// What the lines so far mean for the next one.
#[derive(Default)]
struct QueryLineClassifier {
    is_past_title: bool,
    is_in_fence: bool,
    is_in_hidden_comment: bool,
}

impl QueryLineClassifier {
    /// Takes the next line, and gives it back unless it is to be dropped.
    fn classify<'a>(&mut self, line: &'a str) -> Option<QueryLine<'a>> {
        let text = line.trim();
        let is_fence = text.starts_with(FENCE) && text.matches(FENCE).count() == 1;
        if is_fence {
            self.is_in_fence = !self.is_in_fence;
        }
        if !self.is_past_title {
            self.is_past_title = true;
            return Some(QueryLine { text, kind: QueryLineKind::Title });
        }

        let opens_hidden_comment = !self.is_in_fence && text.starts_with("<!--");
        if self.is_in_hidden_comment || opens_hidden_comment {
            self.is_in_hidden_comment = !text.contains("-->");
            return None;
        }
        let word_count = text.split_whitespace().count();
        let is_image = !self.is_in_fence && (text.starts_with("![") || text.starts_with("<img"));
        if is_fence || is_image || states_version(text, word_count) {
            return None;
        }

        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        let is_code = self.is_in_fence || is_indented || is_dense_with_symbols(text, word_count);
        Some(QueryLine { text, kind: if is_code { QueryLineKind::Code } else { QueryLineKind::Prose } })
    }
}

/// Whether a line is like `Python: 3.11.2`. One with a slash is kept, since a path in a stack trace can hold a version.
fn states_version(line: &str, word_count: usize) -> bool {
    word_count <= MAX_WORDS_IN_VERSION_LINE && !line.contains('/') && line.split_whitespace().any(is_version_number)
}

/// Whether a word is three numbers joined by dots, with anything but digits around them, such as `v3.11.2,`.
fn is_version_number(word: &str) -> bool {
    let version = word.trim_matches(|character: char| !character.is_ascii_digit());
    version.split('.').count() == 3 && version.split('.').all(|number| number.parse::<u32>().is_ok())
}

fn is_dense_with_symbols(line: &str, word_count: usize) -> bool {
    let symbol_count = line.bytes().filter(|byte| CODE_SYMBOLS.contains(byte)).count();
    2 * symbol_count > word_count
}

/// The texts that a line of prose has in quotation marks.
pub(super) fn quotes_in(line: QueryLine<'_>) -> Vec<&str> {
    let mut quotes = Vec::new();
    let mut rest = if line.kind == QueryLineKind::Code { "" } else { line.text };
    while let Some((before, after)) = rest.split_once(QUOTATION_MARKS) {
        rest = after;
        // A mark inside a word is an apostrophe.
        if before.ends_with(char::is_alphanumeric) {
            continue;
        }
        let mut marks =
            after.match_indices(QUOTATION_MARKS).map(|(end, mark)| (&after[..end], &after[end + mark.len()..]));
        let Some((quote, after_quote)) = marks.find(|(_, after_mark)| !after_mark.starts_with(char::is_alphanumeric))
        else {
            break;
        };
        rest = after_quote;
        let quote = quote.trim().trim_end_matches(['.', ',', '!', '…']);
        if quote.len() <= LONGEST_QUOTE && quote.contains(char::is_alphabetic) {
            quotes.push(quote);
        }
    }
    quotes
}
