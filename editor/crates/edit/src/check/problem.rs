//! One thing that is wrong, and one way to put it right.

use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::{Declaration, Map, Name, Object, ObjectId, TextSpan, ZoneId};

use crate::commands::Command;

/// How bad a problem is. Only a warning can be waived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// What a problem is about, in terms that edits elsewhere leave true. Its line is only worked out to be shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// A place in `project.toml`.
    Project {
        line: usize,
        column: usize,
    },
    /// A stretch of the map's text.
    Text(TextSpan),
    Zone(ZoneId),
    /// One of an object's properties, or else its opening tag.
    Object(ObjectId, Option<String>),
    /// A declaration, by its index among the zone's.
    Declaration(ZoneId, usize),
    /// The zone's first object of a type.
    Use(ZoneId, Name),
}

/// One thing that is wrong with a level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The name of its kind, such as `unused-mesh`.
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    pub anchor: Anchor,
    pub zone: Option<ZoneId>,
    /// The side of the zone, for a problem of a link or a border.
    pub side: Option<Side>,
    /// The second zone of a problem that takes two.
    pub other: Option<ZoneId>,
    /// Whether it is as much about the second zone as about the first, so that either can waive it.
    pub is_mutual: bool,
    /// An earlier object that has all the values of the one that it is about.
    pub duplicate_of: Option<ObjectId>,
    pub is_waived: bool,
}

/// How many problems there are of each sort. A waived one counts only as waived.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub errors: usize,
    pub warnings: usize,
    pub waived: usize,
}

impl Tally {
    pub fn add(&mut self, problem: &Problem) {
        match problem.severity {
            _ if problem.is_waived => self.waived += 1,
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
        }
    }
}

/// One way to put a problem right.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub label: String,
    pub command: Command,
    /// Whether it needs no judgement, so that `check --fix` may apply it.
    pub is_safe: bool,
}

impl Fix {
    /// A fix that needs a designer's judgement.
    pub(super) fn new(label: impl Into<String>, command: Command) -> Self {
        Self { label: label.into(), command, is_safe: false }
    }

    /// Marks it as needing no judgement, if a condition holds.
    pub(super) fn safe_if(self, is_safe: bool) -> Self {
        Self { is_safe, ..self }
    }
}

impl Anchor {
    /// Its place in the map's text. That is `None` in `project.toml`, or if what it was about has gone.
    pub fn span(&self, map: &Map) -> Option<TextSpan> {
        match self {
            Self::Project { .. } => None,
            Self::Text(span) => Some(span.clone()),
            Self::Zone(zone) => Some(map.zone(*zone)?.text_span()),
            Self::Object(id, property) => Some(map.object(*id)?.text_span(property.as_deref())),
            Self::Declaration(zone, place) => map.zone(*zone)?.placed_declarations().nth(*place).map(|(span, _)| span),
            Self::Use(..) => Some(self.object(map)?.text_span(None)),
        }
    }

    /// The object that it is in.
    pub fn object<'a>(&self, map: &'a Map) -> Option<Object<'a>> {
        match self {
            Self::Text(span) => map.zone(span.zone?)?.object_at(span),
            Self::Object(id, _) => map.object(*id),
            Self::Use(zone, name) => {
                let zone = map.zone(*zone)?;
                let pages = (0..zone.pages().len()).filter(|page| zone.pages()[*page].content.types.contains(name));
                let mut objects = pages.flat_map(|page| zone.objects_of_page(page));
                objects.find(|object| object.type_name() == name && !object.is_terrain())
            }
            Self::Project { .. } | Self::Zone(_) | Self::Declaration(..) => None,
        }
    }

    /// The declaration that it is on.
    pub fn declaration<'a>(&self, map: &'a Map) -> Option<&'a Declaration> {
        let Self::Declaration(zone, place) = self else { return None };
        map.zone(*zone)?.declarations().get(*place)
    }

    /// The type whose model it is about.
    pub fn type_name<'a>(&'a self, map: &'a Map) -> Option<&'a Name> {
        if let Self::Use(_, name) = self { Some(name) } else { self.declaration(map).map(|model| &model.name) }
    }
}
