//! What the compiler reports.

crate::report::problem_kinds! {
    TRIMMED = "trimmed", Note,
        "Surface that is buried in every pose was left out of the compiled model. The robot itself is unchanged.",
        "Nothing. `--no-trim` keeps it, at the cost of bytes and perhaps of sorting.";
    COPLANAR_FACES = "flush-faces", Note,
        "Faces overlap in one plane. A decal was raised slightly; elsewhere the overlap was cut out of one face.",
        "Nothing, or move one of them if the wrong one shows.";
    PLANES_REORDERED = "planes-reordered", Note,
        "Joint planes are applied out of submodel order, because that order would draw wrongly.",
        "Nothing.";
    PLANE_ORDER = "plane-order", Warning,
        "A pinned plane cuts a part that no earlier plane has split off.",
        "Renumber that part before the one with the pinned plane.";
    PLANE_CUTS_JOINT = "plane-cuts-joint", Warning,
        "A pinned plane cuts its own submodel or the parent, in some pose.",
        "Move the plane, or unpin it.";
}
