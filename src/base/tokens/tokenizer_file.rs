//! A model's own tokenizer, from a `tokenizer.json` in Hugging Face's format.
//!
//! An [`Encoding`](super::Encoding) is copied freely, so a [`Tokenizer`] is only a reference to what the process has
//! loaded. That is kept until the process ends, once for each file and content.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{fmt, fs};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::hugging_face::Engine;
use crate::base::error::{Error, Result};
use crate::base::files::{fingerprint, hex};

/// A tokenizer that was read from a file. Two are equal if their files had the same bytes.
#[derive(Clone, Copy)]
pub struct Tokenizer(&'static TokenizerFile);

struct TokenizerFile {
    path: PathBuf,
    hash: String,
    /// A manifest only names its tokenizer, and most commands that open one count nothing. So this is made on first use.
    engine: OnceLock<Engine>,
}

/// How a manifest names a tokenizer.
#[derive(Serialize, Deserialize)]
struct Record<'a> {
    tokenizer: Cow<'a, str>,
    hash: Cow<'a, str>,
}

impl Tokenizer {
    /// Reads a `tokenizer.json`. It fails without the Cargo feature `tokenizers`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read(path)?;
        let tokenizer = Self::known(path, &hex(fingerprint(&bytes)));
        tokenizer.engine_from(&bytes)?;
        Ok(tokenizer)
    }

    /// The file, as it was named.
    pub fn path(self) -> &'static Path {
        &self.0.path
    }

    /// The same tokenizer under another name for its file.
    pub(crate) fn at(self, path: &Path) -> Self {
        Self::known(path, &self.0.hash)
    }

    /// Fails unless the tokenizer is loaded already, or its file still has the same bytes.
    pub(crate) fn load(self) -> Result<()> {
        self.engine()?;
        Ok(())
    }

    /// A tokenizer that cannot be loaded, or that refuses the text, gives a token for each byte, which is never too few.
    pub(super) fn count(self, text: &str) -> usize {
        self.engine().ok().and_then(|engine| engine.count(text)).unwrap_or(text.len())
    }

    fn known(path: &Path, hash: &str) -> Self {
        static FILES: Mutex<Vec<&TokenizerFile>> = Mutex::new(Vec::new());
        let mut files = FILES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = files.iter().find(|file| file.path == path && file.hash == hash) {
            return Self(file);
        }
        let file = TokenizerFile { path: path.to_owned(), hash: hash.to_owned(), engine: OnceLock::new() };
        let file = Box::leak(Box::new(file));
        files.push(file);
        Self(file)
    }

    fn engine(self) -> Result<&'static Engine> {
        if let Some(engine) = self.0.engine.get() {
            return Ok(engine);
        }
        let bytes = read(self.path())?;
        if hex(fingerprint(&bytes)) != self.0.hash {
            return Err(invalid(self.path(), "has changed"));
        }
        self.engine_from(&bytes)
    }

    fn engine_from(self, bytes: &[u8]) -> Result<&'static Engine> {
        if let Some(engine) = self.0.engine.get() {
            return Ok(engine);
        }
        // Decoding follows the byte order mark that an editor may have added.
        let (json, _, _) = encoding_rs::UTF_8.decode(bytes);
        let engine = Engine::new(&json).map_err(|problem| invalid(self.path(), &problem))?;
        Ok(self.0.engine.get_or_init(|| engine))
    }
}

/// Only a regular file is read, since a device or a pipe may never end.
fn read(path: &Path) -> Result<Vec<u8>> {
    if !fs::metadata(path).map_err(Error::at(path))?.is_file() {
        return Err(invalid(path, "is not a file; name the model's tokenizer.json"));
    }
    fs::read(path).map_err(Error::at(path))
}

fn invalid(path: &Path, problem: &str) -> Error {
    Error::InvalidFile { path: path.to_owned(), problem: problem.to_owned() }
}

impl PartialEq for Tokenizer {
    fn eq(&self, other: &Self) -> bool {
        self.0.hash == other.0.hash
    }
}

impl Eq for Tokenizer {}

impl Hash for Tokenizer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash.hash(state);
    }
}

/// It shows the hash and not the path, since it is part of the cache's key.
impl fmt::Debug for Tokenizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.hash)
    }
}

impl Serialize for Tokenizer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Record { tokenizer: self.0.path.to_string_lossy(), hash: Cow::from(&self.0.hash) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tokenizer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let record = Record::deserialize(deserializer)?;
        Ok(Self::known(Path::new(&*record.tokenizer), &record.hash))
    }
}
