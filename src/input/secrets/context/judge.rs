//! Decides whether a value is a credential, from its look and from how surely its governor speaks of one.
//!
//! There are two ways to be one. A value that is given to a password's name need only be a literal that a person could
//! have chosen. Any other value must look random, and the looser its bond is, the more random.

use super::caption::is_caption;
use super::governor::{Bond, Governor};
use super::lexer::{PossibleValue, Spelling};
use crate::input::secrets::vocabulary::Meaning;
use crate::input::secrets::{FileKind, encoded, randomness, value};

/// The bits of evidence that make a value random enough, under a name that says that it is a credential.
const EVIDENCE_WHEN_NAMED: f32 = randomness::LEAST_IN_A_KEY;

/// The same under a name that only stands near, or that only hints at a credential.
const EVIDENCE_WHEN_NEAR: f32 = 22.0;

/// The same for a word without quotes in code, which is nearly always a name.
const EVIDENCE_IN_CODE: f32 = 32.0;

/// A digest has at least this many hexadecimal digits, as MD5 has.
const DIGITS_OF_DIGEST: usize = 32;
/// The id of a git commit has exactly this many.
const DIGITS_OF_COMMIT: usize = 40;

/// Whether the text around the value shows that it is no literal of its own.
pub(super) fn is_part_of_something_else(text: &str, value: &PossibleValue) -> bool {
    is_label(text, value) || is_piece_of_code(text, value) || is_part_of_address(text, value)
}

/// The text before the value, as far back as the word or the address that it is in could start. Reading further would
/// take quadratic time in a file that has no spaces.
fn shortly_before<'a>(text: &'a str, value: &PossibleValue) -> &'a str {
    const LONGEST_WORD: usize = 300;

    &text[text.floor_char_boundary(value.range.start.saturating_sub(LONGEST_WORD))..value.range.start]
}

/// Whether the value is really a name: something is given to it, it is called, or it is a variable's.
fn is_label(text: &str, value: &PossibleValue) -> bool {
    let after = &text[value.range.end..];
    if value.spelling == Spelling::Quoted {
        let next = after.trim_start_matches(['"', '\'', '\\']);
        // A colon after a string makes a key of it, except in `if a == "text":` and `a ? "text" : b`.
        let is_operand = text[..value.range.start].trim_end_matches(['"', '\'', ' ']).ends_with(['=', '?']);
        return (next.starts_with(':') && !is_operand) || next.trim_start_matches(' ').starts_with("=>");
    }
    let is_variable = text[..value.range.start].ends_with('$') || text[..value.range.start].ends_with("${");
    // An attribute such as `autocomplete="off"` is read as one word, whose own value is judged by itself.
    let is_attribute = text[value.range.clone()].split_once("=\"").is_some_and(|(name, quoted)| {
        !quoted.is_empty() && name.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'-')
    });
    is_variable
        || is_attribute
        || after.starts_with('(')
        || after.starts_with(": ")
        || after.starts_with(":\n")
        || after.starts_with(" =")
        || after.starts_with("\"\"")
}

/// Whether a word without quotes has brackets and more follows it on its line, as in minified code. A line of settings
/// may end in a value with any signs.
fn is_piece_of_code(text: &str, value: &PossibleValue) -> bool {
    let content = &text[value.range.clone()];
    let after = text[value.range.end..].trim_start_matches([',', ';', '.', ')', ']', '}', '>', '\\']);
    let ends_line = after.is_empty() || after.starts_with('\n') || after.trim_start_matches(' ').starts_with('#');
    match value.spelling {
        Spelling::Quoted => false,
        Spelling::Bare => content.contains(['(', '{', '[', '}']) && !ends_line,
        Spelling::Embedded | Spelling::Identifier => content.contains(['(', '{', '[', '}']),
    }
}

