//! The drawing program: what the game does with a model's data.

use glam::{DAffine3, DVec2, DVec3};

use super::{Glow, Rgb555, Skeleton, SubmodelId};
use crate::geometry::{Bounds, Plane};

/// Model data, decoded. Positions are in model space, so calls into submodels need no steps of their own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Program {
    /// The joints.
    pub skeleton: Skeleton,
    /// Every polygon record that the game can reach.
    pub polygons: Vec<DrawnPolygon>,
    /// Debris entries that drawing the whole model runs first, to define their points. Later steps paint over them.
    pub undercoat: Vec<Step>,
    /// What drawing the whole model does after that.
    pub steps: Vec<Step>,
    /// What drawing each submodel alone does. None where its entry is unusable.
    pub debris: Vec<Option<Vec<Step>>>,
}

/// One step of a [`Program`].
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Paint this polygon of [`Program::polygons`], if it faces the eye.
    Polygon(usize),
    /// Run two branches, the one on the eye's side last.
    Sort(Box<Sort>),
}

/// A cutting plane and its two branches.
#[derive(Clone, Debug, PartialEq)]
pub struct Sort {
    /// The submodel that the plane moves with.
    pub submodel: SubmodelId,
    /// The plane.
    pub plane: Plane,
    /// What should lie in front of it.
    pub front: Vec<Step>,
    /// What should lie behind it.
    pub back: Vec<Step>,
}

/// What a polygon record is painted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Paint {
    /// A flat colour.
    Colour(Rgb555),
    /// An entry of the model's texture list.
    Texture(u16),
}

/// A polygon record.
#[derive(Clone, Debug, PartialEq)]
pub struct DrawnPolygon {
    /// Where the record starts in the model data.
    pub byte: usize,
    /// The submodel that it moves with.
    pub submodel: SubmodelId,
    /// Where its corners are.
    pub corners: Vec<DVec3>,
    /// Each corner's slot in the game's array of points.
    pub slots: Vec<u16>,
    /// Each corner's texture coordinates; zero for a flat colour.
    pub uvs: Vec<DVec2>,
    /// From the stored point and normal, which decide whether it faces the eye.
    pub plane: Plane,
    /// Its colour or texture.
    pub paint: Paint,
    /// The glow record directly before it.
    pub glow: Option<Glow>,
}

impl Program {
    /// The program with each submodel moved as [`Skeleton::motions`] says.
    pub fn posed(&self, motions: &[DAffine3]) -> Self {
        let mut posed = self.clone();
        for polygon in &mut posed.polygons {
            let motion = &motions[polygon.submodel.index()];
            polygon.corners.iter_mut().for_each(|corner| *corner = motion.transform_point3(*corner));
            polygon.plane = polygon.plane.moved(motion);
        }
        let mut pending: Vec<&mut Step> = posed.undercoat.iter_mut().chain(&mut posed.steps).collect();
        while let Some(step) = pending.pop() {
            if let Step::Sort(sort) = step {
                sort.plane = sort.plane.moved(&motions[sort.submodel.index()]);
                pending.extend(sort.front.iter_mut().chain(&mut sort.back));
            }
        }
        posed
    }

    /// The polygons that the game paints for an eye, first to last.
    pub fn draw_order(&self, eye: DVec3) -> Vec<usize> {
        [&self.undercoat, &self.steps].into_iter().flat_map(|steps| self.draw_order_of(steps, eye)).collect()
    }

    /// The polygons that these `steps` paint for an eye, such as the steps of a piece of [`debris`](Self::debris).
    pub fn draw_order_of(&self, steps: &[Step], eye: DVec3) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.polygons.len());
        let mut pending: Vec<&Step> = steps.iter().rev().collect();
        while let Some(step) = pending.pop() {
            match step {
                Step::Polygon(index) if self.polygons[*index].plane.distance(eye) > 0.0 => order.push(*index),
                Step::Polygon(_) => {}
                Step::Sort(sort) => {
                    let in_front = sort.plane.distance(eye) > 0.0;
                    let (first, last) = if in_front { (&sort.back, &sort.front) } else { (&sort.front, &sort.back) };
                    pending.extend(first.iter().chain(last).rev());
                }
            }
        }
        order
    }

    /// The polygons that `steps` reach, front branches first.
    pub fn polygons_in<'a>(&self, steps: &'a [Step]) -> impl Iterator<Item = usize> + use<'a> {
        let mut pending: Vec<&Step> = steps.iter().rev().collect();
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Step::Polygon(index) => return Some(*index),
                    Step::Sort(sort) => pending.extend(sort.front.iter().chain(&sort.back).rev()),
                }
            }
        })
    }

    /// The submodel of each polygon that `steps` reach.
    pub(crate) fn submodels_in<'a>(&'a self, steps: &'a [Step]) -> impl Iterator<Item = SubmodelId> + 'a {
        self.polygons_in(steps).map(|index| self.polygons[index].submodel)
    }

    /// Every cutting plane, outermost first.
    pub fn sorts(&self) -> Vec<&Sort> {
        let mut sorts = Vec::new();
        let mut pending: Vec<&Step> = self.steps.iter().rev().collect();
        while let Some(step) = pending.pop() {
            if let Step::Sort(sort) = step {
                sorts.push(&**sort);
                pending.extend(sort.front.iter().chain(&sort.back).rev());
            }
        }
        sorts
    }

    /// The box round every polygon.
    pub fn bounds(&self) -> Bounds {
        self.polygons.iter().flat_map(|polygon| polygon.corners.iter().copied()).collect()
    }
}
