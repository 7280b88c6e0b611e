//! Sorts a file's meshes by their [roles](crate::conventions): what is drawn at each level of detail, and colliders.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use glam::Mat4;

use super::collider::Collider;
use super::mesh::{Model, NodeMesh};
use super::subset;
use crate::conventions::{Marked, Role};

/// Each level holds its own copy of the meshes that have no levels, so their number needs a limit.
const MAX_LEVELS: usize = 8;

/// The model without its unseen meshes, and with its levels and colliders set apart. `own_roles` has what the name of
/// each mesh itself says, which counts where no node says anything.
pub fn separate(all: Model, own_roles: &[Option<Role>]) -> Model {
    let mut marks = marks_of_meshes(&all);
    for (mark, own) in marks.iter_mut().zip(own_roles) {
        mark.role = mark.role.or(*own);
    }
    align_levels(&mut marks);
    if marks.iter().all(|mark| mark.role.is_none()) {
        return all;
    }
    let mut levels = levels(&marks);
    if levels[0].is_empty() {
        // A file of nothing but colliders could be neither seen nor picked.
        levels = vec![(0..marks.len()).collect()];
    }
    let meshes = &all.contents.meshes;
    let level_of =
        |shown: &Vec<usize>| subset::of_meshes(&all, shown.iter().map(|mesh| &meshes[*mesh]), Mat4::IDENTITY);
    let mut model = level_of(&levels[0]);
    model.contents.lods = levels[1..].iter().map(|shown| Arc::new(level_of(shown))).collect();
    for (mesh, mark) in meshes.iter().zip(&marks) {
        if let Some(Role::Collider { is_convex, .. }) = mark.role {
            model.contents.colliders.push(collider_of(&all, mesh, is_convex));
        }
    }
    model
}

/// What a name says of a mesh. A file may place a million meshes under one long name, so this only numbers it.
#[derive(Clone, Copy, Default)]
struct Mark {
    role: Option<Role>,
    /// It is the same for all that have one base name, in any letter case.
    base: usize,
}

/// The mark of each mesh's node, or of the nearest node above that speaks for it.
fn marks_of_meshes(model: &Model) -> Vec<Mark> {
    let with_mesh: HashSet<_> = model.contents.meshes.iter().filter_map(|mesh| mesh.node).collect();
    let mut marks = Vec::<Mark>::new();
    let mut bases = HashMap::from([(String::new(), 0)]);
    for node in model.rig.nodes.iter() {
        let Marked { role, base } = Marked::of(&node.name.to_lowercase());
        let next = bases.len();
        let own = Mark { role, base: *bases.entry(base).or_insert(next) };
        let speaks_for_it = |parent: &usize| match marks[*parent].role {
            _ if node.name.is_empty() => true,
            // Exporters put a mesh in a child of the node that was named. A collider's own children are drawn.
            Some(Role::Collider { .. }) => !with_mesh.contains(parent),
            Some(Role::Lod(_) | Role::Ignored) => true,
            None => false,
        };
        marks.push(match node.parent.filter(speaks_for_it) {
            Some(parent) if own.role.is_none() => marks[parent],
            _ => own,
        });
    }
    let of_mesh = |node: Option<usize>| node.map_or_else(Mark::default, |node| marks[node]);
    model.contents.meshes.iter().map(|mesh| of_mesh(mesh.node)).collect()
}

/// Makes level 0 of each model in a file its finest, whatever number that has. A lone late level, such as a billboard,
/// stays where it is.
fn align_levels(marks: &mut [Mark]) {
    let mut numbers = HashMap::<usize, BTreeSet<u32>>::new();
    for mark in &*marks {
        match mark.role {
            Some(Role::Lod(number)) => numbers.entry(mark.base).or_default().insert(number),
            None => numbers.entry(mark.base).or_default().insert(0),
            Some(Role::Collider { .. } | Role::Ignored) => continue,
        };
    }
    for mark in marks {
        if let Some(Role::Lod(number)) = &mut mark.role
            && numbers[&mark.base].len() > 1
        {
            *number -= numbers[&mark.base].first().unwrap_or(&0);
        }
    }
}

/// The meshes that are drawn at each level, the finest first. There is at least one level.
fn levels(marks: &[Mark]) -> Vec<Vec<usize>> {
    let numbered = |number_fits: fn(u32) -> bool| -> HashSet<usize> {
        let fits = |mark: &&Mark| matches!(mark.role, Some(Role::Lod(number)) if number_fits(number));
        marks.iter().filter(fits).map(|mark| mark.base).collect()
    };
    let with_levels = numbered(|_| true);
    let with_level_zero = numbered(|number| number == 0);
    let mut always = Vec::new();
    let mut by_level = HashMap::<u32, Vec<usize>>::new();
    for (mesh, Mark { role, base }) in marks.iter().enumerate() {
        match role {
            Some(Role::Lod(number)) => by_level.entry(*number).or_default().push(mesh),
            Some(Role::Ignored | Role::Collider { is_drawn: false, .. }) => {}
            // `Rock` beside `Rock_LOD1` is that one's level 0.
            _ if with_levels.contains(base) && !with_level_zero.contains(base) => {
                by_level.entry(0).or_default().push(mesh);
            }
            None | Some(Role::Collider { is_drawn: true, .. }) => always.push(mesh),
        }
    }
    let bases = |meshes: &[usize]| meshes.iter().map(|mesh| marks[*mesh].base).collect::<HashSet<_>>();
    let mut levels = Vec::new();
    let mut finer = Vec::new();
    for number in by_level.keys().collect::<BTreeSet<_>>().into_iter().take(MAX_LEVELS) {
        let mut shown = by_level[number].clone();
        // What has run out of levels stays at its last, unless something new, such as a billboard, stands for it all.
        let own = bases(&shown);
        if own.is_subset(&bases(&finer)) {
            shown.extend(finer.iter().filter(|mesh| !own.contains(&marks[**mesh].base)));
        }
        let mut level = [&always[..], &shown].concat();
        level.sort_unstable();
        levels.push(level);
        finer = shown;
    }
    if levels.is_empty() { vec![always] } else { levels }
}

/// One of a model's meshes, or its convex hull. A flat mesh has no hull, and serves as it is.
fn collider_of(model: &Model, mesh: &NodeMesh, as_hull: bool) -> Collider {
    let vertices = &model.vertices[mesh.vertices.start as usize..mesh.vertices.end as usize];
    let points: Vec<_> = vertices.iter().map(|vertex| vertex.position).collect();
    if as_hull
        && let Ok((points, triangles)) = parry3d::transformation::try_convex_hull(&points)
        && !triangles.is_empty()
    {
        return Collider { node: mesh.node, is_convex: true, points, triangles };
    }
    let indices = mesh.runs.iter().flat_map(|(_, run)| &model.indices[run.start as usize..run.end as usize]);
    let indices: Vec<_> = indices.map(|index| index - mesh.vertices.start).collect();
    Collider { node: mesh.node, is_convex: false, points, triangles: indices.as_chunks().0.to_vec() }
}
