//! What a tool gives back in each frame: what it wants done, and what the viewport should show for it.

use editor_edit::commands::{Command, Survey};
use engine_level::scene::Placed;
use engine_map::{ObjectId, ZoneId};
use glam::{DVec2, DVec3};
use transform_gizmo::GizmoDrawData;

use crate::document::{Document, Fixture, SelectionChange, VisibilityChange};

/// What a tool or a panel wants done to the document.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Edit(Command),
    Preview(Command),
    CancelPreview,
    ChangeSelection(SelectionChange),
    ChangeVisibility(VisibilityChange),
    MakeCurrent(ZoneId),
}

/// The outcome of one frame of a tool.
#[derive(Default)]
pub struct ToolOutput {
    pub intents: Vec<Intent>,
    /// Why the tool cannot do what was asked.
    pub refusal: Option<String>,
    /// The tool goes on working while nothing moves, so it needs another frame.
    pub needs_frame: bool,
    /// The tool has done its job, and the toolbox goes back to the default one.
    pub is_done: bool,
    /// The objects to outline.
    pub hovered: Vec<ObjectId>,
    /// What a click would place.
    pub ghost: Option<Placed>,
    pub ghost_fixture: Option<Fixture>,
    /// The triangles of the gizmo.
    pub handles: Option<GizmoDrawData>,
    /// A measurement to show beside the cursor.
    pub read_out: Option<String>,
    /// Two opposite corners of the box that is selecting.
    pub marquee: Option<[DVec2; 2]>,
    pub axis_guide: Option<AxisGuide>,
    pub ground_lines: Vec<GroundLine>,
    /// The points that snap, and the lines along which pieces meet.
    pub snap_points: Vec<DVec3>,
    pub snap_lines: Vec<Vec<DVec3>>,
    /// The outline of a lamp's reach.
    pub lamp_lines: Vec<Vec<DVec3>>,
    /// The handles of a lamp or a volume, each with whether the pointer has it.
    pub size_handles: Vec<(DVec3, bool)>,
    /// The two ends of a wire or a reference that is being made.
    pub loose_wire: Option<[DVec3; 2]>,
    /// The two ends of a measurement.
    pub ruler: Option<[DVec3; 2]>,
    pub shape_handles: Vec<ShapeHandle>,
}

/// Something of a shape that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeHandle {
    pub kind: HandleKind,
    /// The index of its point, or of the point before it.
    pub index: usize,
    pub at: DVec3,
    /// Where that point is.
    pub anchor: DVec3,
    /// Whether the pointer has it, or it is the chosen point.
    pub is_active: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandleKind {
    Point {
        is_sharp: bool,
    },
    /// It lies halfway between two points, and makes a new one.
    Insert,
    Width,
    Height,
}

/// The line that a drag is confined to.
#[derive(Clone, Copy)]
pub struct AxisGuide {
    /// 0 for X, 1 for Y and 2 for Z.
    pub axis: usize,
    pub through: DVec3,
    pub direction: DVec3,
}

/// A line to draw over the ground.
pub struct GroundLine {
    pub points: Vec<DVec3>,
    /// It is drawn thin, as an aid to another line.
    pub is_faint: bool,
}

impl GroundLine {
    /// Lays points on the ground as it is shown. Past the world's edge, and over unknown ground, it keeps the last height.
    pub fn draped(document: &Document, zone: ZoneId, points: impl IntoIterator<Item = DVec2>) -> Self {
        let survey = Survey::new(document.shown());
        let height_at = |point| survey.height_in_world(survey.level.map.zone(zone)?, point).ok()?;
        let samples: Vec<_> = points.into_iter().map(|point| (point, height_at(point))).collect();
        let mut height = samples.iter().find_map(|(_, height)| *height).unwrap_or(0.0);
        let mut points = Vec::with_capacity(samples.len());
        for (point, known) in samples {
            height = known.unwrap_or(height);
            points.push(DVec3::new(point.x, height, point.y));
        }
        Self { points, is_faint: false }
    }
}
