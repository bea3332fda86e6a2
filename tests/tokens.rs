//! The counter agrees with tiktoken.

use codebale::{Encoding, Model};
use proptest::prelude::*;

use crate::support::{reference_count, seeded};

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

#[test]
fn a_run_of_spaces_that_tiktoken_cannot_take_is_counted() {
    let per_block = reference_count(Encoding::O200k, &" ".repeat(1024));
    assert_eq!(Encoding::O200k.count(&" ".repeat(1024 * 1024)), per_block * 1024);
}

#[test]
fn a_model_picks_its_encoding_and_safety_factor() {
    let check = |name: &str, encoding, factor| {
        let model: Model = name.parse().unwrap();
        assert_eq!((model.encoding, model.safety_factor), (encoding, factor), "{name}");
    };
    check("gpt-4o-mini", Encoding::O200k, None);
    check("openai/GPT-4.1", Encoding::O200k, None);
    check("gpt-4-turbo", Encoding::Cl100k, None);
    check("claude", Encoding::O200k, Some(1.9));
    check("claude-opus-4-7", Encoding::O200k, Some(1.9));
    check("claude-sonnet-4-20250514", Encoding::O200k, Some(1.4));
    assert!("llama".parse::<Model>().is_err());
}
