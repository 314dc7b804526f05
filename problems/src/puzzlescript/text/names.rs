//! The names that the objects and the legend define.

use super::source::{Parsed, Word};
use crate::puzzlescript::program::{ObjectId, Selection, Thing, Vocabulary};
use std::collections::HashMap;

const MOST_NAMES: usize = 8192;

#[derive(Clone)]
pub(super) enum Meaning {
    Thing(Thing),
    /// Several objects in one cell.
    Aggregate(Vec<ObjectId>),
}

#[derive(Default)]
pub(super) struct Names {
    pub(super) vocabulary: Vocabulary,
    /// Each name with its meaning, in the order of their definitions.
    pub(super) defined: Vec<(Word, Meaning)>,
    index: HashMap<String, usize>,
}

impl Names {
    pub(super) fn define(&mut self, name: &Word, meaning: Meaning) -> Parsed<()> {
        if self.defined.len() == MOST_NAMES {
            return Err(name.fault(format!("a game may define at most {MOST_NAMES} names")));
        }
        if self.index.insert(name.text.clone(), self.defined.len()).is_some() {
            return Err(name.fault(format!("the name `{}` is already in use", name.shown())));
        }
        self.defined.push((name.clone(), meaning));
        Ok(())
    }

    pub(super) fn definition(&self, name: &str) -> Option<&(Word, Meaning)> {
        self.index.get(name).map(|&index| &self.defined[index])
    }

    pub(super) fn meaning(&self, name: &Word) -> Parsed<&Meaning> {
        let undefined =
            || name.fault(format!("`{}` is not defined in OBJECTS or LEGEND", name.shown()));
        self.definition(&name.text).map(|(_, meaning)| meaning).ok_or_else(undefined)
    }

    pub(super) fn selection(&self, meaning: &Meaning) -> Selection {
        match meaning {
            Meaning::Thing(thing) => {
                Selection { members: self.vocabulary.members(thing).to_vec(), needs_all: false }
            }
            Meaning::Aggregate(members) => Selection { members: members.clone(), needs_all: true },
        }
    }

    /// Reads a line of the legend: `a = b`, `a = b and c` or `a = b or c`.
    pub(super) fn read_legend(&mut self, words: &[Word]) -> Parsed<()> {
        let (name, parts) = match words {
            [name, sign, parts @ ..] if sign.text == "=" && name.text != "=" => (name, parts),
            [_, other, ..] => return Err(other.instead_of("`=`")),
            _ => return Err(words[0].lacks("`=`")),
        };
        let joint = parts.get(1).map_or("", |joint| &joint.text);
        let mut members: Vec<ObjectId> = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            if index % 2 == 1 {
                match &*part.text {
                    "and" | "or" if part.text == joint => continue,
                    "and" | "or" => {
                        return Err(part.fault("`and` and `or` cannot be mixed in one line"));
                    }
                    _ => return Err(part.instead_of("`and` or `or`")),
                }
            }
            let meaning = self.meaning(part)?;
            match (joint, meaning) {
                ("and", Meaning::Thing(Thing::Property(_))) => {
                    return Err(
                        part.fault("a name that is defined with `or` cannot be used with `and`")
                    );
                }
                ("or", Meaning::Aggregate(_)) => {
                    return Err(
                        part.fault("a name that is defined with `and` cannot be used with `or`")
                    );
                }
                _ => members.extend(self.selection(meaning).members),
            }
            let mut is_listed = vec![false; self.vocabulary.objects.len()];
            let count = members.len();
            members.retain(|&member| !std::mem::replace(&mut is_listed[usize::from(member)], true));
            if joint == "and" && members.len() < count {
                return Err(part.fault("an object cannot be in one cell twice"));
            }
        }
        if parts.len() % 2 == 0 {
            return Err(words[words.len() - 1].lacks("a name"));
        }
        let meaning = match (joint, self.meaning(&parts[0])?) {
            ("and", _) => Meaning::Aggregate(members),
            // Each name of a property binds on its own in a rule.
            ("or", _) | (_, Meaning::Thing(Thing::Property(_))) => {
                self.vocabulary.properties.push(members);
                Meaning::Thing(Thing::Property(self.vocabulary.properties.len() as u16 - 1))
            }
            (_, same) => same.clone(),
        };
        self.define(name, meaning)
    }
}
