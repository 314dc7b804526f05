//! Identifies the rules under which a file was stored. Checkpoints, tablebases, proofs, pattern
//! databases and output stamps all use this.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::sync::{Arc, LazyLock};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const PROGRAM_PREFIX: &str = "program ";

/// The identity of this program. A program that cannot read its own file matches no other run.
static PROGRAM: LazyLock<String> = LazyLock::new(|| {
    let digest = program_digest().unwrap_or_else(|_| RandomState::new().hash_one(0));
    format!("{PROGRAM_PREFIX}{digest:016x}")
});

fn program_digest() -> io::Result<u64> {
    // This link leads to the running program even after a rebuild has replaced its file.
    let path =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    let mut file = File::open(path)?;
    let (mut digest, mut piece) = (0, Vec::new());
    while file.by_ref().take(1 << 18).read_to_end(&mut piece)? > 0 {
        digest = xxh3_64_with_seed(&piece, digest);
        piece.clear();
    }
    Ok(digest)
}

/// The identity of some rules: the version that their author declares, or else the program itself.
#[derive(Clone, Debug, Default)]
pub struct RulesId(Option<Arc<str>>);

/// How the rules that made a stored file relate to the current ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Maker {
    SameRules,
    /// The rules may or may not have changed.
    OtherProgram,
    /// The author has declared that the rules have changed.
    OtherVersion,
}

impl RulesId {
    /// The identity of rules with this `version`. An empty version declares nothing.
    pub fn new(version: &str) -> Self {
        Self((!version.is_empty()).then(|| version.into()))
    }

    /// The identity as files record it.
    pub fn as_str(&self) -> &str {
        self.0.as_deref().unwrap_or_else(|| &PROGRAM)
    }

    /// Compares with the identity that a file has `recorded`, which may be empty.
    pub(crate) fn maker_of(&self, recorded: &str) -> Maker {
        let is_version = !recorded.is_empty() && !recorded.starts_with(PROGRAM_PREFIX);
        match self.0 {
            _ if recorded == self.as_str() => Maker::SameRules,
            Some(_) if is_version => Maker::OtherVersion,
            _ => Maker::OtherProgram,
        }
    }
}
