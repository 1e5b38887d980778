//! Painting, judged by pictures that are traced here, with none of the painter's own code.

use std::sync::Arc;

use fastrand::Rng;
use glam::{DVec2, DVec3, dvec2, dvec3};
use image::{Rgba, RgbaImage};
use matcen::edit::ops::{self, Primitive};
use matcen::edit::paint::{self, BrushKind, Unwrapping};
use matcen::edit::tools::{Input, Paint, Pointer};
use matcen::edit::{Editor, Level, PaintSource};
use matcen::format::pog::Pog;
use matcen::format::project;
use matcen::game::{Game, Preview, Shown};
use matcen::geometry::{Aspect, Camera, Ray, View, polygon};
use matcen::model::{Engine, Look, MaterialId, Recolouring, Rgb555, Robot, Texture};
use matcen::report::Progress;

use super::{add, assert_legal, edit, select, with};
use crate::toy_game;

const SIDE: usize = 48;
const RED: [u8; 3] = [243, 0, 0];
const GREY: [u8; 3] = [148; 3];

fn game() -> Arc<Game> {
    Game::open(&toy_game::desk().path("d2")).unwrap().into()
}

fn view(camera: Camera) -> View {
    View { camera: Camera { distance: 8.0, ..camera }, size: DVec2::splat(400.0) }
}

fn from(aspect: Aspect) -> View {
    view(Camera::default().facing(aspect))
}

/// What a ray meets first: where, its colour, and whether that glows.
fn trace(robot: &Robot, looks: &[Shown], ray: &Ray) -> Option<(DVec3, [u8; 3], bool)> {
    let mut best: Option<(f64, [u8; 3], bool)> = None;
    for (chunk, face) in robot.chunks().flat_map(|(.., chunk)| chunk.polygons.iter().map(move |face| (chunk, face))) {
        for corner in 2..face.corners.len() {
            let corners = [0, corner - 1, corner].map(|at| face.corners[at]);
            let [a, b, c] = corners.map(|it| chunk[it.point] - ray.origin);
            let volumes = DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(ray.direction)));
            if volumes.max_element() >= 0.0 {
                continue;
            }
            let weights = volumes / volumes.element_sum();
            let distance = (a * weights.x + b * weights.y + c * weights.z).dot(ray.direction);
            let uv: DVec2 = (0..3).map(|at| corners[at].uv * weights[at]).sum();
            let [red, green, blue, alpha] = match &looks[face.material.index()] {
                &Shown::Colour([red, green, blue]) => [red, green, blue, 255],
                Shown::Unknown => [GREY[0], GREY[1], GREY[2], 255],
                Shown::Image(image) => {
                    let texel = uv.fract_gl() * dvec2(image.width().into(), image.height().into());
                    image[(texel.x as u32 % image.width(), texel.y as u32 % image.height())].0
                }
            };
            if alpha >= 128 && best.is_none_or(|best| distance < best.0) {
                best = Some((distance, [red, green, blue], robot[face.material].emissive));
            }
        }
    }
    best.map(|(distance, colour, glows)| (ray.at(distance), colour, glows))
}

fn picture(robot: &Robot, game: &Game, view: &View) -> Vec<Option<(DVec3, [u8; 3], bool)>> {
    let looks = game.show(robot, Preview::Modelled);
    // The offsets keep the rays off the borders of texels.
    let place = |index: usize| dvec2((index % SIDE) as f64 + 0.4137, (index / SIDE) as f64 + 0.6291) / SIDE as f64;
    (0..SIDE * SIDE).map(|index| trace(robot, &looks, &view.ray(place(index) * view.size))).collect()
}

fn views_all_round() -> [View; 2] {
    [view(Camera::default()), view(Camera { heading: 0.6, pitch: -0.42, ..Camera::default() })]
}

