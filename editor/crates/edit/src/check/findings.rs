//! Where a check reports its problems.

use engine_assets::LoadMode;
use engine_base::space::Side;
use engine_level::Level;
use engine_map::syntax::properties::NEIGHBORS;
use engine_map::{Object, Zone};

use super::problem::{Anchor, Problem, Severity};
use super::scopes::Link;
use super::waiver;

/// The problems that the checks of one scope have found.
pub struct Findings<'a> {
    pub level: &'a Level,
    pub load_mode: LoadMode,
    pub problems: Vec<Problem>,
    /// A check of a page notes here what else it has looked at.
    pub depends_on: Dependencies,
}

/// What the problems of a page depend on besides the page, its zone's terrain and ground, and the project. The page is
/// checked again when one of these changes.
#[derive(Clone, Copy, Default)]
pub struct Dependencies {
    /// Which models are declared, and whether they have loaded.
    pub models: bool,
    /// Which numbers the zones have.
    pub zone_numbers: bool,
}

impl<'a> Findings<'a> {
    pub fn new(level: &'a Level, load_mode: LoadMode) -> Self {
        Self { level, load_mode, problems: Vec::new(), depends_on: Dependencies::default() }
    }

    /// Reports an error, which nothing can waive.
    pub fn error(&mut self, code: &'static str, zone: Option<&Zone>, anchor: Anchor, message: String) -> &mut Problem {
        self.problems.push_mut(Problem {
            code,
            severity: Severity::Error,
            message,
            anchor,
            zone: zone.map(Zone::id),
            side: None,
            other: None,
            is_mutual: false,
            duplicate_of: None,
            is_waived: false,
        })
    }

    /// Reports an error in one of an object's properties, or else at its opening tag.
    pub fn error_in_object(
        &mut self,
        code: &'static str,
        object: &Object<'_>,
        property: Option<&str>,
        message: String,
    ) -> &mut Problem {
        self.error(code, Some(object.zone()), Anchor::Object(object.id(), property.map(str::to_owned)), message)
    }

    /// Reports a warning that the zone's terrain can waive.
    pub fn warn(&mut self, code: &'static str, zone: &Zone, anchor: Anchor, message: String) {
        self.warn_of_zone(code, zone, anchor, None, message);
    }

    /// Reports a warning that the object can waive.
    pub fn warn_of_object(
        &mut self,
        code: &'static str,
        object: &Object<'_>,
        property: Option<&str>,
        message: String,
    ) -> &mut Problem {
        let level = self.level;
        let problem = self.error_in_object(code, object, property, message);
        problem.severity = Severity::Warning;
        problem.is_waived = waiver::covers(level, Some(*object), problem);
        problem
    }

    /// Reports a warning about one direction of a link, which only the terrain that holds the link can waive.
    pub fn warn_of_link(&mut self, code: &'static str, link: Link<'_>, message: String) -> &mut Problem {
        let problem = self.warn_of_zone(code, link.zone, on_terrain(link.zone, NEIGHBORS), Some(link.side), message);
        problem.other = Some(link.other.id());
        problem
    }

    /// Reports a warning about a link and its answer, which either terrain can waive.
    pub fn warn_of_border(&mut self, code: &'static str, link: Link<'_>, message: String) {
        let level = self.level;
        make_mutual(level, self.warn_of_link(code, link, message), link.other);
    }

    /// Reports a warning about two zones, which either terrain can waive.
    pub fn warn_of_pair(&mut self, code: &'static str, zone: &Zone, other: &Zone, anchor: Anchor, message: String) {
        let level = self.level;
        make_mutual(level, self.warn_of_zone(code, zone, anchor, None, message), other);
    }

    fn warn_of_zone(
        &mut self,
        code: &'static str,
        zone: &Zone,
        anchor: Anchor,
        side: Option<Side>,
        message: String,
    ) -> &mut Problem {
        let level = self.level;
        let problem = self.error(code, Some(zone), anchor, message);
        problem.severity = Severity::Warning;
        problem.side = side;
        problem.is_waived = waiver::covers(level, zone.terrain_object(), problem);
        problem
    }
}

fn make_mutual(level: &Level, problem: &mut Problem, other: &Zone) {
    problem.other = Some(other.id());
    problem.is_mutual = true;
    if let Some(mirrored) = waiver::seen_from_other(problem) {
        problem.is_waived |= waiver::covers(level, other.terrain_object(), &mirrored);
    }
}

/// An anchor on a property of a zone's terrain, or on the zone if it has none.
pub fn on_terrain(zone: &Zone, property: &str) -> Anchor {
    match zone.terrain() {
        Some(terrain) => Anchor::Object(terrain.id, Some(property.to_owned())),
        None => Anchor::Zone(zone.id()),
    }
}
