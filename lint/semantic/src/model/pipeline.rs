use std::cell::OnceCell;
use std::ops::{Deref, Index};

use adflint_syntax::json::Json;
use adflint_syntax::text::NameIndex;
use bumpalo::Bump;

use super::order::Upstream;
use super::{Activity, ActivityId, Body, Branch, Dependency, Outcomes, Preconditions};

/// All the activities of a pipeline, in the order of the file.
#[derive(Debug, Default)]
pub struct Activities<'a> {
    all: Vec<Activity<'a>>,
    pub bodies: Vec<Body<'a>>,
    /// False if an activity, a list of them or a name is an unknown value.
    pub is_complete: bool,
    index: NameIndex,
    pub(super) run_order: Vec<ActivityId>,
    pub(super) upstream: OnceCell<Option<Upstream>>,
    pub(super) preconditions: OnceCell<Option<Preconditions>>,
}

impl<'a> Activities<'a> {
    pub(super) fn read(properties: Json<'a>, arena: &'a Bump) -> Self {
        let mut activities = Self { is_complete: true, ..Self::default() };
        activities.read_body(Body::new(properties, None, Branch::Main));
        activities.index = NameIndex::new(activities.all.iter().map(|it| it.name.text));
        for position in 0..activities.all.len() {
            activities.all[position].dependencies = activities.dependencies(position, arena);
        }
        activities.run_order = activities.sort_by_dependencies();
        activities
    }

    fn read_body(&mut self, list: Body<'a>) {
        let (body, Body { json, container, .. }) = (self.bodies.len(), list);
        self.bodies.push(list);
        self.all.reserve(json.elements().count());
        self.is_complete &= !json.is_unknown();
        for element in json.elements() {
            self.is_complete &= !element.is_unknown();
            if !element.is_object() {
                continue;
            }
            let id = ActivityId(self.all.len() as u32);
            let mut activity = Activity { container, ..Activity::read(element, id, body) };
            activity.is_inactive |= container.is_some_and(|outer| self[outer].is_inactive);
            self.is_complete &= !activity.name.text.is_empty() || !element.get("name").is_unknown();
            let inner = activity.bodies();
            self.all.push(activity);
            inner.into_iter().for_each(|list| self.read_body(list));
        }
    }

    fn dependencies(&self, position: usize, arena: &'a Bump) -> &'a [Dependency<'a>] {
        let activity = &self.all[position];
        let read = |json: Json<'a>| {
            let name = json.get("activity").name();
            let source = name.and_then(|name| self.sibling(activity, name.text));
            let conditions = json.get("dependencyConditions").elements();
            let on: Option<Outcomes> = conditions.map(Outcomes::of_condition).collect();
            let on = on.filter(|on| !on.is_empty()).unwrap_or(Outcomes::all());
            Dependency { json, name, source, on }
        };
        let dependencies = activity.depends_on.elements().map(read);
        bumpalo::collections::Vec::from_iter_in(dependencies, arena).into_bump_slice()
    }

    fn sibling(&self, activity: &Activity<'a>, name: &str) -> Option<ActivityId> {
        let first = self.named(name)?;
        if first.body == activity.body {
            return Some(first.id);
        }
        // The name may be used twice, which is a finding of its own.
        let mut later = self.all[first.id.index()..].iter().take(super::order::MAX_ACTIVITIES);
        later.find(|it| it.body == activity.body && it.name.is(name)).map(|it| it.id)
    }

    /// The first activity of that name, at any depth.
    pub fn named(&self, name: &str) -> Option<&Activity<'a>> {
        let position = self.index.position(name, self.all.iter().map(|it| it.name.text));
        position.map(|position| &self.all[position])
    }

    /// The activities that the service validates and runs.
    pub fn live(&self) -> impl Iterator<Item = &Activity<'a>> {
        self.all.iter().filter(|activity| !activity.is_inactive)
    }

    /// The containers around an activity, from the inside out.
    pub fn containers(&self, id: ActivityId) -> impl Iterator<Item = &Activity<'a>> {
        let outer = |id: ActivityId| self[id].container.map(|container| &self[container]);
        std::iter::successors(outer(id), move |container| outer(container.id))
    }

    /// Everything inside a container, at any depth.
    pub fn inside(&self, id: ActivityId) -> &[Activity<'a>] {
        let (after, end) = (&self.all[id.index() + 1..], self[id].json.span());
        &after[..after.partition_point(|it| end.covers(it.json.span()))]
    }

    /// The activities directly in one of [`Self::bodies`].
    pub fn in_body(&self, body: usize) -> impl Iterator<Item = &Activity<'a>> {
        let around = self.bodies[body].container.map_or(&self.all[..], |it| self.inside(it));
        around.iter().filter(move |activity| activity.body == body)
    }

    /// The innermost activity at an offset of the file.
    pub fn at(&self, offset: u32) -> Option<&Activity<'a>> {
        let before = self.all.partition_point(|activity| activity.json.span().start <= offset);
        let last = self.all[..before].last()?;
        let mut outward = std::iter::once(last).chain(self.containers(last.id));
        outward.find(|activity| activity.json.span().touches(offset))
    }
}

impl<'a> Deref for Activities<'a> {
    type Target = [Activity<'a>];

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

impl<'a> Index<ActivityId> for Activities<'a> {
    type Output = Activity<'a>;

    fn index(&self, id: ActivityId) -> &Self::Output {
        &self.all[id.index()]
    }
}
