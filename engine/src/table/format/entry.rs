//! A tablebase entry: a lower and an upper bound on a state's value for the player to move.

/// Finite amounts and tempos stay below this, so that no sum overflows.
pub(super) const FINITE: u64 = 1 << 62;

/// What the values of a table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// The cost of a puzzle's cheapest solution.
    Cost,
    /// Whether the player to move wins, loses or draws.
    Outcome,
    /// The score of the player to move.
    Score,
    /// The Grundy value.
    Grundy,
    /// The distances of a pattern database, which belong to no game.
    Estimate,
    /// The score of the player to move, with no distance, for all positions up to this size. A key
    /// stands for every position that is the same once its points are banked.
    Endgame(u32),
}

/// A value with its distance. The greater of two is the better for the player to move.
///
/// | | `amount` | `tempo` |
/// |---|---|---|
/// | a solution | minus its cost | minus its moves |
/// | a win | the score, or 1 | minus the moves to the end |
/// | a draw | 0 | 0 |
/// | a loss | the score, or -1 | the moves to the end |
/// | a Grundy value | that value | the moves of the longest game |
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TimedValue {
    pub(crate) amount: i64,
    pub(crate) tempo: i64,
}

/// The true value of a state lies between these two bounds, inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Entry {
    pub(crate) low: TimedValue,
    pub(crate) high: TimedValue,
}

impl TimedValue {
    /// A goal, or a draw.
    pub(crate) const ZERO: Self = Self::of(0);
    /// The least value: that of a puzzle with no solution.
    pub(crate) const WORST: Self = Self::of(-i64::MAX);
    pub(crate) const BEST: Self = Self::of(i64::MAX);

    pub(crate) const fn of(amount: i64) -> Self {
        Self { amount, tempo: 0 }
    }

    /// The best that a solution of this cost can be.
    pub(crate) fn of_cost(cost: u64) -> Self {
        Self::of(-(cost.min(FINITE - 1) as i64))
    }

    pub(crate) fn moves(self) -> u64 {
        self.tempo.unsigned_abs()
    }

    /// The value from the other player's point of view.
    fn negated(self) -> Self {
        Self { amount: -self.amount, tempo: -self.tempo }
    }
}

impl Entry {
    pub(crate) const fn exact(value: TimedValue) -> Self {
        Self { low: value, high: value }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// The entry of a position that is this one's with a banked `lead`.
    pub(crate) fn plus(self, lead: i32) -> Self {
        let plus = |value: TimedValue| match value.amount.abs() {
            i64::MAX => value,
            _ => TimedValue { amount: value.amount + i64::from(lead), ..value },
        };
        Self { low: plus(self.low), high: plus(self.high) }
    }

    /// The bounds on the best of some choices. With no choices, that is the worst value.
    pub(crate) fn best_of(choices: impl Iterator<Item = Self>) -> Self {
        choices.fold(Self::exact(TimedValue::WORST), Self::or)
    }

    /// The bounds on the best of two choices.
    pub(crate) fn or(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.max(other.high) }
    }
}

impl ValueKind {
    /// The size of the largest positions, if this is an endgame table.
    pub fn endgame_size(self) -> Option<u32> {
        if let Self::Endgame(size) = self { Some(size) } else { None }
    }

    /// What is known of a state that has no entry.
    pub(crate) fn unknown(self) -> Entry {
        Entry {
            low: TimedValue::WORST,
            high: if self == Self::Cost { TimedValue::ZERO } else { TimedValue::BEST },
        }
    }

    /// The value of play that never ends.
    pub(crate) fn endless(self) -> TimedValue {
        if self == Self::Cost { TimedValue::WORST } else { TimedValue::ZERO }
    }

    /// The value of a finished game with this `score`.
    pub(crate) fn ending(self, score: i32) -> TimedValue {
        TimedValue::of(match self {
            Self::Outcome => score.signum().into(),
            Self::Grundy => 0,
            _ => score.into(),
        })
    }

