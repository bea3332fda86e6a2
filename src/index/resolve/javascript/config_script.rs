//! Reads values from a settings file that is a program, such as `vite.config.ts`, without running it.
//!
//! It knows the usual ways to write a path: a string, `path.resolve(__dirname, "src")`,
//! `fileURLToPath(new URL("./src", import.meta.url))`, a constant that holds one, and one with text added to its end.
//! Any other expression has no value. The working folder is taken to be the file's own.

use rustc_hash::FxHashMap;

use super::tokens::Token::{self, Mark, Template, Text, Word};
use super::tokens::tokenize;
use crate::base::paths::folder_of;
use crate::index::resolve::folders::join;

/// The evaluator recurses, so it gives up on calls that are nested deeper than this.
const MAX_NESTING: usize = 8;

#[derive(Clone)]
pub(super) enum PathValue {
    /// An absolute path that the program works out, given from the root of the tree.
    InTree(String),
    /// A string as it is written.
    Written(String),
}

pub(super) struct ConfigScript<'t> {
    path: &'t str,
    tokens: Vec<Token<'t>>,
    /// The position of the first token of each constant's value.
    constant_starts: FxHashMap<&'t str, usize>,
    constant_values: FxHashMap<&'t str, PathValue>,
}

impl<'t> ConfigScript<'t> {
    pub fn new(path: &'t str, text: &'t str) -> Self {
        let mut script = Self {
            path,
            tokens: tokenize(text),
            constant_starts: FxHashMap::default(),
            constant_values: FxHashMap::default(),
        };
        for position in 0..script.tokens.len() {
            let Some((name, value)) = declaration(&script.tokens[position..]) else { continue };
            script.constant_starts.insert(name, script.tokens.len() - value.len());
            if let Some(value) = script.value(value) {
                script.constant_values.insert(name, value);
            }
        }
        script
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.tokens.contains(&Word(word))
    }

    /// For each property with this key, in any object, the tokens from the start of its value to the end of the file.
    pub fn properties(&self, key: &str) -> Vec<&[Token<'t>]> {
        let mut values = Vec::new();
        for position in 0..self.tokens.len() {
            match &self.tokens[position..] {
                [Mark('{' | ','), Word(name) | Text(name), Mark(':'), value @ ..] if *name == key => values.push(value),
                // The shorthand `{ alias }` has the constant of that name for its value.
                [Mark('{' | ','), Word(name), Mark('}' | ','), ..] if *name == key => {
                    values.push(&self.tokens[position + 1..]);
                }
                _ => {}
            }
        }
        values
    }

    /// The tokens from the start of the object that the file exports, which may be the argument of a call.
    pub fn settings(&self) -> &[Token<'t>] {
        for position in 0..self.tokens.len() {
            let ([Word("export"), Word("default"), value @ ..] | [Word("exports"), Mark('='), value @ ..]) =
                &self.tokens[position..]
            else {
                continue;
            };
            return match self.through_constant(value) {
                [Word(_), Mark('('), arguments @ ..] => self.through_constant(arguments),
                object => object,
            };
        }
        &[]
    }

    /// The tokens from the first argument of a call of what is imported from a package, such as a plugin.
    pub fn arguments_of_import(&self, package: &str) -> Option<&[Token<'t>]> {
        let function = self.tokens.windows(4).find_map(|tokens| match *tokens {
            [Word("import"), Word(name), Word("from"), Text(module)] if module.starts_with(package) => Some(name),
            _ => None,
        })?;
        let call = self.tokens.windows(2).position(|tokens| tokens == [Word(function), Mark('(')])?;
        Some(&self.tokens[call + 2..])
    }

