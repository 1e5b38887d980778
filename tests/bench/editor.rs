//! The CPU's share of a frame of the editor: `cargo bench --bench editor`.
//!
//! It drives the real window without a display. A frame is the CPU time of the window's own thread, from the input to
//! the commands being handed to the graphics driver, with egui's tessellation. Rasterising and compiling run on other
//! threads, and do not count.

#![allow(clippy::disallowed_methods, reason = "it only moves the pointer and makes shapes to time")]

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use eframe::egui_wgpu::RenderState;
use egui_kittest::Harness;
use glam::{DVec2, DVec3, dvec2, dvec3};
use matcen::edit::ops::{self, Primitive};
use matcen::edit::tools::{Input, Paint, Pointer};
use matcen::edit::{Document, Editor};
use matcen::geometry::{Camera, View};
use matcen::model::{Chunk, Engine, MaterialId, Robot, SubmodelId};
use matcen::ui::{App, Setup};

const FRAMES: usize = 40;

struct Window {
    harness: Harness<'static, App>,
    gpu: RenderState,
    /// The longest frame since the last row was printed, those of starting and ending a gesture included.
    longest: Duration,
    _folder: tempfile::TempDir,
}

impl Window {
    fn open(robot: &Robot) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("robot.matcen");
        let mut gpu = None;
        std::fs::write(&file, matcen::format::project::write(robot).unwrap()).unwrap();
        let settings_folder = folder.path().into();
        let recovery_folder = folder.path().join("recovery");
        let setup = Setup { settings_folder, recovery_folder, file: Some(file), ..Setup::for_user() };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0).wgpu();
        let harness = builder.build_eframe(|context| {
            gpu = context.wgpu_render_state.clone();
            App::new(context, setup).unwrap()
        });
        let mut window = Self { harness, gpu: gpu.unwrap(), longest: Duration::ZERO, _folder: folder };
        window.settle();
        window
    }

    fn frame(&mut self) -> Duration {
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let start = ThreadTime::now();
        self.harness.step();
        std::hint::black_box(self.harness.ctx.tessellate(self.harness.output().shapes.clone(), 1.0));
        self.longest = self.longest.max(start.elapsed());
        start.elapsed()
    }

    fn settle(&mut self) {
        let mut calm = 0;
        while calm < 3 {
            self.frame();
            calm = if self.harness.state().is_busy() { 0 } else { calm + 1 };
            std::thread::sleep(Duration::from_millis(if calm == 0 { 20 } else { 0 }));
        }
    }

    fn send(&mut self, event: Event) {
        self.harness.input_mut().events.push(event);
        self.frame();
    }

    /// Presses keys such as `G` or `Shift+1 A`.
    fn keys(&mut self, keys: &str) {
        for keys in keys.split(' ') {
            let [command, shift, alt] = ["Ctrl+", "Shift+", "Alt+"].map(|held| keys.contains(held));
            let key = Key::from_name(keys.rsplit('+').next().unwrap()).unwrap();
            let modifiers = Modifiers { command, shift, alt, ..Modifiers::NONE };
            for pressed in [true, false] {
                self.send(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
            }
            self.settle();
        }
    }

    fn command(&mut self, name: &str) {
        self.keys("F3");
        self.send(Event::Text(name.into()));
        self.keys("Enter");
    }

    fn place(&self, point: DVec3) -> Pos2 {
        let (view, rect) = self.harness.state().active_view();
        let place = view.project(point).unwrap();
        rect.min + vec2(place.x as f32, place.y as f32)
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.send(Event::PointerMoved(pos));
        self.send(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    fn click(&mut self, place: Pos2) {
        [true, false].into_iter().for_each(|pressed| self.button(place, PointerButton::Primary, pressed));
    }

    /// Moves the pointer round a circle, one step in each frame. Returns the times, and how many showed an edit.
    fn circle(&mut self, centre: Pos2, radius: f32) -> (Vec<Duration>, usize) {
        let mut previews = 0;
        let frame = |index: usize| {
            self.harness.hover_at(centre + Vec2::angled(index as f32 * 0.1) * radius);
            let time = self.frame();
            previews += usize::from(self.harness.state().editor().document.is_previewing());
            time
        };
        ((0..FRAMES).map(frame).collect(), previews)
    }

    fn report(&mut self, what: &str, mut times: Vec<Duration>) {
        times.sort();
        let figures = [times[FRAMES / 2], times[FRAMES * 95 / 100], std::mem::take(&mut self.longest)];
        let [median, slow, longest] = figures.map(|time| time.as_secs_f64() * 1e3);
        println!("| {what} | {median:.1} | {slow:.1} | {longest:.0} |");
    }

    /// Measures the tool that is in hand, and cancels it.
    fn measure_tool(&mut self, what: &str, centre: Pos2, radius: f32) {
        let (times, previews) = self.circle(centre, radius);
        assert!(previews > FRAMES / 2, "{what} showed nothing");
        self.keys("Escape");
        self.report(what, times);
    }

    /// Measures the frames while an edit is worked out and waits for approval.
    fn measure_proposal(&mut self, name: &str, centre: Pos2) {
        self.command(name);
        self.measure_tool(name, centre, 20.0);
    }
}

/// Ten submodels of five chunks of twenty points.
fn thousand_points() -> Robot {
    let mut document = Document::new(Robot::default());
    for number in 0..50 {
        let centre = dvec3(f64::from(number / 5) - 4.0, f64::from(number % 5) - 2.0, 0.0);
        let add = |draft: &mut matcen::edit::Draft| {
            if number % 5 == 0 && number > 0 {
                ops::add_submodel(draft, SubmodelId::ROOT, &[])?;
            }
            ops::add_primitive(draft, Primitive::Prism, 10, centre, DVec3::splat(0.8))
        };
        document.edit("Add", add).unwrap();
    }
    document.robot().clone()
}

/// One chunk of twice `rings` times `sides` triangles.
fn torus(rings: usize, sides: usize) -> Robot {
    let point = |index: usize| {
        let round = (index / sides) as f64 * TAU / rings as f64;
        let across = (index % sides) as f64 * TAU / sides as f64;
        dvec3(round.cos(), round.sin(), 0.0) * (2.5 + 2.0 * across.cos()) + dvec3(0.0, 0.0, 2.0 * across.sin())
    };
    let at = |ring: usize, side: usize| ring % rings * sides + side % sides;
    let cells = (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side)));
    let faces: Vec<[usize; 3]> = cells
        .flat_map(|(r, s)| [[at(r, s), at(r + 1, s), at(r + 1, s + 1)], [at(r, s), at(r + 1, s + 1), at(r, s + 1)]])
        .collect();
    let mut robot = thousand_points();
    robot.submodels.truncate(1);
    robot.submodels[0].chunks =
        vec![Arc::new(Chunk::from_faces((0..rings * sides).map(point).collect(), &faces, MaterialId(0)))];
    robot
}

