//! `replay`: plays the moves in a file, and judges where they lead.

use super::context::Context;
use super::flags::{InputFlag, LookupFlags, PickFlags};
use crate::lists::{Layout, List, Sink};
use crate::picking::{Picked, pick_noted_case, pick_start};
use crate::pictures::terminal;
use crate::records::{self, Fields, Format};
use crate::setup::Setup;
use crate::source::{self, MOST_TEXT_BYTES};
use crate::status::{Failure, Result, Status};
use crate::text::{counted, printable};
use crate::{console, transcript};
use clap::Args;
use gamesearch::erased::{Detail, PlayState, Position, Request, Solution, TablePart};
use gamesearch::plugin::Value;
use gamesearch::{Limits, Meter, Reason, Stop};
use serde_json::json;
use std::cell::OnceCell;
use std::cmp::Ordering;
use std::path::PathBuf;
use std::time::Duration;

const MOST_LISTED: usize = 60;
/// This many moves are replayed even if looking for the answer has used up the time.
const UNCHECKED_MOVES: usize = 256;
/// What listing a line of the moves takes.
const BYTES_A_LINE: u64 = size_of::<&str>() as u64;
/// A first line may be the answer. Finding out must not hold up the replay for longer than this,
/// unless `--time-limit` allows it.
const ANSWER_TIME: Duration = Duration::from_secs(3);

/// Play the moves in a file, and name the first illegal one
#[derive(Args)]
pub(crate) struct Replay {
    #[command(flatten)]
    input: InputFlag,
    /// The moves, as --moves prints them; `-` for stdin
    #[arg(long, value_name = "FILE")]
    moves_file: PathBuf,
    #[arg(long, default_value = "judge")]
    format: Format,
    #[command(flatten)]
    pick: PickFlags,
    #[command(flatten)]
    lookup: LookupFlags,
}

impl Replay {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let input = self.input.or_stdin();
        let problem = &context.problem_for(&[input])?;
        if source::is_stdin(input) && source::is_stdin(&self.moves_file) {
            return Err(Failure::new(
                "the input and the moves cannot both come from stdin: name a file with --input",
            ));
        }
        let setup = self.lookup.setup(problem)?;
        let Picked { case, table } = source::with_input_text(input, &setup, |text| {
            pick_noted_case(Some(input), text, &setup, self.pick.case)
        })?;
        let start = pick_start(&*case, self.pick.start)?;
        let memory = &setup.allowance.memory;
        let moves = source::read_text(&self.moves_file, MOST_TEXT_BYTES, memory)?;
        source::afford(&self.moves_file, moves.lines().count() as u64 * BYTES_A_LINE, memory)?;
        let split = transcript::split(problem, &*start, &moves)?;
        let report = Meter::run(&setup.allowance.limits, |meter| {
            let replaying = Replaying {
                flags: self,
                setup: &setup,
                case: &*case,
                table,
                meter,
                solution: OnceCell::new(),
            };
            Ok(match &split {
                Some(split) => replaying.run(start, "move", &split.join("\n")),
                None => replaying.run(start, "line", &moves),
            })
        });
        Ok(report.into_outcome().unwrap_or(Status::Stopped))
    }
}

/// A replay under way. Its searches and its moves share one meter.
struct Replaying<'a> {
    flags: &'a Replay,
    setup: &'a Setup,
    case: &'a dyn Position,
    table: Option<TablePart>,
    meter: &'a Meter<'a>,
    /// The solver's answer, if telling it from the moves has called for it.
    solution: OnceCell<Solution>,
}

/// Why a replay ended before its last move.
enum Break {
    Illegal(String),
    Stopped(Reason),
}

