//! Secrets written in a file. They are found on the JSON tree alone, so that even a broken file's
//! secrets are kept out of every message and excerpt.

mod defaults;
mod embedded;
mod expiry;
mod expression;
pub mod fetched;
mod literal;
mod mask;
mod name;
mod redact;
mod shapes;
#[cfg(test)]
mod tests;
mod url;
mod words;

use adflint_schemas::is_among;
use adflint_syntax::expression::{holds_code, parse};
use adflint_syntax::json::{Json, TextRole};
use adflint_syntax::text::{JoinedText, Span, Text, contains_any};
use bumpalo::Bump;
use defaults::Read;
use literal::Language;
pub use mask::{hidden, mask, mask_lines, with_lookalikes};
pub use redact::{REDACTED, redact, redact_json};
use words::{Sign, is_random, reads_input};

/// Text of a file that must never be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Secret {
    pub span: Span,
    /// The kind of secret, such as "password".
    pub what: &'static str,
    /// False if the text may be harmless. Such text is masked but not reported.
    pub is_certain: bool,
}

impl Secret {
    /// Whether it is only the value of a key such as `businessKey`, which names columns.
    pub fn is_column(&self) -> bool {
        self.what == words::COLUMN
    }

    /// Whether the secret is a password, which unlike a generated key may hold any characters.
    pub fn is_password(&self) -> bool {
        self.what == Sign::PASSWORD.what
    }

    /// Whether the text may well be only the id of a secret.
    pub fn may_be_id(&self) -> bool {
        self.what == words::SECRET_OR_ID
    }
}

/// The keys under which an object holds the value that its own name describes.
const WRAPPERS: [&str; 3] = ["value", "defaultValue", "content"];

/// Notebook outputs that hold images or minified libraries, whose random text would give false
/// alarms.
const RENDERED: [&str; 3] = ["text/html", "application/javascript", "image/png"];

/// The secrets of a JSON file, in its order.
pub fn find(json: Json<'_>) -> Vec<Secret> {
    let (mut found, mut reads) = (Vec::new(), Vec::new());
    let mut searched = 0;
    for (node, role, content) in json.texts() {
        match role {
            _ if node.id() < searched => {}
            TextRole::Key => {
                if let Some(value) = in_member(node, content, &mut found, &mut reads) {
                    searched = value.id() + value.descendants().count() as u32;
                }
            }
            TextRole::String if embedded::may_hold_any(content) => {
                let is_whole = content.starts_with(b"@") && !content.starts_with(b"@{");
                let language = if is_whole { Language::Expression } else { Language::Plain };
                embedded::scan(node.text().unwrap_or_default(), language, &mut found);
            }
            TextRole::String => {}
            TextRole::TemplateExpression => {
                let text = node.template_expression().unwrap_or_default();
                embedded::scan(text, Language::Expression, &mut found);
            }
        }
    }
    defaults::add(json, &reads, &mut found);
    in_order(found)
}

/// The secrets of a file of Python, Scala, SQL or R, in its order. Only literals count.
pub fn find_in_code(text: &str) -> Vec<Secret> {
    let mut found = Vec::new();
    embedded::scan(Text::verbatim(text, 0), Language::Code, &mut found);
    in_order(found)
}

/// Whether the name or the path of a setting says that its value is a secret.
pub fn names_secret(name: &str) -> bool {
    let name = WRAPPERS.iter().fold(name, |name, wrapper| {
        name.strip_suffix(wrapper).and_then(|it| it.strip_suffix(['.', '_'])).unwrap_or(name)
    });
    Sign::of(name).is_some() || name.ends_with("sasUri")
}

/// A quick test for a string under a key. If it says no, [`find`] finds nothing in that member.
pub fn may_be_in(key: &str, text: &str) -> bool {
    Sign::of(key).is_some() || key.starts_with("script") || embedded::may_hold_any(text.as_bytes())
}

/// Whether a span overlaps a secret. Call this before showing any text from a file.
pub fn any_in(secrets: &[Secret], span: Span) -> bool {
    secrets.iter().any(|secret| secret.span.overlaps(span))
}

/// Sorts the secrets, and merges certain ones that overlap.
fn in_order(mut found: Vec<Secret>) -> Vec<Secret> {
    found.sort_by_key(|secret| (!secret.is_certain, secret.span.start));
    found.dedup_by(|later, earlier| {
        let is_same = earlier.span.overlaps(later.span) && earlier.is_certain == later.is_certain;
        if is_same {
            earlier.span.end = earlier.span.end.max(later.span.end);
        }
        is_same
    });
    found.sort_by_key(|secret| secret.span.start);
    found
}

