//! Cards with pictures of the robots and models of a game or a file.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{self, Align2, FontId, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use super::{icons, theme};
use crate::game::{Game, Preview, RobotInfo, Shown};
use crate::geometry::Camera;
use crate::model::{Replaced, Robot, names};
use crate::open::{Archive, Pick};
use crate::report::counted;
use crate::session::pick_of;
use crate::ui::graphics::{DrawnPicture, Graphics};

const PICTURE: Vec2 = vec2(128.0, 100.0);
const CARD: Vec2 = vec2(PICTURE.x, PICTURE.y + 40.0);
const GAP: f32 = 8.0;
/// Drawing more pictures than this in one frame would make the frame late.
const DRAWN_EACH_FRAME: usize = 3;
/// Beyond this many pictures, those that are scrolled out of view are dropped.
const KEPT: usize = 96;

/// One robot or model to choose.
#[derive(Clone, Debug)]
pub struct Card {
    pub pick: Pick,
    pub title: String,
    /// The text on the card, if that differs from its title.
    pub name: Option<String>,
    pub remark: String,
    /// Whether its remark stands out.
    pub is_marked: bool,
    /// Its tooltip.
    pub details: String,
    /// A few words on why this may be a bad choice. They also dim the picture.
    pub caution: Option<&'static str>,
    /// A few words on what it has lost, or on what may go wrong with it.
    pub harm: Option<String>,
}

impl Card {
    /// A card with only a title.
    pub fn new(pick: Pick, title: String) -> Self {
        Self {
            pick,
            title,
            name: None,
            remark: String::new(),
            is_marked: false,
            details: String::new(),
            caution: None,
            harm: None,
        }
    }

    /// The card of one of a game's robots or other models.
    pub fn of(replaced: Replaced, game: &Game) -> Self {
        let pick = pick_of(replaced, game);
        match replaced {
            Replaced::Robot(robot) => Self::named_robot(robot),
            Replaced::Weapon(number) => {
                Self { name: Some(game.weapon_label(number)), ..Self::new(pick, format!("Weapon {number}")) }
            }
            _ => Self::new(pick, replaced.title()),
        }
    }

    fn named_robot(robot: usize) -> Self {
        let name = (robot < names::STOCK_ROBOTS).then(|| names::ROBOTS.label(robot));
        Self { name, ..Self::new(Pick { robot: Some(robot), ..Pick::default() }, format!("Robot {robot}")) }
    }

    pub fn of_robot(info: &RobotInfo) -> Self {
        let arms = if info.shoots { counted(info.guns, "gun") } else { "no shots".into() };
        let remarks = [info.role.map(String::from), Some(arms), (info.joints > 0).then(|| "moves".into())];
        let radius = info.radius.unwrap_or_default();
        let joints = counted(info.joints, "joint slot");
        Self {
            remark: remarks.into_iter().flatten().collect::<Vec<_>>().join(", "),
            details: format!("Model {}, radius {radius:.2}, {joints}", info.model),
            ..Self::named_robot(info.robot)
        }
    }
}

/// A grid of cards. It draws each picture when that is first scrolled into view.
pub struct Gallery {
    archive: Arc<Archive>,
    /// The picture of each card, or None for a model that cannot be read.
    pictures: HashMap<Pick, Option<DrawnPicture>>,
    /// Robots that are drawn on some cards in place of the archive's own.
    replacements: HashMap<Pick, (Robot, Vec<Shown>)>,
    /// The card that the pointer was last over.
    pub hovered: Option<Pick>,
}

impl Gallery {
    pub fn new(archive: Arc<Archive>) -> Self {
        Self { archive, pictures: HashMap::new(), replacements: HashMap::new(), hovered: None }
    }

    /// Shows these robots on some cards, and the archive's own on all others.
    pub fn set_replacements(&mut self, robots: Vec<(Pick, Robot, Vec<Shown>)>) {
        let new: HashMap<_, _> = robots.into_iter().map(|(pick, robot, pictures)| (pick, (robot, pictures))).collect();
        self.pictures.retain(|pick, _| new.get(pick) == self.replacements.get(pick));
        self.replacements = new;
    }

    fn columns(ui: &Ui) -> usize {
        ((ui.available_width() / (CARD.x + GAP)) as usize).max(1)
    }

    /// The height in which so many cards need no scrolling.
    pub fn height(ui: &Ui, cards: usize) -> f32 {
        cards.div_ceil(Self::columns(ui)) as f32 * (CARD.y + GAP)
    }

