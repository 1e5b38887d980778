//! The CPU's share of a frame of the editor: `cargo bench --bench editor`.
//!
//! It drives the real window without a display. A frame is the CPU time of the window's own thread, from the input to
//! the commands being handed to the graphics driver, with egui's tessellation. Rasterising and compiling run on other
//! threads, and do not count.
//!
//! Words after `--` choose among its parts: `history`, `tools`, `painting`, `surface`, `slider`, `large` and `dense`.

#![allow(clippy::disallowed_methods, reason = "it only moves the pointer and makes shapes to time")]

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::Duration;

use cpu_time::{ProcessTime, ThreadTime};
use eframe::egui::accesskit::Role;
use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2};
use eframe::egui_wgpu::RenderState;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use glam::{DVec2, DVec3, dvec2, dvec3};
use image::{Rgba, RgbaImage};
use matcen::edit::ops::{self, Primitive};
use matcen::edit::tools::{Input, Paint, Pointer};
use matcen::edit::{Document, Editor};
use matcen::format::palette::Palette;
use matcen::game::{Art, Game, Preview};
use matcen::geometry::{Camera, View};
use matcen::model::{Chunk, Engine, MaterialId, Robot, SubmodelId};
use matcen::render::{Mode, Renderer, Samples, Shot, Target};
use matcen::ui::{App, Setup};

const FRAMES: usize = 40;

struct Window {
    harness: Harness<'static, App>,
    gpu: RenderState,
    /// The longest frame since the last row was printed, those of starting and ending a gesture included.
    longest: Duration,
    folder: tempfile::TempDir,
}

/// A game with no bitmaps, whose palette has six levels each of red, green and blue.
fn game_with_palette() -> Game {
    let colours = (0..216u8).flat_map(|index| [index / 36, index / 6 % 6, index % 6].map(|level| level * 12));
    let bytes = Vec::from_iter(colours.chain(std::iter::repeat(0)).take(9472));
    let mut game = Game::default();
    game.art = Art::new(Vec::new(), Some(("plain".into(), Palette::read(&bytes).unwrap())));
    game
}

impl Window {
    fn open(robot: &Robot) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("robot.matcen");
        let mut gpu = None;
        std::fs::write(&file, matcen::format::project::write(robot).unwrap()).unwrap();
        let settings_folder = folder.path().into();
        let recovery_folder = folder.path().join("recovery");
        let game = game_with_palette().into();
        let file = Some(file);
        let setup = Setup { settings_folder, recovery_folder, file, game, system_dialogs: false, ..Setup::for_user() };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0).wgpu();
        let harness = builder.build_eframe(|context| {
            gpu = context.wgpu_render_state.clone();
            App::new(context, setup).unwrap()
        });
        let mut window = Self { harness, gpu: gpu.unwrap(), longest: Duration::ZERO, folder };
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
        self.enter(name);
    }

    /// Replaces the text of the field that has the focus.
    fn enter(&mut self, text: &str) {
        self.keys("Ctrl+A");
        self.send(Event::Text(text.into()));
        self.keys("Enter");
    }

    fn click_widget(&mut self, label: &str) {
        self.click(self.harness.get_all_by_label(label).last().unwrap().rect().center());
        self.settle();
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
    window.send(Event::PointerMoved(front));
    window.keys("Ctrl+B CloseBracket CloseBracket CloseBracket");
    window.measure_tool("Bevel of 4 segments", front, 14.0);
    window.keys("G O");
    window.measure_tool("Proportional move", front, 14.0);
    window.command("Slide edges");
    window.measure_tool("Slide edges", front + vec2(-60.0, 0.0), 30.0);
    window.keys("X Shift+2");
    window.click(window.place(dvec3(0.0, 2.4, 0.38)));
    window.keys("E");
    window.measure_tool("Extrude edges", front, 40.0);
    window.keys("Ctrl+Z");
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

/// The tools on a box with an eight-sided pit, which is several convex pieces, beside the 1,000 points.
fn tools_on_pieces() {
    let mut document = Document::new(thousand_points());
    let top = dvec3(0.0, 4.0, 0.0);
    let add_pit = |draft: &mut matcen::edit::Draft| {
        ops::add_primitive(draft, Primitive::Box, 4, top - DVec3::Y / 2.0, dvec3(4.0, 1.0, 4.0))?;
        ops::add_primitive(draft, Primitive::Prism, 8, top, dvec3(2.0, 1.0, 2.0))?;
        ops::subtract(draft, false, &Default::default())
    };
    document.edit("Add", add_pit).unwrap();
    let mut window = Window::open(document.robot());
    let rim = window.place(top + DVec3::Z);
    window.keys("Shift+2");
    window.click(rim);
    window.command("Select loop");
    window.longest = Duration::ZERO;
    window.keys("Ctrl+B");
    window.measure_tool("Bevel of a pit's rim, over its convex pieces", rim, 14.0);
    window.keys("G Y");
    window.measure_tool("Moving that rim", rim + vec2(0.0, -20.0), 10.0);
}

/// A drag with each brush across the robot, which first gives each polygon that it reaches its own texels.
fn painting(engine: Engine) {
    let mut robot = thousand_points();
    robot.settings.engine = Some(engine);
    let mut window = Window::open(&robot);
    window.keys("Ctrl+Shift+P");
    let centre = window.place(DVec3::ZERO);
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
        window.report(&format!("{what}, for {engine:?}: {uploaded} images uploaded"), times);
    }
}

