//! Single tokens that are wrong: misspelt keywords, and characters of other languages.

use super::super::Keyword::*;
use super::super::{Clause, Dialect, Sql, Token, TokenKind};
use super::SqlError;
use crate::partial::Segment;
use crate::text::{closest, contains_byte};

const VERBS: [&str; 12] = [
    "SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "DROP", "CREATE", "ALTER", "MERGE",
    "DECLARE", "EXECUTE", "EXEC",
];
/// Words that other databases start a statement with, and that resemble one of [`VERBS`].
const OTHER_VERBS: [&str; 6] = ["assert", "undrop", "upsert", "delimiter", "replace", "purge"];
/// The keywords that are expected after another one.
const SEQUELS: [(&str, &[&str]); 4] = [
    ("read", &["UNCOMMITTED", "COMMITTED"]),
    ("isolation", &["LEVEL"]),
    ("transaction", &["ISOLATION"]),
    ("level", &["SERIALIZABLE", "REPEATABLE", "SNAPSHOT"]),
];
/// Words that some database writes beside a value, with no operator between.
const MODIFIERS: &str = "interval year years month months week weeks day days hour hours minute minutes second seconds \
    quarter to at time zone local date timestamp current precision varying without binary prior div mod xor similar \
    sounds ignore respect nulls filter keep next value exclude unique connect_by_root straight_join \
    sql_calc_found_rows sql_no_cache high_priority start prewhere isnull notnull only percent format named title \
    casespecific member any some array";

pub(super) fn is_modifier(token: &Token<'_>) -> bool {
    MODIFIERS.split(' ').any(|it| token.is(it))
}

/// The mistake, if the token is a near miss of one of the keywords.
pub(super) fn misspelt(token: &Token<'_>, keywords: &[&'static str]) -> Option<SqlError> {
    let is_word = !token.has_hole && token.text.bytes().all(|it| it.is_ascii_alphabetic());
    let meant = closest(token.text, keywords.iter().copied().filter(|_| is_word), |it| it)?;
    let message = format!("`{}` is no SQL keyword", token.text);
    (!token.is(meant)).then(|| SqlError { correction: Some(meant), ..SqlError::at(token, message) })
}

/// Checks a token that is no keyword.
#[inline]
pub(super) fn check(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    match sql.tokens[index].kind {
        TokenKind::Word => word(sql, index).or_else(|| glued_keyword(sql, index)),
        TokenKind::Symbol => symbol(sql, index),
        TokenKind::QuotedName if sql.dialect == Dialect::TSql => quoted_name(sql, index),
        _ => None,
    }
}

#[inline(never)]
fn word(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let (token, rest) = (&sql.tokens[index], &sql.tokens[index + 1..]);
    let next = rest.first();
    match (sql.keyword_before(index), sql.keyword_at(index + 1)) {
        (Dot, _) => None,
        (_, Open) => accessor(token, rest),
        (Semicolon, _) => first_word(sql, index),
        (Insert, Plain) if next.is_some_and(|it| it.is_name() && !it.has_hole) => {
            misspelt(token, &["INTO"])
        }
        (Delete, Plain) if next.is_some_and(|it| it.is_name() && !it.has_hole) => {
            misspelt(token, &["FROM"])
        }
        (Drop | Define, Plain) if !token.is("stable") => misspelt(token, &["TABLE"]),
        (JoinKind, Plain) if token.clause == Clause::Tables => misspelt(token, &["JOIN"]),
        (Plain, _) if token.clause == Clause::Other => {
            let mut statement = sql.tokens[..index].iter().rev().take(4);
            let (_, expected) = SEQUELS.iter().find(|(word, _)| sql.tokens[index - 1].is(word))?;
            misspelt(token, expected)
                .filter(|_| statement.any(|it| it.keyword == Set || it.is("isolation")))
        }
        _ => None,
    }
}

/// A keyword that lacks the blank before it. The word could be a name, so it must also show a seam:
/// two arguments of `concat` meet there, or the letter case changes.
#[inline(never)]
fn glued_keyword(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let (token, next) = (&sql.tokens[index], sql.tokens.get(index + 1)?);
    if !(next.is_name() && next.keyword == Plain || next.keyword == By) || token.has_hole {
        return None;
    }
    let (seam, keyword) = ["WHERE", "FROM", "JOIN", "SET", "AND", "ORDER", "GROUP"]
        .into_iter()
        .find_map(|keyword| {
            let seam = token.text.len().checked_sub(keyword.len()).filter(|it| *it > 0)?;
            token.text.get(seam..)?.eq_ignore_ascii_case(keyword).then_some((seam, keyword))
        })?;
    let last_piece = sql.text.slice(token.range()).segments().last();
    let is_joined = matches!(last_piece, Some(Segment::Known(it)) if it.len() == keyword.len());
    let changes_case = keyword == "WHERE"
        && token.text.ends_with(keyword)
        && token.text[..seam].ends_with(|it: char| it.is_lowercase() || it.is_ascii_digit());
    (is_joined || changes_case).then(|| {
        SqlError::over(
            token.start + seam..token.range().end,
            format!("a blank is missing before `{keyword}`"),
        )
        .certain_if(false)
    })
}

