//! Gives each parse an arena, so that an allocation only moves a pointer and a tree is freed without being walked.
//!
//! tree-sitter has one allocator for the whole process, so a library cannot replace it unasked. Until the program calls
//! [`set_parser_allocator`], there are no arenas. From then on, tree-sitter calls the four functions at the end of this
//! file. They use the arena that the thread is [inside](Arena::enter), and otherwise the program's allocator.

use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::OnceLock;

use tree_sitter::Allocator;

/// The program's allocator.
static HEAP: OnceLock<Allocator> = OnceLock::new();

thread_local! {
    /// The arena that this thread is inside.
    static CURRENT: Cell<Option<NonNull<Arena>>> = const { Cell::new(None) };
}

/// An arena is measured in words. tree-sitter stores nothing that needs a stricter alignment than theirs.
type Word = u64;

/// An arena grows by blocks of this many words. They are small and alike, so that the next parse gets the same memory
/// back from the heap while it is still in the processor's cache. Blocks that double in size, as bumpalo's do, took a
/// third more memory for a whole pack.
const BLOCK_WORDS: usize = 4 << 10;

/// Gives the parsers another allocator, and lets them use arenas. The command line does this for speed.
///
/// # Safety
///
/// The four functions must behave as C's do and belong together. Call this before any other thread starts, and
/// before anything else in the process has used tree-sitter.
pub unsafe fn set_parser_allocator(
    malloc: unsafe extern "C" fn(usize) -> *mut c_void,
    calloc: unsafe extern "C" fn(usize, usize) -> *mut c_void,
    realloc: unsafe extern "C" fn(*mut c_void, usize) -> *mut c_void,
    free: unsafe extern "C" fn(*mut c_void),
) {
    HEAP.get_or_init(|| Allocator { malloc, calloc, realloc, free });
    let hooks = Allocator { malloc: malloc_hook, calloc: calloc_hook, realloc: realloc_hook, free: free_hook };
    // SAFETY: the caller promises what tree-sitter asks.
    unsafe { tree_sitter::set_allocator(Some(hooks)) }
}

/// Memory that is given back all at once, when this is dropped.
#[derive(Default)]
pub(super) struct Arena {
    /// Only the blocks' capacity is used, through pointers.
    blocks: RefCell<Vec<Vec<Word>>>,
    total_words: Cell<usize>,
    /// The part of the last block that is still free.
    free_start: Cell<*mut Word>,
    free_words: Cell<usize>,
}

// SAFETY: its only pointer leads into the blocks that it owns.
unsafe impl Send for Arena {}

impl Arena {
    /// Gives nothing if the program has not called [`set_parser_allocator`].
    pub fn new() -> Option<Self> {
        HEAP.get()?;
        Some(Self::default())
    }

    /// The bytes that it has taken. What tree-sitter frees is not used again, so this only grows.
    pub fn size(&self) -> usize {
        self.total_words.get() * size_of::<Word>()
    }

    /// Runs `work`, during which all that tree-sitter allocates on this thread is in the arena.
    ///
    /// # Safety
    ///
    /// `work` must use no tree-sitter object that was allocated before it. An object that it leaves behind may only be
    /// read, for as long as the arena lives, and must never be dropped.
    pub unsafe fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        CURRENT.set(Some(NonNull::from(self)));
        let _leave = LeaveOnDrop;
        work()
    }

    /// Room for this many bytes. The word before it holds their number, which `realloc` needs.
    #[inline]
    fn allocate(&self, bytes: usize) -> *mut c_void {
        let words = 1 + bytes.div_ceil(size_of::<Word>());
        if words > self.free_words.get() {
            self.add_block(words.max(BLOCK_WORDS));
        }
        let start = self.free_start.get();
        self.free_words.set(self.free_words.get() - words);
        // SAFETY: the last block has this many free words from `start` on.
        unsafe {
            self.free_start.set(start.add(words));
            start.write(bytes as Word);
            start.add(1).cast()
        }
    }

    #[cold]
    fn add_block(&self, words: usize) {
        let mut block = Vec::with_capacity(words);
        self.free_start.set(block.as_mut_ptr());
        self.free_words.set(words);
        self.total_words.set(self.total_words.get() + words);
        self.blocks.borrow_mut().push(block);
    }
}

/// Leaves the arena even if the work panics.
struct LeaveOnDrop;

impl Drop for LeaveOnDrop {
    fn drop(&mut self) {
        CURRENT.set(None);
    }
}

fn heap() -> &'static Allocator {
    HEAP.get().expect("the allocator is stored before the hooks are installed")
}

unsafe extern "C" fn malloc_hook(size: usize) -> *mut c_void {
    match CURRENT.get() {
        // SAFETY: `Arena::enter` borrows the arena for as long as it is current.
        Some(arena) => unsafe { arena.as_ref() }.allocate(size),
        // SAFETY: it is C's `malloc`.
        None => unsafe { (heap().malloc)(size) },
    }
}

unsafe extern "C" fn calloc_hook(count: usize, size: usize) -> *mut c_void {
    if CURRENT.get().is_none() {
        // SAFETY: it is C's `calloc`.
        return unsafe { (heap().calloc)(count, size) };
    }
    let bytes = count.saturating_mul(size);
    // SAFETY: the new allocation has this many bytes.
    unsafe {
        let allocation = malloc_hook(bytes);
        allocation.write_bytes(0, bytes);
        allocation
    }
}

unsafe extern "C" fn realloc_hook(old: *mut c_void, size: usize) -> *mut c_void {
    if CURRENT.get().is_none() {
        // SAFETY: outside an arena, tree-sitter resizes only what the heap gave it.
        return unsafe { (heap().realloc)(old, size) };
    }
    // SAFETY: inside an arena, tree-sitter resizes only what the arena gave it, and that has its size before it.
    unsafe {
        let new = malloc_hook(size);
        if !old.is_null() {
            let old_size = old.cast::<Word>().sub(1).read() as usize;
            ptr::copy_nonoverlapping(old.cast::<u8>(), new.cast(), old_size.min(size));
        }
        new
    }
}

unsafe extern "C" fn free_hook(allocation: *mut c_void) {
    if CURRENT.get().is_none() {
        // SAFETY: outside an arena, tree-sitter frees only what the heap gave it.
        unsafe { (heap().free)(allocation) }
    }
}
