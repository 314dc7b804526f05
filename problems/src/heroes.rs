//! A hero's spells against a pack of monsters (NEERC 2002; POJ 2178, Timus 1240).
//!
//! More health dominates less, and the strongest lightning bounds the turns that remain.

use crate::text::{scaled, spaced};
use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{Answer, Case, Claim, Colour, Picture, Problem, Solvers, Square, Value};
use gamesearch::{
    Fitness, GameState, Limits, Move, Moves, Packing, Puzzle, Random, UNREACHABLE, bfs,
};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spell {
    Lightning,
    Teleport(u16),
    Heal,
}

impl Move for Spell {}

/// The judge's notation.
impl fmt::Display for Spell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lightning => f.pad("L"),
            Self::Teleport(square) => write!(f, "T {square}"),
            Self::Heal => f.pad("H"),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Field {
    full_health: u16,
    full_mana: u16,
    monster_health: u16,
    monsters: u16,
    speed: u16,
    healing: u16,
    /// The damage of lightning on each square.
    lightning: Vec<u16>,
    strongest: u16,
}

impl Field {
    fn start(&self) -> Battle {
        let (pack, square) = (self.monster_health * self.monsters, self.lightning.len() as u16);
        Battle { health: self.full_health, mana: self.full_mana, pack, square }
    }

    fn shortest_win(&self) -> Option<u64> {
        Some(bfs(self, &[self.start()], &Limits::new().threads(1)).into_outcome().ok()??.cost())
    }
}

/// A battle between turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Battle {
    health: u16,
    mana: u16,
    pack: u16,
    square: u16,
}

impl GameState for Battle {
    type Rules = Field;
    type Move = Spell;

    fn moves(&self, field: &Field, out: &mut Moves<Spell>) {
        if self.health > 0 && self.mana > 0 && self.pack > 0 {
            out.push(Spell::Lightning);
            out.extend((1..=field.lightning.len() as u16).map(Spell::Teleport));
            out.push(Spell::Heal);
        }
    }

    fn apply(&self, field: &Field, spell: Spell) -> Self {
        let mut next = Self { mana: self.mana - 1, ..*self };
        match spell {
            Spell::Lightning => {
                next.pack = self.pack.saturating_sub(field.lightning[usize::from(self.square - 1)])
            }
            Spell::Teleport(square) => next.square = square,
            Spell::Heal => next.health = field.full_health.min(self.health + field.healing),
        }
        if next.pack > 0 {
            next.square -= field.speed.min(next.square - 1);
            if next.square == 1 {
                next.health = next.health.saturating_sub(next.pack.div_ceil(field.monster_health));
            }
        }
        next
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde().only_on_disk())
    }
}

impl Puzzle for Battle {
    fn is_goal(&self, _: &Field) -> bool {
        self.pack == 0
    }

    fn horizon(field: &Field) -> Option<u32> {
        Some(field.full_mana.into())
    }

    fn lower_bound(&self, field: &Field) -> u32 {
        let turns = self.pack.div_ceil(field.strongest);
        if self.health == 0 || turns > self.mana { UNREACHABLE } else { turns.into() }
    }

    fn dominance(&self, _: &Field) -> Option<(Self, u32)> {
        Some((Self { health: 0, ..*self }, self.health.into()))
    }
}

impl Fitness for Battle {
    /// Damage dealt counts most; between equals, the mana and then the health that is left.
    fn fitness(&self, field: &Field) -> i64 {
        let health = i64::from(self.health) * 16 / i64::from(field.full_health);
        i64::from(self.mana) * 32 + health - i64::from(self.pack) * 1024
    }
}

