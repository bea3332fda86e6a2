//! What some lines of a file need repeated in order to be read alone.

use rustc_hash::FxHashSet;

use crate::outline::{Import, Kind, Outline, Span};

/// Lines that are shown though another chunk owns them, or none does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Repeat {
    pub lines: Span,
    pub is_import: bool,
    /// Statements come in order, so a gap between a function's header and one of them gets a mark of its own.
    pub opens_function: bool,
    /// The indentation of this line is taken off, since the `if` or macro that it stands in is not shown.
    pub outdent_as: Option<u32>,
}

/// Groups of lines that go together, most needed first: the header and footer of each definition that a span starts
/// inside, innermost first, and then each import statement that the spans use.
pub(crate) fn context(outline: &Outline, spans: &[Span]) -> Vec<Vec<Repeat>> {
    let is_owned = |lines: Span| lines.first_overlap(spans).is_some();
    if spans.iter().all(|span| span.is_empty()) {
        return Vec::new();
    }
    let (mut groups, mut around) = (Vec::new(), FxHashSet::default());
    let mut named = spans.to_vec();
    for at in spans
        .iter()
        .flat_map(|span| outline.enclosing(span.start).chain(outline.enclosing(span.end - 1)))
        .filter(|&at| around.insert(at))
    {
        let definition = &outline.definitions[at as usize];
        let footer = definition.has_footer.then(|| Span::line(definition.lines.end - 1));
        let is_header_shown = spans.last().is_some_and(|last| definition.header.start < last.end);
        let missing = [Some(definition.header), footer]
            .into_iter()
            .flatten()
            .filter(|&lines| is_header_shown && !is_owned(lines));
        let group: Vec<Repeat> = missing
            .map(|lines| Repeat {
                lines,
                is_import: false,
                opens_function: definition.kind == Kind::Function && lines == definition.header,
                outdent_as: None,
            })
            .collect();
        if !group.is_empty() {
            named.extend((definition.kind != Kind::Variable).then_some(definition.header));
            groups.push(group);
        }
    }
    if outline.imports.is_empty() {
        return groups;
    }

    let symbols =
        named.iter().flat_map(|&lines| outline.mentions(lines)).map(|symbol| outline.symbols[symbol as usize]);
    let names: FxHashSet<&str> =
        symbols.filter(|symbol| symbol.is_bare()).map(|symbol| outline.str(symbol.name)).collect();
    let mut repeated_until = 0;
    for imports in outline.imports.chunk_by(|a, b| a.statement == b.statement) {
        let (first, statement) = (&imports[0], imports[0].statement);
        let is_used = |import: &Import| import.binding.is_empty() || names.contains(outline.str(import.binding));
        let is_in_reach = first.scope.is_none_or(|scope| around.contains(&scope));
        if !first.stands_alone
            || !is_in_reach
            || statement.start < repeated_until
            || is_owned(statement)
            || !imports.iter().any(is_used)
        {
            continue;
        }
        repeated_until = statement.end;
        let unused = imports.iter().filter(|import| !is_used(import)).filter_map(|import| import.own_line);
        let (mut group, mut start) = (Vec::new(), statement.start);
        for end in unused.chain([statement.end]) {
            if start < end {
                group.push(Repeat {
                    lines: Span::new(start, end),
                    is_import: true,
                    opens_function: false,
                    outdent_as: first.scope.is_none().then_some(statement.start),
                });
            }
            start = end + 1;
        }
        groups.push(group);
    }
    groups
}
