//! Finds the subjects of constraints in a resource, and reports the constraints that they break.

use std::fmt::Display;

use adflint_schemas::Platform;
use adflint_schemas::constraints::{
    CONSTRAINTS, Constraint, Level, Outcome, RuleName, Subject, select,
};
use adflint_schemas::flow_functions::Verb;
use adflint_semantic::consts::ConstEvaluator;
use adflint_semantic::model::{Activity, ActivityKind, ResourceKind};
use adflint_semantic::pipeline::{Analysis, Operation};

use super::condition::Seen;
use super::cursor::{Cursor, Node, Start};
use super::path::Target;
use super::prefilter::may_be_broken;
use crate::rule::{Effect, Report, Scope, Severity};

/// Reports each broken constraint of one rule.
pub(in crate::rules) fn check(rule: RuleName, analysis: &Analysis<'_>, report: &mut Report) {
    let constants = ConstEvaluator::of(analysis);
    // The answer rests on the file alone, so it serves all its activities.
    let mut is_worth_testing = [None; CONSTRAINTS.len()];
    let mut visit = |subject, type_name: &str, root, activity, title: &dyn Display| {
        for position in select(rule, subject, type_name) {
            let constraint = &CONSTRAINTS[position];
            if *is_worth_testing[position]
                .get_or_insert_with(|| may_be_broken(constraint, analysis.document.tree))
            {
                let target = Target { constants: &constants, root, title, activity, item: None };
                test(constraint, &target, report);
            }
        }
    };
    let resource = analysis.resource;
    let own = match resource.kind {
        ResourceKind::Dataset => Some(Subject::Dataset),
        ResourceKind::LinkedService => Some(Subject::Service),
        ResourceKind::Trigger => Some(Subject::Trigger),
        _ => None,
    };
    // Whoever imports a gallery template supplies its connections and tables.
    if let Some(subject) = own.filter(|_| !analysis.may_be_filled_in_later()) {
        let root =
            Cursor::new(Node::Owner(analysis.setting(resource.properties)), resource.name.span);
        let title = format_args!("{} `{}`", resource.kind, resource.name);
        visit(subject, resource.type_name, root, None, &title);
    }
    for activity in analysis.activities.live() {
        let type_name = activity.type_name.text;
        visit(Subject::Activity, type_name, cursor_at(activity), Some(activity), activity);
    }
    for (access, dataset) in analysis.dataset_accesses() {
        let activity = access.activity;
        if matches!(activity.kind, ActivityKind::Copy | ActivityKind::Lookup) {
            let writes = access.operation == Operation::Write;
            let subject = if writes { Subject::Sink } else { Subject::Source };
            visit(subject, dataset.type_name, cursor_at(activity), Some(activity), activity);
        }
        if dataset.binding.is_embedded() {
            let root = Cursor::new(Node::Owner(dataset.binding.properties), dataset.name.span);
            let title = format_args!("the dataset of {activity}");
            visit(Subject::Dataset, dataset.type_name, root, None, &title);
        }
    }
    let Some(flow) = analysis.flow.as_deref() else { return };
    for (verb, subject) in [(Verb::Source, Subject::FlowSource), (Verb::Sink, Subject::FlowSink)] {
        for step in flow.steps_of(verb).filter(|it| !it.statement.is_broken) {
            let entry = flow.entry_of(step).map_or(flow.settings.absent(), |it| it.json);
            visit(subject, "", Cursor::new(Node::Step(step, entry), step.name.span), None, step);
        }
    }
}

fn cursor_at<'s, 'a>(activity: &'s Activity<'a>) -> Cursor<'s, 'a> {
    Cursor::new(Node::Activity(activity), activity.name.span)
}

fn test(constraint: &Constraint, target: &Target<'_, '_>, report: &mut Report) {
    let is_left_to_user = constraint.rule == RuleName::IncompleteOption
        && constraint.subject != Subject::Activity
        && target.analysis().may_be_filled_in_later();
    let mut seen = Seen::default();
    if is_left_to_user || target.holds(&constraint.guard, &mut seen) != Some(true) {
        return;
    }
    let Some(list) = constraint.each else {
        if target.holds(&constraint.violation, &mut seen) == Some(true) {
            add_finding(constraint, target, report);
        }
        return;
    };
    let at = &target.follow(target.root, list);
    let Some(items) = at.items() else { return };
    for item in items {
        let target = Target { item: Some(Start { at, item: Some(&item) }), ..*target };
        if target.holds(&constraint.violation, &mut seen) == Some(true) {
            add_finding(constraint, &target, report);
        }
    }
}

fn add_finding(constraint: &Constraint, target: &Target<'_, '_>, report: &mut Report) {
    let analysis = target.analysis();
    let mut places = constraint.places.iter().map(|path| target.follow(target.root, path));
    let place = places.find(|it| !matches!(it.node, Node::Absent | Node::Unknown));
    let place = place.unwrap_or(target.root);
    let origin = target.origin(place);
    let elsewhere = origin.filter(|it| it.file != analysis.index.file);
    let is_about_key = matches!(
        constraint.rule,
        RuleName::IncompleteOption | RuleName::IgnoredSetting | RuleName::ConflictingSettings
    );
    let value =
        origin.filter(|it| elsewhere.is_none() && !is_about_key && !it.span.range().is_empty());
    let is_doubtful =
        analysis.context.platform == Platform::Fabric || analysis.may_be_filled_in_later();
    let finding = report
        .add(value.map_or(place.anchor, |it| it.span), target.message(constraint.message))
        .effect(match constraint.outcome {
            Outcome::Fails => Effect::Fails,
            Outcome::Wrong => Effect::Wrong,
        })
        .at_most(match constraint.level {
            Level::Error => Severity::Error,
            Level::Warning => Severity::Warning,
            Level::Info => Severity::Info,
        })
        .doubtful_if(is_doubtful)
        .help(constraint.help);
    if let Some(origin) = elsewhere {
        finding.related_in(origin, "set here").cause(Scope::Factory, (constraint.id, origin));
    } else if constraint.each.is_some() {
        finding.cause(Scope::Element, constraint.id);
    }
    if matches!(constraint.subject, Subject::Dataset | Subject::Service) {
        finding.only_if_used();
    }
}
