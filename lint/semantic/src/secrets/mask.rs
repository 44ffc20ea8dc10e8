//! Masks secrets in the lines that are shown. Masking reports nothing, so it errs towards hiding.

use std::ops::Range;

use adflint_schemas::is_among;
use adflint_syntax::json::{Dialect, Tree};
use adflint_syntax::text::{Span, Text};
use aho_corasick::{AhoCorasick, MatchKind};

use super::literal::{Language, line_end};
use super::shapes::is_base64;
use super::words::{Sign, is_random, reads_input};
use super::{Secret, WRAPPERS, embedded, find, find_in_code};

/// Words that precede a password in a command line or in SQL.
const ANNOUNCERS: [&str; 2] = ["-password ", "identified by "];
/// How far a `value` may be from the name that makes it a secret, in a broken file.
const MAX_LABEL_DISTANCE: usize = 400;
/// A shorter secret is too likely to occur by chance to be hidden wherever it stands.
const MIN_COPY_BYTES: usize = 4;

/// The text of a JSON or source file with each byte of each secret replaced, so that all offsets
/// and lines stay as they are.
pub fn mask(source: &str) -> String {
    mask_lines(source, None, &[], std::iter::once(0..source.len()))
}

/// As [`mask`], where only these lines of the text will be shown. `found` is what [`find`] gave for
/// the same text, if that is sound JSON. `known` has texts that another file shows to be secret.
pub fn mask_lines(
    source: &str,
    found: Option<&[Secret]>,
    known: &[String],
    lines: impl IntoIterator<Item = Range<usize>>,
) -> String {
    let mut masked = String::with_capacity(source.len());
    for Secret { span, .. } in hidden_with(source, found, known, lines) {
        masked.push_str(&source[masked.len()..span.range().start]);
        let star = |byte: u8| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { '*' };
        masked.extend(source[span.range()].bytes().map(star));
    }
    masked.push_str(&source[masked.len()..]);
    masked
}

/// All that must be hidden if these pieces of a file are shown, in order and without overlaps.
pub fn hidden(source: &str, lines: impl IntoIterator<Item = Range<usize>>) -> Vec<Secret> {
    hidden_with(source, None, &[], lines)
}

fn hidden_with(
    source: &str,
    found: Option<&[Secret]>,
    known: &[String],
    lines: impl IntoIterator<Item = Range<usize>>,
) -> Vec<Secret> {
    let (mut secrets, is_sound) = found.map(|it| (it.to_vec(), true)).unwrap_or_else(|| {
        let tree = Tree::parse(source, Dialect::Strict);
        (find(tree.root()), tree.errors().is_empty())
    });
    let mut hidden: Vec<_> = secrets.iter().map(|it| it.span.range()).collect();
    if !is_sound {
        let in_code = find_in_code(source);
        hidden = in_broken_file(source, hidden, in_code.clone());
        secrets.extend(in_code);
    }
    let search = finder(known);
    hidden.extend(search.iter().flat_map(|it| it.find_iter(source)).map(|it| it.range()));
    widened(source, &secrets, hidden, lines)
}

/// The `secrets` of a valid file and whatever else looks like one in these pieces of it, in order
/// and without overlaps.
pub fn with_lookalikes(
    source: &str,
    secrets: &[Secret],
    pieces: impl IntoIterator<Item = Range<usize>>,
) -> Vec<Secret> {
    widened(source, secrets, secrets.iter().map(|it| it.span.range()).collect(), pieces)
}

/// Searches for all the texts at once. `None` if there are none.
fn finder(texts: &[impl AsRef<[u8]>]) -> Option<AhoCorasick> {
    texts.first()?;
    AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(texts).ok()
}

fn widened(
    source: &str,
    secrets: &[Secret],
    mut hidden: Vec<Range<usize>>,
    lines: impl IntoIterator<Item = Range<usize>>,
) -> Vec<Secret> {
    let values = secrets.iter().filter(|it| it.is_certain).map(|it| &source[it.span.range()]);
    let values = Vec::from_iter(values.filter(|it| it.len() >= MIN_COPY_BYTES));
    // A secret may stand again where nothing marks it as one, as in a comment.
    let copies = finder(&values);
    for line in lines {
        let text = &source[line.clone()];
        let copies = copies.iter().flat_map(|it| it.find_iter(text)).map(|it| it.range());
        let words = random_words(text).chain(announced(text)).chain(copies);
        hidden.extend(words.map(|word| line.start + word.start..line.start + word.end));
    }
    hidden.sort_unstable_by_key(|range| range.start);
    let mut merged = Vec::<Secret>::new();
    for range in hidden {
        let span = Span::from(
            source.floor_char_boundary(range.start)
                ..source.ceil_char_boundary(range.end.max(range.start)),
        );
        match merged.last_mut().filter(|last| span.start <= last.span.end) {
            Some(last) => last.span.end = last.span.end.max(span.end),
            None => merged.extend((span.start < span.end).then_some(Secret {
                span,
                what: "secret",
                is_certain: false,
            })),
        }
    }
    merged
}

