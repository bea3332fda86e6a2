//! Random components and pages, around random scripts.

use proptest::prelude::*;
use proptest::sample::select;

/// How a dialect of markup writes its parts. `BODY` stands for lines, and `TEXT` for any words.
#[derive(Debug)]
pub struct Markup {
    pub extension: &'static str,
    /// The extension of the language of its scripts.
    pub script_extension: &'static str,
    script: &'static str,
    /// Whether the script may stand below the template.
    has_free_order: bool,
    template: &'static str,
    /// An element that calls a function.
    element: &'static str,
    /// An element or a block that repeats the lines of `BODY`.
    repeat: &'static str,
}

pub static MARKUPS: [Markup; 4] = [
    Markup {
        extension: "astro",
        script_extension: "ts",
        script: "---\nBODY---\n",
        has_free_order: false,
        template: "BODY",
        element: "<File0 title={Shared_1(\"TEXT\")} />",
        repeat: "{rows.map((row) => (\n<div>\nBODY</div>\n))}",
    },
    Markup {
        extension: "html",
        script_extension: "js",
        script: "<script type=\"module\">\nBODY</script>\n",
        has_free_order: true,
        template: "<main>\nBODY</main>\n",
        element: "<p onclick=\"Shared_1('TEXT')\">",
        repeat: "{% for row in rows %}\n<div>\nBODY</div>\n{% endfor %}",
    },
    Markup {
        extension: "svelte",
        script_extension: "ts",
        script: "<script lang=\"ts\">\nBODY</script>\n",
        has_free_order: true,
        template: "BODY",
        element: "<File0\n  onclick={() => Shared_1(\"TEXT\")}\n/>",
        repeat: "{#each rows as row (row.id)}\nBODY{/each}",
    },
    Markup {
        extension: "vue",
        script_extension: "ts",
        script: "<script setup lang=\"ts\">\nBODY</script>\n",
        has_free_order: true,
        template: "<template>\nBODY</template>\n",
        element: "<file-0 @click=\"Shared_1('TEXT')\">{{ value }}</file-0>",
        repeat: "<template v-for=\"row in rows\">\nBODY</template>",
    },
];

/// Whether the file is itself a tool.
pub fn is_component(path: &str) -> bool {
    MARKUPS.iter().any(|markup| markup.extension != "html" && path.ends_with(markup.extension))
}

fn elements(markup: &'static Markup, words: BoxedStrategy<String>) -> impl Strategy<Value = String> {
    let shapes = [markup.element, "<!-- Note that TEXT -->", "<!-- <b>old</b> -->", "<hr>\nplain text"];
    let leaf = (select(shapes.to_vec()), words).prop_map(|(shape, words)| shape.replace("TEXT", &words) + "\n");
    let nested = leaf.prop_recursive(3, 24, 5, |inner| {
        prop::collection::vec(inner, 1..5).prop_map(|children| markup.repeat.replace("BODY", &children.concat()) + "\n")
    });
    prop::collection::vec(nested, 0..8).prop_map(|elements| elements.concat())
}

pub fn file_in(
    markup: &'static Markup,
    script: BoxedStrategy<String>,
    words: BoxedStrategy<String>,
) -> impl Strategy<Value = String> {
    (script, elements(markup, words), 0..30usize, any::<bool>()).prop_map(|(script, elements, rules, is_swapped)| {
        let mut blocks = [markup.script.replace("BODY", &script), markup.template.replace("BODY", &elements)];
        if is_swapped && markup.has_free_order {
            blocks.reverse();
        }
        format!("{}\n<style>\n{}</style>\n", blocks.join("\n"), ".row {\n  color: grey;\n}\n".repeat(rules))
    })
}
