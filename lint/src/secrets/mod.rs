//! Secrets written in a file. They are found on the JSON tree alone, so that even a broken file's
//! secrets are kept out of every message and excerpt.

mod embedded;
pub mod fetched;
mod mask;
#[cfg(test)]
mod tests;
mod words;

use adflint_schemas::is_among;
use bumpalo::Bump;

use crate::syntax::expression::{holds_code, parse};
use crate::syntax::json::{Json, JsonKind};
use crate::text::{Span, Text};
pub use mask::{mask, mask_lines};
use words::{Sign, is_placeholder, is_random};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Secret {
    pub span: Span,
    /// What it is, such as "password".
    pub what: &'static str,
    /// False if it may be harmless, so that it is hidden but not reported.
    pub is_certain: bool,
}

/// In the order of the file.
pub fn find(json: Json<'_>) -> Vec<Secret> {
    let mut found = Vec::new();
    for node in json.descendants() {
        match node.kind() {
            JsonKind::String if node.is_key() => named(node, &mut found),
            JsonKind::String if node.as_str().is_some_and(embedded::may_hold_any) => {
                node.text().into_iter().for_each(|text| embedded::scan(text, &mut found))
            }
            JsonKind::Unknown => node
                .template_expression()
                .into_iter()
                .for_each(|text| embedded::scan(text, &mut found)),
            _ => {}
        }
    }
    found.sort_by_key(|secret| {
        (secret.span.start, !secret.is_certain, std::cmp::Reverse(secret.span.end))
    });
    found.dedup_by(|later, earlier| {
        earlier.span.covers(later.span) && earlier.is_certain >= later.is_certain
    });
    found
}

/// Ask before showing any text from a file.
pub fn any_in(secrets: &[Secret], span: Span) -> bool {
    secrets.iter().any(|secret| secret.span.overlaps(span))
}

/// What names a value may be its key, or a member beside it.
#[inline]
fn named(key: Json<'_>, found: &mut Vec<Secret>) {
    let value = key.tree().node(key.id() + 1);
    match key.as_str().unwrap_or_default() {
        "type" if value.is("SecureString") => labelled(Sign::SECURE, key.parent(), found),
        "name" | "variableName" | "key" if let Some(sign) = value.as_str().and_then(Sign::of) => {
            labelled(sign.weakened(), key.parent().get("value"), found);
        }
        name if let Some(sign) = Sign::of(name) => labelled(sign, value, found),
        _ => {}
    }
}

/// Looks at a value whose name suggests a secret: a string, or an object that wraps one.
fn labelled(sign: Sign, value: Json<'_>, found: &mut Vec<Secret>) {
    let inner =
        ["value", "defaultValue", "content"].into_iter().find_map(|key| value.get(key).present());
    let Some(text) = value.text() else {
        inner.into_iter().for_each(|inner| labelled(sign, inner, found));
        return;
    };
    let text = without_scheme(text);
    if !is_placeholder(text.as_str()) && !is_expression(text) {
        found.push(Secret {
            span: text.span(),
            what: sign.what,
            is_certain: sign.fits(text.as_str()),
        });
    }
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

/// A password may happen to start with `@`, but then it calls no function.
fn is_expression(text: Text<'_>) -> bool {
    let calls = |(name, _): (&str, &str)| {
        !is_random(name, 14)
            || name.contains(['.', '{'])
            || !name.contains(|it: char| it.is_ascii_digit())
    };
    let is_code = || {
        text.as_str().split_once('(').is_some_and(calls)
            || parse(text, &Bump::new()).error.is_none()
    };
    holds_code(text.as_str()) && is_code()
}
