//! Searching text for words, ignoring ASCII case.

use wide::u8x16;

use super::scan::{Block, first_where};

fn occurrences(text: &str, part: &str) -> impl Iterator<Item = usize> {
    let (text, part) = (text.as_bytes(), part.as_bytes());
    let first = part.first().copied().unwrap_or_default();
    let starts = memchr::memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), text);
    starts.filter(move |&at| {
        text.get(at..at + part.len()).is_some_and(|it| it.eq_ignore_ascii_case(part))
    })
}

pub fn contains_any(text: &str, parts: &[&str]) -> bool {
    parts.iter().any(|part| occurrences(text, part).next().is_some())
}

/// Whether the text holds one of these bytes. Most texts are short names, on which `memchr` is slow.
#[inline(always)]
pub fn contains_byte<const N: usize>(text: impl AsRef<[u8]>, wanted: &[u8; N]) -> bool {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // Eight bytes are compared at once: one that is wanted becomes zero, and borrows from its top bit.
    let is_in = |block: u64| {
        let differences = wanted.map(|it| block ^ (ONES * u64::from(it)));
        let borrows = differences.iter().fold(0, |all, it| all | it.wrapping_sub(ONES) & !it);
        borrows & (ONES * 0x80) != 0
    };
    let bytes = text.as_ref();
    // On long text, the wider registers of `memchr` make up for its start.
    if bytes.len() > 64 {
        return match *wanted.as_slice() {
            [a, b] => memchr::memchr2(a, b, bytes).is_some(),
            [a, b, c] => memchr::memchr3(a, b, c, bytes).is_some(),
            _ => wanted.iter().any(|it| memchr::memchr(*it, bytes).is_some()),
        };
    }
    if bytes.len() >= 16 {
        let is_wanted =
            |block: Block| wanted.iter().fold(u8x16::ZERO, |all, it| all | block.is(*it));
        first_where(bytes, 0, is_wanted) < bytes.len()
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        is_in(u64::from_le_bytes(*first)) | is_in(u64::from_le_bytes(*last))
    } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        is_in(u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last)))
    } else {
        bytes.iter().any(|it| is_in(ONES * u64::from(*it)))
    }
}

/// The offsets at which `word` stands on its own.
pub fn find_word(text: &str, word: &str) -> impl Iterator<Item = usize> {
    let joins =
        |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let bytes = text.as_bytes();
    occurrences(text, word)
        .filter(move |&at| !joins(bytes[..at].last()) && !joins(bytes.get(at + word.len())))
}

/// Whether the text is hexadecimal digits in groups of 8, 4, 4, 4 and 12.
pub fn is_guid(text: &str) -> bool {
    text.len() == 36
        && text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

#[cfg(test)]
mod tests {
    use super::{contains_byte, is_guid};

    #[test]
    fn a_byte_is_found_at_every_position() {
        for length in 1..80 {
            assert!(!contains_byte("a".repeat(length), b"@("));
            for at in 0..length {
                let text = format!("{}({}", "a".repeat(at), "a".repeat(length - at - 1));
                assert!(contains_byte(&text, b"@("), "{text}");
            }
        }
    }

    #[test]
    fn a_guid_has_only_hexadecimal_digits() {
        assert!(is_guid("3f2504e0-4F89-11d3-9a0c-0305e82c3301"));
        assert!(!is_guid("3f2504e0-4x89-11d3-9a0c-0305e82c3301"));
        assert!(!is_guid("3f2504e04-f89-11d3-9a0c-0305e82c3301"));
    }
}
