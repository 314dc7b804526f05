//! An impartial game: knock down one pin or two neighbours. Whoever cannot move loses.
//! It shows what `components` and `canonical` save.

use gamesearch::{GameState, Impartial, Limits, List, Moves, Plain, Stop, grundy};

/// A bit for each standing pin.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Pins(u64);

impl GameState for Pins {
    type Rules = ();
    /// The pins that fall.
    type Move = u64;

    fn moves(&self, (): &(), out: &mut Moves<u64>) {
        out.extend((0..63).flat_map(|pin| [1 << pin, 3 << pin]).filter(|hit| self.0 & hit == *hit));
    }

    fn apply(&self, (): &(), hit: u64) -> Self {
        Self(self.0 ^ hit)
    }

    /// Where a row stands does not matter.
    fn canonical(self, (): &()) -> Self {
        Self(self.0.unbounded_shr(self.0.trailing_zeros()))
    }
}

impl Impartial for Pins {
    /// No ball reaches across a gap, so each run of pins is a game of its own.
    fn components(mut self, (): &(), out: &mut List<Self>) {
        while self.0 != 0 {
            let rest = self.0 & (self.0 + (1 << self.0.trailing_zeros()));
            out.push(Self(self.0 ^ rest));
            self.0 = rest;
        }
    }
}

fn main() -> Result<(), Stop> {
    let row = Pins((1 << 17) - 1);
    let reports = [
        ("with hooks", grundy(&(), &row, &Limits::new())),
        ("plain", grundy(&(), &Plain(row), &Limits::new())),
    ];
    for (how, report) in reports {
        let nodes = report.stats().nodes();
        println!("{how}: the value is {}, after {nodes} nodes", report.into_outcome()?.value());
    }
    Ok(())
}
