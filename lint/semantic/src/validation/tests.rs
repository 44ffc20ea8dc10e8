use adflint_schemas::shapes::classes;
use adflint_schemas::{Platform, TypeSet};
use adflint_syntax::json::{Dialect, Tree};

use super::*;

fn pipeline(activity: &str) -> String {
    format!(r#"{{"properties": {{"activities": [{{"name": "A", {activity}}}]}}}}"#)
}

/// The text that each error points at.
fn errors_on(platform: Platform, activity: &str) -> Vec<String> {
    let source = pipeline(activity);
    let tree = Tree::parse(&source, Dialect::Template);
    let validation = Validation::of(tree.root().get("properties"), &classes::PIPELINE, platform);
    validation.errors.iter().map(|it| source[it.span().range()].to_owned()).collect()
}

fn wait(seconds: &str) -> Vec<String> {
    let activity =
        format!(r#""type": "Wait", "typeProperties": {{"waitTimeInSeconds": {seconds}}}"#);
    errors_on(Platform::DataFactory, &activity)
}

#[test]
fn values_are_read_as_the_service_reads_them() {
    for fine in ["5", "5.0", r#""5""#, r#""@add(1, 2)""#, r#""[parameters('delay')]""#] {
        assert_eq!(wait(fine), [""; 0], "{fine}");
    }
    assert_eq!(wait(r#""soon""#), ["soon"]);
    assert_eq!(wait(r#""-1""#), ["-1"]);
    assert_eq!(wait("1.5"), ["1.5"]);
    assert_eq!(wait("null"), ["typeProperties"]);
}

#[test]
fn a_value_that_one_setting_accepted_is_still_judged_for_another() {
    let with_policy = |policy: &str| {
        let activity = format!(r#""type": "Lookup", "policy": {{{policy}}}"#);
        errors_on(Platform::DataFactory, &activity).iter().filter(|it| *it == "0").count()
    };
    for _ in 0..2 {
        assert_eq!(with_policy(r#""retry": 0"#), 0);
        assert_eq!(with_policy(r#""retry": 0, "retryIntervalInSeconds": 0"#), 1);
    }
}

#[test]
fn keys_and_types_ignore_case() {
    let activity = r#""TYPE": "wait", "TypeProperties": {"WaitTimeInSeconds": 1}"#;
    assert_eq!(errors_on(Platform::DataFactory, activity), [""; 0]);
}

#[test]
fn a_required_key_written_twice_does_not_stand_in_for_another() {
    let fail = |settings: &str| {
        let activity = format!(r#""type": "Fail", "typeProperties": {{{settings}}}"#);
        errors_on(Platform::DataFactory, &activity)
    };
    assert_eq!(fail(r#""message": "a", "errorCode": "1""#), [""; 0]);
    assert_eq!(fail(r#""message": "a", "Message": "b""#), ["typeProperties"]);
}

#[test]
fn a_value_of_an_arm_template_fits_everywhere() {
    for activity in [
        r#""type": "[parameters('t')]", "typeProperties": {"anything": 1}"#,
        r#""type": "Copy", "typeProperties": "[variables('c')]", "inputs": "[a()]", "outputs": ["[b()]"]"#,
    ] {
        assert_eq!(errors_on(Platform::DataFactory, activity), [""; 0]);
    }
}

#[test]
fn the_first_spelling_of_store_and_format_settings_is_accepted() {
    let source = r#"{"type": "JsonSource", "storeSettings": {"type": "SftpReadSetting"}, "formatSettings": {"type": "JsonReadSetting"}}"#;
    let lookup = format!(
        r#""type": "Lookup", "typeProperties": {{"dataset": "[a()]", "source": {source}}}"#
    );
    assert_eq!(errors_on(Platform::DataFactory, &lookup), [""; 0]);
}

#[test]
fn each_platform_has_its_own_required_settings() {
    let web = r#""type": "WebActivity", "typeProperties": {"method": "GET", "relativeUrl": "/a"}"#;
    assert_eq!(errors_on(Platform::Fabric, web), [""; 0]);
    assert_eq!(errors_on(Platform::Synapse, web), ["typeProperties"]);
}

#[test]
fn a_slot_knows_the_type_that_it_wants() {
    let source = pipeline(
        r#""type": "Filter", "typeProperties": {"items": {"type": "Expression", "value": "@a()"}}"#,
    );
    let tree = Tree::parse(&source, Dialect::Strict);
    let properties = tree.root().get("properties");
    let string = properties.path_to(source.find('@').unwrap() as u32).last().unwrap();
    let validation = Validation::of(properties, &classes::PIPELINE, Platform::DataFactory);
    let slot = validation.slot(string).unwrap();
    assert_eq!((slot.key, slot.accepted), ("items", TypeSet::ARRAY));
}

#[test]
fn null_is_a_value_only_where_every_type_is_allowed() {
    let errors = |members: &str| {
        let activity = format!(r#""type": "SetVariable", "typeProperties": {{{members}}}"#);
        errors_on(Platform::DataFactory, &activity)
    };
    assert_eq!(errors(r#""variableName": "v", "value": null"#), [""; 0]);
    assert_eq!(errors(r#""variableName": "v""#), ["typeProperties"]);
    assert_eq!(errors(r#""variableName": null, "value": 1"#), ["typeProperties"]);
}
