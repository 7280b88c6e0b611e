//! The parts that an actor is made of. Everything drawn is one.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DQuat, DVec3};

use crate::assets::Model;
use crate::scene::{Batch, Shape};

/// A location, a rotation and a scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Where the origin is.
    pub location: DVec3,
    /// Applied after the scale.
    pub rotation: DQuat,
    /// A negative factor mirrors.
    pub scale: DVec3,
}

impl Pose {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self::at(DVec3::ZERO);

    /// A pose that only moves.
    pub const fn at(location: DVec3) -> Self {
        Self { location, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }

    /// Scales, then turns, then moves.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.location)
    }
}

/// Names a component within its actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ComponentId(pub(super) usize);

impl ComponentId {
    /// Every actor's first component, which the others hang from.
    pub const ROOT: Self = Self(0);
}

pub(super) enum Role {
    Drawn(Vec<Arc<Batch>>),
    Camera,
}

/// A part of an actor, placed relative to its parent. Once attached it can be hidden, but never detached.
pub struct Component {
    /// Its place relative to its parent, or for the root, to the actor.
    pub relative: Pose,
    /// Hides it and everything attached to it.
    pub hidden: bool,
    pub(super) role: Role,
    pub(super) parent: Option<ComponentId>,
    pub(super) placement: Placement,
}

/// What an update works out for a component.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub matrix: DAffine3,
    /// A matrix alone cannot say which of its axes are mirrored.
    pub signs: DVec3,
    pub is_shown: bool,
}

impl Placement {
    pub fn of(pose: &Pose) -> Self {
        Self { matrix: pose.matrix(), signs: pose.scale.signum(), is_shown: true }
    }

    pub fn of_child(&self, child: &Component) -> Self {
        let own = Self::of(&child.relative);
        Self {
            matrix: self.matrix * own.matrix,
            signs: self.signs * own.signs,
            is_shown: self.is_shown && !child.hidden,
        }
    }
}

impl Component {
    fn new(role: Role) -> Self {
        Self { relative: Pose::IDENTITY, hidden: false, role, parent: None, placement: Placement::of(&Pose::IDENTITY) }
    }

    /// A component that only holds others.
    pub fn empty() -> Self {
        Self::drawing(Vec::new())
    }

    /// A model that does not move by itself.
    pub fn static_mesh(model: Arc<Model>) -> Self {
        Self::drawing(vec![Arc::new(Batch::single(Shape::still(model), DAffine3::IDENTITY))])
    }

    /// A point of view that looks along its own +Z.
    pub fn camera() -> Self {
        Self::new(Role::Camera)
    }

    /// Terrain, or instanced scenery.
    pub(super) fn drawing(batches: Vec<Arc<Batch>>) -> Self {
        Self::new(Role::Drawn(batches))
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
        let Placement { matrix, signs, .. } = self.placement;
        let scale = DVec3::from_array(std::array::from_fn(|axis| matrix.matrix3.col(axis).length())) * signs;
        // Uneven scales can shear, so square the axes up again.
        let z = (matrix.z_axis * signs.z).normalize_or(DVec3::Z);
        let x = (matrix.x_axis * signs.x).reject_from_normalized(z).normalize_or(z.any_orthonormal_vector());
        Pose { location: matrix.translation, rotation: DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)), scale }
    }
}
