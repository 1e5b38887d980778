//! Time, memory and results of converting models to POF: `cargo bench --bench convert [-- FILE...]`.
//!
//! Each conversion runs in a process of its own, so that its peak memory is its own. A model over the limit on points
//! is converted with `--fit`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use matcen::files::{self, ExportOptions, OpenOptions};
use matcen::model::limits;
use matcen::report::Progress;

const RUNS: usize = 3;
const ONE: &str = "--one";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, file] = &arguments[..]
        && flag == ONE
    {
        return convert(Path::new(file));
    }
    let files = if arguments.is_empty() { own_models() } else { arguments.iter().map(PathBuf::from).collect() };
    println!("| Model | Seconds | Peak MB | Bytes | Points | Planes | Proved | Wrong % | Worst pose % |");
    println!("|---|--:|--:|--:|--:|--:|---|--:|--:|");
    for file in files {
        let run = |_| {
            let start = Instant::now();
            let output = Command::new(std::env::current_exe().unwrap()).arg(ONE).arg(&file).output().unwrap();
            (start.elapsed(), String::from_utf8_lossy(&output.stdout).trim().to_owned())
        };
        let mut runs: Vec<_> = (0..RUNS).map(run).collect();
        runs.sort();
        let (time, figures) = &runs[RUNS / 2];
        println!("| `{}` | {:.2} | {figures}", file.file_stem().unwrap().display(), time.as_secs_f64());
    }
}

fn own_models() -> Vec<PathBuf> {
    let folders = ["sample_models", "tests/models"].map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let mut models: Vec<PathBuf> = files.filter(|file| file.extension().is_some_and(|end| end == "glb")).collect();
    models.sort_by(|a, b| a.file_name().cmp(&b.file_name()));
    models
}

fn convert(file: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let robot = files::open(file, &OpenOptions::default()).unwrap().robot;
    let fit = (robot.points().count() > limits::POINTS).then_some(limits::POINTS);
    let options = ExportOptions { fit, ..ExportOptions::default() };
    let exported = files::export(&robot, &folder.path().join("out.pof"), &options, &Progress::default()).unwrap();
    let (budget, sorting) = (exported.budget.unwrap(), exported.sorting.unwrap());
    let worst_pose = sorting.poses.values().map(|pose| pose.wrong_pct).reduce(f64::max);
    println!(
        "{} | {} | {} | {} | {} | {:.2} | {} |",
        peak_megabytes().map_or("?".into(), |megabytes| megabytes.to_string()),
        budget.bytes,
        budget.points,
        budget.sorts,
        if sorting.proved { "yes" } else { "no" },
        sorting.mean_wrong_pct(),
        worst_pose.map_or(String::new(), |pct| format!("{pct:.2}")),
    );
}

/// Known on Linux only.
fn peak_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
}
