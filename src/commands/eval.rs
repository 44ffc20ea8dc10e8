use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use adflint_lint::evaluate::{
    Environment, Evaluator, Failure, FailureKind, Input, Mode, Value, open_default, read_json,
};
use adflint_lint::input::{Disk, read_text};
use adflint_lint::limits::EVALUATION_BYTES;
use adflint_lint::model::{self, Declarations, Document, Resource, ResourceKind};
use adflint_lint::secrets::{self, Secret};
use adflint_lint::syntax::expression::{Template, parse};
use adflint_lint::syntax::json::{Dialect, Tree};
use adflint_lint::text::{Lines, Text, same_name, shorten_quotations};
use adflint_schemas::Kinds;
use anyhow::{Context, bail};
use bumpalo::Bump;
use jiff::Timestamp;

use super::Exit;
use crate::output::{self, harmless};
use crate::run::Excerpt;

#[derive(clap::Args)]
#[command(after_help = "A VALUE is read as JSON if it is JSON, and otherwise as text. \
    With --pipeline, the declared type decides.")]
pub struct Eval {
    /// The value as you would type it in the Studio, such as "@utcNow('yyyy')"
    expression: String,

    /// How to print the result
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Take the defaults of parameters and variables from this pipeline file
    #[arg(long, value_name = "FILE")]
    pipeline: Option<PathBuf>,

    /// A parameter of the pipeline, dataset or linked service
    #[arg(short, long, value_name = "NAME=VALUE", value_parser = setting)]
    parameter: Vec<Setting>,

    /// A variable
    #[arg(short, long, value_name = "NAME=VALUE", value_parser = setting)]
    variable: Vec<Setting>,

    /// A global parameter or a library variable
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    global: Vec<Setting>,

    /// A system variable, such as RunId
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    system: Vec<Setting>,

    /// The output of an activity
    #[arg(long, value_name = "ACTIVITY=VALUE", value_parser = setting)]
    output: Vec<Setting>,

    /// What item() gives
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    item: Option<String>,

    /// What trigger() gives
    #[arg(long, value_name = "VALUE")]
    trigger: Option<String>,

    /// The clock and the trigger time, such as 2024-03-15T13:27:36Z
    #[arg(long, value_name = "TIME")]
    now: Option<Timestamp>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A string as it is, and any other value as JSON
    Text,
    /// An object with the type and the value, or with the error
    Json,
}

type Setting = (String, String);

fn setting(text: &str) -> Result<Setting, &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

impl Eval {
    pub fn run(self) -> anyhow::Result<Exit> {
        let (arena, mut buffer) = (Bump::new(), Vec::new());
        let file = self.pipeline.as_deref().map(|path| read(path, &mut buffer)).transpose()?;
        let tree = file.as_ref().map(|(path, text)| (*path, Tree::parse(text, Dialect::Strict)));
        let pipeline =
            tree.as_ref().map(|(path, tree)| pipeline_in(path, tree, &arena)).transpose()?;
        let run = Inputs {
            options: &self,
            pipeline: pipeline.as_ref(),
            secrets: pipeline.as_ref().map(|it| secrets::find(it.json)).unwrap_or_default(),
            now: self.now.unwrap_or_else(Timestamp::now),
            arena: &arena,
            missing: RefCell::default(),
        };
        let result = run.evaluate(&parse(Text::verbatim(&self.expression, 0), &arena));
        match (self.format, &result) {
            (Format::Text, Ok(value)) => output::print(|out| write_text(*value, out))?,
            (Format::Text, Err(failure)) => self.write_failure(failure, &mut io::stderr())?,
            (Format::Json, Ok(value)) => {
                let is_wrapper = value.kinds().fits(Kinds::OBJECT);
                let kinds = if is_wrapper { Kinds::OBJECT } else { value.kinds() };
                output::print(|out| {
                    writeln!(out, r#"{{"type":"{kinds}","value":{}}}"#, value.json())
                })?;
            }
            (Format::Json, Err(failure)) => {
                let error =
                    serde_json::json!({"kind": failure.kind.name(), "message": failure.message});
                output::print(|out| writeln!(out, r#"{{"error":{error}}}"#))?;
            }
        }
        Ok(if result.is_ok() { Exit::Passed } else { Exit::Failed })
    }

    fn write_failure(&self, failure: &Failure<'_>, out: &mut dyn Write) -> io::Result<()> {
        let mut message = failure.message.clone();
        shorten_quotations(&mut message);
        writeln!(out, "error[{}]: {}", failure.kind.name(), harmless(&message))?;
        let lines = Lines::new(&self.expression);
        if let Some(Excerpt { text, marked }) =
            Excerpt::around(failure.span, &self.expression, &lines)
        {
            let [start, end] = [marked.start, marked.end].map(|at| text[..at].chars().count());
            writeln!(out, "  {text}\n  {}{}", " ".repeat(start), "^".repeat((end - start).max(1)))?;
        }
        match failure
            .culprit
            .filter(|(expr, value)| value.is_known() && expr.children().next().is_some())
        {
            Some((expr, value)) => {
                let mut note = format!("`{expr}` gives {}", value.json());
                shorten_quotations(&mut note);
                writeln!(out, "{}", harmless(&note))
            }
            None => Ok(()),
        }
    }
}

fn write_text(value: Value<'_>, out: &mut dyn Write) -> io::Result<()> {
    match value {
        Value::String(text) => text
            .split('\n')
            .try_for_each(|line| writeln!(out, "{}", harmless(line.trim_end_matches('\r')))),
        _ => writeln!(out, "{}", harmless(&value.json().to_string())),
    }
}

fn read<'p>(path: &'p Path, buffer: &mut Vec<u8>) -> anyhow::Result<(&'p Path, String)> {
    let decoded = read_text(&Disk, path, None, buffer);
    Ok((
        path,
        decoded.with_context(|| format!("cannot read {}", path.display()))?.text.into_owned(),
    ))
}

fn pipeline_in<'a>(
    path: &'a Path,
    tree: &'a Tree<'a>,
    arena: &'a Bump,
) -> anyhow::Result<Resource<'a>> {
    let format = model::Format::Loose(ResourceKind::Pipeline);
    match Document::read(path, format, tree, None, arena).resources.pop() {
        Some(pipeline) if pipeline.is_defined() && pipeline.properties.is_object() => Ok(pipeline),
        _ => bail!("{} is not the JSON of a pipeline", path.display()),
    }
}

