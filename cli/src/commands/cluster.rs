//! `--hosts` and `--process`: this process's link to the others of a search.

use crate::batch::{Batch, Entry};
use crate::setup::Setup;
use crate::status::{Failure, Result};
use crate::units::duration;
use crate::{interrupt, source};
use clap::Args;
use gamesearch::Limits;
use gamesearch::erased::{Link, Mode};
use std::path::PathBuf;
use std::time::Duration;

const MOST_HOSTS_BYTES: u64 = 1 << 20;

#[derive(Args)]
pub(super) struct ClusterFlags {
    /// Spread each search over the host:port lines of FILE, on a trusted network. It needs a
    /// build with the `cluster` feature
    #[arg(long, value_name = "FILE", requires = "process", conflicts_with_all = ["output_dir", "shard"], help_heading = "Several machines")]
    pub(super) hosts: Option<PathBuf>,
    /// This process's line in that file, from 0; process 0 prints the result
    #[arg(long, value_name = "K", requires = "hosts", help_heading = "Several machines")]
    process: Option<usize>,
    /// How long to wait for the other processes
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = duration, help_heading = "Several machines")]
    join_timeout: Duration,
}

impl ClusterFlags {
    pub(super) fn is_first_process(&self) -> bool {
        self.process.unwrap_or(0) == 0
    }

    /// With `--hosts`, the setup with the problem's solvers for a cluster. The solver stays if it
    /// is one of those.
    pub(super) fn adapt(&self, setup: Setup) -> Result<Setup> {
        if self.hosts.is_none() {
            return Ok(setup);
        }
        if !Link::IS_BUILT {
            return Err(Failure::new(
                "this build cannot use --hosts: install gamesearch-cli with `--features cluster`",
            ));
        }
        let Some(problem) = setup.problem.in_mode(Mode::Cluster).filter(|_| !setup.misere) else {
            let name = setup.problem.name;
            return Err(Failure::new(format!(
                "--hosts needs a puzzle with `Solvers::packed`, or with `Encode` and `Solvers::cluster`, \
                which {name} is not"
            )));
        };
        let kept = problem.solvers.iter().find(|solver| solver.name == setup.solver);
        Ok(Setup { solver: kept.unwrap_or(&problem.solvers[0]).name, problem, ..setup })
    }

    /// With `--hosts`, waits for the other processes, and makes sure that they run the same
    /// `subcommand` on the same inputs.
    pub(super) fn join(&self, subcommand: &str, batch: &Batch<'_>) -> Result<Option<Link>> {
        let Some(file) = &self.hosts else { return Ok(None) };
        let setup = batch.setup;
        let list = source::read_text(file, MOST_HOSTS_BYTES, &setup.allowance.memory)?;
        let hosts = read_hosts(&source::name(file), &list)?;
        // A process with an unreadable input joins too, so that the others learn why it leaves.
        let text = |entry: &Entry| {
            source::with_input_text(&entry.path, setup, |text| Ok(text.trim_end().to_owned())).ok()
        };
        let inputs = format!("{:?}", batch.entries.iter().map(text).collect::<Vec<_>>());
        let facts = [
            ("problem", setup.problem.name),
            ("rules version or program", setup.problem.rules_id.as_str()),
            ("subcommand", subcommand),
            ("choice of --plain", &setup.plain.to_string()),
            ("choice of options", &format!("{:?}", setup.problem.options)),
            ("choice of cases", &batch.settings.cases.to_string()),
            ("input", &inputs),
        ];
        let limits = Limits::new().time(self.join_timeout).cancel_on(interrupt::cancel().clone());
        let link = Link::join(&hosts, self.process.unwrap_or(0), &facts, &limits);
        link.map(Some).map_err(Failure::new)
    }
}

fn read_hosts(name: &str, text: &str) -> Result<Vec<String>> {
    let has_port = |(name, port): (&str, &str)| {
        !name.is_empty() && port.parse::<u16>().is_ok_and(|port| port > 0)
    };
    let mut hosts = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let host = line.split('#').next().unwrap_or_default().trim().to_owned();
        let refusal = |wanted: &str| {
            Failure::new(format!("{name}: line {number}: expected {wanted}, found `{host}`"))
        };
        if host.is_empty() {
            continue;
        }
        if !host.rsplit_once(':').is_some_and(has_port) {
            return Err(refusal("host:port"));
        }
        if hosts.contains(&host) {
            return Err(refusal("each address once"));
        }
        hosts.push(host);
    }
    Ok(hosts)
}
