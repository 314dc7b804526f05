//! Checks the optional traits: ranks, predecessors and packing.

use super::rules::{Goals, Hook};
use crate::check::{Checked, ReferenceGraph};
use crate::game::Codec;
use crate::{Encode, GameState, List, Ranked};
use hashbrown::{HashMap, HashSet};

type RankAfter<S> = fn(&S, &<S as GameState>::Rules, u64, <S as GameState>::Move, &S) -> u64;

pub(super) struct RankHooks<S: GameState> {
    rank_count: fn(&S::Rules) -> u64,
    rank: Hook<S, u64>,
    unrank: fn(&S::Rules, u64) -> S,
    rank_after: RankAfter<S>,
}

impl<S: Ranked> RankHooks<S> {
    pub(super) fn new() -> Self {
        Self {
            rank_count: S::rank_count,
            rank: S::rank,
            unrank: S::unrank,
            rank_after: S::rank_after,
        }
    }
}

impl<S: GameState> RankHooks<S> {
    /// The rank of a state, unless these rules have too many states to rank.
    pub(super) fn of(&self, state: &S, rules: &S::Rules) -> Option<u64> {
        ((self.rank_count)(rules) != u64::MAX).then(|| (self.rank)(state, rules))
    }
}

pub(super) struct Encoding<S> {
    bytes: usize,
    encode: fn(&S, &mut [u8]),
    decode: fn(&[u8]) -> S,
}

impl<S: Encode> Encoding<S> {
    pub(super) fn new() -> Self {
        Self { bytes: S::BYTES, encode: S::encode, decode: S::decode }
    }
}

pub(super) fn check_rank<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    &RankHooks { rank_count, rank, unrank, rank_after }: &RankHooks<S>,
) -> Checked<S> {
    let rules = graph.referee.rules;
    let count = rank_count(rules);
    if count == u64::MAX {
        return Ok(());
    }
    let mut owners = HashMap::new();
    graph.each(&mut |_, state| {
        let rank = rank(state, rules);
        if let Some(other) = owners.insert(rank, state.clone()) {
            return Some(("rank", format!("{other:?} has the rank {rank} too")));
        }
        let message = || format!("it is {count}, but this state has the rank {rank}");
        (rank >= count).then(|| ("rank_count", message()))
    })?;
    graph.each(&mut |_, state| {
        let differs = |&&mv: &&S::Move| {
            let next = state.apply(rules, mv);
            rank_after(state, rules, rank(state, rules), mv, &next) != rank(&next, rules)
        };
        let mv = *graph.referee.moves(state).iter().find(differs)?;
        Some(("rank_after", format!("after `{mv}` it differs from `rank`")))
    })?;
    graph.each(&mut |_, state| {
        [state.clone(), state.clone().canonical(rules)].into_iter().find_map(|form| {
            let back = unrank(rules, rank(&form, rules));
            (back != form)
                .then(|| ("unrank", format!("the rank of {form:?} leads back to {back:?}")))
        })
    })
}

pub(super) fn check_reversal<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    goals: Goals<S>,
) -> Checked<S> {
    let (referee, rules) = (graph.referee, graph.referee.rules);
    let goals: HashSet<S> = goals(rules).into_iter().map(|goal| goal.canonical(rules)).collect();
    graph.each(&mut |_, state| {
        if referee.is_goal(state) != goals.contains(&state.clone().canonical(rules)) {
            return Some(("goals", "it and `is_goal` disagree about this state".to_owned()));
        }
        let can_return =
            |next: S| referee.moves(&next).iter().any(|&back| next.apply(rules, back) == *state);
        let mv = *referee.moves(state).iter().find(|&&mv| !can_return(state.apply(rules, mv)))?;
        Some(("Reversible", format!("no move undoes `{mv}`")))
    })
}

pub(super) fn check_encoding<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    &Encoding { bytes, encode, decode }: &Encoding<S>,
) -> Checked<S> {
    graph.each(&mut |_, state| {
        let mut bytes = vec![0; bytes];
        encode(state, &mut bytes);
        let back = decode(&bytes);
        (back != *state).then(|| ("encode", format!("its bytes {bytes:?} decode to {back:?}")))
    })
}

/// Checks a packing that sees the rules.
pub(super) fn check_packing_under_rules<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    packing: crate::Packing<S>,
) -> Checked<S> {
    let Some(packer) = packing.under(graph.referee.rules) else { return Ok(()) };
    graph.each(&mut |_, state| {
        let mut bytes = Vec::new();
        let back = packer.pack(state, &mut bytes).and_then(|()| packer.unpack(&bytes));
        (back.as_ref() != Ok(state))
            .then(|| ("packing", format!("its bytes {bytes:?} do not give it back")))
    })
}

