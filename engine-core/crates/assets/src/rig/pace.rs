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

    /// The index of the name that suggests it. The one that says least besides wins, so `Walking_A` beats
    /// `Walking_Backwards`, and `Idle` beats `Sit_Floor_Idle`.
    pub fn likeliest<'a>(self, names: impl Iterator<Item = &'a str>) -> Option<usize> {
        let rank = |name: &str| {
            let words = words_of(name);
            let place = self.words().iter().position(|known| words.iter().any(|word| word == known))?;
            let word = self.words()[place];
            // `Stand_Up` and `Standing_Jump` are no way to stand still.
            let is_doubtful = self == Self::Idle && words.len() > 1 && !words.iter().any(|word| word == "idle");
            Some((is_doubtful, name.len().saturating_sub(word.len()), place))
        };
        names.enumerate().filter_map(|(index, name)| Some((rank(name)?, index))).min().map(|(_, index)| index)
    }
}

/// The words of a name in lower case, also where only a capital parts them, as in `WalkForward`.
fn words_of(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let runs = letters.chunk_by(|left, right| {
        left.is_alphabetic() && right.is_alphabetic() && !(left.is_lowercase() && right.is_uppercase())
    });
    runs.filter(|run| run[0].is_alphabetic()).map(|run| String::from_iter(run).to_lowercase()).collect()
}

impl Rig {
    /// The clip whose name suggests a pace.
    pub fn likely_clip(&self, pace: Pace) -> Option<usize> {
        pace.likeliest(self.clips.iter().map(|clip| clip.name.as_str()))
    }
}
