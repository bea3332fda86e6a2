// Prints the types and functions that the Dart compiler finds in the libraries that are named, one JSON object a line.
// A library that does not compile, as when a package that it needs is not in the tree, is passed over.
import 'dart:convert';
import 'dart:io';
import 'dart:mirrors';

void printDefinitions(DeclarationMirror declaration, Map<Uri, String> paths) {
  final isWritten = declaration is ClassMirror || (declaration is MethodMirror && declaration.source != null);
  final location = isWritten ? declaration.location : null;
  final path = paths[location?.sourceUri];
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

Future<void> main(List<String> arguments) async {
  final paths = {for (final path in arguments) File(path).absolute.uri: path};
  for (final uri in paths.keys) {
    try {
      final library = await currentMirrorSystem().isolate.loadUri(uri);
      for (final declaration in library.declarations.values) {
        printDefinitions(declaration, paths);
      }
    } catch (_) {
      stderr.writeln('$uri does not compile');
    }
  }
}
