//! A robot that is being painted, with what is known of its texels.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2, Vec4};
use image::{Rgba, RgbaImage};

use super::face::{CELLS, Face, Texel, faces_of, mean_density};
use super::page_space::PageSpace;
use super::usage::Usage;
use crate::edit::solid::FLIP;
use crate::edit::{ChunkRef, Draft, Outcome, Refusal, State};
use crate::format::palette::Palette;
use crate::game::Game;
use crate::geometry::{Bounds, Ray, polygon};
use crate::model::{Glow, Look, Material, MaterialId, Rgb555, Robot, Texture, limits};
use crate::report::plain;
use crate::texture::colour_at;

/// What a texture that has no picture yet becomes when the robot is painted.
const PRIMER: [u8; 3] = [148; 3];
/// Until something is painted, new texels are as dense as would put the whole robot on this many full bitmaps. Packing
/// leaves about a third of each unused.
const USUAL_BITMAPS: f64 = 3.0;

/// A point on the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// The face's number in the canvas.
    pub(super) face: usize,
    /// Where it is.
    pub position: DVec3,
    /// The way that the surface faces there.
    pub normal: DVec3,
}

/// What a material without an own image shows.
#[derive(Clone, Debug, Default)]
pub(super) struct Source {
    /// The game's bitmap, or one pixel of a flat colour. None if the picture is not at hand.
    pub picture: Option<Arc<RgbaImage>>,
    pub is_unlit: bool,
    pub is_animated: bool,
}

impl Source {
    pub fn of(material: &Material, robot: &Robot, game: &Game) -> Self {
        let texture = match &material.look {
            Look::Texture(texture) => texture,
            Look::Flat(colour) => {
                // A colour that stays flat in the game is matched to the palette by the game, and not by Matcen.
                let stays_flat = robot.original.is_some() || robot.settings.keeps_flat_colours();
                let [red, green, blue] = if stays_flat { game.show_colour(*colour) } else { colour.to_srgb() };
                let picture = RgbaImage::from_pixel(1, 1, Rgba([red, green, blue, 255]));
                return Self { picture: Some(picture.into()), ..Self::default() };
            }
        };
        let Some(number) = game.stock_bitmap(robot, texture).filter(|_| texture.image.is_none()) else {
            return Self::default();
        };
        Self {
            picture: game.stock_picture(robot, texture),
            is_unlit: game.art.bitmap(number).is_some_and(|bitmap| bitmap.is_unlit()),
            is_animated: game.tables.surroundings.animations.iter().any(|&(_, first_frame)| first_frame == number),
        }
    }
}

/// A copy of a robot to paint on. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Canvas {
    pub(super) robot: Robot,
    pub(super) faces: Vec<Arc<Face>>,
    /// For each face, whether it is neither hidden nor left out by the selection.
    pub(super) is_chosen: Vec<bool>,
    is_hidden: Vec<bool>,
    /// For each face, whether it is known to have texels of its own.
    pub(super) is_private: Vec<bool>,
    /// The face that each layer of glowing paint lies on.
    pub(super) layer_bases: BTreeMap<usize, usize>,
    pub(super) sources: Vec<Source>,
    pub(super) usages: HashMap<MaterialId, Arc<Usage>>,
    /// The cells that are taken on each page. It is worked out when room is first needed.
    pub(super) spaces: Option<BTreeMap<MaterialId, PageSpace>>,
    pub(super) palette: Option<Arc<Palette>>,
    /// How many cells lie along one unit of a face that gets new texels.
    pub(super) density: f64,
    pub(super) is_mirrored: bool,
    /// How many faces were too large to keep all their detail on one bitmap.
    pub(super) coarsened: usize,
}

