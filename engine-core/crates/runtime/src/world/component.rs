//! The parts that an actor is made of. Everything drawn is one.

use std::sync::Arc;

use engine_assets::Model;
use engine_base::light::Light;
use engine_level::scene::{Batch, Instance, Lamp, Shape};
use engine_map::look::Tint;
use engine_map::project::Collision;
use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::pose::Pose;

/// Names a component within its actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ComponentId(pub(crate) usize);

impl ComponentId {
    /// Every actor's first component, which the others hang from.
    pub const ROOT: Self = Self(0);
}

/// What a component is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ComponentKind {
    /// It only holds others.
    Empty,
    /// A model that does not move by itself.
    StaticMesh,
    /// A model that plays a clip.
    SkeletalMesh,
    /// Many copies of some models.
    Scenery,
    /// A zone's ground.
    Terrain,
    /// A point of view.
    Camera,
}

/// A part of an actor, placed relative to its parent. Once attached it can be hidden, but never detached.
pub struct Component {
    /// Its place relative to its parent, or for the root, to the actor.
    pub relative: Pose,
    /// Hides it and everything attached to it.
    pub hidden: bool,
    pub(super) kind: ComponentKind,
    pub(crate) batches: Vec<Arc<Batch>>,
    pub(crate) parent: Option<ComponentId>,
    pub(super) placement: Placement,
    /// Its matrix one update earlier, for drawing what lies between.
    pub(super) previous: DAffine3,
}

/// Where a component is in the world, as an update works it out.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub matrix: DAffine3,
    /// The sign of the scale on each axis, since a matrix alone cannot say which are mirrored.
    pub signs: DVec3,
    pub is_shown: bool,
}

impl Placement {
    pub fn of(pose: &Pose) -> Self {
        Self { matrix: pose.matrix(), signs: pose.scale.signum(), is_shown: true }
    }

    #[inline]
    pub fn of_child(&self, child: &Component) -> Self {
        let own = Self::of(&child.relative);
        Self {
            matrix: self.matrix * own.matrix,
            signs: self.signs * own.signs,
            is_shown: self.is_shown && !child.hidden,
        }
    }

    pub fn pose(&self) -> Pose {
        let Self { matrix, signs, .. } = *self;
        let scale = DVec3::from_array(std::array::from_fn(|axis| matrix.matrix3.col(axis).length())) * signs;
        // Uneven scales can shear, so square the axes up again.
        let z = (matrix.z_axis * signs.z).normalize_or(DVec3::Z);
        let x = (matrix.x_axis * signs.x).reject_from_normalized(z).normalize_or(z.any_orthonormal_vector());
        Pose { location: matrix.translation, rotation: DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)), scale }
    }
}

impl Component {
    pub(crate) fn new(kind: ComponentKind, batches: Vec<Arc<Batch>>) -> Self {
        let placement = Placement::of(&Pose::IDENTITY);
        Self {
            relative: Pose::IDENTITY,
            hidden: false,
            kind,
            batches,
            parent: None,
            placement,
            previous: placement.matrix,
        }
    }

    /// A component that only holds others.
    pub fn empty() -> Self {
        Self::new(ComponentKind::Empty, Vec::new())
    }

    /// A model that does not move by itself.
    pub fn static_mesh(model: Arc<Model>) -> Self {
        Self::of_shape(Shape::still(model), 0, Tint::NONE)
    }

    /// A model that plays the clip with this name, or else its first that moves. See also
    /// [`Actor::play_clip`](crate::Actor::play_clip).
    pub fn skeletal_mesh(model: Arc<Model>, clip: &str) -> Self {
        Self {
            kind: ComponentKind::SkeletalMesh,
            ..Self::of_shape(Shape::playing(model, Some(clip), None), 0, Tint::NONE)
        }
    }

