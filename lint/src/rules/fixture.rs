//! Small factories written inline: the examples of rules, and their tests.
//!
//! A line `//- pipeline/Child.json` starts a file. Text before the first such line is the pipeline
//! `Load`. To stay short, a file may leave out what is around the point:
//!
//! - text that starts with `"` is the members of the resource's `properties`;
//! - in `Load` without a header, text that starts with `{` is its activities;
//! - in `dataflow/`, other text that does not start with `{` is the script;
//! - and text that starts with neither is one expression, which the pipeline returns.
//!
//! `«…»` marks a finding. Folders such as `notebook/` or `factory/` make the platform certain.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Rule, RuleSet};
use crate::config::{self, Config};
use crate::factory::Factory;
use crate::finding::Finding;
use crate::finding::edit::escape;
use crate::input::{Memory, discover};
use crate::text::Span;

pub const ROOT: &str = "/factory";
const DEFAULT_FILE: &str = "pipeline/Load.json";

#[derive(Clone, Debug)]
pub struct Fixture {
    pub files: Memory,
    pub marks: Vec<(PathBuf, Span)>,
}

/// The files of a fixture as they are written: a path, unless it is the default, and the text.
pub fn sections(fixture: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let mut parts = fixture.split("//- ");
    let first = parts.next().filter(|text| !text.trim().is_empty()).map(|text| (None, text));
    first.into_iter().chain(parts.map(|part| {
        let (path, text) = part.split_once('\n').unwrap_or((part, ""));
        (Some(path.trim()), text)
    }))
}

impl Fixture {
    pub fn parse(fixture: &str) -> Self {
        let mut parsed = Self { files: Memory::default(), marks: Vec::new() };
        // As in a tree that the Studio keeps, so that what is not in the fixture does not exist.
        parsed.add("publish_config.json", "{}");
        for (path, text) in sections(fixture) {
            parsed.add(path.unwrap_or(DEFAULT_FILE), &expand(path, text.trim()));
        }
        parsed.marks.sort();
        parsed
    }

    fn add(&mut self, path: &str, marked: &str) {
        let path = Path::new(ROOT).join(path);
        let mut text = String::new();
        let mut open = Vec::new();
        for character in marked.chars() {
            let at = text.len() as u32;
            match character {
                '«' => open.push(at),
                '»' => {
                    self.marks.extend(open.pop().map(|start| (path.clone(), Span::new(start, at))))
                }
                _ => text.push(character),
            }
        }
        self.files.0.insert(path, text);
    }

    /// Analysed under the fixture's `adflint.toml`, if it has one.
    pub fn factories(&self) -> Vec<Factory> {
        self.load(self.config())
    }

    fn config(&self) -> Config {
        let path = Path::new(ROOT).join(config::FILE_NAME);
        let written = self.files.0.contains_key(&path).then(|| Config::read(&path, &self.files));
        written.transpose().expect("a fixture's configuration is valid").unwrap_or_default()
    }

    fn load(&self, config: Config) -> Vec<Factory> {
        let rules = Arc::new(RuleSet::new(config));
        let scopes = discover(&self.files, &[ROOT.into()]).expect("files in memory can be listed");
        scopes.into_iter().map(|scope| Factory::load(scope, rules.clone(), &self.files)).collect()
    }

    /// What one rule finds, even if it is off by default.
    pub fn findings(&self, rule: &'static Rule) -> Vec<(PathBuf, Finding)> {
        let mut config = self.config();
        config.keep_only(rule);
        let mut found = Vec::new();
        for factory in self.load(config) {
            for file in factory.file_ids() {
                found.extend(
                    factory
                        .findings(file)
                        .into_iter()
                        .map(|it| (factory.path(file).to_owned(), it)),
                );
            }
        }
        found.sort_by(|a, b| (&a.0, a.1.span).cmp(&(&b.0, b.1.span)));
        found
    }
}

fn expand(path: Option<&str>, text: &str) -> String {
    let name =
        Path::new(path.unwrap_or(DEFAULT_FILE)).file_stem().unwrap_or_default().to_string_lossy();
    let resource = |properties: &str| {
        format!("{{\"name\": \"{name}\", \"properties\": {{\n{properties}\n}}}}")
    };
    match (text.trim_start_matches('«').chars().next(), path) {
        (Some('"'), _) => resource(text),
        (Some(first), Some(path)) if first != '{' && path.starts_with("dataflow/") => {
            resource(&crate::flow::fixture::properties_of(text))
        }
        (_, Some(_)) => text.to_owned(),
        (Some('{'), None) => resource(&format!("\"activities\": [\n{text}\n]")),
        (_, None) => resource(&format!(
            r#""activities": [{{"name": "Return", "type": "SetVariable", "typeProperties": {{
"variableName": "pipelineReturnValue", "setSystemVariable": true,
"value": [{{"key": "result", "value": {{"type": "Expression", "content": "{}"}}}}]}}}}]"#,
            escape(text)
        )),
    }
}

/// Asserts that a rule finds exactly what is marked, and that each of its fixes keeps the JSON
/// valid and removes a finding. Returns the findings.
#[cfg(test)]
#[track_caller]
pub fn check(rule: &'static Rule, fixture: &str) -> Vec<Finding> {
    use crate::syntax::json::{Dialect, Tree};

    let fixture = Fixture::parse(fixture);
    let is_valid = |text: &str| Tree::parse(text, Dialect::Template).errors().is_empty();
    let reads_broken_files = matches!(rule.check, super::Check::File(_));
    for (path, text) in
        fixture.files.0.iter().filter(|(path, _)| !path.ends_with(config::FILE_NAME))
    {
        assert!(
            reads_broken_files || is_valid(text),
            "{rule:?}: {path:?} is not valid JSON:\n{text}"
        );
    }
    let findings = fixture.findings(rule);
    let show = |path: &PathBuf, span: Span| {
        (path.clone(), span.start, fixture.files.0[path][span.range()].to_owned())
    };
    let found: Vec<_> = findings.iter().map(|(path, finding)| show(path, finding.span)).collect();
    let marked: Vec<_> = fixture.marks.iter().map(|(path, span)| show(path, *span)).collect();
    assert_eq!(found, marked, "{rule:?} found the left, and the right is marked: {findings:#?}");
    for (path, finding) in &findings {
        for fix in &finding.fixes {
            let mut fixed = fixture.clone();
            let text = crate::finding::edit::apply(&fixture.files.0[path], &fix.edits);
            assert!(
                is_valid(&text) || !is_valid(&fixture.files.0[path]),
                "{rule:?}: `{}` gives:\n{text}",
                fix.title
            );
            fixed.files.0.insert(path.clone(), text);
            assert!(
                fixed.findings(rule).len() < findings.len(),
                "{rule:?}: `{}` mends nothing",
                fix.title
            );
        }
    }
    findings.into_iter().map(|(_, finding)| finding).collect()
}
