//! The clips and the parts of the selected objects, where they are of one type and its model has any to choose from.

use std::sync::Arc;

use editor_edit::commands::{Command, TypeEdit};
use editor_edit::palette;
use editor_session::document::Document;
use eframe::egui::{self, RectAlign};
use eframe::egui_wgpu::RenderState;
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_assets::rig::Clip;
use engine_host::Canvas;
use engine_level::prelude::*;
use engine_level::scene::{Batch, ModelState, Placed, Playback, Shape};
use engine_map::project::ObjectType;
use engine_map::syntax::properties::{CLIP, HIDDEN_PARTS};
use engine_map::{Change, Object};
use engine_render::{Content, Quality, View};
use glam::DAffine3;

use crate::portraits::portrait_camera;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::{PanelContext, Request};

const PREVIEW_HEIGHT: f32 = 150.0;
/// A longer list of parts, such as that of a whole pack, starts closed.
const MOST_PARTS_SHOWN: usize = 40;

/// A small picture of the object in a clip, which can be played and scrubbed without changing anything.
pub struct Preview {
    canvas: Canvas,
    /// What the canvas shows: a shape, how far through its clip, and at what size.
    drawn: Option<(Shape, f32, [u32; 2])>,
    /// How far through the clip it is, from 0 to 1.
    progress: f32,
    is_playing: bool,
    /// The clip that the pointer is over in the list.
    hovered: Option<usize>,
    filter: String,
}

impl Preview {
    pub fn new(state: &RenderState) -> Self {
        Self {
            canvas: Canvas::new(state),
            drawn: None,
            progress: 0.0,
            is_playing: false,
            hovered: None,
            filter: String::new(),
        }
    }

    /// `object` stands for all that are selected.
    pub fn show(&mut self, ui: &mut egui::Ui, object: &Object<'_>, context: &mut PanelContext<'_>) {
        let level = context.document.shown();
        let Some(declared) = level.map.declaration(object.zone().id(), object.type_name()) else { return };
        let shape = Shape::of(level, declared, LoadMode::Background).of_object(object, &level.project);
        if shape.state != ModelState::Loaded {
            return;
        }
        if let Some(clip) = shape.clip {
            ui.separator();
            let header = egui::CollapsingHeader::new("Animation").default_open(true);
            header.show_unindented(ui, |ui| self.show_clips(ui, object, &shape, clip, context));
        }
        let parts = shape.with_all_parts.part_names();
        if parts.len() > 1 {
            let is_short = parts.len() <= MOST_PARTS_SHOWN;
            ui.separator();
            let header = egui::CollapsingHeader::new(format!("Parts ({})", parts.len()))
                .id_salt(("parts", is_short))
                .default_open(is_short);
            header.show_unindented(ui, |ui| show_parts(ui, object, &parts, context));
        }
    }

    fn show_clips(
        &mut self,
        ui: &mut egui::Ui,
        object: &Object<'_>,
        shape: &Shape,
        own: Playback,
        context: &mut PanelContext<'_>,
    ) {
        let clips = &shape.model.rig.clips;
        let hovered = self.hovered.take().filter(|index| *index < clips.len());
        let shown = hovered.map_or(own, |index| Playback { index, seconds: clips[index].seconds() });
        if (self.is_playing || hovered.is_some()) && shown.seconds > 0.0 {
            self.progress = (self.progress + ui.input(|input| input.stable_dt.min(0.1)) / shown.seconds).fract();
            ui.request_repaint();
        }
        self.show_picture(ui, shape, shown.index, context);
        ui.horizontal(|ui| {
            let (icon, name) = if self.is_playing {
                (icons::ICON_PAUSE, "Pause the clip")
            } else {
                (icons::ICON_PLAY_ARROW, "Play the clip")
            };
            self.is_playing ^= widgets::icon_button(ui, icon, name).clicked();
            ui.spacing_mut().slider_width = (ui.available_width() - 90.0).max(40.0);
            let scrubber = egui::Slider::new(&mut self.progress, 0.0..=1.0).show_value(false);
            self.is_playing &= !ui.add(scrubber).accessible_name("Time in the clip").changed();
            ui.weak(format!("{:.2} / {:.2} s", self.progress * shown.seconds, shown.seconds));
        });
        widgets::row_from_right(ui, |ui| {
            let set_on_type = |listed: &mut ObjectType| listed.clip = Some(clips[own.index].name.clone());
            offer_for_type(ui, object, CLIP, "clip", set_on_type, context);
            let button =
                egui::Button::new(name_of(&clips[own.index])).right_text(icons::ICON_ARROW_DROP_DOWN).truncate();
            let button =
                ui.add_sized([ui.available_width(), ROW_HEIGHT], button).accessible_name("The clip that it plays");
            // The list opens to one side, where it does not cover the picture.
            let list = egui::Popup::menu(&button)
                .align(RectAlign::LEFT_END)
                .align_alternatives(&[RectAlign::LEFT_START, RectAlign::RIGHT_END, RectAlign::RIGHT_START])
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            list.show(|ui| {
                if let Some(clip) = self.show_list(ui, clips, own.index, button.clicked()) {
                    context.requests.push(set_property(context.document, CLIP, Some(vec![clip.name.clone()])));
                    ui.close();
                }
            });
        });
    }