impl Replaying<'_> {
    fn show(&self, text: impl FnOnce() -> String) {
        if self.flags.format == Format::Judge {
            console::say(text());
        }
    }

    fn solve(&self, detail: Detail, time: Option<Duration>) -> Result<Solution, Stop> {
        let solution = self.meter.delegate(|limits| {
            let limits = time.into_iter().fold(limits.clone(), Limits::time);
            self.case.solve(&mut Request {
                limits,
                table: self.table.clone(),
                ..self.setup.exact_request(detail)
            })
        })?;
        solution.cut_short.map_or(Ok(solution), |reason| Err(reason.into()))
    }

    /// How many of the first `lines` are the answer, and not moves.
    fn answer_lines(&self, start: &dyn Position, lines: &[&str]) -> usize {
        let time = self.flags.lookup.search.limits.time_limit.unwrap_or(ANSWER_TIME);
        let counted = transcript::answer_lines(self.case, start, lines, |detail| {
            self.solve(detail, Some(time))
                .inspect(|solution| _ = self.solution.set(solution.clone()))
        });
        let first = || printable(lines[0]);
        match &counted {
            Ok(0) => {}
            Ok(_) => console::note(format_args!("note: `{}` is the answer, not a move", first())),
            Err(stop) => console::note(format_args!(
                "note: `{}` is read as a move, as the answer is unknown: {stop}",
                first()
            )),
        }
        counted.unwrap_or(0)
    }

    /// Plays `lines`, each with its place in the file, and adds the name of each move to `played`.
    fn play<'t>(
        &self,
        position: &mut Box<dyn Position>,
        lines: impl Iterator<Item = ((&'t str, usize), &'t str)>,
        played: &mut Vec<String>,
    ) -> Result<(), Break> {
        self.show(|| format!("Start\n{}\n", terminal::board(&**position)));
        for ((unit, number), line) in lines {
            if played.len() >= UNCHECKED_MOVES {
                self.meter.check().map_err(Break::Stopped)?;
            }
            let Some((name, next)) = position.play(line) else {
                return Err(Break::Illegal(format!(
                    "{}, {unit} {number}: `{}` is not a legal move. {}",
                    source::name(&self.flags.moves_file),
                    printable(line),
                    legal_moves(&**position)
                )));
            };
            let player = match (self.setup.problem.two_players, position.first_player_to_move()) {
                (false, _) => "",
                (true, true) => " (first player)",
                (true, false) => " (second player)",
            };
            let count = played.len() + 1;
            self.show(|| format!("{count}. {name}{player}\n{}\n", terminal::board(&*next)));
            played.push(name);
            *position = next;
        }
        Ok(())
    }

    /// `moves` has a line for each `unit` of the file.
    fn run(&self, mut position: Box<dyn Position>, unit: &str, moves: &str) -> Status {
        let lines = (1..).zip(moves.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let texts: Vec<&str> = lines.clone().map(|(_, line)| line).collect();
        let skipped = self.answer_lines(&*position, &texts);
        let mut played = Vec::new();
        let uncounted = if unit == "move" { skipped } else { 0 };
        let lines = lines.skip(skipped).map(|(number, line)| ((unit, number - uncounted), line));
        let broken = self.play(&mut position, lines, &mut played).err();

        let implicit = position.play_state();
        let solve =
            || self.solution.get().cloned().map_or_else(|| self.solve(Detail::Value, None), Ok);
        let best = (broken.is_none() && implicit == PlayState::Solved).then(solve);
        let proved = best.iter().flatten().find(|best| best.optimal);
        let shortest = proved.map(|best| best.value == Value::Solved(position.spent()));
        console::end_progress();
        let (legal, reason, status) = match broken {
            Some(Break::Illegal(why)) => {
                console::report(&Failure::new(&why));
                (Some(false), Some(why), Status::Differs)
            }
            Some(Break::Stopped(reason)) => {
                let why = format!("{reason} after {}", counted(played.len(), "legal move"));
                console::note(format_args!("unknown: {why}"));
                (None, Some(why), Status::Stopped)
            }
            None => {
                self.show(|| verdict(&*position, played.len(), best.as_ref()));
                let is_unsolved = !self.setup.problem.two_players && implicit != PlayState::Solved;
                let status = match &best {
                    _ if is_unsolved => Status::Differs,
                    Some(best) => status_of_a_win(&*position, best),
                    None => Status::Done,
                };
                (Some(true), None, status)
            }
        };
        if self.flags.format == Format::Judge {
            return status;
        }
        let end = match implicit {
            PlayState::Open => "open",
            PlayState::Solved | PlayState::Over(1..) => "win",
            PlayState::Failed | PlayState::Over(..0) => "loss",
            PlayState::Over(0) => "draw",
        };
        let record = json!({ "legal": legal, "end": end, "shortest": shortest, "moves": null, "reason": reason });
        status.max(self.print_record(records::fields(record), List::of("moves", played)))
    }

    fn print_record(&self, record: Fields, moves: List) -> Status {
        let format = self.flags.format;
        let mut sink = Sink::new(self.meter, &|text| console::print(&std::mem::take(text)));
        sink.text = records::header(format, record.keys().map(String::as_str));
        let layout = Layout::of_moves(self.setup.problem.move_separator);
        records::write_record(format, record, &[(moves, layout)], &mut sink);
        console::print(&sink.text);
        if sink.gap.is_some() { Status::Stopped } else { Status::Done }
    }
}

