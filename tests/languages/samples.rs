//! Every folder of `grammars/`, through its sample.

use std::fs;
use std::path::{Path, PathBuf};

use codebale::{Comments, Detail, LANGUAGES, Language, Probe, Request, definitions};

use super::packed;

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Its name and its text.
pub(super) fn sample(language: &Language) -> (String, String) {
    let name = format!("sample.{}", language.extensions[0]);
    let text = fs::read_to_string(in_repository(&format!("grammars/{}/{name}", language.id))).unwrap();
    (name, text)
}

fn with_comments(comments: Comments) -> Request {
    Request { comments, ..Request::default() }
}

fn signatures() -> Request {
    Request { detail: Detail::Signatures, ..Request::default() }
}

/// The lines of `before` that `after` does not have.
fn lost_lines(before: &str, after: &str) -> String {
    let lost = before.lines().filter(|line| !after.lines().any(|kept| kept == *line));
    lost.flat_map(|line| [line.trim(), "\n"]).collect()
}

#[test]
fn each_sample_has_the_outline_of_its_snapshot() {
    for language in LANGUAGES {
        let (name, text) = sample(language);
        let mut outline = "== definitions, with * for a tool\n".to_owned();
        for found in definitions(&name, &text) {
            let ([first, last], mark) = (found.lines, if found.is_tool { '*' } else { ' ' });
            let (lines, kind) = (format!("{first}-{last}"), format!("{:?}", found.kind));
            outline += &format!("{lines:>5} {mark} {kind:<9} {}: {}\n", found.qualified_name, found.signature);
        }
        let [fresh, none] =
            [Comments::Fresh, Comments::None].map(|mode| packed(&name, &text, &with_comments(mode)).concat());
        outline += &format!("\n== stale comments\n{}", lost_lines(&text, &fresh));
        outline += &format!("\n== other lines that `--comments none` changes\n{}", lost_lines(&fresh, &none));
        outline += &format!("\n== signatures\n{}", packed(&name, &text, &signatures()).concat());
        insta::with_settings!({
            snapshot_path => in_repository(&format!("grammars/{}", language.id)),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, { insta::assert_snapshot!("sample", outline) });
    }
}

#[test]
fn leaving_out_comments_or_bodies_adds_no_parse_error() {
    for language in LANGUAGES {
        let (name, text) = sample(language);
        let errors = |text: &str| Probe::parse(language, text).unwrap().errors();
        for request in [with_comments(Comments::None), signatures()] {
            let shown = packed(&name, &text, &request).concat();
            assert!(errors(&shown) <= errors(&text), "{shown}");
        }
    }
}

#[test]
fn a_mark_and_crlf_line_ends_change_nothing() {
    for (name, text) in LANGUAGES.iter().map(sample) {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(packed(&name, &saved, &signatures()), packed(&name, &text, &signatures()));
    }
}

#[test]
fn the_manual_has_the_table_of_languages() {
    let row = |language: &Language| {
        let extensions: Vec<_> = language.extensions.iter().map(|extension| format!("`.{extension}`")).collect();
        format!("| {} | {} | {} |\n", language.name, extensions.join(" "), language.tools)
    };
    let table: String = LANGUAGES.iter().map(row).collect();
    let manual = fs::read_to_string(in_repository("docs/languages.md")).unwrap();
    assert!(manual.contains(&format!("|---|\n{table}\n")), "docs/languages.md should have these rows:\n{table}");
}
