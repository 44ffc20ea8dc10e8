//! Which activities run before which.

use fixedbitset::FixedBitSet;

use super::{Activities, Activity, ActivityId};
pub(super) use crate::limits::ORDERED_ACTIVITIES as MAX_ACTIVITIES;

/// When another activity runs, relative to the activity that reads from it (the reader).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precedence {
    /// The other activity has ended before the reader starts.
    Before,
    /// The other activity is inside this container, which has ended before the reader starts.
    BeforeWithin(ActivityId),
    /// The other activity starts after the reader has ended.
    After,
    /// No arrow orders the two. The ids are theirs, or those of their containers in one list.
    Unordered {
        reader: ActivityId,
        other: ActivityId,
    },
    /// They are in different branches of one container.
    OtherBranch,
    Same,
    AroundReader,
    InsideReader,
    /// The arrows form a cycle, name an unknown activity, or are too many to follow.
    Unknown,
}

/// For each activity, the set of siblings that it waits for, directly or not.
#[derive(Debug)]
pub(super) struct Upstream {
    rows: Vec<FixedBitSet>,
    /// Whether some arrow on the way to the activity is broken, so that its row may be short.
    is_doubtful: Vec<bool>,
}

impl Upstream {
    fn has(&self, of: ActivityId, source: ActivityId) -> bool {
        self.rows[of.index()].contains(source.index())
    }
}

impl<'a> Activities<'a> {
    /// Each activity after its container and after all that it depends on. A cycle is cut somewhere.
    pub fn in_run_order(&self) -> impl DoubleEndedIterator<Item = &Activity<'a>> {
        self.run_order.iter().map(|id| &self[*id])
    }

    pub(super) fn sort_by_dependencies(&self) -> Vec<ActivityId> {
        if self.is_written_in_order() {
            return self.iter().map(|activity| activity.id).collect();
        }
        let mut sorted = Vec::with_capacity(self.len());
        self.sort_body(0, &mut vec![false; self.len()], &mut sorted);
        sorted
    }

    pub fn has_cycle(&self) -> bool {
        let mut is_done = vec![false; self.len()];
        self.in_run_order().any(|activity| {
            let mut sources = activity.dependencies.iter().filter_map(|arrow| arrow.source);
            let waits_for_later = sources.any(|source| !is_done[source.index()]);
            is_done[activity.id.index()] = true;
            waits_for_later
        })
    }

    fn is_written_in_order(&self) -> bool {
        self.iter().all(|it| it.dependencies.iter().all(|arrow| arrow.source < Some(it.id)))
    }

    fn sort_body(&self, body: usize, seen: &mut [bool], sorted: &mut Vec<ActivityId>) {
        let mut stack = Vec::new();
        for start in self.in_body(body) {
            if !std::mem::replace(&mut seen[start.id.index()], true) {
                stack.push((start, start.dependencies.iter()));
            }
            while let Some((activity, arrows)) = stack.last_mut() {
                match arrows.find_map(|arrow| arrow.source.filter(|it| !seen[it.index()])) {
                    Some(source) => {
                        seen[source.index()] = true;
                        stack.push((&self[source], self[source].dependencies.iter()));
                    }
                    None => {
                        sorted.push(activity.id);
                        for inner in self.inside(activity.id) {
                            if !seen[inner.id.index()] {
                                self.sort_body(inner.body, seen, sorted);
                            }
                        }
                        stack.pop();
                    }
                }
            }
        }
    }

    pub fn precedence(&self, other: ActivityId, reader: ActivityId) -> Precedence {
        let outward = |id| std::iter::once(&self[id]).chain(self.containers(id));
        let meeting = outward(reader).find_map(|near| {
            let far = outward(other).find(|far| far.container == near.container)?;
            Some((near, far))
        });
        let Some((near, far)) = meeting else { return Precedence::Unknown };
        if near.id == far.id {
            return match (near.id == reader, far.id == other) {
                (true, true) => Precedence::Same,
                (true, false) => Precedence::InsideReader,
                (false, _) => Precedence::AroundReader,
            };
        }
        if near.body != far.body {
            return Precedence::OtherBranch;
        }
        let Some(upstream) = self.upstream.get_or_init(|| self.find_upstream()) else {
            return Precedence::Unknown;
        };
        match (upstream.has(near.id, far.id), upstream.has(far.id, near.id)) {
            (true, _) if far.id == other => Precedence::Before,
            (true, _) => Precedence::BeforeWithin(far.id),
            _ if upstream.is_doubtful[near.id.index()] => Precedence::Unknown,
            (_, true) => Precedence::After,
            _ if upstream.is_doubtful[far.id.index()] => Precedence::Unknown,
            _ => Precedence::Unordered { reader: near.id, other: far.id },
        }
    }

    fn find_upstream(&self) -> Option<Upstream> {
        if self.len() > MAX_ACTIVITIES {
            return None;
        }
        let mut rows = vec![FixedBitSet::new(); self.len()];
        // An activity stays doubtful until it is done, which is how a cycle shows.
        let mut is_doubtful = vec![true; self.len()];
        for activity in self.in_run_order() {
            let mut row = FixedBitSet::new();
            let mut doubt = activity.depends_on.is_unknown();
            for arrow in activity.dependencies {
                doubt |= arrow.source.is_none_or(|source| is_doubtful[source.index()]);
                let Some(source) = arrow.source.map(ActivityId::index) else { continue };
                row.grow_and_insert(source);
                row.union_with(&rows[source]);
            }
            rows[activity.id.index()] = row;
            is_doubtful[activity.id.index()] = doubt;
        }
        Some(Upstream { rows, is_doubtful })
    }
}
