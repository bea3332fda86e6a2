//! The `codebale` command. It chooses the allocator, and leaves all else to `src/cli/`.

use std::alloc::{GlobalAlloc, Layout};
use std::process::ExitCode;
use std::ptr;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: ShrinkingMiMalloc = ShrinkingMiMalloc;

fn main() -> ExitCode {
    // tree-sitter is written in C, so the global allocator does not serve it.
    // SAFETY: these are one allocator's functions, and no thread or parser exists yet.
    unsafe { codebale::set_parser_allocator(mi_malloc, mi_calloc, mi_realloc, mi_free) };
    codebale::run_command_line()
}

/// mimalloc, except that an allocation which shrinks is moved. mimalloc itself keeps all of one that shrinks by less
/// than half, so `shrink_to_fit` would give nothing back from a list that grew by doubling.
struct ShrinkingMiMalloc;

// SAFETY: every allocation is mimalloc's, and the caller's promises are passed on to it.
unsafe impl GlobalAlloc for ShrinkingMiMalloc {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, allocation: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(allocation, layout) }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if new_size >= layout.size() {
            return unsafe { MiMalloc.realloc(old, layout, new_size) };
        }
        // SAFETY: the caller promises that the new size is valid with the old alignment, and both allocations have it.
        unsafe {
            let new = MiMalloc.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !new.is_null() {
                ptr::copy_nonoverlapping(old, new, new_size);
                MiMalloc.dealloc(old, layout);
            }
            new
        }
    }
}
