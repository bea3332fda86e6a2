//! Uses in and of Vue, Svelte and Astro components, and in HTML. A mark in markup stands in a comment of the markup.

use codebale::Index;

use super::check;
use crate::support::Tree;

#[test]
fn vue_tags_in_every_spelling() {
    check(
        r#"
//- PriceTag.vue
<template><price-tag /></template> <!-- @PriceTag? -->
//- Setup.vue
<template>
  <PriceTag /> <!-- @PriceTag -->
  <price-tag> <!-- @PriceTag -->
  </price-tag> <!-- @PriceTag -->
  <component :is="PriceTag" /> <!-- @PriceTag -->
  <component :is="a ? 'price-tag' : 'div'" /> <!-- @PriceTag -->
  <component :is="a === 'price-tag' ? b : c" />
  <tr is="vue:price-tag" /> <!-- @PriceTag -->
  <late-price /> <!-- @PriceTag -->
  <slow-price /> <!-- @PriceTag -->
  <p title="PriceTag" v-pre><PriceTag /></p>
</template>
<script setup>
import PriceTag from './PriceTag.vue'
const LatePrice = defineAsyncComponent(() => import('./PriceTag.vue')) // @PriceTag
const SlowPrice = defineAsyncComponent({ loader: () => import('./PriceTag') }) // @PriceTag
</script>
//- Options.vue
<template>
  <the-price /> <!-- @PriceTag -->
  <lazy-price /> <!-- @PriceTag -->
</template>
<script>
import Price from './PriceTag'
export default {
  components: {
    'the-price': Price, // @PriceTag
    'lazy-price': () => import('./PriceTag'), // @PriceTag
  },
}
</script>
//- Pug.vue
<template lang="pug">
ul
  li: price-tag.wide(:amount="1") <!-- @PriceTag? -->
  // price-tag
  p.
    price-tag
</template>
//- Other.vue
<script setup>
import PriceTag from 'a-library'
</script>
<template><price-tag /></template>
"#,
    );
}

#[test]
fn vue_expressions_and_their_variables() {
    check(
        r#"
//- money.ts
export function format(cents: number) {}
export const vRound = {}
export function title() {}
//- Cart.vue
<script setup lang="ts">
import { format, vRound } from './money'
defineProps<{ title: string }>()
const input = ref()
</script>
<template>
  <p v-round.up>{{ title }}</p> <!-- @vRound @title! -->
  <p>{{ a < 1 ? format(a) : '' }}</p> <!-- @format -->
  <p @click="a = 1; format(a)" /> <!-- @format -->
  <p :format /> <!-- @format -->
  <p :[format]="1" /> <!-- @format -->
  <p v-for="(format, index) in formats">{{ format }}</p>
  <List #row="{ format }"> <!-- @format? -->
    {{ format }}
  </List>
  <input ref="input"> <!-- @input -->
  <p v-if="format">format</p> <!-- @format -->
</template>
<style>
p { width: v-bind('format(1)') } /* <!-- @format --> */
</style>
"#,
    );
}

#[test]
fn a_vue_template_sees_the_options_of_its_component() {
    check(
        r#"
//- money.js
export function format(cents) {}
export const mixin = { methods: { refund() {} } }
//- Cart.vue
<template>
  <p @click="format(1)" /> <!-- @Cart.format -->
  <p @click="reset" /> <!-- @reset -->
  <p @click="refund" /> <!-- @refund? -->
</template>
<script>
import { format, mixin } from './money'
export default {
  mixins: [mixin],
  setup() {
    function reset() {}
    return { reset } // @reset
  },
  methods: {
    format(cents) {
      return format(cents) // @money.js::format
    },
    save() {
      this.format(1) // @Cart.format
    },
  },
}
</script>
"#,
    );
}

