//! On a screen of 1280 x 720, everything fits in the window or scrolls.

use editor_testing::Project;
use editor_ui::{Tab, all_actions};
use eframe::egui::{Key, Modifiers};

use crate::support::driver::Driver;
use crate::support::window::{CTRL, choose_file};
use crate::support::{fit, menus};

/// What a title bar and a task bar leave of that screen.
const SMALL: [f32; 2] = [1280.0, 650.0];
const WORKSPACES: [&str; 5] = ["Land", "Light", "Gameplay", "Review", "Build"];

/// The sample world in a window, with all that has been found not to fit.
struct Fitting {
    driver: Driver,
    faults: Vec<String>,
    home: Project,
}

impl Fitting {
    fn new(size: [f32; 2]) -> Self {
        let home = Project::new("");
        let settings = r#"{"own_file_chooser": true, "quality": "Low", "animations": false, "first_steps": false}"#;
        let settings = home.write("config/settings.json", settings);
        Self { driver: Driver::start(None, settings.parent(), size), faults: Vec::new(), home }
    }

    fn check(&mut self, place: &str) {
        self.faults.extend(fit::faults(&mut self.driver).into_iter().map(|fault| format!("{place}: {fault}")));
    }

    /// Selects the first row of the outliner that a search finds.
    fn select(&mut self, name: &str) {
        self.driver.fill("Search by name, type or prefab", name);
        let field = self.driver.middle_of("Search by name, type or prefab");
        let second_row = field + eframe::egui::vec2(0.0, 46.0);
        self.driver.drag(second_row, second_row);
        assert_eq!(self.driver.selected().len(), 1, "{name}");
    }

    fn finish(self) {
        assert!(self.faults.is_empty(), "\n{}", self.faults.join("\n"));
    }
}

#[test]
fn what_is_cut_off_in_a_tiny_window_is_found() {
    let project = Project::new(editor_testing::YARD);
    let faults = fit::faults(&mut Driver::start(Some(project.map.clone()), None, [420.0, 300.0])).join("\n");
    assert!(faults.contains("is cut off") && faults.contains("is out of the window"), "{faults}");
}

#[test]
fn every_workspace_and_panel_fits() {
    let mut window = Fitting::new(SMALL);
    for workspace in WORKSPACES {
        window.driver.switch_to(workspace);
        window.check(workspace);
    }
    for tab in Tab::PANELS {
        window.driver.command("reset the workspace");
        window.driver.open_panel(tab.title());
        window.check(tab.title());
    }
    window.finish();
}

#[test]
fn the_inspector_fits_for_every_sort_of_object() {
    let mut window = Fitting::new(SMALL);
    for name in ["homestead", "figure", "light", "lever", "door", "trigger", "road", "river", "lake", "area", "line"] {
        window.select(name);
        window.check(name);
    }
    window.finish();
}

#[test]
fn every_menu_fits_even_in_the_smallest_window() {
    for size in [SMALL, [800.0, 500.0]] {
        let project = Project::new(editor_testing::YARD);
        let mut driver = Driver::start(Some(project.map.clone()), None, size);
        driver.click("Got it");
        // The panels are too narrow at the smallest size, which is not what this is about.
        let of_panels = fit::faults(&mut driver);
        menus::visit_all(&mut driver, |driver, path, _| {
            assert_eq!(fit::faults(driver).iter().find(|fault| !of_panels.contains(fault)), None, "{path:?}");
        });
        assert!(driver.harness.ctx.content_rect().contains(driver.middle_of("Commands… button")));
        assert!(driver.middle_of("Play the zone button").x > driver.middle_of("Help").x + 120.0);
    }
}

#[test]
fn every_dialog_fits() {
    let mut window = Fitting::new(SMALL);
    window.select("homestead");
    window.driver.press_with(CTRL, Key::D);
    let labels = all_actions().into_iter().map(|action| action.label());
    for label in labels.filter(|label| label.ends_with('…')).chain(["Keys and mouse"]) {
        window.driver.command(label);
        window.check(label);
        for _ in 0..2 {
            if window.driver.harness.ctx.memory(|memory| memory.top_modal_layer().is_some()) {
                window.driver.press(Key::Escape);
            }
        }
    }
    window.driver.press(Key::Escape);
    window.select("windmill");
    window.driver.command("Edit the type");
    window.check("a type's form");
    window.driver.click("Cancel");
    window.driver.command("Import a heightmap");
    choose_file(&mut window.driver, &window.home.folder.path().join("slope.png"));
    assert!(window.driver.shows("Its whole location"));
    window.check("a heightmap's form");
    window.driver.click("Cancel");
    window.driver.drop_file(editor_testing::in_repository("assets/stock/Models"));
    window.driver.wait_until(|driver| driver.shows("Filter the models"));
    window.check("the import sheet");
    window.finish();
}

#[test]
fn every_tool_s_options_fit_and_its_keys_are_in_the_status_bar() {
    let mut window = Fitting::new(SMALL);
    let is_a_tool =
        |name: &str| name.ends_with("Tool") || ["Sculpt", "Paint", "Draw"].iter().any(|own| name.starts_with(own));
    let tools = all_actions().into_iter().filter(|action| is_a_tool(action.name())).map(|action| action.label());
    let tools: Vec<_> = tools.chain(["Place cottage"]).collect();
    assert!(tools.len() > 30);
    for tool in tools {
        window.driver.command(tool);
        window.check(tool);
        let is_for_objects = ["Select", "Move", "Rotate", "Scale"].contains(&tool);
        if !fit::is_painted_whole(&window.driver, if is_for_objects { "W E R: move" } else { "Escape: stop" }) {
            window.faults.push(format!("{tool}: its keys are not whole in the status bar"));
        }
    }
    window.finish();
}

#[test]
fn the_status_bar_follows_the_user_s_keys() {
    let home = Project::new(editor_testing::YARD);
    let keys = r#"{"keys": {"SmallerBrush": ["9"], "LargerBrush": ["0"], "Cancel": []}}"#;
    let mut driver = Driver::launch(Some(home.map.clone()), home.write("config/settings.json", keys).parent());
    driver.press_with(Modifiers::NONE, Key::B);
    assert!(driver.shows("9 0: size") && !driver.shows(": stop"));
}
