//! What a game is started with.

use std::ffi::OsString;
use std::path::PathBuf;

use engine_level::store;
use engine_runtime::{Behaviours, Play, Start};
use glam::DVec2;

use super::HostError;

const USAGE: &str = "[MAP] [--zone N] [--at X,Z] [--root DIR]";

/// A map to play, and where in it. With no map, a game starts in its menu.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Launch {
    /// The map's file.
    pub map: Option<PathBuf>,
    /// The folder that its paths start at, if that should not be found by the usual rule.
    pub root: Option<PathBuf>,
    /// The number of the zone to start in.
    pub zone: Option<u32>,
    /// X and Z in the world.
    pub at: Option<DVec2>,
}

impl Launch {
    /// A map, from its usual start.
    pub fn of(map: impl Into<PathBuf>) -> Self {
        Self { map: Some(map.into()), ..Self::default() }
    }

    /// Reads `[MAP] [--zone N] [--at X,Z] [--root DIR]`, which is what the editor can pass to a game. Leave out the
    /// program's own name.
    pub fn from_arguments(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, HostError> {
        Self::parse(arguments.into_iter()).map_err(HostError)
    }

    fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Self, String> {
        let mut launch = Self::default();
        while let Some(argument) = arguments.next() {
            let Some(flag) = argument.to_str().filter(|it| it.starts_with('-')) else {
                if launch.map.replace(argument.into()).is_some() {
                    return Err(format!("only one map can be played: {USAGE}"));
                }
                continue;
            };
            let (flag, value) = flag.split_once('=').map_or((flag, None), |(flag, value)| (flag, Some(value.into())));
            let value: OsString = value.or_else(|| arguments.next()).unwrap_or_default();
            let text = value.to_string_lossy();
            match flag {
                "--zone" => launch.zone = Some(text.parse().map_err(|_| "--zone needs a zone's number")?),
                "--at" => launch.at = Some(parse_point(&text).map_err(|cause| format!("--at: {cause}"))?),
                "--root" if !value.is_empty() => launch.root = Some(value.into()),
                _ => return Err(format!("the arguments are {USAGE}")),
            }
        }
        Ok(launch)
    }

    pub(super) fn start(&self, behaviours: Behaviours) -> Result<Play, String> {
        let path = self.map.as_ref().ok_or("choose a map first")?;
        let level = store::open(path, self.root.as_deref()).map_err(|error| error.to_string())?;
        let zone = |number| {
            level
                .map
                .zone_numbered(number)
                .map(|zone| zone.id())
                .ok_or(format!("{} has no zone {number}", path.display()))
        };
        let mut start = Start::default();
        start.zone = self.zone.map(zone).transpose()?;
        start.at = self.at;
        Play::start_with(level, start, behaviours).map_err(|error| format!("{}: {error}", path.display()))
    }
}

/// Reads `X,Z`.
pub fn parse_point(text: &str) -> Result<DVec2, &'static str> {
    let parsed =
        text.split_once(',').and_then(|(x, z)| Some(DVec2::new(x.trim().parse().ok()?, z.trim().parse().ok()?)));
    parsed.filter(|point| point.is_finite()).ok_or("expected 2 numbers with a comma between them")
}
