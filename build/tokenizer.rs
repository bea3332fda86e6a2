//! Turns tiktoken's vocabularies and patterns into the tables that `src/base/tokens` reads in place.
//! `table_format` describes them.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use regex_automata::Anchored;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::util::primitives::StateID;
use regex_automata::util::start;
use tiktoken_rs::CoreBPE;

use crate::table_format::{
    DEAD_STATE, END_OF_TEXT, LENGTH_SHIFT, MATCHED, MATCHED_SPACES, RANK_SHIFT, RESTARTED, ROW_LENGTH, SLOT_COUNT,
    START_SHIFT, START_STATE, STATE_BITS, Slot, TAG_SHIFT, TokenHash,
};

/// The two rules that end both patterns. The first looks ahead, which a DFA cannot do: it leaves the last space of a
/// run to the word after it. So the automaton matches `RUN_OF_SPACES` in their place, and its reader gives that space
/// back.
const RULES_FOR_SPACES: &str = r"|\s+(?!\S)|\s+";
const RUN_OF_SPACES: &str = r"\s+";
/// The automaton's first pattern is the encoding's own, and its second is `RUN_OF_SPACES`.
const RUN_OF_SPACES_INDEX: usize = 1;

/// cl100k's pattern without its rules for spaces, and without its possessive marks, which change no match.
const CL100K_PATTERN: &str =
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+$|\s*[\r\n]";

pub fn write_tables(out_dir: &Path) {
    let o200k_pattern =
        tiktoken_rs::O200K_BASE_PAT_STR.strip_suffix(RULES_FOR_SPACES).expect("the pattern ends in spaces");
    write_encoding(out_dir, "o200k_base", o200k_pattern, tiktoken_rs::o200k_base);
    write_encoding(out_dir, "cl100k_base", CL100K_PATTERN, tiktoken_rs::cl100k_base);
}

/// This script runs again after most edits to the source, and the tables take seconds to make. So all that they are
/// made from is stored beside them, and they are kept for as long as that stays the same. A published vocabulary never
/// changes.
fn write_encoding<E: std::fmt::Debug>(out_dir: &Path, name: &str, pattern: &str, load: fn() -> Result<CoreBPE, E>) {
    let inputs = [pattern, include_str!("tokenizer.rs"), include_str!("../src/base/tokens/table_format.rs")].concat();
    let inputs_path = out_dir.join(format!("{name}.inputs"));
    if fs::read_to_string(&inputs_path).is_ok_and(|stored| stored == inputs) {
        return;
    }
    let vocabulary = VocabularyTables::new(&load().expect("tiktoken-rs ships its vocabularies"));
    let slots: Vec<u8> = vocabulary.slots.iter().flat_map(|slot| slot.to_le_bytes()).collect();
    let automaton: Vec<u8> = transitions(pattern).iter().flat_map(|transition| transition.to_le_bytes()).collect();
    write(&out_dir.join(format!("{name}.slots")), &slots);
    write(&out_dir.join(format!("{name}.spellings")), &vocabulary.spellings);
    write(&out_dir.join(format!("{name}.automaton")), &automaton);
    write(&inputs_path, inputs.as_bytes());
}

fn write(path: &Path, bytes: &[u8]) {
    fs::write(path, bytes).expect("OUT_DIR is writable");
}

struct VocabularyTables {
    slots: Vec<u64>,
    spellings: Vec<u8>,
}

impl VocabularyTables {
    /// Tokens are inserted in the order of their ranks, so the common ones get the shortest probes.
    fn new(encoding: &CoreBPE) -> Self {
        let mut tables = Self { slots: vec![0; SLOT_COUNT], spellings: Vec::new() };
        // The ordinary tokens have the ranks from 0 on, with no gaps. An unused rank follows them, so the loop ends
        // before it reaches the special tokens such as `<|endoftext|>`.
        let mut rank = 0;
        while let Ok(token) = encoding.decode_bytes(&[rank]) {
            tables.insert(&token, rank);
            rank += 1;
        }
        tables
    }

