//! Hiding secrets in the lines that are shown. This errs towards hiding, as nothing is reported.

use std::ops::Range;

use super::words::{Sign, is_random};
use super::{embedded, find};
use crate::syntax::json::{Dialect, Tree};
use crate::text::Text;

/// Words that the next word of a command line or of SQL is a password after.
const ANNOUNCERS: [&str; 2] = ["-password ", "identified by "];

/// A file's text with each byte of each secret replaced, so that all offsets stay as they are.
pub fn mask(source: &str) -> String {
    mask_lines(source, std::iter::once(0..source.len()))
}

/// As [`mask`], where only these lines of the text will be shown.
pub fn mask_lines(source: &str, lines: impl IntoIterator<Item = Range<usize>>) -> String {
    let tree = Tree::parse(source, Dialect::Strict);
    let mut secrets = find(tree.root());
    // What the parser passed over, such as a comment or one side of a conflict, is shown too.
    if !tree.errors().is_empty() {
        embedded::scan(Text::verbatim(source, 0), &mut secrets);
    }
    let broken = tree.errors().iter().filter_map(|it| secret_line(source, it.span.start as usize));
    let found = secrets.iter().map(|secret| secret.span.range());
    let words = lines.into_iter().flat_map(|line| {
        let text = &source[line.clone()];
        let words = random_words(text).chain(announced(text));
        words.map(move |word| line.start + word.start..line.start + word.end)
    });
    let mut masked = source.to_owned();
    for range in found.chain(broken).chain(words) {
        if masked.get(range.clone()).is_some() {
            masked.replace_range(range.clone(), &"*".repeat(range.len()));
        }
    }
    masked
}

/// All after the key, if the line around `offset` starts with the key of a secret.
fn secret_line(source: &str, offset: usize) -> Option<Range<usize>> {
    /// Keeps a file on one line cheap.
    const REACH: usize = 1000;
    let from = source.floor_char_boundary(offset.saturating_sub(REACH));
    let start = from + source.get(from..offset)?.rfind('\n')? + 1;
    let line = source[start..].lines().next()?;
    let (key, rest) = line.trim_start().strip_prefix('"')?.split_once('"')?;
    let value = rest.trim_start_matches([':', ' ']);
    let is_secret = Sign::of(key).is_some() && !value.starts_with(['{', '[']);
    is_secret.then(|| start + line.len() - value.len()..start + line.len())
}

/// Keys and tokens, whatever stands around them.
fn random_words(source: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    source.as_bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter_map(move |word| {
        let range = end..end + word.len();
        end = range.end + 1;
        let has_digits = || word.iter().filter(|byte| byte.is_ascii_digit()).count() > 2;
        (word.len() >= 20 && has_digits() && is_random(&source[range.clone()], 20)).then_some(range)
    })
}

fn announced(source: &str) -> Vec<Range<usize>> {
    let lower = source.to_ascii_lowercase();
    let ends =
        ANNOUNCERS.iter().flat_map(|it| lower.match_indices(it).map(|(at, _)| at + it.len()));
    let word = |end: usize| {
        let rest = source[end..].trim_start_matches(['\\', '"', '\'']);
        let length = rest.find([' ', '\\', '"', '\'', '\n']).unwrap_or(rest.len());
        let start = source.len() - rest.len();
        (!rest.starts_with(['@', ','])).then_some(start..start + length)
    };
    ends.filter_map(word).collect()
}
