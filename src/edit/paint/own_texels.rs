//! Gives faces texels of their own, and keeps their look.
//!
//! A patterned face is copied texel for texel, so that nothing moves or blurs. That takes more room than resampling
//! would, which is what unwrapping is for. Only a face that is larger than a bitmap has to be resampled here.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::{Rgba, RgbaImage};

use super::canvas::{Canvas, Source, Spot, is_page};
use super::face::{CELLS, Face};
use super::page_space::{Footprint, PageSpace, fits_on_page};
use crate::geometry::polygon;
use crate::model::limits::BITMAP_SIZE;
use crate::model::{Look, Material, MaterialId, Texture};
use crate::texture::{ColourSum, colour_at, extent};

/// A face whose texels are this many times larger than new ones would be is too coarse to paint on.
const TOO_COARSE: f64 = 3.0;
/// The most samples along a side of a texel, where an image is scaled down.
const MOST_SAMPLES: f64 = 4.0;

/// How a face will lie on a page.
struct Layout {
    /// Its corners, in cells.
    corners: Vec<DVec2>,
    /// If it is copied texel for texel, how many cells one repetition of its old image takes.
    exact_scale: Option<DVec2>,
}

/// Shrinks corners, if need be, to fit on a page with their padding.
pub(super) fn shrunk_to_page(corners: Vec<DVec2>) -> Vec<DVec2> {
    let (min, max) = extent(corners.iter().copied());
    let factor = ((CELLS - 3.0) / (max - min)).min(DVec2::ONE);
    corners.into_iter().map(|corner| corner * factor).collect()
}

impl Canvas {
    /// The side of a new page, in texels.
    pub(super) fn page_side(&self) -> u32 {
        self.robot.settings.engine().largest_bitmap()
    }

    /// Whether a face can be painted as it is, without changing any other place.
    pub(super) fn has_own_texels(&self, number: usize) -> bool {
        let face = &self.faces[number];
        let is_fine_enough = || {
            let texels_along_unit = face.density() * f64::from(self.size_of(face.material).max_element()) / CELLS;
            is_page(&self.robot[face.material]) || texels_along_unit * TOO_COARSE >= self.density
        };
        self.is_private[number]
            || self.usages.get(&face.material).is_some_and(|usage| is_fine_enough() && usage.is_private(face))
    }

    /// The length of a texel at a spot, as it will be once that is painted.
    pub fn texel_length(&self, spot: Spot, paints_tile: bool) -> f64 {
        let face = &self.faces[spot.face];
        if self.has_own_texels(spot.face) || paints_tile && self.has_tile(spot.face) {
            return face.texel_length(self.size_of(face.material));
        }
        let uvs = self.layout(face).corners.iter().map(|&corner| corner / CELLS).collect();
        Face { uvs, ..Face::clone(face) }.texel_length(UVec2::splat(self.page_side()))
    }

    /// Whether a face shows an area of a picture, which can be painted wherever it repeats.
    pub(super) fn has_tile(&self, number: usize) -> bool {
        let face = &self.faces[number];
        face.covers_texels() && self.robot[face.material].texture().is_some()
    }

    /// Makes a material's bitmap of the game an own image, and leaves its faces as they are.
    pub(super) fn take_over_tile(&mut self, material: MaterialId) {
        if self.own_image(material).is_none() {
            let texture = Texture { image: self.picture(material).cloned(), ..Texture::default() };
            let emissive = self.is_unlit(material);
            let taken = &mut self.robot.materials[material.index()];
            let entry = taken.texture().and_then(|old| old.entry);
            taken.look = Look::Texture(Texture { entry, ..texture });
            taken.emissive = emissive;
            self.update_usage(material);
        }
    }

    /// Gives texels of their own to the face at a spot or, if there is a selection, to all of it that has that face's
    /// material. Returns whether any face had none.
    pub fn unshare(&mut self, spot: Spot) -> bool {
        if !self.is_paintable(spot.face) || self.has_own_texels(spot.face) {
            return false;
        }
        let has_selection = self.is_chosen.contains(&false);
        let alike = self.faces_with(self.material_at(spot)).map(|(number, _)| number);
        let wanted = alike.filter(|&number| number == spot.face || has_selection && self.is_paintable(number));
        self.give_own_texels(&wanted.collect::<Vec<_>>());
        true
    }

