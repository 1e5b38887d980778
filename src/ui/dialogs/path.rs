//! Asks for a path: in the system's dialog, or by typing where there is none.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::{self, Key, Ui};

use super::{file_types, layout};
use crate::edit::{Job, Poll};
use crate::files::Format;
use crate::session::{Command, Purpose, name_of};
use crate::ui::context::PanelContext;
use crate::ui::widgets::{self, icons, theme};

/// On Linux, a missing file dialog looks like Cancel. A dialog that closes sooner than this is taken to be missing.
const TOO_QUICK: Duration = Duration::from_millis(600);
const LISTED: usize = 2000;

/// What the system's file dialog came back with.
enum SystemAnswer {
    Path(PathBuf),
    Cancelled,
    /// The system has no file dialog.
    Unavailable,
}

pub struct PathDialog {
    typed: TypedPath,
    /// The system's dialog, while that is open.
    system: Option<Job<SystemAnswer>>,
}

impl PathDialog {
    pub fn new(cx: &PanelContext, purpose: Purpose) -> Self {
        let hog = cx.session.mission.as_ref().filter(|_| purpose == Purpose::Publish).map(|it| it.open.recipe.hog());
        let near = hog
            .as_ref()
            .or(cx.session.file.path.as_ref())
            .or(cx.view.settings.recent.first())
            .and_then(|path| path.parent());
        let folder = near.map(Path::to_owned).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let stem = hog
            .as_deref()
            .unwrap_or(Path::new(&cx.session.file.name))
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let name = if file_types::reads(purpose) {
            String::new()
        } else {
            format!("{stem}.{}", file_types::extensions(purpose)[0])
        };
        let typed = TypedPath::new(purpose, &folder.join(&name));
        let uses_system = cx.session.setup.system_dialogs && !cx.view.settings.type_paths;
        let system = uses_system.then(|| Job::start(&cx.session.waker, move |_| ask_system(purpose, &folder, &name)));
        Self { typed, system }
    }

    pub fn show(&mut self, cx: &mut PanelContext, ui: &mut Ui) {
        let purpose = self.typed.purpose;
        let Some(job) = &self.system else {
            match self.typed.show(ui) {
                Some(Some(path)) => cx.send(Command::UsePath(purpose, path)),
                Some(None) => cx.send(Command::Dismiss),
                None => {}
            }
            return;
        };
        layout::title(ui, "Waiting for the file dialog");
        if layout::buttons(ui, &["Cancel"]).is_some() {
            cx.send(Command::Dismiss);
        }
        match job.poll() {
            Poll::Running => return,
            Poll::Done(SystemAnswer::Path(chosen)) => {
                let path = file_types::complete(purpose, &chosen);
                // The system asked about replacing the name as typed, and not about one with an extension added.
                if path != chosen && path.exists() {
                    self.typed = TypedPath::new(purpose, &path);
                } else {
                    cx.send(Command::UsePath(purpose, path));
                }
            }
            Poll::Done(SystemAnswer::Cancelled) => cx.send(Command::Dismiss),
            Poll::Done(SystemAnswer::Unavailable) | Poll::Failed => {}
        }
        self.system = None;
        ui.ctx().request_repaint();
    }
}

/// Opens the system's file dialog, and waits for it to close.
fn ask_system(purpose: Purpose, folder: &Path, name: &str) -> SystemAnswer {
    let mut dialog = rfd::AsyncFileDialog::new().set_title(file_types::verb(purpose)).set_directory(folder);
    let extensions = file_types::extensions(purpose);
    if !file_types::reads(purpose) {
        dialog = extensions.iter().fold(dialog.set_file_name(name), |all, it| all.add_filter(it.to_uppercase(), &[it]));
    } else if !extensions.is_empty() {
        let both_cases: Vec<String> = extensions.iter().flat_map(|it| [it.to_string(), it.to_uppercase()]).collect();
        dialog = dialog.add_filter("Files that Matcen reads", &both_cases);
    }
    let asked = Instant::now();
    let file = if purpose == Purpose::Game {
        pollster::block_on(dialog.pick_folder())
    } else if file_types::reads(purpose) {
        pollster::block_on(dialog.pick_file())
    } else {
        pollster::block_on(dialog.save_file())
    };
    match file {
        Some(file) => SystemAnswer::Path(file.path().to_owned()),
        None if asked.elapsed() > TOO_QUICK => SystemAnswer::Cancelled,
        None => SystemAnswer::Unavailable,
    }
}

