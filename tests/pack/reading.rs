//! The order in which a pack of the whole tree is read.

use crate::support::Tree;

/// The paths of each chunk.
fn chunks(tree: &Tree, flags: &[&str]) -> Vec<Vec<String>> {
    tree.stdout(&[&["pack"], flags].concat());
    let manifest = tree.manifest("codebale-out");
    manifest.chunks.into_iter().map(|chunk| chunk.parts.into_iter().map(|part| part.path).collect()).collect()
}

fn functions(name: &str, count: usize) -> String {
    (0..count).map(|n| format!("def {name}_{n}(): pass\n")).collect()
}

#[test]
fn the_roles_come_in_order() {
    let in_order = [
        "README.md",
        "pyproject.toml",
        "app/messages/api.py",
        "src/main/java/com/example/demo/App.java",
        "scripts/release.py",
        "app/migrations/0001_initial.py",
        "Shop.Core.Test/Carts.cs",
        "app/test_api.py",
        "tests_e2e/checkout.py",
        "examples/hello.py",
        "docs/guide.md",
        ".github/workflows/test.yml",
        "vendor/six.py",
        "wwwroot/lib/angular.js",
        "app/api_pb2.py",
        "locale/en.json",
        "tests/fixtures/rows.json",
        "CHANGELOG.md",
        "vendor/LICENSE",
    ];
    let tree = Tree::new("");
    in_order.iter().for_each(|path| tree.write(path, "\n"));
    assert_eq!(chunks(&tree, &[]), [in_order]);
}

#[test]
fn the_sections_of_a_larger_tree_share_no_chunk() {
    let tree =
        Tree::new("//- README.md\nHello.\n//- LICENSE\nFree.\n//- tests/test_a.py\nx = 1\n//- docs/a.md\nRead.\n");
    (0..4).for_each(|n| tree.write(format!("app/m{n}.py"), functions("f", 3)));
    let chunks = chunks(&tree, &["--max-tools", "3"]);
    assert_eq!(chunks[0], ["README.md"]);
    assert_eq!(chunks[5..], [["tests/test_a.py"], ["docs/a.md"], ["LICENSE"]]);

    let index = tree.read("codebale-out/index.md");
    assert!(index.contains("| source | 2-5 |") && index.contains("- 001-readme.md"), "{index}");
    assert!(index.contains("3 tools): source in app/, with f_0, f_1, f_2\n"), "{index}");
}

#[test]
fn a_package_stays_together_after_those_that_it_uses() {
    let tree = Tree::new(
        "//- api/a.py\nfrom core.z import z\n//- api/b.py\n//- core/y.py\nfrom core.z import z\n//- core/z.py\ndef z(): pass\n",
    );
    assert_eq!(chunks(&tree, &[]), [["core/z.py", "core/y.py", "api/a.py", "api/b.py"]]);
}

#[test]
fn a_split_file_runs_on_through_consecutive_chunks() {
    let tree = Tree::new("");
    for name in ["big", "huge"] {
        tree.write(format!("{name}.py"), functions(name, 23));
        for n in [21, 2, 11, 7] {
            tree.write(
                format!("user_of_{name}_{n}.py"),
                format!("from {name} import {name}_{n}\ndef use(): {name}_{n}()\n"),
            );
        }
    }
    tree.stdout(&["pack", "--max-tools", "5"]);
    let manifest = tree.manifest("codebale-out");
    for path in ["big.py", "huge.py"] {
        let mut places = Vec::new();
        for chunk in &manifest.chunks {
            places
                .extend(chunk.parts.iter().filter(|part| part.path == path).map(|part| (chunk.id, part.lines.clone())));
        }
        let first = places[0].0;
        let expected: Vec<_> = (0..5).map(|n| (first + n as usize, vec![[n * 5 + 1, (n * 5 + 5).min(23)]])).collect();
        assert_eq!(places, expected);
    }
}

#[test]
fn the_title_comes_from_any_kind_of_manifest_or_the_readme() {
    let cases = [
        ("pom.xml", "<project><parent><artifactId>boot</artifactId></parent><artifactId>shop</artifactId></project>"),
        ("settings.gradle.kts", "rootProject.name = \"shop\"\n"),
        ("Cargo.toml", "[workspace.package]\nrepository = 'https://example.com/acme/shop.git'\n"),
        ("shop.sln", ""),
        ("setup.py", "setup(name='shop')\n"),
        ("CMakeLists.txt", "cmake_minimum_required(VERSION 3.13)\nproject(\n  shop\n  LANGUAGES C)\n"),
        ("README.md", "# ![Logo](a.png) shop\n"),
        ("README.md", "# shop [![CI](a.svg)](b)\n"),
    ];
    for (path, text) in cases {
        let tree = Tree::new("//- package.json\n{\"name\": \"root\"}\n");
        tree.write(path, text);
        assert!(tree.stdout(&["pack", "--stdout"]).starts_with("# shop: chunk 1 of 1"), "{path}");
    }
}

#[test]
fn a_copy_of_a_published_script_comes_after_the_projects_own_work() {
    let tree = Tree::new(
        "//- static/a.js\n/*!\n * Slider v3.7.1\n * Released under the MIT license\n */\nlet a;
//- static/b.js\n/* Copyright 2020.01.02 Acme. Licensed under the Apache License, Version 2.0 */\nlet b;
//- src/c.js\n/*! Shop v1.0.0 */\nlet c;\n//- tests/test_a.py\n",
    );
    assert_eq!(chunks(&tree, &[]), [["src/c.js", "static/b.js", "tests/test_a.py", "static/a.js"]]);
}

#[test]
fn a_chunks_name_has_each_word_once() {
    let tree = Tree::new("//- carts/v1/cart_service.py\nx = 1\n");
    tree.stdout(&["pack"]);
    assert_eq!(tree.manifest("codebale-out").chunks[0].file, "001-carts-service.md");
    assert!(tree.read("codebale-out/index.md").starts_with("# v1: index of 1 chunk\n"));
}

#[test]
fn only_several_names_tie_files_of_distant_folders() {
    let shares_chunk = |names: &str| {
        let tree =
            Tree::new("//- a/b/lib.py\ndef f(): pass\ndef g(): pass\ndef h(): pass\n//- a/b/near.py\ndef n(): pass\n");
        tree.write("x/y/user.py", format!("from a.b.lib import {names}\ndef use(): return {names}\n"));
        tree.write("x/y/other.py", functions("other", 3));
        let chunks = chunks(&tree, &["--max-tools", "4"]);
        chunks.iter().any(|paths| ["a/b/lib.py", "x/y/user.py"].iter().all(|path| paths.contains(&(*path).to_owned())))
    };
    assert!(shares_chunk("f, g, h") && !shares_chunk("f"));
}
