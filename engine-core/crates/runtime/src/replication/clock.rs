//! A guest's game time, which follows the time of the host's latest snapshot.

/// A guest that is off by more seconds than this jumps, and otherwise runs a little fast or slow.
const LARGEST_DRIFT: f64 = 0.5;
/// How much faster or slower that is at most.
const LARGEST_SLEW: f64 = 0.1;
/// The share of each new measurement that is believed, since snapshots do not all take equally long.
const TRUST: f64 = 0.1;
/// Others are shown so many snapshots ago, so that one can be lost unseen.
const SNAPSHOTS_IN_HAND: f64 = 2.4;
/// The shortest and the longest that this may be, in seconds.
const DELAYS: [f64; 2] = [0.1, 0.5];

pub struct Clock {
    /// The time of the latest snapshot, and whether the guest's own has been compared with it.
    latest: Option<f64>,
    is_compared: bool,
    /// The seconds that the guest has yet to make up.
    owed: f64,
    /// How long ago others are shown, and what that is being moved towards.
    delay: f64,
    wanted_delay: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { latest: None, is_compared: true, owed: 0.0, delay: DELAYS[0], wanted_delay: DELAYS[0] }
    }
}

impl Clock {
    pub fn note_snapshot(&mut self, time: f64) {
        if let Some(before) = self.latest.replace(time) {
            let suited = ((time - before) * SNAPSHOTS_IN_HAND).clamp(DELAYS[0], DELAYS[1]);
            self.wanted_delay += (suited - self.wanted_delay) * TRUST;
        }
        self.is_compared = false;
    }

    /// Compares the game time with any new snapshot's. This is for after a frame's steps, when the two should be equal.
    pub fn compare(&mut self, time: &mut f64) {
        let Some(latest) = self.latest.filter(|_| !self.is_compared) else { return };
        self.is_compared = true;
        let behind = latest - *time;
        if behind.abs() > LARGEST_DRIFT {
            *time = latest;
            self.owed = 0.0;
        } else {
            self.owed += (behind - self.owed) * TRUST;
        }
    }

    /// Makes up some of the difference, in a step of some seconds.
    pub fn slew(&mut self, time: &mut f64, seconds: f64) {
        let most = seconds * LARGEST_SLEW;
        let paid = self.owed.clamp(-most, most);
        self.owed -= paid;
        *time += paid;
        self.delay += (self.wanted_delay - self.delay).clamp(-most, most);
    }

    /// The seconds by which other players are shown in the past.
    pub fn delay(&self) -> f64 {
        self.delay
    }
}
