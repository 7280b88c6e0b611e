//! The rule by which the things in one cell's column become floors to stand on.

use engine_map::ObjectId;

use super::footing::Footing;
use super::tile::Surface;
use crate::stature::{BODY_HEIGHT, STEP_HEIGHT};
use crate::wiring::{Contact, Mark};

pub const HEIGHT: f32 = BODY_HEIGHT as f32;
pub const STEP: f32 = STEP_HEIGHT as f32;
/// Two surfaces that are within this of each other are level.
const FLUSH: f32 = 0.02;
/// The spots of the feet, one bit each: the middle, and then the four around it in turn.
pub const WHOLE_FOOT: u8 = 0b11111;

/// A fixture at one of its ends. It is `None` for what is always there.
pub type Owner = Option<(ObjectId, bool)>;

/// Heights at which something is within the body's radius.
#[derive(Clone, Copy)]
pub struct Span {
    pub low: f32,
    pub high: f32,
    pub owner: Owner,
}

impl Span {
    pub fn overlaps(&self, low: f32, high: f32) -> bool {
        self.high > low && self.low < high
    }

    pub fn barrier(&self) -> Option<Mark> {
        self.owner.map(|(object, end)| Mark { object, contact: Contact::Barred(end) })
    }
}

/// A surface that some of the feet would touch.
#[derive(Clone, Copy)]
pub struct Support {
    pub height: f32,
    /// The spots of the feet that it holds up. Ground that cannot be stood on has none.
    pub spots: u8,
    pub surface: Surface,
    pub owner: Owner,
}

/// What one column has in it. Heights count from the zone's centre.
#[derive(Default)]
pub struct Contents {
    pub spans: Vec<Span>,
    pub supports: Vec<Support>,
}

impl Contents {
    pub fn clear(&mut self) {
        self.spans.clear();
        self.supports.clear();
    }

    /// Whether one of its spans holds all of another, which would then add nothing.
    #[inline]
    pub fn has_all_of(&self, span: &Span) -> bool {
        self.spans.iter().any(|own| own.low <= span.low && own.high >= span.high && own.owner == span.owner)
    }

    /// Adds a span, as part of an earlier one of the same owner where the two overlap.
    pub fn add_span(&mut self, span: Span) {
        let joins = |own: &&mut Span| own.owner == span.owner && own.high >= span.low && own.low <= span.high;
        match self.spans.iter_mut().find(joins) {
            Some(own) => *own = Span { low: own.low.min(span.low), high: own.high.max(span.high), ..span },
            None => self.spans.push(span),
        }
    }

    /// Adds the ground, and the level at which a swimmer's feet are. `has_caves` says whether a way may lead under it.
    pub fn add_land(&mut self, footing: Footing, ground: f32, swimming_level: Option<f32>, has_caves: bool) {
        if footing != Footing::Hole {
            self.supports.retain(|own| own.height >= ground - FLUSH || (has_caves && own.height + HEIGHT <= ground));
            let spots = if footing == Footing::Firm { WHOLE_FOOT } else { 0 };
            self.supports.push(Support { height: ground, spots, surface: Surface::Ground, owner: None });
        }
        if let Some(level) = swimming_level.filter(|level| *level > ground) {
            self.supports
                .retain(|own| own.height > level || (own.height + HEIGHT <= ground && footing != Footing::Hole));
            let spots = if footing == Footing::Blocked { 0 } else { WHOLE_FOOT };
            self.supports.push(Support { height: level, spots, surface: Surface::Water, owner: None });
        }
        self.supports.sort_by(|left, right| right.height.total_cmp(&left.height));
    }

    /// Calls `found` with each support that can be stood on, from the top down, and with what that depends on.
    pub fn floors(&self, marks: &mut Vec<Mark>, mut found: impl FnMut(&Support, &mut Vec<Mark>)) {
        for (index, support) in self.supports.iter().enumerate() {
            marks.clear();
            if self.is_floor(index, marks) {
                marks.extend(support.owner.map(|(object, end)| Mark { object, contact: Contact::On(end) }));
                found(support, marks);
            }
        }
    }

    fn is_floor(&self, index: usize, marks: &mut Vec<Mark>) -> bool {
        let Support { height, owner, spots: own_spots, .. } = self.supports[index];
        // A fixture is never at both its ends at once.
        let can_be_there = |other: Owner| other == owner || other.zip(owner).is_none_or(|(one, own)| one.0 != own.0);
        let mut spots = 0;
        for (place, other) in self.supports.iter().enumerate() {
            if (other.height - height).abs() > STEP || !can_be_there(other.owner) {
                continue;
            }
            spots |= other.spots;
            // The feet go onto the highest thing within a step. A deck that is level with the floor counts as higher.
            let is_on_top = match (other.owner, owner) {
                (one, own) if one == own => place < index,
                (Some(_), None) => other.height >= height - FLUSH,
                (_, _) => other.height > height + FLUSH,
            };
            match other.owner {
                _ if !is_on_top => {}
                Some((object, end)) if other.owner != owner => {
                    marks.push(Mark { object, contact: Contact::Barred(end) })
                }
                _ => return false,
            }
        }
        for span in
            self.spans.iter().filter(|span| span.overlaps(height + STEP, height + HEIGHT) && can_be_there(span.owner))
        {
            match span.barrier() {
                Some(barrier) if span.owner != owner => marks.push(barrier),
                _ => return false,
            }
        }
        own_spots != 0 && holds_up(spots)
    }
}

/// Whether feet that touch at some spots stand safely: by their middle, or by two sides as over a gap between planks.
fn holds_up(spots: u8) -> bool {
    spots & 1 != 0 || spots & 0b01010 == 0b01010 || spots & 0b10100 == 0b10100
}
