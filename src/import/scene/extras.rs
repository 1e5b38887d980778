//! Leaves out objects that are no part of the robot: those that the user names, and the extras that downloads come with.

use std::collections::BTreeMap;

use glam::{I64Vec3, Vec3Swizzles};

use super::clip_names::words;
use super::nodes::Nodes;
use super::triangles::SceneTriangle;
use crate::format::scene::{Scene, SceneError, SceneMaterial, Transparency};
use crate::geometry::Bounds;
use crate::import::problems;
use crate::model::Settings;
use crate::model::names::base_name;
use crate::report::{Problem, listed, plain};

/// The first words of Unreal's collision shapes, and words that name them for other engines.
const COLLISION_PREFIXES: [&str; 5] = ["ucx", "ubx", "usp", "ucp", "mcdcx"];
const COLLISION_WORDS: [&str; 6] = ["collider", "collision", "hitbox", "hurtbox", "colonly", "convcolonly"];
const PLINTH_WORDS: [&str; 8] = ["plinth", "pedestal", "podium", "floor", "ground", "diorama", "turntable", "backdrop"];
const EFFECT_WORDS: [&str; 12] =
    ["flame", "flames", "exhaust", "trail", "flare", "flash", "smoke", "beam", "halo", "aura", "fx", "vfx"];
/// An object lies under the robot if its top is within this share of the robot's height above the robot's lowest point.
const UNDER_SHARE: f64 = 0.05;
/// The greatest height of a plane and of a slab, over its width.
const PLANE_THICKNESS: f64 = 0.005;
const SLAB_THICKNESS: f64 = 0.15;
/// A slab with no telling name is a plinth if it is so many times as wide and as long as what stands on it. A narrower
/// one may be a turret's own base.
const PLINTH_WIDTH: f64 = 1.5;
/// A glowing, blended object is an effect if it makes the robot so many times as large.
const EFFECT_GROWTH: f64 = 1.15;
/// Copies are compared after rounding their points to this share of the scene's radius.
const COPY_GRAIN: f64 = 1e-4;

/// Why an object is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    /// The user named it.
    Skipped,
    /// The file marks it as not visible.
    Hidden,
    /// It is a collision shape for another engine.
    Collision,
    /// It is a coarser copy, for drawing from afar.
    LowerDetail,
    /// It has the very shape and place of an earlier object.
    Copy,
    /// It is a plane under the robot.
    Shadow,
    /// It is a slab that the robot stands on.
    Plinth,
    /// It is a flame or a beam that needs blending.
    Effect,
}

impl Extra {
    /// What such an object is, in a few words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Skipped => "as asked",
            Self::Hidden => "hidden in the file",
            Self::Collision => "a collision shape",
            Self::LowerDetail => "a lower level of detail",
            Self::Copy => "a copy in the same place",
            Self::Shadow => "a shadow plane",
            Self::Plinth => "a plinth",
            Self::Effect => "a blended effect",
        }
    }
}

/// An object of the scene that has faces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneObject {
    /// Its name in the file.
    pub name: String,
    /// None if it is part of the robot.
    pub left_out: Option<Extra>,
}

struct Object<'a> {
    node: usize,
    triangles: Vec<&'a SceneTriangle>,
    bounds: Bounds,
    /// The names of its node and of those above it.
    names: Vec<&'a str>,
    is_kept_by_user: bool,
    left_out: Option<Extra>,
}

/// Removes the triangles of the objects that are left out, and lists all objects. Extras are looked for only in a
/// download, and never in a robot that was made for the game.
pub(super) fn leave_out(
    scene: &Scene,
    nodes: &Nodes,
    triangles: &mut Vec<SceneTriangle>,
    settings: &Settings,
    is_download: bool,
    report: &mut Vec<Problem>,
) -> Result<Vec<SceneObject>, SceneError> {
    let mut objects = objects_of(nodes, triangles, settings);
    if let Some(unknown) = settings.skip.iter().find(|name| !objects.iter().any(|object| object.is_named(name))) {
        let names = listed(objects.iter().map(|object| format!("\"{}\"", object.names[0])));
        return Err(SceneError(format!("it has no object \"{}\" to skip, only {names}", plain(unknown))));
    }
    for object in &mut objects {
        object.left_out = settings.skip.iter().any(|name| object.is_named(name)).then_some(Extra::Skipped);
    }
    if objects.iter().all(|object| object.left_out.is_some()) && !objects.is_empty() {
        return Err(SceneError("all its objects are skipped".into()));
    }
    let hidden_by = nodes.nearest_above(|node| nodes[node].source.is_hidden);
    mark(&mut objects, |object| hidden_by[object.node].map(|_| Extra::Hidden));
    if is_download {
        mark_extras(scene, &mut objects);
    }
    let described = |object: &Object| {
        let extra = object.left_out.filter(|&extra| extra != Extra::Skipped)?;
        Some(format!("\"{}\" ({})", object.names[0], extra.description()))
    };
    let extras = listed(objects.iter().filter_map(described));
    report.extend((!extras.is_empty()).then(|| problems::EXTRAS.problem(format!("Left out {extras}."))));

    let mut is_left_out = vec![false; nodes.all.len()];
    objects.iter().for_each(|object| is_left_out[object.node] = object.left_out.is_some());
    let list = objects.iter().map(|it| SceneObject { name: it.names[0].into(), left_out: it.left_out }).collect();
    triangles.retain(|triangle| !is_left_out[triangle.object]);
    Ok(list)
}

