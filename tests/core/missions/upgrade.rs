//! What Matcen 0.1 made still builds.
//!
//! `data/version-1.hog` is the author_folder's mission after Matcen 0.1 built [`RECIPE`] into it, and `version-1.hog.orig` is
//! the backup that it left. In that, the second level has the author's own robot 1, which the build overwrote.

use matcen::format::hog::Hog;
use matcen::game::Mission;

use super::author_folder::{AuthorFolder, HOG, small_robot};
use super::{looks, motions};
use crate::support::codes;

const BUILT: &[u8] = include_bytes!("../data/version-1.hog");
const ORIGINAL: &[u8] = include_bytes!("../data/version-1.hog.orig");
const RECIPE: [&str; 2] = ["still", "arm; slot = 2; borrow = [0]; stats.strength = 60"];

#[test]
fn a_mission_without_a_record_rebuilds_without_doubling_its_robots() {
    let author = AuthorFolder::new();
    author.desk.write(HOG, BUILT);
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
    let author = AuthorFolder::new();
    author.desk.write(HOG, BUILT);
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
