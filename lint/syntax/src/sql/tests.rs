use bumpalo::Bump;
use proptest::prelude::*;

use super::Dialect::{Generic, MySql, Oracle, PostgreSql, Snowflake, TSql};
use super::*;
use crate::expression::{Body, parse};
use crate::testing::seeded;
use crate::text::Text;

/// `@{…}` in the source is a hole.
pub(super) fn text<'a>(source: &'a str, arena: &'a Bump) -> PartialText<'a> {
    let written = Text::verbatim(source, 0);
    match parse(written, arena).body {
        Body::Interpolated(parts) => PartialText::unevaluated(parts, arena),
        _ => PartialText::written(written, arena),
    }
}

fn tokens(source: &str, dialect: Dialect) -> String {
    let arena = Bump::new();
    let text = text(source, &arena);
    let show = |it: Token<'_>| {
        let mark = if it.is_unclosed { "!" } else { "" };
        format!("{:?}{mark}({})", it.kind, text.slice(it.content_range()))
    };
    tokenize(text, dialect).map(show).collect::<Vec<_>>().join(" ")
}

/// The columns' names with `?` for a nameless one, and then `…` unless they are certainly all.
fn columns(source: &str) -> String {
    let arena = Bump::new();
    let sql = Sql::new(text(source, &arena), TSql);
    let results = sql.results();
    if results.lists.is_empty() {
        return "none".into();
    }
    let names = results.columns().map(|it| it.name.as_ref().map_or("?", |name| &name.text));
    let is_complete = sql.confirms(&results);
    names.chain((!is_complete).then_some("…")).collect::<Vec<_>>().join(" ")
}

fn removals(source: &str) -> String {
    let arena = Bump::new();
    let found = Sql::new(text(source, &arena), Generic).removals();
    found.iter().map(|it| format!("{:?} {}", it.kind, it.table)).collect::<Vec<_>>().join(", ")
}

const QUERIES: &[(&str, &str)] = &[
    ("SELECT Id FROM ( SELECT Id , Name AS Title FROM t ) s", "Id"),
    ("select distinct top ( 5 ) t.[a]]b] , c = 1 , count(*) n , 2 as 'd' from t", "a]b c n d"),
    ("select case when a >= 1 then 2 end kind , t.[from] from t where b <> N'x'", "kind from"),
    ("with c as ( select * from t ) select a from c union select b from d", "a"),
    ("( select a from t ) union ( select b from d )", "a"),
    ("declare @n int = 1 select @n as n", "n"),
    ("select max( @{c} ) as a from @{t} where b = '@{x}'", "a"),
    ("select a , @{c} as b from t", "a b …"),
    ("select 1 + @{c} a , @{c}_date b from t", "a b"),
    ("select [@{c}] , a + b , t.* from t", "? ? ? …"),
    ("select a from t select b from t", "a b"),
    ("select a b c from t", "c …"),
    ("select try_parse( a as int using 'de' ) a , cast( b as int ) + 1 as b from t", "a b"),
    ("select sum( a ) over ( order by b , f( c ) ) a , ( b ) , s.f( c ) c from t", "a b c"),
    ("select f( a ) b c from t", "c …"),
    ("select distinct ( t.a ) , count(*) , @n from t", "a ? ?"),
    ("insert into t select a from s select b from t", "b"),
    ("insert into t ( a ) ( select a from s ) select b from t", "b"),
    ("insert into t exec p select b from t", "b"),
    ("exec p @n output select @n as n", "n …"),
    ("update t set a = 1 output inserted.a select 1 n", "n …"),
    ("create table #t ( a int ) select a from #t drop table #t", "a"),
    (
        "if exists ( select x from t ) begin select 1 a end else select case when x = 1 then 2 else 3 end b return",
        "a b",
    ),
    (
        "declare c cursor for select a from t ; select limit , 1 copy , zone z from t",
        "limit copy z",
    ),
    ("select a from t ; @{more}", "a …"),
    ("select @n = a from t", "none"),
    ("select a into #t from t", "none"),
    ("select a from t for json path", "none"),
];

const BATCHES: &[(&str, &str)] = &[
    ("select 1 DELETE FROM [dbo].[a] truncate table db..b", "Delete dbo.a, Truncate b"),
    ("drop table if exists a , s.b_@{x}", "Drop a, Drop s.b_‹x()›"),
    ("delete top ( 5 ) o from Lines l join s.Orders as o on 1 = 1", "Delete s.Orders"),
    ("merge into a using b on 1 = 1 when matched then delete ;", "Merge a"),
    ("alter table a add foreign key ( b ) references c on delete cascade", ""),
    ("grant select , delete on a to b ; select truncate( 1.5 ) , [delete] from a", ""),
    ("delete from $(table)", ""),
];