/// Whether the value is a name in the path of an address or a file, which identifies something and proves nothing.
/// A webhook's path is the exception, since knowing it is all that it takes to call it.
fn is_part_of_address(text: &str, value: &PossibleValue) -> bool {
    let before = shortly_before(text, value);
    let word = before.rsplit([' ', '\n', '"', '\'', '`', '(', '?', ';', '&']).next().unwrap_or_default();
    let is_in_path = word.contains("://") || word.starts_with('/') || word.matches('/').count() > 1;
    let is_secret_path = word.to_ascii_lowercase().contains("webhook") || word.ends_with("/token/");
    // A value after `=` is given to a name even within a path. One after `@` is a host or a version.
    (is_in_path && !is_secret_path && !word.ends_with('=')) || word.ends_with('@')
}

/// Tests are full of short random ids that stand beside credentials. In them, a short value counts only if it is given
/// to a credential's name, or has all that a password has.
pub(super) fn is_likely_made_up_id(content: &str, governor: Governor) -> bool {
    const LONGEST_ID: usize = 23;

    let follows_scheme = governor.bond >= Bond::Next && governor.meaning == Meaning::Authorization;
    content.len() <= LONGEST_ID
        && !governor.is_given_to_credential()
        && !follows_scheme
        && !value::meets_password_policy(content)
}

/// Whether the value is a literal that a person could have chosen as a password, whatever its name.
pub(super) fn could_be_weak_password(text: &str, value: &PossibleValue, file: FileKind) -> bool {
    if value.spelling == Spelling::Identifier {
        return false;
    }
    // Code on a very long line is built or minified, and what it gives to "password" is an expression or a caption.
    if file.is_code && is_on_very_long_line(text, value) {
        return false;
    }
    file.holds_credentials || (is_whole_literal(text, value) && value::may_be_password(&text[value.range.clone()]))
}

fn is_on_very_long_line(text: &str, value: &PossibleValue) -> bool {
    const LONGEST_WRITTEN_LINE: usize = 2_000;

    let Some(earliest) = value.range.start.checked_sub(LONGEST_WRITTEN_LINE) else { return false };
    memchr::memrchr(b'\n', &text.as_bytes()[earliest..value.range.start]).is_none()
}

/// Whether a value that could be a weak password is given to a name that means one.
pub(super) fn is_weak_password(text: &str, value: &PossibleValue, governor: Governor, file: FileKind) -> bool {
    let content = &text[value.range.clone()];
    if governor.bond != Bond::Given || value::is_stand_in(content) {
        return false;
    }
    if file.holds_credentials {
        return governor.meaning >= Meaning::Key;
    }
    // In a sentence, and after an abbreviation, a plain word is more likely to mean something else.
    let before = shortly_before(text, value);
    let is_in_prose = file.is_prose
        || before.ends_with('`')
        || (value.spelling == Spelling::Embedded && before.ends_with(' '))
        || is_in_path_of_names(before);
    match governor.meaning {
        Meaning::Password if !is_in_prose => !is_caption(text, &value.range),
        Meaning::Password | Meaning::AboutPassword => value::is_strengthened_word(content),
        _ => false,
    }
}

/// Whether the text before a value ends in a colon with no space, as in `user:password:reset`, where the colons join
/// names and give no value. They do give one in `${PASSWORD:default}` and in `-u user:password`.
fn is_in_path_of_names(before: &str) -> bool {
    let word = before.rsplit([' ', '\n', '"', '\'']).next().unwrap_or_default();
    let is_user_option = before[..before.len() - word.len()].ends_with(" -u ");
    word.ends_with(':') && !word.contains("${") && !is_user_option
}

