//! Which names the service accepts.

use adflint_schemas::limits::{self, FORBIDDEN_IN_ACTIVITY_NAMES, FORBIDDEN_IN_RESOURCE_NAMES};

use crate::model::ResourceKind;

/// Why an activity may not have this name, as the rest of a sentence that starts with the name.
pub fn activity_name_error(name: &str) -> Option<String> {
    name_error(name, limits::ACTIVITY_NAME, |it| is_one_of(it, FORBIDDEN_IN_ACTIVITY_NAMES))
}

/// As [`activity_name_error`], for a resource of Data Factory or Synapse.
pub fn resource_name_error(kind: ResourceKind, name: &str) -> Option<String> {
    let is_forbidden = |it| is_one_of(it, FORBIDDEN_IN_RESOURCE_NAMES);
    let is_odd = |it: char| !it.is_ascii_alphanumeric() && it != '-';
    let has_loose_hyphen = || name.ends_with('-').then(|| "must not end with `-`".to_owned());
    match kind {
        ResourceKind::Pipeline => name_error(name, limits::PIPELINE_NAME, is_forbidden),
        ResourceKind::IntegrationRuntime => {
            let (min_length, max_length) = limits::RUNTIME_NAME.into_inner();
            let is_short = name.len() < min_length;
            name_error(name, max_length, is_odd)
                .or_else(has_loose_hyphen)
                .or_else(|| name.contains("--").then(|| "must not contain `--`".into()))
                .or_else(|| is_short.then(|| format!("must have at least {min_length} characters")))
        }
        ResourceKind::Credential => {
            name_error(name, limits::CREDENTIAL_NAME, |it| is_odd(it) && it != '_')
                .or_else(has_loose_hyphen)
        }
        _ => name_error(name, limits::RESOURCE_NAME, is_forbidden),
    }
}

#[inline(always)]
fn is_one_of(character: char, ascii: &str) -> bool {
    ascii.bytes().any(|it| char::from(it) == character)
}

fn name_error(
    name: &str,
    max_length: usize,
    is_forbidden: impl Fn(char) -> bool,
) -> Option<String> {
    let Some(first) = name.chars().next() else { return Some("must not be empty".into()) };
    let is_plain = |it: &char| it.is_ascii_alphanumeric();
    if let Some(forbidden) = name.chars().filter(|it| !is_plain(it)).find(|it| is_forbidden(*it)) {
        return Some(format!("must not contain `{forbidden}`"));
    }
    if name.len() > max_length {
        let length = name.encode_utf16().count();
        if length > max_length {
            return Some(format!("has {length} characters, and the limit is {max_length}"));
        }
    }
    let starts_well = first.is_alphanumeric() || first == '_';
    (!starts_well).then(|| "must start with a letter, a digit or `_`".into())
}
