//! Tells from a path whether a file holds messages in some human language, and in which.

use std::ops::Range;

use crate::base::paths::{extension_of, folder_of, is_listed, is_prose, name_of};

#[rustfmt::skip]
const TRANSLATION_FOLDERS: &[&str] = &[
    "_locales", "i18n", "intl", "l10n", "lang", "langs", "language", "languages", "locale", "locales", "localization",
    "messages", "nls", "po", "translation", "translations",
];

/// The formats that hold nothing but messages.
#[rustfmt::skip]
const MESSAGE_EXTENSIONS: &[&str] = &[
    "arb", "po", "pot", "resx", "strings", "stringsdict", "xcstrings", "xlf", "xliff",
];
/// The formats that hold messages when they are in a folder of translations.
const TABLE_EXTENSIONS: &[&str] = &["csv", "ftl", "ini", "json", "json5", "properties", "toml", "xml", "yaml", "yml"];
/// A script is only taken for a table of messages if its path names a language too. Qt's messages end in `.ts`.
const SCRIPT_EXTENSIONS: &[&str] = &["js", "lua", "mjs", "php", "ts"];

/// The codes of the languages that applications are most often translated into.
#[rustfmt::skip]
const COMMON_LANGUAGES: &[&str] = &[
    "ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "he", "hi", "hr", "hu", "it", "ja",
    "ko", "lt", "lv", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sr", "sv", "th", "tr", "uk", "vi", "zh",
];
/// These are also words and abbreviations, so they count only where a path is known to be a translation's. `cn`, `in`,
/// `iw`, `jp`, `kr` and `ua` are not what ISO 639 says, and are in wide use.
#[rustfmt::skip]
const OTHER_LANGUAGES: &[&str] = &[
    "ab", "ach", "af", "am", "an", "arq", "ars", "as", "ast", "az", "be", "ber", "bn", "bo", "br", "bs", "ce", "ceb",
    "chr", "ckb", "cn", "co", "crh", "csb", "cv", "cy", "dsb", "dv", "dz", "eo", "eu", "ff", "fil", "fo", "frp", "fur",
    "fy", "ga", "gd", "gl", "gn", "grc", "gsw", "gu", "gv", "ha", "haw", "hsb", "ht", "hy", "ia", "id", "ie", "ig",
    "in", "io", "is", "iw", "jbo", "jp", "jv", "ka", "kab", "kk", "km", "kmr", "kn", "kr", "ks", "ku", "kw", "ky", "la",
    "lb", "li", "lij", "ln", "lo", "ltg", "mai", "mg", "mi", "mk", "ml", "mn", "mni", "mr", "ms", "mt", "my", "nds",
    "ne", "nn", "no", "oc", "om", "or", "os", "pa", "pcm", "ps", "qu", "rm", "rw", "sa", "sah", "sat", "sc", "scn",
    "sco", "sd", "se", "si", "sn", "so", "sq", "su", "sw", "szl", "ta", "te", "tg", "ti", "tk", "tl", "tlh", "tok",
    "tt", "tzm", "ua", "udm", "ug", "ur", "uz", "vec", "wa", "wo", "xh", "yi", "yo", "yue", "zgh", "zu",
];

/// The scripts that languages are most often tagged with, as ISO 15924 spells them.
const SCRIPTS: &[&str] = &["Arab", "Cyrl", "Deva", "Hans", "Hant", "Latn"];
/// What may follow a language's code, beside a region such as `BR` or `419`.
const LONG_SUBTAGS: &[&str] = &["arab", "cyrl", "formal", "hans", "hant", "informal", "latin", "latn", "valencia"];

/// Whether a file holds an application's messages, or is a README in another language.
pub(super) fn is_translation(path: &str) -> bool {
    let extension = extension_of(path);
    let name = name_of(path);
    if is_listed(extension, MESSAGE_EXTENSIONS) || is_store_listing(path) {
        return true;
    }
    if is_listed(extension, TABLE_EXTENSIONS) {
        return is_in_translation_folder(path) || is_named_as_messages(path);
    }
    if is_listed(extension, SCRIPT_EXTENSIONS) {
        return is_in_translation_folder(path) && language_tag_in(path).is_some();
    }
    let is_readme = name.get(.."readme".len()).is_some_and(|start| start.eq_ignore_ascii_case("readme"));
    is_readme && is_prose(path) && tag_in_name(path).is_some()
}

/// Whether a file is a table of messages, in which a password is only a caption or an example. Code counts only if its
/// path names a language, since `messages.py` and `i18n/client.ts` may well connect to something.
pub(super) fn holds_messages(path: &str) -> bool {
    let speaks_of_messages = is_in_translation_folder(path) || name_of(path).starts_with("messages");
    (speaks_of_messages && language_tag_in(path).is_some()) || (is_translation(path) && !is_prose(path))
}

