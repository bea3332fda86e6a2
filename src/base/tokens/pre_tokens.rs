//! Splits text into pre-tokens: the words, numbers and runs of punctuation or spaces that are each encoded on their
//! own.
//!
//! tiktoken does this with a backtracking regular expression. This runs the same pattern as a DFA that was made at
//! build time, so it takes linear time and has no start-up.
//!
//! Most pre-tokens end at the first byte that cannot belong to them, and the automaton then runs straight on into the
//! next. Those ends are collected with no branch that depends on them, since the processor could not predict it. For
//! the few others, such as indentation, the automaton has to read on and come back.

use super::table_format::{
    DEAD_STATE, END_OF_TEXT, MATCHED, MATCHED_SPACES, RESTARTED, ROW_LENGTH, START_STATE, STATE_BITS,
};

pub struct PreTokenizer {
    /// The table that `table_format` calls the automaton.
    pub automaton: &'static [u8],
}

impl PreTokenizer {
    /// The ends of the next pre-tokens, of which the first starts at `start`. They are written in `ends`, and are at
    /// least one. `start` must be before the end of the text.
    pub fn next_ends<'a>(&self, text: &str, start: usize, ends: &'a mut [usize]) -> &'a [usize] {
        let mut state = START_STATE;
        let mut count = 0;
        for (position, &byte) in (start..).zip(&text.as_bytes()[start..]) {
            let transition = self.transition(state, byte);
            state = transition & STATE_BITS;
            if state == DEAD_STATE {
                break;
            }
            // This is overwritten unless a pre-token ends here.
            ends[count] = position;
            count += usize::from(transition & RESTARTED != 0);
            if count == ends.len() {
                return ends;
            }
        }
        let last_start = if count == 0 { start } else { ends[count - 1] };
        ends[count] = self.end_by_backtracking(text, last_start);
        &ends[..=count]
    }

    /// The end of the pre-token that starts at `start`. It is the last match before the automaton dies or restarts.
    fn end_by_backtracking(&self, text: &str, start: usize) -> usize {
        let bytes = text.as_bytes();
        let mut state = START_STATE;
        let mut match_end = start;
        let mut match_transition = 0;
        for position in start..=bytes.len() {
            let transition = self.transition(state, bytes.get(position).copied().unwrap_or(END_OF_TEXT));
            if transition & MATCHED != 0 {
                match_end = position;
                match_transition = transition;
            }
            state = transition & STATE_BITS;
            if state == DEAD_STATE || transition & RESTARTED != 0 {
                break;
            }
        }

        // The last space of a run belongs to the word after it, unless it is the only one.
        if match_transition & MATCHED_SPACES != 0 && match_end < bytes.len() {
            let last_space = text.floor_char_boundary(match_end - 1);
            if last_space > start {
                return last_space;
            }
        }
        match_end
    }

    #[inline]
    fn transition(&self, state: u16, byte: u8) -> u16 {
        let (transitions, _) = self.automaton.as_chunks();
        u16::from_le_bytes(transitions[usize::from(state) * ROW_LENGTH + usize::from(byte)])
    }
}
