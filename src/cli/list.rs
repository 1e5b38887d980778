//! `matcen list`.

use std::path::PathBuf;

use super::args::GameArgs;
use super::output::{self, say};
use super::verdict::Verdict;
use crate::game::{BitmapInfo, ModelInfo, RobotInfo};
use crate::model::{Difficulty, names};
use crate::open;
use crate::report::{counted, listed};

#[derive(clap::Args)]
pub(super) struct List {
    /// A HOG or its MN2 or MSN, a HAM, V-HAM, HXM, HX1, PIG, POG or PG1
    file: PathBuf,
    /// List this file inside a HOG
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// The difficulty of the balance sheet
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    difficulty: Difficulty,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
}

impl List {
    pub fn run(self) -> anyhow::Result<Verdict> {
        let contents = open::list_at(&self.file, self.entry.as_deref(), &*self.game.load()?, self.difficulty)?;
        if self.json {
            output::json(&contents)?;
            return Ok(Verdict::Success);
        }
        let open::Contents { format, files, robots, models, bitmaps, levels: _, cast, balance, unreadable } = &contents;
        let counts =
            [(files.len(), "file"), (robots.len(), "robot"), (models.len(), "model"), (bitmaps.len(), "bitmap")];
        let counts = listed(counts.into_iter().filter(|count| count.0 > 0).map(|(count, noun)| counted(count, noun)));
        say!("{}: {format}{}{counts}", self.file.display(), if counts.is_empty() { "" } else { " with " });
        unreadable.iter().for_each(|reason| say!("warning: it cannot be read {reason}."));
        table("File             Bytes", files, |file| format!("{:13}{:9}", file.name, file.bytes));
        let appearances = cast.iter().flat_map(|member| member.levels.iter().enumerate().map(move |it| (member, it)));
        table(
            "Cast                          Level         How",
            &Vec::from_iter(appearances),
            |(member, (row, it))| {
                let robot = if *row == 0 {
                    member.name.map_or(member.robot.to_string(), |_| names::ROBOTS.label(member.robot))
                } else {
                    String::new()
                };
                format!("{robot:30}{:14}{}", it.level, it.entrances)
            },
        );
        output::balance_sheet(balance, self.difficulty);
        table("Robot  Model  Radius  Guns  Joints", robots, robot_line);
        table("Model  Submodels   Bytes  Radius  First texture  Textures", models, model_line);
        table("Bitmap  Name          Size", bitmaps, bitmap_line);
        Ok(Verdict::Success)
    }
}

fn table<T>(heading: &str, rows: &[T], line: impl Fn(&T) -> String) {
    if !rows.is_empty() {
        say!("");
        say!("{heading}");
        rows.iter().for_each(|row| say!("{}", line(row).trim_end()));
    }
}

fn robot_line(info: &RobotInfo) -> String {
    let RobotInfo { robot, model, guns, joints, .. } = info;
    let radius = info.radius.map_or(String::new(), |radius| format!("{radius:.2}"));
    let traits: Vec<&str> = info.name.into_iter().chain(info.role).chain(info.shoots.then_some("shoots")).collect();
    format!("{robot:5}{model:7}{radius:>8}{guns:6}{joints:8}  {}", traits.join(", "))
}

fn model_line(info: &ModelInfo) -> String {
    let ModelInfo { model, submodels, bytes, radius, first_texture, .. } = info;
    let textures: Vec<&str> = info.textures.iter().map(|name| if name.is_empty() { "?" } else { name }).collect();
    let users = info.file.iter().cloned().chain(info.robots.iter().map(|robot| format!("robot {robot}")));
    let users = Some(users.collect::<Vec<_>>().join(", ")).filter(|users| !users.is_empty());
    let users = users.map_or(String::new(), |users| format!("({users})"));
    format!("{model:5}{submodels:11}{bytes:8}{radius:8.2}{first_texture:15}  {} {users}", textures.join(" "))
}

fn bitmap_line(info: &BitmapInfo) -> String {
    let BitmapInfo { number, name, width, height, unlit } = info;
    format!("{number:6}  {name:12}  {width}x{height}{}", if *unlit { ", unlit" } else { "" })
}