    /// The value of a move to a state whose value is `value`. In a puzzle the move's `label` is its
    /// cost. In a game it is 1 if the same player moves again, and else 0, plus twice any banked lead.
    #[inline]
    pub(crate) fn before(self, value: TimedValue, label: u32) -> TimedValue {
        let TimedValue { amount, tempo } =
            if self.passes_turn(label) { value.negated() } else { value };
        match (self, amount) {
            _ if amount.abs() == i64::MAX => TimedValue::of(amount),
            (Self::Cost, _) => TimedValue { amount: amount - i64::from(label), tempo: tempo - 1 },
            (Self::Endgame(_), _) => {
                let lead = i64::from(label.cast_signed() >> 1);
                TimedValue::of(amount + if self.passes_turn(label) { -lead } else { lead })
            }
            (_, 0) => TimedValue::ZERO,
            _ => TimedValue { amount, tempo: tempo - amount.signum() },
        }
    }

    /// [`before`](Self::before), for both bounds.
    #[inline]
    pub(crate) fn entry_before(self, Entry { low, high }: Entry, label: u32) -> Entry {
        let (low, high) = if self.passes_turn(label) { (high, low) } else { (low, high) };
        Entry { low: self.before(low, label), high: self.before(high, label) }
    }

    #[inline]
    pub(crate) fn passes_turn(self, label: u32) -> bool {
        self != Self::Cost && label & 1 == 0
    }
}

impl From<crate::Fate> for TimedValue {
    fn from(fate: crate::Fate) -> Self {
        match fate {
            crate::Fate::Win(moves) => Self { amount: 1, tempo: -i64::from(moves) },
            crate::Fate::Loss(moves) => Self { amount: -1, tempo: moves.into() },
            crate::Fate::Draw => Self::ZERO,
        }
    }
}

pub(crate) fn counted_moves(count: u64) -> String {
    format!("{count} move{}", if count == 1 { "" } else { "s" })
}

impl ValueKind {
    /// The value that an entry gives, and its distance if that is exact and the value has one.
    pub(crate) fn split(self, entry: Entry) -> (String, Option<u64>) {
        let Entry { low, high } = entry;
        let has_distance = entry.is_exact()
            && !matches!(self, Self::Estimate | Self::Endgame(_))
            && (self == Self::Grundy || low != self.endless());
        let bounds = |low: i64, high: i64| match (low == -i64::MAX, high == i64::MAX) {
            _ if low == high => low.to_string(),
            (true, true) => "unknown".to_owned(),
            (true, false) => format!("at most {high}"),
            (false, true) => format!("at least {low}"),
            (false, false) => format!("{low} to {high}"),
        };
        let value = match (self, low.amount.signum(), high.amount.signum()) {
            (Self::Cost, ..) if high == TimedValue::WORST => "unsolvable".to_owned(),
            (Self::Cost, ..) => bounds(-high.amount, -low.amount),
            (Self::Outcome, 1, _) => "win".to_owned(),
            (Self::Outcome, _, -1) => "loss".to_owned(),
            (Self::Outcome, 0, 0) => "draw".to_owned(),
            (Self::Outcome, 0, _) => "draw or win".to_owned(),
            (Self::Outcome, _, 0) => "draw or loss".to_owned(),
            (Self::Outcome, ..) => "unknown".to_owned(),
            _ => bounds(low.amount, high.amount),
        };
        (value, has_distance.then_some(low.moves()))
    }

    /// What an entry says, for the player to move.
    pub(crate) fn describe(self, entry: Entry) -> String {
        let (value, distance) = self.split(entry);
        let value = match self {
            _ if entry == self.unknown() => return "unknown".to_owned(),
            Self::Cost if entry.high == TimedValue::WORST => value,
            Self::Cost => format!("cost {value}"),
            Self::Score | Self::Endgame(_) => format!("score {value}"),
            Self::Grundy => format!("Grundy value {value}"),
            Self::Outcome | Self::Estimate => value,
        };
        let end = match (self, entry) {
            (Self::Cost, Entry { low, .. }) => Some(low).filter(|&low| low != TimedValue::WORST),
            (_, Entry { low, .. }) if low.amount > 0 => Some(low),
            (_, Entry { high, .. }) => Some(high).filter(|high| high.amount < 0),
        };
        match (distance, end) {
            (Some(height), _) if self == Self::Grundy => {
                format!("{value}, {} from the end at most", counted_moves(height))
            }
            (Some(distance), _) => format!("{value} in {}", counted_moves(distance)),
            (None, Some(end)) if self == Self::Outcome => {
                format!("{value} within {}", counted_moves(end.moves()))
            }
            _ => value,
        }
    }
}
