// For each component that is named, prints what the compiler of Vue, Svelte or Astro sees in it: the specifiers of its
// imports, static or lazy, and the names that its scripts define, with their lines. Both are null if the file does not parse.
const fs = require('fs');
const postcss = require('postcss');
const scss = require('postcss-scss');
const svelte = require('svelte/compiler');
const vue = require('@vue/compiler-sfc');

const STYLE_PARSERS = { css: postcss, postcss, scss };
const DECLARATIONS = /^(Function|Class|TSInterface|TSTypeAlias|TSEnum)Declaration$/;

// The tree of a script that has this text before it in its file.
function parseScript(before, code, lang = 'js') {
  const plugins = [...(lang.startsWith('ts') ? ['typescript'] : []), ...(lang === 'ts' ? [] : ['jsx']), 'decorators-legacy'];
  const startLine = before.split('\n').length;
  return vue.babelParse(code, { sourceType: 'module', plugins, startLine, allowReturnOutsideFunction: true }).program;
}

// Each reader gives the trees of the scripts and of all the code, and throws on a syntax error.
function readVue(text, filename) {
  const { descriptor, errors } = vue.parse(text, { sourceMap: false });
  const { template, styles, script, scriptSetup } = descriptor;
  if (template && !template.src) {
    const options = { source: template.content, filename, id: 'id', preprocessLang: template.lang };
    errors.push(...vue.compileTemplate({ ...options, compilerOptions: { expressionPlugins: ['typescript'] } }).errors);
  }
  if (errors.length > 0) throw errors[0];
  for (const { content, lang = 'css' } of styles) STYLE_PARSERS[lang]?.parse(content);
  const blocks = [script, scriptSetup].filter(Boolean);
  const scripts = blocks.map(({ content, lang, loc }) => parseScript(text.slice(0, loc.start.offset), content, lang));
  return { scripts, code: scripts };
}

// Without its preprocessors, the compiler cannot read styles in Sass.
function readSvelte(text) {
  const withoutSass = text.replace(/^<style lang=[^]*?<\/style>/gm, (style) => style.replace(/[^\n]/g, ''));
  const root = svelte.parse(withoutSass, { modern: true });
  return { scripts: [root.module, root.instance].filter(Boolean).map((script) => script.content), code: root };
}

// The compiler takes almost any text, so the module that it writes is parsed too.
async function readAstro(text, filename) {
  const astro = require('@astrojs/compiler');
  const { code, diagnostics } = await astro.transform(text, { filename });
  const error = diagnostics.find((diagnostic) => diagnostic.severity === 1);
  if (error) throw new Error(error.text);
  parseScript('', code, 'ts');
  const scripts = [];
  for (const node of descendants((await astro.parse(text)).ast)) {
    const isScript = node.name === 'script' && !node.attributes.some(({ value }) => value.endsWith('json'));
    const script = node.type === 'frontmatter' ? node.value : isScript && node.children[0]?.value;
    if (script) scripts.push(parseScript(text.slice(0, text.indexOf(script)), script, 'ts'));
  }
  return { scripts, code: scripts };
}

function* descendants(node) {
  if (node === null || typeof node !== 'object') return;
  yield node;
  for (const child of Object.values(node)) yield* descendants(child);
}

function* specifiers(code) {
  for (const node of descendants(code)) {
    const source = node.callee?.type === 'Import' ? node.arguments[0] : node.source;
    if (typeof source?.value === 'string') yield source.value;
  }
}

// The methods of an object of options, and those under its `methods` and `computed`.
function* methodsOf(options) {
  for (const { key, type, value } of options?.properties ?? []) {
    if (type === 'ObjectMethod' || /FunctionExpression$/.test(value?.type)) yield key;
    if (['methods', 'computed'].includes(key?.name)) yield* methodsOf(value);
  }
}

// The names of a statement's function, type, variables or methods. Those in a pattern such as `{ a, b }` are left out.
function* namesIn(statement) {
  const node = statement.declaration ?? statement;
  if (DECLARATIONS.test(node.type)) yield node.id;
  for (const variable of node.declarations ?? []) yield variable.id;
  if (statement.type === 'ExportDefaultDeclaration') yield* methodsOf(node.arguments?.[0] ?? node);
}

async function describe(path) {
  const read = { vue: readVue, svelte: readSvelte, astro: readAstro }[path.split('.').pop()];
  let trees;
  try {
    trees = await read(fs.readFileSync(path, 'utf8'), path);
  } catch (error) {
    return { imports: null, definitions: null, error: String(error) };
  }
  const names = trees.scripts.flatMap((script) => script.body).flatMap((statement) => [...namesIn(statement)]);
  const definitions = names.filter((name) => name?.type === 'Identifier').map(({ name, loc }) => [name, loc.start.line]);
  return { imports: [...specifiers(trees.code)], definitions };
}

async function main() {
  for (const path of process.argv.slice(2)) console.log(JSON.stringify(await describe(path)));
}

main();
