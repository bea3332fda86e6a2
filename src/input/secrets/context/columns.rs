//! Finds credentials in tables, where the telling name is at the head of their column.
//!
//! A table is CSV or one of its kin, a Markdown table, columns that are aligned with spaces, or the rows of SQL's
//! `INSERT` or `COPY`.

use std::ops::Range;

use super::governor::{Bond, Governor};
use super::judge::is_random_enough;
use super::lexer::Spelling;
use crate::input::secrets::lines::{lines_below, unquoted};
use crate::input::secrets::vocabulary::Meaning;
use crate::input::secrets::{FileKind, Secret, value, vocabulary};

/// What may part the cells of a row. Two spaces stand for any longer run of them.
const DELIMITERS: [&str; 5] = ["|", "\t", ",", ";", "  "];
const LONGEST_HEAD: usize = 48;
const LONGEST_HEADER: usize = 4_000;
const LONGEST_SQL_ROW: usize = 16_000;

/// The heads of a table.
struct Header {
    /// For each column, what its head means if that is a credential.
    meanings: Vec<Option<Meaning>>,
    /// Whether a head is `user`, `host` or the like. Without one, the line may be a row in a table of captions.
    lists_accounts: bool,
}

/// Adds the credentials in the table that this line is the header of, if it is one. Gives the position up to which
/// the lines are that table's rows.
pub(super) fn find_under_heads(text: &str, line: &Range<usize>, file: FileKind, secrets: &mut Vec<Secret>) -> usize {
    if let Some(columns) = sql_column_list(text, line) {
        return find_in_sql_rows(text, line, columns, file, secrets);
    }
    if file.is_code || line.len() > LONGEST_HEADER {
        return line.end;
    }
    for delimiter in DELIMITERS {
        if let Some(header) = Header::of(text, line.clone(), delimiter) {
            // A ruled table has a line such as `|---|---|` under its header. Markdown's tables always have one.
            let is_ruled = lines_below(text, line)
                .next()
                .is_some_and(|below| ["--", "|-"].iter().any(|rule| text[below.clone()].contains(rule)));
            if delimiter == "|" && file.is_prose && !is_ruled {
                break;
            }
            let is_surely_table = file.is_table || is_ruled;
            // Other lines may fall into columns by chance, so only a random value counts in them. Treating the file as
            // one of samples has that effect, since it turns off the rule for weak passwords.
            let file = FileKind { holds_samples: file.holds_samples || !is_surely_table, ..file };
            return header.find_in_lines(text, line, delimiter, file, secrets);
        }
    }
    line.end
}

/// The inside of the brackets in `INSERT INTO table (…)` or `COPY table (…)`.
fn sql_column_list(text: &str, line: &Range<usize>) -> Option<Range<usize>> {
    let content = &text[line.clone()];
    // Nearly no line has a keyword, and `contains` says so much sooner than `find` does.
    let keyword = ["INTO ", "into ", "COPY "].into_iter().find(|keyword| content.contains(keyword))?;
    let keyword = content.find(keyword)?;
    let start = keyword + content[keyword..].find('(')? + 1;
    let start = line.start + start;
    let length = text[start..].bytes().take(LONGEST_HEADER).position(|byte| byte == b')')?;
    Some(start..start + length)
}

fn find_in_sql_rows(
    text: &str,
    line: &Range<usize>,
    columns: Range<usize>,
    file: FileKind,
    secrets: &mut Vec<Secret>,
) -> usize {
    let Some(header) = Header::of(text, columns.clone(), ",") else { return line.end };
    if text[line.clone()].starts_with("COPY ") {
        return header.find_in_lines(text, line, "\t", file, secrets);
    }
    let mut position = columns.end + 1;
    while let Some(row) = next_sql_row(text, position) {
        position = row.end + 1;
        // In SQL only a string is a literal. A bare word is a parameter, a function or `NULL`.
        let cells = cells(text, row, ",");
        for (column, cell) in cells.into_iter().enumerate() {
            if text[cell.clone()].trim_start().starts_with(['\'', '"']) {
                secrets.extend(header.secret_in_cell(text, cell, column, file));
            }
        }
    }
    position
}

/// The inside of the next bracketed row, if only `VALUES` or a comma comes before it.
fn next_sql_row(text: &str, position: usize) -> Option<Range<usize>> {
    let rest = text[position..].trim_start_matches(|next: char| next.is_whitespace() || ",VALUESvalues".contains(next));
    let inside = rest.strip_prefix('(')?;
    let start = text.len() - inside.len();
    let length = find_outside_quotes(&inside[..inside.floor_char_boundary(LONGEST_SQL_ROW)], ")")?;
    Some(start..start + length)
}

