//! Pairs each line that closes a block with the line that opens it, by their indentation.
//!
//! Counting brackets would not do, since it is an odd bracket that is being looked for. So a line that starts with a
//! closing bracket, or with a word such as `end`, closes the latest statement that is indented as it is. The lines
//! between the two are then out of the search, and whatever is wrong with them stays there.

use rustc_hash::FxHashMap;

use super::lines::CodeLine;

/// The words that end one part of a block and start the next, in the languages that close a block with a word.
const DIVIDERS: [&str; 8] = ["else", "elsif", "elseif", "when", "rescue", "ensure", "catch", "after"];
const BRACKETS: [[u8; 2]; 3] = [*b"{}", *b"()", *b"[]"];
/// The position of the braces among the brackets.
const BRACES: usize = 0;

/// For each line, the later one that closes its block, if there is one.
pub(super) fn closers(lines: &[CodeLine<'_>], end_keyword: Option<&str>) -> Vec<Option<usize>> {
    let mut pairing = Pairing { lines, end_keyword, ..Pairing::default() };
    let mut closers = vec![None; lines.len()];
    for line in 0..lines.len() {
        if let Some(opener) = pairing.opener_of(line) {
            closers[opener] = Some(line);
            pairing.forget_from(opener);
        }
        pairing.remember(line);
    }
    closers
}

/// Each list has the lines so far that are in no closed block, in order.
#[derive(Default)]
struct Pairing<'a> {
    lines: &'a [CodeLine<'a>],
    end_keyword: Option<&'a str>,
    all: Vec<usize>,
    by_indent: FxHashMap<u32, Vec<usize>>,
    /// Those that leave a bracket open, for each kind of bracket.
    openers: [Vec<usize>; BRACKETS.len()],
    /// Those that leave a brace open, unless the end of a later line seems to close it.
    open_braces: Vec<usize>,
}

impl Pairing<'_> {
    fn opener_of(&self, closer: usize) -> Option<usize> {
        let line = &self.lines[closer];
        let level_line = self.by_indent.get(&line.indent).and_then(|lines| lines.last()).copied();
        match BRACKETS.iter().position(|pair| line.code.first() == Some(&pair[1])) {
            Some(BRACES) if self.is_inside_block(closer) => None,
            Some(bracket) => self.opener_from(level_line, bracket).or_else(|| self.unindented_opener(closer, bracket)),
            None if self.is_closing_word(line) => self.end_of_header(self.start_of_header(closer)?, closer),
            None => None,
        }
    }

    /// A header may run over several lines, so the bracket is on the line that is level with the closer, or below it.
    fn opener_from(&self, level_line: Option<usize>, bracket: usize) -> Option<usize> {
        let level_line = level_line?;
        let openers = &self.openers[bracket];
        openers.get(openers.partition_point(|&opener| opener < level_line)).copied()
    }

    /// The opener of a block that has lines as far left as its own, as a C++ namespace or a here-document does.
    fn unindented_opener(&self, closer: usize, bracket: usize) -> Option<usize> {
        let indent = self.lines[closer].indent;
        if bracket == BRACES {
            return self.open_braces.last().copied().filter(|&opener| self.lines[opener].indent >= indent);
        }
        let opener = *self.openers[bracket].last()?;
        let line = &self.lines[opener];
        if line.indent == indent && line.ends_with_one_of(b"([") { Some(opener) } else { None }
    }

    /// Whether a brace is a stray one, since the statements below it are still indented further.
    fn is_inside_block(&self, closer: usize) -> bool {
        let line = &self.lines[closer];
        let Some(below) = self.lines.get(closer + 1) else { return false };
        let leads_on = line.unclosed_bracket().is_some() || line.code.ends_with(b",") || line.code.ends_with(b"else");
        below.indent > line.indent && !below.first_word().is_empty() && !leads_on
    }

    fn is_closing_word(&self, line: &CodeLine<'_>) -> bool {
        let word = line.first_word();
        self.end_keyword.is_some_and(|end| word == end || DIVIDERS.contains(&word))
    }

    /// The latest line that is level with a closing word, unless that one stands between the word and its block.
    fn start_of_header(&self, closer: usize) -> Option<usize> {
        let indent = self.lines[closer].indent;
        let (&latest, earlier) = self.by_indent.get(&indent)?.split_last()?;
        let line = &self.lines[latest];
        let follows_block = latest > 0 && self.lines[latest - 1].indent > indent && self.is_remembered(latest - 1);
        if latest + 1 == closer && follows_block && !self.is_closing_word(line) {
            return earlier.last().copied();
        }
        Some(latest)
    }

    /// The last line of the header that starts on this one, if a block follows it.
    fn end_of_header(&self, first: usize, closer: usize) -> Option<usize> {
        let mut last = first;
        while last + 1 < closer && self.lines[last].code.ends_with(b",") && self.is_remembered(last + 1) {
            last += 1;
        }
        if first + 1 < closer { Some(last) } else { None }
    }

    fn is_remembered(&self, line: usize) -> bool {
        self.all.binary_search(&line).is_ok()
    }

    fn remember(&mut self, position: usize) {
        let line = &self.lines[position];
        if line.closes_brace_at_end()
            && let Some(&opener) = self.open_braces.last()
            && self.lines[opener + 1].indent > self.lines[opener].indent
        {
            self.open_braces.pop();
        }
        self.all.push(position);
        self.by_indent.entry(line.indent).or_default().push(position);
        let unclosed = line.unclosed_bracket();
        if let Some(bracket) = BRACKETS.iter().position(|pair| unclosed == Some(pair[0])) {
            self.openers[bracket].push(position);
            if bracket == BRACES {
                self.open_braces.push(position);
            }
        }
    }

    fn forget_from(&mut self, first: usize) {
        while let Some(line) = self.all.pop_if(|line| *line >= first) {
            self.by_indent.entry(self.lines[line].indent).or_default().pop();
        }
        for lines in self.openers.iter_mut().chain([&mut self.open_braces]) {
            lines.truncate(lines.partition_point(|&line| line < first));
        }
    }
}
