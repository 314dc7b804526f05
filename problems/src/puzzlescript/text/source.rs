//! Cuts the text into lines and words, and leaves the comments out.

use std::ops::Range;

/// What is wrong with a game, and the bytes of its text that show it.
pub(crate) struct Fault {
    pub(crate) span: Range<usize>,
    pub(crate) message: String,
}

pub(crate) type Parsed<T> = Result<T, Fault>;

/// A piece of the text in lower case, with its place.
#[derive(Clone)]
pub(crate) struct Word {
    pub(crate) text: String,
    pub(crate) span: Range<usize>,
}

impl Word {
    pub(crate) fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { span: self.span.clone(), message: message.into() }
    }

    /// The fault that `what` should stand here.
    pub(super) fn instead_of(&self, what: &str) -> Fault {
        self.fault(format!("expected {what}, found `{}`", self.shown()))
    }

    /// The fault that the line ends after this word, and lacks `what`.
    pub(super) fn lacks(&self, what: &str) -> Fault {
        self.fault(format!("expected {what} after `{}`", self.shown()))
    }

    /// The text for a message, which must stay short.
    pub(super) fn shown(&self) -> String {
        self.text.chars().take(40).collect()
    }

    /// The first `len` bytes, and the rest.
    pub(super) fn split_at(&self, len: usize) -> (Self, Self) {
        let ((first, rest), Range { start, end }) = (self.text.split_at(len), self.span.clone());
        // Lower case may be longer or shorter than what was written.
        let middle = if end - start == self.text.len() && self.text.is_ascii() {
            start + len
        } else {
            start
        };
        (
            Self { text: first.into(), span: start..end },
            Self { text: rest.into(), span: middle..end },
        )
    }

    pub(super) fn is_name(&self) -> bool {
        self.text.chars().all(is_name_letter)
    }
}

pub(super) fn is_name_letter(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_'
}

pub(super) fn is_space(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == '\u{FEFF}'
}

/// A line that has more than spaces and comments.
pub(super) struct Line<'t> {
    source: &'t str,
    /// The parts of it that lie outside comments, none of them blank, and trimmed.
    pieces: Vec<Range<usize>>,
    /// Whether a blank line stands between it and the line before.
    pub(super) follows_blank: bool,
    /// Its number in the file, from 1.
    pub(super) number: u32,
}

pub(super) struct Source<'t> {
    text: &'t str,
    line_break: char,
    at: usize,
    lines: u32,
    comment_depth: usize,
}

impl<'t> Source<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self {
            text,
            line_break: if text.contains('\n') { '\n' } else { '\r' },
            at: 0,
            lines: 0,
            comment_depth: 0,
        }
    }

    /// The next line. Where `begins_message` accepts what comes before a `(`, the rest is no comment.
    pub(super) fn next(&mut self, begins_message: impl Fn(&str) -> bool) -> Option<Line<'t>> {
        let mut follows_blank = false;
        loop {
            let text = self.text[self.at..].split_inclusive(self.line_break).next()?;
            let line = self.at..self.at + text.len();
            (self.at, self.lines) = (line.end, self.lines + 1);
            follows_blank |= self.comment_depth == 0 && text.chars().all(is_space);
            let pieces = self.pieces(line, &begins_message);
            if !pieces.is_empty() {
                return Some(Line { source: self.text, pieces, follows_blank, number: self.lines });
            }
        }
    }

    fn pieces(
        &mut self,
        line: Range<usize>,
        begins_message: &impl Fn(&str) -> bool,
    ) -> Vec<Range<usize>> {
        let (mut pieces, mut start) = (Vec::new(), line.start);
        let mut keep = |piece: Range<usize>| {
            let rest = self.text[piece.clone()].trim_start_matches(is_space);
            let (start, len) = (piece.end - rest.len(), rest.trim_end_matches(is_space).len());
            pieces.extend((len > 0).then_some(start..start + len));
        };
        for (offset, bracket) in self.text[line.clone()].match_indices(['(', ')']) {
            let at = line.start + offset;
            match (bracket, self.comment_depth) {
                ("(", 0) if begins_message(&self.text[start..at]) => break,
                ("(", 0) => {
                    keep(start..at);
                    self.comment_depth = 1;
                }
                ("(", _) => self.comment_depth += 1,
                // A stray bracket at the start is skipped.
                (_, 0) if self.text[start..at].chars().rev().all(is_space) => start = at + 1,
                (_, 0) => {}
                _ => (self.comment_depth, start) = (self.comment_depth - 1, at + 1),
            }
        }
        if self.comment_depth == 0 {
            keep(start..line.end);
        }
        pieces
    }
}

impl Line<'_> {
    fn word(&self, span: Range<usize>) -> Word {
        Word { text: self.source[span.clone()].to_lowercase(), span }
    }

    /// All of the line up to its first comment.
    pub(super) fn head(&self) -> Word {
        self.word(self.pieces[0].clone())
    }

    /// The symbols of the [`head`](Self::head).
    pub(super) fn symbols(&self) -> impl Iterator<Item = (char, Range<usize>)> {
        let start = self.pieces[0].start;
        self.source[self.pieces[0].clone()].char_indices().map(move |(offset, symbol)| {
            (
                symbol.to_lowercase().next().unwrap_or(symbol),
                start + offset..start + offset + symbol.len_utf8(),
            )
        })
    }

    /// Leaves out all that follows the first comment.
    pub(super) fn cut_at_comment(&mut self) -> Option<Word> {
        let rest = self.pieces.drain(1..).next()?;
        Some(self.word(rest))
    }

    /// Returns true if a comment ends on this line, before its text.
    pub(super) fn follows_comment(&self) -> bool {
        self.source[..self.pieces[0].start].trim_end_matches([' ', '\t']).ends_with(')')
    }

    /// The [`words`](Self::words) outside the rules, where a stray `)` before one is skipped.
    pub(super) fn statement(&self, marks: &[&str]) -> Vec<Word> {
        let mut words = self.words(marks);
        for word in &mut words {
            let strays = word.text.bytes().take_while(|&byte| byte == b')').count();
            *word = word.split_at(strays).1;
        }
        words.retain(|word| !word.text.is_empty());
        words
    }

    /// The words, which spaces separate. Each of the `marks` is a word of its own.
    pub(super) fn words(&self, marks: &[&str]) -> Vec<Word> {
        let mut words = Vec::new();
        for piece in &self.pieces {
            let (mut start, mut at) = (piece.start, piece.start);
            while let Some(symbol) = self.source[at..piece.end].chars().next() {
                let mark = marks.iter().find(|mark| self.source[at..piece.end].starts_with(**mark));
                let end = at + mark.map_or(symbol.len_utf8(), |mark| mark.len());
                if mark.is_some() || is_space(symbol) {
                    words.extend((start < at).then(|| self.word(start..at)));
                    words.extend(mark.map(|_| self.word(at..end)));
                    start = end;
                }
                at = end;
            }
            words.extend((start < at).then(|| self.word(start..at)));
        }
        words
    }
}
