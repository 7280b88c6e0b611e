//! What a game is started with.
//!
//! Its few options are read by hand. clap would be built into every game, and would need as many lines again to give
//! these messages and to take a value that starts with a hyphen or an option that is given twice.

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;

use engine_level::store::{self, StoreError};
use engine_net::{HostingError, InvalidInvite, Invite};
use engine_runtime::{Behaviours, Play, Start, StartError};
use glam::DVec2;

use crate::error::HostError;

const USAGE: &str = "[MAP] [--zone N] [--at X,Z] [--root DIR] [--host ADDRESS:PORT] [--join INVITE] [--name NAME]";

/// What is wrong with a game's arguments.
#[derive(Debug, thiserror::Error)]
enum ArgumentError {
    #[error("only one map can be played: {USAGE}")]
    SecondMap,
    #[error("--zone needs a zone's number")]
    Zone,
    #[error("--at: {0}")]
    At(#[from] InvalidPoint),
    #[error("--host needs an address of this computer and a port, such as 192.168.1.20:0")]
    Host,
    #[error("--join: {0}")]
    Join(#[from] InvalidInvite),
    #[error("--join goes with neither a map nor --host, since the map comes from the host")]
    JoinWithMap,
    #[error("the arguments are {USAGE}")]
    Usage,
}

/// Text that is not of the form `X,Z`.
#[derive(Debug, thiserror::Error)]
#[error("expected 2 numbers with a comma between them")]
pub struct InvalidPoint;

/// Why a launch cannot be played.
#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error("choose a map first")]
    NoMap,
    #[error(transparent)]
    Open(#[from] StoreError),
    #[error("{} has no zone {number}", map.display())]
    NoSuchZone { map: PathBuf, number: u32 },
    #[error("{}: {cause}", map.display())]
    Start { map: PathBuf, cause: StartError },
    #[error(transparent)]
    Listen(#[from] HostingError),
    #[error(transparent)]
    Invite(#[from] InvalidInvite),
}

/// A map to play, and where in it. With no map and no invite, a game starts in its menu.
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
    /// The address at which to [host](crate::Session::host) the map, as the window opens.
    pub host: Option<SocketAddr>,
    /// The invite of a game to [join](crate::Session::join) as the window opens, in place of playing a map.
    pub join: Option<String>,
    /// The [player's name](crate::Session::player_name) as the window opens, if it should not be the usual one.
    pub name: Option<String>,
}

impl Launch {
    /// A map, from its usual start.
    pub fn of(map: impl Into<PathBuf>) -> Self {
        Self { map: Some(map.into()), ..Self::default() }
    }

    /// Reads `[MAP] [--zone N] [--at X,Z] [--root DIR]`, which is what the editor can pass to a game, and
    /// `[--host ADDRESS:PORT] [--join INVITE] [--name NAME]`. Leave out the program's own name.
    pub fn from_arguments(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, HostError> {
        Self::parse(arguments.into_iter()).map_err(HostError::new)
    }

    fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Self, ArgumentError> {
        let mut launch = Self::default();
        while let Some(argument) = arguments.next() {
            match argument.to_str() {
                Some(option) if option.starts_with('-') => match option.split_once('=') {
                    Some((name, value)) => launch.set_option(name, value.into())?,
                    None => launch.set_option(option, arguments.next().unwrap_or_default())?,
                },
                _ if launch.map.is_some() => return Err(ArgumentError::SecondMap),
                _ => launch.map = Some(argument.into()),
            }
        }
        if launch.join.is_some() && (launch.map.is_some() || launch.host.is_some()) {
            return Err(ArgumentError::JoinWithMap);
        }
        Ok(launch)
    }

    fn set_option(&mut self, name: &str, value: OsString) -> Result<(), ArgumentError> {
        match name {
            "--zone" => self.zone = Some(value.to_string_lossy().parse().map_err(|_| ArgumentError::Zone)?),
            "--at" => self.at = Some(parse_point(&value.to_string_lossy())?),
            "--root" if !value.is_empty() => self.root = Some(value.into()),
            "--host" => self.host = Some(value.to_string_lossy().parse().map_err(|_| ArgumentError::Host)?),
            "--join" => self.join = Some(value.to_string_lossy().parse::<Invite>()?.to_string()),
            "--name" if !value.is_empty() => self.name = Some(value.to_string_lossy().into_owned()),
            _ => return Err(ArgumentError::Usage),
        }
        Ok(())
    }

    /// Opens the map, and starts to play it.
    pub(crate) fn start(&self, behaviours: Behaviours) -> Result<Play, LaunchError> {
        let map = self.map.as_ref().ok_or(LaunchError::NoMap)?;
        let level = store::open(map, self.root.as_deref())?;
        let mut start = Start::default();
        start.at = self.at;
        if let Some(number) = self.zone {
            let zone =
                level.map.zone_numbered(number).ok_or_else(|| LaunchError::NoSuchZone { map: map.clone(), number })?;
            start.zone = Some(zone.id());
        }
        Play::start_with(level, start, behaviours).map_err(|cause| LaunchError::Start { map: map.clone(), cause })
    }
}

/// Reads `X,Z`.
pub fn parse_point(text: &str) -> Result<DVec2, InvalidPoint> {
    let (x, z) = text.split_once(',').ok_or(InvalidPoint)?;
    let number = |text: &str| text.trim().parse().map_err(|_| InvalidPoint);
    let point = DVec2::new(number(x)?, number(z)?);
    if point.is_finite() { Ok(point) } else { Err(InvalidPoint) }
}
