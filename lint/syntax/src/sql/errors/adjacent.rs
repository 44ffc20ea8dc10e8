//! Tokens that cannot follow each other: stray commas, unfinished clauses and missing separators.

use super::super::Dialect::{Generic, MySql, Oracle, PostgreSql, Snowflake, TSql};
use super::super::Keyword::*;
use super::super::{Clause, Keyword, Sql, Token, TokenKind};
use super::{SqlError, words};

const STRAY_COMMA: &str = "remove the comma, or add the missing item";

#[inline]
pub(super) fn check(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let token = &sql.tokens[index];
    match token.keyword {
        _ if token.clause == Clause::Permissions => None,
        Comma => stray_comma(sql, index),
        Equals => unfinished(sql, index).or_else(|| comparison(sql, index)),
        _ => unfinished(sql, index).or_else(|| misplaced(sql, index)),
    }
}

pub(super) fn starts_list(keyword: Keyword) -> bool {
    matches!(keyword, Open | Select | By | Distinct)
}

/// Whether the token at an index certainly starts a later clause, or ends the statement.
fn ends_clause(sql: &Sql<'_>, index: usize) -> bool {
    match sql.keyword_at(index) {
        Semicolon | Where | Having => true,
        Group | Order => sql.keyword_at(index + 1) == By,
        SetOperator => matches!(sql.keyword_at(index + 1), Select | All),
        _ => false,
    }
}

#[inline(never)]
fn stray_comma(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let token = &sql.tokens[index];
    // T-SQL allows a last comma in a table's definition, and Snowflake among options.
    let in_query = token.clause != Clause::Other;
    let is_stray = match sql.keyword_at(index + 1) {
        Comma => sql.dialect != Snowflake || in_query && !sql.text.masked().contains('['),
        Close => in_query,
        From => token.clause == Clause::SelectList && !matches!(sql.dialect, Snowflake | Generic),
        _ if token.clause == Clause::SelectList && matches!(sql.dialect, Snowflake | Generic) => {
            false
        }
        _ => in_query && ends_clause(sql, index + 1),
    };
    let is_first = starts_list(sql.keyword_before(index)) && in_query;
    if is_first {
        return Some(SqlError::at(token, "nothing comes before this comma").help(STRAY_COMMA));
    }
    is_stray.then(|| {
        SqlError::at(
            token,
            format!("nothing comes between this comma and {}", shown(sql, index + 1)),
        )
        .help(STRAY_COMMA)
    })
}

fn shown(sql: &Sql<'_>, index: usize) -> String {
    sql.tokens.get(index).map_or("the end".into(), |it| format!("`{}`", it.text))
}

/// A keyword or an operator that lacks what must follow it.
#[inline(never)]
fn unfinished(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let (token, previous, next) =
        (&sql.tokens[index], sql.keyword_before(index), sql.keyword_at(index + 1));
    let ends = ends_clause(sql, index + 1);
    let lacks_operand =
        ends || matches!(next, Close | Comma | Connective | From | Then | When | Join);
    let in_query = token.clause != Clause::Other;
    let is_unfinished = match token.keyword {
        Where | Having | Connective | Like | By | When => previous != As && lacks_operand,
        // Oracle marks an outer join with `(+)`.
        Equals | Comparison | Sign => {
            in_query
                && token.clause != Clause::Tables
                && previous != Open
                && lacks_operand
                && (token.keyword == Equals || sql.dialect != Generic)
        }
        On => token.clause == Clause::JoinCondition && lacks_operand,
        Then => lacks_operand,
        In => {
            in_query && next == Open && sql.keyword_at(index + 2) == Close && sql.dialect != Generic
        }
        As => {
            in_query
                && (matches!(next, Semicolon | Comma | Close)
                    || next == From && sql.keyword_at(index + 2) == Plain)
        }
        Select => sql.dialect != PostgreSql && matches!(next, From | Semicolon) && previous != For,
        From | Join => {
            token.clause == Clause::Tables
                && !token.is_nested
                && (ends || matches!(next, On | From | Join | Close | Comma))
        }
        Set => token.clause == Clause::Assignments && lacks_operand,
        Into => ends || next == Values || next == Open && previous == Insert && sql.dialect == TSql,
        Values => {
            next == Semicolon
                && sql.tokens[..index].last().is_some_and(|it| !it.is("default"))
                && sql.dialect == TSql
        }
        Table => matches!(previous, Truncate | Drop) && next == Semicolon,
        SetOperator => next == Semicolon && !token.is("minus"),
        All => previous == SetOperator && next == Semicolon,
        _ => false,
    };
    is_unfinished.then(|| {
        SqlError::at(
            token,
            format!("something is missing between `{}` and {}", token.text, shown(sql, index + 1)),
        )
    })
}

