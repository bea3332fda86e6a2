//! The uses of a message or a service's method through the code that is generated from it, which is seldom indexed.

use super::{Occurrence, judge_occurrences, other_files_with, possible_if};
use crate::base::error::Result;
use crate::base::span::LineSpan;
use crate::base::text::whole_words;
use crate::index::uses::UseSite;
use crate::index::{Links, TreeIndex};
use crate::syntax::Kind;

/// The path of generated code has one of these in it.
const SIGNS_OF_GENERATED_MODULE: [&str; 3] = ["proto", "pb", "grpc"];

pub(super) fn sites_of(index: &TreeIndex, name: &str, kind: Kind) -> Result<Vec<UseSite>> {
    let links = index.links_on_demand()?;
    let mut sites = Vec::new();
    for spelling in generated_names(name, kind) {
        let mut files = other_files_with(index, &spelling, "protobuf")?;
        files.retain(|&file| index.file(file).language().is_some_and(|language| !language.rules().declarative));
        let find = |text: &str| whole_words(text, &spelling).collect();
        let judge = |occurrence: Occurrence<'_>| possible_if(may_use(links, kind, &spelling, occurrence));
        sites.extend(judge_occurrences(index, &files, spelling.len(), find, judge)?);
    }
    Ok(sites)
}

/// The method `GetUser` is also `getUser`, `get_user` and `GetUserAsync`. A field has too many namesakes to follow.
fn generated_names(name: &str, kind: Kind) -> Vec<String> {
    if kind != Kind::Function {
        return if kind.is_type() { vec![name.to_owned()] } else { Vec::new() };
    }
    let mut snake_case = String::new();
    for (position, letter) in name.char_indices() {
        if letter.is_uppercase() && name[..position].ends_with(char::is_lowercase) {
            snake_case.push('_');
        }
        snake_case.push(letter.to_ascii_lowercase());
    }
    let (first, rest) = name.split_at(name.ceil_char_boundary(1));
    let mut names = vec![name.to_owned(), first.to_lowercase() + rest, snake_case, format!("{name}Async")];
    names.sort_unstable();
    names.dedup();
    names
}

/// A name that resolves to nothing in the tree may be generated. So may a method that a server defines.
fn may_use(links: &Links, kind: Kind, name: &str, occurrence: Occurrence<'_>) -> bool {
    let outline = occurrence.outline();
    let line = occurrence.line();
    let imports_generated_code = outline.imports.iter().any(|import| {
        let path = [import.module, import.name, import.binding].map(|part| outline.str(part)).concat().to_lowercase();
        SIGNS_OF_GENERATED_MODULE.iter().any(|sign| path.contains(sign))
    });
    let mut around = outline.enclosing(line).map(|id| outline.definition(id));
    if let Some(defined) = around.find(|definition| definition.name_byte as usize == occurrence.start) {
        return kind == Kind::Function && defined.kind == Kind::Function && imports_generated_code;
    }
    // A client is often made in one file and called in another, but a short name such as `Get` is called everywhere.
    let is_distinctive_method = kind == Kind::Function && name.chars().skip(1).any(|part| !part.is_lowercase());
    if !imports_generated_code && !is_distinctive_method {
        return false;
    }
    let mut mentions = outline.mentions_on(LineSpan::line(line));
    mentions.any(|mention| {
        outline.symbol_name(mention.symbol) == name && links.definition_of(occurrence.file, mention.symbol).is_none()
    })
}
