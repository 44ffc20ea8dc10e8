//! Input at and past the limits.

use std::fs;

use serde_json::json;

use crate::{Project, TYPO, adflint};

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let project = Project::new(TYPO);
    fs::File::create(project.path("pipeline/Huge.json")).unwrap().set_len(65 << 20).unwrap();
    let run = project.check(&["pipeline/Huge.json"]);
    assert!(run.status == 1 && run.out.contains("larger than 64 MiB"), "{}", run.out);
}

#[test]
fn expressions_at_and_past_the_depth_limit_overflow_no_stack() {
    for (depth, rules) in [(390, &[][..]), (100_000, &["expression-syntax"])] {
        let project = Project::new(&format!("@{}true{}", "not(".repeat(depth), ")".repeat(depth)));
        let found = project.rules(&[]);
        assert_eq!(Vec::from_iter(found.iter().filter(|it| *it != "limit-exceeded")), rules);
    }
}

#[test]
fn selectors_count_with_the_calls_around_them() {
    let closer = format!("){}", ".a".repeat(9));
    for (calls, rules) in
        [(39, &[][..]), (41, &["expression-syntax"]), (390, &["expression-syntax"])]
    {
        let code = format!(
            "@{}pipeline().TriggeredByPipelineName{}",
            "json(".repeat(calls),
            closer.repeat(calls)
        );
        let found = Project::new(&code).rules(&[]);
        assert_eq!(Vec::from_iter(found.iter().filter(|it| *it == "expression-syntax")), rules);
    }
}

#[test]
fn scripts_at_and_past_the_depth_limit_overflow_no_stack() {
    let calls =
        |depth| format!("a derive(x = {}1{}) ~> b", "abs(".repeat(depth), ")".repeat(depth));
    let arrays = |depth| format!("source(output(x as string{})) ~> a", "[]".repeat(depth));
    for (script, is_refused) in
        [(calls(990), false), (calls(100_000), true), (arrays(3), false), (arrays(100_000), true)]
    {
        let properties = json!({"type": "MappingDataFlow", "typeProperties": {"script": script}});
        let project = Project::new("");
        project.write(
            "dataflow/Deep.json",
            json!({"name": "Deep", "properties": properties}).to_string(),
        );
        assert_eq!(project.rules(&[]).contains(&"flow-syntax".into()), is_refused);
        assert_eq!(adflint(&project.path(""), &["graph", "--inside", "Deep"]).status, 0);
    }
}

#[test]
fn a_resource_with_too_much_text_is_refused() {
    let project = Project::new(&format!("@concat({}1)", "1,".repeat(2_200_000)));
    let run = project.check(&[]);
    assert!(run.status == 1 && run.out.contains("more than 4 MiB of text"), "{}", run.out);
}

#[test]
fn a_long_query_for_xml_is_no_mistake() {
    for terms in [40, 1000] {
        let query = vec!["/a=1"; terms].join(" or ");
        let project = Project::new(&format!("@xpath(xml('<a>1</a>'), '{query}')"));
        assert!(!project.rules(&[]).contains(&"failing-expression".into()));
    }
}

#[test]
fn a_huge_name_on_a_huge_line_stays_readable_in_every_format() {
    let text = TYPO.replace("dealy", &"x".repeat(300_000)).replace("}}]", "}},]").replace('\n', "");
    let project = Project::new(&text);
    let formats = ["text", "concise", "json", "sarif", "github", "azure", "junit"];
    for options in formats.map(|it| vec!["--format", it]).into_iter().chain([vec!["--diff"]]) {
        let run = project.check(&options);
        assert!(run.status == 1 && run.out.len() < 10_000, "{options:?}: {}", run.out.len());
    }
}
