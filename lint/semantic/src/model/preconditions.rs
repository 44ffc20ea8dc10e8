//! What must have happened for an activity to run.
//!
//! This is a forward data-flow analysis, so its cost does not depend on the number of paths. For
//! each activity it keeps the outcomes of the others that are *ruled out* if the activity runs, and
//! those that are ruled out if it is skipped. Running needs every arrow met, so the arrows' sets
//! are united. Being skipped needs only one arrow unmet, so their sets are intersected.
//!
//! Take `A -Succeeded-> B` and `A -Failed-> C`, with `D` waiting for `B` and `C` to succeed:
//!
//! | If this runs | these are ruled out |
//! | --- | --- |
//! | `B` | `A` failed, `A` skipped |
//! | `C` | `A` succeeded, `A` skipped |
//! | `D` | both rows above, and `B` or `C` failed or skipped |
//!
//! `D`'s row leaves `A` with no outcome, which is a contradiction: `D` can never run. Likewise the
//! union of the first two rows shows that `B` and `C` never both run.

use fixedbitset::FixedBitSet;

use super::{Activities, Activity, ActivityId, ActivityKind, Outcome, Outcomes};
use crate::limits::ORDERED_ACTIVITIES;

/// Bounds the search for a [`Conflict`], which compares arrows in pairs.
const MAX_COMPARED_ARROWS: usize = 20;

/// For each activity, the outcomes of the others that its running, or its being skipped, rules out.
#[derive(Debug)]
pub struct Preconditions {
    if_run: Vec<RuledOut>,
    if_skipped: Vec<RuledOut>,
    endings: Endings,
}

/// The ways in which an activity is taken to be able to end.
type Endings = fn(&Activity<'_>) -> Outcomes;

/// Two arrows into one activity that need different outcomes of an earlier activity.
#[derive(Clone, Copy, Debug)]
pub struct Conflict {
    /// The activity that each arrow starts at, and the outcomes of `cause` that the arrow allows.
    pub arrows: [(ActivityId, Outcomes); 2],
    pub cause: ActivityId,
}

impl<'a> Activities<'a> {
    /// `None` if arrows are broken or circular, or the pipeline is too large.
    pub fn preconditions(&self) -> Option<&Preconditions> {
        self.preconditions.get_or_init(|| self.preconditions_with(|_| Outcomes::all())).as_ref()
    }

    /// Like [`Self::preconditions`], but a deactivated activity ends only as it is marked. Not cached.
    pub fn preconditions_as_marked(&self) -> Option<Preconditions> {
        self.preconditions_with(|it| match it.is_inactive {
            true => Outcomes::from(it.marked_outcome()) | Outcomes::SKIPPED,
            false => Outcomes::all(),
        })
    }

    fn preconditions_with(&self, endings: Endings) -> Option<Preconditions> {
        let is_sound = |it: &Activity<'_>| {
            !it.depends_on.is_unknown()
                && it.dependencies.iter().all(|arrow| arrow.source.is_some())
        };
        let can_tell =
            self.len() <= ORDERED_ACTIVITIES && self.iter().all(is_sound) && !self.has_cycle();
        can_tell.then(|| Preconditions::of(self, endings))
    }

    /// Whether any arrow waits for something other than success.
    pub fn has_branching_arrows(&self) -> bool {
        self.iter().any(|it| it.dependencies.iter().any(|arrow| arrow.on != Outcomes::SUCCEEDED))
    }
}

impl Preconditions {
    fn of(activities: &Activities<'_>, endings: Endings) -> Self {
        let rows = || vec![RuledOut::default(); activities.len()];
        let mut preconditions = Self { if_run: rows(), if_skipped: rows(), endings };
        let nothing = RuledOut::nothing(activities.len());
        let mut given = nothing.clone();
        // Only an arrow that waits for a skip reads what a skip rules out.
        let mut arrows = activities.iter().flat_map(|it| it.dependencies);
        let awaits_skips = arrows.any(|it| it.on.contains(Outcomes::SKIPPED));
        for activity in activities.in_run_order() {
            let outer = activity.container.map(|id| &preconditions.if_run[id.index()]);
            let mut if_run = outer.unwrap_or(&nothing).clone();
            let mut if_skipped = if awaits_skips { nothing.clone() } else { RuledOut::default() };
            if_skipped.rule_out_everything();
            // An activity runs if every arrow is met, and is skipped if any is not.
            for arrow in activity.dependencies {
                let Some(source) = arrow.source.map(|id| &activities[id]) else { continue };
                preconditions.assume(source, arrow.on, &mut given);
                if_run.0.union_with(&given.0);
                if awaits_skips {
                    preconditions.assume(source, !arrow.on, &mut given);
                    if_skipped.0.intersect_with(&given.0);
                }
            }
            if activity.is_inactive && activity.marked_outcome() == Outcome::Skipped {
                if_skipped = nothing.clone();
            }
            if if_run.is_contradictory() {
                if_run.rule_out_everything();
            }
            preconditions.if_run[activity.id.index()] = if_run;
            preconditions.if_skipped[activity.id.index()] = if_skipped;
        }
        preconditions
    }

