//! Which files are found, and files as people save them.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{Project, TYPO};

/// What is found in one branch must not depend on which branch comes first.
const BRANCHES: &str = r#"{"name": "Branches", "properties": {"activities": [{"name": "If", "type": "IfCondition",
  "typeProperties": {"expression": {"type": "Expression", "value": "@true"},
    "ifFalseActivities": [{"name": "Off", "type": "Wait", "state": "Inactive", "typeProperties": {}},
                          {"name": "No", "type": "Wait", "typeProperties": {}}],
    "ifTrueActivities": [{"name": "Yes", "type": "Wait", "typeProperties": {}}]}}]}}"#;

fn example_files() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/factory");
    let folders =
        fs::read_dir(&root).unwrap().map(|it| it.unwrap().path()).filter(|it| it.is_dir());
    let files =
        folders.flat_map(|folder| fs::read_dir(folder).unwrap()).map(|it| it.unwrap().path());
    files
        .map(|it| {
            (
                it.strip_prefix(&root).unwrap().to_str().unwrap().to_owned(),
                fs::read_to_string(it).unwrap(),
            )
        })
        .collect()
}

fn messages(rename: fn(&str) -> String, save: fn(&str) -> Vec<u8>) -> Vec<String> {
    let project = Project::new("");
    example_files().iter().for_each(|(path, text)| project.write(rename(path), save(text)));
    project.write(rename("pipeline/Branches.json"), save(BRANCHES));
    let mut messages: Vec<_> =
        project.findings(&[]).iter().map(|it| it["message"].to_string()).collect();
    messages.sort();
    messages
}

/// With the keys of every object in falling order, on one line.
fn reversed(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            let members: Vec<_> = members
                .iter()
                .rev()
                .map(|(key, it)| format!("{}:{}", Value::from(&**key), reversed(it)))
                .collect();
            format!("{{{}}}", members.join(","))
        }
        Value::Array(elements) => {
            format!("[{}]", elements.iter().map(reversed).collect::<Vec<_>>().join(","))
        }
        _ => value.to_string(),
    }
}

#[test]
fn a_factory_saved_another_way_gives_the_same_findings() {
    let expected = messages(str::to_owned, |text| text.into());
    assert!(expected.len() >= 3);
    let savings: [fn(&str) -> Vec<u8>; 7] = [
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\'', r"\u0027").replace('/', r"\/").replace('@', r"\u0040").into(),
        |text| reversed(&serde_json::from_str(text).unwrap()).into(),
        |text| {
            text.replace("\"typeProperties\"", "\"TypeProperties\"")
                .replace("\"dependsOn\"", "\"dependson\"")
                .into()
        },
    ];
    for (number, save) in savings.into_iter().enumerate() {
        assert_eq!(messages(str::to_owned, save), expected, "way {number}");
    }
    let elsewhere = |path: &str| {
        let (folder, name) = path.split_once(['/', '\\']).unwrap();
        format!("Données 2024/{}/{}", folder.to_uppercase(), name.replace(".json", ".JSON"))
    };
    assert_eq!(messages(elsewhere, |text| text.into()), expected);
}

#[test]
fn what_git_ignores_is_not_searched() {
    let project = Project::new("\"activities\": []");
    project.write(".git/HEAD", "");
    project.write(".gitignore", "build/\n");
    project.write("build/pipeline/Load.json", "{\"name\": \"Load\", \"properties\": {},}");
    assert_eq!(project.check(&[]).status, 0);
    assert_eq!(project.check(&["build"]).status, 1);
}

#[test]
fn a_named_file_that_is_skipped_is_named() {
    let project = Project::new(TYPO);
    project.write("package.json", "{}");
    let notes = project.check(&["pipeline/Load.json", "package.json"]).err;
    assert!(notes.contains("package.json") && !notes.contains("Load.json"), "{notes}");
}

#[test]
fn a_factorys_own_files_count_although_git_ignores_them() {
    let project = Project::new(
        r#"{"name": "Look", "type": "GetMetadata", "typeProperties": {"fieldList": ["exists"],
          "dataset": {"referenceName": "Orders", "type": "DatasetReference"}}}
//- dataset/Orders.json
"type": "AzureSqlTable", "linkedServiceName": {"referenceName": "secret_store", "type": "LinkedServiceReference"}
//- linkedService/secret_store.json
"type": "AzureSqlDatabase", "typeProperties": {"connectionString": "x"}"#,
    );
    let expected = project.findings(&[]);
    project.write(".git/HEAD", "");
    project.write(".gitignore", "dataset/\n*secret*\n");
    project.write("dataset/train.json", "{}\n{}\n");
    project.write("ml/pipeline/losses.json", "{\"loss\": NaN}");
    assert_eq!(project.findings(&[]), expected);
    assert!(!project.rules(&["pipeline/Load.json"]).contains(&"undefined-reference".into()));
}
