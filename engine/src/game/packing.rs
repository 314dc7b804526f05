//! Turns states into bytes and back, for packed sets, the disk, saved tables and the cluster.

use super::state::{Codec, Form, Packing, RankAll};
use super::{Encode, GameState, KeyList, Ranked, StateKey};
use crate::Reason;
use crate::limits::is_spot_check_due;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt;

impl<S: PartialEq> Codec<S> {
    /// Appends the bytes of `state`, and spot-checks that they unpack to it. A lossy packing would
    /// silently merge different states.
    #[inline]
    pub(crate) fn pack_checked(self, state: &S, bytes: &mut Vec<u8>) -> Result<(), Reason> {
        let start = bytes.len();
        (self.pack)(state, bytes)?;
        if is_spot_check_due() && (self.unpack)(&bytes[start..])? != *state {
            return Err(Reason::Packing);
        }
        Ok(())
    }
}

/// A packing under one set of rules.
pub(crate) struct Packer<'r, S: GameState> {
    rules: &'r S::Rules,
    form: Form<S>,
    width: Option<usize>,
}

macro_rules! impl_copy {
    ($($kind:ty $(where $bound:path)?),*) => {$(
        impl<S $(: $bound)?> Clone for $kind {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<S $(: $bound)?> Copy for $kind {}
    )*};
}
impl_copy!(Codec<S>, Form<S> where GameState, Packer<'_, S> where GameState);

/// Returns true if packing can make a state smaller. It is a constant, so that the hot loops of
/// small states contain no packing code.
pub(crate) const fn is_bulky<S>() -> bool {
    std::mem::needs_drop::<S>() || size_of::<S>() > 32
}

impl<S: GameState> Packing<S> {
    /// The bytes that postcard makes of a state. Solvers store those in its place, unless it
    /// owns no memory and takes at most 32 bytes as it is.
    pub fn serde() -> Self
    where
        S: Serialize + DeserializeOwned,
    {
        let pack = |state: &S, bytes: &mut Vec<u8>| {
            *bytes = postcard::to_extend(state, std::mem::take(bytes)).or(Err(Reason::Packing))?;
            Ok(())
        };
        let unpack = |bytes: &[u8]| match postcard::take_from_bytes(bytes) {
            Ok((state, [])) => Ok(state),
            _ => Err(Reason::Packing),
        };
        let codec = Codec { name: "postcard", width: None, pack, unpack };
        Self { form: Form::Codec(codec), in_memory: true }
    }

    /// The bytes of [`Encode`], for the disk. In memory, states stay as they are.
    pub fn encoded() -> Self
    where
        S: Encode,
    {
        let pack = |state: &S, bytes: &mut Vec<u8>| {
            let start = bytes.len();
            bytes.resize(start + S::BYTES, 0);
            state.encode(&mut bytes[start..]);
            Ok(())
        };
        let unpack = |bytes: &[u8]| {
            if bytes.len() == S::BYTES { Ok(S::decode(bytes)) } else { Err(Reason::Packing) }
        };
        let codec = Codec { name: "encode", width: Some(S::BYTES), pack, unpack };
        Self { form: Form::Codec(codec), in_memory: false }
    }

    /// The bytes of your own codec, which can see the rules. `pack` appends the bytes of a state, and
    /// `unpack` reads them, or gives `None` if they are those of no state. In memory, states stay as
    /// they are.
    pub fn custom(
        pack: fn(&S, &S::Rules, &mut Vec<u8>),
        unpack: fn(&[u8], &S::Rules) -> Option<S>,
    ) -> Self {
        Self { form: Form::Custom { pack, unpack }, in_memory: false }
    }

    /// A state's rank, in as few bytes as the ranks need. A saved table of ranks takes far less room
    /// than one of other bytes. In memory, states stay as they are.
    pub fn ranked() -> Self
    where
        S: Ranked,
    {
        let rank_all: RankAll<S> =
            |rules, states, ranks| ranks.extend(states.iter().map(|(state, _)| state.rank(rules)));
        let form = Form::Ranks { count: S::rank_count, rank: S::rank, unrank: S::unrank, rank_all };
        Self { form, in_memory: false }
    }

    /// Leaves states in memory as they are, which is faster for those that are small already.
    #[must_use]
    pub fn only_on_disk(self) -> Self {
        Self { in_memory: false, ..self }
    }

    /// The same packing for a wrapper `W` around the state.
    pub(super) fn for_wrapper<W: GameState>(
        self,
        pack: fn(&W, &mut Vec<u8>) -> Result<(), Reason>,
        unpack: fn(&[u8]) -> Result<W, Reason>,
    ) -> Option<Packing<W>> {
        let Codec { name, width, .. } = self.codec()?;
        let form = Form::Codec(Codec { name, width, pack, unpack });
        Some(Packing { form, in_memory: self.in_memory })
    }

    pub(crate) fn codec(&self) -> Option<Codec<S>> {
        match self.form {
            Form::Codec(codec) => Some(codec),
            _ => None,
        }
    }

    pub(super) fn is_for_memory(&self) -> bool {
        self.in_memory
    }

    /// Binds the packing to `rules`. Returns `None` if they have too many states to rank.
    pub(crate) fn under(self, rules: &S::Rules) -> Option<Packer<'_, S>> {
        let width = match self.form {
            Form::Codec(codec) => codec.width,
            Form::Custom { .. } => None,
            Form::Ranks { count, .. } => match count(rules) {
                u64::MAX => return None,
                count => Some((count.saturating_sub(1) | 1).ilog2() as usize / 8 + 1),
            },
        };
        Some(Packer { rules, form: self.form, width })
    }
}

impl<S: GameState> fmt::Debug for Packing<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.codec().map(|codec| codec.name);
        f.debug_struct("Packing").field("by", &name).field("in_memory", &self.in_memory).finish()
    }
}

