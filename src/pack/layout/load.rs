//! Amounts of the two things that a chunk is limited in: tokens and tools.

use std::iter::Sum;
use std::ops::{Add, AddAssign, SubAssign};
use std::sync::Arc;

use super::Prices;

/// How much of a chunk something takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    pub tokens: u32,
    pub tools: u32,
}

impl Load {
    /// The load of text that holds no tools.
    pub fn of_tokens(tokens: u32) -> Self {
        Self { tokens, tools: 0 }
    }

    pub fn fits_in(self, room: Self) -> bool {
        self.tokens <= room.tokens && self.tools <= room.tools
    }

    /// The larger number of tokens, with the larger number of tools.
    pub fn max_of_each(self, other: Self) -> Self {
        Self { tokens: self.tokens.max(other.tokens), tools: self.tools.max(other.tools) }
    }
}

impl Add for Load {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { tokens: self.tokens + other.tokens, tools: self.tools + other.tools }
    }
}

impl AddAssign for Load {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Load {
    fn sub_assign(&mut self, other: Self) {
        self.tokens -= other.tokens;
        self.tools -= other.tools;
    }
}

impl Sum for Load {
    fn sum<I: Iterator<Item = Self>>(loads: I) -> Self {
        loads.fold(Self::default(), Add::add)
    }
}

/// What one chunk has room for.
#[derive(Clone, Copy)]
pub(super) struct Capacity {
    /// The room for its parts and its list of uses together.
    pub room: Load,
    /// The most tokens for its list of uses. A longer list is cut short, and so takes no more.
    uses_cap: u32,
}

impl Capacity {
    pub fn of(prices: &dyn Prices) -> Self {
        Self { room: Load { tokens: prices.chunk_room(), tools: prices.tool_limit() }, uses_cap: prices.uses_cap() }
    }

    /// Whether a chunk can hold these parts, with a list of uses that would take `uses` if it were whole.
    pub fn holds(self, parts: Load, uses: Load) -> bool {
        self.with_uses(parts, uses).fits_in(self.room)
    }

    /// How much of a chunk these parts take, with a list of uses that would take `uses` if it were whole.
    pub fn utilisation(self, parts: Load, uses: Load) -> Utilisation {
        let load = self.with_uses(parts, uses);
        Utilisation {
            tokens: load.tokens as f32 / self.room.tokens as f32,
            tools: load.tools as f32 / self.room.tools as f32,
        }
    }

    fn with_uses(self, parts: Load, uses: Load) -> Load {
        parts + Load::of_tokens(uses.tokens.min(self.uses_cap))
    }
}

/// A load as shares of a chunk's capacity, where 1 is a full chunk.
pub(super) struct Utilisation {
    pub tokens: f32,
    pub tools: f32,
}

/// A load that a chunk pays once, however many of its pieces have one with this key.
#[derive(Clone, Copy)]
pub(super) struct SharedLoad<K> {
    pub key: K,
    pub load: Load,
}

/// A set of shared loads, with their total.
#[derive(Clone)]
pub(super) struct SharedLoads<K> {
    /// Sorted by key, with each key once. Copies of the set share the list, since the layout keeps several of each.
    members: Arc<[SharedLoad<K>]>,
    total: Load,
}

impl<K: Ord + Copy> SharedLoads<K> {
    /// Of several loads with one key, the one with the most tokens is kept.
    pub fn new(mut members: Vec<SharedLoad<K>>) -> Self {
        members.sort_by(|a, b| a.key.cmp(&b.key).then(b.load.tokens.cmp(&a.load.tokens)));
        members.dedup_by_key(|member| member.key);
        let total = members.iter().map(|member| member.load).sum();
        Self { members: members.into(), total }
    }

    pub fn total(&self) -> Load {
        self.total
    }

    /// The total that the union of the two sets would have, found without building it.
    pub fn total_of_union(&self, other: &Self) -> Load {
        if self.members.len() < other.members.len() {
            other.total + self.total_outside(other)
        } else {
            self.total + other.total_outside(self)
        }
    }

    /// Makes this the union of the two sets.
    pub fn merge(&mut self, other: Self) {
        if other.members.is_empty() {
            return;
        }
        *self = Self::new([&self.members[..], &other.members[..]].concat());
    }

    /// The total of the members whose keys the other set lacks.
    fn total_outside(&self, other: &Self) -> Load {
        self.members.iter().filter(|member| !other.contains(member.key)).map(|member| member.load).sum()
    }

    fn contains(&self, key: K) -> bool {
        self.members.binary_search_by_key(&key, |member| member.key).is_ok()
    }
}
