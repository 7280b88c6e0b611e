//! Leading from a row of a list to its objects or its place, in the viewport.

use editor_session::document::{Document, SelectionChange};
use editor_session::tools::Intent;
use editor_session::tools::arrows::anchor;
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

/// Selects the object at the other end of a wire or a reference. The camera stays if that is in the picture.
pub fn other_end(id: ObjectId, requests: &mut Requests) {
    requests.run(move |workbench| {
        workbench.session.change_selection(SelectionChange::Only(vec![id]));
        let document = workbench.session.document();
        let projection = workbench.camera.projection();
        let at = document.shown().map.object(id).and_then(|object| projection.project(anchor(document, &object)));
        if at.is_none_or(|at| !projection.contains(at)) {
            workbench.camera.frame_selection(document);
        }
    });
}

/// Frames some points of the world, and brings the viewport to the front.
pub fn points(points: impl IntoIterator<Item = DVec3>, requests: &mut Requests) {
    let bounds = Bounds::around(points).grown(MARGIN);
    requests.run(move |workbench| {
        workbench.camera.frame(&bounds);
        workbench.layout.reveal(Tab::Viewport);
    });
}
