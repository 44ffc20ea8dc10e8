//! Rules out a constraint by the keys that a file lacks. Most constraints are about rare settings,
//! so this spares following their paths.

use adflint_schemas::constraints::{Condition, Constraint, Path, PathStep, Subject};
use adflint_syntax::json::Tree;

/// False only if no subject in the file can break the constraint.
pub(super) fn may_be_broken(constraint: &Constraint, tree: &Tree<'_>) -> bool {
    // The settings of a data flow's step are in its script, and are no keys.
    if matches!(constraint.subject, Subject::FlowSource | Subject::FlowSink) {
        return true;
    }
    let list = constraint.each.unwrap_or_default();
    let keys = Keys { tree, has_items: list.iter().all(|it| matches!(it, PathStep::Member(_))) };
    keys.may_exist(list)
        && keys.may_be(true, &constraint.guard)
        && keys.may_be(true, &constraint.violation)
}

/// The keys of the subject's file.
struct Keys<'a> {
    tree: &'a Tree<'a>,
    /// Whether the items of the constraint's list are in this file too.
    has_items: bool,
}

impl Keys<'_> {
    /// Whether a condition may have this answer. No test is true of a setting that is not there.
    fn may_be(&self, answer: bool, condition: &Condition) -> bool {
        match (condition, answer) {
            (Condition::Test(path, _), _) => !answer || self.may_exist(path),
            (Condition::Not(inner), _) => self.may_be(!answer, inner),
            (Condition::All(parts), true) | (Condition::Any(parts), false) => {
                parts.iter().all(|it| self.may_be(answer, it))
            }
            (Condition::All(parts) | Condition::Any(parts), _) => {
                parts.iter().any(|it| self.may_be(answer, it))
            }
        }
    }

    /// Looks at a path as far as it stays in the file.
    #[inline]
    fn may_exist(&self, path: Path) -> bool {
        for step in path {
            match step {
                PathStep::Member(key) if !self.tree.may_have_key(key) => return false,
                PathStep::Member(_) | PathStep::Any => {}
                PathStep::Item if self.has_items => {}
                _ => break,
            }
        }
        true
    }
}
