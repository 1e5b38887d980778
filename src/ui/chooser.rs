//! Asks for a path: in the system's dialog, or by typing where there is none.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::{self, Key, Ui};

use super::app::App;
use super::dialogs::{self, Dialog};
use super::{icons, theme, widgets};
use crate::files::Format;
use crate::format::disk::has_extension;
use crate::format::project;
use crate::model::MaterialId;
use crate::session;

/// A dialog that closes sooner than this was never seen: on Linux, having none looks like Cancel.
const TOO_QUICK: Duration = Duration::from_millis(600);
const LISTED: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    Export,
    /// The game's folder.
    Game,
    /// A mod to lay over the game.
    Mission,
    /// A mission for the mission view.
    OpenMission,
    /// A model for a member of its cast.
    Member,
    Wreck,
    Hxm,
    Hx1,
    VHam,
    /// The program that plays the game.
    Rebirth,
    /// For a material, or for a new one.
    Image(Option<MaterialId>),
    /// An image to model from.
    Reference,
}

impl Purpose {
    fn verb(self) -> &'static str {
        match self {
            Self::Open | Self::OpenMission => "Open",
            Self::Member | Self::Wreck => "Use this model",
            Self::Save => "Save",
            Self::Export => "Export",
            Self::Hxm | Self::Hx1 | Self::VHam => "Write",
            Self::Rebirth => "Use this program",
            Self::Image(_) | Self::Reference => "Use this image",
            Self::Game => "Use this folder",
            Self::Mission => "Use this mission",
        }
    }

    /// What a file or folder that is dropped on the window is for.
    pub fn of_dropped(path: &Path) -> Self {
        if path.is_dir() {
            Self::Game
        } else {
            Some(Self::Image(None)).filter(|it| it.takes(path)).unwrap_or(Self::Open)
        }
    }

    /// Whether the path must exist already.
    fn reads(self) -> bool {
        !matches!(self, Self::Save | Self::Export | Self::Hxm | Self::Hx1 | Self::VHam)
    }

    /// The first is added to a name that has none.
    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => &[
                project::EXTENSION,
                "glb",
                "gltf",
                "pol",
                "pof",
                "hog",
                "hxm",
                "hx1",
                "ham",
                "vham",
                "pig",
                "mn2",
                "msn",
                "toml",
            ],
            Self::OpenMission => &["mn2", "msn", "hog", "toml"],
            Self::Member | Self::Wreck => &[project::EXTENSION, "glb", "gltf", "pol", "pof"],
            Self::Image(_) | Self::Reference => &["png", "jpg", "jpeg", "webp"],
            Self::Game => &["ham", "hog", "pig"],
            Self::Mission => &["hog", "hxm", "hx1", "ham", "vham", "pog", "pg1"],
            Self::Save => &[project::EXTENSION],
            Self::Export => &["pol", "pof", "glb", "hxm", "hx1", "ham"],
            Self::Hx1 => &["hx1"],
            Self::Hxm => &["hxm"],
            Self::VHam => &["ham", "vham"],
            Self::Rebirth => &[],
        }
    }

    pub fn takes(self, path: &Path) -> bool {
        self == Self::Rebirth || self.extensions().iter().any(|extension| has_extension(path, extension))
    }

    /// `path`, with the usual extension if it lacks one that will do.
    fn complete(self, path: &Path) -> PathBuf {
        let is_mission = Self::OpenMission.takes(path) && matches!(self, Self::Hxm | Self::Hx1 | Self::VHam);
        let is_whole =
            self.reads() || self.takes(path) || is_mission || self == Self::Export && path.extension().is_some();
        if is_whole { path.into() } else { path.with_added_extension(self.extensions()[0]) }
    }
}

impl App {
    /// Asks for a path, and then uses it.
    pub(super) fn choose(&mut self, purpose: Purpose) {
        self.editor.cancel();
        let near = self.session.file.path.as_ref().or(self.settings.recent.first()).and_then(|path| path.parent());
        let folder = near.map(Path::to_owned).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let stem = Path::new(&self.session.file.name).file_stem().unwrap_or_default().to_string_lossy();
        let name = if purpose.reads() { String::new() } else { format!("{stem}.{}", purpose.extensions()[0]) };
        let typed = Chooser::new(purpose, &folder.join(&name));
        if !self.setup.system_dialogs || self.settings.type_paths {
            self.dialog = Some(Dialog::Path(typed));
            return;
        }
        let mut dialog = rfd::AsyncFileDialog::new().set_title(purpose.verb()).set_directory(folder);
        if purpose.reads() {
            let both_cases: Vec<String> =
                purpose.extensions().iter().flat_map(|it| [it.to_string(), it.to_uppercase()]).collect();
            if !both_cases.is_empty() {
                dialog = dialog.add_filter("Files that Matcen reads", &both_cases);
            }
        } else {
            dialog = purpose
                .extensions()
                .iter()
                .fold(dialog.set_file_name(name), |all, it| all.add_filter(it.to_uppercase(), &[it]));
        }
        self.in_background("Waiting for the file dialog", move |_| {
            let asked = Instant::now();
            let file = if purpose == Purpose::Game {
                pollster::block_on(dialog.pick_folder())
            } else if purpose.reads() {
                pollster::block_on(dialog.pick_file())
            } else {
                pollster::block_on(dialog.save_file())
            };
            let path = file.map(|file| file.path().to_owned());
            let was_seen = asked.elapsed() > TOO_QUICK;
            move |app: &mut App| match path {
                // The system asked about replacing the name as typed, and not about one with an extension added.
                Some(path) if purpose.complete(&path) != path && purpose.complete(&path).exists() => {
                    app.dialog = Some(Dialog::Path(Chooser::new(purpose, &purpose.complete(&path))));
                }
                Some(path) => app.use_path(purpose, purpose.complete(&path)),
                None if was_seen => app.tasks.after_saving = None,
                None => app.dialog = Some(Dialog::Path(typed)),
            }
        });
    }
}

