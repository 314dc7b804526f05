//! The real binary, as people and scripts use it.

mod audit;
mod batches;
mod cluster;
#[cfg(target_os = "linux")]
mod containers;
mod designing;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod limits;
mod outputs;
mod outside;
mod protocols;
mod puzzlescript;
mod reading;
mod setters;
#[cfg(target_os = "linux")]
mod signals;
mod solving;
#[cfg(target_os = "linux")]
mod stored;
mod stress;
mod tables;
mod viewing;
#[cfg(target_os = "linux")]
mod work;

use crate::solve_program;
use std::path::{Path, PathBuf};
use std::process::Command;

const MARINE: &str = "zZ000\n11110\n00M10\n01110\n00000\n15 15\n";
/// No solver without tables finishes this one.
const HARD_TILES: &str = "4 4  0 12 9 13  15 11 10 14  3 7 2 5  4 8 6 1\n";
const EASY_TILES: &str = "2 2  1 2  0 3\n";

/// A scratch folder that commands run in.
struct Desk(tempfile::TempDir);

#[derive(Debug)]
struct Ran {
    /// The exit status, or minus the signal that ended the process.
    code: i32,
    out: String,
    err: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&output.status);
        #[cfg(not(unix))]
        let signal = None::<i32>;
        let code = output.status.code().unwrap_or_else(|| -signal.unwrap());
        Self { code, out: text(&output.stdout), err: text(&output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self:?}");
        self
    }

    #[track_caller]
    fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in {self:?}");
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in {self:?}");
        self
    }

    fn records(&self) -> Vec<serde_json::Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `words` are split at spaces. The word `FAULTY` makes the faulty plugin the problem.
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(solve_program());
        command.current_dir(self.0.path()).args(words.split(' ').filter(|&word| word != "FAULTY"));
        command.envs(words.contains("FAULTY").then_some(("WITH_FAULTY_PLUGIN", "1")));
        command
    }

    /// A shell that runs `script`, in which `solve` is the command.
    #[cfg(unix)]
    fn shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        let script = format!("solve() {{ exec \"$0\" \"$@\"; }}; {script}");
        command.current_dir(self.0.path()).args(["-c", &script]).arg(solve_program());
        command
    }

    fn run(&self, words: &str) -> Ran {
        self.pipe("", words)
    }

    fn pipe(&self, stdin: impl Into<Vec<u8>>, words: &str) -> Ran {
        finish(self.command(words), stdin)
    }
}

fn finish(command: Command, stdin: impl Into<Vec<u8>>) -> Ran {
    let output = assert_cmd::Command::from_std(command)
        .write_stdin(stdin)
        .timeout(std::time::Duration::from_secs(120))
        .output()
        .unwrap();
    output.into()
}

#[cfg(target_os = "linux")]
fn start(mut command: Command) -> std::process::Child {
    use std::process::Stdio;
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Sends the signal with this name.
#[cfg(target_os = "linux")]
fn signal(child: &std::process::Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[cfg(target_os = "linux")]
fn has_ended(pid: &str) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
    status.map_or(true, |status| status.contains(") Z"))
}

/// Waits for something that is sure to happen.
#[cfg(target_os = "linux")]
#[track_caller]
fn wait_until(mut happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never happened");
}
