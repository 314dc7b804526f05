//! Sets of small Grundy values, and what is known of a position.

/// Values from this one up are never asked about: trying them in turn would take cubic time.
pub(super) const LARGE: u32 = 16;

/// A set of values below [`LARGE`], with one more bit that stands for all the large ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Values(u32);

impl Values {
    pub(super) const ALL: Self = Self(u32::MAX >> (31 - LARGE));
    pub(super) const ZERO: Self = Self(1);

    /// The set with this value, or with all large ones.
    #[inline]
    pub(super) fn of(value: u32) -> Self {
        Self(1 << value.min(LARGE))
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(super) fn has_large(self) -> bool {
        self.0 >> LARGE != 0
    }

    /// The least member, where [`LARGE`] stands for all large ones.
    #[inline]
    pub(super) fn least(self) -> u32 {
        self.0.trailing_zeros()
    }

    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    pub(super) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The members that are no greater than the greatest of `other`, which must not be empty.
    #[inline]
    pub(super) fn up_to(self, other: Self) -> Self {
        Self(self.0 & u32::MAX >> other.0.leading_zeros())
    }

    /// The values that a component may have for the sum to be in this set, if the other components
    /// XOR to `rest`.
    #[inline]
    pub(super) fn less(self, rest: u32) -> Self {
        if rest >= LARGE || self.has_large() {
            return Self::ALL;
        }
        let swap = |set: u32, width: u32, low: u32| {
            if rest & width == 0 { set } else { (set & low) << width | set >> width & low }
        };
        Self(swap(swap(swap(swap(self.0, 1, 0x5555), 2, 0x3333), 4, 0x0F0F), 8, 0x00FF))
    }
}

/// What is known of a position, in one word: its value, or the values that it may still have.
#[derive(Clone, Copy)]
pub(crate) struct Knowledge(u32);

impl Knowledge {
    const EXACT: u32 = 1 << 31;

    #[inline]
    pub(super) fn exactly(value: u32) -> Self {
        Self(value | Self::EXACT)
    }

    #[inline]
    pub(super) fn one_of(possible: Values) -> Self {
        Self(possible.0)
    }

    /// These bytes are part of the format of work folders.
    pub(super) fn to_bytes(self) -> [u8; 4] {
        self.0.to_le_bytes()
    }

    pub(super) fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(u32::from_le_bytes(bytes))
    }

    /// The value, or else the possible ones.
    #[inline]
    pub(super) fn value(self) -> Result<u32, Values> {
        self.0.checked_sub(Self::EXACT).ok_or(Values(self.0))
    }
}
