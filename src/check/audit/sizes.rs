//! How many tokens and tools each file and folder holds.

use std::collections::BTreeMap;

use super::Size;
use crate::base::paths::folders_above;
use crate::index::{IndexedFile, TreeIndex};

/// The size of each file, in the order of the index.
pub(super) fn of_files(index: &TreeIndex) -> Vec<Size> {
    index.files_without_generated_bulk().into_iter().map(|id| of_file(index.file(id))).collect()
}

/// The size of each folder with all that is under it, sorted by path.
pub(super) fn of_folders(file_sizes: &[Size]) -> Vec<Size> {
    let mut by_path: BTreeMap<&str, Size> = BTreeMap::new();
    for file in file_sizes {
        for path in folders_above(&file.path) {
            let folder = by_path.entry(path).or_insert_with(|| Size { path: path.to_owned(), ..Size::default() });
            folder.tokens += file.tokens;
            folder.tools += file.tools;
        }
    }
    by_path.into_values().collect()
}

fn of_file(file: &IndexedFile) -> Size {
    let outline = file.outline();
    let tokens = outline.tokens(outline.lines()) as usize;
    let tools = outline.definitions.iter().filter(|definition| definition.is_tool).count();
    Size { path: file.path().to_owned(), tokens, tools }
}
