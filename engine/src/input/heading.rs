//! Classifies a line between two cases by its looks alone.

use super::Reader;
use std::ops::Range;

const COMMENT_MARKS: [&str; 5] = ["#", ";", "%", "//", "::"];
pub(super) const RULE_MARKS: [char; 5] = ['-', '=', '*', '_', '~'];
/// The words of the usual headings, such as `Level 2` and `Sample Input`.
const USUAL_WORDS: [&str; 22] = [
    "level",
    "card",
    "input",
    "case",
    "puzzle",
    "board",
    "game",
    "test",
    "sample",
    "example",
    "problem",
    "stage",
    "round",
    "map",
    "maze",
    "position",
    "challenge",
    "part",
    "instance",
    "data",
    "no",
    "number",
];
/// The keys of the usual fields, such as `Title: The Shed`.
const USUAL_KEYS: [&str; 7] =
    ["title", "author", "name", "comment", "date", "source", "collection"];

/// What a line that is not part of a case may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Text after a comment mark, such as `# 1 | Easy`.
    Comment,
    /// A comment with no text, such as `####` or `#.#`. It could as well be a row of a map.
    Marks,
    /// A rule such as `-----`.
    Rule,
    /// A heading such as `Card 2`, `Input` or `Author: unknown`.
    Usual,
    /// Any other line of words.
    Text,
}

impl Kind {
    /// The kind of a line with no spaces around it, or `None` if it can only be data.
    pub(super) fn of(line: &str) -> Option<Self> {
        if starts_comment(line) {
            return Some(if has_comment_text(line) { Self::Comment } else { Self::Marks });
        }
        if line.len() >= 3 && is_rule(line) {
            Some(Self::Rule)
        } else if line.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic()) {
            None
        } else if is_usual(line) {
            Some(Self::Usual)
        } else {
            is_prose(line).then_some(Self::Text)
        }
    }

    pub(super) fn is_comment(self) -> bool {
        matches!(self, Self::Comment | Self::Marks | Self::Rule)
    }
}

/// A line that may be skipped, or a comment that ends a line.
#[derive(Clone, Debug)]
pub(super) struct Heading {
    /// Its bytes, without the spaces around it.
    pub(super) line: Range<usize>,
    pub(super) kind: Kind,
}

impl Reader<'_> {
    /// The line of the next word, without the spaces around it. If part of that line has been read,
    /// this is the rest of it, and only if that is a comment.
    pub(super) fn next_line(&self) -> Option<Range<usize>> {
        let (text, word) = (self.source.text, self.next_span());
        let start = match self.next.line_start {
            _ if word.is_empty() => return None,
            start if start > self.at => start,
            _ if self.at == 0 || text[..self.at].ends_with('\n') => self.at,
            _ if starts_comment(&text[word.clone()]) => word.start,
            _ => return None,
        };
        let end = line_end(text, word.end);
        let line = text[start..end].trim_ascii_start();
        Some(end - line.len()..end - line.len() + line.trim_ascii_end().len())
    }

    /// The [next line](Self::next_line), if it may be skipped.
    pub(super) fn next_heading(&self) -> Option<Heading> {
        let line = self.next_line()?;
        Some(Heading { kind: Kind::of(&self.source.text[line.clone()])?, line })
    }

    /// Moves to the start of the line after `line`.
    pub(super) fn pass(&mut self, line: &Range<usize>) {
        let text = self.source.text;
        self.move_to(text.len().min(line_end(text, line.end) + 1));
        self.last = line.clone();
    }
}

/// Where the line that holds the byte `at` ends, before its line break.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    text.as_bytes()[at..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |len| at + len)
}

pub(super) fn starts_comment(text: &str) -> bool {
    COMMENT_MARKS.iter().any(|mark| text.starts_with(mark))
}

/// Where a comment begins in the line that holds the byte `from`, if one does at or after that byte.
/// It must follow data, and a space too unless it is plain words: `3;4;5` holds no comment.
pub(super) fn comment_from(text: &str, from: usize) -> Option<usize> {
    let end = line_end(text, from);
    let is_comment = |&at: &usize| {
        starts_comment(&text[at..end])
            && (text[..at].ends_with([' ', '\t'])
                || text[at..end].split_once(' ').is_some_and(|(_, rest)| {
                    rest.starts_with(char::is_alphabetic) && is_prose(rest)
                }))
    };
    // Looking at more marks than these would not be linear.
    let mut marks = (from..end).filter(|&at| b"#;%/:".contains(&text.as_bytes()[at])).take(4);
    let at = marks.find(is_comment)?;
    let before = text[..at].trim_end_matches([' ', '\t']);
    (!before.is_empty() && !before.ends_with('\n')).then_some(at)
}

/// The text of a comment, or all of any other line.
pub(super) fn without_marks(line: &str) -> &str {
    if starts_comment(line) { line.trim_start_matches(['#', ';', '%', '/', ':']) } else { line }
}

