//! Comments that are known by a mark: directives, docs, finished tasks, rulers, stamps and repeated types.

use super::{CommentKind, comment_body};
use crate::outline::rules::CommentRules;
use crate::outline::{Comment, Outline, Span, Text};

/// Directives of any language, wherever they stand in a comment.
const DIRECTIVES: [&str; 12] = [
    "SPDX-",
    "noqa",
    "NOQA",
    "NOSONAR",
    "NOLINT",
    "nosemgrep",
    "-*-",
    "coding:",
    "coding=",
    "vim:",
    "codespell:",
    "gitleaks:",
];

/// The kind that a comment has whatever is around it.
pub(super) fn kind(source: &str, rules: &CommentRules) -> CommentKind {
    static ANYWHERE: std::sync::LazyLock<aho_corasick::AhoCorasick> =
        std::sync::LazyLock::new(|| aho_corasick::AhoCorasick::new(DIRECTIVES).expect("the list is small"));
    let body = comment_body(source);
    let starts_with_any = |text: &str, marks: &[String]| marks.iter().any(|mark| text.starts_with(mark));
    let is_doc = starts_with_any(source, &rules.docs) && !source.starts_with("////") && !source.starts_with("/***");
    if source.starts_with("#!") || starts_with_any(body.trim_start(), &rules.directives) {
        CommentKind::Directive
    } else if is_doc && !source.contains("SPDX-") {
        CommentKind::Doc
    } else if ANYWHERE.is_match(body) {
        CommentKind::Directive
    } else {
        CommentKind::Prose
    }
}

/// Marks the finished tasks, stamps and rulers of a run of adjacent comments.
pub(super) fn mark_run(run: &mut [Comment], text: &Text) {
    let body = |comment: &Comment| comment_body(text.slice(comment.bytes));
    let indent = |body: &str| body.len() - body.trim_start().len();
    // In a table or a drawing, the rulers mean something.
    let mut is_drawing = None;
    let mut carried: Option<(CommentKind, usize)> = None;
    for at in 0..run.len() {
        let (line, stands_alone) = (body(&run[at]), run[at].stands_alone);
        let trimmed = line.trim();
        carried = carried.filter(|&(_, depth)| indent(line) >= depth && !trimmed.is_empty());
        if run[at].kind == CommentKind::Directive && trimmed.to_ascii_lowercase().starts_with("safety") {
            carried = Some((CommentKind::Directive, 0));
        }
        if run[at].kind != CommentKind::Prose || line.contains('\n') {
            continue;
        }
        if is_finished_task(trimmed, stands_alone) {
            carried = Some((CommentKind::ResolvedTodo, indent(line) + 1));
        }
        let is_edge = at == 0 || at + 1 == run.len();
        let draws = |comment: &Comment| body(comment).contains(['|', '│', '^']) || body(comment).trim().contains("   ");
        if let Some((kind, _)) = carried {
            run[at].kind = kind;
        } else if stands_alone && is_stamp(trimmed)
            || stands_alone && is_edge && is_ruler(line) && !*is_drawing.get_or_insert_with(|| run.iter().any(draws))
        {
            run[at].kind = CommentKind::Banner;
        }
    }
}

fn is_finished_task(line: &str, stands_alone: bool) -> bool {
    let task = ["TODO", "FIXME"].iter().find_map(|mark| line.strip_prefix(mark));
    let rest = task.unwrap_or(line).trim_start_matches([':', '：', ' ', '-', '*']);
    let is_ticked = |rest: &str| {
        let words = rest.strip_prefix("[x] ").or(rest.strip_prefix("[X] "));
        words.is_some_and(|words| {
            words.starts_with(char::is_alphabetic)
                && !["is ", "means ", "for ", "if "].iter().any(|verb| words.starts_with(verb))
        })
    };
    // Alone, these words often label a status.
    let is_done_in_chinese = ["已解决", "已完成"]
        .iter()
        .filter_map(|mark| rest.trim_start_matches(['(', '（', '[', '【']).strip_prefix(mark))
        .any(|after| {
            after.starts_with([':', '：', '】', ']'])
                || (task.is_some() || stands_alone) && after.starts_with([' ', ')', '）'])
                || task.is_some() && after.is_empty()
        });
    let is_tagged = task.is_some()
        && ["(done)", "(fixed)", "[done]"]
            .iter()
            .any(|tag| rest.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag)));
    ["DONE:", "FIXED:", "RESOLVED:"].iter().any(|mark| rest.starts_with(mark))
        || is_tagged
        || is_ticked(rest)
        || is_done_in_chinese
}

