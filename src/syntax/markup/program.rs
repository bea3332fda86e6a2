//! JavaScript that is put together from pieces of a file, with a source map that leads back to them.

use std::ops::Range;

use crate::base::span::ByteSpan;

#[derive(Default)]
pub(in crate::syntax) struct Program {
    code: Vec<u8>,
    /// In the order of the code, which is also that of the file.
    pieces: Vec<Piece>,
}

/// Bytes of the file that have a place of the same length in the code.
struct Piece {
    code_start: usize,
    in_file: ByteSpan,
}

impl Piece {
    fn code_end(&self) -> usize {
        self.code_start + self.in_file.len() as usize
    }
}

impl Program {
    /// Appends punctuation or keywords that the file does not have. It must hold no name, since a name needs a place in
    /// the file.
    pub fn write(&mut self, glue: &str) {
        self.code.extend_from_slice(glue.as_bytes());
    }

    /// Appends code that stands for as many bytes of the file, from `start` on. They must come after all earlier pieces.
    pub fn add_piece(&mut self, start: usize, code: &[u8]) {
        if !code.is_empty() {
            self.pieces.push(Piece { code_start: self.code.len(), in_file: ByteSpan::from(start..start + code.len()) });
            self.code.extend_from_slice(code);
        }
    }

    /// Whether nothing of the file is in it.
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn code(&self) -> &[u8] {
        &self.code
    }

    /// The bytes of the file that are in it, in order.
    pub fn pieces(&self) -> impl Iterator<Item = ByteSpan> {
        self.pieces.iter().map(|piece| piece.in_file)
    }

    /// The bytes of the file from the first to the last that this code has. Code that has none gets an empty span. The
    /// program must not be empty.
    pub fn in_file(&self, code: Range<usize>) -> ByteSpan {
        let first = self.pieces.partition_point(|piece| piece.code_end() <= code.start);
        let start = match self.pieces.get(first) {
            Some(piece) => piece.in_file.start + code.start.saturating_sub(piece.code_start) as u32,
            None => self.pieces[first - 1].in_file.end,
        };
        let started = self.pieces.partition_point(|piece| piece.code_start < code.end);
        let end = match self.pieces[..started].last() {
            Some(piece) => piece.in_file.start + (code.end.min(piece.code_end()) - piece.code_start) as u32,
            None => start,
        };
        ByteSpan::new(start, end.max(start))
    }
}