impl<S: GameState> Packer<'_, S> {
    pub(crate) fn name(&self) -> &'static str {
        match self.form {
            Form::Codec(codec) => codec.name,
            Form::Custom { .. } => "custom",
            Form::Ranks { .. } => "rank",
        }
    }

    pub(crate) fn is_ranks(&self) -> bool {
        matches!(self.form, Form::Ranks { .. })
    }

    /// A number above every rank, if states are ranked.
    pub(crate) fn rank_count(&self) -> Option<u64> {
        let Form::Ranks { count, .. } = self.form else { return None };
        Some(count(self.rules))
    }

    /// Appends the key of `state`, which is its rank or else its bytes.
    #[inline(never)]
    pub(crate) fn push_key(&self, state: &S, keys: &mut KeyList) -> Result<(), Reason> {
        if let Form::Ranks { rank, .. } = self.form {
            keys.ranks.push(rank(state, self.rules));
        } else {
            self.pack(state, &mut keys.bytes)?;
            keys.ends.push(keys.bytes.len());
        }
        Ok(())
    }

    /// The state that has this key. The key's bytes are untrusted.
    #[inline(never)]
    pub(crate) fn state_of(&self, key: StateKey<'_>) -> Result<S, Reason> {
        match (key, self.form) {
            (StateKey::Rank(rank), Form::Ranks { unrank, .. }) => Ok(unrank(self.rules, rank)),
            (StateKey::Rank(_), _) => Err(Reason::Packing),
            (StateKey::Bytes(bytes), Form::Ranks { count, .. })
                if Some(bytes.len()) != self.width || rank_in(bytes) >= count(self.rules) =>
            {
                Err(Reason::Packing)
            }
            (StateKey::Bytes(bytes), _) => self.unpack(bytes),
        }
    }

    /// Appends the ranks of some predecessors. Returns false if states are not ranked.
    pub(crate) fn rank_all(&self, states: &[(S, S::Move)], ranks: &mut Vec<u64>) -> bool {
        let Form::Ranks { rank_all, .. } = self.form else { return false };
        rank_all(self.rules, states, ranks);
        true
    }

    pub(crate) fn width(&self) -> Option<usize> {
        self.width
    }

    /// Appends the bytes of `state`.
    #[inline(never)]
    pub(crate) fn pack(&self, state: &S, bytes: &mut Vec<u8>) -> Result<(), Reason> {
        match self.form {
            Form::Codec(codec) => codec.pack_checked(state, bytes),
            Form::Custom { pack, unpack } => {
                let start = bytes.len();
                pack(state, self.rules, bytes);
                let is_lossy = is_spot_check_due()
                    && unpack(&bytes[start..], self.rules).as_ref() != Some(state);
                if is_lossy { Err(Reason::Packing) } else { Ok(()) }
            }
            Form::Ranks { rank, .. } => {
                let end = bytes.len() + self.width.unwrap_or(8);
                bytes.extend_from_slice(&rank(state, self.rules).to_le_bytes());
                bytes.truncate(end);
                Ok(())
            }
        }
    }

    #[inline(never)]
    pub(crate) fn unpack(&self, bytes: &[u8]) -> Result<S, Reason> {
        match self.form {
            Form::Codec(codec) => (codec.unpack)(bytes),
            Form::Custom { unpack, .. } => unpack(bytes, self.rules).ok_or(Reason::Packing),
            Form::Ranks { unrank, .. } => Ok(unrank(self.rules, rank_in(bytes))),
        }
    }
}

#[inline]
fn rank_in(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |rank, &byte| rank << 8 | u64::from(byte))
}
