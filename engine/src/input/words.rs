//! Finds where words begin and end.

use std::ops::Range;

/// The ASCII characters that part words, a bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Separators([u64; 2]);

/// The word after some place in a text.
#[derive(Clone, Debug)]
pub(super) struct NextWord {
    /// Its bytes, which are none at the end of the text.
    pub(super) span: Range<usize>,
    /// Where its line starts, if there is a line break before it, and otherwise 0.
    pub(super) line_start: usize,
}

impl Separators {
    pub(super) const SPACES: Self = Self([1 << b' ' | 1 << b'\t' | 1 << b'\n' | 1 << b'\r', 0]);

    /// These separators, and the ASCII characters of `symbols`.
    #[inline]
    pub(super) fn with(mut self, symbols: &str) -> Self {
        for byte in symbols.bytes().filter(u8::is_ascii) {
            self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
        self
    }

    #[inline(always)]
    fn contain(&self, byte: u8) -> bool {
        self.0.get(usize::from(byte / 64)).is_some_and(|bits| bits >> (byte % 64) & 1 == 1)
    }

    #[inline]
    pub(super) fn next_word(&self, text: &str, mut start: usize) -> NextWord {
        let bytes = text.as_bytes();
        let mut line_start = 0;
        while let Some(&byte) = bytes.get(start).filter(|&&byte| self.contain(byte)) {
            start += 1;
            if byte == b'\n' {
                line_start = start;
            }
        }
        let len = bytes[start..].iter().take_while(|&&byte| !self.contain(byte)).count();
        NextWord { span: start..start + len, line_start }
    }
}
