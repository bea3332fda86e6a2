//! Which symbols each line of a file mentions.
//!
//! An index holds tens of millions of mentions, so they are stored as a stream of variable-length numbers (LEB128). A
//! zero goes on to the next line, and any other number is one more than a symbol's id.

use rkyv::{Archive, Deserialize, Serialize};

use crate::base::id::{Id, SymbolId};
use crate::base::span::LineSpan;

const NEXT_LINE: u8 = 0;
/// It is set in each byte of a number but the last.
const CONTINUES: u8 = 0x80;

#[derive(Clone, Debug, Default, Archive, Serialize, Deserialize)]
pub(crate) struct Mentions {
    /// In the order of the text.
    groups: Vec<MentionGroup>,
    stream: Vec<u8>,
}

/// Consecutive lines that belong to one definition or top-level statement, and that mention something.
#[derive(Clone, Debug, Archive, Serialize, Deserialize)]
pub(crate) struct MentionGroup {
    pub lines: LineSpan,
    /// Where its mentions are in the stream.
    start: u32,
    end: u32,
}

/// One use of a name.
#[derive(Clone, Copy)]
pub(crate) struct Mention {
    pub line: u32,
    pub symbol: SymbolId,
}

impl Mentions {
    /// Adds a mention that comes after all the others.
    pub(super) fn push(&mut self, mention: Mention, starts_group: bool) {
        if starts_group || self.groups.is_empty() {
            let start = self.stream.len() as u32;
            self.groups.push(MentionGroup { lines: LineSpan::line(mention.line), start, end: start });
        }
        let Some(group) = self.groups.last_mut() else { return };
        while group.lines.end <= mention.line {
            self.stream.push(NEXT_LINE);
            group.lines.end += 1;
        }
        let mut number = mention.symbol.index() + 1;
        while number >= usize::from(CONTINUES) {
            self.stream.push(number as u8 | CONTINUES);
            number >>= 7;
        }
        self.stream.push(number as u8);
        group.end = self.stream.len() as u32;
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.groups.shrink_to_fit();
        self.stream.shrink_to_fit();
    }

    pub(super) fn groups_overlapping(&self, lines: LineSpan) -> impl Iterator<Item = &MentionGroup> {
        let first = self.groups.partition_point(|group| group.lines.end <= lines.start);
        self.groups[first..].iter().take_while(move |group| group.lines.start < lines.end)
    }

    /// The mentions of a group, in the order of the text.
    pub(super) fn of_group<'a>(&'a self, group: &MentionGroup) -> impl Iterator<Item = Mention> + use<'a> {
        let mut bytes = self.stream[group.start as usize..group.end as usize].iter();
        let mut line = group.lines.start;
        std::iter::from_fn(move || {
            loop {
                match read_number(&mut bytes)?.checked_sub(1) {
                    Some(index) => return Some(Mention { line, symbol: SymbolId::new(index) }),
                    None => line += 1,
                }
            }
        })
    }
}

fn read_number(bytes: &mut std::slice::Iter<'_, u8>) -> Option<usize> {
    let mut number = 0;
    let mut shift = 0;
    loop {
        let byte = *bytes.next()?;
        number |= usize::from(byte & !CONTINUES) << shift;
        if byte & CONTINUES == 0 {
            return Some(number);
        }
        shift += 7;
    }
}