/// For each node, whether the user has skipped it or one above it.
pub(super) fn skipped_nodes(nodes: &Nodes, settings: &Settings) -> Vec<bool> {
    let is_skipped = |node: usize| settings.skip.iter().any(|name| matches_pattern(&nodes[node].source.name, name));
    nodes.nearest_above(is_skipped).iter().map(Option::is_some).collect()
}

/// Compares in any letter case. A `*` at either end of the pattern stands for any text.
fn matches_pattern(name: &str, pattern: &str) -> bool {
    let name = name.to_lowercase();
    let pattern = pattern.to_lowercase();
    let middle = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(middle),
        (true, false) => name.ends_with(middle),
        (false, true) => name.starts_with(middle),
        (false, false) => name == pattern,
    }
}

fn objects_of<'a>(nodes: &'a Nodes, triangles: &'a [SceneTriangle], settings: &Settings) -> Vec<Object<'a>> {
    /// No more of an object's ancestors are asked for their names, which bounds the work in a very deep tree.
    const MAX_NAMES: usize = 32;
    let object = |triangles: &'a [SceneTriangle]| {
        let node = triangles[0].object;
        let lineage = std::iter::successors(Some(node), |&node| nodes[node].source.parent).take(MAX_NAMES);
        let mut object = Object {
            node,
            triangles: triangles.iter().collect(),
            bounds: triangles.iter().flat_map(|triangle| triangle.points).collect(),
            names: lineage.map(|node| nodes[node].source.name.as_str()).collect(),
            is_kept_by_user: false,
            left_out: None,
        };
        object.is_kept_by_user = settings.keep.iter().any(|name| object.is_named(name));
        object
    };
    triangles.chunk_by(|a, b| a.object == b.object).map(object).collect()
}

/// Leaves out the objects that `extra_of` finds to be extras, unless none would remain.
fn mark(objects: &mut [Object], extra_of: impl Fn(&Object) -> Option<Extra>) {
    let verdict = |it: &Object| it.left_out.or_else(|| if it.is_kept_by_user { None } else { extra_of(it) });
    let verdicts: Vec<Option<Extra>> = objects.iter().map(verdict).collect();
    if verdicts.contains(&None) {
        objects.iter_mut().zip(verdicts).for_each(|(object, verdict)| object.left_out = verdict);
    }
}

fn remaining<'a, 'b>(objects: &'a [Object<'b>]) -> impl Iterator<Item = &'a Object<'b>> {
    objects.iter().filter(|object| object.left_out.is_none())
}

fn bounds_of<'a, 'b: 'a>(objects: impl Iterator<Item = &'a Object<'b>>) -> Bounds {
    objects.fold(Bounds::EMPTY, |bounds, object| bounds.union(object.bounds))
}

fn mark_extras(scene: &Scene, objects: &mut [Object]) {
    mark(objects, |object| object.is_collision_shape().then_some(Extra::Collision));

    let finest = remaining(objects).filter_map(Object::level_of_detail).min();
    mark(objects, |object| (object.level_of_detail() > finest).then_some(Extra::LowerDetail));

    let copies = copies(scene, objects);
    mark(objects, |object| copies.binary_search(&object.node).is_ok().then_some(Extra::Copy));

    let solid = bounds_of(remaining(objects).filter(|object| !object.is_all(scene, is_blended)));
    mark(objects, |object| object.is_effect(scene, solid).then_some(Extra::Effect));

    // A shadow may lie on a plinth, so there are two turns.
    for _ in 0..2 {
        let lowest = remaining(objects).min_by(|a, b| a.bounds.max.y.total_cmp(&b.bounds.max.y));
        let Some(lowest) = lowest.map(|object| object.node) else { return };
        let above = bounds_of(remaining(objects).filter(|object| object.node != lowest));
        mark(objects, |object| if object.node == lowest { object.kind_of_floor(above) } else { None });
    }
}

