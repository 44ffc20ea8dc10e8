//! The definitions of T-SQL procedures, read from tokens: `sqlparser` refuses most real ones.

use std::ops::Range;

use super::{Cursor, Keyword, Sql, TableName, Token, TokenKind};
use crate::text::{OwnedName, contains_any};

/// A `CREATE PROCEDURE` or `ALTER PROCEDURE`, or a `CREATE SYNONYM`, which may stand for a
/// procedure.
#[derive(Clone, Debug)]
pub struct ProcedureDefinition<'a> {
    pub name: TableName<'a>,
    /// `None` for a synonym, and for a list that is not understood.
    pub parameters: Option<Vec<ProcedureParameter>>,
    /// The statements after `AS`, as a range of [`Sql::tokens`]. Empty if the parameters are
    /// unknown.
    pub body: Range<usize>,
}

/// A parameter that a procedure declares. Its default is not kept, since that may be a secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProcedureParameter {
    /// Without the `@`.
    pub name: OwnedName,
    pub type_name: Box<str>,
    pub has_default: bool,
    pub is_output: bool,
    /// Whether the parameter takes rows. It is then `READONLY`.
    pub is_table: bool,
}

impl ProcedureParameter {
    /// A table parameter that gets no argument is an empty table.
    pub fn is_required(&self) -> bool {
        !self.has_default && !self.is_table
    }
}

/// Whether a text is worth tokenizing for [`Sql::procedure_definitions`].
pub fn may_define_procedure(text: &str) -> bool {
    text.len() > "alter proc".len() && contains_any(text, &["proc", "synonym"])
}

impl<'a> Sql<'a> {
    pub fn procedure_definitions(&self) -> Vec<ProcedureDefinition<'a>> {
        if !self.may_have(Keyword::Define) {
            return Vec::new();
        }
        let starts =
            Vec::from_iter((1..self.tokens.len()).filter(|at| self.starts_definition(*at)));
        let definition = |(position, &keyword): (usize, &usize)| {
            let next = starts.get(position + 1).map_or(self.tokens.len(), |next| next - 1);
            let end = (keyword + 1..next).find(|at| self.ends_batch(*at)).unwrap_or(next);
            let mut cursor = Cursor::new(self.tokens.get(keyword + 1..end)?);
            let name = self.table_name(&mut cursor)?;
            let is_procedure = !self.tokens[keyword].is("synonym");
            let parameters = is_procedure.then(|| self.header(&mut cursor)).flatten();
            let start = if parameters.is_some() { end - cursor.rest.len() } else { end };
            Some(ProcedureDefinition { name, parameters, body: start..end })
        };
        starts.iter().enumerate().filter_map(definition).collect()
    }

    fn starts_definition(&self, at: usize) -> bool {
        let is_permission = || self.tokens.get(at + 1).is_some_and(|it| it.is_any(&["to", ","]));
        self.tokens[at - 1].keyword == Keyword::Define
            && self.tokens[at].is_any(&["procedure", "proc", "synonym"])
            && !is_permission()
    }

    /// Whether the token is a `GO` at the start of a line.
    fn ends_batch(&self, at: usize) -> bool {
        let before = || self.text.masked()[..self.tokens[at].start].trim_end_matches([' ', '\t']);
        self.tokens[at].is("go") && before().ends_with(['\n', '\r'])
    }

    /// Consumes all from the procedure's name to the `AS` before its body.
    fn header(&self, cursor: &mut Cursor<'_, 'a>) -> Option<Vec<ProcedureParameter>> {
        let is_enclosed = cursor.eat(&["("]);
        let mut parameters = Vec::new();
        while let Some(name) = cursor.next_if(is_variable) {
            parameters.push(self.parameter(name, cursor)?);
            if !cursor.eat(&[","]) {
                break;
            }
        }
        if is_enclosed && !cursor.eat(&[")"]) {
            return None;
        }
        if cursor.next_if(|it| it.is_any(&["with", "for"])).is_some() {
            while cursor.eat(&["execute", "as"])
                || cursor.eat(&["exec", "as"])
                || cursor.next_if(|it| !it.is("as")).is_some()
            {}
        }
        cursor.eat(&["as"]).then_some(parameters)
    }

    fn parameter(
        &self,
        name: &Token<'a>,
        cursor: &mut Cursor<'_, 'a>,
    ) -> Option<ProcedureParameter> {
        cursor.eat(&["as"]);
        let start = cursor.rest;
        self.table_name(cursor)?;
        cursor.next_if(|it| it.is_any(&["varying", "precision"]));
        if cursor.rest.first().is_some_and(|it| it.is("(")) {
            cursor.skip_group();
        }
        let type_name = start[..start.len() - cursor.rest.len()].iter().map(|it| {
            let space = if it.is_any(&["varying", "precision"]) { " " } else { "" };
            format!("{space}{}", self.content(it))
        });
        let type_name = type_name.collect::<String>().into();
        let _ = cursor.eat(&["null"]) || cursor.eat(&["not", "null"]);
        let has_default = cursor.eat(&["="]);
        if has_default {
            constant(cursor)?;
        }
        Some(ProcedureParameter {
            name: self.variable_name(name),
            type_name,
            has_default,
            is_output: cursor.next_if(|it| it.is_any(&["out", "output"])).is_some(),
            is_table: cursor.eat(&["readonly"]),
        })
    }

    /// A variable's name without its `@`.
    pub(super) fn variable_name(&self, variable: &Token<'_>) -> OwnedName {
        let span = self.text.span_of(variable.start + 1..variable.range().end);
        OwnedName { text: variable.text[1..].into(), span }
    }
}