/// The places where two robots look different.
fn changes(before: &Robot, after: &Robot, game: &Game) -> Vec<DVec3> {
    let mut places = Vec::new();
    for view in views_all_round() {
        let pairs = picture(before, game, &view).into_iter().zip(picture(after, game, &view));
        // Where a hole was made or closed, it is the nearer of the two surfaces that changed.
        let nearer = |pair: [Option<DVec3>; 2]| {
            pair.into_iter().flatten().min_by_key(|it| it.distance(view.camera.eye()).to_bits())
        };
        let differing = pairs.filter(|(old, new)| old.map(|it| it.1) != new.map(|it| it.1));
        places.extend(differing.filter_map(|(old, new)| nearer([old, new].map(|it| Some(it?.0)))));
    }
    places
}

/// The mean difference of two robots' pictures over the robot, as a share of the range of a channel.
fn difference(before: &Robot, after: &Robot, game: &Game) -> f64 {
    let pairs = views_all_round()
        .into_iter()
        .flat_map(|view| picture(before, game, &view).into_iter().zip(picture(after, game, &view)));
    let gap =
        |(old, new): ([u8; 3], [u8; 3])| (0..3).map(|at| f64::from(old[at].abs_diff(new[at]))).sum::<f64>() / 765.0;
    let gaps: Vec<f64> = pairs.filter_map(|(old, new)| Some((old?.1, new?.1))).map(gap).collect();
    gaps.iter().sum::<f64>() / gaps.len() as f64
}

/// The paint mode, worked by a pointer.
struct Painter {
    editor: Editor,
    view: View,
}

impl Painter {
    fn new(robot: &Robot) -> Self {
        let mut editor = Editor::new(robot.clone());
        editor.game = game();
        editor.brush.colour = RED;
        editor.start(|_| Ok(Paint::default()));
        Self { editor, view: from(Aspect::Front) }
    }

    /// A grey box from -1 to 1.
    fn on_box() -> Self {
        Self::new(with(Primitive::Box).robot())
    }

    fn robot(&self) -> Robot {
        self.editor.state().robot.clone()
    }

    fn feed(&mut self, input: Input, point: DVec3) {
        let place = self.view.project(point).unwrap();
        self.editor.feed(input, &Pointer { view: self.view, place, shift: false, control: false });
    }

    fn drag(&mut self, kind: BrushKind, path: &[[f64; 3]]) {
        self.editor.brush.kind = kind;
        self.feed(Input::Press, path[0].into());
        path.iter().for_each(|&point| self.feed(Input::Move, point.into()));
        self.feed(Input::Release, path[path.len() - 1].into());
        while self.editor.slow_edit().is_some() {
            std::thread::yield_now();
            self.editor.poll();
        }
    }

    /// The colour at a point of the box, and whether it glows. None at a hole.
    fn seen(&self, point: impl Into<DVec3>) -> Option<([u8; 3], bool)> {
        let point = point.into();
        let outward = DVec3::AXES[point.abs().max_position()] * point[point.abs().max_position()].signum();
        let robot = &self.editor.state().robot;
        let ray = Ray { origin: point + outward * 0.5 + 1e-5 * dvec3(1.0, 2.3, 3.7), direction: -outward };
        trace(robot, &self.editor.game.show(robot, Preview::Modelled), &ray).map(|it| (it.1, it.2))
    }

    fn colour(&self, point: impl Into<DVec3>) -> [u8; 3] {
        self.seen(point).unwrap().0
    }
}

fn noise(side: u32) -> Look {
    let mut rng = Rng::with_seed(side.into());
    let image = RgbaImage::from_fn(side, side, |_, _| Rgba([rng.u8(..), rng.u8(..), rng.u8(..), 255]));
    Look::Texture(Texture { image: Some(image.into()), ..Texture::default() })
}

/// A box and a pair of prisms, whose texels are shared in one of the ways that they can be.
fn with_shared_texels(way: usize) -> Robot {
    let mut document = with(Primitive::Box);
    document.rules.symmetry = true;
    add(&mut document, Primitive::Prism, [1.5, 0.5, 0.0], [0.8, 2.0, 0.8]);
    document.rules.symmetry = false;
    select(&mut document, Level::Chunk, |_| true);
    edit(&mut document, |draft| match way {
        0 => ops::replace_look(draft, MaterialId(0), noise(64)),
        1 => ops::replace_look(draft, MaterialId(0), noise(20)),
        2 => ops::paint_with(draft, &PaintSource::Bitmap("rbot002".into())),
        3 => ops::paint_new_colour(draft, Rgb555(0x2A8C)),
        _ => ops::paint_new_colour(draft, Rgb555(0x2A8C)).and_then(|()| ops::light_flat_colours(draft)),
    });
    document.robot().clone()
}

