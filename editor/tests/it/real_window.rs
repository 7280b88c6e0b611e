//! The real editor, in a window on an X server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use editor_testing::{Project, YARD};

/// Dropping it kills the process, with no chance to clean up.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

struct Screen {
    display: String,
    _server: Running,
}

impl Screen {
    fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"]);
        let mut server =
            Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server }
    }

    fn editor(&self, project: &Project) -> Running {
        let mut command = Command::new(env!("CARGO_BIN_EXE_map-editor"));
        let home = project.folder.path().join("home");
        command.arg(&project.map).env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
        Running(command.env("XDG_CONFIG_HOME", &home).env("XDG_DATA_HOME", &home).spawn().unwrap())
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }

    /// False if no window has such a title.
    fn window(&self, title: &str, then: &[&str]) -> bool {
        let mut command = Command::new("xdotool");
        command.args(["search", "--onlyvisible", "--name", title]).args(then).env("DISPLAY", &self.display);
        command.output().expect("xdotool is installed").status.success()
    }

    /// The keys are pressed again until they have had their effect, since the window may not be listening yet.
    #[track_caller]
    fn press_until(&self, keys: &[&str], title: &str) {
        wait_until(|| {
            if self.window("Map Editor", &["windowfocus"]) {
                Command::new("xdotool")
                    .args(["key", "--delay", "200"])
                    .args(keys)
                    .env("DISPLAY", &self.display)
                    .status()
                    .unwrap();
            }
            self.window(title, &[])
        });
    }
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came about");
        std::thread::sleep(Duration::from_millis(300));
    }
}

#[test]
fn work_survives_the_editor_being_killed() {
    let project = Project::new(YARD);
    let screen = Screen::start();
    let editor = screen.editor(&project);
    screen.press_until(&["ctrl+a", "Delete"], r"yard.map \* -");
    let folders = || project.folder.path().join("home/map-editor/unsaved").read_dir().into_iter().flatten().flatten();
    wait_until(|| folders().any(|folder| folder.path().join("work.json").exists()));
    drop(editor);
    wait_until(|| !screen.window("Map Editor", &[]));
    assert_eq!(project.text(), YARD);

    let _editor = screen.editor(&project);
    screen.press_until(&["Return"], r"yard.map \* -");
    screen.press_until(&["ctrl+s"], "yard.map -");
    assert_eq!((project.level().map.object_count(), project.text().contains("// The yard")), (2, true));
}

#[test]
fn closing_the_minimised_window_asks_about_unsaved_work() {
    let project = Project::new(YARD);
    let screen = Screen::start();
    let _manager = Running(screen.command("openbox").spawn().expect("openbox is installed"));
    let wmctrl = |arguments: &[&str]| screen.command("wmctrl").args(arguments).status().expect("wmctrl is installed");
    wait_until(|| wmctrl(&["-m"]).success());
    let mut editor = screen.editor(&project);
    screen.press_until(&["ctrl+a", "Delete"], r"yard.map \* -");
    screen.window("Map Editor", &["windowminimize"]);
    wait_until(|| !screen.window("Map Editor", &[]));
    assert!(wmctrl(&["-c", "Map Editor"]).success());
    wait_until(|| screen.window("Map Editor", &[]));
    wait_until(|| {
        screen.command("xdotool").args(["key", "Return"]).status().unwrap();
        project.text() != YARD
    });
    assert!(editor.0.wait().unwrap().success());
}
