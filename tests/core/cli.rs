//! What the commands print, and how they end.

use matcen::model::Engine;
use serde_json::json;

use crate::support::Desk;
use crate::toy_scene::{Scene, cuboid};

/// More points than the engine holds.
fn swarm() -> Vec<u8> {
    let mut scene = Scene::new();
    let at =
        |n: usize| cuboid([0.2; 3]).into_iter().map(move |[x, y, z]| [x + (n % 12) as f32, y + (n / 12) as f32, z]);
    scene.object(json!({ "name": "Swarm" }), &(0..144).flat_map(at).collect::<Vec<_>>(), &[], None);
    scene.bytes()
}

#[test]
fn convert_says_what_it_wrote_and_repeats_itself() {
    let desk = Desk::new();
    let ran = desk.expect(0, "convert drone.glb a.POL --first-texture 40 --radius 6");
    ran.says(&["texture 2 = list entry 42: Hull", "radius 6.00", "cannot hold the robot's 2 guns", "Wrote a.POL"]);
    desk.expect(0, "convert drone.glb b.pol --first-texture 40 --radius 6");
    assert_eq!(desk.read("a.POL"), desk.read("b.pol"));
    assert_eq!(desk.json("info b.pol --json")["first_texture"], 40);
}

#[test]
fn a_failure_leaves_the_old_file_alone() {
    let desk = Desk::new();
    desk.write("old.pol", "precious");
    desk.write("swarm.gltf", swarm());
    desk.write("cut.glb", &desk.read("drone.glb")[..9000]);
    desk.expect(1, "convert swarm.gltf old.pol").says(&["152 more than the limit", "\"Swarm\"", "--fit", "swarm.gltf"]);
    desk.expect(2, "convert cut.glb old.pol").says(&["cut.glb: it is cut off, at 9000 of"]);
    desk.expect(2, "convert missing.glb old.pol").says(&["missing.glb"]);
    for arguments in
        ["--radius 0", "--scale -1", "--radius nan", "--radius 1 --scale 1", "--first-texture 600", "--fit 2"]
    {
        desk.expect(2, &format!("convert drone.glb old.pol {arguments}"));
    }
    assert_eq!(desk.read("old.pol"), b"precious");
    desk.expect(2, "convert drone.glb old.obj").says(&[".pol, .pof"]);
    desk.expect(2, "convert drone.glb nowhere/a.pol").says(&["cannot be written"]);
}

#[test]
fn fit_may_stand_before_a_file_name() {
    let desk = Desk::new();
    desk.expect(0, "convert --fit drone.glb a.pol").says(&["120 points"]);
    desk.expect(0, "convert --fit 100 drone.glb a.pol").says(&["Simplified from"]);
}

#[test]
fn common_slips_say_what_to_do() {
    let desk = Desk::new();
    desk.write("a.stl", "solid a\n");
    desk.write("single.toml", "[robot]\nsource = 'drone.glb'\n");
    desk.write("quoted.toml", "[[robot]]\nsource = 'drone.glb'\nturn = '90'\n");
    for (arguments, phrase) in [
        ("chekc drone.glb", "'check'"),
        ("check a.stl", "export it as glTF"),
        ("convert drone.glb mine.hog", "`matcen build`"),
        ("build drone.glb", "a recipe is a text file"),
        ("build single.toml", "write [[robot]]"),
        ("build quoted.toml", "only names and paths take quotes"),
    ] {
        desk.expect(2, arguments).says(&[phrase]);
    }
}

#[test]
fn limits_never_block_a_project_or_a_glb() {
    let desk = Desk::new();
    desk.write("swarm.gltf", swarm());
    desk.expect(0, "convert swarm.gltf swarm.matcen");
    desk.expect(0, "convert swarm.matcen swarm.glb");
    desk.expect(0, "info swarm.glb").says(&["1152 of 1000  OVER"]);
    desk.expect(1, "check swarm.glb").says(&["[too-many-points]"]);
}

