//! The conventions by which judge systems call a validator or a checker.

use crate::status::Status;
use clap::{Command, ValueEnum};
use std::ffi::{OsStr, OsString};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Protocol {
    Testlib,
    Kattis,
}

/// The status for a failure, under the protocol that these words name. To testlib, the usual 2
/// would blame the contestant.
pub(crate) fn failure_status(words: &[OsString]) -> Status {
    let is_kattis = words.iter().any(|word| word == "kattis" || word == "--protocol=kattis");
    if is_kattis { Status::Failed } else { Status::Protocol(3) }
}

/// The flags of testlib and Kattis that take a value. They change nothing here.
const IGNORED: [&str; 9] = [
    "--testset",
    "--group",
    "--testOverviewLogFileName",
    "--testMarkupFileName",
    "--testCase",
    "--testCaseFileName",
    "float_tolerance",
    "float_absolute_tolerance",
    "float_relative_tolerance",
];

/// The judges' spellings of flags that `check` has.
const SPELLINGS: [(&str, &str); 4] = [
    ("-appes", "--appes"),
    ("-APPES", "--appes"),
    ("case_sensitive", "--case-sensitive"),
    ("space_change_sensitive", "--space-change-sensitive"),
];

/// Puts the flags of `command` before all other `words`.
///
/// A judge system may add any words, so the last argument takes whatever is left. It would take
/// our own flags too, if they came after the first such word.
pub(crate) fn own_flags_first(command: &Command, words: &[OsString]) -> Vec<OsString> {
    let (mut own, mut others) = (Vec::new(), Vec::new());
    let mut words = words.iter().peekable();
    let flag_named = |name: &str| {
        command.get_arguments().find_map(|flag| {
            let long = format!("--{}", flag.get_long()?);
            let short = flag.get_short().map(|short| format!("-{short}"));
            let most_values = flag.get_num_args().map_or(0, |range| range.max_values());
            (name == long || Some(name) == short.as_deref()).then_some((long, most_values))
        })
    };
    let is_value = |word: &&OsString| *word == "-" || !word.as_encoded_bytes().starts_with(b"-");
    while let Some(word) = words.next() {
        let text = &*word.to_string_lossy();
        let (name, value) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
        if text == "--" {
            others.extend([word].into_iter().chain(words.by_ref()).cloned());
        } else if IGNORED.contains(&name) {
            words.next_if(|_| value.is_none());
        } else if let Some((_, long)) = SPELLINGS.iter().find(|spelling| spelling.0 == text) {
            own.extend(flag_named(long).map(|_| long.into()));
        } else if let Some((long, most_values)) = flag_named(name) {
            // Each value is joined to the long flag, which can then take no other word.
            let joined = |value: &OsStr| [long.as_ref(), "=".as_ref(), value].join(OsStr::new(""));
            match value {
                Some(value) if name != long => own.push(joined(value.as_ref())),
                None if most_values > 0 && words.peek().is_some_and(is_value) => {
                    let values = std::iter::from_fn(|| words.next_if(is_value));
                    own.extend(values.take(most_values).map(|value| joined(value)));
                }
                _ => own.push(word.clone()),
            }
        } else {
            others.push(word.clone());
        }
    }
    own.into_iter().chain(others).collect()
}
