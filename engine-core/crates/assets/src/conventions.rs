//! What the names of nodes mean by the conventions of Unity, Godot and Unreal: levels of detail, and colliders.

/// What a name says of its node's mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is drawn at one level of detail. The finest has the lowest number.
    Lod(u32),
    /// It stops the player, as its convex hull or as its own triangles.
    Collider { is_drawn: bool, is_convex: bool },
    /// It is only for another engine's use.
    Ignored,
}

const UNSEEN: Role = Role::Collider { is_drawn: false, is_convex: false };
const UNSEEN_HULL: Role = Role::Collider { is_drawn: false, is_convex: true };

/// Unreal's prefixes. One `UCX_` mesh may hold several hulls, such as the posts of a gate, so it keeps its triangles.
const PREFIXES: [(&str, Role); 4] =
    [("ucx_", UNSEEN), ("ubx_", UNSEEN_HULL), ("usp_", UNSEEN_HULL), ("ucp_", UNSEEN_HULL)];

/// Godot's suffixes. Godot also takes `_col`, which is as likely to mean a column or a colour.
const SUFFIXES: [(&str, Role); 9] = [
    ("-colonly", UNSEEN),
    ("_colonly", UNSEEN),
    ("-convcolonly", UNSEEN_HULL),
    ("_convcolonly", UNSEEN_HULL),
    ("-col", Role::Collider { is_drawn: true, is_convex: false }),
    ("-convcol", Role::Collider { is_drawn: true, is_convex: true }),
    ("-noimp", Role::Ignored),
    ("-navmesh", Role::Ignored),
    ("-occonly", Role::Ignored),
];

/// A name, taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marked {
    pub role: Option<Role>,
    /// The name without its marks, which the levels and colliders of one thing share.
    pub base: String,
}

impl Marked {
    /// Marks count in any letter case, and also before what an exporter appends, as in `Rock_LOD1.001`.
    pub fn of(name: &str) -> Self {
        let mut base = name.to_owned();
        let collider = take_prefix(&mut base).or_else(|| take_suffix(&mut base));
        let lod = take_lod(&mut base).map(Role::Lod);
        Self { role: collider.or(lod), base }
    }
}

fn take_prefix(name: &mut String) -> Option<Role> {
    let lower = name.to_ascii_lowercase();
    let (prefix, role) = PREFIXES.into_iter().find(|(prefix, _)| lower.starts_with(prefix))?;
    name.drain(..prefix.len());
    Some(role)
}

fn take_suffix(name: &mut String) -> Option<Role> {
    let lower = name.to_ascii_lowercase();
    let (range, role) = SUFFIXES.into_iter().find_map(|(suffix, role)| {
        let start = lower.rfind(suffix)?;
        let end = start + suffix.len();
        (!lower[end..].starts_with(char::is_alphabetic)).then_some((start..end, role))
    })?;
    name.drain(range);
    Some(role)
}

/// Takes `_LOD1` or `_LOD_1`, or the same without its first underscore at the start of a name.
fn take_lod(name: &mut String) -> Option<u32> {
    let lower = name.to_ascii_lowercase();
    let (start, rest) = match lower.rfind("_lod") {
        Some(start) => (start, &lower[start + "_lod".len()..]),
        None => (0, lower.strip_prefix("lod")?),
    };
    let number = rest.strip_prefix('_').unwrap_or(rest);
    let tail = number.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let level = number[..number.len() - tail.len()].parse().ok()?;
    name.drain(start..lower.len() - tail.len());
    Some(level)
}

/// A name as near to this one as can be that no reader takes for a level of detail or a collider.
pub fn unmarked(name: &str) -> String {
    if Marked::of(name).role.is_none() {
        return name.to_owned();
    }
    let spaced = name.replace(['_', '-'], " ");
    if Marked::of(&spaced).role.is_none() { spaced } else { format!("model {spaced}") }
}
