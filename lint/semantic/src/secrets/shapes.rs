//! Secrets that are recognised by their format alone, without a name.

use std::ops::Range;
use std::sync::LazyLock;

use adflint_syntax::text::{Text, contains_any};
use aho_corasick::AhoCorasick;
use memchr::memmem::Finder;

use super::Secret;
use super::literal::{Language, MAX_SECRET_BYTES, until};
use super::words::is_random;

const TOKEN_PREFIXES: [&str; 6] = ["dapi", "eyJ", "ghp_", "github_pat_", "xoxb-", "sk-"];
const MIN_TOKEN_BYTES: usize = 32;
const PEM_HEADER: &str = "PRIVATE KEY-----";
/// The fifth and sixth characters of a Microsoft Entra client secret.
const ENTRA_MARK: &str = "Q~";
/// The padding of a storage account's key.
const PADDING: &str = "==";

static MARKS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let marks = TOKEN_PREFIXES.iter().chain(&[PEM_HEADER, ENTRA_MARK, PADDING]);
    AhoCorasick::new(marks).expect("a few short patterns fit")
});

/// A prefilter for strings that contain no `=`, `:` or `>`.
#[inline]
pub(super) fn may_be_one(string: &[u8]) -> bool {
    string.len() >= MIN_TOKEN_BYTES && (has_prefix(string) || is_entra(string) || has_pem(string))
}

fn has_prefix(word: &[u8]) -> bool {
    TOKEN_PREFIXES.iter().any(|it| word.starts_with(it.as_bytes()))
}

fn is_entra(word: &[u8]) -> bool {
    matches!(word, [_, _, _, b'7' | b'8', b'Q', b'~', rest @ ..] if (31..=34).contains(&rest.len()))
}

fn has_pem(string: &[u8]) -> bool {
    static HEADER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(PEM_HEADER));
    string.len() > 80 && HEADER.find(string).is_some()
}

/// Whether a word is a JWT. A self-hosted runtime's credential pointer starts alike, but has no
/// dots.
fn is_token(word: &str) -> bool {
    let is_whole = !word.starts_with("eyJ") || word.matches('.').count() == 2;
    word.len() >= MIN_TOKEN_BYTES
        && is_whole
        && (is_entra(word.as_bytes())
            || has_prefix(word.as_bytes()) && is_random(word, MIN_TOKEN_BYTES))
}

pub(super) fn scan(text: Text<'_>, language: Language, found: &mut Vec<Secret>) {
    let string = text.as_str();
    let is_code = matches!(language, Language::Code | Language::Broken);
    let mut push =
        |range, what| found.push(Secret { span: text.span_of(range), what, is_certain: true });
    if !is_code && is_token(string) {
        push(0..string.len(), "token");
    }
    if !is_code && !has_pem(string.as_bytes()) {
        return;
    }
    let mut scanned = 0;
    for mark in MARKS.find_iter(string) {
        let secret = match &string[mark.range()] {
            _ if mark.start() < scanned => None,
            PEM_HEADER => pem_body(string, mark.range()).map(|body| (body, "private key")),
            PADDING => storage_key(string, mark.end()).map(|range| (range, "key")),
            ENTRA_MARK => word_at(string, mark.start().saturating_sub(4), &mut scanned),
            _ => word_at(string, mark.start(), &mut scanned),
        };
        if let Some((range, what)) = secret {
            scanned = range.end;
            push(range, what);
        }
    }
}

/// The token that starts at `start`, unless that is inside a word or inside encoded data.
fn word_at(
    string: &str,
    start: usize,
    scanned: &mut usize,
) -> Option<(Range<usize>, &'static str)> {
    let is_in_token = |it: char| it.is_ascii_alphanumeric() || "-_.~".contains(it);
    let before = string.get(..start)?;
    if !before.is_empty() && !before.ends_with(['"', '\'', ' ', '=', '\n']) {
        return None;
    }
    let word = until(string, start, |it| !is_in_token(it));
    *scanned = word.end;
    let is_whole = !string[word.end..].starts_with(['+', '/']);
    (is_whole && is_token(&string[word.clone()])).then_some((word, "token"))
}

/// From the header up to the footer or, if that is missing, as far as a key can reach.
fn pem_body(string: &str, header: Range<usize>) -> Option<Range<usize>> {
    let outside =
        string[..header.start].trim_end_matches(|it: char| it.is_ascii_uppercase() || it == ' ');
    let rest = string[header.end..].trim_start();
    let start = string.len() - rest.len();
    let rest = &rest[..rest.floor_char_boundary(MAX_SECRET_BYTES)];
    let body = rest[..rest.find("-----").unwrap_or(rest.len())].trim_end();
    // Code that only adds or strips the header has no line of base64 soon after it.
    let mut lines = body[..body.floor_char_boundary(300)].split(|it| !is_base64(it));
    let is_key = string[outside.len()..].starts_with("BEGIN") && lines.any(|line| line.len() >= 60);
    is_key.then_some(start..start + body.len())
}

/// A literal of 64 bytes in base64 that ends at `end`. A hash looks alike, so "key" must be near.
fn storage_key(string: &str, end: usize) -> Option<Range<usize>> {
    let start = end.checked_sub(88)?;
    let before = string.get(..start).filter(|it| it.ends_with(['"', '\'']))?;
    let key = &string[start..end - PADDING.len()];
    let near = &before[before.floor_char_boundary(start.saturating_sub(200))..];
    (key.chars().all(is_base64) && is_random(key, 0) && contains_any(near, &["key"]))
        .then_some(start..end)
}

pub(super) fn is_base64(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '+' || character == '/'
}
