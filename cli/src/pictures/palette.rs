//! The colours of boards. The named ones are among a terminal's 256, so that pages and terminals agree.

use anstyle::{Ansi256Color, Color, RgbColor};
use gamesearch::plugin::Colour;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rgb([u8; 3]);

pub(super) const FLOOR: Rgb = xterm(254);
pub(super) const WALL: Rgb = xterm(60);
pub(super) const TARGET: Rgb = xterm(124);
const BLACK: Rgb = xterm(16);
const WHITE: Rgb = xterm(231);

/// A terminal's colour from 16 up. Up to 231 they count through a cube of side 6, and then come greys.
const fn xterm(number: u8) -> Rgb {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let index = number as usize - 16;
    match number {
        232.. => Rgb([8 + 10 * (number - 232); 3]),
        _ => Rgb([LEVELS[index / 36], LEVELS[index / 6 % 6], LEVELS[index % 6]]),
    }
}

impl From<Colour> for Rgb {
    fn from(colour: Colour) -> Self {
        xterm(match colour {
            Colour::Rgb(red, green, blue) => return Self([red, green, blue]),
            Colour::Red => 160,
            Colour::Blue => 26,
            Colour::Yellow => 220,
            Colour::Green => 71,
            Colour::Purple => 97,
            Colour::Orange => 214,
            Colour::Teal => 37,
            Colour::Pink => 218,
            Colour::Brown => 94,
            _ => 248,
        })
    }
}

impl Rgb {
    pub(super) fn css(self) -> String {
        let [red, green, blue] = self.0;
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    /// The colour for what is written on this one.
    pub(super) fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(u32::from);
        if 3 * red + 6 * green + blue < 1200 { WHITE } else { BLACK }
    }
}

/// A terminal that does not say that it has all colours gets the nearest of its 256.
impl From<Rgb> for Color {
    fn from(colour: Rgb) -> Self {
        static HAS_ALL: LazyLock<bool> = LazyLock::new(|| {
            std::env::var("COLORTERM").is_ok_and(|kind| ["truecolor", "24bit"].contains(&&*kind))
        });
        let distance = |&number: &u8| {
            xterm(number)
                .0
                .iter()
                .zip(colour.0)
                .map(|(one, other)| u32::from(one.abs_diff(other)).pow(2))
                .sum::<u32>()
        };
        let [red, green, blue] = colour.0;
        if *HAS_ALL {
            RgbColor(red, green, blue).into()
        } else {
            Ansi256Color((16..=255).min_by_key(distance).unwrap_or(16)).into()
        }
    }
}
