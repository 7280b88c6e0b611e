//! The real programs, in windows on an X server of the test's own, and with a graphics driver that fails.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use editor_testing::{Project, YARD, in_repository};

use crate::support::tool::{output_of, run_with};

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

/// A folder for `LD_LIBRARY_PATH`, whose Vulkan fails at one call.
fn vulkan_that_fails_at(call: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("libvulkan.so.1");
    let real = format!("-DREAL={:?}", output_of("cc", &["-print-file-name=libvulkan.so.1"]).trim());
    let failing = format!("-DFAILING={call:?}");
    let source = in_repository("editor/tests/it/support/failing_vulkan.c");
    let [library, source] = [&library, &source].map(|path| path.to_str().unwrap());
    output_of("cc", &["-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", &real, &failing, "-o", library, source]);
    folder
}

#[test]
fn a_window_opens_on_the_next_backend_if_one_gives_no_adapter_device_or_surface() {
    let project = Project::new(YARD);
    let screen = Screen::start();
    for call in ["vkEnumeratePhysicalDevices", "vkCreateDevice", "vkCreateSwapchainKHR"] {
        let vulkan = vulkan_that_fails_at(call);
        let log = project.write("log", "");
        let mut command = screen.command(env!("CARGO_BIN_EXE_map-scene"));
        command.env("LD_LIBRARY_PATH", vulkan.path()).env_remove("WAYLAND_DISPLAY").env_remove("WGPU_BACKEND");
        let mut scene = Running(command.stderr(std::fs::File::create(log).unwrap()).spawn().unwrap());
        // A window only shows once its first frame has been drawn.
        wait_until(|| screen.window("map-scene", &[]) || project.read("log").contains("map-scene: "));
        let messages = project.read("log");
        assert!(scene.0.try_wait().unwrap().is_none() && !messages.contains("map-scene: "), "{messages}");
        assert!(messages.contains(&format!("{call} was made to fail")), "{messages}");
        drop(scene);
        wait_until(|| !screen.window("map-scene", &[]));

        let only_vulkan = command.env("WGPU_BACKEND", "vulkan").stderr(Stdio::piped()).output().unwrap();
        let messages = String::from_utf8_lossy(&only_vulkan.stderr);
        assert!(only_vulkan.status.code() == Some(2) && messages.contains("no graphics driver"), "{messages}");
    }
}

#[test]
fn a_picture_is_drawn_on_the_next_backend_unless_one_is_asked_for() {
    let project = Project::new(YARD);
    let vulkan = vulkan_that_fails_at("vkCreateDevice");
    let failing = ("LD_LIBRARY_PATH", vulkan.path().to_str().unwrap());
    let render = ["render", "yard.map", "-o", "a.png", "--size", "64x48"];
    assert_eq!(run_with(&project, &render, &[failing, ("WGPU_BACKEND", "vulkan")]).code, 2);
    let done = run_with(&project, &render, &[failing]);
    assert!(done.code == 0 && done.messages.contains("made to fail"), "{}", done.messages);
}

#[test]
fn a_package_plays_and_hosts_once_its_project_is_gone() {
    let project = Project::new(YARD);
    let game = tempfile::tempdir().unwrap();
    run_with(&project, &["package", "yard.map", "-o", game.path().to_str().unwrap(), "--title", "Old yard"], &[])
        .json();
    let program = game.path().join("Old yard");
    drop(project);

    let screen = Screen::start();
    let mut command = screen.command(program.to_str().unwrap());
    command.args(["--host", "127.0.0.1:0"]).env_remove("WAYLAND_DISPLAY").stdout(Stdio::piped());
    let mut host = Running(command.spawn().unwrap());
    let line = BufReader::new(host.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    wait_until(|| screen.window("Old yard", &[]));
    let invite = serde_json::from_str::<serde_json::Value>(&line).unwrap()["invite"].as_str().unwrap().to_owned();
    let walked = run_with(&Project::new(""), &["walk", "--join", &invite, "--to", "0,-3"], &[]).json();
    assert_eq!((&walked["arrived"], &walked["players"]), (&true.into(), &2.into()));
}
