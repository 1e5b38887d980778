//! Indices, one type for each list.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(
            Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
        )]
        pub struct $name(pub u32);

        impl $name {
            /// The id of the item at `index`.
            pub fn at(index: usize) -> Self {
                Self(index as u32)
            }

            /// Its place in its list.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}
pub(crate) use id;

id!(
    /// A submodel's number in its robot, which is also its number in the game.
    SubmodelId
);
id!(
    /// A chunk of one submodel.
    ChunkId
);
id!(
    /// A polygon of one chunk.
    PolygonId
);
id!(
    /// A point of one chunk.
    PointId
);
id!(
    /// A material of one robot.
    MaterialId
);

impl SubmodelId {
    /// The body, from which all other submodels hang.
    pub const ROOT: Self = Self(0);
}