#[test]
fn each_dialect_has_its_quotes_and_comments() {
    for (dialect, source, expected) in [
        (TSql, r"N'a''b\' [c]]d] @e#$", r"String(a''b\) QuotedName(c]]d) Word(@e#$)"),
        (
            TSql,
            "/* a /* b */ ' */ 1.5e-3 --c\r+",
            "Comment( a /* b */ ' ) Number(1.5e-3) Comment(c) Symbol(+)",
        ),
        (TSql, "a 'b", "Word(a) String!(b)"),
        (TSql, "_ @{a} b@{c} '@{d}'", "Word(_) Hole(‹a()›) Word(b‹c()›) String(‹d()›)"),
        (Snowflake, r"$$'$$ '\'' [ //a", r"String(') String(\') Symbol([) Comment(a)"),
        (PostgreSql, r#"$a$ $$ $a$ $1 "b""#, "String( $$ ) Word($1) QuotedName(b)"),
        (MySql, "`a` /* /* */ #b", "QuotedName(a) Comment( /* ) Comment(b)"),
        (Oracle, "q'[it's]'", "String(it's)"),
    ] {
        assert_eq!(tokens(source, dialect), expected);
    }
}

#[test]
fn columns_and_removals_are_alike_with_comments_and_line_breaks() {
    for gap in [" ", "\r\n\t", " /* select x, /* ' */ delete y */ ", " -- from z; drop table z\n"] {
        for (source, expected) in QUERIES {
            assert_eq!(columns(&source.replace(' ', gap)), *expected, "{source} with {gap:?}");
        }
        for (source, expected) in BATCHES {
            assert_eq!(removals(&source.replace(' ', gap)), *expected, "{source} with {gap:?}");
        }
    }
}

#[test]
fn a_string_is_sql_only_where_it_is_executed() {
    assert_eq!(removals("insert into log values ('did not truncate table Old')"), "");
    assert_eq!(
        removals("exec('truncate table a') exec sp_executesql N'delete b'"),
        "Truncate a, Delete b"
    );
    assert_eq!(removals("exec('print ''drop table a''')"), "");
}

#[test]
fn a_column_is_placed_at_the_token_that_names_it() {
    let (source, arena) = ("select /* b */ max(b) + '@{x}' as [b] from t", Bump::new());
    let list = Sql::new(text(source, &arena), TSql).results().lists.remove(0);
    let start = source.find("[b]").unwrap() + 1;
    assert_eq!(list.columns[0].name.as_ref().unwrap().span.range(), start..start + 1);
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn tokens_cover_any_text_and_map_back_to_it(
        source in r#"( |\n|select |delete |from |exec\(|top |where |case |insert t\(|values|as |@\{x\}|--|/\*|\*/|\$\$|[qNEa]'|[-'"`\[\]\\$#(),.;=*_01eé‹])*"#,
        dialect in prop::sample::select(&[TSql, Snowflake, PostgreSql, MySql, Oracle, Generic][..]),
    ) {
        let arena = Bump::new();
        let text = text(&source, &arena);
        let mut end = 0;
        for token in tokenize(text, dialect) {
            prop_assert!(text.masked()[end..token.start].trim().is_empty());
            end = token.range().end;
            let whole = text.slice(token.range());
            prop_assert_eq!(token.has_hole, whole.as_known().is_none());
            prop_assert_eq!(whole.to_string().replace("‹x()›", "@{x}"), &source[whole.span().range()]);
            prop_assert!(token.text.contains(text.slice(token.content_range()).masked()));
            prop_assert!(!token.is_unclosed || end == text.masked().len());
        }
        prop_assert!(text.masked()[end..].trim().is_empty());

        let sql = Sql::new(text, dialect);
        for error in sql.errors() {
            prop_assert!(source.get(text.span_of(error.range).range()).is_some());
        }
        prop_assert!(sql.unknown_qualifiers().iter().all(|it| it.token.is_name()));
        for removal in sql.removals() {
            prop_assert!(removal.table.span.range().end <= source.len());
        }
        if sql.confirms(&sql.results()) {
            prop_assert!(sql.tokens.iter().all(|it| !it.is_unclosed));
        }
    }
}
