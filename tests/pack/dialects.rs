//! How each language spells the few things that random files are made of.
//!
//! In a template, `NAME` stands for a name, `BODY` for indented lines and `TEXT` for any words.
//! Python and Rust are not here, since `random.rs` has richer generators for them.

#[derive(Debug)]
pub struct Dialect {
    pub extension: &'static str,
    /// The top of a file, with an import of another file.
    pub start: &'static str,
    /// What starts a line comment.
    pub comment: &'static str,
    /// How to write functions outside a class, if the language has them.
    pub functions: Option<Functions>,
    pub classes: Option<Classes>,
    /// A statement that calls `NAME` with `TEXT` in a string.
    pub call: &'static str,
    /// A statement that holds the statements of `BODY`.
    pub branch: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub struct Functions {
    /// One that is a tool.
    pub public: &'static str,
    /// One that is not. Its name starts with `_`.
    pub private: &'static str,
}

#[derive(Debug)]
pub struct Classes {
    pub class: &'static str,
    pub methods: Functions,
}

const CALL: &str = "value = NAME(\"TEXT\");";
const CALL_WITHOUT_SEMICOLON: &str = "value = NAME(\"TEXT\")";
const BRANCH: &str = "if (value) {\nBODY}";

const C_FUNCTIONS: Functions =
    Functions { public: "void NAME(int value) {\nBODY}", private: "static void NAME(int value) {\nBODY}" };
const JAVA_METHODS: Functions =
    Functions { public: "public void NAME(int value) {\nBODY}", private: "private void NAME(int value) {\nBODY}" };
const KOTLIN_FUNCTIONS: Functions =
    Functions { public: "fun NAME(count: Int) {\nBODY}", private: "private fun NAME(count: Int) {\nBODY}" };
const RUBY_METHODS: Functions =
    Functions { public: "def NAME(value)\nBODYend", private: "private def NAME(value)\nBODYend" };
const DART_FUNCTIONS: Functions =
    Functions { public: "void NAME(int value) {\nBODY}", private: "void NAME(int value) {\nBODY}" };
const SCALA_METHODS: Functions = Functions {
    public: "def NAME(count: Int): Unit = {\nBODY}",
    private: "private def NAME(count: Int): Unit = {\nBODY}",
};
const SWIFT_FUNCTIONS: Functions =
    Functions { public: "func NAME(count: Int) {\nBODY}", private: "private func NAME(count: Int) {\nBODY}" };

const TYPESCRIPT: Dialect = Dialect {
    extension: "ts",
    start: "'use client';\nimport { Shared_1, Shared_2 } from \"./file0\";",
    comment: "//",
    functions: Some(Functions {
        public: "export function NAME(value: number): void {\nBODY}",
        private: "function NAME(value: number): void {\nBODY}",
    }),
    classes: Some(Classes {
        class: "export class NAME {\nBODY}",
        methods: Functions { public: "NAME(value: number) {\nBODY}", private: "private NAME(value: number) {\nBODY}" },
    }),
    call: CALL,
    branch: BRANCH,
};

pub static DIALECTS: [Dialect; 17] = [
    Dialect {
        extension: "sh",
        start: "#!/bin/bash\nset -e\nsource ./file0.sh",
        comment: "#",
        functions: Some(Functions { public: "NAME() {\nBODY}", private: "NAME() {\nBODY}" }),
        classes: None,
        call: "NAME 'TEXT'",
        branch: "if true; then\nBODYfi",
    },
    Dialect {
        extension: "c",
        start: "#include <stdio.h>\n#include \"file0.c\"",
        comment: "//",
        functions: Some(C_FUNCTIONS),
        classes: None,
        call: CALL,
        branch: BRANCH,
    },
    Dialect {
        extension: "cpp",
        start: "#include \"file0.cpp\"\nusing namespace std;",
        comment: "//",
        functions: Some(C_FUNCTIONS),
        classes: Some(Classes {
            class: "class NAME {\nBODY};",
            methods: Functions {
                public: "public: void NAME(int value) {\nBODY}",
                private: "private: void NAME(int value) {\nBODY}",
            },
        }),
        call: CALL,
        branch: BRANCH,
    },
    Dialect {
        extension: "cs",
        start: "#nullable enable\nusing System;\n\nnamespace Pkg;",
        comment: "//",
        functions: None,
        classes: Some(Classes { class: "[Serializable]\npublic class NAME\n{\nBODY}", methods: JAVA_METHODS }),
        call: CALL,
        branch: BRANCH,
    },
    Dialect {
        extension: "dart",
        start: "import 'dart:io';\nimport 'file0.dart';",
        comment: "///",
        functions: Some(DART_FUNCTIONS),
        classes: Some(Classes { class: "@immutable\nclass NAME {\nBODY}", methods: DART_FUNCTIONS }),
        call: CALL,
        branch: BRANCH,
    },
    Dialect {
        extension: "ex",
        start: "alias Pkg.Shared\nimport Enum",
        comment: "#",
        functions: None,
        // A module is no tool, and a function's name cannot start with a capital.
        classes: Some(Classes {
            class: "defmodule Pkg.Shelf do\nBODYend",
            methods: Functions { public: "def fNAME(value) do\nBODYend", private: "defp NAME(value) do\nBODYend" },
        }),
        call: "value = fNAME(\"TEXT\")",
        branch: "if value do\nBODYend",
    },
    Dialect {
        extension: "go",
        start: "//go:build linux\n\npackage pkg\n\nimport \"fmt\"",
        comment: "//",
        functions: Some(Functions {
            public: "func NAME(value int) {\nBODY}",
            private: "func NAME(value int) {\nBODY}",
        }),
        classes: None,
        call: CALL_WITHOUT_SEMICOLON,
        branch: "if value > 0 {\nBODY}",
    },
    Dialect {
        extension: "java",
        start: "package pkg;\n\nimport java.util.List;",
        comment: "//",
        functions: None,
        classes: Some(Classes { class: "@Deprecated\nclass NAME {\nBODY}", methods: JAVA_METHODS }),
        call: CALL,
        branch: BRANCH,
    },
    Dialect {
        extension: "js",
        functions: Some(Functions {
            public: "export function NAME(value) {\nBODY}",
            private: "function NAME(value) {\nBODY}",
        }),
        classes: Some(Classes {
            class: "export class NAME {\nBODY}",
            methods: Functions { public: "NAME(value) {\nBODY}", private: "#NAME(value) {\nBODY}" },
        }),
        ..TYPESCRIPT
    },
    Dialect {
        extension: "kt",
        start: "package pkg\n\nimport kotlin.math.max",
        comment: "//",
        functions: Some(KOTLIN_FUNCTIONS),
        classes: Some(Classes { class: "class NAME {\nBODY}", methods: KOTLIN_FUNCTIONS }),
        call: CALL_WITHOUT_SEMICOLON,
        branch: BRANCH,
    },
    Dialect {
        extension: "lua",
        start: "local first = require(\"file0\")",
        comment: "--",
        functions: Some(Functions {
            public: "function NAME(value)\nBODYend",
            private: "local function NAME(value)\nBODYend",
        }),
        classes: None,
        call: CALL_WITHOUT_SEMICOLON,
        branch: "if value then\nBODYend",
    },
    Dialect {
        extension: "php",
        start: "<?php\ndeclare(strict_types=1);\n\nnamespace Pkg;\n\nrequire 'file0.php';",
        comment: "//",
        functions: None,
        classes: Some(Classes {
            class: "class NAME\n{\nBODY}",
            methods: Functions {
                public: "public function NAME($value) {\nBODY}",
                private: "private function NAME($value) {\nBODY}",
            },
        }),
        call: "$value = NAME('TEXT');",
        branch: "if ($value) {\nBODY}",
    },
    Dialect {
        extension: "rb",
        start: "# frozen_string_literal: true\n\nrequire_relative 'file0'",
        comment: "#",
        functions: Some(RUBY_METHODS),
        classes: Some(Classes { class: "class NAME\nBODYend", methods: RUBY_METHODS }),
        call: "value = NAME('TEXT')",
        branch: "if value\nBODYend",
    },
    Dialect {
        extension: "scala",
        start: "package pkg\n\nimport scala.math.max",
        comment: "//",
        functions: Some(SCALA_METHODS),
        classes: Some(Classes { class: "class NAME {\nBODY}", methods: SCALA_METHODS }),
        call: CALL_WITHOUT_SEMICOLON,
        branch: BRANCH,
    },
    Dialect {
        extension: "swift",
        start: "import Foundation",
        comment: "//",
        functions: Some(SWIFT_FUNCTIONS),
        classes: Some(Classes { class: "class NAME {\nBODY}", methods: SWIFT_FUNCTIONS }),
        call: CALL_WITHOUT_SEMICOLON,
        branch: "if value {\nBODY}",
    },
    TYPESCRIPT,
    Dialect { extension: "tsx", call: "value = <b title=\"a\">{NAME(\"TEXT\")}</b>;", ..TYPESCRIPT },
];
