//! The outline of one file, and the questions that later stages ask of it.

use rkyv::{Archive, Deserialize, Serialize};

use super::mentions::{Mention, MentionGroup, Mentions};
use super::region::{Component, Region};
use super::symbol::{Field, SymbolList, TypeHint};
use super::{
    Clause, Comment, Definition, Directive, Fact, Import, Kind, LANGUAGES, Language, Symbol, keys, parse, prose, scan,
};
use crate::base::id::{Id, LocalId, SymbolId, with_ids};
use crate::base::span::{ByteSpan, LineSpan, StringSpan};
use crate::base::text::Text;
use crate::base::tokens::Encoding;

/// All that is known of a file without reading it again or looking at another.
#[derive(Clone, Debug, Default, Archive, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// An index into `LANGUAGES`.
    language: Option<u8>,
    /// Whether the file is code that was too large, too deeply nested or too much work to parse.
    pub past_limit: bool,
    /// The bytes in and around syntax errors, whose names may not be among the mentions. They are in order and apart.
    pub damaged: Vec<ByteSpan>,
    /// The lines that the parser could not read and that may hold a definition, in order and apart.
    pub in_doubt: Vec<LineSpan>,
    /// Whether the file is YAML, JSON or TOML, whose sections are keys and not headings.
    pub has_keys: bool,
    /// The pool that every `StringSpan` of the outline points into. One allocation is quicker to load than thousands.
    strings: String,
    /// The number of tokens before each line, and last of all the number in the file.
    tokens_before: Vec<u32>,
    /// For each line, how bad it would be to start a new chunk there. The module `cut_costs` has the scale.
    pub cut_costs: Vec<u8>,
    /// In the order of the text, so a parent comes before its members.
    pub definitions: Vec<Definition>,
    /// Those of the functions that have several, by their definitions and then in the order of the text.
    pub(super) clauses: Vec<Clause>,
    /// In a file of several languages, its blocks, in the order of the text.
    pub regions: Vec<Region>,
    pub component: Option<Component>,
    pub imports: Vec<Import>,
    /// In the order of the text.
    pub directives: Vec<Directive>,
    /// The lines of each decorator, annotation or attribute that has lines of its own, in order and with no overlap.
    pub(super) decorations: Vec<LineSpan>,
    pub facts: Vec<Fact>,
    pub comments: Vec<Comment>,
    /// The file's own docstring. It is empty if there is none.
    pub docstring: ByteSpan,
    /// A hash of the licence header's words, if there is one. It tells whether other files repeat the header.
    pub licence: Option<u64>,
    /// The strings, and the other nodes whose insides are no code, in the order of the text.
    pub(super) opaque: Vec<ByteSpan>,
    /// Each distinct name that the code uses, and each expression that tells a type. A symbol comes after its parts.
    pub symbols: Vec<Symbol>,
    /// What every `SymbolList` of the outline points into.
    pub(super) symbol_lists: Vec<SymbolId>,
    pub(super) mentions: Mentions,
    /// In the order of their definitions.
    pub hints: Vec<TypeHint>,
    /// In the order of their owners.
    pub fields: Vec<Field>,
}

impl Outline {
    pub fn new(text: &Text, path: &str, encoding: Encoding) -> Self {
        let mut outline = match Language::of(path, text) {
            Some(language) => Self::of_code(text, path, language),
            None => keys::outline(text, path).unwrap_or_else(|| prose::outline(text, path)),
        };
        outline.tokens_before = tokens_before_lines(text, encoding);
        for definition in &mut outline.definitions {
            let signature = &outline.strings[definition.signature.range()];
            // A key's signature is its line, which has been counted.
            definition.signature_tokens = if outline.has_keys {
                outline.tokens_before[definition.header.end as usize]
                    - outline.tokens_before[definition.header.start as usize]
            } else {
                encoding.count(signature) as u32
            };
        }
        outline.shrink_to_fit();
        outline
    }

