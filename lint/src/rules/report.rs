use super::Rule;
use crate::finding::{Finding, Severity, Subject};
use crate::text::Span;

/// Nobody reads so many findings of one rule in one resource.
const MOST_SUGGESTIONS: usize = 200;

/// Collects the findings of the rule that is running.
pub struct Report {
    pub(super) rule: &'static Rule,
    pub(super) severity: Severity,
    pub(super) findings: Vec<Finding>,
}

impl Report {
    pub(super) fn new(rule: &'static Rule) -> Self {
        Self { rule, severity: rule.severity, findings: Vec::new() }
    }

    pub fn add(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        let far_back = self.findings.iter().nth_back(MOST_SUGGESTIONS - 1);
        let is_in_flood = far_back.is_some_and(|it| it.rule == self.rule);
        self.findings.push_mut(Finding {
            rule: self.rule,
            severity: self.severity,
            span,
            message: message.into(),
            label: None,
            help: None,
            related: Vec::new(),
            fixes: Vec::new(),
            is_unused: false,
            subject: Subject::default(),
            ceiling: Severity::Error,
            applies_when_inactive: false,
            is_in_flood,
        })
    }
}