fn tools() {
    let mut window = Window::open(&thousand_points());
    let adapter = window.gpu.adapter.get_info();
    println!("{} ({:?}), 1280x720\n", adapter.name, adapter.backend);
    println!("| Gesture | Median ms | 95th percentile | Longest frame |\n|---|--:|--:|--:|");
    // The top and the front of a prism in the top row.
    let top = window.place(dvec3(0.15, 2.4, 0.1));
    let front = window.place(dvec3(0.0, 2.0, 0.38));
    window.send(Event::PointerMoved(front));
    for (what, keys) in [
        ("Moving every chunk", "A G"),
        ("Moving every point", "Shift+1 G"),
        ("Moving every chunk, with symmetry", "Shift+X Shift+4 G"),
    ] {
        window.keys(keys);
        window.measure_tool(what, front, 120.0);
    }
    window.keys("Shift+X Escape Shift+1");
    window.click(
        window.place(
            window
                .harness
                .state()
                .editor()
                .state()
                .robot
                .points()
                .max_by_key(|it| (it.element_sum() * 1e3) as i64)
                .unwrap(),
        ),
    );
    window.keys("G");
    window.measure_tool("Moving one point, kept convex", front, 120.0);

    window.keys("Shift+3");
    window.click(top);
    for (what, keys) in [
        ("Extrude", "E"),
        ("Inset", "I"),
        ("Bevel", "Ctrl+B"),
        ("Radial array", "Shift+R"),
        ("Loop cut", "Ctrl+Shift+R"),
    ] {
        // An extrusion begins from below, so that it goes outward all the way round the circle.
        window.send(Event::PointerMoved(front + vec2(0.0, if what == "Extrude" { 40.0 } else { 0.0 })));
        window.keys(keys);
        window.measure_tool(what, front, 14.0);
    }
    window.command("Subdivide");
    window.measure_tool("Subdivide", front, 120.0);
    window.keys("Escape Shift+K");
    window.click(front + vec2(-250.0, 60.0));
    window.measure_tool("Knife, across the robot", front + vec2(250.0, 60.0), 30.0);
    window.keys("Shift+4 A");
    window.send(Event::PointerMoved(front));
    window.keys("Ctrl+B");
    window.measure_tool("Bevel of all 1,500 edges", front, 8.0);

    window.keys("Escape");
    window.click(front);
    window.keys("G Y Minus 0 . 6 Enter G Z 0 . 3 Enter");
    window.measure_proposal("Subtract", front);
    window.keys("L");
    window.measure_proposal("Union", front);
}

