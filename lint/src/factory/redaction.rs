//! Keeping a file's secrets out of its findings.

use super::Inspection;
use crate::finding::Finding;
use crate::rules::Check;
use crate::text::Span;

/// Shorter text is more likely to be part of an innocent word.
const SHORTEST: usize = 4;
/// Each is searched for in each message. A file with more has bigger problems.
const MOST_SECRETS: usize = 500;

/// The certain secrets of one file, in its order. They outlive its text, as the link step does.
#[derive(Default)]
pub(super) struct Redaction(Vec<(Span, Box<str>)>);

impl Redaction {
    pub fn of(file: Inspection<'_>) -> Self {
        let (secrets, source) = (file.secrets().iter(), file.document.tree.source());
        let spans = secrets.filter(|it| it.is_certain).map(|it| it.span);
        Self(spans.map(|span| (span, source[span.range()].into())).collect())
    }

    /// Drops the findings about text inside a secret, and blanks each secret that a message quotes.
    pub fn apply(&self, findings: &mut Vec<Finding>) {
        // The rules about whole files, such as the one that reports the secret, quote no values.
        let quotes_nothing = |finding: &Finding| matches!(finding.rule.check, Check::File(_));
        findings.retain(|finding| quotes_nothing(finding) || !self.covers(finding.span));
        let secrets = self.0.iter().take(MOST_SECRETS).map(|(_, text)| text);
        for secret in secrets.filter(|it| it.len() >= SHORTEST) {
            findings.iter_mut().for_each(|finding| blank(secret, finding));
        }
    }

    fn covers(&self, span: Span) -> bool {
        let before = self.0.partition_point(|(secret, _)| secret.start <= span.start);
        self.0[..before].last().is_some_and(|(secret, _)| secret.covers(span))
    }
}

fn blank(secret: &str, finding: &mut Finding) {
    finding.fixes.retain(|fix| {
        !fix.title.contains(secret) && fix.edits.iter().all(|it| !it.text.contains(secret))
    });
    let quoting = finding.texts_mut().filter(|text| text.contains(secret));
    quoting.for_each(|text| *text = text.replace(secret, "****"));
}

#[cfg(test)]
mod tests {
    use crate::rules::Rule;
    use crate::rules::fixture::Fixture;

    #[test]
    fn a_finding_of_the_link_step_repeats_no_secret() {
        let fixture = Fixture::parse(
            r#"{"name": "Run", "type": "ExecutePipeline", "typeProperties": {
            "pipeline": {"referenceName": "Zq8vLm2xTt9w", "type": "PipelineReference"},
            "parameters": {"password": "Zq8vLm2xTt9w"}}}"#,
        );
        let found = fixture.findings(Rule::named("undefined-reference").unwrap());
        assert_eq!(found[0].1.message, "there is no pipeline `****`");
    }
}