/// A torus that one image of this side covers twice, so that all its texels are shared.
fn textured_torus(rings: usize, sides: usize, image_side: u32) -> Robot {
    let mut robot = torus(rings, sides);
    let chunk = Arc::make_mut(&mut robot.submodels[0].chunks[0]);
    for corner in chunk.polygons.iter_mut().flat_map(|face| &mut face.corners) {
        corner.uv = chunk.points[corner.point.index()].truncate() / 9.0 + 0.5;
    }
    let pattern = |x: u32, y: u32| Rgba([(x * 255 / image_side) as u8, (y / 8 % 2 * 40 + 100) as u8, 90, 255]);
    robot.materials[0].texture_mut().unwrap().image = Some(RgbaImage::from_fn(image_side, image_side, pattern).into());
    robot
}

/// The longest frame of each command that paints or explains, from when it is given until all has settled.
fn surface_frames(robot: &Robot) -> Vec<(&'static str, Duration)> {
    let mut window = Window::open(robot);
    let decal = window.folder.path().join("decal.png");
    RgbaImage::from_pixel(200, 200, Rgba([200, 30, 30, 255])).save(&decal).unwrap();
    let outside = window.folder.path().join("outside.png");
    let on_robot = |window: &Window| window.place(dvec3(2.0, 2.0, 0.3));
    let mut longest_frames = Vec::new();
    let mut measure = |what: &'static str, steps: &dyn Fn(&mut Window)| {
        window.longest = Duration::ZERO;
        steps(&mut window);
        window.settle();
        longest_frames.push((what, window.longest));
    };
    measure("Draw order, and its first plane", &|window| {
        window.keys("Shift+O");
        let first = window.harness.state().verdict().and_then(|verdict| verdict.tree.planes.first().cloned());
        first.into_iter().for_each(|plane| window.click_widget(&format!("Plane 1: {}", plane.name)));
    });
    measure("Starting to paint", &|window| {
        window.keys("Ctrl+Shift+P");
        window.send(Event::PointerMoved(on_robot(window)));
    });
    measure("The first stroke on shared texels", &|window| {
        window.button(on_robot(window), PointerButton::Primary, true);
        window.circle(on_robot(window), 20.0);
        window.button(on_robot(window), PointerButton::Primary, false);
    });
    measure("The bucket", &|window| {
        window.keys("Ctrl+Z F");
        window.click(on_robot(window));
    });
    measure("Moving and stamping a decal", &|window| {
        window.keys("Ctrl+Z");
        window.command("Stamp a decal");
        window.enter(decal.to_str().unwrap());
        window.circle(on_robot(window), 10.0);
        window.click(on_robot(window));
    });
    measure("The UV editor", &|window| window.keys("Ctrl+Z Escape A U U"));
    measure("Marking every edge as a seam", &|window| {
        window.command("Mark seams");
        window.command("Clear marks");
    });
    measure("Turning the hue", &|window| {
        window.command("Whole surface");
        window.click_widget("Hue");
        window.enter("90");
    });
    measure("Edit outside", &|window| {
        window.command("Edit outside");
        if window.harness.state().session().prompt().is_some() {
            window.enter(outside.to_str().unwrap());
        }
    });
    measure("Unwrap", &|window| window.command("Unwrap"));
    measure("Shade", &|window| {
        window.command("Shade");
        window.keys("Enter");
    });
    longest_frames
}

