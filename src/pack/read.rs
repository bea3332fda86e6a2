//! Shows exactly what is asked for: a definition, some lines, or a file.

use super::{FRAME_TOKENS, Pack};
use crate::index::{FileId, Named};
use crate::outline::Span;
use crate::render::{file_outline, printable};
use crate::select::{Form, Want, Wishlist};
use crate::{Comments, Error, Index, Limits, Request, Result};

impl Index {
    /// The code of each target: a symbol, `FILE:A-B` or a file. It stays within the request's budget, or else its
    /// token limit. A file or class that is too large gives its outline, with the lines to ask for.
    pub fn read(&self, targets: &[impl AsRef<str>], request: &Request) -> Result<String> {
        let given = request.budget.unwrap_or(request.limits.tokens);
        let (mut wishlist, mut outlines, budget) = (Wishlist::default(), String::new(), request.counted(given));
        let wants = targets.iter().map(|target| self.wants_of(target.as_ref())).collect::<Result<Vec<_>>>()?.concat();
        let is_large = |want: Want| self.outline(want.file).tokens(want.lines) as usize + FRAME_TOKENS > budget;
        let large = wants.iter().filter(|&&(want, is_range)| is_large(want) && !is_range).count();
        // Outlines leave half of the budget for any code.
        let mut room = if large == wants.len() { budget } else { budget / 2 };
        let each = room / large.max(1);
        for (want, is_range) in wants {
            let file = self.file(want.file);
            let summary = match want.lines.is_empty() {
                true => Some(format!("{} is empty.\n", printable(file.path()))),
                false if is_large(want) && !is_range => file_outline(file, want.lines, each, self.encoding()),
                false => None,
            };
            match summary.and_then(|summary| Some((room.checked_sub(self.encoding().count(&summary))?, summary))) {
                Some((left, summary)) => (room, outlines) = (left, outlines + &summary),
                None => wishlist.wants.push(want),
            }
        }
        if wishlist.wants.is_empty() {
            return Ok(outlines);
        }
        // Whoever reads may go on to edit, and needs the file's own text.
        let request = Request { comments: Comments::All, ..request.clone() };
        let left = given.saturating_sub(request.uncounted(self.encoding().count(&outlines)));
        let limits = Limits { tokens: budget.max(Limits::default().tokens), tools: 1 << 30 };
        Ok(outlines + &Pack::within(self, &request, limits, &wishlist, Some(left))?.text()?)
    }

    /// Each want, and whether it was asked for by its lines.
    fn wants_of(&self, target: &str) -> Result<Vec<(Want, bool)>> {
        let whole = |file: FileId| Want::lines(file, self.outline(file).lines(), Form::Head);
        let range = target
            .rsplit_once(':')
            .filter(|_| self.find(target).is_none())
            .and_then(|(path, range)| Some((path, line_range(range)?)));
        match (self.look_up(range.map_or(target, |(path, _)| path))?, range) {
            (Named::Files(files), Some((path, (first, last)))) => {
                let [file] = files[..] else {
                    return Err(Error::Invalid(format!("`{path}` names {} files; give more of the path", files.len())));
                };
                let count = self.outline(file).lines().end;
                if first > count || first > last {
                    return Err(Error::Invalid(format!("{target} holds no lines; {path} has {count}")));
                }
                Ok(vec![(Want::lines(file, Span::new(first.saturating_sub(1), last.min(count)), Form::Head), true)])
            }
            (Named::Definitions(_), Some((path, _))) => {
                Err(Error::Invalid(format!("`{path}` is a definition; lines go with a file, as in FILE:10-20")))
            }
            (Named::Files(files), None) => Ok(files.into_iter().map(|file| (whole(file), false)).collect()),
            (Named::Definitions(ids), None) => {
                Ok(ids.into_iter().map(|id| (Want::definition(self, id, Form::Head), false)).collect())
            }
        }
    }
}

/// `10-20`, `10` or `10-`.
fn line_range(range: &str) -> Option<(u32, u32)> {
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some((first.parse().ok()?, if last.is_empty() { u32::MAX } else { last.parse().ok()? }))
}
