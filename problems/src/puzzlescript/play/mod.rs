//! The interpreter: plays one key press, with all the turns that follow from it.
//!
//! This file has the course of a turn. `rules` matches and rewrites, and `movement` moves the objects.

mod movement;
mod rules;

use super::level::code::{ANY_MOTION, Code, OBJECT_BITS, object_bit};
use super::program::{Commands, Motion, Quantifier};
use rules::Board;
use std::cell::Cell;

/// How a key press ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// The game waits for the next key.
    Waits,
    Won,
    /// Another turn follows. After a whole chain of turns, it means that the chain never ends.
    Again,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    Key(Motion),
    Again,
    LevelStart,
}

/// One thread's means of playing a level.
#[derive(Default)]
pub(super) struct Machine {
    /// The [id](Code::id) of the level whose constant planes it holds.
    level: u64,
    board: Board,
    /// The board before the turn, and the cells that had a player then.
    before: Vec<u64>,
    players: Vec<u64>,
    /// An earlier state of a chain of turns, to find out whether the chain repeats.
    earlier: Vec<u64>,
    saved: (Vec<u64>, u128),
}

impl Machine {
    /// Lends out this thread's machine, set up for a level.
    pub(super) fn with<T>(code: &Code, work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SPARE: Cell<Option<Box<Machine>>> = const { Cell::new(None) });
        let mut machine = SPARE.take().unwrap_or_default();
        if machine.level != code.id {
            machine.board.planes.clone_from(&code.planes);
            machine.level = code.id;
        }
        let result = work(&mut machine);
        SPARE.set(Some(machine));
        result
    }

    pub(super) fn planes(&self) -> &[u64] {
        &self.board.planes
    }

    /// Sets up the state that has the words of `base`, but for the bits that are `flipped`.
    pub(super) fn load(&mut self, base: &[u64], flipped: impl Iterator<Item = usize>) {
        let planes = &mut self.board.planes;
        planes[..base.len()].copy_from_slice(base);
        flipped.for_each(|bit| planes[bit / 64] ^= 1 << (bit % 64));
    }

    /// Remembers the state that was loaded, for each [`play`](Self::play) to start from.
    pub(super) fn save(&mut self, code: &Code) {
        let planes = self.board.planes[..code.board].chunks(code.words).enumerate();
        let filled = planes.filter(|(_, plane)| plane.iter().any(|&word| word != 0));
        self.saved.1 = filled.fold(0, |signature, (index, _)| signature | object_bit(index));
        copy(&mut self.saved.0, &self.board.planes[..code.kept]);
    }

    /// Presses a key in the state that was saved.
    pub(super) fn play(&mut self, code: &Code, key: Motion) -> Outcome {
        self.board.planes[..code.kept].copy_from_slice(&self.saved.0);
        (self.board.signature, self.board.work) = (self.saved.1, 0);
        let outcome = self.turn(code, Cause::Key(key));
        self.follow(code, outcome)
    }

    /// Returns true if the rule on this `line` acts when a key is pressed in the state that was loaded.
    pub(super) fn uses(&mut self, code: &Code, key: Motion, line: u32) -> bool {
        self.save(code);
        (self.board.watched, self.board.has_acted) = (line, false);
        self.play(code, key);
        self.board.watched = 0;
        self.board.has_acted
    }

    /// Loads the level as it is written, and runs what happens before the first key.
    pub(super) fn start(&mut self, code: &Code) -> Outcome {
        self.board.work = 0;
        self.load(&code.planes[..code.kept], std::iter::empty());
        let outcome = self.restart(code);
        self.follow(code, outcome)
    }

    /// Runs turns for as long as they ask for another. Brent's method finds a chain that repeats.
    fn follow(&mut self, code: &Code, mut outcome: Outcome) -> Outcome {
        let mut turns = 0_u64;
        while outcome == Outcome::Again {
            turns += 1;
            if turns.is_power_of_two() {
                copy(&mut self.earlier, &self.board.planes[..code.kept]);
            }
            self.board.spend(64 + code.kept as u64);
            outcome = self.turn(code, Cause::Again);
            if self.earlier == self.board.planes[..code.kept] {
                break;
            }
        }
        outcome
    }

    /// Returns to the checkpoint, or else to the level as it is written.
    fn restart(&mut self, code: &Code) -> Outcome {
        let planes = &mut self.board.planes;
        match code.kept > code.board {
            true => planes.copy_within(code.board..code.kept, 0),
            false => planes[..code.board].copy_from_slice(&code.planes[..code.board]),
        }
        self.board.signature = OBJECT_BITS;
        if code.runs_rules_at_start { self.turn(code, Cause::LevelStart) } else { Outcome::Waits }
    }

    fn turn(&mut self, code: &Code, cause: Cause) -> Outcome {
        copy(&mut self.before, &self.board.planes[..code.board]);
        let (mut banned, had_acted) = (0, self.board.has_acted);
        loop {
            self.board.commands = Commands::NONE;
            self.board.signature &= OBJECT_BITS;
            if let Cause::Key(key) = cause {
                self.press(code, key);
            }
            self.board.run_list(code, &code.rules[0], banned);
            let stuck = self.board.resolve_movements(code);
            if stuck & !banned == 0 {
                break;
            }
            (banned, self.board.has_acted) = (banned | stuck, had_acted);
            self.board.planes[..code.board].copy_from_slice(&self.before);
        }
        self.board.signature &= OBJECT_BITS;
        self.board.run_list(code, &code.rules[1], 0);
        self.end_turn(code, cause)
    }

    /// Gives every player the movement of a `key`.
    fn press(&mut self, code: &Code, key: Motion) {
        let planes = &mut self.board.planes;
        self.players.clear();
        for word in 0..code.words {
            let players = code.player.word(planes, word);
            self.players.push(players);
            for (plane, motions) in
                code.player.planes.iter().zip(&code.player_motions).take_while(|_| players != 0)
            {
                let cells = players & planes[plane + word];
                planes[motions + key as usize * code.words + word] |= cells;
                planes[motions + ANY_MOTION * code.words + word] |= cells;
            }
        }
        self.board.signature |= code.input_signatures[key as usize];
    }

    /// Carries out the commands of a turn, and tests for a win.
    fn end_turn(&mut self, code: &Code, cause: Cause) -> Outcome {
        let mut commands = self.board.commands;
        let must_move = code.requires_player_movement && matches!(cause, Cause::Key(_));
        if commands.has(Commands::CANCEL) || (must_move && self.has_only_idle_players(code)) {
            self.board.planes[..code.board].copy_from_slice(&self.before);
            return Outcome::Waits;
        }
        if commands.has(Commands::RESTART) {
            if cause != Cause::LevelStart {
                let outcome = self.restart(code);
                return if self.is_won(code) { Outcome::Won } else { outcome };
            }
            commands = Commands::NONE;
        }
        let has_changed = self.before != self.board.planes[..code.board];
        // A further turn that changes nothing counts as never played, unless it gives `win`.
        let counts = has_changed || cause != Cause::Again;
        if cause != Cause::LevelStart
            && (commands.has(Commands::WIN) || (counts && self.is_won(code)))
        {
            return Outcome::Won;
        }
        if counts && commands.has(Commands::CHECKPOINT) {
            self.board.planes.copy_within(..code.kept - code.board, code.board);
        }
        if has_changed && commands.has(Commands::AGAIN) { Outcome::Again } else { Outcome::Waits }
    }

    /// Returns true if there were players, and each of their cells still has a part of one.
    fn has_only_idle_players(&self, code: &Code) -> bool {
        let now = |word: usize| {
            code.player.planes.iter().fold(0, |any, plane| any | self.board.planes[plane + word])
        };
        self.players.iter().any(|&cells| cells != 0)
            && self.players.iter().enumerate().all(|(word, cells)| cells & !now(word) == 0)
    }

    fn is_won(&self, code: &Code) -> bool {
        !code.wins.is_empty()
            && code.wins.iter().all(|win| {
                let mut words = (0..code.words).map(|word| win.words(&self.board.planes, word));
                match win.quantifier {
                    Quantifier::All => words.all(|(subject, place)| subject & !place == 0),
                    Quantifier::Some => words.any(|(subject, place)| subject & place != 0),
                    Quantifier::No => words.all(|(subject, place)| subject & place == 0),
                }
            })
    }
}

fn copy(buffer: &mut Vec<u64>, words: &[u64]) {
    buffer.clear();
    buffer.extend_from_slice(words);
}
