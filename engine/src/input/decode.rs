//! From bytes as people save them to plain text: `\n` ends a line, and ASCII stands for its
//! look-alikes. Lines keep their numbers and their spaces.

use super::InputError;
use crate::MemoryBudget;
use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::borrow::Cow;

const CTRL_Z: char = '\u{1A}';

/// Whether a file that starts like this is surely not text.
pub fn looks_binary(start: &[u8]) -> bool {
    wide_text(start).is_none() && start.contains(&0)
}

/// Text as people save it, made plain, within the memory of `budget`.
pub fn decode(bytes: Vec<u8>, budget: &MemoryBudget) -> Result<String, InputError> {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'}' | b'\t' | b'\n') && *byte != b'`';
    if bytes.iter().all(is_plain) {
        return Ok(String::from_utf8(bytes).unwrap_or_default());
    }
    // Unicode takes up to three bytes for one, and the plain text is a second copy.
    let copies = if bytes.is_ascii() { 1 } else { 3 };
    if bytes.len() > 1 << 16 && !budget.process_has_room(copies * bytes.len() as u64) {
        return Err(InputError::at("", 0..0, String::new()).of_memory());
    }
    let unicode = wide_text(&bytes).unwrap_or_else(|| {
        String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
            bytes.split_inclusive(|byte| b"\r\n".contains(byte)).map(legacy_line).collect()
        })
    });
    let body = unicode.trim_end_matches([CTRL_Z, '\r', '\n', ' ']);
    let body = if unicode[body.len()..].contains(CTRL_Z) { body } else { &unicode };

    let mut text = String::with_capacity(body.len());
    let mut symbols = body.chars().peekable();
    let mut line_start = 0;
    while let Some(symbol) = symbols.next() {
        if symbol == '\r' {
            // Programs that add `\r` to a line that has one leave `\r\r\n`.
            let mut ahead = symbols.clone();
            if ahead.next_if_eq(&'\n').is_some()
                || (ahead.next(), ahead.next()) == (Some('\r'), Some('\n'))
            {
                continue;
            }
        }
        match fold(symbol) {
            Some('\n') => {
                drop_fence(&mut text, line_start);
                text.push('\n');
                line_start = text.len();
            }
            Some(symbol) if symbol.is_ascii_control() && symbol != '\t' => {
                let message = format!("expected text, found the byte {:#04x}", symbol as u32);
                let error = InputError::at(&text, text.len()..text.len(), message);
                return Err(error.with_hint("this looks like a binary file"));
            }
            folded => text.extend(folded),
        }
    }
    drop_fence(&mut text, line_start);
    Ok(text)
}

fn drop_fence(text: &mut String, line_start: usize) {
    let line = text[line_start..].trim();
    let language = line.strip_prefix("```").or(line.strip_prefix("~~~"));
    let language = language.map(|rest| rest.trim_start_matches(['`', '~', ' ']));
    // `~~~~~` could be a row of a map.
    let is_row = line.len() > 3 && line.starts_with('~') && !line.ends_with(char::is_alphabetic);
    if !is_row && language.is_some_and(|name| name.chars().all(char::is_alphabetic)) {
        text.truncate(line_start);
    }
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

/// UTF-16 or UTF-32, known by its mark or by the zero bytes of its ASCII.
fn wide_text(bytes: &[u8]) -> Option<String> {
    let utf32 = |read: fn([u8; 4]) -> u32| {
        let symbol = |unit: &[u8; 4]| char::from_u32(read(*unit)).unwrap_or('\u{FFFD}');
        Some(bytes.as_chunks().0.iter().map(symbol).collect())
    };
    let units = bytes[..bytes.len().min(4096)].as_chunks::<2>().0;
    let mostly_ascii = |low: usize| {
        let ascii = units.iter().filter(|unit| unit[1 - low] == 0 && (9..127).contains(&unit[low]));
        ascii.count() * 3 > units.len()
    };
    let encoding = match bytes {
        [0xFF, 0xFE, 0, 0, ..] => return utf32(u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, ..] => return utf32(u32::from_be_bytes),
        [0xFF, 0xFE, ..] => UTF_16LE,
        [0xFE, 0xFF, ..] => UTF_16BE,
        _ if mostly_ascii(0) => UTF_16LE,
        _ if mostly_ascii(1) => UTF_16BE,
        _ => return None,
    };
    // A DOS tool may have put a one-byte Ctrl-Z after the two-byte text.
    let whole = bytes.strip_suffix(&[CTRL_Z as u8]).filter(|rest| rest.len() % 2 == 0);
    Some(encoding.decode_without_bom_handling(whole.unwrap_or(bytes)).0.into_owned())
}

/// A line of a file that is not UTF-8. Data folds to ASCII, which tells its encoding; any other
/// line can only be a heading, whose meaning does not matter.
fn legacy_line(line: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(line) {
        return text.into();
    }
    let is_data =
        |text: &Cow<'_, str>| text.chars().filter_map(fold).all(|symbol| symbol.is_ascii());
    let readings = [WINDOWS_1252, GBK, SHIFT_JIS, BIG5, EUC_KR].into_iter();
    readings
        .filter_map(|encoding| encoding.decode_without_bom_handling_and_without_replacement(line))
        .find(is_data)
        .unwrap_or_else(|| String::from_utf8_lossy(line))
}
