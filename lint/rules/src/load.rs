//! From paths to loaded factories: discovery, configuration and analysis, for every command and for
//! the server.

use std::path::PathBuf;
use std::sync::Arc;

use adflint_semantic::catalog::Catalogs;
use adflint_semantic::factory::Factory;
use adflint_semantic::files::{
    DiscoveryError, FileSystem, Named, SourceRoot, WalkOnce, attach_named, discover_readable,
};
use adflint_semantic::model::{FileFormat, ResourceKind};
use adflint_syntax::text::{FileId, same_name};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::{self, Config, ConfigError};
use crate::linter::{Linter, RuleSet};
use crate::rule::Rule;

/// What a load could not read. Everything else is loaded all the same.
#[derive(Debug, Default)]
pub struct LoadErrors {
    pub discovery: Option<DiscoveryError>,
    /// By the path of the configuration.
    pub configs: FxHashMap<PathBuf, ConfigError>,
}

/// The factories in or around `paths`, each with its configuration. No rule runs.
pub fn factories(
    paths: &[PathBuf],
    files: &dyn FileSystem,
) -> (Vec<(Factory, Arc<Config>)>, LoadErrors) {
    models(paths, files, |factory| factory.refresh_all(files, &mut ()))
}

fn models(
    paths: &[PathBuf],
    files: &dyn FileSystem,
    analyse: impl Fn(&mut Factory) + Sync,
) -> (Vec<(Factory, Arc<Config>)>, LoadErrors) {
    let (found, errors) = configured_roots(paths, files, Arc::new);
    let catalogs = Catalogs::new(paths, []);
    let load = |(source_root, config): (SourceRoot, Option<Arc<Config>>)| {
        let (config, catalog) =
            (config.unwrap_or_default(), catalogs.around(&source_root.path, files));
        let mut factory = Factory::new(config.applied_to(source_root), catalog);
        analyse(&mut factory);
        (factory, config)
    };
    (found.into_par_iter().map(load).collect(), errors)
}

/// As [`factories`], for a job that only follows the references of one resource: the one of this
/// kind and name, or else the one whose file `paths` names.
pub fn dependencies(
    paths: &[PathBuf],
    start: Option<(ResourceKind, &str)>,
    files: &dyn FileSystem,
) -> (Vec<(Factory, Arc<Config>)>, LoadErrors) {
    models(paths, files, |factory| {
        let is_start = |file: &FileId| match (factory.index().format(*file), factory.path(*file)) {
            (format @ FileFormat::Studio(kind), path) => match start {
                Some(start) => kind == start.0 && same_name(format.name_by_path(path), start.1),
                None => paths == [path],
            },
            _ => false,
        };
        let Some(file) = factory.file_ids().find(is_start) else {
            return factory.refresh_all(files, &mut ());
        };
        factory.refresh_dependencies_of(file, files);
        // The file was chosen by its own name, which its resource may not share.
        if start.is_some_and(|(kind, name)| factory.index().find(kind, name, file).is_none()) {
            factory.refresh_all(files, &mut ());
        }
    })
}

