//! Finds the tags that some lines of a component or a page stand between, such as `<script>` and `</script>`.

use super::{Repeat, RepeatKind, is_owned};
use crate::base::span::LineSpan;
use crate::syntax::Outline;

/// A line with a tag that has more tokens than this holds data too, and is not repeated.
const LARGEST_TAG: u32 = 100;

/// Gives the tags of each region once.
pub(super) struct MissingTags<'a> {
    outline: &'a Outline,
    spans: &'a [LineSpan],
    /// The opening tags of the regions so far.
    seen: Vec<LineSpan>,
}

impl<'a> MissingTags<'a> {
    pub fn new(outline: &'a Outline, spans: &'a [LineSpan]) -> Self {
        Self { outline, spans, seen: Vec::new() }
    }

    /// A group for each region that a span starts or ends in.
    pub fn around_spans(&mut self) -> Vec<Vec<Repeat>> {
        let mut groups = Vec::new();
        for span in self.spans {
            for line in [span.start, span.end.saturating_sub(1)] {
                let tags = self.around(line);
                if !tags.is_empty() {
                    groups.push(tags);
                }
            }
        }
        groups
    }

    /// Adds the tags of its script to a repeated import, which would be only text without them.
    pub fn add_to(&mut self, mut import: Vec<Repeat>) -> Vec<Repeat> {
        if let Some(first) = import.first() {
            import.extend(self.around(first.lines.start));
        }
        import
    }

    fn around(&mut self, line: u32) -> Vec<Repeat> {
        let Some(region) = self.outline.region_at(line) else { return Vec::new() };
        if self.seen.contains(&region.opening) {
            return Vec::new();
        }
        self.seen.push(region.opening);
        let mut tags = vec![
            Repeat { lines: region.opening, kind: RepeatKind::Header },
            Repeat { lines: region.closing, kind: RepeatKind::Footer },
        ];
        tags.retain(|tag| !is_owned(tag.lines, self.spans) && self.outline.tokens(tag.lines) <= LARGEST_TAG);
        tags
    }
}
