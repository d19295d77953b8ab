//! What both programs draw: a path-traced ring under a frosted panel.

use std::{cell::RefCell, error::Error, f32::consts::TAU, rc::Rc};

use glam::{Quat, Vec3};
use rayfront_gpu::{Bindings, Frame, Gpu};
use rayfront_pathtracer::{
    Environment, Scene, Tracer,
    scene::{Asset, Import},
};
use rayfront_scene::{Attribute, Graph, Material, MeshData, Node, Primitive};
use rayfront_text::{Align, Font, Layout, Style};
use rayfront_ui::{Compositor, Fill, List, Look, Planner, Rect};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// There is no browser to supply a font. `npm install` brings this one.
const FONT: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../../node_modules/@fontsource/fira-sans/files/fira-sans-latin-400-normal.woff2"
);

pub struct Demo {
    tracer: Tracer,
    style: Style,
    list: RefCell<List>,
    planner: Planner,
    compositor: Compositor,
}

impl Demo {
    pub fn new(gpu: &Gpu, samples: u32) -> Outcome<Self> {
        let mut gold = Material::default();
        (gold.factors.base_color, gold.factors.roughness) = ([1.0, 0.6, 0.15], 0.3);
        let nodes = vec![Node { mesh: Some(0), ..Node::default() }];
        let graph = Graph { nodes, materials: vec![gold], ..Graph::default() };
        let scene = Scene::new(gpu)?;
        scene.add(Import::new(graph, &[Rc::new(Asset::new(gpu, ring(), None)?)], &[]))?;
        let tracer = Tracer::new(gpu, scene, Environment::studio(gpu)?, pollster::block_on)?;
        tracer.settings.borrow_mut().samples = Some(samples);

        let font = Font::new(std::fs::read(FONT).map_err(|cause| format!("cannot read {FONT}: {cause}"))?)?;
        Ok(Self {
            tracer,
            style: Style::new(vec![Rc::new(font.face("", "")?)], 14.0),
            list: RefCell::new(List::new(false)),
            planner: Planner::default(),
            compositor: Compositor::new(gpu, None)?,
        })
    }

    /// Returns whether the picture is finished.
    pub fn draw(&mut self, frame: &Frame, pixel_ratio: f32) -> Outcome<bool> {
        frame.clear([0.0, 0.0, 0.0, 1.0]);
        let progress = self.tracer.draw(frame, 0.0)?;

        let [width, height] = frame.size().map(|side| side as f32 / pixel_ratio);
        let panel = Rect::new(width / 2.0 - 90.0, height - 70.0, 180.0, 58.0);
        let caption = Rc::new(Layout::new(&format!("Rayfront: {} samples", progress.samples), &self.style)?);
        let list = self.list.get_mut();
        list.clear();
        list.blur(panel.rounded(12.0), 8.0);
        let glass = Fill { color: 0x10141ca0, gradient: None, border_width: 1.0, border_color: 0xffffff50 };
        list.fill(panel.rounded(12.0), glass);
        list.label(Rect { height: 40.0, ..panel }, &caption, Align::Center, 0xffffffff);
        let bar = Rect { y: panel.y + 40.0, height: 6.0, ..panel.inset(14.0, 0.0) };
        let look = Look { background: 0xffffff40, accent: 0x3d8bfdff, ..Look::default() };
        list.progress_bar(bar, progress.done as f32 / progress.total as f32, look);

        let passes = self.planner.plan(&self.list, frame.size(), pixel_ratio, &self.compositor)?;
        self.compositor.draw(frame, &passes, Bindings::new())?;
        Ok(progress.is_converged)
    }
}

fn ring() -> MeshData {
    const STEPS: u32 = 48;
    let mut surface = Primitive::default();
    for (along, around) in (0..STEPS * STEPS).map(|at| (at / STEPS, at % STEPS)) {
        let turn = Quat::from_rotation_x(-0.6) * Quat::from_rotation_z(TAU * along as f32 / STEPS as f32);
        let normal = Quat::from_rotation_y(TAU * around as f32 / STEPS as f32) * Vec3::X;
        surface[Attribute::Position].extend((turn * (Vec3::X + 0.4 * normal)).to_array());
        surface[Attribute::Normal].extend((turn * normal).to_array());
        let corners = [[0, 0], [1, 1], [1, 0], [0, 0], [0, 1], [1, 1]];
        surface.indices.extend(corners.map(|[a, b]| (along + a) % STEPS * STEPS + (around + b) % STEPS));
    }
    MeshData::new(vec![surface])
}