/// `pipeline().x` or `activity('x')`, which only a pipeline expression can read.
fn accessor(name: &Token<'_>, rest: &[Token<'_>]) -> Option<SqlError> {
    let close = match rest {
        [_, close, dot, ..]
            if dot.keyword == Dot && name.is_any(&["pipeline", "item", "dataset"]) =>
        {
            close
        }
        [_, argument, close, ..]
            if argument.kind == TokenKind::String && name.is_any(&["activity", "variables"]) =>
        {
            close
        }
        _ => return None,
    };
    let message = "without `@{…}` around it, this expression is sent to the database as text";
    (close.keyword == Close)
        .then(|| SqlError::over(name.start..close.range().end, message).help("write it as `@{…}`"))
}

fn first_word(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let (token, next) = (&sql.tokens[index], sql.tokens.get(index + 1)?);
    // T-SQL calls a procedure by its bare name, and stored code declares and assigns variables so.
    let may_be_name = next.text.starts_with(['@', ':'])
        && !token.text.to_ascii_lowercase().starts_with("de")
        || next.keyword == Equals
        || index > 0
            && sql.dialect != Dialect::TSql
            && matches!(sql.keyword_at(0), Declare | Begin | Define);
    if may_be_name || token.has_hole || token.is_any(&OTHER_VERBS) {
        return None;
    }
    let needs_verb = sql.dialect == Dialect::TSql
        && matches!(next.keyword, Table | Star | Into | From | Top | Distinct)
        && !token.is_any(&["receive", "get"]);
    misspelt(token, &VERBS).or_else(|| {
        needs_verb.then(|| {
            SqlError::at(token, format!("no SQL statement starts with `{}`", token.text))
                .help("start with a verb such as `SELECT` or `DROP`")
        })
    })
}

#[inline(never)]
fn symbol(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let token = &sql.tokens[index];
    match token.text {
        "‘" | "’" | "“" | "”" => Some(
            SqlError::at(token, "SQL needs straight quotes, and this one is curly")
                .help("type the quote again"),
        ),
        "]" if sql.dialect == Dialect::TSql => {
            Some(SqlError::at(token, "this `]` closes nothing").help("remove it, or add its `[`"))
        }
        "\\" => {
            let next = sql
                .tokens
                .get(index + 1)
                .filter(|it| token.touches(it) && it.text.starts_with(['n', 'r', 't']))?;
            let message = format!(
                "the database gets a backslash and `{}` here, not white space",
                &next.text[..1]
            );
            Some(
                SqlError::over(token.start..next.start + 1, message)
                    .help("use a blank or a real line break"),
            )
        }
        _ => None,
    }
}

#[inline(never)]
fn quoted_name(sql: &Sql<'_>, index: usize) -> Option<SqlError> {
    let token = &sql.tokens[index];
    match token.text.as_bytes()[0] {
        b'`' => {
            Some(SqlError::at(token, "T-SQL has no backticks").help("quote the name with `[…]`"))
        }
        // A name that really holds a `[` nearly always has a `]` too, which is written `]]`.
        b'[' if contains_byte(&token.text[1..], b"[") && !token.text.contains("]]") => Some(
            SqlError::over(
                token.start..token.start + 1,
                "this `[` is not closed before the next one",
            )
            .certain_if(false),
        ),
        b'"' if is_text_in_double_quotes(sql, index) => Some(
            SqlError::at(token, "double quotes make this the name of a column")
                .help("put text in single quotes")
                .certain_if(false),
        ),
        _ => None,
    }
}

/// Whether a `WHERE` compares with `"…"`, in a batch that quotes no other name in that way.
fn is_text_in_double_quotes(sql: &Sql<'_>, index: usize) -> bool {
    let is_compared = |index: usize| {
        sql.tokens[index].clause == Clause::Filter
            && matches!(sql.keyword_before(index), Equals | Like)
            && sql.keyword_at(index + 1) != Dot
    };
    let quoted =
        |(_, it): &(usize, &Token<'_>)| it.text.starts_with('"') || it.is("quoted_identifier");
    // Only the first is reported, which also keeps the search linear.
    is_compared(index)
        && !sql.tokens[..index].iter().enumerate().rev().any(|it| quoted(&it))
        && sql
            .tokens
            .iter()
            .enumerate()
            .filter(quoted)
            .all(|(at, _)| is_compared(at) || sql.keyword_before(at) == As)
}
