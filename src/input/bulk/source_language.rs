//! Tells which human language a project is written in, from its settings and from its README.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::TreeFile;
use crate::base::paths::is_listed;
use crate::input::role::{Role, is_root_readme};
use crate::input::translation::{is_language_tag, language_of};

/// The settings that name the source language, without their dashes and underscores.
#[rustfmt::skip]
const LANGUAGE_SETTINGS: &[&str] = &[
    "appLocale", "baseLocale", "defaultLang", "defaultLanguage", "defaultLocale", "fallbackLng", "fallbackLocale",
    "languageCode", "sourceLang", "sourceLanguage", "sourceLocale",
];
/// Only a file whose path has one of these words is searched for such a setting.
#[rustfmt::skip]
const SETTINGS_WORDS: &[&str] = &[
    "angular", "application", "config", "crowdin", "i18n", "i18next", "l10n", "lingui", "locale", "locales", "settings",
];
const MOST_FILES_SEARCHED: usize = 50;
/// The language is among this many words after the name of the setting.
const WORDS_IN_VALUE: usize = 3;

/// Only this much of the README is looked at.
const README_BYTES: usize = 8_000;
/// A README is in a language of Latin letters if it has this many of that language's commonest words.
const FEWEST_COMMON_WORDS: usize = 2;

/// A script that tells a language, where the README has enough of it.
struct Script {
    language: &'static str,
    letters: RangeInclusive<char>,
    /// Any README has Latin letters in its commands and links. One of this script's letters outweighs this many of them.
    weight: usize,
}

/// Japanese comes before Chinese, whose characters it also uses.
const SCRIPTS: [Script; 8] = [
    Script { language: "ja", letters: '\u{3041}'..='\u{30FF}', weight: 15 },
    Script { language: "ko", letters: '\u{AC00}'..='\u{D7A3}', weight: 10 },
    Script { language: "zh", letters: '\u{4E00}'..='\u{9FFF}', weight: 10 },
    Script { language: "ru", letters: '\u{0400}'..='\u{04FF}', weight: 4 },
    Script { language: "ar", letters: '\u{0600}'..='\u{06FF}', weight: 4 },
    Script { language: "he", letters: '\u{05D0}'..='\u{05EA}', weight: 4 },
    Script { language: "el", letters: '\u{0391}'..='\u{03C9}', weight: 4 },
    Script { language: "th", letters: '\u{0E01}'..='\u{0E5B}', weight: 4 },
];

/// Each language's code, and some words that are common in it and rare in the others.
const COMMON_WORDS: [(&str, &[&str]); 12] = [
    ("en", &["the", "and", "with", "you", "for", "this", "that", "of", "to"]),
    ("de", &["der", "die", "das", "und", "ist", "mit", "für", "ein", "eine", "nicht"]),
    ("fr", &["le", "les", "des", "et", "est", "une", "pour", "avec", "dans", "du"]),
    ("es", &["el", "los", "las", "y", "una", "con", "del", "es"]),
    ("pt", &["os", "uma", "não", "é", "você", "são", "em", "um"]),
    ("it", &["il", "di", "che", "per", "è", "della", "gli"]),
    ("nl", &["het", "een", "van", "voor", "niet", "met", "zijn"]),
    ("pl", &["się", "jest", "oraz", "nie", "dla", "w"]),
    ("cs", &["pro", "jsou", "nebo", "že", "který"]),
    ("sv", &["och", "är", "att", "för", "på"]),
    ("tr", &["ve", "bir", "için", "ile", "bu"]),
    ("id", &["dan", "yang", "untuk", "dengan", "ini"]),
];

/// The tags of the languages that the settings name and that the README is in. Only those count that the tree has
/// translations in, which are `present`. If there are none, it is English.
pub(super) fn source_languages(files: &[impl TreeFile], present: &BTreeSet<String>) -> Vec<String> {
    let mut tags = Vec::new();
    let mut settings_files: Vec<_> = files.iter().filter(|&file| may_name_language(file)).collect();
    settings_files.sort_by_key(|file| file.path().matches('/').count());
    for file in settings_files.into_iter().take(MOST_FILES_SEARCHED) {
        tags.extend(file.text().unwrap_or_default().lines().filter_map(language_set_by).map(str::to_owned));
    }
    if let Some(readme) = files.iter().find(|file| is_root_readme(file.path())) {
        let text = readme.text().unwrap_or_default();
        tags.extend(language_of_prose(&text[..text.floor_char_boundary(README_BYTES)]).map(str::to_owned));
    }
    tags.retain(|tag| language_of(tag) == "en" || present.contains(language_of(tag)));
    if tags.is_empty() {
        tags.push("en".to_owned());
    }
    tags
}

/// This goes by the path alone, since `verify` must come to the same answer without reading every file.
fn may_name_language(file: &impl TreeFile) -> bool {
    file.path().split(['/', '.', '_', '-']).any(|word| is_listed(word, SETTINGS_WORDS))
        && matches!(Role::of(file.path()), Role::Configuration | Role::Source)
}

/// The tag in a line such as `defaultLocale: "de"` or `LANGUAGE_CODE = "pt-br"`, unless the line is a comment.
fn language_set_by(line: &str) -> Option<&str> {
    if line.trim_start().starts_with(['#', '/', '*', ';']) {
        return None;
    }
    let is_separator = |character: char| !character.is_ascii_alphanumeric() && !matches!(character, '-' | '_');
    let mut words = line.split(is_separator).filter(|word| !word.is_empty());
    words.find(|word| is_language_setting(word))?;
    words.take(WORDS_IN_VALUE).find(|word| is_language_tag(word))
}

fn is_language_setting(word: &str) -> bool {
    let letters = word.bytes().filter(u8::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase());
    LANGUAGE_SETTINGS
        .iter()
        .any(|setting| setting.bytes().map(|letter| letter.to_ascii_lowercase()).eq(letters.clone()))
}

fn language_of_prose(text: &str) -> Option<&'static str> {
    let latin_letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
    for script in &SCRIPTS {
        let letters = text.chars().filter(|character| script.letters.contains(character)).count();
        if letters * script.weight > latin_letters {
            return Some(script.language);
        }
    }
    let lower_case = text.to_lowercase();
    let count_of = |common: &[&str]| lower_case.split_whitespace().filter(|word| common.contains(word)).count();
    let (language, common) = COMMON_WORDS.into_iter().min_by_key(|(_, common)| Reverse(count_of(common)))?;
    if count_of(common) >= FEWEST_COMMON_WORDS { Some(language) } else { None }
}
