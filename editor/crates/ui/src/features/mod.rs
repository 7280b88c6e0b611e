//! The editor's features. Each owns its state, panels and actions, and registers them.
//!
//! A feature may use the actions and the public functions of another, as long as that makes no cycle.

pub mod building;
pub mod camera;
pub mod environment;
pub mod export;
pub mod files;
pub mod go_to;
pub mod groups;
pub mod help;
pub mod history;
pub mod land;
pub mod navmesh;
pub mod objects;
pub mod outliner;
pub mod package;
pub mod palette;
pub mod play;
pub mod problems;
pub mod review;
pub mod row_switches;
pub mod shapes;
pub mod source;
pub mod tool_options;
pub mod versions;
pub mod viewport;
pub mod window;
pub mod wiring;
pub mod workspaces;
pub mod zones;

use crate::workbench::{Action, Registry};

/// Registers every feature. Within a group, actions are listed in this order, and so are overlays painted.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    for register in [
        play::register,
        review::register,
        versions::register,
        files::register,
        export::register,
        package::register,
        history::register,
        objects::register,
        groups::register,
        outliner::register,
        palette::register,
        tool_options::register,
        wiring::register,
        building::register,
        land::register,
        shapes::register,
        zones::register,
        camera::register,
        viewport::register,
        navmesh::register,
        environment::register,
        problems::register,
        source::register,
        workspaces::register,
        window::register,
        help::register,
    ] {
        register(&mut registry);
    }
    registry
}

/// Every action, in the order of the list of keys.
pub fn all_actions() -> Vec<Action> {
    registry().sorted_actions()
}