/// Whether the value is all that its name is given, and not the first word of a sentence or of an expression.
fn is_whole_literal(text: &str, value: &PossibleValue) -> bool {
    let before = shortly_before(text, value);
    let after = &text[value.range.end..];
    if value.spelling == Spelling::Quoted {
        let next = after.trim_start_matches(['"', '\'', '`', '\\']).trim_start_matches(' ');
        return !next.starts_with(['+', '%', ']']) && !next.starts_with(". ");
    }
    // A word at the start of a string has been judged with the rest of the string, and a bracket makes code of a word.
    if before.ends_with(['"', '\'', '`']) || text[value.range.clone()].contains(['(', '[', '<']) {
        return false;
    }
    // Where names have quotes, so do literals, so the bare word in `"password": string` is a type or a keyword. An
    // element's content is the exception, as in `<entry key="password">hunter2</entry>`.
    if before.trim_end_matches([' ', ':', '=', '>', ']']).ends_with(['"', '\''])
        && !before.ends_with("\">")
        && !before.ends_with("'>")
    {
        return false;
    }
    // In a command, a space ends the value, as in `PASSWORD=hunter2 ./run` and `--password hunter2 -v`. But a setting
    // whose name has a dot takes its whole line, so `login.password=Enter it here` is a message.
    let word_before = before.rsplit([' ', '\n', ';']).next().unwrap_or_default();
    let is_setting = word_before.contains('.') && before[..before.len() - word_before.len()].ends_with('\n');
    let is_in_command = (before.ends_with(['=', ':']) && !(is_setting && after.starts_with(' ')))
        || before.trim_end().rsplit(' ').next().is_some_and(|word| word.starts_with('-'));
    let next = after.trim_start_matches([' ', '\t']);
    let ends_field = next.is_empty() || next.starts_with(['\n', '#']) || after.starts_with(['"', '\'', '`', '}']);
    let ends_word = after.starts_with([' ', ';', '&']) || after.starts_with("\\n");
    ends_field || after.starts_with("</") || (is_in_command && ends_word)
}

/// Whether the value looks random enough for how surely its governor speaks of a credential.
pub(super) fn is_random_enough(content: &str, spelling: Spelling, governor: Governor) -> bool {
    if !content.contains(char::is_alphanumeric) {
        return false;
    }
    if value::is_stand_in(content) || value::has_structure(content) || encoded::decodes_to_word(content) {
        return false;
    }
    if spelling == Spelling::Identifier {
        return governor.is_given_to_credential() && is_unlike_name(content);
    }
    if value::is_guid(content) {
        return governor.is_given_to_credential() && governor.meaning != Meaning::AboutPassword;
    }
    if governor.bond != Bond::Given && value::has_signs_of_code(content) {
        return false;
    }
    if let Some(digits) = value::hexadecimal_digits(value::without_word_prefix(content)) {
        return is_hexadecimal_credential(content, digits, spelling, governor);
    }
    if governor.names_credential() {
        let shortest = if governor.meaning >= Meaning::AboutPassword { 8 } else { 10 };
        return content.len() >= shortest && randomness::evidence(content) >= EVIDENCE_WHEN_NAMED;
    }
    is_credential_with_little_help(content, spelling, governor)
}

/// Whether a word without quotes in code is too random to be a name or a number. A short one is never taken for random.
pub(super) fn is_unlike_name(word: &str) -> bool {
    word.len() >= value::SHORTEST_RANDOM && value::is_unlike_code(word, EVIDENCE_IN_CODE)
}

/// Digests and commits are hexadecimal too, so such a value needs a name that is surer than a hint.
fn is_hexadecimal_credential(content: &str, digits: usize, spelling: Spelling, governor: Governor) -> bool {
    let has_prefix = digits < content.len();
    let shortest = if has_prefix && governor.bond != Bond::Given { DIGITS_OF_DIGEST } else { 12 };
    if governor.names_credential() && digits >= shortest {
        return true;
    }
    if digits < DIGITS_OF_DIGEST || digits == DIGITS_OF_COMMIT {
        return false;
    }
    match governor.meaning {
        Meaning::Key => governor.bond >= Bond::Next,
        Meaning::Hint => governor.bond != Bond::Given && spelling == Spelling::Quoted,
        other => other.is_credential(),
    }
}

/// Whether the value's own look makes a credential of it, under a name that only stands near or only hints at one.
fn is_credential_with_little_help(content: &str, spelling: Spelling, governor: Governor) -> bool {
    // Serial numbers and the names that programs make up have no small letters, and few signs are in any key.
    let has_many_signs = content.matches(char::is_alphanumeric).count() * 3 < content.len() * 2;
    if has_many_signs || value::has_signs_of_code(content) || !content.contains(char::is_lowercase) {
        return false;
    }
    let takes_password = governor.meaning != Meaning::Key && spelling != Spelling::Embedded;
    if takes_password && value::meets_password_policy(content) {
        return true;
    }
    content.len() >= 12 && randomness::evidence(content) >= EVIDENCE_WHEN_NEAR
}
