//! How a weapon is drawn.

/// The render type of a record that the game left empty.
const EMPTY: u8 = 0;
/// The render type of a weapon that is a model.
pub(super) const MODEL: u8 = 2;

/// How a weapon is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Weapon {
    /// An empty record. Firing it ends the game.
    #[default]
    Empty,
    /// A bitmap or a video clip, or nothing to see.
    Sprite,
    /// A model.
    Model {
        /// Its slot.
        outer: usize,
        /// The slot of a second model, which is drawn in the same place from near by.
        inner: Option<usize>,
    },
}

impl Weapon {
    fn new(render_type: u8, outer: i16, inner: i16) -> Self {
        match (render_type, outer.try_into()) {
            (EMPTY, _) => Self::Empty,
            (MODEL, Ok(outer)) => Self::Model { outer, inner: inner.try_into().ok() },
            _ => Self::Sprite,
        }
    }

    pub(in crate::format) fn of_descent2(record: &[u8]) -> Self {
        let word = |at: usize| i16::from_le_bytes([record[at], record[at + 1]]);
        Self::new(record[0], word(2), word(4))
    }

    pub(in crate::format) fn of_descent1(record: &[u8]) -> Self {
        Self::new(record[0], record[1].cast_signed().into(), record[2].cast_signed().into())
    }

    /// The slots of its models.
    pub fn models(self) -> impl Iterator<Item = usize> {
        match self {
            Self::Model { outer, inner } => [Some(outer), inner],
            _ => [None; 2],
        }
        .into_iter()
        .flatten()
    }
}
