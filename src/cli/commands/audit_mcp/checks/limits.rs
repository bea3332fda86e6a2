//! What clients do with a server's tools, as of January 2027. Every such limit is here, and nowhere else.
//!
//! Claude Code truncates a server's instructions and its tools' descriptions. The cap on a text is the one that the
//! user gives, or else the one in Claude Code's environment variable, or else that of each known release.

use std::collections::BTreeMap;
use std::str::FromStr;

use anyhow::bail;

use crate::base::tokens::Encoding;

/// The environment variable that replaces Claude Code's caps on text.
pub const LENGTH_VARIABLE: &str = "CLAUDE_CODE_MAX_MCP_DESCRIPTION_LENGTH";

/// The tokens in a model's context window, unless the user says otherwise.
pub const DEFAULT_CONTEXT_WINDOW: usize = 200_000;

/// Claude Code's caps on text, oldest first. Each row holds until the next one's first release.
const CLAUDE_CODE_CAPS: [ReleaseCaps; 3] = [
    ReleaseCaps { first: ClaudeCodeRelease([2, 1, 84]), label: "2.1.84 to 2.1.294", up_front: 2048, by_search: 2048 },
    ReleaseCaps { first: ClaudeCodeRelease([2, 1, 295]), label: "2.1.295", up_front: 2048, by_search: 16384 },
    ReleaseCaps { first: ClaudeCodeRelease([2, 1, 296]), label: "2.1.296 and later", up_front: 4096, by_search: 16384 },
];

/// The caps on text in a run of Claude Code's releases.
struct ReleaseCaps {
    first: ClaudeCodeRelease,
    label: &'static str,
    /// The cap on instructions, and on descriptions that are loaded when a session starts.
    up_front: usize,
    /// The cap on descriptions that are loaded when a tool search finds them.
    by_search: usize,
}

/// A version of Claude Code, such as 2.1.296.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClaudeCodeRelease([u32; 3]);

impl FromStr for ClaudeCodeRelease {
    type Err = anyhow::Error;

    fn from_str(given: &str) -> anyhow::Result<Self> {
        let numbers: Result<Vec<u32>, _> = given.split('.').map(str::parse).collect();
        match numbers.as_deref() {
            Ok(&[major, minor, patch]) => Ok(Self([major, minor, patch])),
            _ => bail!("expected a version such as 2.1.296"),
        }
    }
}

/// A kind of text that has a cap of its own.
#[derive(Clone, Copy)]
enum CappedKind {
    Instructions,
    DescriptionUpFront,
    DescriptionBySearch,
}

impl CappedKind {
    /// What follows a client's name in the report, to tell its two caps on descriptions apart.
    fn client_suffix(self) -> &'static str {
        match self {
            Self::Instructions => "",
            Self::DescriptionUpFront => " (up front)",
            Self::DescriptionBySearch => " (by search)",
        }
    }
}

/// Each cap on a text's length, with the names of the clients that apply it.
pub(super) type ClientsByCap = BTreeMap<usize, Vec<String>>;

/// What to hold a server to.
pub struct McpLimits {
    /// The rule of thumb for how many loaded tools a model chooses well among.
    pub max_tools: usize,
    /// The most tools that each client takes.
    pub tool_caps: BTreeMap<String, usize>,
    /// The model's context window, in tokens.
    pub context_window: usize,
    /// The share of the window that tools may take, in percent.
    pub max_share: f64,
    /// The encoding to count tokens with.
    pub encoding: Encoding,
    /// For a model whose tokens are estimated, how many of its tokens to assume for each one counted.
    pub safety_factor: Option<f64>,
    /// The one release to check for, instead of all.
    pub claude_code: Option<ClaudeCodeRelease>,
    /// The value of [`LENGTH_VARIABLE`], if it is set.
    pub length_variable: Option<String>,
    /// Replaces the cap on instructions.
    pub max_instructions: Option<usize>,
    /// Replaces the cap on descriptions that are loaded up front.
    pub max_description: Option<usize>,
    /// Replaces the cap on descriptions that are loaded by search.
    pub max_searched_description: Option<usize>,
}

impl Default for McpLimits {
    fn default() -> Self {
        Self {
            max_tools: 45,
            tool_caps: BTreeMap::from([("openai".into(), 128), ("vscode".into(), 128), ("windsurf".into(), 100)]),
            context_window: DEFAULT_CONTEXT_WINDOW,
            max_share: 10.0,
            encoding: Encoding::default(),
            safety_factor: None,
            claude_code: None,
            length_variable: None,
            max_instructions: None,
            max_description: None,
            max_searched_description: None,
        }
    }
}

impl McpLimits {
    pub(super) fn instruction_caps(&self) -> ClientsByCap {
        let mut caps = ClientsByCap::new();
        self.add_caps(CappedKind::Instructions, &mut caps);
        caps
    }

    pub(super) fn description_caps(&self) -> ClientsByCap {
        let mut caps = ClientsByCap::new();
        self.add_caps(CappedKind::DescriptionUpFront, &mut caps);
        self.add_caps(CappedKind::DescriptionBySearch, &mut caps);
        caps
    }

    /// The cap that [`LENGTH_VARIABLE`] sets. Claude Code accepts only a positive number in plain digits.
    pub(super) fn cap_from_variable(&self) -> Option<usize> {
        let value = self.length_variable.as_deref()?;
        let is_all_digits = value.bytes().all(|byte| byte.is_ascii_digit());
        let is_zero_or_empty = value.bytes().all(|byte| byte == b'0');
        if !is_all_digits || is_zero_or_empty {
            return None;
        }
        // Digits fail to parse only if the number is too large, and then it cuts nothing.
        Some(value.parse().unwrap_or(usize::MAX))
    }

    fn add_caps(&self, kind: CappedKind, caps: &mut ClientsByCap) {
        let suffix = kind.client_suffix();
        if let Some(cap) = self.cap_from_user(kind) {
            caps.entry(cap).or_default().push(format!("the given limit{suffix}"));
            return;
        }
        if let Some(cap) = self.cap_from_variable() {
            caps.entry(cap).or_default().push(format!("Claude Code with {LENGTH_VARIABLE}{suffix}"));
            return;
        }
        for release in self.releases_to_check() {
            let cap = match kind {
                CappedKind::Instructions | CappedKind::DescriptionUpFront => release.up_front,
                CappedKind::DescriptionBySearch => release.by_search,
            };
            caps.entry(cap).or_default().push(format!("Claude Code {}{suffix}", release.label));
        }
    }

    fn cap_from_user(&self, kind: CappedKind) -> Option<usize> {
        match kind {
            CappedKind::Instructions => self.max_instructions,
            CappedKind::DescriptionUpFront => self.max_description,
            CappedKind::DescriptionBySearch => self.max_searched_description,
        }
    }

    /// A chosen release that is older than the first row has no caps.
    fn releases_to_check(&self) -> &'static [ReleaseCaps] {
        let Some(chosen) = self.claude_code else { return &CLAUDE_CODE_CAPS };
        match CLAUDE_CODE_CAPS.iter().rfind(|caps| caps.first <= chosen) {
            Some(caps) => std::slice::from_ref(caps),
            None => &[],
        }
    }
}
