//! Reads the text of a game into a [`Program`].
//!
//! `source` cuts it into lines, and this file hands each to the reader of its section: `prelude`,
//! `objects`, `names` for the legend, `statements`, `groups` and `maps`. `rule` reads one rule, and
//! `expand` makes its copies. Whatever the reference program only warns of is accepted.

mod expand;
mod groups;
mod maps;
mod names;
mod objects;
mod prelude;
mod rule;
mod source;
mod statements;

pub(super) use source::Fault;

use super::program::{Map, Program, Selection, Settings, WinCondition};
use groups::Groups;
use maps::Maps;
use names::Names;
use objects::Objects;
use prelude::Prelude;
use source::{Line, Parsed, Source, Word, is_name_letter, is_space};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Prelude,
    Objects,
    Legend,
    Sounds,
    Layers,
    Rules,
    Wins,
    Levels,
}

/// The sections after the prelude, in their order.
const HEADINGS: [(&str, Section); 7] = [
    ("objects", Section::Objects),
    ("legend", Section::Legend),
    ("sounds", Section::Sounds),
    ("collisionlayers", Section::Layers),
    ("rules", Section::Rules),
    ("winconditions", Section::Wins),
    ("levels", Section::Levels),
];

/// Returns true if the text has the headings that no other format has.
pub(super) fn has_sections(text: &str) -> bool {
    let has = |name: &str| {
        let first_word = |line| str::split(line, |symbol| !is_name_letter(symbol)).next();
        text.split(['\n', '\r'])
            .filter_map(|line| first_word(line.trim_start()))
            .any(|word| word.eq_ignore_ascii_case(name))
    };
    ["objects", "collisionlayers", "rules"].into_iter().all(has)
}

#[derive(Default)]
struct Reader {
    prelude: Prelude,
    settings: Settings,
    names: Names,
    objects: Objects,
    groups: Groups,
    wins: Vec<WinCondition<Selection>>,
    maps: Maps,
}

pub(super) fn read(text: &str) -> Parsed<(Program, Vec<Map>)> {
    let (mut source, mut reader, mut section) =
        (Source::new(text), Reader::default(), Section::Prelude);
    let mut has_levels = false;
    while let Some(line) = source.next(|before| begins_message(before, section)) {
        let head = line.head();
        if head.text.bytes().all(|byte| byte == b'=') {
            continue;
        }
        let first_word = head.text.split(|symbol| !is_name_letter(symbol)).next();
        let heading = HEADINGS.iter().position(|heading| Some(heading.0) == first_word);
        match heading.filter(|_| section != Section::Levels) {
            Some(index) if index != section as usize => {
                return Err(head.instead_of(&next_heading(section)));
            }
            Some(index) => {
                if let Some(more) =
                    line.statement(&[]).iter().find(|word| word.text != HEADINGS[index].0)
                {
                    return Err(more.fault("only a comment may follow the heading of a section"));
                }
                reader.end(section, &head)?;
                section = HEADINGS[index].1;
            }
            None => {
                has_levels |= section == Section::Levels;
                reader.read(section, line)?;
            }
        }
    }
    if !has_levels {
        let end = text.trim_end().len();
        let wanted =
            if section == Section::Levels { "a level".to_owned() } else { next_heading(section) };
        return Err(Fault {
            span: end..end,
            message: format!("expected {wanted}, found the end of the file"),
        });
    }
    reader.finish()
}

fn next_heading(section: Section) -> String {
    format!("the section {}", HEADINGS[section as usize].0.to_uppercase())
}

/// Returns true if what follows this start of a line is the text of a message.
fn begins_message(start: &str, section: Section) -> bool {
    match section {
        Section::Levels => start.trim_start_matches(is_space).to_lowercase().starts_with("message"),
        Section::Rules => start
            .split(|symbol| !is_name_letter(symbol))
            .any(|word| word.eq_ignore_ascii_case("message")),
        _ => false,
    }
}

impl Reader {
    fn read(&mut self, section: Section, mut line: Line<'_>) -> Parsed<()> {
        let head = line.head();
        let is_message = begins_message(&head.text, section);
        // Two glyphs of another encoding would have become one character. A title may keep such damage.
        let checked = if section == Section::Prelude {
            head.text.split(is_space).next().unwrap_or_default()
        } else {
            &head.text
        };
        if checked.contains(['\u{FFFD}', '\0']) && !is_message {
            return Err(head.fault("this line is not valid UTF-8; save it as UTF-8"));
        }
        if line.follows_blank || is_message {
            self.objects.finish(&mut self.names)?;
            self.maps.finish();
        }
        let names = &mut self.names;
        match section {
            Section::Prelude => self.prelude.read(&line.statement(&[])),
            Section::Objects => self.objects.read(&line.statement(&[]), &self.settings, names),
            Section::Legend => names.read_legend(&line.statement(&["="])),
            Section::Sounds => statements::check_sound(&line.statement(&[]), names),
            Section::Layers => objects::read_layer(&line.statement(&[","]), names),
            Section::Rules => self.groups.read(line, names),
            Section::Wins => {
                line.cut_at_comment();
                statements::read_win_condition(&line.statement(&[]), names)
                    .map(|win| self.wins.push(win))
            }
            Section::Levels if is_message => Ok(()),
            Section::Levels => self.maps.read_row(&line, names),
        }
    }

    /// Ends a `section` at the `heading` of the next.
    fn end(&mut self, section: Section, heading: &Word) -> Parsed<()> {
        match section {
            Section::Prelude => self.settings = self.prelude.finish()?,
            Section::Objects => self.objects.finish(&mut self.names)?,
            Section::Layers => {
                if let Some(name) = ["background", "player"]
                    .into_iter()
                    .find(|name| self.names.definition(name).is_none())
                {
                    return Err(heading
                        .fault(format!("OBJECTS or LEGEND must define `{name}` before this")));
                }
                objects::check_layers(&self.names)?;
            }
            Section::Rules if self.groups.has_open_loop() => {
                return Err(heading.instead_of("`endloop`"));
            }
            Section::Wins => self.maps = Maps::new(&self.names),
            _ => {}
        }
        Ok(())
    }

    fn finish(mut self) -> Parsed<(Program, Vec<Map>)> {
        self.maps.finish();
        let names = &self.names;
        let [(name, background), (_, player)] = ["background", "player"]
            .map(|name| names.definition(name).expect("the layers were checked"));
        let (background, player) = (names.selection(background), names.selection(player));
        let layer = |&object| names.vocabulary.layer(object);
        if background.needs_all
            || background
                .members
                .iter()
                .any(|member| layer(member) != layer(&background.members[0]))
        {
            return Err(name
                .fault("the background must be one object, or a choice of objects in one layer"));
        }
        let program = Program {
            settings: self.settings,
            vocabulary: self.names.vocabulary,
            glyphs: self.maps.glyphs,
            player,
            background: background.members[0],
            rules: self.groups.lists,
            wins: self.wins,
        };
        Ok((program, self.maps.maps))
    }
}
