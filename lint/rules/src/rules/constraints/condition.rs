//! Decides a constraint's conditions. `None` is unknown, and never leads to a finding.

use std::borrow::Cow;
use std::sync::OnceLock;

use adflint_schemas::constraints::{
    Comparison, Condition, PATTERNS, PathStep, Piece, Template, Test,
};
use adflint_schemas::same_word;
use adflint_semantic::index::Setting;
use adflint_syntax::json::JsonKind;
use adflint_syntax::partial::{PartialText, Segment};
use adflint_syntax::script::{Expr, ExprKind};
use adflint_syntax::text::{NameMap, contains_any, contains_byte};
use regex::Regex;

use super::cursor::{Cursor, Node, Start};
use super::path::{Content, Target, plain_text};

/// The values of earlier items, each with its latest spelling.
pub(super) type Seen<'a> = NameMap<&'a str, Option<&'a str>>;

/// Room for most column mappings, since a table that grows hashes its keys again.
const USUAL_ITEMS: usize = 100;

/// Each pattern is compiled when a value first reaches it.
pub(super) fn pattern(position: usize) -> &'static Regex {
    static COMPILED: [OnceLock<Regex>; PATTERNS.len()] =
        [const { OnceLock::new() }; PATTERNS.len()];
    COMPILED[position].get_or_init(|| Regex::new(PATTERNS[position]).expect("a test compiles each"))
}

/// True if one answer is, and false only if all are.
fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for answer in answers {
        match answer {
            Some(true) => return answer,
            Some(false) => {}
            None => result = None,
        }
    }
    result
}

fn not(answer: Option<bool>) -> Option<bool> {
    answer.map(|it| !it)
}

impl<'s, 'a> Target<'s, 'a> {
    pub fn holds(&self, condition: &Condition, seen: &mut Seen<'a>) -> Option<bool> {
        match condition {
            Condition::All(parts) => not(any(parts.iter().map(|it| not(self.holds(it, seen))))),
            Condition::Any(parts) => any(parts.iter().map(|it| self.holds(it, seen))),
            Condition::Not(inner) => not(self.holds(inner, seen)),
            Condition::Test(path, test) => self.passes_along(self.start(), path, test, seen),
        }
    }

    #[inline]
    fn passes_along(
        &self,
        from: Start<'_, 'a>,
        path: &[PathStep],
        test: &Test,
        seen: &mut Seen<'a>,
    ) -> Option<bool> {
        // Only an expression has a result.
        if let ([path @ .., PathStep::Result], Test::Set) = (path, test)
            && let Some(json) = self.written(from, path)
            && let is_plain = plain_text(json).is_some()
            && (is_plain || self.analysis().site_of(json).is_some())
        {
            return Some(!is_plain);
        }
        match self.written(from, path) {
            Some(json) if !json.exists() => Some(false),
            Some(json)
                if matches!(test, Test::Set)
                    && let Some(answer) = is_plainly_set(self.analysis().setting(json)) =>
            {
                Some(answer)
            }
            Some(json) if let Some(text) = plain_text(json) => self.text_passes(text, test, seen),
            _ => self.passes_after_following(from, path, test, seen),
        }
    }

    #[inline(never)]
    fn passes_after_following(
        &self,
        from: Start<'_, 'a>,
        path: &[PathStep],
        test: &Test,
        seen: &mut Seen<'a>,
    ) -> Option<bool> {
        let [_, from] = self.key_and_value(from);
        let Some(split) = path.iter().position(|it| matches!(it, PathStep::Any)) else {
            return self.passes(self.follow(from, path), test, seen);
        };
        let (at, rest) = (&self.follow(from, &path[..split]), &path[split + 1..]);
        let items = at.items()?;
        any(items.map(|it| self.passes_along(Start { at, item: Some(&it) }, rest, test, seen)))
    }

    fn passes(&self, at: Cursor<'s, 'a>, test: &Test, seen: &mut Seen<'a>) -> Option<bool> {
        match (test, at.node) {
            (_, Node::Absent) => return Some(false),
            (Test::Set, _) => return self.is_set(at),
            (Test::ReadsColumn, Node::Expr(expr)) => return Some(expr.any(&mut is_column)),
            _ => {}
        }
        match (test, self.content(at)) {
            (_, Content::Known(text)) => self.text_passes(text, test, seen),
            (Test::Compare(how, operands), Content::Partial(text)) => {
                any(operands.iter().map(|it| compare_partial(*how, text, &self.operand(it)?)))
            }
            _ => None,
        }
    }

