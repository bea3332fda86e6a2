// Prints the named functions that luaparse finds in the files that are named, one JSON object a line.
const fs = require('fs');
const luaparse = require('luaparse');

function parse(text) {
  for (const luaVersion of ['LuaJIT', '5.3']) {
    try {
      return luaparse.parse(text, { luaVersion, locations: true, comments: false });
    } catch {
      // The other version may know the syntax.
    }
  }
  return null;
}

// The nodes that a statement or a table's field gives a function to.
function namesOfFunctions(node) {
  if (node.type === 'FunctionDeclaration') {
    return node.identifier ? [node.identifier] : [];
  }
  if (node.type === 'LocalStatement' || node.type === 'AssignmentStatement') {
    return node.variables.filter((_, position) => node.init[position]?.type === 'FunctionDeclaration');
  }
  return node.key && node.value?.type === 'FunctionDeclaration' ? [node.key] : [];
}

function printDefinitions(node, path) {
  for (const named of namesOfFunctions(node)) {
    const last = named.identifier ?? named;
    console.log(JSON.stringify({ path, line: last.loc.start.line, name: last.name ?? '', kind: node.type }));
  }
  for (const child of Object.values(node)) {
    if (child && typeof child === 'object') {
      printDefinitions(child, path);
    }
  }
}

for (const path of process.argv.slice(2)) {
  const tree = parse(fs.readFileSync(path, 'utf8'));
  if (tree) {
    printDefinitions(tree, path);
  } else {
    console.error(`${path} does not parse`);
  }
}
