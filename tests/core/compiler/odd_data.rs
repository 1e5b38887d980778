//! Model data from other tools that breaks a rule, and that the game draws all the same.

use std::io::Cursor;

use binrw::BinWrite;
use glam::{DVec2, DVec3};
use matcen::format::model_data::{Face, Record};
use matcen::format::pol;
use matcen::import::from_stored;
use matcen::model::{FixVec, Robot, StoredModel};
use matcen::report::Severity;

use super::shapes::*;
use super::{assess, built, codes, oracle};
use crate::support::{Desk, with_settings};

#[test]
fn submodels_that_the_header_leaves_out_are_read_as_part_of_the_body() {
    let link = |index: u32| {
        let x = 2.0 * f64::from(index);
        part("Link", (index > 0).then_some(index / 2), [x, 0.0, 0.0], vec![cuboid([x, 0.0, 0.0], [x + 1.0, 1.0, 1.0])])
    };
    let whole = robot((0..6).map(link).collect());
    let mut model = built(&assess(&whole)).model.clone();
    model.polymodel.submodels.truncate(1);

    let read = from_stored(model.clone()).unwrap();
    assert_eq!((read.submodels.len(), read.points().count(), read.bounds()), (1, 48, whole.bounds()));
    assert_eq!(oracle::changed_pct(&built(&assess(&read)).program, &whole, None), 0.0);

    let desk = Desk::new();
    desk.write("odd.pol", pol::write(&model));
    desk.expect(0, "check odd.pol").says(&["warning", "calls to submodels that its record does not list"]);
    desk.expect(0, "convert odd.pol mended.pol --recompile");
    desk.expect(0, "check mended.pol --strict");
}

#[test]
fn a_model_of_486_points_is_read_with_a_warning() {
    let large = with_settings(body(vec![ring(3.0, 1.0, 27, 18)]), |settings| settings.spawnable = Some(false));
    let mut model = built(&assess(&large)).model.clone();
    model.polymodel.data.extend([0, 0]);
    let assessment = assess(&from_stored(model).unwrap());
    assert!(assessment.budget.points >= 486 && assessment.worst() == Some(Severity::Warning));
}

/// A flat polygon of 16 corners, in one record.
fn stored_disc() -> StoredModel {
    let mut model = built(&assess(&body(vec![painted(cube(), RED)]))).model.clone();
    let corner = |step: u32| DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 16.0).extend(0.0);
    let normal = FixVec::nearest(DVec3::Z);
    let records = [
        Record::Points { first: 0, points: (0..16).map(corner).map(FixVec::nearest).collect() },
        Record::Flat(Face { point: FixVec::default(), normal, paint: 31, slots: (0..16).collect() }),
        Record::End,
        Record::End,
    ];
    let mut data = Cursor::new(Vec::new());
    records.write_le(&mut data).unwrap();
    model.polymodel.data = data.into_inner();
    model
}

#[test]
fn more_than_13_corners_are_a_warning_until_the_model_is_recompiled() {
    let robot: Robot = from_stored(stored_disc()).unwrap();
    assert!(codes(&assess(&robot)).contains(&"oversized-data"));
    let recompiled = assess(&with_settings(robot, |settings| settings.recompile = true));
    assert_eq!((recompiled.budget.polygons, recompiled.budget.points), (2, 16));
    assert!(recompiled.worst() < Some(Severity::Warning));
}

#[test]
fn data_that_would_crash_a_level_editor_is_recompiled_on_its_way_into_a_level() {
    let desk = crate::toy_game::desk();
    desk.write("disc.pof", matcen::format::pof::write(&stored_disc()));
    desk.expect(0, "convert disc.pof copy.pof").says(&["[oversized-data]"]);
    desk.expect(0, "convert disc.pof level.hxm --game d2 --robot 1");
    let report = desk.json("check level.hxm --game d2 --robot 1 --json");
    assert!(report["problems"].as_array().unwrap().iter().all(|problem| problem["code"] != "oversized-data"));
}
