//! What import has to tell the modeller.

crate::report::problem_kinds! {
    SKIPPED = "skipped", Note,
        "The file holds something that the game has no use for, such as a camera, a light or loose edges.",
        "Nothing.";
    EXTRAS = "extras", Note,
        "Objects were left out that are hidden, or that look like collision shapes, lower levels of detail, copies, shadows, plinths or blended effects.",
        "Nothing.", Keep;
    TURNED = "turned", Note,
        "Several clues agree that the model faced another way, so it was turned to face forward.",
        "Nothing, if it now faces the player.", Turn;
    FACING = "facing", Note,
        "The model may face the wrong way, but the clues are too weak to turn it.",
        "Look at it.", Turn;
    MADE_POSES = "made-poses", Note,
        "Poses were made from the shape of the limbs. It is a warning if the robot has no joints.",
        "Look at them, and change them in the editor if need be.";
    IGNORED_EXTENSION = "ignored-extension", Note,
        "The file uses a glTF extension that Matcen does not read.",
        "Nothing if it only affects materials. Otherwise export without it.";
    RESCALED = "rescaled", Note,
        "The model was far too small or too large for a robot, and was scaled.",
        "Model at a radius of 3 to 7 units.", Size;
    DROPPED_FACES = "dropped-faces", Note,
        "Faces with no area, or lying exactly on another, were dropped.",
        "Nothing; Blender's Merge by Distance removes them at the source.";
    FLIPPED = "flipped-faces", Note,
        "Faces that pointed into their shell were turned outward.",
        "Nothing; Blender's Recalculate Outside mends them at the source.";
    BACK_FACES = "back-faces", Note,
        "An open sheet with a double-sided material can be seen from behind, so it was given back faces.",
        "Nothing. To save polygons, close the mesh or tick Backface Culling on the material.";
    FOLDED = "folded-parts", Warning,
        "There are more parts, or more levels of them, than the game holds. Some became one with their parents. A download that has no poses is folded in silence.",
        "Nothing if they need not move. Otherwise join other objects, to leave room for them.";
    CENTRED = "centred", Note,
        "The model lay so far from its origin that its collision sphere was much too large, so it was centred.",
        "Nothing.", KeepOrigin;
    SOFT_SKIN = "soft-skin", Note,
        "Faces of a skinned mesh follow several bones. The game's parts are rigid, so the skin was cut and closed there.",
        "Nothing. To choose the cuts, give every vertex of a face the weight 1 for one bone.";
    BAD_WEIGHTS = "bad-weights", Note,
        "Some vertices have skin weights that are not numbers. They follow their nearest neighbours.",
        "Nothing; Blender's Normalize All mends them at the source.";
    POSES_FROM_CLIPS = "poses-from-clips", Note,
        "The poses were taken from frames of the file's clips.",
        "Nothing.", Clip;
    FEWER_JOINTS = "fewer-joints", Note,
        "There are too few joint slots for all the joints that Matcen derived. The least useful became one with their parents. It is a warning if that is most of them.",
        "For more joints, replace a robot that has more.", Lenders;
    FOUND_GUNS = "found-guns", Note,
        "No empty is named gun0, so guns were put at markers, on the limbs that the fire pose aims, at the tips of barrels, or on the head or chest.",
        "Nothing. To place them yourself, add empties named gun0, gun1 and so on, or move them in the editor.";
    IGNORED_ANIMATION = "ignored-animation", Warning,
        "In a robot with named poses or numbered guns, an animation is not named for a pose, and was left out.",
        "Name it rest, alert, fire, recoil or flinch.", Clip;
    MISSING_POSES = "missing-poses", Note,
        "The file has animations for some of the five poses only. The others equal rest.",
        "Nothing, if that is meant. Otherwise push each action down to an NLA track, so that Blender exports it.";
    UNPLAYABLE_MOTION = "unplayable-motion", Warning,
        "A pose moves, scales or bends a part, or turns the body. The game can only turn parts about their pivots.",
        "Key only the rotation of parts below the body, and apply any uneven scale.";
    GUN_NUMBERS = "gun-numbers", Warning,
        "The guns are not numbered from gun0 without gaps or repeats, and were renumbered.",
        "Name the empties gun0, gun1 and so on.";
    MISSING_IMAGE = "missing-image", Warning,
        "A material's image, or an OBJ's material library, could not be read. The material is still an entry of the texture list.",
        "Put the image where the file expects it, as PNG, JPEG or WebP, or export as .glb.";
    TEXTURE_MAPPING = "texture-mapping", Warning,
        "A texture will not lie on its faces as it does in the source.",
        "Unwrap the mesh, and set the image to Repeat.";
    REDUCED_COLOURS = "reduced-colours", Note,
        "There were more flat colours than DOS has room for, so similar ones became one.",
        "Nothing, or use a texture.";
}
