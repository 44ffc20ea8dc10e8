//! The keywords that `jsonschema` decides: `type`, `enum`, `minimum`, `maximum`, `format` and
//! `required`. Each [`Fragment`] is compiled on first use and shared between threads.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

use adflint_schemas::shapes::{Fragment, ObjectSchema, StringFormat, ValueSchema, classes};
use adflint_schemas::{Platform, TypeSet, same_bytes};
use adflint_syntax::json::{Json, JsonKind};
use jsonschema::error::ValidationErrorKind as Keyword;
use jsonschema::{Draft, Validator};
use rustc_hash::FxBuildHasher;

use super::instance::{Instance, KnownMember, ServiceJson};
use super::{ValidationErrorKind, timespan_seconds};

static VALIDATORS: [OnceLock<Box<Validator<ServiceJson>>>; Fragment::COUNT] =
    [const { OnceLock::new() }; Fragment::COUNT];

/// For each fragment that asks only for a type, a bit for each kind of value that it has accepted.
/// Most settings are such, and one answer then serves all their values.
static ACCEPTED_KINDS: [AtomicU8; Fragment::COUNT] = [const { AtomicU8::new(0) }; Fragment::COUNT];

/// For each `required` fragment, how many keys an object had that it accepted, or else zero. Only
/// required keys are counted, so any object with as many has them all.
static ACCEPTED_COUNTS: [AtomicUsize; Fragment::COUNT] =
    [const { AtomicUsize::new(0) }; Fragment::COUNT];

/// A short value, as it is written, that a fragment has accepted.
#[derive(Clone, Copy)]
struct Literal {
    fragment: u16,
    length: u8,
    bytes: [u8; 29],
}

thread_local! {
    /// Each in the slot of its hash. A factory repeats a few words, numbers and timeouts thousands
    /// of times, and `jsonschema` need see each only once.
    static ACCEPTED_LITERALS: RefCell<[Literal; 256]> =
        const { RefCell::new([Literal { fragment: 0, length: 0, bytes: [0; _] }; _]) };
}

impl Literal {
    fn new(fragment: &Fragment, source: &[u8]) -> Option<Self> {
        let mut bytes = [0; _];
        bytes.get_mut(..source.len())?.copy_from_slice(source);
        Some(Self { fragment: fragment.index as u16, length: source.len() as u8, bytes })
    }

    #[inline]
    fn is(&self, fragment: &Fragment, source: &[u8]) -> bool {
        usize::from(self.fragment) == fragment.index
            && same_bytes(&self.bytes[..self.length.into()], source)
    }
}

/// Whether every value of this kind is already known to be valid.
#[inline]
pub fn accepts_kind(kind: JsonKind, schema: &ValueSchema) -> bool {
    schema.keywords.is_none_or(|it| ACCEPTED_KINDS[it.index].load(Relaxed) & 1 << kind as u8 != 0)
}

/// What is wrong with a literal value, leaving its children aside.
#[inline]
pub fn value_error(value: Json<'_>, schema: &'static ValueSchema) -> Option<ValidationErrorKind> {
    let fragment = schema.keywords.filter(|_| !accepts_kind(value.kind(), schema))?;
    let source = value.source().as_bytes();
    let slot = usize::from(FxBuildHasher.hash_one((fragment.index, source)) as u8);
    if ACCEPTED_LITERALS.with_borrow(|all| all[slot].is(fragment, source)) {
        return None;
    }
    let (validator, instance) = (validator(fragment), Instance::new(value, schema.kinds));
    if validator.is_valid(instance) {
        if let Some(literal) = Literal::new(fragment, source) {
            ACCEPTED_LITERALS.with_borrow_mut(|all| all[slot] = literal);
        }
        if ignores_content(schema) {
            ACCEPTED_KINDS[fragment.index].fetch_or(1 << value.kind() as u8, Relaxed);
        }
        return None;
    }
    let errors = validator.iter_errors(instance).map(|error| match error.kind() {
        Keyword::Enum { .. } => ValidationErrorKind::UnknownValue(schema),
        Keyword::Format { .. } => ValidationErrorKind::BadTimespan,
        Keyword::Minimum { .. } | Keyword::Maximum { .. } => {
            ValidationErrorKind::OutOfRange(schema)
        }
        _ => ValidationErrorKind::WrongType(schema),
    });
    // A value of the wrong type breaks the other keywords too, but is one mistake.
    errors.max_by_key(|kind| matches!(kind, ValidationErrorKind::WrongType(_)))
}

/// Whether all values of one kind get the same answer. Text may be converted to a number or a boolean.
fn ignores_content(schema: &ValueSchema) -> bool {
    schema.values.is_empty()
        && schema.format != StringFormat::Timespan
        && schema.minimum.or(schema.maximum).is_none()
        && !schema.kinds.intersects(TypeSet::NUMBER | TypeSet::BOOL)
}

/// The required keys that an object lacks, in alphabetical order, given those that it has, each once.
#[inline]
pub fn missing_keys(
    present: &[KnownMember<'_>],
    schema: &'static ObjectSchema,
    platform: Platform,
) -> Vec<&'static str> {
    let Some(fragment) = schema.required(platform) else { return Vec::new() };
    let accepted = &ACCEPTED_COUNTS[fragment.index];
    if !present.is_empty() && accepted.load(Relaxed) == present.len() {
        return Vec::new();
    }
    let (validator, instance) = (validator(fragment), Instance::Object(present));
    if validator.is_valid(instance) {
        accepted.store(present.len(), Relaxed);
        return Vec::new();
    }
    let keys = validator.iter_errors(instance).filter_map(|error| match error.kind() {
        Keyword::Required { property } => Some(schema.setting(property.as_str()?)?.key),
        _ => None,
    });
    keys.collect()
}

/// Compiles the validators that nearly every factory needs. A thread that is idle while files are
/// searched for can do so ahead of the analysis.
pub fn warm_up() {
    fn compile_all(schema: &ObjectSchema, depth: usize) {
        // The walk itself checks a discriminator, whose long `enum` is slow to compile.
        let values = schema.settings.iter().filter(|it| it.key != schema.tag).map(|it| it.shape);
        let required = schema.required(Platform::default());
        values
            .clone()
            .filter_map(|it| it.keywords)
            .chain(required)
            .for_each(|it| _ = validator(it));
        let inner = values.filter_map(|it| it.entries.unwrap_or(it).class);
        inner.filter(|_| depth > 0).for_each(|inner| compile_all(inner, depth - 1));
    }
    compile_all(&classes::DATASET, 1);
    compile_all(&classes::PIPELINE, 2);
}

#[inline]
fn validator(fragment: &Fragment) -> &'static Validator<ServiceJson> {
    VALIDATORS[fragment.index].get_or_init(|| Box::new(compile(fragment)))
}

fn compile(fragment: &Fragment) -> Validator<ServiceJson> {
    let schema = serde_json::from_str(fragment.json).expect("the build script writes JSON");
    jsonschema::options_for::<ServiceJson>()
        // These keywords mean the same in all drafts, and the oldest meta-schema loads fastest.
        .with_draft(Draft::Draft4)
        .with_format("timespan", |text: &str| timespan_seconds(text).is_some())
        .build(&schema)
        .expect("the tests compile every fragment")
}
