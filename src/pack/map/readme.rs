//! Reads the prose of a README in Markdown, HTML or reStructuredText, without its badges, links, code and tables.

/// Only this many bytes of a README are read.
const MOST_BYTES: usize = 16_000;
/// A paragraph has at least this many bytes of words outside its links, or it is a row of badges or a menu.
const FEWEST_BYTES_OF_PROSE: usize = 15;

/// A paragraph or an item of a list, as plain words on one line.
pub(super) struct Paragraph {
    pub text: String,
    /// The last heading above it.
    pub heading: String,
    pub is_item: bool,
}

pub(super) fn paragraphs(readme: &str) -> Vec<Paragraph> {
    let readme = without_spans(&readme[..readme.floor_char_boundary(MOST_BYTES)], "<!--", "-->");
    let mut paragraphs = Vec::new();
    let mut heading = String::new();
    let mut lines: Vec<&str> = Vec::new();
    let mut is_in_code = false;
    let mut is_item = false;
    for line in readme.lines().map(str::trim).chain([""]) {
        if line.starts_with("```") || line.starts_with("~~~") {
            is_in_code = !is_in_code;
            continue;
        }
        if is_in_code {
            continue;
        }
        if is_underline(line) {
            if !lines.is_empty() {
                heading = plain_words(&std::mem::take(&mut lines).join(" ")).text;
            }
            continue;
        }
        let is_heading = line.starts_with('#') || line.starts_with("<h") && !line.starts_with("<hr");
        let item = ["- ", "* ", "+ "].into_iter().find_map(|bullet| line.strip_prefix(bullet));
        let starts_block = line.starts_with("<p") || line.starts_with("<div");
        if line.is_empty() || is_heading || starts_block || item.is_some() {
            if let Some(text) = prose_of(&std::mem::take(&mut lines)) {
                paragraphs.push(Paragraph { text, heading: heading.clone(), is_item });
            }
            is_item = item.is_some();
        }
        if is_heading {
            heading = plain_words(line).text;
        } else if !line.is_empty() {
            lines.push(item.unwrap_or(line).trim_start_matches(['>', ' ']));
        }
    }
    paragraphs
}

fn is_underline(line: &str) -> bool {
    line.len() >= 3 && ['=', '-', '~'].into_iter().any(|mark| line.chars().all(|character| character == mark))
}

/// The words of a paragraph's lines, unless they are markup, a notice, a credit or mostly links.
fn prose_of(lines: &[&str]) -> Option<String> {
    let first = lines.first()?;
    let is_link_definition = first.starts_with('[') && first.contains("]: ");
    if is_link_definition
        || [".. ", "|", "[!", "$ ", ":"].iter().any(|start| first.starts_with(start) && !first.starts_with("[!["))
    {
        return None;
    }
    let words = plain_words(&lines.join(" "));
    let outside_links = words.text.len().saturating_sub(words.bytes_in_links);
    let is_menu = words.bytes_in_links > outside_links * 2 || words.text.matches(['|', '·', '•']).count() > 1;
    let lower_case = words.text.to_lowercase();
    let is_credit = ["thanks to", "sponsor"].iter().any(|words| lower_case.contains(words));
    if outside_links < FEWEST_BYTES_OF_PROSE || is_menu || is_credit { None } else { Some(words.text) }
}

struct PlainWords {
    text: String,
    bytes_in_links: usize,
}

/// Takes out images, tags, the targets of links, and the marks of emphasis.
fn plain_words(markup: &str) -> PlainWords {
    let mut text = String::new();
    let mut bytes_in_links = 0;
    // Where in the text each link or image starts that is not closed yet.
    let mut open_links = Vec::new();
    let mut rest = markup;
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        match character {
            '<' => {
                length = rest.find('>').map_or(1, |end| end + 1);
                if rest.starts_with("<a ") {
                    open_links.push(text.len());
                } else if rest.starts_with("</a>") {
                    bytes_in_links += text.len() - open_links.pop().unwrap_or(text.len()).min(text.len());
                } else if rest.starts_with("<br") || rest.starts_with("</p") {
                    text.push(' ');
                }
            }
            '[' => open_links.push(text.len()),
            ']' => {
                length += target_length(&rest[1..]);
                let start = open_links.pop().unwrap_or(text.len()).min(text.len());
                match text.get(..start).and_then(|before| before.strip_suffix('!')) {
                    Some(before_image) => text.truncate(before_image.len()),
                    None => bytes_in_links += text.len() - start,
                }
            }
            '*' | '`' | '#' => {}
            _ => text.push(character),
        }
        rest = &rest[length..];
    }
    let text = text.replace("&nbsp;", " ").replace("&bull;", "•").replace("&middot;", "·").replace("&amp;", "&");
    let words: Vec<&str> = text.split_whitespace().map(|word| word.trim_matches('_')).collect();
    PlainWords { text: words.join(" "), bytes_in_links }
}

/// The length of the `(address)` or `[label]` that a text starts with, if it starts with one.
fn target_length(text: &str) -> usize {
    let closing = match text.bytes().next() {
        Some(b'(') => ')',
        Some(b'[') => ']',
        _ => return 0,
    };
    text.find(closing).map_or(0, |end| end + 1)
}

/// A text without all that lies from an `opening` to the next `closing`.
fn without_spans(text: &str, opening: &str, closing: &str) -> String {
    let mut spans = text.split(opening);
    let mut kept = spans.next().unwrap_or_default().to_owned();
    kept.extend(spans.filter_map(|span| Some(span.split_once(closing)?.1)));
    kept
}
