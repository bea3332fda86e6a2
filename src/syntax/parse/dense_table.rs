//! Expands a grammar's parse table, which makes parsing a tenth faster.
//!
//! The table says what the parser does in each state for each symbol. Its first states, the *large* ones, have a row
//! with an entry for every symbol. To save room, each of the other, *small* states has only a list of its symbols,
//! which the parser searches at every step. This makes a copy of the language in which they have rows too.
//!
//! The types here are those of the `parser.h` that comes with every grammar. Its ABI version fixes their layout.

use std::ffi::c_void;
use std::slice;

use tree_sitter::Language;

/// `TSLanguage` in version 14 of the ABI. The fields that are only copied are lumped together.
#[repr(C)]
#[derive(Clone, Copy)]
struct LanguageV14 {
    abi_version: u32,
    symbol_count: u32,
    alias_count: u32,
    /// The symbols below this are tokens.
    token_count: u32,
    external_token_count: u32,
    state_count: u32,
    large_state_count: u32,
    production_id_count: u32,
    field_count: u32,
    max_alias_sequence_length: u16,
    /// The rows of the large states. A token's entry is a position in `parse_actions`, and any other's is a state.
    parse_table: *const u16,
    /// The lists of the small states, and where each starts.
    small_parse_table: *const u16,
    small_parse_table_map: *const u32,
    parse_actions: *const Action,
    names_fields_aliases_and_lexers: [*const c_void; 11],
    keyword_capture_token: u16,
    external_scanner: [*const c_void; 7],
    primary_state_ids: *const u16,
}

/// `TSLanguage` in version 15 of the ABI.
#[repr(C)]
#[derive(Clone, Copy)]
struct LanguageV15 {
    start: LanguageV14,
    name_and_reserved_words: [*const c_void; 2],
    max_reserved_word_set_size: u16,
    supertype_count: u32,
    supertypes: [*const c_void; 3],
    metadata: [u8; 3],
}

/// `TSParseActionEntry`, with the fields that a reduction has. A list of actions starts with one more entry, whose
/// first byte is their number.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
struct Action {
    kind_or_count: u8,
    child_count: u8,
    symbol: u16,
    dynamic_precedence: i16,
    production_id: u16,
}

/// The kind of an action that is a reduction.
const REDUCE: u8 = 1;

/// The symbols of a small state that have the same entry.
struct SymbolGroup {
    entry: u16,
    symbols: &'static [u16],
}

/// A language that gives the same trees as this one, sooner. It takes some megabytes, which are never freed.
pub(super) fn expanded(language: &Language) -> Language {
    let original = language.clone().into_raw();
    // SAFETY: a bundled grammar is static data with the layout of its version. The copy is leaked, and so is as
    // long-lived. Both versions start with the same fields.
    unsafe {
        let copy: *mut LanguageV14 = match language.abi_version() {
            14 => Box::into_raw(Box::new(original.cast::<LanguageV14>().read())),
            15 => Box::into_raw(Box::new(original.cast::<LanguageV15>().read())).cast(),
            _ => return language.clone(),
        };
        (*copy).give_rows_to_small_states();
        Language::from_raw(copy.cast())
    }
}

/// A value of this type is only ever a copy of a bundled grammar's, so its pointers lead to static and valid tables.
impl LanguageV14 {
    fn give_rows_to_small_states(&mut self) {
        let row_length = self.symbol_count as usize;
        let large_count = self.large_state_count as usize;
        let mut table = Vec::with_capacity(self.state_count as usize * row_length);
        // SAFETY: the table has a row for each large state.
        table.extend_from_slice(unsafe { slice::from_raw_parts(self.parse_table, large_count * row_length) });

        let mut groups = Vec::new();
        while self.large_state_count < self.state_count {
            self.read_first_small_state(&mut groups);
            // The large states must be the first ones, so all that follow such a state stay small too.
            if self.depends_on_order(&groups) {
                break;
            }
            let row_start = table.len();
            table.resize(row_start + row_length, 0);
            for group in &groups {
                for &symbol in group.symbols {
                    table[row_start + usize::from(symbol)] = group.entry;
                }
            }
            self.large_state_count += 1;
            self.small_parse_table_map = self.small_parse_table_map.wrapping_add(1);
        }
        self.parse_table = table.leak().as_ptr();
    }

    /// There must be a small state.
    fn read_first_small_state(&self, groups: &mut Vec<SymbolGroup>) {
        groups.clear();
        // SAFETY: a state's list is the number of its groups, and then each group's entry, length and symbols.
        unsafe {
            let list = self.small_parse_table.add(self.small_parse_table_map.read() as usize);
            let mut group = list.add(1);
            for _ in 0..list.read() {
                let length = usize::from(group.add(1).read());
                groups.push(SymbolGroup { entry: group.read(), symbols: slice::from_raw_parts(group.add(2), length) });
                group = group.add(2 + length);
            }
        }
    }

    /// Whether a state has two different reductions to one symbol. Recovery from an error tries those in the order in
    /// which it finds them, and a row has another order than a list. So such a state could give another tree.
    fn depends_on_order(&self, groups: &[SymbolGroup]) -> bool {
        let mut reductions: Vec<Action> = Vec::new();
        for group in groups {
            for action in self.actions_of(group).iter().filter(|action| action.kind_or_count == REDUCE) {
                match reductions.iter().find(|earlier| earlier.symbol == action.symbol) {
                    Some(earlier) if earlier != action => return true,
                    Some(_) => {}
                    None => reductions.push(*action),
                }
            }
        }
        false
    }

    /// Only a group of tokens has actions.
    fn actions_of(&self, group: &SymbolGroup) -> &'static [Action] {
        if !group.symbols.iter().any(|&symbol| u32::from(symbol) < self.token_count) {
            return &[];
        }
        // SAFETY: a token's entry is the position of a list of actions.
        unsafe {
            let list = self.parse_actions.add(usize::from(group.entry));
            slice::from_raw_parts(list.add(1), usize::from(list.read().kind_or_count))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::LANGUAGES;
    use crate::syntax::parse::grammar::Grammar;

    #[test]
    fn an_expanded_table_leads_to_the_same_states() {
        for language in LANGUAGES.iter().filter(|language| language.scanner().is_none()) {
            let original = &Grammar::of(language).parser_language;
            let copy = expanded(original);
            assert_ne!(&copy, original, "grammars/{} has a new ABI version", language.id);
            assert_eq!(copy.name(), original.name());
            for state in 0..original.parse_state_count() as u16 {
                for symbol in 0..original.node_kind_count() as u16 {
                    assert_eq!(copy.next_state(state, symbol), original.next_state(state, symbol), "{}", language.id);
                }
            }
        }
    }
}
