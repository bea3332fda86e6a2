//! Splits CSS or SCSS into tokens.

use logos::Logos;

use crate::base::span::ByteSpan;
use crate::syntax::scan::TokenOf;
use crate::syntax::scan::recorder::{Recorder, line_end};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n\x0c]+")]
#[logos(subpattern letter = r"(?-u:[A-Za-z_\-\x80-\xff]|\\[\x20-\x7e])")]
#[logos(subpattern rest = r"(?-u:[A-Za-z0-9_\-\x80-\xff]|\\[\x20-\x7e])*")]
pub(super) enum TokenKind {
    #[regex("(?&letter)(?&rest)")]
    Word,
    /// Such as `@media`.
    #[regex("@(?&letter)(?&rest)")]
    AtWord,
    #[regex(r"\$(?&letter)(?&rest)")]
    Variable,
    /// A class, an id, or a placeholder of SCSS.
    #[regex("[.#%](?&letter)(?&rest)")]
    SelectorName,
    /// `&`, with any suffix that is added to the selector around it.
    #[regex("&(?&rest)")]
    Parent,
    #[regex("[\"']")]
    String,
    /// An address without quotes.
    #[regex("[uU][rR][lL][(]")]
    Url,
    #[token("/*")]
    BlockComment,
    #[token("//")]
    LineComment,
    #[token("#{")]
    OpenInterpolation,
    #[token("{")]
    OpenBlock,
    #[token("}")]
    CloseBlock,
    #[regex(r"[(\[]")]
    OpenBracket,
    #[regex(r"[)\]]")]
    CloseBracket,
    #[token(":")]
    Colon,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
    #[regex("[0-9]+[A-Za-z%]*")]
    Other,
}

pub(super) type Token<'a> = TokenOf<'a, TokenKind>;

pub(super) struct Tokenizer<'a> {
    text: &'a str,
    lexer: logos::Lexer<'a, TokenKind>,
    has_line_comments: bool,
}

impl<'a> Tokenizer<'a> {
    pub fn new(text: &'a str, has_line_comments: bool) -> Self {
        Self { text, lexer: TokenKind::lexer(text.as_bytes()), has_line_comments }
    }

    /// The next token that is no comment. The comments go to the recorder.
    pub fn next(&mut self, recorder: &mut Recorder<'a>) -> Option<Token<'a>> {
        loop {
            let mut kind = self.lexer.next()?.unwrap_or(TokenKind::Other);
            let opening = self.lexer.span();
            let rest = &self.text.as_bytes()[opening.end..];
            let length = match kind {
                TokenKind::String => string_length(rest, self.text.as_bytes()[opening.start]),
                TokenKind::Url if matches!(rest.trim_ascii_start(), [b'"' | b'\'' | b'$', ..]) => {
                    kind = TokenKind::OpenBracket;
                    Some(0)
                }
                TokenKind::Url => Some(memchr::memchr2(b')', b'\n', rest).map_or(rest.len(), |length| length + 1)),
                TokenKind::BlockComment => memchr::memmem::find(rest, b"*/").map(|length| length + 2),
                TokenKind::LineComment if self.has_line_comments => {
                    Some(line_end(self.text, opening.end) - opening.end)
                }
                TokenKind::LineComment => {
                    kind = TokenKind::Other;
                    Some(0)
                }
                _ => Some(0),
            };
            let end = match length {
                Some(length) => self.text.ceil_char_boundary(opening.end + length),
                None => {
                    kind = TokenKind::Other;
                    recorder.end_of_unclosed(self.text, opening.start)
                }
            };
            self.lexer.bump(end - opening.end);
            if !matches!(kind, TokenKind::BlockComment | TokenKind::LineComment) {
                return Some(Token { kind, start: opening.start as u32, text: &self.text[opening.start..end] });
            }
            recorder.add_comment(ByteSpan::from(opening.start..end));
        }
    }
}

/// The length of a string after its opening quote. It ends with its line at the latest, unless the newline is escaped.
fn string_length(rest: &[u8], quote: u8) -> Option<usize> {
    let mut position = 0;
    loop {
        position += memchr::memchr3(quote, b'\\', b'\n', rest.get(position..)?)?;
        match rest[position] {
            b'\\' => position += 2,
            b'\n' => return Some(position),
            _ => return Some(position + 1),
        }
    }
}
