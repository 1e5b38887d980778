//! What Matcen 0.1 made still builds.
//!
//! `data/version-1.hog` is the author_folder's mission after Matcen 0.1 built [`RECIPE`] into it, and `version-1.hog.orig` is
//! the backup that it left. In that, the second level has the author's own robot 1, which the build overwrote.

use std::sync::Arc;

use glam::{DVec3, dvec3};
use matcen::format::hog::Hog;
use matcen::format::vham::VHam;
use matcen::game::Mission;
use matcen::model::Robot;

use super::author_folder::{AuthorFolder, HOG, small_robot};
use super::{looks, motions};
use crate::support::codes;
use crate::toy_game;

const BUILT: &[u8] = include_bytes!("../data/version-1.hog");
const ORIGINAL: &[u8] = include_bytes!("../data/version-1.hog.orig");
const RECIPE: [&str; 2] = ["still", "arm; slot = 2; borrow = [0]; stats.strength = 60"];

/// The author's folder with the earlier build, and with the PIG that it was made for.
fn with_earlier_build() -> AuthorFolder {
    let mut author = AuthorFolder::new();
    for pig in ["d2/GroupA.PIG", "d2/water.pig"] {
        author.desk.write(pig, toy_game::pig(toy_game::BITMAPS.len()));
    }
    author.game = super::stock(&author.desk);
    author.desk.write(HOG, BUILT);
    author
}

/// The robot as another version of Matcen might have centred and simplified it.
fn a_little_different(mut robot: Robot) -> Robot {
    for chunk in robot.submodels.iter_mut().flat_map(|part| &mut part.chunks) {
        Arc::make_mut(chunk)
            .points
            .iter_mut()
            .for_each(|point| *point = *point * dvec3(1.08, 1.0, 0.95) + DVec3::X * 0.3);
    }
    robot
}

#[test]
fn a_fitted_entry_without_a_slot_is_known_again() {
    let author = with_earlier_build();
    author.save("still", &a_little_different(small_robot(0, 3, 1.0)));
    assert_eq!(author.build(&["still; fit = true", RECIPE[1]]), [1, 2]);
}

#[test]
fn a_robot_in_a_vham_without_a_record_is_known_again_by_its_shape_and_colour() {
    let author = AuthorFolder::new();
    let robots_after = |robot: &Robot| {
        author.save("robot", robot);
        author.desk.expect(0, "convert robot.matcen v.ham --game d2");
        std::fs::remove_file(author.desk.path("v.ham.rec")).unwrap();
        VHam::read(&author.desk.read("v.ham")).unwrap().lists.robots.len()
    };
    let first = small_robot(0, 3, 1.0);
    let repainted = Robot { materials: small_robot(0, 3, 3.0).materials, ..first.clone() };
    assert_eq!([&first, &a_little_different(first.clone()), &repainted].map(robots_after), [1, 1, 2]);
}

#[test]
fn a_mission_without_a_record_rebuilds_without_doubling_its_robots() {
    let author = with_earlier_build();
    let built = author.try_build("", &RECIPE).unwrap();
    assert!(codes(&built.problems) == ["earlier-build"] && author.desk.read("mine.hog.old") == BUILT);
    assert_eq!(author.build(&RECIPE), [1, 2]);
    assert_eq!(
        matcen::mission::Level::new(author.game.clone().into(), author.files("one")).custom_robots(),
        [1, 2].into()
    );
    author.build(&[]);
    let level = author.level("one");
    assert!(looks(&level) == looks(&author.game) && motions(&level) == motions(&author.game), "the lender moves again");
    assert_eq!((author.strength("one", 2), author.files("one").pog), (100.0, Default::default()));
}

#[test]
fn what_such_a_build_overwrote_returns_from_its_first_backup() {
    let author = with_earlier_build();
    author.desk.write("mine.hog.orig", ORIGINAL);
    author.save("arm", &small_robot(1, 2, 5.0));
    author.build(&["still; slot = 1", RECIPE[1]]);
    author.build(&[]);
    let original = Mission::new(&author.desk.path(HOG), Hog::read(ORIGINAL).unwrap()).unwrap();
    for level in ["one", "two"] {
        assert!(author.files(level).sorted() == original.custom_files(level).unwrap().sorted(), "{level}");
    }
}

#[test]
fn a_robot_that_the_author_converted_is_no_earlier_build() {
    let author = AuthorFolder::new();
    let own = author.authors_robot(2);
    author.edit_files("one", |files| *files = own.clone());
    author.save("same", &small_robot(0, 3, 4.0));
    assert_ne!(author.build(&["same"]), [2]);
    author.build(&[]);
    assert!(author.files("one") == own);
}
