//! One immutable part of an inverted index, which covers some of a tree's files.
//!
//! A segment is a hash table on disk. The top bits of a word's key choose a bucket, so a lookup is one small read. It is
//! laid out as follows, and the head and each bucket are followed by a checksum of eight bytes:
//!
//! | Part | Holds |
//! |---|---|
//! | Length | The bytes of the head, in eight bytes |
//! | Head | An rkyv archive of the files, and of where each bucket ends |
//! | Buckets | Postings of eight bytes: a word's key, its file's position in the head, and a value |

use std::borrow::Cow;

use rkyv::rancor::Failure;
use rkyv::{Archive, Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::inverted::FileWords;
use crate::index::cache::{CacheKey, StoredBytes};

/// A posting has two bytes for its file.
pub(super) const MOST_FILES_IN_SEGMENT: usize = 1 << 16;
/// The number of buckets is a power of two, so a bucket holds on average between this many postings and twice as many.
const POSTINGS_PER_BUCKET: usize = 64;
/// The length, a checksum and a posting each take one cell of this many bytes.
const CELL_BYTES: usize = 8;

type Cell = [u8; CELL_BYTES];

pub(super) struct Segment {
    head: SegmentHead,
    /// Each bucket's checksum starts from this, so that a bucket of another segment never passes for one of this.
    head_checksum: u64,
    buckets_offset: u64,
    bytes: StoredBytes,
}

#[derive(Archive, Serialize, Deserialize)]
struct SegmentHead {
    files: Vec<SegmentFile>,
    /// For each bucket, the number of cells up to its end, with its checksum.
    bucket_ends: Vec<u32>,
}

#[derive(Clone, Copy, Archive, Serialize, Deserialize)]
pub(super) struct SegmentFile {
    pub content_key: CacheKey,
    /// In words, with every repeat counted.
    pub length: u32,
}

/// The fact that a file of a segment holds a word.
#[derive(Clone, Copy)]
pub(super) struct SegmentPosting {
    /// A position in [`Segment::files`].
    pub file: u16,
    pub value: u16,
}

impl Segment {
    /// Reads the head. It gives `None` if that is damaged.
    pub fn open(bytes: StoredBytes) -> Option<Self> {
        let length_cell = bytes.read(0, CELL_BYTES as u64)?;
        let head_length = u64::from_le_bytes(*length_cell.first_chunk()?);
        let length_with_checksum = head_length.checked_add(CELL_BYTES as u64)?;
        let checked_head = bytes.read(CELL_BYTES as u64, length_with_checksum)?;
        let (archive, stored_checksum) = checked_head.split_last_chunk()?;
        let head_checksum = xxh3_64(archive);
        if head_checksum.to_le_bytes() != *stored_checksum {
            return None;
        }
        let head = rkyv::from_bytes::<SegmentHead, Failure>(archive).ok()?;
        Some(Self { head, head_checksum, buckets_offset: CELL_BYTES as u64 + length_with_checksum, bytes })
    }

    pub fn files(&self) -> &[SegmentFile] {
        &self.head.files
    }

    pub fn stored_bytes(&self) -> u64 {
        self.bytes.length()
    }

    /// The postings of a word, in the order of their files. It gives `None` if their bucket is damaged.
    pub fn postings_of(&self, key: u32) -> Option<Vec<SegmentPosting>> {
        let bucket = self.read_bucket(bucket_of(key, self.head.bucket_ends.len()))?;
        let (cells, _) = bucket.as_chunks::<CELL_BYTES>();
        let (_checksum, cells) = cells.split_last()?;
        let mut postings = Vec::new();
        for &cell in cells {
            let number = u64::from_le_bytes(cell);
            if number as u32 == key {
                postings.push(SegmentPosting { file: (number >> 32) as u16, value: (number >> 48) as u16 });
            }
        }
        Some(postings)
    }

    fn read_bucket(&self, bucket: usize) -> Option<Cow<'_, [u8]>> {
        let start = if bucket == 0 { 0 } else { u64::from(self.head.bucket_ends[bucket - 1]) };
        let cell_count = u64::from(self.head.bucket_ends[bucket]) - start;
        let bytes = self.bytes.read(self.buckets_offset + start * CELL_BYTES as u64, cell_count * CELL_BYTES as u64)?;
        let (postings, stored_checksum) = bytes.split_last_chunk()?;
        if bucket_checksum(self.head_checksum, bucket, postings) == *stored_checksum { Some(bytes) } else { None }
    }
}

