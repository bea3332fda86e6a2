//! Reads settings, which may have comments and trailing commas.

use jsonc_parser::ast::{Object, Value};

use super::Patterns;

pub(super) fn parse(text: &str) -> Option<Object<'_>> {
    match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value? {
        Value::Object(object) => Some(object),
        _ => None,
    }
}

pub(super) fn string<'a>(object: &'a Object<'_>, key: &str) -> Option<&'a str> {
    Some(&object.get_string(key)?.value)
}

/// Every string in a value, in the order written.
pub(super) fn strings(value: &Value<'_>) -> Vec<String> {
    match value {
        Value::StringLit(string) => vec![string.value.to_string()],
        Value::Array(array) => array.elements.iter().flat_map(strings).collect(),
        Value::Object(object) => object.properties.iter().flat_map(|property| strings(&property.value)).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn patterns(object: &Object<'_>) -> Patterns {
    object.properties.iter().map(|property| (property.name.as_str().to_owned(), strings(&property.value))).collect()
}
