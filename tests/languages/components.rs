//! Vue, Svelte and Astro components, and scripts in HTML.

use codebale::{Detail, Index, Language, Limits, Request, Task, definitions};

use super::{check_edges, code_blocks, packed};
use crate::support::Tree;

fn signatures_in(path: &str, text: &str) -> Vec<String> {
    let found = definitions(path, text);
    found.iter().map(|found| format!("{}{}", found.signature, if found.is_tool { " *" } else { "" })).collect()
}

#[test]
fn a_component_is_named_after_its_file() {
    let names = [
        ("a/price-tag.vue", "PriceTag"),
        ("a/PriceTag.client.vue", "PriceTag"),
        ("a/price-tag.demo.vue", "PriceTagDemo"),
        ("cart/index.vue", "Cart"),
        ("routes/+page.svelte", "Page"),
        ("pages/[...slug].astro", "Slug"),
        ("_.vue", "Component"),
    ];
    for (path, name) in names {
        assert_eq!(definitions(path, "<p>Hello</p>\n")[0].name, name);
    }
}

#[test]
fn a_signature_names_the_props_and_options_are_no_tools() {
    let options =
        "<script>\nexport default defineComponent({ props: { a: String, 'b': { props: ['no'] } } })\n</script>";
    assert_eq!(signatures_in("A.vue", options), ["<A a b> *"]);
    let plain = "<script>\nexport default { props: ['a'], data() { return {} } }\n</script>";
    assert_eq!(signatures_in("A.vue", plain), ["<A a> *", "data()"]);
    let exported = "<script>\nexport let a, b = 1;\n</script>";
    assert_eq!(signatures_in("A.svelte", exported)[0], "<A a b> *");
}

#[test]
fn broken_markup_does_not_cost_the_script() {
    let script = "<script>\nfunction save() {}\n</script>\n";
    let broken = [
        ("A.vue", "<template>\n<div :a=\"(`\">{{ a(\n"),
        ("A.vue", "<template><p></div></template>\n"),
        ("A.svelte", "{#if a}<p>{/each}{:else}{'}\n"),
        ("A.svelte", "<p class={a>{{{\n"),
        ("A.astro", "{a.map(b => <p></p>}</div>\n"),
        ("a.html", "<script>function broken() { if (a) {</script>\n"),
    ];
    for (path, markup) in broken {
        let found = definitions(path, &format!("{markup}{script}"));
        assert!(found.iter().any(|found| found.name == "save"), "{markup}");
    }
}