/// A drag with each brush across the robot, which first gives each polygon that it reaches its own texels.
fn painting() {
    let mut window = Window::open(&thousand_points());
    let centre = window.place(DVec3::ZERO);
    window.keys("Ctrl+Shift+P");
    for (what, keys, radius) in [
        ("Pencil", "P", 60.0),
        (
            "Soft brush of 6 texels, with symmetry",
            "Shift+X B CloseBracket CloseBracket CloseBracket CloseBracket CloseBracket",
            90.0,
        ),
    ] {
        window.keys(keys);
        window.longest = Duration::ZERO;
        let uploaded = window.harness.state().uploaded_images();
        window.button(centre + vec2(radius, 0.0), PointerButton::Primary, true);
        let times = window.circle(centre, radius).0;
        window.button(centre, PointerButton::Primary, false);
        window.settle();
        let uploaded = window.harness.state().uploaded_images() - uploaded;
        window.report(&format!("{what}: {uploaded} images uploaded in {FRAMES} frames"), times);
    }
}

/// The memory that a thousand strokes on a robot of 1,000 points leave in the history. Only Linux tells it.
fn history(engine: Engine) {
    let resident_megabytes = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().strip_suffix(" kB")?;
        Some(kilobytes.parse::<f64>().ok()? / 1024.0)
    };
    let mut robot = thousand_points();
    robot.settings.engine = Some(engine);
    let mut editor = Editor::new(robot);
    editor.start(|_| Ok(Paint::default()));
    editor.brush.size = 3.0;
    let view = View { camera: Camera::default(), size: DVec2::splat(600.0) };
    let mut random = fastrand::Rng::with_seed(1);
    let before = resident_megabytes();
    while editor.document.undo_names().len() < 1000 {
        editor.brush.colour = [(); 3].map(|()| random.u8(..));
        let start = dvec2(random.f64(), random.f64()) * view.size;
        for (input, travel) in [(Input::Press, 0.0), (Input::Release, 40.0)] {
            editor.feed(input, &Pointer { view, place: start + travel, shift: false, control: false });
        }
    }
    if let Some((before, after)) = before.zip(resident_megabytes()) {
        println!("A thousand strokes for {engine:?} engines hold {:.0} MB.", after - before);
    }
    // Freed memory would be used again by the next measurement, and hide its growth.
    std::mem::forget(editor);
}

fn looking(name: &str, robot: &Robot) -> Window {
    let mut window = Window::open(robot);
    let centre = window.harness.state().active_view().1.center();
    window.button(centre, PointerButton::Middle, true);
    let times = window.circle(centre, 120.0).0;
    window.button(centre, PointerButton::Middle, false);
    window.report(&format!("{name} triangles: opening and orbiting"), times);
    for (what, keys) in [("polygons", "Shift+3"), ("points", "Shift+1")] {
        window.keys(keys);
        let times = window.circle(centre, 120.0).0;
        window.click(centre + vec2(120.0, 0.0));
        window.settle();
        window.report(&format!("{name} triangles: picking {what}"), times);
    }
    window
}

/// Work on the whole of a robot that has not been fitted yet.
fn dense_edits(window: &mut Window) {
    println!("\n| On 200,000 triangles | Longest frame, ms |\n|---|--:|");
    let centre = window.harness.state().active_view().1.center();
    window.keys("Escape Shift+3");
    window.longest = Duration::ZERO;
    window.button(centre - vec2(250.0, 250.0), PointerButton::Primary, true);
    window.button(centre + vec2(0.0, 250.0), PointerButton::Primary, false);
    window.settle();
    println!("| Selecting half of what is seen | {} |", std::mem::take(&mut window.longest).as_millis());
    for (what, keys) in [
        ("Deleting those", "X"),
        ("Undoing that", "Ctrl+Z"),
        ("Selecting the chunk", "Escape Shift+4 A"),
        ("Moving it", "G 1 Enter"),
        ("Turning it", "R Z 3 0 Enter"),
        ("Scaling it", "S 2 Enter"),
        ("Selecting every point", "Shift+1 A"),
        ("Moving those", "G 1 Enter"),
    ] {
        window.keys(keys);
        println!("| {what} | {} |", std::mem::take(&mut window.longest).as_millis());
    }
}

fn main() {
    [Engine::Any, Engine::OpenGl].into_iter().for_each(history);
    tools();
    painting();
    looking("2,000", &torus(50, 20));
    dense_edits(&mut looking("200,000", &torus(500, 200)));
}