impl Problem for Battle {
    type State = Self;
    const NAME: &str = "heroes";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("about/heroes.txt");
    const SAMPLE: &str = include_str!("../samples/heroes.in");

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let squares = input.number("the number of squares N", 1..=input.cap(10, 250))?;
        let full_health = input.number("the hero's health HPH", 2..=input.cap(100, 30_000))?;
        let full_mana = input.number("the hero's mana MPH", 1..=input.cap(50, 30_000))?;
        let monster_health = input.number("a monster's health HPM", 1..=input.cap(10, 250))?;
        let monsters = input.number("the number of monsters NM", 1..=input.cap(10, 250))?;
        let speed = input.number("the pack's speed V", 1..=squares)?;
        let healing = input.number("the healing dH", 1..=full_health - 1)?;
        input.end_line()?;
        let damage = |square| {
            input.number(format_args!("the lightning L{square}"), 1..=input.cap(10, 30_000))
        };
        let lightning: Vec<u16> = (1..=squares).map(damage).collect::<Result<_, _>>()?;
        input.end_line()?;
        let strongest = lightning.iter().copied().max().unwrap_or(1);
        let field = Field {
            full_health,
            full_mana,
            monster_health,
            monsters,
            speed,
            healing,
            lightning,
            strongest,
        };
        let start = field.start();
        Ok(Case::new(field, start))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs().iddfs().evolve().compare_rules()
    }

    fn answer(_: &Field, _: &Self, answer: &Answer<Spell>) -> String {
        let verdict = if answer.value() == Value::Unsolvable { "DEFEATED" } else { "VICTORIOUS" };
        answer.moves().iter().fold(verdict.to_owned(), |text, spell| text + &format!("\n{spell}"))
    }

    fn draw(field: &Field, battle: &Self) -> String {
        let squares = (1..).zip(&field.lightning).map(|(square, damage)| {
            if square == battle.square { format!("[{damage}]") } else { format!(" {damage} ") }
        });
        let Self { health, mana, pack, square } = battle;
        let squares: String = squares.collect();
        format!(
            "hero |{}\nhealth {health}, mana {mana}\npack {pack}, on square {square}",
            squares.trim_end()
        )
    }

    /// The hero and the pack, above the damage that lightning does on each square.
    fn picture(field: &Field, battle: &Self) -> Option<Picture> {
        let Self { health, mana, pack, square } = *battle;
        let pack_at = |at| match Square::FLOOR {
            floor if at == square && pack > 0 => floor.disc(Colour::Red).label('P'),
            floor => floor,
        };
        let mut units = vec![Square::FLOOR.disc(Colour::Blue).label('H')];
        let mut damages = vec![Square::OUTSIDE];
        for (at, damage) in (1..).zip(&field.lightning) {
            units.push(pack_at(at));
            damages.push(Square::OUTSIDE.label(damage));
        }
        let caption = format!("health {health}, mana {mana}, pack {pack}");
        Some(Picture::new([units, damages]).caption(caption))
    }

    fn name_move(_: &Field, _: &Self, spell: Spell) -> String {
        match spell {
            Spell::Lightning => "lightning".to_owned(),
            Spell::Teleport(square) => format!("teleport to {square}"),
            Spell::Heal => "heal".to_owned(),
        }
    }

    fn read_claim(
        _: &Field,
        _: &Self,
        output: &mut Reader<'_>,
    ) -> Result<Claim<Spell>, InputError> {
        let verdicts = "`VICTORIOUS` or `DEFEATED`";
        match output.word(verdicts)? {
            "DEFEATED" => return Ok(Claim::NoPlan),
            "VICTORIOUS" => {}
            _ => return Err(output.expected(verdicts)),
        }
        let mut plan = Vec::new();
        while output.peek().is_some() {
            plan.push(match output.word("a spell")? {
                "L" => Spell::Lightning,
                "H" => Spell::Heal,
                "T" => Spell::Teleport(output.number("a square", 0..=u16::MAX)?),
                _ => return Err(output.expected("a spell: `L`, `T` and a square, or `H`")),
            });
        }
        Ok(Claim::Plan(plan))
    }

    /// Mostly gives the hero just enough health or mana to win, or one less.
    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let mut up_to = |most: u32| random.number(1..=most) as u16;
        let (squares, most) = (up_to(scaled(size, 1, 10)), scaled(size, 2, 10));
        let lightning: Vec<u16> = (0..squares).map(|_| up_to(most)).collect();
        let full_health = 1 + up_to(scaled(size, 5, 99));
        let mut field = Field {
            full_health,
            full_mana: scaled(size, 10, 50) as u16,
            monster_health: up_to(most),
            monsters: up_to(most),
            speed: up_to(squares.into()),
            healing: up_to(u32::from(full_health) - 1),
            strongest: lightning.iter().copied().max()?,
            lightning,
        };
        if random.chance(50) {
            let with_health = |full_health: u16| Field {
                full_health,
                healing: field.healing.min(full_health - 1),
                ..field.clone()
            };
            let healths: Vec<u16> = (2..=100).collect();
            let enough = healths
                .partition_point(|&health| with_health(health).shortest_win().is_none())
                as u16
                + 2;
            field = with_health((enough - u16::from(random.chance(25))).clamp(2, 100));
        }
        if let Some(turns) = field.shortest_win().filter(|_| random.chance(70)) {
            field.full_mana = (turns as u16 - u16::from(random.chance(40))).max(1);
        }
        let Field { full_health, full_mana, monster_health, monsters, speed, healing, .. } = field;
        let numbers = [squares, full_health, full_mana, monster_health, monsters, speed, healing];
        Some(format!("{}\n{}\n", spaced(numbers), spaced(field.lightning)))
    }
}
