//! Remembers what a model has been sent, so that a later turn sends only what it lacks.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::focus::{used, users};
use super::{Excerpt, Form, Want, Wishlist, by_importance};
use crate::index::{File, FileId, Index};
use crate::outline::{Kind, Span};
use crate::source::{Source, read_path};
use crate::{Error, Result};

const VERSION: u32 = 1;
/// A repeated signature keeps its docs for this many turns after its definition was sent whole.
const TURNS_WITH_DOCS: u32 = 3;
/// After this many turns, a definition is taken to be forgotten.
const TURNS_REMEMBERED: u32 = 20;
/// With no task, the most important signatures are repeated up to this share of the tree's tokens.
const REMINDER_PERCENT: usize = 3;
const REMINDER_TOKENS: (usize, usize) = (150, 2000);
/// The name of what is in a file but in none of its definitions.
const REST_OF_FILE: &str = "";

/// What has been sent in the turns so far. It holds names and hashes, and no code.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conversation {
    generator: String,
    version: u32,
    turn: u32,
    /// By path, and then by qualified name.
    sent: BTreeMap<String, BTreeMap<String, Sent>>,
    #[serde(skip)]
    path: PathBuf,
}

/// A hash of the text, and the turn in which it was last sent whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Sent(String, u32);

/// A definition's own lines, without those of its members.
struct Unit {
    name: String,
    definition: Option<u32>,
    spans: Vec<Span>,
    hash: String,
}

