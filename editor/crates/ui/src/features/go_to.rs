//! Leading from a row of a list to its objects or its place, in the viewport.

use editor_session::document::{Document, SelectionChange};
use editor_session::tools::Intent;
use engine_base::prelude::*;
use engine_base::space::Bounds;
use engine_map::ObjectId;
use glam::DVec3;

use crate::dock::Tab;
use crate::workbench::Requests;

/// How much is framed on each side of what is shown, in units.
const MARGIN: f64 = 3.0;

/// Selects those of some objects that are still in the map, and frames them.
pub fn objects(document: &Document, ids: &[ObjectId], requests: &mut Requests) {
    let found: Vec<_> = ids.iter().filter_map(|id| document.level().map.object(*id)).collect();
    let Some(last) = found.last() else {
        return requests.run(|workbench| workbench.notices.warn("That object is no longer in the map"));
    };
    requests.push(Intent::MakeCurrent(last.zone().id()));
    requests.push(SelectionChange::Only(found.iter().map(|object| object.id()).collect()));
    points(found.iter().map(|object| object.world_transform().pos), requests);
}

/// Frames some points of the world, and brings the viewport to the front.
pub fn points(points: impl IntoIterator<Item = DVec3>, requests: &mut Requests) {
    let bounds = Bounds::around(points).grown(MARGIN);
    requests.run(move |workbench| {
        workbench.camera.frame(&bounds);
        workbench.layout.reveal(Tab::Viewport);
    });
}
