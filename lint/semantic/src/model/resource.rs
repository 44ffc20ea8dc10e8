use std::fmt;

use adflint_syntax::json::Json;
use adflint_syntax::text::Name;
use bumpalo::Bump;

use super::{Activities, Declarations, ResourceKind, is_cli_output, is_stray, properties_of};

/// A pipeline, dataset, trigger or other resource, read alike from every file format.
#[derive(Debug)]
pub struct Resource<'a> {
    pub kind: ResourceKind,
    /// The span is empty if the name is not written in this file. The text is empty if only
    /// deployment determines the name.
    pub name: Name<'a>,
    /// The logical id by which Fabric items refer to each other.
    pub id: Option<Name<'a>>,
    pub json: Json<'a>,
    pub properties: Json<'a>,
    /// `properties.type`, such as `DelimitedText`; for a Fabric item, its type. Possibly empty.
    pub type_name: &'a str,
    /// `properties.typeProperties`.
    pub settings: Json<'a>,
    pub parameters: Declarations<'a>,
    pub variables: Declarations<'a>,
    pub library_variables: Declarations<'a>,
    pub activities: Activities<'a>,
}

impl<'a> Resource<'a> {
    pub(super) fn read(
        kind: ResourceKind,
        name: Name<'a>,
        json: Json<'a>,
        arena: &'a Bump,
    ) -> Self {
        let properties = if kind.is_opaque() { json.absent() } else { properties_of(json) };
        let of_pipeline =
            |key| if kind == ResourceKind::Pipeline { properties.get(key) } else { json.absent() };
        let parameters = match kind {
            ResourceKind::Factory => {
                Declarations::keyed(properties.get("globalParameters"), "value")
            }
            ResourceKind::VariableLibrary => Declarations::listed(json.get("variables")),
            _ => Declarations::keyed(properties.get("parameters"), "defaultValue"),
        };
        let activities = match kind {
            ResourceKind::Pipeline => Activities::read(properties, arena),
            _ => Activities::default(),
        };
        Self {
            kind,
            name,
            id: None,
            json,
            properties,
            type_name: properties.get("type").as_str().unwrap_or_default(),
            settings: properties.get("typeProperties"),
            parameters,
            variables: Declarations::keyed(of_pipeline("variables"), "defaultValue"),
            library_variables: Declarations::keyed(of_pipeline("libraryVariables"), "defaultValue"),
            activities,
        }
    }

    /// Whether the file holds the full definition, and is not damaged, a stub or CLI output.
    pub fn is_defined(&self) -> bool {
        let has_properties =
            !matches!(self.kind, ResourceKind::Item | ResourceKind::VariableLibrary);
        let is_stand_in = self.json.get("existing").as_bool() == Some(true)
            || has_properties && is_stray(self.json)
            || is_cli_output(self.json);
        !self.json.tree().is_damaged() && !self.properties.is_unknown() && !is_stand_in
    }
}

/// As in a message: "pipeline `Load`".
impl fmt::Display for Resource<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.text {
            "" => write!(formatter, "this {}", self.kind),
            name => write!(formatter, "{} `{name}`", self.kind),
        }
    }
}

/// The string inside `{"type": "Expression", "value": …}`. Any other value stays as it is.
#[inline]
pub fn unwrap_expression(json: Json<'_>) -> Json<'_> {
    if json.is_expression_object() { unwrap_object(json) } else { json }
}

#[inline(never)]
fn unwrap_object(json: Json<'_>) -> Json<'_> {
    json.get("value").present().or_else(|| json.get("content").present()).unwrap_or(json)
}
