//! Reads an `.slc` file, which is XML with a `<Level>` for each level and an `<L>` for each row.

use super::Position;
use super::drawing::{Drawing, Fault};
use super::level::Metric;
use gamesearch::input::{InputError, InputFile};
use gamesearch::plugin::Case;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

pub(super) fn is_xml(text: &str) -> bool {
    let start = text.trim_start();
    ["<?xml", "<!--", "<!DOCTYPE", "<SokobanLevels", "<LevelCollection", "<Level ", "<Level>"]
        .iter()
        .any(|tag| start.starts_with(tag))
}

pub(super) fn read(
    file: &InputFile<'_>,
    metric: Metric,
) -> Result<Vec<Case<Position>>, InputError> {
    let mut xml = Xml { file, reader: Reader::from_str(file.text()), start: 0 };
    let (mut cases, mut depth) = (Vec::new(), 0_usize);
    loop {
        match xml.next()? {
            Event::Start(tag) if is_named(&tag, "Level") => {
                cases.push(xml.read_level(&tag, metric)?)
            }
            Event::Start(tag) if is_named(&tag, "L") => {
                return Err(xml.error("expected `<Level>` around this row"));
            }
            Event::Empty(tag) if is_named(&tag, "Level") => return Err(xml.error(NO_ROWS)),
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof if depth > 0 => return Err(xml.error(CUT_SHORT)),
            Event::Eof => return Ok(cases),
            _ => {}
        }
    }
}

const NO_ROWS: &str = "expected the rows of this level, each in `<L>`, found none";
const CUT_SHORT: &str = "expected a closing tag, found the end of the file";

fn is_named(tag: &BytesStart<'_>, name: &str) -> bool {
    tag.local_name().as_ref().eq_ignore_ascii_case(name)
}

struct Xml<'f, 't> {
    file: &'f InputFile<'t>,
    reader: Reader<&'t [u8]>,
    /// Where the last event begins.
    start: usize,
}

impl<'t> Xml<'_, 't> {
    fn next(&mut self) -> Result<Event<'t>, InputError> {
        self.start = self.end();
        self.file.afford(0)?;
        self.reader.read_event().map_err(|error| {
            let at = self.reader.error_position() as usize;
            self.file.error_in(at..at + 1, format_args!("this is not XML: {error}"))
        })
    }

    fn end(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    fn error(&self, message: &str) -> InputError {
        self.file.error_in(self.start..self.end(), message)
    }

    /// Reads the rest of the level whose `tag` has just been read.
    fn read_level(
        &mut self,
        tag: &BytesStart<'_>,
        metric: Metric,
    ) -> Result<Case<Position>, InputError> {
        let (file, opening) = (self.file, self.start..self.end());
        let id = tag.try_get_attribute("Id").ok().flatten();
        let title =
            id.and_then(|id| Some(quick_xml::escape::unescape(&id.value).ok()?.into_owned()));
        // Where the text of each row begins.
        let (mut drawing, mut starts) = (Drawing::default(), Vec::new());
        let error = |starts: &[usize], fault: Fault| {
            let at = starts[fault.line] + fault.index;
            file.error_in(at..at + 1, fault.message)
        };
        loop {
            let row = match self.next()? {
                Event::Start(tag) if is_named(&tag, "L") => {
                    starts.push(self.end());
                    self.read_row()?
                }
                Event::Empty(tag) if is_named(&tag, "L") => {
                    starts.push(self.start);
                    String::new()
                }
                Event::Start(tag) if is_named(&tag, "Level") => {
                    return Err(self.error("expected `</Level>`"));
                }
                Event::End(tag) if tag.local_name().as_ref().eq_ignore_ascii_case("Level") => break,
                Event::Eof => return Err(self.error(CUT_SHORT)),
                _ => continue,
            };
            drawing.add_line(row.trim_end()).map_err(|fault| error(&starts, fault))?;
        }
        if starts.is_empty() {
            return Err(file.error_in(opening, NO_ROWS));
        }
        let case = drawing.case(metric, false).map_err(|fault| error(&starts, fault))?;
        Ok(case.titled(title.unwrap_or_default()).spanning(opening.start..self.end()))
    }

    /// Reads the text of a row, up to its closing tag.
    fn read_row(&mut self) -> Result<String, InputError> {
        let mut row = String::new();
        loop {
            match self.next()? {
                Event::Text(text) => row += &text,
                Event::CData(text) => row += &text,
                Event::GeneralRef(name) => match name.resolve_char_ref() {
                    Ok(Some(symbol)) => row.push(symbol),
                    _ => return Err(self.error("expected a square, found an entity")),
                },
                Event::Comment(_) => {}
                Event::End(_) => return Ok(row.replace('\u{A0}', " ")),
                _ => return Err(self.error("expected the squares of a row, and `</L>`")),
            }
        }
    }
}
