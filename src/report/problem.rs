//! One thing that the modeller should know about a robot.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::Advice;
use crate::model::{ChunkId, PolygonId, Pose, SubmodelId};

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Matcen has dealt with it, and only says so.
    Note,
    /// The game takes the model, but something may look or work otherwise than meant.
    Warning,
    /// The model breaks a rule, and is not written.
    Error,
}

/// A kind of problem. The manual's table of codes is made from these.
#[derive(Debug, PartialEq, Eq)]
pub struct Kind {
    /// Its name in reports, such as `open-chunk`.
    pub code: &'static str,
    /// How much it usually matters.
    pub severity: Severity,
    /// What it means.
    pub meaning: &'static str,
    /// What to do about it.
    pub advice: &'static str,
    /// The user's choice that bears on it.
    pub choice: Option<Advice>,
}

/// The part of the editable robot that a problem is about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The submodel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub submodel: Option<SubmodelId>,
    /// A chunk of that submodel.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chunk: Option<ChunkId>,
    /// Polygons of that chunk.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub polygons: Vec<PolygonId>,
}

/// A view that shows a fault of the draw order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultView {
    /// Where to stand.
    pub eye: DVec3,
    /// A wrong spot to look at.
    pub target: DVec3,
    /// The pose, or none for all angles zero.
    pub pose: Option<Pose>,
}

/// An edit that mends a problem at its [`Place`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remedy {
    /// Split the polygons into flat, convex ones of few enough corners.
    SplitPolygons,
    /// Delete the polygons.
    DeletePolygons,
    /// Turn every polygon of the chunk outward.
    RecalculateOutside,
    /// Close the chunk's holes.
    FillHoles,
    /// Split the chunk into convex ones.
    SplitIntoConvex,
    /// Make the chunk's bent faces flat.
    Flatten,
    /// Replace the chunk with its convex hull.
    ConvexHull,
    /// Seat every joint that is sunk into its parent.
    SeatJoints,
    /// Put the submodels in this order, given by their present numbers.
    Renumber(Vec<SubmodelId>),
    /// Let the compiler choose the submodel's plane.
    UnpinPlane,
    /// Simplify the robot until it has at most this many points and fits the engine.
    Fit(usize),
    /// Give the robot a gun at its front.
    AddGun,
}

/// One thing that the modeller should know.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Problem {
    /// How much it matters here.
    pub severity: Severity,
    /// Its kind.
    #[serde(rename = "code", serialize_with = "serialize_code")]
    pub kind: &'static Kind,
    /// What was found, and where, as a sentence.
    pub message: String,
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// The faces that import has mended, which may lie in many chunks.
    #[serde(skip)]
    pub mended: Vec<Place>,
    /// A view that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub view: Option<FaultView>,
    /// An edit that mends it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<Remedy>,
    /// A choice that bears on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
}

fn serialize_code<S: serde::Serializer>(kind: &&'static Kind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(kind.code)
}

impl Kind {
    /// A problem of this kind.
    pub fn problem(&'static self, message: impl Into<String>) -> Problem {
        let severity = self.severity;
        let message = message.into();
        Problem {
            severity,
            kind: self,
            message,
            place: Place::default(),
            mended: Vec::new(),
            view: None,
            remedy: None,
            advice: self.choice,
        }
    }
}

impl Problem {
    /// Places it in a submodel.
    pub(crate) fn in_submodel(mut self, submodel: SubmodelId) -> Self {
        self.place.submodel = Some(submodel);
        self
    }

    /// Places it at some polygons of a chunk, or with none at the whole chunk.
    pub fn at(mut self, submodel: SubmodelId, chunk: ChunkId, polygons: Vec<PolygonId>) -> Self {
        self.place = Place { submodel: Some(submodel), chunk: Some(chunk), polygons };
        self
    }

    /// Offers a remedy.
    pub(crate) fn mended_by(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// Overrules its kind's advice.
    pub(crate) fn advised(self, advice: Option<Advice>) -> Self {
        Self { advice, ..self }
    }

    /// Overrules its kind's severity.
    pub(crate) fn rated(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }
}
