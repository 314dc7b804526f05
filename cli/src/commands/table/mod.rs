//! `table`: the subcommands for the files that hold tablebases and proofs.
//!
//! `build` makes a file, `verify` checks it, `info` describes it, and `dump` lists its states.
//! `claims` prints its answers.

mod build;
mod claims;
mod dump;
mod info;
mod verify;

use super::context::Context;
use crate::status::{Result, Status};
use clap::Args;

/// Solve every state once and keep it; check a table or proof
#[derive(Args)]
pub(crate) struct Table {
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    Build(build::Build),
    Verify(verify::Verify),
    Info(info::Info),
    Dump(dump::Dump),
}

impl Table {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        match &self.job {
            Job::Build(build) => build.run(context),
            Job::Verify(verify) => verify.run(context),
            Job::Info(info) => info.run(),
            Job::Dump(dump) => dump.run(context),
        }
    }
}