impl Conversation {
    /// Reads a conversation's file, or starts one if there is none.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let invalid = |why: String| Error::Invalid(format!("{} {why}", path.display()));
        let bytes = if path.exists() {
            read_path(&path).map_err(|reason| invalid(format!("cannot be read: {reason}")))?
        } else {
            Vec::new()
        };
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        if text.trim().is_empty() {
            return Ok(Self { generator: "codebale".into(), version: VERSION, turn: 0, sent: BTreeMap::new(), path });
        }
        let foreign =
            |cause: serde_json::Error| invalid(format!("is not a conversation file, and is left alone ({cause})"));
        let value: serde_json::Value = serde_json::from_str(&text).map_err(foreign)?;
        match value["version"].as_u64().filter(|_| value["generator"] == "codebale") {
            Some(version) if version > VERSION.into() => {
                Err(invalid(format!("is of version {version}, which needs a newer codebale")))
            }
            _ => Ok(Self { path: path.clone(), ..serde_json::from_value(value).map_err(foreign)? }),
        }
    }

    /// The number of turns so far.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Replaces the file in one step. Call it once the turn's pack has been delivered.
    pub fn save(&self) -> Result<()> {
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let write = || {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            std::fs::create_dir_all(folder)?;
            let mut file = tempfile::NamedTempFile::with_prefix_in(".codebale-", folder)?;
            file.write_all(&serde_json::to_vec(self)?)?;
            file.persist(&path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(Error::at(&path))
    }

    /// Turns what a task wants into what the model lacks. With no wants, the task is the whole tree.
    pub(crate) fn narrow(&self, index: &Index, mut wishlist: Wishlist) -> Result<Wishlist> {
        let (asked, has_task) = (wishlist.wants.len(), !wishlist.wants.is_empty());
        let wanted_files: FxHashSet<FileId> = wishlist.wants.iter().map(|want| want.file).collect();
        let is_concerned =
            |file: FileId| !has_task || wanted_files.contains(&file) || self.sent.contains_key(index.file(file).path());
        let units_of = |file| if is_concerned(file) { units(index, index.file(file)) } else { Ok(Vec::new()) };
        let units: Vec<Vec<Unit>> = index.ids().into_par_iter().map(units_of).collect::<Result<_>>()?;
        let sent = |file: FileId, unit: &Unit| self.sent.get(index.file(file).path())?.get(&unit.name);
        let age = |file, unit: &Unit| {
            sent(file, unit)
                .filter(|sent| sent.0 == unit.hash)
                .map(|sent| (self.turn + 1).saturating_sub(sent.1))
                .filter(|&age| age <= TURNS_REMEMBERED)
        };
        let whole = |file, unit: &Unit| {
            unit.spans
                .iter()
                .map(|&lines| Want {
                    file,
                    lines,
                    definition: unit.definition.filter(|_| unit.spans.len() == 1),
                    form: Form::Flexible,
                })
                .collect::<Vec<_>>()
        };
        let brief = |want: Want| {
            let unit = units[want.file as usize].iter().find(|unit| unit.definition == want.definition);
            let is_old = unit.and_then(|unit| age(want.file, unit)).is_some_and(|age| age > TURNS_WITH_DOCS);
            want.definition.map(|_| want.as_form(if is_old { Form::Bare } else { Form::Signature }))
        };

        let all_units = || index.ids().flat_map(|file| units[file as usize].iter().map(move |unit| (file, unit)));
        let is_lacking = |&(file, unit): &(FileId, &Unit)| {
            if has_task { sent(file, unit).is_some_and(|sent| sent.0 != unit.hash) } else { age(file, unit).is_none() }
        };
        let lacking: Vec<Want> = all_units().filter(is_lacking).flat_map(|(file, unit)| whole(file, unit)).collect();
        let mut wants = lacking.clone();
        for want in wishlist.wants.drain(..asked) {
            let Some(units) =
                units.get(want.file as usize).filter(|_| !matches!(want.form, Form::Signature | Form::Bare))
            else {
                wants.extend(if index.ids().contains(&want.file) { brief(want) } else { Some(want) });
                continue;
            };
            for unit in units.iter().filter(|unit| unit.spans.iter().any(|span| span.overlaps(want.lines))) {
                let shared = |part: Want| {
                    if want.lines.covers(part.lines) {
                        part.as_form(want.form)
                    } else {
                        Want::lines(
                            want.file,
                            Span::new(part.lines.start.max(want.lines.start), part.lines.end.min(want.lines.end)),
                            want.form,
                        )
                    }
                };
                match age(want.file, unit) {
                    Some(_) => wants.extend(brief(Want { definition: unit.definition, ..want })),
                    None => wants.extend(
                        whole(want.file, unit).into_iter().filter(|part| part.lines.overlaps(want.lines)).map(shared),
                    ),
                }
            }
        }

        let removed = self.removed(index, &units);
        let methods = index.methods();
        let gone: FxHashSet<&str> = removed.iter().filter_map(|(_, name)| name.rsplit('.').next()).collect();
        if !removed.is_empty() {
            let text = removed
                .iter()
                .map(|(path, name)| {
                    if name.is_empty() {
                        format!("{path:?}, the whole file\n")
                    } else {
                        format!("{name} in {path:?}\n")
                    }
                })
                .collect();
            let list = wishlist.attach(
                index,
                File::from_source(
                    "(removed since they were sent)",
                    Source { text, ..Source::default() },
                    index.encoding(),
                ),
            );
            wishlist.wants.push(Want::lines(list, Span::new(0, removed.len() as u32), Form::Head));
        }
        // What a definition uses comes right after it, so that no budget parts them for long.
        for want in wants {
            let has_body = index.ids().contains(&want.file) && !matches!(want.form, Form::Signature | Form::Bare);
            wishlist.wants.push(want);
            wishlist
                .wants
                .extend(has_body.then(|| used(index, &methods, &[want])).into_iter().flatten().filter_map(brief));
        }
        if !has_task {
            wishlist
                .wants
                .extend(users(index, &methods, &lacking, &gone)?.into_iter().filter_map(|(user, _)| brief(user)));
            let mut left = (index.tokens() * REMINDER_PERCENT / 100).clamp(REMINDER_TOKENS.0, REMINDER_TOKENS.1) as i64;
            let is_affordable = |want: &Want| {
                left -= want.id().map_or(0, |id| i64::from(index.definition(id).signature_tokens) * 2 + 20);
                left > 0
            };
            wishlist.wants.extend(by_importance(index).into_iter().take_while(is_affordable).filter_map(brief));
        }
        wishlist.purposes.push(format!(
            "what is new or changed at turn {}, with signatures for what you already have",
            self.turn + 1
        ));
        wishlist.uses_percent = wishlist.uses_percent.max(10);
        Ok(wishlist)
    }

    /// Paths and names that were sent and are gone. A file that this run merely left out is not.
    fn removed(&self, index: &Index, units: &[Vec<Unit>]) -> Vec<(&str, &str)> {
        let mut removed = Vec::new();
        for (path, sent) in &self.sent {
            let file = index.find(path);
            let names: FxHashSet<&str> =
                file.iter().flat_map(|&file| &units[file as usize]).map(|unit| unit.name.as_str()).collect();
            if file.is_none() && !index.root().join(path).exists() {
                removed.push((path.as_str(), REST_OF_FILE));
            } else if file.is_none() {
                continue;
            }
            removed.extend(
                sent.keys()
                    .filter(|name| *name != REST_OF_FILE && !names.contains(name.as_str()))
                    .map(|name| (path.as_str(), name.as_str())),
            );
        }
        removed
    }

    /// The conversation once these excerpts have been sent.
    pub(crate) fn after<'a>(&self, index: &Index, excerpts: impl Iterator<Item = &'a Excerpt>) -> Result<Self> {
        let mut next = Self { turn: self.turn + 1, version: VERSION, ..self.clone() };
        next.sent.retain(|path, _| index.root().join(path).exists() || index.find(path).is_some());
        for (file, sent) in next.sent.iter_mut().filter_map(|(path, sent)| Some((index.find(path)?, sent))) {
            let names: FxHashSet<String> = units(index, index.file(file))?.into_iter().map(|unit| unit.name).collect();
            sent.retain(|name, _| names.contains(name));
        }
        for excerpt in excerpts.filter(|excerpt| excerpt.id.is_some()) {
            let folds: Vec<Span> =
                excerpt.edits.iter().filter(|edit| edit.comment.is_none()).map(|edit| edit.lines).collect();
            let is_whole = |unit: &Unit| {
                unit.spans.iter().all(|&span| excerpt.shows(span) && !folds.iter().any(|fold| fold.overlaps(span)))
            };
            for unit in units(index, &excerpt.file)?.into_iter().filter(is_whole) {
                let sent = next.sent.entry(excerpt.file.path().to_owned()).or_default();
                // A short definition is whole even as a signature, which must not make it young again.
                let is_remembered = sent
                    .get(&unit.name)
                    .is_some_and(|old| old.0 == unit.hash && next.turn.saturating_sub(old.1) <= TURNS_REMEMBERED);
                if !is_remembered {
                    sent.insert(unit.name, Sent(unit.hash, next.turn));
                }
            }
        }
        Ok(next)
    }
}

