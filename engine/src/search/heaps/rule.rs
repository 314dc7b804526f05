//! The rules of heap games: how they are parsed, and which moves they allow.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::str::FromStr;
use std::sync::Arc;

/// The most tokens that one move may take, which also bounds the digits of an octal code.
const MOST_TAKEN: usize = 1_000_000;
const BAD_SET: BadRule =
    BadRule("a subtraction set holds numbers from 1 to 1000000, as in {1,3,4}");

/// Which moves a heap allows. It parses from `nim`, `grundy`, a subtraction set such as `{1,3,4}`,
/// or an octal code such as `0.77` or `4.3`. In Grundy's game, a move splits a heap into unequal ones.
///
/// The k-th digit after the point says what taking k tokens may leave: 1 for nothing, 2 for one
/// heap, 4 for two heaps, added up. A 4 before the point allows a split that takes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeapRule {
    pub(super) kind: Kind,
    /// The numbers of tokens, ascending, whose taking may leave no heap, one heap and two heaps.
    pub(super) takes: [Vec<usize>; 3],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Nim,
    /// An octal game, whose moves are all given by `takes`.
    Octal,
    /// Grundy's game, which forbids splits into equal heaps.
    Grundy,
    Function(Function),
}

type ListOptions = dyn Fn(u64, &mut Vec<(u64, u64)>) + Send + Sync;

/// A user's function that appends what each move leaves of a heap. It is equal only to its clones.
#[derive(Clone)]
pub(super) struct Function(Arc<AssertUnwindSafe<Box<ListOptions>>>);

impl Function {
    pub(super) fn options(&self, heap: u64) -> Vec<(u64, u64)> {
        let mut options = Vec::new();
        if heap > 0 {
            (self.0.0)(heap, &mut options);
        }
        options
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Function {}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

/// Text or a list that is not a [`HeapRule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadRule(&'static str);

/// One move on one heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    taken: u64,
    left: (u64, u64),
}

impl Cut {
    /// Takes `taken` tokens, and leaves two heaps, of which either may be 0.
    pub fn new(taken: u64, one: u64, other: u64) -> Self {
        Self { taken, left: (one.max(other), one.min(other)) }
    }

    /// The number of tokens taken.
    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// The heaps left, the larger first, with 0 for none.
    pub fn left(&self) -> (u64, u64) {
        self.left
    }
}

impl HeapRule {
    /// The subtraction game in which a move takes one of these numbers of tokens.
    ///
    /// # Errors
    ///
    /// If there is none, or one is not from 1 to 1,000,000.
    pub fn from_set(set: impl IntoIterator<Item = u64>) -> Result<Self, BadRule> {
        let member =
            |taken: u64| taken.try_into().ok().filter(|taken| (1..=MOST_TAKEN).contains(taken));
        let set: Option<Vec<usize>> = set.into_iter().map(member).collect();
        let mut set = set.filter(|set| !set.is_empty()).ok_or(BAD_SET)?;
        set.sort_unstable();
        set.dedup();
        Ok(Self { kind: Kind::Octal, takes: [set.clone(), set, Vec::new()] })
    }

    /// The game in which `options` gives, for each move on a heap, the two heaps that it leaves, with
    /// 0 for none. No period is proved of such a rule.
    ///
    /// Each must be smaller than the heap, and the two together no larger. Otherwise
    /// [`sequence`](super::sequence) stops with [`Reason::UnsoundHook`](crate::Reason::UnsoundHook).
    ///
    /// ```
    /// use gamesearch::heaps::{HeapRule, sequence};
    ///
    /// let squares = HeapRule::from_fn(|heap| (1..=heap.isqrt()).map(move |n| (heap - n * n, 0)));
    /// let values = sequence(&squares, 30, &gamesearch::Limits::new()).into_outcome()?;
    /// assert_eq!((values.value(22), values.value(25)), (Some(0), Some(3)));
    /// # Ok::<(), gamesearch::Stop>(())
    /// ```
    pub fn from_fn<I: IntoIterator<Item = (u64, u64)>>(
        options: impl Fn(u64) -> I + Send + Sync + 'static,
    ) -> Self {
        let list: Box<ListOptions> = Box::new(move |heap, out| out.extend(options(heap)));
        let kind = Kind::Function(Function(Arc::new(AssertUnwindSafe(list))));
        Self { kind, takes: Default::default() }
    }

