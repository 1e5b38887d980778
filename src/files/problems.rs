//! The problems of writing a robot in a format that cannot hold all of it.

crate::report::problem_kinds! {
    LEFT_OUT = "left-out", Warning,
        "The format has no place for something that the robot has, such as guns, poses or images.",
        "Write an HXM to get everything into the game, and a .matcen to keep everything.";
}