/// The bytes of a segment of these files. The postings are put in their buckets by a counting sort, which keeps those
/// of each word in the order of the files.
pub(super) fn encode(content_keys: &[CacheKey], words_by_file: &[FileWords]) -> Vec<u8> {
    let posting_count: usize = words_by_file.iter().map(|file| file.words.len()).sum();
    let bucket_count = 1 << (posting_count / POSTINGS_PER_BUCKET).max(1).ilog2();

    // Each bucket has one cell for its checksum.
    let mut cell_counts = vec![1; bucket_count];
    for word in words_by_file.iter().flat_map(|file| &file.words) {
        cell_counts[bucket_of(word.key, bucket_count)] += 1;
    }
    let mut bucket_starts = Vec::with_capacity(bucket_count);
    let mut bucket_ends = Vec::with_capacity(bucket_count);
    let mut cell_count: u32 = 0;
    for count in cell_counts {
        bucket_starts.push(cell_count);
        cell_count += count;
        bucket_ends.push(cell_count);
    }

    let files = content_keys.iter().zip(words_by_file);
    let files = files.map(|(&content_key, words)| SegmentFile { content_key, length: words.length }).collect();
    let head = SegmentHead { files, bucket_ends };
    let archive = rkyv::to_bytes::<Failure>(&head).expect("two lists of numbers can be archived");
    let head_checksum = xxh3_64(&archive);
    let checked_head = [&(archive.len() as u64).to_le_bytes(), &archive[..], &head_checksum.to_le_bytes()].concat();

    let mut bytes = vec![0; checked_head.len() + cell_count as usize * CELL_BYTES];
    let (head_bytes, bucket_bytes) = bytes.split_at_mut(checked_head.len());
    head_bytes.copy_from_slice(&checked_head);
    let (cells, _) = bucket_bytes.as_chunks_mut::<CELL_BYTES>();
    fill_buckets(cells, bucket_starts.clone(), words_by_file);
    for (bucket, (&start, &end)) in bucket_starts.iter().zip(&head.bucket_ends).enumerate() {
        let last = end as usize - 1;
        cells[last] = bucket_checksum(head_checksum, bucket, cells[start as usize..last].as_flattened());
    }
    bytes
}

fn fill_buckets(cells: &mut [Cell], mut next_free_cells: Vec<u32>, words_by_file: &[FileWords]) {
    let bucket_count = next_free_cells.len();
    for (position, file) in words_by_file.iter().enumerate() {
        for word in &file.words {
            let next_free = &mut next_free_cells[bucket_of(word.key, bucket_count)];
            let number = u64::from(word.key) | ((position as u64) << 32) | (u64::from(word.value) << 48);
            cells[*next_free as usize] = number.to_le_bytes();
            *next_free += 1;
        }
    }
}

/// Keys are hashes, so scaling one to the number of buckets spreads them evenly.
fn bucket_of(key: u32, bucket_count: usize) -> usize {
    ((u64::from(key) * bucket_count as u64) >> 32) as usize
}

fn bucket_checksum(head_checksum: u64, bucket: usize, postings: &[u8]) -> Cell {
    (xxh3_64(postings) ^ xxh3_64_with_seed(&bucket.to_le_bytes(), head_checksum)).to_le_bytes()
}