/// A path being typed, with the folder that it is in.
#[derive(Debug)]
struct TypedPath {
    purpose: Purpose,
    text: String,
    /// A folder, and its entries with whether each is a folder.
    listing: Option<(PathBuf, Vec<(bool, PathBuf)>)>,
    is_new: bool,
    /// The existing file that the user has been warned about. Confirming the same path again replaces it.
    replacing: Option<PathBuf>,
}

impl TypedPath {
    fn new(purpose: Purpose, path: &Path) -> Self {
        Self { purpose, text: path.display().to_string(), listing: None, is_new: true, replacing: None }
    }

    /// The typed path, without the quotes or the `~` that it may have if it was pasted from a file manager or a shell.
    fn path(&self) -> PathBuf {
        let path = Path::new(self.text.trim().trim_matches('"'));
        path.strip_prefix("~").ok().zip(std::env::home_dir()).map_or(path.into(), |(rest, home)| home.join(rest))
    }

    /// Returns None while it stays open, and then the path unless it was cancelled.
    fn show(&mut self, ui: &mut Ui) -> Option<Option<PathBuf>> {
        layout::title(
            ui,
            if self.purpose == Purpose::Game { "The game's folder" } else { file_types::verb(self.purpose) },
        );
        let was_double_clicked = self.browse(ui);
        let mut output = egui::TextEdit::singleline(&mut self.text).margin(6).desired_width(f32::INFINITY).show(ui);
        let field = output.response.response.clone().accessible_name("Path");
        let was_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut self.is_new) || was_entered {
            field.request_focus();
            // The name that is offered for a new file is selected, so that typing replaces it.
            let offered = self
                .text
                .chars()
                .rev()
                .take_while(|&it| !file_types::reads(self.purpose) && !std::path::is_separator(it));
            let [start, end] =
                [offered.count(), 0].map(|back| egui::text::CCursor::new(self.text.chars().count() - back));
            output.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(start, end)));
            output.state.store(ui.ctx(), field.id);
        }
        let path = file_types::complete(self.purpose, &self.path());
        let is_replacing = self.replacing.as_ref() == Some(&path);
        let is_merged = matches!(Format::of(&path), Ok(Format::Hxm | Format::VHam));
        if is_replacing && is_merged {
            let text = format!("{} exists. Merge the robot into it? Its other robots stay.", name_of(&path));
            ui.colored_label(theme::WARNING, text);
        } else if self.purpose == Purpose::Rebirth {
            ui.weak("Type the path of d2x-rebirth or d1x-rebirth, or pick it above.");
        } else if self.purpose == Purpose::Blender {
            ui.weak("Type the path of Blender's program, or pick it above.");
        } else if is_replacing {
            ui.colored_label(theme::WARNING, format!("{} exists. Replace it?", name_of(&path)));
        } else {
            ui.weak(format!("Type a path, or pick one above: .{}", file_types::extensions(self.purpose).join(", .")));
        }
        let overwrite = if is_merged { "Merge" } else { "Replace" };
        match layout::buttons(ui, &[if is_replacing { overwrite } else { file_types::verb(self.purpose) }, "Cancel"]) {
            Some(1) => return Some(None),
            None if !was_entered && !was_double_clicked => return None,
            _ if self.text.trim().is_empty() || self.path().is_dir() && self.purpose != Purpose::Game => return None,
            _ => {}
        }
        if !file_types::reads(self.purpose) && !is_replacing && path.exists() {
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
                    let label = if Some(path.as_path()) == folder.parent() { "..".into() } else { name_of(path) };
                    let response = widgets::list_row(
                        ui,
                        Some(if *is_folder { icons::FOLDER } else { icons::FILE }),
                        &label,
                        "",
                        *path == typed,
                    );
                    if response.clicked() {
                        let kept = if file_types::reads(self.purpose) { Path::new("") } else { name };
                        self.text = if *is_folder { path.join(kept) } else { path.clone() }.display().to_string();
                        self.is_new = true;
                        is_chosen = !is_folder && response.double_clicked();
                    }
                }
            });
        });
        is_chosen
    }
}

fn list(folder: &Path, purpose: Purpose) -> Vec<(bool, PathBuf)> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let entries = paths.filter(|path| !name_of(path).starts_with('.')).map(|path| (path.is_dir(), path));
    let mut entries: Vec<_> =
        entries.filter(|(is_folder, path)| *is_folder || file_types::takes(purpose, path)).take(LISTED).collect();
    entries.sort_by_cached_key(|(is_folder, path)| (!is_folder, name_of(path).to_lowercase()));
    folder.parent().map(|parent| (true, parent.to_owned())).into_iter().chain(entries).collect()
}
