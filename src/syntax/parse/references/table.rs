//! Adds symbols to an outline, so that each distinct symbol, list and name is stored once.

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::base::id::{Id, SymbolId};
use crate::base::span::StringSpan;
use crate::syntax::symbol::SymbolList;
use crate::syntax::{Outline, Symbol};

pub(super) type SymbolIds = SmallVec<[SymbolId; 4]>;

pub(super) struct SymbolTable<'a> {
    pub outline: &'a mut Outline,
    symbol_ids: FxHashMap<Symbol, SymbolId>,
    lists: FxHashMap<SymbolIds, SymbolList>,
    strings: FxHashMap<&'a str, StringSpan>,
}

impl<'a> SymbolTable<'a> {
    /// The first symbol of every file is [`Symbol::Unknown`].
    pub fn new(outline: &'a mut Outline, expected_symbols: usize) -> Self {
        let mut table = Self {
            outline,
            symbol_ids: FxHashMap::with_capacity_and_hasher(expected_symbols, FxBuildHasher),
            lists: FxHashMap::default(),
            strings: FxHashMap::default(),
        };
        table.add(Symbol::Unknown);
        table
    }

    pub fn add(&mut self, symbol: Symbol) -> SymbolId {
        *self.symbol_ids.entry(symbol).or_insert_with(|| {
            self.outline.symbols.push(symbol);
            SymbolId::new(self.outline.symbols.len() - 1)
        })
    }

    pub fn add_list(&mut self, symbols: SymbolIds) -> SymbolList {
        if symbols.is_empty() {
            return SymbolList::default();
        }
        *self.lists.entry(symbols).or_insert_with_key(|symbols| {
            let start = self.outline.symbol_lists.len() as u32;
            self.outline.symbol_lists.extend_from_slice(symbols);
            SymbolList { start, end: start + symbols.len() as u32 }
        })
    }

    pub fn add_string(&mut self, string: &'a str) -> StringSpan {
        *self.strings.entry(string).or_insert_with(|| self.outline.add_string(string))
    }

    /// The symbol for any of these.
    pub fn add_either(&mut self, mut symbols: SymbolIds) -> SymbolId {
        symbols.sort_unstable();
        symbols.dedup();
        match symbols[..] {
            [] => unknown(),
            [only] => only,
            _ => {
                let alternatives = self.add_list(symbols);
                self.add(Symbol::Either(alternatives))
            }
        }
    }
}

/// The id of [`Symbol::Unknown`].
pub(super) fn unknown() -> SymbolId {
    SymbolId::new(0)
}