fn legal_moves(position: &dyn Position) -> String {
    let names = || position.move_names(0..MOST_LISTED).join("; ");
    match position.move_count() {
        None => "There are too many legal moves to list".to_owned(),
        Some(0) => "The game is over, and there are no legal moves".to_owned(),
        Some(..=MOST_LISTED) => format!("The legal moves are: {}", names()),
        Some(count) => {
            format!("The legal moves are: {}; and {} more", names(), count - MOST_LISTED)
        }
    }
}

/// The status after moves that solve a puzzle, whose solver has given `best`.
pub(super) fn status_of_a_win(position: &dyn Position, best: &Result<Solution, Stop>) -> Status {
    match best {
        Ok(Solution { value: Value::Solved(cost), .. }) if *cost <= position.spent() => {
            Status::Done
        }
        Ok(Solution { optimal: false, .. }) => Status::Done,
        Ok(_) => Status::Differs,
        Err(stop) => Status::of_stop(stop.reason()),
    }
}

/// Where `played` moves have led. For a solved puzzle, `best` is the solver's answer.
pub(super) fn verdict(
    position: &dyn Position,
    played: usize,
    best: Option<&Result<Solution, Stop>>,
) -> String {
    let (moves, cost) = (counted(played, "move"), position.spent());
    match position.play_state() {
        PlayState::Open => format!("Not a win: after {moves} the game is not over."),
        PlayState::Failed => format!("Not a win: after {moves} the game is lost."),
        PlayState::Over(score) => match score.cmp(&0) {
            Ordering::Greater => {
                format!("The first player wins after {moves}, with the score {score}.")
            }
            Ordering::Less => {
                format!("The second player wins after {moves}, with the score {}.", -score)
            }
            Ordering::Equal => format!("The game is a draw after {moves}."),
        },
        PlayState::Solved => {
            let (price, least) = if cost == played as u64 {
                (String::new(), "shortest")
            } else {
                (format!(", costing {cost}"), "cheapest")
            };
            let judgement = match best {
                Some(Ok(Solution { value: Value::Solved(best), optimal, .. })) if *best < cost => {
                    let known = if *optimal { "the best is" } else { "one solution takes" };
                    format!("That is not the {least}: {known} {best}.")
                }
                Some(Ok(Solution { optimal: false, .. })) | None => {
                    format!("Whether that is the {least} is unknown.")
                }
                Some(Ok(best)) if best.value == Value::Solved(cost) => {
                    format!("That is the {least}.")
                }
                Some(Ok(best)) => {
                    format!(
                        "The solver says {}, so one of the plugin's hooks is wrong.",
                        best.value
                    )
                }
                Some(Err(stop)) => format!("Whether that is the {least} is unknown: {stop}."),
            };
            format!("A win in {moves}{price}. {judgement}")
        }
    }
}
