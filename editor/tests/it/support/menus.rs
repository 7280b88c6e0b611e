//! Goes through every menu of the menu bar.

use eframe::egui::{Key, Role};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::support::driver::Driver;

const MENUS: [&str; 11] =
    ["File", "Edit", "Select", "Arrange", "Group", "Land", "Zone", "View", "Play", "Window", "Help"];

/// Opens each menu and submenu, and calls `visit` with its path and the labels of its own items.
pub fn visit_all(driver: &mut Driver, mut visit: impl FnMut(&mut Driver, &[String], Vec<String>)) {
    let mut paths: Vec<_> = MENUS.iter().map(|menu| vec![(*menu).to_owned()]).collect();
    while let Some(path) = paths.pop() {
        let mut before = Vec::new();
        for menu in &path {
            before = enabled_and_greyed(driver);
            driver.open_menu(menu);
        }
        let mut items = Vec::new();
        for (label, is_greyed) in enabled_and_greyed(driver).into_iter().filter(|button| !before.contains(button)) {
            match label.strip_suffix('⏵') {
                Some(_) if is_greyed => {}
                Some(submenu) => paths.push([&path[..], &[submenu.trim().to_owned()]].concat()),
                None => items.push(label.trim_end_matches(" item").to_owned()),
            }
        }
        assert!(!items.is_empty() || paths.last().is_some_and(|next| next.starts_with(&path)), "{path:?} is empty");
        visit(driver, &path, items);
        driver.press(Key::Escape);
    }
}

/// The label of each button, and whether it is greyed.
fn enabled_and_greyed(driver: &Driver) -> Vec<(String, bool)> {
    let buttons = driver.harness.query_all_by_role(Role::Button).map(|button| button.accesskit_node());
    buttons.filter_map(|button| Some((button.label()?, button.is_disabled()))).collect()
}
