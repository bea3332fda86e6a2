//! The tree of a file's lexical scopes.

use super::References;
use crate::base::id::{Id, LocalId, id_type};
use crate::syntax::{Kind, Outline};

/// Each name is looked up in all the scopes around it. So any that are nested deeper than this are one with their parent.
const MOST_NESTED_SCOPES: usize = 200;

id_type!(
    /// A scope's position among those of its file.
    pub(super) ScopeId
);

#[derive(Clone, Copy)]
pub(super) struct LexicalScope {
    pub parent: Option<ScopeId>,
    /// The innermost definition that it is in, or that it is the scope of.
    pub definition: Option<LocalId>,
    /// The definition that `this` belongs to here.
    pub self_definition: Option<LocalId>,
    /// Whether its node is of a kind that has a `this` of its own.
    has_own_self: bool,
    /// The depth in the syntax tree of the node that opened it.
    depth: usize,
}

pub(super) struct LexicalScopes {
    all: Vec<LexicalScope>,
    /// The scopes that the walk is inside, but for that of the file.
    open: Vec<ScopeId>,
}

impl LexicalScopes {
    pub fn new() -> Self {
        let file =
            LexicalScope { parent: None, definition: None, self_definition: None, has_own_self: false, depth: 0 };
        Self { all: vec![file], open: Vec::new() }
    }

    pub fn current(&self) -> ScopeId {
        self.open.last().copied().unwrap_or(ScopeId(0))
    }

    pub fn get(&self, id: ScopeId) -> LexicalScope {
        self.all[id.index()]
    }

    /// A scope and those around it, innermost first.
    pub fn outwards(&self, id: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(id), |&id| self.get(id).parent)
    }

    /// The scope of the node at this depth, which is opened unless it has been already.
    fn open(&mut self, depth: usize) -> Option<&mut LexicalScope> {
        let current = self.current();
        if self.get(current).depth == depth {
            return Some(&mut self.all[current.index()]);
        }
        if self.open.len() == MOST_NESTED_SCOPES {
            return None;
        }
        self.open.push(ScopeId::new(self.all.len()));
        self.all.push(LexicalScope { parent: Some(current), has_own_self: false, depth, ..self.get(current) });
        self.all.last_mut()
    }
}

impl References<'_> {
    pub fn open_scope(&mut self, depth: usize, has_own_self: bool) {
        if let Some(scope) = self.scopes.open(depth)
            && has_own_self
        {
            scope.has_own_self = true;
            scope.self_definition = scope.definition;
        }
    }

    pub fn open_definition_scope(&mut self, depth: usize, id: LocalId, outline: &Outline) {
        let Some(scope) = self.scopes.open(depth) else { return };
        scope.definition = Some(id);
        let definition = outline.definition(id);
        let is_type = |kind: Kind| kind.is_type() || kind == Kind::Extension;
        if is_type(definition.kind) || !definition.owner.is_empty() {
            scope.self_definition = Some(id);
        } else if scope.has_own_self {
            let class = definition.parent.filter(|&parent| is_type(outline.definition(parent).kind));
            scope.self_definition = class.or(Some(id));
        }
    }

    /// Closes the scope of the node at this depth, if it has one.
    #[inline]
    pub fn close_scope(&mut self, depth: usize) {
        if self.scopes.get(self.scopes.current()).depth == depth {
            self.scopes.open.pop();
        }
    }
}
