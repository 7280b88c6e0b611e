//! Goes through every menu of the menu bar.

use eframe::egui::{Key, Role, Shape};
use egui_kittest::Node;
use egui_kittest::kittest::{NodeT, Queryable};

use crate::support::driver::Driver;

const MENUS: [&str; 11] =
    ["File", "Edit", "Select", "Arrange", "Group", "Land", "Zone", "View", "Play", "Window", "Help"];

/// Opens each menu and submenu, and calls `visit` with its path and the labels of its own items.
pub fn visit_all(driver: &mut Driver, mut visit: impl FnMut(&mut Driver, &[String], Vec<String>)) {
    let mut paths: Vec<_> = MENUS.iter().map(|menu| vec![(*menu).to_owned()]).collect();
    while let Some(path) = paths.pop() {
        let mut before: Vec<String> = Vec::new();
        for menu in &path {
            before = buttons(driver).into_iter().map(|button| button.label).collect();
            driver.open_menu(menu);
        }
        let mut items = Vec::new();
        for button in buttons(driver).into_iter().filter(|button| !before.contains(&button.label)) {
            if !button.is_submenu {
                items.push(button.label.trim_end_matches(" item").to_owned());
            } else if !button.is_greyed {
                paths.push([&path[..], &[button.label]].concat());
            }
        }
        assert!(!items.is_empty() || paths.last().is_some_and(|next| next.starts_with(&path)), "{path:?} is empty");
        visit(driver, &path, items);
        driver.press(Key::Escape);
    }
}

struct Button {
    label: String,
    is_greyed: bool,
    is_submenu: bool,
}

fn buttons(driver: &Driver) -> Vec<Button> {
    let shapes = driver.harness.output().shapes.iter();
    let arrows: Vec<_> = shapes
        .filter_map(|clipped| match &clipped.shape {
            Shape::Path(triangle) if triangle.points.len() == 3 => Some(triangle.visual_bounding_rect()),
            _ => None,
        })
        .collect();
    let describe = |node: Node<'_>| {
        let label = node.accesskit_node().label()?;
        let is_submenu = !label.ends_with(" item") && arrows.iter().any(|arrow| node.rect().contains(arrow.center()));
        Some(Button { label, is_greyed: node.accesskit_node().is_disabled(), is_submenu })
    };
    driver.harness.query_all_by_role(Role::Button).filter_map(describe).collect()
}