pub(super) fn is_variable(token: &Token<'_>) -> bool {
    token.kind == TokenKind::Word && token.text.starts_with('@')
}

/// Consumes a literal, a variable or a bare word, which is all that T-SQL allows as a default or
/// as an argument.
pub(super) fn constant<'s, 'a>(cursor: &mut Cursor<'s, 'a>) -> Option<&'s Token<'a>> {
    cursor.next_if(|it| it.is_any(&["-", "+"]));
    cursor.next_if(|it| it.kind != TokenKind::Symbol && !it.is_unclosed)
}

#[cfg(test)]
mod tests {
    use bumpalo::Bump;

    use crate::partial::PartialText;
    use crate::sql::{Dialect, Sql};
    use crate::text::Text;

    /// Each definition as `name(parameter type, optional? type) body`.
    fn definitions(source: &str) -> Vec<String> {
        let arena = Bump::new();
        let sql = Sql::new(PartialText::written(Text::verbatim(source, 0), &arena), Dialect::TSql);
        let show = |it: super::ProcedureDefinition<'_>| {
            let Some(parameters) = it.parameters else { return format!("{}?", it.name) };
            let parameters = Vec::from_iter(parameters.iter().map(|it| {
                assert_eq!(source[it.name.span.range()], *it.name.text);
                format!("{}{} {}", it.name, if it.is_required() { "" } else { "?" }, it.type_name)
            }));
            let body = Vec::from_iter(sql.tokens[it.body].iter().map(|it| it.text));
            format!("{}({}) {}", it.name, parameters.join(", "), body.join(" "))
        };
        sql.procedure_definitions().into_iter().map(show).collect()
    }

    #[test]
    fn parameters_are_read_in_each_spelling() {
        for source in [
            "CREATE PROCEDURE [etl].[Log] @a decimal(9, 2), @b int = -1 OUTPUT, @c dbo.Rows READONLY AS RETURN",
            "create or alter proc etl.Log (@a AS [decimal] (9,2) OUT, /* @x int, */ @b int NULL = NULL,\n@c [dbo].[Rows] readonly) WITH RECOMPILE, EXECUTE AS OWNER AS RETURN",
        ] {
            assert_eq!(
                definitions(source),
                ["etl.Log(a decimal(9,2), b? int, c? dbo.Rows) RETURN"]
            );
        }
    }

    #[test]
    fn a_body_ends_with_its_batch() {
        let source = "GRANT CREATE PROCEDURE TO x\nGO\nCREATE PROC a AS SELECT 1 go\r\n GO\nSELECT 2\nALTER PROC b AS SELECT 3";
        assert_eq!(definitions(source), ["a() SELECT 1 go", "b() SELECT 3"]);
    }

    #[test]
    fn a_header_that_is_not_understood_has_unknown_parameters() {
        for rest in [
            "@a int @b int AS",
            "@a int,\n=======\n@b int AS",
            "(@a int AS",
            "@a",
            "@a int = 'x AS",
        ] {
            assert_eq!(definitions(&format!("CREATE PROC p {rest}")), ["p?"], "{rest}");
        }
        assert_eq!(definitions("CREATE SYNONYM a.b FOR c.d"), ["a.b?"]);
    }
}