/// Where the path names a language, as `de` in `locale/de/app.po` and `pt_BR` in `messages_pt_BR.properties`.
pub(super) fn language_tag_in(path: &str) -> Option<Range<usize>> {
    let mut start = 0;
    let mut is_below_translation_folder = false;
    let mut in_other_folder = None;
    for folder in folder_of(path).split('/') {
        if let Some(tag) = tag_in_platform_folder(folder) {
            return Some(start + tag.start..start + tag.end);
        }
        // In gettext's layout the folder is a language's, even one that no list has.
        if path[start + folder.len()..].starts_with("/LC_MESSAGES/") {
            return Some(start..start + folder.len());
        }
        if is_language_tag(folder) {
            if is_below_translation_folder {
                return Some(start..start + folder.len());
            }
            in_other_folder = Some(start..start + folder.len());
        }
        is_below_translation_folder |= is_listed(folder, TRANSLATION_FOLDERS);
        start += folder.len() + 1;
    }
    tag_in_name(path).or(in_other_folder)
}

/// Whether a text is a language's code, alone or with subtags, as `cs`, `pt-BR`, `zh_Hans` and `sr@latin` are.
pub(super) fn is_language_tag(text: &str) -> bool {
    let mut parts = text.split(['_', '-', '@', '+']);
    let language = parts.next().unwrap_or_default();
    let is_known = is_listed(language, COMMON_LANGUAGES) || is_listed(language, OTHER_LANGUAGES);
    (is_known && parts.all(is_subtag)) || is_language_and_region(text) || is_language_and_script(text)
}

/// Whether a text has the shape of `nan_Latn` or `nan_Latn_pehoeji`.
fn is_language_and_script(text: &str) -> bool {
    let parts: Vec<&str> = text.split(['_', '-']).collect();
    let ([language, script] | [language, script, _]) = parts[..] else { return false };
    matches!(language.len(), 2 | 3) && SCRIPTS.contains(&script)
}

/// Whether a text has the shape of `ba_RU` or `cdo-CN`, which little but a locale has.
fn is_language_and_region(text: &str) -> bool {
    let Some((language, region)) = text.split_once(['_', '-']) else { return false };
    matches!(language.len(), 2 | 3)
        && language.bytes().all(|letter| letter.is_ascii_lowercase())
        && matches!(region.len(), 2 | 3)
        && region.bytes().all(|letter| letter.is_ascii_uppercase())
}

/// The code of a tag's language, such as `pt` for `pt-BR`.
pub(super) fn language_of(tag: &str) -> &str {
    tag.split(['_', '-', '@', '+']).next().unwrap_or_default()
}

/// Whether a file is a text for an app store's page, which fastlane keeps in a folder for each language.
pub(super) fn is_store_listing(path: &str) -> bool {
    path.contains("fastlane/metadata/") && path.ends_with(".txt") && folder_of(path).split('/').any(is_language_tag)
}

fn is_in_translation_folder(path: &str) -> bool {
    folder_of(path).split('/').any(|folder| is_listed(folder, TRANSLATION_FOLDERS))
}

/// Whether a table is named as `cs.json`, `login_es.properties`, `messages.json` and `values-de/strings.xml` are.
fn is_named_as_messages(path: &str) -> bool {
    let name = name_of(path);
    let Some((stem, extension)) = name.rsplit_once('.') else { return false };
    match extension {
        "xml" => stem.starts_with("strings") && name_of(folder_of(path)).starts_with("values"),
        _ if stem.starts_with("messages") => true,
        // Many a country has the code of its language.
        _ if folder_of(path)
            .split('/')
            .any(|folder| is_listed(folder, &["countries", "country", "markets", "regions"])) =>
        {
            false
        }
        "json" | "yml" | "yaml" | "ftl" => is_language_tag(stem) && is_listed(language_of(stem), COMMON_LANGUAGES),
        // Spring names its profiles with a dash, and Java its translations with an underscore.
        "properties" => stem.split('_').skip(1).any(|part| is_listed(part, COMMON_LANGUAGES)),
        _ => false,
    }
}

/// The tag in the name of Apple's `de.lproj`, or of Android's `values-de` or `values-b+sr+Latn`.
fn tag_in_platform_folder(folder: &str) -> Option<Range<usize>> {
    if let Some(tag) = folder.strip_suffix(".lproj") {
        return if is_language_tag(tag) { Some(0..tag.len()) } else { None };
    }
    let tag = folder.strip_prefix("values-")?.trim_start_matches("b+");
    // Of Android's other qualifiers, only `car` has the shape of a language's code.
    let is_rare_language = tag.len() == 3 && tag.bytes().all(|letter| letter.is_ascii_lowercase()) && tag != "car";
    if is_language_tag(tag) || is_rare_language { Some(folder.len() - tag.len()..folder.len()) } else { None }
}

/// The longest tag that the file's name ends with, before its extension.
fn tag_in_name(path: &str) -> Option<Range<usize>> {
    let name_start = path.len() - name_of(path).len();
    let stem_end = name_start + name_of(path).rfind('.')?;
    let mut start = name_start;
    loop {
        if is_language_tag(&path[start..stem_end]) {
            return Some(start..stem_end);
        }
        start += path[start..stem_end].find(['.', '_', '-'])? + 1;
    }
}

/// Android writes a region with an `r` before it.
fn is_subtag(text: &str) -> bool {
    match text.as_bytes() {
        [first, second] => first.is_ascii_alphabetic() && second.is_ascii_alphabetic(),
        [b'r', first, second] => first.is_ascii_uppercase() && second.is_ascii_uppercase(),
        [b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => true,
        _ => is_listed(text, LONG_SUBTAGS),
    }
}
