//! The base of a merge, which has to be built where the branches have several merge bases.

use super::Repository;
use crate::compare::{BASE, Conflict, Merged, OURS, Strategy, Subject, THEIRS};

/// A three-way merge of maps, images or projects.
pub type MergeFn<'a, T> = &'a dyn Fn([&T; 3], &Strategy) -> Merged<T>;

/// The best ancestors that a commit has in common with a merge of the others.
pub fn merge_bases(repository: &Repository, commit: &str, others: &[String]) -> Vec<String> {
    let arguments = ["merge-base", "--all", commit].into_iter().chain(others.iter().map(String::as_str));
    // Git fails where there is none.
    repository.words(arguments).unwrap_or_default()
}

/// How the base of a merge comes from commits.
pub enum MergeBase {
    /// The histories are unrelated.
    Empty,
    /// One commit, by its index in a list of commits.
    Commit(usize),
    /// A merge of two bases. It has their own base, and then the two.
    Virtual(Box<[Self; 3]>),
}

/// What a driver has been given, as far as it tells a merge of merge bases from the real merge.
pub struct DriverCall<'a> {
    /// Whether a commit, by its index, has the file that was given for a side.
    pub commit_has: &'a dyn Fn(usize, usize) -> bool,
    /// Whether the file that was given for each side is a placeholder.
    pub is_placeholder: [bool; 3],
}

impl MergeBase {
    /// How Git joins some merge bases into one. Each commit that this takes is added to `commits`.
    pub fn plan(repository: &Repository, bases: &[String], commits: &mut Vec<String>) -> Self {
        match bases {
            [] => Self::Empty,
            [only] => {
                commits.push(only.clone());
                Self::Commit(commits.len() - 1)
            }
            [earlier @ .., last] => {
                let parts = [&merge_bases(repository, last, earlier), earlier, std::slice::from_ref(last)];
                Self::Virtual(Box::new(parts.map(|bases| Self::plan(repository, bases, commits))))
            }
        }
    }

    /// Builds the base. `versions` has what each commit holds.
    fn build<T: Clone>(&self, versions: &[T], empty: &T, merge: MergeFn<'_, T>) -> BuiltBase<T> {
        let [root, first, second] = match self {
            Self::Empty => return BuiltBase::certain(empty.clone()),
            Self::Commit(index) => return BuiltBase::certain(versions[*index].clone()),
            Self::Virtual(parts) => parts.each_ref().map(|part| part.build(versions, empty, merge)),
        };
        let for_first = Strategy::default();
        let for_second = Strategy::Theirs;
        let inputs = [&root.neutral, &first.neutral, &second.neutral];
        let first_wins = merge(inputs, &for_first);
        if first_wins.conflicts.is_empty() && first.alternatives.is_none() && second.alternatives.is_none() {
            return BuiltBase::certain(first_wins.result);
        }
        // What a side adds to the other in a merge that it loses is the part of its work that is not in conflict.
        let second_wins = merge(inputs, &for_second);
        let with_seconds_work = merge([&first.neutral, &root.neutral, &first_wins.result], &for_first).result;
        let neutral = merge([&second.neutral, &with_seconds_work, &second_wins.result], &for_first).result;
        let alternative = |which: usize, strategy: &Strategy| {
            merge([&root.neutral, first.alternative(which), second.alternative(which)], strategy).result
        };
        BuiltBase { neutral, alternatives: Some([alternative(0, &for_first), alternative(1, &for_second)]) }
    }

    /// Whether this call of the driver is one of the merges by which Git builds this base.
    pub fn is_built_by(&self, call: &DriverCall<'_>) -> bool {
        let Self::Virtual(parts) = self else { return false };
        let [root, first, second] = &**parts;
        let has_base = matches!(root, Self::Virtual(_)) || !call.is_placeholder[BASE];
        let has_side = |side: usize| first.may_be_side(call, side) || second.may_be_side(call, side);
        (has_base && has_side(OURS) && has_side(THEIRS)) || parts.iter().any(|part| part.is_built_by(call))
    }

