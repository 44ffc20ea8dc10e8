//! Names that a query uses, although it does not define them.

use adflint_schemas::same_bytes;

use super::Keyword::*;
use super::{Clause, Dialect, Sql, Token, TokenKind};
use crate::text::NameMap;

/// Qualifiers that a database defines itself.
const IMPLICIT_TABLES: [&str; 5] = ["inserted", "deleted", "excluded", "new", "old"];
/// Members of sequences and of T-SQL's spatial types, whose qualifier is no table.
const PROPERTIES: [&str; 9] =
    ["nextval", "currval", "lat", "long", "stx", "sty", "stsrid", "z", "m"];

/// The `x` of an `x.column`, where `x` is no table or alias.
#[derive(Clone, Copy, Debug)]
pub struct UnknownQualifier<'s, 'a> {
    pub token: &'s Token<'a>,
    /// The alias that hides the table of this name, if there is such a table.
    pub alias: Option<&'s Token<'a>>,
}

impl<'a> Sql<'a> {
    /// The first use of each unknown qualifier. Scopes are not told apart: a name that stands
    /// anywhere in the batch without a dot after it may be an alias, or a column with fields.
    pub fn unknown_qualifiers(&self) -> Vec<UnknownQualifier<'_, 'a>> {
        // Oracle's `package.constant` looks the same.
        if matches!(self.dialect, Dialect::Oracle | Dialect::Generic) || !self.may_have(Dot) {
            return Vec::new();
        }
        let name = |token: &Token<'_>| &self.text.masked()[token.content_range()];
        let mut qualifiers = NameMap::default();
        let mut latest = "";
        for (index, [token, dot]) in self.tokens.array_windows().enumerate() {
            // A list tends to repeat one qualifier.
            if dot.keyword == Dot
                && !same_bytes(token.text.as_bytes(), latest.as_bytes())
                && self.is_qualifier(index)
            {
                qualifiers.get_or_insert(name(token), UnknownQualifier { token, alias: None });
                latest = token.text;
            }
        }
        if qualifiers.is_empty() {
            return Vec::new();
        }
        // Most words are ruled out by their length, without hashing.
        let is_ascii = self.text.masked().is_ascii();
        let length_bit = |token: &Token<'_>| {
            let length =
                if is_ascii { token.content_range().len() } else { name(token).chars().count() };
            1_u64 << (length % 64)
        };
        let lengths = qualifiers.iter().fold(0, |all, (_, it)| all | length_bit(it.token));
        // From the end, since a query defines its aliases after its select list.
        for (index, token) in self.tokens.iter().enumerate().rev() {
            if token.is_name()
                && lengths & length_bit(token) != 0
                && self.keyword_at(index + 1) != Dot
            {
                match (self.alias_of_table(index), qualifiers.get_mut(name(token))) {
                    (Some(alias), Some(qualifier)) => _ = qualifier.alias.get_or_insert(alias),
                    (None, Some(_)) => drop(qualifiers.remove(name(token))),
                    _ => {}
                }
                if qualifiers.is_empty() {
                    return Vec::new();
                }
            }
        }
        if !self.shows_all_tables() || self.is_unfinished() {
            return Vec::new();
        }
        let mut unknown: Vec<_> = qualifiers.iter().map(|(_, it)| *it).collect();
        unknown.retain(|it| {
            !IMPLICIT_TABLES.iter().any(|table| name(it.token).eq_ignore_ascii_case(table))
        });
        unknown.sort_by_key(|it| it.token.start);
        unknown
    }

    /// Whether the token is the first of exactly two parts of a column's name.
    fn is_qualifier(&self, index: usize) -> bool {
        use Clause::*;
        let [token, dot, member, ..] = &self.tokens[index..] else { return false };
        dot.keyword == Dot
            && matches!(token.clause, SelectList | JoinCondition | Filter | Grouping | Assignments)
            && token.is_name()
            && !token.has_hole
            && !token.text.starts_with(['@', '$'])
            && (member.is_name() || member.keyword == Star)
            && !member.is_any(&PROPERTIES)
            && !matches!(self.keyword_at(index + 3), Dot | Open)
            && !matches!(self.keyword_before(index), Dot | As | For | Into | From | Join | Table)
            && !self.tokens[..index].last().is_some_and(|it| it.is_any(&[":", "collate"]))
    }

    /// The alias, if the token ends the name of a table that has one.
    fn alias_of_table(&self, index: usize) -> Option<&Token<'a>> {
        let alias = self.tokens.get(index + 1 + usize::from(self.keyword_at(index + 1) == As))?;
        let is_alias = alias.is_name()
            && alias.keyword == Plain
            && !alias.has_hole
            && !alias.is_any(&[
                "at",
                "before",
                "changes",
                "sample",
                "tablesample",
                "start",
                "force",
                "ignore",
                "partition",
                "asof",
                "straight_join",
                "match_recognize",
            ]);
        let is_table = || {
            matches!(self.path_start(index).map(|it| self.keyword_before(it)), Some(From | Join))
        };
        (is_alias && self.tokens[index].clause == Clause::Tables && is_table()).then_some(alias)
    }

    /// Whether no hole can bring a table's name or alias.
    fn shows_all_tables(&self) -> bool {
        let hides_table = |(index, token): (usize, &Token<'_>)| {
            let is_operand =
                matches!(self.keyword_before(index), Equals | Comparison | Sign | Like | Top)
                    || self.keyword_before(index) == Open
                        && matches!(self.keyword_before(index - 1), In | Top);
            let is_hole = token.has_hole && token.kind != TokenKind::String;
            token.is("identifier")
                || is_hole
                    && !is_operand
                    && self.keyword_at(index + 1) != Dot
                    && self.alias_of_table(index).is_none()
        };
        !self.tokens.iter().enumerate().any(hides_table)
    }

    /// Snowflake names the columns of `PIVOT (… IN ('a', 'b'))` with their quotes, as `"'a'"`. Gives
    /// each such name whose value is nowhere in the batch.
    pub fn unknown_pivot_columns(&self) -> Vec<&Token<'a>> {
        let is_list = |it: &[Token<'_>; 3]| it[0].keyword == In && it[1].keyword == Open;
        let pivot = (self.dialect == Dialect::Snowflake)
            .then(|| self.tokens.iter().position(|it| it.is("pivot")));
        let Some(rest) = pivot.flatten().map(|start| &self.tokens[start..]) else {
            return Vec::new();
        };
        if rest.iter().any(|it| it.has_hole && it.clause != Clause::Filter)
            || rest
                .array_windows()
                .filter(|it| is_list(it))
                .any(|it| it[2].kind != TokenKind::String)
        {
            return Vec::new();
        }
        let strings = rest.iter().filter(|it| it.kind == TokenKind::String);
        let values: NameMap<_, _> = strings.map(|it| (it.text, ())).collect();
        let is_unknown = |(index, token): &(usize, &Token<'_>)| {
            token.text.starts_with("\"'")
                && !token.has_hole
                && self.keyword_before(*index) != As
                && !values.contains(&self.text.masked()[token.content_range()])
        };
        self.tokens.iter().enumerate().filter(is_unknown).map(|(_, it)| it).collect()
    }
}
