//! Bloom filters of keys, which prove cheaply that a key is absent.

/// A set of keys, in any letter case, that may claim to hold a key which it does not.
#[derive(Debug)]
pub(super) struct KeyFilter<const WORDS: usize>([u64; WORDS]);

/// A hash of a key's length and of its first, middle and last letter.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct KeyHash(u16);

impl KeyHash {
    #[inline]
    pub fn of(key: &[u8]) -> Self {
        let Some(&last) = key.last() else { return Self(0) };
        let sample = u32::from_le_bytes([key[0], key[key.len() / 2], last, 0]) | 0x20_20_20;
        Self(((sample ^ (key.len() as u32) << 24).wrapping_mul(0x9e37_79b1) >> 20) as u16)
    }

    /// The key's bit among the low seven of an object's hint.
    #[inline]
    pub fn bit(self) -> u8 {
        1 << (self.0 >> 9).min(6)
    }

    /// As much of the hash as a node has room for.
    #[inline]
    pub fn short(self) -> u8 {
        self.0 as u8
    }
}

impl<const WORDS: usize> Default for KeyFilter<WORDS> {
    #[inline]
    fn default() -> Self {
        Self([0; WORDS])
    }
}

impl<const WORDS: usize> KeyFilter<WORDS> {
    #[inline]
    pub fn may_hold(&self, KeyHash(hash): KeyHash) -> bool {
        self.0[usize::from(hash) / 64 % WORDS] & 1 << (hash % 64) != 0
    }

    #[inline]
    pub fn insert(&mut self, KeyHash(hash): KeyHash) {
        self.0[usize::from(hash) / 64 % WORDS] |= 1 << (hash % 64);
    }
}
