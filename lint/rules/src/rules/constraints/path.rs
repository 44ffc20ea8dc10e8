//! Follows a constraint's path from its subject, through datasets and linked services, to a value.

use std::fmt::Display;

use adflint_schemas::Platform;
use adflint_schemas::TypeSet;
use adflint_schemas::constraints::PathStep;
use adflint_semantic::consts::{AccessEvaluator, ConstEvaluator};
use adflint_semantic::index::Setting;
use adflint_semantic::model::{Activity, ResourceKind, unwrap_expression};
use adflint_semantic::pipeline::{Analysis, Binding, Operation};
use adflint_syntax::json::{Json, JsonKind};
use adflint_syntax::partial::PartialText;
use adflint_syntax::script::{Expr, ExprKind};
use adflint_syntax::text::{Location, contains_byte, has_placeholder};

use super::cursor::{Cursor, Item, Node, Start};

/// The settings that tell how a storage linked service signs in. The first that is present decides.
const SIGN_INS: [(&str, &str); 8] = [
    ("sasUri", "sas"),
    ("sasToken", "sas"),
    ("containerUri", "anonymous"),
    ("servicePrincipalId", "principal"),
    ("credential", "user-identity"),
    ("connectionString", "key"),
    ("accountKey", "key"),
    ("encryptedCredential", "key"),
];

/// The tables' words for what an expression gives.
const RESULTS: [(TypeSet, &str); 6] = [
    (TypeSet::STRING, "text"),
    (TypeSet::INT, "integer"),
    (TypeSet::FLOAT, "float"),
    (TypeSet::BOOL, "boolean"),
    (TypeSet::ARRAY, "array"),
    (TypeSet::OBJECT, "object"),
];

/// Whether a key stands beside `typeProperties`, and not inside.
fn is_outer(key: &str, is_written_there: impl FnOnce() -> bool) -> bool {
    // A linked service names its runtime outside too, but a Web activity inside.
    matches!(key, "type" | "policy") || key == "connectVia" && is_written_there()
}

/// A boolean, a number, or a string that is neither an expression nor a placeholder.
#[inline]
pub(super) fn plain_text(json: Json<'_>) -> Option<&str> {
    json.scalar_text().filter(|text| !json.contains_byte(b"@") && !has_placeholder(text))
}

