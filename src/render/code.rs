//! The code of one part: its own lines, the lines that it repeats, and a mark for every gap.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::page::Page;
use super::{Renderer, line_list, notation};
use crate::chunk::{Part, Plan};
use crate::outline::{Span, Text};
use crate::select::{Excerpt, Repeat, Row, rows};

/// A gap's mark names up to this many chunks.
const MOST_NAMED: usize = 2;

impl Renderer {
    pub(super) fn write_code(&self, page: &mut Page, plan: &Plan, part: &Part, text: &Text) {
        let excerpt = &plan.sheets[part.sheet].excerpt;
        let comment = comment_of(excerpt);
        let write = |page: &mut Page, code: &str| page.push(&notation(self.format).escape(code));
        let write_gap = |page: &mut Page, gap: Span| {
            let in_gap = part.repeats.iter().filter(|repeat| gap.contains(repeat.lines.start));
            let mut start = gap.start;
            for end in in_gap.filter(|repeat| repeat.opens_function).map(|header| header.lines.end).chain([gap.end]) {
                self.write_gap(page, plan, part, text, Span::new(start, end.max(start)));
                start = end.max(start);
            }
        };

        let mut shown_until = 0;
        for &span in &part.owned {
            match part.fragment {
                Some(bytes) if bytes.start > text.bytes_of(span).start => {
                    write(page, &format!("{comment} … line {} starts in another chunk\n", span.end))
                }
                _ => write_gap(page, Span::new(shown_until, span.start)),
            }
            match part.fragment {
                Some(bytes) => write(page, &self.numbered(span.start, text.slice(bytes))),
                None => self.write_lines(page, excerpt, text, span),
            }
            shown_until = span.end;
        }
        match part.fragment.filter(|&bytes| !text.slice(bytes).ends_with('\n')) {
            Some(_) => write(page, &format!("\n{comment} … line {shown_until} goes on in another chunk\n")),
            None => write_gap(page, Span::new(shown_until, text.line_count())),
        }
    }

    /// The imports that are repeated from a gap, its mark, and then the headers.
    fn write_gap(&self, page: &mut Page, plan: &Plan, part: &Part, text: &Text, gap: Span) {
        let excerpt = &plan.sheets[part.sheet].excerpt;
        let before = |line| part.repeats.partition_point(|repeat| repeat.lines.start < line);
        let inside = &part.repeats[before(gap.start)..before(gap.end)];
        let is_missing = |line: u32| {
            !text.line(line).trim_ascii_start().is_empty() && !inside.iter().any(|repeat| repeat.lines.contains(line))
        };
        let (imports, rest) =
            inside.split_at(inside.iter().position(|repeat| !repeat.is_import).unwrap_or(inside.len()));
        imports.iter().for_each(|repeat| self.write_repeat(page, excerpt, text, repeat));
        if (gap.start..gap.end).any(is_missing) {
            let mut homes = BTreeSet::new();
            plan.homes(part.sheet, gap).any(|chunk| homes.insert(chunk + 1) && homes.len() > MOST_NAMED);
            let mark =
                gap_mark(comment_of(excerpt), gap, &Vec::from_iter(homes), self.is_partial && !excerpt.shows(gap));
            page.push(&notation(self.format).escape(&mark));
        }
        rest.iter().for_each(|repeat| self.write_repeat(page, excerpt, text, repeat));
    }

    fn write_repeat(&self, page: &mut Page, excerpt: &Excerpt, text: &Text, repeat: &Repeat) {
        let indent = repeat.outdent_as.map_or("", |line| text.indent(line));
        if indent.is_empty() {
            return self.write_lines(page, excerpt, text, repeat.lines);
        }
        for (line, code) in (repeat.lines.start..).zip(text.lines_at(repeat.lines).split_inclusive('\n')) {
            page.push(&notation(self.format).escape(&self.numbered(line, code.strip_prefix(indent).unwrap_or(code))));
        }
    }

    fn write_lines(&self, page: &mut Page, excerpt: &Excerpt, text: &Text, lines: Span) {
        let escape = |code| notation(self.format).escape(code);
        for row in rows(text, &excerpt.edits, lines) {
            match row {
                Row::Verbatim(lines) if self.line_numbers => {
                    for line in lines.start..lines.end {
                        page.push(&notation(self.format).escape(&self.numbered(line, text.lines_at(Span::line(line)))));
                    }
                }
                Row::Verbatim(lines) => match escape(text.lines_at(lines)) {
                    Cow::Borrowed(_) => page.push_lines(text, excerpt.outline(), lines),
                    Cow::Owned(escaped) => page.push(&escaped),
                },
                Row::Edited(lines, row) => page.push(&notation(self.format).escape(&self.numbered(lines.start, &row))),
            }
        }
    }

    /// A row that an edit made of several lines gets the number of its first.
    pub(super) fn numbered<'a>(&self, line: u32, row: &'a str) -> Cow<'a, str> {
        match row {
            _ if !self.line_numbers || row.is_empty() => row.into(),
            "\n" => format!("{}:\n", line + 1).into(),
            _ => format!("{}: {row}", line + 1).into(),
        }
    }
}

fn comment_of(excerpt: &Excerpt) -> &'static str {
    excerpt.outline().language().map_or("", |language| language.line_comment)
}

/// `homes` are the numbers of the chunks that own any of the gap.
pub(super) fn gap_mark(comment: &str, gap: Span, homes: &[usize], is_left_out: bool) -> String {
    let (lines, are) = if gap.len() == 1 { ("line", "is") } else { ("lines", "are") };
    let place = match homes {
        [] => "left out".to_owned(),
        _ if is_left_out => format!("{are} left out or in other chunks"),
        [only] => format!("{are} in chunk {only}"),
        [first, second] => format!("{are} in chunks {first} and {second}"),
        _ => format!("{are} in other chunks"),
    };
    format!("{comment}{}… {lines} {} {place}\n", if comment.is_empty() { "" } else { " " }, line_list(&[gap]))
}
