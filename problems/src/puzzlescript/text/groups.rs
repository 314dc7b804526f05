//! Gathers the rules into groups and loops.

use super::expand::Expander;
use super::names::Names;
use super::rule;
use super::source::{Line, Parsed, Word};
use crate::puzzlescript::program::{Group, Rule, RuleList};

/// The reference keeps the number of a rigid group in five bits.
const MOST_RIGID_GROUPS: u8 = 30;

#[derive(Default)]
pub(super) struct Groups {
    /// The rules that run before movement, and the late ones.
    pub(super) lists: [RuleList<Rule>; 2],
    expander: Expander,
    /// Whether each list has a group for the last line that had no `+`, if there was one.
    is_open: Option<[bool; 2]>,
    /// If a loop is open, the length of each list at its start.
    loop_start: Option<[usize; 2]>,
    /// Whether a loop has begun or ended since the last rule.
    is_at_loop_point: bool,
    rigid_groups: u8,
}

impl Groups {
    pub(super) fn read(&mut self, mut line: Line<'_>, names: &Names) -> Parsed<()> {
        let (head, rest) = (line.head(), line.cut_at_comment());
        if head.text == "startloop" || head.text == "endloop" {
            return self.read_loop_point(&head);
        }
        if let Some(rest) = rest.filter(|_| !head.text.contains("->")) {
            return Err(rest.fault("a comment cannot stand inside a rule"));
        }
        if line.follows_comment() {
            return Err(head.fault("a rule cannot follow a comment on the same line"));
        }
        let mut words = line.words(&["[", "]", "|", "->"]);
        let joins = words[0].text.starts_with('+');
        if joins {
            words[0] = words[0].split_at(1).1;
            words.retain(|word| !word.text.is_empty());
        }
        if joins && (self.is_open.is_none() || words.is_empty()) {
            return Err(head.fault("`+` must stand between a rule and one that joins its group"));
        }
        if std::mem::take(&mut self.is_at_loop_point) && joins {
            return Err(head.fault("a loop cannot begin or end inside a group of rules"));
        }
        let Some(written) = rule::read(&words, line.number, names)? else { return Ok(()) };
        let copies =
            self.expander.expand(&written, &names.vocabulary).map_err(|why| head.fault(why))?;
        let is_open = self.is_open.insert(self.is_open.filter(|_| joins).unwrap_or_default());
        let list = &mut self.lists[usize::from(written.is_late)];
        if copies.is_empty() {
            return Ok(());
        }
        if !std::mem::replace(&mut is_open[usize::from(written.is_late)], true) {
            list.push(Group { rules: Vec::new(), rigid_number: 0, loops_to: None });
        }
        let group = list.last_mut().expect("the group is open");
        group.rules.extend(copies);
        if written.is_rigid && group.rigid_number == 0 {
            self.rigid_groups += 1;
            group.rigid_number = self.rigid_groups;
        }
        if self.rigid_groups > MOST_RIGID_GROUPS {
            return Err(
                head.fault(format!("a game may have at most {MOST_RIGID_GROUPS} rigid groups"))
            );
        }
        Ok(())
    }

    fn read_loop_point(&mut self, word: &Word) -> Parsed<()> {
        self.is_at_loop_point = true;
        match (word.text == "startloop", self.loop_start) {
            (true, None) => self.loop_start = Some(self.lists.each_ref().map(Vec::len)),
            (true, Some(_)) => return Err(word.fault("a loop cannot begin inside another")),
            (false, None) => return Err(word.fault("this ends no loop")),
            (false, Some(starts)) => {
                for (list, start) in self.lists.iter_mut().zip(starts) {
                    if let Some(last) = list[start..].last_mut() {
                        last.loops_to = Some(start);
                    }
                }
                self.loop_start = None;
            }
        }
        Ok(())
    }

    pub(super) fn has_open_loop(&self) -> bool {
        self.loop_start.is_some()
    }
}
