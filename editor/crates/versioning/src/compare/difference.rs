//! What a diff finds, and its summary.

use std::collections::BTreeMap;

use editor_edit::shape::Kind;
use editor_edit::wording::counted;
use engine_assets::Raster;
use engine_map::project::FILE_NAME;
use engine_map::{Map, ObjectId, TextSpan};
use glam::UVec2;

use super::pixel_region::PixelRegion;
use super::{Detail, Figure, ImageChange, Subject, Unreadable, Verb, wording};

/// All that happened to one subject between two versions.
#[derive(Clone, Debug)]
pub struct Difference {
    pub subject: Subject,
    /// What else changed only because of this difference.
    pub consequences: Vec<Subject>,
    pub title: String,
    /// Each way in which the subject changed. There is at least one.
    pub changes: Vec<Detail>,
    /// Where the subject is in the world, in the old version and in the new.
    pub figures: [Option<Figure>; 2],
    /// Where the subject is written, in the old version and in the new.
    pub spans: [Option<TextSpan>; 2],
    /// The object's id in the new version.
    pub object: Option<ObjectId>,
    /// The kind of shape that the object is, if it is one.
    pub shape: Option<Kind>,
}

/// The kinds of subject that a summary counts apart, in the order in which it lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Category {
    Object,
    Zone,
    Comments,
    Declaration,
    File,
    Image,
    Prefab,
    Project,
}

impl Category {
    fn of(subject: &Subject) -> Self {
        match subject {
            Subject::File => Self::File,
            Subject::Zone(_) | Subject::Fit(..) => Self::Zone,
            Subject::Model(..) => Self::Declaration,
            Subject::Object(_) => Self::Object,
            Subject::Comments(_) => Self::Comments,
            Subject::Image(_) => Self::Image,
            Subject::Prefab(_) => Self::Prefab,
            Subject::Setting(_) => Self::Project,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Zone => "zone",
            Self::Comments => "comments",
            Self::Declaration => "declaration",
            Self::File => "file",
            Self::Image => "image",
            Self::Prefab => "prefab",
            Self::Project => "project",
        }
    }
}

impl Difference {
    pub(super) fn new(subject: Subject, title: String, changes: Vec<Detail>) -> Self {
        Self {
            subject,
            consequences: Vec::new(),
            title,
            changes,
            figures: [None, None],
            spans: [None, None],
            object: None,
            shape: None,
        }
    }

    /// The difference between two images, if they have other pixels.
    pub fn of_images(path: String, old: &Raster, new: &Raster) -> Option<Self> {
        Some(Self::of_image(path, &ImageChange::of(old, new)?, None))
    }

    /// With a `map` that uses the image, the difference gets a figure.
    pub(super) fn of_image(path: String, change: &ImageChange, map: Option<&Map>) -> Self {
        let not_compared = |when: &str, cause: &Unreadable| {
            Detail::new(Verb::Unreadable, format!("cannot be compared, since it cannot be read as it {when}: {cause}"))
        };
        let detail = match change {
            ImageChange::Pixels { region, size } => {
                Detail::new(Verb::Changed, format!("changed in {}", region.describe(*size)))
            }
            ImageChange::Resized { from, to } => {
                Detail::new(Verb::Changed, format!("resized from {} x {} to {} x {}", from.x, from.y, to.x, to.y))
            }
            ImageChange::ByShapes => Detail::new(Verb::Changed, "changed by shapes"),
            ImageChange::WasUnreadable(cause) => not_compared("was", cause),
            ImageChange::IsUnreadable(cause) => not_compared("is now", cause),
        };
        let (region, size) = match change {
            ImageChange::Pixels { region, size } => (*region, *size),
            ImageChange::Resized { .. }
            | ImageChange::ByShapes
            | ImageChange::WasUnreadable(_)
            | ImageChange::IsUnreadable(_) => (PixelRegion::default(), UVec2::ONE),
        };
        let figure = map.and_then(|map| region.figure(map, &path, size));
        let title = wording::image_title(map, &path);
        Self { figures: [figure.clone(), figure], ..Self::new(Subject::Image(path), title, vec![detail]) }
    }

    /// The subject and its consequences, which is what [`revert`](super::revert) takes.
    pub fn subjects(&self) -> Vec<Subject> {
        std::iter::once(&self.subject).chain(&self.consequences).cloned().collect()
    }

    /// The verb of the first change.
    pub fn verb(&self) -> Verb {
        self.changes.first().map_or(Verb::Changed, |change| change.verb)
    }

    /// The verbs of all the changes, without repeats.
    pub fn verbs(&self) -> Vec<Verb> {
        let mut verbs: Vec<_> = self.changes.iter().map(|change| change.verb).collect();
        verbs.dedup();
        verbs
    }

    /// All the changes in words.
    pub fn details(&self) -> String {
        wording::joined(&self.changes)
    }

    /// A word for the kind of subject.
    pub fn kind(&self) -> &'static str {
        Category::of(&self.subject).word()
    }
}

/// The result of a diff.
#[derive(Default)]
pub struct Differences(pub Vec<Difference>);

impl Differences {
    /// How many objects each kind of change happened to.
    pub fn object_counts(&self) -> BTreeMap<Verb, usize> {
        let mut counts = BTreeMap::new();
        for difference in self.0.iter().filter(|difference| matches!(difference.subject, Subject::Object(_))) {
            for verb in difference.verbs() {
                *counts.entry(verb).or_default() += 1;
            }
        }
        counts
    }

    /// One line for all the differences, such as "120 moved, 31 replaced, zone 4 added".
    pub fn summary(&self) -> String {
        const MOST_ZONES_NAMED: usize = 3;
        let mut groups = BTreeMap::<_, Vec<&Difference>>::new();
        for difference in self.0.iter().filter(|difference| !matches!(difference.subject, Subject::Object(_))) {
            groups.entry((Category::of(&difference.subject), difference.verb())).or_default().push(difference);
        }
        let mut of_objects = self.object_counts();
        let mut of_shapes = BTreeMap::<_, usize>::new();
        for (kind, difference) in self.0.iter().filter_map(|difference| Some((difference.shape?, difference))) {
            for verb in difference.verbs() {
                *of_shapes.entry((kind, verb)).or_default() += 1;
                of_objects.entry(verb).and_modify(|count| *count -= 1);
            }
        }
        let named = |kind: Kind, count| if count == 1 { kind.word().to_owned() } else { counted(count, kind.word()) };
        let mut parts: Vec<_> = of_shapes
            .into_iter()
            .map(|((kind, verb), count)| format!("{} {}", named(kind, count), verb.word()))
            .collect();
        parts.extend(
            of_objects.iter().filter(|(_, count)| **count > 0).map(|(verb, count)| format!("{count} {}", verb.word())),
        );
        for ((category, verb), group) in groups {
            match category {
                Category::Zone if group.len() <= MOST_ZONES_NAMED => {
                    parts.extend(group.iter().map(|zone| format!("{} {}", zone.title, verb.word())));
                }
                Category::Object | Category::Zone | Category::Declaration | Category::Image | Category::Prefab => {
                    parts.push(format!("{} {}", counted(group.len(), category.word()), verb.word()));
                }
                Category::Project => parts.push(format!("{FILE_NAME} changed")),
                Category::Comments => parts.push("comments changed".to_owned()),
                Category::File => parts.push("layout changed".to_owned()),
            }
        }
        if parts.is_empty() { "no differences".to_owned() } else { parts.join(", ") }
    }
}
