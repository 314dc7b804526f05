//! Snakebird: gravity, pushing, spikes, fruit and teleporters. Levels are the text files of `data/snakebird`.
use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{
    Answer, Case, Colour, OptionSpec, Picture, Problem, Query, Solvers, Square, Value,
};
use gamesearch::{GameState, List, Meter, Move, Moves, Packing, Puzzle, Reason, Report};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

type Pos = (i8, i8);
const DOWN: Pos = (0, 1);
const WAYS: [(char, Pos); 4] = [('^', (0, -1)), ('>', (1, 0)), ('V', DOWN), ('<', (-1, 0))];

fn add(a: Pos, b: Pos) -> Pos {
    (a.0 + b.0, a.1 + b.1)
}

#[derive(Default)]
pub(crate) struct Level {
    walls: HashSet<Pos>,
    spikes: HashSet<Pos>,
    portals: Vec<Pos>,
    exit: Pos,
    size: Pos,
    /// A mechanic that a solution may not use: `teleport`, `push-bird` or `push-block`.
    ban: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
enum Kind {
    Bird,
    Block,
}

/// A bird, head first, or a block. It has no cells once it has left.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Body {
    kind: Kind,
    cells: Vec<Pos>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Flock {
    bodies: Vec<Body>,
    fruit: BTreeSet<Pos>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Crawl(u8, u8);

impl Move for Crawl {}

impl fmt::Display for Crawl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "bird {} {}", self.0 + 1, ["up", "right", "down", "left"][self.1 as usize])
    }
}

impl Flock {
    fn birds(&self) -> u8 {
        self.bodies.iter().filter(|body| body.kind == Kind::Bird).count() as u8
    }

    fn at(&self, cell: Pos) -> Option<usize> {
        self.bodies.iter().position(|body| body.cells.contains(&cell))
    }

    fn solid(&self, level: &Level, cell: Pos) -> bool {
        level.walls.contains(&cell) || self.fruit.contains(&cell)
    }

    /// The whole effect of one key press, or `None` if it is blocked or fatal.
    fn step(&self, level: &Level, Crawl(bird, way): Crawl) -> Option<Flock> {
        let (bird, way) = (bird as usize, WAYS[way as usize].1);
        let to = add(*self.bodies[bird].cells.first()?, way);
        if level.walls.contains(&to)
            || level.spikes.contains(&to)
            || self.bodies[bird].cells.contains(&to)
        {
            return None;
        }
        let mut next = self.clone();
        if !next.fruit.remove(&to) {
            next.bodies[bird].cells.pop();
        }
        let mut pushed: Vec<usize> = next.at(to).into_iter().collect();
        let mut done = 0;
        while let Some(&body) = pushed.get(done) {
            if level.ban == ["push-bird", "push-block"][next.bodies[body].kind as usize] {
                return None;
            }
            for cell in next.bodies[body].cells.iter().map(|&cell| add(cell, way)) {
                match next.at(cell) {
                    _ if next.solid(level, cell) || level.spikes.contains(&cell) => return None,
                    Some(other) if other == bird => return None,
                    Some(other) if !pushed.contains(&other) => pushed.push(other),
                    _ => {}
                }
            }
            done += 1;
        }
        pushed.iter().for_each(|&body| next.shift(body, way));
        next.bodies[bird].cells.insert(0, to);
        let mut on_portals: Vec<_> = level.portals.iter().map(|&portal| self.at(portal)).collect();
        loop {
            next.leave(level, &mut on_portals)?;
            let falling = next.falling(level);
            if falling.is_empty() {
                return Some(next);
            }
            for body in falling {
                next.shift(body, DOWN);
                let Body { kind, cells } = &mut next.bodies[body];
                let drowned = cells.iter().any(|cell| cell.1 >= level.size.1);
                match kind {
                    Kind::Bird
                        if drowned || cells.iter().any(|cell| level.spikes.contains(cell)) =>
                    {
                        return None;
                    }
                    Kind::Block if drowned => cells.clear(),
                    _ => {}
                }
            }
        }
    }

