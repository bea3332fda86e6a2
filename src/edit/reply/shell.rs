//! Finds the files that the commands in a shell's block would change.
//!
//! Nothing in a reply is run. If one of its edits is written as a command, to make only the others would apply half of it.

use super::label::PathFinder;
use crate::base::paths::name_of;

/// The files that these lines write, change, move or remove. Those of the user's own set-up, such as `.env`, a lock
/// file or a file outside the tree, are not among them.
pub(super) fn files_changed_by(lines: &[&str], paths: PathFinder<'_>) -> Vec<String> {
    let mut changed = Vec::new();
    for command in lines.iter().flat_map(|line| line.split("&&")) {
        let command = command.trim().trim_start_matches("$ ");
        let words: Vec<&str> = command.split_whitespace().collect();
        let mut named = paths.mentioned_in(command);
        named.retain(|path| !path.starts_with(['/', '~']) && !name_of(path).starts_with('.'));
        match words[..] {
            ["cat" | "tee", ..] if command.contains("<<") => {} // Any file that it names is written.
            ["echo" | "printf", .., target] if command.contains(">>") => named.retain(|path| path == target),
            ["sed", option, ..] if option.starts_with("-i") => named.retain(|path| (paths.is_file)(path)),
            ["git", "mv", path, _] => named = vec![path.to_owned()],
            ["git", "rm", ..] | ["mv" | "rm", ..] if !command.contains("--cached") => {
                named.retain(|path| paths.is_source_file(path));
            }
            _ => continue,
        }
        changed.extend(named.into_iter().map(|path| path.trim_start_matches("./").to_owned()));
    }
    changed
}
