//! The spellings of a component's name: in its file's path, in markup and in code.

use super::{Dialect, MarkupNameKind, scan};
use crate::base::paths::{folder_of, name_of};
use crate::syntax::Language;

/// The name of a component whose path has no letters.
const UNNAMED: &str = "Component";
/// Before a file's extension, these tell a build how to load the component, and are no part of its name.
const MODES: [&str; 5] = ["ce", "client", "global", "island", "server"];

/// `PriceTag` for `price-tag`, `price_tag` and `priceTag`.
pub(crate) fn pascal_case(name: &str) -> String {
    let mut spelled = String::with_capacity(name.len());
    for word in name.split(|character: char| !character.is_alphanumeric()) {
        let mut characters = word.chars();
        spelled.extend(characters.next().into_iter().flat_map(char::to_uppercase));
        spelled.push_str(characters.as_str());
    }
    spelled
}

/// `unitPrice` for `unit-price`. A name without hyphens stays as it is.
pub(crate) fn camel_case(name: &str) -> String {
    match name.split_once('-') {
        Some((first, rest)) => format!("{first}{}", pascal_case(rest)),
        None => name.to_owned(),
    }
}

/// `vClickOutside` for the directive that is registered as `click-outside`.
pub(crate) fn directive_name(registered: &str) -> String {
    format!("v{}", pascal_case(registered))
}

/// `PriceTag` for `price-tag.vue`, `PriceTag.client.vue` and `PriceTag/index.vue`, and `Page` for `+page.svelte`.
pub(crate) fn component_name(path: &str) -> String {
    let without_extension = name_of(path).rsplit_once('.').map_or("", |(start, _)| start);
    let mut parts = without_extension.split('.');
    let first = parts.next().into_iter();
    let stem: String = first.chain(parts.filter(|part| !MODES.contains(part))).map(pascal_case).collect();
    let folder = pascal_case(name_of(folder_of(path)));
    match stem.as_str() {
        "" => UNNAMED.to_owned(),
        "Index" if !folder.is_empty() => folder,
        _ => stem,
    }
}

/// The names that a file's outline may have though its text does not spell them so.
#[derive(Default)]
pub(crate) struct ImpliedWords {
    /// The name of the component that the file is.
    pub defined: Option<String>,
    pub mentioned: Vec<String>,
}

pub(crate) fn implied_words(language: &Language, path: &str, text: &str) -> ImpliedWords {
    let mut words = ImpliedWords::default();
    if language.is_component() {
        words.defined = Some(component_name(path));
    }
    if language.markup == Some(Dialect::Vue) {
        for name in scan(Dialect::Vue, text).names {
            let written = &text[name.bytes.range()];
            words.mentioned.push(camel_case(written));
            if name.kind == MarkupNameKind::Tag {
                words.mentioned.push(pascal_case(written));
            }
        }
    }
    words
}