    /// Copies of a model that are drawn together, each placed relative to the component.
    pub fn scenery(model: Arc<Model>, poses: impl IntoIterator<Item = Pose>) -> Self {
        let instances = poses.into_iter().map(|pose| Instance::new(pose.matrix().as_affine3(), 0));
        Self::new(ComponentKind::Scenery, vec![Arc::new(Batch::new(vec![Shape::still(model)], instances.collect()))])
    }

    /// A point of view that looks along its own +Z.
    pub fn camera() -> Self {
        Self::new(ComponentKind::Camera, Vec::new())
    }

    /// One copy of a shape, which starts its clip at a phase.
    pub(crate) fn of_shape(shape: Shape, phase: u8, tint: Tint) -> Self {
        let kind = if shape.clip.is_some() { ComponentKind::SkeletalMesh } else { ComponentKind::StaticMesh };
        let instance = Instance { matrix: Default::default(), shape: 0, phase, tint };
        Self::new(kind, vec![Arc::new(Batch::new(vec![shape], vec![instance]))])
    }

    /// The same component, with so much of it stopping the player while it is shown. A new one stops nobody.
    pub fn solid(mut self, collision: Collision) -> Self {
        self.change_shapes(|shape| Shape { collision, ..shape.clone() });
        self
    }

    /// Replaces each of its shapes, apart from those of a zone's ground.
    pub(super) fn change_shapes(&mut self, change: impl Fn(&Shape) -> Shape) {
        for batch in self.batches.iter_mut().filter(|batch| batch.ground.is_none()) {
            let shapes: Arc<[_]> = batch.shapes.iter().map(&change).collect();
            if shapes != batch.shapes {
                *batch = Arc::new(Batch::new(shapes, batch.instances.clone()).with_lamps(batch.lamps.clone()));
            }
        }
    }

    /// Turns all its lights on or off, whatever the hour.
    pub(crate) fn switch_lights(&mut self, is_on: bool) {
        self.change_shapes(|shape| Shape { look: shape.look.clone().switched(is_on), ..shape.clone() });
        for batch in self.batches.iter_mut().filter(|batch| !batch.lamps.is_empty()) {
            let switched = |lamp: &Lamp| Lamp { light: Light { is_on, is_night_only: false, ..lamp.light }, ..*lamp };
            *batch = Arc::new(Batch::of_lamps(batch.lamps.iter().map(switched).collect()));
        }
    }

    /// The shape of a static or a skeletal mesh.
    pub(crate) fn mesh(&self) -> Option<&Shape> {
        let is_mesh = matches!(self.kind, ComponentKind::StaticMesh | ComponentKind::SkeletalMesh);
        self.batches.first().filter(|_| is_mesh)?.shapes.first()
    }

    pub(super) fn is_solid(&self) -> bool {
        self.batches.iter().flat_map(|batch| batch.shapes.iter()).any(|shape| shape.collision != Collision::None)
    }

    /// What it is for.
    pub fn kind(&self) -> ComponentKind {
        self.kind
    }

    /// Whether neither it nor anything that it hangs from was hidden, as of the last update.
    pub fn is_shown(&self) -> bool {
        self.placement.is_shown
    }

    /// Its matrix at a point, from 0 to 1, between the update before the last and the last.
    pub(super) fn matrix_at(&self, blend: f64) -> DAffine3 {
        let from = self.previous;
        let to = self.placement.matrix;
        DAffine3 {
            matrix3: from.matrix3 + (to.matrix3 - from.matrix3) * blend,
            translation: from.translation.lerp(to.translation, blend),
        }
    }

    /// The same component at another place relative to its parent.
    pub fn at(self, relative: Pose) -> Self {
        Self { relative, ..self }
    }

    /// Its matrix in the world, as of the last update.
    pub fn world_matrix(&self) -> DAffine3 {
        self.placement.matrix
    }

    /// Its location, rotation and scale in the world, as of the last update. Mirrored axes keep their signs.
    pub fn world_pose(&self) -> Pose {
        self.placement.pose()
    }
}
