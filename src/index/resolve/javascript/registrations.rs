//! The components and directives that a Vue application registers for all its templates, as in
//! `app.component("PriceTag", PriceTag)` and `Vue.component("price-tag", () => import("./price-tag.vue"))`.

use rustc_hash::FxHashMap;

use super::tokens::Token::{self, Mark, Text, Word};
use super::tokens::tokenize;
use crate::base::id::FileId;
use crate::index::FileSet;
use crate::index::resolve::nearest::first_nearest;
use crate::index::resolve::{Export, ImplicitName};
use crate::input::role::Role;
use crate::syntax::{directive_name, pascal_case};

/// The import of a lazy component is within this many tokens of the start of its value.
const MOST_TOKENS_TO_IMPORT: usize = 16;

#[derive(Default)]
pub(super) struct Registrations {
    all: Vec<Registration>,
    /// Positions in that list.
    by_name: FxHashMap<String, Vec<usize>>,
    by_module: FxHashMap<FileId, Vec<usize>>,
}

struct Registration {
    /// As a template's outline spells it, such as `PriceTag` or `vFocus`.
    name: String,
    registering_file: FileId,
    /// The file that knows the value as `export`. It is the registering file, unless the value is a lazy import.
    module: FileId,
    export: String,
}

impl Registrations {
    /// `resolve` gives the file that a specifier means from the file at a path.
    pub fn read(index: &FileSet, files: &[FileId], resolve: impl Fn(&str, &str) -> Option<FileId>) -> Self {
        let mut registrations = Self::default();
        for &registering_file in files {
            let file = index.file(registering_file);
            // A test registers stand-ins.
            if !file.survey.may_register_components || file.role() == Role::Test {
                continue;
            }
            let Some(text) = index.text_unless_changed(registering_file) else { continue };
            let tokens = tokenize(&text);
            for start in 0..tokens.len() {
                let Some((name, value)) = registration_at(&tokens[start..]) else { continue };
                let export = match value {
                    [Word(own), Mark(')' | ','), ..] => Some(Export { module: registering_file, name: own }),
                    _ => {
                        lazy_import(value).and_then(|specifier| resolve(file.path(), specifier)).map(Export::default_of)
                    }
                };
                if let Some(Export { module, name: export }) = export {
                    registrations.add(Registration { name, registering_file, module, export: export.to_owned() });
                }
            }
        }
        registrations
    }

    fn add(&mut self, registration: Registration) {
        self.by_name.entry(registration.name.clone()).or_default().push(self.all.len());
        self.by_module.entry(registration.module).or_default().push(self.all.len());
        self.all.push(registration);
    }

    /// If a tree has several applications, a file is taken to be in the nearest that has the name.
    pub fn find(&self, index: &FileSet, file: FileId, name: &str) -> Option<Export<'_>> {
        let candidates = self.by_name.get(name)?.iter().map(|&position| &self.all[position]);
        let path_of = |registration: &&Registration| index.file(registration.registering_file).path();
        let nearest = first_nearest(index.file(file).path(), candidates, path_of)?;
        Some(Export { module: nearest.module, name: &nearest.export })
    }

    pub fn names_in(&self, module: FileId) -> impl Iterator<Item = ImplicitName<'_>> {
        let registrations = self.by_module.get(&module).into_iter().flatten().map(|&position| &self.all[position]);
        registrations.map(|registration| ImplicitName { name: &registration.name, export: &registration.export })
    }
}

/// The name that these tokens start to register, and the tokens from its value on.
fn registration_at<'l, 't>(tokens: &'l [Token<'t>]) -> Option<(String, &'l [Token<'t>])> {
    let [Mark('.'), Word(method @ ("component" | "directive")), Mark('('), arguments @ ..] = tokens else {
        return None;
    };
    // A component's `name` is mostly the one that it is imported under.
    let ([Text(name), Mark(','), value @ ..] | [Word(name), Mark('.'), Word("name"), Mark(','), value @ ..]) =
        arguments
    else {
        return None;
    };
    Some((if *method == "component" { pascal_case(name) } else { directive_name(name) }, value))
}

/// The specifier that a value such as `defineAsyncComponent(() => import("./a.vue"))` or `require("./a.vue")` loads.
fn lazy_import<'t>(value: &[Token<'t>]) -> Option<&'t str> {
    for tokens in value.windows(3).take(MOST_TOKENS_TO_IMPORT) {
        match *tokens {
            [Word("import" | "require"), Mark('('), Text(specifier)] => return Some(specifier),
            [Mark(',' | ';' | '.'), ..] => return None,
            _ => {}
        }
    }
    None
}