    /// Moves each of these faces that shares its texels onto a page.
    pub(super) fn give_own_texels(&mut self, numbers: &[usize]) {
        let mut moved = Vec::new();
        for &number in numbers {
            if !self.has_own_texels(number) {
                moved.push(self.faces[number].clone());
                self.copy_to_page(number);
            }
            self.is_private[number] = true;
        }
        // An image that has no usage may get one now, if the faces that repeated it have left.
        let mut without_usage = BTreeSet::new();
        for old in moved {
            match self.usages.get_mut(&old.material) {
                Some(usage) => Arc::make_mut(usage).remove(&old),
                None => _ = without_usage.insert(old.material),
            }
        }
        without_usage.into_iter().for_each(|material| self.update_usage(material));
    }

    fn layout(&self, face: &Face) -> Layout {
        let size = self.size_of(face.material);
        if size == UVec2::ONE || !face.covers_texels() {
            let corners = face.flattened().into_iter().map(|corner| corner * self.density).collect();
            return Layout { corners: shrunk_to_page(corners), exact_scale: None };
        }
        // Each old texel becomes a square block of new ones, so the picture stays exactly as it is.
        let texels_per_cell = f64::from(self.page_side() / BITMAP_SIZE);
        let least_scale = size.as_dvec2() / texels_per_cell;
        let least_density = face.density() * least_scale.element_product().sqrt() / CELLS;
        let mut block = (self.density / least_density).floor().clamp(1.0, CELLS);
        if size.max_element() <= BITMAP_SIZE {
            // Blocks of whole cells also stay exact in an output that has only 64x64 bitmaps.
            block = (block / texels_per_cell).floor().max(1.0) * texels_per_cell;
        }
        let scaled = |scale: DVec2| face.uvs.iter().map(|&uv| uv * scale).collect::<Vec<_>>();
        let scales = (1..=block as u32).rev().map(|block| least_scale * f64::from(block));
        match scales.into_iter().find(|&scale| fits_on_page(&scaled(scale))) {
            Some(scale) => Layout { corners: scaled(scale), exact_scale: Some(scale) },
            None => Layout { corners: shrunk_to_page(scaled(least_scale)), exact_scale: None },
        }
    }

    fn copy_to_page(&mut self, number: usize) {
        let old = self.faces[number].clone();
        let pictures = self.pictures(old.material);
        let Some(picture) = pictures.first() else { return };
        let Layout { corners, exact_scale } = self.layout(&old);
        let background = ColourSum::from_iter([colour_at(picture, old.uvs[0]).with_w(255.0)]).mean();
        self.place(number, &corners, self.is_unlit(old.material), background);
        let Some(scale) = exact_scale else {
            self.coarsened += usize::from(picture.len() > 4 && old.covers_texels());
            return self.resample(number, &old, &pictures);
        };
        let new = self.faces[number].clone();
        self.copy_texels(number, &pictures, |picture, texel| {
            let old_uv = old.uvs[0] + (texel.uv - new.uvs[0]) * CELLS / scale;
            Rgba(colour_at(picture, old_uv).as_u8vec4().to_array())
        });
    }

    /// Paints a face's texels with what the `old` face showed of its `pictures` there.
    pub(super) fn resample(&mut self, number: usize, old: &Face, pictures: &[Arc<RgbaImage>]) {
        let Some(picture) = pictures.first() else { return };
        if picture.dimensions() == (1, 1) {
            return self.copy_texels(number, pictures, |picture, _| picture[(0, 0)]);
        }
        let new = self.faces[number].clone();
        let length = new.texel_length(self.size_of(new.material));
        let is_patterned = old.covers_texels() && picture.len() > 4;
        let shrinking = if is_patterned { length / old.texel_length(picture.dimensions().into()) } else { 1.0 };
        let samples = shrinking.round().clamp(1.0, MOST_SAMPLES) as u32;
        let [across, down] = new.upright_axes();
        let offset = |step: u32| ((f64::from(step) + 0.5) / f64::from(samples) - 0.5) * length;
        let shift = |step: u32| across * offset(step % samples) + down * offset(step / samples);
        let shifts = Vec::from_iter((0..samples * samples).map(shift));
        // Well inside the face, every texel's samples lie in the same pattern on the old image. That saves finding each.
        let middle = polygon::centre(&old.outline);
        let pattern = Vec::from_iter(shifts.iter().map(|&shift| old.uv_at(middle + shift) - old.uv_at(middle)));
        self.copy_texels(number, pictures, |picture, texel| {
            let colours: ColourSum = if texel.gap < -1.0 {
                let uv = old.uv_at(texel.position);
                pattern.iter().map(|&shift| colour_at(picture, uv + shift)).collect()
            } else {
                shifts.iter().map(|&shift| colour_at(picture, old.uv_at(texel.position + shift))).collect()
            };
            colours.mean()
        });
    }

