//! The events and actions that objects have whatever their behaviour is.

/// The player has pressed the key to use it. A wire from this makes any object usable.
pub const USED: &str = "used";
pub const SHOW: &str = "show";
pub const HIDE: &str = "hide";
/// Has it appear afresh, even if it was picked up.
pub const SPAWN: &str = "spawn";
pub const ENABLE: &str = "enable";
/// Has it ignore the player, and fire no wires.
pub const DISABLE: &str = "disable";
pub const SWITCH_ON: &str = "switch_on";
pub const SWITCH_OFF: &str = "switch_off";
pub const SWITCH: &str = "switch";

/// The actions of whatever is drawn.
pub const OF_VISIBLE: [&str; 3] = [SHOW, HIDE, SPAWN];
/// The actions of whatever has events.
pub const OF_ACTIVE: [&str; 2] = [ENABLE, DISABLE];
/// The actions of whatever gives light.
pub const OF_LAMPS: [&str; 3] = [SWITCH_ON, SWITCH_OFF, SWITCH];

/// The property of an object, or of a group, that is not there until it is shown.
pub const STARTS_HIDDEN: &str = "StartsHidden";
