//! An action for each mode of the brushes, so that it can be searched for and given a key.

use editor_session::tools::{BrushKind, Painting, Sculpting};

use super::brush_tool::use_brush;
use crate::workbench::{Action, Group, Registry};

pub fn register(registry: &mut Registry) {
    registry.add_actions(MODES);
}

macro_rules! sculpt {
    ($mode:ident, $label:literal, $search_words:literal) => {
        Action::new(Group::Land, concat!("Sculpt", stringify!($mode)), $label, |workbench| {
            workbench.settings.tools.land.sculpting = Sculpting::$mode;
            use_brush(workbench, BrushKind::Sculpt);
        })
        .found_by(concat!("terrain landscape sculpt ", $search_words))
    };
}

macro_rules! paint {
    ($mode:ident, $label:literal, $search_words:literal) => {
        Action::new(Group::Land, concat!("Paint", stringify!($mode)), $label, |workbench| {
            workbench.settings.tools.land.painting = Painting::$mode;
            use_brush(workbench, BrushKind::Paint);
        })
        .found_by(concat!("terrain landscape ", $search_words))
    };
}

const MODES: &[Action] = &[
    sculpt!(Raise, "Raise brush", "hill"),
    sculpt!(Lower, "Lower brush", "dig"),
    sculpt!(Smooth, "Smooth brush", "blur"),
    sculpt!(Flatten, "Flatten brush", "level plateau"),
    sculpt!(Ramp, "Ramp brush", "slope"),
    sculpt!(Noise, "Noise brush", "roughen"),
    sculpt!(Terrace, "Terrace brush", "steps"),
    sculpt!(Erode, "Erode brush", "hydraulic erosion"),
    sculpt!(Slump, "Slump brush", "thermal erosion"),
    sculpt!(Stamp, "Stamp brush", "alpha"),
    sculpt!(Clone, "Clone brush", "copy"),
    sculpt!(Hole, "Hole brush", "cut cave cellar tunnel visibility"),
    paint!(Texture, "Paint a texture", "brush material splat layer"),
    paint!(Tint, "Paint a colour", "brush tint color"),
    paint!(Cover, "Paint ground cover", "brush grass flowers meadow foliage details"),
];