/// A keyword that is not allowed where it stands.
#[inline(never)]
fn misplaced(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let (token, rest) = (&sql.tokens[index], &sql.tokens[index + 1..]);
    let (next, before) = (rest.first()?, sql.tokens[..index].last());
    let clause_before = before.filter(|it| !it.is_nested && it.keyword != As).map(|it| it.clause);
    let is_word =
        |it: &Token<'_>| it.kind != TokenKind::Symbol && it.keyword == Plain && !it.has_hole;
    // A hole may hold a `UNION`, or a further statement.
    let is_whole = || {
        !sql.tokens[..index]
            .iter()
            .rev()
            .take_while(|it| it.keyword != Where)
            .any(|it| it.kind == TokenKind::Hole)
    };
    let starts_statement = sql.keyword_before(index) == Semicolon;
    let (message, help) = match token.keyword {
        Where if clause_before == Some(Clause::Filter) && is_whole() => {
            ("the query has a second `WHERE`", "join the conditions with `AND`")
        }
        Where
            if clause_before == Some(Clause::Grouping) && sql.dialect != Generic && is_whole() =>
        {
            ("`WHERE` must come before `GROUP BY` and `ORDER BY`", "move it up, or use `HAVING`")
        }
        Join if clause_before == Some(Clause::Filter) && token.is("join") && is_whole() => {
            ("`JOIN` must come before `WHERE`", "move the join up")
        }
        Group | Order
            if matches!(clause_before, Some(Clause::Tables | Clause::Filter))
                && is_word(next)
                && sql.dialect == TSql =>
        {
            return Some(
                words::misspelt(next, &["BY"])
                    .unwrap_or_else(|| SqlError::at(token, format!("`{}` needs `BY`", token.text))),
            );
        }
        Truncate
            if matches!(sql.dialect, TSql | Oracle)
                && starts_statement
                && is_word(next)
                && !next.is("cluster") =>
        {
            return Some(
                words::misspelt(next, &["TABLE"])
                    .unwrap_or_else(|| SqlError::at(token, "`TRUNCATE` needs the word `TABLE`")),
            );
        }
        Truncate if starts_statement && next.keyword == From => {
            ("`TRUNCATE` takes no `FROM`", "write `TRUNCATE TABLE`")
        }
        Drop if starts_statement
            && is_word(next)
            && (next.kind == TokenKind::QuotedName || sql.keyword_at(index + 2) == Dot) =>
        {
            ("`DROP` needs the kind of object", "write `DROP TABLE`, for example")
        }
        Delete if next.keyword == Table && sql.keyword_at(index + 2) != Open => {
            ("`DELETE` takes no `TABLE`", "write `DELETE FROM`")
        }
        Delete if next.keyword == Star && sql.dialect != Generic => {
            ("`DELETE` takes no `*`", "write `DELETE FROM`")
        }
        Top if matches!(sql.keyword_before(index), Select | Distinct)
            && matches!(sql.dialect, TSql | Snowflake)
            && (next.keyword == Star
                || sql.dialect == TSql
                    && is_word(next)
                    && next.is_name()
                    && !next.text.starts_with('@')) =>
        {
            ("`TOP` needs a number", "write `TOP (1)`, for example")
        }
        Top if sql.keyword_before(index) == Select
            && next.kind == TokenKind::Number
            && matches!(sql.dialect, Oracle | MySql) =>
        {
            ("this database has no `TOP`", "use `LIMIT` in MySQL, or `FETCH FIRST` in Oracle")
        }
        OtherClause
            if sql.dialect == TSql && token.is("limit") && next.kind == TokenKind::Number =>
        {
            ("T-SQL has no `LIMIT`", "use `SELECT TOP`")
        }
        Star if matches!(next.keyword, As | From | Comma)
            && before.is_some_and(|it| it.is("count")) =>
        {
            return Some(SqlError {
                correction: Some("(*)"),
                ..SqlError::at(token, "`COUNT` needs parentheses around its `*`")
            });
        }
        _ => return None,
    };
    Some(SqlError::at(token, message).help(help))
}

/// The mistakes that an `=` gives away.
#[inline(never)]
fn comparison(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let (token, next) = (&sql.tokens[index], sql.tokens.get(index + 1)?);
    if matches!(sql.dialect, TSql | Oracle | MySql) && next.keyword == Equals && token.touches(next)
    {
        let error = SqlError::over(token.start..next.range().end, "SQL compares with one `=`");
        return Some(SqlError { correction: Some("="), ..error });
    }
    if sql.dialect == TSql && next.keyword == Select {
        return Some(SqlError::at(next, "a query that gives a value needs parentheses"));
    }
    if token.is_nested || token.clause == Clause::Other {
        return None;
    }
    let start = sql.path_start(index.checked_sub(1)?)?;
    let (name, before) = (&sql.tokens[start], sql.tokens[..start].last()?);
    let follows_value = before.keyword == Close
        || matches!(before.kind, TokenKind::String | TokenKind::Number)
            && !words::is_modifier(name)
        || before.is_name()
            && !before.has_hole
            && before.keyword == Plain
            && !words::is_modifier(before)
            && !words::is_modifier(name);
    // In MySQL, a name may start with a digit.
    let is_one_name = before.kind == TokenKind::Number && before.touches(name);
    if !follows_value || is_one_name || name.has_hole || name.keyword != Plain {
        return None;
    }
    let (expected, missing): (&[&str], _) = match token.clause {
        Clause::Tables => (&["WHERE"], "`WHERE` or `ON`"),
        Clause::JoinCondition | Clause::Filter => (&["AND", "WHERE"], "`AND` or `OR`"),
        Clause::UpdateTarget if before.kind != TokenKind::String => (&["SET"], "`SET`"),
        Clause::UpdateTarget | Clause::Assignments => (&["WHERE"], "a comma"),
        _ => return None,
    };
    if let Some(error) = words::misspelt(before, expected) {
        return Some(error);
    }
    // A hole in the clause may bring its own keyword, and Snowflake's `@stage/year=1` is a path.
    let mut clause = sql.tokens[..start]
        .iter()
        .rev()
        .take_while(|it| it.clause == token.clause && it.keyword != Equals);
    let is_unclear = clause.any(|it| {
        it.has_hole && it.kind != TokenKind::String
            || token.clause == Clause::Tables && it.text.starts_with('@')
    });
    (!is_unclear)
        .then(|| SqlError::at(name, format!("{missing} is missing before `{}`", name.text)))
}
