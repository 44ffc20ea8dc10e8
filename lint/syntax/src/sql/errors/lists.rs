//! Missing commas in lists, and rows of the wrong length.

use super::super::Keyword::*;
use super::super::cursor::outermost;
use super::super::{Clause, Cursor, Dialect, Sql, Token, TokenKind};
use super::{SqlError, words};
use crate::text::counted;

#[inline]
pub(super) fn check(sql: &Sql<'_>, index: usize, errors: &mut Vec<SqlError>) {
    let token = &sql.tokens[index];
    match token.keyword {
        Select if token.clause == Clause::SelectList => select_list(sql, index, errors),
        Insert => errors.extend(insert(sql, index)),
        Plain
            if token.clause == Clause::Grouping
                && !token.is_nested
                && sql.dialect == Dialect::TSql =>
        {
            errors.extend(after_sort_key(sql, index))
        }
        Plain if token.is_nested && token.kind == TokenKind::String => {
            errors.extend(after_string(sql, index))
        }
        _ => {}
    }
}

#[inline(never)]
fn select_list(sql: &Sql<'_>, select: usize, errors: &mut Vec<SqlError>) {
    sql.for_each_item(sql.first_item(select + 1), |item| {
        // A mistake takes a value, an alias and a further token, which `t.a` and `a AS b` are not.
        if (item.len() > 3 || item.len() == 3 && sql.keyword_at(item.start + 1) == Plain)
            && let Some(error) = after_alias(sql, &sql.tokens[item])
        {
            errors.push(error);
        }
    });
}

/// Finds a select item that goes on after its alias.
fn after_alias(sql: &Sql<'_>, item: &[Token<'_>]) -> Option<SqlError> {
    let is_operand = |it: &Token<'_>| it.keyword == Plain && it.kind != TokenKind::Symbol;
    let mut tokens = outermost(item).map(|(_, it)| it);
    let mut previous = tokens.next()?;
    let alias = loop {
        let token = tokens.next()?;
        let ends_value = is_operand(previous) || matches!(previous.keyword, Open | End | Null);
        if is_operand(token) && (ends_value || previous.keyword == As) {
            break token;
        }
        previous = token;
    };
    let extra = tokens.next()?;
    let has_as = previous.keyword == As;
    let continues_value = match sql.dialect {
        _ if has_as => false,
        Dialect::TSql => alias.is_any(&["at", "value"]),
        // MySQL has names such as `2nd`, and Oracle numbers such as `1.5d`.
        _ if previous.kind == TokenKind::Number && previous.touches(alias) => true,
        // `DATE '2024-01-01'` is one value, and so is `'a' 'b'`.
        _ => {
            words::is_modifier(previous)
                || words::is_modifier(alias)
                || alias.kind == TokenKind::String
        }
    };
    let is_plain_mistake = has_as && is_operand(extra) && !words::is_modifier(extra);
    if continues_value
        || [previous, alias, extra].iter().any(|it| it.has_hole && it.kind != TokenKind::String)
        || sql.dialect == Dialect::Generic && !is_plain_mistake
        || extra.is_any(&[":", "["])
    {
        return None;
    }
    let from = |word| words::misspelt(word, &["FROM"]);
    let missing = |next: &Token<'_>| SqlError::at(next, "a comma is missing before this column");
    Some(match extra.keyword {
        _ if has_as && (is_operand(extra) || extra.keyword == Case) => {
            from(extra).unwrap_or_else(|| missing(extra))
        }
        _ if has_as => SqlError::at(
            extra,
            format!("`{}` cannot follow the alias `{}`", extra.text, alias.text),
        )
        .help("add a comma, or quote the whole alias"),
        _ if is_operand(extra) => from(alias).or_else(|| from(extra)).unwrap_or_else(|| {
            SqlError::at(
                extra,
                format!("a comma, an operator or a keyword is missing before `{}`", extra.text),
            )
        }),
        _ => from(alias).unwrap_or_else(|| missing(alias)),
    })
}

