use proptest::prelude::*;
use serde_json::{Value, json};

use super::JsonErrorKind::*;
use super::*;
use crate::testing::seeded;

fn errors(source: &str) -> Vec<(JsonErrorKind, &str)> {
    let tree = Tree::parse(source, Dialect::Strict);
    tree.errors().iter().map(|error| (error.kind, &source[error.span.range()])).collect()
}

fn recovered(source: &str) -> Value {
    Tree::parse(source, Dialect::Strict).root().to_value()
}

#[test]
fn each_mistake_is_named_once() {
    assert_eq!(errors(" "), [(Empty, "")]);
    assert_eq!(errors(r#"{"a": [1, 2,], }"#), [(TrailingComma, ","), (TrailingComma, ",")]);
    assert_eq!(errors("{\"a\": 1\n\"b\": 2}"), [(MissingComma, "1")]);
    assert_eq!(errors("{\"a\": \"open,\n\"b\": 2}"), [(UnclosedString, "\"open,")]);
    assert_eq!(errors(r#"{"a": "say "hi" now"}"#), [(UnescapedQuote, "\"")]);
    assert_eq!(errors(r#"{"a": "C:\data"}"#), [(BadEscape, r"\d")]);
    assert_eq!(errors(r#"{"a": [1, 2}"#), [(Unclosed { closer: ']' }, "[")]);
    assert_eq!(errors("{a: 1}"), [(ExpectedKey, "a")]);
    assert_eq!(errors(r#"{"a": True}"#), [(ExpectedValue, "True")]);
    assert_eq!(errors("{} // done"), [(Comment, "// done")]);
    assert_eq!(errors("{}}"), [(TextAfterEnd, "}")]);
    assert_eq!(errors(&"[".repeat(100_000)), [(TooDeep, "[")]);
}

#[test]
fn the_last_of_a_repeated_key_counts() {
    let source = r#"{"a": 1, "b": 2, "\u0061": 3}"#;
    assert_eq!(errors(source), [(RepeatedKey { first: Span::new(1, 4) }, r#""\u0061""#)]);
    assert_eq!(Tree::parse(source, Dialect::Strict).root().get("A").as_i64(), Some(3));
}

#[test]
fn a_merge_conflict_is_read_as_its_first_side() {
    let source = "{\n<<<<<<< HEAD\n\"a\": 1,\n=======\n\"a\": 2,\n>>>>>>> main\n\"b\": 3\n}";
    assert_eq!(errors(source), [(ConflictMarker, "<<<<<<<")]);
    assert_eq!(recovered(source), json!({"a": 1, "b": 3}));
}

#[test]
fn half_typed_text_keeps_its_neighbours() {
    assert_eq!(recovered("{\"a\": \"@con\n\"b\": 2}"), json!({"a": "@con", "b": 2}));
    assert_eq!(recovered("{\"ty\"\n\"b\": [{\"c\": "), json!({"ty": null, "b": [{"c": null}]}));
}

#[test]
fn templates_have_comments_expressions_and_escaped_brackets() {
    let source = r#"[ /* note */ "[parameters('x')]", "[[dbo].[a]", "[dbo].[b]"]"#;
    let tree = Tree::parse(source, Dialect::Template);
    assert_eq!(tree.errors(), []);
    let values: Vec<_> = tree.root().elements().collect();
    assert!(values[0].is_unknown());
    assert_eq!(values[1].as_str(), Some("[dbo].[a]"));
    assert_eq!(&source[values[1].name().unwrap().span.range()], "[dbo].[a]");
    assert_eq!(values[2].as_str(), Some("[dbo].[b]"));
}

fn any_value() -> impl Strategy<Value = Value> {
    let text = "[a-c\"\\\\/\n\u{1}é😀 ]{0,12}";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (-1e9..1e9).prop_map(|number: f64| Value::from(number)),
        text.prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 32, 6, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Value::from),
            prop::collection::vec((text, inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn agrees_with_serde_json_on_valid_and_mangled_text(
        value in any_value(),
        pretty: bool,
        edits in prop::collection::vec((any::<usize>(), 0..3_usize, r#"[\[\]{}",:\\/0-9eE.+\-u \n]?"#), 0..3),
    ) {
        let mut source = if pretty { format!("{value:#}") } else { value.to_string() };
        for (at, length, inserted) in edits {
            let start = source.floor_char_boundary(at % (source.len() + 1));
            source.replace_range(start..source.ceil_char_boundary(start + length), &inserted);
        }
        let tree = Tree::parse(&source, Dialect::Strict);
        let is_valid = tree.errors().iter().all(|error| matches!(error.kind, RepeatedKey { .. }));
        // Ignoring the value, serde_json accepts huge numbers and lone surrogates, as the service does.
        prop_assert_eq!(is_valid, serde_json::from_str::<serde::de::IgnoredAny>(&source).is_ok());
        if let Ok(expected) = serde_json::from_str::<Value>(&source) {
            prop_assert_eq!(tree.root().to_value(), expected);
        }
        prop_assert!(tree.errors().iter().all(|error| source.get(error.span.range()).is_some()));
    }
}

#[test]
fn a_key_is_found_in_any_spelling_and_an_absent_one_is_ruled_out() {
    let tree = Tree::parse(r#"{"a": [{"SINK": 1, "s\u006furce": 2}]}"#, Dialect::Strict);
    let object = tree.root().get("a").elements().next().unwrap();
    for key in ["sink", "Source"] {
        assert!(tree.may_have_key(key) && tree.root().has_key_inside(key), "{key}");
        assert!(object.get(key).exists(), "{key}");
    }
    assert!(!tree.may_have_key("translator") && !tree.root().has_key_inside("translator"));
}

#[test]
fn an_expression_object_is_known_in_any_spelling() {
    let is_expression = |source| Tree::parse(source, Dialect::Strict).root().is_expression_object();
    for source in [
        r#"{"value": {"type": "String"}, "type": "Expression"}"#,
        r#"{"TYPE":"expression"}"#,
        r#"{"t\u0079pe" : "\u0045xpression", "value": 1}"#,
    ] {
        assert!(is_expression(source), "{source}");
    }
    for source in [
        r#"{"value": {"type": "Expression"}}"#,
        r#"{"type": "Expression", "type": "String"}"#,
        r#"{"type": "TenLetters"}"#,
        r#"["type", "Expression"]"#,
    ] {
        assert!(!is_expression(source), "{source}");
    }
}

#[test]
fn a_byte_is_looked_for_in_one_string_alone() {
    let source =
        r#"["", "@", "a", "far enough for a second block @", "\"@", "\u0040", "\n", ["@"]]"#;
    let tree = Tree::parse(source, Dialect::Strict);
    let found = Vec::from_iter(tree.root().elements().map(|it| it.contains_byte(b"(@")));
    assert_eq!(found, [false, true, false, true, true, true, false, false]);
}