pub(super) fn check_packing<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    codec: Codec<S>,
) -> Checked<S> {
    let (referee, rules) = (graph.referee, graph.referee.rules);
    let pack = |state: &S| {
        let mut bytes = Vec::new();
        (codec.pack)(state, &mut bytes).ok().map(|()| bytes)
    };
    let loss = |state: &S| {
        let Some(bytes) = pack(state) else {
            return Some(format!(
                "{state:?} cannot be serialized: postcard must know each length in advance, so no field may be flattened"
            ));
        };
        let Ok(back) = (codec.unpack)(&bytes) else {
            return Some(format!(
                "the bytes of {state:?} cannot be read back: postcard needs fields in a fixed order, with none flattened, untagged or skipped at times"
            ));
        };
        let plays_alike = || {
            *referee.moves(&back) == *referee.moves(state)
                && referee.is_goal(&back) == referee.is_goal(state)
        };
        (back != *state || !plays_alike())
            .then(|| format!("it loses something: {state:?} comes back as {back:?}"))
    };
    // Of several equal states, the first that was met and its bytes.
    let mut firsts = HashMap::new();
    graph.each(&mut |_, state| {
        let moves = referee.moves(state);
        let children = moves.iter().map(|&mv| state.apply(rules, mv));
        let forms = children
            .chain([state.clone()])
            .flat_map(|state| [state.clone().canonical(rules), state]);
        let fault = forms.into_iter().find_map(|form| match firsts.get_key_value(&form) {
            Some((first, bytes)) => (pack(&form) != *bytes).then(|| {
                format!(
                    "it splits a state: {first:?} and {form:?} are equal, but their bytes differ"
                )
            }),
            None => {
                let (fault, bytes) = (loss(&form), pack(&form));
                firsts.insert(form, bytes);
                fault
            }
        });
        fault.map(|message| ("packing", message))
    })
}

pub(super) type Predecessors<S> =
    fn(&S, &<S as GameState>::Rules, &mut List<(S, <S as GameState>::Move)>);

pub(super) fn check_predecessors<S: GameState>(
    graph: &ReferenceGraph<'_, S>,
    predecessors: Predecessors<S>,
    ranks: Option<&RankHooks<S>>,
) -> Checked<S> {
    let (referee, rules) = (graph.referee, graph.referee.rules);
    let form = |state: &S| state.clone().canonical(rules);
    let rank = |state: &S| ranks?.of(state, rules);
    // Tablebases ask only canonical states for predecessors, so each move is expected under its
    // child's canonical form.
    let mut expected: HashMap<S, Vec<(S, S::Move)>> = HashMap::new();
    let mut owners = HashMap::new();
    for state in graph.states() {
        owners.extend(rank(&form(state)).map(|rank| (rank, form(state))));
        for (mv, _) in graph.children(state) {
            expected.entry(form(&state.apply(rules, mv))).or_default().push((state.clone(), mv));
        }
    }
    graph.each(&mut |_, state| {
        let fault = |message: String| Some(("predecessors", message));
        let mut listed = List::new();
        predecessors(state, rules, &mut listed);
        let (mut moves_of, mut seen) = (HashMap::<&S, Vec<S::Move>>::new(), HashSet::new());
        for (parent, mv) in &*listed {
            if !referee.moves(parent).contains(mv) || parent.apply(rules, *mv) != *state {
                return fault(format!("it lists `{mv}` from {parent:?}, which does not lead here"));
            }
            let moves = moves_of.entry(parent).or_default();
            if moves.contains(mv) {
                return fault(format!("it lists `{mv}` from {parent:?} twice"));
            }
            moves.push(*mv);
            let stand_in = form(parent);
            if let Some(owner) = rank(&stand_in)
                .and_then(|rank| owners.get(&rank))
                .filter(|&owner| *owner != stand_in)
            {
                return fault(format!("it lists {parent:?}, which has the rank of {owner:?}"));
            }
            seen.insert((stand_in, referee.label(parent, *mv)));
        }
        let is_listed = |(parent, mv): &&(S, S::Move)| match parent.apply(rules, *mv) == *state {
            true => moves_of.get(parent).is_some_and(|moves| moves.contains(mv)),
            false => seen.contains(&(form(parent), referee.label(parent, *mv))),
        };
        let (parent, mv) = expected.get(state)?.iter().find(|step| !is_listed(step))?;
        fault(format!("it leaves out `{mv}` from {parent:?}"))
    })
}
