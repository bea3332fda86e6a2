//! Decides, for each place in a file that has a target's name, whether it uses that target and how surely.

use rustc_hash::FxHashMap;

use super::family::Family;
use super::hidden::{damaged_lines_with, hidden_lines, may_hide_lines};
use super::spellings::{Spellings, module_name, short_name};
use super::{Certainty, UseSite};
use crate::base::id::{DefinitionId, FileId, SymbolId, with_ids};
use crate::base::paths::folder_of;
use crate::base::span::LineSpan;
use crate::base::text::whole_words;
use crate::index::TreeIndex;
use crate::index::resolve::{DEFAULT_EXPORT, Entity, names_in};
use crate::index::scopes::{ImportId, ImportTarget, Scopes};
use crate::index::types::{Inference, Meaning, Referent};
use crate::syntax::{Import, Kind, Symbol, Usage};

pub(super) struct Judge<'a, 'tree> {
    pub index: &'a TreeIndex,
    pub scopes: &'a Scopes<'tree>,
    pub families: &'a [Family],
    pub spellings: &'a Spellings<'a>,
}

/// A line that uses a target or one of its implementations.
pub(super) struct Verdict {
    /// The target's position.
    pub family: usize,
    pub used: DefinitionId,
    pub site: UseSite,
}

/// A verdict on a symbol, which holds for each line that mentions it.
#[derive(Clone, Copy)]
struct SymbolVerdict {
    family: usize,
    used: DefinitionId,
    certainty: Certainty,
}

/// A place that has a target's name.
#[derive(Clone, Copy)]
struct Place {
    file: FileId,
    symbol: Symbol,
}

impl<'a, 'tree> Judge<'a, 'tree> {
    pub fn uses_in(&self, file: FileId) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        let Some(mut inference) = Inference::new(self.index, self.scopes, file) else { return verdicts };
        let outline = self.index.outline(file);
        if outline.past_limit {
            self.add_unparsed_lines(file, &mut verdicts);
        }