    /// Code that is past the limits on parsing is outlined as prose, and keeps its language.
    fn of_code(text: &Text, path: &str, language: &Language) -> Self {
        let parsed = match (language.scanner(), language.markup) {
            (Some(scanner), _) => Ok(scan::outline(scanner, language, text)),
            (None, Some(dialect)) => parse::outline_of_blocks(language, dialect, text, path),
            (None, None) => parse::outline(language, text),
        };
        let mut outline = match parsed {
            Ok(outline) => outline,
            Err(parse::PastLimit) => Self { past_limit: true, ..prose::outline(text, path) },
        };
        if outline.past_limit {
            outline.in_doubt = vec![outline.lines()];
        }
        outline.language = Some(language.index() as u8);
        outline
    }

    /// An index keeps every outline, and lists that grew by doubling would waste a third of it.
    fn shrink_to_fit(&mut self) {
        self.strings.shrink_to_fit();
        self.definitions.shrink_to_fit();
        self.clauses.shrink_to_fit();
        self.imports.shrink_to_fit();
        self.facts.shrink_to_fit();
        self.directives.shrink_to_fit();
        self.decorations.shrink_to_fit();
        self.comments.shrink_to_fit();
        self.symbols.shrink_to_fit();
        self.symbol_lists.shrink_to_fit();
        self.opaque.shrink_to_fit();
        self.hints.shrink_to_fit();
        self.fields.shrink_to_fit();
        self.mentions.shrink_to_fit();
    }

    /// Copies a string into the pool.
    pub(super) fn add_string(&mut self, string: &str) -> StringSpan {
        let start = self.strings.len();
        self.strings.push_str(string);
        StringSpan::new(start as u32, self.strings.len() as u32)
    }

    pub(super) fn add_definition(&mut self, definition: Definition) -> LocalId {
        let id = LocalId::new(self.definitions.len());
        self.definitions.push(definition);
        id
    }