/// Returns true for a line such as `#`, `####` or `;-----`.
pub(super) fn is_border(line: &str) -> bool {
    is_rule(without_marks(line).trim_start())
}

fn is_rule(text: &str) -> bool {
    let mut symbols = text.chars();
    symbols.next().is_none_or(|mark| RULE_MARKS.contains(&mark) && symbols.all(|next| next == mark))
}

fn has_comment_text(line: &str) -> bool {
    let text = without_marks(line);
    let is_text = |symbol: char| symbol.is_alphanumeric() || !symbol.is_ascii();
    (text.starts_with([' ', '\t']) && !text.ends_with(&line[..1]) && text.contains(is_text))
        || text.starts_with(|symbol: char| symbol.is_ascii_digit())
        || is_prose(text)
}

/// The key and the value of a line such as `Author: unknown`.
pub(super) fn field(line: &str) -> Option<(&str, &str)> {
    let key_len = line.bytes().take_while(u8::is_ascii_alphabetic).count();
    Some((&line[..key_len], line[key_len..].strip_prefix(": ")?.trim_start()))
}

/// Returns true for a usual field, and for usual words with at most one number.
fn is_usual(line: &str) -> bool {
    let is_among =
        |word: &str, words: &[&str]| words.iter().any(|usual| usual.eq_ignore_ascii_case(word));
    if field(line).is_some_and(|(key, _)| is_among(key, &USUAL_KEYS)) {
        return true;
    }
    let has_digit = |word: &&str| word.bytes().any(|byte| byte.is_ascii_digit());
    line.is_ascii()
        && letter_runs(line).all(|run| is_among(run, &USUAL_WORDS))
        && line.split_ascii_whitespace().filter(has_digit).count() <= 1
}

fn letter_runs(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|symbol: char| !symbol.is_ascii_alphabetic()).filter(|run| !run.is_empty())
}

/// Returns true if `line` has no fewer words than numbers, or than jumbles of letters.
fn is_prose(line: &str) -> bool {
    let (mut words, mut numbers, mut jumbles, mut letters_over_dots) = (0, 0, 0, 0);
    for token in line.split_ascii_whitespace() {
        let (mut letters, mut has_digit) = (0, false);
        for byte in token.bytes() {
            letters += usize::from(byte.is_ascii_alphabetic());
            has_digit |= byte.is_ascii_digit();
            letters_over_dots += isize::from(byte.is_ascii_alphabetic() || !byte.is_ascii());
            letters_over_dots -= isize::from(byte == b'.');
        }
        let is_word = if letters == token.len() { is_word(token) } else { holds_word(token) };
        words += usize::from(is_word);
        jumbles += usize::from(!is_word && letters > 2);
        if has_digit {
            numbers += token.split([',', ';', '\u{FFFD}']).filter(|piece| is_number(piece)).count();
        }
    }
    words >= numbers.max(jumbles).max(1) && letters_over_dots > 0
}

fn is_number(text: &str) -> bool {
    let digits = text.trim_matches(|symbol: char| !symbol.is_ascii_alphanumeric());
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

fn holds_word(token: &str) -> bool {
    let mut long_runs = letter_runs(token).filter(|run| run.len() > 1).peekable();
    if token.len() < 30 && long_runs.peek().is_some() && long_runs.all(is_word) {
        return true;
    }
    if token.is_ascii() {
        return false;
    }
    // Other scripts have no such spelling to go by. Bytes that did not decode may be a title in a
    // legacy encoding, unless they are a few stray signs around a number.
    let (mut foreign, mut undecoded, mut digits) = (0, 0, 0);
    for symbol in token.chars() {
        match symbol {
            '0'..='9' => digits += 1,
            '\u{FFFD}' => undecoded += 1,
            // One ideograph is a word.
            '\u{3400}'..='\u{9FFF}' => foreign += 2,
            _ => foreign += usize::from(!symbol.is_ascii() && symbol.is_alphabetic()),
        }
    }
    (foreign > 1 || undecoded > digits.max(1)) && token.len() < 4 * (foreign + undecoded) + 24
}

/// Returns true if `run` looks like a word. Rows of a map are runs of letters too, but they repeat
/// letters, and mix capitals with one small letter.
fn is_word(run: &str) -> bool {
    let letters = run.as_bytes();
    let small = letters.iter().filter(|letter| letter.is_ascii_lowercase());
    let different_small = small.fold(0_u32, |set, letter| set | 1 << (letter - b'a')).count_ones();
    let has_one_case = letters[1..].iter().all(u8::is_ascii_lowercase) || different_small == 0;
    let stutters = letters.windows(3).any(|three| three[0] == three[1] && three[1] == three[2]);
    (2..=24).contains(&run.len()) && (has_one_case || different_small > 2) && !stutters
}
