//! What to call a tree. Its folder's name will not do: the same files must give the same chunks wherever they are.

use super::{Index, common_folder, name_of};

const LONGEST_NAME: usize = 40;

impl Index {
    /// The project's name: from its package manifest, or else the folder that holds all its files.
    pub fn name(&self) -> String {
        let declared =
            [("pyproject.toml", "name"), ("Cargo.toml", "name"), ("package.json", "\"name\""), ("go.mod", "module ")];
        let declared = declared.iter().find_map(|(path, key)| {
            let text = self.text(self.file(self.find(path)?)).ok()?;
            let value = text.lines().find_map(|line| {
                line.trim_start()
                    .strip_prefix(key)
                    .filter(|rest| key.ends_with(' ') || rest.trim_start().starts_with(['=', ':']))
            })?;
            Some(value.trim_start_matches([' ', '=', ':', '"', '\'']).split(['"', '\'']).next()?.trim().to_owned())
        });
        let is_plain = |name: &String| {
            (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || "-_.@/".contains(c))
        };
        let folder = || Some(name_of(common_folder(self.files.iter().map(|file| file.path()))).to_owned());
        declared
            .filter(is_plain)
            .or_else(|| folder().filter(|name| is_plain(name) && name != "src"))
            .unwrap_or_else(|| "codebase".to_owned())
    }
}
