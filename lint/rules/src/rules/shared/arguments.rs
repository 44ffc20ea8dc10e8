//! The arguments that an activity passes to code outside the factory.

use adflint_semantic::model::{Activity, ActivityKind};
use adflint_syntax::json::Json;

/// Each object that holds the arguments of a notebook or a stored procedure, keyed by name.
pub fn external_arguments<'a>(activity: &Activity<'a>) -> impl Iterator<Item = Json<'a>> + use<'a> {
    const PROCEDURE: &str = "storedProcedureParameters";
    let settings = activity.settings;
    let lists = match activity.kind {
        ActivityKind::Notebook => [settings.get("baseParameters"), settings.get("parameters")],
        ActivityKind::StoredProcedure => [settings.get(PROCEDURE), settings.absent()],
        ActivityKind::Copy | ActivityKind::Lookup => {
            ["source", "sink"].map(|end| settings.get(end).get(PROCEDURE))
        }
        _ => [settings.absent(); 2],
    };
    lists.into_iter().filter(|list| list.is_object() && !list.is_expression_object())
}

/// The value of an argument, without the `{"type": "String", "value": …}` that some lists add.
pub fn argument_value(argument: Json<'_>) -> Json<'_> {
    let is_typed = argument.is_object() && !argument.is_expression_object();
    if is_typed { argument.get("value") } else { argument }
}
