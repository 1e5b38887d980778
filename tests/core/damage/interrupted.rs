//! Writes that stop halfway. A limit on file size stands in for a full disk, and its signal for a kill.

use std::process::{Command, Output};

use crate::support::Desk;
use crate::toy_game;

const WRITES: [(&str, &[&str]); 4] = [
    ("convert drone.glb out.pol", &["out.pol"]),
    ("convert drone.glb out.matcen", &["out.matcen"]),
    ("convert drone.glb out.hxm --game d2 --robot 0", &["out.hxm", "out.pog"]),
    ("build out.toml --game d2", &["out.hog"]),
];

/// A desk where each of the writes has been done once, with another robot than they will find next time.
fn desk_with_old_files() -> Desk {
    let desk = toy_game::desk();
    desk.write("out.toml", "[[robot]]\nsource = \"drone.glb\"\nslot = 0\n");
    let drone = desk.read("drone.glb");
    desk.write("drone.glb", std::fs::read(crate::support::sample("../tests/models/torus.glb")).unwrap());
    WRITES.iter().for_each(|(arguments, _)| drop(desk.expect(0, arguments)));
    desk.write("drone.glb", drone);
    desk
}

fn run_limited(desk: &Desk, arguments: &str, preamble: &str) -> Output {
    let matcen = desk.command(arguments);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{preamble} ulimit -c 0; ulimit -f 8; exec \"$@\""), "sh"]);
    shell.arg(matcen.get_program()).args(matcen.get_args()).current_dir(desk.path(""));
    shell.envs(matcen.get_envs().filter_map(|(name, value)| Some((name, value?)))).output().unwrap()
}

#[test]
fn old_files_stay_whole_when_the_disk_fills_or_the_program_dies() {
    let desk = desk_with_old_files();
    for (arguments, files) in WRITES {
        let contents = || files.iter().map(|file| desk.read(file)).collect::<Vec<_>>();
        let before = contents();

        let full = run_limited(&desk, arguments, "trap '' XFSZ;");
        let message = String::from_utf8_lossy(&full.stderr);
        assert_eq!(full.status.code(), Some(2), "{arguments}: {message}");
        assert!(message.contains("cannot be written, and nothing was changed"), "{message}");
        assert!(contents() == before, "{arguments}");

        assert_eq!(run_limited(&desk, arguments, "").status.code(), None, "{arguments} dies of the signal");
        assert!(contents() == before, "{arguments}");

        desk.expect(0, arguments);
        assert!(contents() != before, "{arguments}");
    }
}
