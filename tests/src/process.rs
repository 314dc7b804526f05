//! Runs real processes, and reads what they cost.

use std::io::{Read, Seek};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Duration;
use wait4::Wait4;

/// A process that has ended.
#[derive(Debug)]
pub struct Finished {
    /// Its exit status, unless a signal ended it.
    pub code: Option<i32>,
    /// What it printed.
    pub stdout: String,
    /// What it printed on stderr.
    pub stderr: String,
    /// Its peak resident memory.
    pub peak_bytes: u64,
    /// Its user and system time.
    pub cpu: Duration,
}

/// Runs `command` to its end.
pub fn measure(command: &mut Command) -> Finished {
    let run = |command: &mut Command| -> std::io::Result<Finished> {
        let mut streams = [tempfile::tempfile()?, tempfile::tempfile()?];
        command
            .stdin(Stdio::null())
            .stdout(streams[0].try_clone()?)
            .stderr(streams[1].try_clone()?);
        let wait4::ResUse { status, rusage } = command.spawn()?.wait4()?;
        let [mut stdout, mut stderr] = [String::new(), String::new()];
        for (stream, text) in streams.iter_mut().zip([&mut stdout, &mut stderr]) {
            stream.rewind()?;
            stream.read_to_string(text)?;
        }
        Ok(Finished {
            code: status.code(),
            stdout,
            stderr,
            peak_bytes: rusage.maxrss,
            cpu: rusage.utime + rusage.stime,
        })
    };
    run(command).expect("the command can be run")
}

/// The text of a hosts file with ports on the loopback address that were free just now.
pub fn free_hosts(count: usize) -> String {
    let listeners: Vec<TcpListener> =
        (0..count).map(|_| TcpListener::bind("127.0.0.1:0").expect("a port is free")).collect();
    listeners
        .iter()
        .map(|listener| format!("{}\n", listener.local_addr().expect("it is bound")))
        .collect()
}