/// What is known of the text of a value.
#[derive(Clone, Copy)]
pub(super) enum Content<'a> {
    Unknown,
    Absent,
    Known(&'a str),
    Partial(PartialText<'a>),
}

/// One subject of constraints.
#[derive(Clone, Copy)]
pub(super) struct Target<'s, 'a> {
    pub constants: &'s ConstEvaluator<'s, 'a>,
    pub root: Cursor<'s, 'a>,
    pub title: &'s dyn Display,
    pub activity: Option<&'s Activity<'a>>,
    /// The current item of the constraint's list.
    pub item: Option<Start<'s, 'a>>,
}

impl<'s, 'a> Target<'s, 'a> {
    pub fn analysis(&self) -> &'s Analysis<'a> {
        self.constants.analysis
    }

    pub fn start(&self) -> Start<'_, 'a> {
        Start { at: &self.root, item: None }
    }

    /// The key and the value at a start. Only an item has a key.
    pub fn key_and_value(&self, Start { at, item }: Start<'s, 'a>) -> [Cursor<'s, 'a>; 2] {
        let (key, value, anchor) = match item.copied() {
            None => (Node::Absent, at.node, None),
            Some(Item::Written(json)) => {
                let (key, value) = (json.key().name(), self.analysis().setting(json));
                (
                    Node::Word(key.map_or("", |it| it.text)),
                    Node::Setting(value),
                    key.map(|it| it.span),
                )
            }
            Some(Item::Stored(key, value)) => (Node::Word(key), Node::Setting(value), None),
            Some(Item::Expr(Expr { kind: ExprKind::Pair([key, value]), .. })) => {
                (Node::Expr(key), Node::Expr(value), None)
            }
            Some(Item::Expr(value)) => (Node::Absent, Node::Expr(value), None),
        };
        [key, value].map(|node| Cursor { node, anchor: anchor.unwrap_or(at.anchor), ..*at })
    }

    /// A shortcut for [`Self::follow`] along members that are written in this file, as in
    /// `Item.sink.name`. That is by far the commonest case. `None` for any other path.
    #[inline]
    pub fn written(&self, from: Start<'_, 'a>, path: &[PathStep]) -> Option<Json<'a>> {
        let (from, members) = match path {
            [PathStep::Item, members @ ..] => (self.item?, members),
            _ => (from, path),
        };
        let mut json = match (from.item, &from.at.node, members) {
            (Some(Item::Written(json)), ..) => unwrap_expression(*json),
            (None, Node::Setting(setting), _) => setting.json()?,
            (None, Node::Activity(it), [PathStep::Member(key), ..]) if !is_outer(key, || true) => {
                it.settings
            }
            _ => return None,
        };
        for step in members {
            let PathStep::Member(key) = step else { return None };
            if !json.is_object() || json.is_expression_object() {
                return None;
            }
            let object = json;
            json = object.get(key);
            if !json.exists() {
                return (!self.analysis().validation.explains_absence(object, key)).then_some(json);
            }
        }
        Some(json)
    }

    #[inline(never)]
    pub fn follow(&self, from: Cursor<'s, 'a>, path: &[PathStep]) -> Cursor<'s, 'a> {
        let mut at = from;
        for step in path {
            if matches!(at.node, Node::Unknown | Node::Absent) {
                break;
            }
            // Nearly all steps are to a member, which is inlined here.
            let next = match *step {
                PathStep::Member(key) => self.member(at, key),
                step => self.step(at, step),
            };
            at = next.unwrap_or(at.with(Node::Unknown));
        }
        at
    }

    /// `None` if the result is unknown.
    fn step(&self, at: Cursor<'s, 'a>, step: PathStep) -> Option<Cursor<'s, 'a>> {
        let analysis = self.analysis();
        match step {
            PathStep::Member(key) => self.member(at, key),
            PathStep::Input | PathStep::Output => {
                let mut accesses = analysis.accesses_of(self.activity?).iter();
                let writes = step == PathStep::Output;
                let access = accesses.find(|it| (it.operation == Operation::Write) == writes)?;
                self.enter(Cursor { access: Some(access), ..at }, access.dataset?.binding)
            }
            PathStep::Dataset => match at.node {
                Node::Step(_, entry) => {
                    let reference = analysis.setting(entry.get("dataset"));
                    self.referenced(at, ResourceKind::Dataset, reference)
                }
                _ => None,
            },
            PathStep::Service | PathStep::Runtime | PathStep::SignIn
                if let Node::Activity(activity) = at.node =>
            {
                self.step(at.with(Node::Owner(analysis.setting(activity.json))), step)
            }
            PathStep::Service => match at.node {
                Node::Owner(owner) => {
                    self.enter(at, Binding::linked_service_of(analysis.index, owner)?)
                }
                Node::Setting(reference) => {
                    self.referenced(at, ResourceKind::LinkedService, reference)
                }
                Node::Step(_, entry) => match entry.get("linkedService").present() {
                    Some(it) => self.step(at.with(Node::Setting(analysis.setting(it))), step),
                    None => self.step(self.step(at, PathStep::Dataset)?, step),
                },
                _ => None,
            },
            PathStep::Runtime => {
                let reference = match at.node {
                    Node::Owner(owner) => owner.get("connectVia"),
                    Node::Setting(reference) => reference,
                    _ => return None,
                };
                match reference.exists() {
                    true => self.referenced(at, ResourceKind::IntegrationRuntime, reference),
                    false => Some(at.with(Node::Absent)),
                }
            }
            PathStep::SignIn => {
                let Node::Owner(service) = at.node else { return None };
                let settings = service.get("typeProperties");
                let found = SIGN_INS.iter().find(|(key, _)| settings.get(key).exists());
                let word = found.map_or("system-identity", |it| it.1);
                (settings.kind() == JsonKind::Object).then(|| at.with(Node::Word(word)))
            }
            PathStep::Codec => {
                let keys = ["compressionCodec", "avroCompressionCodec", "orcCompressionCodec"];
                let mut codecs =
                    keys.into_iter().map(|key| self.follow(at, &[PathStep::Member(key)]));
                let nested = [PathStep::Member("compression"), PathStep::Member("type")];
                let found = codecs.find(|it| !matches!(it.node, Node::Absent | Node::Unknown));
                Some(found.unwrap_or_else(|| self.follow(at, &nested)))
            }
            PathStep::Entry => match at.node {
                Node::Step(_, entry) => {
                    Some(at.with(Node::Setting(analysis.setting(entry.present()?))))
                }
                _ => None,
            },
            PathStep::Result => {
                let Node::Setting(setting) = at.node else { return None };
                if !setting.text()?.as_str().contains('@') {
                    return Some(at.with(Node::Absent));
                }
                let written = setting.json().or_else(|| self.filled(at, setting)?.1.json())?;
                let kinds = analysis.site_of(written)?.ty.kinds;
                let word = RESULTS.iter().find(|it| it.0 == kinds).map_or("any", |it| it.1);
                Some(at.with(Node::Word(word)))
            }
            PathStep::Item => Some(self.key_and_value(self.item?)[1]),
            PathStep::Key => Some(self.key_and_value(self.item?)[0]),
            PathStep::Platform => {
                let is_fabric = analysis.context.platform == Platform::Fabric;
                Some(at.with(Node::Word(if is_fabric { "Fabric" } else { "Azure" })))
            }
            PathStep::FlowIsStaged => {
                let flow = analysis.flow_run(self.activity?.id)?.interface;
                Some(at.with(Node::Word(if flow.is_staged { "true" } else { "false" })))
            }
            PathStep::Any | PathStep::Subject => None,
        }
    }

    #[inline(always)]
    fn member(&self, at: Cursor<'s, 'a>, key: &'static str) -> Option<Cursor<'s, 'a>> {
        let object = match at.node {
            Node::Activity(it) if is_outer(key, || it.json.get(key).exists()) => {
                self.analysis().setting(it.json)
            }
            Node::Activity(it) => self.analysis().setting(it.settings),
            Node::Owner(owner) if is_outer(key, || owner.get(key).exists()) => owner,
            Node::Owner(owner) => owner.get("typeProperties"),
            Node::Setting(object) => object,
            Node::Step(step, _) => {
                return Some(match step.statement.setting(key) {
                    Some((key, value)) => Cursor::new(Node::Expr(value), key.span),
                    None => at.with(Node::Absent),
                });
            }
            _ => return None,
        };
        if object.exists() && object.kind() != JsonKind::Object {
            return None;
        }
        let (value, anchor) = match object.json() {
            Some(json) => match json.member(key).filter(|it| it.value.exists()) {
                Some(found) => (self.analysis().setting(found.value), found.key.span),
                // A misspelt or misplaced key has its own finding.
                None if self.analysis().validation.explains_absence(json, key) => return None,
                None => return Some(at.with(Node::Absent)),
            },
            None => (object.get(key), at.anchor),
        };
        let node = value.present().map_or(Node::Absent, Node::Setting);
        Some(Cursor { node, anchor, ..at })
    }

    fn referenced(
        &self,
        at: Cursor<'s, 'a>,
        kind: ResourceKind,
        reference: Setting<'a>,
    ) -> Option<Cursor<'s, 'a>> {
        let binding = Binding::referenced(self.analysis().index, kind, reference)?;
        self.enter(Cursor { access: None, ..at }, binding)
    }

    fn enter(&self, at: Cursor<'s, 'a>, binding: Binding<'a>) -> Option<Cursor<'s, 'a>> {
        let anchor = binding.name.json().and_then(Json::name).map_or(at.anchor, |it| it.span);
        Some(Cursor { node: Node::Owner(binding.properties.present()?), anchor, ..at })
    }

    pub fn content(&self, at: Cursor<'s, 'a>) -> Content<'a> {
        let known =
            |text| if has_placeholder(text) { Content::Unknown } else { Content::Known(text) };
        match at.node {
            Node::Absent => Content::Absent,
            Node::Word(word) => Content::Known(word),
            Node::Expr(expr) => match expr.ungrouped().kind {
                ExprKind::String(text) => known(text.text),
                ExprKind::Number(digits, _) => Content::Known(digits),
                _ if expr.is_word("true") => Content::Known("true"),
                _ if expr.is_word("false") => Content::Known("false"),
                _ => Content::Unknown,
            },
            Node::Setting(setting) => match setting.text().map(|it| it.as_str()) {
                None => Content::Unknown,
                Some(text) if !contains_byte(text, b"@") => known(text),
                Some(_) => match self.filled(at, setting) {
                    Some((text, _)) => text.as_known().map_or(Content::Partial(text), known),
                    None => Content::Unknown,
                },
            },
            Node::Unknown | Node::Activity(_) | Node::Owner(_) | Node::Step(..) => Content::Unknown,
        }
    }

    /// A setting's text with its arguments filled in, and the setting that the text comes from.
    fn filled(
        &self,
        at: Cursor<'s, 'a>,
        setting: Setting<'a>,
    ) -> Option<(PartialText<'a>, Setting<'a>)> {
        match at.access {
            Some(access) => {
                let filled = AccessEvaluator::new(self.constants, access).text(setting)?;
                Some((filled.value, filled.origin))
            }
            None => Some((self.constants.text(setting.json()?)?, setting)),
        }
    }

    /// Where a plain value is written, which may be an argument or another file.
    pub fn origin(&self, at: Cursor<'s, 'a>) -> Option<Location> {
        match at.node {
            Node::Setting(it) => self.filled(at, it).map_or(it, |filled| filled.1).location(),
            Node::Expr(expr) => {
                Some(Location { file: self.analysis().index.file, span: expr.span })
            }
            _ => None,
        }
    }
}
