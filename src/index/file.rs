//! One file of the index. Its text and its outline are loaded when they are first asked for.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Options;
use super::cache::{Cache, CacheKey, Cached};
use super::survey::{FileSurvey, path_for_language};
use super::text_cache::TextCache;
use super::words::FileTerms;
use crate::base::error::{Error, Result};
use crate::base::files::fingerprint;
use crate::base::languages::is_code_extension;
use crate::base::paths::extension_of;
use crate::base::text::Text;
use crate::base::tokens::Encoding;
use crate::base::warning::Warning;
use crate::input::role::{Role, is_markup};
use crate::input::source::{self, Reading, Source};
use crate::input::walk::{ListedFile, Stamp};
use crate::syntax::{Language, Outline};

impl Cached for Outline {
    const KIND: &str = "outlines";
}

/// What the files of one tree share, and need to load their texts and outlines.
pub(super) struct FileLoader {
    pub reading: Reading,
    encoding: Encoding,
    pub cache: Cache,
    text_cache: TextCache,
    /// The first file that had changed when it was needed by something that cannot fail.
    changed_path: OnceLock<String>,
}

impl FileLoader {
    pub fn new(options: &Options, root: &Path) -> Self {
        Self {
            reading: options.reading.clone(),
            encoding: options.encoding,
            cache: Cache::new(options.usable_cache_folder(), root, &options.cache_key()),
            text_cache: TextCache::default(),
            changed_path: OnceLock::new(),
        }
    }

    /// Notes that something was worked out without this file, so that no answer from now on is given out.
    pub fn note_changed(&self, file: &IndexedFile) {
        self.changed_path.get_or_init(|| file.path().to_owned());
    }

    pub fn check_unchanged(&self) -> Result<()> {
        match self.changed_path.get() {
            Some(path) => Err(Error::Changed(path.clone())),
            None => Ok(()),
        }
    }
}

/// How a file gets at its text.
pub(super) enum TextHandle {
    /// The text is in the [`TextCache`], unless it has been evicted or was never read.
    Cached(Mutex<Weak<Text>>),
    /// The text stays in memory, because the file is not on disk or may still be being written.
    Pinned(Arc<Text>),
}

impl TextHandle {
    pub fn unread() -> Self {
        Self::Cached(Mutex::default())
    }

    pub fn cached(loader: &FileLoader, text: String) -> Self {
        Self::Cached(Mutex::new(loader.text_cache.insert(&Arc::new(Text::new(text)))))
    }

    pub fn pinned(text: String) -> Self {
        Self::Pinned(Arc::new(Text::new(text)))
    }
}

pub(crate) struct IndexedFile {
    pub entry: ListedFile,
    pub survey: FileSurvey,
    /// The key of all that the cache holds of this version of the file.
    pub content_key: CacheKey,
    loader: Arc<FileLoader>,
    text: TextHandle,
    role: OnceLock<Role>,
    /// It is boxed, since most files of a large tree never get one.
    outline: OnceLock<Box<Outline>>,
    terms: OnceLock<Box<FileTerms>>,
}

/// All that is made of one file depends only on its path and its bytes.
pub(super) fn content_key(entry: &ListedFile, survey: &FileSurvey) -> CacheKey {
    xxh3_64_with_seed(entry.path.as_bytes(), survey.fingerprint)
}

impl IndexedFile {
    pub(super) fn new(loader: &Arc<FileLoader>, entry: ListedFile, survey: FileSurvey, text: TextHandle) -> Self {
        Self {
            content_key: content_key(&entry, &survey),
            entry,
            survey,
            loader: Arc::clone(loader),
            text,
            role: OnceLock::new(),
            outline: OnceLock::new(),
            terms: OnceLock::new(),
        }
    }

    /// A file that is not on disk, such as a patch. It is parsed at once.
    pub fn from_source(path: &str, source: Source, encoding: Encoding) -> Self {
        let loader = Arc::new(FileLoader::new(&Options { encoding, ..Options::default() }, Path::new("")));
        let entry =
            ListedFile { path: path.to_owned(), location: PathBuf::new(), stamp: Stamp::default(), named: true };
        let survey = FileSurvey::of(path, fingerprint(source.text.as_bytes()), &source);
        let file = Self::new(&loader, entry, survey, TextHandle::pinned(source.text));
        file.outline();
        file
    }

    /// An empty file with the same path, which takes no time to parse.
    pub(super) fn emptied(&self) -> Self {
        Self::from_source(self.path(), Source::default(), self.loader.encoding)
    }

    pub fn path(&self) -> &str {
        &self.entry.path
    }

    /// The hash of the bytes that were indexed.
    pub fn fingerprint(&self) -> u64 {
        self.survey.fingerprint
    }