impl Canvas {
    /// A canvas on which only what is shown can be painted, and only the selected polygons if there are any.
    pub fn new(state: &State, game: &Game, is_mirrored: bool) -> Outcome<Self> {
        if state.is_dense() {
            return Err("The robot has too many polygons to paint. Use Fit to the engine first.".into());
        }
        let mut robot = state.robot.clone();
        for material in &mut robot.materials {
            if material.texture() == Some(&Texture::default()) {
                material.look = Look::Flat(Rgb555::from_srgb(PRIMER));
            }
        }
        let faces: Vec<Arc<Face>> = faces_of(&robot).map(Arc::new).collect();
        let area: f64 = faces.iter().map(|face| face.area()).sum();
        let on_pages = faces.iter().filter(|face| is_page(&robot[face.material])).map(Arc::as_ref);
        let usual_density = || (USUAL_BITMAPS * CELLS * CELLS / area.max(1e-9)).sqrt();
        let mut canvas = Self {
            is_chosen: Vec::new(),
            is_hidden: faces.iter().map(|face| state.hidden.contains(&face.at)).collect(),
            is_private: vec![false; faces.len()],
            layer_bases: BTreeMap::new(),
            sources: robot.materials.iter().map(|material| Source::of(material, &robot, game)).collect(),
            usages: HashMap::new(),
            spaces: None,
            palette: game.art.palette().cloned().map(Arc::new),
            density: mean_density(on_pages).unwrap_or_else(usual_density),
            is_mirrored,
            coarsened: 0,
            faces,
            robot,
        };
        canvas.find_layers();
        canvas.choose_faces(state);
        (0..canvas.robot.materials.len()).for_each(|index| canvas.update_usage(MaterialId::at(index)));
        Ok(canvas)
    }

    fn choose_faces(&mut self, state: &State) {
        let selected = state.selection.polygons(&state.robot);
        let is_selected = |face: &Face| selected.get(&face.at).is_some_and(|ids| ids.contains(&face.id));
        self.is_chosen = self.faces.iter().map(|face| selected.is_empty() || is_selected(face)).collect();
        if self.is_mirrored && !selected.is_empty() {
            let slack = self.robot.tolerance().visible;
            let middles: Vec<DVec3> = self.faces.iter().map(|face| polygon::centre(&face.outline)).collect();
            let mirrored: Vec<DVec3> =
                middles.iter().zip(&self.is_chosen).filter(|it| *it.1).map(|it| *it.0 * FLIP).collect();
            for (is_chosen, middle) in self.is_chosen.iter_mut().zip(middles) {
                *is_chosen = *is_chosen || mirrored.iter().any(|other| other.distance(middle) <= slack);
            }
        }
        for (&layer, &base) in &self.layer_bases {
            self.is_chosen[layer] |= self.is_chosen[base];
        }
        self.is_chosen.iter_mut().zip(&self.is_hidden).for_each(|(is_chosen, is_hidden)| *is_chosen &= !is_hidden);
    }

    /// The robot as it is painted so far.
    pub fn robot(&self) -> &Robot {
        &self.robot
    }

    /// Whether painting all of it at once would take longer than a few frames.
    pub fn is_slow_to_fill(&self) -> bool {
        let is_large = |index| self.size_of(MaterialId::at(index)).max_element() > limits::BITMAP_SIZE;
        self.faces.len() > limits::POINTS
            || self.page_side() > limits::BITMAP_SIZE
            || (0..self.robot.materials.len()).any(is_large)
    }

    /// How many polygons have lost detail, because they were too large for one bitmap.
    pub fn coarsened(&self) -> usize {
        self.coarsened
    }

    /// Puts the painted robot in place of a draft's. Only paint has changed, so there are no rules to enforce.
    pub fn finish(self, draft: &mut Draft) {
        draft.rules.symmetry = false;
        draft.legal.extend(self.robot.chunks().map(|(.., chunk)| chunk.clone()));
        draft.robot = self.robot;
    }

    pub(super) fn add_face(&mut self, face: Face) -> usize {
        self.faces.push(face.into());
        self.is_chosen.push(true);
        self.is_hidden.push(false);
        self.is_private.push(false);
        self.faces.len() - 1
    }

    pub(super) fn faces_with(&self, material: MaterialId) -> impl Iterator<Item = (usize, &Face)> {
        self.faces.iter().map(Arc::as_ref).enumerate().filter(move |(_, face)| face.material == material)
    }

    pub(super) fn update_usage(&mut self, material: MaterialId) {
        let size = self.own_image(material).map(|image| UVec2::from(image.dimensions()));
        let faces = self.faces.iter().enumerate().filter(|(_, face)| face.material == material);
        match size.and_then(|size| Usage::of(size, faces, self.is_mirrored)) {
            Some(usage) => self.usages.insert(material, usage.into()),
            None => self.usages.remove(&material),
        };
    }

