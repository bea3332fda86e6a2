//! The counter agrees with tiktoken.

use codebale::{Encoding, Format, Index, Model, Options, Request, Scope};
use proptest::prelude::*;

use crate::support::{Tree, reference_count, seeded};

/// Text made of the things that the patterns tell apart.
fn text() -> impl Strategy<Value = String> {
    let fragment = prop_oneof![
        "[a-z]{1,12}|[A-Z]{1,5}[a-z]{0,5}|[0-9]{1,7}",
        "[ \t\n\r\u{a0}\u{2028}\u{3000}\u{85}]{1,6}",
        "[-/'\"#(){}.,;:=_*\\x00]{1,4}",
        "'([sStTmMdDſ]|re|VE|ll)",
        "[é日本語ǅʰ\u{301}Ж½٣😀]{1,4}",
        "\\PC{1,3}",
        "[ab]{40,90}| {40,200}|={40,200}|<\\|endoftext\\|>",
    ];
    prop::collection::vec(fragment, 0..40).prop_map(|fragments| fragments.concat())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn counts_equal_tiktokens(text in text()) {
        for encoding in [Encoding::O200k, Encoding::Cl100k] {
            prop_assert_eq!(encoding.count(&text), reference_count(encoding, &text));
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_chunk_of_numbered_or_escaped_rows_is_counted_exactly(lines in prop::collection::vec(text(), 1..12)) {
        let tree = Tree::new("");
        // The last lines start with each kind of character that could join the escaped newline before them.
        tree.write("a.txt", lines.join("\n").replace('\0', "\x01") + "\nx\ns\nX\n's\né\n\u{301}\n/\n\"\n\x08\x0c\n");
        for encoding in [Encoding::O200k, Encoding::Cl100k] {
            let index = Index::new(Options { encoding, scope: Scope { paths: vec![tree.root.clone()], ..Scope::default() }, ..Options::default() }).unwrap();
            for (format, line_numbers) in [(Format::Json, false), (Format::Json, true), (Format::Markdown, true)] {
                let pack = index.pack(&Request { format, line_numbers, ..Request::default() }).unwrap();
                for (entry, text) in pack.manifest().chunks.iter().zip(pack.chunks()) {
                    let text = text.unwrap();
                    prop_assert_eq!(entry.tokens, reference_count(encoding, &text));
                    prop_assert!(format != Format::Json || serde_json::from_str::<serde_json::Value>(&text).is_ok());
                }
            }
        }
    }
}

#[test]
fn a_run_of_spaces_that_tiktoken_cannot_take_is_counted() {
    let per_block = reference_count(Encoding::O200k, &" ".repeat(1024));
    assert_eq!(Encoding::O200k.count(&" ".repeat(1024 * 1024)), per_block * 1024);
}

#[track_caller]
fn check_models(names: &str, encoding: Encoding, safety_factor: Option<f64>) {
    for name in names.split_whitespace() {
        let model: Model = name.parse().unwrap();
        assert_eq!((model.encoding, model.safety_factor), (encoding, safety_factor), "{name}");
    }
}

#[test]
fn a_model_picks_its_encoding_however_its_provider_spells_it() {
    check_models(
        "gpt-4o-mini openai/GPT-4.1 openai:gpt-4o openai/gpt-4o:free ft:gpt-4o:org::id ft:gpt-4o-mini:opus-inc:claude:id
         gpt-41 azure/gpt-41-mini gpt-4-1 gpt-4-1-nano openai.gpt-oss-120b-1:0 azure:o3-mini",
        Encoding::O200k,
        None,
    );
    check_models(
        "gpt-4 gpt-4-turbo gpt-4-1106-preview gpt-4-32k gpt-35-turbo ft:gpt-3.5-turbo:org:gpt-4o:id openai:gpt-4",
        Encoding::Cl100k,
        None,
    );
    for unknown in ["phi3", "ft:", "", "openai:", "ollama:phi3:mini", "ollama"] {
        assert!(unknown.parse::<Model>().is_err(), "{unknown}");
    }
}

#[test]
fn only_a_claude_models_version_decides_its_safety_factor() {
    check_models(
        "claude opus opus[1m] sonnet-1m claude-opus-4-7 claude-opus-4-7[1m] claude-opus-4-7@20260101 claude-opus-5
         us.anthropic.claude-opus-4-7-v1:0 anthropic.claude-opus-v1:0 claude-opus@001 anthropic:claude-opus-4.7
         us-east-1.anthropic.claude-opus-4-7 claude-opus-2026-01-01",
        Encoding::O200k,
        Some(1.9),
    );
    check_models(
        "claude-sonnet-4-20250514 claude-sonnet-4[1m] claude-sonnet-4-5@20250929 claude-3-5-sonnet-v2@20241022 opus4.5
         us.anthropic.claude-opus-4-20250514-v9:0 anthropic.claude-v2:1 anthropic/claude-3.7-sonnet",
        Encoding::O200k,
        Some(1.4),
    );
}

#[test]
fn other_families_are_estimated_however_they_are_spelled() {
    let check = |names, factor| check_models(names, Encoding::O200k, Some(factor));
    check(
        "llama3 llama3.1:8b ollama:llama3:8b ollama/llama4:scout meta-llama/Meta-Llama-3.1-8B-Instruct llama-v3p1-8b
         us.meta.llama3-1-70b-instruct-v1:0 hf.co/someone/Llama-3.2-1B-GGUF:Q4_K_M",
        1.1,
    );
    check("qwen qwen2.5-coder:7b Qwen/Qwen3-Coder-30B-A3B-Instruct qwq:32b codeqwen", 1.3);
    check("mistral mistral-nemo:12b mixtral:8x7b codestral-latest mistralai/Devstral-Small-2507", 1.6);
    check(
        "llama llama2:13b codellama:34b CodeLlama-34b-hf open_llama_3b deepseek-r1:14b deepseek-ai/DeepSeek-V3
         DeepSeek-R1-Distill-Qwen-7B gemini-2.5-pro models/gemini-2.5-flash google/gemma-3-27b-it",
        1.9,
    );
}
