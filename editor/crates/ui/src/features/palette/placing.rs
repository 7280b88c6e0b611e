//! Handing a type or a prefab to the tool that places it.

use editor_edit::palette;
use editor_session::document::Document;
use editor_session::tools::Placeable;
use editor_session::tools::place::PlaceTool;

use super::marks;
use crate::workbench::{PickerItem, Request, Workbench};

/// An item of the command search for all that can be placed.
pub fn items_to_search(workbench: &Workbench) -> Vec<PickerItem> {
    let item = |placeable: Placeable| {
        let is_lamp = placeable.name() == "light";
        let item = PickerItem::new(format!("Place {}", placeable.name()), "Palette", pick(placeable));
        PickerItem { search_words: if is_lamp { "add lamp point spot" } else { "add" }, ..item }
    };
    placeables(workbench.document()).into_iter().map(item).collect()
}

/// Every type and prefab that can be placed in the current zone.
fn placeables(document: &Document) -> Vec<Placeable> {
    let categories = palette::categories(document.level(), document.current_zone().map(|zone| zone.id()));
    let mut items: Vec<_> = categories
        .into_iter()
        .flat_map(|(_, types)| types)
        .chain(palette::lamp(document.level()))
        .chain(palette::gameplay(document.level()))
        .map(Placeable::Type)
        .collect();
    for prefab in document.prefabs() {
        if let Ok(content) = &prefab.content {
            items.push(Placeable::Prefab(prefab.name.clone(), content.clone()));
        }
    }
    items
}

/// Asks for each click in the viewport to place this.
pub fn pick(item: Placeable) -> Request {
    use_item(item, PlaceTool::pick)
}

/// Asks for one of this to be placed where the button, which is down, is released.
pub fn carry(item: Placeable) -> Request {
    use_item(item, PlaceTool::carry)
}

fn use_item(item: Placeable, hand_over: fn(&mut PlaceTool, Placeable)) -> Request {
    Request::after_gesture(move |workbench| {
        marks::change(workbench, |marks| marks.remember(item.name()));
        workbench.use_tool::<PlaceTool>(|tool| hand_over(tool, item));
    })
}
