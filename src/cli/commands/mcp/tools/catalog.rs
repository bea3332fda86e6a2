//! The server's tools as a model is told of them. Their descriptions and schemas are data, in `catalog.json`.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// What to tell a model about the tools as a whole.
pub const INSTRUCTIONS: &str = "This project's code is indexed here, and the index follows edits. Search first, then \
    read only what you need: `search` finds definitions by words or regex, and `read` gives one symbol, FILE:A-B, or \
    a large file's outline. That costs far fewer tokens than reading whole files. `overview` maps a project that is \
    new to you. `uses` lists every use of a symbol. `context` gathers the code for a task or a diff. `chunk` gives all the code, one \
    numbered piece at a time. Ignored and denied files cannot be read, and secrets are redacted.";

/// Each tool's `name`, `description` and `inputSchema`, as MCP lists them.
pub static CATALOG: LazyLock<Vec<Value>> =
    LazyLock::new(|| serde_json::from_str(include_str!("catalog.json")).expect("the catalog is valid"));

/// One of the tools. Its name in the catalog is that of the variant, in lower case.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ServerTool {
    Overview,
    Search,
    Read,
    Uses,
    Context,
    Chunk,
}

impl ServerTool {
    pub fn named(name: &str) -> Option<Self> {
        serde_json::from_value(json!(name)).ok()
    }

    /// The arguments that the tool's schema declares, in order.
    pub fn argument_names(self) -> Vec<&'static str> {
        let name = json!(self);
        let entry = CATALOG.iter().find(|entry| entry["name"] == name).expect("every tool is in the catalog");
        let properties = entry["inputSchema"]["properties"].as_object().expect("every schema has properties");
        properties.keys().map(String::as_str).collect()
    }
}
