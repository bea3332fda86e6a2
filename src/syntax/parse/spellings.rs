//! Gives each name in a component the spelling of what it means, so that it resolves as any other name does.
//!
//! | Written | Means |
//! |---|---|
//! | `<price-tag>` | What the script registers under that name, or its `priceTag`, or else `PriceTag` |
//! | `v-focus` | What the script registers as `focus`, or else `vFocus` |
//! | `$cart` in Svelte | The store `cart` |
//! | A prop in a Vue template | Nothing, since it is a variable that the script does not declare |
//!
//! A Vue script registers a name by listing it in `components: { … }` or `directives: { … }`. The grammar records each
//! entry of those objects in the outline, as a fact with the key `component` or `directive`.

use rustc_hash::{FxHashMap, FxHashSet};
use typed_arena::Arena;

use super::references::Respelling;
use super::walk::TreeWalk;
use crate::base::id::Id;
use crate::base::span::ByteSpan;
use crate::syntax::markup::{Dialect, Document, MarkupName, MarkupNameKind, camel_case, directive_name, pascal_case};
use crate::syntax::{Outline, RegionKind, Usage};

/// With a `$` before them, these are Svelte's own, even in `let state = $state()`.
const RUNES: [&str; 7] = ["bindable", "derived", "effect", "host", "inspect", "props", "state"];

/// What a component's scripts bind at their top level.
struct ScriptNames<'o> {
    component: &'o str,
    imported: FxHashSet<&'o str>,
    defined: FxHashSet<&'o str>,
    props: FxHashSet<&'o str>,
    /// By the name that a template would use if it were not registered, such as `PriceTag` or `vFocus`.
    registered: FxHashMap<String, &'o str>,
}

pub(super) fn respell<'a>(walk: &mut TreeWalk<'a>, document: &Document, dialect: Dialect, words: &'a Arena<String>) {
    let text: &'a str = walk.text;
    let outline = &walk.outline;
    let mut script = ScriptNames::new(outline);
    for (id, definition) in outline.definitions_with_ids() {
        if outline.is_component(definition.parent) {
            script.defined.insert(&text[walk.definitions.sources[id.index()].name.range()]);
        }
    }
    let scripts = document.blocks.iter().filter(|block| block.kind == RegionKind::Script);
    let scripts: Vec<ByteSpan> = scripts.map(|block| block.inside()).collect();

    walk.references.respell(|bytes, is_bare| {
        let written = &text[bytes.range()];
        if let Ok(position) = document.names.binary_search_by_key(&bytes, |name| name.bytes) {
            let name = &document.names[position];
            return Some(Respelling { word: words.alloc(script.meaning_of(name, written)), usage: usage_of(name) });
        }
        let word = match dialect {
            Dialect::Svelte if is_bare => script.store_of(written)?,
            Dialect::Vue if is_bare && script.is_only_prop(written) && bytes.first_overlap(&scripts).is_none() => "",
            _ => return None,
        };
        Some(Respelling { word, usage: Usage::Value })
    });
}

fn usage_of(name: &MarkupName) -> Usage {
    match name.kind {
        MarkupNameKind::Tag | MarkupNameKind::Directive | MarkupNameKind::OwnComponent => Usage::Tag,
        MarkupNameKind::Shorthand | MarkupNameKind::TemplateRef => Usage::Value,
    }
}

impl<'o> ScriptNames<'o> {
    fn new(outline: &'o Outline) -> Self {
        let mut registered = FxHashMap::default();
        for entry in outline.facts("component") {
            registered.insert(pascal_case(key_of(entry.text)), binding_of(entry.text));
        }
        for entry in outline.facts("directive") {
            registered.insert(directive_name(key_of(entry.text)), binding_of(entry.text));
        }
        let top_level_imports = outline.imports.iter().filter(|import| import.scope.is_none());
        Self {
            component: outline.component.map_or("", |own| outline.str(outline.definition(own.definition).name)),
            imported: top_level_imports.map(|import| outline.str(import.binding)).collect(),
            defined: FxHashSet::default(),
            props: outline.facts("prop").map(|prop| prop.text.trim_matches(['"', '\''])).collect(),
            registered,
        }
    }

    fn binds(&self, name: &str) -> bool {
        self.imported.contains(name) || self.defined.contains(name)
    }

    fn is_only_prop(&self, name: &str) -> bool {
        self.props.contains(name) && !self.binds(name)
    }

    /// It is empty if the name means nothing that can be resolved.
    fn meaning_of(&self, name: &MarkupName, written: &str) -> String {
        let camel = camel_case(written);
        match name.kind {
            MarkupNameKind::Tag => self.meaning_of_tag(camel, pascal_case(written)),
            MarkupNameKind::Directive => self.registered.get(&camel).map_or(camel, |&binding| binding.to_owned()),
            MarkupNameKind::Shorthand if !self.is_only_prop(&camel) => camel,
            MarkupNameKind::TemplateRef if self.binds(written) => camel,
            MarkupNameKind::Shorthand | MarkupNameKind::TemplateRef => String::new(),
            MarkupNameKind::OwnComponent => self.component.to_owned(),
        }
    }

    /// A tag that is not registered takes its Pascal-case name, unless the script imports the camel-case name and does
    /// not bind the Pascal-case one. A variable `modal` that the script defines does not count, because it is more
    /// likely a reference to the `<modal>` element than its component.
    fn meaning_of_tag(&self, camel: String, pascal: String) -> String {
        if let Some(&binding) = self.registered.get(&pascal) {
            return binding.to_owned();
        }
        if self.imported.contains(camel.as_str()) && !self.binds(&pascal) { camel } else { pascal }
    }

    fn store_of<'w>(&self, written: &'w str) -> Option<&'w str> {
        let store = written.strip_prefix('$')?;
        let is_store = self.imported.contains(store) || self.defined.contains(store) && !RUNES.contains(&store);
        if is_store { Some(store) } else { None }
    }
}

/// The key of an entry such as `'price-tag': Price` or `Price`, with any quotes.
fn key_of(entry: &str) -> &str {
    entry.split(':').next().unwrap_or_default().trim()
}

/// The name that an entry refers to, such as `Price` in `'price-tag': Price`. If the value is not a plain name, as in
/// `Chart: () => import('./Chart.vue')`, this gives the key, because the grammar binds such a lazy import to its key.
fn binding_of(entry: &str) -> &str {
    let value = entry.split_once(':').map_or("", |(_, value)| value.trim());
    let is_name = !value.is_empty() && value.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter));
    if is_name { value } else { key_of(entry) }
}
