//! The bridge to `sqlparser`, which is fed our tokens, so that both see the same strings and holes.

use sqlparser::ast::{Expr, SelectItem};
use sqlparser::dialect::{GenericDialect, MsSqlDialect, SnowflakeDialect};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token as ParserToken, Tokenizer};

use super::{Cursor, Dialect, Keyword, Results, SelectList, Sql, Token, TokenKind};
use crate::limits::SQL_TOKENS;

impl Sql<'_> {
    /// Whether the results are closed, and `sqlparser` finds the same columns in each of their lists.
    /// Far slower than lexing, so ask only before a finding.
    pub fn confirms(&self, results: &Results) -> bool {
        results.is_closed()
            && !self.tokens.last().is_some_and(|it| it.is_unclosed)
            && results.lists.iter().all(|list| self.confirms_list(list))
    }

    /// Whether `sqlparser` finds the same names in a list.
    pub fn confirms_list(&self, list: &SelectList) -> bool {
        let names = list.columns.iter().map(|it| it.name.as_ref().map(|name| &*name.text));
        let Some(items) = self.parse_list(&self.tokens[list.tokens.clone()]) else { return false };
        items.iter().map(name_of).eq(names)
    }

    fn parse_list(&self, list: &[Token<'_>]) -> Option<Vec<SelectItem>> {
        if list.len() > SQL_TOKENS {
            return None;
        }
        let dialect: &dyn sqlparser::dialect::Dialect = match self.dialect {
            Dialect::TSql => &MsSqlDialect {},
            Dialect::Snowflake => &SnowflakeDialect,
            _ => &GenericDialect,
        };
        let is_one_operator = |a: &Token<'_>, b: &Token<'_>| {
            a.kind == TokenKind::Symbol && b.kind == a.kind && a.touches(b)
        };
        let list = without_arguments(list);
        let mut tokens = Vec::with_capacity(list.len());
        for run in list.chunk_by(is_one_operator) {
            let token = &run[0];
            match token.kind {
                TokenKind::Word | TokenKind::Hole => {
                    tokens.push(ParserToken::make_word(token.text, None))
                }
                TokenKind::QuotedName => {
                    tokens.push(ParserToken::make_word(&self.unescaped(token), Some('"')))
                }
                TokenKind::String => {
                    tokens.push(ParserToken::SingleQuotedString(self.unescaped(token)))
                }
                TokenKind::Number => tokens.push(ParserToken::Number(token.text.into(), false)),
                // `sqlparser` knows which symbols make up an operator in each dialect.
                TokenKind::Symbol | TokenKind::Comment => {
                    let symbols = &self.text.masked()[token.start..run[run.len() - 1].range().end];
                    tokens.extend(Tokenizer::new(dialect, symbols).tokenize().ok()?);
                }
            }
        }
        let mut parser = Parser::new(dialect).with_tokens(tokens);
        let items = parser.parse_projection().ok()?;
        (parser.peek_token().token == ParserToken::EOF).then_some(items)
    }
}

/// Shortens each item that starts with a call, such as `CAST(a AS int) AS b`, to `f() AS b`. The
/// arguments are most of a list's tokens, and have no say in its names.
fn without_arguments<'a>(list: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut kept, mut cursor) = (Vec::<Token<'_>>::new(), Cursor::new(list));
    while let [token, rest @ ..] = cursor.rest {
        let starts_item = kept.last().is_none_or(|it| it.keyword == Keyword::Comma);
        let is_function =
            token.kind == TokenKind::Word && token.keyword == Keyword::Plain && !token.is_nested;
        cursor.rest = rest;
        kept.push(*token);
        if let [open, ..] = rest
            && starts_item
            && is_function
            && open.keyword == Keyword::Open
        {
            cursor.skip_group();
            // `sqlparser` has a grammar of its own for the arguments of some functions.
            let function = kept.len() - 1;
            kept[function].text = "f";
            kept.extend([*open, list[list.len() - cursor.rest.len() - 1]]);
        }
    }
    kept
}

fn name_of(item: &SelectItem) -> Option<&str> {
    match item {
        SelectItem::ExprWithAlias { alias, .. } => Some(&alias.value),
        SelectItem::UnnamedExpr(value) => column_of(value),
        _ => None,
    }
}

fn column_of(value: &Expr) -> Option<&str> {
    match value {
        Expr::Identifier(name) if !name.value.starts_with('@') => Some(&name.value),
        Expr::CompoundIdentifier(parts) => parts.last().map(|name| name.value.as_str()),
        Expr::Nested(inner) => column_of(inner),
        _ => None,
    }
}
