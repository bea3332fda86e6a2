<!--
@component
Lists what is in the cart.
-->
<script module lang="ts">
  export function total(items: Item[]): number {
    return items.reduce((sum, item) => sum + item.price, 0);
  }
</script>

<script lang="ts">
  import PriceTag from './PriceTag.svelte';
  import { cart } from './stores';

  let { currency, note = '' } = $props();

  // The list is sorted again.
  function remove(index: number) {
    // console.log(index);
    $cart.splice(index, 1);
  }
</script>

{#snippet row(item: Item, index: number)}
  <!-- svelte-ignore a11y_click_events_have_key_events -->
  <li onclick={() => index > 0 && remove(index)} title="{item.name} {note ? "}" : ''}">
    <PriceTag amount={item.price} {currency} />
  </li>
{/snippet}

<!-- The dearest item comes first. -->
{#each $cart as item, index (item.id)}
  {@render row(item, index)}
{:else}
  <p>Nothing yet</p>
{/each}
<!-- <p>{total($cart)}</p> -->

<style>
  li {
    color: grey;
  }
</style>
