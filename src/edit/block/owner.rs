//! Works out from the prose which class a block of methods is for.
//!
//! "Add `size` to `Wishlist`" must not replace the `size` of another class, even if that is the file's only one.

use rustc_hash::FxHashSet;

use crate::base::id::LocalId;
use crate::base::text::{whole_words, words};
use crate::edit::placeholder::has_comment;
use crate::syntax::{Kind, Outline};

/// One of these after a class's name leads to a member's, as in `Cart.save`.
const MEMBER_SIGNS: [&str; 3] = [".", "::", "#"];
/// One of these before a class's name says that the code is in it.
const PLACE_PHRASES: [&str; 4] = ["in", "in class", "in the", "inside"];

/// The classes of a file that the prose above a block names.
pub(super) struct NamedClasses<'a> {
    outline: &'a Outline,
    lead_in: &'a str,
    /// Only those that have methods. One that the block itself uses is left out, since that may be why it is named.
    names: FxHashSet<&'a str>,
}

impl<'a> NamedClasses<'a> {
    pub fn new(outline: &'a Outline, lead_in: &'a str, block: &[String]) -> Self {
        let mut in_prose: FxHashSet<&str> = words(lead_in).collect();
        for line in block.iter().filter(|line| !has_comment(line)) {
            for word in words(line) {
                in_prose.remove(word);
            }
        }
        let mut names = FxHashSet::default();
        for method in outline.definitions.iter().filter(|definition| definition.kind == Kind::Function) {
            let Some(class) = method.parent.map(|parent| outline.definition(parent)) else { continue };
            if class.kind != Kind::Function && in_prose.contains(outline.str(class.name)) {
                names.insert(outline.str(class.name));
            }
        }
        Self { outline, lead_in, names }
    }

    /// Whether the prose names other classes, and not this one.
    pub fn rules_out(&self, class: Option<LocalId>) -> bool {
        let Some(class) = class else { return false };
        !self.names.is_empty() && whole_words(self.lead_in, self.name_of(class)).next().is_none()
    }

    /// Whether the prose names only this class, and as the one that the code is in. "As `Cart` does it" would not do.
    pub fn is_stated_owner(&self, class: Option<LocalId>) -> bool {
        let Some(name) = class.map(|class| self.name_of(class)) else { return false };
        if self.names.iter().any(|named| *named != name) {
            return false;
        }
        whole_words(self.lead_in, name)
            .any(|start| is_called_owner(&self.lead_in[..start], &self.lead_in[start + name.len()..]))
    }

    fn name_of(&self, class: LocalId) -> &'a str {
        self.outline.str(self.outline.definition(class).name)
    }
}

/// Whether the text on the two sides of a class's name says that code belongs to it, as in "`Cart.save`" and "in `Cart`".
fn is_called_owner(before: &str, after: &str) -> bool {
    let before = before.trim_end_matches(['`', '*', ' ']).to_lowercase();
    let is_compared = before.ends_with(" like") || before.ends_with(" as") || before.ends_with(" as in");
    if is_compared {
        return false;
    }
    let member = MEMBER_SIGNS.iter().find_map(|sign| after.strip_prefix(sign));
    member.is_some_and(|member| member.starts_with(char::is_alphabetic))
        || PLACE_PHRASES.iter().any(|phrase| ends_with_words(&before, phrase))
}

fn ends_with_words(text: &str, phrase: &str) -> bool {
    text.strip_suffix(phrase).is_some_and(|before| !before.ends_with(char::is_alphanumeric))
}
