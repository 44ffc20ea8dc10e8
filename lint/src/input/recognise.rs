//! Telling factories from unrelated JSON, and one platform from another.

use std::path::{Path, PathBuf};

use adflint_schemas::Platform;

use super::{Files, read_text};
use crate::model::{Context, Coverage, Format, ResourceKind};
use crate::syntax::json::{Dialect, Json, Tree};
use crate::text::contains_any;

/// Any one of these in a Git tree shows a Synapse workspace.
const SYNAPSE_ENTRIES: [&str; 4] = [
    "template-parameters-definition.json",
    "credential/WorkspaceSystemIdentity.json",
    "database",
    "sqlPool",
];
const SYNAPSE_WORDS: [&str; 4] = [
    "Microsoft.Synapse/workspaces",
    "BigDataPoolReference",
    "SqlPoolReference",
    "-WorkspaceDefault",
];
/// The names under which the Studios export a whole factory or workspace.
const EXPORTS: [&str; 2] = ["ARMTemplateForFactory.json", "TemplateForWorkspace.json"];
/// How many files are read to learn the platform of a tree that has no other sign of it.
const SAMPLE: usize = 8;
/// How much of a file that is too large is read to learn whether it is a template.
const HEAD: usize = 1 << 20;

pub(super) fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub(super) fn fabric_format(path: &Path) -> Option<Format> {
    let is = |name: &str| file_name(path).eq_ignore_ascii_case(name);
    let in_library = || {
        path.parent()
            .and_then(Path::extension)
            .is_some_and(|it| it.eq_ignore_ascii_case("VariableLibrary"))
    };
    match () {
        _ if is("pipeline-content.json") => Some(Format::FabricContent(ResourceKind::Pipeline)),
        _ if is(".platform") => Some(Format::FabricPlatform),
        _ if is(".schedules") => Some(Format::FabricSchedules),
        _ if is("variables.json") && in_library() => {
            Some(Format::FabricContent(ResourceKind::VariableLibrary))
        }
        _ => None,
    }
}

pub(super) fn is_linked_template(path: &Path) -> bool {
    file_name(path).to_ascii_lowercase().starts_with("armtemplate_")
        && path
            .parent()
            .is_some_and(|folder| file_name(folder).eq_ignore_ascii_case("linkedTemplates"))
}

fn with_text<T>(files: &dyn Files, path: &Path, read: impl FnOnce(&str) -> T) -> Option<T> {
    Some(read(&read_text(files, path, None, &mut Vec::new()).ok()?.text))
}

/// The context of the factory at `root`, unless its folders only happen to have these names.
pub(super) fn git_tree(
    files: &dyn Files,
    root: &Path,
    members: &[(PathBuf, Format)],
) -> Option<Context> {
    let has = |name: &str| files.entry(&root.join(name)).is_some();
    let has_kind = |kind| members.iter().any(|(_, format)| *format == Format::Git(kind));
    let publishes_workspace =
        with_text(files, &root.join("publish_config.json"), |it| it.contains("workspace_publish"));
    let is_resource = |(path, format): &(PathBuf, Format)| {
        let looks_right =
            |text: &str| is_git_resource(*format, Tree::parse(text, Dialect::Strict).root());
        with_text(files, path, looks_right) == Some(true)
    };
    if publishes_workspace.is_none() && !members.iter().any(is_resource) {
        return None;
    }
    let is_data_factory = has_kind(ResourceKind::Factory);
    let is_synapse = publishes_workspace == Some(true)
        || members.iter().any(|(_, format)| format.kind().is_some_and(ResourceKind::is_opaque))
        || members.iter().any(|(path, format)| {
            *format == Format::Git(ResourceKind::LinkedService)
                && file_name(path).contains("-WorkspaceDefault")
        }) && !is_data_factory
        || !is_data_factory && (has("sqlscript") || SYNAPSE_ENTRIES.into_iter().any(has));
    let mentions_synapse = || {
        let sample = members.iter().step_by(members.len().div_ceil(SAMPLE));
        sample.into_iter().any(|(path, _)| with_text(files, path, mentions_synapse) == Some(true))
    };
    let is_certain = is_synapse || is_data_factory;
    let platform = if is_synapse || !is_certain && mentions_synapse() {
        Platform::Synapse
    } else {
        Platform::DataFactory
    };
    let is_whole =
        is_data_factory || publishes_workspace.is_some() || has_kind(ResourceKind::LinkedService);
    let coverage = if is_whole { Coverage::Whole } else { Coverage::Fragment };
    Some(Context { platform, is_platform_certain: is_certain, coverage })
}

fn mentions_synapse(text: &str) -> bool {
    SYNAPSE_WORDS.iter().any(|word| text.contains(word))
}