    pub fn language(&self) -> Option<&'static Language> {
        self.language.map(|index| &LANGUAGES[usize::from(index)])
    }

    pub fn str(&self, span: StringSpan) -> &str {
        &self.strings[span.range()]
    }

    pub fn definition(&self, id: LocalId) -> &Definition {
        &self.definitions[id.index()]
    }

    pub fn definitions_with_ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = (LocalId, &Definition)> + ExactSizeIterator + Clone {
        with_ids(&self.definitions)
    }

    /// The clauses of a function that is written in several. For any other definition, the list is empty.
    pub fn clauses(&self, id: LocalId) -> &[Clause] {
        let start = self.clauses.partition_point(|clause| clause.definition < id);
        let end = self.clauses.partition_point(|clause| clause.definition <= id);
        &self.clauses[start..end]
    }

    /// The clause that holds one of a definition's lines. There is none if the line is between two clauses.
    pub fn clause_at(&self, id: LocalId, line: u32) -> Option<Clause> {
        let clauses = self.clauses(id);
        if clauses.is_empty() {
            return Some(self.definition(id).as_clause(id));
        }
        let clause = clauses.get(clauses.partition_point(|clause| clause.lines.end <= line))?;
        if clause.lines.contains(line) { Some(*clause) } else { None }
    }

    pub fn symbol(&self, id: SymbolId) -> Symbol {
        self.symbols[id.index()]
    }

    /// The name of a symbol that is one. It is otherwise empty.
    pub fn symbol_name(&self, id: SymbolId) -> &str {
        self.str(self.symbol(id).name().unwrap_or_default())
    }

    pub fn list(&self, list: SymbolList) -> &[SymbolId] {
        &self.symbol_lists[list.start as usize..list.end as usize]
    }

    pub fn hint(&self, id: LocalId) -> Option<&TypeHint> {
        let position = self.hints.binary_search_by_key(&id, |hint| hint.definition).ok()?;
        Some(&self.hints[position])
    }

    /// The name that is a variable's value, as `json.encode` is in `local encode = json.encode`.
    pub fn aliased_symbol(&self, id: LocalId) -> Option<SymbolId> {
        let value = self.hint(id)?.value?;
        let is_name = self.symbol(value).name().is_some();
        if is_name && self.definition(id).kind == Kind::Variable { Some(value) } else { None }
    }

    /// The type or value of a type's member that is no definition.
    pub fn field(&self, owner: LocalId, name: &str) -> Option<SymbolId> {
        let first = self.fields.partition_point(|field| field.owner < owner);
        let mut own = self.fields[first..].iter().take_while(|field| field.owner == owner);
        Some(own.find(|field| self.str(field.name) == name)?.value)
    }

    /// Whether a byte is in a string or a comment.
    pub fn is_outside_code(&self, byte: u32) -> bool {
        self.is_in_comment(byte) || self.string_at(byte).is_some()
    }

    pub fn is_in_comment(&self, byte: u32) -> bool {
        let comment = self.comments.partition_point(|comment| comment.bytes.end <= byte);
        self.comments.get(comment).is_some_and(|comment| comment.bytes.contains(byte))
    }

    /// The string that holds a byte, or the part of it between two interpolations.
    pub fn string_at(&self, byte: u32) -> Option<ByteSpan> {
        ByteSpan::new(byte, byte + 1).first_overlap(&self.opaque)
    }

    /// Whether the file describes data, infrastructure or styles, and is no program.
    pub fn is_declarative(&self) -> bool {
        self.language().is_some_and(|language| language.rules().declarative)
    }

    pub fn symbol_ids(&self) -> impl DoubleEndedIterator<Item = SymbolId> + ExactSizeIterator + Clone + use<> {
        SymbolId::all(self.symbols.len())
    }

    /// All the lines of the file.
    pub fn lines(&self) -> LineSpan {
        LineSpan::new(0, self.cut_costs.len() as u32)
    }

    /// The number of tokens in these lines. It is exact where `tokens::starts_fresh` holds at both ends, and otherwise
    /// within a token or two. With a tokenizer from a file, it is exact only for all the lines.
    pub fn tokens(&self, lines: LineSpan) -> u32 {
        self.tokens_before[lines.end as usize] - self.tokens_before[lines.start as usize]
    }

    /// Each use of a name on these lines, in the order of the text.
    pub fn mentions_on(&self, lines: LineSpan) -> impl Iterator<Item = Mention> {
        let of_groups = self.groups_overlapping(lines).flat_map(|group| self.mentions.of_group(group));
        of_groups.filter(move |mention| lines.contains(mention.line))
    }

    /// The groups of mentions that overlap these lines.
    pub fn groups_overlapping(&self, lines: LineSpan) -> impl Iterator<Item = &MentionGroup> {
        self.mentions.groups_overlapping(lines)
    }

    /// The symbols that these lines mention, once each.
    pub fn symbols_on(&self, lines: LineSpan) -> Vec<SymbolId> {
        let mut symbols: Vec<SymbolId> = self.mentions_on(lines).map(|mention| mention.symbol).collect();
        symbols.sort_unstable();
        symbols.dedup();
        symbols
    }

    /// The definitions that hold this line, innermost first.
    pub fn enclosing(&self, line: u32) -> impl Iterator<Item = LocalId> {
        // Any definition that holds the line is the last one to start by then, or stands around that one.
        let started = self.definitions.partition_point(|definition| definition.lines.start <= line);
        let last_started = started.checked_sub(1).map(LocalId::new);
        self.lineage(last_started).filter(move |&id| self.definition(id).lines.contains(line))
    }

    /// A definition and those around it, innermost first.
    pub fn lineage(&self, id: Option<LocalId>) -> impl Iterator<Item = LocalId> {
        std::iter::successors(id, |&id| self.definition(id).parent)
    }

    pub fn is_in_function(&self, definition: &Definition) -> bool {
        self.lineage(definition.parent).any(|id| self.definition(id).kind == Kind::Function)
    }

    /// Whether these lines lead up to something and belong to it. They are either among the comments and decorators
    /// above a definition's signature, or directly above a line such as `package a`.
    pub fn are_leading_lines(&self, lines: LineSpan) -> bool {
        if let Some(innermost) = self.enclosing(lines.start).next()
            && lines.end <= self.definition(innermost).header.start
        {
            return true;
        }
        // Grammars record a line such as `package a` as an import of no module.
        let Some(first_import) = self.imports.first() else { return false };
        first_import.module.is_empty() && first_import.statement.start == lines.end
    }

    /// The decorators, annotations and attributes among these lines, and the unbroken run of them just above.
    pub fn decorations(&self, lines: LineSpan) -> &[LineSpan] {
        let end = self.decorations.partition_point(|decoration| decoration.end <= lines.end);
        let mut first = end;
        let mut top_line = lines.start;
        while first > 0 && self.decorations[first - 1].end >= top_line {
            first -= 1;
            top_line = top_line.min(self.decorations[first].start);
        }
        &self.decorations[first..end]
    }

    /// A definition's name after the names of what it belongs to, such as `Flask.run`.
    pub fn qualified_name(&self, id: LocalId) -> String {
        let mut names = Vec::new();
        for (distance, id) in self.lineage(Some(id)).enumerate() {
            let definition = self.definition(id);
            // A name that is defined inside `@media` or Terraform's `locals` is as global as any other.
            if distance > 0 && definition.kind == Kind::Section && self.is_declarative() {
                continue;
            }
            names.push(self.str(definition.name));
            // A method that is written outside its type, as in Go, has that type as its owner and not as its parent.
            names.push(self.str(definition.owner));
        }
        names.retain(|name| !name.is_empty());
        names.reverse();
        names.join(".")
    }

    /// The facts with this key.
    pub fn facts<'a>(&'a self, key: &'a str) -> impl Iterator<Item = FactValue<'a>> {
        let with_key = self.facts.iter().filter(move |fact| self.str(fact.key) == key);
        with_key.map(|fact| FactValue { text: self.str(fact.value), line: fact.line })
    }
}

