//! Finds what is cut off in the window.

use eframe::egui::{Rect, Role, Shape};
use egui_kittest::Node;
use egui_kittest::kittest::NodeT;

use crate::support::driver::Driver;

/// How many points something may stick out by, which its stroke or its shadow accounts for.
const TOLERANCE: f32 = 2.5;

/// Describes each thing that is cut off at a side, or that is out of the window and cannot be scrolled into it.
pub fn faults(driver: &mut Driver) -> Vec<String> {
    let mut faults = cut_at_a_side(driver);
    let window = driver.harness.ctx.content_rect().expand(TOLERANCE);
    let mut outside: Vec<_> = widgets(driver)
        .filter(|node| !window.contains_rect(node.rect()))
        .map(|node| (id(&node), node.rect()))
        .collect();
    while let Some((wanted, rect)) = outside.pop() {
        widgets(driver).filter(|node| id(node) == wanted).for_each(|node| node.scroll_to_me());
        driver.harness.run_steps(8);
        if let Some(node) = widgets(driver).find(|node| id(node) == wanted && node.rect() == rect) {
            faults.push(format!("{} is out of the window, at {rect}", name(&node)));
        }
        // Whatever moved along with it is in the same scroll area.
        outside.retain(|(other, rect)| widgets(driver).any(|node| id(&node) == *other && node.rect() == *rect));
    }
    faults
}

/// What is painted across the left or right edge of its panel. Pictures and fields are meant to show only a part.
fn cut_at_a_side(driver: &Driver) -> Vec<String> {
    let is_a_field =
        |node: &Node<'_>| matches!(node.accesskit_node().role(), Role::TextInput | Role::MultilineTextInput);
    let fields: Vec<_> = widgets(driver).filter(is_a_field).map(|node| node.rect()).collect();
    let mut faults = Vec::new();
    for clipped in &driver.harness.output().shapes {
        let clip = clipped.clip_rect;
        let (what, rect) = match &clipped.shape {
            Shape::Text(text) => (format!("“{}”", text.galley.text()), text.visual_bounding_rect()),
            Shape::LineSegment { points, .. } => ("A line".to_owned(), Rect::from_points(points)),
            _ => continue,
        };
        let is_meant = clip == driver.editor().viewport().0 || fields.iter().any(|field| field.intersects(rect));
        let is_cut = rect.left() < clip.left() - TOLERANCE || rect.right() > clip.right() + TOLERANCE;
        if is_cut && !is_meant && rect.y_range().intersects(clip.y_range()) {
            faults.push(format!("{what} at {rect} is cut off by {clip}"));
        }
    }
    faults
}

/// Whether a text is painted whole, with no ellipsis.
pub fn is_painted_whole(driver: &Driver, part: &str) -> bool {
    driver.harness.output().shapes.iter().any(
        |clipped| matches!(&clipped.shape, Shape::Text(text) if text.galley.text().contains(part) && !text.galley.elided),
    )
}

fn widgets(driver: &Driver) -> impl Iterator<Item = Node<'_>> {
    let is_a_widget = |node: &Node<'_>| {
        let node = node.accesskit_node();
        node.bounding_box().is_some() && !matches!(node.role(), Role::GenericContainer | Role::TextRun | Role::Unknown)
    };
    driver.harness.root().children_recursive().filter(is_a_widget)
}

fn id(node: &Node<'_>) -> String {
    format!("{:?}", node.accesskit_node().id())
}

fn name(node: &Node<'_>) -> String {
    let node = node.accesskit_node();
    format!("{:?} {:?}", node.role(), node.label().or(node.value()).unwrap_or_default())
}
