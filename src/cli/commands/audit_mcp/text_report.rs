//! The report of an MCP audit, as lines for a person to read. A blank line stands before each section but the first.

use std::cmp::Reverse;

use super::checks::{McpFinding, McpReport, ToolSize, Truncation};

/// How many of the largest tools are listed.
const SHOWN_TOOLS: usize = 10;
/// How many of the names that a truncation loses are listed. The JSON report has all of them.
const SHOWN_NAMES: usize = 20;

pub(super) fn lines(report: &McpReport) -> Vec<String> {
    let mut lines = totals(report);
    lines.extend(largest_tools(&report.tools));
    for truncation in &report.truncations {
        lines.extend(truncation_section(truncation));
    }
    lines.extend(findings_section(&report.findings));
    lines
}

fn totals(report: &McpReport) -> Vec<String> {
    let McpReport { tool_count, max_tools, tokens, encoding, share, context_window, max_share, .. } = report;
    let caps: Vec<String> = report.tool_caps.iter().map(|(client, cap)| format!("{client} {cap}")).collect();
    let counted_with = match report.safety_factor {
        Some(factor) => format!("an estimate: {encoding} × {factor}"),
        None => encoding.to_string(),
    };

    let mut lines = Vec::new();
    if let Some(server) = &report.server {
        lines.push(format!("Server        {server}"));
    }
    lines.push(format!("Tools         {tool_count} (rule of thumb {max_tools}; caps: {})", caps.join(", ")));
    lines.push(format!("Tokens        {tokens} ({counted_with})"));
    lines.push(format!("Context       {share:.1}% of {context_window} (limit {max_share}%)"));
    if let Some(size) = &report.instructions {
        lines.push(format!("Instructions  {} characters, {} tokens", size.length, size.tokens));
    }
    lines
}

fn largest_tools(tools: &[ToolSize]) -> Vec<String> {
    if tools.is_empty() {
        return Vec::new();
    }
    let mut largest_first: Vec<&ToolSize> = tools.iter().collect();
    largest_first.sort_by_key(|tool| Reverse(tool.size.tokens));

    let mut lines = vec![String::new(), "  Tokens  Description  Largest tools".to_owned()];
    for tool in largest_first.iter().take(SHOWN_TOOLS) {
        lines.push(format!("{:>8}  {:>11}  {}", tool.size.tokens, tool.size.length, tool.name));
    }
    lines
}

fn truncation_section(truncation: &Truncation) -> Vec<String> {
    let Truncation { cap, length, line, column, before, after, .. } = truncation;
    let split_note = if truncation.splits_character { ", inside a character" } else { "" };
    vec![
        String::new(),
        format!("Cut at {cap} of {length} characters: {}", truncation.subject()),
        format!("  By      {}", truncation.clients.join(", ")),
        format!("  Where   line {line}, column {column}{split_note}: …{before}✂{after}…"),
        format!(
            "  Lost    {}; {}",
            crate::base::text::counted(length - cap, "character"),
            name_list(&truncation.lost_names)
        ),
        format!("  Ask     {}", truncation.probe.question),
        format!("  Expect  {}", truncation.probe.answer),
    ]
}

fn name_list(names: &[String]) -> String {
    match names.len() {
        0 => "no names".to_owned(),
        1..=SHOWN_NAMES => names.join(", "),
        count => format!("{} and {} more (see --json)", names[..SHOWN_NAMES].join(", "), count - SHOWN_NAMES),
    }
}

fn findings_section(findings: &[McpFinding]) -> Vec<String> {
    let heading = if findings.is_empty() { "No findings." } else { "Findings:" };
    let mut lines = vec![String::new(), heading.to_owned()];
    for finding in findings {
        lines.push(format!("  - {}", finding.message));
    }
    lines
}
