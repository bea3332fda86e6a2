//! A file's patterns start from its own folder, and those of a flag from the tree that is read.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use gix_glob::wildmatch;

/// What a pattern in gitignore syntax means in the folder at the end of `descent`. It is `*` if it takes all of that
/// folder, no pattern if it takes none of it, and several where `**` can stand for more or less of the way.
pub fn rebased(pattern: &str, descent: &Path) -> Vec<String> {
    let (sign, glob) = pattern.split_at(usize::from(pattern.starts_with('!')));
    let (everything, name) = (vec![format!("{sign}*")], glob.trim_end_matches('/'));
    if descent.as_os_str().is_empty() || !name.contains('/') {
        return if descent.iter().any(|folder| matches(name, folder)) { everything } else { vec![pattern.to_owned()] };
    }
    let mut rests = BTreeSet::from([glob.trim_start_matches("./").trim_start_matches('/')]);
    for folder in descent {
        rests = rests.into_iter().flat_map(|rest| inside(rest, folder)).flatten().collect();
        if rests.contains("") || rests.contains("**") {
            return everything;
        }
    }
    rests.into_iter().map(|rest| format!("{sign}/{rest}")).collect()
}

/// What is left of a pattern once its first name has matched the folder, and once a leading `**` has.
fn inside<'a>(glob: &'a str, folder: &OsStr) -> [Option<&'a str>; 2] {
    let named = glob.trim_start_matches("**/");
    let (first, rest) = named.split_once('/').unwrap_or((named, ""));
    [matches(first, folder).then_some(rest), (named != glob).then_some(glob)]
}

fn matches(glob: &str, name: &OsStr) -> bool {
    wildmatch(glob.into(), name.as_encoded_bytes().into(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL)
}
