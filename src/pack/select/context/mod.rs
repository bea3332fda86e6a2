//! Finds what some lines of a file need repeated in order to be read alone, and not to mislead.
//!
//! A method needs the header of its class, and a name needs the import that binds it. Selection asks for these lines
//! to estimate what a candidate costs, and layout to put them in each chunk that has a piece of the file.

mod directives;
mod imports;
mod tags;

use rustc_hash::FxHashSet;

use self::directives::DirectiveIndex;
use self::imports::ImportIndex;
use self::tags::MissingTags;
use crate::base::id::{Id, LocalId};
use crate::base::span::LineSpan;
use crate::syntax::{Clause, Kind, Outline};

/// A decoration of more tokens than this holds data, such as a component's template. It is marked as a gap instead.
const LARGEST_DECORATION: u32 = 500;

/// Lines that are shown though another chunk owns them, or none does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Repeat {
    pub lines: LineSpan,
    kind: RepeatKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum RepeatKind {
    /// The signature of a definition around the part, or the opening tag of a region.
    Header,
    /// The line that closes such a definition. Where no line does, as in Python, it is the empty span at its end.
    Footer,
    /// A decorator, annotation or attribute of the definition with this header.
    Decoration { header: LineSpan },
    /// A line that changes the meaning of the code after it.
    Directive,
    /// An import, or an attribute of one.
    Import {
        /// The line whose indentation is taken off this one.
        outdent_as: Option<u32>,
    },
}

impl Repeat {
    /// Whether the lines above it and the lines below it get separate marks, because a scope starts or ends here.
    pub fn divides_gap(&self) -> bool {
        matches!(self.kind, RepeatKind::Header | RepeatKind::Footer | RepeatKind::Decoration { .. })
    }

    pub fn is_import(&self) -> bool {
        matches!(self.kind, RepeatKind::Import { .. })
    }

    /// For a decoration, the header that it belongs to.
    pub fn decorated_header(&self) -> Option<LineSpan> {
        match self.kind {
            RepeatKind::Decoration { header } => Some(header),
            _ => None,
        }
    }

    /// The line whose indentation is taken off, since the `if` or macro that it stands in is not shown.
    pub fn outdent_as(&self) -> Option<u32> {
        match self.kind {
            RepeatKind::Import { outdent_as } => outdent_as,
            _ => None,
        }
    }
}

/// One file's imports and directives, arranged so that finding those of some lines takes no look at the rest.
pub(crate) struct ContextIndex {
    directives: DirectiveIndex,
    imports: ImportIndex,
}

impl ContextIndex {
    pub fn new(outline: &Outline) -> Self {
        Self { directives: DirectiveIndex::new(outline), imports: ImportIndex::new(outline) }
    }

    /// Groups of lines that are repeated together or not at all, most needed first: the header and footer of each
    /// definition around the spans, their decorations, the directives that govern the spans, and the imports that they
    /// use. The imports are found as they are asked for, so a caller that runs out of room should stop.
    pub fn repeats_for<'a>(&'a self, outline: &'a Outline, spans: &'a [LineSpan]) -> impl Iterator<Item = Vec<Repeat>> {
        let has_lines = spans.iter().any(|span| !span.is_empty());
        let groups = if has_lines { Some(self.repeats_for_lines(outline, spans)) } else { None };
        groups.into_iter().flatten()
    }

    fn repeats_for_lines<'a>(
        &'a self,
        outline: &'a Outline,
        spans: &'a [LineSpan],
    ) -> impl Iterator<Item = Vec<Repeat>> {
        let mut groups = Vec::new();
        let clauses = open_clauses(outline, spans);
        let scopes: Vec<LocalId> = clauses.iter().map(|clause| clause.definition).collect();
        let mut decorations = Vec::new();
        // The names in repeated lines need their imports too, so those lines are gathered with the spans.
        let mut shown = spans.to_vec();
        for clause in &clauses {
            let frame = missing_frame(outline, clause, spans);
            if !frame.is_empty() {
                groups.push(frame);
            }
            let missing = missing_decorations(outline, clause, spans);
            if outline.definition(clause.definition).kind != Kind::Variable {
                shown.push(clause.header);
                shown.extend(missing.iter().map(|decoration| decoration.lines));
            }
            decorations.extend(missing);
        }
        let mut tags = MissingTags::new(outline, spans);
        groups.extend(tags.around_spans());
        for repeat in decorations.into_iter().chain(self.directives.missing(outline, spans)) {
            groups.push(vec![repeat]);
        }
        let has_imports = !outline.imports.is_empty();
        let names = if has_imports { bare_names(outline, &shown) } else { FxHashSet::default() };
        let imports = self.imports.missing(outline, spans, &scopes, &names);
        groups.into_iter().chain(imports.map(move |import| tags.add_to(import)))
    }
}

