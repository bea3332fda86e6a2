//! `manifest.json` as a file: writing its bytes, reading it back, and checking the paths that it names.
//!
//! A manifest decides which files are read and deleted, and anybody can edit one. So no path in it is trusted.

use std::fs;
use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::manifest_layout::OneEntryPerLine;
use crate::base::error::{Error, Output, Result};
use crate::base::files::GENERATOR;
use crate::base::tokens::Encoding;
use crate::input::walk::own::{self, MANIFEST};
use crate::pack::RenderedPack;
use crate::pack::manifest::{Manifest, VERSION};

const CHUNK_EXTENSIONS: [&str; 3] = ["md", "xml", "json"];

/// The fields that every version of the manifest has.
#[derive(Deserialize)]
struct ManifestHeader {
    generator: String,
    version: u32,
}

/// The bytes of a pack's manifest, for saving in `folder`, which must exist.
pub(super) fn to_json(pack: &RenderedPack<'_>, folder: &Path) -> Result<Vec<u8>> {
    let real_folder = dunce::canonicalize(folder).map_err(Error::at(folder))?;
    let mut manifest = pack.manifest().clone();
    // The clone of a remote repository is deleted after the run, so there is no root to point to.
    if manifest.remote.is_none() {
        manifest.root = way_to(&real_folder, pack.index.root());
    }
    if let Encoding::File(tokenizer) = manifest.encoding {
        let file = std::path::absolute(tokenizer.path()).map_err(Error::at(tokenizer.path()))?;
        let real_file = dunce::canonicalize(&file).unwrap_or(file);
        manifest.encoding = Encoding::File(tokenizer.at(Path::new(&way_to(&real_folder, &real_file))));
    }
    let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), OneEntryPerLine::default());
    manifest.serialize(&mut serializer).expect("a manifest is valid JSON");
    Ok(serializer.into_inner())
}

/// The path is relative where it can be, so that a pack still finds its sources after the project has moved.
fn way_to(folder: &Path, target: &Path) -> String {
    let way = pathdiff::diff_paths(target, folder).unwrap_or_else(|| target.to_owned());
    way.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// Those fields of the folder's manifest that `T` has. It gives nothing if the folder has no manifest.
pub(super) fn read<T: DeserializeOwned>(folder: &Path) -> Result<Option<T>> {
    let path = folder.join(MANIFEST);
    if path.symlink_metadata().is_err() {
        return Ok(None);
    }
    if !path.is_file() {
        return Err(Error::NotOurs { path, output: Output::Pack });
    }
    let bytes = fs::read(&path).map_err(Error::at(&path))?;
    // Decoding drops the byte order mark that an editor may have added.
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    check_header(&path, &text)?;
    match serde_json::from_str(&text) {
        Ok(manifest) => Ok(Some(manifest)),
        Err(cause) => Err(damaged(path, &cause)),
    }
}

/// Refuses a manifest that another program wrote, or a later version of codebale.
fn check_header(path: &Path, text: &str) -> Result<()> {
    let path = path.to_owned();
    let header: ManifestHeader = match serde_json::from_str(text) {
        Ok(header) => header,
        Err(cause) if own::is_output(text) => return Err(damaged(path, &cause)),
        Err(_) => return Err(Error::NotOurs { path, output: Output::Pack }),
    };
    if header.generator != GENERATOR {
        return Err(Error::NotOurs { path, output: Output::Pack });
    }
    if header.version > VERSION {
        let problem = format!("is of version {}, which needs a newer codebale", header.version);
        return Err(Error::InvalidFile { path, problem });
    }
    Ok(())
}

fn damaged(path: PathBuf, cause: &serde_json::Error) -> Error {
    Error::InvalidFile { path, problem: format!("is damaged ({cause}); delete the pack's folder and pack again") }
}

/// Refuses a manifest that names a chunk outside the pack's folder, or a source outside the packed tree.
pub(super) fn check_paths(folder: &Path, manifest: &Manifest) -> Result<()> {
    for chunk in &manifest.chunks {
        check_chunk_name(folder, &chunk.file)?;
    }
    for part in manifest.chunks.iter().flat_map(|chunk| &chunk.parts) {
        if !stays_in_tree(&part.path) {
            return Err(bad_path(folder, &part.path, "outside the packed tree"));
        }
    }
    Ok(())
}

pub(super) fn check_chunk_name(folder: &Path, name: &str) -> Result<()> {
    if !is_chunk_name(name) {
        return Err(bad_path(folder, name, "not a chunk in that folder"));
    }
    Ok(())
}

/// Whether a name has the form of `001-src-app.md`. Such a name cannot lead out of its folder.
pub(super) fn is_chunk_name(name: &str) -> bool {
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    CHUNK_EXTENSIONS.contains(&extension)
        && stem.starts_with(|first: char| first.is_ascii_digit())
        && stem.chars().all(|character| character.is_alphanumeric() || character == '-')
}

fn stays_in_tree(path: &str) -> bool {
    Path::new(path).components().all(|component| matches!(component, Component::Normal(_)))
}

fn bad_path(folder: &Path, named: &str, objection: &str) -> Error {
    let problem = format!("has a manifest that names {named:?}, which is {objection}");
    Error::InvalidFile { path: folder.to_owned(), problem }
}
