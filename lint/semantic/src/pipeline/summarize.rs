//! Reduces an analysis to the summary that is kept after the syntax tree is dropped.

use adflint_schemas::TypeSet;
use adflint_schemas::functions::Builtin;
use adflint_schemas::members::{Contents, TRIGGER_BODY};
use adflint_syntax::expression::{Body, Expr, ExprKind, holds_code, parse};
use adflint_syntax::json::Member;
use adflint_syntax::text::{Span, name_hash};

use super::dataset::schema_columns;
use super::{Analysis, DataAccess, ExprSite, Reference};
use crate::dataflow::Flow;
use crate::index::{
    ActivitySummary, Argument, ArgumentSource, EmbeddedStore, ExpressionDefault, ForeignUse,
    Interface, Names, Parameter, ParameterConstraint, ReferenceSummary, StoredSettings, Summary,
    SymbolKind, Typed,
};
use crate::model::{
    Activities, Activity, ActivityKind, Declarations, Dependency, Outcomes, Resource, ResourceKind,
    unwrap_expression,
};

impl Analysis<'_> {
    /// `is_secret` tells which text of the file must not be kept.
    pub fn summarize(&self, is_secret: &dyn Fn(Span) -> bool) -> Summary {
        let activities = activities(self.activities);
        let names = |all: &Declarations<'_>| all.iter().map(|it| it.name.into()).collect();
        let constraints = self.constraints.iter().filter_map(|(site, constraint)| {
            let activity = self.site(*site).activity.map(|id| &activities[id.index()]);
            let is_certain =
                constraint.is_certain && activity.is_some_and(|it| it.is_unconditional);
            activity
                .is_none_or(|it| !it.is_inactive)
                .then_some(ParameterConstraint { is_certain, ..*constraint })
        });
        Summary {
            interface: interface(self, is_secret),
            expression_defaults: self.expression_defaults(),
            embedded_wildcards: self.embedded_wildcards(),
            span: self.resource.json.span(),
            references: self
                .references
                .iter()
                .map(|reference| self.summarize_reference(reference))
                .collect(),
            foreign_uses: self.foreign_uses(),
            procedure_calls: self.summarize_procedure_calls(),
            created_procedures: self.created_procedures(),
            constraints: constraints.collect(),
            variables: names(&self.resource.variables),
            library_variables: names(&self.resource.library_variables),
            activities,
        }
    }

    fn expression_defaults(&self) -> Vec<ExpressionDefault> {
        let reads_caller = |expr: &Expr<'_>| {
            let accessors = [Builtin::Activity, Builtin::Item, Builtin::Variables];
            accessors.into_iter().any(|it| expr.as_call_of(it).is_some())
        };
        let parameters = self.resource.parameters.iter().enumerate();
        let found = parameters.filter_map(|(parameter, declaration)| {
            let default = unwrap_expression(declaration.default);
            let text = default.text().filter(|it| holds_code(it.as_str()))?;
            let template = parse(text, self.arena);
            template.error.is_none().then(|| ExpressionDefault {
                parameter,
                span: text.span(),
                reads_caller: template.any(reads_caller),
            })
        });
        found.collect()
    }

    fn embedded_wildcards(&self) -> Vec<Span> {
        let read = self.accesses.iter().filter_map(DataAccess::dataset_read_as_written);
        read.filter(|it| it.binding.is_embedded()).filter_map(|it| it.files?.wildcard).collect()
    }

    fn summarize_reference(&self, reference: &Reference<'_>) -> ReferenceSummary {
        let passed = reference.arguments();
        let listed = if self.site_of(passed).is_some() { passed.absent() } else { passed };
        let mut known = Vec::with_capacity(listed.members().count());
        known.extend(listed.members().map(|it| self.argument(it)));
        ReferenceSummary {
            target: reference.target,
            name: reference.name.map(Into::into),
            certainty: reference.certainty,
            reads_path_as_written: self.reads_path_as_written(reference),
            store: embedded_store(reference),
            operation: self.operation_on(reference),
            arguments: Names::new(known, self.lists_all_arguments(reference)),
            activity: reference.activity.map(|id| id.0),
        }
    }

    fn argument(&self, Member { key, value }: Member<'_>) -> Argument {
        let site = self.site_of(value);
        let (kinds, shown, text) = match site {
            Some(site) => (site.ty.kinds, site.string, None),
            None => {
                (self.kinds_of(value), unwrap_expression(value), unwrap_expression(value).as_str())
            }
        };
        let source = text.map(|it| ArgumentSource::Text(name_hash(it)));
        let source = source.or_else(|| self.source_of(site?)).unwrap_or(ArgumentSource::Other);
        Argument {
            name: key.into(),
            value: shown.span(),
            kinds,
            text_spells: text.map(spelt_kinds),
            source,
        }
    }

    fn source_of(&self, site: &ExprSite<'_>) -> Option<ArgumentSource> {
        let Body::Whole(expr) = site.template.body else { return None };
        let ExprKind::Select { receiver, selector, .. } = expr.kind else { return None };
        match site.type_of(receiver).contents {
            Contents::Parameters => {
                let parameter = self.uses_in(site).last()?.position_of(SymbolKind::Parameter)?;
                self.is_plain_read(site).then_some(ArgumentSource::Parameter(parameter))
            }
            Contents::Record(record) if std::ptr::eq(record, &TRIGGER_BODY) => {
                selector.name()?.is("folderPath").then_some(ArgumentSource::EventFolder)
            }
            _ => None,
        }
    }

    /// The uses of names that other resources declare. A name that an expression computes is
    /// recorded as the empty name, and may be any.
    fn foreign_uses(&self) -> Vec<ForeignUse> {
        let is_foreign = |symbol| {
            matches!(
                symbol,
                SymbolKind::GlobalParameter
                    | SymbolKind::ReturnKey(_)
                    | SymbolKind::FlowStep(..)
                    | SymbolKind::ForeignParameter
            )
        };
        let named = self.uses.iter().map(|it| (it.symbol, it.name.text));
        let all = named.chain(self.computed.iter().map(|symbol| (*symbol, "")));
        let foreign = all.filter(|(symbol, _)| is_foreign(*symbol));
        foreign.map(|(symbol, name)| ForeignUse { symbol, name: name.into() }).collect()
    }
}

