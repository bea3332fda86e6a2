//! What a pack of the whole tree leaves out as bulk, and all that still finds it.

use crate::support::Tree;

const APP: &str = r#"
//- app.py
def main(): pass
//- locales/en.json
{"save": "Save changes"}
//- locales/de.json
{"save": "Änderungen speichern"}
//- locales/pt-BR.json
{"save": "Salvar"}
"#;

/// Each path that is left out as bulk, with its reason.
fn bulk(tree: &Tree, flags: &[&str]) -> Vec<String> {
    tree.stdout(&[&["pack"], flags].concat());
    let skipped = tree.manifest("codebale-out").skipped;
    skipped.iter().filter(|skip| skip.is_bulk()).map(|skip| format!("{} {}", skip.path, skip.reason)).collect()
}

/// Those of these files that are packed, beside some code.
fn packed_of(fixture: &str, paths: &[&'static str]) -> Vec<&'static str> {
    let tree = Tree::new(&format!("//- app.py\nx = 1\n{fixture}"));
    paths.iter().for_each(|path| tree.write(path, "text\n"));
    let left_out = bulk(&tree, &[]);
    paths.iter().copied().filter(|path| !left_out.contains(&format!("{path} translation"))).collect()
}

#[test]
fn translations_are_left_out_by_name_and_still_found() {
    let tree = Tree::new(APP);
    let summary = tree.run(&["pack"]).stderr;
    assert!(summary.contains("Left out 2 translations, about ") && summary.contains("--keep translation"), "{summary}");
    assert!(tree.read("codebale-out/index.md").contains("tokens: locales/de.json, locales/pt-BR.json"));
    assert_eq!(tree.stdout(&["verify"]), "");
    tree.write("locales/fr.json", "{}");
    assert_eq!(tree.stdout(&["verify"]), "");

    assert!(tree.stdout(&["search", "Änderungen speichern"]).contains("locales/de.json"));
    assert!(tree.stdout(&["read", "locales/de.json"]).contains("speichern"));
    assert!(tree.stdout(&["pack", "--stdout", "--query", "Änderungen speichern"]).contains("## locales/de.json"));
}

#[test]
fn what_the_user_asks_for_is_not_bulk() {
    let tree = Tree::new(APP);
    assert_eq!(bulk(&tree, &[".", "locales/de.json"]), ["locales/pt-BR.json translation"]);
    for flags in [&["--keep", "translation"][..], &["locales"], &["app.py", "locales"], &["--include", "*.py,*.json"]] {
        assert_eq!(bulk(&tree, flags), [""; 0], "{flags:?}");
    }
}

#[test]
fn a_later_turn_of_a_conversation_sends_no_bulk() {
    let tree = Tree::new(APP);
    let turn = || tree.stdout(&["pack", "--stdout", "--conversation", "../talk.json"]);
    turn();
    tree.write("app.py", "def main(): return 2\n");
    let second = turn();
    assert!(second.contains("return 2") && !second.contains("speichern"), "{second}");
}

#[test]
fn each_way_of_naming_translations_keeps_the_original() {
    let cases: [&[&str]; 10] = [
        &["fastlane/metadata/en-US/changelogs/1.txt", "fastlane/metadata/de/changelogs/1.txt"],
        &["res/values/strings.xml", "res/values-nqo/strings.xml"],
        &["lang/en-US.json", "lang/en-GB.json", "lang/zh-Hans.json"],
        &["locale/en/LC_MESSAGES/app.po", "locale/sr_Latn/LC_MESSAGES/app.po"],
        &["po/app.pot", "po/de.po"],
        &["res/values/strings.xml", "res/values-en-rGB/strings.xml", "res/values-b+sr+Latn/strings.xml"],
        &["messages.properties", "messages_pt_BR.properties"],
        &["lang/en/auth.php", "lang/fr/auth.php"],
        &["README.md", "README.zh-CN.md"],
        &["docs/en/index.md", "docs/ja/index.md"],
    ];
    for paths in cases {
        assert_eq!(packed_of("", paths), paths[..1]);
    }
    let lookalikes = ["certs/ca.json", "languages/cs.js", "languages/pl.js", "languages/el.js", "docs/cs/index.md"];
    assert_eq!(packed_of("", &lookalikes), lookalikes);
    let countries = ["config/countries/de.yml", "config/countries/es.yml", "config/countries/fr.yml"];
    assert_eq!(packed_of("", &countries), countries);
}

#[test]
fn a_project_in_another_language_keeps_its_own() {
    let paths = ["locales/de.json", "locales/en.json", "locales/zh-CN.json", "locales/zh-TW.json"];
    let packed = |fixture| packed_of(fixture, &paths);
    assert_eq!(packed("//- README.md\nDas ist ein Laden für die ganze Familie.\n"), ["locales/de.json"]);
    assert_eq!(packed("//- README.md\n# shop\n\n一个简单的商城系统。\n"), ["locales/zh-CN.json"]);
    assert_eq!(packed("//- i18n.config.js\nexport default { defaultLocale: 'zh-TW' }\n"), ["locales/zh-TW.json"]);
    assert_eq!(packed("//- config/application.rb\n# config.i18n.default_locale = :de\n"), ["locales/en.json"]);
    assert_eq!(packed_of("//- locales/sv.json\na\nb\n", &["locales/da.json", "locales/fi.json"]), [""; 0]);
}

#[test]
fn large_data_and_snapshots_are_bulk_and_an_api_description_is_named() {
    let tree = Tree::new("//- app.py\nx = 1\n//- small.csv\n1,2\n//- __snapshots__/app.test.js.snap\nhtml\n");
    let rows: String = (0..9000).map(|n| format!("\"/{n}\": {},\n", n * 7919)).collect();
    tree.write("rows.csv", &rows);
    tree.write("api.json", format!("{{\"openapi\": \"3.1.0\", \"paths\": {{\n{rows}\"/\": 0}}}}\n"));
    assert_eq!(bulk(&tree, &[]), ["__snapshots__/app.test.js.snap snapshot", "rows.csv data"]);

    let manifest = tree.manifest("codebale-out");
    let tokens = codebale::Encoding::O200k.count(&rows);
    assert!(manifest.bulk[0].tokens.abs_diff(tokens) < tokens / 10, "{:?} for {tokens}", manifest.bulk);
    assert!(tree.run(&["pack"]).stderr.contains("Large: api.json is 9"));
    assert_eq!(bulk(&tree, &["--keep", "data,snapshot"]), [""; 0]);
}

#[test]
fn huge_xml_or_json_is_data_under_any_name() {
    let tree = Tree::new("//- app.py\nx = 1\n");
    tree.write("model.pdm", format!("<?xml version=\"1.0\"?>\n{}", "<table name=\"orders\"/>\n".repeat(12_000)));
    tree.write("solver.f", "      CALL SOLVE(A, B)\n".repeat(12_000));
    tree.write("font.sfd", "120 -45 310 88 c 0\n".repeat(16_000));
    assert_eq!(bulk(&tree, &[]), ["font.sfd data", "model.pdm data"]);
}

#[test]
fn the_schema_that_rails_writes_is_packed() {
    let tree =
        Tree::new("//- .gitattributes\ndb/*.rb linguist-generated\n//- app.rb\n//- db/schema.rb\n//- db/seeds.rb\n");
    assert_eq!(bulk(&tree, &[]), ["db/seeds.rb generated"]);
}

#[test]
fn gitattributes_marks_generated_and_vendored_files() {
    let tree = Tree::new(
        "//- .gitattributes\n*.js linguist-vendored\nlib/** linguist-vendored\nlib/ours.py -linguist-vendored
//- api/.gitattributes\nclient.py linguist-generated=true\nserver.py linguist-generated=false
//- app.js\n//- client.py\n//- lib/ours.py\n//- lib/six/six.py\n//- api/client.py\n//- api/server.py\n",
    );
    assert_eq!(bulk(&tree, &[]), ["api/client.py generated", "lib/six/six.py vendored"]);
    assert_eq!(tree.stdout(&["verify"]), "");
    assert_eq!(bulk(&tree, &["--keep", "vendored"]), ["api/client.py generated"]);
}

#[test]
fn base64_is_marked_where_it_stood() {
    let run: String = (0..400).map(|n| format!("aZ{}/", n % 10)).collect();
    let tree = Tree::new(&format!("//- a.py\nLOGO = 'data:image/png;base64,{run}'\nPI = '{}'\n", "314".repeat(500)));
    let summary = tree.run(&["pack"]).stderr;
    assert!(summary.contains("the base64 in 1 file") && !summary.contains("comment"), "{summary}");
    let chunk = tree.stdout(&["show", "1"]);
    assert!(
        chunk.contains("LOGO = 'data:image/png;base64,…1600 characters of base64 left out…'\nPI = '314"),
        "{chunk}"
    );
    assert_eq!(tree.manifest("codebale-out").dropped[0].lines, [1, 1]);
    assert_eq!(tree.stdout(&["verify"]), "");

    for command in [&["pack", "--stdout", "--keep", "base64"][..], &["pack", "--stdout", "a.py"], &["read", "a.py"]] {
        assert!(tree.stdout(command).contains(&run), "{command:?}");
    }
}

const WITH_GENERATED_CODE: &str = "
//- app.py
from wire import Invoice

def send(invoice: Invoice):
    return invoice.total_cents

def checksum(data):
    return sum(data)
//- wire.py
# Generated by a compiler. DO NOT EDIT!
from app import checksum

class Invoice:
    total_cents = checksum([41])
";

#[test]
fn generated_code_is_named_and_left_out_of_all_that_covers_the_whole_tree() {
    let tree = Tree::new(WITH_GENERATED_CODE);
    assert_eq!(bulk(&tree, &[]), ["wire.py generated"]);
    assert!(tree.read("codebale-out/index.md").contains("1 generated file"));
    assert_eq!(tree.stdout(&["verify"]), "");
    for command in [&["pack", "--stdout"][..], &["pack", "--stdout", "--fit", "5k"], &["map"], &["graph"], &["audit"]] {
        let output = tree.stdout(command);
        assert!(output.contains("app.py") && !output.contains("wire.py"), "{command:?}: {output}");
    }
    assert_eq!(bulk(&tree, &["--keep", "generated"]), [""; 0]);
    assert_eq!(bulk(&tree, &["--include", "wire*"]), [""; 0]);
}

#[test]
fn a_task_reaches_generated_code() {
    let tree = Tree::new(WITH_GENERATED_CODE);
    for command in [
        &["read", "Invoice"][..],
        &["pack", "--stdout", "--focus", "send"],
        &["pack", "--stdout", "--query", "Invoice total_cents"],
    ] {
        assert!(tree.stdout(command).contains("class Invoice:"), "{command:?}");
    }
    assert!(tree.stdout(&["uses", "Invoice"]).contains("def send(invoice: Invoice)"));
    assert!(tree.stdout(&["uses", "checksum"]).contains("checksum([41])"));
}

#[test]
fn uses_in_generated_code_make_nothing_important() {
    let tree =
        Tree::new("//- a.py\ndef plumbing(): pass\n//- b.py\ndef wanted(): pass\n//- c.py\nfrom b import wanted\n");
    for number in 0..5 {
        tree.write(format!("marked{number}.py"), "# @generated\nfrom a import plumbing\n");
        tree.write(format!("named{number}_pb2.py"), "from a import plumbing\n");
    }
    let map = tree.stdout(&["map"]);
    assert!(map.find("def wanted").unwrap() < map.find("def plumbing").unwrap(), "{map}");
}

#[test]
fn a_rare_language_is_known_by_its_region_or_by_the_layout_of_gettext() {
    let paths = ["locale/en/LC_MESSAGES/a.po", "locale/cdo/LC_MESSAGES/a.po", "i18n/en.json", "i18n/ba-RU.json"];
    assert_eq!(packed_of("", &paths), ["locale/en/LC_MESSAGES/a.po", "i18n/en.json"]);
    assert_eq!(packed_of("", &["i18n/en.json", "i18n/nan_Latn_pehoeji.json"]), ["i18n/en.json"]);
}
