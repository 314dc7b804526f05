//! Names and counts, as messages show them.

use std::path::Path;

/// A path for people to read: on one line, and with nothing that a terminal would obey.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

pub(crate) fn printable(text: &str) -> String {
    if !text.contains(char::is_control) {
        return text.to_owned();
    }
    let escaped = |symbol: char| {
        if symbol.is_control() { symbol.escape_default().collect() } else { symbol.to_string() }
    };
    text.chars().map(escaped).collect()
}

/// "1 case", "2 cases".
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
