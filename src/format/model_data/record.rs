//! The records of model data, byte by byte.

use binrw::binrw;

use crate::model::{Fix, FixVec};

/// One record. Jumps count from the record's first byte.
#[binrw]
#[brw(little)]
#[br(return_unexpected_error)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Record {
    /// EOF: return from this sequence.
    #[brw(magic = 0u16)]
    End,
    /// DEFPOINTS: fill the array of points from slot 0.
    #[brw(magic = 1u16)]
    PointsFromZero {
        #[bw(calc = points.len() as u16)]
        count: u16,
        /// In the current frame.
        #[br(count = count)]
        points: Vec<FixVec>,
    },
    /// FLATPOLY: a polygon of one colour.
    #[brw(magic = 2u16)]
    Flat(Face),
    /// TMAPPOLY: a textured polygon.
    #[brw(magic = 3u16)]
    Textured {
        /// The polygon.
        face: Face,
        /// For each corner u, v, and a light that the game overwrites.
        #[br(count = face.slots.len())]
        uvls: Vec<[Fix; 3]>,
    },
    /// SORTNORM: run both branches, the one on the eye's side last.
    #[brw(magic = 4u16)]
    Sort {
        /// The plane's normal.
        #[brw(pad_before = 2)]
        normal: FixVec,
        /// A point on the plane.
        point: FixVec,
        /// The jump to the branch that the normal points to.
        front: u16,
        /// The jump to the other branch.
        back: u16,
    },
    /// RODBM: a bitmap stretched between two points. No known model has one.
    #[brw(magic = 5u16)]
    Rod([u8; 34]),
    /// SUBCALL: run a sequence in a child's frame.
    #[brw(magic = 6u16)]
    Call {
        /// Whose angles turn the frame.
        submodel: u16,
        /// The pivot, in the current frame.
        offset: FixVec,
        /// The jump to the sequence.
        #[brw(pad_after = 2)]
        jump: u16,
    },
    /// DEFP_START: fill the array of points from a slot on.
    #[brw(magic = 7u16)]
    Points {
        #[bw(calc = points.len() as u16)]
        count: u16,
        /// The first slot.
        #[brw(pad_after = 2)]
        first: u16,
        /// In the current frame.
        #[br(count = count)]
        points: Vec<FixVec>,
    },
    /// GLOW: light the next polygon that is drawn with this glow value.
    #[brw(magic = 8u16)]
    Glow(u16),
}

/// What flat and textured polygons have in common.
#[binrw]
#[brw(little)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Face {
    #[bw(calc = slots.len() as u16)]
    count: u16,
    /// A point on the polygon.
    pub point: FixVec,
    /// Its unit normal.
    pub normal: FixVec,
    /// A colour or a texture number.
    pub paint: u16,
    /// Its corners' slots in the array of points, padded to an odd count.
    #[br(count = count)]
    #[brw(pad_after = if count.is_multiple_of(2) { 2 } else { 0 })]
    pub slots: Vec<u16>,
}

impl Record {
    /// The highest opcode.
    pub const LAST_OPCODE: u16 = 8;

    /// The bytes of a polygon record.
    pub(crate) fn polygon_size(corners: usize, textured: bool) -> usize {
        30 + 2 * (corners | 1) + if textured { 12 * corners } else { 0 }
    }

    /// How many bytes it takes.
    pub fn size(&self) -> usize {
        match self {
            Self::End => 2,
            Self::PointsFromZero { points } => 4 + 12 * points.len(),
            Self::Flat(face) => Self::polygon_size(face.slots.len(), false),
            Self::Textured { face, .. } => Self::polygon_size(face.slots.len(), true),
            Self::Sort { .. } => 32,
            Self::Rod(_) => 36,
            Self::Call { .. } => 20,
            Self::Points { points, .. } => 8 + 12 * points.len(),
            Self::Glow(_) => 4,
        }
    }
}
