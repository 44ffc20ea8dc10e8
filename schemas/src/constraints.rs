//! The documented limits of connectors, formats and activities, generated from the tables in
//! `constraints/`. `docs/schemas.md` describes the tables.

use crate::{is_among, same_word};

/// One limit: what it applies to, when it is broken, and what to tell the user.
#[derive(Debug)]
pub struct Constraint {
    pub id: &'static str,
    pub rule: RuleName,
    pub subject: Subject,
    /// The types of the subject that the constraint applies to. Empty for all.
    pub types: &'static [&'static str],
    pub guard: Condition,
    /// A list or an object, for each of whose items `violation` is tested.
    pub each: Option<Path>,
    pub violation: Condition,
    /// Where a finding may point, the best place first.
    pub places: &'static [Path],
    pub level: Level,
    pub outcome: Outcome,
    pub page: &'static str,
    pub message: Template,
    pub help: &'static str,
}

/// The rule that reports a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleName {
    ConflictingSettings,
    IgnoredSetting,
    IncompleteOption,
    InvalidMapping,
    InvalidPagination,
    StagingRequired,
    UnsupportedConnection,
    UnsupportedValue,
}

/// What a constraint is about, and so where its paths start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Activity,
    /// A Copy or Lookup, selected by the type of the dataset that it reads.
    Source,
    /// A Copy, selected by the type of the dataset that it writes.
    Sink,
    Dataset,
    Service,
    Trigger,
    FlowSource,
    FlowSink,
}

/// The highest severity of a constraint's findings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Info,
    Warning,
    Error,
}

/// What a run does when a constraint is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Fails,
    Wrong,
}

/// A statement about settings, which is true, false or unknown.
#[derive(Debug)]
pub enum Condition {
    All(&'static [Condition]),
    Any(&'static [Condition]),
    Not(&'static Condition),
    Test(Path, Test),
}

/// A question about one value.
#[derive(Debug)]
pub enum Test {
    /// The value is present and not empty.
    Set,
    /// The comparison holds with one of the operands.
    Compare(Comparison, &'static [Template]),
    /// The value matches the regular expression at this position of [`PATTERNS`].
    Matches(usize),
    /// An earlier item had the same value.
    Repeats,
    RepeatsInOtherCase,
    /// A data flow's expression names a column.
    ReadsColumn,
}

/// How a value is compared with an operand. Letter case never matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Is,
    Starts,
    Ends,
    Contains,
    Below,
    Above,
    Longer,
}

/// The way from a subject to a value.
pub type Path = &'static [PathStep];

/// One step of a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathStep {
    Member(&'static str),
    /// The dataset that an activity reads or deletes.
    Input,
    /// The dataset that a Copy writes.
    Output,
    /// The dataset of a data flow's step.
    Dataset,
    /// The linked service of a dataset, an activity or a step, or the one that a reference names.
    Service,
    /// The runtime of a linked service, or the one that a reference names.
    Runtime,
    /// How a storage linked service signs in.
    SignIn,
    /// A dataset's compression, under whichever key its format uses.
    Codec,
    /// The entry of a data flow's step among the sources or sinks.
    Entry,
    /// The type that an expression gives. Absent for a plain value.
    Result,
    /// The current item of [`Constraint::each`], and its key.
    Item,
    Key,
    /// Every item of a list or an object. A test holds if it holds for one of them.
    Any,
    Platform,
    /// Whether the data flow that an activity runs has a staged source or sink.
    FlowIsStaged,
    /// The subject's kind and name, for a message.
    Subject,
}

/// Text with values filled in.
pub type Template = &'static [Piece];

/// A part of a [`Template`].
#[derive(Debug)]
pub enum Piece {
    Text(&'static str),
    Value(Path),
}

include!(concat!(env!("OUT_DIR"), "/constraints.rs"));

/// The constraints of one rule on a subject of one type, as positions in [`CONSTRAINTS`].
#[inline]
pub fn select(rule: RuleName, subject: Subject, type_name: &str) -> impl Iterator<Item = usize> {
    let on = |wanted: &str| {
        let mut rows = by_type(rule, subject, wanted.len()).iter();
        rows.find(|(name, _)| same_word(name, wanted)).map_or(&[][..], |row| row.1)
    };
    let on_type = if type_name.is_empty() { &[] } else { on(type_name) };
    on("").iter().chain(on_type).map(|it| usize::from(*it))
}

/// The constraints whose findings point at the setting `key` of a subject of one type.
pub fn on_setting(
    subject: Subject,
    type_name: &str,
    key: &str,
) -> impl Iterator<Item = &'static Constraint> {
    CONSTRAINTS.iter().filter(move |it| {
        let mut steps = it.each.unwrap_or_default().iter().chain(it.places[0]).rev();
        let last_key = steps.find_map(|step| match step {
            PathStep::Member(key) => Some(*key),
            PathStep::Codec => Some("compressionCodec"),
            _ => None,
        });
        it.subject == subject
            && (it.types.is_empty() || is_among(type_name, it.types))
            && last_key.is_some_and(|last| same_word(last, key))
    })
}