    fn shift(&mut self, body: usize, by: Pos) {
        self.bodies[body].cells.iter_mut().for_each(|cell| *cell = add(*cell, by));
    }

    /// Takes birds out by the exit, and bodies through a portal that they have just touched.
    fn leave(&mut self, level: &Level, on_portals: &mut [Option<usize>]) -> Option<()> {
        for body in &mut self.bodies {
            if body.kind == Kind::Bird
                && self.fruit.is_empty()
                && body.cells.first() == Some(&level.exit)
            {
                body.cells.clear();
            }
        }
        for (side, &portal) in level.portals.iter().enumerate() {
            let Some(body) = self.at(portal).filter(|&body| on_portals[side] != Some(body)) else {
                continue;
            };
            let by = (level.portals[1 - side].0 - portal.0, level.portals[1 - side].1 - portal.1);
            let free = |cell| {
                !self.solid(level, cell) && !level.spikes.contains(&cell) && self.at(cell).is_none()
            };
            if self.bodies[body].cells.iter().all(|&cell| free(add(cell, by))) {
                (level.ban != "teleport").then_some(())?;
                self.shift(body, by);
                break;
            }
        }
        on_portals
            .iter_mut()
            .zip(&level.portals)
            .for_each(|(body, &portal)| *body = self.at(portal));
        Some(())
    }

    fn falling(&self, level: &Level) -> Vec<usize> {
        let mut loose: Vec<usize> =
            (0..self.bodies.len()).filter(|&body| !self.bodies[body].cells.is_empty()).collect();
        let rests = |body: &Body, loose: &[usize]| {
            body.cells.iter().map(|&cell| add(cell, DOWN)).any(|below| {
                self.solid(level, below)
                    || body.kind == Kind::Block && level.spikes.contains(&below)
                    || self.at(below).is_some_and(|other| !loose.contains(&other))
            })
        };
        while let Some(index) = loose.iter().position(|&body| rests(&self.bodies[body], &loose)) {
            loose.remove(index);
        }
        loose
    }

    /// Reads the rows of a map.
    fn parse(rows: &[&str]) -> Result<(Level, Flock), String> {
        let cells = rows
            .iter()
            .zip(0..)
            .flat_map(|(row, y)| row.chars().zip(0..).map(move |(c, x)| ((x, y), c)));
        let map: BTreeMap<Pos, char> = cells.filter(|&(_, c)| c != ' ').collect();
        let all = |symbols: &str| -> Vec<Pos> {
            map.keys().copied().filter(|at| symbols.contains(map[at])).collect()
        };
        let mut bodies = vec![];
        for head in all("RGBY") {
            let mut cells = vec![head];
            let behind = |at: Pos| {
                WAYS.iter()
                    .map(|&(c, w)| (c, (at.0 - w.0, at.1 - w.1)))
                    .find(|(c, p)| map.get(p) == Some(c))
            };
            while let Some((_, cell)) = behind(cells[cells.len() - 1]) {
                cells.push(cell);
            }
            bodies.push(Body { kind: Kind::Bird, cells });
        }
        let blocks = (0..10).map(|digit| all(&digit.to_string())).filter(|cells| !cells.is_empty());
        bodies.extend(blocks.map(|cells| Body { kind: Kind::Block, cells }));
        let level = Level {
            walls: all("w").into_iter().collect(),
            spikes: all("%").into_iter().collect(),
            portals: all("T"),
            exit: *all("E").first().ok_or("the level has no exit")?,
            size: map.keys().fold((0, 0), |size, at| (size.0.max(at.0 + 1), size.1.max(at.1 + 1))),
            ..Level::default()
        };
        Ok((level, Flock { bodies, fruit: all("F").into_iter().collect() }))
    }
}

impl GameState for Flock {
    type Rules = Level;
    type Move = Crawl;