fn is_git_resource(format: Format, json: Json<'_>) -> bool {
    let properties = json.get("properties");
    match format.kind() {
        Some(ResourceKind::Pipeline) => {
            properties.get("activities").is_array() || has_name_and_properties(json)
        }
        Some(ResourceKind::Factory) => properties.get("globalParameters").is_object(),
        _ => has_name_and_properties(json) && properties.get("type").as_str().is_some(),
    }
}

fn has_name_and_properties(json: Json<'_>) -> bool {
    json.get("name").as_str().is_some() && json.get("properties").is_object()
}

/// What a file outside any Git tree is. Being broken or unreadable does not hide it.
pub(super) fn single_file(
    files: &dyn Files,
    path: &Path,
    is_named: bool,
) -> Option<(Format, Context)> {
    let lone = Context { coverage: Coverage::LoneFile, ..Context::default() };
    let is_export = EXPORTS.iter().any(|name| file_name(path).eq_ignore_ascii_case(name));
    let recognise = |text: &str| {
        let platform =
            if mentions_synapse(text) { Platform::Synapse } else { Platform::DataFactory };
        if let Some(platform) = template_platform(text) {
            return Some((Format::Template, template_context(files, path, platform)));
        }
        let is_broken = || Tree::parse(text, Dialect::Template).is_damaged();
        let mentions_settings = || contains_any(text, &["\"typeProperties\"", "\"activities\""]);
        let is_expected = || {
            is_export
                || (is_named && mentions_settings() || mentions_resources(text)) && is_broken()
        };
        let loose =
            loose_kind(text).map(|kind| (Format::Loose(kind), Context { platform, ..lone }));
        loose.or_else(|| is_expected().then_some((Format::Template, lone)))
    };
    with_text(files, path, recognise).unwrap_or_else(|| {
        let head = || {
            Some(mentions_resources(
                &read_text(files, path, Some(HEAD), &mut Vec::new()).ok()?.text,
            ))
        };
        (is_export || is_named || head() == Some(true)).then_some((Format::Template, lone))
    })
}

fn mentions_resources(text: &str) -> bool {
    let types = ["\"Microsoft.DataFactory/factories", "\"Microsoft.Synapse/workspaces"];
    text.contains("\"resources\"") && types.iter().any(|name| text.contains(name))
}

fn template_context(files: &dyn Files, path: &Path, platform: Platform) -> Context {
    let is_export = EXPORTS.iter().any(|name| file_name(path).eq_ignore_ascii_case(name));
    // People give the older export's name to their own templates too, but not its companions.
    let has_beside = |name: &str| files.entry(&path.with_file_name(name)).is_some();
    let is_older_export = file_name(path) == "arm_template.json"
        && ["linkedTemplates", "arm_template_parameters.json"].into_iter().any(has_beside);
    let is_whole = is_export || is_older_export || is_linked_template(path);
    // A gallery template is written as for Data Factory, and can be imported anywhere.
    let is_platform_certain = is_whole || platform == Platform::Synapse;
    Context {
        platform,
        is_platform_certain,
        coverage: if is_whole { Coverage::Whole } else { Coverage::Fragment },
    }
}

fn template_platform(text: &str) -> Option<Platform> {
    if !text.contains("\"resources\"") {
        return None;
    }
    let tree = Tree::parse(text, Dialect::Template);
    crate::model::template_platform(tree.root())
}

fn loose_kind(text: &str) -> Option<ResourceKind> {
    if !text.contains("\"properties\"") {
        return None;
    }
    let tree = Tree::parse(text, Dialect::Strict);
    let (json, properties) = (tree.root(), tree.root().get("properties"));
    let declared = json.get("type").as_str().and_then(crate::model::kind_of_arm_type);
    let type_name = properties.get("type").as_str().unwrap_or_default();
    let has_settings = properties.get("typeProperties").is_object();
    let is_activity = |it: Json<'_>| it.get("name").exists() && it.get("type").exists();
    declared
        .filter(|kind| {
            properties.is_object() && !kind.is_opaque() && *kind != ResourceKind::Factory
        })
        .or(match () {
            _ if properties.get("activities").elements().any(is_activity) => {
                Some(ResourceKind::Pipeline)
            }
            _ if properties.get("linkedServiceName").get("referenceName").exists() => {
                Some(ResourceKind::Dataset)
            }
            _ if has_settings && type_name.ends_with("Trigger") => Some(ResourceKind::Trigger),
            _ if has_settings && ["MappingDataFlow", "Flowlet"].contains(&type_name) => {
                Some(ResourceKind::DataFlow)
            }
            _ if has_settings
                && !type_name.is_empty()
                && properties.get("annotations").is_array() =>
            {
                Some(ResourceKind::LinkedService)
            }
            _ => None,
        })
}
