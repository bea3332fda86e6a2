use super::{check_edges, check_uses};

#[test]
fn mod_finds_files_beside_below_and_inside_inline_modules() {
    check_edges(
        "//- lib.rs\nmod a; mod b;\nmod inline { mod r#type; }
//- a.rs\nmod c;
//- a/c.rs\nfn f() {}
//- b/mod.rs\nmod c;
//- b/c.rs\nfn f() {}
//- inline/type.rs\nfn f() {}",
        &["a.rs -> a/c.rs", "b/mod.rs -> b/c.rs", "lib.rs -> a.rs", "lib.rs -> b/mod.rs", "lib.rs -> inline/type.rs"],
    );
}

#[test]
fn a_path_attribute_belongs_to_the_next_module() {
    check_edges(
        "//- lib.rs\n#[path = \"x/y.rs\"]\nmod a;\nmod b;\n#[path = \"z\"]\nmod c {\n    mod d;\n}
//- b.rs\nfn f() {}
//- x/y.rs\nmod e;
//- x/e.rs\nfn f() {}
//- z/d.rs\nfn f() {}",
        &["lib.rs -> b.rs", "lib.rs -> x/y.rs", "lib.rs -> z/d.rs", "x/y.rs -> x/e.rs"],
    );
}

#[test]
fn every_cfg_alternative_is_in_the_tree() {
    check_edges(
        "//- lib.rs\n#[cfg(unix)]\n#[path = \"u.rs\"]\nmod os;\n#[cfg(windows)]\n#[path = \"w.rs\"]\nmod os;\nstruct S;
//- u.rs\nuse super::S;
//- w.rs\nuse crate::S;",
        &["lib.rs -> u.rs", "lib.rs -> w.rs", "u.rs -> lib.rs", "w.rs -> lib.rs"],
    );
}

#[test]
fn use_trees_start_at_crate_super_or_self() {
    check_uses(
        "//- lib.rs\nmod a;\nmod b;
//- a.rs\npub fn one() {}\npub fn two() {}\npub fn three() {}
//- b.rs\nmod c;\nuse {crate::a::{self, one as first}, self::c::*};\nuse super::a::two;
pub fn f() { first(); two(); a::three(); four(); }
//- b/c.rs\npub fn four() {}",
        "b.rs",
        &["a.rs: pub fn one()", "a.rs: pub fn three()", "a.rs: pub fn two()", "b/c.rs: pub fn four()"],
    );
}

#[test]
fn pub_use_leads_to_a_function_with_the_name_of_its_module() {
    check_uses(
        "//- lib.rs\nmod fs;\nmod user;
//- fs.rs\nmod read;\npub use self::read::read;
//- fs/read.rs\npub fn read() {}\npub fn raw() {}
//- user.rs\nuse crate::fs::{read, read::raw};\npub fn f() { read(); raw(); }",
        "user.rs",
        &["fs/read.rs: pub fn raw()", "fs/read.rs: pub fn read()"],
    );
}

#[test]
fn workspace_members_are_known_by_their_names_and_renames() {
    check_edges(
        "//- app/Cargo.toml\n[package]\nname = 'app'\nedition = '2021'\n[dependencies]\nalias = { package = 'my-core' }
//- app/src/main.rs\nuse my_core::Thing;\nuse serde::Serialize;
//- app/tests/t.rs\nuse alias::shout;
//- core/Cargo.toml\n[package]\nname = 'my-core'\nedition = '2021'\n[lib]\npath = 'root.rs'
//- core/root.rs\nmod macros;\nmod thing;\npub use thing::Thing;
//- core/macros.rs\n#[macro_export]\nmacro_rules! shout { () => {} }
//- core/thing.rs\npub struct Thing;",
        &[
            "app/src/main.rs -> core/thing.rs",
            "app/tests/t.rs -> core/macros.rs",
            "core/root.rs -> core/macros.rs",
            "core/root.rs -> core/thing.rs",
        ],
    );
}

#[test]
fn items_inside_macros_count() {
    check_edges(
        "//- lib.rs\ncfg_if! {\n    if #[cfg(unix)] { mod unix; pub use unix::Fd; } else { mod other; }\n}
//- other.rs\nuse crate::Fd;
//- unix.rs\ncfg_net! { pub struct Fd; }",
        &["lib.rs -> other.rs", "lib.rs -> unix.rs", "other.rs -> unix.rs"],
    );
}

#[test]
fn a_test_crate_may_declare_its_neighbours() {
    check_edges(
        "//- tests/a.rs\nuse crate::util::Dir;
//- tests/tests.rs\nmod a;\nmod util;
//- tests/util.rs\npub struct Dir;",
        &["tests/a.rs -> tests/util.rs", "tests/tests.rs -> tests/a.rs", "tests/tests.rs -> tests/util.rs"],
    );
}

#[test]
fn paths_start_at_the_root_only_in_the_2015_edition() {
    let sources = "//- src/lib.rs\nmod a;\nmod log;\n//- src/a.rs\nuse log::Level;\n//- src/log.rs\npub struct Level;";
    let edges = ["src/a.rs -> src/log.rs", "src/lib.rs -> src/a.rs", "src/lib.rs -> src/log.rs"];
    check_edges(&format!("//- Cargo.toml\n[package]\nname = 'p'\n{sources}"), &edges);
    check_edges(&format!("//- Cargo.toml\n[package]\nname = 'p'\nedition = '2018'\n{sources}"), &edges[1..]);
}

#[test]
fn a_module_with_conditional_paths_has_an_edge_to_each_file() {
    check_edges(
        r#"//- lib.rs
#[cfg_attr(unix, path = "u.rs")]
#[cfg_attr(feature = "other.rs", path = "w.rs")]
#[cfg_attr(a, cfg_attr(b, path = "n.rs"))]
mod os;
#[path = "fixed.rs"]
mod other;
mod net;
//- fixed.rs
//- n.rs
//- net.rs
#[cfg_attr(unix, path = "net/u.rs")]
mod os;
//- net/u.rs
//- os.rs
use super::net;
//- other.rs
//- u.rs
//- w.rs
"#,
        &[
            "lib.rs -> fixed.rs",
            "lib.rs -> n.rs",
            "lib.rs -> net.rs",
            "lib.rs -> os.rs",
            "lib.rs -> u.rs",
            "lib.rs -> w.rs",
            "net.rs -> net/u.rs",
            "os.rs -> net.rs",
        ],
    );
}
