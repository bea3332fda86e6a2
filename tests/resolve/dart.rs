use super::{check_edges, check_uses};

#[test]
fn a_package_is_the_lib_beside_the_nearest_pubspec_with_its_name() {
    check_edges(
        "//- a/core/pubspec.yaml
description: |
  name: other
name: \"core\" # The first.
//- a/core/lib/core.dart
export 'src/cart.dart';
//- a/core/lib/src/cart.dart
import '/core.dart';
//- b/core/pubspec.yaml
name: core
//- b/core/lib/core.dart
//- b/app/main.dart
import 'dart:io';
import 'package:core/core.dart';
import 'package:other/core.dart';
import '../tool.dart' if (dart.library.io) 'io.dart' as tool;
part 'main.part.dart';
//- b/app/io.dart
//- b/app/main.part.dart
part of 'main.dart';
//- b/tool.dart
",
        &[
            "a/core/lib/core.dart -> a/core/lib/src/cart.dart",
            "a/core/lib/src/cart.dart -> a/core/lib/core.dart",
            "b/app/main.dart -> b/app/io.dart",
            "b/app/main.dart -> b/app/main.part.dart",
            "b/app/main.dart -> b/core/lib/core.dart",
            "b/app/main.dart -> b/tool.dart",
            "b/app/main.part.dart -> b/app/main.dart",
        ],
    );
}

#[test]
fn a_long_list_of_imports_finds_a_name_through_an_export() {
    let mut fixture = String::from("//- cart.dart\nint total() => 1;\n//- barrel.dart\nexport 'cart.dart';\n");
    let mut imports = String::new();
    for number in 0..40 {
        fixture += &format!("//- user{number}.dart\nimport 'cart.dart';\n");
        imports += &format!("import 'user{number}.dart';\n");
    }
    fixture += &format!("//- main.dart\n{imports}import 'barrel.dart';\nint main() => total();\n");
    check_uses(&fixture, "main.dart", &["cart.dart: int total()"]);
}