    /// Lists the clips under a filter, and gives the one that is clicked.
    fn show_list<'a>(&mut self, ui: &mut egui::Ui, clips: &'a [Clip], own: usize, is_fresh: bool) -> Option<&'a Clip> {
        ui.set_width(220.0);
        if is_fresh {
            self.filter.clear();
        }
        ui.horizontal(|ui| widgets::wide_field(ui, &mut self.filter, "Find a clip")).inner.request_focus();
        let wanted = self.filter.trim().to_lowercase();
        let height = (clips.len() as f32 * (ROW_HEIGHT + ui.spacing().item_spacing.y)).min(360.0);
        let mut chosen = None;
        egui::ScrollArea::vertical().min_scrolled_height(height).max_height(height).auto_shrink(false).show(ui, |ui| {
            for (index, clip) in clips.iter().enumerate().filter(|(_, clip)| clip.name.to_lowercase().contains(&wanted))
            {
                let row = ui.selectable_label(index == own, name_of(clip));
                if is_fresh && index == own {
                    row.scroll_to_me(Some(egui::Align::Center));
                }
                if row.hovered() {
                    self.hovered = Some(index);
                }
                if row.clicked() {
                    chosen = Some(clip);
                }
            }
        });
        chosen
    }

    fn show_picture(&mut self, ui: &mut egui::Ui, shape: &Shape, clip: usize, context: &mut PanelContext<'_>) {
        let (rect, _) = ui.allocate_exact_size(egui::vec2(ui.available_width(), PREVIEW_HEIGHT), egui::Sense::hover());
        if !ui.is_rect_visible(rect) {
            return;
        }
        // With a clip of one second, the time is the progress. It stops short of 1, which would be the start again.
        let posed = Shape { clip: Some(Playback { index: clip, seconds: 1.0 }), ..shape.clone() };
        let wanted = (posed, self.progress.min(0.9999), Canvas::pixels_in(ui, rect).map(|side| side * 2));
        if self.drawn.as_ref() != Some(&wanted) {
            let (posed, progress, pixels) = self.drawn.insert(wanted);
            let camera = portrait_camera(posed.bounds(), rect.aspect_ratio().into());
            let view = View { sky: false, lod: false, time: f64::from(*progress), ..View::new(camera) };
            let batch = Arc::new(Batch::single(posed.clone(), DAffine3::IDENTITY));
            let content = Content { placed: &[Placed { batch, matrix: DAffine3::IDENTITY }], ..Content::default() };
            if let Err(error) = self.canvas.draw(context.renderer, *pixels, Quality::Low, &view, content) {
                context.requests.push(Request::error(error));
            }
        }
        ui.painter().rect_filled(rect, 5.0, ui.visuals().widgets.inactive.bg_fill);
        self.canvas.paint(ui.painter(), rect);
    }
}

fn name_of(clip: &Clip) -> &str {
    if clip.name.is_empty() { "(no name)" } else { &clip.name }
}

fn show_parts(ui: &mut egui::Ui, object: &Object<'_>, parts: &[String], context: &mut PanelContext<'_>) {
    let of_type = context.document.shown().hidden_parts(object.type_name());
    let mut hidden = object.property(HIDDEN_PARTS).unwrap_or_else(|| of_type.to_vec());
    if widgets::part_switches(ui, parts, &mut hidden) {
        let is_as_type = hidden.len() == of_type.len() && hidden.iter().all(|part| of_type.contains(part));
        // A property needs a value, and an empty one names no part.
        let values = if hidden.is_empty() { vec![String::new()] } else { hidden.clone() };
        context.requests.push(set_property(context.document, HIDDEN_PARTS, (!is_as_type).then_some(values)));
    }
    hidden.retain(|part| !part.is_empty());
    offer_for_type(ui, object, HIDDEN_PARTS, "parts", |listed| listed.model_settings.hidden_parts = hidden, context);
}

/// Where an object has its own value of a property, offers to move that to its type.
fn offer_for_type(
    ui: &mut egui::Ui,
    object: &Object<'_>,
    property: &str,
    what: &str,
    set_on_type: impl FnOnce(&mut ObjectType),
    context: &mut PanelContext<'_>,
) {
    if object.property(property).is_none() {
        return;
    }
    let name = object.type_name();
    let label = format!("Use the {what} for every {name}");
    if ui.button("For the type").accessible_name(&label).on_hover_text(&label).clicked()
        && let Some(mut listed) = palette::editable(context.document.level(), name)
    {
        set_on_type(&mut listed);
        let change = TypeEdit::Change { from: listed.declaration.clone(), to: Box::new(listed) };
        context
            .requests
            .push(Command::Batch(label, vec![Command::Types(change), set_property(context.document, property, None)]));
    }
}

fn set_property(document: &Document, name: &str, values: Option<Vec<String>>) -> Command {
    let change = Change { properties: vec![(name.to_owned(), values)], ..Change::default() };
    Command::Set(document.selected_ids().into_iter().map(|id| (id, change.clone())).collect())
}
