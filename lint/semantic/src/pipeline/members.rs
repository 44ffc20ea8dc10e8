//! Member look-up: the names that can follow a dot, for each type of object.

use adflint_schemas::TypeSet;
use adflint_schemas::flow_functions::List;
use adflint_schemas::members::{
    Contents, DESCRIBED_TRIGGERS, Field, Needs, Others, Record, output_of,
};
use adflint_syntax::text::{OwnedName, name_hash, same_name};
use rustc_hash::FxHashSet;

use super::resolver::declared;
use super::{Analysis, Resolution, RowColumn, Type};
use crate::index::{IndexedResource, SymbolKind};
use crate::model::{Activity, ActivityId, Coverage, Declarations, ResourceKind};

/// A member that an object has, for completion and suggestions.
#[derive(Clone, Copy, Debug)]
pub struct TypeMember<'a> {
    pub name: &'a str,
    pub ty: Type,
    /// `None` for a built-in field.
    pub symbol: Option<SymbolKind>,
    pub summary: &'static str,
    pub target: Resolution,
}

/// The result of looking up a member by name.
pub(super) enum Lookup {
    /// A built-in field, or any member of an object whose fields are unknown.
    Field(Type),
    Declared(SymbolKind, Resolution, Type),
    /// No such field. Holds the field if it exists only on another platform or with other settings.
    Absent(Option<&'static Field>),
}

impl<'a> Analysis<'a> {
    pub(super) fn look_up(&self, from: Type, name: &str) -> Lookup {
        let own = |symbol, declarations| {
            let (target, ty) = declared(declarations, name);
            Lookup::Declared(symbol, target, ty)
        };
        let foreign = |symbol, (members, is_complete): (Vec<TypeMember<'a>>, bool)| match members
            .into_iter()
            .find(|member| same_name(member.name, name))
        {
            Some(member) => Lookup::Declared(symbol, member.target, member.ty),
            None if is_complete => Lookup::Declared(symbol, Resolution::Missing, Type::UNKNOWN),
            None => Lookup::Declared(symbol, Resolution::Unknown, Type::UNKNOWN),
        };
        match (from.contents, from.activity) {
            (Contents::Parameters, _) => own(SymbolKind::Parameter, &self.resource.parameters),
            (Contents::LibraryVariables, _) => {
                own(SymbolKind::LibraryVariable, &self.resource.library_variables)
            }
            (Contents::GlobalParameters, _) => {
                foreign(SymbolKind::GlobalParameter, self.global_parameters(Some(name)))
            }
            (Contents::ReturnValue, Some(caller)) => foreign(
                SymbolKind::ReturnKey(caller),
                self.return_keys(&self.activities[caller], Some(name)),
            ),
            (Contents::FlowSteps(list, record), Some(caller)) => foreign(
                SymbolKind::FlowStep(caller, Some(list)),
                self.flow_steps(caller, list, record),
            ),
            // Whether a column is missing is decided lazily, because that means parsing SQL.
            (Contents::Row, Some(lookup)) => {
                let column = self.columns(&self.activities[lookup]).get(name);
                let ty = column.map_or(Type::UNKNOWN, |it| Type::of(it.kinds));
                Lookup::Declared(SymbolKind::Column(lookup), Resolution::Unknown, ty)
            }
            _ => self
                .record_of(from)
                .map_or(Lookup::Field(Type::UNKNOWN), |it| self.field(it, from, name)),
        }
    }

    fn field(&self, record: &Record, from: Type, name: &str) -> Lookup {
        match record.fields().find(|field| same_name(field.name, name)) {
            Some(field) if self.provides(field, from) => {
                Lookup::Field(self.type_of_field(field, from))
            }
            None if record.others == Others::Data => Lookup::Field(Type::UNKNOWN),
            withheld => Lookup::Absent(withheld),
        }
    }

    /// Everything that can follow a dot after a value of this type.
    pub fn members_of(&self, of: Type) -> Vec<TypeMember<'a>> {
        if !of.kinds.contains(TypeSet::OBJECT) {
            return Vec::new();
        }
        match (of.contents, of.activity) {
            (Contents::Parameters, _) => {
                own_members(SymbolKind::Parameter, &self.resource.parameters)
            }
            (Contents::LibraryVariables, _) => {
                own_members(SymbolKind::LibraryVariable, &self.resource.library_variables)
            }
            (Contents::GlobalParameters, _) => {
                // A repository often has a factory file for each environment, with the same names.
                let (mut members, mut seen) =
                    (self.global_parameters(None).0, FxHashSet::default());
                members.retain(|it| seen.insert(name_hash(it.name)));
                members
            }
            (Contents::ReturnValue, Some(caller)) => {
                self.return_keys(&self.activities[caller], None).0
            }
            (Contents::Row, Some(lookup)) => {
                let symbol = Some(SymbolKind::Column(lookup));
                let column = |column: &RowColumn| TypeMember {
                    name: self.arena.alloc_str(&column.name),
                    ty: Type::of(column.kinds),
                    symbol,
                    summary: "",
                    target: column.target,
                };
                self.columns(&self.activities[lookup]).known.iter().map(column).collect()
            }
            (Contents::FlowSteps(list, record), Some(caller)) => {
                self.flow_steps(caller, list, record).0
            }
            _ => {
                let fields = self.record_of(of).into_iter().flat_map(Record::fields);
                let member = |field: &'static Field| TypeMember {
                    name: field.name,
                    ty: self.type_of_field(field, of),
                    symbol: None,
                    summary: field.summary,
                    target: Resolution::Unknown,
                };
                fields.filter(|field| self.provides(field, of)).map(member).collect()
            }
        }
    }

