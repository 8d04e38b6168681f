//! What it takes to undo an edit, or to make it again.

use std::collections::VecDeque;
use std::ops::Range;

use super::poses::Pose;

const MOST_STEPS: usize = 200;

/// What an edit does to a run under way, beyond what shows in comparing the two starts.
#[derive(Clone, Default)]
pub(super) struct Effects {
    /// Old names and new.
    pub renames: Vec<(String, String)>,
    pub replanned: Vec<String>,
    /// Objects that must be created anew.
    pub remade: Vec<String>,
    /// Where objects go. With no pose, that is where they start.
    pub poses: Vec<(String, Option<Pose>)>,
    pub restarts: bool,
}

impl Effects {
    pub fn reversed(&self) -> Self {
        Self {
            renames: self.renames.iter().map(|(old, new)| (new.clone(), old.clone())).collect(),
            poses: self.poses.iter().map(|(name, _)| (name.clone(), None)).collect(),
            ..self.clone()
        }
    }
}

/// Leads from one text back to another. It holds only the stretch in which they differ.
#[derive(Clone)]
pub(super) struct Step {
    /// Such as "move Truck 1".
    pub label: String,
    pub effects: Effects,
    /// The name of the object that it concerns, once it is taken.
    pub subject: Option<String>,
    range: Range<usize>,
    text: String,
}

impl Step {
    pub fn between(from: &str, to: &str, label: String, effects: Effects) -> Self {
        let same = |pair: &(u8, u8)| pair.0 == pair.1;
        let head = from.floor_char_boundary(from.bytes().zip(to.bytes()).take_while(same).count());
        let tail =
            from[head..].bytes().rev().zip(to[head..].bytes().rev()).take_while(same).count();
        let end = from.ceil_char_boundary(from.len() - tail);
        let text = to[head..to.len() - (from.len() - end)].to_owned();
        Self { label, effects, subject: None, range: head..end, text }
    }

    pub fn apply_to(&self, text: &str) -> String {
        [&text[..self.range.start], &self.text, &text[self.range.end..]].concat()
    }
}

#[derive(Default)]
pub(super) struct History {
    pub undo: VecDeque<Step>,
    pub redo: VecDeque<Step>,
}

impl History {
    pub fn record(&mut self, step: Step) {
        self.redo.clear();
        self.undo.push_back(step);
        self.undo.drain(..self.undo.len().saturating_sub(MOST_STEPS));
    }

    /// Where things were in one run means nothing in the next.
    pub fn forget_poses(&mut self) {
        let steps = self.undo.iter_mut().chain(&mut self.redo);
        steps.flat_map(|step| &mut step.effects.poses).for_each(|(_, pose)| *pose = None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_leads_to_the_other_text_wherever_they_part() {
        let texts = ["", "aa", "aaa", "aéa", "aèa", "aɩa", "éé"];
        for (from, to) in texts.iter().flat_map(|from| texts.map(|to| (from, to))) {
            assert_eq!(
                Step::between(from, to, String::new(), Effects::default()).apply_to(from),
                to
            );
        }
    }
}
