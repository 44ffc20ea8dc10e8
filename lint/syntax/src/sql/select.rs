//! The columns of a query, read from its tokens.

use std::ops::Range;

use adflint_schemas::TypeSet;

use super::Keyword::*;
use super::cursor::outermost;
use super::{Cursor, Dialect, Sql, Token, TokenKind};
use crate::text::OwnedName;

/// The select list of a query.
#[derive(Clone, Debug)]
pub struct SelectList {
    pub columns: Vec<Column>,
    /// All items, as a range of [`Sql::tokens`].
    pub tokens: Range<usize>,
}

/// One item of a select list.
#[derive(Clone, Debug)]
pub struct Column {
    /// `None` for `*`, for a name with a hole, and for an expression without an alias.
    pub name: Option<OwnedName>,
    /// The whole item, as a range of [`Sql::tokens`].
    pub tokens: Range<usize>,
    /// Whether the item may give names that it does not show: `*`, a name with a hole, or an item
    /// that starts with a hole. A hole later in the item, as in `a + ‹x› AS b`, is taken to be an operand.
    pub is_open: bool,
    /// What a Lookup makes of the column's values, where the item plainly shows that.
    pub kinds: TypeSet,
}

impl Column {
    /// Whether this is an expression that certainly has no alias.
    pub fn is_unnamed(&self) -> bool {
        self.name.is_none() && !self.is_open
    }
}

impl<'a> Sql<'a> {
    /// The list that starts at this index, and where it ends. No list if it fills variables or a table.
    pub(super) fn list_at(&self, start: usize) -> (Option<SelectList>, usize) {
        let start = self.first_item(start);
        let mut columns = Vec::new();
        let end = self.for_each_item(start, |item| columns.push(self.column(item)));
        let fills_variables = matches!(&self.tokens[start..], [name, sign, next, ..]
            if name.text.starts_with('@') && (sign.is("=") || next.is("=")));
        let returns = !fills_variables && self.keyword_at(end) != Into;
        (returns.then_some(SelectList { columns, tokens: start..end }), end)
    }

    /// Skips the `DISTINCT` and `TOP` that may come after a `SELECT`.
    pub(super) fn first_item(&self, start: usize) -> usize {
        let mut cursor = Cursor::new(&self.tokens[start..]);
        if cursor.eat(&["distinct", "on"]) {
            cursor.skip_group();
        }
        cursor.next_if(|it| matches!(it.keyword, Distinct | All));
        cursor.skip_top();
        self.tokens.len() - cursor.rest.len()
    }

    /// Visits the items of the select list that starts at this index, and returns where it ends.
    pub(super) fn for_each_item(&self, start: usize, mut visit: impl FnMut(Range<usize>)) -> usize {
        let (mut item, mut end, mut cases) = (start, self.tokens.len(), 0_usize);
        for (offset, token) in outermost(&self.tokens[start..]) {
            let index = start + offset;
            match token.keyword {
                Plain | Dot | As | Open => {}
                Comma => visit(std::mem::replace(&mut item, index + 1)..index),
                Case => cases += 1,
                End if cases > 0 => cases -= 1,
                Else if cases > 0 => {}
                _ if self.ends_list(index, index == item) => {
                    end = index;
                    break;
                }
                _ => {}
            }
        }
        visit(item..end);
        end
    }

    /// Whether the token starts the next clause or statement, and is no name that is spelt alike.
    fn ends_list(&self, index: usize, starts_item: bool) -> bool {
        let (keyword, before) = (self.keyword_at(index), &self.tokens[index - 1]);
        match keyword {
            Semicolon | Close | Select => true,
            From => !matches!(before.keyword, As | Distinct) || starts_item,
            _ if before.keyword == As
                || before.is_any(&["within", "value"]) && matches!(keyword, Group | For) =>
            {
                false
            }
            Into | Where | Order | Group => true,
            // T-SQL's `DELETE FROM` may follow a list.
            _ if starts_item || matches!(self.keyword_at(index + 1), Comma | As) => false,
            _ if self.keyword_at(index + 1) == From && keyword != Delete => false,
            _ if keyword.starts_clause() => true,
            _ => {
                (keyword.starts_statement() || matches!(keyword, End | Else)) && ends_value(before)
            }
        }
    }

    /// A select item without its alias.
    pub(super) fn value_of_item(&self, item: Range<usize>) -> Range<usize> {
        let (value, _) = split_alias(&self.tokens[item.clone()], self.dialect);
        let is_first = value.first().is_none_or(|it| it.start == self.tokens[item.start].start);
        if is_first {
            item.start..item.start + value.len()
        } else {
            item.end - value.len()..item.end
        }
    }

