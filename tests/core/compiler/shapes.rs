//! Solids and robots to compile.

use std::f64::consts::TAU;
use std::sync::Arc;

use fastrand::Rng;
use glam::{DAffine3, DQuat, DVec3, dvec2, dvec3};
use matcen::model::{Chunk, Joint, Look, Material, MaterialId, Rgb555, Robot, Submodel, SubmodelId, Texture};

pub const PLATING: MaterialId = MaterialId(0);
pub const RED: MaterialId = MaterialId(1);
pub const BLUE: MaterialId = MaterialId(2);

/// Joins rings of equal length, each running anticlockwise round the way to the next, and closes the ends.
fn loft(rings: &[Vec<DVec3>], closed_loop: bool) -> Chunk {
    let sides = rings[0].len();
    let at = |ring: usize, side: usize| ring % rings.len() * sides + side % sides;
    let quad = |(r, s): (usize, usize)| vec![at(r, s), at(r, s + 1), at(r + 1, s + 1), at(r + 1, s)];
    let bands = rings.len() - usize::from(!closed_loop);
    let mut faces: Vec<Vec<usize>> = (0..bands).flat_map(|r| (0..sides).map(move |s| (r, s))).map(quad).collect();
    if !closed_loop {
        faces.extend([(0..sides).rev().collect(), (0..sides).map(|side| at(bands, side)).collect()]);
    }
    let mut chunk = Chunk::from_faces(rings.concat(), &faces, PLATING);
    let inside_out = chunk.volume() < 0.0;
    for face in &mut chunk.polygons {
        for corner in &mut face.corners {
            let point = chunk.points[corner.point.index()];
            corner.uv = dvec2(point.x + 0.3 * point.z, point.y + 0.7 * point.z) / 2.0;
        }
        if inside_out {
            face.flip();
        }
    }
    chunk
}

fn circle(sides: usize, radius: f64) -> impl Iterator<Item = DVec3> {
    (0..sides).map(move |side| glam::DVec2::from_angle(TAU * side as f64 / sides as f64).extend(0.0) * radius)
}

pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> Chunk {
    let ring = |z| {
        vec![dvec3(min[0], min[1], z), dvec3(max[0], min[1], z), dvec3(max[0], max[1], z), dvec3(min[0], max[1], z)]
    };
    loft(&[ring(min[2]), ring(max[2])], false)
}

pub fn cube() -> Chunk {
    cuboid([-1.0; 3], [1.0; 3])
}

pub fn rod(from: DVec3, to: DVec3, radii: [f64; 2], sides: usize) -> Chunk {
    let turn = DQuat::from_rotation_arc(DVec3::Z, (to - from).normalize());
    let ring = |centre: DVec3, radius: f64| circle(sides, radius).map(|point| centre + turn * point).collect();
    loft(&[ring(from, radii[0]), ring(to, radii[1])], false)
}

/// Round the Z axis.
pub fn ring(radius: f64, thickness: f64, segments: usize, sides: usize) -> Chunk {
    let section =
        |way: DVec3| circle(sides, thickness).map(|point| way * (radius + point.x) + DVec3::Z * point.y).collect();
    loft(&circle(segments, 1.0).map(section).collect::<Vec<_>>(), true)
}

/// A barrel whose points are pushed in and out at random by up to `roughness`, so that its faces are warped.
pub fn potato(rings: usize, sides: usize, roughness: f64, random: &mut Rng) -> Chunk {
    let mut ring = |index: usize| {
        let (radius, height) = (TAU / 2.0 * (index as f64 + 0.5) / rings as f64).sin_cos();
        circle(sides, radius).map(|point| (point + DVec3::Z * height) * (2.0 + roughness * random.f64())).collect()
    };
    loft(&(0..rings).map(&mut ring).collect::<Vec<_>>(), false)
}

pub fn moved(mut chunk: Chunk, motion: DAffine3) -> Chunk {
    chunk.points.iter_mut().for_each(|point| *point = motion.transform_point3(*point));
    chunk
}

pub fn painted(mut chunk: Chunk, material: MaterialId) -> Chunk {
    chunk.polygons.iter_mut().for_each(|face| face.material = material);
    chunk
}

pub fn random_point(reach: f64, random: &mut Rng) -> DVec3 {
    (dvec3(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0) * reach
}

/// A rod, a box on a coarse grid (so that faces touch and overlap), a ring or a potato.
pub fn random_solid(random: &mut Rng) -> Chunk {
    let turn = DQuat::from_scaled_axis(random_point(2.0, random));
    let place = DAffine3::from_rotation_translation(turn, random_point(1.5, random));
    let solid = match random.u8(..6) {
        0 | 1 => {
            let from = random_point(2.5, random);
            let to = random_point(2.5, random);
            rod(from, to, [0.2 + random.f64(), 0.2 + 0.5 * random.f64()], random.usize(3..8))
        }
        2 | 3 => {
            let min = [(); 3].map(|()| f64::from(random.i8(-2..2)));
            cuboid(min, min.map(|low| low + f64::from(random.u8(1..4))))
        }
        4 => moved(ring(1.5, 0.4, 6, 4), place),
        _ => moved(potato(3, 5, 1.0, random), place * DAffine3::from_scale(DVec3::splat(0.5))),
    };
    painted(solid, *random.choice(&[PLATING, RED, BLUE]).unwrap())
}

pub fn part(name: &str, parent: Option<u32>, pivot: [f64; 3], chunks: Vec<Chunk>) -> Submodel {
    let joint = Joint { parent: parent.map(SubmodelId), pivot: pivot.into(), ..Joint::default() };
    Submodel { name: name.into(), joint, chunks: chunks.into_iter().map(Arc::new).collect(), pinned_plane: None }
}

pub fn robot(submodels: Vec<Submodel>) -> Robot {
    let plating = Material { name: "Plating".into(), look: Look::Texture(Texture::default()), emissive: false };
    let materials = vec![plating, Material::flat("Red", Rgb555(31 << 10)), Material::flat("Blue", Rgb555(31))];
    Robot { submodels, materials, ..Robot::default() }
}

pub fn body(chunks: Vec<Chunk>) -> Robot {
    robot(vec![part("Body", None, [0.0; 3], chunks)])
}

/// A cube with an arm sunk half a unit into its right side.
pub fn sunken_arm() -> Robot {
    let arm = rod(dvec3(0.2, 0.0, 0.0), dvec3(3.0, 0.0, 0.0), [0.3, 0.3], 6);
    robot(vec![part("Body", None, [0.0; 3], vec![cube()]), part("Arm", Some(0), [1.0, 0.0, 0.0], vec![arm])])
}

/// Up to four parts of random solids, all passing through each other.
pub fn random_heap(seed: u64) -> Robot {
    let mut random = Rng::with_seed(seed);
    let parts = (0..random.u32(1..5)).map(|index| {
        let chunks = (0..random.usize(1..3)).map(|_| random_solid(&mut random)).collect();
        let pivot = random_point(f64::from(index.min(1)), &mut random);
        part(&format!("Part {index}"), index.checked_sub(1).map(|last| random.u32(..=last)), pivot.into(), chunks)
    });
    robot(parts.collect())
}