    pub(super) fn own_image(&self, material: MaterialId) -> Option<&Arc<RgbaImage>> {
        self.robot[material].texture()?.image.as_ref().filter(|image| !image.is_empty())
    }

    /// A material's texture, whose image is to be changed. It no longer stands for a bitmap of the game.
    fn texture_to_change(&mut self, material: MaterialId) -> Option<&mut Texture> {
        let texture = self.robot.materials[material.index()].texture_mut()?;
        texture.bitmap = None;
        Some(texture)
    }

    /// A material's own image, for a stroke that the eraser can take back.
    pub(super) fn image_to_paint(&mut self, material: MaterialId) -> Option<&mut RgbaImage> {
        let texture = self.texture_to_change(material)?;
        texture.keep_unpainted();
        texture.image.as_mut().map(Arc::make_mut)
    }

    /// A material's own image and then its unpainted image, if it has one, for a change that the eraser must leave.
    pub(super) fn images_mut(&mut self, material: MaterialId) -> impl Iterator<Item = &mut RgbaImage> {
        let texture = self.texture_to_change(material);
        texture.into_iter().flat_map(|it| it.image.iter_mut().chain(&mut it.unpainted)).map(Arc::make_mut)
    }

    /// Gives each of a face's own texels the `colour` that it finds in the [pictures](Self::pictures) of another material.
    pub(super) fn copy_texels(
        &mut self,
        number: usize,
        pictures: &[Arc<RgbaImage>],
        colour: impl Fn(&RgbaImage, &Texel) -> Rgba<u8>,
    ) {
        let material = self.faces[number].material;
        let texels = self.own_texels(number, None);
        if pictures.len() > 1 {
            self.texture_to_change(material).into_iter().for_each(Texture::keep_unpainted);
        }
        for (image, picture) in self.images_mut(material).zip(pictures.iter().cycle()) {
            texels.iter().for_each(|texel| image[texel.pixel] = colour(picture, texel));
        }
    }

    /// What a material shows. None if its picture is not at hand.
    pub(super) fn picture(&self, material: MaterialId) -> Option<&Arc<RgbaImage>> {
        self.own_image(material).or_else(|| self.sources.get(material.index())?.picture.as_ref())
    }

    /// What a material shows and then, if it has been painted on, what it showed before.
    pub(super) fn pictures(&self, material: MaterialId) -> Vec<Arc<RgbaImage>> {
        let unpainted = self.robot[material].texture().and_then(|texture| texture.unpainted.as_ref());
        self.picture(material).into_iter().chain(unpainted).cloned().collect()
    }

    pub(super) fn size_of(&self, material: MaterialId) -> UVec2 {
        self.picture(material).map_or(UVec2::ONE, |picture| picture.dimensions().into())
    }

    pub(super) fn is_unlit(&self, material: MaterialId) -> bool {
        self.robot[material].emissive || self.sources.get(material.index()).is_some_and(|source| source.is_unlit)
    }

    /// Whether a face may be painted. The headlight only works on a flat colour.
    pub(super) fn is_paintable(&self, number: usize) -> bool {
        let face = &self.faces[number];
        self.is_chosen[number]
            && face.normal != DVec3::ZERO
            && self.picture(face.material).is_some()
            && self.robot[face.at][face.id].glow != Some(Glow::HEADLIGHT)
    }

    /// Says why a spot cannot be painted, if it cannot.
    pub fn check(&self, spot: Spot) -> Outcome {
        let face = &self.faces[spot.face];
        let reason = if self.is_paintable(spot.face) {
            return Ok(());
        } else if !self.is_chosen[spot.face] {
            return Err("Paint keeps to the selection. Press Alt+A to paint anywhere.".into());
        } else if self.picture(face.material).is_none() {
            let name = plain(&self.robot[face.material].name);
            format!("The picture of \"{name}\" is in the game's files. Find the game first.")
        } else {
            "The headlight must stay a flat colour.".into()
        };
        Err(Refusal::at(&reason, &self.robot[face.at], [face.id]))
    }

