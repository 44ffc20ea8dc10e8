//! Walks a resource and its schema together. The walk dispatches on `type`, sets expressions and
//! secrets aside, and hands every other object and value to `jsonschema` (see [`keywords`]).

use std::ptr;

use adflint_schemas::shapes::{ObjectSchema, StringFormat, ValueSchema, classes};
use adflint_schemas::{Platform, TypeSet};
use adflint_syntax::expression::holds_code;
use adflint_syntax::json::{Json, JsonKind, Member};
use adflint_syntax::text::has_placeholder;

use super::instance::{KnownMember, is_value};
use super::{Slot, Validation, ValidationError, ValidationErrorKind, keywords};
use crate::model::unwrap_expression;

pub(super) const TYPE_PROPERTIES: &str = "typeProperties";

pub fn walk<'a>(
    properties: Json<'a>,
    schema: &'static ObjectSchema,
    platform: Platform,
) -> Validation<'a> {
    let mut walk = Walk {
        platform,
        found: Validation::default(),
        within: "",
        present: Vec::with_capacity(16),
    };
    if properties.is_object() {
        let key = properties.key().name().unwrap_or_default();
        walk.object(Member { key, value: properties }, schema, None);
    }
    walk.found
}

/// The state of one walk.
pub(super) struct Walk<'a> {
    pub platform: Platform,
    pub found: Validation<'a>,
    /// The key of the object whose members are being read.
    within: &'a str,
    /// The required members found so far in each object that is being read, outermost first.
    present: Vec<KnownMember<'a>>,
}

/// An object and its schema.
pub(super) type TypedObject<'a> = (Json<'a>, &'static ObjectSchema);

impl<'a> Walk<'a> {
    #[cold]
    pub fn report(&mut self, Member { key, value }: Member<'a>, kind: ValidationErrorKind) {
        self.found.errors.push(ValidationError { key, value, kind, within: self.within });
    }

    /// Most values are plain text that needs no closer look.
    #[inline(always)]
    fn value(
        &mut self,
        at: Member<'a>,
        schema: &'static ValueSchema,
        owner: Option<TypedObject<'a>>,
    ) {
        let is_plain_text = || {
            keywords::accepts_kind(JsonKind::String, schema)
                && at.value.kind() == JsonKind::String
                && !at.value.contains_byte(b"@")
        };
        if schema.kinds != TypeSet::ANY && !is_plain_text() {
            self.examine(at, schema, owner);
        }
    }

    fn examine(
        &mut self,
        at: Member<'a>,
        schema: &'static ValueSchema,
        owner: Option<TypedObject<'a>>,
    ) {
        let Member { key, value } = at;
        if self.dynamic(at, schema) {
            return;
        }
        // `null` means absent, and the value of an ARM expression is not known.
        if !value.exists() || value.is_unknown() {
            return;
        }
        if let Some(kind) = keywords::value_error(value, schema) {
            if !is_tolerated(value, schema) {
                self.report(at, kind);
            }
            return;
        }
        match (value.kind(), schema.class, schema.entries) {
            (JsonKind::Object, Some(inner), _) => self.object(at, inner, owner),
            (JsonKind::Object, _, Some(entry)) if entry.kinds != TypeSet::ANY => {
                value.members().for_each(|member| self.value(member, entry, None));
            }
            (JsonKind::Array, _, Some(entry)) if entry.kinds != TypeSet::ANY => {
                value.elements().for_each(|value| self.value(Member { key, value }, entry, None));
            }
            _ => {}
        }
    }

    /// Checks the value if it is an expression or a secret, and returns whether it was one.
    #[inline]
    fn dynamic(&mut self, at: Member<'a>, schema: &'static ValueSchema) -> bool {
        let is_plain_text = schema.kinds == TypeSet::STRING && schema.format == StringFormat::Text;
        match at.value.kind() {
            // In literal text, such as a description, `@` means nothing.
            JsonKind::String if is_plain_text && !schema.is_dynamic => return false,
            JsonKind::String if at.value.as_str().is_some_and(holds_code) => {
                self.expression(at, at.value, schema);
            }
            JsonKind::Object => {
                if at.value.is_expression_object() {
                    self.object(at, &classes::EXPRESSION, None);
                    self.expression(at, at.value.get("value"), schema);
                } else if schema.is_dynamic
                    && schema.class.is_none()
                    && is_secret(at.value.get("type"))
                {
                    self.object(at, &classes::SECRET_BASE, None);
                } else {
                    return false;
                }
            }
            _ => return false,
        }
        true
    }

    fn expression(&mut self, at: Member<'a>, string: Json<'a>, schema: &'static ValueSchema) {
        let (wanted, accepted) = match schema.result {
            Some(result) => {
                if !at.value.is_object() {
                    self.report(at, ValidationErrorKind::WrongType(schema));
                }
                (result, result)
            }
            None if schema.is_dynamic => (schema.kinds, convertible_to(schema.kinds)),
            None if is_placeholder(at.value, schema) => return,
            None => return self.report(at, ValidationErrorKind::NotLiteral(schema)),
        };
        if string.kind() == JsonKind::String {
            self.found.slots.push(Slot { id: string.id(), key: at.key.text, wanted, accepted });
        }
    }

