//! Finds what a bare name means in the template of a Vue component that is written as an object of options.
//!
//! Such a template sees the component's methods and computed properties, and what its `setup` returns. Any other name
//! is a member of the component all the same, such as its data or a method of a mixin.

use super::members::Question;
use super::tables::{DefinitionIds, TableKey};
use super::{Inference, Meaning};
use crate::base::id::DefinitionId;
use crate::index::scopes::NameLookup;

impl<'a> Inference<'a, '_> {
    pub(super) fn name_in_template(&mut self, component: DefinitionId, question: Question<'a>) -> Meaning<'a> {
        let mut found = self.options_named(component, question.name);
        for setup in self.options_named(component, "setup") {
            let key = TableKey::Inside { parent: Some(setup.local), name: question.name };
            found.extend(self.scopes.members.in_file(component.file, key));
        }
        if !found.is_empty() {
            return self.definitions(&found, question.wanted);
        }
        // The script may pass on an import or a function of its own, as in `methods: { formatPrice }`.
        if let NameLookup::Resolved(entity) = self.search.look_up_in(component.file, None, question.name)
            && let Some(meaning) = self.entity(component.file, entity, None, question)
        {
            return meaning;
        }
        Meaning::unknown()
    }

    fn options_named(&self, component: DefinitionId, name: &str) -> DefinitionIds {
        let key = TableKey::Inside { parent: Some(component.local), name };
        let mut found = self.scopes.members.in_file(component.file, key);
        found.retain(|id| self.index.outline(id.file).is_option(id.local));
        found
    }
}