        let mut by_symbol: FxHashMap<SymbolId, Vec<SymbolVerdict>> = FxHashMap::default();
        for symbol in outline.symbol_ids() {
            if let Some(positions) = self.spellings.targets_by_name.get(outline.symbol_name(symbol)) {
                by_symbol.insert(symbol, self.judge_symbol(&mut inference, file, symbol, positions));
            }
        }
        for mention in outline.mentions_on(outline.lines()) {
            for &SymbolVerdict { family, used, certainty } in by_symbol.get(&mention.symbol).into_iter().flatten() {
                // What looks like recursion is then most often a call that passes the work on to the type's own method.
                let is_inside = used.file == file && self.index.definition(used).lines.contains(mention.line);
                let may_pass_on = is_inside && inference.may_be_hidden_by_foreign_method(used);
                let certainty = if may_pass_on { Certainty::Possible } else { certainty };
                let site = UseSite { file, line: mention.line, certainty, is_import: false };
                verdicts.push(Verdict { family, used, site });
            }
        }
        for (id, import) in with_ids(&outline.imports) {
            self.add_import(file, id, import, &mut verdicts);
        }
        self.add_declarations(file, &mut verdicts);
        self.add_hidden_lines(file, &mut verdicts);
        verdicts
    }

    fn judge_symbol(
        &self,
        inference: &mut Inference<'a, 'tree>,
        file: FileId,
        symbol: SymbolId,
        positions: &[usize],
    ) -> Vec<SymbolVerdict> {
        let outline = self.index.outline(file);
        let place = Place { file, symbol: outline.symbol(symbol) };
        let meaning = inference.referents_of(file, symbol);
        let mut verdicts = Vec::new();
        for &position in positions {
            let family = &self.families[position];
            if place.symbol.usage() == Usage::Extension && !inference.is_extension_method(family.target) {
                continue;
            }
            let is_alias = outline.symbol_name(symbol) != self.index.definition_name(family.target);
            if is_alias && short_name(self.index, family.target) == Some(outline.symbol_name(symbol)) {
                verdicts.push(SymbolVerdict { family: position, used: family.target, certainty: Certainty::Possible });
                continue;
            }
            for &referent in &meaning.referents {
                let verdict = match referent {
                    Referent::Definition(id) => {
                        judge_definition(family, id, &meaning, place).or_else(|| self.judge_rival(family, id, place))
                    }
                    Referent::Candidate(id) => {
                        judge_definition(family, id, &meaning, place).map(|_| (family.target, Certainty::Possible))
                    }
                    // An alias is bound by an import that resolves, so a name that does not is another.
                    Referent::ForeignMember { .. } if meaning.is_exact => None,
                    _ if is_alias || !inference.is_kindred(family.target.file) => None,
                    _ if self.may_use(inference, family, referent, place) => Some((family.target, Certainty::Possible)),
                    _ => None,
                };
                verdicts.extend(verdict.map(|(used, certainty)| SymbolVerdict { family: position, used, certainty }));
            }
        }
        verdicts
    }

    /// A name that resolves to another definition may yet use a target, if the build decides between the two.
    fn judge_rival(&self, family: &Family, resolved: DefinitionId, place: Place) -> Option<(DefinitionId, Certainty)> {
        let resolver = self.scopes.search_from(place.file)?.resolver;
        let mut own = family.counterparts.iter().chain([&family.target]);
        let is_rival = own.any(|&id| resolver.may_also_mean(place.file, place.symbol, resolved, id));
        if is_rival { Some((family.target, Certainty::Possible)) } else { None }
    }

    fn add_hidden_lines(&self, file: FileId, verdicts: &mut Vec<Verdict>) {
        if !may_hide_lines(self.index, file) {
            return;
        }
        let mut known = FxHashMap::default();
        for (position, family) in self.families.iter().enumerate() {
            let name = self.index.definition_name(family.target);
            let is_function = self.index.definition(family.target).kind == Kind::Function;
            let lines =
                known.entry((name, is_function)).or_insert_with(|| hidden_lines(self.index, file, family.target));
            for &line in lines.iter() {
                let site = UseSite { file, line, certainty: Certainty::Possible, is_import: false };
                verdicts.push(Verdict { family: position, used: family.target, site });
            }
        }
    }

    /// Whether a name that did not resolve to a definition may use a target.
    fn may_use(
        &self,
        inference: &mut Inference<'a, 'tree>,
        family: &Family,
        referent: Referent<'_>,
        place: Place,
    ) -> bool {
        let target = family.target;
        if inference.rules().types.structural && self.may_be_key_or_embedded(inference, target, referent, place) {
            return true;
        }
        if !self.can_name(inference, family, place) {
            return false;
        }
        let rules = inference.rules();
        let is_member = inference.is_member(target);
        if rules.types.has_preprocessor && !is_member && self.may_be_free_name(target, referent, place) {
            return true;
        }
        match referent {
            Referent::UnknownMember | Referent::Unresolved if rules.types.explicit_paths => {
                place.symbol.usage() == Usage::Label || place.symbol.is_bare() && !is_member
            }
            Referent::Unresolved if !place.symbol.is_bare() || self.is_member_of_global_object(target) => true,
            Referent::Unresolved => {
                let resolver = self.scopes.search_from(place.file).map(|search| search.resolver);
                (!is_member || rules.implicit_self)
                    && resolver.is_none_or(|resolver| resolver.may_be_visible(place.file, target))
            }
            // Without static types, a module is a value like any other.
            Referent::UnknownMember => is_member || !rules.types.is_static,
            Referent::ForeignImport(module) if rules.types.settings_modules.iter().any(|listed| listed == module) => {
                self.index.definition(target).kind == Kind::Variable && !is_member && !place.symbol.is_bare()
            }
            Referent::ForeignImport(module) => {
                self.may_be_module_of(module, target) && (!is_member || !place.symbol.is_bare())
            }
            // The target may override the member. And a type that seems to be from outside the tree may be the target's
            // own, if an import was not followed.
            Referent::ForeignMember { owner, heir } => {
                let may_override = match heir {
                    Some(heir) => inference.is_member_below(target, heir),
                    None => inference.is_member_below_foreign(target, owner),
                };
                let may_have_other_receiver = rules.types.lambda_receivers && place.symbol.is_bare();
                let outline = self.index.outline(target.file);
                let may_come_from_macro = rules.types.flat_modules
                    && owner.is_empty()
                    && outline.is_in_function(self.index.definition(target));
                may_override
                    || may_come_from_macro
                    || may_have_other_receiver
                    || inference.is_member_below_namesake(target, owner)
                    || inference.extends_foreign_type(target)
            }
            // A method may implement an interface's field of a function type. And what a mixin assigns may be a member of
            // any class that takes it in.
            Referent::Field(owner) => {
                let may_be_of_host = is_member && inference.is_mixin(owner);
                !rules.types.is_static && (may_be_of_host || inference.is_member_below(target, owner))
            }
            Referent::Definition(_) | Referent::Candidate(_) => false,
        }
    }

    fn is_member_of_global_object(&self, target: DefinitionId) -> bool {
        let outline = self.index.outline(target.file);
        let owner = outline.str(outline.definition(target.local).owner);
        outline.language().is_some_and(|language| language.rules().types.global_objects.iter().any(|own| own == owner))
    }

    /// In Go, the key in a literal of a map may be a constant, and an embedded field has the name of its type.
    fn may_be_key_or_embedded(
        &self,
        inference: &mut Inference<'a, 'tree>,
        target: DefinitionId,
        referent: Referent<'_>,
        place: Place,
    ) -> bool {
        let kind = self.index.definition(target).kind;
        if let Referent::Field(owner) = referent {
            return kind.is_type() && inference.ancestor_definitions(owner).contains(&target);
        }
        let [own_folder, folder] = [target.file, place.file].map(|file| folder_of(self.index.file(file).path()));
        kind == Kind::Variable && place.symbol.usage() == Usage::Label && own_folder == folder
    }

    /// Whether what seems to be a member may be a function whose prototype is not seen, a macro, the base class that a
    /// constructor initializes, or an inner class that is defined outside its outer one.
    fn may_be_free_name(&self, target: DefinitionId, referent: Referent<'_>, place: Place) -> bool {
        let kind = self.index.definition(target).kind;
        // A base that is initialized with braces is not called, and only its capital tells it from a field.
        let is_capitalised = self.index.definition_name(target).starts_with(char::is_uppercase);
        let may_be_base =
            kind.is_type() && referent == Referent::UnknownMember && (place.symbol.usage().is_call() || is_capitalised);
        let may_be_inner = kind.is_type()
            && matches!(referent, Referent::ForeignMember { heir: Some(_), .. })
            && place.symbol.usage().is_type();
        place.symbol.is_bare() || kind == Kind::Macro || may_be_base || may_be_inner
    }

    /// Whether the way in which a name is written, and the place, let it mean a target.
    fn can_name(&self, inference: &Inference<'a, 'tree>, family: &Family, place: Place) -> bool {
        let target = family.target;
        let outline = self.index.outline(target.file);
        let definition = outline.definition(target.local);
        if outline.language().is_some_and(|language| language.rules().types.has_preprocessor) {
            return true;
        }
        let usage = place.symbol.usage();
        let may_be_extractor =
            inference.rules().types.extractors && usage.is_type() && definition.kind == Kind::Variable;
        if !inference.suits(target, usage) && !may_be_extractor {
            return false;
        }
        if usage.is_call() && inference.holds_plain_value(target) {
            return false;
        }
        if usage == Usage::Label {
            return inference.is_member(target) && (definition.kind == Kind::Variable || definition.is_declaration());
        }
        if place.file == target.file {
            return true;
        }
        if outline.is_in_function(definition) && !inference.is_member(target) {
            return family.is_returned_as_member && !place.symbol.is_bare();
        }
        // With static types, a function that is not visible can be named only in its package or module.
        let is_static = outline.language().is_some_and(|language| language.rules().types.is_static);
        let is_private = is_static && definition.kind == Kind::Function && !definition.is_visible;
        let is_below_its_folder =
            self.index.file(place.file).path().starts_with(folder_of(self.index.file(target.file).path()));
        !is_private || is_below_its_folder || !family.overrides.is_empty() || outline.is_in_function(definition)
    }

    /// Whether a module that was not found may yet be the target's, as it is if its path has an alias that is not known.
    fn may_be_module_of(&self, module: &str, target: DefinitionId) -> bool {
        let path = self.index.file(target.file).path();
        let Some(last) = module.split('/').flat_map(names_in).last() else { return !module.is_empty() };
        let is_plain_name = last == module;
        module.starts_with(['.', '~', '#'])
            || module.starts_with("@/")
            || last == module_name(path)
            || !is_plain_name && folder_of(path).ends_with(last)
    }

    fn add_import(&self, file: FileId, id: ImportId, import: &Import, verdicts: &mut Vec<Verdict>) {
        let outline = self.index.outline(file);
        let name = outline.str(import.name);
        let module = outline.str(import.module);
        let Some(search) = self.scopes.search_from(file) else { return };

        // A type may stand in the middle of a path, as in `use shop::Size::Large`.
        for word in names_in(module).chain([name]) {
            for &position in self.spellings.targets_by_name.get(word).into_iter().flatten() {
                let family = &self.families[position];
                if let Some(certainty) = self.judge_import(family, word, import, file, search.import_target(file, id)) {
                    for line in lines_of_item(self.index, file, import, word) {
                        let site = UseSite { file, line, certainty, is_import: true };
                        verdicts.push(Verdict { family: position, used: family.target, site });
                    }
                }
            }
        }

        // `import("./page")` loads a module for its default export, and never names that.
        let takes_default = name == DEFAULT_EXPORT || name.is_empty() && import.binding.is_empty() && !import.is_glob;
        if takes_default
            && !self.spellings.default_exports.is_empty()
            && let Some(Entity::File(module)) = search.import_target(file, id).module
        {
            for &family in self.spellings.default_exports.get(&module).into_iter().flatten() {
                let site = UseSite {
                    file,
                    line: import.statement.start,
                    certainty: Certainty::Certain,
                    is_import: !name.is_empty(),
                };
                verdicts.push(Verdict { family, used: self.families[family].target, site });
            }
        }
    }

    fn judge_import(
        &self,
        family: &Family,
        word: &str,
        import: &Import,
        file: FileId,
        found: ImportTarget,
    ) -> Option<Certainty> {
        let target = family.target;
        let outline = self.index.outline(file);
        let is_imported_name = word == outline.str(import.name);
        let entity = if is_imported_name { found.item } else { found.module };
        match entity {
            Some(Entity::Definition(id)) if id.file == target.file => {
                let mut around = self.index.outline(id.file).lineage(Some(id.local));
                let wanted = self.index.definition(target);
                let is_target = |local| {
                    let other = DefinitionId { file: id.file, local };
                    self.index.definition(other).parent == wanted.parent
                        && self.index.definition_name(other) == self.index.definition_name(target)
                };
                if around.any(is_target) { Some(Certainty::Certain) } else { None }
            }
            None if is_imported_name && word == self.index.definition_name(target) => {
                let is_importable =
                    self.index.definition(target).parent.is_none() || outline.language()?.rules().implicit_self;
                let may_be_here = found.module.is_some() || self.may_be_module_of(outline.str(import.module), target);
                if is_importable && may_be_here { Some(Certainty::Possible) } else { None }
            }
            _ => None,
        }
    }

    /// Adds the lines that declare a target again, or that may implement it.
    fn add_declarations(&self, file: FileId, verdicts: &mut Vec<Verdict>) {
        for (position, family) in self.families.iter().enumerate() {
            let lists = [(&family.counterparts, Certainty::Certain), (&family.may_implement, Certainty::Possible)];
            for (definitions, certainty) in lists {
                for &id in definitions.iter().filter(|id| id.file == file) {
                    let site = UseSite { file, line: self.index.definition(id).name_line, certainty, is_import: true };
                    verdicts.push(Verdict { family: position, used: family.target, site });
                }
            }
        }
    }

    /// In code that was too much to parse, each line with the name may be a use.
    fn add_unparsed_lines(&self, file: FileId, verdicts: &mut Vec<Verdict>) {
        for (position, family) in self.families.iter().enumerate() {
            let name = self.index.definition_name(family.target);
            for line in lines_with(self.index, file, self.index.outline(file).lines(), name) {
                let site = UseSite { file, line, certainty: Certainty::Possible, is_import: false };
                verdicts.push(Verdict { family: position, used: family.target, site });
            }
        }
    }
}

