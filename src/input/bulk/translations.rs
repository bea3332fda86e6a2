//! Finds the messages and docs that repeat, in another language, what the tree also has in its own.
//!
//! Files whose paths differ only in a language's tag make a family, as `locale/de.json` and `locale/fr.json` do. A family
//! keeps one file for each of the project's own languages. When in doubt, a file is kept.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::TreeFile;
use super::source_language::source_languages;
use crate::base::languages::is_code_extension;
use crate::base::paths::{extension_of, is_listed};
use crate::input::role::Role;
use crate::input::translation::{language_of, language_tag_in};

/// A file in these formats quotes the original of each message, which the code or a template also has.
const BILINGUAL_EXTENSIONS: &[&str] = &["po", "xlf", "xliff"];
/// Of the regional forms of a language, these stand for it if no file has the bare language.
const USUAL_TAGS: &[&str] = &["en-US", "en_US", "es-ES", "es_ES", "zh-CN", "zh_CN", "zh-Hans", "zh_Hans"];
/// A smaller family that has none of the project's languages may be no translations at all, as `ca.json` need not be.
const SMALLEST_FAMILY_OF_TRANSLATIONS: usize = 3;

/// What the paths of a family have before and after their tags.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FamilyName<'a> {
    before_tag: &'a str,
    after_tag: &'a str,
}

struct Member<'a> {
    /// The file's position in the tree.
    position: usize,
    tag: &'a str,
}

/// For each file, whether it is a translation that a reader of the project can do without.
pub(super) fn in_other_languages(files: &[impl TreeFile]) -> Vec<bool> {
    let mut is_other_language = vec![false; files.len()];
    let families = families(files);
    if families.is_empty() {
        return is_other_language;
    }
    let present: BTreeSet<String> =
        families.values().flatten().map(|member| language_of(member.tag).to_ascii_lowercase()).collect();
    let own_tags = source_languages(files, &present);
    for (name, members) in &families {
        if let Some(kept) = members_to_keep(files, *name, members, &own_tags) {
            for member in members {
                is_other_language[member.position] = !kept.contains(&member.position);
            }
        }
    }
    is_other_language
}

fn families(files: &[impl TreeFile]) -> BTreeMap<FamilyName<'_>, Vec<Member<'_>>> {
    let mut families: BTreeMap<FamilyName<'_>, Vec<Member<'_>>> = BTreeMap::new();
    for (position, file) in files.iter().enumerate() {
        let path = file.path();
        let may_be_translated = matches!(file.role(), Role::Translation | Role::Docs);
        if may_be_translated && let Some(tag) = language_tag_in(path) {
            let name = FamilyName { before_tag: &path[..tag.start], after_tag: &path[tag.end..] };
            families.entry(name).or_default().push(Member { position, tag: &path[tag] });
        }
    }
    families
}

/// The positions of the files that a family keeps, or nothing if it keeps them all.
fn members_to_keep(
    files: &[impl TreeFile],
    name: FamilyName<'_>,
    members: &[Member<'_>],
    own_tags: &[String],
) -> Option<Vec<usize>> {
    let first_file = &files[members[0].position];
    let is_docs = first_file.role() == Role::Docs;
    let has_original = !is_docs && has_file_without_tag(files, name);

    let mut kept = Vec::new();
    for own_tag in own_tags {
        // Beside `values/strings.xml`, a file in English holds only the spellings of some region.
        if !(has_original && language_of(own_tag) == "en") {
            kept.extend(best_member_for(own_tag, members));
        }
    }
    let extension = extension_of(first_file.path());
    if !kept.is_empty() || has_original || is_listed(extension, BILINGUAL_EXTENSIONS) {
        return Some(kept);
    }
    // The tags of `docs/cs/` and `languages/pl.js` may stand for C# and Perl, unless one beside them is like `pt-BR`.
    let has_region = members.iter().any(|member| language_of(member.tag) != member.tag);
    if is_docs || (is_code_extension(extension) && !has_region) || members.len() < SMALLEST_FAMILY_OF_TRANSLATIONS {
        return None;
    }
    // Translations lag behind their original, so that has the most lines.
    let line_count = |member: &&Member<'_>| files[member.position].text().unwrap_or_default().lines().count();
    let fullest = members.iter().min_by_key(|member| Reverse(line_count(member)))?;
    Some(vec![fullest.position])
}

/// Whether the tree has the family's path without a tag, as `README.md` is for `README.de.md`.
fn has_file_without_tag(files: &[impl TreeFile], name: FamilyName<'_>) -> bool {
    let before = name.before_tag.trim_end_matches("b+").trim_end_matches(['.', '_', '-']);
    let path = format!("{before}{}", name.after_tag);
    files.binary_search_by(|file| file.path().cmp(&path)).is_ok()
}

/// The position of the file that has this very tag, or else the usual form of its language, or else any form of it.
fn best_member_for(own_tag: &str, members: &[Member<'_>]) -> Option<usize> {
    let language = language_of(own_tag);
    let in_language = members.iter().filter(|member| language_of(member.tag).eq_ignore_ascii_case(language));
    let best = in_language.min_by_key(|member| {
        let is_same_tag = member.tag.replace('_', "-").eq_ignore_ascii_case(&own_tag.replace('_', "-"));
        let is_bare = member.tag.len() == language.len();
        Reverse([is_same_tag, is_bare, is_listed(member.tag, USUAL_TAGS)])
    })?;
    Some(best.position)
}
