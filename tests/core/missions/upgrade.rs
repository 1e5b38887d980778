//! What Matcen 0.1 made still builds.
//!
//! `data/version-1.hog` is the workshop's mission after Matcen 0.1 built [`RECIPE`] into it, and `version-1.hog.orig` is
//! the backup that it left. In that, the second level has the author's own robot 1, which the build overwrote.

use matcen::format::hog::Hog;
use matcen::game::Mission;

use super::workshop::{HOG, Workshop, small_robot};
use super::{looks, motions};
use crate::support::codes;

const BUILT: &[u8] = include_bytes!("../data/version-1.hog");
const ORIGINAL: &[u8] = include_bytes!("../data/version-1.hog.orig");
const RECIPE: [&str; 2] = ["still", "arm; slot = 2; borrow = [0]; stats.strength = 60"];

#[test]
fn a_mission_without_a_record_rebuilds_without_doubling_its_robots() {
    let shop = Workshop::new();
    shop.desk.write(HOG, BUILT);
    let built = shop.try_build("", &RECIPE).unwrap();
    assert!(codes(&built.problems) == ["earlier-build"] && shop.desk.read("mine.hog.old") == BUILT);
    assert_eq!(shop.build(&RECIPE), [1, 2]);
    assert_eq!(matcen::mission::Level::new(shop.game.clone().into(), shop.files("one")).custom_robots(), [1, 2].into());
    shop.build(&[]);
    let level = shop.level("one");
    assert!(looks(&level) == looks(&shop.game) && motions(&level) == motions(&shop.game), "the lender moves again");
    assert_eq!((shop.strength("one", 2), shop.files("one").pog), (100.0, Default::default()));
}

#[test]
fn what_such_a_build_overwrote_returns_from_its_first_backup() {
    let shop = Workshop::new();
    shop.desk.write(HOG, BUILT);
    shop.desk.write("mine.hog.orig", ORIGINAL);
    shop.save("arm", &small_robot(1, 2, 5.0));
    shop.build(&["still; slot = 1", RECIPE[1]]);
    shop.build(&[]);
    let original = Mission::new(&shop.desk.path(HOG), Hog::read(ORIGINAL).unwrap()).unwrap();
    for level in ["one", "two"] {
        assert!(shop.files(level).sorted() == original.custom_files(level).unwrap().sorted(), "{level}");
    }
}

#[test]
fn a_robot_that_the_author_converted_is_no_earlier_build() {
    let shop = Workshop::new();
    let own = shop.authors_robot(2);
    shop.edit_files("one", |files| *files = own.clone());
    shop.save("same", &small_robot(0, 3, 4.0));
    assert_ne!(shop.build(&["same"]), [2]);
    shop.build(&[]);
    assert!(shop.files("one") == own);
}