/// The factories in or around `paths`, with the findings of the files that those cover. The rules
/// in `turned_on` run even if they are off by default or under `[rules]`.
pub fn linters(
    paths: &[PathBuf],
    turned_on: &[&'static Rule],
    files: &dyn FileSystem,
) -> (Vec<Linter>, LoadErrors) {
    let files = &WalkOnce::new(files);
    let (found, errors) = configured_roots(paths, files, |config| rule_set(config, turned_on));
    let catalogs = Catalogs::new(paths, []);
    // An export is matched with its Git tree by all their resources, so several are loaded whole.
    let named = (found.len() == 1).then(|| Named::new(paths));
    let load = |(source_root, rules): (_, Option<_>)| {
        Linter::load(source_root, rules.unwrap_or_default(), named.as_ref(), &catalogs, files)
    };
    (found.into_par_iter().map(load).collect(), errors)
}

/// As [`linters`], with the findings of every file of these factories.
pub fn whole_linters(
    paths: &[PathBuf],
    turned_on: &[&'static Rule],
    files: &dyn FileSystem,
) -> (Vec<Linter>, LoadErrors) {
    let mut linters = Vec::new();
    let errors = update(&mut linters, paths, turned_on, false, files);
    linters.par_iter_mut().for_each(|linter| linter.refresh_all(files));
    (linters, errors)
}

/// The result of [`whole_linters`] for `files`, which differ from those of `linters` in the `changed`
/// ones alone. Only those and what depends on them are analysed.
pub fn other_version(
    linters: &[Linter],
    paths: &[PathBuf],
    turned_on: &[&'static Rule],
    changed: &[PathBuf],
    files: &dyn FileSystem,
) -> Vec<Linter> {
    let (mut linters, named) = (linters.to_vec(), Named::new(changed));
    let paths_changed = FxHashSet::from_iter(changed.iter().map(|it| it.as_os_str()));
    update_catalogs(&mut linters, &named, files);
    for linter in &mut linters {
        let stale =
            linter.file_ids().filter(|it| paths_changed.contains(linter.path(*it).as_os_str()));
        Vec::from_iter(stale).into_iter().for_each(|file| linter.touch(file));
    }
    let is_config_new = changed.iter().any(|it| it.ends_with(config::FILE_NAME));
    // What is wrong with the configuration of another version is not for the user to mend.
    update(&mut linters, paths, turned_on, is_config_new, files);
    linters.par_iter_mut().for_each(|linter| linter.refresh_all(files));
    linters
}

/// Gives the factories a new catalog where a changed path affects theirs. Returns whether any did.
pub fn update_catalogs(linters: &mut [Linter], changed: &Named, files: &dyn FileSystem) -> bool {
    let mut updated = FxHashMap::default();
    let catalogs = Vec::from_iter(linters.iter().map(|it| it.index().catalog.clone()));
    for (linter, old) in linters.iter_mut().zip(&catalogs) {
        let update = || old.updated(changed, files).map(Arc::new);
        if let Some(new) = updated.entry(Arc::as_ptr(old)).or_insert_with(update) {
            linter.set_catalog(new.clone());
        }
    }
    updated.values().any(Option::is_some)
}

fn rule_set(mut config: Config, turned_on: &[&'static Rule]) -> Arc<RuleSet> {
    turned_on.iter().for_each(|rule| config.turn_on(rule));
    Arc::new(RuleSet::new(Arc::new(config)))
}

/// Updates `linters` to the factories that `paths` hold now. A factory that is still there keeps
/// its analysis, unless `is_config_new`, and a new one is not analysed yet. While a configuration is
/// broken, its factories keep their previous rules.
pub fn reload(
    linters: &mut Vec<Linter>,
    paths: &[PathBuf],
    is_config_new: bool,
    files: &dyn FileSystem,
) -> LoadErrors {
    update(linters, paths, &[], is_config_new, files)
}

fn update(
    linters: &mut Vec<Linter>,
    paths: &[PathBuf],
    turned_on: &[&'static Rule],
    is_config_new: bool,
    files: &dyn FileSystem,
) -> LoadErrors {
    let (found, errors) = configured_roots(paths, files, |config| rule_set(config, turned_on));
    let mut earlier = std::mem::take(linters);
    let catalogs = Catalogs::new(paths, earlier.iter().map(|it| it.index().catalog.clone()));
    let with_earlier = |(source_root, rules)| {
        let position = earlier.iter().position(|linter| linter.is_of(&source_root));
        (position.map(|at| earlier.swap_remove(at)), source_root, rules)
    };
    let found: Vec<(_, _, Option<Arc<RuleSet>>)> = found.into_iter().map(with_earlier).collect();
    linters.par_extend(found.into_par_iter().map(|(earlier, source_root, rules)| match earlier {
        Some(mut linter) => {
            let is_new =
                |it: &Arc<RuleSet>| is_config_new || it.config.path != linter.config().path;
            let rules = rules.filter(is_new);
            linter.set_catalog(catalogs.around(&source_root.path, files));
            linter.update(source_root, rules);
            linter
        }
        None => Linter::new(source_root, rules.unwrap_or_default(), &catalogs, files),
    }));
    errors
}

/// Pairs each source root with the result of `prepare` on its configuration, or with `None` if that
/// is broken. A shared configuration is read and prepared once.
fn configured_roots<T: Clone>(
    paths: &[PathBuf],
    files: &dyn FileSystem,
    prepare: impl Fn(Config) -> T,
) -> (Vec<(SourceRoot, Option<T>)>, LoadErrors) {
    rayon::spawn(adflint_semantic::validation::warm_up);
    let (mut source_roots, discovery) = discover_readable(files, paths);
    let (mut prepared, mut configs) = (FxHashMap::default(), FxHashMap::default());
    let mut named_files = Vec::new();
    let mut read = |path: &Option<PathBuf>| match path
        .as_deref()
        .map(|path| Config::read(path, files))
        .transpose()
    {
        Ok(config) => {
            let config = config.unwrap_or_default();
            named_files
                .extend(config.deployment_options().named_files.iter().map(|it| it.1.clone()));
            Some(prepare(config))
        }
        Err(error) => {
            configs.insert(error.path.clone(), error);
            None
        }
    };
    let configure = |source_root: &SourceRoot| {
        let path = config::nearest(&source_root.path, files);
        prepared.entry(path).or_insert_with_key(&mut read).clone()
    };
    let configured = Vec::from_iter(source_roots.iter().map(configure));
    named_files.iter().for_each(|file| attach_named(files, file, &mut source_roots));
    let found = source_roots.into_iter().zip(configured).collect();
    (found, LoadErrors { discovery, configs })
}
