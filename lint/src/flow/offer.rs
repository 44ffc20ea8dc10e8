//! What other resources can see of a data flow.

use adflint_schemas::Kinds;
use adflint_schemas::flow_functions::{FlowType, List, Verb};

use super::{Entry, Flow, FlowKind, Step};
use crate::summary::{Names, Parameter};
use crate::text::{OwnedName, name_hash};

#[derive(Clone, Debug, PartialEq)]
pub struct FlowOffer {
    pub kind: FlowKind,
    /// Whether the script has no syntax error, so that these lists are whole.
    pub is_sound: bool,
    /// In the order of [`crate::summary::Offer::parameters`].
    pub parameter_types: Vec<FlowType>,
    pub endpoints: Vec<Endpoint>,
    /// Whether it runs a flowlet, which may bring sources, sinks and columns of its own.
    pub has_flowlets: bool,
    pub has_libraries: bool,
    /// Whether no stream may have columns of other names.
    pub knows_all_columns: bool,
    /// How many streams a flowlet takes.
    pub inputs: usize,
    pub outputs: Vec<FlowletOutput>,
    pub functions: Vec<LibraryFunction>,
    /// The sorted hashes of all column names, which the argument of a parameter may use.
    columns: Vec<u64>,
}

/// A step that reaches outside the flow: a source, a sink, an external call or a flowlet.
#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub name: OwnedName,
    pub list: List,
    pub connections: Vec<Connection>,
}

/// A dataset or a linked service that a step uses.
#[derive(Clone, Debug, PartialEq)]
pub struct Connection {
    /// Its key in the step's entry, and in `linkedServiceParameters`.
    pub key: &'static str,
    pub name: Box<str>,
    /// The parameters to which the entry gives a value.
    pub presets: Vec<Box<str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FlowletOutput {
    pub name: OwnedName,
    pub columns: Vec<(Box<str>, FlowType)>,
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LibraryFunction {
    pub name: OwnedName,
    pub parameters: Vec<FlowType>,
    pub returns: FlowType,
}

impl FlowOffer {
    pub fn endpoint(&self, name: &str) -> Option<&Endpoint> {
        self.endpoints.iter().find(|endpoint| endpoint.name.is(name))
    }

    pub fn output(&self, name: &str) -> Option<&FlowletOutput> {
        self.outputs.iter().find(|output| output.name.is(name))
    }

    /// Those of one list, or all.
    pub fn endpoints_in(&self, list: Option<List>) -> impl Iterator<Item = &Endpoint> {
        self.endpoints.iter().filter(move |endpoint| list.is_none_or(|list| list == endpoint.list))
    }

    pub fn has_all_endpoints(&self) -> bool {
        self.is_sound && !self.has_flowlets
    }

    pub fn may_have_column(&self, name: &str) -> bool {
        self.has_flowlets || !self.is_sound || self.columns.binary_search(&name_hash(name)).is_ok()
    }
}

/// The signature: `twice(integer): integer`.
impl std::fmt::Display for LibraryFunction {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parameters: Vec<_> = self.parameters.iter().map(|it| it.name()).collect();
        write!(out, "{}({}): {}", self.name, parameters.join(", "), self.returns.name())
    }
}

impl Flow<'_> {
    /// An argument is code in a pipeline's value of any kind, so the kinds say nothing.
    pub fn offered_parameters(&self) -> Names<Parameter> {
        let known = self.script.parameters.iter().map(|parameter| Parameter {
            name: parameter.name.into(),
            kinds: Kinds::ANY,
            has_default: parameter.default.is_some(),
            is_secure: false,
        });
        Names::new(known.collect(), self.has_all_parameters())
    }

    /// It leaves out whatever was learnt from other resources.
    pub fn offer(&self) -> FlowOffer {
        let has_flowlets = self.steps.iter().any(|step| step.is(Verb::Compose));
        let mut columns = Vec::new();
        if !has_flowlets && !self.script.parameters.is_empty() {
            columns.extend(self.column_keys.iter().map(|(name, _)| name_hash(name)));
            columns.sort_unstable();
        }
        let functions = self.script.functions.iter().map(|function| LibraryFunction {
            name: function.name.into(),
            parameters: function.parameters.iter().map(|ty| ty.plain()).collect(),
            returns: function.returns.plain(),
        });
        let reaches_out = |step: &&Step<'_>| {
            matches!(
                step.verb(),
                Some(Verb::Source | Verb::Sink | Verb::Call | Verb::Compose) | None
            )
        };
        FlowOffer {
            kind: self.kind,
            is_sound: self.is_sound(),
            parameter_types: self.script.parameters.iter().map(|it| it.ty.plain()).collect(),
            endpoints: self
                .steps
                .iter()
                .filter(reaches_out)
                .map(|it| endpoint(it, self.entry_of(it)))
                .collect(),
            has_flowlets,
            has_libraries: !self.imports.is_empty(),
            knows_all_columns: !has_flowlets && self.streams.iter().all(|stream| !stream.is_open),
            inputs: self.steps_of(Verb::Input).count(),
            outputs: self.steps_of(Verb::Output).map(|it| self.output(it, has_flowlets)).collect(),
            functions: functions.collect(),
            columns,
        }
    }

    fn output(&self, step: &Step<'_>, has_flowlets: bool) -> FlowletOutput {
        let stream = &self[step.first_stream()];
        let is_own = !has_flowlets && self.imports.is_empty();
        let columns = stream.columns.iter().filter(|_| is_own).map(|id| &self[*id]);
        FlowletOutput {
            name: step.name.into(),
            columns: columns.map(|it| (it.name.text.into(), it.ty.plain())).collect(),
            is_open: stream.is_open || !is_own,
        }
    }
}

fn endpoint(step: &Step<'_>, entry: Option<&Entry<'_>>) -> Endpoint {
    let connection = |key| {
        let reference = entry?.json.get(key);
        let presets = reference.get("parameters").members().map(|it| it.key.text.into()).collect();
        Some(Connection { key, name: reference.get("referenceName").as_str()?.into(), presets })
    };
    let keys = ["dataset", "linkedService", "schemaLinkedService", "rejectedDataLinkedService"];
    let list = step.kind.map(|kind| kind.list()).or(entry.map(|entry| entry.list));
    Endpoint {
        name: step.name.into(),
        list: list.unwrap_or(List::Transformations),
        connections: keys.into_iter().filter_map(connection).collect(),
    }
}
