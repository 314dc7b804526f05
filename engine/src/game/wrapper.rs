/// Implements `GameState` for a newtype around a state: its literal rules, and `canonical` if named.
/// Its states keep their bytes, but go into memory whole unless `canonical` is named too.
macro_rules! wrap_rules {
    ($wrapper:ident $(, $canonical:ident)?) => {
        #[diagnostic::do_not_recommend]
        impl<S: $crate::GameState> $crate::GameState for $wrapper<S> {
            type Rules = S::Rules;
            type Move = S::Move;

            #[inline(always)]
            fn moves(&self, rules: &S::Rules, out: &mut $crate::Moves<S::Move>) {
                self.0.moves(rules, out);
            }

            #[inline(always)]
            fn apply(&self, rules: &S::Rules, mv: S::Move) -> Self {
                Self(self.0.apply(rules, mv))
            }

            fn packing() -> Option<$crate::Packing<Self>> {
                fn codec<S: $crate::GameState>() -> Result<$crate::game::Codec<S>, $crate::Reason> {
                    S::packing().and_then(|packing| packing.codec()).ok_or($crate::Reason::Packing)
                }
                let packing = S::packing()?.for_wrapper(
                    |state: &Self, bytes| (codec()?.pack)(&state.0, bytes),
                    |bytes| (codec()?.unpack)(bytes).map(Self),
                );
                let packing = packing.unwrap_or($crate::Packing::custom(
                    |state: &Self, rules, bytes| {
                        let packer = S::packing().and_then(|packing| packing.under(rules));
                        // Bytes that are missing fail the check that they give the state back.
                        let _ = packer.map(|packer| packer.pack(&state.0, bytes));
                    },
                    |bytes, rules| S::packing()?.under(rules)?.unpack(bytes).ok().map(Self),
                ));
                let is_plain = stringify!($($canonical)?).is_empty();
                Some(if is_plain { packing.only_on_disk() } else { packing })
            }

            $(
                #[inline(always)]
                fn $canonical(self, rules: &S::Rules) -> Self {
                    Self(self.0.$canonical(rules))
                }
            )?
        }
    };
}

pub(crate) use wrap_rules;
