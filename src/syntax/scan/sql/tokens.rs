//! Splits SQL into tokens, in PostgreSQL's, MySQL's, SQLite's or SQL Server's dialect.
//!
//! `logos` tells what starts at a place. How far a string or a comment goes depends on the dialect, and is found here.

use std::ops::Range;

use logos::Logos;
use memchr::memmem;

use crate::base::span::ByteSpan;
use crate::syntax::scan::TokenOf;
use crate::syntax::scan::recorder::{Recorder, line_end, starts_line};

/// Only MySQL has these, and a file that has one is read by its rules for strings and comments.
const SIGNS_OF_MYSQL: [&str; 6] = ["ENGINE=", "ENGINE =", "/*!4", "TABLE `", "table `", "INTO `"];
/// The signs are looked for in this many bytes at the start of a file.
const BYTES_FOR_DIALECT: usize = 64 << 10;

/// How a statement starts at the left margin.
const AT_MARGIN: [&str; 4] = ["\nCREATE ", "\ncreate ", "\nALTER ", "\nalter "];

/// How a token starts.
#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(utf8 = false)]
#[logos(skip r"[ \t\r\n]+")]
enum Lexeme {
    #[regex(r"(?-u)[A-Za-z_\x80-\xff][A-Za-z0-9_\x80-\xff]*")]
    Word,
    #[regex(r"[0-9][A-Za-z0-9_]*")]
    Number,
    #[regex(r"[@#]{1,2}[A-Za-z_][A-Za-z0-9_]*")]
    Variable,
    #[regex(r"\$([A-Za-z_][A-Za-z0-9_]*)?\$")]
    DollarQuote,
    #[token("'")]
    Quote,
    #[regex("[eE]'")]
    QuoteWithEscapes,
    #[regex("[\"`]")]
    NameQuote,
    #[regex(r"(?-u)\[[A-Za-z_\x80-\xff][A-Za-z0-9_ $#@.\-\x80-\xff]*\]")]
    BracketedName,
    /// What a migration tool fills in: `{{ .Schema }}`, `${schema}`, `{prefix}`, `$(Schema)`, `%PREFIX%` or `@extschema@`.
    #[regex(r"(?-u)(\{\{[^{}\n]*\}\}|\$?\{[\w.:\-]*\}|\$\(\w+\)|%[A-Z_]+%|@extschema@)\.?")]
    Placeholder,
    #[token("--")]
    LineComment,
    #[token("#")]
    Hash,
    #[token("/*")]
    BlockComment,
    /// MySQL runs what stands between `/*!50001` and `*/`.
    #[regex(r"/\*M?![0-9]+|\*/")]
    VersionMark,
    #[token("\\")]
    Backslash,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(".")]
    Dot,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum TokenKind {
    /// A keyword, or a name without quotes.
    Word,
    QuotedName,
    /// A name that starts with `@`, or a temporary table's, which starts with `#`.
    Variable,
    String,
    /// A string between two marks such as `$$`, which is mostly the body of a function.
    DollarString,
    Open,
    Close,
    Dot,
    Comma,
    Semicolon,
    /// What ends any statement for the program that runs the file: `GO`, a `DELIMITER`, or a command of `psql`.
    Terminator,
    /// Some of the rows after `VALUES`, on one line and with only literals in them. They are most of a dump.
    Rows,
    Other,
}

pub(super) type Token<'a> = TokenOf<'a, TokenKind>;

impl<'a> Token<'a> {
    /// Whether it is this keyword, in any letter case.
    pub fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is_any(self, keywords: &[&str]) -> bool {
        self.kind == TokenKind::Word && keywords.iter().any(|keyword| self.is(keyword))
    }

    pub fn is_name(self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::QuotedName)
    }

    /// A name without its quotes.
    pub fn name(self) -> &'a str {
        self.text.trim_matches(['"', '`', '\'', '[', ']'])
    }
}

/// What a lexeme turns out to start.
#[derive(Clone, Copy)]
enum Found {
    Token(TokenKind),
    Comment,
    Nothing,
}

pub(super) struct Tokenizer<'a> {
    text: &'a str,
    is_mysql: bool,
    /// PostgreSQL and SQL Server nest comments. Once one does not close when it is read so, the file is taken not to.
    nests_comments: bool,
    /// What MySQL's `DELIMITER` has put in place of the semicolon.
    delimiter: Option<&'a str>,
    /// Whether a quote is taken for a stray one if it is not closed before the next statement at the margin.
    doubts_quotes: bool,
}

impl<'a> Tokenizer<'a> {
    pub fn new(text: &'a str, doubts_quotes: bool) -> Self {
        let start = &text.as_bytes()[..text.len().min(BYTES_FOR_DIALECT)];
        let is_mysql = SIGNS_OF_MYSQL.iter().any(|sign| memmem::find(start, sign.as_bytes()).is_some());
        Self { text, is_mysql, nests_comments: !is_mysql, delimiter: None, doubts_quotes }
    }

