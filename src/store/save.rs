//! Writes a pack so that a run that stops at any moment leaves nothing that passes for whole, and so that no file
//! of anyone else's is touched.

use std::collections::BTreeSet;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::layout::OneEntryPerLine;
use super::{INDEX, MANIFEST, PENDING, check_name, lock, read_manifest};
use crate::manifest::hex;
use crate::source::{fingerprint, read_path};
use crate::{Error, Pack, Result, walk};

#[derive(Deserialize)]
struct OldManifest {
    chunks: Vec<OldChunk>,
}

#[derive(Deserialize)]
struct OldChunk {
    file: String,
}

impl Pack<'_> {
    /// Writes the chunks, `index.md` and `manifest.json` to a folder, in place of any pack that is there. Files that
    /// would not change are left alone. Gives the number of chunks that were written.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<usize> {
        let (folder, chunks) = (folder.as_ref(), &self.manifest().chunks);
        fs::create_dir_all(folder).map_err(Error::at(folder))?;
        let _only_writer = lock(folder, File::lock);
        let (ours, (index, manifest)) =
            rayon::join(|| own_files(folder), || rayon::join(|| self.index_page(), || self.manifest_json(folder)));
        let (ours, manifest) = (ours?, manifest?);

        let names: BTreeSet<&str> = chunks.iter().map(|chunk| chunk.file.as_str()).collect();
        let present: BTreeSet<_> =
            fs::read_dir(folder).map_err(Error::at(folder))?.flatten().map(|entry| entry.file_name()).collect();
        let is_foreign = |name: &&&str| present.contains(Path::new(name).as_os_str()) && !ours.contains(**name);
        if let Some(name) = names.iter().chain([&INDEX]).find(is_foreign) {
            return Err(Error::Invalid(format!(
                "{} was not written by codebale, and is left alone; choose another folder",
                folder.join(name).display()
            )));
        }

        let holds =
            |name: &str, hash: &str| read_path(&folder.join(name)).is_ok_and(|bytes| hex(fingerprint(&bytes)) == hash);
        let changed: Vec<usize> = self
            .plan
            .reading_order()
            .into_par_iter()
            .filter(|&at| !holds(&chunks[at].file, &chunks[at].hash))
            .collect();
        let pending = folder.join(PENDING);
        let list: String = names.iter().flat_map(|name| [*name, "\n"]).collect();
        append(&pending, &format!("\n{list}")).map_err(Error::at(&pending))?;

        // In a folder with other files, it would hide those from git too.
        if present
            .iter()
            .all(|name| name.to_str().is_some_and(|name| ours.contains(name) || [MANIFEST, PENDING].contains(&name)))
        {
            replace(&folder.join(".gitignore"), b"*\n")?;
        }
        changed
            .par_iter()
            .try_for_each(|&at| replace(&folder.join(&chunks[at].file), self.chunk(at + 1)?.as_bytes()))?;
        for stale in ours.iter().filter(|name| !names.contains(name.as_str()) && *name != INDEX) {
            remove(&folder.join(stale))?;
        }
        for (name, bytes) in [(INDEX, index.as_bytes()), (MANIFEST, &manifest)] {
            if !holds(name, &hex(fingerprint(bytes))) {
                // Half of either would be taken for someone else's file.
                let whole = folder.join(".codebale-new");
                replace(&whole, bytes)?;
                remove(&folder.join(name))?;
                fs::rename(&whole, folder.join(name)).map_err(Error::at(folder.join(name)))?;
            }
        }
        remove(&pending)?;
        Ok(changed.len())
    }

    fn manifest_json(&self, folder: &Path) -> Result<Vec<u8>> {
        let (root, folder) = (self.index.root(), folder.canonicalize().map_err(Error::at(folder))?);
        let way = pathdiff::diff_paths(root, &folder).unwrap_or_else(|| root.to_owned());
        let mut manifest = self.manifest().clone();
        if manifest.remote.is_none() {
            manifest.root = way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        }
        let mut json = serde_json::Serializer::with_formatter(Vec::new(), OneEntryPerLine::default());
        manifest.serialize(&mut json).expect("a manifest is valid JSON");
        Ok(json.into_inner())
    }
}

/// The files that earlier runs wrote, by the old manifest and by the list of a run that did not finish.
fn own_files(folder: &Path) -> Result<BTreeSet<String>> {
    let old: Option<OldManifest> = read_manifest(folder)?;
    let mut names: BTreeSet<String> = old.into_iter().flat_map(|old| old.chunks).map(|chunk| chunk.file).collect();
    names.iter().try_for_each(|name| check_name(folder, name))?;
    let pending = read_path(&folder.join(PENDING)).unwrap_or_default();
    names.extend(
        String::from_utf8_lossy(&pending).lines().filter(|name| check_name(folder, name).is_ok()).map(str::to_owned),
    );
    if read_path(&folder.join(INDEX)).is_ok_and(|index| walk::own::is_output(&String::from_utf8_lossy(&index))) {
        names.insert(INDEX.to_owned());
    }
    Ok(names)
}

fn append(path: &Path, text: &str) -> io::Result<()> {
    if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("this is not a regular file"));
    }
    OpenOptions::new().append(true).create(true).open(path)?.write_all(text.as_bytes())
}

/// Makes a new file, so that nothing is written through a link.
fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    remove(path)?;
    File::create_new(path).and_then(|mut file| file.write_all(bytes)).map_err(Error::at(path))
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::at(path)(cause)),
        _ => Ok(()),
    }
}