    /// Whether Git's version of this base may be the file that the driver was given for a side.
    fn may_be_side(&self, call: &DriverCall<'_>, side: usize) -> bool {
        match self {
            Self::Empty => false,
            Self::Commit(index) => (call.commit_has)(*index, side),
            Self::Virtual(parts) => {
                call.is_placeholder[side]
                    || parts[OURS].may_be_side(call, side)
                    || parts[THEIRS].may_be_side(call, side)
            }
        }
    }

    /// What Git has in its own base for a file, given the id of that file's blob in each commit that has it.
    pub fn blob<'a>(&self, ids: &[Option<&'a str>]) -> BaseBlob<'a> {
        match self {
            Self::Empty => BaseBlob::Taken(None),
            Self::Commit(index) => BaseBlob::Taken(ids[*index]),
            Self::Virtual(parts) => {
                let [root, first, second] = parts.each_ref().map(|part| part.blob(ids));
                if second != BaseBlob::Placeholder && (second == root || second == first) {
                    first
                } else if first != BaseBlob::Placeholder && first == root {
                    second
                } else {
                    BaseBlob::Placeholder
                }
            }
        }
    }
}

/// What Git's own base has for a file.
#[derive(Clone, Copy, PartialEq)]
pub enum BaseBlob<'a> {
    /// One commit's blob, or no file.
    Taken(Option<&'a str>),
    /// The merge bases both changed the file, so the driver was asked.
    Placeholder,
}

/// A base, and what else it could be if merge bases conflict with each other.
struct BuiltBase<T> {
    /// The base with neither's change wherever they conflict, so that the merge at hand conflicts there too.
    neutral: T,
    /// The base with the first one's changes in those places, and with the second's.
    alternatives: Option<[T; 2]>,
}

impl<T> BuiltBase<T> {
    fn certain(base: T) -> Self {
        Self { neutral: base, alternatives: None }
    }

    fn alternative(&self, which: usize) -> &T {
        match &self.alternatives {
            Some(alternatives) => &alternatives[which],
            None => &self.neutral,
        }
    }
}

/// The base, ours and theirs, ready to be merged.
pub struct ThreeWay<T> {
    base: T,
    /// What else the base could be, if merge bases conflict with each other.
    other_bases: Vec<T>,
    ours: T,
    theirs: T,
}

impl<T: Clone> ThreeWay<T> {
    pub fn new([base, ours, theirs]: [T; 3]) -> Self {
        Self { base, other_bases: Vec::new(), ours, theirs }
    }

    /// `versions` has what each commit holds, ending with ours and theirs.
    pub(super) fn from_commits(merge_base: &MergeBase, versions: &[T], empty: &T, merge: MergeFn<'_, T>) -> Self {
        let ours = versions[versions.len() - 2].clone();
        let theirs = versions[versions.len() - 1].clone();
        let BuiltBase { neutral: mut base, alternatives } = merge_base.build(versions, empty, merge);
        let Some(mut other_bases) = alternatives else { return Self::new([base, ours, theirs]) };
        // A side that went back to the old value would look unchanged, so the base that shows most conflicts is used.
        let count_conflicts = |base: &T| merge([base, &ours, &theirs], &Strategy::default()).conflicts.len();
        let mut most = count_conflicts(&base);
        for other in &mut other_bases {
            let count = count_conflicts(other);
            if count > most {
                most = count;
                std::mem::swap(other, &mut base);
            }
        }
        Self { base, other_bases: other_bases.into(), ours, theirs }
    }

    pub fn sides(&self) -> [&T; 3] {
        [&self.base, &self.ours, &self.theirs]
    }

    /// Merges them. It is also a conflict if the result depends on which of two conflicting merge bases is believed.
    pub fn merge(&self, merge: MergeFn<'_, T>, is_same: impl Fn(&T, &T) -> bool) -> Merged<T> {
        let merge_from = |base: &T| merge([base, &self.ours, &self.theirs], &Strategy::default());
        let mut merged = merge_from(&self.base);
        let gives_the_same = |base: &T| is_same(&merge_from(base).result, &merged.result);
        if merged.conflicts.is_empty() && !self.other_bases.iter().all(gives_the_same) {
            let title = "what an earlier merge of these branches had a conflict over";
            merged.conflicts.push(Conflict::new(
                Subject::File,
                title,
                ["settled it one way", "settled it another way"],
            ));
        }
        merged
    }
}
