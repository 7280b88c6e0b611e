//! A shape whose points or options are wrong, or a style that no shape could have.

use engine_level::prelude::*;

use crate::check::findings::Findings;
use crate::check::problem::Anchor;
use crate::check::rule::{Check, Code, Rule, no_fix};
use crate::check::scopes::{Shapes, World};
use crate::commands::shapes::options_of_style;
use crate::shape::Kind;

pub const RULE: Rule = Rule {
    codes: &[Code::error("bad-shape", "Shapes and styles with mistakes")],
    checks: &[Check::Shapes(check_shapes), Check::World(check_styles)],
    fixes: no_fix,
};

fn check_shapes(shapes: &Shapes, findings: &mut Findings<'_>) {
    for shape in &shapes.faulty {
        for fault in &shape.faults {
            let anchor = Anchor::Object(shape.id, fault.property.clone());
            let zone = findings.level.map.zone(shape.zone).map(|zone| &**zone);
            findings.error("bad-shape", zone, anchor, format!("this {} {fault}", shape.kind.word()));
        }
    }
}

fn check_styles(world: &World<'_>, findings: &mut Findings<'_>) {
    for style in world.level.project.styles() {
        let mistake = match Kind::named(&style.shape) {
            Some(kind) => options_of_style(style, kind).err().map(|error| error.to_string()),
            None => Some(format!(
                "the style `{}` is not for a road, a river, a lake, an area, a line or a route",
                style.name
            )),
        };
        if let Some(message) = mistake {
            findings.error("bad-shape", None, Anchor::Project { line: style.line, column: 1 }, message);
        }
    }
}
