//! A value passed to a data flow's parameter. It is evaluated twice: the pipeline computes text,
//! which the data flow then runs as an expression.

use adflint_schemas::flow_functions::FlowType;
use bumpalo::Bump;

use super::resolver::{LITERALS, Resolver};
use super::{Flow, FlowKind, FlowOffer, Imports, PATTERN_WORDS, Problem};
use crate::analysis::{Analysis, Site, Symbol};
use crate::model::unwrap_expression;
use crate::summary::Found;
use crate::syntax::expression::{Body, Part};
use crate::syntax::json::{Json, Member};
use crate::syntax::script::{Expr, ExprKind, Parameter, Script, Type, parse_expression};
use crate::text::{JoinedText, Name, Span, Text, has_placeholder};

/// Stands for each `@{…}`: a name of unknown type, wherever a value or a part of a word can be.
const HOLE: &str = "_";

pub struct FlowArgument<'a> {
    pub name: Name<'a>,
    pub value: Json<'a>,
    pub text: Text<'a>,
    pub wanted: FlowType,
    /// The parameter's name in the data flow's file.
    pub declared: Span,
    pub form: Form<'a>,
}

pub enum Form<'a> {
    /// Text for a string parameter that lacks its quotes. It is certain unless it may be code.
    Unquoted { is_certain: bool },
    /// A data flow expression, with its facts unless it is just a literal.
    Code { ty: FlowType, span: Span, script: Option<Box<Flow<'a>>> },
}

impl<'a> FlowArgument<'a> {
    pub fn script(&self) -> Option<&Flow<'a>> {
        match &self.form {
            Form::Code { script, .. } => script.as_deref(),
            Form::Unquoted { .. } => None,
        }
    }
}

/// `None` if nothing can be said about the argument.
pub(super) fn read<'a>(
    analysis: &Analysis<'a>,
    flow: Found<'a>,
    passed: Member<'a>,
) -> Option<FlowArgument<'a>> {
    let offer = flow.offer.flow.as_deref()?;
    let position = flow.offer.parameters.position(passed.key.text)?;
    let wanted = offer.parameter_types[position];
    let text =
        unwrap_expression(passed.value).text().filter(|it| !it.as_str().trim().is_empty())?;
    let site = analysis.site_of(passed.value);
    let form = match site.map(|site| (site, site.template.body)) {
        Some((site, _)) if site.template.error.is_some() => return None,
        Some((site, Body::Whole(_)))
            if wanted == FlowType::String && !may_give_code(analysis, site) =>
        {
            Form::Unquoted { is_certain: false }
        }
        Some((_, Body::Whole(_))) => return None,
        Some((site, Body::Interpolated(parts))) => {
            match judge(
                with_holes(parts, analysis.arena),
                wanted,
                passed.value,
                flow,
                analysis.arena,
            )? {
                Form::Unquoted { .. } if may_give_code(analysis, site) => return None,
                Form::Unquoted { .. } => Form::Unquoted { is_certain: false },
                code => code,
            }
        }
        _ => judge(text, wanted, passed.value, flow, analysis.arena)?,
    };
    let declared = flow.offer.parameters[position].name.span;
    Some(FlowArgument { name: passed.key, value: passed.value, text, wanted, declared, form })
}

fn looks_like_code(text: &str) -> bool {
    let is_call = |(at, _)| text[..at].ends_with(|last: char| last.is_ascii_alphanumeric());
    text.trim_start().starts_with(['\'', '"', '$', '(']) || text.match_indices('(').any(is_call)
}

/// Whether the expression has quotes or calls in its own text, or in a value that it reads.
fn may_give_code(analysis: &Analysis<'_>, site: &Site<'_>) -> bool {
    let mut has_code = false;
    site.template.visit(|expr| {
        has_code |= expr.as_string().is_some_and(|it| it.text.contains(['\'', '"', '(']))
    });
    let is_code = |value: Json<'_>| match analysis.site_of(value) {
        Some(site) => {
            site.text.as_str().contains("'''") || site.text.as_str().starts_with(['\'', '"'])
        }
        None => unwrap_expression(value).as_str().is_some_and(looks_like_code),
    };
    let resource = analysis.resource;
    has_code
        || analysis.uses_in(site).iter().any(|used| match used.symbol {
            Symbol::Parameter => {
                resource.parameters.named(used.name.text).is_some_and(|it| is_code(it.default))
            }
            Symbol::Variable => {
                let writers = analysis
                    .activities
                    .iter()
                    .filter(|it| it.written_variable().is_some_and(|it| it.is(used.name.text)));
                let default = resource.variables.named(used.name.text).map(|it| it.default);
                writers.map(|it| it.written_value()).chain(default).any(is_code)
            }
            _ => false,
        })
}

