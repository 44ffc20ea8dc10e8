//! The names that a summary keeps.

use std::fmt;
use std::ops::Deref;

use crate::text::{Name, NameIndex, Span, same_name};

/// A [`Name`] that owns its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub text: Box<str>,
    pub span: Span,
}

impl Label {
    pub fn as_name(&self) -> Name<'_> {
        Name { text: &self.text, span: self.span }
    }

    pub fn is(&self, name: &str) -> bool {
        same_name(&self.text, name)
    }
}

impl From<Name<'_>> for Label {
    fn from(name: Name<'_>) -> Self {
        Self { text: name.text.into(), span: name.span }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

pub trait Labelled {
    fn label(&self) -> &Label;
}

/// A list of named things, which may be known only in part.
#[derive(Clone, Debug)]
pub struct Names<T> {
    known: Vec<T>,
    index: NameIndex,
    pub is_complete: bool,
}

impl<T: Labelled> Names<T> {
    pub fn new(known: Vec<T>, is_complete: bool) -> Self {
        let index = NameIndex::new(known.iter().map(|it| &*it.label().text));
        Self { known, index, is_complete }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.index.position(name, self.labels().map(|label| &*label.text))
    }

    pub fn named(&self, name: &str) -> Option<&T> {
        self.position(name).map(|position| &self.known[position])
    }

    /// The one of this name, as a list.
    pub fn only(&self, name: &str) -> &[T] {
        self.named(name).map_or(&[], std::slice::from_ref)
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> + Clone {
        self.known.iter().map(T::label)
    }
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self { known: Vec::new(), index: NameIndex::default(), is_complete: false }
    }
}

impl<T: PartialEq> PartialEq for Names<T> {
    fn eq(&self, other: &Self) -> bool {
        self.known == other.known && self.is_complete == other.is_complete
    }
}

impl<T> Deref for Names<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.known
    }
}