fn embedded_store(reference: &Reference<'_>) -> Option<Box<EmbeddedStore>> {
    let properties = reference.name_json.key().is("artifactId").then(|| reference.json.parent())?;
    let (name, type_name) =
        (properties.parent().get("name").as_str()?, properties.get("type").as_str()?);
    Some(Box::new(EmbeddedStore { name: name.into(), type_name: type_name.into() }))
}

/// The types that plain text would have if it were parsed as JSON: a number for `"5"`.
pub fn spelt_kinds(text: &str) -> TypeSet {
    let text = text.trim();
    match text.as_bytes() {
        [] => TypeSet::NULL,
        [b'[', .., b']'] => TypeSet::ARRAY,
        [b'{', .., b'}'] => TypeSet::OBJECT,
        [b'0'..=b'9' | b'-' | b'+' | b'.', ..] if text.parse::<i64>().is_ok() => TypeSet::NUMBER,
        [b'0'..=b'9' | b'-' | b'+' | b'.', ..] if text.parse::<f64>().is_ok() => TypeSet::FLOAT,
        _ if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") => {
            TypeSet::BOOL
        }
        _ => TypeSet::empty(),
    }
}

fn interface(analysis: &Analysis<'_>, is_secret: &dyn Fn(Span) -> bool) -> Interface {
    let (resource, flow) = (analysis.resource, analysis.flow.as_deref());
    // In the order of the file.
    let unread = analysis.unused(SymbolKind::Parameter, &resource.parameters);
    let is_defined = resource.is_defined();
    let parameters = resource.parameters.iter().map(|declaration| Parameter {
        name: declaration.name.into(),
        kinds: declaration.kinds,
        has_default: declaration.default.exists(),
        is_secure: declaration.is_secure(),
        is_unread: unread.binary_search_by_key(&declaration.name.span, |it| it.name.span).is_ok(),
    });
    let is_complete =
        is_defined && resource.parameters.is_complete() && resource.kind != ResourceKind::DataFlow;
    let flow = flow.filter(|_| is_defined);
    Interface {
        id: resource.id.map(Into::into),
        type_name: resource.type_name.into(),
        is_defined,
        parameters: flow.map_or_else(
            || Names::new(parameters.collect(), is_complete),
            Flow::interface_parameters,
        ),
        flow: flow.map(|flow| Box::new(flow.interface())),
        returns: return_keys(resource, false),
        inactive_returns: return_keys(resource, true),
        columns: columns(resource),
        settings: StoredSettings::of(resource, is_secret),
        ..Interface::bare(resource.kind, resource.name.into())
    }
}

fn return_keys(pipeline: &Resource<'_>, is_inactive: bool) -> Names<Typed> {
    let setters =
        || pipeline.activities.iter().filter(|it| it.is_inactive == is_inactive && it.is_return());
    let mut keys = Vec::new();
    let mut is_complete = pipeline.is_defined() && pipeline.activities.is_complete;
    for list in setters().map(Activity::written_value) {
        is_complete &= list.is_array();
        for entry in list.elements() {
            let kinds =
                TypeSet::of_declared(entry.get("value").get("type").as_str().unwrap_or_default());
            match entry.get("key").name() {
                Some(name) => keys.push(Typed { name: name.into(), kinds }),
                None => is_complete = false,
            }
        }
    }
    // Several activities may set one key, each with a type of its own.
    if setters().nth(1).is_some() {
        keys.iter_mut().for_each(|key| key.kinds = TypeSet::ANY);
    }
    Names::new(keys, is_complete)
}

fn columns(dataset: &Resource<'_>) -> Names<Typed> {
    if dataset.kind != ResourceKind::Dataset {
        return Names::default();
    }
    let mut columns = schema_columns(dataset.properties);
    columns.is_complete &= dataset.is_defined();
    columns
}

fn activities(activities: &Activities<'_>) -> Vec<ActivitySummary> {
    let summarize = |activity: &Activity<'_>| ActivitySummary {
        name: activity.name.into(),
        kind: activity.kind,
        span: activity.json.span(),
        container: activity.container.map(|id| id.0),
        is_inactive: activity.is_inactive,
        is_unconditional: false,
    };
    let mut summaries: Vec<_> = activities.iter().map(summarize).collect();
    for activity in activities.in_run_order().filter(|it| it.container.is_none() && !it.is_inactive)
    {
        // An earlier container may hold a Fail activity that ends the run on purpose.
        let follows_plainly = |arrow: &Dependency<'_>| {
            let source = arrow.source.map(|source| &summaries[source.index()]);
            let may_stop_it =
                |it: &ActivitySummary| it.kind.is_container() || it.kind == ActivityKind::Fail;
            arrow.on.contains(Outcomes::SUCCEEDED)
                && source.is_some_and(|it| it.is_unconditional && !may_stop_it(it))
        };
        summaries[activity.id.index()].is_unconditional =
            activity.dependencies.iter().all(follows_plainly);
    }
    summaries
}
