//! `check`: judges someone's output, as a testlib checker or a Kattis output validator.

use super::context::Context;
use super::flags::LimitFlags;
use super::protocol::Protocol;
use crate::judging::{judge_bytes, judges_output, solve_all, usual_comparison, without_mark};
use crate::setup::Setup;
use crate::source::{self, MOST_TEXT_BYTES};
use crate::status::{Failure, Result, Status, guarded};
use crate::{console, files};
use clap::Args;
use gamesearch::Stop;
use gamesearch::erased::{self, Comparison, Detail, Durability, InputCase, Judgement, LetterCase};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// A verdict is for people to read, so it has no more notes of one kind than this.
const MOST_NOTES: usize = 1000;

/// A verdict, in the terms of each protocol.
struct Outcome {
    testlib: u8,
    kattis: u8,
    /// How its message begins.
    lead: &'static str,
    /// Its name in testlib's XML.
    name: &'static str,
}

const ACCEPTED: Outcome = Outcome { testlib: 0, kattis: 42, lead: "ok", name: "accepted" };
const WRONG: Outcome =
    Outcome { testlib: 1, kattis: 43, lead: "wrong answer: ", name: "wrong-answer" };
const NO_OUTPUT: Outcome =
    Outcome { testlib: 2, kattis: 43, lead: "wrong output format: ", name: "presentation-error" };
const FAILED: Outcome = Outcome { testlib: 3, kattis: 3, lead: "FAIL: ", name: "fail" };

impl Outcome {
    /// The report of `-appes`. It is all ASCII, so the encoding that testlib declares is true of it.
    fn as_xml(&self, message: &str) -> String {
        let escaped = |symbol: char| match symbol {
            '&' | '<' | '>' | '"' | '\u{A0}'..='\u{FFFD}' | '\u{10000}'.. => {
                format!("&#{};", u32::from(symbol))
            }
            ' '..='~' | '\n' => symbol.to_string(),
            _ => ".".to_owned(),
        };
        let text: String = message.trim().chars().map(escaped).collect();
        let declaration = r#"<?xml version="1.0" encoding="windows-1251"?>"#;
        format!("{declaration}<result outcome = \"{}\">{text}</result>\n", self.name)
    }
}

/// Judge someone's output
#[derive(Args)]
#[command(
    args_override_self = true,
    after_help = "\
testlib: INPUT OUTPUT [ANSWER [REPORT [-appes]]]; exits with 0 accepted, 1 wrong, 2 no output file, 3 failure.
kattis:  INPUT ANSWER FEEDBACK_DIR [FLAGS] < OUTPUT; exits with 42 accepted, 43 wrong.
With no answer, the problem's solver gives it."
)]
pub(crate) struct Check {
    #[arg(long, default_value = "testlib")]
    protocol: Protocol,
    input: PathBuf,
    /// testlib: the output; kattis: the answer
    second: PathBuf,
    /// testlib: the answer; kattis: the feedback directory
    #[arg(required_if_eq("protocol", "kattis"))]
    third: Option<PathBuf>,
    /// testlib: a file for the verdict; kattis: other flags, which are ignored
    #[arg(allow_hyphen_values = true)]
    rest: Vec<OsString>,
    /// Take `yes` for `YES`, which is the default under the kattis protocol
    #[arg(long)]
    ignore_case: bool,
    /// Never take `yes` for `YES`; also `case_sensitive`
    #[arg(long)]
    case_sensitive: bool,
    /// Demand the answer's spacing; also `space_change_sensitive`
    #[arg(long)]
    space_change_sensitive: bool,
    /// Write the report as testlib's XML; also `-appes`
    #[arg(long)]
    appes: bool,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Check {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let problem = &context.problem_for(&[&self.input])?;
        let setup = Setup::new(problem, None, false, false, self.limits.allowance())?;
        let (second, third) = (self.second.as_path(), self.third.as_deref());
        let (output, answer, report) = match self.protocol {
            Protocol::Testlib => (second, third, self.rest.first().map(PathBuf::from)),
            Protocol::Kattis => {
                (Path::new("-"), Some(second), third.map(|folder| folder.join("judgemessage.txt")))
            }
        };
        if let Some(flag) = self.rest.first().filter(|word| {
            self.protocol == Protocol::Testlib && word.as_encoded_bytes().starts_with(b"-")
        }) {
            return Err(Failure::new(format!(
                "expected a file for the report, found `{}`",
                flag.display()
            )));
        }
        files::refuse_overwriting(
            &report,
            [self.input.as_path(), output].into_iter().chain(answer),
        )?;

        report.iter().try_for_each(|report| files::ensure_writable(report))?;

        let mut notes = String::new();
        let (outcome, why) = if output.exists() || source::is_stdin(output) {
            match self.judge_files(&setup, output, answer, &mut notes) {
                Ok(Judgement::Accepted) => (&ACCEPTED, String::new()),
                Ok(Judgement::Wrong(why)) => (&WRONG, why),
                Ok(Judgement::JuryFailed(why)) => (&FAILED, why),
                Err(failure) => (&FAILED, failure.to_string()),
            }
        } else {
            (&NO_OUTPUT, format!("there is no file {}", source::name(output)))
        };
        console::end_progress();
        let message = format!("{}{why}\n{notes}", outcome.lead);
        console::print_aside(&message);
        let is_testlib = self.protocol == Protocol::Testlib;
        if let Some(report) = report {
            let text = if self.appes && is_testlib {
                outcome.as_xml(&format!("{why}\n{notes}"))
            } else {
                message
            };
            files::write_text(&report, Durability::Crash, [&*text])?;
        }
        Ok(Status::Protocol(if is_testlib { outcome.testlib } else { outcome.kattis }))
    }
}

