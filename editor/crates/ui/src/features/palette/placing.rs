//! Handing a type or a prefab to the tool that places it.

use editor_edit::palette;
use editor_session::document::Document;
use editor_session::tools::Placeable;
use editor_session::tools::place::PlaceTool;

use crate::workspace::Request;

/// Every type and prefab that can be placed in the current zone.
pub fn placeables(document: &Document) -> Vec<Placeable> {
    let categories = palette::categories(document.level(), document.current_zone().map(|zone| zone.id()));
    let mut items: Vec<_> = categories.into_iter().flat_map(|(_, types)| types).map(Placeable::Type).collect();
    for prefab in document.prefabs() {
        if let Ok(content) = &prefab.content {
            items.push(Placeable::Prefab(prefab.name.clone(), content.clone()));
        }
    }
    items
}

/// Asks for each click in the viewport to place this.
pub fn pick(item: Placeable) -> Request {
    Request::after_gesture(|workspace| workspace.use_tool::<PlaceTool>(|tool| tool.pick(item)))
}

/// Asks for one of this to be placed where the button, which is down, is released.
pub fn carry(item: Placeable) -> Request {
    Request::after_gesture(|workspace| workspace.use_tool::<PlaceTool>(|tool| tool.carry(item)))
}