fn units(index: &Index, file: &File) -> Result<Vec<Unit>> {
    let (outline, text) = (file.outline(), index.text(file)?);
    let mut owners = vec![0; text.line_count() as usize];
    let mut units = vec![(REST_OF_FILE.to_owned(), None, Vec::<Span>::new(), Xxh3::new())];
    let (mut namesakes, mut local_until) = (BTreeMap::<String, u32>::new(), 0);
    for (definition, at) in outline.definitions.iter().zip(0..) {
        if definition.name_line < local_until {
            continue;
        } else if matches!(definition.kind, Kind::Function | Kind::Variable) {
            local_until = definition.lines.end;
        }
        let name = outline.qualified_name(at);
        let count = namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        owners[definition.lines.range()].fill(units.len());
        units.push((if *count > 1 { format!("{name} ({count})") } else { name }, Some(at), Vec::new(), Xxh3::new()));
    }
    let mut previous = None;
    for (line, &owner) in (0..).zip(&owners).filter(|&(line, _)| !text.line(line).trim().is_empty()) {
        let (_, _, spans, hasher) = &mut units[owner];
        hasher.update(text.lines_at(Span::line(line)).as_bytes());
        match spans.last_mut().filter(|_| previous == Some(owner)) {
            Some(span) => span.end = line + 1,
            None => spans.push(Span::line(line)),
        }
        previous = Some(owner);
    }
    let filled = units.into_iter().filter(|(_, _, spans, _)| !spans.is_empty());
    Ok(filled
        .map(|(name, definition, spans, hasher)| Unit {
            name,
            definition,
            spans,
            hash: format!("{:016x}", hasher.digest()),
        })
        .collect())
}
