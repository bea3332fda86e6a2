// For each style sheet that is named, prints the lines on which PostCSS finds a rule, a mixin, a function or a variable.
// Each is the half-open range of the lines of its name, as in `3-5`. They are null if the file does not parse.
const fs = require('fs');
const postcss = require('postcss');
const scss = require('postcss-scss');

function isDefinition(node) {
  switch (node.type) {
    case 'rule':
      return !/keyframes$/.test(node.parent.name ?? '') && !node.selector.endsWith(':');
    case 'atrule':
      return /^(mixin|function|.*keyframes)$/.test(node.name);
    case 'decl':
      return node.prop.startsWith('--') || (node.prop.startsWith('$') && node.parent.type === 'root');
    default:
      return false;
  }
}

function linesOf(path) {
  let root;
  try {
    root = (path.endsWith('.scss') ? scss : postcss).parse(fs.readFileSync(path, 'utf8'));
  } catch {
    return null;
  }
  const lines = [];
  root.walk((node) => {
    if (isDefinition(node)) {
      const selector = node.raws.selector?.raw ?? node.selector ?? '';
      lines.push(`${node.source.start.line}-${node.source.start.line + selector.split('\n').length}`);
    }
  });
  return lines;
}

for (const path of process.argv.slice(2)) {
  console.log(JSON.stringify({ lines: linesOf(path) }));
}