    fn moves(&self, level: &Level, out: &mut Moves<Crawl>) {
        for (_, bird) in self
            .bodies
            .iter()
            .zip(0..)
            .filter(|(body, _)| body.kind == Kind::Bird && !body.cells.is_empty())
        {
            out.extend(
                (0..4).map(|way| Crawl(bird, way)).filter(|&mv| self.step(level, mv).is_some()),
            );
        }
    }

    fn apply(&self, level: &Level, mv: Crawl) -> Self {
        self.step(level, mv).unwrap_or_else(|| self.clone())
    }

    fn children(&self, level: &Level, out: &mut List<(Crawl, Self)>) {
        let moves = (0..self.birds()).flat_map(|bird| (0..4).map(move |way| Crawl(bird, way)));
        out.extend(moves.filter_map(|mv| Some((mv, self.step(level, mv)?))));
    }

    fn canonical(mut self, _: &Level) -> Self {
        self.bodies.sort();
        self
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde())
    }
}

impl Puzzle for Flock {
    fn is_goal(&self, _: &Level) -> bool {
        self.bodies.iter().all(|body| body.kind == Kind::Block || body.cells.is_empty())
    }
}

/// The search that anyone would write. It simulates each move once, and finds only the length.
fn by_hand(query: &Query<'_, Flock>) -> Report<Answer<Crawl>> {
    Meter::run(query.limits(), |_| {
        let (level, start) = (query.rules(), &query.starts()[0]);
        let (mut seen, mut layer) = (HashSet::new(), vec![start.clone()]);
        let length = (1..999).find(|_| {
            let moves =
                || (0..start.birds()).flat_map(|bird| (0..4).map(move |way| Crawl(bird, way)));
            let next =
                layer.iter().flat_map(|state| moves().filter_map(|mv| state.step(level, mv)));
            layer = next
                .map(|state| state.canonical(level))
                .filter(|state| seen.insert(state.clone()))
                .collect();
            layer.iter().any(|state| state.is_goal(level))
        });
        Ok(Answer::new(Value::Solved(length.ok_or(Reason::GaveUp)?)))
    })
}

impl Problem for Flock {
    type State = Flock;
    const NAME: &str = "snakebird";
    const OPTIONS: &[OptionSpec] = &[OptionSpec::choice(
        "ban",
        &["none", "teleport", "push-bird", "push-block"],
        "a mechanic that may not be used",
    )];

    fn read(input: &mut Reader) -> Result<Case<Flock>, InputError> {
        let lines: Vec<&str> = std::iter::from_fn(|| input.line()).collect();
        let rows: Vec<&str> =
            lines.into_iter().skip_while(|line| !line.starts_with("Level:")).skip(1).collect();
        let (mut level, flock) = Flock::parse(&rows).map_err(|error| input.error(error))?;
        level.ban = input.options().get("ban");
        Ok(Case::new(level, flock))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs().custom("by-hand", by_hand)
    }

    fn picture(level: &Level, flock: &Self) -> Option<Picture> {
        let look = |cell: Pos| {
            let ground = match cell {
                _ if level.walls.contains(&cell) => Square::WALL,
                _ if level.spikes.contains(&cell) => Square::FLOOR.label('▲'),
                _ if level.portals.contains(&cell) => Square::FLOOR.label('◎'),
                _ if flock.fruit.contains(&cell) => Square::FLOOR.disc(Colour::Orange),
                _ if cell == level.exit => Square::TARGET,
                _ => Square::FLOOR,
            };
            flock.at(cell).map_or(ground.clone(), |index| match &flock.bodies[index] {
                Body { kind: Kind::Block, .. } => ground.block(Colour::Brown).label(index + 1),
                Body { cells, .. } if cells[0] == cell => {
                    ground.disc(Colour::nth(index)).label(index + 1)
                }
                _ => ground.block(Colour::nth(index)).label(index + 1),
            })
        };
        Some(Picture::new(
            (-1..level.size.1).map(|y| (-1..=level.size.0).map(move |x| look((x, y)))),
        ))
    }
}
