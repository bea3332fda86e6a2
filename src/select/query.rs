//! What a task in plain words wants.

use super::{Form, Want, Wishlist};
use crate::search::{self, Ranked};
use crate::{Error, Index, Result, source};

/// About what showing one more piece costs beside its code: the mark of a gap, a header and an import.
const FRAME_TOKENS: u32 = 30;
/// A piece of up to this size never counts as large.
const USUAL_TOKENS: f32 = 250.0;

const LONGEST_QUOTED: usize = 120;

pub(super) fn add(wishlist: &mut Wishlist, index: &Index, query: &str) -> Result<()> {
    let mut ranked = search::rank(index, query)?;
    let named = search::named(index, query, &ranked);
    if ranked.is_empty() && named.is_empty() && wishlist.wants.is_empty() {
        return Err(Error::Invalid("nothing in the tree matches the query; try other words, or `codebale map`".into()));
    }
    let absent = search::absent_words(index, query)?;
    if !absent.is_empty() {
        wishlist.warnings.push(format!("no file holds these words of the query: {}", absent.join(", ")));
    }

    let cost = |found: &Ranked| ((index.outline(found.file).tokens(found.lines) + FRAME_TOKENS) as f32).ln();
    if let Some(best) = ranked.first().copied() {
        // A piece that is larger than the best match must be that much likelier, or it is padding.
        let (floor, usual_cost) = (best.score - search::reach(query), cost(&best).max(USUAL_TOKENS.ln()));
        ranked.retain(|found| found.score - (cost(found) - usual_cost).max(0.0) >= floor);
    }
    // The best match leads whatever its size, if only as a signature. After it, a budget holds the most of what is
    // needed when it is filled by odds per token.
    let rest = ranked.get_mut(1..).unwrap_or_default();
    rest.sort_by(|a, b| (b.score - cost(b)).total_cmp(&(a.score - cost(a))));
    wishlist.wants.extend(named.iter().chain(&ranked).enumerate().map(|(place, found)| {
        let is_all = |&at: &u32| index.outline(found.file).definitions[at as usize].lines == found.lines;
        let form = if place <= named.len() { Form::Flexible } else { Form::Whole };
        Want { file: found.file, lines: found.lines, definition: found.definition.filter(is_all), form }
    }));
    // A long report would cost more than it says, in every chunk.
    let quoted =
        (query.trim().len() <= LONGEST_QUOTED).then(|| format!("{:?}", source::redact("", query.trim().to_owned()).0));
    wishlist.purposes.push(format!("the code that best matches {}", quoted.as_deref().unwrap_or("a query")));
    wishlist.uses_percent = wishlist.uses_percent.max(2);
    Ok(())
}