/// Finds `GROUP BY a b`.
#[inline(never)]
fn after_sort_key(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let is_name = |it: &&Token<'_>| {
        it.is_name()
            && it.keyword == Plain
            && !it.has_hole
            && !it.is_any(&["at", "time", "zone", "grouping"])
    };
    sql.tokens.get(index).filter(is_name)?;
    let next =
        sql.tokens.get(index + 1).filter(is_name).filter(|it| !it.is_any(&["asc", "desc"]))?;
    let is_label = sql.tokens.get(index + 2).is_some_and(|it| it.is(":"));
    let missing =
        || SqlError::at(next, format!("a comma or a keyword is missing before `{}`", next.text));
    (!is_label).then(|| words::misspelt(next, &["DESC", "HAVING", "ORDER"]).unwrap_or_else(missing))
}

/// Finds `('a' 'b')` and `('it's')`. PostgreSQL and MySQL join neighbouring strings.
#[inline(never)]
fn after_string(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let (string, next) = (&sql.tokens[index], sql.tokens.get(index + 1)?);
    let is_item = matches!(sql.keyword_before(index), Open | Comma);
    let is_literal = matches!(next.kind, TokenKind::String | TokenKind::Number);
    // Snowflake's `PIVOT` takes `'a' alias`, and Oracle's `JSON_OBJECT` takes `'a' VALUE b`.
    let is_word = next.kind == TokenKind::Word
        && next.keyword == Plain
        && !next.has_hole
        && string.clause == Clause::Rows
        && !words::is_modifier(next);
    let is_wrong = is_item
        && (is_literal || is_word)
        && matches!(sql.dialect, Dialect::TSql | Dialect::Snowflake | Dialect::Oracle);
    is_wrong.then(|| SqlError::at(next, "a comma or a quote is missing before this"))
}

/// Compares the columns of `INSERT INTO t (a, b)` with its first row of `VALUES`.
#[inline(never)]
fn insert(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let mut cursor = Cursor::new(&sql.tokens[index + 1..]);
    cursor.eat(&["into"]);
    sql.table_name(&mut cursor)?;
    if let [name, comma, ..] = cursor.rest
        && name.is_name()
        && name.keyword == Plain
        && !name.has_hole
        && comma.keyword == Comma
        && sql.keyword_at(index + 1) == Into
    {
        return Some(SqlError::at(name, "`SELECT` or a `(` is missing before these columns"));
    }
    let columns = list(&mut cursor)?;
    let keyword = cursor.next_if(|it| it.keyword == Values)?;
    let values = list(&mut cursor)?;
    let length = |list| outermost(list).filter(|(_, it)| it.keyword == Comma).count() + 1;
    // A hole outside quotes may hold several items, and Snowflake's `[a, b]` is one.
    let may_be_longer =
        |list: &[Token<'_>]| list.iter().any(|it| it.has_hole && it.kind != TokenKind::String);
    let is_list = |list: &[Token<'_>]| {
        let is_broken = |[a, b]: &[Token<'_>; 2]| {
            a.keyword == b.keyword
                && (a.keyword == Comma
                    || a.kind == TokenKind::String && b.kind != TokenKind::Symbol)
        };
        !list.iter().any(|it| it.is("["))
            && !list.array_windows().any(is_broken)
            && list.last().is_some_and(|it| it.keyword != Comma)
    };
    let (wanted, found) = (length(columns), length(values));
    let shorter = if found < wanted { values } else { columns };
    (wanted != found && !may_be_longer(shorter) && is_list(columns) && is_list(values)).then(|| {
        let message = format!(
            "the `INSERT` names {}, but gives {}",
            counted(wanted, Some(wanted), "column"),
            counted(found, Some(found), "value")
        );
        SqlError::at(keyword, message)
            .help("give one value for each column")
            .certain_if(!shorter.iter().any(|it| it.has_hole))
    })
}

/// Consumes a `(…)`, and gives what is inside.
fn list<'s, 'a>(cursor: &mut Cursor<'s, 'a>) -> Option<&'s [Token<'a>]> {
    let start = cursor.rest;
    start.first().filter(|it| it.keyword == Open)?;
    cursor.skip_group();
    start.get(1..start.len() - cursor.rest.len() - 1)
}
