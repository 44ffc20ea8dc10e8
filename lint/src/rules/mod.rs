//! The rules: one file each, in one list per folder.

mod activities;
mod calls;
mod control;
mod conventions;
mod copy;
mod expressions;
mod files;
pub mod fixture;
mod flows;
mod names;
mod outputs;
mod report;
mod secrets;
mod set;
mod shared;
mod structure;
#[cfg(test)]
mod tests;
mod triggers;
mod unused;
mod values;

use std::fmt;

pub(crate) use files::unreadable;
pub use report::Report;
pub use set::{Link, RuleSet, UnusedIgnore};

use crate::analysis::Analysis;
use crate::config::Conventions;
use crate::factory::Inspection;
use crate::finding::Severity;
use crate::flow::Flow;
use crate::model::{Activity, ActivityKind, ResourceKind};
use crate::text::closest;

pub struct Group {
    pub title: &'static str,
    pub rules: &'static [&'static Rule],
}

pub const GROUPS: &[Group] = &[
    files::GROUP,
    expressions::GROUP,
    names::GROUP,
    calls::GROUP,
    structure::GROUP,
    activities::GROUP,
    copy::GROUP,
    triggers::GROUP,
    flows::GROUP,
    values::GROUP,
    outputs::GROUP,
    control::GROUP,
    secrets::GROUP,
    unused::GROUP,
    conventions::GROUP,
];

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    /// One sentence.
    pub summary: &'static str,
    /// Why it matters and what to do, in Markdown.
    pub explanation: &'static str,
    /// A [`fixture`] with the rule's findings marked. The tests run it, and the docs show it.
    pub failing: &'static str,
    /// The same, mended.
    pub passing: &'static str,
    pub check: Check,
}

/// What a rule looks at, and so how often it runs.
#[derive(Clone, Copy)]
pub enum Check {
    /// Each file, even a damaged one.
    File(fn(Inspection<'_>, &mut Report)),
    /// Each resource of these kinds.
    Resource(&'static [ResourceKind], fn(&Analysis<'_>, &mut Report)),
    /// Each activity of these kinds that is not deactivated.
    Activity(&'static [ActivityKind], fn(&Analysis<'_>, &Activity<'_>, &mut Report)),
    /// Each data flow's script, and each expression that a pipeline passes to a data flow.
    Flow(fn(&Flow<'_>, &mut Report)),
    /// The summary of each resource of these kinds, among all the others.
    Link(&'static [ResourceKind], fn(&Link<'_>, &mut Report)),
    /// The ignores of a file that silenced none of the other rules' findings.
    Ignores(fn(&[UnusedIgnore<'_>], &mut Report)),
}

/// More related places than these tell nothing new.
const MOST_RELATED: usize = 8;

pub(crate) const PIPELINES: &[ResourceKind] = &[ResourceKind::Pipeline];

/// The kinds of resource that can hold expressions.
pub(crate) const WITH_CODE: &[ResourceKind] = &[
    ResourceKind::Pipeline,
    ResourceKind::Dataset,
    ResourceKind::LinkedService,
    ResourceKind::Trigger,
];

/// The kinds of resource that can refer to others, and whose names the user chooses.
pub(crate) const WITH_REFERENCES: &[ResourceKind] = &[
    ResourceKind::Pipeline,
    ResourceKind::Dataset,
    ResourceKind::LinkedService,
    ResourceKind::DataFlow,
    ResourceKind::Trigger,
    ResourceKind::IntegrationRuntime,
    ResourceKind::Credential,
];

impl Rule {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        GROUPS.iter().flat_map(|group| group.rules).copied()
    }

    /// Whether its finding means that nothing else in the file was checked.
    pub fn hides_others(&self) -> bool {
        files::HIDING_OTHERS.contains(&self)
    }

    pub fn is_turned_on_by(&self, conventions: &Conventions) -> bool {
        conventions::configured_by(conventions).any(|rule| rule == self)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.name == name)
    }

    /// As [`Self::named`], with a message for the user who got the name wrong.
    pub fn find(name: &str) -> Result<&'static Self, String> {
        Self::named(name).ok_or_else(|| match closest(name, Self::all(), |rule| rule.name) {
            Some(near) => format!("there is no rule `{name}`; did you mean `{}`?", near.name),
            None => format!("there is no rule `{name}`; `adflint explain` lists them"),
        })
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
