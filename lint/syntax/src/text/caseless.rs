//! Names ignore case everywhere in the service.

use std::hash::Hasher;

use adflint_schemas::same_word;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

/// Whether two names are equal in any letter case, in any script.
#[inline(always)]
pub fn same_name(a: &str, b: &str) -> bool {
    a.len() == b.len() && same_letters(a, b)
}

fn same_letters(a: &str, b: &str) -> bool {
    // Names of one factory often start alike, and differ at their ends.
    let may_end_alike = match (a.as_bytes().last(), b.as_bytes().last()) {
        (Some(a), Some(b)) => (a ^ b) & !0x20 == 0 || !(a | b).is_ascii(),
        _ => true,
    };
    may_end_alike && (same_word(a, b) || !a.is_ascii() && folded(a).eq(folded(b)))
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

/// A hash that ignores case, consistent with [`same_name`].
pub fn name_hash(name: &str) -> u64 {
    /// Setting this bit lower-cases a letter. What it does to other bytes only costs collisions.
    const LOWER: u64 = 0x2020_2020_2020_2020;
    const NOT_ASCII: u64 = 0x8080_8080_8080_8080;
    let (bytes, mut hasher, mut all_bits) = (name.as_bytes(), FxHasher::default(), 0);
    let mut add = |word: u64| {
        all_bits |= word;
        hasher.write_u64(word | LOWER);
    };
    bytes.as_chunks().0.iter().for_each(|word| add(u64::from_le_bytes(*word)));
    let half = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
    add(match (bytes.last_chunk(), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some(last), _) => u64::from_le_bytes(*last),
        (_, Some((first, last))) => half(first) << 32 | half(last),
        _ => bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    });
    if all_bits & NOT_ASCII != 0 {
        hasher = FxHasher::default();
        folded(name).for_each(|character| hasher.write_u32(character.into()));
    }
    hasher.finish()
}

/// A hash map whose keys ignore case.
#[derive(Clone, Debug)]
pub struct NameMap<K, V>(HashTable<(K, V)>);

impl<K, V> Default for NameMap<K, V> {
    fn default() -> Self {
        Self(HashTable::new())
    }
}

impl<K: AsRef<str>, V> NameMap<K, V> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(HashTable::with_capacity(capacity))
    }

    pub fn get(&self, name: &str) -> Option<&V> {
        let found = self.0.find(name_hash(name), |(key, _)| same_name(key.as_ref(), name));
        found.map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut V> {
        let found = self.0.find_mut(name_hash(name), |(key, _)| same_name(key.as_ref(), name));
        found.map(|(_, value)| value)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// Inserts `value` unless `name` is present, and returns the stored value.
    pub fn get_or_insert(&mut self, name: K, value: V) -> &mut V {
        let is_name = |(key, _): &(K, V)| same_name(key.as_ref(), name.as_ref());
        match self.0.entry(name_hash(name.as_ref()), is_name, |(key, _)| name_hash(key.as_ref())) {
            Entry::Occupied(entry) => &mut entry.into_mut().1,
            Entry::Vacant(entry) => &mut entry.insert((name, value)).into_mut().1,
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<V> {
        let entry = self.0.find_entry(name_hash(name), |(key, _)| same_name(key.as_ref(), name));
        Some(entry.ok()?.remove().0.1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &V)> {
        self.0.iter().map(|(key, value)| (key.as_ref(), value))
    }
}

impl<K: AsRef<str>, V> FromIterator<(K, V)> for NameMap<K, V> {
    /// If several entries have the same name, the first wins.
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries = entries.into_iter();
        let mut map = Self::with_capacity(entries.size_hint().0);
        for (name, value) in entries {
            map.get_or_insert(name, value);
        }
        map
    }
}

/// Finds a name's position in a list: by scanning, or by hashing once the list is long.
#[derive(Clone, Debug, Default)]
pub struct NameIndex(Option<Box<NameMap<Box<str>, usize>>>);

impl NameIndex {
    const WORTH_HASHING: usize = 48;

    pub fn new<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Self {
        let is_long = names.len() >= Self::WORTH_HASHING;
        Self(is_long.then(|| Box::new(names.map(Box::from).zip(0..).collect())))
    }

    /// The position of `name`. `names` must be the list that the index was built from.
    #[inline]
    pub fn position<'a>(
        &self,
        name: &str,
        mut names: impl Iterator<Item = &'a str>,
    ) -> Option<usize> {
        match &self.0 {
            Some(positions) => positions.get(name).copied(),
            None => names.position(|candidate| same_name(candidate, name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_ups_ignore_case_in_any_script() {
        let map = NameMap::from_iter([("Load Customer Orders", 1), ("Übersicht", 2), ("a[", 3)]);
        assert_eq!(map.get("LOAD customer orders"), Some(&1));
        assert_eq!(map.get("üBERSICHT"), Some(&2));
        assert_eq!(map.get("a{"), None);
    }
}
