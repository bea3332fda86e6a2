//! What a name alone says about a file or a folder.

use std::borrow::Cow;

use super::SkipReason;
use super::folder::FolderContents;
use crate::base::languages::is_code_extension;
use crate::base::paths::{extension_of, folder_of, name_of};

const PYTHON_ENVIRONMENT_MARKER: &str = "pyvenv.cfg";
const CONDA_ENVIRONMENT_MARKER: &str = "conda-meta";
const CACHE_MARKER: &str = "CACHEDIR.TAG";
/// The names by which tools mark their folders.
pub(super) const FOLDER_MARKERS: [&str; 3] = [PYTHON_ENVIRONMENT_MARKER, CONDA_ENVIRONMENT_MARKER, CACHE_MARKER];

/// The built-in skip for a file with this path, if there is one. `--keep` turns off the first that applies, so
/// secret files come first: keeping another kind must not let one in.
pub(super) fn file_skip(path: &str) -> Option<SkipReason> {
    let name = name_of(path);
    if is_secret(path) {
        return Some(SkipReason::SecretFile);
    }
    if is_lock(name) {
        return Some(SkipReason::LockFile);
    }
    if is_binary(name) {
        return Some(SkipReason::Binary);
    }
    if is_minified(name) {
        return Some(SkipReason::Minified);
    }
    None
}

/// The built-in skip for a folder. Its name is enough only if nobody gives that name to their own code. Any other
/// folder must hold the file by which its tool marks it.
pub(super) fn folder_skip(contents: &FolderContents<'_>) -> Option<SkipReason> {
    let name = contents.location.file_name().unwrap_or_default();
    if let Some(reason) = name.to_str().and_then(folder_name_skip) {
        return Some(reason);
    }
    if contents.holds(PYTHON_ENVIRONMENT_MARKER) || contents.holds(CONDA_ENVIRONMENT_MARKER) {
        return Some(SkipReason::VirtualEnv);
    }
    if contents.holds(CACHE_MARKER) {
        return Some(SkipReason::Cache);
    }
    None
}

fn folder_name_skip(name: &str) -> Option<SkipReason> {
    match name {
        "node_modules" | "bower_components" | "site-packages" | "lua_modules" => Some(SkipReason::Dependencies),
        ".hg" | ".svn" | ".bzr" | ".jj" => Some(SkipReason::VersionControl),
        "__pycache__" | ".dart_tool" | ".elixir_ls" | ".bloop" | ".metals" => Some(SkipReason::Cache),
        _ => None,
    }
}

/// Each built-in skip that the names in a path call for. The file need not exist.
pub(crate) fn path_skips(path: &str) -> Vec<SkipReason> {
    let mut reasons: Vec<SkipReason> = folder_of(path).split('/').filter_map(folder_name_skip).collect();
    reasons.extend(file_skip(path));
    reasons
}

/// Whether a file's purpose is to hold credentials.
pub(crate) fn is_secret(path: &str) -> bool {
    let name = in_lower_case(name_of(path));
    if is_environment_file(&name) {
        return !is_sample(&name);
    }
    is_key_or_password_file(&name) || path.ends_with(".aws/credentials") || path.ends_with(".bundle/config")
}

/// Whether dotenv, direnv or Cloudflare's Wrangler would load variables from a file of this name.
fn is_environment_file(name: &str) -> bool {
    for usual_name in [".env", ".envrc", ".dev.vars"] {
        if name.ends_with(usual_name) {
            return true;
        }
        // `.env.local` is one, but `.environment` and `.env.d.ts` are not.
        if let Some(rest) = name.strip_prefix(usual_name)
            && rest.starts_with(['.', '-', '_', '~'])
        {
            return !is_code(name);
        }
    }
    false
}

fn is_sample(name: &str) -> bool {
    const WORDS: [&str; 8] = ["example", "examples", "sample", "template", "tmpl", "tpl", "dist", "schema"];
    name.split(['.', '-', '_']).any(|word| WORDS.contains(&word))
}

fn is_key_or_password_file(name: &str) -> bool {
    matches!(extension_of(name), "pem" | "key" | "p8" | "p12" | "pfx" | "jks" | "keystore" | "ppk" | "kdbx" | "tfstate")
        || matches!(name, ".netrc" | "_netrc" | ".pgpass" | ".git-credentials" | ".pypirc" | ".htpasswd")
        || is_ssh_key(name)
        || name.ends_with(".tfstate.backup")
}

fn is_ssh_key(name: &str) -> bool {
    name.starts_with("id_") && matches!(name.trim_end_matches("_sk"), "id_rsa" | "id_dsa" | "id_ecdsa" | "id_ed25519")
}

/// This runs for every file of a walk, and most names need no copy.
fn in_lower_case(name: &str) -> Cow<'_, str> {
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Cow::Owned(name.to_ascii_lowercase())
    } else {
        Cow::Borrowed(name)
    }
}

fn is_lock(name: &str) -> bool {
    const NAMES: [&str; 9] = [
        "package-lock.json",
        "npm-shrinkwrap.json",
        "pnpm-lock.yaml",
        "packages.lock.json",
        "go.sum",
        "go.work.sum",
        "Package.resolved",
        ".terraform.lock.hcl",
        "pylock.toml",
    ];
    matches!(extension_of(name), "lock" | "lockb" | "lockfile") || NAMES.contains(&name)
}

/// Whether the name is that of a minified script or style sheet, or of a source map.
fn is_minified(name: &str) -> bool {
    const ENDINGS: [&str; 9] =
        [".min.js", ".min.mjs", ".min.cjs", ".min.css", ".js.map", ".mjs.map", ".cjs.map", ".css.map", ".ts.map"];
    ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// Only extensions that no text format shares. Others, such as `.mo` and `.obj`, are judged by their content.
#[rustfmt::skip]
fn is_binary(name: &str) -> bool {
    matches!(
        extension_of(name),
        "png" | "jpg" | "jpeg" | "gif" | "webp" | "avif" | "heic" | "ico" | "icns" | "bmp" | "tif" | "tiff" | "psd"
            | "mp3" | "mp4" | "m4a" | "mov" | "mkv" | "avi" | "webm" | "wav" | "flac" | "ogg"
            | "ttf" | "otf" | "woff" | "woff2" | "eot" | "pdf" | "docx" | "xlsx" | "pptx"
            | "zip" | "gz" | "tgz" | "bz2" | "xz" | "zst" | "7z" | "rar" | "tar" | "jar" | "whl" | "iso" | "dmg"
            | "exe" | "dll" | "so" | "dylib" | "rlib" | "class" | "pyc" | "pyd" | "wasm"
            | "sqlite" | "sqlite3" | "parquet" | "npy" | "npz" | "onnx" | "safetensors" | "gguf"
    )
}

/// Whether the extension is a programming language's, in which a word without quotes is a name and not a value.
pub(crate) fn is_code(path: &str) -> bool {
    is_code_extension(extension_of(path))
}

/// Whether the extension promises text.
#[rustfmt::skip]
pub(crate) fn is_text(path: &str) -> bool {
    is_code(path) || matches!(
        extension_of(path),
        "sh" | "bash" | "zsh" | "ps1" | "bat" | "vim" | "mk" | "cmake" | "html" | "css" | "scss" | "xml" | "json"
            | "yaml" | "yml" | "toml" | "ini" | "cfg" | "conf" | "md" | "rst" | "txt" | "tex" | "csv"
    )
}
