//! Finds the tests that reach some changes through other code, by a breadth-first search from callee to caller.
//!
//! Each step parses the files that hold the callers' names, so the search is bounded, and says how far it went.

use rustc_hash::FxHashSet;

use crate::base::error::Result;
use crate::base::id::{DefinitionId, FileId, LocalId};
use crate::base::span::LineSpan;
use crate::index::{Certainty, TreeIndex, UseSite, once_each};
use crate::input::role::is_test;
use crate::pack::select::regions::region_around;
use crate::syntax::{Kind, Outline};

/// The most calls from a test to a change. A test that is further away says little about it.
const DEEPEST: usize = 4;
/// After its first step, the search stops at a step that has more callers than this to follow.
const WIDEST_STEP: usize = 200;

pub(super) struct Reach {
    /// For each change, a line of each test that reaches it. A test that reaches several is given for the nearest, and
    /// one that uses a change directly is not given.
    pub tests: Vec<Vec<UseSite>>,
    /// The longest chain of calls that was looked at, unless there was none longer.
    pub depth: Option<usize>,
}

/// `uses` has the direct uses of each change.
pub(super) fn tests_reaching(index: &TreeIndex, uses: Vec<Vec<UseSite>>) -> Result<Reach> {
    let mut search =
        Search { index, seen: FxHashSet::default(), callers: Vec::new(), tests: vec![Vec::new(); uses.len()] };
    for (change, sites) in uses.into_iter().enumerate() {
        for site in sites {
            search.visit(change, site);
        }
        // A test that uses the change directly is among its uses already.
        search.tests[change].clear();
    }
    let mut depth = 1;
    while !search.callers.is_empty() && depth < DEEPEST && (depth == 1 || search.callers.len() <= WIDEST_STEP) {
        search.step()?;
        depth += 1;
    }
    let depth = if search.callers.is_empty() { None } else { Some(depth) };
    Ok(Reach { tests: search.tests.into_iter().map(once_each).collect(), depth })
}

/// Whether a line is in a file of tests, or in a module of tests such as Rust keeps beside its code.
pub(super) fn is_in_test(path: &str, outline: &Outline, line: u32) -> bool {
    let is_module_of_tests = |id: LocalId| {
        let definition = outline.definition(id);
        definition.kind == Kind::Module && matches!(outline.str(definition.name), "test" | "tests")
    };
    is_test(path) || outline.enclosing(line).any(is_module_of_tests)
}

/// A definition that leads to a change.
struct Caller {
    definition: DefinitionId,
    change: usize,
}

struct Search<'a> {
    index: &'a TreeIndex,
    /// The definitions and the top-level statements that have been reached, by their first lines.
    seen: FxHashSet<(FileId, u32)>,
    /// Those whose own uses are still to be found.
    callers: Vec<Caller>,
    tests: Vec<Vec<UseSite>>,
}

impl Search<'_> {
    fn step(&mut self) -> Result<()> {
        let callers = std::mem::take(&mut self.callers);
        let definitions: Vec<DefinitionId> = callers.iter().map(|caller| caller.definition).collect();
        for (caller, usages) in callers.iter().zip(self.index.uses_of(&definitions)?) {
            for site in usages.sites.into_iter().filter(|site| site.certainty != Certainty::Possible) {
                self.visit(caller.change, site);
            }
        }
        Ok(())
    }

    fn visit(&mut self, change: usize, site: UseSite) {
        let outline = self.index.outline(site.file);
        let region = region_around(outline, LineSpan::line(site.line));
        if site.is_import || !self.seen.insert((site.file, region.lines.start)) {
            return;
        }
        let is_test = is_in_test(self.index.file(site.file).path(), outline, site.line);
        if is_test {
            self.tests[change].push(site);
        }
        let Some(local) = region.definition else { return };
        let definition = DefinitionId { file: site.file, local };
        // Nothing calls a test, but other tests do call a helper beside it.
        if !is_test || !outline.str(outline.definition(local).name).to_lowercase().starts_with("test") {
            self.callers.push(Caller { definition, change });
        }
    }
}
