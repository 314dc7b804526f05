//! What `explore` does with each level, and how it reports that.

use crate::batch::{Done, Job};
use crate::lists::{INDENT, Layout, List};
use crate::pictures::levels;
use crate::pictures::page::Page;
use crate::place::Place;
use crate::records::{self, Fields};
use crate::selection::Indices;
use crate::setup::Setup;
use crate::status::Result;
use crate::text::counted;
use gamesearch::erased::{Analysed, Detail, Figures, InputCase, Position, PuzzleFigures, Request};
use gamesearch::{Census, Meter, Stop};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const BEST_MOVES: (&str, Layout) = ("best_moves", Layout::Labelled("best first moves"));
const LAYERS: (&str, Layout) = ("layers", Layout::Labelled("states at each depth"));
const HARDEST_STATES: (&str, Layout) = ("hardest_states", Layout::Boards("hardest states"));

pub(super) struct Exploring<'a> {
    pub(super) setup: &'a Setup,
    pub(super) measures: bool,
    pub(super) merged: bool,
    pub(super) max_depth: Option<u64>,
    /// The table shows the layers only for one input, and the hardest states only for one case.
    pub(super) has_one_input: bool,
    pub(super) has_one_case: AtomicBool,
    pub(super) page: Option<Page>,
}

impl Exploring<'_> {
    /// The columns of the table.
    fn columns(&self) -> &'static [&'static str] {
        match (self.measures, self.setup.problem.two_players) {
            (false, _) => &["states", "depth"],
            (true, false) => &["states", "depth", "shortest", "solutions", "dead_ends"],
            (true, true) => &["states", "depth", "won", "lost", "drawn"],
        }
    }

    fn finds_hardest(&self) -> bool {
        self.measures && !self.setup.problem.two_players
    }

    /// The fields that a level can be ranked by.
    pub(super) fn measured(&self) -> Vec<&'static str> {
        self.columns().iter().copied().chain(self.finds_hardest().then_some("hardest")).collect()
    }

    /// The result of a level's `census`. `more` holds the fields of `--measures`.
    fn counted(&self, place: &Place, census: &Census, more: Fields) -> Done {
        let mut fields =
            records::fields(json!({ "states": census.states(), "depth": census.depth() }));
        fields.extend(more);
        let lists = vec![list(LAYERS, self.has_one_input, census.layers().to_vec())];
        let cell = |column: &str| match &fields[column] {
            Value::Null => "-".to_owned(),
            value => records::plain(value),
        };
        let text = records::row(self.columns(), cell, &place.name);
        Done { text, fields, lists, ..Done::default() }
    }

    fn analysed(&self, place: &Place, analysed: &Analysed) -> Done {
        let mut done = self.counted(place, &analysed.census, figures(analysed));
        done.lists.insert(0, list(BEST_MOVES, true, analysed.best_moves.clone()));
        if let Figures::Puzzle(PuzzleFigures { hardest, .. }) = analysed.figures {
            let states = counted(analysed.hardest_count, "state");
            let line =
                |moves| format!("\n{INDENT}hardest: {}, from {states}", counted(moves, "move"));
            done.text.extend(hardest.map(line));
            let boards = analysed.hardest_states.iter().map(|view| view.text.trim_end().to_owned());
            let is_shown = self.has_one_input && self.has_one_case.load(Relaxed);
            done.lists.push(list(HARDEST_STATES, is_shown, boards.collect()));
        }
        done
    }
}

fn list<T: Clone + Into<Value> + 'static>(
    (field, layout): (&'static str, Layout),
    is_shown: bool,
    items: Vec<T>,
) -> (List, Layout) {
    (List::of(field, items), if is_shown { layout } else { Layout::Hidden })
}

impl Job for Exploring<'_> {
    fn blank(&self) -> Fields {
        let lists = self.measures.then_some(BEST_MOVES.0).into_iter().chain([LAYERS.0]);
        let hardest = ["hardest", "hardest_count", HARDEST_STATES.0];
        let hardest = hardest.into_iter().filter(|_| self.finds_hardest());
        records::nulls(["status"].iter().chain(self.columns()).copied().chain(lists).chain(hardest))
    }

    fn request(&self) -> Request<'static> {
        let Self { max_depth, merged, .. } = *self;
        Request { max_depth, merged, ..self.setup.request(Detail::Value) }
    }

    fn lists(&self) -> Vec<(&'static str, Layout)> {
        vec![BEST_MOVES, LAYERS, HARDEST_STATES]
    }

    fn signature(&self) -> Fields {
        records::fields(json!({
            "subcommand": "explore",
            "measures": self.measures,
            "merged": self.merged,
            "max_depth": self.max_depth,
            "layers": self.has_one_input,
        }))
    }

    fn opened(&self, _: usize, _: &str, _: &[InputCase], picked: Indices) -> Result<()> {
        self.has_one_case.store(picked.len() == 1, Relaxed);
        Ok(())
    }

    fn page(&self) -> Option<&Page> {
        self.page.as_ref()
    }

    fn run(
        &self,
        place: &Place,
        case: &dyn Position,
        request: &mut Request<'_>,
        meter: &Meter<'_>,
    ) -> Result<Done, Stop> {
        if !self.measures {
            let census = request.within(meter, |request| case.count(request))?;
            return Ok(self.counted(place, &census, Fields::new()));
        }
        let outcome = meter.delegate(|limits| case.analyse(limits, self.merged, None));
        let outcome = outcome.map(|analysed| (self.analysed(place, &analysed), analysed));
        if let Some(page) = &self.page {
            let result = outcome.as_ref().map(|(done, analysed)| (&done.fields, analysed));
            levels::add(page, place, case, result);
        }
        Ok(outcome?.0)
    }

    fn column_headings(&self) -> Option<String> {
        Some(records::row(self.columns(), |column| column.replace('_', " "), "input\n"))
    }

    fn unknown(&self, place: &Place) -> String {
        records::row(
            self.columns(),
            |column| if column == "states" { "UNKNOWN" } else { "-" }.to_owned(),
            &place.name,
        )
    }
}

fn figures(analysed: &Analysed) -> Fields {
    records::fields(match &analysed.figures {
        // The count of solutions is text, since it can outgrow the numbers of any JSON reader.
        Figures::Puzzle(PuzzleFigures { shortest, solutions, dead_ends, hardest }) => json!({
            "shortest": shortest,
            "solutions": solutions,
            "dead_ends": dead_ends,
            "hardest": hardest,
            "hardest_count": analysed.hardest_count,
        }),
        Figures::Game { won, lost, drawn } => json!({ "won": won, "lost": lost, "drawn": drawn }),
    })
}