    fn insert(&mut self, token: &[u8], rank: u32) {
        let hash = TokenHash::of(token);
        let mut position = hash.first_slot;
        while self.slots[position] != 0 {
            position = (position + 1) % SLOT_COUNT;
        }
        self.slots[position] = pack(&Slot { tag: hash.tag, rank, start: self.spellings.len(), length: token.len() });
        self.spellings.extend(token);
    }
}

fn pack(slot: &Slot) -> u64 {
    let bits = (slot.tag << TAG_SHIFT)
        | (u64::from(slot.rank) << RANK_SHIFT)
        | ((slot.start as u64) << START_SHIFT)
        | ((slot.length as u64) << LENGTH_SHIFT);
    assert!(Slot::unpack(bits) == *slot, "token {} does not fit a slot", slot.rank);
    bits
}

/// Compiles a pattern with regex-automata, and copies the states that can be reached into rows, breadth first.
fn transitions(pattern: &str) -> Vec<u16> {
    let config = dense::Config::new().start_kind(StartKind::Anchored).minimize(false);
    let dfa =
        dense::Builder::new().configure(config).build_many(&[pattern, RUN_OF_SPACES]).expect("the pattern is regular");
    let start = dfa.start_state(&start::Config::new().anchored(Anchored::Yes)).expect("the automaton is anchored");

    let mut numbering = StateNumbering::default();
    assert_eq!(numbering.number_of(start), START_STATE);
    // The first row is that of the dead state.
    let mut table = vec![DEAD_STATE; ROW_LENGTH];
    let mut copied_states = 0;
    while let Some(&state) = numbering.states.get(copied_states) {
        for byte in 0..END_OF_TEXT {
            table.push(transition_to(dfa.next_state(state, byte), &dfa, &mut numbering));
        }
        table.push(transition_to(dfa.next_eoi_state(state), &dfa, &mut numbering));
        copied_states += 1;
    }
    assert!(numbering.states.len() <= usize::from(STATE_BITS), "the states do not fit a transition");
    add_restarts(&mut table);
    table
}

/// Makes each transition that ends a pre-token just before its byte go on into the next pre-token. A run of spaces is
/// left out, since its last space may belong to the next.
fn add_restarts(table: &mut [u16]) {
    let start_row = usize::from(START_STATE) * ROW_LENGTH;
    for position in 0..table.len() {
        if table[position] == MATCHED | DEAD_STATE {
            let byte = position % ROW_LENGTH;
            table[position] = MATCHED | RESTARTED | (table[start_row + byte] & STATE_BITS);
        }
    }
}

/// regex-automata reports a match one byte late, by the state that this byte leads to.
fn transition_to(state: StateID, dfa: &impl Automaton, numbering: &mut StateNumbering) -> u16 {
    let mut transition = if can_match_more(state, dfa) { numbering.number_of(state) } else { DEAD_STATE };
    if dfa.is_match_state(state) {
        transition |= MATCHED;
        if dfa.match_pattern(state, 0).as_usize() == RUN_OF_SPACES_INDEX {
            transition |= MATCHED_SPACES;
        }
    }
    transition
}

/// A state that leads nowhere is replaced by the dead state, which saves the reader a step for each pre-token.
fn can_match_more(state: StateID, dfa: &impl Automaton) -> bool {
    let takes_a_byte = (0..=u8::MAX).any(|byte| !dfa.is_dead_state(dfa.next_state(state, byte)));
    takes_a_byte || dfa.is_match_state(dfa.next_eoi_state(state))
}

/// Numbers regex-automata's states from 1, in the order in which they are first seen.
#[derive(Default)]
struct StateNumbering {
    states: Vec<StateID>,
    numbers: HashMap<StateID, u16>,
}

impl StateNumbering {
    fn number_of(&mut self, state: StateID) -> u16 {
        *self.numbers.entry(state).or_insert_with(|| {
            self.states.push(state);
            self.states.len() as u16
        })
    }
}