impl Header {
    /// The header that this text is, if it has several short names and one of them means a credential.
    fn of(text: &str, range: Range<usize>, delimiter: &str) -> Option<Self> {
        if !text[range.clone()].contains(delimiter) {
            return None;
        }
        let mut meanings = Vec::new();
        let mut named_columns = 0;
        let mut lists_accounts = false;
        for cell in cells(text, range, delimiter) {
            let head = &text[unquoted(text, cell)];
            if head.len() > LONGEST_HEAD || head.contains(['=', ':', '{', '<', '\n']) {
                return None;
            }
            named_columns += usize::from(!head.is_empty());
            lists_accounts |= vocabulary::is_connection_setting(&head.to_lowercase());
            meanings.push(vocabulary::meaning_of(head).filter(|meaning| *meaning >= Meaning::Key));
        }
        if named_columns < 2 || meanings.iter().all(Option::is_none) {
            return None;
        }
        Some(Self { meanings, lists_accounts })
    }

    /// Judges the lines under the header, and gives the start of the first that is no row of this table.
    fn find_in_lines(
        &self,
        text: &str,
        line: &Range<usize>,
        delimiter: &str,
        file: FileKind,
        secrets: &mut Vec<Secret>,
    ) -> usize {
        let mut row_end = line.end;
        for mut row in lines_below(text, line) {
            let is_blank = text[row.clone()].trim_matches([' ', ',', ';', '\t']).is_empty();
            // A line before `row_end` has been read already, as part of a record that takes several lines.
            if row.start < row_end || (is_blank && !file.is_prose) {
                continue;
            }
            if file.is_table {
                row.end = end_of_record(text, &row);
            }
            row_end = row.end;
            let cells = cells(text, row.clone(), delimiter);
            // A file that is one table has nothing else after it, so there a row may lack cells.
            if cells.len() != self.meanings.len() && !file.is_table {
                return row.start;
            }
            for (column, cell) in cells.into_iter().enumerate() {
                secrets.extend(self.secret_in_cell(text, cell, column, file));
            }
        }
        text.len()
    }

    /// The credential that a cell of this column holds, if it holds one.
    fn secret_in_cell(&self, text: &str, cell: Range<usize>, column: usize, file: FileKind) -> Option<Secret> {
        let meaning = (*self.meanings.get(column)?)?;
        let mut range = unquoted(text, cell);
        // Markdown's marks for bold text are no part of the value.
        if text[range.clone()].starts_with("**") && range.len() > 4 && text[range.clone()].ends_with("**") {
            range = range.start + 2..range.end - 2;
        }
        let content = &text[range.clone()];
        if value::is_public(content) || value::is_stand_in(content) {
            return None;
        }
        let is_weak_password = meaning == Meaning::Password
            && !file.holds_samples
            && value::may_be_password(content)
            && (self.lists_accounts || !value::is_capitalised_word(content))
            && (!file.is_prose || value::is_strengthened_word(content));
        if is_weak_password || is_random_enough(content, Spelling::Quoted, Governor { meaning, bond: Bond::Given }) {
            return Some(Secret { range, kind: meaning.kind() });
        }
        None
    }
}

/// Where the record of CSV that starts with this line ends. A cell in quotes may hold line breaks. A quote that is not
/// closed soon is taken to be a stray one.
fn end_of_record(text: &str, first_line: &Range<usize>) -> usize {
    const MOST_LINES: usize = 50;

    let mut quotes = 0;
    for line in [first_line.clone()].into_iter().chain(lines_below(text, first_line)).take(MOST_LINES) {
        quotes += text[line.clone()].matches('"').count();
        if quotes.is_multiple_of(2) {
            return line.end;
        }
    }
    first_line.end
}

fn cells(text: &str, row: Range<usize>, delimiter: &str) -> Vec<Range<usize>> {
    let mut cells = Vec::new();
    let mut start = row.start;
    loop {
        if delimiter == "  " {
            start = row.end - text[start..row.end].trim_start_matches(' ').len();
        }
        let Some(length) = find_outside_quotes(&text[start..row.end], delimiter) else { break };
        cells.push(start..start + length);
        start += length + delimiter.len();
    }
    cells.push(start..row.end);
    cells
}

/// The position of the first `wanted` that is in no string and in no call's brackets.
fn find_outside_quotes(text: &str, wanted: &str) -> Option<usize> {
    let mut open_quote = None;
    let mut depth = 0;
    let mut before = b' ';
    for (position, byte) in text.bytes().enumerate() {
        match open_quote {
            Some(quote) if byte == quote && before != b'\\' => open_quote = None,
            Some(_) => {}
            None if depth == 0 && text.as_bytes()[position..].starts_with(wanted.as_bytes()) => return Some(position),
            None if matches!(byte, b'"' | b'\'') && !before.is_ascii_alphanumeric() => open_quote = Some(byte),
            None if byte == b'(' && before.is_ascii_alphabetic() => depth += 1,
            None if byte == b')' && depth > 0 => depth -= 1,
            None => {}
        }
        before = byte;
    }
    None
}