#[test]
fn check_reports_json_and_strict_fails_on_warnings() {
    let desk = Desk::new();
    let report = desk.json("check drone.glb --json --strict");
    assert_eq!((&report["sorting"]["proved"], &report["sorting"]["wrong_pct"]), (&json!(true), &json!(0.0)));
    let mut scene = Scene::new();
    let body = scene.block(json!({}), 2.0);
    scene.key("dance", body, "scale", [2.0; 3]);
    scene.key("rest", body, "scale", [1.0; 3]);
    desk.write("toy.gltf", scene.bytes());
    let problem = &desk.json("check toy.gltf --json")["problems"][0];
    assert_eq!((&problem["severity"], &problem["code"]), (&json!("warning"), &json!("ignored-animation")));
    desk.expect(1, "check toy.gltf --strict");
    desk.expect(1, "check claw.glb --rules polytron").says(&["[polytron-rule]"]);
}

#[test]
fn a_pair_of_files_is_written_whole_or_not_at_all() {
    let desk = crate::toy_game::desk();
    desk.expect(0, "convert claw.glb l.hxm --game d2 --robot 0");
    let before = (desk.read("l.hxm"), desk.read("l.pog"));
    let mut permissions = desk.path("l.hxm").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("l.hxm"), permissions).unwrap();
    desk.expect(2, "convert drone.glb l.hxm --game d2 --robot 0").says(&["l.hxm", "read-only"]);
    assert!(before == (desk.read("l.hxm"), desk.read("l.pog")));
}

#[test]
fn a_first_texture_that_was_given_outlasts_a_project() {
    let desk = crate::toy_game::desk();
    desk.expect(0, "convert drone.glb a.matcen --game d2 --texture Hull=rbot012 --first-texture 90");
    desk.expect(0, "convert a.matcen a.pol --game d2");
    assert_eq!(desk.json("info a.pol --json")["first_texture"], 90);
}

#[test]
fn a_scene_is_not_replaced_by_its_own_import() {
    let desk = Desk::new();
    let scene = desk.read("claw.glb");
    desk.expect(2, "convert claw.glb ./claw.glb").says(&["another name"]);
    assert_eq!(desk.read("claw.glb"), scene);
}

#[test]
fn a_project_keeps_the_engines_that_it_is_made_for() {
    let desk = Desk::new();
    let choices = |name: &str| {
        let robot = crate::support::open(&desk.path(name));
        (robot.settings.is_spawnable(), robot.settings.engine())
    };
    desk.expect(0, "convert drone.glb a.matcen --spawnable --engine opengl");
    desk.expect(0, "convert a.matcen b.matcen");
    desk.expect(0, "convert a.matcen c.matcen --engine any");
    assert_eq!([choices("b.matcen"), choices("c.matcen")], [(true, Engine::OpenGl), (true, Engine::Any)]);
    desk.expect(2, "convert drone.glb a.matcen --engine vulkan").says(&["any, opengl"]);
}

#[test]
fn info_lists_the_planes_with_what_they_part_and_cost() {
    let desk = crate::support::Desk::new();
    desk.write("hulk.glb", std::fs::read(crate::support::sample("hulk.glb")).unwrap());
    let order = desk.json("info hulk.glb --planes --json")["draw_order"].take();
    let planes = order["planes"].as_array().unwrap();
    let names = Vec::from_iter(planes.iter().map(|plane| plane["name"].as_str().unwrap()));
    assert!(names.iter().any(|name| name.contains("Head") && name.contains(" from ")), "{names:?}");
    for (number, plane) in (1..).zip(planes) {
        assert!(plane["number"] == number && plane["within"].as_u64().is_none_or(|outer| outer < number));
    }
    let along_planes: u64 = planes.iter().map(|plane| plane["added_points"].as_u64().unwrap()).sum();
    assert!(along_planes <= order["cut_points"].as_u64().unwrap());
    desk.expect(0, "info hulk.glb --planes").says(&[&format!("  1 {}: ", names[0])]);
}

#[test]
fn notes_of_one_kind_are_one_line() {
    let desk = Desk::new();
    desk.write("hulk.glb", std::fs::read(crate::support::sample("hulk.glb")).unwrap());
    let printed = String::from_utf8(desk.command("check hulk.glb").output().unwrap().stdout).unwrap();
    assert_eq!(["[trimmed]", "[penetration]"].map(|code| printed.matches(code).count()), [1, 1], "{printed}");
}