impl Check {
    fn comparison(&self, setup: &Setup) -> Comparison {
        let case =
            match (self.case_sensitive, self.ignore_case || self.protocol == Protocol::Kattis) {
                (true, _) => LetterCase::Minded,
                (false, true) => LetterCase::Ignored,
                (false, false) => usual_comparison(setup).case,
            };
        Comparison { case, minds_spacing: self.space_change_sensitive }
    }

    /// Judges `output`, and adds to `notes` whatever was skipped or doubted in the input.
    fn judge_files(
        &self,
        setup: &Setup,
        output: &Path,
        answer: Option<&Path>,
        notes: &mut String,
    ) -> Result<Judgement> {
        let name = source::name(&self.input);
        let cases = source::load(&self.input, setup)?;
        notes.extend(source::all_notes(&name, &cases).take(MOST_NOTES));
        let mut answers = answer.map_or(Ok(Vec::new()), |file| self.read_answers(file, setup))?;
        if answers.is_empty() {
            answers.push(solve(&name, &cases, setup, notes)?);
        }
        let mut bytes = match source::read_bytes(output, MOST_TEXT_BYTES, &setup.allowance.memory) {
            Err(stop @ Failure::Stopped(..)) => return Err(stop),
            Err(junk) => return Ok(Judgement::Wrong(junk.to_string())),
            Ok(bytes) => bytes,
        };
        if self.protocol == Protocol::Kattis && !self.space_change_sensitive {
            // Unlike testlib, Kattis's default validator takes these two for blanks as well.
            bytes
                .iter_mut()
                .filter(|byte| matches!(byte, b'\x0B' | b'\x0C'))
                .for_each(|byte| *byte = b' ');
        }
        let bytes = if self.protocol == Protocol::Testlib { without_mark(&bytes) } else { &bytes };
        let mut judgement = Judgement::Accepted;
        for answer in &answers {
            let judged = guarded(&name, || {
                judge_bytes(setup, &cases, bytes, answer, self.comparison(setup))
            })?;
            judgement = judged.map_err(|reason| Failure::Stopped(source::name(output), reason))?;
            if judgement == Judgement::Accepted {
                break;
            }
        }
        Ok(judgement)
    }

    /// The texts that an answer file may stand for: as it is, and made plain as an input is, since
    /// a setter's editor may have had a hand in it. A blank file stands for none.
    fn read_answers(&self, file: &Path, setup: &Setup) -> Result<Vec<String>> {
        let memory = &setup.allowance.memory;
        let bytes = source::read_bytes(file, MOST_TEXT_BYTES, memory)?;
        source::afford(file, bytes.len() as u64, memory)?;
        let exact = str::from_utf8(without_mark(&bytes)).ok().map(str::to_owned);
        let plain = erased::decode(bytes, memory)
            .map_err(|error| Failure::input(&source::name(file), error))?;
        Ok(match exact {
            _ if plain.trim().is_empty() => Vec::new(),
            Some(exact) if exact == plain || self.space_change_sensitive => vec![exact],
            exact => exact.into_iter().chain([plain]).collect(),
        })
    }
}

/// The output of the problem's solver. Where the input states another answer, `notes` says so.
fn solve(name: &str, cases: &[InputCase], setup: &Setup, notes: &mut String) -> Result<String> {
    let request = &mut setup.exact_request(Detail::Value);
    let solved = guarded(name, || solve_all(cases, request, &setup.allowance.memory))?;
    let solutions =
        solved.map_err(|stop: Stop| Failure::new(format!("the answer is unknown: {stop}")))?;
    let dissents = solutions.iter().enumerate().filter_map(|(index, solution)| {
        Some(format!(
            "note: {}: {}\n",
            source::name_case(name, cases, index),
            solution.dissent.as_ref()?
        ))
    });
    notes.extend(dissents.take(MOST_NOTES));
    Ok(judges_output(&solutions))
}
