//! Runs the rules that are switched on.

use std::sync::Arc;
use std::time::SystemTime;

use adflint_semantic::deployment::{Deployment, Options};
use adflint_semantic::factory::{Factory, Links, ParsedFile};
use adflint_semantic::files::FileSystem;
use adflint_semantic::index::{Index, IndexedResource, Summary};
use adflint_semantic::model::{ActivityKind, ResourceKind};
use adflint_semantic::pipeline::Analysis;
use adflint_semantic::scenario::ScenarioNames;
use adflint_syntax::text::FileId;
use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::rule::{Check, FactoryReport, Finding, Link, Report, Rule, Severity, UnusedIgnore};

type Enabled = Vec<(&'static Rule, Severity)>;

/// A configuration and its enabled rules, grouped by what they look at.
pub struct RuleSet {
    pub config: Arc<Config>,
    /// The time that the rules take for the present. Fixtures set their own.
    pub now: SystemTime,
    ignores: Enabled,
    files: Enabled,
    flows: Enabled,
    scenarios: Enabled,
    deployments: Enabled,
    resources: [Enabled; ResourceKind::COUNT],
    /// Each rule with the [`kind_bit`] of the activities that it looks at.
    activities: Vec<(u32, (&'static Rule, Severity))>,
    links: [Enabled; ResourceKind::COUNT],
}

impl Default for RuleSet {
    fn default() -> Self {
        Self::new(Arc::default())
    }
}

impl RuleSet {
    pub fn new(config: Arc<Config>) -> Self {
        let (ignores, files, flows, scenarios, resources, activities, links) = Default::default();
        let mut set = Self {
            config: config.clone(),
            now: SystemTime::now(),
            ignores,
            files,
            flows,
            scenarios,
            deployments: Vec::new(),
            resources,
            activities,
            links,
        };
        for entry in Rule::all()
            .map(|rule| (rule, config.highest_severity(rule)))
            .filter(|it| it.1 != Severity::Off)
        {
            match entry.0.check {
                Check::File(_) => set.files.push(entry),
                Check::Ignores(_) => set.ignores.push(entry),
                Check::Scenario(_) => set.scenarios.push(entry),
                Check::Deployment(_) => set.deployments.push(entry),
                Check::Flow(_) => set.flows.push(entry),
                Check::Resource(kinds, _) => {
                    kinds.iter().for_each(|it| set.resources[*it as usize].push(entry))
                }
                Check::Activity(kinds, _) => set
                    .activities
                    .push((kinds.iter().fold(0, |all, it| all | kind_bit(*it)), entry)),
                Check::Link(kinds, _) => {
                    kinds.iter().for_each(|it| set.links[*it as usize].push(entry))
                }
            }
        }
        set
    }

    pub(crate) fn check_file(&self, file: ParsedFile<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.run(&self.files, &mut findings, |check, report| {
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
        self.run(
            &self.resources[analysis.resource.kind as usize],
            &mut findings,
            |check, report| {
                if let Check::Resource(_, check) = check {
                    check(analysis, report);
                }
            },
        );
        for flow in analysis.scripts() {
            self.run(&self.flows, &mut findings, |check, report| {
                if let Check::Flow(check) = check {
                    check(flow, report);
                }
            });
        }
        // Rule by rule, so that the processor stays in one rule's code.
        let present = analysis.activities.live().fold(0, |all, it| all | kind_bit(it.kind));
        for &(kinds, rule) in self.activities.iter().filter(|it| it.0 & present != 0) {
            self.run(&[rule], &mut findings, |check, report| {
                if let Check::Activity(_, check) = check {
                    let own =
                        analysis.activities.live().filter(|it| kinds & kind_bit(it.kind) != 0);
                    own.for_each(|activity| check(analysis, activity, report));
                }
            });
        }
        let mut findings = without_inactive(findings, summary);
        super::unreachable::demote(&mut findings, analysis);
        findings
    }

    pub(crate) fn check_scenario(&self, scenario: &ScenarioNames, index: &Index) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.run(&self.scenarios, &mut findings, |check, report| {
            if let Check::Scenario(check) = check {
                check(scenario, index, report);
            }
        });
        findings
    }

    pub(crate) fn check_deployment(
        &self,
        factory: &Factory,
        files: &dyn FileSystem,
        options: Options<'_>,
    ) -> FxHashMap<FileId, Vec<Finding>> {
        let read = || Deployment::to_check(factory, files, options);
        let (mut findings, mut places) = (Vec::new(), Vec::new());
        if let Some(deployment) = (!self.deployments.is_empty()).then(read).flatten() {
            self.run(&self.deployments, &mut findings, |check, report| {
                if let Check::Deployment(check) = check {
                    check(&deployment, &mut FactoryReport { factory, report, files: &mut places });
                }
            });
        }
        let mut by_file = FxHashMap::<_, Vec<_>>::default();
        places
            .into_iter()
            .zip(findings)
            .for_each(|(file, it)| by_file.entry(file).or_default().push(it));
        by_file
    }

    pub(crate) fn check_ignores(&self, unused: &[UnusedIgnore<'_>]) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.run(&self.ignores, &mut findings, |check, report| {
            if let Check::Ignores(check) = check {
                check(unused, report);
            }
        });
        findings
    }

    pub(crate) fn check_links(
        &self,
        resource: IndexedResource<'_>,
        index: &Index,
        links: &Links,
    ) -> Vec<Finding> {
        let calls = resource
            .summary
            .references
            .iter()
            .map(|call| (call, index.target_of(call, resource.id.file)));
        let link = Link { resource, calls: calls.collect(), index, links };
        let mut findings = Vec::new();
        self.run(&self.links[resource.interface.kind as usize], &mut findings, |check, report| {
            if let Check::Link(_, check) = check {
                check(&link, report);
            }
        });
        without_inactive(findings, resource.summary)
    }

    fn run(
        &self,
        rules: &[(&'static Rule, Severity)],
        findings: &mut Vec<Finding>,
        mut apply: impl FnMut(Check, &mut Report<'_>),
    ) {
        let settings = self.config.settings();
        for &(rule, severity) in rules {
            apply(rule.check, &mut Report { settings, now: self.now, rule, severity, findings });
        }
    }
}

fn kind_bit(kind: ActivityKind) -> u32 {
    const { assert!(ActivityKind::ALL.len() <= u32::BITS as usize) };
    1 << kind as u32
}

/// The service neither validates nor runs a deactivated activity.
fn without_inactive(mut findings: Vec<Finding>, summary: &Summary) -> Vec<Finding> {
    findings.retain(|it| {
        it.applies_when_inactive || summary.activity_at(it.span).is_none_or(|it| !it.is_inactive)
    });
    findings
}