    /// The built-in fields of a type, if they are documented.
    pub fn record_of(&self, ty: Type) -> Option<&'static Record> {
        match ty.contents {
            Contents::Record(record) => Some(record),
            Contents::Output => output_of(self.activities[ty.activity?].type_name.text),
            _ => None,
        }
    }

    fn type_of_field(&self, field: &Field, from: Type) -> Type {
        let ty =
            Type { contents: field.contents, activity: from.activity, ..Type::of(field.kinds) };
        match (field.contents, from.activity) {
            (Contents::Filtered, Some(filter)) => Type::array_of(self.items[filter.index()]),
            // Only documented outputs are known to be objects.
            (Contents::Output, _)
                if self.record_of(ty).is_none_or(|it| it.others == Others::Data) =>
            {
                Type { kinds: TypeSet::ANY, ..ty }
            }
            (Contents::Opaque, _) => ty,
            _ => Type { element: TypeSet::OBJECT, ..ty },
        }
    }

    /// Whether a field can be there, given the platform and the settings of its activity.
    fn provides(&self, field: &Field, from: Type) -> bool {
        let activity = from.activity.map(|id| &self.activities[id]);
        match (field.needs, activity) {
            (Needs::Platform(platforms), _) => self.context.may_be_any_of(platforms),
            (Needs::TriggerType(types), _) => {
                let is_own = |name: &&str| name.eq_ignore_ascii_case(self.resource.type_name);
                types.iter().any(is_own) || !DESCRIBED_TRIGGERS.iter().any(is_own)
            }
            (Needs::OtherActivity, _) => false,
            (Needs::Nothing, _) | (_, None) => true,
            (Needs::ActiveActivity, Some(activity)) => !activity.is_inactive,
            (Needs::FirstRowOnly, Some(lookup)) => lookup.flag("firstRowOnly", true) != Some(false),
            (Needs::AllRows, Some(lookup)) => lookup.flag("firstRowOnly", true) != Some(true),
            (Needs::WaitOnCompletion, Some(call)) => {
                call.flag("waitOnCompletion", false) != Some(false)
            }
            (Needs::QueryScript, Some(script)) => {
                let scripts = script.settings.get("scripts");
                scripts.elements().next().is_none()
                    || !scripts.elements().all(|it| it.get("type").is("NonQuery"))
            }
            (Needs::TabularCopy, Some(copy)) => {
                let (source, sink) = (copy.settings.get("source"), copy.settings.get("sink"));
                // JSON that needs no mapping is copied file by file.
                let keeps_json = source.get("type").is("JsonSource")
                    && sink.get("type").is("JsonSink")
                    && !copy.settings.get("translator").exists()
                    && !source.get("additionalColumns").exists()
                    && !sink.get("formatSettings").get("filePattern").exists()
                    && !sink.get("storeSettings").get("copyBehavior").is("MergeFiles");
                !source.get("type").is("BinarySource") && !keeps_json
            }
            (Needs::InFieldList, Some(activity)) => {
                let list = activity.settings.get("fieldList");
                let is_fixed = list.is_array() && self.sites_in(list).is_empty();
                !is_fixed || list.elements().any(|it| it.is(field.name) || it.as_str().is_none())
            }
        }
    }

    /// The factory's global parameters (just the one named `only`, if given), and whether the
    /// factory is known to have no undiscovered ones.
    fn global_parameters(&self, only: Option<&str>) -> (Vec<TypeMember<'a>>, bool) {
        let mut members = Vec::new();
        let (mut is_described, mut is_complete) = (false, self.context.coverage == Coverage::Whole);
        let mut factories: Vec<_> = self.index.of_kind(ResourceKind::Factory).collect();
        factories.sort_by_key(|factory| factory.interface.key());
        for factory in factories {
            let parameters = &factory.interface.parameters;
            // A template holds global parameters only if the factory opted in.
            is_described |= !self.index.is_in_template() || !parameters.is_empty();
            is_complete &= parameters.is_complete;
            let wanted = only.map_or(&parameters[..], |name| parameters.only(name)).iter();
            members.extend(wanted.map(|it| {
                foreign_member(SymbolKind::GlobalParameter, factory, &it.name, it.kinds)
            }));
        }
        (members, is_described && is_complete)
    }

    fn flow_steps(
        &self,
        caller: ActivityId,
        list: List,
        record: &'static Record,
    ) -> (Vec<TypeMember<'a>>, bool) {
        let found = self.used_by(&self.activities[caller], ResourceKind::DataFlow);
        let Some((flow, interface)) =
            found.and_then(|it| Some((it, it.interface.flow.as_deref()?)))
        else {
            return (Vec::new(), false);
        };
        let ty = Type { activity: Some(caller), ..Type::object(Contents::Record(record)) };
        let symbol = SymbolKind::FlowStep(caller, Some(list));
        let steps = interface.endpoints_in(Some(list));
        let members =
            steps.map(|it| TypeMember { ty, ..foreign_member(symbol, flow, &it.name, ty.kinds) });
        (members.collect(), interface.has_all_endpoints())
    }

    /// The keys that the called pipeline returns (just the one named `only`, if given), and whether
    /// all keys are known.
    fn return_keys(
        &self,
        caller: &Activity<'_>,
        only: Option<&str>,
    ) -> (Vec<TypeMember<'a>>, bool) {
        let Some(child) = self.used_by(caller, ResourceKind::Pipeline) else {
            return (Vec::new(), false);
        };
        let (symbol, returns) = (SymbolKind::ReturnKey(caller.id), &child.interface.returns);
        let wanted = only.map_or(&returns[..], |name| returns.only(name));
        let members = wanted.iter().map(|it| foreign_member(symbol, child, &it.name, it.kinds));
        (members.collect(), returns.is_complete)
    }
}

fn own_members<'a>(symbol: SymbolKind, declarations: &Declarations<'a>) -> Vec<TypeMember<'a>> {
    let members = declarations.iter().zip(0..).map(|(declaration, position)| TypeMember {
        name: declaration.name.text,
        ty: Type::of(declaration.kinds),
        symbol: Some(symbol),
        summary: "",
        target: Resolution::Local(position, declaration.name.span),
    });
    members.collect()
}

fn foreign_member<'a>(
    symbol: SymbolKind,
    owner: IndexedResource<'a>,
    name: &'a OwnedName,
    kinds: TypeSet,
) -> TypeMember<'a> {
    let target = Resolution::Foreign(owner.at(name.span));
    TypeMember { name: &name.text, ty: Type::of(kinds), symbol: Some(symbol), summary: "", target }
}
