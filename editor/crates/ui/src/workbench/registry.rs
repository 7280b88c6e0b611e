//! All that the features add to the editor.

use editor_session::Event;

use super::Workbench;
use super::action::Action;
use super::feature::{Feature, Startup};
use super::picker::PickerItem;
use super::tool_ui::{ToolButton, ToolUi, Tools};

type FeatureMaker = Box<dyn Fn(&Startup<'_>) -> Box<dyn Feature>>;

#[derive(Default)]
pub struct Registry {
    actions: Vec<Action>,
    feature_makers: Vec<FeatureMaker>,
    pub tools: Tools,
    pub search_hooks: Vec<fn(&Workbench) -> Vec<PickerItem>>,
    pub update_hooks: Vec<fn(&mut Workbench)>,
    pub(super) event_hooks: Vec<fn(&mut Workbench, &Event)>,
    pub(super) typing_hooks: Vec<fn(&mut Workbench) -> bool>,
}

impl Registry {
    /// Gives actions their shortcuts, and puts them in the command palette and the list of keys.
    pub fn add_actions(&mut self, actions: &[Action]) {
        self.actions.extend(actions);
    }

    /// Adds a panel, or other state, that starts from its default.
    pub fn add_feature<T: Feature + Default>(&mut self) {
        self.add_feature_with(|_| T::default());
    }

    pub fn add_feature_with<T: Feature>(&mut self, make: fn(&Startup<'_>) -> T) {
        self.feature_makers.push(Box::new(move |startup| Box::new(make(startup))));
    }

    /// Adds a tool's options and hints, and the buttons on the toolbar that switch to it, with their actions.
    pub fn add_tool<T: ToolUi>(&mut self, buttons: &[ToolButton]) {
        self.actions.extend(buttons.iter().map(|button| button.action));
        self.tools.add::<T>(buttons);
    }

    /// The hook gives the command search what is no action, since it depends on the map or on the user's files.
    pub fn on_search(&mut self, hook: fn(&Workbench) -> Vec<PickerItem>) {
        self.search_hooks.push(hook);
    }

    /// The hook runs before each frame, also while the window is hidden, unless a job is running.
    pub fn on_update(&mut self, hook: fn(&mut Workbench)) {
        self.update_hooks.push(hook);
    }

    /// The hook hears each event of the session.
    pub fn on_event(&mut self, hook: fn(&mut Workbench, &Event)) {
        self.event_hooks.push(hook);
    }

    /// The hook commits text that is being typed, before a request. It gives true if places in the map's text moved.
    pub fn on_commit_typing(&mut self, hook: fn(&mut Workbench) -> bool) {
        self.typing_hooks.push(hook);
    }

    /// Every action by its group, and within that as it was registered.
    pub fn sorted_actions(&self) -> Vec<Action> {
        let mut actions = self.actions.clone();
        actions.sort_by_key(|action| action.group());
        actions
    }

    pub(super) fn create_features(&self, startup: &Startup<'_>) -> Vec<Box<dyn Feature>> {
        self.feature_makers.iter().map(|make| make(startup)).collect()
    }
}
