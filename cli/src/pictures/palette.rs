//! The colours of boards. They are among a terminal's 256, so that pages and terminals agree.

use gamesearch::plugin::Colour;

/// One of those colours, from 16 up. The first 16 vary with the terminal's theme.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Xterm(pub(super) u8);

pub(super) const FLOOR: Xterm = Xterm(254);
pub(super) const WALL: Xterm = Xterm(60);
pub(super) const TARGET: Xterm = Xterm(124);
pub(super) const BLACK: Xterm = Xterm(16);
const WHITE: Xterm = Xterm(231);

/// How a [`Colour`] is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Paint {
    pub(super) fill: Xterm,
    /// For what is written on it.
    pub(super) ink: Xterm,
    /// A letter for the colour, used where nothing else distinguishes two pieces.
    pub(super) letter: char,
}

impl From<Colour> for Paint {
    fn from(colour: Colour) -> Self {
        let (fill, ink, letter) = match colour {
            Colour::Red => (160, WHITE, 'R'),
            Colour::Blue => (26, WHITE, 'B'),
            Colour::Yellow => (220, BLACK, 'Y'),
            Colour::Green => (71, BLACK, 'G'),
            Colour::Purple => (97, WHITE, 'P'),
            Colour::Orange => (214, BLACK, 'O'),
            Colour::Teal => (37, BLACK, 'T'),
            Colour::Pink => (218, BLACK, 'K'),
            Colour::Brown => (94, WHITE, 'N'),
            _ => (248, BLACK, 'E'),
        };
        Self { fill: Xterm(fill), ink, letter }
    }
}

impl Xterm {
    /// The colour in CSS. Up to 231 the numbers count through a cube of side 6, and then come greys.
    pub(super) fn css(self) -> String {
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        let [red, green, blue] = match self.0 {
            232.. => [8 + 10 * (self.0 - 232); 3],
            _ => [36, 6, 1].map(|weight| level((self.0 - 16) / weight % 6)),
        };
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}