#[test]
fn random_strokes_change_nothing_outside_the_brush_survive_saving_and_can_be_undone() {
    use BrushKind::{CutOut, Darken, Decal, Eraser, Lighten, Line, Pencil, Soft};
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let mut start = with_shared_texels(seed as usize % 5);
        start.settings.engine = (seed % 4 == 3).then_some(Engine::OpenGl);
        let mut painter = Painter::new(&start);
        let is_mirrored = seed % 2 == 0;
        painter.editor.document.rules.symmetry = is_mirrored;
        painter.editor.brush.decal = Some(RgbaImage::from_pixel(4, 4, Rgba([9, 200, 9, 255])).into());
        painter.editor.brush.decal_width = 0.4;
        let mut history = vec![start];
        let mut changed_pixels = 0;
        for step in 0..8 {
            let before = painter.robot();
            let game = painter.editor.game.clone();
            painter.view = views_all_round()[rng.usize(..2)];
            let mut point = || [(); 3].map(|()| rng.f64() * 1.6 - 0.8);
            let mut path = [point(), point()];
            let kind = rng.choice([Pencil, Pencil, Soft, Line, Lighten, Darken, Eraser, CutOut, Decal]).unwrap();
            if kind == Decal {
                path[1] = path[0];
            }
            painter.editor.brush.size = rng.u8(1..4).into();
            painter.editor.brush.glows = rng.u8(..4) == 0;
            painter.drag(kind, &path);
            painter.editor.document.cancel();
            assert_legal(painter.editor.state());
            assert!(!painter.editor.tool().unwrap().status().contains("lost detail"));

            // No texel here is longer than 0.1, so the brush and the texels that it touches lie within this reach.
            let reach = 0.1 * (painter.editor.brush.size / 2.0 + 1.5) + if kind == Decal { 0.3 } else { 0.0 };
            let on_screen = |point: DVec3| painter.view.project(point).unwrap().extend(0.0);
            let [from, to] = path.map(|point| on_screen(point.into()));
            let is_under = |point: DVec3| {
                let share = (on_screen(point) - from).dot(to - from) / from.distance_squared(to).max(1e-9);
                let gap = from.lerp(to, share.clamp(0.0, 1.0)).distance(on_screen(point));
                gap * painter.view.scale_at(point) <= reach
            };
            for point in changes(&before, &painter.robot(), &game) {
                let is_allowed = is_under(point) || is_mirrored && is_under(point.with_x(-point.x));
                assert!(is_allowed, "seed {seed}, step {step}: {kind:?} changed {point}");
                changed_pixels += 1;
            }
            history.extend((painter.robot() != before).then(|| painter.robot()));
        }
        assert!(changed_pixels > 4, "seed {seed}");
        let end = painter.robot();
        assert_eq!(project::read(project::write(&end).unwrap().as_bytes()).unwrap(), end);
        for robot in history.iter().rev().skip(1) {
            painter.editor.document.undo();
            assert!(painter.robot() == *robot, "seed {seed}");
        }
        for robot in &history[1..] {
            painter.editor.document.redo();
            assert!(painter.robot() == *robot, "seed {seed}");
        }
    }
}

#[test]
fn a_stroke_crosses_an_edge_without_a_gap_in_the_palette_and_is_mirrored() {
    let mut painter = Painter::on_box();
    painter.editor.document.rules.symmetry = true;
    painter.editor.brush.colour = [250, 9, 5];
    painter.editor.brush.size = 3.0;
    painter.view = view(Camera::looking(dvec3(0.0, 5.0, 5.0), DVec3::ZERO));
    painter.drag(BrushKind::Pencil, &[[0.5, 0.0, 1.0], [0.5, 1.0, 1.0], [0.5, 1.0, 0.0]]);
    for along in (0..1000).map(|step| f64::from(step) / 1000.0) {
        for point in [[0.5, along, 1.0], [0.5, 1.0, along], [-0.5, along, 1.0], [-0.5, 1.0, along]] {
            assert_eq!(painter.colour(point), RED, "{point:?}");
        }
    }
    assert_eq!([[0.0, 0.5, 1.0], [0.5, 0.5, -1.0]].map(|point| painter.colour(point)), [GREY; 2]);
    assert_eq!(Vec::from_iter(painter.editor.document.undo_names()), ["Pencil"]);
    assert_eq!(painter.editor.tool().unwrap().status(), "Pencil: 2 own bitmaps, 2 of them new");
}

