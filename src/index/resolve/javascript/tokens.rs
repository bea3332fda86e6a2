//! Splits a settings file that is written in JavaScript into tokens, without its comments.
//!
//! Such a file has no outline when the user has asked for only some of the files, so it is read as text.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'t> {
    /// A name, a keyword or a number.
    Word(&'t str),
    /// What is between the quotes of a string.
    Text(&'t str),
    /// What is between the backticks of a template.
    Template(&'t str),
    RegularExpression,
    Mark(char),
}

pub(super) fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let after_first = &rest[first.len_utf8()..];
        if rest.starts_with("//") {
            rest = after_ending(rest, "\n");
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = after_ending(comment, "*/");
        } else if is_in_word(first) {
            let end = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
            tokens.push(Token::Word(&rest[..end]));
            rest = &rest[end..];
        } else if matches!(first, '"' | '\'' | '`') || (first == '/' && expects_operand(tokens.last())) {
            let inside = &after_first[..literal_length(after_first, first)];
            tokens.push(match first {
                '/' => Token::RegularExpression,
                '`' => Token::Template(inside),
                _ => Token::Text(inside),
            });
            rest = after_first.get(inside.len() + 1..).unwrap_or_default();
        } else {
            tokens.push(Token::Mark(first));
            rest = after_first;
        }
        rest = rest.trim_start();
    }
    tokens
}

/// The items of the object, array or argument list whose opening bracket is the first token.
pub(super) fn items<'l, 't>(list: &'l [Token<'t>]) -> Vec<&'l [Token<'t>]> {
    let mut items = Vec::new();
    let mut start = 1;
    let mut depth = 0;
    for (position, token) in list.iter().enumerate().skip(1) {
        match token {
            Token::Mark('(' | '[' | '{') => depth += 1,
            Token::Mark(')' | ']' | '}') if depth > 0 => depth -= 1,
            Token::Mark(')' | ']' | '}') => {
                items.push(&list[start..position]);
                break;
            }
            Token::Mark(',') if depth == 0 => {
                items.push(&list[start..position]);
                start = position + 1;
            }
            _ => {}
        }
    }
    items
}

/// The tokens of a key's value in the object that these tokens start with.
pub(super) fn property<'l, 't>(object: &'l [Token<'t>], key: &str) -> Option<&'l [Token<'t>]> {
    if object.first() != Some(&Token::Mark('{')) {
        return None;
    }
    for item in items(object) {
        if let [Token::Word(name) | Token::Text(name), Token::Mark(':'), value @ ..] = item
            && *name == key
        {
            return Some(value);
        }
    }
    None
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn after_ending<'t>(text: &'t str, ending: &str) -> &'t str {
    match text.split_once(ending) {
        Some((_, rest)) => rest,
        None => "",
    }
}

/// Where an operand is due, a slash starts a regular expression. Elsewhere it divides.
fn expects_operand(previous: Option<&Token<'_>>) -> bool {
    match previous {
        Some(Token::Mark(mark)) => !matches!(mark, ')' | ']'),
        Some(Token::Word(word)) => *word == "return",
        _ => false,
    }
}

/// The number of bytes before a literal's closing delimiter. Only a template goes on past the end of its line.
fn literal_length(text: &str, delimiter: char) -> usize {
    let mut is_in_character_class = false;
    let mut characters = text.char_indices();
    while let Some((position, character)) = characters.next() {
        match character {
            '\\' => {
                characters.next();
            }
            '\n' if delimiter != '`' => return position,
            '[' if delimiter == '/' => is_in_character_class = true,
            ']' => is_in_character_class = false,
            _ if character == delimiter && !is_in_character_class => return position,
            _ => {}
        }
    }
    text.len()
}
