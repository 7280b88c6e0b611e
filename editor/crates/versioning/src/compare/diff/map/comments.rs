//! Compares the comments of two maps.

use std::collections::BTreeMap;

use engine_map::syntax::damage::excerpt;

use super::Differ;
use crate::compare::pieces::Piece;
use crate::compare::{Detail, Difference, Key, Subject, Verb};

impl Differ<'_> {
    /// Lists the comments that were added or removed. One that only moved is no difference.
    pub(super) fn diff_comments(&mut self, zone: Option<Key>, title: String, lists: [Vec<Piece<'_>>; 2]) {
        const MOST_QUOTED: usize = 3;
        let mut gains = BTreeMap::<&str, i64>::new();
        for (list, step) in lists.iter().zip([-1, 1]) {
            for comment in list.iter().filter(|piece| piece.is_comment()) {
                *gains.entry(comment.body()).or_default() += step;
            }
        }
        gains.retain(|_, gain| *gain != 0);
        if gains.is_empty() {
            return;
        }
        let mut changes = Vec::new();
        for (comment, gain) in gains.iter().take(MOST_QUOTED) {
            let verb = if *gain > 0 { Verb::Added } else { Verb::Removed };
            changes.push(Detail::new(Verb::Changed, format!("`{}` {}", excerpt(comment), verb.word())));
        }
        if gains.len() > MOST_QUOTED {
            changes.push(Detail::new(Verb::Changed, format!("and {} more", gains.len() - MOST_QUOTED)));
        }
        self.found.differences.push(Difference::new(Subject::Comments(zone), title, changes));
    }
}