fn with_holes<'a>(parts: &[Part<'a>], arena: &'a Bump) -> Text<'a> {
    let mut joined = JoinedText::default();
    for part in parts {
        match *part {
            Part::Text(text) => joined.push(text),
            Part::Hole(_, span) => {
                joined.push(Text::verbatim(HOLE, span.start));
                joined.push(Text::verbatim("", span.end));
            }
        }
    }
    joined.as_text().copied_to(arena)
}

fn judge<'a>(
    code: Text<'a>,
    wanted: FlowType,
    value: Json<'a>,
    flow: Found<'a>,
    arena: &'a Bump,
) -> Option<Form<'a>> {
    let offer = flow.offer.flow.as_deref()?;
    let (expr, script) = parse_expression(code, arena);
    let is_sound = script.errors.is_empty();
    if !(is_sound && looks_like_code(code.as_str())) && has_placeholder(code.as_str()) {
        return None;
    }
    if wanted == FlowType::String
        && !looks_like_code(code.as_str())
        && !(is_sound && is_code_for(offer, expr))
    {
        // A stream with columns that are not known may have this one.
        return Some(Form::Unquoted { is_certain: !is_sound || offer.knows_all_columns });
    }
    let (ty, script) = match expr.kind {
        ExprKind::String(_) if is_sound => (FlowType::String, None),
        _ => {
            let parameters =
                if code.as_str().contains('$') { parameters_of(flow, offer, arena) } else { &[] };
            let script = Script { parameters, ..script };
            let mut facts = Flow::unresolved(
                FlowKind::Argument,
                value.absent(),
                code,
                script,
                Imports::unseen(offer.has_libraries),
            );
            let ty = Resolver::new(&mut facts, arena).value(expr).plain();
            if offer.knows_all_columns {
                expr.any(&mut |it| {
                    foreign_name(offer, it)
                        .inspect(|name| {
                            facts.fail(*name, None, Problem::NoColumn(arena.alloc(*it)));
                        })
                        .is_some()
                });
            }
            (if is_sound { ty } else { FlowType::Any }, Some(Box::new(facts)))
        }
    };
    Some(Form::Code { ty, span: expr.span, script })
}

/// Whether it reads something of the flow's, and no name that the flow lacks.
fn is_code_for(offer: &FlowOffer, expr: &Expr<'_>) -> bool {
    let mut reads = |it: &Expr<'_>| match it.kind {
        ExprKind::Column { name, .. } => !has_hole(name),
        other => matches!(other, ExprKind::Parameter(_)),
    };
    expr.any(&mut reads) && !expr.any(&mut |it| foreign_name(offer, it).is_some())
}

/// The name, if this is one that means nothing anywhere in the flow.
fn foreign_name<'a>(offer: &FlowOffer, expr: &Expr<'a>) -> Option<Name<'a>> {
    let ExprKind::Column { name, .. } = expr.kind else { return None };
    let mut words = PATTERN_WORDS.iter().chain(&LITERALS);
    let is_known = words.any(|(word, _)| name.is(word)) || offer.may_have_column(name.text);
    (!is_known && !has_hole(name)).then_some(name)
}

/// A hole is longer in the file than what stands for it.
fn has_hole(name: Name<'_>) -> bool {
    name.span.len() as usize != name.text.len()
}

fn parameters_of<'a>(flow: Found<'a>, offer: &FlowOffer, arena: &'a Bump) -> &'a [Parameter<'a>] {
    let declared = flow.offer.parameters.iter().zip(&offer.parameter_types);
    arena.alloc_slice_fill_iter(declared.map(|(parameter, ty)| Parameter {
        name: Name { text: &parameter.name.text, span: Span::default() },
        ty: Type::Plain(*ty),
        default: None,
        span: Span::default(),
    }))
}
