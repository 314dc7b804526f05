//! `play`: a game at the terminal, or from a pipe.

use super::context::Context;
use super::flags::{InputFlag, LookupFlags, PickFlags};
use super::replay::{status_of_a_win, verdict};
use crate::console::{self, say};
use crate::picking::{Picked, pick_noted_case, pick_start};
use crate::pictures::terminal;
use crate::status::{Failure, Result, Status};
use crate::text::{counted, printable};
use crate::{interrupt, source, table_flag, transcript};
use clap::Args;
use gamesearch::erased::{
    Detail, ErasedProblem, PlayState, Position, Request, Solution, Step, best_move,
};
use gamesearch::plugin::Value;
use gamesearch::{Meter, Reason, Stop};
use std::cmp::Ordering;
use std::io::{self, BufRead, IsTerminal, Read};

const MOST_LISTED: usize = 60;
const LONGEST_LINE: u64 = 4096;
const HELP: &str = "Type a move or its number, or hint, undo or quit.";

/// Play at the terminal, with hints, undo and a perfect opponent
#[derive(Args)]
#[command(mut_arg("path", |path| path.help("The input; the problem's sample if absent")))]
pub(crate) struct Play {
    #[command(flatten)]
    input: InputFlag,
    /// Let the machine move first
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    pick: PickFlags,
    #[command(flatten)]
    lookup: LookupFlags,
}

impl Play {
    pub(super) fn run(&self, context: &Context<'_>) -> Result<Status> {
        let problem = &context.problem_for(self.input.named().as_slice())?;
        let setup = self.lookup.setup(problem)?;
        let pick = |text: &str| pick_noted_case(self.input.named(), text, &setup, self.pick.case);
        let Picked { case, table } = match self.input.named() {
            Some(path) if source::is_stdin(path) => {
                return Err(Failure::new(
                    "your moves come from stdin, so the input must be a file",
                ));
            }
            Some(path) => source::with_input_text(path, &setup, pick)?,
            None if problem.sample.is_empty() => {
                return Err(Failure::new(format!("name a file: {} has no `SAMPLE`", problem.name)));
            }
            None => pick(problem.sample)?,
        };
        let start = pick_start(&*case, self.pick.start)?;
        let machine_is_first = problem.two_players.then_some(self.second);
        say(HELP);
        let mut game = Match {
            problem,
            history: vec![start],
            request: Request { table, ..setup.exact_request(Detail::Moves) },
            machine_is_first,
        };
        game.play().or_else(|stop| {
            if let Some(table) = setup.table.as_ref().filter(|_| stop.reason() == Reason::Table) {
                return Err(table_flag::failure(&table.path, &stop));
            }
            console::note(format_args!("unknown: the machine cannot find a perfect move: {stop}"));
            Ok(Status::of_stop(stop.reason()))
        })
    }
}

struct Match<'a> {
    problem: &'a ErasedProblem,
    history: Vec<Box<dyn Position>>,
    request: Request<'static>,
    /// `None` for a puzzle.
    machine_is_first: Option<bool>,
}

