//! Outlines a file that is not parsed. Its headings become sections, and it is best cut at a heading, then between
//! paragraphs, and last of all between any two lines. A file that is no prose, such as a template, is best cut where it
//! is indented least.

use super::{Definition, Kind, Outline, cut_costs};
use crate::base::id::{Id, LocalId};
use crate::base::paths::extension_of;
use crate::base::span::{ByteSpan, LineSpan, StringSpan};
use crate::base::text::Text;

/// A line of more bytes than this is not a heading.
const LONGEST_HEADING: usize = 200;
/// Markdown has this many levels of heading.
const MOST_HASHES: usize = 6;
/// The characters that Markdown, reStructuredText and AsciiDoc underline a heading with.
const UNDERLINE_CHARACTERS: &str = "=-~^*#\"+";
const SHORTEST_UNDERLINE: usize = 3;
const SHORTEST_FENCE: usize = 3;

/// How a file marks its headings.
#[derive(Clone, Copy, PartialEq)]
enum HeadingStyle {
    /// With `#` or an underline, outside fenced blocks of code.
    Markdown,
    /// With an underline only.
    Underlined,
    /// It has no headings, as data and code have none.
    Absent,
}

impl HeadingStyle {
    fn of(path: &str) -> Self {
        match extension_of(path).to_lowercase().as_str() {
            "md" | "markdown" | "mdx" | "rmd" | "qmd" => Self::Markdown,
            "rst" | "txt" | "adoc" | "" => Self::Underlined,
            _ => Self::Absent,
        }
    }
}

/// Finds the headings of a file, given its lines in order.
struct HeadingScanner<'a> {
    text: &'a Text,
    style: HeadingStyle,
    /// The marks that opened the block of code that the scanner is in, such as three backticks.
    open_fence: Option<&'a str>,
    /// The characters of the underlines so far. As in reStructuredText, the order of their first use gives their
    /// levels.
    underlines: Vec<char>,
}

impl<'a> HeadingScanner<'a> {
    /// The level of the heading on this line, counted from 1.
    fn heading_level(&mut self, number: u32, line: &str) -> Option<u8> {
        if self.style == HeadingStyle::Absent || self.open_fence.is_some() || line.len() > LONGEST_HEADING {
            return None;
        }
        if self.style == HeadingStyle::Markdown
            && let Some(level) = level_by_hashes(line)
        {
            return Some(level);
        }
        let underline = underline_below(self.text, number, self.style)?;
        if let Some(position) = self.underlines.iter().position(|&known| known == underline) {
            return Some(position as u8 + 1);
        }
        self.underlines.push(underline);
        Some(self.underlines.len() as u8)
    }

    /// Opens or closes a block of code if this line is a fence. A fence closes a block if it is at least as long as the
    /// one that opened it, and names no language.
    fn track_fence(&mut self, line: &'a str) {
        if self.style != HeadingStyle::Markdown {
            return;
        }
        let line = line.trim_start();
        let marks = &line[..line.len() - line.trim_start_matches(['`', '~']).len()];
        match self.open_fence {
            Some(fence) if marks.starts_with(fence) && line.trim_end() == marks => self.open_fence = None,
            None if marks.len() >= SHORTEST_FENCE => self.open_fence = Some(marks),
            _ => {}
        }
    }
}

/// A section whose end has not been seen yet.
struct OpenSection {
    level: u8,
    id: LocalId,
}

pub(super) fn outline(text: &Text, path: &str) -> Outline {
    let mut outline = Outline::default();
    let mut scanner = HeadingScanner { text, style: HeadingStyle::of(path), open_fence: None, underlines: Vec::new() };
    // The first character of a patch's line is a mark, so its indentation says nothing.
    let is_cut_by_indent = scanner.style == HeadingStyle::Absent && !matches!(extension_of(path), "diff" | "patch");
    let mut open_sections: Vec<OpenSection> = Vec::new();
    let mut follows_blank_line = true;
    for number in 0..text.line_count() {
        let line = text.line(number);
        let is_blank = line.trim_ascii_start().is_empty();
        if let Some(level) = scanner.heading_level(number, line) {
            outline.cut_costs.push(level);
            while let Some(ended) = open_sections.pop_if(|open| open.level >= level) {
                outline.definitions[ended.id.index()].lines.end = number;
            }
            let parent = open_sections.last().map(|open| open.id);
            let id = add_section(&mut outline, text, number, parent);
            open_sections.push(OpenSection { level, id });
        } else if is_cut_by_indent {
            outline.cut_costs.push(cut_costs::by_indent(text, number, cut_costs::PARAGRAPH.into()));
        } else if follows_blank_line && !is_blank && scanner.open_fence.is_none() {
            outline.cut_costs.push(cut_costs::PARAGRAPH);
        } else {
            outline.cut_costs.push(cut_costs::LINE_OF_PROSE);
        }
        follows_blank_line = is_blank;
        scanner.track_fence(line);
    }
    outline
}

/// Adds the section that the heading on this line starts. It runs to the end of the file until a later heading ends it.
fn add_section(outline: &mut Outline, text: &Text, number: u32, parent: Option<LocalId>) -> LocalId {
    let heading = text.line(number);
    let signature = outline.add_string(heading.trim_end());
    let title = heading.trim_start_matches('#').trim();
    outline.add_definition(Definition {
        kind: Kind::Section,
        is_tool: false,
        is_visible: false,
        has_footer: false,
        parent,
        name: StringSpan::new(signature.end - title.len() as u32, signature.end),
        signature,
        owner: StringSpan::default(),
        signature_tokens: 0,
        name_byte: text.line_starts()[number as usize],
        name_line: number,
        lines: LineSpan::new(number, text.line_count()),
        header: LineSpan::line(number),
        body: ByteSpan::default(),
        docstring: ByteSpan::default(),
    })
}

/// The level of a heading such as `## Title`.
fn level_by_hashes(line: &str) -> Option<u8> {
    let title = line.trim_start_matches('#');
    let hashes = line.len() - title.len();
    if (1..=MOST_HASHES).contains(&hashes) && title.starts_with(' ') { Some(hashes as u8) } else { None }
}

/// The character that underlines this line as a heading. The underline must be at least as long as the title, but for
/// Markdown's `===`. A short `---` is more often a rule, or the end of front matter.
fn underline_below(text: &Text, number: u32, style: HeadingStyle) -> Option<char> {
    if number + 1 >= text.line_count() {
        return None;
    }
    let underline = text.line(number + 1).trim_end();
    let mark = underline.chars().next()?;
    if !UNDERLINE_CHARACTERS.contains(mark) || !underline.chars().all(|character| character == mark) {
        return None;
    }
    let title = text.line(number).trim_end();
    let is_title = !title.starts_with(char::is_whitespace) && title.contains(char::is_alphanumeric);
    let may_be_short = style == HeadingStyle::Markdown && mark == '=';
    let is_long_enough =
        underline.len() >= SHORTEST_UNDERLINE && (may_be_short || underline.len() >= title.chars().count());
    if is_title && is_long_enough { Some(mark) } else { None }
}
