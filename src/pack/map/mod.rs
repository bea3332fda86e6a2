//! An overview of a tree for someone who is new to it, within a budget.
//!
//! A map says what the project is (`description`), what its `folders` hold, where it starts (`entry_points`), and which
//! `definitions` carry its design. Each of the first three has a share of the budget, and a binary search finds how many
//! definitions have room in the rest. A map for a query or a focus is mostly definitions, and starts with them.

mod definitions;
mod description;
mod entry_points;
mod folders;
mod readme;

use self::folders::FolderTree;
use crate::base::error::{Error, Limit, Result};
use crate::index::TreeIndex;
use crate::pack::render::{self, MapContents, MappedDefinition};
use crate::pack::request::{MapRequest, Request};

/// The budget of a map unless the request has one.
pub const MAP_BUDGET: usize = 5_000;
/// The share of the budget for what the README says, and the most tokens that this may have.
const DESCRIPTION_PERCENT: usize = 8;
const MOST_DESCRIPTION_TOKENS: usize = 300;
const ENTRY_POINTS_PERCENT: usize = 8;
/// The share of the budget that is kept for the folders.
const FOLDERS_PERCENT: usize = 48;
const FOLDERS_PERCENT_FOR_TASK: usize = 15;
/// Each try at fitting the folders gives them this percentage of the room of the try before.
const FOLDERS_PERCENT_ON_RETRY: usize = 90;

/// What the project is, its parts and its most important signatures, as seen from the request's query and focus if it
/// has them.
pub fn map(index: &TreeIndex, request: &MapRequest) -> Result<String> {
    // A request for a pack knows how to convert between the model's tokens and counted ones.
    let scale = Request { model: request.model.clone(), ..Request::default() };
    let given = request.budget.unwrap_or(MAP_BUDGET);
    let budget = scale.counted(given);

    let is_for_task = request.query.is_some() || !request.focus.is_empty();
    let ranked = definitions::ranked(index, request, budget)?;
    let project = index.name();
    let mut contents =
        MapContents { project: &project, is_for_task, interface: request.interface, ..MapContents::default() };
    let frame_tokens = render::map(index, &contents).tokens;
    if frame_tokens > budget {
        return Err(Error::LimitTooSmall { limit: Limit::Budget, given, smallest: scale.uncounted(frame_tokens) });
    }

    let room = budget - frame_tokens;
    if !is_for_task {
        let description_room = (room * DESCRIPTION_PERCENT / 100).min(MOST_DESCRIPTION_TOKENS);
        contents.description = description::of_project(index, description_room)?;
        contents.entry_points = entry_points::within(index, room * ENTRY_POINTS_PERCENT / 100)?;
    }
    let folders = FolderTree::new(index)?;
    let folders_room = room * if is_for_task { FOLDERS_PERCENT_FOR_TASK } else { FOLDERS_PERCENT } / 100;
    add_folders(index, &mut contents, &folders, folders_room, budget)?;
    add_definitions(index, &mut contents, &ranked, budget);
    // The folders also get whatever the definitions leave unused.
    if contents.definitions.len() == ranked.len() {
        add_folders(index, &mut contents, &folders, room, budget)?;
    }
    Ok(render::map(index, &contents).text)
}

/// Describes the folders in `room` tokens, or in as much less as keeps the map within the budget.
fn add_folders(
    index: &TreeIndex,
    contents: &mut MapContents<'_>,
    folders: &FolderTree<'_>,
    mut room: usize,
    budget: usize,
) -> Result<()> {
    loop {
        contents.folders = folders.describe(room)?;
        let tokens = render::map(index, contents).tokens;
        if tokens <= budget || room == 0 {
            return Ok(());
        }
        room = room.saturating_sub(tokens - budget).min(room * FOLDERS_PERCENT_ON_RETRY / 100);
    }
}

/// Adds as many of the best definitions as the budget has room for.
fn add_definitions<'a>(
    index: &TreeIndex,
    contents: &mut MapContents<'a>,
    ranked: &'a [MappedDefinition],
    budget: usize,
) {
    // The counts start at 1, so the number of counts that fit is also the largest of them.
    let counts: Vec<usize> = (1..=ranked.len()).collect();
    let count = counts.partition_point(|&count| {
        contents.definitions = &ranked[..count];
        render::map(index, contents).tokens <= budget
    });
    contents.definitions = &ranked[..count];
}