    fn text_passes(&self, text: &'a str, test: &Test, seen: &mut Seen<'a>) -> Option<bool> {
        match test {
            Test::Set => Some(!text.is_empty()),
            Test::Compare(how, operands) => any(operands.iter().map(|it| match it {
                [Piece::Text(operand)] => compare(*how, text, operand),
                _ => compare(*how, text, &self.operand(it)?),
            })),
            Test::Matches(position) => Some(pattern(*position).is_match(text)),
            Test::Repeats | Test::RepeatsInOtherCase => {
                if seen.is_empty() {
                    *seen = Seen::with_capacity(USUAL_ITEMS);
                }
                let earlier = seen.get_or_insert(text, None).replace(text);
                Some(earlier.is_some_and(|it| matches!(test, Test::Repeats) || it != text))
            }
            Test::ReadsColumn => None,
        }
    }

    fn is_set(&self, at: Cursor<'s, 'a>) -> Option<bool> {
        match at.node {
            Node::Setting(it) if let Some(answer) = is_plainly_set(it) => Some(answer),
            Node::Expr(Expr { kind: ExprKind::List(items), .. }) => Some(!items.is_empty()),
            node => match self.content(at) {
                Content::Known(text) => Some(!text.is_empty()),
                // A shared dataset is often passed an empty text for a setting that does not apply.
                Content::Partial(text) if at.access.is_some() => {
                    known_parts(text).next().map(|_| true)
                }
                Content::Partial(_) => Some(true),
                _ => match node {
                    Node::Setting(it) => it.text().map(|_| true),
                    _ => matches!(node, Node::Expr(_)).then_some(true),
                },
            },
        }
    }

    fn operand(&self, template: Template) -> Option<Cow<'a, str>> {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => Some(*text),
            Piece::Value(path)
                if let Some(text) = self.written(self.start(), path).and_then(plain_text) =>
            {
                Some(text)
            }
            Piece::Value(path) => match self.content(self.follow(self.root, path)) {
                Content::Known(text) => Some(text),
                _ => None,
            },
        };
        match template {
            [only] => text(only).map(Cow::Borrowed),
            _ => template.iter().map(text).collect::<Option<String>>().map(Cow::Owned),
        }
    }

    pub fn message(&self, template: Template) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => text.to_string(),
            Piece::Value([PathStep::Subject]) => self.title.to_string(),
            Piece::Value(path) => match self.content(self.follow(self.root, path)) {
                Content::Known(text) => text.into(),
                Content::Partial(text) => text.to_string(),
                Content::Unknown | Content::Absent => "…".into(),
            },
        };
        template.iter().map(text).collect()
    }
}

/// Whether a value is present and not empty. `None` if that takes an evaluation.
#[inline(always)]
fn is_plainly_set(setting: Setting<'_>) -> Option<bool> {
    match setting.kind() {
        JsonKind::Object => Some(true),
        JsonKind::Array => Some(setting.has_children()),
        // Plain text is set even if it is a placeholder, so none is looked for.
        _ => setting
            .text()
            .map(|it| it.as_str())
            .filter(|it| !contains_byte(it, b"@"))
            .map(|it| !it.is_empty()),
    }
}

fn is_column(expr: &Expr<'_>) -> bool {
    matches!(expr.kind, ExprKind::Column { .. })
        && !["true", "false", "null"].iter().any(|word| expr.is_word(word))
}

fn known_parts(text: PartialText<'_>) -> impl Iterator<Item = &str> {
    text.segments().filter_map(|segment| match segment {
        Segment::Known(text) => Some(text),
        Segment::Hole(_) => None,
    })
}

#[inline(always)]
fn compare(how: Comparison, text: &str, operand: &str) -> Option<bool> {
    let (bytes, length) = (text.as_bytes(), operand.len());
    let is_operand = |part: &[u8]| part.eq_ignore_ascii_case(operand.as_bytes());
    let number = |text: &str| text.parse::<f64>().ok();
    Some(match how {
        Comparison::Is => same_word(text, operand),
        Comparison::Starts => bytes.get(..length).is_some_and(is_operand),
        Comparison::Ends => is_operand(&bytes[bytes.len().saturating_sub(length)..]),
        Comparison::Contains
            if let [sign] = operand.as_bytes()
                && !sign.is_ascii_alphabetic() =>
        {
            contains_byte(text, &[*sign])
        }
        Comparison::Contains => length == 0 || contains_any(text, &[operand]),
        Comparison::Below => number(text)? < number(operand)?,
        Comparison::Above => number(text)? > number(operand)?,
        Comparison::Longer => text.chars().count() > operand.parse().ok()?,
    })
}

/// Decides from the known parts of a text, where they are enough.
fn compare_partial(how: Comparison, text: PartialText<'_>, operand: &str) -> Option<bool> {
    let end = match how {
        Comparison::Starts => text.known_prefix(),
        Comparison::Ends => &text.masked()[text.holes().last()?.0 + 1..],
        Comparison::Contains => {
            return known_parts(text).find_map(|it| compare(how, it, operand).filter(|it| *it));
        }
        _ => return None,
    };
    compare(how, end, operand).filter(|_| end.len() >= operand.len())
}
