//! Time, memory and results of converting models: `cargo bench --bench convert -- --help`.
//!
//! Each conversion runs in a process of its own, so that its CPU time and peak memory are its own; Linux alone tells
//! those.

mod jointed;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use clap::Parser;
use matcen::check;
use matcen::files::{self, ExportOptions, OpenOptions};
use matcen::fit::{Drafts, FitOptions};
use matcen::game::Game;
use matcen::model::{Robot, Settings, limits};
use matcen::report::Progress;

const RUNS: usize = 3;
/// Linux counts CPU time in hundredths of a second.
const TICKS_PER_SECOND: f64 = 100.0;

/// Converts each model to a POL, and prints the median of three runs.
#[derive(Parser)]
struct Arguments {
    /// The models [default: those of sample_models and tests/models]
    files: Vec<PathBuf>,
    /// Convert robots that are made from seeds instead
    #[arg(long, value_enum)]
    jointed: Option<jointed::Half>,
    /// Write a POF, which has a budget of bytes
    #[arg(long)]
    pof: bool,
    /// Write an HXM for the game in this folder, in place of robot 40
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    /// The robots that lend joints and bitmaps to robot 40
    #[arg(long, value_name = "N,N", requires = "game")]
    borrow: Option<String>,
    /// Fit to so many points [default: 1000 for a model that has more]
    #[arg(long, value_name = "N")]
    fit: Option<String>,
    /// As for `matcen convert`
    #[arg(long)]
    engine: Option<String>,
    /// Also time `convert` of another build of Matcen
    #[arg(long, value_name = "PROGRAM")]
    beside: Option<PathBuf>,
    /// Also time Blender's Decimate and bake
    #[arg(long, value_name = "PROGRAM")]
    blender: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// One conversion. Its arguments are those of `matcen convert`.
#[derive(Parser)]
struct Conversion {
    input: PathBuf,
    output: PathBuf,
    #[arg(long)]
    game: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

/// What one run of a program took, and what it printed.
struct Run {
    seconds: f64,
    cpu_seconds: f64,
    printed: String,
}

fn main() {
    if std::env::args().nth(1).is_some_and(|word| word == "convert") {
        return convert(Conversion::parse_from(std::env::args_os().skip(1)));
    }
    let arguments = Arguments::parse();
    let files = match arguments.jointed {
        Some(half) => jointed::write(half, &Path::new(env!("CARGO_TARGET_TMPDIR")).join("jointed")),
        None if arguments.files.is_empty() => own_models(),
        None => arguments.files.clone(),
    };
    println!(
        "| Model | Seconds | CPU seconds | Beside | Blender | Peak MB | Bytes | Points | Calls | Wrong % | Unlike % |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    let mut stages = Vec::new();
    for file in files {
        let robot = files::open(&file, &OpenOptions::default()).unwrap().robot;
        let options = arguments.options_for(&robot);
        let convert = |program: &Path| {
            median(|folder| {
                run(Command::new(program).arg("convert").arg(&file).arg(arguments.output(folder)).args(&options))
            })
        };
        let Run { seconds, cpu_seconds, printed } = convert(&std::env::current_exe().unwrap()).unwrap();
        // An older build may not read every file.
        let beside = arguments.beside.as_ref().and_then(|program| convert(program).ok());
        let beside = beside.map_or(String::new(), |run| format!("{:.2}, CPU {:.2}", run.seconds, run.cpu_seconds));
        let blender =
            arguments.blender.as_ref().map(|program| median(|folder| blender(program, &file, folder)).unwrap());
        let blender = blender.map_or(String::new(), |run| format!("{:.2}", run.seconds));
        let name = file.file_stem().unwrap().display();
        let (figures, timings) = printed.split_once('\n').unwrap();
        println!("| `{name}` | {seconds:.2} | {cpu_seconds:.2} | {beside} | {blender} | {figures}");
        stages.push(format!("| `{name}` | {} | {} |", first_picture_milliseconds(&robot), timings.trim()));
    }
    println!("\n| Model | First picture, ms | Stages, ms |\n|---|--:|---|\n{}", stages.join("\n"));
}

impl Arguments {
    fn output(&self, folder: &Path) -> PathBuf {
        folder.join(match (&self.game, self.pof) {
            (Some(_), _) => "out.hxm",
            (None, true) => "out.pof",
            (None, false) => "out.pol",
        })
    }

    fn options_for(&self, robot: &Robot) -> Vec<String> {
        let fit = self.fit.clone().or_else(|| is_over_the_limit(robot).then(|| limits::POINTS.to_string()));
        let mut options = Vec::from_iter(fit.map(|points| format!("--fit={points}")));
        options.extend(self.engine.iter().map(|engine| format!("--engine={engine}")));
        options.extend(self.game.iter().flat_map(|game| [format!("--game={}", game.display()), "--replace=40".into()]));
        options.extend(self.borrow.iter().map(|lenders| format!("--borrow={lenders}")));
        options
    }
}

fn is_over_the_limit(robot: &Robot) -> bool {
    robot.points().count() > limits::POINTS
}

/// The run of median length. Each is given an empty folder.
fn median(run: impl Fn(&Path) -> Result<Run, String>) -> Result<Run, String> {
    let mut runs = (0..RUNS).map(|_| run(tempfile::tempdir().unwrap().path())).collect::<Result<Vec<_>, _>>()?;
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    Ok(runs.swap_remove(RUNS / 2))
}

fn run(command: &mut Command) -> Result<Run, String> {
    let cpu_before = cpu_seconds_of_children();
    let start = Instant::now();
    let output = command.output().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    output
        .status
        .success()
        .then(|| Run { seconds, cpu_seconds: cpu_seconds_of_children() - cpu_before, printed })
        .ok_or(errors)
}

/// Blender's script times itself, so that Blender's start-up does not count.
fn blender(program: &Path, file: &Path, folder: &Path) -> Result<Run, String> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bench/blender_fit.py");
    let mut command = Command::new(program);
    command.args(["--background", "--factory-startup", "--python"]).arg(script);
    let whole = run(command.arg("--").arg(file).arg(folder.join("out.glb")))?;
    let report: serde_json::Value =
        whole.printed.lines().find_map(|line| serde_json::from_str(line).ok()).ok_or(whole.printed.clone())?;
    let stages = report["seconds"].as_object().unwrap().values();
    Ok(Run { seconds: stages.map(|stage| stage["wall"].as_f64().unwrap()).sum(), ..whole })
}

fn cpu_seconds_of_children() -> f64 {
    let Ok(stat) = std::fs::read_to_string("/proc/self/stat") else { return f64::NAN };
    // The fields after the program's name, of which `cutime` and `cstime` are the 14th and 15th.
    let fields = stat.rsplit(") ").next().unwrap().split(' ');
    fields.skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() / TICKS_PER_SECOND
}

/// How long the window waits for its first order after an edit, or the Fit dialog for its first shape.
fn first_picture_milliseconds(robot: &Robot) -> u128 {
    let start = Instant::now();
    if is_over_the_limit(robot) {
        Drafts::of(robot, &FitOptions::default(), &Progress::default()).unwrap();
    } else {
        check::sketch(robot, &check::Options::default(), &Progress::default());
    }
    start.elapsed().as_millis()
}

fn own_models() -> Vec<PathBuf> {
    let folders = ["sample_models", "tests/models"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let mut models: Vec<PathBuf> = files.filter(|file| file.extension().is_some_and(|end| end == "glb")).collect();
    models.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    models
}

fn convert(Conversion { input, output, game, settings }: Conversion) {
    let game = Arc::new(game.map(|folder| Game::open(&folder).unwrap()).unwrap_or_default());
    let robot =
        files::open(&input, &OpenOptions { settings, game: game.clone(), ..OpenOptions::default() }).unwrap().robot;
    let options = ExportOptions { game, ..ExportOptions::default() };
    let progress = Progress::default();
    let exported = files::export(&robot, &output, &options, &progress).unwrap();
    let compiled = exported.robot.compiled().unwrap();
    let budget = compiled.budget;
    let sorting = &compiled.sorting;
    println!(
        "{} | {} | {} | {} | {} | {} |",
        peak_megabytes().map_or("?".into(), |megabytes| megabytes.to_string()),
        budget.bytes,
        budget.points,
        budget.calls,
        if sorting.proved { "proved".into() } else { format!("{:.2}", sorting.mean_wrong_pct()) },
        compiled.unlikeness.map_or(String::new(), |unlikeness| format!("{:.1}", unlikeness.unlike_pct)),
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
