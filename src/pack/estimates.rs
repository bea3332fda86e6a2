//! Rough prices, in tokens, of what surrounds code in a chunk.
//!
//! They only steer: selection and layout use them to decide what to try, before there is a text to count. Every chunk
//! is then counted exactly, so a poor estimate costs time or room and never breaks a limit. What can be counted
//! beforehand is not guessed here: the renderer counts it, and offers it to the layout as its `Prices`.

/// A chunk's title and closing line, with the frame of one part.
pub const CHUNK_WITH_ONE_PART: u32 = 60;

/// A part's heading and fences, without its path.
const PART_FRAME: u32 = 14;

/// The mark of a gap, and its numbers in the part's heading.
pub const GAP: u32 = 14;

/// Showing one more place in a file that is already shown: a gap, and the header and import that are repeated for it.
pub const FURTHER_PIECE: u32 = 30;

/// A signature's first doc line, and the mark of its folded body.
pub const FOLDED_BODY: u32 = 14;

/// What stays on the first and last lines of an edit, beside its replacement.
pub const REST_OF_EDITED_LINES: u32 = 8;

/// The punctuation of one entry in the list of what a chunk uses.
pub const USES_ENTRY: u32 = 3;

/// The punctuation of one file's line in that list, without its path.
pub const USES_FILE: u32 = 7;

/// One entry in that list with its share of its file's line, for when it is not yet known which files are listed.
pub const USES_ENTRY_WITH_FILE: u32 = 9;

/// The count and the punctuation in the heading of a listing's group.
pub const LISTING_HEADING: u32 = 6;

/// The line number and the punctuation of a listing's row.
pub const LISTING_ROW: u32 = 2;

/// The code in a listing's row, if its line is so long that it is cut.
pub const LONGEST_ROW: u32 = 80;

/// The lines of `index.md` that introduce a licence.
pub const LICENCE_IN_INDEX: u32 = 40;

/// The word that introduces the line numbers in a part's heading, with its punctuation.
pub const HEADING_LINES_LABEL: u32 = 2;

/// The remark in a part's heading that it shows only signatures.
pub const HEADING_DETAIL: u32 = 2;

/// The comma before one more span in a heading's list of lines.
pub const LINE_LIST_COMMA: u32 = 1;

/// How much more repeated lines can cost beside their new neighbours than they did in the file.
pub const REPEAT_MARGIN: u32 = 1;

/// How much more a fragment of a line can cost in a chunk than it does alone.
pub const FRAGMENT_MARGIN: u32 = 2;

/// How much more a prompt can cost when it is joined to a chunk than the two do apart.
pub const PROMPT_MARGIN: u32 = 4;

// The next three are the fewest tokens that one item of a list can take. If a list would be over its limit even at
// these prices, no time is spent on writing and counting it.

/// A chunk's line in `index.md`.
pub const LEAST_FOR_CHUNK_IN_INDEX: usize = 5;

/// A file's name under its chunk in `index.md`.
pub const LEAST_FOR_PART_IN_INDEX: usize = 3;

/// A definition's line in the outline of a file.
pub const LEAST_FOR_LINE_IN_OUTLINE: usize = 5;

// These turn lengths into tokens and back.

/// The bytes of a path that make one token.
const BYTES_PER_TOKEN_IN_PATH: u32 = 4;

/// The bytes that make one token in a line that is too long for a chunk, which is usually minified code or data.
pub const BYTES_PER_TOKEN_IN_LONG_LINE: usize = 3;

/// A list of paths is taken to have no more bytes than this for each token, so a longer one is not worth counting.
pub const MOST_BYTES_PER_TOKEN: usize = 8;

/// The frame of a part with this path.
pub fn part_frame(path: &str) -> u32 {
    PART_FRAME + name(path)
}

/// A path, or the name of a definition.
pub fn name(text: &str) -> u32 {
    text.len() as u32 / BYTES_PER_TOKEN_IN_PATH
}
