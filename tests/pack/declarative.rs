//! What random files are made of in the languages and formats that have blocks of members, and no statements.
//!
//! In a template, `NAME` stands for some letters, `BODY` for indented members and `TEXT` for any words.

#[derive(Debug)]
pub struct FileFormat {
    pub extension: &'static str,
    pub start: &'static str,
    pub blocks: &'static [&'static str],
    pub members: &'static [&'static str],
    pub end: &'static str,
}

pub static FORMATS: [FileFormat; 9] = [
    FileFormat {
        extension: "sql",
        start: "-- +goose Up\nCREATE TABLE shared (id int);",
        blocks: &[
            "-- About TEXT\nCREATE TABLE t_NAME (\nBODY    id int REFERENCES shared (id)\n);",
            "CREATE FUNCTION f_NAME() RETURNS void AS $$\nBEGIN\nCREATE TABLE t_NAME (\nBODYid int);\nEND;\n$$ LANGUAGE plpgsql;",
            "CREATE PROCEDURE [p_NAME] AS\nDECLARE @rows TABLE (\nBODYid int)\nGO",
            "ALTER TABLE shared ADD c_NAME text DEFAULT 'TEXT';",
        ],
        members: &["c_NAME text DEFAULT 'TEXT',", "c_NAME int, -- so TEXT", "/* Note that TEXT */"],
        end: "",
    },
    FileFormat {
        extension: "css",
        start: "@import \"file0.css\";",
        blocks: &["/* About TEXT */\n.NAME,\n.other > a {\nBODY}", "@media print {\n#NAME {\nBODY}\n}"],
        members: &["content: \"TEXT\";", "--NAME: var(--shared); /* so TEXT */"],
        end: "",
    },
    FileFormat {
        extension: "scss",
        start: "@use \"file0\";\n$shared: 1px;",
        blocks: &["// About TEXT\n@mixin NAME_fn($a) {\nBODY}", "// About TEXT\n.NAME {\nBODY}"],
        members: &["content: \"TEXT\";", "top: $shared; // so TEXT", "&-NAME {\n    left: #{$shared};\n}"],
        end: "",
    },
    FileFormat {
        extension: "proto",
        start: "syntax = \"proto3\";\npackage pkg;\nimport \"file0.proto\";\nmessage Empty {}",
        blocks: &["// About TEXT\nservice SNAME {\nBODY}"],
        members: &["rpc PublicNAME(Empty) returns (Empty);", "option (note) = \"TEXT\"; // so TEXT"],
        end: "",
    },
    FileFormat {
        extension: "graphql",
        start: "scalar Date",
        blocks: &["# About TEXT\nextend type Query {\nBODY}"],
        members: &["\"TEXT\"\nPublicNAME: Date", "# Note that TEXT\nPublicNAME(\n    first: Int\n): Date"],
        end: "",
    },
    FileFormat {
        extension: "tf",
        start: "variable \"shared\" {}",
        blocks: &["# About TEXT\nresource \"bucket\" \"NAME\" {\nBODY}", "locals {\nBODY}"],
        members: &["a_NAME = \"TEXT\"", "a_NAME = var.shared # so TEXT", "a_NAME = {\n    b = 1\n}"],
        end: "",
    },
    FileFormat {
        extension: "yaml",
        start: "# Note",
        blocks: &["NAME:\nBODY", "---\nNAME:\nBODY"],
        members: &["NAME: \"TEXT\"", "NAME:\n- name: a\n  run: |\n    TEXT", "# TEXT", "{{- if .NAME }}"],
        end: "",
    },
    FileFormat {
        extension: "json",
        start: "{",
        blocks: &["\"NAME\": {\nBODY},", "\"NAME\": [{\nBODY}, {\nBODY}],"],
        members: &["\"NAME\": \"TEXT\",", "\"NAME\": [\n    1\n],", "// TEXT"],
        end: "}\n",
    },
    FileFormat {
        extension: "toml",
        start: "# Note",
        blocks: &["[tool.NAME]\nBODY", "[[NAME]]\nBODY"],
        members: &["NAME = \"TEXT\"", "NAME = [\n    \"TEXT\",\n]", "NAME = \"\"\"\n[TEXT]\n\"\"\""],
        end: "",
    },
];