/// Which of a family a name that resolves to a definition uses, and how surely.
fn judge_definition(
    family: &Family,
    id: DefinitionId,
    meaning: &Meaning<'_>,
    place: Place,
) -> Option<(DefinitionId, Certainty)> {
    let usage = place.symbol.usage();
    let constructs = family.constructs == Some(id) && (usage.is_call() || usage == Usage::New);
    if id == family.target || family.counterparts.contains(&id) || constructs {
        return Some((family.target, Certainty::Certain));
    }
    if family.overrides.binary_search(&id).is_ok() && !meaning.is_exact {
        return Some((family.target, Certainty::Dispatch));
    }
    if family.implementations.binary_search(&id).is_ok() {
        return Some((id, Certainty::Certain));
    }
    if family.may_override.contains(&id) {
        return Some((family.target, Certainty::Possible));
    }
    None
}

/// The lines on which one item of an import statement has a word of its path. Other items may have the word too, as in
/// `use crate::{a::routes as a_routes, b::routes as b_routes}`.
fn lines_of_item(index: &TreeIndex, file: FileId, import: &Import, word: &str) -> Vec<u32> {
    let mut lines = lines_with(index, file, import.statement, word);
    let outline = index.outline(file);
    if lines.len() > 1 && word == outline.str(import.name) {
        let own_lines = match import.own_line {
            Some(line) => vec![line],
            None => lines_with(index, file, import.statement, outline.str(import.binding)),
        };
        if lines.iter().any(|line| own_lines.contains(line)) {
            lines.retain(|line| own_lines.contains(line));
        }
    }
    lines
}

