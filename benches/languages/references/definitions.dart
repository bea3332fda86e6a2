// Prints the types and functions that the Dart compiler finds in the files that are named, one JSON object a line.
// The program that calls this must import their libraries.
import 'dart:convert';
import 'dart:io';
import 'dart:isolate';
import 'dart:mirrors';

void printDefinitions(DeclarationMirror declaration, Map<Uri, String> paths) {
  final isWritten = declaration is ClassMirror || (declaration is MethodMirror && declaration.source != null);
  final location = isWritten ? declaration.location : null;
  final path = location == null ? null : paths[Isolate.resolvePackageUriSync(location.sourceUri)];
  if (location != null && path != null) {
    final name = MirrorSystem.getName(declaration.simpleName);
    print(jsonEncode({'path': path, 'line': location.line, 'name': name, 'kind': '${declaration.runtimeType}'}));
  }
  if (declaration is ClassMirror) {
    for (final member in declaration.declarations.values) {
      printDefinitions(member, paths);
    }
  }
}

void printAll(List<String> files) {
  final paths = {for (final path in files) Uri.file(File(path).resolveSymbolicLinksSync()): path};
  for (final library in currentMirrorSystem().libraries.values.where((library) => library.uri.scheme != 'dart')) {
    for (final declaration in library.declarations.values) {
      printDefinitions(declaration, paths);
    }
  }
}
