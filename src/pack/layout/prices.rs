//! The cost model through which the layout learns what a format charges.

use crate::base::error::Result;
use crate::index::{IndexedFile, TreeIndex};

/// What a format charges for each thing in a chunk, in tokens. Each price is an upper bound.
pub(crate) trait Prices: Sync {
    /// What is left of the token limit once a chunk's own frame is paid for.
    fn chunk_room(&self) -> u32;

    /// The most tools that a chunk may hold.
    fn tool_limit(&self) -> u32;

    /// The most that the list of what a chunk uses may take.
    fn uses_cap(&self) -> u32;

    /// The frame around one file's code.
    fn part_frame(&self, file: &IndexedFile) -> u32;

    /// One more span of lines in a part: its numbers in the heading, and the mark of the gap beside it.
    fn gap(&self) -> u32;

    /// Whether a line costs as much in a chunk as it does in its file, so that the outline's counts can be used.
    fn is_verbatim(&self) -> bool;

    /// A row of code that starts on this line, with its number and its escapes. This price is an exact count.
    fn row(&self, line: u32, text: &str) -> u32;

    /// What [`Prices::row`] gives for each line of a file.
    fn each_line(&self, index: &TreeIndex, file: &IndexedFile) -> Result<Vec<u32>>;

    /// All that surrounds the code of a part with this frame and a gap on each side.
    fn frame_with_gaps(&self, part_frame: u32) -> u32 {
        part_frame + 2 * self.gap()
    }

    /// What is left for code in a chunk whose only part has this frame and a gap on each side.
    fn room_for_code(&self, part_frame: u32) -> u32 {
        self.chunk_room().saturating_sub(self.frame_with_gaps(part_frame))
    }
}