/// Those of some lines that hold a word. If the file has changed, there are none, and the index knows.
fn lines_with(index: &TreeIndex, file: FileId, lines: LineSpan, word: &str) -> Vec<u32> {
    if lines.len() == 1 && !index.outline(file).past_limit {
        return vec![lines.start];
    }
    let Some(text) = index.text_unless_changed(file) else { return Vec::new() };
    (lines.start..lines.end).filter(|&line| whole_words(text.line(line), word).next().is_some()).collect()
}

/// The lines of a file that hold a name which does not resolve.
pub(super) fn unresolved_in(index: &TreeIndex, scopes: &Scopes<'_>, file: FileId, name: &str) -> Vec<UseSite> {
    let mut sites = Vec::new();
    let (Some(mut inference), Some(search)) = (Inference::new(index, scopes, file), scopes.search_from(file)) else {
        return sites;
    };
    let outline = index.outline(file);
    let site = |line, is_import| UseSite { file, line, certainty: Certainty::Possible, is_import };
    for mention in outline.mentions_on(outline.lines()).filter(|mention| outline.symbol_name(mention.symbol) == name) {
        let is_undecided = |referent: &Referent<'_>| match *referent {
            Referent::Unresolved | Referent::UnknownMember | Referent::ForeignMember { heir: Some(_), .. } => true,
            // The module itself may have been removed.
            Referent::ForeignImport(module) => !module.is_empty(),
            _ => false,
        };
        if inference.referents_of(file, mention.symbol).referents.iter().any(is_undecided) {
            sites.push(site(mention.line, false));
        }
    }
    for (id, import) in with_ids::<ImportId, _>(&outline.imports) {
        if outline.str(import.name) == name && search.import_target(file, id).item.is_none() {
            sites.extend(lines_with(index, file, import.statement, name).into_iter().map(|line| site(line, true)));
        }
    }
    sites.extend(damaged_lines_with(index, file, name).into_iter().map(|line| site(line, false)));
    sites
}