/// Whether the spans already have any of these lines, which then need no repeating.
fn is_owned(lines: LineSpan, spans: &[LineSpan]) -> bool {
    lines.first_overlap(spans).is_some()
}

/// The definitions, or their clauses, that a span starts or ends inside, innermost first. One whose header comes after
/// all the spans is not open yet, since they hold only the comments above it.
fn open_clauses(outline: &Outline, spans: &[LineSpan]) -> Vec<Clause> {
    let end = spans.last().map_or(0, |last| last.end);
    let mut seen = FxHashSet::default();
    let mut clauses = Vec::new();
    for line in spans.iter().flat_map(|span| [span.start, span.end - 1]) {
        for clause in outline.enclosing(line).filter_map(|id| outline.clause_at(id, line)) {
            let is_markup = outline.is_markup(outline.definition(clause.definition));
            if clause.header.start < end && !is_markup && seen.insert((clause.definition, clause.header)) {
                clauses.push(clause);
            }
        }
    }
    clauses
}

/// Those of a clause's header and footer that the spans lack.
fn missing_frame(outline: &Outline, clause: &Clause, spans: &[LineSpan]) -> Vec<Repeat> {
    let mut frame = Vec::new();
    if !is_owned(clause.header, spans) {
        frame.push(Repeat { lines: clause.header, kind: RepeatKind::Header });
    } else if has_members_in_header(outline, clause) {
        let lines = (clause.header.start..clause.header.end).map(LineSpan::line);
        let missing = LineSpan::union(lines.filter(|&line| !is_owned(line, spans)).collect());
        frame.extend(missing.into_iter().map(|lines| Repeat { lines, kind: RepeatKind::Header }));
    }
    let end = clause.lines.end;
    if !is_owned(LineSpan::line(end - 1), spans) {
        if clause.has_footer {
            frame.push(Repeat { lines: LineSpan::line(end - 1), kind: RepeatKind::Footer });
        } else if outline.language().is_some() {
            frame.push(Repeat { lines: LineSpan::new(end, end), kind: RepeatKind::Footer });
        }
    }
    frame
}

/// Whether a definition has members in its header, as a Scala class does in its parameters. One of those can be selected
/// alone, and makes no sense without the rest of the header.
fn has_members_in_header(outline: &Outline, clause: &Clause) -> bool {
    let Some(next) = outline.definitions.get(clause.definition.index() + 1) else { return false };
    next.parent == Some(clause.definition) && next.kind == Kind::Variable && clause.header.contains(next.name_line)
}

/// The decorations of a clause that the spans lack, nearest to its header first.
fn missing_decorations(outline: &Outline, clause: &Clause, spans: &[LineSpan]) -> Vec<Repeat> {
    let header = clause.header;
    let mut missing = Vec::new();
    for &lines in outline.decorations(LineSpan::new(clause.lines.start, header.start)).iter().rev() {
        if !is_owned(lines, spans) && outline.tokens(lines) <= LARGEST_DECORATION {
            missing.push(Repeat { lines, kind: RepeatKind::Decoration { header } });
        }
    }
    missing
}

/// The names that these lines use with nothing before them, which are those that an import can bind.
fn bare_names<'a>(outline: &'a Outline, spans: &[LineSpan]) -> FxHashSet<&'a str> {
    let mut names = FxHashSet::default();
    for mention in spans.iter().flat_map(|&lines| outline.mentions_on(lines)) {
        if outline.symbol(mention.symbol).is_bare() {
            names.insert(outline.symbol_name(mention.symbol));
        }
    }
    names
}
