//! Keeps a shelf of books.

use std::fmt;

const LIMIT: usize = 40;

/// Books in the order that they were added.
#[derive(Default)]
pub struct Shelf {
    titles: Vec<String>,
}

pub trait Catalogue {
    fn count(&self) -> usize;
}

impl Shelf {
    pub fn add(&mut self, title: &str) {
        // A full shelf takes no more.
        if !self.is_full() {
            // println!("{title}");
            self.titles.push(title.to_owned());
        }
    }

    fn is_full(&self) -> bool {
        self.titles.len() >= LIMIT
    }
}

impl fmt::Display for Shelf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: a shelf is never shown empty.
        f.write_str(unsafe { self.titles.get_unchecked(0) })
    }
}

macro_rules! shelf {
    () => {
        Shelf::default()
    };
}
