//! Runs the rules that are switched on.

use std::sync::Arc;

use super::{Check, Report, Rule};
use crate::analysis::Analysis;
use crate::config::Config;
use crate::factory::{Inspection, Links};
use crate::finding::{Finding, Severity};
use crate::model::{ActivityKind, ResourceKind};
use crate::summary::{Call, Found, Index, Summary};
use crate::text::Span;

/// One resource's summary among all the others.
pub struct Link<'a> {
    pub resource: Found<'a>,
    /// Each of its calls, with the resource that it leads to.
    pub calls: Vec<(&'a Call, Option<Found<'a>>)>,
    pub index: &'a Index,
    pub links: &'a Links,
}

impl<'a> Link<'a> {
    /// The calls that lead to a resource whose content is known.
    pub fn resolved_calls(&self) -> impl Iterator<Item = (&'a Call, Found<'a>)> {
        self.calls
            .iter()
            .filter_map(|(call, target)| Some((*call, target.filter(|it| it.offer.is_defined)?)))
    }
}

/// An ignore that silences nothing. The rule's name may be misspelt.
pub struct UnusedIgnore<'a> {
    pub rule: &'a str,
    pub span: Span,
}

type Enabled = Vec<(&'static Rule, Severity)>;

/// A configuration, and the rules that it turns on, sorted by what they look at.
pub struct RuleSet {
    pub config: Arc<Config>,
    ignores: Enabled,
    files: Enabled,
    flows: Enabled,
    resources: [Enabled; ResourceKind::COUNT],
    activities: [Enabled; ActivityKind::ALL.len()],
    links: [Enabled; ResourceKind::COUNT],
}

impl Default for RuleSet {
    fn default() -> Self {
        Self::new(Config::default())
    }
}

impl RuleSet {
    pub fn new(config: Config) -> Self {
        let config = Arc::new(config);
        let (ignores, files, flows, resources, activities, links) = Default::default();
        let mut set =
            Self { config: config.clone(), ignores, files, flows, resources, activities, links };
        for entry in Rule::all()
            .map(|rule| (rule, config.highest_severity(rule)))
            .filter(|it| it.1 != Severity::Off)
        {
            match entry.0.check {
                Check::File(_) => set.files.push(entry),
                Check::Ignores(_) => set.ignores.push(entry),
                Check::Flow(_) => set.flows.push(entry),
                Check::Resource(kinds, _) => {
                    kinds.iter().for_each(|it| set.resources[*it as usize].push(entry))
                }
                Check::Activity(kinds, _) => {
                    kinds.iter().for_each(|it| set.activities[*it as usize].push(entry))
                }
                Check::Link(kinds, _) => {
                    kinds.iter().for_each(|it| set.links[*it as usize].push(entry))
                }
            }
        }
        set
    }

    pub(crate) fn check_file(&self, file: Inspection<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        run(&self.files, &mut findings, |check, report| {
            if let Check::File(check) = check {
                check(file, report);
            }
        });
        findings
    }

    pub(crate) fn check_resource(
        &self,
        analysis: &Analysis<'_>,
        summary: &Summary,
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        run(&self.resources[analysis.resource.kind as usize], &mut findings, |check, report| {
            if let Check::Resource(_, check) = check {
                check(analysis, report);
            }
        });
        for flow in analysis.scripts() {
            run(&self.flows, &mut findings, |check, report| {
                if let Check::Flow(check) = check {
                    check(flow, report);
                }
            });
        }
        for activity in analysis.activities.live() {
            run(&self.activities[activity.kind as usize], &mut findings, |check, report| {
                if let Check::Activity(_, check) = check {
                    check(analysis, activity, report);
                }
            });
        }
        without_inactive(findings, summary)
    }

    pub(crate) fn check_ignores(&self, unused: &[UnusedIgnore<'_>]) -> Vec<Finding> {
        let mut findings = Vec::new();
        run(&self.ignores, &mut findings, |check, report| {
            if let Check::Ignores(check) = check {
                check(unused, report);
            }
        });
        findings
    }

    pub(crate) fn check_links(
        &self,
        resource: Found<'_>,
        index: &Index,
        links: &Links,
    ) -> Vec<Finding> {
        let calls = resource
            .summary
            .calls
            .iter()
            .map(|call| (call, index.target_of(call, resource.id.file)));
        let link = Link { resource, calls: calls.collect(), index, links };
        let mut findings = Vec::new();
        run(&self.links[resource.offer.kind as usize], &mut findings, |check, report| {
            if let Check::Link(_, check) = check {
                check(&link, report);
            }
        });
        without_inactive(findings, resource.summary)
    }
}

fn run(rules: &Enabled, findings: &mut Vec<Finding>, apply: impl Fn(Check, &mut Report<'_>)) {
    for &(rule, severity) in rules {
        apply(rule.check, &mut Report { rule, severity, findings });
    }
}

/// The service neither validates nor runs a deactivated activity.
fn without_inactive(mut findings: Vec<Finding>, summary: &Summary) -> Vec<Finding> {
    findings.retain(|it| {
        it.applies_when_inactive || summary.activity_at(it.span).is_none_or(|it| !it.is_inactive)
    });
    findings
}