    /// Shows cards in a grid that scrolls and is `height` tall. Returns the one that was clicked.
    pub fn show<'a>(
        &mut self,
        ui: &mut Ui,
        graphics: &Graphics,
        cards: &'a [Card],
        selected: Option<&Pick>,
        height: f32,
    ) -> Option<&'a Card> {
        let columns = Self::columns(ui);
        let mut clicked = None;
        self.hovered = None;
        let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(GAP);
            area.show_rows(ui, CARD.y, cards.len().div_ceil(columns), |ui, rows| {
                let shown = &cards[(rows.start * columns).min(cards.len())..(rows.end * columns).min(cards.len())];
                self.draw(ui, graphics, shown);
                for row in shown.chunks(columns) {
                    let mut is_clicked =
                        |ui: &mut Ui, it: &Card| self.card(ui, it, selected == Some(&it.pick)).clicked();
                    clicked = ui.horizontal(|ui| row.iter().filter(|it| is_clicked(ui, it)).last()).inner.or(clicked);
                }
            });
        });
        clicked
    }

    fn draw(&mut self, ui: &Ui, graphics: &Graphics, shown: &[Card]) {
        if self.pictures.len() > KEPT {
            self.pictures.retain(|pick, _| shown.iter().any(|card| card.pick == *pick));
        }
        let size = [PICTURE.x, PICTURE.y].map(|side| (side * ui.pixels_per_point()) as u32);
        let missing: Vec<_> = shown.iter().filter(|card| !self.pictures.contains_key(&card.pick)).collect();
        for card in missing.into_iter().take(DRAWN_EACH_FRAME) {
            let own =
                || self.archive.open(&card.pick).ok().map(|it| (it.game.show(&it.robot, Preview::Modelled), it.robot));
            let shown =
                self.replacements.get(&card.pick).cloned().or_else(|| own().map(|(pictures, robot)| (robot, pictures)));
            let picture = shown.map(|(robot, pictures)| graphics.thumbnail(&robot, &pictures, size));
            self.pictures.insert(card.pick.clone(), picture);
            ui.ctx().request_repaint();
        }
    }

    fn card(&mut self, ui: &mut Ui, card: &Card, is_selected: bool) -> Response {
        let (rect, response) = ui.allocate_exact_size(CARD, Sense::click());
        if response.contains_pointer() {
            self.hovered = Some(card.pick.clone());
        }
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &card.title));
        let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + PICTURE.y);
        let fill = if response.hovered() { theme::HOVER } else { theme::CARD };
        ui.painter().rect_filled(rect, 6.0, if is_selected { theme::ACCENT } else { fill });
        match self.pictures.get(&card.pick) {
            Some(Some(canvas)) => {
                egui::Image::new((canvas.id(), PICTURE)).corner_radius(5).paint_at(ui, picture.shrink(2.0))
            }
            Some(None) => icons::WARNING.paint(ui.painter(), picture.center(), 24.0, theme::WARNING),
            None => {}
        }
        if card.pick.robot.is_some() {
            mark_front(ui, picture);
        }
        if card.caution.is_some() {
            ui.painter().rect_filled(picture.shrink(2.0), 5.0, theme::PANEL.gamma_multiply(0.55));
        }
        if let Some(caution) = card.caution.or(card.harm.as_deref()) {
            let corner = picture.right_top() + vec2(-8.0, 6.0);
            let font = FontId::proportional(11.5);
            ui.painter().text(corner, Align2::RIGHT_TOP, caution, font, theme::WARNING);
        }
        let weak = if is_selected { theme::TEXT } else { theme::WEAK };
        let title = card.name.as_ref().unwrap_or(&card.title);
        let weak = if card.is_marked { theme::SELECTED } else { weak };
        for (text, y, size, colour) in [(title, 3.0, 13.5, theme::TEXT), (&card.remark, 20.0, 11.5, weak)] {
            let mut line = LayoutJob::simple_singleline(text.clone(), FontId::proportional(size), colour);
            line.wrap = TextWrapping::truncate_at_width(caption.width() - 10.0);
            ui.painter().galley(caption.min + vec2(8.0, y), ui.painter().layout_job(line), colour);
        }
        response.on_hover_text(&card.details)
    }
}

/// Draws an arrow in a corner of a picture, which points the way that the robot flies and shoots.
fn mark_front(ui: &Ui, picture: egui::Rect) {
    const LENGTH: f32 = 20.0;
    let camera = Camera::default();
    let direction = vec2(camera.right().z as f32, -camera.up().z as f32).normalized();
    let corner = if direction.x < 0.0 { picture.left_bottom() } else { picture.right_bottom() };
    let tip = corner + vec2(-7.0 * direction.x.signum(), -7.0);
    ui.painter().arrow(tip - direction * LENGTH, direction * LENGTH, (1.5, theme::WEAK));
}
