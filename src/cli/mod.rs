//! The command line.

mod advice;
mod args;
mod build;
mod check;
#[cfg(windows)]
mod console;
mod convert;
mod info;
mod list;
mod output;
mod play;
mod progress;
mod publish;
mod render;
mod verdict;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

pub use self::advice::Wording;
use self::verdict::Verdict;
use crate::game::Game;
use crate::storage::exit_after_writes;
use crate::ui::{self, Setup};

const EXIT_STATUS: &str = "\
Exit status:
  0  success, with or without warnings
  1  the model breaks a rule of the engine, or has a warning under --strict
  2  the input or the arguments cannot be used
With 1 or 2, nothing is written.";

/// Turns meshes into robots that Descent draws correctly. With no command, opens the editor.
#[derive(Parser)]
#[command(name = "matcen", version, args_conflicts_with_subcommands = true, after_help = EXIT_STATUS)]
struct Cli {
    /// A file to open in the editor
    file: Option<PathBuf>,
    /// The game's folder, for its bitmaps and robots
    #[arg(long, value_name = "DIR")]
    game: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a robot as POL, POF, HXM, V-HAM, .glb or .matcen
    #[command(after_help = EXIT_STATUS)]
    Convert(convert::Convert),
    /// Show a robot's tree, counts, budgets and texture list
    Info(info::Info),
    /// Check a robot's shape, the engine's limits and the draw order
    #[command(after_help = EXIT_STATUS)]
    Check(check::Check),
    /// Draw a robot into a PNG, as modelled or as the game paints it
    Render(render::Render),
    /// Show what a HOG, HAM, V-HAM, HXM, PIG or POG holds
    List(list::List),
    /// Put the robots of a recipe into each level of a mission
    Build(build::Build),
    /// Write a mission's zip for players, with every robot at full detail
    #[command(after_help = EXIT_STATUS)]
    Publish(publish::Publish),
    /// Try a robot in DXX-Rebirth, in a one-room mission; or a recipe's mission, as it would be published
    Play(play::Play),
    /// Print a script that completes Matcen's commands in a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// The exit status for an input or arguments that cannot be used.
const UNUSABLE: u8 = 2;
/// The exit status that shells give a program which Ctrl+C has ended.
const INTERRUPTED: i32 = 130;

/// Runs the command that the process was started with.
pub fn run() -> ExitCode {
    let cli = Cli::try_parse_from(args::with_fit_spelt_out(std::env::args_os()))
        .unwrap_or_else(|error| misspelt_command(&error).unwrap_or(error).exit());
    let wording = if matches!(cli.command, Some(Command::Build(_) | Command::Publish(_))) {
        Wording::Recipe
    } else {
        Wording::Options
    };
    // Without the handler, Ctrl+C still ends Matcen, and the next command clears up after an interrupted write.
    _ = ctrlc::set_handler(|| exit_after_writes(INTERRUPTED));
    let outcome = match cli.command {
        None => window(cli.file, cli.game),
        Some(Command::Convert(command)) => command.run(),
        Some(Command::Info(command)) => command.run(),
        Some(Command::Check(command)) => command.run(),
        Some(Command::Render(command)) => command.run(),
        Some(Command::List(command)) => command.run(),
        Some(Command::Build(command)) => command.run(),
        Some(Command::Publish(command)) => command.run(),
        Some(Command::Play(command)) => command.run(),
        Some(Command::Completions { shell }) => completions(shell),
    };
    ExitCode::from(outcome.map_or_else(
        |error| {
            output::failure(&error, wording);
            UNUSABLE
        },
        |verdict| verdict as u8,
    ))
}

/// Clap takes a misspelt command for a file to open, and reports the next word as the fault. This finds the real one.
fn misspelt_command(error: &clap::Error) -> Option<clap::Error> {
    let is_word = std::env::args_os().nth(1)?.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic);
    let commands = Command::augment_subcommands(clap::Command::new("matcen"));
    commands
        .try_get_matches()
        .err()
        .filter(|other| is_word && error.use_stderr() && other.kind() == ErrorKind::InvalidSubcommand)
}

fn window(file: Option<PathBuf>, game: Option<PathBuf>) -> anyhow::Result<Verdict> {
    let game = game.as_deref().map(Game::open).transpose()?.unwrap_or_default().into();
    #[cfg(windows)]
    console::close_if_ours();
    ui::run(Setup { file, game, ..Setup::for_user() })?;
    Ok(Verdict::Success)
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Verdict> {
    use clap_complete::Generator;
    let mut command = Cli::command().bin_name("matcen");
    command.build();
    shell.try_generate(&command, &mut std::io::stdout())?;
    Ok(Verdict::Success)
}
