//! The rules that report the constraint tables of `schemas/constraints`.

mod check;
mod condition;
mod conflicting_settings;
mod cursor;
mod ignored_setting;
mod incomplete_option;
mod invalid_pagination;
mod path;
mod prefilter;
mod staging_required;
#[cfg(test)]
mod tests;
mod unsupported_connection;
mod unsupported_value;

use adflint_semantic::model::ResourceKind;
pub(super) use check::check;

use super::Group;

/// The kinds of resource that hold subjects of constraints.
const CONSTRAINED: &[ResourceKind] = &[
    ResourceKind::Pipeline,
    ResourceKind::Dataset,
    ResourceKind::LinkedService,
    ResourceKind::DataFlow,
    ResourceKind::Trigger,
];

pub(super) const GROUP: Group = Group {
    title: "Limits of connectors and formats",
    rules: &[
        &conflicting_settings::RULE,
        &ignored_setting::RULE,
        &incomplete_option::RULE,
        &invalid_pagination::RULE,
        &staging_required::RULE,
        &unsupported_connection::RULE,
        &unsupported_value::RULE,
    ],
};