    /// The texels that it falls to a face to paint.
    pub(super) fn own_texels(&self, number: usize, within: Option<&Bounds>) -> Vec<Texel> {
        let face = &self.faces[number];
        let Some(usage) = self.usages.get(&face.material) else { return Vec::new() };
        let mut texels = face.texels(self.size_of(face.material), within);
        texels.retain(|texel| usage.belongs_to(number, texel));
        texels
    }

    pub(super) fn colour_on(&self, number: usize, position: DVec3) -> Vec4 {
        let face = &self.faces[number];
        self.picture(face.material).map_or(Vec4::ZERO, |picture| colour_at(picture, face.uv_at(position)))
    }

    /// The colour that is seen at a spot, and whether it glows.
    pub fn colour_at(&self, spot: Spot) -> ([u8; 3], bool) {
        let layer = self.layer_on(spot.face).filter(|&layer| self.colour_on(layer, spot.position).w > 0.0);
        let number = layer.unwrap_or(spot.face);
        let colour = self.colour_on(number, spot.position).truncate().as_u8vec3();
        (colour.to_array(), self.is_unlit(self.faces[number].material))
    }

    pub(super) fn spot(&self, face: usize, position: DVec3) -> Spot {
        Spot { face, position, normal: self.faces[face].normal }
    }

    /// The faces that can be pointed at.
    fn surface(&self) -> impl Iterator<Item = (usize, &Face)> {
        let is_surface = |number: &usize| !self.is_hidden[*number] && !self.layer_bases.contains_key(number);
        (0..self.faces.len()).filter(is_surface).map(|number| (number, &*self.faces[number]))
    }

    /// Where a ray first meets the front of a face.
    pub fn spot_under(&self, ray: &Ray) -> Option<Spot> {
        let is_near = |face: &Face| {
            let aside = (face.bounds.centre() - ray.origin).cross(ray.direction);
            face.normal.dot(ray.direction) < 0.0 && aside.length_squared() <= face.bounds.size().length_squared() / 4.0
        };
        let near = self.surface().filter(|(_, face)| is_near(face));
        let hits = near.filter_map(|(number, face)| Some((number, ray.hit_polygon(&face.outline)?)));
        hits.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, distance)| self.spot(number, ray.at(distance)))
    }

    /// A place that shows this point of a material's texture. A face that can be painted is preferred.
    pub fn spot_showing(&self, material: MaterialId, uv: DVec2) -> Option<Spot> {
        let showing = self.faces_with(material).filter_map(|(number, face)| Some((number, face.position_of(uv)?)));
        let (number, position) = showing.min_by_key(|&(number, _)| !self.is_paintable(number))?;
        Some(self.spot(self.layer_bases.get(&number).copied().unwrap_or(number), position))
    }

    /// The mirror image of a spot, if strokes are mirrored and there is surface there.
    pub(super) fn mirror_of(&self, spot: Spot) -> Option<Spot> {
        let position = spot.position * FLIP;
        let slack = self.robot.tolerance().visible;
        let is_there = |(_, face): &(usize, &Face)| {
            face.normal.dot(spot.normal * FLIP) > 0.9 && face.nearest(position).distance(position) <= slack
        };
        self.surface().filter(|_| self.is_mirrored).find(is_there).map(|(number, _)| self.spot(number, position))
    }

    /// The material at a spot.
    pub fn material_at(&self, spot: Spot) -> MaterialId {
        self.faces[spot.face].material
    }

    /// For each face, the face across each of its edges.
    pub(super) fn neighbours(&self) -> Vec<Vec<Option<usize>>> {
        let edges = |face: &Face| self.robot[face.at][face.id].edges().collect::<Vec<_>>();
        let mut by_edge: HashMap<(ChunkRef, _, _), usize> = HashMap::new();
        for (number, face) in self.faces.iter().enumerate() {
            by_edge.extend(edges(face).into_iter().map(|(from, to)| ((face.at, from, to), number)));
        }
        let across = |face: &Arc<Face>| {
            edges(face).into_iter().map(|(from, to)| by_edge.get(&(face.at, to, from)).copied()).collect()
        };
        self.faces.iter().map(across).collect()
    }
}

/// Whether Matcen laid a material's image out, and so may put more faces on it.
pub(super) fn is_page(material: &Material) -> bool {
    material.texture().is_some_and(|texture| texture.is_page && texture.image.is_some())
}