fn is_ruler(line: &str) -> bool {
    let rule = line.strip_prefix(' ').unwrap_or(line).trim_end();
    let core = rule.trim_end_matches(['#', '/', ' ']);
    let core = if core.is_empty() { rule } else { core };
    let is_stroke = |c| "-=*#/~_+─━═".contains(c);
    core.starts_with(is_stroke) && core.chars().all(is_stroke) && rule.chars().count() >= 4
}

fn is_stamp(line: &str) -> bool {
    if let Some(keyword) = line.strip_prefix('$').and_then(|line| line.strip_suffix('$')) {
        return ["Id", "Header", "Revision", "Date", "Author", "Source", "LastChangedDate"]
            .contains(&keyword.split(':').next().unwrap_or_default());
    }
    let words: Vec<&str> = line.splitn(12, ' ').collect();
    let verb = words[usize::from(words[0].eq_ignore_ascii_case("last") && words.len() > 1)].trim_end_matches(':');
    if words.len() == 12
        || !["modified", "updated", "edited", "changed", "created"].iter().any(|known| known.eq_ignore_ascii_case(verb))
    {
        return false;
    }
    // A stamp ends with its date. Words after it would say why.
    let is_date = |word: &&str| word.split(['-', '/', '.']).filter(|part| part.parse::<u16>().is_ok()).count() == 3;
    let from_end =
        || words.iter().rev().skip_while(|word| word.contains(':') && word.starts_with(|c: char| c.is_ascii_digit()));
    let ends_with_name = words.len() > 2 && words[words.len() - 2] == "by" && is_date(&words[words.len() - 3]);
    (from_end().next().is_some_and(is_date) || ends_with_name) && (words.contains(&"by") || words.len() <= 5)
}

/// Marks a type comment whose every type is in the annotations beside it.
pub(super) fn mark_duplicate_type(comment: &mut Comment, prefix: &str, outline: &Outline, text: &Text) {
    let Some(types) = comment_body(text.slice(comment.bytes)).trim_start().strip_prefix(prefix) else { return };
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (types, line) = (squeezed(types), comment.lines.start);
    let annotates = |code: &str, wanted: &str| {
        let marked = format!(":{wanted}");
        code.match_indices(&marked)
            .map(|(at, _)| at + marked.len())
            .find(|&end| code[end..].chars().next().is_none_or(|c| "=,)".contains(c)))
    };
    let repeats = match types.strip_prefix('(').and_then(|types| types.rsplit_once(")->")) {
        Some((arguments, result)) => {
            let is_beside = |header: Span| header.end == line + u32::from(!comment.stands_alone);
            let function = outline
                .enclosing(line)
                .map(|id| &outline.definitions[id as usize])
                .find(|found| is_beside(found.header));
            function.map(|function| squeezed(outline.str(function.signature))).is_some_and(|signature| {
                let mut depth = 0;
                let arguments = arguments.split(|c| {
                    depth += i32::from(c == '[') - i32::from(c == ']');
                    depth == 0 && c == ','
                });
                let mut given = arguments
                    .map(|argument| argument.trim_start_matches('*'))
                    .filter(|argument| !matches!(*argument, "" | "..."));
                given.try_fold(0, |from, wanted| Some(from + annotates(&signature[from..], wanted)?)).is_some()
                    && signature.ends_with(&format!("->{result}"))
            })
        }
        None => {
            let code = squeezed(text.around(comment.bytes).0);
            code.find(':').is_some_and(|colon| {
                !code[..colon].contains(['=', '{', '"', '\''])
                    && annotates(&code[colon..], &types) == Some(1 + types.len())
            })
        }
    };
    if repeats {
        comment.kind = CommentKind::DuplicateType;
    }
}