/// Searches one member, whose value may be named by its key or by a sibling member. Returns the
/// value if the search need not descend into it.
#[inline(always)]
fn in_member<'a>(
    key: Json<'a>,
    name: &[u8],
    found: &mut Vec<Secret>,
    reads: &mut Vec<Read>,
) -> Option<Json<'a>> {
    let value = key.value_of_key();
    match name {
        b"cells" if value.elements().any(|cell| cell.get("cell_type").exists()) => {
            value.elements().for_each(|cell| in_cell(cell, found));
            return Some(value);
        }
        b"query" if value.as_str().is_some() && key.parent().key().is("content") => {
            in_cell(value, found);
            return Some(value);
        }
        b"script" | b"scriptLines" => {
            let lines =
                value.descendants().filter(|it| it.as_str().is_some_and(|it| it.contains('(')));
            lines.filter_map(Json::text).for_each(|line| embedded::scan_data_flow(line, found));
        }
        b"type" if value.is("SecureString") => labelled(Sign::SECURE, key.parent(), found),
        // An override names a secret by its path, such as `typeProperties.password.value`.
        b"name" | b"variableName" | b"key"
            if (Sign::may_end(value.bytes()) || value.bytes().ends_with(b".value"))
                && let Some(name) = value.as_str()
                && let Some(sign) = Sign::of(name.strip_suffix(".value").unwrap_or(name)) =>
        {
            let values = key.parent().every("value");
            values.for_each(|value| labelled(sign.weakened(), value, found));
        }
        _ if Sign::may_end(name)
            && let Some(sign) = key.as_str().and_then(Sign::of) =>
        {
            labelled(sign, value, found);
            reads.extend(sign.is_password().then(|| Read::of(value)).flatten());
            return Some(value).filter(|_| sign.is_pointer());
        }
        _ => {}
    }
    None
}

/// Reads all the text of a notebook's cell, or of a script, as code: outputs repeat code too.
fn in_cell(json: Json<'_>, found: &mut Vec<Secret>) {
    if let Some(text) = json.text() {
        return embedded::scan(text, Language::Code, found);
    }
    // A call or a key may run over several lines, each of which is a string of its own.
    let mut lines = JoinedText::default();
    for child in json.values().filter(|it| !RENDERED.iter().any(|key| it.key().is(key))) {
        match child.text().filter(|_| json.is_array()) {
            Some(line) => lines.push_line(line),
            None => in_cell(child, found),
        }
    }
    embedded::scan(lines.as_text(), Language::Code, found);
}

/// Looks at a value whose name suggests a secret: a string, or an object that wraps one.
fn labelled(sign: Sign, value: Json<'_>, found: &mut Vec<Secret>) {
    let Some(text) = value.text().or(value.template_expression()) else {
        let inner = WRAPPERS.into_iter().flat_map(|key| value.every(key));
        return inner.for_each(|inner| labelled(sign, inner, found));
    };
    if value.is_unknown() || is_expression(text) {
        return expression::labelled(sign, text, found);
    }
    let text = if sign.is_password() { text } else { without_scheme(text) };
    found.extend(sign.classify(text.as_str().trim(), text.span()));
}

/// The credential in `Bearer abc…` and the like, without the white space around it.
fn without_scheme(text: Text<'_>) -> Text<'_> {
    let (whole, trimmed) = (text.as_str(), text.as_str().trim());
    let is_scheme =
        |word: &str| word.len() <= 12 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let credential = match trimmed.split_once(' ') {
        Some((word, rest))
            if is_scheme(word) && (is_random(rest, 14) || is_among(word, &["Bearer", "Basic"])) =>
        {
            rest
        }
        _ => trimmed,
    };
    let end = whole.trim_end().len().max(credential.len());
    text.slice(end - credential.len()..end)
}

/// Whether text that starts with `@` is an expression. A password may start so too, but reads no
/// input and has no literal.
fn is_expression(text: Text<'_>) -> bool {
    let string = text.as_str();
    let is_keyword = || {
        contains_any(string, &["null", "true", "false"])
            && parse(text, &Bump::new()).error.is_none()
    };
    let is_template = string.starts_with('[') && string.ends_with(']');
    (holds_code(string) || is_template)
        && (reads_input(string)
            || string.starts_with("@'") && string.ends_with('\'')
            || is_keyword())
}
