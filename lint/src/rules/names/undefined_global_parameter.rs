use std::cell::LazyCell;

use adflint_schemas::members::Contents;

use crate::analysis::{Analysis, Symbol, Type};
use crate::finding::Severity;
use crate::rules::shared::missing;
use crate::rules::{Check, PIPELINES, Report, Rule};

pub(super) const RULE: Rule = Rule {
    name: "undefined-global-parameter",
    severity: Severity::Error,
    summary: "An expression reads a global parameter that the factory does not declare.",
    explanation: "Global parameters are kept in the factory's file in `factory/`. Without that file \
        nothing is reported, since they cannot be seen.",
    failing: r#"@pipeline().globalParameters.«enviroment»
//- factory/sales.json
"globalParameters": { "environment": { "type": "string", "value": "dev" } }"#,
    passing: r#"@pipeline().globalParameters.environment
//- factory/sales.json
"globalParameters": { "environment": { "type": "string", "value": "dev" } }"#,
    check: Check::Resource(PIPELINES, check),
};

fn check(analysis: &Analysis<'_>, report: &mut Report) {
    let external = &analysis.config.external.global_parameters;
    let declared = LazyCell::new(|| analysis.members_of(Type::object(Contents::GlobalParameters)));
    for used in missing::uses(analysis, Symbol::GlobalParameter)
        .filter(|used| !external.matches(used.name.text))
    {
        let finding = report
            .add(used.name.span, format!("the factory has no global parameter `{}`", used.name));
        finding.label("not declared").doubtful_if(used.is_guarded);
        used.suggest_among(declared.iter().copied(), finding);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn without_a_factory_file_nothing_is_claimed() {
        crate::rules::fixture::check(&super::RULE, "@pipeline().globalParameters.environment");
    }
}
