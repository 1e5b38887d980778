//! A note behind the last record, by which model data says that it was written for a narrower use than usual.
//!
//! No jump reaches those bytes, so games and level editors never read them. The checks do, and so they do not warn of
//! what the modeller asked for.

/// What model data was written for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    /// Every engine and every use. Data from other tools always counts as this.
    #[default]
    Any,
    /// A robot that nothing spawns, so its debris entries keep all their points.
    NeverSpawned,
    /// Ports with a depth buffer, so it is not sorted.
    DepthBuffer,
}

impl Purpose {
    /// The purpose that this model data names.
    pub fn of(data: &[u8]) -> Self {
        [Self::NeverSpawned, Self::DepthBuffer].into_iter().find(|it| data.ends_with(it.note())).unwrap_or_default()
    }

    /// The bytes to put behind the model data. Their count is even, like that of every record.
    pub fn note(self) -> &'static [u8] {
        match self {
            Self::Any => b"",
            Self::NeverSpawned => b"Matcen:placed\0",
            Self::DepthBuffer => b"Matcen:opengl\0",
        }
    }
}
