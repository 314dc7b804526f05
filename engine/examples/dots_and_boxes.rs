//! A scored game: Dots and Boxes. Whoever draws the fourth side of a box takes it, and moves again.

use gamesearch::{GameState, Limits, Moves, Stop, TwoPlayer, minimax};

/// The sides of each box, as a set of lines.
struct Paper(Vec<u32>);

impl Paper {
    fn new(rows: u32, columns: u32) -> Self {
        let sides = |index: u32| {
            let left = (rows + 1) * columns + index + index / columns;
            1 << index | 1 << (index + columns) | 3 << left
        };
        Self((0..rows * columns).map(sides).collect())
    }

    fn closed(&self, lines: u32) -> i32 {
        self.0.iter().filter(|&&sides| lines & sides == sides).count() as i32
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Boxes {
    lines: u32,
    /// How many boxes the player to move is ahead.
    lead: i32,
}

impl GameState for Boxes {
    type Rules = Paper;
    type Move = u32;

    fn moves(&self, paper: &Paper, out: &mut Moves<u32>) {
        let free = paper.0.iter().fold(0, |all, sides| all | sides) & !self.lines;
        out.extend((0..32).filter(|line| free >> line & 1 == 1));
    }

    fn apply(&self, paper: &Paper, line: u32) -> Self {
        let lines = self.lines | 1 << line;
        let taken = paper.closed(lines) - paper.closed(self.lines);
        Self { lines, lead: if taken > 0 { self.lead + taken } else { -self.lead } }
    }
}

impl TwoPlayer for Boxes {
    fn final_score(&self, _: &Paper) -> i32 {
        self.lead
    }

    fn moves_again(&self, paper: &Paper, line: u32) -> bool {
        paper.closed(self.lines | 1 << line) > paper.closed(self.lines)
    }

    fn score_bounds(&self, paper: &Paper) -> (i32, i32) {
        let open = paper.0.len() as i32 - paper.closed(self.lines);
        (self.lead - open, self.lead + open)
    }
}

fn main() -> Result<(), Stop> {
    for (rows, columns) in [(2, 2), (2, 3)] {
        let start = Boxes { lines: 0, lead: 0 };
        let verdict = minimax(&Paper::new(rows, columns), &start, &Limits::new()).into_outcome()?;
        println!(
            "{rows} by {columns}: the first player ends {:+}, by {:?}",
            verdict.score(),
            verdict.line()
        );
    }
    Ok(())
}