    pub(super) fn column(&self, tokens: Range<usize>) -> Column {
        let item = &self.tokens[tokens.clone()];
        let (value, name) = split_alias(item, self.dialect);
        let hides_name = match name {
            Some(name) => name.has_hole || name.is_unclosed,
            // PostgreSQL names such a column after its function, or after the column that it casts.
            None => {
                matches!(self.dialect, Dialect::PostgreSql | Dialect::Generic)
                    || outermost(item).any(|(_, it)| it.has_hole && it.kind != TokenKind::String)
                    || item.iter().any(|it| it.kind == TokenKind::Hole) && item[0].keyword == Open
            }
        };
        // Snowflake's `* EXCLUDE a` ends in a name.
        let has_star =
            item.iter().find(|it| !it.is_name() && it.keyword != Dot).is_some_and(|star| {
                star.keyword == Star
                    && (star.start == item[0].start
                        || self.text.masked()[..star.start].ends_with('.'))
            });
        Column {
            name: name.filter(|_| !hides_name && !has_star).map(|it| OwnedName {
                text: self.unescaped(it).into(),
                span: self.content(it).span(),
            }),
            is_open: hides_name
                || has_star
                || item.first().is_none_or(|it| it.kind == TokenKind::Hole),
            kinds: if self.dialect == Dialect::TSql { kinds_of(value) } else { TypeSet::ANY },
            tokens,
        }
    }

    /// The content of a token, with each doubled closing quote made single.
    pub(super) fn unescaped(&self, token: &Token<'_>) -> String {
        let content = &self.text.masked()[token.content_range()];
        match &self.text.masked()[token.content_range().end..token.range().end] {
            quote if quote.is_empty() || !content.contains(quote) => content.to_owned(),
            quote => content.replace(&quote.repeat(2), quote),
        }
    }
}

/// Whether an expression can end with this token.
pub(super) fn ends_value(token: &Token<'_>) -> bool {
    match token.keyword {
        Plain if token.kind == TokenKind::Symbol => token.is("]"),
        Plain => !token.is("zone"),
        Close | End | Null | OtherClause | OtherStatement | Output | Execute => true,
        _ => false,
    }
}

/// A select item's value, and the token that names it: in `x AS a`, `x a`, `t.a`, `(a)` and T-SQL's
/// `a = x`, the `a`.
fn split_alias<'s, 'a>(
    item: &'s [Token<'a>],
    dialect: Dialect,
) -> (&'s [Token<'a>], Option<&'s Token<'a>>) {
    let is_name = |it: &Token<'_>| it.is_name() && !it.text.starts_with('@');
    let is_alias = |it: &Token<'_>| is_name(it) || it.kind == TokenKind::String;
    let mut path = item;
    while let [open, inner @ .., close] = path
        && open.keyword == Open
        && close.keyword == Close
    {
        path = inner;
    }
    let is_path = path.iter().step_by(2).all(is_name)
        && path.iter().skip(1).step_by(2).all(|it| it.keyword == Dot);
    match item {
        [name, sign, value @ ..]
            if dialect == Dialect::TSql && sign.keyword == Equals && is_alias(name) =>
        {
            (value, Some(name))
        }
        [value @ .., keyword, name] if keyword.keyword == As && is_alias(name) => {
            (value, Some(name))
        }
        [.., last] if matches!(last.keyword, End | Null) => (item, None),
        _ if is_path => (item, path.last().filter(|it| is_name(it))),
        // A column may be called `zone`, unless that word ends `AT TIME ZONE`.
        [value, name] if value.is("zone") && is_alias(name) => (&item[..1], Some(name)),
        [.., value, name] if ends_value(value) && is_alias(name) => {
            (&item[..item.len() - 1], Some(name))
        }
        _ => (item, None),
    }
}

/// The JSON type of a T-SQL literal, count or cast.
fn kinds_of(value: &[Token<'_>]) -> TypeSet {
    let of_type = |name: Option<&Token<'_>>| match name {
        Some(it) if it.is_any(&["int", "integer", "bigint", "smallint", "tinyint"]) => {
            TypeSet::INT | TypeSet::NULL
        }
        Some(it) if it.is_any(&["varchar", "nvarchar", "char", "nchar"]) => {
            TypeSet::STRING | TypeSet::NULL
        }
        Some(it) if it.is("bit") => TypeSet::BOOL | TypeSet::NULL,
        _ => TypeSet::ANY,
    };
    match value {
        [only] if only.kind == TokenKind::String => TypeSet::STRING,
        [only] if only.kind == TokenKind::Number && only.text.parse::<i32>().is_ok() => {
            TypeSet::INT
        }
        [function, open, arguments @ .., _]
            if open.keyword == Open && outermost(value).count() == 2 =>
        {
            if function.is_any(&["count", "count_big"]) {
                TypeSet::INT
            } else if function.is_any(&["convert", "try_convert"]) {
                of_type(arguments.first())
            } else if function.is_any(&["cast", "try_cast"]) {
                of_type(
                    outermost(arguments)
                        .find(|(_, it)| it.keyword == As)
                        .and_then(|(at, _)| arguments.get(at + 1)),
                )
            } else {
                TypeSet::ANY
            }
        }
        _ => TypeSet::ANY,
    }
}
