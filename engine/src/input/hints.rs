//! Adds hints to input errors, for causes that only the whole text shows.

use super::InputError;
use super::error::{Source, quoted};
use super::heading::starts_comment;
use std::ops::Range;

/// Larger inputs are not read again in search of a hint.
const MOST_REREAD_BYTES: usize = 2048;
const SAVE_AS_UTF8: &str = "this file is in another encoding: save it as UTF-8";

/// Fails if the case at the bytes `span` holds bytes that did not decode.
pub(super) fn refuse_undecoded(source: Source<'_>, span: Range<usize>) -> Result<(), InputError> {
    let Some(offset) = source.text[span.clone()].find('\u{FFFD}') else { return Ok(()) };
    let at = span.start + offset;
    let message = "expected UTF-8, found bytes that are not".to_owned();
    Err(source.error(at..at + '\u{FFFD}'.len_utf8(), message).with_hint(SAVE_AS_UTF8))
}

/// Says, in the `error` of a `line` that may be a mistyped case, how to mark it as none.
pub(super) fn on_resemblance(error: InputError, line: &str) -> InputError {
    let advice = if starts_comment(line) {
        format!(
            "{} looks like a row; if it is a comment, put a space and words after its mark",
            quoted(line)
        )
    } else {
        format!("{} looks like a case; if it is a title, start it with `# `", quoted(line))
    };
    let hint = error.hint().map_or_else(|| advice.clone(), |own| format!("{own}. {advice}"));
    error.with_hint(hint)
}

/// Adds to `error` the best hint that there is. `is_right` says whether another text can be read.
pub(super) fn explain(
    text: &str,
    error: InputError,
    is_right: &dyn Fn(&str) -> bool,
) -> InputError {
    let (line, marked) = error.excerpt();
    if line.contains('\u{FFFD}') {
        return error.with_hint(SAVE_AS_UTF8);
    }
    if let Some(hint) = fused_number(text, &error, is_right) {
        return error.with_hint(hint);
    }
    let letters = line.chars().filter(|symbol| symbol.is_alphabetic()).count();
    if !line.contains(' ') || letters == 0 {
        error
    } else if starts_comment(&line[marked.start..]) {
        error.or_hint("a comment may stand above a case or after its end, but not inside it")
    } else if error.column() == 1 && letters > 3 {
        let advice =
            "if this line is a title, start it with `# `, and give the case a line of its own";
        match error.hint() {
            Some(own) if own.contains("`# `") => error,
            own => {
                let hint = own.map_or(advice.to_owned(), |own| format!("{own}; {advice}"));
                error.with_hint(hint)
            }
        }
    } else {
        error
    }
}

/// A hint, if the input would be right with one number cut in two: a lost line break does that.
fn fused_number(text: &str, error: &InputError, is_right: &dyn Fn(&str) -> bool) -> Option<String> {
    if text.len() > MOST_REREAD_BYTES {
        return None;
    }
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let data = line.trim();
        let digits = data.split_once([' ', '\t']).map_or("", |(first, _)| first);
        let offset = line_start + line.len() - line.trim_start().len();
        let is_number = digits.len() <= 8 && digits.bytes().all(|byte| byte.is_ascii_digit());
        if offset <= error.span().start && is_number {
            for cut in 1..digits.len() {
                let mended = format!("{}\n{}", &text[..offset + cut], &text[offset + cut..]);
                if is_right(&mended) {
                    let [whole, first, rest] = [data, &data[..cut], &data[cut..]].map(quoted);
                    return Some(format!("{whole} is probably {first} and {rest}"));
                }
            }
        }
        line_start += line.len();
    }
    None
}
