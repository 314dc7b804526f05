//! Sums of heaps under Nim, Grundy's game, a subtraction set or an octal code.
//!
//! The engine finds the values of single heaps and their period; a sum is their XOR.

use crate::text::{scaled, spaced};
use gamesearch::heaps::{Cut, HeapRule, Sequence, sequence};
use gamesearch::input::{Cases, InputError, Reader};
use gamesearch::plugin::{Answer, Case, Problem, Query, Solvers, Value};
use gamesearch::{GameState, Impartial, List, Meter, Move, Moves, Packing, Random};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::fmt;

const MOST_HEAPS: usize = 1_000_000;
const MOST_LISTED_MOVES: usize = 100_000;

/// A move on the heap with this index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Play(usize, Cut);

impl Move for Play {}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.0 + 1, self.1.taken(), self.1.left()) {
            (heap, taken, (_, 0)) => write!(f, "take {taken} from heap {heap}"),
            (heap, 0, (large, small)) => write!(f, "split heap {heap} into {large} and {small}"),
            (heap, taken, (large, small)) => {
                write!(f, "take {taken} from heap {heap}, leaving {large} and {small}")
            }
        }
    }
}

/// The heaps. One that is gone stays as 0, and the smaller half of a split goes last, so that
/// heaps keep their numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Heaps(SmallVec<[u64; 3]>);

impl Heaps {
    fn plays(&self, rule: &HeapRule) -> impl Iterator<Item = Play> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(index, &heap)| rule.cuts(heap).map(move |cut| Play(index, cut)))
    }

    /// The XOR of the heaps' values, with up to `most_moves` winning moves.
    fn answer(&self, values: &Sequence, most_moves: usize, meter: &Meter<'_>) -> Answer<Play> {
        let value = |heap: u64| values.value(heap).expect("the sequence covers the largest heap");
        let sum = self.0.iter().fold(0, |sum, &heap| sum ^ value(heap));
        let wins = self.0.iter().enumerate().filter(|_| sum != 0).flat_map(|(index, &heap)| {
            // One heap may take long and give no move, so the limits are checked before the next.
            let stop = (index > 0).then(|| meter.check().err()).flatten();
            let cuts = values.cuts_to(heap, sum ^ value(heap)).map(move |cut| Ok(Play(index, cut)));
            stop.map(|reason| Err(reason.into())).into_iter().chain(cuts)
        });
        Answer::new(Value::Grundy(sum)).with_winning_moves_within(meter, wins.take(most_moves))
    }

    /// Misère Nim, by Bouton's theorem: it is played as Nim is, except that where only heaps of one
    /// token are left, the player to move wins if their number is even.
    fn misere_answer(&self, most_moves: usize, meter: &Meter<'_>) -> Answer<Play> {
        let sum = self.0.iter().fold(0, |sum, heap| sum ^ heap);
        let large_heaps = self.0.iter().filter(|&&heap| heap > 1).count();
        let wins = self.0.iter().enumerate().filter_map(|(index, &heap)| {
            let are_others_small = large_heaps == usize::from(heap > 1);
            let left = sum ^ heap ^ u64::from(are_others_small);
            (left < heap).then(|| Ok(Play(index, Cut::new(heap - left, left, 0))))
        });
        let value = Value::Wins((sum == 0) == (large_heaps == 0));
        Answer::new(value).with_winning_moves_within(meter, wins.take(most_moves))
    }
}

impl GameState for Heaps {
    type Rules = HeapRule;
    type Move = Play;

    fn moves(&self, rule: &HeapRule, out: &mut Moves<Play>) {
        out.extend(self.plays(rule));
    }

    fn apply(&self, _: &HeapRule, Play(index, cut): Play) -> Self {
        let (mut heaps, (large, small)) = (SmallVec::from_slice(&self.0), cut.left());
        heaps[index] = large;
        if small > 0 {
            heaps.push(small);
        }
        Self(heaps)
    }

    fn canonical(mut self, _: &HeapRule) -> Self {
        self.0.retain(|heap| *heap > 0);
        self.0.sort_unstable();
        self
    }

    fn packing() -> Option<Packing<Self>> {
        Some(Packing::serde().only_on_disk())
    }
}

impl Impartial for Heaps {
    fn components(self, _: &HeapRule, out: &mut List<Self>) {
        out.extend(
            self.0
                .iter()
                .filter(|&&heap| heap > 0)
                .map(|&heap| Self(SmallVec::from_slice(&[heap]))),
        );
    }

    fn difficulty(&self, _: &HeapRule) -> u32 {
        self.0
            .iter()
            .fold(0, |sum: u32, &heap| sum.saturating_add(heap.try_into().unwrap_or(u32::MAX)))
    }
}

