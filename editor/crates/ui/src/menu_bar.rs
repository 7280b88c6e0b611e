//! The menus, with the tools and the play button beside them.

use eframe::egui::{self, Button};
use egui_material_icons::icons;

use super::actions::{Action, Controls};
use super::dock::Tab;
use super::popups::Question;
use super::{Editor, Request, Requests, widgets};

pub fn show(ui: &mut egui::Ui, editor: &Editor, controls: &Controls, requests: &mut Requests) {
    use Action::*;
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        menus(ui, editor, controls, requests);
        let play = if editor.play().is_some() {
            (Stop, icons::ICON_STOP, "Stop")
        } else {
            (Play, icons::ICON_PLAY_ARROW, "Play")
        };
        let groups: [&[_]; 6] = [
            &[
                (SelectTool, icons::ICON_ARROW_SELECTOR_TOOL, "Select"),
                (MoveTool, icons::ICON_OPEN_WITH, "Move"),
                (RotateTool, icons::ICON_ROTATE_RIGHT, "Rotate"),
                (ScaleTool, icons::ICON_OPEN_IN_FULL, "Scale"),
            ],
            &Action::LAND_TOOLS.map(|(action, icon, _)| (action, icon, "")),
            &[(Undo, icons::ICON_UNDO, ""), (Redo, icons::ICON_REDO, "")],
            &[
                (ToggleGrid, icons::ICON_GRID_4X4, ""),
                (ToggleAnimations, icons::ICON_ANIMATION, ""),
                (ToggleQuality, icons::ICON_SUNNY, ""),
            ],
            &[play],
            &[(Commands, icons::ICON_SEARCH, "")],
        ];
        let has_room = ui.content_rect().width() > 1330.0;
        for group in groups {
            ui.separator();
            for &(action, icon, text) in group {
                controls.button(ui, action, (icon, if has_room { text } else { "" }), requests);
            }
        }
    });
}

