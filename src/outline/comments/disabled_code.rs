//! Tells disabled code from prose and from examples. Parsing comes last: much prose is valid code.

use super::{CommentKind, comment_body};
use crate::outline::syntax::parses_cleanly;
use crate::outline::{Comment, Language, Text};

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Blank,
    Prose,
    /// Could be a line of code, but proves nothing alone.
    Maybe,
    Code,
}

/// Words with which prose points at the code beside it.
const POINTERS: [&str; 24] = [
    "e.g",
    "eg",
    "i.e",
    "example",
    "examples",
    "like",
    "such",
    "equivalent",
    "same",
    "instead",
    "usage",
    "following",
    "below",
    "uncomment",
    "becomes",
    "means",
    "form",
    "syntax",
    "this",
    "these",
    "as",
    "to",
    "use",
    "or",
];

pub(super) fn mark(run: &mut [Comment], language: &Language, text: &Text) {
    let keywords = &language.rules().comments.keywords;
    let body = |comment: &Comment| comment_body(text.slice(comment.bytes));
    if let [block] = run
        && body(block).contains('\n')
    {
        let lines: Vec<&str> = body(block).lines().collect();
        let looks: Vec<Look> = lines.iter().map(|line| look(line, keywords)).collect();
        if block.kind == CommentKind::Prose
            && !looks.contains(&Look::Prose)
            && looks.contains(&Look::Code)
            && parses(&lines, language)
        {
            block.kind = CommentKind::CommentedOutCode;
        }
        return;
    }
    let looks: Vec<Look> = (run.iter())
        .map(|comment| match comment.kind {
            CommentKind::Prose => look(body(comment), keywords),
            _ => Look::Prose,
        })
        .collect();
    if !looks.contains(&Look::Code) {
        return;
    }
    let lines: Vec<&str> = run.iter().map(body).collect();
    let mut next = 0;
    for stretch in looks.chunk_by(|a, b| (*a == Look::Prose) == (*b == Look::Prose)) {
        let around = next..next + stretch.len();
        next = around.end;
        if !stretch.contains(&Look::Code) {
            continue;
        }
        let is_filled = |&at: &usize| looks[at] != Look::Blank;
        let (Some(first), Some(last)) = (around.clone().find(is_filled), around.clone().rfind(is_filled)) else {
            continue;
        };
        let is_explanation = |at: &usize| {
            matches!(
                run.get(*at).map(|comment| comment.kind),
                Some(CommentKind::Prose | CommentKind::Directive | CommentKind::Doc)
            )
        };
        let above = around.start.checked_sub(1).filter(is_explanation).map(|at| lines[at]);
        let below = Some(around.end).filter(is_explanation).map(|at| lines[at]);
        let is_example = above.is_some_and(|prose| introduces(prose, lines[first]))
            || above.is_some() && below.is_some()
            || below.is_some_and(continues);
        if !is_example && parses(&lines[first..=last], language) {
            let whole = if above.or(below).is_some() { first..last + 1 } else { around };
            run[whole].iter_mut().for_each(|comment| comment.kind = CommentKind::CommentedOutCode);
        }
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn introduces(prose: &str, code: &str) -> bool {
    let lowered = prose.trim().to_lowercase();
    let mut words = lowered.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    lowered.ends_with([':', ',', '：']) || indent(code) > indent(prose) || words.any(|word| POINTERS.contains(&word))
}

fn continues(prose: &str) -> bool {
    !prose.trim_start().starts_with(char::is_uppercase)
}

fn look(line: &str, keywords: &[String]) -> Look {
    let line = line.trim();
    if line.is_empty() {
        return Look::Blank;
    }
    let is_keyword = |word: &str| keywords.iter().any(|keyword| keyword == word);
    let is_word = |word: &str| {
        word.trim_end_matches([',', '.', ':']).chars().all(char::is_alphabetic)
            && !is_keyword(word)
            && !matches!(word, "in" | "is" | "not" | "and" | "or" | "as" | "mut" | "new")
    };
    let unquoted = line.split(['"', '\'', '#']).next().unwrap_or(line);
    let mut words_in_a_row = 0;
    for word in unquoted.split_whitespace() {
        words_in_a_row = if is_word(word) { words_in_a_row + 1 } else { 0 };
        if words_in_a_row == 3 {
            return Look::Prose;
        }
    }
    let first_word = line.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    let is_label = line[first_word.len()..].starts_with(':')
        && !line[first_word.len()..].starts_with("::")
        && !is_keyword(first_word)
        && !line.ends_with(',');
    if is_label
        || line.ends_with(['.', '?']) && !line.ends_with(")?")
        || line.starts_with(['>', '-', '*', '`'])
        || unquoted.contains("...")
    {
        return Look::Prose;
    }
    let bytes = unquoted.as_bytes();
    let has_call =
        bytes.windows(2).any(|pair| pair[1] == b'(' && (pair[0].is_ascii_alphanumeric() || b"_!".contains(&pair[0])));
    let assigns = unquoted.split_once(" = ").or(unquoted.split_once(" += ")).is_some_and(|(target, value)| {
        has_call
            || target.contains(['.', '[', '_'])
            || value.contains(['.', '[', '{', '_'])
            || unquoted.len() < line.len()
    });
    let is_statement = is_keyword(first_word)
        && (line.contains(['(', '[', '.', '_', '='])
            || matches!(first_word, "import" | "from") && line.contains("import "));
    let is_call = has_call && line.ends_with([')', '(']) && !line.starts_with(char::is_uppercase);
    if assigns || is_statement || is_call || line.ends_with([';', '{']) {
        Look::Code
    } else if line.contains(|c: char| "()[]{},=:@\"'#/".contains(c)) || is_keyword(first_word) {
        Look::Maybe
    } else {
        Look::Prose
    }
}

fn parses(lines: &[&str], language: &Language) -> bool {
    let margin = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min().unwrap_or(0);
    let code = lines.iter().map(|line| line.get(margin..).unwrap_or_default()).collect::<Vec<_>>().join("\n");
    language
        .rules()
        .comments
        .snippets
        .iter()
        .any(|snippet| parses_cleanly(language, &(snippet.replacen('%', &code, 1) + "\n")))
}