    /// Sets `given` to what is ruled out if `source` ended in one of these ways.
    fn assume(&self, source: &Activity<'_>, mut outcomes: Outcomes, given: &mut RuledOut) {
        outcomes &= (self.endings)(source);
        if source.kind == ActivityKind::Fail && !source.is_inactive {
            outcomes.remove(Outcomes::SUCCEEDED);
        }
        let causes = [(Outcomes::COMPLETED, &self.if_run), (Outcomes::SKIPPED, &self.if_skipped)];
        let possible = causes.into_iter().filter(|(cause, _)| outcomes.intersects(*cause));
        let mut rows = possible.map(|(_, rows)| &rows[source.id.index()].0);
        match rows.next() {
            Some(first) => given.0.clone_from(first),
            None => given.rule_out_everything(),
        }
        rows.for_each(|row| given.0.intersect_with(row));
        given.restrict(source.id, outcomes);
        if given.is_contradictory() {
            given.rule_out_everything();
        }
    }

    pub fn can_run(&self, activity: ActivityId) -> bool {
        !self.if_run[activity.index()].is_contradictory()
    }

    /// Two of an activity's arrows that exclude each other, although each can be met.
    pub fn conflict(&self, activities: &Activities<'_>, activity: ActivityId) -> Option<Conflict> {
        let mut earlier: Vec<(ActivityId, RuledOut)> = Vec::new();
        for arrow in activities[activity].dependencies.iter().take(MAX_COMPARED_ARROWS) {
            let (source, mut given) = (arrow.source?, RuledOut::nothing(activities.len()));
            self.assume(&activities[source], arrow.on, &mut given);
            if given.is_contradictory() {
                continue;
            }
            for (other, row) in &earlier {
                let is_disputed =
                    |id: &ActivityId| !row.possible(*id).intersects(given.possible(*id));
                if let Some(cause) = activities.in_run_order().map(|it| it.id).find(is_disputed) {
                    let arrows = [(*other, row.possible(cause)), (source, given.possible(cause))];
                    return Some(Conflict { arrows, cause });
                }
            }
            earlier.push((source, given));
        }
        None
    }

    pub fn can_both_run(&self, a: ActivityId, b: ActivityId) -> bool {
        let (a, b) = (&self.if_run[a.index()], &self.if_run[b.index()]);
        let mut unsuccessful = a.unsuccessful().chain(b.unsuccessful());
        unsuccessful.all(|id| a.possible(id).intersects(b.possible(id)))
    }

    /// The ways in which `other` can have ended, given that `activity` runs.
    pub fn outcomes(&self, other: ActivityId, activity: ActivityId) -> Outcomes {
        self.if_run[activity.index()].possible(other)
    }

    /// The activities that must have failed for `activity` to run.
    pub fn failures_before(&self, activity: ActivityId) -> impl Iterator<Item = ActivityId> {
        let row = &self.if_run[activity.index()];
        row.unsuccessful().filter(|id| row.possible(*id) == Outcomes::FAILED)
    }
}

/// The outcomes that activities cannot have had. Each of [`Outcome::ALL`] has a run of bits, with one
/// bit for each activity.
///
/// An impossible situation rules out everything, so that it drops out of an intersection.
#[derive(Clone, Debug, Default)]
struct RuledOut(FixedBitSet);

impl RuledOut {
    fn nothing(activities: usize) -> Self {
        Self(FixedBitSet::with_capacity(activities * Outcome::ALL.len()))
    }

    fn activities(&self) -> usize {
        self.0.len() / Outcome::ALL.len()
    }

    fn bit(&self, id: ActivityId, outcome: Outcome) -> usize {
        outcome as usize * self.activities() + id.index()
    }

    fn rule_out_everything(&mut self) {
        self.0.insert_range(..);
    }

    /// Rules out every outcome of an activity but these.
    fn restrict(&mut self, id: ActivityId, outcomes: Outcomes) {
        for outcome in Outcome::ALL {
            if !outcomes.contains(outcome.into()) {
                self.0.insert(self.bit(id, outcome));
            }
        }
    }

    fn possible(&self, id: ActivityId) -> Outcomes {
        let open = Outcome::ALL.into_iter().filter(|it| !self.0.contains(self.bit(id, *it)));
        open.map(Outcomes::from).collect()
    }

    /// The activities that cannot have succeeded. They are few, so searches start from them.
    fn unsuccessful(&self) -> impl Iterator<Item = ActivityId> {
        // The bits of `Outcome::Succeeded` come first.
        self.0.ones().take_while(|at| *at < self.activities()).map(|at| ActivityId(at as u32))
    }

    /// Whether some activity is left with no way to end.
    fn is_contradictory(&self) -> bool {
        self.unsuccessful().any(|id| self.possible(id).is_empty())
    }
}
