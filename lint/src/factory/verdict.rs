//! From what the rules found to what the user sees: severities, subjects and ignores.

use super::Factory;
use crate::finding::{Finding, Severity};
use crate::rules::UnusedIgnore;
use crate::summary::{ActivitySummary, Summary};
use crate::text::FileId;

impl Factory {
    /// All the findings of a file, in the order of its text.
    pub fn findings(&self, file: FileId) -> Vec<Finding> {
        self.judge(file, |_| {})
    }

    /// Calls `on_match` with the position of each configured ignore that silences something.
    fn judge(&self, file: FileId, mut on_match: impl FnMut(usize)) -> Vec<Finding> {
        let (config, path) = (self.config(), self.path(file));
        if config.excludes(path) {
            return Vec::new();
        }
        let mut findings = self.files[file.index()].findings.clone();
        let summaries: Vec<_> = self.index.in_file(file).map(|it| it.summary).collect();
        for resource in self.index.in_file(file).filter(|it| it.offer.is_defined) {
            findings.extend(self.rules.check_links(resource, &self.index, &self.links));
        }
        let weigh = |finding: &mut Finding| {
            finding.severity = config.severity_in(path, finding.rule).min(finding.ceiling);
            finding.severity != Severity::Off
        };
        findings.retain_mut(weigh);
        let mut about_ignores = self.apply_written_ignores(&summaries, &mut findings);
        about_ignores.retain_mut(weigh);
        findings.append(&mut about_ignores);
        findings.retain_mut(|finding| {
            name_subject(finding, &summaries);
            let matching = config
                .ignores
                .iter()
                .enumerate()
                .filter(|(_, it)| it.get_ref().covers(finding, path, config));
            matching.map(|(position, _)| on_match(position)).count() == 0
        });
        findings.sort_by(|a, b| {
            (a.span, a.rule.name, &a.message).cmp(&(b.span, b.rule.name, &b.message))
        });
        findings.dedup();
        findings
    }

    /// Removes the findings that descriptions silence, and gives those about unused ignores.
    fn apply_written_ignores(
        &self,
        summaries: &[&Summary],
        findings: &mut Vec<Finding>,
    ) -> Vec<Finding> {
        let ignores =
            || summaries.iter().filter(|it| it.offer.is_defined).flat_map(|it| &it.ignores);
        let unused = ignores().filter(|ignore| !findings.iter().any(|it| ignore.covers(it)));
        let unused: Vec<_> =
            unused.map(|it| UnusedIgnore { rule: &it.rule.text, span: it.rule.span }).collect();
        findings.retain(|finding| !ignores().any(|ignore| ignore.covers(finding)));
        self.rules.check_ignores(&unused)
    }
}

/// The findings about the configuration file of `factories`, which must be all that it governs.
pub fn findings_of_config(factories: &[&Factory]) -> Vec<Finding> {
    let Some(first) = factories.first().filter(|it| !it.config().ignores.is_empty()) else {
        return Vec::new();
    };
    let ignores = &first.config().ignores;
    let mut is_used = vec![false; ignores.len()];
    for factory in factories {
        // A broken file hides the findings that an ignore may be meant for.
        if factory.index.resources().any(|it| !it.offer.is_defined && !it.offer.kind.is_opaque()) {
            return Vec::new();
        }
        factory
            .file_ids()
            .for_each(|file| drop(factory.judge(file, |position| is_used[position] = true)));
    }
    let unused = ignores.iter().zip(is_used).filter(|(_, is_used)| !is_used);
    let unused: Vec<_> = unused
        .map(|(it, _)| UnusedIgnore { rule: it.get_ref().rule(), span: it.span().into() })
        .collect();
    first.rules.check_ignores(&unused)
}

fn name_subject(finding: &mut Finding, summaries: &[&Summary]) {
    let before = summaries.partition_point(|it| it.span.start <= finding.span.start);
    let Some(summary) = summaries[..before]
        .iter()
        .rfind(|it| it.span.covers(finding.span))
        .or(summaries.first().filter(|_| summaries.len() == 1))
    else {
        return;
    };
    let subject = &mut finding.subject;
    subject.resource = summary.offer.name.text.clone();
    let container = |it: &&ActivitySummary| summary.activities.get(it.container? as usize);
    subject.elements.extend(
        std::iter::successors(summary.activity_at(finding.span), container)
            .map(|it| it.name.text.clone()),
    );
    if subject.elements.is_empty() {
        let parameters = &summary.offer.parameters;
        let at = parameters.binary_search_by_key(&finding.span, |it| it.name.span);
        subject.elements.extend(at.ok().map(|at| parameters[at].name.text.clone()));
    }
}
