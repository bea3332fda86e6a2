//! Finds the blocks of JSON by their brackets. It takes comments, trailing commas and keys without quotes.

use super::blocks::{Blocks, Key};
use super::{quoted_length, unquoted};
use crate::base::text::Text;

/// What is known after some lines.
#[derive(Default)]
struct Brackets {
    /// The number of open brackets.
    depth: usize,
    /// The least that `depth` has been on the latest line.
    least_depth: usize,
    is_in_comment: bool,
    /// Whether the last thing so far is the colon after a key.
    awaits_value: bool,
}

pub(super) fn scan<'a>(text: &'a Text, blocks: &mut Blocks<'a>) {
    let mut brackets = Brackets::default();
    // For each open block, the number of brackets around it.
    let mut open: Vec<usize> = Vec::new();
    for number in 0..text.line_count() {
        let code = text.line(number).trim_ascii_start();
        if code.is_empty() {
            continue;
        }
        let is_comment = brackets.is_in_comment || code.starts_with("//") || code.starts_with("/*");
        let is_value = brackets.awaits_value;
        let depth_before = brackets.depth;
        brackets.read(code);

        let starts_with_closer = code.starts_with(['}', ']']);
        let opens_again = starts_with_closer && brackets.depth > brackets.least_depth;
        if is_comment {
            blocks.add_comment(number);
            continue;
        } else if depth_before == 0 {
            blocks.start_document(number);
        } else if is_value || starts_with_closer && !opens_again {
            blocks.continue_value(number);
        } else {
            // A line such as `}, {` belongs to the block that it opens.
            let depth = if opens_again { brackets.least_depth } else { depth_before };
            while open.pop_if(|outer| *outer >= depth).is_some() {
                blocks.close();
            }
            open.push(depth);
            blocks.open(number, Key::named(key_of(code)));
        }

        while !brackets.awaits_value && open.pop_if(|outer| *outer >= brackets.depth).is_some() {
            let is_outermost = open.last().is_none_or(|&outer| outer < brackets.depth);
            if is_outermost && starts_with_closer && !code.contains('"') {
                blocks.mark_footer();
            }
            blocks.close();
        }
    }
}

impl Brackets {
    /// A string ends with its line at the latest, so a stray quote costs no more than that line.
    fn read(&mut self, line: &str) {
        self.least_depth = self.depth;
        let bytes = line.as_bytes();
        let mut position = 0;
        while position < bytes.len() {
            if self.is_in_comment {
                let Some(length) = memchr::memmem::find(&bytes[position..], b"*/") else { return };
                position += length + 2;
                self.is_in_comment = false;
                continue;
            }
            let length = match bytes[position..] {
                [b'/', b'/', ..] => return,
                [b'/', b'*', ..] => {
                    self.is_in_comment = true;
                    2
                }
                [b'"' | b'\'', ..] => {
                    self.awaits_value = false;
                    quoted_length(&line[position..])
                }
                _ => {
                    self.read_byte(bytes[position]);
                    1
                }
            };
            position += length;
        }
    }

    fn read_byte(&mut self, byte: u8) {
        match byte {
            b' ' | b'\t' => return,
            b'{' | b'[' => self.depth += 1,
            b'}' | b']' => {
                self.depth = self.depth.saturating_sub(1);
                self.least_depth = self.least_depth.min(self.depth);
            }
            _ => {}
        }
        self.awaits_value = byte == b':';
    }
}

/// The key that a line starts with. It is empty if there is none.
fn key_of(code: &str) -> &str {
    let length = if code.starts_with(['"', '\'']) {
        quoted_length(code)
    } else {
        code.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$')).count()
    };
    let (key, rest) = code.split_at(length);
    if rest.trim_ascii_start().starts_with(':') { unquoted(key) } else { "" }
}
