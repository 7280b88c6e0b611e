//! The proof that a level can be finished, as problems and a verdict.

use engine_assets::LoadMode;
use engine_base::progress::Cancelled;
use engine_level::Level;
use engine_level::scene::Scene;
use engine_map::TextSpan;
use engine_runtime::{Finding, FindingKind, Navigator, Proof, prove};
use glam::DVec3;

use super::findings::Findings;
use super::problem::{Anchor, Problem};
use super::rules::playable::{DEAD_END, NO_START, TRAP, UNPROVEN, UNREACHABLE};
use crate::wording::grouped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// All that is not waived can be reached, and the real player has walked the route.
    Proven,
    /// Nothing was found wrong, but something could not be known.
    Unproven,
    Fails,
}

pub struct Playability {
    pub proof: Proof,
    /// One for each of the proof's findings.
    pub problems: Vec<Problem>,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Unproven => "unproven",
            Self::Fails => "fails",
        }
    }
}

impl Playability {
    /// `scene` spares laying the level out again, and may be empty.
    pub fn of(navigator: &mut Navigator, level: &Level, scene: &Scene) -> Result<Self, Cancelled> {
        let proof = prove(navigator, level, scene)?;
        let mut findings = Findings::new(level, LoadMode::Wait);
        for finding in &proof.findings {
            report(finding, &mut findings);
        }
        Ok(Self { proof, problems: findings.problems })
    }

    /// Waiving what is not known hides its row, and proves nothing.
    pub fn verdict(&self) -> Verdict {
        if self.problems.iter().any(|problem| problem.code != UNPROVEN && !problem.is_waived) {
            Verdict::Fails
        } else if self.problems.iter().any(|problem| problem.code == UNPROVEN) || self.proof.walked_in.is_none() {
            Verdict::Unproven
        } else {
            Verdict::Proven
        }
    }

    /// The point in the world that one of its problems is about, if that is a place and no object.
    pub fn place_of(&self, problem: &Problem) -> Option<DVec3> {
        let index = self.problems.iter().position(|own| own == problem)?;
        self.proof.findings[index].place.map(|(_, point)| point)
    }

    /// The verdict in a sentence or two.
    pub fn summary(&self) -> String {
        let Proof { has_goal, walked_in, is_exhaustive, situations, route, .. } = &self.proof;
        let walk = walked_in
            .filter(|_| route.as_ref().is_some_and(|route| !route.legs.is_empty()))
            .map(|seconds| format!("The player ran the route in {}:{:02}.", seconds as u64 / 60, seconds as u64 % 60));
        let mut text = match (self.verdict(), has_goal) {
            (Verdict::Proven, true) => "Proven: the level can be finished.",
            (Verdict::Proven, false) => "Proven: all can be reached. The level has no goal.",
            (Verdict::Unproven, _) => "Not proven, since something cannot be known.",
            (Verdict::Fails, true) if route.is_none() => "The level cannot be finished.",
            (Verdict::Fails, true) => "There is a way to the goal, but the level has faults.",
            (Verdict::Fails, false) => "The level has faults.",
        }
        .to_owned();
        text.extend(walk.map(|walk| format!(" {walk}")));
        if !is_exhaustive && *situations > 0 {
            text += &format!(" Only {} situations were tried, so dead ends were not looked for.", grouped(*situations));
        }
        text
    }
}

fn report(finding: &Finding, findings: &mut Findings<'_>) {
    let map = &findings.level.map;
    let message = finding.message.clone();
    let (code, is_error) = match finding.kind {
        FindingKind::NoStart => (NO_START, true),
        FindingKind::Unfinishable => (UNREACHABLE, true),
        FindingKind::Unreachable => (UNREACHABLE, false),
        FindingKind::Trap => (TRAP, false),
        FindingKind::DeadEnd => (DEAD_END, false),
        FindingKind::Unknown => (UNPROVEN, false),
    };
    let object = finding.object.and_then(|id| map.object(id));
    let zone = finding.place.and_then(|(zone, _)| map.zone(zone)).or(map.zones().first());
    match (object, zone) {
        (Some(object), _) if is_error => {
            findings.error_in_object(code, &object, None, message);
        }
        (Some(object), _) => {
            findings.warn_of_object(code, &object, None, message);
        }
        (None, Some(zone)) if !is_error => findings.warn(code, zone, Anchor::Zone(zone.id()), message),
        (None, zone) => {
            let start_of_file = Anchor::Text(TextSpan { zone: None, page: 0, bytes: 0..0 });
            findings.error(
                code,
                zone.map(|own| &**own),
                zone.map_or(start_of_file, |own| Anchor::Zone(own.id())),
                message,
            );
        }
    }
}
