//! Playing a copy of the map in another program: `map-scene`, or the project's own game.

use editor_session::launch::{self, LaunchRequest, Launched};
use engine_base::real_path::RealPath;
use engine_runtime::Play;

use super::output::Output;
use crate::dock::Tab;
use crate::workspace::{Question, Workspace};

/// Starts `map-scene` where the player of `play` stands.
pub fn play_in_map_scene(workspace: &mut Workspace, play: &Play) {
    launch(workspace, request_for(workspace, play, launch::map_scene_command()));
}

/// Starts the command in `project.toml` where the player of `play` stands. It asks first, unless the user has already
/// agreed to run that command in this project.
pub fn play_in_own_game(workspace: &mut Workspace, play: &Play) {
    let request = request_for(workspace, play, play.level().project.play_command.clone());
    if request.command.is_empty() {
        let example = "[play]\ncommand = [\"./game\", \"{map}\", \"--zone\", \"{zone}\", \"--at\", \"{x},{z}\"]";
        return workspace
            .alert("The project names no game", format!("Add its command to project.toml, like this:\n\n{example}"));
    }
    let root = workspace.document().level().assets.root();
    let project = root.real_or_given().to_string_lossy().into_owned();
    if workspace.settings.trusted_commands.get(&project) == Some(&request.command) {
        return launch(workspace, request);
    }
    let text = format!(
        "project.toml asks to run this in {}:\n\n{}\n\nIt can do whatever you can. You will be asked again if the command changes.",
        root.display(),
        launch::shown(&request.command)
    );
    let question = Question::new("Run the project's game?", text).button("Run it", |workspace| {
        workspace.settings.trusted_commands.insert(project, request.command.clone());
        launch(workspace, request);
    });
    workspace.ask(question.dismiss("Cancel"));
}

fn request_for(workspace: &Workspace, play: &Play, command: Vec<String>) -> LaunchRequest {
    LaunchRequest {
        command,
        file_name: workspace.document().file_name(),
        zone: play.zone().number().unwrap_or_default(),
        position: play.position(),
    }
}

fn launch(workspace: &mut Workspace, request: LaunchRequest) {
    let waker = workspace.session.waker().clone();
    let launched = Launched::start(workspace.document().level().clone(), request, move || waker.wake());
    workspace.feature_mut::<Output>().watch(launched);
    workspace.layout.reveal(Tab::Output);
}
