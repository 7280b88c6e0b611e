//! What a diff finds, and its summary.

use std::collections::BTreeMap;

use editor_edit::wording::counted;
use engine_assets::Raster;
use engine_map::project::FILE_NAME;
use engine_map::{Map, ObjectId, Spot};

use super::wording::Pixels;
use super::{Figure, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verb {
    Added,
    Removed,
    Moved,
    Turned,
    Scaled,
    Replaced,
    Changed,
    Reordered,
    Renumbered,
    /// Only comments or spelling differ.
    Respelt,
    /// It cannot be read in one version, so whether it differs is not known.
    Unreadable,
}

impl Verb {
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Moved => "moved",
            Self::Turned => "turned",
            Self::Scaled => "scaled",
            Self::Replaced => "replaced",
            Self::Changed => "changed",
            Self::Reordered => "reordered",
            Self::Renumbered => "renumbered",
            Self::Respelt => "respelt",
            Self::Unreadable => "unreadable",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub subject: Subject,
    /// What else changed only because of it.
    pub followers: Vec<Subject>,
    pub title: String,
    /// Never empty. Each has the words for it.
    pub changes: Vec<(Verb, String)>,
    /// In the old version and in the new.
    pub figures: [Option<Figure>; 2],
    /// Where it is written in each.
    pub spots: [Option<Spot>; 2],
    /// In the new version.
    pub object: Option<ObjectId>,
}

impl Difference {
    pub(super) fn new(subject: Subject, title: String, changes: Vec<(Verb, String)>) -> Self {
        Self {
            subject,
            followers: Vec::new(),
            title,
            changes,
            figures: [None, None],
            spots: [None, None],
            object: None,
        }
    }

    /// `map` places it in the world.
    pub fn of_image(path: String, [old, new]: [&Raster; 2], map: Option<&Map>) -> Self {
        let pixels = if old.size() == new.size() { Pixels::differing(old, new) } else { Pixels::default() };
        let words = match pixels.count {
            0 => format!("resized from {} x {} to {} x {}", old.size().x, old.size().y, new.size().x, new.size().y),
            _ => format!("changed in {}", pixels.describe(new.size())),
        };
        let figure = map.and_then(|map| pixels.figure(map, &path, new.size()));
        Self {
            figures: [figure.clone(), figure],
            ..Self::new(Subject::Image(path.clone()), path, vec![(Verb::Changed, words)])
        }
    }

    /// What to give [`revert`](super::revert).
    pub fn subjects(&self) -> Vec<Subject> {
        std::iter::once(&self.subject).chain(&self.followers).cloned().collect()
    }

    pub fn verb(&self) -> Verb {
        self.changes.first().map_or(Verb::Changed, |(verb, _)| *verb)
    }

    pub fn details(&self) -> String {
        self.changes.iter().map(|(_, words)| words.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// A word for its subject.
    pub fn kind(&self) -> &'static str {
        match self.subject {
            Subject::File => "file",
            Subject::Zone(_) | Subject::Fit(..) => "zone",
            Subject::Model(..) => "declaration",
            Subject::Object(_) => "object",
            Subject::Comments(_) => "comments",
            Subject::Image(_) => "image",
            Subject::Setting(_) => "project",
        }
    }
}

#[derive(Default)]
pub struct Differences(pub Vec<Difference>);

impl Differences {
    /// How many objects each thing happened to.
    pub fn object_counts(&self) -> BTreeMap<Verb, usize> {
        let mut counts = BTreeMap::new();
        for object in self.0.iter().filter(|it| matches!(it.subject, Subject::Object(_))) {
            let mut verbs: Vec<_> = object.changes.iter().map(|(verb, _)| *verb).collect();
            verbs.dedup();
            verbs.into_iter().for_each(|verb| *counts.entry(verb).or_default() += 1);
        }
        counts
    }

    /// Such as "120 moved, 31 replaced, zone 4 added".
    pub fn summary(&self) -> String {
        const MOST_NAMED: usize = 3;
        let mut others = BTreeMap::<_, Vec<&Difference>>::new();
        for it in self.0.iter().filter(|it| !matches!(it.subject, Subject::Object(_))) {
            others.entry((it.kind() != "zone", it.kind(), it.verb())).or_default().push(it);
        }
        let mut parts: Vec<_> =
            self.object_counts().iter().map(|(verb, count)| format!("{count} {}", verb.word())).collect();
        for ((_, kind, verb), all) in others {
            match kind {
                "zone" if all.len() <= MOST_NAMED => {
                    parts.extend(all.iter().map(|it| format!("{} {}", it.title, verb.word())))
                }
                "zone" | "declaration" | "image" => parts.push(format!("{} {}", counted(all.len(), kind), verb.word())),
                "project" => parts.push(format!("{FILE_NAME} changed")),
                "comments" => parts.push("comments changed".to_owned()),
                _ => parts.push("layout changed".to_owned()),
            }
        }
        if parts.is_empty() { "no differences".to_owned() } else { parts.join(", ") }
    }
}
