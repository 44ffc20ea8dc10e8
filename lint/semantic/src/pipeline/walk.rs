//! Finds the strings that the service evaluates, and the references, in one pass.

use adflint_schemas::{Platform, is_among};
use adflint_syntax::expression::{holds_code, parse};
use adflint_syntax::json::{Json, JsonKind, Member};
use adflint_syntax::text::{Span, Text};
use bumpalo::Bump;

use super::{ExprContext, ExprSite, Reference, SiteId, Type, references};
use crate::model::{Activity, ActivityId, Context, Resource, ResourceKind};

/// Keys of a resource or embedded dataset that hold metadata, which the service never evaluates.
const DESCRIPTIVE: [&str; 4] = ["description", "annotations", "folder", "parameters"];
/// Keys of an activity, other than `typeProperties`, that hold expressions or references.
const BESIDE_SETTINGS: [&str; 10] = [
    "policy",
    "userProperties",
    "inputs",
    "outputs",
    "linkedServiceName",
    "sqlPool",
    "externalReferences",
    "linkedService",
    "connectionSettings",
    "connectVia",
];
const EMBEDDED: [&str; 3] = ["datasetSettings", "linkedService", "connectionSettings"];
/// A shorter list is walked as quickly as it is ruled out.
const LONG_LIST_BYTES: usize = 400;

pub(super) fn find_code<'a>(
    resource: &'a Resource<'a>,
    context: Context,
    arena: &'a Bump,
) -> (Vec<ExprSite<'a>>, Vec<Reference<'a>>, Vec<Text<'a>>) {
    let mut walk = Walk {
        resource,
        may_be_fabric: context.may_be_any_of(&[Platform::Fabric]),
        arena,
        activity: None,
        context: Some(ExprContext::Setting),
        sites: Vec::with_capacity(resource.activities.len() * 2),
        references: Vec::new(),
        plain_texts: Vec::new(),
    };
    walk.resource();
    walk.sites.sort_by_key(|site| site.string.id());
    walk.sites.iter_mut().zip(0..).for_each(|(site, id)| site.id = SiteId(id));
    (walk.sites, walk.references, walk.plain_texts)
}

/// The state of the pass over one resource's JSON.
struct Walk<'a> {
    resource: &'a Resource<'a>,
    may_be_fabric: bool,
    arena: &'a Bump,
    activity: Option<ActivityId>,
    /// `None` where the service evaluates nothing.
    context: Option<ExprContext>,
    sites: Vec<ExprSite<'a>>,
    references: Vec<Reference<'a>>,
    plain_texts: Vec<Text<'a>>,
}

impl<'a> Walk<'a> {
    fn resource(&mut self) {
        let resource = self.resource;
        match resource.kind {
            ResourceKind::Pipeline => self.pipeline(),
            ResourceKind::Dataset | ResourceKind::LinkedService => {
                self.definition(resource.properties)
            }
            ResourceKind::Trigger => {
                for Member { key, value } in resource.properties.members() {
                    let is_call = key.is("pipelines") || key.is("pipeline");
                    self.context = is_call.then_some(ExprContext::Setting);
                    self.value(key.text, value, resource.properties);
                }
            }
            ResourceKind::LakeDatabase => {
                self.references.extend(references::of_lake_database(resource.json))
            }
            kind if kind.is_opaque() || kind == ResourceKind::ChangeDataCapture => {
                self.context = None;
                let properties = resource.json.get("properties");
                // A notebook's cells hold the user's own data, however much it looks like a reference.
                for Member { key, value } in properties.members().filter(|it| !it.key.is("cells")) {
                    self.value(key.text, value, properties);
                }
            }
            _ => {
                self.context = None;
                self.value("typeProperties", resource.settings, resource.properties);
            }
        }
    }

    fn pipeline(&mut self) {
        let resource = self.resource;
        self.context = Some(ExprContext::VariableDefault);
        for variable in resource.variables.iter() {
            self.value("defaultValue", variable.default, variable.json);
        }
        self.references
            .extend(resource.library_variables.iter().filter_map(references::to_library));
        resource.activities.iter().for_each(|activity| self.activity(activity));
    }

