//! The problems of writing a robot in a format that cannot hold all of it.

crate::report::problem_kinds! {
    LEFT_OUT = "left-out", Warning,
        "The format has no place for something that the robot has, such as guns, poses or images.",
        "Write an HXM to get everything into the game, and a .matcen to keep everything.";
    BACKED_UP = "backed-up", Note,
        "The output was a project, or a .glb that another program wrote. It is kept in a backup.",
        "Nothing, if it was meant to go.";
}
