//! What an output file was made from, so that `--resume` can tell whether it is still the answer.
//!
//! The format is described in `docs/command.md`, and must stay readable.

use crate::setup::Setup;
use crate::status::Result;
use crate::table_flag::{self, Table};
use serde_json::{Value, json};
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

/// A stamp of format 1 names neither the rules nor the table, so its output is made again.
const FORMAT: u64 = 2;

/// All that shapes a result, apart from its input.
pub(super) struct Origin {
    /// The problem, its options, and the flags that change the output.
    pub(super) run: Value,
    rules: String,
    /// The digest of the table, if one is used.
    pub(super) table: Option<String>,
}

impl Origin {
    pub(super) fn new(setup: &Setup, run: Value) -> Result<Self> {
        let digest = |table: &Table| {
            table.in_use.digest().map_err(|stop| table_flag::failure(&table.path, &stop))
        };
        let table = setup.table.as_ref().map(digest).transpose()?;
        let rules = setup.problem.rules_id.as_str().to_owned();
        Ok(Self { run, rules, table: table.map(|digest| Digest(digest).to_string()) })
    }

    /// The stamp of an `output` that was made from an `input`.
    pub(super) fn stamp(&self, input: Digest, output: Digest) -> Value {
        let Self { run, rules, table } = self;
        let [input, output] = [input, output].map(|digest| digest.to_string());
        json!({
            "format": FORMAT,
            "run": run,
            "rules": rules,
            "table": table,
            "input": input,
            "output": output,
        })
    }
}

/// The XXH3 hash of a text. A change of date cannot fool it.
#[derive(Clone, Copy)]
pub(super) struct Digest(u128);

impl Digest {
    pub(super) fn of(text: &str) -> Self {
        Self(xxh3_128(text.as_bytes()))
    }

    pub(super) fn of_pieces<'t>(pieces: impl Iterator<Item = &'t str>) -> Self {
        let mut hasher = Xxh3::new();
        pieces.for_each(|piece| hasher.update(piece.as_bytes()));
        Self(hasher.digest128())
    }

    pub(super) fn short(self) -> u64 {
        self.0 as u64
    }

    pub(super) fn of_file(path: &Path) -> io::Result<Self> {
        let mut reader = BufReader::new(File::open(path)?);
        let mut hasher = Xxh3::new();
        while let bytes @ [_, ..] = reader.fill_buf()? {
            hasher.update(bytes);
            let len = bytes.len();
            reader.consume(len);
        }
        Ok(Self(hasher.digest128()))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}