/// A path being typed, with the folder that it is in.
#[derive(Debug)]
pub struct Chooser {
    pub purpose: Purpose,
    text: String,
    /// A folder, and its entries with whether each is a folder.
    listing: Option<(PathBuf, Vec<(bool, PathBuf)>)>,
    is_new: bool,
    /// The user has been told that this file exists.
    replacing: Option<PathBuf>,
}

impl Chooser {
    fn new(purpose: Purpose, path: &Path) -> Self {
        Self { purpose, text: path.display().to_string(), listing: None, is_new: true, replacing: None }
    }

    /// As typed, or as pasted from a file manager or a shell.
    fn path(&self) -> PathBuf {
        let path = Path::new(self.text.trim().trim_matches('"'));
        path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.into(), |(rest, home)| home.join(rest))
    }

    /// Returns None while it stays open, and then the path unless it was cancelled.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Option<PathBuf>> {
        dialogs::title(ui, if self.purpose == Purpose::Game { "The game's folder" } else { self.purpose.verb() });
        let was_double_clicked = self.browse(ui);
        let mut output = egui::TextEdit::singleline(&mut self.text).margin(6).desired_width(f32::INFINITY).show(ui);
        let field = output.response.response.clone().accessible_name("Path");
        let was_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut self.is_new) || was_entered {
            field.request_focus();
            // The name that is offered for a new file is selected, so that typing replaces it.
            let offered =
                self.text.chars().rev().take_while(|&it| !self.purpose.reads() && !std::path::is_separator(it));
            let [start, end] =
                [offered.count(), 0].map(|back| egui::text::CCursor::new(self.text.chars().count() - back));
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
            output.state.store(ui.ctx(), field.id);
        }
        let path = self.purpose.complete(&self.path());
        let is_replacing = self.replacing.as_ref() == Some(&path);
        let is_merged = matches!(Format::of(&path), Ok(Format::Hxm | Format::VHam));
        if is_replacing && is_merged {
            let text = format!("{} exists. Merge the robot into it? Its other robots stay.", session::name_of(&path));
            ui.colored_label(theme::WARNING, text);
        } else if self.purpose == Purpose::Rebirth {
            ui.weak("Type the path of d2x-rebirth or d1x-rebirth, or pick it above.");
        } else if is_replacing {
            ui.colored_label(theme::WARNING, format!("{} exists. Replace it?", session::name_of(&path)));
        } else {
            ui.weak(format!("Type a path, or pick one above: .{}", self.purpose.extensions().join(", .")));
        }
        let overwrite = if is_merged { "Merge" } else { "Replace" };
        match dialogs::buttons(ui, &[if is_replacing { overwrite } else { self.purpose.verb() }, "Cancel"]) {
            Some(1) => return Some(None),
            None if !was_entered && !was_double_clicked => return None,
            _ if self.text.trim().is_empty() || self.path().is_dir() && self.purpose != Purpose::Game => return None,
            _ => {}
        }
        if !self.purpose.reads() && !is_replacing && path.exists() {
            self.replacing = Some(path);
            return None;
        }
        Some(Some(path))
    }

    /// Lists the folder. Returns whether a file was double-clicked.
    fn browse(&mut self, ui: &mut Ui) -> bool {
        let typed = self.path();
        let folder = if typed.is_dir() { &typed } else { typed.parent().unwrap_or(&typed) }.to_owned();
        let name = typed.strip_prefix(&folder).unwrap_or(Path::new(""));
        self.listing.take_if(|listing| listing.0 != folder);
        let entries = &self.listing.get_or_insert_with(|| (folder.clone(), list(&folder, self.purpose))).1;
        let mut is_chosen = false;
        theme::frame(theme::BAR, 4, 4).corner_radius(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = egui::ScrollArea::vertical().max_height(220.0).min_scrolled_height(220.0).auto_shrink(false);
            area.show_rows(ui, 22.0, entries.len(), |ui, shown| {
                for (is_folder, path) in &entries[shown] {
                    let label =
                        if Some(path.as_path()) == folder.parent() { "..".into() } else { session::name_of(path) };
                    let response = widgets::list_row(
                        ui,
                        Some(if *is_folder { icons::FOLDER } else { icons::FILE }),
                        &label,
                        "",
                        *path == typed,
                    );
                    if response.clicked() {
                        let kept = if self.purpose.reads() { Path::new("") } else { name };
                        self.text = if *is_folder { path.join(kept) } else { path.clone() }.display().to_string();
                        (self.is_new, is_chosen) = (true, !is_folder && response.double_clicked());
                    }
                }
            });
        });
        is_chosen
    }
}

fn list(folder: &Path, purpose: Purpose) -> Vec<(bool, PathBuf)> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let entries = paths.filter(|path| !session::name_of(path).starts_with('.')).map(|path| (path.is_dir(), path));
    let mut entries: Vec<_> =
        entries.filter(|(is_folder, path)| *is_folder || purpose.takes(path)).take(LISTED).collect();
    entries.sort_by_cached_key(|(is_folder, path)| (!is_folder, session::name_of(path).to_lowercase()));
    folder.parent().map(|parent| (true, parent.to_owned())).into_iter().chain(entries).collect()
}
