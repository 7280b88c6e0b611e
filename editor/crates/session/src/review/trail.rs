//! The path of one player, with marks where they stood still, fell or died.

use std::fmt;

use glam::DVec3;

/// Past this many points, a trail keeps every other one. So a long test is drawn whole, but more coarsely.
pub const MOST_POINTS: usize = 5000;
/// Past this many marks, the oldest goes.
pub const MOST_MARKS: usize = 200;
/// The least distance from one point to the next, until the trail has been thinned.
const PACE: f64 = 0.5;
/// A player who stays within this distance of a spot for this many seconds is standing still.
const STILL_RADIUS: f64 = 1.0;
const STILL_SECONDS: f64 = 10.0;
/// A drop of less than this is only a step or a jump down.
const LEAST_FALL: f64 = 3.0;

/// How a player is at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    /// The game's time, in seconds.
    pub time: f64,
    pub feet: DVec3,
    pub yaw: f64,
    /// They are in the air, and not flying.
    pub is_falling: bool,
    pub is_flying: bool,
    /// Nobody is at their controls, so standing still means nothing.
    pub is_away: bool,
    /// How often they have been put somewhere at once.
    pub arrivals: u32,
    pub deaths: u32,
    pub last_death_at: Option<DVec3>,
}

/// Something that happened to a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Incident {
    StoodStill { seconds: f64 },
    Fell { height: f64 },
    Died,
}

impl fmt::Display for Incident {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::StoodStill { seconds } if seconds < 120.0 => write!(out, "Stood still for {seconds:.0} s"),
            Self::StoodStill { seconds } => write!(out, "Stood still for {:.0} min", seconds / 60.0),
            Self::Fell { height } => write!(out, "Fell {height:.0} units"),
            Self::Died => write!(out, "Died"),
        }
    }
}

/// An incident and its place. That of a fall is where the player left the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub incident: Incident,
    pub at: DVec3,
    /// The way that the player was facing.
    pub yaw: f64,
}

/// Where a player has been.
#[derive(Clone, Default)]
pub struct Trail {
    lines: Vec<Vec<DVec3>>,
    marks: Vec<Mark>,
    end: Option<(DVec3, f64)>,
    /// How often the points have been halved, each of which doubles the pace.
    thinnings: i32,
    /// `None` until the first sample of a line.
    walk: Option<Walk>,
}

/// What the next sample is compared with.
#[derive(Clone, Copy)]
struct Walk {
    last: Sample,
    /// The last sample in which they were not falling.
    take_off: Sample,
    /// The sample at which they came to the spot where they are.
    still_since: Sample,
    /// Whether the newest mark is for standing on that spot.
    is_still_marked: bool,
}

impl Walk {
    fn starting_at(sample: Sample) -> Self {
        Self { last: sample, take_off: sample, still_since: sample, is_still_marked: false }
    }
}

impl Trail {
    /// A new line starts wherever the player was put at once.
    pub fn lines(&self) -> &[Vec<DVec3>] {
        &self.lines
    }

    /// The marks, oldest first.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Where the player stood last, and their yaw.
    pub fn end(&self) -> Option<(DVec3, f64)> {
        self.end
    }

    /// Whether the player has gone anywhere.
    pub fn has_line(&self) -> bool {
        self.lines.iter().any(|line| line.len() > 1)
    }

    /// Has the next sample start a new line, as it must after the player has been gone, or in a new game.
    pub fn interrupt(&mut self) {
        self.walk = None;
    }

    pub fn record(&mut self, sample: Sample) {
        self.end = Some((sample.feet, sample.yaw));
        let walk = match self.walk {
            Some(walk) if sample.arrivals == walk.last.arrivals && sample.deaths == walk.last.deaths => {
                self.walk_on(walk, sample)
            }
            Some(walk) => {
                self.end_line(&walk, &sample);
                self.start_line(sample)
            }
            None => self.start_line(sample),
        };
        self.walk = Some(walk);
        self.keep_within_limit();
    }

    fn start_line(&mut self, sample: Sample) -> Walk {
        self.lines.pop_if(|line| line.len() < 2);
        self.lines.push(vec![sample.feet]);
        Walk::starting_at(sample)
    }

    /// Marks what made the player leave the line: a fall with no bottom, or a death.
    fn end_line(&mut self, walk: &Walk, sample: &Sample) {
        let death_at = (sample.deaths > walk.last.deaths).then(|| sample.last_death_at.unwrap_or(walk.last.feet));
        if walk.last.is_falling {
            self.mark_fall(&walk.take_off, death_at.unwrap_or(walk.last.feet));
        }
        if let Some(at) = death_at {
            self.add_mark(Mark { incident: Incident::Died, at, yaw: walk.last.yaw });
        }
    }

    fn walk_on(&mut self, mut walk: Walk, sample: Sample) -> Walk {
        let pace = PACE * 2f64.powi(self.thinnings);
        if let Some(line) = self.lines.last_mut()
            && line.last().is_none_or(|last| last.distance(sample.feet) >= pace)
        {
            line.push(sample.feet);
        }
        if sample.is_away || sample.feet.distance(walk.still_since.feet) > STILL_RADIUS {
            walk.still_since = sample;
            walk.is_still_marked = false;
        }
        if !sample.is_falling {
            if walk.last.is_falling {
                self.mark_fall(&walk.take_off, sample.feet);
            }
            walk.take_off = sample;
        }
        let seconds = sample.time - walk.still_since.time;
        if seconds >= STILL_SECONDS {
            if std::mem::replace(&mut walk.is_still_marked, true) {
                self.marks.pop();
            }
            self.add_mark(Mark { incident: Incident::StoodStill { seconds }, at: sample.feet, yaw: sample.yaw });
        }
        Walk { last: sample, ..walk }
    }

    fn mark_fall(&mut self, take_off: &Sample, bottom: DVec3) {
        let height = take_off.feet.y - bottom.y;
        // Landing after a flight says nothing about the level.
        if height >= LEAST_FALL && !take_off.is_flying {
            self.add_mark(Mark { incident: Incident::Fell { height }, at: take_off.feet, yaw: take_off.yaw });
        }
    }

    fn add_mark(&mut self, mark: Mark) {
        if self.marks.len() == MOST_MARKS {
            self.marks.remove(0);
        }
        self.marks.push(mark);
    }

    fn point_count(&self) -> usize {
        self.lines.iter().map(Vec::len).sum()
    }

    fn keep_within_limit(&mut self) {
        // Thinning keeps both ends of each line, so it would do nothing for a great many short ones.
        if self.lines.len() > MOST_POINTS / 10 {
            self.lines.remove(0);
        }
        if self.point_count() <= MOST_POINTS {
            return;
        }
        self.thinnings += 1;
        for line in &mut self.lines {
            let last = line.len().saturating_sub(1);
            let kept = line.iter().enumerate().filter(|(index, _)| index.is_multiple_of(2) || *index == last);
            *line = kept.map(|(_, point)| *point).collect();
        }
    }
}