    /// The tokens in some bytes of the text. The comments go to the recorder.
    pub fn tokens_in(&mut self, bytes: Range<usize>, recorder: &mut Recorder<'a>) -> Vec<Token<'a>> {
        let code = &self.text[..bytes.end];
        let mut lexer = Lexeme::lexer(code.as_bytes());
        lexer.bump(bytes.start);
        let mut tokens: Vec<Token<'a>> = Vec::new();
        while let Some(lexeme) = lexer.next() {
            let start = lexer.span().start;
            let (found, end) = self.read(lexeme.ok(), code, lexer.span(), &tokens);
            let (found, end) = match end {
                Some(end) if !self.is_stray_quote(found, &code.as_bytes()[start..end]) => (found, end),
                _ => (Found::Token(TokenKind::Other), recorder.end_of_unclosed(code, start)),
            };
            let end = code.ceil_char_boundary(end.max(lexer.span().end));
            lexer.bump(end - lexer.span().end);
            match found {
                Found::Token(kind) => tokens.push(Token { kind, start: start as u32, text: &code[start..end] }),
                Found::Comment => recorder.add_comment(ByteSpan::from(start..end)),
                Found::Nothing => {}
            }
        }
        tokens
    }

    fn is_stray_quote(&self, found: Found, token: &[u8]) -> bool {
        let is_quoted =
            matches!(found, Found::Token(TokenKind::String | TokenKind::DollarString | TokenKind::QuotedName));
        self.doubts_quotes && is_quoted && AT_MARGIN.iter().any(|start| memmem::find(token, start.as_bytes()).is_some())
    }

    /// What a lexeme starts, and where that ends if it is closed.
    fn read(
        &mut self,
        lexeme: Option<Lexeme>,
        code: &'a str,
        span: Range<usize>,
        tokens: &[Token<'a>],
    ) -> (Found, Option<usize>) {
        let token = |kind, end| (Found::Token(kind), end);
        if let Some(delimiter) = self.delimiter
            && code[span.start..].starts_with(delimiter)
        {
            return token(TokenKind::Terminator, Some(span.start + delimiter.len()));
        }
        let whole = Some(span.end);
        let Some(lexeme) = lexeme else {
            let is_lone_slash = code[span.start..].starts_with("/\n") && code[..span.start].ends_with('\n');
            return token(if is_lone_slash { TokenKind::Terminator } else { TokenKind::Other }, whole);
        };
        match lexeme {
            Lexeme::Word => match self.read_client_command(code, span) {
                Some(end) => token(TokenKind::Terminator, Some(end)),
                None => token(TokenKind::Word, whole),
            },
            Lexeme::Variable | Lexeme::Hash if self.is_hash_comment(code, span.start) => {
                (Found::Comment, Some(line_end(code, span.start)))
            }
            Lexeme::Variable => token(TokenKind::Variable, whole),
            Lexeme::Number | Lexeme::Hash => token(TokenKind::Other, whole),
            Lexeme::DollarQuote => {
                let length = memmem::find(&code.as_bytes()[span.end..], code[span.clone()].as_bytes());
                token(TokenKind::DollarString, length.map(|length| span.end + length + span.len()))
            }
            Lexeme::Quote => token(TokenKind::String, quoted_end(code, span.end, b'\'', self.is_mysql)),
            Lexeme::QuoteWithEscapes => token(TokenKind::String, quoted_end(code, span.end, b'\'', true)),
            Lexeme::NameQuote => {
                let quote = code.as_bytes()[span.start];
                token(TokenKind::QuotedName, quoted_end(code, span.end, quote, self.is_mysql && quote == b'"'))
            }
            Lexeme::BracketedName => token(TokenKind::QuotedName, whole),
            // One that stands for a schema or a prefix is passed over, so that the rest is taken for the name.
            Lexeme::Placeholder if code[span.end..].starts_with(is_start_of_name) => (Found::Nothing, whole),
            Lexeme::Placeholder => token(TokenKind::Other, whole),
            Lexeme::LineComment => (Found::Comment, Some(line_end(code, span.start))),
            Lexeme::BlockComment => (Found::Comment, self.comment_end(code, span.end)),
            Lexeme::VersionMark => (Found::Nothing, whole),
            Lexeme::Backslash if starts_line(code, span.start as u32) => {
                token(TokenKind::Terminator, Some(line_end(code, span.start)))
            }
            Lexeme::Backslash => token(TokenKind::Other, whole),
            Lexeme::Open => match self.rows_end(code, span.start, tokens) {
                Some(end) => token(TokenKind::Rows, Some(end)),
                None => token(TokenKind::Open, whole),
            },
            Lexeme::Close => token(TokenKind::Close, whole),
            Lexeme::Dot => token(TokenKind::Dot, whole),
            Lexeme::Comma => token(TokenKind::Comma, whole),
            Lexeme::Semicolon if tokens.last().is_some_and(|previous| previous.is("stdin")) => {
                token(TokenKind::Terminator, Some(copied_rows_end(code, span.end)))
            }
            Lexeme::Semicolon => token(TokenKind::Semicolon, whole),
        }
    }

    /// If a word starts a line that is only `GO` or `DELIMITER $$`, this obeys it and gives its end.
    fn read_client_command(&mut self, code: &'a str, word: Range<usize>) -> Option<usize> {
        let is_go = code[word.clone()].eq_ignore_ascii_case("go");
        let is_delimiter = code[word.clone()].eq_ignore_ascii_case("delimiter");
        if !(is_go || is_delimiter) || !starts_line(code, word.start as u32) {
            return None;
        }
        let end = line_end(code, word.end);
        let argument = code[word.end..end].trim();
        if is_go {
            let is_alone = argument.starts_with("--") || argument.bytes().all(|byte| b"0123456789;".contains(&byte));
            return if is_alone { Some(word.end) } else { None };
        }
        // PostgreSQL's `COPY` has an option of this name, and a column may have it too.
        let delimiter = argument.split_whitespace().next()?;
        if delimiter.starts_with(|first: char| first.is_alphanumeric() || "'\",=)".contains(first)) {
            return None;
        }
        self.is_mysql = true;
        self.delimiter = if delimiter == ";" { None } else { Some(delimiter) };
        Some(end)
    }

    /// If a row of literals starts at this bracket, this gives the end of the last such row on its line.
    fn rows_end(&self, code: &str, start: usize, tokens: &[Token<'_>]) -> Option<usize> {
        let follows_rows =
            matches!(tokens, [.., rows, comma] if rows.kind == TokenKind::Rows && comma.kind == TokenKind::Comma);
        if !follows_rows && !tokens.last()?.is("values") {
            return None;
        }
        let mut end = None;
        let mut is_in_row = false;
        let mut position = start;
        loop {
            match code.as_bytes()[position..] {
                [b'(', ..] if !is_in_row => is_in_row = true,
                [b')', ..] if is_in_row => {
                    is_in_row = false;
                    end = Some(position + 1);
                }
                [b'\'', ..] if is_in_row && !self.doubts_quotes => {
                    match quoted_end(code, position + 1, b'\'', self.is_mysql) {
                        Some(string_end) => position = string_end - 1,
                        None => return end,
                    }
                }
                [b'N', b'U', b'L', b'L', ..] => position += 3,
                [b'0'..=b'9' | b',' | b'.' | b' ' | b'N', ..] | [b'-', b'0'..=b'9', ..] => {}
                _ => return end,
            }
            position += 1;
        }
    }

    /// Outside MySQL, `#` is an operator or starts the name of a temporary table.
    fn is_hash_comment(&self, code: &str, start: usize) -> bool {
        match code.as_bytes()[start..] {
            [b'#', ..] if self.is_mysql => true,
            [b'#', b' ' | b'\n', ..] | [b'#', b'#', b'#', ..] => starts_line(code, start as u32),
            _ => false,
        }
    }

    /// The end of the block comment whose inside starts at this byte.
    fn comment_end(&mut self, code: &str, start: usize) -> Option<usize> {
        let inside = &code.as_bytes()[start..];
        if self.nests_comments {
            if let Some(length) = nested_comment_length(inside) {
                return Some(start + length);
            }
            self.nests_comments = false;
        }
        Some(start + memmem::find(inside, b"*/")? + 2)
    }
}

fn is_start_of_name(first: char) -> bool {
    first.is_alphabetic() || matches!(first, '_' | '"' | '`' | '[')
}

fn nested_comment_length(inside: &[u8]) -> Option<usize> {
    let mut depth = 1;
    let mut position = 0;
    while depth > 0 {
        position += memchr::memchr2(b'/', b'*', inside.get(position..)?)?;
        match inside[position..] {
            [b'/', b'*', ..] => depth += 1,
            [b'*', b'/', ..] => depth -= 1,
            _ => {
                position += 1;
                continue;
            }
        }
        position += 2;
    }
    Some(position)
}

/// The end of the quoted text whose inside starts at this byte. A doubled quote stands for one.
fn quoted_end(code: &str, start: usize, quote: u8, has_escapes: bool) -> Option<usize> {
    let bytes = code.as_bytes();
    let mut position = start;
    loop {
        position += memchr::memchr2(quote, b'\\', bytes.get(position..)?)?;
        let is_pair = match bytes[position..] {
            [b'\\', ..] if has_escapes => true,
            // No string ends just before a letter, so `'it\'s'` has an escape whatever the dialect seemed to be.
            [b'\\', second, third, ..] => second == quote && third.is_ascii_alphabetic(),
            [b'\\', ..] => false,
            [_, second, ..] if second == quote => true,
            _ => return Some(position + 1),
        };
        position += if is_pair { 2 } else { 1 };
    }
}

/// The rows after PostgreSQL's `COPY … FROM stdin;` are no SQL, and end with the line `\.`.
fn copied_rows_end(code: &str, start: usize) -> usize {
    const END_OF_ROWS: &[u8] = b"\n\\.";
    match memmem::find(&code.as_bytes()[start..], END_OF_ROWS) {
        Some(length) => start + length + END_OF_ROWS.len(),
        None => code.len(),
    }
}
