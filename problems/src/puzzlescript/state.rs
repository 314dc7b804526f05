//! A state of a level, and the level itself.
//!
//! A state lists the bits in which its planes differ from those at the first key press. So it is
//! small however large the level is, and the start is the same empty list in every level.

use super::level::code::{Code, cells_of};
use super::level::compile;
use super::play::{Machine, Outcome};
use super::program::{Map, Motion, Program};
use smallvec::SmallVec;
use std::sync::{Arc, OnceLock};

/// The rules of one case.
pub struct Level {
    pub(super) program: Arc<Program>,
    map: Map,
    /// It is compiled on first use, so that reading a large game is quick.
    ready: OnceLock<Ready>,
}

pub(super) struct Ready {
    pub(super) code: Code,
    /// The words of the start, and how the turns before the first key have ended.
    base: Vec<u64>,
    pub(super) opening: Outcome,
}

/// The objects of a level between two key presses.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// The gaps between the bits that differ, in LEB128.
    gaps: SmallVec<[u8; 32]>,
    /// A win belongs to the move that led here, and not to the board.
    pub(super) has_won: bool,
}

impl Level {
    pub(super) fn new(program: Arc<Program>, map: Map) -> Self {
        Self { program, map, ready: OnceLock::new() }
    }

    #[inline]
    pub(super) fn ready(&self) -> &Ready {
        self.ready.get_or_init(|| {
            let code = compile(&self.program, &self.map);
            let (opening, base) = Machine::with(&code, |machine| {
                (machine.start(&code), machine.planes()[..code.kept].to_vec())
            });
            Ready { code, base, opening }
        })
    }

    /// The keys that the player may press.
    pub(super) fn keys(&self) -> &'static [Motion] {
        &Motion::ALL[..if self.program.settings.has_no_action { 4 } else { 5 }]
    }

    /// Runs `work` on a machine that holds `state`.
    pub(super) fn with_state<T>(
        &self,
        state: &State,
        work: impl FnOnce(&mut Machine, &Ready) -> T,
    ) -> T {
        let ready = self.ready();
        Machine::with(&ready.code, |machine| {
            machine.load(&ready.base, state.bits());
            work(machine, ready)
        })
    }

    /// Presses each of some `keys` in `state`, and passes on the state that follows. The flag is
    /// false if the turns after that key never end.
    pub(super) fn press(
        &self,
        state: &State,
        keys: &[Motion],
        take: &mut dyn FnMut(Motion, State, bool),
    ) {
        self.with_state(state, |machine, Ready { code, base, .. }| {
            machine.save(code);
            for &key in keys {
                let outcome = machine.play(code, key);
                let changes = base.iter().zip(machine.planes()).map(|(old, new)| old ^ new);
                take(key, State::of(changes, outcome == Outcome::Won), outcome != Outcome::Again);
            }
        });
    }
}

impl State {
    /// The state whose words differ from those of the start by these `changes`.
    #[inline]
    fn of(changes: impl Iterator<Item = u64>, has_won: bool) -> Self {
        let (mut gaps, mut last) = (SmallVec::new(), 0);
        for (index, word) in changes.enumerate() {
            for bit in cells_of(index, word) {
                let mut gap = bit - std::mem::replace(&mut last, bit);
                while gap >= 0x80 {
                    gaps.push(gap as u8 | 0x80);
                    gap >>= 7;
                }
                gaps.push(gap as u8);
            }
        }
        Self { gaps, has_won }
    }

    /// Each bit that differs, with the number of bytes that list it and those before.
    #[inline]
    fn entries(&self) -> impl Iterator<Item = (usize, usize)> {
        let (mut bit, mut shift) = (0, 0);
        self.gaps.iter().zip(1..).filter_map(move |(&byte, len)| {
            bit += usize::from(byte & 0x7F) << shift;
            shift = if byte < 0x80 { 0 } else { shift + 7 };
            (byte < 0x80).then_some((bit, len))
        })
    }

    #[inline]
    fn bits(&self) -> impl Iterator<Item = usize> {
        self.entries().map(|(bit, _)| bit)
    }

    /// The state with its decoration as it was at the start.
    pub(super) fn undecorated(mut self, code: &Code) -> Self {
        if code.essential < code.board {
            let kept = self.entries().take_while(|&(bit, _)| bit < 64 * code.essential).last();
            self.gaps.truncate(kept.map_or(0, |(_, len)| len));
        }
        self
    }

    /// Appends a byte for the win, and a bit for each cell of each plane that says whether it differs.
    pub(super) fn pack(&self, level: &Level, bytes: &mut Vec<u8>) {
        let (code, start) = (&level.ready().code, bytes.len() + 1);
        let (cells, plane_bits) = (code.width * code.height, 64 * code.words);
        bytes.push(self.has_won.into());
        bytes.resize(start + (code.kept / code.words * cells).div_ceil(8), 0);
        for bit in self.bits().map(|bit| bit - bit / plane_bits * (plane_bits - cells)) {
            bytes[start + bit / 8] |= 1 << (bit % 8);
        }
    }

    pub(super) fn unpack(bytes: &[u8], level: &Level) -> Option<Self> {
        let (code, (&has_won, bytes)) = (&level.ready().code, bytes.split_first()?);
        let (cells, mut changes) = (code.width * code.height, vec![0; code.kept]);
        if has_won > 1 || bytes.len() != (code.kept / code.words * cells).div_ceil(8) {
            return None;
        }
        for (index, &byte) in bytes.iter().enumerate() {
            for bit in cells_of(0, byte.into()).map(|bit| 8 * index + bit) {
                *changes.get_mut(bit / cells * code.words + bit % cells / 64)? |=
                    1 << (bit % cells % 64);
            }
        }
        Some(Self::of(changes.into_iter(), has_won == 1))
    }
}