    /// Puts a face on the first page that has room for it. `corners` are in cells, and a new page is filled with
    /// `background`.
    pub(super) fn place(&mut self, number: usize, corners: &[DVec2], is_unlit: bool, background: Rgba<u8>) {
        let footprint = Footprint::of(&self.faces[number], corners);
        let mut spaces = self.spaces.take().unwrap_or_else(|| {
            let pages = self.usages.keys().copied().filter(|&id| is_page(&self.robot[id]));
            pages.map(|id| (id, PageSpace::taken_by(self.faces_with(id).map(|(_, face)| face)))).collect()
        });
        let size = UVec2::splat(self.page_side());
        let suits = |page: MaterialId| self.is_unlit(page) == is_unlit && self.size_of(page) == size;
        let found = spaces.iter_mut().filter(|it| suits(*it.0)).find_map(|(&id, it)| Some((id, it.take(&footprint)?)));
        let (page, uvs) = found.unwrap_or_else(|| {
            let page = self.add_page(is_unlit, background);
            let mut space = PageSpace::taken_by(std::iter::empty());
            let uvs = space.take(&footprint).expect("a footprint fits on an empty page");
            spaces.insert(page, space);
            (page, uvs)
        });
        self.spaces = Some(spaces);
        self.remap(number, page, uvs);
        if let Some(usage) = self.usages.get_mut(&page) {
            Arc::make_mut(usage).add(number, &self.faces[number]);
        }
    }

    /// An empty page. It takes the place of a page that no face is on any more, if there is one.
    pub(super) fn add_page(&mut self, is_unlit: bool, background: Rgba<u8>) -> MaterialId {
        let image = RgbaImage::from_pixel(self.page_side(), self.page_side(), background);
        let is_spare = |id: &MaterialId| is_page(&self.robot[*id]) && self.faces_with(*id).next().is_none();
        let count = self.robot.materials.len();
        let id = (0..count).map(MaterialId::at).find(is_spare).unwrap_or(MaterialId::at(count));
        let materials = &mut self.robot.materials;
        let mut names = (1..).map(|number| format!("{} {number}", if is_unlit { "Glow" } else { "Paint" }));
        let is_free = |name: &String| materials.iter().enumerate().all(|(at, it)| at == id.index() || it.name != *name);
        let name = names.find(is_free).unwrap_or_default();
        let texture = Texture { image: Some(image.into()), is_page: true, ..Texture::default() };
        let page = Material { name, look: Look::Texture(texture), emissive: is_unlit };
        if id.index() < count {
            materials[id.index()] = page;
        } else {
            materials.push(page);
            self.sources.push(Source::default());
        }
        self.update_usage(id);
        id
    }

    /// Gives a face another material and other texture coordinates.
    pub(super) fn remap(&mut self, number: usize, material: MaterialId, uvs: Vec<DVec2>) {
        let face = Arc::make_mut(&mut self.faces[number]);
        let chunk = Arc::make_mut(&mut self.robot[face.at.part].chunks[face.at.chunk.index()]);
        let polygon = &mut chunk.polygons[face.id.index()];
        polygon.material = material;
        polygon.corners.iter_mut().zip(&uvs).for_each(|(corner, &uv)| corner.uv = uv);
        face.material = material;
        face.uvs = uvs;
    }
}
