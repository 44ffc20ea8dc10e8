//! Rules out a constraint by the keys that a file lacks. Most constraints are about rare settings,
//! so this spares following their paths.

use adflint_schemas::constraints::{CONSTRAINTS, Condition, Constraint, Path, PathStep, Subject};
use adflint_syntax::json::{KeyHash, Tree};

/// For each constraint, a key without which it cannot be broken, where one plainly is so. These lie
/// side by side, while the conditions are spread over far more memory than stays in the cache.
static NEEDED_KEYS: [Option<KeyHash>; CONSTRAINTS.len()] = {
    let (mut keys, mut at) = ([None; CONSTRAINTS.len()], 0);
    while at < keys.len() {
        let Constraint { subject, guard, violation, .. } = &CONSTRAINTS[at];
        if !is_in_script(*subject) {
            keys[at] = needed_key(if let Condition::All([]) = guard { violation } else { guard });
        }
        at += 1;
    }
    keys
};

/// The last key of the condition's first path, as far as that has only keys.
const fn needed_key(condition: &Condition) -> Option<KeyHash> {
    match condition {
        Condition::All([first, ..]) => needed_key(first),
        Condition::Test(path, _) => {
            let (mut rest, mut last) = (*path, None);
            while let [PathStep::Member(key), others @ ..] = rest {
                (rest, last) = (others, Some(KeyHash::of(key.as_bytes())));
            }
            last
        }
        _ => None,
    }
}

/// The settings of a data flow's step are in its script, and are no keys.
const fn is_in_script(subject: Subject) -> bool {
    matches!(subject, Subject::FlowSource | Subject::FlowSink)
}

/// False only if no subject in the file can break the constraint at this position.
#[inline]
pub(super) fn may_be_broken(position: usize, tree: &Tree<'_>) -> bool {
    NEEDED_KEYS[position].is_none_or(|key| tree.may_have_key(key))
        && has_keys(&CONSTRAINTS[position], tree)
}

fn has_keys(constraint: &Constraint, tree: &Tree<'_>) -> bool {
    if is_in_script(constraint.subject) {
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
                PathStep::Member(key) if !self.tree.may_have_key(KeyHash::of(key.as_bytes())) => {
                    return false;
                }
                PathStep::Member(_) | PathStep::Any => {}
                PathStep::Item if self.has_items => {}
                _ => break,
            }
        }
        true
    }
}
