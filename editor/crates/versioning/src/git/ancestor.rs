//! The base of a merge, which has to be worked out where the branches have several merge bases.

use crate::compare::{Conflict, Merged, Subject, Wish};

/// A three-way merge of maps, images or projects.
pub type Merge<'a, T> = &'a dyn Fn([&T; 3], &Wish) -> Merged<T>;

/// What a merge starts from.
pub enum Ancestor {
    /// The histories are unrelated.
    Nothing,
    /// By its place in a list of commits.
    Commit(usize),
    /// A merge of two bases: their own ancestor, and the two.
    Virtual(Box<[Self; 3]>),
}

/// A base, and what else it could be if merge bases conflict with each other.
struct Base<T> {
    /// With neither's change wherever they conflict, so that the merge at hand conflicts there too.
    neutral: T,
    /// With the first one's changes in those places, and with the second's.
    readings: Option<[T; 2]>,
}

impl<T> Base<T> {
    fn reading(&self, which: usize) -> &T {
        self.readings.as_ref().map_or(&self.neutral, |readings| &readings[which])
    }
}

impl Ancestor {
    /// `versions` has what each commit holds.
    fn evaluate<T: Clone>(&self, versions: &[T], empty: &T, merge: Merge<'_, T>) -> Base<T> {
        let parts = match self {
            Self::Nothing => return Base { neutral: empty.clone(), readings: None },
            Self::Commit(index) => return Base { neutral: versions[*index].clone(), readings: None },
            Self::Virtual(parts) => parts.each_ref().map(|part| part.evaluate(versions, empty, merge)),
        };
        let [root, first, second] = parts.each_ref().map(|part| &part.neutral);
        let ours = Wish::default();
        let joined = merge([root, first, second], &ours);
        if joined.conflicts.is_empty() && parts[1..].iter().all(|part| part.readings.is_none()) {
            return Base { neutral: joined.result, readings: None };
        }
        // What each side adds to the other in a merge that it loses is the part of its work that is not in dispute.
        let second_wins = merge([root, first, second], &Wish::Theirs).result;
        let with_seconds_work = merge([first, root, &joined.result], &ours).result;
        let neutral = merge([second, &with_seconds_work, &second_wins], &ours).result;
        let readings = [(0, ours), (1, Wish::Theirs)]
            .map(|(which, wish)| merge([root, parts[1].reading(which), parts[2].reading(which)], &wish).result);
        Base { neutral, readings: Some(readings) }
    }

    /// Whether Git, in working this base out, merges two files. `holds` says whether a commit, or with `None` a
    /// stand-in, is the file of a side, counted from the base.
    pub fn joins(&self, holds: &impl Fn(Option<usize>, usize) -> bool) -> bool {
        let Self::Virtual(parts) = self else { return false };
        let may_start_here = matches!(parts[0], Self::Virtual(_)) || !holds(None, 0);
        let has_sides = [1, 2].into_iter().all(|side| parts[1..].iter().any(|part| part.may_be(holds, side)));
        (may_start_here && has_sides) || parts.iter().any(|part| part.joins(holds))
    }

    fn may_be(&self, holds: &impl Fn(Option<usize>, usize) -> bool, side: usize) -> bool {
        match self {
            Self::Nothing => false,
            Self::Commit(index) => holds(Some(*index), side),
            Self::Virtual(parts) => holds(None, side) || parts[1..].iter().any(|part| part.may_be(holds, side)),
        }
    }

    /// What Git has in its own base for a file, given the id of that file's blob in each commit. `None` is a stand-in.
    pub fn blob<'a>(&self, ids: &[Option<&'a str>]) -> Option<Option<&'a str>> {
        match self {
            Self::Nothing => Some(None),
            Self::Commit(index) => Some(ids[*index]),
            Self::Virtual(parts) => match parts.each_ref().map(|part| part.blob(ids)) {
                [root, first, second] if second.is_some() && (second == root || second == first) => first,
                [root, first, second] if first.is_some() && first == root => second,
                _ => None,
            },
        }
    }
}

/// The base, ours and theirs.
pub struct ThreeWay<T> {
    base: Base<T>,
    pub ours: T,
    pub theirs: T,
}

impl<T: Clone> ThreeWay<T> {
    pub fn plain([base, ours, theirs]: [T; 3]) -> Self {
        Self { base: Base { neutral: base, readings: None }, ours, theirs }
    }

    /// `versions` has what each commit holds, ending with ours and theirs.
    pub(super) fn from_commits(ancestor: &Ancestor, versions: &[T], empty: &T, merge: Merge<'_, T>) -> Self {
        let [ours, theirs] = [2, 1].map(|from_end| versions[versions.len() - from_end].clone());
        let mut base = ancestor.evaluate(versions, empty, merge);
        // A side that went back to the old value would look unchanged, so the base that shows most conflicts is used.
        if let Some(readings) = &mut base.readings {
            let conflicts = |base: &T| merge([base, &ours, &theirs], &Wish::default()).conflicts.len();
            let mut most = conflicts(&base.neutral);
            for reading in readings {
                let count = conflicts(reading);
                if count > most {
                    most = count;
                    std::mem::swap(reading, &mut base.neutral);
                }
            }
        }
        Self { base, ours, theirs }
    }

    pub fn sides(&self) -> [&T; 3] {
        [&self.base.neutral, &self.ours, &self.theirs]
    }

    /// Merges them. It is also a conflict if the result depends on which of two conflicting merge bases is believed.
    pub fn merge(&self, merge: Merge<'_, T>, is_same: impl Fn(&T, &T) -> bool) -> Merged<T> {
        let mut merged = merge(self.sides(), &Wish::default());
        let agrees =
            |base: &T| is_same(&merge([base, &self.ours, &self.theirs], &Wish::default()).result, &merged.result);
        if merged.conflicts.is_empty() && !self.base.readings.iter().flatten().all(agrees) {
            let title = "what an earlier merge of these branches had a conflict over".to_owned();
            let deeds = ["settled it one way".to_owned(), "settled it another way".to_owned()];
            merged.conflicts.push(Conflict::new(Subject::File, title, deeds));
        }
        merged
    }
}
