//! A saved pack that has been opened for reading.

use std::path::{Path, PathBuf};

use super::fault::{Fault, FileFault};
use super::feed::{Feed, Reply};
use super::lock::FolderLock;
use super::source_tree::SourceTree;
use super::{chunk_file, feed, manifest_file, verify};
use crate::base::error::{Error, Result};
use crate::base::tokens::Encoding;
use crate::input::walk::own::PENDING;
use crate::pack::manifest::{ChunkEntry, Manifest};

/// A pack that was written to a folder.
pub struct Stored {
    folder: PathBuf,
    manifest: Manifest,
}

impl Stored {
    /// Reads the manifest in a folder. It refuses a pack that was not finished, or that codebale did not write.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref().to_owned();
        let _lock = FolderLock::shared(&folder);
        if folder.join(PENDING).exists() {
            return Err(Error::UnfinishedPack(folder));
        }
        let Some(mut manifest) = manifest_file::read::<Manifest>(&folder)? else {
            return Err(Error::NoPack(folder));
        };
        manifest_file::check_paths(&folder, &manifest)?;
        // The manifest has the way to a tokenizer from its own folder.
        if let Encoding::File(tokenizer) = manifest.encoding {
            manifest.encoding = Encoding::File(tokenizer.at(&folder.join(tokenizer.path())));
        }
        Ok(Self { folder, manifest })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The text of the chunk with this number, counted from 1. It refuses a chunk that is not as it was written.
    pub fn chunk(&self, number: usize) -> Result<String> {
        let entry = self.entry(number)?;
        match chunk_file::read(&self.folder, &self.manifest, entry) {
            Ok(text) => Ok(text),
            Err(fault) => Err(Error::DamagedChunk { path: self.folder.join(&entry.file), fault: fault.to_string() }),
        }
    }

    /// How the sources of the chunk with this number have changed since it was packed.
    pub fn changes(&self, number: usize) -> Result<Vec<Fault>> {
        let entry = self.entry(number)?;
        let sources = SourceTree::new(&self.folder, &self.manifest);
        Ok(sources.current_hashes(std::slice::from_ref(entry)).changes_in(entry))
    }

    /// Recounts every chunk, and compares it with the manifest and with the sources. A good pack has no faults.
    pub fn verify(&self) -> Vec<FileFault> {
        let _lock = FolderLock::shared(&self.folder);
        verify::faults_of_pack(&self.folder, &self.manifest)
    }

    /// Runs a command on each chunk, and gives the replies in the chunks' order. `on_reply` is called with each
    /// chunk's number and reply as soon as there is one.
    ///
    /// `program` is the file to run for the command's first word. Replies are kept under the command as it was
    /// written, so they are still found after the program has moved.
    ///
    /// A command that fails does not stop the others. One that cannot be started does.
    pub fn feed(&self, program: &Path, feed: &Feed, on_reply: impl Fn(usize, &Reply) + Sync) -> Result<Vec<Reply>> {
        feed::feed_chunks(self, program, feed, &on_reply)
    }

    fn entry(&self, number: usize) -> Result<&ChunkEntry> {
        let chunks = &self.manifest.chunks;
        if number == 0 || number > chunks.len() {
            return Err(Error::NoSuchChunk { number, count: chunks.len() });
        }
        Ok(&chunks[number - 1])
    }
}
