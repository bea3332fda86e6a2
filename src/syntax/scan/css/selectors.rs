//! Names a rule after its selectors.

use std::borrow::Cow;

use super::tokens::{Token, TokenKind};

/// A selector that is its own name is cut after this many bytes.
const LONGEST_NAME: usize = 100;

/// Splits a list into its selectors. A comma inside brackets, as in `:is(a, b)`, does not split it.
pub(super) fn split_list<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut brackets = BracketCount::default();
    let selectors = tokens.split(move |token| brackets.is_outside(token) && token.kind == TokenKind::Comma);
    selectors.filter(|selector| !selector.is_empty())
}

pub(super) struct SelectorName<'a> {
    pub text: Cow<'a, str>,
    pub byte: u32,
}

/// A selector is named by its last class or id, so `.card > .title:hover` is one of the rules of `.title`. In a rule
/// called `.card`, `&__title` is `.card__title`. A selector with no such name is named by its text.
pub(super) fn name_of<'a>(text: &'a str, selector: &[Token<'a>], parent_name: &str) -> SelectorName<'a> {
    let mut brackets = BracketCount::default();
    let mut last_name = None;
    for (position, &token) in selector.iter().enumerate() {
        let has_suffix = token.kind == TokenKind::Parent && token.text.len() > 1;
        let is_name = token.kind == TokenKind::SelectorName || has_suffix && is_plain_name(parent_name);
        // A name that runs into an interpolation, as `.icon-#{$name}` does, is unknown until the Sass is compiled.
        let is_computed = selector.get(position + 1).is_some_and(|next| is_joined_interpolation(token, *next));
        if brackets.is_outside(&token) && is_name {
            last_name = if is_computed { None } else { Some(token) };
        }
    }
    match last_name {
        Some(token) if token.kind == TokenKind::Parent => {
            SelectorName { text: Cow::Owned(format!("{parent_name}{}", &token.text[1..])), byte: token.start }
        }
        Some(token) => SelectorName { text: Cow::Borrowed(token.text), byte: token.start },
        None => {
            let written = &text[selector[0].start as usize..selector[selector.len() - 1].end() as usize];
            let first_line = written[..written.floor_char_boundary(LONGEST_NAME)].lines().next().unwrap_or_default();
            SelectorName { text: Cow::Borrowed(first_line), byte: selector[0].start }
        }
    }
}

fn is_plain_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME && name.starts_with(['.', '#', '%']) && !name.contains(['{', ' '])
}

fn is_joined_interpolation(token: Token<'_>, next: Token<'_>) -> bool {
    next.kind == TokenKind::OpenInterpolation && next.start == token.end()
}

#[derive(Default)]
struct BracketCount(usize);

impl BracketCount {
    /// Counts the next token, and says whether it is outside all brackets and interpolations.
    fn is_outside(&mut self, token: &Token<'_>) -> bool {
        match token.kind {
            TokenKind::OpenBracket | TokenKind::OpenInterpolation => self.0 += 1,
            TokenKind::CloseBracket | TokenKind::CloseBlock => self.0 = self.0.saturating_sub(1),
            _ => {}
        }
        self.0 == 0
    }
}
