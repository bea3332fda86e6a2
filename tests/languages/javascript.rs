//! The edges of JavaScript and TypeScript.

use super::check_edges;
use crate::support::Tree;

#[test]
fn a_relative_path_finds_a_source_an_index_or_a_main() {
    check_edges(
        r#"
//- main.ts
/// <reference path="globals.d.ts" />
import a from './a.js';
import type { B } from './b';
import './c/';
import d = require('./d');
const e = () => import(`./e.mjs`);
import 'react';
//- a.js
//- a.ts
//- b/index.tsx
//- c.ts
//- c/index.js
import '..';
//- d/package.json
{"main": "start.js"}
//- d/start.js
module.exports = require('../a');
const { x } = require('./data.json'), y = require(name);
//- d/data.json
{}
//- e.mts
//- globals.d.ts
//- index.ts
import '../outside';
//- react.ts
"#,
        "c/index.js -> index.ts
        d/start.js -> a.js
        d/start.js -> d/data.json
        main.ts -> a.ts
        main.ts -> b/index.tsx
        main.ts -> c/index.js
        main.ts -> d/start.js
        main.ts -> e.mts
        main.ts -> globals.d.ts",
    );
}

#[test]
fn typescript_takes_the_types_of_a_package_and_javascript_its_code() {
    check_edges(
        r#"
//- package.json
{"main": "code.js", "types": "shapes.d.ts"}
//- code.js
//- shapes.d.ts
//- test/a.js
require('..');
//- test/a.ts
import '..';
"#,
        "test/a.js -> code.js
        test/a.ts -> shapes.d.ts",
    );
}

#[test]
fn paths_and_base_url_come_from_the_nearest_tsconfig_and_what_it_extends() {
    check_edges(
        r#"
//- config/base.json
{
  // Paths are relative to the base.
  "compilerOptions": {"baseUrl": "..", "paths": {"@/*": ["missing/*", "src/*"], "@/ui/*": ["ui/*"], "log": ["src/logger"],}},
}
//- tsconfig.json
{"extends": ["./config/base", "./tsconfig.json"]}
//- src/main.ts
import '@/a';
import '@/ui/button';
import 'log';
import 'src/b';
//- src/a.ts
//- src/b.ts
//- src/logger.ts
//- src/ui/button.ts
//- ui/button.ts
//- web/tsconfig.json
{"files": [], "references": [{"path": "./tsconfig.app.json"}]}
//- web/tsconfig.app.json
{"compilerOptions": {"paths": {"@/*": ["./app/*"]}}}
//- web/app/a.ts
//- web/main.ts
import '@/a';
import 'log';
"#,
        "src/main.ts -> src/a.ts
        src/main.ts -> src/b.ts
        src/main.ts -> src/logger.ts
        src/main.ts -> ui/button.ts
        web/main.ts -> web/app/a.ts",
    );
}

#[test]
fn workspace_packages_need_neither_node_modules_nor_a_build() {
    check_edges(
        r##"
//- app/package.json
{"name": "app", "imports": {"#db": {"node": "./db.js"}}, "dependencies": {"old": "file:../vendored"}}
//- app/db.js
//- app/main.ts
import '@shop/core';
import '@shop/core/money/euro';
import 'plain/extra';
import '#db';
import 'old';
import 'react';
//- packages/core/package.json
{"name": "@shop/core", "exports": {".": {"types": "./dist/index.d.ts"}, "./money/*": "./dist/esm/coins/*.js"}}
//- packages/core/src/coins/euro.ts
//- packages/core/src/index.ts
//- packages/plain/package.json
{"name": "plain"}
//- packages/plain/extra.js
//- test/fixtures/react/package.json
{"name": "react"}
//- test/fixtures/react/index.js
//- vendored/package.json
{}
//- vendored/index.js
"##,
        "app/main.ts -> app/db.js
        app/main.ts -> packages/core/src/coins/euro.ts
        app/main.ts -> packages/core/src/index.ts
        app/main.ts -> packages/plain/extra.js
        app/main.ts -> vendored/index.js",
    );
}

const BARREL: &str = "
//- main.ts
import { renamed, starred, Widget } from './lib';
import legacy from './legacy';
export function main() { renamed(); starred(); legacy(); new Widget(); }
//- legacy.js
module.exports = function start() {};
//- lib/index.ts
export { shown as renamed } from './a';
export * from './b';
export { default as Widget } from './c';
//- lib/a.ts
function inner(a: 1) {}
export { inner as shown };
//- lib/b.ts
export function starred(b: 2) {}
//- lib/c.ts
export default class Thing {}
";

#[test]
fn an_edge_stops_at_a_barrel() {
    check_edges(
        BARREL,
        "lib/index.ts -> lib/a.ts
        lib/index.ts -> lib/b.ts
        lib/index.ts -> lib/c.ts
        main.ts -> legacy.js
        main.ts -> lib/index.ts",
    );
}

#[test]
fn a_name_is_followed_through_a_barrel_to_its_signature() {
    let pack = Tree::new(BARREL).stdout(&["pack", "--stdout", "--max-tools", "1"]);
    let chunk = pack.split("End of chunk").find(|chunk| chunk.contains("new Widget()")).unwrap();
    for signature in ["function inner(a: 1)", "function starred(b: 2)", "class Thing", "function start()"] {
        assert!(chunk.contains(signature), "{chunk}");
    }
}

#[test]
fn settings_outside_the_root_are_not_read() {
    let tree = Tree::new(
        r#"
//- base.json
{"compilerOptions": {"paths": {"a": ["./inner/a.ts"]}}}
//- inner/tsconfig.json
{"extends": "../base.json"}
//- inner/main.ts
import 'a';
//- inner/a.ts
"#,
    );
    let edges = |folder: &str| codebale::Index::of(tree.root.join(folder)).unwrap().file_graph().edges.len();
    assert_eq!((edges(""), edges("inner")), (1, 0));
}
