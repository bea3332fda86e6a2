// Prints the methods and types that Scalameta's parser finds in the files that are named, one JSON object a line.
const fs = require('fs');
const { parseSource } = require('scalameta-parsers');

const KINDS = /^(Defn\.(Def|Macro|Class|Trait|Object|Enum|Type)|Decl\.(Def|Type)|Pkg\.Object)$/;

function parse(text) {
  for (const dialect of ['Scala213', 'Scala3', 'Sbt1']) {
    const tree = parseSource(text, { dialect });
    if (!tree.error) {
      return tree;
    }
  }
  return null;
}

function printDefinitions(node, path, text) {
  if (KINDS.test(node.type)) {
    const line = text.slice(0, node.name.pos.start).split('\n').length;
    console.log(JSON.stringify({ path, line, name: node.name.value, kind: node.type }));
  }
  for (const child of Object.values(node)) {
    if (child && typeof child === 'object') {
      printDefinitions(child, path, text);
    }
  }
}

for (const path of process.argv.slice(2)) {
  const text = fs.readFileSync(path, 'utf8');
  const tree = parse(text);
  if (tree) {
    printDefinitions(tree, path, text);
  } else {
    console.error(`${path} does not parse`);
  }
}
