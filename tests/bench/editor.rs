//! The CPU's share of a frame of the editor: `cargo bench --bench editor`.
//!
//! It drives the real window without a display. A frame is timed from the input to the commands being handed to the
//! graphics driver, with egui's tessellation. Rasterising is waited for outside the timing, and shown beside it.

use std::f64::consts::TAU;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use eframe::egui_wgpu::RenderState;
use egui_kittest::Harness;
use glam::dvec3;
use matcen::edit::Document;
use matcen::edit::ops::{self, Primitive};
use matcen::model::{Chunk, MaterialId, Robot, SubmodelId};
use matcen::ui::{App, Setup};

const FRAMES: usize = 40;

struct Bench {
    harness: Harness<'static, App>,
    gpu: RenderState,
    _folder: tempfile::TempDir,
}

impl Bench {
    fn open(robot: &Robot) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (file, mut gpu) = (folder.path().join("robot.matcen"), None);
        std::fs::write(&file, matcen::format::project::write(robot).unwrap()).unwrap();
        let (settings_folder, recovery_folder) = (folder.path().into(), folder.path().join("recovery"));
        let setup = Setup { settings_folder, recovery_folder, file: Some(file), ..Setup::for_user() };
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0).wgpu();
        let harness = builder.build_eframe(|context| {
            gpu = context.wgpu_render_state.clone();
            App::new(context, setup).unwrap()
        });
        let mut bench = Self { harness, gpu: gpu.unwrap(), _folder: folder };
        bench.settle();
        bench
    }

    fn settle(&mut self) {
        self.harness.run_steps(2);
        while self.harness.state().is_busy() {
            std::thread::sleep(Duration::from_millis(20));
            self.harness.step();
        }
        self.harness.run_steps(2);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn centre(&self) -> Pos2 {
        self.harness.state().active_view().1.center()
    }

    fn middle_button(&mut self, pressed: bool) {
        let (pos, button) = (self.centre(), PointerButton::Middle);
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        self.harness.step();
    }

    /// Moves the pointer round a circle, one step in each frame.
    fn measure(&mut self, what: &str) {
        let frame = |index: usize| {
            let angle = index as f32 * 0.1;
            self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            self.harness.hover_at(self.centre() + vec2(angle.cos(), angle.sin()) * 120.0);
            let start = Instant::now();
            self.harness.step();
            std::hint::black_box(self.harness.ctx.tessellate(self.harness.output().shapes.clone(), 1.0));
            let cpu = start.elapsed();
            self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
            (cpu, start.elapsed() - cpu)
        };
        let (mut cpu, mut rest): (Vec<Duration>, Vec<Duration>) = (0..FRAMES + 2).map(frame).skip(2).unzip();
        cpu.sort();
        rest.sort();
        let [median, slow, rest] =
            [cpu[FRAMES / 2], cpu[FRAMES * 95 / 100], rest[FRAMES / 2]].map(|it| it.as_secs_f64() * 1e3);
        println!("| {what} | {median:.2} | {slow:.2} | {rest:.1} |");
    }

    fn measure_move(&mut self, what: &str) {
        self.press(Modifiers::NONE, Key::G);
        self.measure(what);
        assert!(self.harness.state().editor().document.is_previewing());
        self.press(Modifiers::NONE, Key::Escape);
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
            ops::add_primitive(draft, Primitive::Prism, 10, centre, glam::DVec3::splat(0.8))
        };
        document.edit("Add", add).unwrap();
    }
    document.robot().clone()
}

/// One chunk of twice `rings` times `sides` triangles.
fn torus(rings: usize, sides: usize) -> Robot {
    let point = |index: usize| {
        let (round, across) =
            ((index / sides) as f64 * TAU / rings as f64, (index % sides) as f64 * TAU / sides as f64);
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

fn main() {
    let mut bench = Bench::open(&thousand_points());
    let adapter = bench.gpu.adapter.get_info();
    println!("{} ({:?}), 1280x720\n", adapter.name, adapter.backend);
    println!("| Gesture | CPU, median ms | CPU, 95th percentile | Waiting for the adapter |\n|---|--:|--:|--:|");
    bench.harness.hover_at(bench.centre());
    bench.press(Modifiers::NONE, Key::A);
    bench.measure_move("1,000 points: dragging every chunk");
    bench.press(Modifiers::SHIFT, Key::Num1);
    bench.measure_move("1,000 points: dragging every point");
    bench.press(Modifiers::NONE, Key::Escape);
    let ((view, rect), corner) =
        (bench.harness.state().active_view(), bench.harness.state().editor().state().robot.bounds().max);
    let points = bench.harness.state().editor().state().robot.points();
    let place = view.project(points.min_by(|a, b| a.distance(corner).total_cmp(&b.distance(corner))).unwrap()).unwrap();
    let place = rect.min + vec2(place.x as f32, place.y as f32);
    bench.harness.hover_at(place);
    bench.harness.drag_at(place);
    bench.harness.drop_at(place);
    bench.harness.hover_at(place);
    bench.measure_move("1,000 points: dragging one point, kept convex");

    for (name, rings, sides) in [("2,000", 50, 20), ("200,000", 500, 200)] {
        let mut bench = Bench::open(&torus(rings, sides));
        bench.harness.hover_at(bench.centre());
        bench.middle_button(true);
        bench.measure(&format!("{name} triangles: orbiting"));
        bench.middle_button(false);
        bench.press(Modifiers::SHIFT, Key::Num3);
        bench.measure(&format!("{name} triangles: picking polygons"));
        bench.press(Modifiers::SHIFT, Key::Num1);
        bench.measure(&format!("{name} triangles: picking points"));
    }
}
