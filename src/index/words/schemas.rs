//! What the index of names needs to know of SQL, style sheets and the other declarative languages.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::FxHashSet;

use super::identifiers::{for_each_identifier, identifier_key};

static SQL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?ix) (?: table | view | function | proc(?:edure)? | aggregate | event | package | trigger | index | policy
                   | rule | type | domain | sequence | synonym | schema | rename )
           \s+ (?: (?: if | not | exists | concurrently | to | as ) \s+ )*
           (?: \{\{[^{}\n]*\}\} | \$\(\w+\) | [\w.$%@{}:-] | "[^"\n]*" | `[^`\n]*` | '[^'\n]*' | \[[^\]\n]*\] )+
           (?: \s+ (?: rename \s+ )? to \s+ [^\s,]+ (?: \s* , \s* \S+ \s+ to \s+ [^\s,]+ )* | \s+ rename \s+ \S+ )?"#,
    )
});
static STYLES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:\$|--)[\w-]+\s*:|@(?:mixin|function|[\w-]*keyframes)\s+[\w-]+"));
static GRAPHQL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:input|scalar|fragment|directive)\s+@?\w+"));
static HCL: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^[ \t]*[\w-]+(?:[ \t]*=|[^\n=]*\{)"#));

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?-u){source}")).expect("the pattern is valid")
}

/// The bytes around each name that seems to be defined, for a language with this resolver.
pub(super) fn declarations<'a>(resolver: &str, text: &'a [u8]) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let pattern: Option<&'static Regex> = match resolver {
        "sql" => Some(&SQL),
        "css" => Some(&STYLES),
        "graphql" => Some(&GRAPHQL),
        "hcl" => Some(&HCL),
        _ => None,
    };
    pattern.into_iter().flat_map(move |pattern| pattern.find_iter(text)).map(|found| found.range())
}

/// The keys that the identifiers with capitals would have in lower case, each once.
pub(super) fn lower_case_keys(text: &[u8]) -> FxHashSet<u32> {
    let lower_case = text.to_ascii_lowercase();
    let mut keys = FxHashSet::default();
    for_each_identifier(text, |identifier| {
        if !text[identifier.start].is_ascii_digit() && text[identifier.clone()] != lower_case[identifier.clone()] {
            keys.insert(identifier_key(&lower_case, identifier));
        }
    });
    keys
}
