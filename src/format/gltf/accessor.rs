//! Reads the elements of an accessor, of any component type, in any order.

use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;
use gltf::json::{self, Index};

use super::file::GltfFile;
use crate::format::scene::SceneError;

/// An accessor whose every element is known to lie inside its buffer.
pub struct Accessor<'a> {
    count: usize,
    width: usize,
    /// The elements before sparse replacement. Without them, all are zero.
    base: Option<Elements<'a>>,
    /// The rising indices of the elements that differ from the base, and their values.
    sparse: Option<(Elements<'a>, Elements<'a>)>,
}

struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    layout: ElementLayout,
}

#[derive(Clone, Copy)]
struct ElementLayout {
    component: ComponentType,
    normalized: bool,
    width: usize,
    count: usize,
}

impl<'a> Accessor<'a> {
    /// Checks an accessor of `file`.
    pub fn new(file: &'a GltfFile, index: Index<json::Accessor>) -> Result<Self, SceneError> {
        let accessor = file.get(index)?;
        let unknown = || SceneError::damaged(format!("accessor {index} has an unknown type"));
        let (Checked::Valid(component), Checked::Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(unknown());
        };
        let size = |size: json::validation::USize64| usize::try_from(size.0).unwrap_or(usize::MAX);
        let elements = |view, offset, layout: ElementLayout| {
            let (bytes, stride) = file.view(view)?;
            let outside = || SceneError::damaged(format!("accessor {index} reaches past the end of its data"));
            Elements::new(bytes.get(size(offset)..).unwrap_or_default(), stride, layout).ok_or_else(outside)
        };
        let normalized = accessor.normalized;
        let width = shape.multiplicity();
        let count = size(accessor.count);
        let layout = ElementLayout { component: component.0, normalized, width, count };
        let base = accessor.buffer_view.map(|view| elements(view, accessor.byte_offset.unwrap_or_default(), layout));
        let sparse =
            accessor.sparse.as_ref().map(|json::accessor::sparse::Sparse { count, indices, values, .. }| {
                let Checked::Valid(component) = indices.component_type else { return Err(unknown()) };
                let index_layout =
                    ElementLayout { component: component.0, normalized: false, width: 1, count: size(*count) };
                Ok((
                    elements(indices.buffer_view, indices.byte_offset, index_layout)?,
                    elements(
                        values.buffer_view,
                        values.byte_offset,
                        ElementLayout { count: index_layout.count, ..layout },
                    )?,
                ))
            });
        Ok(Self { count, width, base: base.transpose()?, sparse: sparse.transpose()? })
    }

    /// How many elements it has.
    pub fn count(&self) -> usize {
        self.count
    }

    /// How many components each element has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The first `N` components of an element; any that it lacks are zero.
    pub fn get<const N: usize>(&self, index: usize) -> Result<[f64; N], SceneError> {
        if index >= self.count {
            return Err(SceneError::damaged(format!("it uses element {index} of a list of {}", self.count)));
        }
        let values = self.get_unchecked(index);
        let is_finite = values.iter().all(|value| value.is_finite());
        is_finite.then_some(values).ok_or_else(|| SceneError::damaged("it holds a number that is infinite or NaN"))
    }

    /// Every element, with infinite numbers and NaN left as they are.
    pub fn all<const N: usize>(&self) -> impl Iterator<Item = [f64; N]> {
        (0..self.count).map(|index| self.get_unchecked(index))
    }

    fn get_unchecked<const N: usize>(&self, index: usize) -> [f64; N] {
        let replaced = self.sparse.as_ref().and_then(|(indices, values)| Some(values.get(indices.find(index)?)));
        replaced.or_else(|| Some(self.base.as_ref()?.get(index))).unwrap_or([0.0; N])
    }
}

impl<'a> Elements<'a> {
    fn new(bytes: &'a [u8], stride: Option<usize>, layout: ElementLayout) -> Option<Self> {
        let size = layout.component.size() * layout.width;
        let stride = stride.unwrap_or(0).max(size);
        let end = layout.count.checked_sub(1).map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(size))?;
        Some(Self { bytes: bytes.get(..end)?, stride, layout })
    }

    fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let ElementLayout { component, normalized, width, .. } = self.layout;
        let read = |at: usize| {
            let mut raw = [0; 4];
            raw[..component.size()].copy_from_slice(&self.bytes[at..at + component.size()]);
            let bits = u32::from_le_bytes(raw);
            let (value, full) = match component {
                ComponentType::I8 => (f64::from(bits as i8), 127.0),
                ComponentType::U8 => (f64::from(bits), 255.0),
                ComponentType::I16 => (f64::from(bits as i16), 32767.0),
                ComponentType::U16 => (f64::from(bits), 65535.0),
                ComponentType::U32 => return f64::from(bits),
                ComponentType::F32 => return f64::from(f32::from_bits(bits)),
            };
            if normalized { (value / full).max(-1.0) } else { value }
        };
        std::array::from_fn(|i| if i < width { read(index * self.stride + i * component.size()) } else { 0.0 })
    }

    /// Finds `wanted` by binary search. The elements must be rising scalars.
    fn find(&self, wanted: usize) -> Option<usize> {
        let mut low = 0;
        let mut high = self.layout.count;
        while low < high {
            let middle = low.midpoint(high);
            match (self.get::<1>(middle)[0] as usize).cmp(&wanted) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}