    /// What the file is for. It is worked out on first use and kept, since every query asks it of many files.
    pub fn role(&self) -> Role {
        *self.role.get_or_init(|| {
            if self.survey.is_generated {
                Role::Generated
            } else if self.survey.is_library_copy {
                Role::Vendored
            } else {
                Role::of(self.path())
            }
        })
    }

    /// The language by the file's name, which takes no parsing to tell. It is of the same family as the outline's.
    pub fn language(&self) -> Option<&'static Language> {
        self.survey.language()
    }

    /// Whether it is in a programming language, with a grammar or without, and is not a page or a style sheet.
    pub fn is_program(&self) -> bool {
        let path = self.path();
        !is_markup(path) && (self.language().is_some() || is_code_extension(extension_of(path)))
    }

    pub fn is_on_disk(&self) -> bool {
        !self.entry.location.as_os_str().is_empty()
    }

    /// The outline, from memory, from the cache, or else from the parser.
    ///
    /// If the file has changed since it was indexed, the outline is empty and the loader takes note. Each command asks
    /// [`FileSet::check_unchanged`](super::FileSet::check_unchanged) before it answers, so that the code in between
    /// need not pass an error on from every look at a file.
    #[inline]
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Box::new(self.load_outline()))
    }

    /// The outline of a file that was made by [`IndexedFile::from_source`].
    pub fn outline_mut(&mut self) -> &mut Outline {
        self.outline.get_mut().expect("a file that is not on disk is parsed at once")
    }

    pub(super) fn has_outline_in_memory(&self) -> bool {
        self.outline.get().is_some()
    }

    pub(super) fn has_terms_in_memory(&self) -> bool {
        self.terms.get().is_some()
    }

    fn load_outline(&self) -> Outline {
        let encoding = self.loader.encoding;
        let loaded: Result<Outline> = self.loader.cache.get_or_make(self.content_key, || {
            let path = path_for_language(self.path(), self.survey.cells.as_deref());
            Ok(Outline::new(&*self.text()?, &path, encoding))
        });
        loaded.unwrap_or_else(|_| {
            self.loader.note_changed(self);
            Outline::new(&Text::new(String::new()), self.path(), encoding)
        })
    }

    /// The file's search units and their terms.
    pub fn terms(&self) -> Result<&FileTerms> {
        if let Some(terms) = self.terms.get() {
            return Ok(terms);
        }
        let terms = self.derived(|text| FileTerms::new(self, text))?;
        Ok(self.terms.get_or_init(|| Box::new(terms)))
    }

    /// A value that depends on nothing but this file's path, outline and redacted text: from the cache, or else from
    /// `derive`. It fails if the file has to be read and has changed since it was indexed.
    pub fn derived<T: Cached>(&self, derive: impl FnOnce(&Text) -> T) -> Result<T> {
        self.loader.cache.get_or_make(self.content_key, || {
            let value = derive(&*self.text()?);
            self.loader.check_unchanged()?;
            Ok(value)
        })
    }

    /// What a person should be told about the file's content, if anything.
    pub(super) fn warning(&self) -> Option<Warning> {
        if self.survey.lossy {
            Some(Warning::DecodedLossily { path: self.path().to_owned() })
        } else if self.outline().past_limit {
            Some(Warning::PastParsingLimits { path: self.path().to_owned() })
        } else {
            None
        }
    }

    /// The text that was indexed, from memory or else from disk.
    pub(super) fn text(&self) -> Result<Arc<Text>> {
        let cached = match &self.text {
            TextHandle::Pinned(text) => return Ok(Arc::clone(text)),
            TextHandle::Cached(cached) => cached,
        };
        // The lock is held while the file is read, so that two threads do not both read it.
        let mut cached = cached.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(text) = cached.upgrade() {
            return Ok(text);
        }
        let text = Arc::new(Text::new(self.read_again()?));
        *cached = self.loader.text_cache.insert(&text);
        Ok(text)
    }

    /// Lends the text without keeping it, for a pass over many files that would only push the others out of memory.
    pub(super) fn with_passing_text<T>(&self, work: impl FnOnce(&str) -> T) -> Result<T> {
        let in_memory = match &self.text {
            TextHandle::Pinned(text) => Some(Arc::clone(text)),
            TextHandle::Cached(cached) => cached.lock().unwrap_or_else(PoisonError::into_inner).upgrade(),
        };
        match in_memory {
            Some(text) => Ok(work(&text)),
            None => Ok(work(&self.read_again()?)),
        }
    }

    /// Fails unless the file still has the bytes that were indexed, since its survey describes no others.
    fn read_again(&self) -> Result<String> {
        match source::read(&self.entry) {
            Ok(bytes) if fingerprint(&bytes) == self.fingerprint() => {
                Ok(source::decode_again(&self.entry, bytes, &self.loader.reading, &self.survey.redactions))
            }
            _ => Err(Error::Changed(self.path().to_owned())),
        }
    }
}