/// Adds what the parser passed over, such as a comment, one side of a conflict or source code.
/// A quote in a secret may be what broke the file, so each secret is taken to fill its line.
fn in_broken_file(
    source: &str,
    mut hidden: Vec<Range<usize>>,
    mut secrets: Vec<Secret>,
) -> Vec<Range<usize>> {
    embedded::scan(Text::verbatim(source, 0), Language::Broken, &mut secrets);
    hidden.extend(secrets.iter().map(|it| it.span.range()).chain(unparsed_values(source)));
    hidden.extend(override_values(source));
    hidden.sort_unstable_by_key(|range| range.end);
    let mut end = 0;
    for range in &mut hidden {
        if range.end > end {
            end = line_end(source, range.end);
        }
        // Closing punctuation is kept, because a syntax error often points at it.
        let rest = source.get(range.start..end).unwrap_or_default();
        let closers = rest.bytes().rev().take(3).take_while(|it| b"\"',}".contains(it)).count();
        range.end = end - closers;
    }
    hidden
}

/// The starts of values that are separated from their secret's name by an object or a data flow
/// type.
fn unparsed_values(source: &str) -> Vec<Range<usize>> {
    let (mut labels, mut values, mut end) = (Vec::new(), Vec::new(), 0);
    for word in source.as_bytes().split(|it| !it.is_ascii_alphanumeric() && !b"_-".contains(it)) {
        let start = end;
        end += word.len() + 1;
        let Some(word) = source.get(start..end - 1).filter(|it| !it.is_empty()) else { continue };
        let rest = source[end - 1..].trim_start_matches(['"', '\'', ' ']);
        if is_among(word, &["SecureString"]) || Sign::of(word).is_some() {
            labels.push(start);
            values.extend(
                rest.strip_prefix("as string").filter(|it| it.trim_start().starts_with('(')),
            );
        } else if is_among(word, &WRAPPERS) {
            values.push(rest.trim_start_matches([':', ' ']));
        }
    }
    let is_labelled = |at: &usize| {
        let next = labels.partition_point(|label| label + MAX_LABEL_DISTANCE < *at);
        labels.get(next).is_some_and(|label| *label < at + MAX_LABEL_DISTANCE)
    };
    let is_literal = |value: &&str| {
        let head = &value[..value.floor_char_boundary(40)];
        !(head.starts_with("\"@") && reads_input(head)
            || head.starts_with("{\n")
            || head.starts_with("{\r"))
    };
    let starts = values.into_iter().filter(is_literal).map(|it| it.strip_prefix('"').unwrap_or(it));
    starts.map(|it| source.len() - it.len()).filter(is_labelled).map(|at| at..at).collect()
}

/// The starts of the values of secrets in override files: after `-name ` in a release pipeline, and
/// after `path,` in a row of CSV.
fn override_values(source: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    source.split_inclusive([' ', '\t', ',', ';', '\n']).filter_map(move |written| {
        end += written.len();
        let word = written.trim_end_matches([' ', '\t', ',', ';']).trim_matches(['"', '\'']);
        let is_name = word.starts_with('-') || word.contains('.');
        (is_name && super::names_secret(word)).then_some(end..end)
    })
}

/// Keys and tokens, whatever stands around them.
fn random_words(source: &str) -> impl Iterator<Item = Range<usize>> {
    let words = |is_inside: fn(char) -> bool, min_length: usize| {
        let mut end = 0;
        source.as_bytes().split(move |byte| !is_inside(char::from(*byte))).filter_map(move |word| {
            let range = end..end + word.len();
            end = range.end + 1;
            let has_digits = || word.iter().filter(|byte| byte.is_ascii_digit()).count() > 2;
            (word.len() >= min_length && has_digits() && is_random(&source[range.clone()], 0))
                .then_some(range)
        })
    };
    words(|it| it.is_ascii_alphanumeric(), 20).chain(words(is_base64, 40))
}

/// The rest of each line after one of the [`ANNOUNCERS`], since a password may hold any characters.
fn announced(source: &str) -> Vec<Range<usize>> {
    let (lower, mut found) = (source.to_ascii_lowercase(), Vec::<Range<usize>>::new());
    for announcer in ANNOUNCERS {
        let mut end = 0;
        for start in lower.match_indices(announcer).map(|(at, _)| at + announcer.len()) {
            let head = &source[start..source.floor_char_boundary(start + 40)];
            let is_input = head.trim_start_matches(['\\', '"', '\'']).starts_with(['@', ','])
                && reads_input(head);
            if start >= end && !is_input {
                end = line_end(source, start);
                found.push(start..end);
            }
        }
    }
    found
}
