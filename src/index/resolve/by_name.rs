//! Finds the definitions with a name in other files, for a language whose imports do not say which file has it.
//!
//! A task asks the word index which files to parse. For the whole tree that would be too slow, and there is a table of
//! all the definitions. A kernel's headers define millions of names, so the table is not a hash map of lists. It is one
//! list, sorted by a hash of the name, at twelve bytes for each definition. The top bits of a hash choose a bucket,
//! which is a short run of the list, and a binary search in that bucket does the rest.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::Reach;
use crate::base::id::{DefinitionId, FileId};
use crate::index::FileSet;
use crate::index::parallel::PerFile;
use crate::index::words::{Evidence, NameIndex};
use crate::syntax::{Definition, Outline};

/// The owner of a definition that is a member of no type.
pub(super) const NO_OWNER: &str = "";

/// A name with more definitions than this in the tree is too common to mean any one of them by itself.
const MOST_DEFINITIONS_OF_A_NAME: usize = 64;

/// The number of buckets is a power of two, so a bucket holds on average between this many definitions and twice as
/// many.
const DEFINITIONS_PER_BUCKET: usize = 2;
/// With one bucket, a hash would be shifted by all of its bits, which overflows.
const FEWEST_BUCKETS: usize = 2;

/// Gives the owner under which a definition is found, or `None` if it is not to be found at all.
pub(super) type OwnerOf = for<'o> fn(&'o Outline, &Definition) -> Option<&'o str>;

pub(super) struct DefinitionsByName<'a> {
    index: &'a FileSet,
    /// The files that are searched, in order.
    files: Vec<FileId>,
    owner_of: OwnerOf,
    source: DefinitionSource<'a>,
}

enum DefinitionSource<'a> {
    /// A file's own table is made when the file is first searched.
    Words {
        names: &'a NameIndex,
        tables: PerFile<DefinitionTable>,
    },
    Table(DefinitionTable),
}

struct DefinitionTable {
    sorted: Vec<HashedDefinition>,
    /// Where each bucket starts in `sorted`, and then where the last ends.
    bucket_starts: Vec<u32>,
    /// How far to shift a hash to the right to get its bucket.
    bucket_shift: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HashedDefinition {
    hash: u32,
    id: DefinitionId,
}

impl<'a> DefinitionsByName<'a> {
    pub fn new(index: &'a FileSet, files: &[FileId], reach: Reach<'a>, owner_of: OwnerOf) -> Self {
        let source = match reach {
            Reach::OnDemand(names) => DefinitionSource::Words { names, tables: PerFile::new(index.file_count()) },
            Reach::WholeTree => {
                let mut definitions = hash_definitions(index, files, owner_of);
                definitions.par_sort_unstable();
                DefinitionSource::Table(DefinitionTable::new(definitions))
            }
        };
        Self { index, files: files.to_vec(), owner_of, source }
    }

    /// The definitions with this owner and this name in some files, in order. The files must be in order too. A task
    /// parses only those of them that show the evidence.
    pub fn among(&self, files: &[FileId], owner: &str, name: &str, evidence: Evidence) -> Vec<DefinitionId> {
        match &self.source {
            DefinitionSource::Words { names, tables } => {
                self.read_from(tables, &names.narrow(self.index, files, name, evidence), owner, name)
            }
            DefinitionSource::Table(table) => {
                let mut found = in_files(table.with_hash(hash_name(owner, name)), files);
                // Different names can have the same hash.
                found.retain(|&id| self.index.definition_name(id) == name);
                found
            }
        }
    }