fn menus(ui: &mut egui::Ui, editor: &Editor, controls: &Controls, requests: &mut Requests) {
    use Action::*;
    let menu = |ui: &mut egui::Ui, title: &str, groups: &[&[Action]], requests: &mut Requests| {
        ui.menu_button(title, |ui| controls.items(ui, groups, requests));
    };
    ui.menu_button("File", |ui| {
        controls.items(ui, &[&[New, Open]], requests);
        ui.add_enabled_ui(!editor.settings.recent.is_empty(), |ui| {
            ui.menu_button("Recent", |ui| recent(ui, editor, requests))
        });
        controls.items(ui, &[&[OpenSample, Recover], &[Save, SaveAs], &[]], requests);
        ui.menu_button("Compare", |ui| editor.panels.changes.show_menu(ui, controls, requests));
        if editor.document.is_unmerged_in_git() {
            controls.items(ui, &[&[MarkSettled]], requests);
        }
        let exports: [&[Action]; 3] =
            [&[ExportGlb, ExportZoneGlb, ExportSelectionGlb], &[ExportPicture, ExportHeightmap], &[ExportOldFormat]];
        menu(ui, "Export", &exports, requests);
        controls.items(ui, &[&[], &[AddModel, AddModelFolder], &[ToggleOwnFileChooser], &[Quit]], requests);
    });
    let edits: [&[Action]; 5] = [
        &[Undo, Redo],
        &[Cut, Copy, Paste, PasteInPlace, Delete],
        &[Duplicate, Repeat, RepeatMany],
        &[Replace, SavePrefab],
        &[EditType, Relink],
    ];
    menu(ui, "Edit", &edits, requests);
    menu(
        ui,
        "Select",
        &[&[SelectAll, SelectZone, SelectType, Invert, Reselect, Cancel], Controls::VEILS[0], Controls::VEILS[1]],
        requests,
    );
    ui.menu_button("Arrange", |ui| {
        controls.items(ui, &[&[DropToGround, AlignToSlope, TurnLeft, TurnRight], &[]], requests);
        menu(ui, "Nudge", &[&[NudgeLeft, NudgeRight, NudgeAway, NudgeNearer, NudgeUp, NudgeDown]], requests);
        let aligns: [&[Action]; 3] = [
            &[AlignMinX, AlignMiddleX, AlignMaxX],
            &[AlignMinY, AlignMiddleY, AlignMaxY],
            &[AlignMinZ, AlignMiddleZ, AlignMaxZ],
        ];
        menu(ui, "Align", &aligns, requests);
        menu(ui, "Distribute", &[&[DistributeLine, DistributeX, DistributeY, DistributeZ]], requests);
        menu(ui, "Draw order", &[&[ListFirst, ListEarlier, ListLater, ListLast]], requests);
        controls.items(ui, &[&[], &[ToggleSnap, ToggleLocalAxes, ToggleOwnOrigins]], requests);
    });
    let land: [&[Action]; 6] = [
        &Action::LAND_TOOLS.map(|(action, ..)| action),
        &[ToggleLimits, ToggleReach],
        &[BlockSlopes, BlockSlopesOfLocation, FillZone],
        &[ImportHeightmap, ExportHeightmap, ChangeHeightRange],
        &[BakeLimTex, MakeSculptable],
        &[AddGrid],
    ];
    menu(ui, "Land", &land, requests);
    ui.menu_button("Zone", |ui| controls.zone_menu(ui, requests));
    ui.menu_button("View", |ui| {
        controls.items(
            ui,
            &[&[Frame, FrameLocation], &[ViewPerspective, ViewTop, ViewFront, ViewSide, ViewOpposite], &[]],
            requests,
        );
        ui.menu_button("Bookmarks", |ui| bookmarks(ui, editor, controls, requests));
        controls.items(ui, &[&[], &[ToggleGrid, ToggleBorders, ToggleAnimations, ToggleQuality]], requests);
    });
    menu(
        ui,
        "Play",
        &[&[Play, PlayFromCursor, PlayBeside, Stop], &[PlayInWindow, PlayGame], &[GoToPlayer, ClearTrail]],
        requests,
    );
    ui.menu_button("Window", |ui| {
        for tab in Tab::PANELS {
            let tick = if editor.layout.is_open(tab) { icons::ICON_CHECK.codepoint } else { "" };
            if ui
                .add(Button::new(tab.title()).shortcut_text(tick))
                .accessible_name(format!("{} item", tab.title()))
                .clicked()
            {
                requests.push(Request::ToggleTab(tab));
            }
        }
        controls.items(
            ui,
            &[&[ResetLayout], &[DarkTheme, LightTheme, SystemTheme], &[Enlarge, Shrink, UsualSize]],
            requests,
        );
    });
    menu(ui, "Help", &[&[Commands, Help, FirstSteps], &[Tutorial, Manual], &[About]], requests);
}

fn recent(ui: &mut egui::Ui, editor: &Editor, requests: &mut Requests) {
    for path in &editor.settings.recent {
        if ui.add(Button::new(path.display().to_string()).wrap_mode(egui::TextWrapMode::Extend)).clicked() {
            requests.push(Request::Open(vec![path.clone()]));
        }
    }
}

fn bookmarks(ui: &mut egui::Ui, editor: &Editor, controls: &Controls, requests: &mut Requests) {
    controls.items(ui, &[&[Action::AddBookmark]], requests);
    for (index, bookmark) in editor.viewport.bookmarks.iter().enumerate() {
        let shortcut = Action::BOOKMARKS.get(index).map(|action| controls.shortcut(ui, *action)).unwrap_or_default();
        ui.horizontal(|ui| {
            let go = Button::new(&bookmark.name).shortcut_text(shortcut).truncate();
            if ui.add_sized([190.0, ui.spacing().interact_size.y], go).clicked() {
                requests.push(Request::GoToBookmark(index));
            }
            if widgets::icon_button(ui, icons::ICON_EDIT, &format!("Rename {}", bookmark.name)).clicked() {
                requests.push(Request::Ask(Question::BookmarkName(index)));
            }
            if widgets::icon_button(ui, icons::ICON_DELETE, &format!("Remove {}", bookmark.name)).clicked() {
                requests.push(Request::RemoveBookmark(index));
            }
        });
    }
}
