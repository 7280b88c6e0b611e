//! A thing in the world, and how one is put together.

use engine_level::scene::{Fade, Placed, Playback, Shape};
use engine_map::{ObjectId, ZoneId};

use super::World;
use super::action::Action;
use super::actor_id::ActorId;
use super::component::{Component, ComponentId, ComponentKind, Placement};
use crate::pose::Pose;

/// How long one clip takes to blend into the next.
const BLEND_SECONDS: f64 = 0.2;

/// What an actor does.
pub trait Behaviour {
    /// Runs once an update, for `seconds` of game time. It may spawn and destroy actors, its own included.
    fn update(&mut self, me: ActorId, world: &mut World, seconds: f64);

    /// A wire has told its object to do something. An action that arrives while the object's zone sleeps is kept until
    /// that wakes.
    #[expect(unused_variables, reason = "the default does nothing, and the names are documentation")]
    fn on_action(&mut self, me: ActorId, world: &mut World, action: &Action) {}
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
    object: Option<ObjectId>,
    /// The zone that it belongs to, which says what location it is in. One that a game spawns outside any behaviour has
    /// none.
    pub(crate) zone: Option<ZoneId>,
    /// Its components, with each parent before its children.
    pub(super) components: Vec<Component>,
    pub(super) behaviours: Vec<Box<dyn Behaviour>>,
    /// Whether it was put where it is at once, and so is not drawn on the way there.
    has_jumped: bool,
    /// Whether any of its components may be between two clips.
    is_blending: bool,
    /// How many more updates must place its components. Most of a large land's actors are never touched.
    placings_due: u8,
}

impl Actor {
    /// Starts building an actor around its root component.
    pub fn builder(name: impl Into<String>, root: Component) -> ActorBuilder {
        ActorBuilder(Self {
            pose: Pose::IDENTITY,
            name: name.into(),
            object: None,
            zone: None,
            components: vec![root],
            behaviours: Vec::new(),
            has_jumped: true,
            is_blending: false,
            placings_due: 0,
        })
    }

    /// Its name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The object of the map that it was made for, if any.
    pub fn object(&self) -> Option<ObjectId> {
        self.object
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

    /// Its components, parents first.
    pub fn components(&self) -> impl Iterator<Item = (ComponentId, &Component)> {
        self.components.iter().enumerate().map(|(index, component)| (ComponentId(index), component))
    }

    /// Has a skeletal mesh play the clip with this name, so many times as fast as usual. It blends into that over a
    /// fifth of a second. Anything else is left alone.
    pub fn play_clip(&mut self, id: ComponentId, clip: &str, speed: f64) {
        self.blend_into(id, |old| {
            let mut playback = Shape::playing(old.model.clone(), Some(clip), None).clip;
            if let Some(playback) = &mut playback {
                playback.seconds = if speed > 0.0 { playback.seconds / speed as f32 } else { 0.0 };
            }
            playback
        });
    }

    /// Has a skeletal mesh blend into what `choose` gives for the shape that it has now.
    pub(crate) fn blend_into(&mut self, id: ComponentId, choose: impl Fn(&Shape) -> Option<Playback>) {
        let Some(component) = self.components.get_mut(id.0) else { return };
        if component.kind != ComponentKind::SkeletalMesh {
            return;
        }
        component.change_shapes(|old| {
            let playback = choose(old);
            let fade = match (old.clip, old.fade) {
                _ if playback == old.clip => old.fade,
                // Turning back in mid-blend starts from the pose that is shown.
                (Some(from), Some(fade)) if Some(fade.from) == playback => {
                    Some(Fade { from, weight: 1.0 - fade.weight })
                }
                (_, Some(fade)) if fade.weight > 0.5 => Some(fade),
                (from, _) => from.map(|from| Fade { from, weight: 1.0 }),
            };
            Shape { clip: playback, fade, ..old.clone() }
        });
        self.is_blending = true;
    }

    /// Turns all the lights of its root on or off.
    pub(crate) fn switch_lights(&mut self, is_on: bool) {
        self.components[0].switch_lights(is_on);
    }

    /// Lets the clips that it has stopped playing fade out.
    pub(super) fn blend_clips(&mut self, seconds: f64) {
        if !std::mem::take(&mut self.is_blending) {
            return;
        }
        for component in self.components.iter_mut().filter(|component| component.kind == ComponentKind::SkeletalMesh) {
            component.change_shapes(|old| {
                let faded =
                    old.fade.map(|fade| Fade { weight: fade.weight - (seconds / BLEND_SECONDS) as f32, ..fade });
                Shape { fade: faded.filter(|fade| fade.weight > 0.0), ..old.clone() }
            });
            let mut shapes = component.batches.iter().flat_map(|batch| batch.shapes.iter());
            self.is_blending |= shapes.any(|shape| shape.fade.is_some());
        }
    }

    /// Puts it somewhere else at once. Setting [`Actor::pose`] has it drawn on the way there.
    pub fn jump_to(&mut self, pose: Pose) {
        self.pose = pose;
        self.has_jumped = true;
    }

    /// What there is to draw of it, at a point from 0 to 1 between the last two updates.
    pub(super) fn placed(&self, blend: f64) -> impl Iterator<Item = Placed> {
        self.components.iter().filter(|component| component.is_shown()).flat_map(move |component| {
            let matrix = component.matrix_at(blend);
            component.batches.iter().map(move |batch| Placed { batch: batch.clone(), matrix })
        })
    }

    /// Notes that it may be moved. One update then takes it there, and a second ends the blend from where it was.
    pub(super) fn touch(&mut self) -> &mut Self {
        self.placings_due = 2;
        self
    }

    pub(super) fn place_components_if_touched(&mut self) {
        if self.placings_due > 0 {
            self.placings_due -= 1;
            self.place_components();
        }
    }

    /// Works out where each of its components is in the world.
    pub(super) fn place_components(&mut self) {
        let own = Placement::of(&self.pose);
        let has_jumped = std::mem::take(&mut self.has_jumped);
        for index in 0..self.components.len() {
            let parent = self.components[index].parent.map_or(own, |parent| self.components[parent.0].placement);
            let component = &mut self.components[index];
            let placement = parent.of_child(component);
            component.previous = if has_jumped { placement.matrix } else { component.placement.matrix };
            component.placement = placement;
        }
    }
}

/// An actor that is not in a world yet. This is the only time when components can be attached.
pub struct ActorBuilder(pub(super) Actor);

impl ActorBuilder {
    pub(crate) fn of_object(mut self, object: ObjectId) -> Self {
        self.0.object = Some(object);
        self
    }

    pub(crate) fn in_zone(mut self, zone: ZoneId) -> Self {
        self.0.zone = Some(zone);
        self
    }

    pub(crate) fn without_behaviours(mut self) -> Self {
        self.0.behaviours.clear();
        self
    }

    /// Sets its place in the world.
    pub fn at(mut self, pose: Pose) -> Self {
        self.0.pose = pose;
        self
    }

    /// Adds to what it does. Its behaviours run in the order given.
    pub fn behaviour(mut self, behaviour: impl Behaviour + 'static) -> Self {
        self.0.behaviours.push(Box::new(behaviour));
        self
    }

    /// Changes its root component.
    pub fn with_root(mut self, change: impl FnOnce(Component) -> Component) -> Self {
        let root = std::mem::replace(&mut self.0.components[0], Component::empty());
        self.0.components[0] = change(root);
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