    /// The definitions with this name that are members of the type `owner`, in any file, unless there are very many.
    pub fn anywhere(&self, owner: &str, name: &str) -> Vec<DefinitionId> {
        match &self.source {
            DefinitionSource::Words { names, tables } => {
                let declaring = names.narrow(self.index, &self.files, name, Evidence::Declaration);
                let candidates = names.narrow(self.index, &declaring, owner, Evidence::Mention);
                if candidates.len() > MOST_DEFINITIONS_OF_A_NAME {
                    Vec::new()
                } else {
                    self.read_from(tables, &candidates, owner, name)
                }
            }
            DefinitionSource::Table(table) => {
                let candidates = table.with_hash(hash_name(owner, name));
                if candidates.len() > MOST_DEFINITIONS_OF_A_NAME {
                    return Vec::new();
                }
                let ids = candidates.iter().map(|candidate| candidate.id);
                ids.filter(|&id| self.index.definition_name(id) == name).collect()
            }
        }
    }

    fn read_from(
        &self,
        tables: &PerFile<DefinitionTable>,
        files: &[FileId],
        owner: &str,
        name: &str,
    ) -> Vec<DefinitionId> {
        let mut found = Vec::new();
        for &file in files {
            let table = tables.get_or_make(file, || {
                let mut definitions = hash_definitions(self.index, &[file], self.owner_of);
                definitions.sort_unstable();
                DefinitionTable::new(definitions)
            });
            found.extend(table.with_hash(hash_name(owner, name)).iter().map(|candidate| candidate.id));
        }
        found.retain(|&id| self.index.definition_name(id) == name);
        found
    }
}

impl DefinitionTable {
    fn new(sorted: Vec<HashedDefinition>) -> Self {
        let bucket_bits = (sorted.len() / DEFINITIONS_PER_BUCKET + FEWEST_BUCKETS).ilog2();
        let bucket_count = 1 << bucket_bits;
        let bucket_shift = u32::BITS - bucket_bits;

        // Each bucket's size is counted in the slot after its own, so that the prefix sums are the starts.
        let mut bucket_starts = vec![0; bucket_count + 1];
        for definition in &sorted {
            let bucket = (definition.hash >> bucket_shift) as usize;
            bucket_starts[bucket + 1] += 1;
        }
        for bucket in 0..bucket_count {
            bucket_starts[bucket + 1] += bucket_starts[bucket];
        }
        Self { sorted, bucket_starts, bucket_shift }
    }

    fn with_hash(&self, hash: u32) -> &[HashedDefinition] {
        let bucket = (hash >> self.bucket_shift) as usize;
        let in_bucket = &self.sorted[self.bucket_starts[bucket] as usize..self.bucket_starts[bucket + 1] as usize];
        let start = in_bucket.partition_point(|definition| definition.hash < hash);
        let end = in_bucket.partition_point(|definition| definition.hash <= hash);
        &in_bucket[start..end]
    }
}

/// Those of the definitions that are in one of the files. The shorter list is gone through, and the longer is searched.
fn in_files(definitions: &[HashedDefinition], files: &[FileId]) -> Vec<DefinitionId> {
    if definitions.len() <= files.len() {
        let ids = definitions.iter().map(|definition| definition.id);
        return ids.filter(|id| files.binary_search(&id.file).is_ok()).collect();
    }
    let mut found = Vec::new();
    for &file in files {
        let from_file = &definitions[definitions.partition_point(|definition| definition.id.file < file)..];
        found.extend(from_file.iter().map(|definition| definition.id).take_while(|id| id.file == file));
    }
    found
}

fn hash_definitions(index: &FileSet, files: &[FileId], owner_of: OwnerOf) -> Vec<HashedDefinition> {
    let mut hashed = Vec::new();
    for &file in files {
        let outline = index.outline(file);
        for (local, definition) in outline.definitions_with_ids() {
            if let Some(owner) = owner_of(outline, definition) {
                let hash = hash_name(owner, outline.str(definition.name));
                hashed.push(HashedDefinition { hash, id: DefinitionId { file, local } });
            }
        }
    }
    hashed
}

fn hash_name(owner: &str, name: &str) -> u32 {
    FxBuildHasher.hash_one((owner, name)) as u32
}
