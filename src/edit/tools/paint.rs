//! The paint mode: turns the pointer, on the model or on a texture, into strokes.

use glam::{DVec2, DVec3};

use super::{Flow, Guides, Input, Pointer, Tool, ToolContext};
use crate::edit::paint::{Brush, BrushKind, Canvas, Spot, Stroke};
use crate::edit::{Draft, Outcome, Revision, State};
use crate::geometry::polygon;
use crate::model::MaterialId;
use crate::report::counted;

/// A drag is followed at intervals of this many screen points on the model, and of this share of a texture.
const MODEL_STEP: f64 = 3.0;
const TEXTURE_STEP: f64 = 1.0 / 128.0;
const MOST_STEPS: f64 = 1000.0;
/// Two spots that are this many steps apart in the model lie on either side of a silhouette, and are not joined.
const JUMP_STEPS: f64 = 6.0;
const DECAL_TURN_DEGREES: f64 = 15.0;
const DECAL_GROWTH: f64 = 1.15;

/// What a canvas was made from: the committed state, the symmetry and the address of the game.
type CanvasInputs = (Revision, bool, usize);

/// A drag in progress.
#[derive(Debug)]
struct Gesture {
    stroke: Stroke,
    /// The texture that it began on, or None for the model.
    texture: Option<MaterialId>,
    start: DVec2,
    last: DVec2,
}

/// The tool stays in use until it is cancelled. Each stroke is one undo step.
#[derive(Debug, Default)]
pub struct Paint {
    /// The committed robot, ready to paint on.
    canvas: Option<(CanvasInputs, Canvas)>,
    gesture: Option<Gesture>,
    /// Where the pointer last was on the robot, and which way was up.
    pointed: Option<(Spot, DVec3)>,
    /// The outline of the brush, or of a decal that is too slow to show.
    ring: Vec<DVec3>,
    kind: BrushKind,
    /// How many own bitmaps the robot had before the latest stroke, and has with it.
    bitmaps: [usize; 2],
    coarsened: usize,
    /// Whether the next change of the robot is a fill or a decal that another thread is making.
    awaits_paint: bool,
}

fn inputs(context: &ToolContext) -> CanvasInputs {
    let document = &context.document;
    (document.committed_stamp(), document.rules.symmetry, std::ptr::from_ref(context.game).addr())
}

fn spot_at(canvas: &Canvas, place: DVec2, pointer: &Pointer, texture: Option<MaterialId>) -> Option<Spot> {
    match texture {
        Some(material) => canvas.spot_showing(material, place),
        None => canvas.spot_under(&pointer.view.ray(place)),
    }
}

impl Gesture {
    /// Paints from one place to another, in as many pieces as the surface under them has.
    fn draw(&mut self, from: DVec2, pointer: &Pointer) {
        let step = if self.texture.is_some() { TEXTURE_STEP } else { MODEL_STEP };
        let steps = (from.distance(pointer.place) / step).ceil().min(MOST_STEPS);
        let mut paths: Vec<Vec<Spot>> = vec![Vec::new()];
        for index in 0..=steps as u32 {
            let place = from.lerp(pointer.place, f64::from(index) / steps.max(1.0));
            let canvas = self.stroke.canvas();
            let spot = spot_at(canvas, place, pointer, self.texture);
            let is_joined = |last: &Spot, spot: Spot| match self.texture {
                Some(_) => last.normal == spot.normal,
                None => {
                    last.position.distance(spot.position) <= JUMP_STEPS * step * pointer.view.scale_at(last.position)
                }
            };
            let last = paths.last().and_then(|path| path.last());
            if last.is_some_and(|last| spot.is_none_or(|spot| !is_joined(last, spot))) {
                paths.push(Vec::new());
            }
            paths.last_mut().into_iter().for_each(|path| path.extend(spot));
        }
        paths.iter().for_each(|path| self.stroke.draw(path));
        self.last = pointer.place;
    }
}

impl Paint {
    fn canvas(&mut self, context: &ToolContext) -> Outcome<&Canvas> {
        let known = self.canvas.take().filter(|known| known.0 == inputs(context));
        let canvas = match known {
            Some((_, canvas)) => canvas,
            None => {
                let state = context.document.committed();
                self.pointed = None;
                let count = state.robot.own_image_count();
                self.bitmaps = [if std::mem::take(&mut self.awaits_paint) { self.bitmaps[1] } else { count }, count];
                Canvas::new(state, context.game, context.document.rules.symmetry)?
            }
        };
        Ok(&self.canvas.insert((inputs(context), canvas)).1)
    }

    fn new_stroke(&mut self, context: &ToolContext) -> Outcome<Stroke> {
        Ok(Stroke::new(self.canvas(context)?.clone(), context.brush.clone()))
    }

