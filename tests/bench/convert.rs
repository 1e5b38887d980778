//! Time, memory and results of converting models: `cargo bench --bench convert [-- [OPTION...] FILE...]`.
//!
//! Each conversion runs in a process of its own, so that its CPU time and peak memory are its own; Linux alone tells
//! those. The output is a POL, or with `--pof` a POF, which has a budget of bytes. With `--game DIR` it is an HXM in
//! place of robot 40, with `--fit`; otherwise only a model over the limit on points is fitted. `--beside PROGRAM` also times
//! `convert` of another build of Matcen.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use matcen::check;
use matcen::files::{self, ExportOptions, OpenOptions};
use matcen::game::Game;
use matcen::model::{Fit, Robot, Settings, limits};
use matcen::report::Progress;

const RUNS: usize = 3;
const ONE: &str = "--one";
/// Linux counts CPU time in hundredths of a second.
const TICKS_PER_SECOND: f64 = 100.0;

fn main() {
    let mut arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, file, output, game @ ..] = &arguments[..]
        && flag == ONE
    {
        return convert(Path::new(file), Path::new(output), game.first());
    }
    let is_pof = arguments.extract_if(.., |argument| argument == "--pof").count() > 0;
    let [beside, game] = ["--beside", "--game"].map(|option| {
        let at = arguments.iter().position(|argument| argument == option)?;
        arguments.drain(at..at + 2).next_back()
    });
    let files = if arguments.is_empty() { own_models() } else { arguments.iter().map(PathBuf::from).collect() };
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join(if game.is_some() {
        "out.hxm"
    } else if is_pof {
        "out.pof"
    } else {
        "out.pol"
    });
    println!(
        "| Model | CPU seconds | Beside | Seconds | Peak MB | Bytes | Points | Spawn points | Calls | Proved | Wrong % |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|---|--:|");
    let mut stages = Vec::new();
    for file in files {
        let (seconds, printed) =
            median_run(Command::new(std::env::current_exe().unwrap()).arg(ONE).args([&file, &output]).args(&game))
                .unwrap();
        // An older build may not read every file.
        let other = beside.as_ref().and_then(|program| {
            let fit = is_over_the_limit(&opened(&file, Arc::default())).then_some("--fit");
            median_run(Command::new(program).arg("convert").args([&file, &output]).args(fit)).ok()
        });
        let name = file.file_stem().unwrap().display();
        let (figures, timings) = printed.split_once('\n').unwrap();
        println!(
            "| `{name}` | {seconds:.2} | {} | {figures}",
            other.map_or(String::new(), |run| format!("{:.2}", run.0))
        );
        stages.push(format!("| `{name}` | {} | {} |", sketch_milliseconds(&file), timings.trim()));
    }
    println!("\n| Model | Sketch, ms | Stages, ms |\n|---|--:|---|\n{}", stages.join("\n"));
}

/// The CPU seconds of a command, and what it printed.
fn median_run(command: &mut Command) -> Result<(f64, String), String> {
    let run = |_| {
        let before = cpu_seconds_of_children();
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        output.status.success().then(|| (cpu_seconds_of_children() - before, stdout)).ok_or(stderr)
    };
    let mut runs = (0..RUNS).map(run).collect::<Result<Vec<_>, _>>()?;
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(runs.swap_remove(RUNS / 2))
}

fn cpu_seconds_of_children() -> f64 {
    let Ok(stat) = std::fs::read_to_string("/proc/self/stat") else { return f64::NAN };
    // The fields after the program's name, of which `cutime` and `cstime` are the 14th and 15th.
    let fields = stat.rsplit(") ").next().unwrap().split(' ');
    fields.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_PER_SECOND
}

/// How long the window waits for its first order after an edit.
fn sketch_milliseconds(file: &Path) -> String {
    let robot = opened(file, Arc::default());
    let start = Instant::now();
    let sketch = check::sketch(&robot, &check::Options::default(), &Progress::default());
    sketch.map_or(String::new(), |_| start.elapsed().as_millis().to_string())
}

fn own_models() -> Vec<PathBuf> {
    let folders = ["sample_models", "tests/models"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let mut models: Vec<PathBuf> = files.filter(|file| file.extension().is_some_and(|end| end == "glb")).collect();
    models.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    models
}

fn opened(file: &Path, game: Arc<Game>) -> Robot {
    files::open(file, &OpenOptions { game, ..OpenOptions::default() }).unwrap().robot
}

fn is_over_the_limit(robot: &Robot) -> bool {
    robot.points().count() > limits::POINTS
}

fn convert(file: &Path, output: &Path, folder: Option<&String>) {
    let start = Instant::now();
    let game = Arc::new(folder.map(|folder| Game::open(folder.as_ref()).unwrap()).unwrap_or_default());
    let mut robot = opened(file, game.clone());
    let fit = (folder.is_some() || is_over_the_limit(&robot)).then_some(Fit::Points(limits::POINTS));
    robot.settings = Settings { fit, ..Settings::replacing_robot(40) };
    let options = ExportOptions { game, ..ExportOptions::default() };
    let progress = Progress::default();
    let exported = files::export(&robot, output, &options, &progress).unwrap();
    exported.files.iter().for_each(|path| std::fs::remove_file(path).unwrap());
    let compiled = exported.robot.compiled().unwrap();
    let budget = compiled.budget;
    let sorting = &compiled.sorting;
    println!(
        "{:.2} | {} | {} | {} | {} | {} | {} | {:.2} |",
        start.elapsed().as_secs_f64(),
        peak_megabytes().map_or("?".into(), |megabytes| megabytes.to_string()),
        budget.bytes,
        budget.points,
        budget.spawn_points,
        budget.calls,
        if sorting.proved { "yes" } else { "no" },
        sorting.mean_wrong_pct(),
    );
    let timings = progress.timings().into_iter().map(|(stage, time)| format!("{stage} {}", time.as_millis()));
    println!("{}", timings.collect::<Vec<_>>().join(", "));
}

/// Known on Linux only.
fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