impl Match<'_> {
    fn now(&self) -> &dyn Position {
        &*self.history[self.history.len() - 1]
    }

    fn is_machines_turn(&self, position: &dyn Position) -> bool {
        self.machine_is_first == Some(position.first_player_to_move())
    }

    /// Solves the position after this many moves.
    fn solve(&mut self, moves: usize) -> Result<Solution, Stop> {
        let outcome = self.history[moves].solve(&mut self.request).into_outcome();
        console::end_progress();
        outcome
    }

    /// The value of the current position, and a best move.
    fn advise(&mut self) -> Result<(Solution, Option<Step>), Stop> {
        let (now, request) = (&*self.history[self.history.len() - 1], &mut self.request);
        let report = Meter::run(&request.limits.clone(), |meter| {
            let solved = request.within(meter, |request| now.solve(request));
            let solution = solved.inspect_err(|stop| meter.prove(stop.known()))?;
            let step = best_move(now, &solution, request, meter)?;
            Ok((solution, step))
        });
        console::end_progress();
        report.into_outcome()
    }

    fn play(&mut self) -> Result<Status, Stop> {
        while !interrupt::cancel().is_cancelled() {
            let played = self.history.len() - 1;
            say(format_args!("\n{}\n", terminal::board(self.now())));
            match self.now().play_state() {
                PlayState::Open if self.is_machines_turn(self.now()) => {
                    let (name, next) = self.advise()?.1.ok_or(Reason::TooManyMoves)?;
                    say(format_args!("The machine plays: {name}"));
                    self.history.push(next);
                    continue;
                }
                PlayState::Open => self.show_choices(),
                PlayState::Failed => say("You have lost. Type undo or quit."),
                PlayState::Solved => {
                    let best = self.solve(0);
                    say(verdict(self.now(), played, Some(&best)));
                    if status_of_a_win(self.now(), &best) == Status::Differs {
                        return Ok(Status::Differs);
                    }
                    break;
                }
                PlayState::Over(score) => {
                    let score = if self.machine_is_first == Some(true) { -score } else { score };
                    say(match score.cmp(&0) {
                        Ordering::Greater => "You win.",
                        Ordering::Less => "The machine wins.",
                        Ordering::Equal => "The game is a draw.",
                    });
                    break;
                }
            }
            if !self.obey() {
                break;
            }
        }
        Ok(Status::Done)
    }

    fn show_choices(&mut self) {
        let is_puzzle = self.machine_is_first.is_none();
        match is_puzzle.then(|| self.solve(self.history.len() - 1)) {
            Some(Ok(Solution { value: Value::Unsolvable, .. })) if self.history.len() == 1 => {
                say("This puzzle cannot be solved.")
            }
            Some(Ok(Solution { value: Value::Unsolvable, .. })) => {
                say("The puzzle can no longer be solved. Type undo to go back.")
            }
            Some(Err(stop)) => {
                say(format_args!("Whether the puzzle can still be solved is unknown: {stop}."))
            }
            _ => {}
        }
        let Some(count) = self.now().move_count() else {
            return say("There are too many moves to list; hint shows one.");
        };
        // Where a move is a number, typing that number must mean that move.
        let numbered = !self.now().has_numeric_moves();
        for (number, name) in (1..).zip(self.now().move_names(0..MOST_LISTED)) {
            say(if numbered { format!("{number:>3}. {name}") } else { format!("     {name}") });
        }
        if count > MOST_LISTED {
            say(format_args!("     and {} more, which you can type", count - MOST_LISTED));
        }
    }

    /// Reads commands until one changes the position. Returns false if the player leaves.
    fn obey(&mut self) -> bool {
        while let Some(line) = prompt() {
            let numbered = || {
                let number =
                    line.parse::<usize>().ok().filter(|_| !self.now().has_numeric_moves())?;
                self.now().move_names(number.checked_sub(1)?..number).pop()
            };
            match line.to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" => break,
                "help" | "?" => say(HELP),
                "hint" => self.hint(),
                "undo" => match self
                    .history
                    .iter()
                    .rev()
                    .skip(1)
                    .position(|earlier| !self.is_machines_turn(&**earlier))
                {
                    Some(back) => {
                        self.history.truncate(self.history.len() - 1 - back);
                        return true;
                    }
                    None => say("There is nothing to undo."),
                },
                _ => match self.read_moves(numbered().as_deref().unwrap_or(&line)) {
                    Some(steps) => {
                        for (name, next) in steps {
                            say(format_args!("You play: {name}"));
                            self.history.push(next);
                        }
                        return true;
                    }
                    None => say(format_args!("`{}` is not a legal move. {HELP}", printable(&line))),
                },
            }
        }
        false
    }

    /// The move that `text` names, or in a puzzle several, if all are legal.
    fn read_moves(&self, text: &str) -> Option<Vec<Step>> {
        if let Some(step) = self.now().play(text) {
            return Some(vec![step]);
        }
        let mut steps: Vec<Step> = Vec::new();
        for name in transcript::split(self.problem, self.now(), text).ok()?? {
            steps.push(steps.last().map_or(self.now(), |(_, after)| &**after).play(&name)?);
        }
        Some(steps).filter(|steps| !steps.is_empty() && !self.problem.two_players)
    }

    fn hint(&mut self) {
        let (solution, step) = match self.advise() {
            Ok(advice) => advice,
            Err(stop) => return say(format_args!("No hint: {stop}.")),
        };
        let name = step.map_or(String::new(), |(name, _)| name);
        say(match (solution.value, solution.value.result()) {
            (Value::Unsolvable, _) => "No move helps: there is no solution from here.".to_owned(),
            (Value::Solved(_), _) if solution.moves.is_empty() => format!("Hint: {name}"),
            (Value::Solved(_), _) => {
                format!("Hint: {name} ({} to go)", counted(solution.moves.len(), "move"))
            }
            (_, Ordering::Greater) => format!("Hint: {name} (it wins)"),
            (_, Ordering::Equal) => format!("Hint: {name} (it holds the draw)"),
            (_, Ordering::Less) => format!("Hint: {name} (but every move loses)"),
        });
    }
}

/// The player's next line, or `None` at the end of stdin.
fn prompt() -> Option<String> {
    if io::stdin().is_terminal() {
        console::print("> ");
    }
    let mut line = Vec::new();
    io::stdin().lock().take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
    if line.is_empty()
        || gamesearch::erased::looks_binary(&line)
        || interrupt::cancel().is_cancelled()
    {
        return None;
    }
    let text = gamesearch::erased::decode(line, &Default::default());
    Some(text.map_or("help".to_owned(), |text| text.trim().to_owned()))
}