/// The nodes of the objects that have the same points as an earlier one, in rising order. An object that a clip moves
/// is no copy, because it may unfold from there.
fn copies(scene: &Scene, objects: &[Object]) -> Vec<usize> {
    let mut is_animated = vec![false; scene.nodes.len()];
    scene.animations.iter().flat_map(|clip| &clip.channels).for_each(|channel| is_animated[channel.node] = true);
    let grain = COPY_GRAIN * bounds_of(remaining(objects)).radius();
    let rounded = |point: glam::DVec3| I64Vec3::to_array(&(point / grain).round().as_i64vec3());
    let mut by_box: BTreeMap<_, Vec<&Object>> = BTreeMap::new();
    for object in remaining(objects).filter(|object| !is_animated[object.node]) {
        by_box.entry([object.bounds.min, object.bounds.max].map(rounded)).or_default().push(object);
    }
    let mut copies = Vec::new();
    for alike in by_box.values().filter(|alike| alike.len() > 1) {
        let mut shapes = std::collections::BTreeSet::new();
        for object in alike {
            // Whole triangles are compared, since one solid may be split by material into objects with the same points.
            let mut shape: Vec<[[i64; 3]; 3]> = object.triangles.iter().map(|it| it.points.map(rounded)).collect();
            shape.sort_unstable();
            copies.extend((!shapes.insert(shape)).then_some(object.node));
        }
    }
    copies.sort_unstable();
    copies
}

fn is_blended(material: &SceneMaterial) -> bool {
    material.transparency == Transparency::Blended
}

/// Whether a whole material glows, and not only the lamps on its emission map.
fn glows_throughout(material: &SceneMaterial) -> bool {
    let image = |map: &Option<crate::format::scene::TextureMap>| map.as_ref().map(|map| map.image);
    let is_even = material.emission_map.is_none() || image(&material.emission_map) == image(&material.base_map);
    is_even && material.emission.max_element() > 0.0
}

impl Object<'_> {
    /// Whether it, or an object above it, has a name that matches.
    fn is_named(&self, pattern: &str) -> bool {
        self.names.iter().any(|name| matches_pattern(name, pattern))
    }

    /// Whether its own name or its parent's has one of these words. Exporters often put a mesh below the named node.
    fn has_word(&self, list: &[&str]) -> bool {
        self.names.iter().take(2).flat_map(|name| words(name)).any(|word| list.contains(&word.as_str()))
    }

    fn is_all(&self, scene: &Scene, test: fn(&SceneMaterial) -> bool) -> bool {
        self.triangles.iter().all(|triangle| triangle.source.is_some_and(|id| test(&scene.materials[id.index()])))
    }

    fn is_collision_shape(&self) -> bool {
        let has_prefix = |name: &&str| {
            name.split_once('_').is_some_and(|(first, _)| COLLISION_PREFIXES.contains(&first.to_lowercase().as_str()))
        };
        self.names.iter().take(2).any(has_prefix) || self.has_word(&COLLISION_WORDS)
    }

    /// The 2 of `Hull_LOD2`.
    fn level_of_detail(&self) -> Option<u32> {
        self.names.iter().find_map(|name| {
            let name = base_name(name);
            let start = name.find("LOD").or_else(|| name.to_ascii_lowercase().find("_lod").map(|at| at + 1))?;
            let rest = name[start + "LOD".len()..].trim_start_matches(['_', ' ']);
            rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
        })
    }

    /// `solid` is the box round the objects that need no blending.
    fn is_effect(&self, scene: &Scene, solid: Bounds) -> bool {
        let sticks_out = solid.union(self.bounds).radius() > EFFECT_GROWTH * solid.radius();
        !solid.is_empty()
            && self.is_all(scene, is_blended)
            && (self.has_word(&EFFECT_WORDS) || sticks_out && self.is_all(scene, glows_throughout))
    }

    /// What it is, if it lies under the box `above` and is no part of that.
    fn kind_of_floor(&self, above: Bounds) -> Option<Extra> {
        if above.is_empty() || self.bounds.max.y > above.min.y + UNDER_SHARE * above.size().y {
            return None;
        }
        let size = self.bounds.size();
        let thickness = size.y / size.xz().min_element();
        let is_as_wide = |share: f64| size.xz().cmpge(above.size().xz() * share).all();
        if thickness <= PLANE_THICKNESS && is_as_wide(0.5) || self.has_word(&["shadow"]) && thickness <= SLAB_THICKNESS
        {
            return Some(Extra::Shadow);
        }
        (self.has_word(&PLINTH_WORDS) || thickness <= SLAB_THICKNESS && is_as_wide(PLINTH_WIDTH))
            .then_some(Extra::Plinth)
    }
}
