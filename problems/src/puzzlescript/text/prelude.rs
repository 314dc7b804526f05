//! Reads the prelude, and the colours that its palette gives.

use super::source::{Parsed, Word};
use crate::puzzlescript::program::Settings;
use gamesearch::plugin::Colour;

/// A line with the names of the colours, and then one for each palette in the order of their numbers.
const PALETTES: &str = include_str!("palettes.txt");
/// The number of `arnecolors`.
const USUAL_PALETTE: usize = 4;

/// The settings that have a value, and those that have none, which change neither play nor looks here.
const VALUES: [&str; 8] = [
    "title",
    "author",
    "homepage",
    "youtube",
    "key_repeat_interval",
    "again_interval",
    "flickscreen",
    "zoomscreen",
];
const SWITCHES: [&str; 7] = [
    "debug",
    "verbose_logging",
    "throttle_movement",
    "norepeat_action",
    "noundo",
    "norestart",
    "scanline",
];

#[derive(Default)]
pub(super) struct Prelude {
    settings: Settings,
    /// The colours that it names, which the palette may follow. The flag marks the background.
    colours: Vec<(bool, Word)>,
}

impl Prelude {
    pub(super) fn read(&mut self, words: &[Word]) -> Parsed<()> {
        let (name, settings) = (&words[0], &mut self.settings);
        let value = || words.get(1).ok_or_else(|| name.lacks("a value"));
        match &*name.text {
            "run_rules_on_level_start" => settings.runs_rules_at_start = true,
            "require_player_movement" => settings.requires_player_movement = true,
            "noaction" => settings.has_no_action = true,
            "realtime_interval" => {
                return Err(name.fault(
                    "this game runs in real time, and only turn-based games can be solved",
                ));
            }
            "color_palette" => {
                let value = value()?;
                let is_named = |&(number, row): &(usize, &str)| {
                    row.split(' ').next() == Some(&value.text) || number.to_string() == value.text
                };
                let palette = PALETTES.lines().enumerate().skip(1).find(is_named);
                settings.palette = Some(
                    palette.ok_or_else(|| value.instead_of("a palette, such as `arnecolors`"))?.0,
                );
            }
            "background_color" | "text_color" => {
                self.colours.push((name.text.starts_with('b'), value()?.clone()))
            }
            other if VALUES.contains(&other) => value().map(drop)?,
            other if SWITCHES.contains(&other) => {}
            _ => {
                let name_shown = name.shown();
                return Err(name.fault(format!(
                    "`{name_shown}` is no setting of PuzzleScript; the extensions of its forks are not supported"
                )));
            }
        }
        Ok(())
    }

    pub(super) fn finish(&mut self) -> Parsed<Settings> {
        let mut settings = std::mem::take(&mut self.settings);
        for (is_background, word) in &self.colours {
            let [colour] = colours(word, &settings)?[..] else {
                return Err(word.instead_of("one colour"));
            };
            settings.backdrop = if *is_background { colour } else { settings.backdrop };
        }
        Ok(settings)
    }
}

/// The colours of a word, which may run together. `None` is transparent.
pub(super) fn colours(word: &Word, settings: &Settings) -> Parsed<Vec<Option<Colour>>> {
    let row = |number: usize| PALETTES.lines().nth(number).unwrap_or_default().split(' ').skip(1);
    let (text, mut colours) = (word.text.replace("gray", "grey"), Vec::new());
    let mut rest = &*text;
    while !rest.is_empty() {
        let mut palette = row(0)
            .zip(row(settings.palette.unwrap_or(USUAL_PALETTE)))
            .chain([("transparent", "0000")]);
        let digits = rest
            .strip_prefix('#')
            .map(|rest| &rest[..rest.bytes().take_while(u8::is_ascii_hexdigit).count()]);
        let (len, digits) = match digits {
            Some(digits) if [3, 4, 6, 8].contains(&digits.len()) => (digits.len() + 1, digits),
            _ => (palette
                .find(|(name, _)| rest.starts_with(name))
                .map(|(name, digits)| (name.len(), digits)))
            .ok_or_else(|| word.instead_of("a colour, such as `red` or `#ff8000`"))?,
        };
        colours.push(from_hex(digits));
        rest = &rest[len..];
    }
    Ok(colours)
}

/// A colour that is less than half opaque counts as transparent.
fn from_hex(digits: &str) -> Option<Colour> {
    let width = if digits.len() < 6 { 1 } else { 2 };
    let channel = |index: usize| {
        let value = u8::from_str_radix(digits.get(index * width..(index + 1) * width)?, 16).ok()?;
        Some(if width == 1 { value * 17 } else { value })
    };
    channel(3).is_none_or(|alpha| alpha >= 128).then_some(Colour::Rgb(
        channel(0)?,
        channel(1)?,
        channel(2)?,
    ))
}
