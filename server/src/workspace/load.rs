//! The one place where the server gives a factory its rules.

use std::path::PathBuf;

use adflint_lint::config::{ConfigError, RuleSets};
use adflint_lint::factory::Factory;
use adflint_lint::input::{DiscoveryError, Files, Scope, discover_readable};
use rayon::prelude::*;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Discovery(#[from] DiscoveryError),
    #[error(transparent)]
    Config(#[from] ConfigError),
}

/// Makes `factories` those that `paths` hold now. One that is still there keeps its analysis, unless
/// `is_config_new`. While a configuration is broken, its factories keep the rules that they had.
pub(super) fn load(
    factories: &mut Vec<Factory>,
    paths: &[PathBuf],
    is_config_new: bool,
    files: &dyn Files,
) -> Result<(), LoadError> {
    let (scopes, error) = discover_readable(files, paths);
    let mut earlier = std::mem::take(factories);
    let (mut rule_sets, mut outcome) =
        (RuleSets::default(), error.map_or(Ok(()), |it| Err(it.into())));
    let prepare = |scope: Scope| {
        let rules =
            rule_sets.of(&scope.root, files).map_err(|error| outcome = Err(error.into())).ok();
        (
            earlier.iter().position(|it| it.is_of(&scope)).map(|at| earlier.swap_remove(at)),
            scope,
            rules,
        )
    };
    let prepared: Vec<_> = scopes.into_iter().map(prepare).collect();
    factories.par_extend(prepared.into_par_iter().map(|(earlier, scope, rules)| match earlier {
        Some(mut factory) => {
            factory.set_scope(scope);
            rules.filter(|_| is_config_new).into_iter().for_each(|rules| factory.set_rules(rules));
            factory
        }
        None => Factory::load(scope, rules.unwrap_or_default(), files),
    }));
    outcome
}
