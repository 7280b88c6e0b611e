//! Moving the camera by command: framing, the views along axes, and bookmarks.

use anyhow::ensure;
use editor_session::settings::Bookmark;
use editor_session::tools::AxisView;
use eframe::egui::{self, Key};
use egui_material_icons::icons;
use engine_base::space::Bounds;
use engine_map::ZoneId;
use glam::Vec3Swizzles;

use crate::dock::Tab;
use crate::widgets;
use crate::workbench::keys::{ctrl, plain, shift};
use crate::workbench::{Action, Controls, Group, PickerItem, Prompt, Registry, Request, Requests, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[FRAME, FRAME_LOCATION, TOP, FRONT, SIDE, OPPOSITE, PERSPECTIVE, ADD_BOOKMARK]);
    registry.add_actions(&BOOKMARKS);
    registry.on_search(|workbench| {
        let bookmarks = workbench.camera.bookmarks.iter().enumerate();
        let go_to = |index| Request::run(move |workbench| workbench.camera.go_to_bookmark(index));
        bookmarks
            .map(|(index, own)| PickerItem::new(format!("Go to {}", own.name), "Bookmarks", go_to(index)))
            .collect()
    });
}

pub const FRAME: Action = Action::new(Group::View, "Frame", "Frame the selection or zone", |workbench| {
    workbench.camera.frame_selection(workbench.session.document());
    show_viewport_unless_playing(workbench);
})
.found_by("focus zoom selected")
.keys(&[plain(Key::F)]);

const FRAME_LOCATION: Action = Action::new(Group::View, "FrameLocation", "Frame the location", |workbench| {
    workbench.camera.frame_location(workbench.session.document());
})
.found_by("focus zoom all home")
.keys(&[shift(Key::F)]);

pub const TOP: Action =
    Action::new(Group::View, "ViewTop", "Top view", |workbench| set_view(workbench, Some(AxisView::Top)))
        .found_by("orthographic plan camera")
        .keys(&[plain(Key::Num7)])
        .on_when(|workbench| workbench.camera.rig.axis_view() == Some(AxisView::Top));

pub const FRONT: Action =
    Action::new(Group::View, "ViewFront", "Front view", |workbench| set_view(workbench, Some(AxisView::Front)))
        .found_by("orthographic camera")
        .keys(&[plain(Key::Num1)])
        .on_when(|workbench| workbench.camera.rig.axis_view() == Some(AxisView::Front));

pub const SIDE: Action =
    Action::new(Group::View, "ViewSide", "Side view", |workbench| set_view(workbench, Some(AxisView::Right)))
        .found_by("orthographic right camera")
        .keys(&[plain(Key::Num3)])
        .on_when(|workbench| workbench.camera.rig.axis_view() == Some(AxisView::Right));

const OPPOSITE: Action = Action::new(Group::View, "ViewOpposite", "Opposite view", |workbench| {
    set_view(workbench, workbench.camera.rig.axis_view().map(AxisView::opposite));
})
.keys(&[plain(Key::Num9)])
.enabled_when(|workbench| workbench.camera.rig.axis_view().is_some());

pub const PERSPECTIVE: Action =
    Action::new(Group::View, "ViewPerspective", "Perspective view", |workbench| set_view(workbench, None))
        .found_by("camera")
        .keys(&[plain(Key::Num5)])
        .on_when(|workbench| workbench.camera.rig.axis_view().is_none());

const ADD_BOOKMARK: Action = Action::new(Group::View, "AddBookmark", "Bookmark this view", add_bookmark)
    .found_by("camera save")
    .keys(&[ctrl(Key::B)]);

const BOOKMARKS: [Action; 5] = [
    bookmark_action::<0>("Bookmark1", "Go to bookmark 1").keys(&[ctrl(Key::Num1)]),
    bookmark_action::<1>("Bookmark2", "Go to bookmark 2").keys(&[ctrl(Key::Num2)]),
    bookmark_action::<2>("Bookmark3", "Go to bookmark 3").keys(&[ctrl(Key::Num3)]),
    bookmark_action::<3>("Bookmark4", "Go to bookmark 4").keys(&[ctrl(Key::Num4)]),
    bookmark_action::<4>("Bookmark5", "Go to bookmark 5").keys(&[ctrl(Key::Num5)]),
];

