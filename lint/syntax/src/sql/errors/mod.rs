//! Syntax errors that a few tokens prove. Each check looks for one known mistake, so SQL that the
//! reader does not understand passes. A hole is never taken for a keyword, nor for nothing.

mod adjacent;
mod delimiters;
mod lists;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

use super::Keyword::{self, As, Close, Comma, Dot, Open, Plain, Semicolon};
use super::{Dialect, Sql, Token, TokenKind};
use crate::text::contains_any;

/// Later mistakes in one text are not reported.
const MAX_SLIPS: usize = 10;

/// A syntax error in SQL.
#[derive(Clone, Debug)]
pub struct SqlError {
    /// The wrong characters, as offsets of [`Sql::text`].
    pub range: Range<usize>,
    pub message: String,
    /// What to do about it, unless there is a correction.
    pub help: &'static str,
    /// What was probably meant in their place.
    pub correction: Option<&'static str>,
    /// False if some database, or some value of a hole, would make the text valid.
    pub is_certain: bool,
}

impl SqlError {
    fn at(token: &Token<'_>, message: impl Into<String>) -> Self {
        Self::over(token.range(), message)
    }

    fn over(range: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            range,
            message: message.into(),
            help: "add what is missing",
            correction: None,
            is_certain: true,
        }
    }

    fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    fn certain_if(self, is_certain: bool) -> Self {
        Self { is_certain, ..self }
    }
}

impl Sql<'_> {
    /// The syntax errors, in order. A wrong quote or parenthesis hides the others, which may follow from it.
    pub fn errors(&self) -> Vec<SqlError> {
        let mut errors = match delimiters::check(self) {
            Ok(()) => local_mistakes(self),
            Err(error) => Vec::from_iter(error),
        };
        if !errors.is_empty() && self.is_unfinished() {
            errors.clear();
        }
        errors.iter_mut().for_each(|it| it.is_certain &= self.dialect != Dialect::Generic);
        errors
    }

    /// Whether the text holds something that was meant to be replaced before the database sees it: a
    /// placeholder such as `${name}` or `<name>`, or a pipeline expression that lacks its braces.
    pub(super) fn is_unfinished(&self) -> bool {
        const UNEVALUATED: [&str; 6] =
            ["@pipeline(", "@activity(", "@variables(", "@item(", "@concat(", "@{"];
        let is_placeholder = |(index, token): (usize, &Token<'_>)| match &self.tokens[index + 1..] {
            _ if token.is("{") => true,
            [next, ..] if token.is("$") => next.keyword == Open,
            [next, rest @ ..]
                if token.is("<") && next.kind == TokenKind::Word && token.touches(next) =>
            {
                let mut pairs = std::iter::once(next).chain(rest).zip(rest).take(8);
                pairs.any(|(word, sign)| sign.is(">") && word.is_name() && word.touches(sign))
            }
            _ => false,
        };
        contains_any(self.text.masked(), &UNEVALUATED)
            || self.tokens.iter().enumerate().any(is_placeholder)
    }
}

/// Whether no check is about a token between these keywords. That holds for most of a list.
#[inline(always)]
fn is_in_order(before: Keyword, token: &Token<'_>, next: Keyword) -> bool {
    match token.keyword {
        Plain => {
            token.kind == TokenKind::Word
                && (next == Dot
                    || matches!(before, Dot | Comma | As | Open)
                        && matches!(next, Comma | As | Close))
        }
        Comma => next == Plain && !adjacent::starts_list(before),
        As => next == Plain,
        keyword => matches!(keyword, Dot | Open | Close | Semicolon),
    }
}

/// At most one mistake for each stretch between commas and clauses, since one mistake can trip several checks.
///
/// This loop is hot. Each `check` is inlined and only picks a test, and the tests stay out of line.
fn local_mistakes(sql: &Sql<'_>) -> Vec<SqlError> {
    let mut errors = Vec::new();
    let mut is_recovering = false;
    let (tokens, mut previous) = (&*sql.tokens, Semicolon);
    for (index, token) in tokens.iter().enumerate() {
        let before = std::mem::replace(&mut previous, token.keyword);
        if is_recovering {
            is_recovering =
                !matches!(token.keyword, Comma | Semicolon) && !token.keyword.starts_clause();
            continue;
        }
        if is_in_order(before, token, tokens.get(index + 1).map_or(Semicolon, |it| it.keyword)) {
            continue;
        }
        let error = match token.keyword {
            Plain => words::check(sql, index),
            _ => adjacent::check(sql, index),
        };
        if let Some(error) = error {
            errors.push(error);
            is_recovering = true;
        } else {
            lists::check(sql, index, &mut errors);
        }
        if errors.len() >= MAX_SLIPS {
            break;
        }
    }
    errors.sort_by_key(|it| it.range.start);
    errors.dedup_by_key(|it| it.range.start);
    errors.truncate(MAX_SLIPS);
    errors
}
