//! No selection passes its budget.

use codebale::{Conversation, Encoding, Error, Request, Task};
use proptest::prelude::*;

use crate::pack::random::{files, index, plant, request};
use crate::support::{reference_count, seeded};

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_selection_keeps_to_its_budget_or_names_the_smallest(files in files(), request in request(), budget in prop_oneof![1..300usize, 300..4000usize], kind in 0..7) {
        let tree = plant(&files);
        tree.write("main.py", "from pkg.file0 import shared_1\n\ndef main_fn():\n    return shared_1()\n");
        if kind == 2 {
            tree.git(&["init", "-q"]);
            tree.git(&["add", "."]);
            tree.git(&["commit", "-qm", "Start"]);
            files.iter().for_each(|(path, text)| tree.write(path, text.replace("value", "worth") + "\n# Changed\n"));
        }
        let (index, path) = (index(&tree, Encoding::O200k), &files[0].0);
        let task = match kind {
            0 | 5 => Task { query: Some("shared value of main".into()), ..Task::default() },
            1 | 6 => Task { focus: vec![path.clone(), "main_fn".into()], ..Task::default() },
            2 => Task { diff: Some(String::new()), ..Task::default() },
            _ => Task::default(),
        };
        let run = |budget| {
            let request = Request { budget: Some(budget), task: task.clone(), ..request.clone() };
            let pack = match kind {
                4 => return index.read(&[path], &request),
                5 => return index.map(&request),
                6 => index.pack_turn(&request, &Conversation::open(tree.outside("talk.json"))?)?.0,
                _ => index.pack(&request)?,
            };
            assert!(pack.manifest().chunks.iter().all(|chunk| chunk.tokens <= request.limits.tokens && chunk.tools <= request.limits.tools));
            pack.text()
        };
        let (budget, text) = match run(budget) {
            Err(Error::LimitTooSmall { flag: "--budget", smallest, .. }) => (smallest, run(smallest).unwrap()),
            Err(Error::LimitTooSmall { smallest, .. }) if smallest > request.limits.tokens => return Ok(()),
            done => (budget, done.unwrap()),
        };
        prop_assert!(!text.is_empty() && reference_count(Encoding::O200k, &text) <= budget);
    }
}