#[test]
fn the_bucket_stops_at_a_line_and_paint_keeps_to_the_selection() {
    let mut painter = Painter::on_box();
    select(&mut painter.editor.document, Level::Polygon, |point| point.z > 0.0);
    painter.editor.brush.colour = [0; 3];
    painter.drag(BrushKind::Line, &[[-1.2, -0.5, 1.0], [0.0, 0.9, 1.0], [1.2, 0.5, 1.0]]);
    painter.editor.brush.colour = RED;
    painter.drag(BrushKind::Fill, &[[0.0, 0.6, 1.0]]);
    let points = [[0.9, 0.9, 1.0], [0.0, 0.9, 1.0], [0.0, -0.5, 1.0], [0.0, 1.0, 0.99]];
    assert_eq!(points.map(|point| painter.colour(point)), [RED, RED, GREY, GREY]);

    painter.editor.document.select(|state| state.select([]));
    painter.drag(BrushKind::Fill, &[[0.0, -0.6, 1.0]]);
    assert_eq!([[0.0, 1.0, 0.0], [0.3, 0.2, -1.0], [0.0, -0.5, 1.0]].map(|point| painter.colour(point)), [RED; 3]);
}

#[test]
fn glow_and_holes_stay_where_they_are_drawn_and_the_eraser_takes_them_back() {
    let start = with(Primitive::Box).robot().clone();
    let mut painter = Painter::new(&start);
    painter.editor.brush.size = 4.0;
    painter.editor.brush.glows = true;
    painter.drag(BrushKind::Pencil, &[[0.5, 0.5, 1.0]]);
    painter.drag(BrushKind::CutOut, &[[-0.5, 0.5, 1.0]]);
    let points = [[0.5, 0.5, 1.0], [-0.5, 0.5, 1.0], [0.0, 0.0, 1.0]];
    assert_eq!(points.map(|point| painter.seen(point)), [Some((RED, true)), None, Some((GREY, false))]);

    painter.editor.brush.glows = false;
    painter.editor.brush.colour = [0; 3];
    painter.drag(BrushKind::Picker, &[[0.5, 0.5, 1.0]]);
    assert_eq!((painter.editor.brush.colour, painter.editor.brush.glows), (RED, true));

    painter.editor.brush.size = 8.0;
    painter.drag(BrushKind::Eraser, &[[-0.5, 0.5, 1.0], [0.5, 0.5, 1.0]]);
    assert_eq!(changes(&start, &painter.robot(), &painter.editor.game), []);
    assert_eq!(painter.robot().points().count(), 8, "the empty layer is gone");
}

#[test]
fn a_decal_is_upright_turns_clockwise_and_its_clear_pixels_leave_the_hull() {
    let mut painter = Painter::on_box();
    let top_left = |x, y| if x < 8 && y < 8 { Rgba([243, 0, 0, 255]) } else { Rgba([0; 4]) };
    painter.editor.brush.decal = Some(RgbaImage::from_fn(16, 16, top_left).into());
    // Seen from the front, +X is at the left.
    let quarters = [[0.4, 0.4, 1.0], [-0.4, 0.4, 1.0], [-0.4, -0.4, 1.0], [0.4, -0.4, 1.0]];
    painter.drag(BrushKind::Decal, &[[0.0, 0.0, 1.0]]);
    assert_eq!(quarters.map(|point| painter.colour(point)), [RED, GREY, GREY, GREY]);
    painter.editor.brush.decal_degrees = 90.0;
    painter.drag(BrushKind::Decal, &[[0.0, 0.0, 1.0]]);
    assert_eq!(quarters.map(|point| painter.colour(point)), [RED, RED, GREY, GREY]);
}

