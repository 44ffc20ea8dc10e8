//! `adflint.toml`: optional, and honoured alike by `check` and by the server.

mod find;
mod ignore;
mod patterns;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use adflint_schemas::Platform;
pub use find::{ConfigError, FILE_NAME, RuleSets};
pub use ignore::{Ignore, WrittenIgnore};
pub use patterns::{NamePatterns, PathPatterns};
use serde::Deserialize;
pub use values::{Element, NamingRule, Severities};

use crate::finding::{Finding, Severity};
use crate::model::ResourceKind;
use crate::rules::Rule;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The file that this was read from. Paths in it are relative to that file's folder.
    #[serde(skip)]
    pub path: PathBuf,
    /// For trees whose content does not show their platform.
    #[serde(deserialize_with = "values::platform")]
    pub platform: Option<Platform>,
    exclude: PathPatterns,
    rules: Severities,
    #[serde(rename = "override")]
    overrides: Vec<Override>,
    #[serde(rename = "ignore")]
    ignores: ignore::Ignores,
    pub external: External,
    pub extra: Extra,
    pub conventions: Conventions,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Override {
    paths: PathPatterns,
    rules: Severities,
}

/// What is deployed from elsewhere, and so has no file here.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct External {
    pipelines: NamePatterns,
    datasets: NamePatterns,
    linked_services: NamePatterns,
    data_flows: NamePatterns,
    triggers: NamePatterns,
    integration_runtimes: NamePatterns,
    credentials: NamePatterns,
    notebooks: NamePatterns,
    /// Fabric items, Spark job definitions and Spark configurations.
    items: NamePatterns,
    pub global_parameters: NamePatterns,
}

/// What the service has gained since this version of adflint.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Extra {
    pub functions: NamePatterns,
    pub activity_types: NamePatterns,
}

/// Each list names the kinds of element that the convention applies to.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Conventions {
    pub names: BTreeMap<Element, NamingRule>,
    pub descriptions: Vec<Element>,
    pub folders: Vec<Element>,
    pub annotations: Vec<Element>,
    /// For each of these, one of the annotations must match.
    pub required_annotations: Vec<NamingRule>,
}

impl Config {
    /// Turns off every rule but one, and turns that one on.
    pub(crate) fn keep_only(&mut self, kept: &'static Rule) {
        let severity = self.general_severity(kept);
        Rule::all().for_each(|rule| self.rules.set(rule, Severity::Off));
        self.rules.set(kept, if severity == Severity::Off { Severity::Warning } else { severity });
    }

    /// The rule's severity where no override applies.
    fn general_severity(&self, rule: &'static Rule) -> Severity {
        let is_configured = rule.is_turned_on_by(&self.conventions);
        self.rules.of(rule).unwrap_or(if is_configured { Severity::Warning } else { rule.severity })
    }

    /// The highest severity that the rule has in any file.
    pub fn highest_severity(&self, rule: &'static Rule) -> Severity {
        let overridden = self.overrides.iter().filter_map(|it| it.rules.of(rule));
        overridden.fold(self.general_severity(rule), Severity::max)
    }

    /// The last override that matches wins.
    pub fn severity_in(&self, file: &Path, rule: &'static Rule) -> Severity {
        let mut overrides = self.overrides.iter().rev();
        let overridden =
            overrides.find_map(|it| it.rules.of(rule).filter(|_| self.matches(&it.paths, file)));
        overridden.unwrap_or_else(|| self.general_severity(rule))
    }

    /// An excluded file gets no findings, but what it declares can still be referred to.
    pub fn excludes(&self, file: &Path) -> bool {
        self.matches(&self.exclude, file)
    }

    pub fn ignores(&self) -> &[toml::Spanned<Ignore>] {
        &self.ignores.all
    }

    /// The positions among [`Self::ignores`] of those that silence a finding.
    pub fn ignores_of(&self, finding: &Finding, file: &Path) -> Vec<usize> {
        let file = (!self.ignores().is_empty()).then(|| self.relative(file)).flatten();
        file.map_or_else(Vec::new, |file| self.ignores.of(finding, &file))
    }

    fn matches(&self, patterns: &PathPatterns, file: &Path) -> bool {
        !patterns.is_empty() && self.relative(file).is_some_and(|path| patterns.matches(&path))
    }

    fn relative(&self, file: &Path) -> Option<String> {
        let path = file.strip_prefix(self.path.parent()?).ok()?;
        Some(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

impl External {
    pub fn has(&self, kind: ResourceKind, name: &str) -> bool {
        let patterns = match kind {
            ResourceKind::Pipeline => &self.pipelines,
            ResourceKind::Dataset => &self.datasets,
            ResourceKind::LinkedService => &self.linked_services,
            ResourceKind::DataFlow => &self.data_flows,
            ResourceKind::Trigger => &self.triggers,
            ResourceKind::IntegrationRuntime => &self.integration_runtimes,
            ResourceKind::Credential => &self.credentials,
            ResourceKind::Notebook => &self.notebooks,
            _ => &self.items,
        };
        patterns.matches(name)
    }
}