/// What a fact says, and where.
pub(crate) struct FactValue<'a> {
    pub text: &'a str,
    pub line: u32,
}

/// The number of tokens before each line, and last of all the number in the text.
///
/// The text is tokenised once, as a whole. The tokenizer first splits it into pre-tokens, such as words and runs of
/// white space, and counts each. The tokens of one that spans lines are shared out among them by their lengths.
/// For a tokenizer from a file, only the total is known, and it is shared out in the same proportions.
fn tokens_before_lines(text: &Text, encoding: Encoding) -> Vec<u32> {
    let line_starts = text.line_starts();
    let mut tokens_before = Vec::with_capacity(line_starts.len());
    tokens_before.push(0);
    let mut total = 0;
    encoding.for_each_pre_token(text, |pre_token, tokens| {
        // Each line that starts inside this pre-token, or just after it, gets its entry now.
        while let Some(&next_line_start) = line_starts.get(tokens_before.len())
            && next_line_start as usize <= pre_token.end
        {
            let bytes_before_line = (next_line_start as usize - pre_token.start) as u64;
            let share = (u64::from(tokens) * bytes_before_line).div_ceil(pre_token.len() as u64);
            tokens_before.push(total + share as u32);
        }
        total += tokens;
    });
    if !encoding.is_additive() {
        let own_total = encoding.count(text) as u64;
        for tokens in &mut tokens_before {
            *tokens = (u64::from(*tokens) * own_total).div_ceil(u64::from(total.max(1))) as u32;
        }
    }
    tokens_before
}
