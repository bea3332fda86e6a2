// Prints the imports that the TypeScript compiler resolves, as pairs of paths. It takes a file with a JSON list of paths.
const fs = require('fs');
const path = require('path');
const ts = require('typescript');

const projects = new Map();

function project(config) {
  if (!projects.has(config)) {
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
    projects.set(config, ts.getParsedCommandLineOfConfigFile(config, {}, host));
  }
  return projects.get(config);
}

// As an editor chooses: the nearest project, or one that it refers to and that has the file.
function optionsFor(file) {
  const config = ts.findConfigFile(path.dirname(file), (name) => name.startsWith(process.cwd()) && fs.existsSync(name));
  const nearest = config && project(config);
  const referred = (nearest?.projectReferences ?? []).map((other) => project(ts.resolveProjectReferencePath(other)));
  const { options } = [nearest, ...referred].find((found) => found?.fileNames.includes(file)) ?? nearest ?? {};
  // What a project extends may not be installed.
  return { ...options, moduleResolution: options?.moduleResolution ?? ts.ModuleResolutionKind.Bundler, allowJs: true };
}

const edges = [];
for (const name of JSON.parse(fs.readFileSync(process.argv[2], 'utf8'))) {
  const file = path.resolve(name);
  // JavaScript depends on the code that it runs, and not on the declarations beside that.
  const options = { ...optionsFor(file), noDtsResolution: !/\.[cm]?tsx?$/.test(file) };
  const { importedFiles, referencedFiles } = ts.preProcessFile(fs.readFileSync(file, 'utf8'), true, true);
  const targets = [
    ...importedFiles.map((found) => ts.resolveModuleName(found.fileName, file, options, ts.sys).resolvedModule?.resolvedFileName),
    ...referencedFiles.map((found) => ts.resolveTripleslashReference(found.fileName, file)),
  ];
  edges.push(...targets.filter(Boolean).map((target) => [name, path.relative('.', target)]));
}
console.log(JSON.stringify(edges));
