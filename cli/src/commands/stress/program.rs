//! Runs someone's program on one input, and leaves none of its process group behind.
//!
//! Its streams are files, not pipes: nothing can then block, whatever it reads, writes or forks.

use crate::interrupt;
use crate::status::{Failure, Result};
use process_wrap::std::{ChildWrapper, CommandWrap};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

pub(super) const MOST_OUTPUT: u64 = 16 << 20;
const LONGEST_NAP: Duration = Duration::from_millis(4);

pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
    Cancelled,
}

pub(super) struct Run {
    pub(super) ending: Ending,
    pub(super) stdout: Vec<u8>,
    pub(super) stderr: Vec<u8>,
}

/// A running program, ended with its children on drop.
struct Family(Box<dyn ChildWrapper>);

impl Drop for Family {
    fn drop(&mut self) {
        // These fail only if nothing is left to end.
        let _ = self.0.start_kill();
        let _ = self.0.wait();
    }
}

pub(super) fn run(words: &[OsString], input: &str, time: Duration) -> Result<Run> {
    try_run(words, input, time).map_err(|error| Failure::io("run", words[0].as_ref(), &error))
}

fn try_run(words: &[OsString], input: &str, time: Duration) -> io::Result<Run> {
    let (mut stdin, stdout, stderr) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);

    let (mut family, started) = (Family(command.spawn()?), Instant::now());
    let ending = loop {
        let status = family.0.try_wait()?;
        if stdout.metadata()?.len().max(stderr.metadata()?.len()) > MOST_OUTPUT {
            break Ending::Flooded;
        }
        match status {
            Some(status) => break Ending::Exited(status),
            None if interrupt::cancel().is_cancelled() => break Ending::Cancelled,
            None if started.elapsed() > time => break Ending::TimedOut,
            None => std::thread::sleep((started.elapsed() / 8).min(LONGEST_NAP)),
        }
    };
    drop(family);
    Ok(Run { ending, stdout: contents(stdout)?, stderr: contents(stderr)? })
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_OUTPUT).read_to_end(&mut bytes)?;
    Ok(bytes)
}
