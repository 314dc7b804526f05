//! The subcommands, each in a file or folder with its own flags.
//!
//! `solve` runs if none is named. `flags` and `cluster` have the flags that several share, and
//! `context` has what all are given. `proofs` serves `solve`, `exploring` serves `explore`,
//! `auditing` serves `audit`, and `sieve` serves `generate`. `demands` has the checks of the last
//! two, and `protocol` serves `check` and `validate`.

mod audit;
mod auditing;
mod catalog;
mod check;
mod cluster;
mod context;
mod demands;
mod explore;
mod exploring;
mod flags;
mod generate;
mod play;
mod proofs;
pub(crate) mod protocol;
mod replay;
mod sequence;
mod sieve;
mod solve;
mod stress;
mod table;
mod validate;

pub(crate) use context::Context;

use crate::status::{Result, Status};
use clap::{Args, Subcommand};

/// The whole command line, but for the flags that choose a problem and set its options.
#[derive(Args)]
pub(crate) struct Commands {
    #[command(subcommand)]
    named: Option<Named>,
    #[command(flatten)]
    solve: solve::Solve,
}

/// The subcommands, in the order of the help. The doc comment of each struct is its help.
#[derive(Subcommand)]
enum Named {
    List(catalog::List),
    Describe(catalog::Describe),
    Audit(audit::Audit),
    Explore(explore::Explore),
    Replay(replay::Replay),
    Play(play::Play),
    Table(table::Table),
    Sequence(sequence::Sequence),
    Generate(generate::Generate),
    Validate(validate::Validate),
    Check(check::Check),
    Stress(stress::Stress),
    Completions(catalog::Completions),
}

impl Commands {
    /// Runs the subcommand that was named, or else solves.
    pub(crate) fn run(&self, context: &Context<'_>) -> Result<Status> {
        match &self.named {
            None => self.solve.run(context),
            Some(Named::List(flags)) => flags.run(context),
            Some(Named::Describe(flags)) => flags.run(context),
            Some(Named::Audit(flags)) => flags.run(context),
            Some(Named::Explore(flags)) => flags.run(context),
            Some(Named::Replay(flags)) => flags.run(context),
            Some(Named::Play(flags)) => flags.run(context),
            Some(Named::Table(flags)) => flags.run(context),
            Some(Named::Sequence(flags)) => flags.run(context),
            Some(Named::Generate(flags)) => flags.run(context),
            Some(Named::Validate(flags)) => flags.run(context),
            Some(Named::Check(flags)) => flags.run(context),
            Some(Named::Stress(flags)) => flags.run(context),
            Some(Named::Completions(flags)) => flags.run(context),
        }
    }
}
