//! Queries over the whole factory, such as whether anything refers to a resource. Each result is
//! computed on first use from a [`LinkIndex`], and kept until some resource's input changes.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use adflint_syntax::text::{FileId, NameMap, closest, name_hash};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::link_inputs::{Call, LinkIndex};
use super::procedure_usage::ProcedureUsage;
use crate::index::{Index, IndexedResource, ProcedureCallSummary, ResourceId};
use crate::model::ResourceKind;

/// The cached results of factory-wide queries.
#[derive(Debug, Default)]
pub struct Links {
    usage: OnceLock<Usage>,
    procedures: OnceLock<ProcedureUsage>,
    triggered: OnceLock<FxHashSet<ResourceId>>,
    /// For each pipeline that has callers, the hashes of the arguments that all of them pass.
    always_passed: OnceLock<FxHashMap<ResourceId, FxHashSet<u64>>>,
    cycles: OnceLock<FxHashMap<ResourceId, usize>>,
    /// Like `cycles`, but also through calls that a condition can stop.
    call_cycles: OnceLock<FxHashMap<ResourceId, usize>>,
    /// For each kind, the unresolved names, and the resource that each is most likely a typo of.
    dangling: [OnceLock<Dangling>; ResourceKind::COUNT],
    needs_all_files: AtomicBool,
}

type Dangling = NameMap<Box<str>, OnceLock<Option<ResourceId>>>;

/// With more dangling names times declared ones, files are missing, and a typo is not the cause.
const MAX_COMPARISONS: usize = 1_000_000;

/// A copy of a factory is made to be changed, so it computes its results again.
impl Clone for Links {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug, Default)]
struct Usage {
    referenced: FxHashSet<(ResourceKind, u64)>,
    global_parameters: FxHashSet<u64>,
    /// The datasets that some call reads with no other files picked.
    read_as_written: FxHashSet<u64>,
    /// The kinds that some reference picks at run time or at deployment.
    computed: FxHashSet<ResourceKind>,
    /// Whether a broken file may hold uses that cannot be seen.
    is_partial: bool,
}

impl Links {
    /// Whether some answer so far rests on more than the callers and callees of its subject, which
    /// is all that [`super::Factory::refresh_around`] analyses.
    pub fn needs_all_files(&self) -> bool {
        self.needs_all_files.load(Ordering::Relaxed)
    }

    /// Notes that an answer rests on every file, and passes it on.
    fn of_all_files<T>(&self, answer: T) -> T {
        self.needs_all_files.store(true, Ordering::Relaxed);
        answer
    }

    /// Whether it is certain that nothing refers to a resource.
    pub fn is_unused(&self, index: &Index, resource: IndexedResource<'_>) -> bool {
        let (usage, kind) = (self.usage(index), resource.interface.kind);
        !usage.referenced.contains(&(kind, name_hash(resource.interface.key())))
            && self.of_all_files(!usage.is_partial && !usage.computed.contains(&kind))
    }

    pub fn is_global_parameter_unused(&self, index: &Index, name: &str) -> bool {
        let usage = self.of_all_files(self.usage(index));
        !usage.is_partial
            && [name, ""].iter().all(|it| !usage.global_parameters.contains(&name_hash(it)))
    }

    /// Whether some activity reads a dataset's own path, and picks no other files.
    pub fn is_path_read_as_written(&self, index: &Index, dataset: IndexedResource<'_>) -> bool {
        self.usage(index).read_as_written.contains(&name_hash(dataset.interface.key()))
    }

    /// Whether a procedure that no script defines should be in a SQL project: another call on its
    /// connection is found in one, and no pipeline creates it.
    pub fn is_procedure_missing(
        &self,
        index: &Index,
        call: &ProcedureCallSummary,
        from: FileId,
    ) -> bool {
        let usage = || self.procedures.get_or_init(|| ProcedureUsage::of(LinkIndex::new(index)));
        let deployed = index.catalog.loaded_project_procedures();
        call.is_undefined
            && deployed
                .is_some_and(|it| self.of_all_files(usage()).is_missing(index, call, from, it))
    }

    fn usage(&self, index: &Index) -> &Usage {
        self.usage.get_or_init(|| usage(LinkIndex::new(index)))
    }

    /// Whether a trigger leads to a resource, or may do so in a way that cannot be seen.
    pub fn is_triggered(&self, index: &Index, resource: ResourceId) -> bool {
        let usage = self.of_all_files(self.usage(index));
        let reached = self.triggered.get_or_init(|| triggered(LinkIndex::new(index)));
        usage.is_partial
            || usage.computed.contains(&ResourceKind::Pipeline)
            || reached.contains(&resource)
    }

    /// Whether a pipeline has callers or triggers, and each passes a value for the parameter.
    pub fn is_always_passed(&self, index: &Index, pipeline: ResourceId, parameter: &str) -> bool {
        let passed = self.always_passed.get_or_init(|| always_passed(LinkIndex::new(index)));
        passed.get(&pipeline).is_some_and(|it| it.contains(&name_hash(parameter)))
    }

