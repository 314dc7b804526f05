//! Decodes a file's bytes and normalises the text.
//!
//! In the result, `\n` ends a line and ASCII replaces its look-alikes. Lines keep their numbers and
//! their spaces.

use super::InputError;
use super::error::Source;
use crate::{MemoryBudget, Reason};
use encoding_rs::{Encoding, UTF_8};

const CTRL_Z: char = '\u{1A}';

/// Returns true if a file that starts with these bytes is surely not text.
pub fn looks_binary(start: &[u8]) -> bool {
    Encoding::for_bom(start).is_none() && start.contains(&0)
}

/// Decodes and normalises text, within the memory of `budget`.
///
/// The bytes are UTF-8, or UTF-16 with a byte order mark. Any that do not decode become U+FFFD,
/// which may stand in a title but not in a case.
///
/// # Errors
///
/// If the bytes are not text, or the memory limit has no room to decode them.
pub fn decode(bytes: Vec<u8>, budget: &MemoryBudget) -> Result<String, InputError> {
    decode_unless(bytes, budget, |_| false)
}

/// As [`decode`], but a text for which `is_kept` returns true is not normalised.
pub(crate) fn decode_unless(
    bytes: Vec<u8>,
    budget: &MemoryBudget,
    is_kept: fn(&str) -> bool,
) -> Result<String, InputError> {
    let is_plain = |&byte: &u8| {
        (b' '..=b'}').contains(&byte) & (byte != b'`') | (byte == b'\t') | (byte == b'\n')
    };
    // With no early exit inside a chunk, the compiler tests many bytes at once.
    if bytes.chunks(256).all(|chunk| chunk.iter().fold(true, |all, byte| all & is_plain(byte))) {
        return Ok(String::from_utf8(bytes).unwrap_or_default());
    }
    // A byte that does not decode takes three, and the plain text is a second copy.
    let copies = if bytes.is_ascii() { 1 } else { 6 };
    if bytes.len() > 1 << 16 && !budget.process_has_room(copies * bytes.len() as u64) {
        return Err(InputError::stopped(Reason::Memory));
    }
    let (unicode, _, _) = UTF_8.decode(&bytes);
    if !looks_binary(&bytes) && is_kept(&unicode) {
        return Ok(unicode.into_owned());
    }
    let body = unicode.trim_end_matches([CTRL_Z, '\r', '\n', ' ']);
    let body = if unicode[body.len()..].contains(CTRL_Z) { body } else { &unicode };
    Ok(without_fences(plain_text(body)?))
}

fn plain_text(body: &str) -> Result<String, InputError> {
    let mut text = String::with_capacity(body.len());
    for (at, symbol) in body.char_indices() {
        // Programs that add `\r` to a line that has one leave `\r\r\n`.
        if symbol == '\r' && ["\r\n", "\r\r\n"].iter().any(|end| body[at..].starts_with(end)) {
            continue;
        }
        match fold(symbol) {
            Some(symbol) if symbol.is_ascii_control() && !matches!(symbol, '\t' | '\n') => {
                let message = format!("expected text, found the byte {:#04x}", symbol as u32);
                let error = Source::new(&text).error(text.len()..text.len(), message);
                let hint = "this looks like a binary file; if it is text, save it as UTF-8";
                return Err(error.with_hint(hint));
            }
            folded => text.extend(folded),
        }
    }
    Ok(text)
}

/// The ASCII that a character stands for, or `None` if it is invisible.
fn fold(symbol: char) -> Option<char> {
    match symbol {
        '\r' | '\n' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some('\n'),
        _ if symbol.is_ascii() => Some(symbol),
        '\u{AD}' | '\u{180E}' | '\u{FEFF}' | '\u{FE00}'..='\u{FE0F}' => None,
        '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' => None,
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(symbol as u32 - 0xFEE0),
        '\u{2212}' | '\u{2010}'..='\u{2013}' => Some('-'),
        _ if symbol.is_whitespace() => Some(' '),
        _ => Some(symbol),
    }
}

/// Blanks the fences of Markdown code blocks.
///
/// A row of a map can look like one, as `~~~zZ` does, so a fence counts only as one of a pair.
/// A line of nothing but backticks always counts.
fn without_fences(text: String) -> String {
    if !text.contains("```") && !text.contains("~~~") {
        return text;
    }
    let mut fences = Vec::new();
    let mut open: Option<(usize, &str)> = None;
    for (number, line) in text.lines().map(str::trim).enumerate() {
        let Some(mark) = ["```", "~~~"].into_iter().find(|mark| line.starts_with(mark)) else {
            continue;
        };
        let language = line[mark.len()..].trim_start_matches(['`', ' ']);
        match open {
            Some((opened, opener)) if opener == mark && language.is_empty() => {
                fences.extend([opened, number]);
                open = None;
            }
            None if language.chars().all(char::is_alphabetic) => {
                fences.extend((mark == "```" && language.is_empty()).then_some(number));
                open = Some((number, mark));
            }
            _ => {}
        }
    }
    let lines = text.split_inclusive('\n').enumerate();
    lines
        .map(|(number, line)| if fences.binary_search(&number).is_ok() { "\n" } else { line })
        .collect()
}