#[test]
fn painting_the_tile_shows_wherever_it_repeats() {
    let start = with_shared_texels(2);
    let mut painter = Painter::new(&start);
    painter.editor.brush.paints_tile = true;
    painter.editor.brush.size = 5.0;
    painter.drag(BrushKind::Pencil, &[[0.5, 0.5, 1.0]]);
    assert!(changes(&start, &painter.robot(), &painter.editor.game).iter().any(|point| point.z < 0.0));
    assert_eq!(painter.robot().submodels, start.submodels);
}

#[test]
fn unwrapping_fills_the_bitmaps_evenly_keeps_the_picture_and_follows_its_marks() {
    let mut painter = Painter::new(&with_shared_texels(3));
    painter.editor.brush.size = 4.0;
    painter.drag(BrushKind::Pencil, &[[-1.6, 0.0, 1.0], [0.3, 0.8, 1.0], [0.9, -0.8, 1.0]]);
    let painted = painter.robot();
    let game = painter.editor.game.clone();
    let document = &mut painter.editor.document;
    let densities = |robot: &Robot| Vec::from_iter(paint::faces_of(robot).map(|face| face.density()));
    for bitmaps in [4, 1] {
        edit(document, |draft| paint::unwrap(draft, &game, &Unwrapping { bitmaps, ..Unwrapping::default() }));
        assert!((bitmaps / 2..=bitmaps).contains(&document.robot().used_materials().count()));
        let densities = densities(document.robot());
        assert!(densities.iter().all(|density| (0.8..1.25).contains(&(density / densities[0]))), "{densities:?}");
        assert!(difference(&painted, document.robot(), &game) < 0.02);
    }
    let favoured = vec![polygon::centre(&paint::faces_of(&painted).next().unwrap().outline)];
    edit(document, |draft| paint::unwrap(draft, &game, &Unwrapping { favoured, ..Unwrapping::default() }));
    let densities = densities(document.robot());
    assert!((1.8..2.2).contains(&(densities[0] / densities[1])), "{densities:?}");

    // Two halves of a face share their corners' coordinates, unless the edge between them is a seam.
    let mut document = with(Primitive::Box);
    edit(&mut document, |draft| ops::subdivide(draft, 3));
    let mut distinct_corners = |seams: Vec<[DVec3; 2]>| {
        edit(&mut document, |draft| paint::unwrap(draft, &game, &Unwrapping { seams, ..Unwrapping::default() }));
        let faces = Vec::from_iter(paint::faces_of(document.robot()));
        let corners =
            faces.iter().flat_map(|face| face.uvs.iter().map(|uv| (face.material, uv.to_array().map(f64::to_bits))));
        let edges = faces.iter().flat_map(|face| polygon::edges(&face.outline).map(<[DVec3; 2]>::from));
        (corners.collect::<std::collections::BTreeSet<_>>().len(), Vec::from_iter(edges))
    };
    let (joined, edges) = distinct_corners(Vec::new());
    let count = edges.len();
    assert!(joined < count && distinct_corners(edges).0 == count);
}

#[test]
fn shade_darkens_a_crevice_and_lightens_an_edge() {
    let mut document = with(Primitive::Box);
    add(&mut document, Primitive::Box, [0.0, 1.5, 0.0], [2.0, 1.0, 0.5]);
    let mut painter = Painter::new(document.robot());
    let game = painter.editor.game.clone();
    edit(&mut painter.editor.document, |draft| paint::shade(draft, &game, 1.0, 4, &Progress::default()));
    let [crevice, open, edge] =
        [[0.0, 1.0, 0.3], [0.0, 0.0, 1.0], [0.0, -0.995, 1.0]].map(|point| painter.colour(point)[0]);
    assert!(crevice < 100 && open == GREY[0] && edge > 170, "{crevice} {open} {edge}");
}

