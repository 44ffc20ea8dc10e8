//! A parameter definition: which values of which resources become parameters.

use adflint_schemas::is_among;
use adflint_syntax::json::{Json, Member};
use adflint_syntax::text::{Span, near_miss};

use crate::model::{Resource, ResourceKind};

/// A mistake in the factory's own definition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DefinitionFlaw {
    /// ARM has no parameters of this type.
    Type(String),
    /// The section's name is a near miss of this one.
    Section(String),
    /// The level of connector types is missing.
    NoTypeLevel,
    /// There is a level of types where none belongs.
    TypeLevel,
    /// The key matches nothing, where the factory has this one.
    Key(String),
    /// Different values get this one parameter.
    Collision(String),
}

pub(super) const ENDPOINTS: &str = "managedVirtualNetworks/managedPrivateEndpoints";
pub(super) const GLOBAL_PARAMETERS: &str = "globalparameters";
const TYPES: [&str; 7] =
    ["string", "secureString", "int", "bool", "object", "secureObject", "array"];

/// A string of the definition: `action[:name[:type]]`.
#[derive(Clone, Copy)]
pub(super) struct Rule<'a> {
    pub action: Action,
    pub name: Option<&'a str>,
    pub type_name: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    KeepDefault,
    NoDefault,
    Secret,
}

impl<'a> Rule<'a> {
    pub fn of(shape: Json<'a>) -> Option<Self> {
        let mut parts = shape.as_str()?.split(':');
        let action = match parts.next()? {
            "=" => Action::KeepDefault,
            "-" => Action::NoDefault,
            "|" => Action::Secret,
            _ => return None,
        };
        Some(Self {
            action,
            name: parts.next(),
            type_name: parts.next().filter(|it| !it.is_empty()),
        })
    }

    pub fn unknown_type(self) -> Option<&'a str> {
        self.type_name.filter(|it| !is_among(it, &TYPES))
    }
}

/// The name of a kind's section, after the type of the factory.
pub(super) fn section_of(kind: ResourceKind) -> String {
    match kind {
        ResourceKind::Factory => String::new(),
        _ => format!("{}s", kind.folder()),
    }
}

fn has_type_level(section: &str) -> bool {
    is_among(section, &["linkedServices", "datasets"])
}

#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub root: Json<'a>,
    /// The ARM type of the factory or workspace.
    pub parent: &'static str,
}

impl<'a> Definition<'a> {
    pub fn section(self, name: &str) -> Json<'a> {
        self.root.get(self.key_of(name).trim_end_matches('/'))
    }

    fn key_of(self, section: &str) -> String {
        format!("{}/{section}", self.parent)
    }

    pub fn has_rules(self, section: &str) -> bool {
        has_rules(self.section(section))
    }

    /// What mirrors one resource. A type's entry is used instead of `*`.
    pub fn shape(self, section: &str, type_name: &str) -> Json<'a> {
        let all = self.section(section);
        let by_type = all.get(type_name).present().unwrap_or(all.get("*"));
        let may_have_level = section == "credentials" && by_type.exists();
        if has_type_level(section) || may_have_level { by_type } else { all }
    }

    /// The flaws that keep a whole section from matching, among the sections that have resources.
    pub fn flaws_of(self, section: &str) -> Option<(Span, DefinitionFlaw)> {
        let (all, key) = (self.section(section), self.key_of(section));
        if !all.exists() && !section.is_empty() {
            let is_near = |it: &Member<'_>| {
                let own = it.key.text.rsplit('/').next().unwrap_or_default();
                it.key.text.starts_with(self.parent)
                    && near_miss(own, [section], |it| it).is_some()
                    && ResourceKind::of_plural(own).is_none()
            };
            let near = self.root.members().filter(|it| has_rules(it.value)).find(is_near)?;
            return Some((near.key.span, DefinitionFlaw::Section(key)));
        }
        let mut members = all.members().filter(|it| has_rules(it.value));
        match section {
            "credentials" => None,
            _ if has_type_level(section) => {
                let found = members.find(|it| it.key.is("properties"))?;
                Some((found.key.span, DefinitionFlaw::NoTypeLevel))
            }
            _ => {
                let is_level = |it: &Member<'_>| {
                    !it.key.is("properties") && it.value.get("properties").is_object()
                };
                Some((members.find(is_level)?.key.span, DefinitionFlaw::TypeLevel))
            }
        }
    }
}

pub(super) fn has_rules(shape: Json<'_>) -> bool {
    shape.descendants().any(|it| !it.is_key() && Rule::of(it).is_some())
}

/// The text of the entry that makes a parameter of the last value of `path`, which starts at the
/// resource's `properties`. `None` for a line of a script, which no entry can single out.
pub(in crate::deployment) fn entry_for(
    resource: &Resource<'_>,
    path: &[Json<'_>],
) -> Option<String> {
    let mut path = path;
    if let [around @ .., _] = path
        && around.last().is_some_and(|it| it.is_expression_object())
    {
        path = around;
    }
    let wrap = |inner: String, value: &Json<'_>| match value.key().as_str() {
        Some(key) => format!("{{{}: {inner}}}", serde_json::Value::from(key)),
        None => format!("[{inner}]"),
    };
    let entry = path.iter().rev().fold("\"=\"".into(), wrap);
    let section = section_of(resource.kind);
    let is_single = path.last()?.key().exists() && resource.kind != ResourceKind::Factory;
    is_single.then(|| match has_type_level(&section) {
        true => format!("`{{\"*\": {entry}}}` to the definition's `{section}`"),
        false => format!("`{entry}` to the definition's `{section}`"),
    })
}
