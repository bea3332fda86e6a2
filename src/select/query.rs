//! What a task in plain words wants.

use super::{Form, Want, Wishlist};
use crate::{Error, Index, Result, search};

pub(super) fn add(wishlist: &mut Wishlist, index: &Index, query: &str) -> Result<()> {
    let ranked = search::rank(index, query)?;
    if ranked.is_empty() && wishlist.wants.is_empty() {
        return Err(Error::Invalid("nothing in the tree matches the query; try other words, or `codebale map`".into()));
    }
    wishlist.wants.extend(ranked.iter().map(|found| Want {
        file: found.file,
        lines: found.lines,
        definition: found.definition,
        form: Form::Whole,
    }));
    wishlist.purposes.push("the code that best matches a query".into());
    wishlist.uses_percent = wishlist.uses_percent.max(2);
    Ok(())
}