#[test]
fn recolouring_keeps_detail_mapping_and_animations() {
    let game = game();
    let mut robot = with_shared_texels(2);
    let before = robot.clone();
    assert!(paint::recolour(&mut robot, &game, None, Recolouring::Hue(120.0)).is_empty());
    assert_eq!(robot.submodels, before.submodels);
    for (old, new) in
        picture(&before, &game, &from(Aspect::Front)).into_iter().zip(picture(&robot, &game, &from(Aspect::Front)))
    {
        assert_eq!(old.map(|(_, [red, green, blue], _)| [blue, red, green]), new.map(|it| it.1));
    }

    let stripes =
        RgbaImage::from_fn(3, 1, |x, _| Rgba([[0, 0, 200, 255], [0, 0, 100, 255], [0, 200, 0, 255]][x as usize]));
    robot.materials[1].look = Look::Texture(Texture { image: Some(stripes.into()), ..Texture::default() });
    paint::recolour(&mut robot, &game, None, Recolouring::Exchange { from: [0, 0, 200], to: [200, 0, 0] });
    let image = robot.materials[1].texture().unwrap().image.as_ref().unwrap();
    assert_eq!(Vec::from_iter(image.pixels().map(|it| it.0)), [[200, 0, 0, 255], [100, 0, 0, 255], [0, 200, 0, 255]]);

    let animation = Look::Texture(Texture { bitmap: game.art.name(6), ..Texture::default() });
    robot.materials[1].look = animation.clone();
    let first_pixels = |robot: &Robot| game.show(robot, Preview::Modelled)[1].image().unwrap()[(9, 9)].0;
    let [red, green, blue, _] = first_pixels(&robot);
    assert!(paint::recolour(&mut robot, &game, None, Recolouring::Hue(120.0)).is_empty());
    assert_eq!(first_pixels(&robot), [blue, red, green, 255]);
    assert_eq!(project::read(project::write(&robot).unwrap().as_bytes()).unwrap(), robot);
    paint::recolour(&mut robot, &game, None, Recolouring::Hue(-120.0));
    assert_eq!(robot.materials[1].look, animation);
}

#[test]
fn the_eraser_takes_back_paint_after_other_edits_and_saving_and_leaves_the_shade() {
    for way in [1, 2, 3] {
        let start = with_shared_texels(way);
        let mut painter = Painter::new(&start);
        painter.editor.brush.size = 4.0;
        painter.drag(BrushKind::Pencil, &[[-0.5, 0.5, 1.0], [0.5, 0.5, 1.0]]);
        let painted = painter.robot();
        let mut painter = Painter::new(&project::read(project::write(&painted).unwrap().as_bytes()).unwrap());
        painter.editor.brush.size = 12.0;
        painter.drag(BrushKind::Eraser, &[[-0.6, 0.5, 1.0], [0.6, 0.5, 1.0]]);
        assert!(!changes(&start, &painted, &game()).is_empty());
        assert_eq!(changes(&start, &painter.robot(), &game()), []);
    }

    // The same edits of a painted and of an unpainted box differ only by the stroke.
    let mut painter = Painter::on_box();
    painter.editor.brush.size = 4.0;
    painter.drag(BrushKind::Pencil, &[[0.5, 0.5, 1.0], [0.5, 0.99, 1.0]]);
    let robots = [with(Primitive::Box).robot().clone(), painter.robot()].map(|robot| {
        let mut document = matcen::edit::Document::new(robot);
        let game = game();
        edit(&mut document, |draft| paint::unwrap(draft, &game, &Unwrapping::default()));
        edit(&mut document, |draft| paint::shade(draft, &game, 1.0, 4, &Progress::default()));
        let mut robot = document.robot().clone();
        paint::recolour(&mut robot, &game, None, Recolouring::Exchange { from: GREY, to: [0, 0, 200] });
        robot
    });
    let mut painter = Painter::new(&robots[1]);
    painter.editor.brush.size = 20.0;
    painter.drag(BrushKind::Eraser, &[[0.5, 0.5, 1.0], [0.5, 0.99, 1.0]]);
    assert!(!changes(&robots[0], &robots[1], &game()).is_empty());
    assert_eq!(changes(&robots[0], &painter.robot(), &game()), []);
}

