//! Recognises comments that quote something, such as what a program prints. Quoted text can look like anything,
//! including a ruler, a finished task or code, and none of it is stale.

use super::text::{body, has_word_among, is_among, leading_name};
use crate::base::text::{Text, is_name_char};
use crate::syntax::Comment;

/// Functions and objects that print, in any of the languages.
const PRINTERS: &str = "print println printf fprintf eprint eprintln printk pprint puts pp echo dbg var_dump print_r \
    error_log NSLog debugPrint console printStackTrace WriteLine cout cerr qDebug";
/// Labels that announce a result, which may start on the same line.
const RESULT_LABELS: &str = "output outputs prints expected result results example";

/// Whether the statement starts by calling something that prints, as `System.out.println(x)` does.
pub(super) fn is_print(statement: &str) -> bool {
    has_word_among(leading_path(statement), PRINTERS)
}

/// The qualified name that a statement starts with, such as `std::cout` or `$this->log`.
pub(super) fn leading_path(statement: &str) -> &str {
    let end = statement.find(|c| !is_name_char(c) && !".:$->".contains(c)).unwrap_or(statement.len());
    &statement[..end]
}

/// Whether the line directly above `line` prints, so that a comment on `line` may show what it printed.
pub(super) fn follows_print(line: u32, text: &Text) -> bool {
    line > 0 && is_print(text.line(line - 1).trim_start())
}

/// How many comments at the start of a run are the author's own words. The rest may be quoted.
pub(super) fn unquoted_len(run: &[Comment], text: &Text) -> usize {
    if run.len() > 1 && follows_print(run[0].lines.start, text) {
        return 0;
    }
    match run.iter().position(|comment| introduces_quote(body(comment, text).trim())) {
        Some(introduction) => introduction + 1,
        None => run.len(),
    }
}

/// Whether the lines after this one may be quoted, as they are after a code fence, `Output: 3` or a line that ends with
/// a colon. The label of a task, such as `TODO:`, introduces no quotation.
fn introduces_quote(line: &str) -> bool {
    if line.starts_with("```") || line.starts_with(">>>") || line.starts_with("=>") {
        return true;
    }
    let label = leading_name(line);
    if matches!(label, "TODO" | "FIXME" | "DONE" | "FIXED" | "RESOLVED") {
        return false;
    }
    line.ends_with([':', '：']) || (line[label.len()..].starts_with(':') && is_among(label, RESULT_LABELS))
}