    /// The tokens of a constant's value if these start with its name, and else these same tokens.
    pub fn through_constant<'s>(&'s self, tokens: &'s [Token<'t>]) -> &'s [Token<'t>] {
        if let [Word(name), ..] = tokens
            && let Some(&start) = self.constant_starts.get(name)
        {
            return &self.tokens[start..];
        }
        tokens
    }

    /// The value of the expression that these tokens start with.
    pub fn value(&self, mut tokens: &[Token<'_>]) -> Option<PathValue> {
        let value = self.take_sum(&mut tokens, 0)?;
        match tokens {
            [] | [Mark(',' | ';' | '}' | ']' | ')') | Word(_), ..] => Some(value),
            _ => None,
        }
    }

    /// The path from the root of the tree that a value names, where a relative one starts at the file's folder.
    pub fn resolved(&self, value: PathValue) -> Option<String> {
        resolve(folder_of(self.path), &[value])
    }

    /// Takes an operand from the front of the tokens, with any strings that are added to it.
    fn take_sum(&self, tokens: &mut &[Token<'_>], nesting: usize) -> Option<PathValue> {
        if nesting > MAX_NESTING {
            return None;
        }
        let mut value = self.take_operand(tokens, nesting)?;
        loop {
            match *tokens {
                [Mark('+'), Text(ending), rest @ ..] => {
                    value = value.followed_by(ending);
                    *tokens = rest;
                }
                [Mark('.'), Word("pathname"), rest @ ..] => *tokens = rest,
                _ => return Some(value),
            }
        }
    }

    fn take_operand(&self, tokens: &mut &[Token<'_>], nesting: usize) -> Option<PathValue> {
        let mut name = match *tokens.split_off_first()? {
            Text(text) => return Some(PathValue::Written(text.to_owned())),
            Template(template) => return self.value_of_template(template, nesting),
            Word("new") => return self.take_sum(tokens, nesting + 1),
            Word(name) => name,
            _ => return None,
        };
        // Of `path.resolve` or `import.meta.url`, the last name tells enough.
        let is_member = tokens.first() == Some(&Mark('.'));
        while let [Mark('.'), Word(member), rest @ ..] = *tokens {
            name = member;
            *tokens = rest;
        }
        if tokens.first() == Some(&Mark('(')) {
            let arguments = self.take_arguments(tokens, nesting)?;
            return self.value_of_call(name, &arguments);
        }
        match (is_member, name) {
            (false, "__dirname") | (true, "dirname") => Some(PathValue::InTree(folder_of(self.path).to_owned())),
            (false, "__filename") | (true, "filename" | "url") => Some(PathValue::InTree(self.path.to_owned())),
            (false, _) => self.constant_values.get(name).cloned(),
            (true, _) => None,
        }
    }

    /// Takes a call's arguments, with the brackets around them.
    fn take_arguments(&self, tokens: &mut &[Token<'_>], nesting: usize) -> Option<Vec<PathValue>> {
        let mut arguments = Vec::new();
        loop {
            match *tokens {
                [Mark(')'), rest @ ..] | [Mark('(' | ','), Mark(')'), rest @ ..] => {
                    *tokens = rest;
                    return Some(arguments);
                }
                [Mark('(' | ','), rest @ ..] => {
                    *tokens = rest;
                    arguments.push(self.take_sum(tokens, nesting + 1)?);
                }
                _ => return None,
            }
        }
    }

    fn value_of_call(&self, function: &str, arguments: &[PathValue]) -> Option<PathValue> {
        use PathValue::{InTree, Written};
        let path = match (function, arguments) {
            ("cwd", []) => folder_of(self.path).to_owned(),
            ("resolve", _) => resolve(folder_of(self.path), arguments)?,
            ("join", [InTree(start), rest @ ..]) => {
                let mut path = start.clone();
                for argument in rest {
                    let Written(relative) = argument else { return None };
                    path = join(&path, relative)?;
                }
                path
            }
            ("dirname", [InTree(path)]) => folder_of(path).to_owned(),
            ("URL", [relative, InTree(base)]) => resolve(folder_of(base), std::slice::from_ref(relative))?,
            ("fileURLToPath" | "normalizePath", [InTree(path)]) => path.clone(),
            _ => return None,
        };
        Some(InTree(path))
    }

    /// A template has a value if it is plain text, or else one expression followed by plain text.
    fn value_of_template(&self, template: &str, nesting: usize) -> Option<PathValue> {
        if !template.contains("${") {
            return Some(PathValue::Written(template.to_owned()));
        }
        let (expression, ending) = template.strip_prefix("${")?.split_once('}')?;
        let tokens = tokenize(expression);
        let mut rest = tokens.as_slice();
        let value = self.take_sum(&mut rest, nesting + 1)?;
        if !rest.is_empty() || ending.contains("${") {
            return None;
        }
        Some(value.followed_by(ending))
    }
}

impl PathValue {
    pub fn followed_by(&self, ending: &str) -> Self {
        match self {
            Self::InTree(path) => Self::InTree(format!("{path}{ending}")),
            Self::Written(text) => Self::Written(format!("{text}{ending}")),
        }
    }
}

/// The name and the value's tokens, if the tokens start with `const name =` or `const name: Type =`.
fn declaration<'l, 't>(tokens: &'l [Token<'t>]) -> Option<(&'t str, &'l [Token<'t>])> {
    let [Word("const" | "let" | "var"), Word(name), rest @ ..] = tokens else { return None };
    let equals = rest.iter().position(|token| matches!(token, Mark('=' | ';') | Word("const" | "let" | "var")))?;
    if rest[equals] != Mark('=') {
        return None;
    }
    Some((name, &rest[equals + 1..]))
}

/// Does what Node's `path.resolve` does. An absolute path that is written out is not in the tree.
fn resolve(working_folder: &str, arguments: &[PathValue]) -> Option<String> {
    let mut path = working_folder.to_owned();
    for argument in arguments {
        path = match argument {
            PathValue::InTree(absolute) => absolute.clone(),
            PathValue::Written(text) if text.starts_with('/') => return None,
            PathValue::Written(relative) => join(&path, relative)?,
        };
    }
    Some(path)
}