    fn activity(&mut self, activity: &Activity<'a>) {
        self.activity = Some(activity.id);
        self.context = Some(ExprContext::Setting);
        for Member { key, value } in activity.json.members() {
            if is_among(key.text, &BESIDE_SETTINGS) {
                self.member(key.text, value, activity.json);
            }
        }
        let (items, condition) = (activity.items().id(), activity.condition().id());
        let inner_keys = activity.kind.inner_keys();
        for Member { key, value } in activity.settings.members() {
            if key.is("variableName") || is_among(key.text, inner_keys) {
                continue;
            }
            self.context = Some(match value.id() {
                id if id == items => ExprContext::Items,
                id if id == condition => ExprContext::Condition,
                _ => ExprContext::Setting,
            });
            self.member(key.text, value, activity.settings);
        }
    }

    /// Walks a dataset or linked service. Its column lists are data, unless the whole list is an
    /// expression.
    fn definition(&mut self, properties: Json<'a>) {
        for Member { key, value } in properties.members() {
            let lists_columns = key.is("schema") || key.is("structure");
            let is_data = lists_columns && !value.is_expression_object();
            if !is_data && !DESCRIPTIVE.iter().any(|it| key.is(it)) {
                self.value(key.text, value, properties);
            }
        }
    }

    fn member(&mut self, key: &str, value: Json<'a>, object: Json<'a>) {
        if self.may_be_fabric && self.activity.is_some() {
            self.references.extend(references::to_item(key, value, object, self.activity));
            if value.is_object() && EMBEDDED.contains(&key) && !value.get("referenceName").exists()
            {
                let context = self.context.replace(ExprContext::Embedded);
                self.embedded(value);
                self.context = context;
                return;
            }
        }
        match value.kind() {
            JsonKind::String => self.string(value, key, object),
            JsonKind::Object | JsonKind::Array => self.value(key, value, object),
            _ => {}
        }
    }

    fn embedded(&mut self, definition: Json<'a>) {
        for Member { key, value } in definition.members() {
            if !key.is("schema") && !DESCRIPTIVE.iter().any(|it| key.is(it)) {
                self.member(key.text, value, definition);
            }
        }
    }

    /// Walks the value at `key` of `owner`.
    fn value(&mut self, key: &str, value: Json<'a>, owner: Json<'a>) {
        match value.kind() {
            JsonKind::String => self.string(value, "", owner),
            JsonKind::Array if self.is_plain_data(value) => {}
            JsonKind::Array => value.elements().for_each(|element| self.value(key, element, owner)),
            JsonKind::Object => {
                for member in value.members() {
                    if member.key.text.eq_ignore_ascii_case("referenceName") {
                        self.reference(key, member.value, value, owner);
                    } else {
                        self.member(member.key.text, member.value, value);
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether a long list, such as a column mapping, certainly holds nothing that the walk looks for.
    fn is_plain_data(&self, list: Json<'a>) -> bool {
        let source = list.source().as_bytes();
        source.len() >= LONG_LIST_BYTES
            && !self.may_be_fabric
            && memchr::memchr3(b'@', b'(', b'\\', source).is_none()
            && !list.has_key_inside("referenceName")
    }

    fn reference(&mut self, key: &str, name: Json<'a>, json: Json<'a>, owner: Json<'a>) {
        let activity = self.activity.map(|id| &self.resource.activities[id]);
        self.references.extend(references::by_name(
            self.resource,
            activity,
            key,
            name,
            json,
            owner,
        ));
        // A Synapse notebook or pool may be chosen by an expression, but only by a wrapped one.
        if name.is_object() {
            self.value(key, name, json);
        }
    }

    fn string(&mut self, string: Json<'a>, key: &str, object: Json<'a>) {
        if !string.contains_byte(b"@(") {
            return;
        }
        let (Some(context), Some(text)) = (self.context, string.text()) else { return };
        let is_content = key.eq_ignore_ascii_case("value") || key.eq_ignore_ascii_case("content");
        let is_wrapped = is_content && object.is_expression_object();
        if !holds_code(text.as_str()) {
            self.plain_texts.extend((is_wrapped || text.as_str().contains('@')).then_some(text));
            return;
        }
        self.sites.push(ExprSite {
            id: SiteId(0),
            string,
            outer: if is_wrapped { object } else { string },
            text,
            template: parse(text, self.arena),
            activity: self.activity,
            context,
            ty: Type::UNKNOWN,
            reads_item: false,
            types: &[],
            uses: Span::default(),
        });
    }
}
