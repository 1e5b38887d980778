//! What the checks report.

crate::report::problem_kinds! {
    WARPED_POLYGON = "warped-polygon", Note,
        "A polygon is not flat. The compiler splits it; in model data that is kept as it was, it is a warning.",
        "Split it, or recompile.";
    BENT_FACE = "bent-face", Note,
        "A face is not flat, and so is several polygons. That costs bytes, and a fold inward makes its chunk concave.",
        "Flatten it, unless the fold is meant.";
    CONCAVE_POLYGON = "concave-polygon", Note,
        "A polygon is not convex. The compiler splits it; in model data that is kept as it was, it is a warning.",
        "Split it, or recompile.";
    OVERSIZED_POLYGON = "oversized-polygon", Note,
        "A modelled polygon has more than 20 corners. The compiler writes every polygon in pieces of at most 13.",
        "Nothing, or split it.";
    DEGENERATE_POLYGON = "degenerate-polygon", Note,
        "A polygon has no area. The compiler leaves it out.",
        "Delete it.";
    INWARD_NORMALS = "inward-normals", Warning,
        "A sealed chunk is inside out, so the game shows its far side.",
        "Recalculate outside.";
    INCONSISTENT_NORMALS = "inconsistent-normals", Warning,
        "Neighbouring polygons disagree about which side is outside, so the game shows a hole.",
        "Recalculate outside, or flip the polygons named.";
    OPEN_CHUNK = "open-chunk", Note,
        "A chunk has a hole or is a sheet. The game draws nothing where its inside is seen.",
        "Fill the holes, if they can be seen.";
    CONCAVE_CHUNK = "concave-chunk", Note,
        "A chunk is not convex. The compiler sorts it.",
        "Nothing, unless it must open in Polytron32: then split it into convex chunks.";
    PENETRATION = "penetration", Note,
        "Two chunks pass into each other. The compiler trims and sorts them.",
        "Nothing, unless it must open in Polytron32: then move them apart.";
    EMPTY_SUBMODEL = "empty-submodel", Warning,
        "A submodel has no polygons, and would fly off as invisible debris.",
        "Give it a chunk, or delete it.";
    EMPTY_MODEL = "empty-model", Error,
        "There is nothing to draw.",
        "Add a chunk.";
    TOO_MANY_SUBMODELS = "too-many-submodels", Error,
        "The game holds 10 submodels.",
        "Move the chunks of parts that never turn into their parents.";
    TOO_DEEP = "too-deep", Error,
        "DOS Descent holds 4 levels of children below the root.",
        "Hang the part from a higher parent.";
    TOO_MANY_POINTS = "too-many-points", Error,
        "The game holds 1000 points, those made by cutting included.",
        "Simplify the costliest parts.", Fit;
    OVER_BUDGET = "over-budget", Error,
        "The robot was fitted to a number of points, and has more even with no cuts.",
        "Fit it again, to more points.", Fit;
    SPAWN_POINTS = "spawn-points", Warning,
        "DOS crashes when a generator or a boss spawns a robot whose debris has more than 199 points. The compiler simplifies the debris, so this is stored model data, or a POF with no room for that. It is an error for a robot that is to be spawnable, and a note for one that was written for a level that never spawns it.",
        "Recompile a stored model, or place it in the level only.", Spawnable;
    TOO_MANY_CALLS = "too-many-calls", Warning,
        "D2X-XL holds 100 calls to submodels in one model. The compiler keeps to that.",
        "Recompile.";
    TOO_MANY_TEXTURES = "too-many-textures", Error,
        "The game holds 100 textures for a model, and its run must end within the 600 entries of the texture list.",
        "Use fewer materials, or a lower first texture.";
    OVERRIDE_TEXTURES = "override-textures", Warning,
        "A model with more than 12 textures is unsafe in a level that overrides its texture.",
        "Use fewer materials, or do not override it.";
    TOO_MANY_COLOURS = "too-many-colours", Warning,
        "DOS Descent 2 has one table of 100 flat colours for all models. More than 24 crowd it, and more than 100 are an error.",
        "Use fewer flat colours, or a texture.";
    TOO_MANY_GUNS = "too-many-guns", Error,
        "A robot has at most 8 guns.",
        "Delete some.";
    NO_GUNS = "no-guns", Warning,
        "The robot has no guns. The game never animates such a robot, and any shots come from its centre.",
        "Add one in the editor or as an empty named gun0.", AddGun;
    OUT_OF_RANGE = "out-of-range", Error,
        "A point is further from the origin than the game's numbers reach.",
        "Scale the model down, or move it to the origin.", Size;
    SMALL_RADIUS = "small-radius", Warning,
        "The stored collision radius does not enclose the model, so shots pass through its tips.",
        "Recompile.";
    FLAWED_DATA = "flawed-data", Warning,
        "The stored model data has a flaw that the game survives.",
        "Recompile.";
    OVERSIZED_DATA = "oversized-data", Warning,
        "The stored model data has a polygon of more than 13 corners, which can crash the level editor DLE.",
        "Recompile.";
    BROKEN_DATA = "broken-data", Error,
        "The stored model data would crash the game or be rejected by it.",
        "Recompile.";
    MISSING_SUBMODEL = "missing-submodel", Error,
        "A robot's record puts a gun or a joint on a submodel that its model lacks. The game hangs or crashes on it.",
        "Write the robot again with Matcen.";
    ENDLESS_FIRE = "endless-fire", Error,
        "A robot with a second weapon and only one gun fires on every frame.",
        "Give it another gun, or no second weapon.";
    EMPTY_WEAPON = "empty-weapon", Error,
        "A robot fires a weapon that the game's table leaves empty, which ends the game.",
        "Choose another weapon.";
    JUNK_JOINT_LIST = "junk-joint-list", Warning,
        "An empty list of joints starts outside the game's table, on which some builds of DXX-Rebirth stop.",
        "Nothing. Matcen mends it in every HXM that it writes.";
    POF_SIZE = "pof-size", Warning,
        "A POF over 32768 bytes crashes the game that loads it. The compiler gives up cuts to stay within that, so this one has too many polygons. Matcen writes no such POF. An HXM has no such limit.",
        "Simplify it.", Fit;
    WRONG_ORDER = "wrong-order", Warning,
        "From some eyes, the game paints a polygon over a nearer one. Up to 0.35% of pixels, the median of the game's own robots, it is a note.",
        "Recompile a stored model. At a moving joint, seat the joint, or turn the part less far.";
    NEEDS_DEPTH_BUFFER = "needs-depth-buffer", Note,
        "The robot is made for OpenGL only, and is not sorted. DOS and the software renderers paint it wrongly.",
        "Nothing.", AnyEngine;
    ORDER_KEPT = "order-kept", Note,
        "Recompiling found nothing better, so the model data was kept.",
        "Nothing.";
    POLYTRON_RULE = "polytron-rule", Error,
        "Under Polytron32's rules: the model is past one of Polytron32's limits, or is not built as it demands.",
        "Give each submodel one sealed convex chunk, keep them apart, and stay within its limits.";
}
