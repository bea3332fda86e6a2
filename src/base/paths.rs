//! Paths as the index spells them: relative to the root, with `/` between names. The root itself is the empty path.

const PROSE_ENDINGS: [&str; 6] = [".adoc", ".markdown", ".md", ".mdx", ".rst", ".txt"];

/// The folder that directly holds a path.
pub(crate) fn folder_of(path: &str) -> &str {
    match path.rsplit_once('/') {
        Some((folder, _)) => folder,
        None => "",
    }
}

/// The last name in a path.
pub(crate) fn name_of(path: &str) -> &str {
    match path.bytes().rposition(|byte| byte == b'/') {
        Some(slash) => &path[slash + 1..],
        None => path,
    }
}

/// What follows the last dot of the file's name, or nothing.
pub(crate) fn extension_of(path: &str) -> &str {
    match path.bytes().rposition(|byte| matches!(byte, b'.' | b'/')) {
        Some(last_mark) if path.as_bytes()[last_mark] == b'.' => &path[last_mark + 1..],
        _ => "",
    }
}

/// The folders that hold a path, nearest first and the root last.
pub(crate) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| parent_of(folder))
}

/// The root has no parent.
fn parent_of(folder: &str) -> Option<&str> {
    if folder.is_empty() { None } else { Some(folder_of(folder)) }
}

/// The deepest folder that holds all these paths.
pub(crate) fn common_folder<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let Some(first) = paths.clone().next() else { return "" };
    for folder in folders_above(first) {
        if paths.clone().all(|path| starts_with_folder(path, folder)) {
            return folder;
        }
    }
    ""
}

fn starts_with_folder(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// The folder of a path, cut to at most this many names. For `a/b/c/d.rs` and a depth of 2, it is `a/b`.
pub(crate) fn folder_to_depth(path: &str, depth: usize) -> &str {
    match path.match_indices('/').take(depth).last() {
        Some((slash, _)) => &path[..slash],
        None => "",
    }
}

/// Whether a file is written in sentences.
pub(crate) fn is_prose(path: &str) -> bool {
    PROSE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Whether a name, an extension or a word of a path is in a list, in any case.
pub(crate) fn is_listed(word: &str, list: &[&str]) -> bool {
    list.iter().any(|listed| listed.eq_ignore_ascii_case(word))
}