    fn object(
        &mut self,
        at: Member<'a>,
        schema: &'static ObjectSchema,
        owner: Option<TypedObject<'a>>,
    ) {
        let object = at.value;
        let tag = schema.tag;
        let schema = if schema.variants.is_empty() { schema } else { self.variant(object, schema) };
        let mut has_unknown_keys = false;
        let outside = std::mem::replace(&mut self.within, at.key.text);
        let first_present = self.present.len();
        for member in object.members() {
            let Some(setting) = schema.setting(member.key.text) else {
                has_unknown_keys = true;
                continue;
            };
            // `variant` has already checked the discriminator.
            let is_tag = setting.key == tag || setting.key == schema.tag;
            let is_required = setting.is_required(self.platform);
            // A key may be repeated in another letter case.
            let is_new =
                || !self.present[first_present..].iter().any(|it| ptr::eq(it.0, setting.key));
            if is_required && is_value(member.value, setting) && is_new() {
                self.present.push((setting.key, member.value));
            }
            if is_required && is_blank(member.value, setting.shape) && !setting.shape.is_soft {
                self.report(member, ValidationErrorKind::Blank);
            } else if !is_tag {
                self.value(member, setting.shape, Some((object, schema)));
            }
        }
        self.within = outside;
        let missing = keywords::missing_keys(&self.present[first_present..], schema, self.platform);
        self.present.truncate(first_present);
        if has_unknown_keys || !missing.is_empty() {
            self.report_keys(at, schema, missing, owner.filter(|_| at.key.is(TYPE_PROPERTIES)));
        }
    }

    /// The variant that the discriminator selects, or else `family`, which has the shared settings.
    fn variant(
        &mut self,
        object: Json<'a>,
        family: &'static ObjectSchema,
    ) -> &'static ObjectSchema {
        let Some(tag) = object.member(family.tag).filter(|tag| tag.value.exists()) else {
            return family;
        };
        let formerly = || family.variants.iter().find(|it| is_former_spelling(tag.value, it.name));
        match tag.value.as_str().and_then(|name| family.variant(name)).or_else(formerly) {
            Some(variant) => {
                if !variant.class.platforms.has(self.platform) {
                    self.report(tag, ValidationErrorKind::ForeignVariant(family, variant));
                }
                return variant.class;
            }
            None if tag.value.is_unknown() || tag.value.as_str().is_some_and(has_placeholder) => {}
            None => self.report(tag, ValidationErrorKind::UnknownVariant(family)),
        }
        family
    }
}

/// Whether a value that breaks its schema works all the same.
fn is_tolerated(value: Json<'_>, schema: &ValueSchema) -> bool {
    // The Studio saves a field that was emptied as "", whatever its type.
    schema.is_dynamic && value.is("")
        || is_placeholder(value, schema)
        || schema.values.iter().any(|it| is_former_spelling(value, it))
}

/// Whether a build step is meant to replace the value. The braces of an expression or of JSON text
/// are not a placeholder.
fn is_placeholder(value: Json<'_>, schema: &ValueSchema) -> bool {
    let text = unwrap_expression(value).as_str().unwrap_or_default();
    let is_code = text.contains("@{") || text.starts_with('@') && text.contains('(');
    let is_json = schema.kinds.intersects(TypeSet::OBJECT | TypeSet::ARRAY) && text.contains('"');
    has_placeholder(text) && !is_code && !is_json
}

/// The types that end in `Settings` had no `s` at first, and the service still reads them so.
fn is_former_spelling(value: Json<'_>, known: &str) -> bool {
    known.ends_with("Settings") && value.is(&known[..known.len() - 1])
}

/// Whether the value is white space or an empty list. Other rules report empty names and containers.
fn is_blank(value: Json<'_>, schema: &ValueSchema) -> bool {
    match value.as_str() {
        Some(text) => {
            text.chars().all(char::is_whitespace)
                && schema.kinds != TypeSet::ANY
                && schema.format != StringFormat::Name
        }
        None if value.is_array() && value.elements().next().is_none() => schema
            .entries
            .is_some_and(|entry| entry.class.is_none_or(|it| it.name != classes::ACTIVITY.name)),
        None => false,
    }
}

/// Whether `tag`, the `type` of an object, marks a `SecureString` or a Key Vault reference.
pub fn is_secret(tag: Json<'_>) -> bool {
    tag.as_str().is_some_and(|name| classes::SECRET_BASE.variant(name).is_some())
}

/// The service converts freely among text, numbers and booleans, and reads JSON text as a list or
/// an object in some connectors.
fn convertible_to(wanted: TypeSet) -> TypeSet {
    let mut accepted = wanted | TypeSet::STRING | TypeSet::NULL;
    if wanted.intersects(TypeSet::STRING | TypeSet::NUMBER) {
        accepted |= TypeSet::NUMBER;
    }
    if wanted.contains(TypeSet::STRING) {
        accepted |= TypeSet::BOOL | TypeSet::BINARY | TypeSet::XML;
    }
    accepted
}