/// The run that the options describe.
struct Inputs<'a> {
    options: &'a Eval,
    pipeline: Option<&'a Resource<'a>>,
    secrets: Vec<Secret>,
    now: Timestamp,
    arena: &'a Bump,
    /// The options that would supply what was asked for in vain.
    missing: RefCell<Vec<String>>,
}

impl<'a> Inputs<'a> {
    fn evaluate(&self, template: &Template<'a>) -> Result<Value<'a>, Box<Failure<'a>>> {
        let budget = Cell::new(EVALUATION_BYTES);
        let value = Evaluator::new(self, Mode::Likely, self.arena, &budget).template(template)?;
        let Some(Value::Unknown(unknown)) = value.pieces().iter().find(|it| !it.is_known()) else {
            return Ok(value);
        };
        let (kind, message) = match &self.missing.borrow()[..] {
            [] => (FailureKind::Limit, "adflint cannot work this out; only a run can".into()),
            options => {
                (FailureKind::Value, format!("this needs a value: add {}", options.join(" ")))
            }
        };
        Err(Failure::new(kind, unknown.expr.span, message))
    }

    fn value(&self, text: &'a str, declared: Kinds) -> Value<'a> {
        let is_json = declared != Kinds::STRING
            && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
        is_json.then(|| read_json(text, self.arena).ok()).flatten().unwrap_or(Value::String(text))
    }

    fn named(
        &self,
        settings: &'a [Setting],
        name: &str,
        declared: Option<&Declarations<'a>>,
    ) -> Option<Value<'a>> {
        let declaration = declared.and_then(|declarations| declarations.named(name));
        match settings.iter().rfind(|(other, _)| same_name(other, name)) {
            Some((_, text)) => {
                Some(self.value(text, declaration.map_or(Kinds::ANY, |it| it.kinds)))
            }
            None => open_default(declaration?, &self.secrets, self.arena),
        }
    }
}

impl<'a> Environment<'a> for Inputs<'a> {
    fn read(&self, input: Input<'a>) -> Option<Value<'a>> {
        let Self { options, pipeline, .. } = *self;
        let named = |option, settings, name, declared| {
            (self.named(settings, name, declared), format!("--{option} '{name}=…'"))
        };
        let whole = |option, text: &'a Option<String>| {
            (text.as_ref().map(|text| self.value(text, Kinds::ANY)), format!("--{option} …"))
        };
        let (value, option) = match input {
            Input::Parameter(name)
            | Input::DatasetParameter(name)
            | Input::LinkedServiceParameter(name) => {
                named("parameter", &options.parameter, name, pipeline.map(|it| &it.parameters))
            }
            Input::Variable(name) => {
                named("variable", &options.variable, name, pipeline.map(|it| &it.variables))
            }
            Input::GlobalParameter(name) | Input::LibraryVariable(name) => {
                named("global", &options.global, name, None)
            }
            Input::Output(name) => named("output", &options.output, name, None),
            Input::Item => whole("item", &options.item),
            Input::Trigger => whole("trigger", &options.trigger),
            Input::SystemVariable(name) => match named("system", &options.system, name, None) {
                (None, _) if same_name(name, "TriggerTime") => {
                    return Some(Value::timestamp(self.now, self.arena));
                }
                given => given,
            },
        };
        let mut missing = self.missing.borrow_mut();
        if value.is_none() && !missing.contains(&option) {
            missing.push(option);
        }
        value
    }

    fn now(&self) -> Option<Timestamp> {
        Some(self.now)
    }

    fn random(&self) -> Option<u128> {
        Some(fastrand::u128(..))
    }
}