impl Problem for Heaps {
    type State = Self;
    const NAME: &str = "heaps";
    const RULES_VERSION: &str = "1";
    const ABOUT: &str = include_str!("about/heaps.txt");
    const SAMPLE: &str = include_str!("../samples/heaps.in");
    const CASES: Cases = Cases::UntilEnd;
    const EXACT_LINES: bool = true;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let mut text = input.word("a rule")?.to_owned();
        while text.starts_with('{') && !text.ends_with('}') && !input.at_line_end() {
            text = text + " " + input.word("the rest of the set")?;
        }
        // A character of a set may become four bytes, and there is a cap on the digits of a code.
        input.afford(4 * text.len() as u64)?;
        let rule: HeapRule =
            text.parse().map_err(|fault| input.expected("a rule").with_hint(format!("{fault}")))?;
        let mut heaps = SmallVec::new();
        // A rule on the same line starts the next case, where line breaks were lost. One such as
        // `4.0` is more likely a heap with a decimal point, and is refused as that.
        let is_rule = |word: &str| {
            word.starts_with('{')
                || (!word.starts_with(['4', '.']) && word.parse::<HeapRule>().is_ok())
        };
        let lenient = input.cap(false, true);
        while !input.at_line_end() {
            if let Some(rule) =
                input.peek().filter(|&word| lenient && !heaps.is_empty() && is_rule(word))
            {
                if rule.starts_with('0') {
                    input.note(format!("`{rule}` is read as the next case's rule, not as a heap"));
                }
                break;
            }
            heaps.push(input.number("a heap", 0..=u64::MAX)?);
            if heaps.len() > MOST_HEAPS {
                return Err(input.error(format!("expected at most {MOST_HEAPS} heaps")));
            }
        }
        if heaps.is_empty() {
            return Err(input.error("expected heap sizes after this rule, on the same line"));
        }
        input.end_line()?;
        Ok(Case::new(rule, Self(heaps)))
    }

    fn solvers() -> Solvers<Self> {
        let by_sequence = |query: &Query<'_, Self>| {
            let heaps = &query.starts()[0];
            let largest = heaps.0.iter().copied().max().unwrap_or(0);
            Meter::run(query.limits(), |meter| {
                let values = meter.delegate(|limits| sequence(query.rules(), largest, limits));
                let values = values.inspect_err(|stop| meter.prove(stop.known()))?;
                Ok(heaps.answer(&values, query.winning_moves(), meter))
            })
        };
        let by_bouton = |query: &Query<'_, Self>| {
            let answer = |meter: &Meter<'_>| {
                Ok(query.starts()[0].misere_answer(query.winning_moves(), meter))
            };
            query.rules().is_nim().then(|| Meter::run(query.limits(), answer))
        };
        let solvers =
            Solvers::impartial().custom("sequence", by_sequence).misere_formula(by_bouton);
        solvers.grundy().compare_rules()
    }

    fn draw(_: &HeapRule, heaps: &Self) -> String {
        format!("heaps: {}", spaced(&heaps.0))
    }

    fn is_vast(rule: &HeapRule, heaps: &Self) -> bool {
        // Each move makes a copy of all the heaps.
        heaps.plays(rule).nth(MOST_LISTED_MOVES / heaps.0.len().div_ceil(8).max(1)).is_some()
    }

    fn read_move(rule: &HeapRule, heaps: &Self, text: &str) -> Option<Play> {
        let text = text.to_lowercase().replace(',', " ");
        let number = |word: &str| word.parse::<u64>().ok();
        let (taken, heap, left) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["take", taken, "from", "heap", heap] => (taken, heap, None),
            ["take", taken, "from", "heap", heap, "leaving", one, "and", other] => {
                (taken, heap, Some((one, other)))
            }
            ["split", "heap", heap, "into", one, "and", other] => ("0", heap, Some((one, other))),
            _ => return None,
        };
        let (taken, index) = (number(taken)?, heap.parse::<usize>().ok()?.checked_sub(1)?);
        let size = *heaps.0.get(index)?;
        let cut = match left {
            Some((one, other)) => Cut::new(taken, number(one)?, number(other)?),
            None => Cut::new(taken, size.checked_sub(taken)?, 0),
        };
        rule.allows(size, cut).then_some(Play(index, cut))
    }

    fn generate(random: &mut Random, size: u32) -> Option<String> {
        let rule = match random.index(4) {
            0 => "nim".to_owned(),
            1 => format!("{{{},{}}}", random.number(1..=3), random.number(4..=7)),
            _ => format!("{}.{:o}{:o}", random.index(4) / 3 * 4, random.index(8), random.index(8)),
        };
        let heaps: Vec<u32> = (0..random.number(1..=3))
            .map(|_| random.number(1..=scaled(size * size / 100, 4, 60)))
            .collect();
        Some(format!("{rule} {}\n", spaced(heaps)))
    }
}
