//! The icon, the colour and the description of each built-in type that has no model.

use eframe::egui::Color32;
use egui_material_icons::{MaterialIcon, icons};
use engine_level::prelude::*;
use engine_map::Name;

use crate::theme;

const PLACE: Color32 = Color32::from_rgb(120, 200, 255);
const SENSOR: Color32 = Color32::from_rgb(250, 225, 110);
const DANGER: Color32 = Color32::from_rgb(255, 110, 100);
const PROGRESS: Color32 = Color32::from_rgb(120, 230, 140);
const LOGIC: Color32 = Color32::from_rgb(205, 165, 255);

#[derive(Clone, Copy)]
pub struct Symbol {
    pub icon: MaterialIcon,
    /// For use on a dark plate.
    pub colour: Color32,
    pub description: &'static str,
    /// Words that a search finds it by.
    pub tags: &'static str,
}

impl Symbol {
    pub fn of(type_name: &Name) -> Self {
        let (icon, colour, description, tags) = match type_name.folded() {
            "light" => (icons::ICON_LIGHTBULB, theme::ACCENT, "A point light, or a spot light", "lamp point spot"),
            "trigger" => {
                (icons::ICON_SENSORS, SENSOR, "A volume that notices the player enter and leave", "volume sensor")
            }
            "hazard" => (
                icons::ICON_SKULL,
                DANGER,
                "A volume that sends the player back to their checkpoint",
                "volume kill hurt",
            ),
            "checkpoint" => {
                (icons::ICON_FLAG, PROGRESS, "A volume that the player comes back to after a hazard", "volume respawn")
            }
            "teleport" => (icons::ICON_MOVE_UP, PLACE, "A volume that sends the player to a marker", "volume warp"),
            "goal" => (icons::ICON_TROPHY, PROGRESS, "A volume that ends the level", "volume finish exit"),
            "spawner" => (icons::ICON_ADD_BOX, PLACE, "Makes a copy of an object when a wire says so", "template"),
            "counter" => (icons::ICON_TAG, LOGIC, "Counts, and fires when it reaches its target", "logic math"),
            "timer" => (icons::ICON_TIMER, LOGIC, "Ticks after some seconds, once or again and again", "logic clock"),
            "relay" => (icons::ICON_ALT_ROUTE, LOGIC, "Passes one wire on to many, and can be disabled", "logic"),
            "message" => (icons::ICON_CHAT, LOGIC, "Shows the player a text when a wire says so", "logic text"),
            "note" => (icons::ICON_STICKY_NOTE_2, Color32::WHITE, "A remark for colleagues, never played", "comment"),
            "route" => (icons::ICON_ROUTE, PLACE, "The way of a patrol or a moving platform", "path"),
            _ => (icons::ICON_LOCATION_ON, PLACE, "A named place, for other objects to refer to", "target destination"),
        };
        Self { icon, colour, description, tags }
    }
}