#[test]
fn any_start_of_a_sample_has_an_outline() {
    for id in ["astro", "html", "svelte", "vue"] {
        let text =
            std::fs::read_to_string(format!("{}/grammars/{id}/sample.{id}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let text = text.replace("item", "é");
        for (end, _) in text.char_indices() {
            let last_line = text[..end].lines().count() as u32;
            for found in definitions(&format!("a.{id}"), &text[..end]) {
                assert!(found.lines[0] <= found.lines[1] && found.lines[1] <= last_line, "{}", &text[..end]);
            }
        }
    }
}

#[test]
fn a_script_may_be_tsx_and_one_in_another_language_is_text() {
    let tsx = "<script lang=\"tsx\">\nconst row = () => <b>it's</b>\nfunction after() {}\n</script>\n";
    assert_eq!(signatures_in("A.vue", tsx), ["<A> *", "const row = () => …", "function after()"]);
    let coffee = "<script lang=\"coffee\">\nfunction no() {}\n</script>\n";
    assert_eq!(signatures_in("A.vue", coffee), ["<A> *", "<script lang=\"coffee\">"]);
}

#[test]
fn a_page_that_is_generated_or_has_no_code_is_plain_text() {
    let minified = format!("<script>{}</script>", "var a=1;".repeat(100));
    let plain = [
        "<p onclick=\"save()\">Hello</p>",
        "<script src=\"https://example.com/a.js\"></script>",
        "<script src=\"{% static 'a.js' %}\"></script>",
        "<script type=\"application/ld+json\">{}</script>",
        "<meta name=\"generator\" content=\"rustdoc\"><script>save()</script>",
        "<!-- Book generated using mdBook --><script>save()</script>",
        &minified,
    ];
    for text in plain {
        assert!(Language::of("a.html", text).is_none(), "{text}");
    }
    assert_eq!(Language::of("a.html", "<SCRIPT>save()</SCRIPT>").unwrap().id, "html");
}

#[test]
fn imports_of_components_resolve_with_and_without_the_extension() {
    check_edges(
        "
//- main.ts
import App from './App';
import Tag from './Tag.svelte';
import { state } from './Tag.svelte.js';
import Card from './card';
import { save } from './Both';
//- App.vue
<script src='./app/logic.ts'></script>
<style src='./app/look.css'></style>
//- app/logic.ts
//- app/look.css
//- Both.ts
//- Both.vue
//- Tag.svelte
{#await import('./card/index.astro') then card}{/await}
//- Tag.svelte.ts
//- card/index.astro
//- index.html
<script type='module' src='/main.ts?v=2'></script>
",
        "
        App.vue -> app/logic.ts
        App.vue -> app/look.css
        Tag.svelte -> card/index.astro
        index.html -> main.ts
        main.ts -> App.vue
        main.ts -> Both.ts
        main.ts -> Tag.svelte
        main.ts -> Tag.svelte.ts
        main.ts -> card/index.astro
        ",
    );
}

#[test]
fn the_aliases_of_each_framework_resolve() {
    check_edges(
        "
//- cli/package.json
{\"devDependencies\": {\"@vue/cli-service\": \"5\"}}
//- cli/src/App.vue
<script>import Tag from '@/Tag'</script>
//- cli/src/Tag.vue
//- kit/svelte.config.js
//- kit/src/lib/Tag.svelte
//- kit/src/routes/+page.svelte
<script>import Tag from '$lib/Tag.svelte'</script>
//- nuxt/nuxt.config.ts
export default defineNuxtConfig({ srcDir: 'client' })
//- nuxt/client/app.vue
<script>import Tag from '~/Tag.vue'; import '~~/setup'</script>
//- nuxt/client/Tag.vue
//- nuxt/setup.ts
//- pack/package.json
{}
//- pack/webpack.config.js
module.exports = { resolve: { alias: { ui: path.resolve(__dirname, 'js/ui') } } }
//- pack/js/App.vue
<script>import Tag from 'ui/Tag.vue'</script>
//- pack/js/ui/Tag.vue
",
        "
        cli/src/App.vue -> cli/src/Tag.vue
        kit/src/routes/+page.svelte -> kit/src/lib/Tag.svelte
        nuxt/client/app.vue -> nuxt/client/Tag.vue
        nuxt/client/app.vue -> nuxt/setup.ts
        pack/js/App.vue -> pack/js/ui/Tag.vue
        ",
    );
}

#[test]
fn nuxt_imports_from_its_folders_and_layers() {
    check_edges(
        "
//- nuxt.config.ts
export default defineNuxtConfig({
  ui: { components: ['~/wrong'] },
  extends: ['./base'],
  components: [{ path: '~/widgets', prefix: 'w', pathPrefix: false }, '~/components'],
  imports: { dirs: ['state/**'] },
})
//- app/app.vue
<template><FormInput /><lazy-form-label /><WClock /><Footer /><Logo /><Wrong />{{ formatPrice(1) }}</template>
<script setup>
import { Menu } from '#components'
useCart(); useUser(); new Map(); hidden(); query()
</script>
//- app/components/Map.vue
<p />
//- app/components/Menu.vue
<p />
//- app/components/form/FormLabel.vue
<p />
//- app/components/form/input/index.vue
<p />
//- app/composables/use-cart.ts
export default function () {}
//- app/state/deep/user.ts
export const useUser = () => 1
//- app/utils/hidden.ts
function hidden() {}
//- app/widgets/time/Clock.vue
<p />
//- app/wrong/Wrong.vue
<p />
//- base/components/Footer.vue
<p />
//- base/components/Menu.vue
<p />
//- base/nuxt.config.ts
//- layers/brand/components/Logo.vue
<p />
//- layers/brand/nuxt.config.ts
//- server/api/cart.ts
query(); useCart(); formatPrice(1)
//- server/utils/db.ts
export function query() {}
//- shared/utils/money.ts
export function formatPrice(cents) {}
",
        "
        app/app.vue -> app/components/Menu.vue
        app/app.vue ~> app/components/form/FormLabel.vue
        app/app.vue ~> app/components/form/input/index.vue
        app/app.vue ~> app/composables/use-cart.ts
        app/app.vue ~> app/state/deep/user.ts
        app/app.vue ~> app/widgets/time/Clock.vue
        app/app.vue ~> base/components/Footer.vue
        app/app.vue ~> layers/brand/components/Logo.vue
        app/app.vue ~> shared/utils/money.ts
        server/api/cart.ts ~> server/utils/db.ts
        server/api/cart.ts ~> shared/utils/money.ts
        ",
    );
}

#[test]
fn vite_plugins_import_from_their_folders() {
    check_edges(
        "
//- package.json
{\"devDependencies\": {\"unplugin-vue-components\": \"28\"}}
//- vite.config.ts
import Components from 'unplugin-vue-components/vite'
import AutoImport from 'unplugin-auto-import/vite'
export default { plugins: [AutoImport({ dirs: ['src/use'] }), Components()] }
//- src/App.vue
<template><price-tag :cart=\"useCart()\" /></template>
//- src/components/money/PriceTag.vue
<p />
//- src/use/cart.ts
export function useCart() {}
",
        "
        src/App.vue ~> src/components/money/PriceTag.vue
        src/App.vue ~> src/use/cart.ts
        ",
    );
}

fn large_component() -> String {
    let row =
        |n| format!("    <li>\n      <PriceTag :amount=\"total{n}()\" title=\"The total of cart {n}\" />\n    </li>\n");
    let function =
        |n| format!("function total{n}() {{\n  return sum(carts[{n}], 'with the tax and the postage')\n}}\n");
    let rule = |n| format!(".cart{n} {{\n  border: 1px solid var(--border-colour-of-cart);\n}}\n");
    format!(
        "<template>\n  <ul>\n{}  </ul>\n</template>\n<script setup>\nimport PriceTag from './PriceTag.vue'\n{}</script>\n\
         <style>\n{}</style>\n",
        (0..40).map(row).collect::<String>(),
        (0..40).map(function).collect::<String>(),
        (0..40).map(rule).collect::<String>(),
    )
}

#[test]
fn each_part_of_a_large_component_has_whole_elements_between_their_tags() {
    let request = Request { limits: Limits { tokens: 600, tools: 45 }, ..Request::default() };
    let parts = packed("Carts.vue", &large_component(), &request);
    assert!(parts.len() > 4);
    for part in parts {
        for (opening, closing) in
            [("<li>", "</li>"), ("<template>", "</template>"), ("<script", "</script>"), ("{", "}")]
        {
            assert_eq!(part.matches(opening).count(), part.matches(closing).count(), "{part}");
        }
        assert_eq!(part.contains("<li>"), part.contains("import PriceTag") && part.contains("<template>"), "{part}");
        let mut mark = "<!-- … line";
        for line in part.lines().map(str::trim) {
            match line {
                "<script setup>" => mark = "// … line",
                "<style>" => mark = "/* … line",
                "</script>" | "</style>" => mark = "<!-- … line",
                _ if line.starts_with("function") => assert_eq!(mark, "// … line", "{part}"),
                _ => assert!(!line.contains('…') || line.starts_with(mark), "{part}"),
            }
        }
    }
}

#[test]
fn a_template_in_pug_folds_to_a_comment_of_pug() {
    let text = "<template lang=\"pug\">\nul\n  li The first item\n  li The second item\n</template>\n";
    let request = Request { detail: Detail::Signatures, ..Request::default() };
    assert_eq!(packed("A.vue", text, &request), ["<template lang=\"pug\">\n//- …\n</template>\n"]);
}

#[test]
fn a_component_s_doc_comment_may_have_any_space_before_its_mark() {
    let request = Request { detail: Detail::Signatures, ..Request::default() };
    for space in [" ", "\n", " \n    "] {
        let text = format!("<!--{space}@component Shows a price. -->\n<script>\nlet amount\n</script>\n");
        assert_eq!(packed("A.svelte", &text, &request), [text.as_str()]);
    }
}

#[test]
fn markup_is_not_folded_away_from_the_other_tag_of_a_pair() {
    let request = Request { detail: Detail::Signatures, ..Request::default() };
    let lines = "<p>The first line</p>\n<p>The second line</p>\n";
    for script in ["  <script></script>\n", "<script></script>\n<script></script>\n"] {
        for text in [format!("<Box>\n{lines}{script}</Box>\n"), format!("<Box>\n{script}{lines}</Box>\n")] {
            assert_eq!(packed("A.svelte", &text, &request), [text.as_str()]);
            assert_eq!(packed("A.astro", &text, &request), [text.as_str()]);
        }
    }
    let after_pair = format!("<Box>\n  <script></script>\n</Box>\n<style></style>\n{lines}");
    assert_eq!(packed("A.svelte", &after_pair, &request), [after_pair.replace(lines, "<!-- … -->\n")]);
}

#[test]
fn a_focus_shows_the_element_around_a_use() {
    let tree = Tree::new("//- PriceTag.vue\n<template><b /></template>\n");
    tree.write("Carts.vue", large_component().replace("total7()\"", "total7()\" :round=\"roundUp\""));
    tree.write("round.ts", "export function roundUp() {}\n");
    let index = Index::of(&tree.root).unwrap();
    let request = Request { task: Task { focus: vec!["roundUp".to_owned()], ..Task::default() }, ..Request::default() };
    let shown = code_blocks(&index.pack(&request).unwrap()).concat();
    assert!(shown.contains("    <li>\n      <PriceTag :amount=\"total7()\""), "{shown}");
    assert!(!shown.contains("total20"), "{shown}");
}

#[test]
fn the_outline_of_a_large_component_lists_its_blocks_and_its_props_once() {
    let props = "<script>\nlet {\n  a,\n  b,\n  c,\n  d,\n  e,\n} = $props()\n</script>\n";
    let tree = Tree::new("");
    tree.write("Big.svelte", format!("{props}{}", "<p>The total is {a} and {b}.</p>\n".repeat(500)));
    let outline = tree.stdout(&["read", "Big.svelte", "--budget", "500"]);
    let listed: Vec<&str> = outline.lines().skip(1).take(3).collect();
    assert_eq!(listed, ["1-509 <Big a b c d e>", " 2-8 let { a, b, c, d, e, } = $props()", " 10-509 template"]);

    let chunks = tree.stdout(&["pack", "--stdout", "--max-tokens", "2000"]);
    assert!(chunks.contains("`<Big a b c d e>`") && !chunks.contains("`let {"), "{chunks}");
}

#[test]
fn a_change_to_a_template_is_one_to_its_component() {
    let tree = Tree::new(
        "//- Tag.svelte\n<script>\nlet a\n</script>\n<b>{a}</b>\n//- Page.svelte\n<script>\nimport Tag from './Tag.svelte'\n</script>\n<Tag />\n",
    );
    tree.git(&["init", "-q"]);
    tree.git(&["add", "."]);
    tree.git(&["commit", "-qm", "Start"]);
    tree.write("Tag.svelte", tree.read("Tag.svelte").replace("b>", "i>"));
    let pack = tree.stdout(&["pack", "--stdout", "--diff"]);
    assert!(pack.contains("Tag (changed): 2 uses outside the patch"), "{pack}");
}

#[test]
fn the_gate_finds_a_risky_call_in_a_script_and_in_a_handler() {
    let tree = Tree::new(
        "//- A.vue\n<template><p @click=\"execSync('a')\" /></template>\n<script>\nexecSync('b')\n</script>\n",
    );
    let run = tree.run(&["pack", "--stdout", "--deny", "risky-calls"]);
    assert!(run.stderr.contains("A.vue:1") && run.stderr.contains("A.vue:3"), "{}", run.stderr);
}

#[test]
fn a_map_has_components_and_the_functions_of_a_page() {
    let page = "<script>\nconst theme = 'light'\nfunction draw() {}\n</script>\n";
    let map = Tree::new(&format!("//- a.html\n{page}//- Tag.vue\n<template><b /></template>\n")).stdout(&["map"]);
    assert!(map.contains("<Tag>") && map.contains("function draw()") && !map.contains("theme"), "{map}");
}