const fn bookmark_action<const INDEX: usize>(name: &'static str, label: &'static str) -> Action {
    Action::new(Group::View, name, label, |workbench| workbench.camera.go_to_bookmark(INDEX))
        .enabled_when(|workbench| INDEX < workbench.camera.bookmarks.len())
}

/// Looks along an axis, or with `None` in perspective.
pub fn set_view(workbench: &mut Workbench, view: Option<AxisView>) {
    workbench.camera.set_view(workbench.session.document(), view);
}

/// Asks for a zone to be brought into view.
pub fn fly_to(zone: ZoneId) -> Request {
    Request::run(move |workbench| {
        workbench.camera.frame_zone(workbench.session.document(), zone);
        show_viewport_unless_playing(workbench);
    })
}

/// Asks for a part of the world to be brought into view, and for its zone to be made current.
pub fn frame(bounds: Bounds) -> Request {
    Request::run(move |workbench| {
        let level = workbench.document().level();
        let point = bounds.centre().xz();
        let current = workbench.document().current_zone().and_then(|zone| level.footprint(zone));
        if !current.is_some_and(|footprint| footprint.contains(point))
            && let Some(zone) = level.zone_at(point).map(|zone| zone.id())
        {
            workbench.session.make_current(zone);
        }
        workbench.camera.frame(&bounds);
        show_viewport_unless_playing(workbench);
    })
}

fn show_viewport_unless_playing(workbench: &mut Workbench) {
    if !super::play::is_playing(workbench) {
        workbench.layout.reveal(Tab::Viewport);
    }
}

fn add_bookmark(workbench: &mut Workbench) {
    let bookmarks = &mut workbench.camera.bookmarks;
    let mut names = (bookmarks.len() + 1..).map(|number| format!("View {number}"));
    let name = names.find(|name| bookmarks.iter().all(|bookmark| bookmark.name != *name)).unwrap_or_default();
    workbench.notices.info(format!("Bookmarked as {name}, in View > Bookmarks"));
    bookmarks.push(Bookmark { name, pose: workbench.camera.rig.pose() });
}

fn ask_for_bookmark_name(workbench: &mut Workbench, index: usize) {
    let Some(bookmark) = workbench.camera.bookmarks.get(index) else { return };
    let prompt = Prompt::new("Rename the bookmark", "Rename", move |workbench, name| {
        ensure!(!name.is_empty(), "A bookmark needs a name");
        if let Some(bookmark) = workbench.camera.bookmarks.get_mut(index) {
            bookmark.name = name.to_owned();
        }
        Ok(None)
    });
    workbench.open_popup(prompt.field("Its name", &bookmark.name));
}

fn remove_bookmark(workbench: &mut Workbench, index: usize) {
    if index < workbench.camera.bookmarks.len() {
        workbench.camera.bookmarks.remove(index);
    }
}

/// The camera's part of the View menu.
pub fn menu(ui: &mut egui::Ui, workbench: &Workbench, controls: &Controls, requests: &mut Requests) {
    controls.items(ui, &[&[FRAME, FRAME_LOCATION]], requests);
    controls.menu(ui, "Camera", &[&[PERSPECTIVE, TOP, FRONT, SIDE, OPPOSITE]], requests);
    widgets::menu(ui, "Bookmarks", |ui| {
        controls.items(ui, &[&[ADD_BOOKMARK]], requests);
        for (index, bookmark) in workbench.camera.bookmarks.iter().enumerate() {
            ui.horizontal(|ui| bookmark_row(ui, index, &bookmark.name, controls, requests));
        }
    });
}

fn bookmark_row(ui: &mut egui::Ui, index: usize, name: &str, controls: &Controls, requests: &mut Requests) {
    let shortcut = BOOKMARKS.get(index).map(|action| controls.shortcut(ui, *action)).unwrap_or_default();
    let go = egui::Button::new(name).shortcut_text(shortcut).truncate();
    if ui.add_sized([190.0, ui.spacing().interact_size.y], go).clicked() {
        requests.run(move |workbench| workbench.camera.go_to_bookmark(index));
    }
    if widgets::icon_button(ui, icons::ICON_EDIT, &format!("Rename {name}")).clicked() {
        requests.run(move |workbench| ask_for_bookmark_name(workbench, index));
    }
    if widgets::icon_button(ui, icons::ICON_DELETE, &format!("Remove {name}")).clicked() {
        requests.run(move |workbench| remove_bookmark(workbench, index));
    }
}
