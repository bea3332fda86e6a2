use super::{check_edges, check_uses, edges};

#[test]
fn relative_imports_point_at_a_module_or_else_its_package() {
    check_edges(
        "//- p/__init__.py\nVERSION = 1
//- p/a.py\nfrom . import b, VERSION
//- p/b.py\nfrom .... import beyond
//- p/sub/__init__.py\nfrom .c import x
//- p/sub/c.py\nfrom ..b import y",
        &["p/a.py -> p/__init__.py", "p/a.py -> p/b.py", "p/sub/__init__.py -> p/sub/c.py", "p/sub/c.py -> p/b.py"],
    );
}

#[test]
fn tests_find_a_package_in_src() {
    check_edges(
        "//- src/p/__init__.py\nx = 1
//- src/p/a.py\nx = 1
//- tests/helpers.py\nx = 1
//- tests/test_a.py\nimport p.a, helpers, requests",
        &["tests/test_a.py -> src/p/a.py", "tests/test_a.py -> tests/helpers.py"],
    );
}

#[test]
fn of_several_packages_with_one_name_the_nearest_wins() {
    check_edges(
        "//- one/src/util/__init__.py\nx = 1
//- one/tests/t.py\nimport util, two
//- two/src/two/__init__.py\nimport util
//- two/src/util/__init__.py\nx = 1",
        &[
            "one/tests/t.py -> one/src/util/__init__.py",
            "one/tests/t.py -> two/src/two/__init__.py",
            "two/src/two/__init__.py -> two/src/util/__init__.py",
        ],
    );
}

#[test]
fn a_namespace_package_may_span_roots() {
    check_edges(
        "//- a/src/ns/one.py\nfrom ns import two
//- b/src/ns/two.py\nimport ns.one",
        &["a/src/ns/one.py -> b/src/ns/two.py", "b/src/ns/two.py -> a/src/ns/one.py"],
    );
}

#[test]
fn a_module_of_a_package_hides_no_other() {
    check_edges(
        "//- p/__init__.py\nimport json, yaml\nfrom . import a
//- p/a.py\nx = 1
//- p/json.py\nimport json
//- p/yaml.py\nimport yaml",
        &["p/__init__.py -> p/a.py"],
    );
}

#[test]
fn a_package_knows_its_name_when_its_own_folder_is_packed() {
    let fixture = "//- p/__init__.py\nx = 1
//- p/sub/__init__.py\nx = 1
//- p/sub/a.py\nimport json\nfrom p.sub import b
//- p/sub/b.py\nx = 1
//- p/sub/json.py\nx = 1";
    assert_eq!(edges(fixture, "p"), ["sub/a.py -> sub/b.py"]);
    assert_eq!(edges(fixture, "p/sub"), ["a.py -> b.py"]);
}

#[test]
fn a_name_is_followed_through_re_exports() {
    check_uses(
        "//- p/__init__.py\nfrom .inner import build as make
//- p/inner/__init__.py\nfrom .core import build
//- p/inner/core.py\ndef build(size): pass
//- main.py\nimport p\ndef main(): p.make(1)",
        "main.py",
        &["p/inner/core.py: def build(size)"],
    );
}

#[test]
fn a_star_brings_in_only_what_all_lists() {
    check_uses(
        "//- a.py\n__all__ = ['listed']\ndef listed(): pass\ndef other(): pass
//- b.py\ndef other(b): pass
//- main.py\nfrom a import *\nfrom b import *\ndef main(): listed(); other()",
        "main.py",
        &["a.py: def listed()", "b.py: def other(b)"],
    );
}

#[test]
fn imports_inside_functions_count() {
    let fixture = "//- a.py\ndef late(): pass
//- main.py\ndef main():\n    from a import late\n    late()";
    check_edges(fixture, &["main.py -> a.py"]);
    check_uses(fixture, "main.py", &["a.py: def late()"]);
}
