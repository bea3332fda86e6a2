//! Typed positions in lists, so that a file's number cannot be taken for a definition's.

/// A position in some list. It takes four bytes, since an index holds millions of them.
pub trait Id: Copy {
    fn new(index: usize) -> Self;

    fn index(self) -> usize;

    /// The ids of a list of this length, in order.
    fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone + use<Self> {
        (0..count).map(Self::new)
    }
}

/// Each item of a list, with its id.
pub fn with_ids<I: Id, T>(items: &[T]) -> impl DoubleEndedIterator<Item = (I, &T)> + ExactSizeIterator + Clone {
    items.iter().enumerate().map(|(index, item)| (I::new(index), item))
}

/// Defines a type that is an [`Id`].
macro_rules! id_type {
    ($(#[$attribute:meta])* $visibility:vis $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(rkyv::Archive, rkyv::Serialize, rkyv::Deserialize)]
        $visibility struct $name(u32);

        impl $crate::base::id::Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

pub(crate) use id_type;

id_type!(
    /// A file's position in the index, which is sorted by path.
    pub FileId
);
id_type!(
    /// A definition's position in its file's outline.
    pub LocalId
);
id_type!(
    /// A symbol's position in its file's outline.
    pub SymbolId
);

/// A definition anywhere in the tree.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, rkyv::Archive, rkyv::Serialize, rkyv::Deserialize,
)]
pub struct DefinitionId {
    pub file: FileId,
    pub local: LocalId,
}
