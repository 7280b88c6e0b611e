//! Playing a copy of the map in another program: `map-scene`, or the project's own game.

use editor_session::launch::{self, LaunchRequest, Launched};
use engine_base::real_path::RealPath;
use engine_runtime::Play;

use super::output::Output;
use crate::dock::Tab;
use crate::workbench::{Question, Workbench};

/// Starts `map-scene` where the player of `play` stands.
pub fn play_in_map_scene(workbench: &mut Workbench, play: &Play) {
    launch(workbench, request_for(workbench, play, launch::map_scene_command()));
}

/// Starts the command in `project.toml` where the player of `play` stands. It asks first, unless the user has already
/// agreed to run that command in this project.
pub fn play_in_own_game(workbench: &mut Workbench, play: &Play) {
    let request = request_for(workbench, play, play.level().project.play_command.clone());
    if request.command.is_empty() {
        let example = "[play]\ncommand = [\"./game\", \"{map}\", \"--zone\", \"{zone}\", \"--at\", \"{x},{z}\"]";
        return workbench
            .alert("The project names no game", format!("Add its command to project.toml, like this:\n\n{example}"));
    }
    let root = workbench.document().level().assets.root();
    let project = root.real_or_given().to_string_lossy().into_owned();
    if workbench.settings.trusted_commands.get(&project) == Some(&request.command) {
        return launch(workbench, request);
    }
    let text = format!(
        "project.toml asks to run this in {}:\n\n{}\n\nIt can do whatever you can. You will be asked again if the command changes.",
        root.display(),
        launch::shown(&request.command)
    );
    let question = Question::new("Run the project's game?", text).button("Run it", |workbench| {
        workbench.settings.trusted_commands.insert(project, request.command.clone());
        launch(workbench, request);
    });
    workbench.ask(question.dismiss("Cancel"));
}

fn request_for(workbench: &Workbench, play: &Play, command: Vec<String>) -> LaunchRequest {
    LaunchRequest {
        command,
        file_name: workbench.document().file_name(),
        zone: play.zone().number().unwrap_or_default(),
        position: play.position(),
    }
}

fn launch(workbench: &mut Workbench, request: LaunchRequest) {
    let waker = workbench.session.waker().clone();
    let launched = Launched::start(workbench.document().level().clone(), request, move || waker.wake());
    workbench.feature_mut::<Output>().watch(launched);
    workbench.layout.reveal(Tab::Output);
}
