// Prints the specifiers that Vue's and Svelte's own compilers see in the imports of each component, static or lazy. It takes
// a file with a JSON list of paths.
const fs = require('fs');
const svelte = require('svelte/compiler');
const vue = require('@vue/compiler-sfc');

function vueTrees(text) {
  const { script, scriptSetup } = vue.parse(text).descriptor;
  return [script, scriptSetup].filter(Boolean).map(({ content, lang = 'js' }) => {
    const plugins = [...(lang.startsWith('ts') ? ['typescript'] : []), ...(lang === 'ts' ? [] : ['jsx']), 'decorators-legacy'];
    return vue.babelParse(content, { sourceType: 'module', plugins }).program;
  });
}

// Without its preprocessors, the compiler cannot read styles in Sass.
function svelteTrees(text) {
  return [svelte.parse(text.replace(/^<style[^]*?^<\/style>/gm, ''), { modern: true })];
}

function* specifiers(node) {
  if (node === null || typeof node !== 'object') return;
  const source = node.callee?.type === 'Import' ? node.arguments[0] : node.source;
  if (typeof source?.value === 'string') yield source.value;
  for (const child of Object.values(node)) yield* specifiers(child);
}

const found = {};
for (const path of JSON.parse(fs.readFileSync(process.argv[2], 'utf8'))) {
  const text = fs.readFileSync(path, 'utf8');
  try {
    found[path] = [...specifiers(path.endsWith('.vue') ? vueTrees(text) : svelteTrees(text))];
  } catch {
    found[path] = null;
  }
}
console.log(JSON.stringify(found));
