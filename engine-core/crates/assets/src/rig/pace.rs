//! Finds the clips that a character stands, walks and runs with, by the names that artists give them.

use super::Rig;

/// How fast a character goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Idle,
    Walk,
    Run,
}

impl Pace {
    pub const ALL: [Self; 3] = [Self::Idle, Self::Walk, Self::Run];

    /// The words that its clips are known by, the likeliest first.
    fn words(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["stand", "idle", "standing"],
            Self::Walk => &["walk", "walking"],
            Self::Run => &["run", "running", "jog", "sprint"],
        }
    }
}

impl Rig {
    /// The clip whose name suggests a pace. The one that says least besides wins, so `Walking_A` beats
    /// `Walking_Backwards`, and `Idle` beats `Sit_Floor_Idle`.
    pub fn likely_clip(&self, pace: Pace) -> Option<usize> {
        let rank = |name: &str| {
            let name = name.to_lowercase();
            let words: Vec<_> = name.split(|letter: char| !letter.is_alphabetic()).collect();
            let place = pace.words().iter().position(|word| words.contains(word))?;
            Some((name.len() - pace.words()[place].len(), place))
        };
        let ranked = self.clips.iter().enumerate().filter_map(|(index, clip)| Some((rank(&clip.name)?, index)));
        ranked.min().map(|(_, index)| index)
    }
}
