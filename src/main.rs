//! The `codebale` command.

mod cli;

use std::io;
use std::process::ExitCode;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // SAFETY: these are one allocator's functions, and no thread or parser exists yet.
    unsafe { codebale::set_parser_allocator(mi_malloc, mi_calloc, mi_realloc, mi_free) };
    cli::run().unwrap_or_else(|error| {
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        cli::terminal::error(format_args!("{error:#}"));
        ExitCode::from(2)
    })
}