    /// The resource that an unresolved name is most likely a typo of.
    pub fn closest<'a>(
        &self,
        index: &'a Index,
        kind: ResourceKind,
        name: &str,
    ) -> Option<IndexedResource<'a>> {
        let inputs = self.of_all_files(LinkIndex::new(index));
        let dangling = self.dangling[kind as usize].get_or_init(|| dangling(inputs, kind));
        let is_worthwhile = dangling.len() * index.count(kind) <= MAX_COMPARISONS;
        let search = || Some(closest(name, inputs.keys(kind), |it| it.1)?.0);
        dangling.get(name).filter(|_| is_worthwhile)?.get_or_init(search).map(|id| index.get(id))
    }

    /// A number that the pipelines on one cycle of calls, conditional or not, have in common.
    pub fn call_cycle(&self, index: &Index, pipeline: ResourceId) -> Option<usize> {
        let cycles =
            self.call_cycles.get_or_init(|| cycles(LinkIndex::new(index), |it| it.is_active));
        cycles.get(&pipeline).copied()
    }

    /// Whether two pipelines each lead to the other through calls that nothing can stop.
    pub fn call_each_other_forever(&self, index: &Index, a: ResourceId, b: ResourceId) -> bool {
        let cycle = self.endless_cycle(index, a);
        a == b || cycle.is_some() && cycle == self.endless_cycle(index, b)
    }

    /// A number that the pipelines on one cycle of unconditional calls have in common.
    pub fn endless_cycle(&self, index: &Index, pipeline: ResourceId) -> Option<usize> {
        self.cycles
            .get_or_init(|| cycles(LinkIndex::new(index), |it| it.is_unconditional))
            .get(&pipeline)
            .copied()
    }
}

fn usage(index: LinkIndex<'_>) -> Usage {
    let mut usage = Usage::default();
    for (_, resource) in index.resources() {
        usage.is_partial |= resource.is_broken;
        for call in resource.calls {
            let name = call.name.map(name_hash);
            usage.read_as_written.extend(name.filter(|_| call.reads_path_as_written));
            match name {
                Some(name) => usage.referenced.insert((call.target, name)),
                None => usage.computed.insert(call.target),
            };
        }
        usage.global_parameters.extend(resource.global_parameters.into_iter().map(name_hash));
    }
    usage
}

/// The resources that some trigger leads to.
fn triggered(index: LinkIndex<'_>) -> FxHashSet<ResourceId> {
    let mut waiting = Vec::from_iter(index.keys(ResourceKind::Trigger).map(|(id, _)| id));
    let mut reached = FxHashSet::default();
    while let Some(caller) = waiting.pop() {
        let calls = index.get(caller).calls;
        let callees = calls.iter().filter_map(|call| index.target_of(call, caller));
        waiting.extend(callees.filter(|callee| reached.insert(*callee)));
    }
    reached
}

fn always_passed(index: LinkIndex<'_>) -> FxHashMap<ResourceId, FxHashSet<u64>> {
    let mut passed = FxHashMap::<_, FxHashSet<_>>::default();
    for (caller, resource) in index.resources() {
        for call in resource.calls.iter().filter(|call| call.target == ResourceKind::Pipeline) {
            let Some(callee) = index.target_of(call, caller) else { continue };
            let given: FxHashSet<_> = call.arguments.iter().map(name_hash).collect();
            passed
                .entry(callee)
                .and_modify(|all| all.retain(|it| given.contains(it)))
                .or_insert(given);
        }
    }
    passed
}

fn dangling(index: LinkIndex<'_>, kind: ResourceKind) -> Dangling {
    let unresolved = index.resources().flat_map(|(caller, resource)| {
        let calls = resource.calls.into_iter();
        calls.filter(move |call| call.target == kind && index.target_of(call, caller).is_none())
    });
    unresolved.filter_map(|call| Some((Box::from(call.name?), OnceLock::new()))).collect()
}

/// For each pipeline on a cycle of calls that count, a number that stands for the cycle.
fn cycles(index: LinkIndex<'_>, counts: fn(&Call<'_>) -> bool) -> FxHashMap<ResourceId, usize> {
    let mut graph = DiGraph::<ResourceId, ()>::new();
    let mut nodes: FxHashMap<ResourceId, NodeIndex> = FxHashMap::default();
    for (caller, resource) in index.resources() {
        for call in
            resource.calls.iter().filter(|it| it.target == ResourceKind::Pipeline && counts(it))
        {
            if let Some(callee) = index.target_of(call, caller) {
                let [from, to] = [caller, callee]
                    .map(|id| *nodes.entry(id).or_insert_with(|| graph.add_node(id)));
                graph.add_edge(from, to, ());
            }
        }
    }
    let cycles = kosaraju_scc(&graph).into_iter().filter(|members| members.len() > 1).enumerate();
    let graph = &graph;
    cycles
        .flat_map(|(cycle, members)| members.into_iter().map(move |it| (graph[it], cycle)))
        .collect()
}