    fn show(&mut self, stroke: &Stroke, context: &mut ToolContext) {
        let committed = context.document.committed();
        let robot = if stroke.has_painted() { stroke.canvas().robot() } else { &committed.robot };
        self.bitmaps = [&committed.robot, robot].map(|robot| robot.own_image_count());
        self.coarsened = stroke.canvas().coarsened() - self.canvas.as_ref().map_or(0, |known| known.1.coarsened());
        let state = State { robot: robot.clone(), ..committed.clone() };
        context.document.show(state);
    }

    fn commit(&mut self, stroke: Stroke, context: &mut ToolContext) {
        self.show(&stroke, context);
        if !stroke.has_painted() {
            return context.document.cancel();
        }
        let is_reusable = stroke.canvas().empty_layers().is_empty();
        let canvas = is_reusable.then(|| stroke.canvas().clone());
        context.preview(|draft| stroke.finish(draft));
        context.document.commit(context.brush.kind.name());
        self.canvas = canvas.map(|canvas| (inputs(context), canvas));
    }

    fn press(&mut self, spot: Option<Spot>, pointer: &Pointer, context: &mut ToolContext) -> Outcome {
        let kind = context.brush.kind;
        if pointer.control || kind == BrushKind::Picker {
            if let Some(spot) = spot {
                (context.brush.colour, context.brush.glows) = self.canvas(context)?.colour_at(spot);
            }
            return Ok(());
        }
        if let Some(spot) = spot.filter(|_| context.texture.is_some() && !context.brush.paints_tile) {
            // The polygon is about to move to another bitmap, so the stroke would land elsewhere than it is aimed.
            let mut canvas = self.canvas(context)?.clone();
            if canvas.unshare(spot) {
                context.preview(|draft| {
                    canvas.finish(draft);
                    Ok(())
                });
                context.document.commit("Give own texels");
                return Err("That shared its texels, and now has its own. Draw again.".into());
            }
        }
        let mut stroke = self.new_stroke(context)?;
        let checked = spot.map_or(Ok(()), |spot| stroke.canvas().check(spot));
        match (kind, spot) {
            (BrushKind::Decal, _) => self.stamp(true, context)?,
            (BrushKind::Fill, None) => {}
            (BrushKind::Fill, Some(spot)) => {
                checked.clone()?;
                let fill = if pointer.shift { Stroke::fill_polygons } else { Stroke::fill };
                if stroke.canvas().is_slow_to_fill() {
                    self.paint_slowly(stroke, move |stroke| fill(stroke, spot), context);
                } else {
                    fill(&mut stroke, spot);
                    self.commit(stroke, context);
                }
            }
            _ => {
                let place = pointer.place;
                let mut gesture = Gesture { stroke, texture: context.texture, start: place, last: place };
                gesture.draw(place, pointer);
                self.show(&gesture.stroke, context);
                self.gesture = Some(gesture);
            }
        }
        checked
    }

    /// Shows the decal where the pointer last was on the robot, and makes that an undo step if it `is_final`.
    fn stamp(&mut self, is_final: bool, context: &mut ToolContext) -> Outcome {
        if context.brush.decal.is_none() {
            return if is_final {
                Err("Drop an image on the window first, or use Stamp a decal.".into())
            } else {
                Ok(())
            };
        }
        let mut stroke = self.new_stroke(context)?;
        let Some((spot, up)) = self.pointed else { return Ok(()) };
        if is_final {
            self.pointed = None;
        }
        match stroke.outline_of_slow_decal(spot, up) {
            Some(_) if is_final => self.paint_slowly(stroke, move |stroke| stroke.stamp(spot, up), context),
            Some(outline) => {
                context.document.cancel();
                self.ring = outline.into();
            }
            None => {
                stroke.stamp(spot, up);
                if is_final { self.commit(stroke, context) } else { self.show(&stroke, context) }
            }
        }
        Ok(())
    }

    /// Has another thread paint a whole stroke, as one undo step.
    fn paint_slowly(
        &mut self,
        mut stroke: Stroke,
        paint: impl FnOnce(&mut Stroke) + Send + 'static,
        context: &mut ToolContext,
    ) {
        let edit = move |draft: &mut Draft| {
            paint(&mut stroke);
            stroke.finish(draft)
        };
        context.deferred = Some((context.brush.kind.name(), Box::new(edit)));
        self.awaits_paint = true;
    }

