//! The JSON Schemas of `json/` as static tables: which settings each object has, and what each holds.

use crate::{Platform, TypeSet, same_word};

/// The schema of one kind of object, such as a Lookup activity or its `typeProperties`.
pub struct ObjectSchema {
    pub name: &'static str,
    /// In alphabetical order.
    pub settings: &'static [Property],
    /// The discriminator: the key whose value selects a variant. Empty if there are no variants.
    pub tag: &'static str,
    pub variants: &'static [Variant],
    pub platforms: Platforms,
    required: RequiredByPlatform,
    /// For each [`bucket`], the position of its first setting, from which a search can start.
    starts: [u8; BUCKETS],
}

const BUCKETS: usize = 32;

type RequiredByPlatform = [Option<&'static Fragment>; Platform::ALL.len()];

/// A small JSON Schema without references, such as `{"type":"integer","minimum":1}` or
/// `{"required":["name","type"]}`. All settings with the same constraints share one fragment.
pub struct Fragment {
    /// Unique, and less than [`Self::COUNT`].
    pub index: usize,
    pub json: &'static str,
}

impl Fragment {
    pub const COUNT: usize = classes::FRAGMENT_COUNT;
}

/// One key of an object, and the schema of its value.
pub struct Property {
    pub key: &'static str,
    sketch: u32,
    pub shape: &'static ValueSchema,
    required: bool,
    pub platforms: Platforms,
}

/// One value of a discriminator, such as `Lookup`, and the schema that it selects.
pub struct Variant {
    pub name: &'static str,
    sketch: u32,
    pub class: &'static ObjectSchema,
}

/// The schema of a setting's value, or of an element of an array.
pub struct ValueSchema {
    /// The types that a literal value may have.
    pub kinds: TypeSet,
    /// Whether an expression or a secret may replace the literal.
    pub is_dynamic: bool,
    /// The type of the result, if the value must be an Expression object.
    pub result: Option<TypeSet>,
    pub values: &'static [&'static str],
    pub minimum: Option<i64>,
    pub maximum: Option<i64>,
    /// Whether values outside the set or range, or blank text, may work as well.
    pub is_soft: bool,
    pub format: StringFormat,
    pub class: Option<&'static ObjectSchema>,
    /// The elements of an array, or the values of an object whose keys the author chooses.
    pub entries: Option<&'static ValueSchema>,
    /// The keywords that apply to the value itself and not to its children. `enum` is in lower case.
    pub keywords: Option<&'static Fragment>,
}

/// The `format` of a string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StringFormat {
    Text,
    /// The name of a resource or variable, which the service looks up before the run.
    Name,
    Timespan,
}

/// A set of platforms.
#[derive(Clone, Copy, Debug)]
pub struct Platforms(u8);

impl Platforms {
    pub const fn has(self, platform: Platform) -> bool {
        self.0 & bit(platform) != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Platform> {
        Platform::ALL.into_iter().filter(move |platform| self.has(*platform))
    }
}

impl ObjectSchema {
    /// The property with this key, in any letter case.
    #[inline]
    pub fn setting(&self, key: &str) -> Option<&'static Property> {
        let sketch = sketch(key);
        let rest = self.settings.get(self.starts[bucket(sketch)].into()..)?;
        rest.iter().find(|it| it.sketch == sketch && same_word(it.key, key))
    }

    #[inline]
    pub fn variant(&self, name: &str) -> Option<&'static Variant> {
        let sketch = sketch(name);
        self.variants.iter().find(|it| it.sketch == sketch && same_word(it.name, name))
    }

    /// The schema of the object under `key`.
    pub fn inner(&self, key: &str) -> Option<&'static ObjectSchema> {
        self.setting(key)?.shape.class
    }

    /// The `required` keyword for a platform, unless the platform requires nothing.
    #[inline]
    pub fn required(&self, platform: Platform) -> Option<&'static Fragment> {
        self.required[platform as usize]
    }
}

impl Property {
    pub const fn is_required(&self, platform: Platform) -> bool {
        self.required && self.platforms.has(platform)
    }
}

impl ValueSchema {
    const ANY: Self = Self {
        kinds: TypeSet::ANY,
        is_dynamic: false,
        result: None,
        values: &[],
        minimum: None,
        maximum: None,
        is_soft: false,
        format: StringFormat::Text,
        class: None,
        entries: None,
        keywords: None,
    };
}

const fn bit(platform: Platform) -> u8 {
    1 << platform as u8
}

const fn setting(
    key: &'static str,
    shape: &'static ValueSchema,
    required: bool,
    on: u8,
) -> Property {
    Property { key, sketch: sketch(key), shape, required, platforms: Platforms(on) }
}

const fn variant(name: &'static str, class: &'static ObjectSchema) -> Variant {
    Variant { name, sketch: sketch(name), class }
}

/// A cheap hash of a word: its length and its first and last letter, in lower case.
#[inline]
const fn sketch(word: &str) -> u32 {
    match word.as_bytes() {
        [first, .., last] => u32::from_le_bytes([*first | 0x20, *last | 0x20, word.len() as u8, 0]),
        _ => 0,
    }
}

#[inline]
const fn bucket(sketch: u32) -> usize {
    (sketch.wrapping_mul(0x9e37_79b1) >> 24) as usize % BUCKETS
}

const fn object(
    name: &'static str,
    settings: &'static [Property],
    tag: &'static str,
    variants: &'static [Variant],
    on: u8,
    required: RequiredByPlatform,
) -> ObjectSchema {
    assert!(settings.len() <= u8::MAX as usize);
    let (mut starts, mut position) = ([u8::MAX; BUCKETS], settings.len());
    while position > 0 {
        position -= 1;
        starts[bucket(settings[position].sketch)] = position as u8;
    }
    ObjectSchema { name, settings, tag, variants, platforms: Platforms(on), required, starts }
}

/// Every object schema, named after its entry in `$defs`.
pub mod classes {
    use super::{
        Fragment, ObjectSchema, Platform, StringFormat, TypeSet, ValueSchema, bit, object, setting,
        variant,
    };

    include!(concat!(env!("OUT_DIR"), "/shapes.rs"));
}
