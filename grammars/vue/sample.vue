<!-- Copyright 2024 The Shop authors. Licensed under the MIT licence. -->
<template>
  <ul v-focus class="cart">
    <!-- The dearest item comes first. -->
    <li v-for="(item, index) in sorted" :key="item.id" @click="remove(index)">
      <price-tag :amount="item.price" :currency />
      {{ item.count > 1 ? `${item.count} × ${item.name}` : item.name }}
    </li>
    <!-- <li v-if="!items.length">Nothing yet</li> -->
    <!-- eslint-disable-next-line vue/no-v-html -->
    <li v-html="note" />
  </ul>
</template>

<script lang="ts">
export interface Item {
  id: number
  name: string
}
</script>

<script setup lang="ts">
import { computed, defineAsyncComponent } from 'vue'
import PriceTag from './PriceTag.vue'

const Receipt = defineAsyncComponent(() => import('./Receipt.vue'))
const props = defineProps<{ items: Item[]; currency: string; note?: string }>()

const sorted = computed(() => {
  return props.items.toSorted((a, b) => b.price - a.price)
})

/**
 * Takes an item out of the cart.
 * The list is sorted again.
 */
function remove(index: number) {
  // console.log(index);
  props.items.splice(index, 1)
}
</script>

<style scoped>
.cart {
  color: v-bind('props.colour');
}
</style>
