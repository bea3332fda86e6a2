//! The settings of TypeScript, package managers and bundlers that say where a module is.

use super::check_edges;

#[test]
fn root_dirs_are_merged_for_relative_imports() {
    check_edges(
        r#"//- config/base.json
{"compilerOptions": {"rootDirs": ["..", "../app", "../made/types"]}}
//- tsconfig.json
{"extends": "./config/base.json"}
//- app/shop/route.ts
/// <reference path="globals.d.ts" />
import './shape'; import './near'; import '../top';
//- app/shop/near.ts
//- made/types/shop/globals.d.ts
//- made/types/shop/near.ts
//- made/types/shop/shape.ts
//- top.ts
"#,
        &[
            "app/shop/route.ts -> app/shop/near.ts",
            "app/shop/route.ts -> made/types/shop/shape.ts",
            "app/shop/route.ts -> top.ts",
        ],
    );
}

#[test]
fn an_entry_point_under_out_dir_leads_to_its_source() {
    check_edges(
        r#"//- a/package.json
{"name": "a", "exports": {"./*": "./made/*.js", "./typed": {"types": "./decl/typed.d.mts"}}}
//- a/tsconfig.json
{"compilerOptions": {"rootDir": "code", "outDir": "made", "declarationDir": "decl"}}
//- a/code/one.ts
import 'a/two';
//- a/code/two.ts
//- a/code/typed.mts
//- a/made/two.js
//- b/package.json
{"name": "b", "main": "made/start.js"}
//- b/tsconfig.json
{}
//- b/tsconfig.build.json
{"compilerOptions": {"outDir": "made"}, "include": ["code/**/*", "env.d.ts"]}
//- b/code/start.ts
//- main.ts
import 'a/one'; import 'a/typed'; import 'b';
"#,
        &[
            "a/code/one.ts -> a/code/two.ts",
            "main.ts -> a/code/one.ts",
            "main.ts -> a/code/typed.mts",
            "main.ts -> b/code/start.ts",
        ],
    );
}

#[test]
fn a_workspace_dependency_may_have_another_name_or_a_path() {
    check_edges(
        r#"//- package.json
{"devDependencies": {"tools": "workspace:kit@^1.0.0", "plain": "workspace:kit@*"}}
//- app/package.json
{"dependencies": {"ui": "workspace:@s/ui@*", "db": "workspace:../store", "plain": "workspace:^"}}
//- app/main.ts
import 'ui/button'; import 'db'; import 'tools'; import 'plain';
//- kit/package.json
{"name": "kit"}
//- kit/index.ts
//- plain/package.json
{"name": "plain"}
//- plain/index.ts
//- store/package.json
{"name": "@s/store"}
//- store/index.ts
//- ui/package.json
{"name": "@s/ui"}
//- ui/button.ts
"#,
        &[
            "app/main.ts -> kit/index.ts",
            "app/main.ts -> plain/index.ts",
            "app/main.ts -> store/index.ts",
            "app/main.ts -> ui/button.ts",
        ],
    );
}

#[test]
fn extends_goes_through_a_packages_exports_or_its_tsconfig_field() {
    check_edges(
        r#"//- a/tsconfig.json
{"extends": "@s/exported/web"}
//- a/main.ts
import '~/x';
//- a/code/x.ts
//- b/tsconfig.json
{"extends": "field"}
//- b/main.ts
import 'x';
//- b/code/x.ts
//- exported/package.json
{"name": "@s/exported", "exports": {"./*": "./presets/*.json"}}
//- exported/presets/web.json
{"compilerOptions": {"paths": {"~/*": ["${configDir}/code/*"]}}}
//- field/package.json
{"name": "field", "tsconfig": "shared.json"}
//- field/shared.json
{"compilerOptions": {"baseUrl": "${configDir}/code"}}
"#,
        &["a/main.ts -> a/code/x.ts", "b/main.ts -> b/code/x.ts"],
    );
}

#[test]
fn sveltekit_has_lib_and_aliases_of_its_own() {
    check_edges(
        r#"//- a/svelte.config.js
export default { kit: { alias: { $db: 'src/db', 'parts/*': './src/parts/*' } } };
//- a/src/main.ts
import '$lib'; import '$db/rows'; import 'parts/nav';
//- a/src/db/rows.ts
//- a/src/lib/index.ts
//- a/src/parts/nav.ts
//- b/svelte.config.js
export default { kit: { files: { lib: 'shared' } } };
//- b/main.js
import '$lib/x.js';
//- b/shared/x.js
//- c/main.js
import '$lib/x.js';
//- c/src/lib/x.js
"#,
        &[
            "a/src/main.ts -> a/src/db/rows.ts",
            "a/src/main.ts -> a/src/lib/index.ts",
            "a/src/main.ts -> a/src/parts/nav.ts",
            "b/main.js -> b/shared/x.js",
        ],
    );
}

#[track_caller]
fn check_vite_config(config: &str, expected: &[&str]) {
    let files = "//- web/pages/main.js\nimport '@/cart'; import '@other';\n//- web/src/cart.js\n//- web/srcother.js\n";
    check_edges(&format!("{files}//- web/vite.config.ts\n{config}\n"), expected);
}

#[test]
fn a_vite_alias_is_read_in_each_usual_spelling() {
    let configs = [
        "export default { resolve: { alias: { '@': '/src' } } }",
        "export default { root: 'src', resolve: { alias: { '@/': '/' } } }",
        "export default { resolve: { alias: { '@': '../src' } } }",
        "export default { resolve: { alias: { a: f(1, {}), '@': path.resolve(__dirname, './src',), } } }",
        "export default { resolve: { alias: { '@': path.join(process.cwd(), '/src') } } }",
        "export default { resolve: { alias: { '@': __dirname + '/src' } } }",
        "export default { resolve: { alias: { '@/': `${resolve(import.meta.dirname, 'src')}/` } } }",
        "export default { resolve: { alias: { '@': new URL('src', import.meta.url).pathname } } }",
        "export default { resolve: { alias: { '@/': fileURLToPath(new URL('./src/', import.meta.url)) } } }",
        "export default { resolve: { alias: [{ find: /['/]/, replacement: '' },
            { replacement: fileURLToPath(new URL('./src', import.meta.url)), find: '@' }] } }",
        "const here = dirname(fileURLToPath(import.meta.url))
        const alias: Record<string, string> = { /* it's */ '@': resolve(here, 'src') }
        export default { glob: '**/*.js', resolve: { alias } }",
    ];
    for config in configs {
        check_vite_config(config, &["web/pages/main.js -> web/src/cart.js"]);
    }
}

#[test]
fn a_vite_alias_that_is_disabled_computed_or_broken_makes_no_edge() {
    let deeply_nested = format!("export default {{ alias: {{ '@': {}", "resolve(".repeat(5000));
    let configs = [
        "// export default { resolve: { alias: { '@': '/src' } } }",
        "export default { resolve: { alias: { '@': '/src' + suffix } } }",
        "export default { resolve: { alias: { '@': resolve(elsewhere, 'src') } } }",
        "export default { resolve: { alias: { '@': '/none', '@/cart': '/src/cart' } } }",
        "export default { resolve: { alias: { '@': 'é\\",
        &deeply_nested,
    ];
    for config in configs {
        check_vite_config(config, &[]);
    }
}
