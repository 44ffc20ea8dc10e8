//! The clause that each token is in.

use super::Keyword::*;
use super::Token;

/// A part of a statement. A clause's keyword belongs to the clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clause {
    /// Anything that the reader does not follow.
    Other,
    SelectList,
    /// `FROM` and each `JOIN`, up to its `ON`.
    Tables,
    JoinCondition,
    /// `WHERE`
    Filter,
    /// `GROUP BY`, `HAVING` and `ORDER BY`.
    Grouping,
    /// The start of an `UPDATE`, up to its `SET`.
    UpdateTarget,
    DeleteTarget,
    /// The `SET` of an `UPDATE`.
    Assignments,
    /// `VALUES`
    Rows,
    /// `GRANT`, `REVOKE` or `DENY`, where verbs name permissions.
    Permissions,
}

/// Sets [`Token::clause`] and [`Token::is_nested`]. Returns a bit for each keyword that it saw.
pub(super) fn assign(tokens: &mut [Token<'_>]) -> u64 {
    use Clause::*;

    let (mut outer, mut seen) = (Vec::new(), 0);
    let (mut clause, mut is_nested, mut previous) = (Other, false, Semicolon);
    for index in 0..tokens.len() {
        seen |= tokens[index].keyword.bit();
        if matches!(tokens[index].keyword, Plain | Dot | Comma | As | Equals)
            && clause != JoinCondition
        {
            let token = &mut tokens[index];
            (token.clause, token.is_nested, previous) = (clause, is_nested, token.keyword);
            continue;
        }
        // `APPLY` is not reserved, and anywhere else is a name.
        if tokens[index].keyword == Join && previous != JoinKind && tokens[index].is("apply") {
            tokens[index].keyword = Plain;
        }
        let keyword = tokens[index].keyword;
        let next = || tokens.get(index + 1).map_or(Semicolon, |it| it.keyword);
        match (keyword, clause) {
            (Plain | Open, _) => {}
            (Close, _) => (clause, is_nested) = outer.pop().unwrap_or((Other, false)),
            (Select | Insert | Update | Delete | Execute | Define, Permissions)
                if matches!(previous, Grant | Comma) => {}
            (Select, _) => (clause, is_nested) = (SelectList, false),
            (Values, _) => (clause, is_nested) = (Rows, false),
            _ if is_nested => {}
            (From, SelectList | Assignments | DeleteTarget) if previous != Distinct => {
                clause = Tables
            }
            (Join | Comma, JoinCondition) => clause = Tables,
            (On, Tables | JoinCondition) => clause = JoinCondition,
            (Where, SelectList | Tables | JoinCondition | Assignments | DeleteTarget) => {
                clause = Filter
            }
            (Group | Order, _) if next() == By => clause = Grouping,
            (Having, _) => clause = Grouping,
            (Update, _) => clause = UpdateTarget,
            (Delete, _) => clause = DeleteTarget,
            (Set, UpdateTarget) => clause = Assignments,
            (Grant, _) => clause = Permissions,
            (With, _) if next() == Open => {}
            (Semicolon | SetOperator | For | OtherClause | Output | On, _) => clause = Other,
            _ if keyword.starts_statement() => clause = Other,
            _ => {}
        }
        (tokens[index].clause, tokens[index].is_nested, previous) = (clause, is_nested, keyword);
        if keyword == Open {
            outer.push((clause, is_nested));
            is_nested = true;
        }
    }
    seen
}
