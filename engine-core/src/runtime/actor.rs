//! A thing in the world, and how one is put together.

use super::component::{Placement, Role};
use super::{ActorId, Component, ComponentId, Pose, World};

/// What an actor does.
pub trait Behaviour {
    /// Runs once an update, for `seconds` of game time. It may spawn and destroy actors, its own included.
    fn update(&mut self, me: ActorId, world: &mut World, seconds: f64);
}

impl<F: FnMut(ActorId, &mut World, f64)> Behaviour for F {
    fn update(&mut self, me: ActorId, world: &mut World, seconds: f64) {
        self(me, world, seconds);
    }
}

/// A named thing with a place in the world and a tree of components. Actors do not nest.
pub struct Actor {
    /// Its place in the world.
    pub pose: Pose,
    name: String,
    /// Parents come first.
    pub(super) components: Vec<Component>,
    pub(super) behaviour: Option<Box<dyn Behaviour>>,
}

impl Actor {
    /// Starts building an actor around its root component.
    pub fn builder(name: impl Into<String>, root: Component) -> ActorBuilder {
        ActorBuilder(Self { pose: Pose::IDENTITY, name: name.into(), components: vec![root], behaviour: None })
    }

    /// Its name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// One of its components.
    pub fn component(&self, id: ComponentId) -> Option<&Component> {
        self.components.get(id.0)
    }

    /// Moves one of its components relative to its parent. An unknown id does nothing.
    pub fn set_relative(&mut self, id: ComponentId, relative: Pose) {
        if let Some(component) = self.components.get_mut(id.0) {
            component.relative = relative;
        }
    }

    /// Hides or shows one of its components. An unknown id does nothing.
    pub fn set_hidden(&mut self, id: ComponentId, hidden: bool) {
        if let Some(component) = self.components.get_mut(id.0) {
            component.hidden = hidden;
        }
    }

    pub(super) fn cameras(&self) -> impl Iterator<Item = ComponentId> {
        (0..self.components.len()).filter(|&index| matches!(self.components[index].role, Role::Camera)).map(ComponentId)
    }

    pub(super) fn place_components(&mut self) {
        let own = Placement::of(&self.pose);
        for index in 0..self.components.len() {
            let parent = self.components[index].parent.map_or(own, |parent| self.components[parent.0].placement);
            self.components[index].placement = parent.of_child(&self.components[index]);
        }
    }
}

/// An actor that is not in a world yet. This is the only time when components can be attached.
pub struct ActorBuilder(pub(super) Actor);

impl ActorBuilder {
    /// Sets its place in the world.
    pub fn at(mut self, pose: Pose) -> Self {
        self.0.pose = pose;
        self
    }

    /// Sets what it does.
    pub fn behaviour(mut self, behaviour: impl Behaviour + 'static) -> Self {
        self.0.behaviour = Some(Box::new(behaviour));
        self
    }

    /// Hangs a component from one that this builder already has.
    ///
    /// # Panics
    /// If `parent` came from another actor, and this one has no such component.
    pub fn attach(&mut self, parent: ComponentId, mut component: Component) -> ComponentId {
        assert!(parent.0 < self.0.components.len(), "`{}` has no such component to attach to", self.0.name);
        component.parent = Some(parent);
        self.0.components.push(component);
        ComponentId(self.0.components.len() - 1)
    }
}
