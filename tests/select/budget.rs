//! No selection passes its budget.

use codebale::{Conversation, Encoding, Index, Request, Task};
use proptest::prelude::*;

use crate::pack::random::{files, index, plant, request};
use crate::support::{Tree, reference_count, seeded, smallest_named_in};

const QUERY: &str = "shared value of main";

/// The text of a pack, or the message of its error. The pack must keep to the limits on a chunk too.
fn packed(index: &Index, request: &Request, conversation: Option<Conversation>) -> Result<String, String> {
    let outcome = match conversation {
        Some(conversation) => index.pack_turn(request, &conversation).map(|(pack, _)| pack),
        None => index.pack(request),
    };
    let pack = outcome.map_err(|error| error.to_string())?;
    for chunk in &pack.manifest().chunks {
        assert!(chunk.tokens <= request.limits.tokens && chunk.tools <= request.limits.tools);
    }
    Ok(pack.text().unwrap())
}

/// What a command prints within a budget, or the message of its error.
fn printed(tree: &Tree, command: &[&str], budget: usize) -> Result<String, String> {
    let run = tree.run(&[command, &["--budget", &budget.to_string()]].concat());
    if run.status == 0 { Ok(run.stdout) } else { Err(run.stderr) }
}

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
            0 => Task { query: Some(QUERY.into()), ..Task::default() },
            1 | 6 => Task { focus: vec![path.clone(), "main_fn".into()], ..Task::default() },
            2 => Task { diff: Some(String::new()), ..Task::default() },
            _ => Task::default(),
        };
        let run = |budget| {
            let request = Request { budget: Some(budget), task: task.clone(), ..request.clone() };
            match kind {
                4 if request.line_numbers => printed(&tree, &["read", path, "--line-numbers"], budget),
                4 => printed(&tree, &["read", path], budget),
                5 => printed(&tree, &["map", "--query", QUERY], budget),
                6 => packed(&index, &request, Some(Conversation::open(tree.outside("talk.json")).unwrap())),
                _ => packed(&index, &request, None),
            }
        };
        let (budget, text) = match run(budget) {
            Ok(text) => (budget, text),
            Err(error) if error.contains("--budget") || error.starts_with("a budget of") => {
                let smallest = smallest_named_in(&error);
                (smallest, run(smallest).unwrap())
            }
            Err(error) => {
                // If both limits are too small, the error names the token limit last.
                let error = error.replace(" and a token limit of ", "; the smallest that works is ");
                prop_assert!(smallest_named_in(&error) > request.limits.tokens);
                return Ok(());
            }
        };
        prop_assert!(!text.is_empty() && reference_count(Encoding::O200k, &text) <= budget);
    }
}