    /// Every move on a heap of this size.
    pub fn cuts(&self, heap: u64) -> impl Iterator<Item = Cut> {
        let nim = (1..=if self.is_nim() { heap } else { 0 })
            .map(move |taken| Cut::new(taken, heap - taken, 0));
        nim.chain(self.cuts_up_to(heap, heap))
    }

    /// Returns true if `cut` is a move on a heap of this size.
    pub fn allows(&self, heap: u64, cut: Cut) -> bool {
        let Cut { taken, left: (large, small) } = cut;
        let heaps = usize::from(large > 0) + usize::from(small > 0);
        let listed = usize::try_from(taken).is_ok_and(|taken| self.takes[heaps].contains(&taken));
        let adds_up = u128::from(taken) + u128::from(large) + u128::from(small) == heap.into();
        adds_up
            && match self.kind {
                Kind::Nim => taken > 0 && small == 0,
                Kind::Octal => listed,
                Kind::Grundy => listed && large != small,
                Kind::Function(_) => self.cuts(heap).any(|other| other == cut),
            }
    }

    /// Returns true if this is Nim.
    pub fn is_nim(&self) -> bool {
        self.kind == Kind::Nim
    }

    /// The moves, unless this is Nim. A split of an octal rule must leave a heap of at most `widest`.
    pub(super) fn cuts_up_to(&self, heap: u64, widest: u64) -> impl Iterator<Item = Cut> {
        let takes = move |left: usize| {
            self.takes[left]
                .iter()
                .map(|&taken| taken as u64)
                .take_while(move |&taken| taken <= heap)
        };
        let cut = move |taken: u64, small: u64| Cut::new(taken, heap - taken - small, small);
        let whole = takes(0)
            .filter(move |&taken| taken == heap)
            .chain(takes(1).filter(move |&taken| taken < heap));
        let splits = takes(2).flat_map(move |taken| {
            (1..=widest.min(self.widest_split(heap - taken))).map(move |small| cut(taken, small))
        });
        let given = match &self.kind {
            Kind::Function(function) => function.options(heap),
            _ => Vec::new(),
        };
        let given = given.into_iter().map(move |(one, other)| {
            Cut::new(heap.saturating_sub(one).saturating_sub(other), one, other)
        });
        whole.map(move |taken| cut(taken, 0)).chain(splits).chain(given)
    }

    /// The most that the smaller heap can be, where `rest` is split.
    fn widest_split(&self, rest: u64) -> u64 {
        rest.saturating_sub((self.kind == Kind::Grundy).into()) / 2
    }

    pub(super) fn most_taken(&self) -> usize {
        self.takes.iter().flatten().copied().max().unwrap_or(0)
    }

    fn subtraction(members: &str) -> Result<Self, BadRule> {
        let member = |text: &str| text.trim().parse().unwrap_or(0);
        Self::from_set(members.split(',').map(member))
    }

    fn octal(whole: &str, digits: &str) -> Result<Self, BadRule> {
        if digits.len() > MOST_TAKEN {
            return Err(BadRule("an octal code has at most 1000000 digits"));
        }
        let mut rule = Self { kind: Kind::Octal, takes: Default::default() };
        match whole {
            "" | "0" => {}
            "4" => rule.takes[2].push(0),
            _ => return Err(BadRule("an octal code starts with `0.` or `4.`")),
        }
        let bad = BadRule("an octal code has digits from 0 to 7 after its point, as in 0.77");
        for (taken, digit) in (1..).zip(digits.chars()) {
            let digit = digit.to_digit(8).ok_or(bad.clone())?;
            (0..3)
                .filter(|left| digit >> left & 1 == 1)
                .for_each(|left| rule.takes[left].push(taken));
        }
        if digits.is_empty() { Err(bad) } else { Ok(rule) }
    }
}

impl FromStr for HeapRule {
    type Err = BadRule;

    fn from_str(text: &str) -> Result<Self, BadRule> {
        if text.eq_ignore_ascii_case("nim") {
            Ok(Self { kind: Kind::Nim, takes: Default::default() })
        } else if text.eq_ignore_ascii_case("grundy") {
            Ok(Self { kind: Kind::Grundy, takes: [Vec::new(), Vec::new(), vec![0]] })
        } else if let Some(set) = text.strip_prefix('{') {
            Self::subtraction(
                set.strip_suffix('}').ok_or(BadRule("a subtraction set ends with `}`"))?,
            )
        } else if let Some((whole, digits)) = text.split_once('.') {
            Self::octal(whole, digits)
        } else {
            Err(BadRule(
                "a rule is an octal code (0.77), a subtraction set ({1,3,4}), nim or grundy",
            ))
        }
    }
}
