//! A colour for each player.

use eframe::egui::Color32;
use engine_runtime::PlayerId;

/// They are light, to be read on a dark plate, and neighbours differ in more than red against green.
const COLOURS: [Color32; 10] = [
    Color32::from_rgb(255, 200, 70),
    Color32::from_rgb(95, 195, 255),
    Color32::from_rgb(255, 135, 190),
    Color32::from_rgb(125, 230, 145),
    Color32::from_rgb(190, 160, 255),
    Color32::from_rgb(255, 145, 90),
    Color32::from_rgb(90, 230, 220),
    Color32::from_rgb(220, 235, 100),
    Color32::from_rgb(150, 170, 255),
    Color32::from_rgb(225, 190, 160),
];

/// The colour of a player's name and pointer, which is the same on every screen.
pub fn player_colour(player: PlayerId) -> Color32 {
    COLOURS[player.number() as usize % COLOURS.len()]
}