    fn drag(&mut self, mut gesture: Gesture, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Outcome {
        if gesture.texture == context.texture && pointer.place != gesture.last {
            let mut from = gesture.last;
            if context.brush.kind == BrushKind::Line {
                gesture.stroke = self.new_stroke(context)?;
                from = gesture.start;
            }
            gesture.draw(from, pointer);
            self.show(&gesture.stroke, context);
        }
        match input {
            Input::Release => self.commit(gesture.stroke, context),
            _ => self.gesture = Some(gesture),
        }
        Ok(())
    }

    fn use_input(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Outcome {
        if let Input::Key(key) = input {
            change_brush(context.brush, key, pointer.shift);
        }
        let brush = context.brush.clone();
        if std::mem::replace(&mut self.kind, brush.kind) != brush.kind && self.gesture.is_none() {
            context.document.cancel();
        }
        let canvas = self.canvas(context)?;
        let is_pointing = matches!(input, Input::Move | Input::Press);
        let spot = spot_at(canvas, pointer.place, pointer, context.texture).filter(|_| is_pointing);
        let has_ring = !matches!(brush.kind, BrushKind::Fill | BrushKind::Picker | BrushKind::Decal);
        let radius = |spot: Spot| canvas.texel_length(spot, brush.paints_tile) * brush.size / 2.0;
        let ring = spot.filter(|_| has_ring).map(|spot| polygon::circle(spot.position, spot.normal, radius(spot), 24));
        self.ring = ring.unwrap_or_default();
        self.pointed = spot.map(|spot| (spot, pointer.view.camera.up())).or(self.pointed);
        match (self.gesture.take(), input) {
            (Some(gesture), _) => self.drag(gesture, input, pointer, context),
            (None, Input::Press) => self.press(spot, pointer, context),
            (None, _) if brush.kind == BrushKind::Decal => self.stamp(input == Input::Confirm, context),
            (None, _) => Ok(()),
        }
    }
}

fn change_brush(brush: &mut Brush, key: char, shift: bool) {
    let [smallest, largest] = Brush::SIZES;
    match (key, brush.kind) {
        ('[', BrushKind::Decal) => brush.decal_width /= DECAL_GROWTH,
        (']', BrushKind::Decal) => brush.decal_width *= DECAL_GROWTH,
        ('r', BrushKind::Decal) => {
            let turn = if shift { -DECAL_TURN_DEGREES } else { DECAL_TURN_DEGREES };
            brush.decal_degrees = (brush.decal_degrees + turn).rem_euclid(360.0);
        }
        ('[', _) => brush.size = (brush.size - 1.0).max(smallest),
        (']', _) => brush.size = (brush.size + 1.0).min(largest),
        ('g', _) => brush.glows ^= true,
        _ => brush.kind = BrushKind::ALL.iter().find(|it| it.2 == key).map_or(brush.kind, |it| it.0),
    }
}

impl Tool for Paint {
    fn feed(&mut self, input: Input, pointer: &Pointer, context: &mut ToolContext) -> Flow {
        if let Err(refusal) = self.use_input(input, pointer, context) {
            context.refusal = Some(refusal).filter(|_| input != Input::Move);
        }
        Flow::Continue
    }

    fn status(&self) -> String {
        if self.canvas.is_none() && self.bitmaps == [0; 2] {
            return "Paint".into();
        }
        let [before, after] = self.bitmaps;
        let mut status = format!("{}: {}", self.kind.name(), counted(after, "own bitmap"));
        if after > before {
            status += &format!(", {} of them new", after - before);
        }
        if self.coarsened > 0 {
            status += &format!(". {} larger than a bitmap lost detail", counted(self.coarsened, "polygon"));
        }
        status
    }

    fn hints(&self) -> &'static [(&'static str, &'static str)] {
        match self.kind {
            BrushKind::Decal => &[("Click", "stamp"), ("R", "turn"), ("[ ]", "size"), ("G", "glow"), ("Esc", "done")],
            BrushKind::Fill => &[("Click", "fill a colour"), ("Shift+click", "fill polygons"), ("Esc", "done")],
            _ => &[
                ("Drag", "paint"),
                ("Ctrl+click", "pick"),
                ("[ ]", "size"),
                ("G", "glow"),
                ("Alt+drag", "orbit"),
                ("Esc", "done"),
            ],
        }
    }

    fn guides(&self) -> Guides {
        Guides { lines: polygon::edges(&self.ring).map(|(from, to)| ([from, to], None)).collect(), ..Guides::default() }
    }

    fn holds_view(&self) -> bool {
        self.gesture.is_some()
    }

    fn takes_key(&self, key: char, shift: bool) -> bool {
        let is_tool_key = BrushKind::ALL.iter().any(|it| it.2 == key);
        key == 'r' && self.kind == BrushKind::Decal || !shift && (is_tool_key || "[]g".contains(key))
    }

    fn is_painting(&self) -> bool {
        true
    }
}