#[test]
fn a_decal_over_very_many_texels_is_an_outline_until_it_is_stamped_and_no_stroke_overtakes_it() {
    let mut robot = with(Primitive::Box).robot().clone();
    robot.settings.engine = Some(Engine::OpenGl);
    let mut painter = Painter::new(&robot);
    let front = DVec3::Z;
    painter.editor.brush.kind = BrushKind::Decal;
    painter.editor.brush.decal = Some(RgbaImage::from_pixel(4, 4, Rgba([RED[0], RED[1], RED[2], 255])).into());
    painter.editor.brush.decal_width = 0.4;
    painter.feed(Input::Move, front);
    assert_eq!(painter.colour(front), RED);

    painter.editor.brush.decal_width = 1.95;
    painter.feed(Input::Move, front);
    assert_eq!(painter.robot(), robot);
    assert_eq!(painter.editor.tool().unwrap().guides().lines.len(), 4);

    painter.feed(Input::Press, front);
    painter.drag(BrushKind::Darken, &[[0.5, 0.5, 1.0]]);
    assert_eq!(painter.colour(front), RED);
    assert_eq!(painter.editor.document.undo_names().collect::<Vec<_>>(), ["Decal"]);
}

#[test]
fn the_command_recolours_and_shades_and_opengl_gets_large_bitmaps() {
    let desk = toy_game::desk();
    let mut robot = with(Primitive::Box).robot().clone();
    robot.settings.engine = Some(Engine::OpenGl);
    let mut painter = Painter::new(&robot);
    painter.drag(BrushKind::Fill, &[[0.0, 0.0, 1.0]]);
    desk.write("red.matcen", project::write(&painter.robot()).unwrap());
    let bitmaps = |name: &str, options: &str| {
        desk.expect(0, &format!("convert red.matcen {name}.hxm --game d2 --robot 2 {options}"));
        let pog = Pog::read(&desk.read(&format!("{name}.pog"))).unwrap();
        Vec::from_iter(
            pog.bitmaps.iter().map(|(_, bitmap)| painter.editor.game.art.palette().unwrap().image(bitmap).unwrap()),
        )
    };
    let has =
        |images: &[RgbaImage], colour: [u8; 3]| images.iter().flat_map(|it| it.pixels()).any(|it| it.0[..3] == colour);
    let large = bitmaps("large", "--engine opengl");
    assert!(large.iter().all(|image| image.dimensions() == (256, 256)) && has(&large, RED));
    desk.expect(0, "check large.hxm --game d2");
    let green = bitmaps("green", "--engine any --hue 120");
    assert!(green.iter().all(|image| image.dimensions() == (64, 64)) && has(&green, [0, 243, 0]) && !has(&green, RED));
    assert!(bitmaps("shaded", "--shade") != large);
    desk.expect(0, "convert red.matcen red.pol --shade 0.3").says(&["not shaded"]);
    desk.expect(2, "convert red.matcen red.pol --shade 3").says(&["from 0 to 1"]);
}

#[test]
fn an_edited_robot_of_the_game_keeps_its_size() {
    let desk = toy_game::desk();
    desk.expect(0, "convert d2/DESCENT2.HAM stock.matcen --game d2 --robot 2");
    let stock = crate::support::open(&desk.path("stock.matcen"));
    let mut document = matcen::edit::Document::new(stock.clone());
    let radius = stock.original.as_ref().unwrap().polymodel.radius;
    assert!((stock.radius() / radius.to_f64() - 1.0).abs() > 0.05, "its radius is not its reach");
    add(&mut document, Primitive::Box, [0.0, stock.bounds().max.y + 0.1, 0.0], [0.2; 3]);
    desk.write("pod.matcen", project::write(document.robot()).unwrap());
    desk.expect(0, "convert pod.matcen pod.hxm --game d2 --robot 2");
    desk.expect(0, "convert pod.hxm back.matcen --game d2");
    let back = crate::support::open(&desk.path("back.matcen"));
    assert!((back.radius() - stock.radius()).abs() < 1e-3);
    assert_eq!(back.original.unwrap().polymodel.radius, radius);
}
