use std::fmt;
use std::ops::Range;

/// How much of a long line is kept on either side of a fault, in characters.
const CONTEXT: usize = 48;

/// What is wrong with an input, and where. [`Reader`](super::Reader) makes these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Fault>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    message: String,
    hint: Option<String>,
    case: Option<usize>,
    out_of_memory: bool,
    text: Range<usize>,
    line: usize,
    column: usize,
    excerpt: String,
    marked: Range<usize>,
}

impl InputError {
    /// A fault at the bytes `span` of `text`.
    pub(crate) fn at(text: &str, span: Range<usize>, message: String) -> Self {
        let line_start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
        let before = &text[line_start..span.start];
        let rest = text[span.start..].split('\n').next().unwrap_or_default();
        let lead = before.char_indices().rev().nth(CONTEXT).map_or(before, |(at, _)| &before[at..]);
        let rest = rest.char_indices().nth(2 * CONTEXT).map_or(rest, |(at, _)| &rest[..at]);
        Self(Box::new(Fault {
            message,
            hint: None,
            case: None,
            out_of_memory: false,
            line: 1 + text.as_bytes()[..line_start].iter().filter(|&&byte| byte == b'\n').count(),
            column: 1 + before.chars().count(),
            excerpt: format!("{lead}{rest}"),
            marked: lead.len()..lead.len() + span.len().min(rest.len()),
            text: span,
        }))
    }

    /// Adds a guess at how to mend the input.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(super) fn in_case(mut self, case: usize) -> Self {
        self.0.message = format!("case {case}: {}", self.0.message);
        self.0.case = Some(case);
        self
    }

    pub(super) fn of_memory(mut self) -> Self {
        self.0.message = "the memory limit was reached while reading the input".to_owned();
        self.0.out_of_memory = true;
        self
    }

    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.0.out_of_memory
    }

    /// What was expected, and what was found.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A guess at how to mend the input.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The case that holds the fault, from 1, in a format with several.
    pub fn case(&self) -> Option<usize> {
        self.0.case
    }

    pub(crate) fn excerpt(&self) -> (&str, Range<usize>) {
        (&self.0.excerpt, self.0.marked.clone())
    }

    pub(super) fn offset(&self) -> usize {
        self.0.text.start
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line(), self.column(), self.message())?;
        self.hint().map_or(Ok(()), |hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for InputError {}

/// `text` in backticks, shortened, and with nothing that a terminal would obey.
pub(crate) fn quoted(text: &str) -> String {
    let printable = |symbol: char| if symbol.is_control() { '\u{FFFD}' } else { symbol };
    let shown: String = text.chars().take(40).map(printable).collect();
    format!("`{shown}{}`", if text.chars().nth(40).is_some() { "…" } else { "" })
}