fn whole_surface() {
    let mut for_opengl = thousand_points();
    for_opengl.settings.engine = Some(Engine::OpenGl);
    let robots = [thousand_points(), for_opengl, textured_torus(50, 20, 4096), textured_torus(160, 60, 1024)];
    let columns = robots.each_ref().map(surface_frames);
    println!(
        "\n| Longest frame, ms | 1,000 points | For OpenGL | 2,000 triangles, 4096x4096 | 19,200 triangles, 1024x1024 |"
    );
    println!("|---|--:|--:|--:|--:|");
    for (row, (what, _)) in columns[0].iter().enumerate() {
        println!("| {what} | {} |", columns.each_ref().map(|it| it[row].1.as_millis().to_string()).join(" | "));
    }
}

/// The work of drawing the sample Hulk at 3840x2160. On a software adapter, that is the CPU time of all threads.
fn large_frames() {
    let renderer = Renderer::headless().unwrap();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/sample_models/hulk.glb");
    let robot = matcen::files::open(path.as_ref(), &Default::default()).unwrap().robot;
    let mut scene = renderer.new_scene();
    scene.set_robot(&robot, &Game::default().show(&robot, Preview::Modelled), |_, _| true);
    let camera =
        Camera { target: robot.bounds().centre(), distance: 3.0 * robot.bounds().radius(), ..Camera::default() };
    println!("\n| A frame at 3840x2160, median ms | CPU time | Until it is finished |\n|---|--:|--:|");
    for (samples, grid) in [Samples::Four, Samples::One].into_iter().flat_map(|it| [(it, Some(1.0)), (it, None)]) {
        let target = Target::new(renderer.gpu(), [3840, 2160], samples);
        let frame = |_| {
            let (cpu, clock) = (ProcessTime::now(), std::time::Instant::now());
            renderer.draw(&scene, &Shot { grid, pixel_scale: 2.0, ..Shot::new(camera, Mode::Textured) }, &target);
            renderer.gpu().device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            (cpu.elapsed(), clock.elapsed())
        };
        let (cpu, clock): (Vec<Duration>, Vec<Duration>) = (0..7).map(frame).unzip();
        let [cpu, clock] = [cpu, clock].map(|mut times| times.select_nth_unstable(3).1.as_secs_f64() * 1e3);
        println!(
            "| Samples: {}, {} the grid | {cpu:.1} | {clock:.1} |",
            samples as u32,
            grid.map_or("without", |_| "with")
        );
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

/// Drags the Fit dialog's slider, whose picture follows it with a draft.
fn fit_slider() {
    println!("\n| On 19,200 triangles | Median ms | 95th percentile | Longest frame |\n|---|--:|--:|--:|");
    let mut window = Window::open(&torus(120, 80));
    window.command("Fit to the engine");
    let slider = window.harness.get_by_role(Role::Slider).rect();
    window.button(slider.center(), PointerButton::Primary, true);
    let times = window.circle(slider.center(), 0.4 * slider.width()).0;
    assert!(window.harness.query_by_label_contains("Draft of").is_some());
    window.report("The slider of the Fit dialog", times);
}

fn main() {
    let parts: [(&str, fn()); 7] = [
        ("history", || [Engine::Any, Engine::OpenGl].into_iter().for_each(history)),
        ("tools", || [tools, tools_on_pieces].into_iter().for_each(|part| part())),
        ("painting", || [Engine::Any, Engine::OpenGl].into_iter().for_each(painting)),
        ("dense", || {
            looking("2,000", &torus(50, 20));
            dense_edits(&mut looking("200,000", &torus(500, 200)));
        }),
        ("surface", whole_surface),
        ("slider", fit_slider),
        ("large", large_frames),
    ];
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|word| !word.starts_with('-')));
    parts.iter().filter(|part| chosen.is_empty() || chosen.iter().any(|word| word == part.0)).for_each(|part| part.1());
}
