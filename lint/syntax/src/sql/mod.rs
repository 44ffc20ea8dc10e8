//! The reader of SQL. A lexer that never fails turns [`PartialText`] into tokens, and most questions
//! are answered from those. `sqlparser` is asked only for the structure of a query. It refuses much
//! valid SQL, so a failure to parse means "unknown", and is never evidence of a mistake.

mod assembled;
mod clauses;
mod column_flows;
mod cursor;
mod effects;
mod errors;
mod execute;
mod keyword;
mod lexer;
mod names;
mod parser;
mod procedure;
mod removals;
mod results;
mod select;
mod statements;
mod table;
#[cfg(test)]
mod tests;

pub use assembled::Piece;
use std::ops::{Deref, Range};

use bumpalo::Bump;
pub use clauses::Clause;
pub use column_flows::ColumnFlow;
pub use cursor::{Cursor, outermost};
pub use effects::Effects;
pub use errors::SqlError;
pub use execute::Execution;
pub use keyword::Keyword;
use lexer::without_comments;
pub use lexer::{Token, TokenKind, tokenize};
pub use names::UnknownQualifier;
pub use procedure::{ProcedureDefinition, ProcedureParameter, may_define_procedure};
pub use removals::{Removal, RemovalKind};
pub use results::Results;
pub use select::{Column, SelectList};
pub use table::TableName;

use crate::partial::PartialText;
use crate::text::Span;

/// Few real queries have shorter tokens on average.
const BYTES_PER_TOKEN: usize = 4;

/// The database whose rules for quotes, comments and aliases apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    TSql,
    Snowflake,
    PostgreSql,
    MySql,
    Oracle,
    /// Another or an unknown database. Accepts the quotes of both T-SQL and PostgreSQL.
    Generic,
}

/// A tokenized batch of SQL statements.
#[derive(Clone, Debug)]
pub struct Sql<'a> {
    pub text: PartialText<'a>,
    pub dialect: Dialect,
    /// All tokens but comments, which [`tokenize`] also gives.
    pub tokens: Tokens<'a>,
    /// The offset of a `/*` that has no `*/`.
    pub unclosed_comment: Option<usize>,
    /// The [`Keyword::bit`] of each token.
    keywords: u64,
}

/// As a `Cow` of a slice, which would make [`Sql`] invariant in its lifetime.
#[derive(Clone, Debug)]
pub enum Tokens<'a> {
    Owned(Vec<Token<'a>>),
    Borrowed(&'a [Token<'a>]),
}

impl<'a> Deref for Tokens<'a> {
    type Target = [Token<'a>];

    #[inline]
    fn deref(&self) -> &[Token<'a>] {
        match self {
            Self::Owned(tokens) => tokens,
            Self::Borrowed(tokens) => tokens,
        }
    }
}

impl<'a> Sql<'a> {
    pub fn new(text: PartialText<'a>, dialect: Dialect) -> Self {
        let mut tokens = Vec::with_capacity(text.masked().len() / BYTES_PER_TOKEN);
        let unclosed_comment = without_comments(text, dialect, |it| tokens.push(it));
        let keywords = clauses::assign(&mut tokens);
        Self { text, dialect, tokens: Tokens::Owned(tokens), unclosed_comment, keywords }
    }

    /// Tokens take several times the room of their text. An arena that serves one resource after
    /// another keeps them in the same memory, which stays in the processor's cache.
    pub fn new_in(text: PartialText<'a>, dialect: Dialect, arena: &'a Bump) -> Self {
        let capacity = text.masked().len() / BYTES_PER_TOKEN;
        let mut tokens = bumpalo::collections::Vec::with_capacity_in(capacity, arena);
        let unclosed_comment = without_comments(text, dialect, |it| tokens.push(it));
        tokens.shrink_to_fit();
        let keywords = clauses::assign(&mut tokens);
        Self {
            text,
            dialect,
            tokens: Tokens::Borrowed(tokens.into_bump_slice()),
            unclosed_comment,
            keywords,
        }
    }

    /// The same text, of which only some tokens count.
    pub fn part(&self, tokens: Range<usize>) -> Sql<'_> {
        Sql { tokens: Tokens::Borrowed(&self.tokens[tokens]), ..*self }
    }

    /// False only if no token is this keyword. That spares most searches a pass over the tokens.
    fn may_have(&self, keyword: Keyword) -> bool {
        self.keywords & keyword.bit() != 0
    }

    /// The keyword of the token at an index. The text is taken to have a `;` beyond each end.
    pub fn keyword_at(&self, index: usize) -> Keyword {
        self.tokens.get(index).map_or(Keyword::Semicolon, |it| it.keyword)
    }

    pub fn keyword_before(&self, index: usize) -> Keyword {
        self.keyword_at(index.wrapping_sub(1))
    }

    /// The index at which a name such as `a.b.c` starts, given the index of its last part.
    pub fn path_start(&self, mut index: usize) -> Option<usize> {
        self.tokens.get(index).filter(|it| it.is_name())?;
        while index >= 2
            && self.keyword_at(index - 1) == Keyword::Dot
            && self.tokens[index - 2].is_name()
        {
            index -= 2;
        }
        Some(index)
    }

    /// Where a run of tokens is written in the file.
    pub fn span_of(&self, first: &Token<'_>, last: &Token<'_>) -> Span {
        self.text.span_of(first.start..last.range().end)
    }

    /// A token without its quotes. Escapes, such as `]]`, stay as they are written.
    pub fn content(&self, token: &Token<'_>) -> PartialText<'a> {
        self.text.slice(token.content_range())
    }
}