#[test]
fn what_a_vue_application_registers_or_nuxt_imports() {
    check(
        r#"
//- nuxt.config.ts
//- components/base/Button.vue
<template><button /></template>
//- composables/use-cart.ts
export default function makeCart() {}
//- ui/index.ts
export { default as Icon } from './Icon.vue' // @Icon
export const focus = {}
//- ui/Icon.vue
<template><i /></template>
//- ui/Chart.vue
<template><i /></template>
//- main.ts
import { Icon, focus } from './ui'
app.component('app-icon', Icon) // @Icon
app.component('BigChart', defineAsyncComponent(() => import('./ui/Chart.vue'))) // @Chart
app.directive('auto-focus', focus) // @focus
//- pages/a.vue
<template>
  <base-button /> <!-- @Button -->
  <LazyBaseButton /> <!-- @Button -->
  <AppIcon v-auto-focus /> <!-- @Icon @focus -->
  <big-chart /> <!-- @Chart -->
</template>
<script setup>
useCart() // @makeCart
resolveComponent('BaseButton') // @Button
</script>
"#,
    );
}

#[test]
fn a_component_does_not_hide_an_import_of_its_own_name() {
    check(
        r#"
//- types.ts
export interface Recipe {}
//- Recipe.vue
<script setup lang="ts">
import type { Recipe } from './types'
const recipe: Recipe = load() // @types.ts::Recipe @Recipe.vue::Recipe!
</script>
"#,
    );
}

#[test]
fn svelte_tags_blocks_directives_and_stores() {
    check(
        r#"
//- lib.ts
export const cart = writable([])
export function fade() {}
//- Tag.svelte
<script module>
  export function round() {}
</script>
<script>
  let state = $state(1) // @state!
</script>
<svelte:self /> <!-- @Tag? -->
//- ui.ts
export { default as Root } from './Tag.svelte' // @Tag
//- Page.svelte
<Tag onclick={() => a > 1 && round()}> <!-- @Tag @round -->
</Tag> <!-- @Tag -->
<svelte:component this={Tag} /> <!-- @Tag -->
<ui.Root /> <!-- @Tag -->
<p transition:fade|global title="a {$cart ? "}" : ''}" /> <!-- @fade @cart -->
<input bind:cart {...round} /> <!-- @cart @round -->
{#each $cart as round, fade (round.id)} <!-- @cart -->
  {round} {fade}
{:else}
  {round} <!-- @round -->
{/each}
{#await round() then fade}{fade}{:catch cart}{cart}{/await} <!-- @round -->
{#if a}{@const round = 1}{round}
{:else if round} <!-- @round -->
{/if}
{#snippet row(fade)}{fade}{/snippet}
<List let:fade>{fade}</List>
{@html fade()} <!-- @fade -->
<script>
import Tag, { round } from './Tag.svelte'
import * as ui from './ui'
import { cart, fade } from './lib'
</script>
"#,
    );
}

#[test]
fn astro_markup_in_expressions() {
    check(
        r#"
//- money.ts
export function format(cents: number) {}
//- Card.astro
<p />
//- index.astro
---
import Card from './Card.astro'
import { format } from './money'
---
{items.map((format) => {
  return <Card>It's {format}</Card> <!-- @Card -->
})}
{a < 1 ? <br> : <p title={format(1)} />} <!-- @format -->
<p title="{format}" is:raw>{format}</p>
<p title=`${format(1)}` /> <!-- @format -->
"#,
    );
}

#[test]
fn a_page_shares_the_names_of_its_classic_scripts() {
    check(
        r#"
//- js/cart.js
function save() {}
//- index.html
<script src="js/cart.js"></script>
<button onclick="save({{ id }}); draw()">save</button> <!-- @save @draw -->
<script>
{% if cart %}
function draw() { save({{ cart|json }}) } // @save
{% endif %}
</script>
"#,
    );
}

#[test]
fn a_component_is_found_by_its_tag_and_markup_counts_as_other_occurrences() {
    let tree = Tree::new("//- components/base/Button.vue\n<template><p title=\"Button\" /></template>\n");
    let index = Index::of(&tree.root).unwrap();
    for tag in ["Button", "base-button", "BaseButton"] {
        let uses = index.uses(tag).unwrap();
        assert_eq!((uses.target.as_str(), uses.other_occurrences), ("components/base/Button.vue::Button", 1));
    }
}
