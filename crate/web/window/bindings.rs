use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::{Function, Reflect};
use rayfront_error::{Result, ensure, error};
use rayfront_gpu::wgpu::SurfaceTarget;
use rayfront_gpu::{Frame, Presenter};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlCanvasElement, OffscreenCanvas};

use super::{Layout, Size, Window, holds, with};
use crate::gpu::RawGpu;
use crate::input::{Input, RawInput};
use crate::listeners::Emit;
use crate::options::Options;

/// What `frame.draw` hands to a drawable.
#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct RawFrame(Weak<Window>);

impl RawFrame {
    /// For a drawable that has changed between frames: a window that draws on demand will draw again.
    pub fn wake(&self) {
        if let Some(window) = self.0.upgrade() {
            window.request_frame();
        }
    }

    /// Pixels of the frame for each CSS pixel.
    pub fn pixel_ratio(&self) -> f64 {
        self.0.upgrade().map_or(1.0, |window| window.size.get().ratio)
    }

    pub fn get(&self) -> Result<Rc<Frame>> {
        let window = self.0.upgrade().filter(|window| window.is_drawing.get());
        let frame = window.and_then(|window| window.frame.borrow().clone());
        frame.ok_or_else(|| error!(NotAllowed, "a frame can be drawn on only inside its onFrame callback"))
    }
}

#[wasm_bindgen]
impl RawFrame {
    #[wasm_bindgen(unchecked_return_type = "{ width: number, height: number, pixelRatio: number }")]
    pub fn size(&self) -> JsValue {
        self.0.upgrade().map(|window| window.describe_size()).unwrap_or_default()
    }
}

#[wasm_bindgen]
pub struct RawWindow(Rc<Window>);

#[wasm_bindgen]
impl RawWindow {
    #[wasm_bindgen(constructor)]
    pub fn new(
        gpu: &RawGpu,
        canvas: JsValue,
        options: JsValue,
        on_frame: Function,
        emit: Function,
        emit_input: Function,
    ) -> Result<Self> {
        let options = Options::new(options)?;
        // By its name, as `instanceof` fails for the canvas of another frame.
        let tag = Reflect::get(&canvas, &"localName".into()).ok().and_then(|name| name.as_string());
        let element = (tag.as_deref() == Some("canvas")).then(|| HtmlCanvasElement::from(canvas.clone()));
        let offscreen = canvas.dyn_into::<OffscreenCanvas>().ok();
        let target = element
            .clone()
            .map(SurfaceTarget::Canvas)
            .or(offscreen.clone().map(SurfaceTarget::OffscreenCanvas));
        let target =
            target.ok_or_else(|| error!(InvalidArgument, "a window needs a canvas or an OffscreenCanvas"))?;
        let is_transparent = options.boolean("transparent")?.unwrap_or(false);
        let presenter = Presenter::new(&gpu.0, target, is_transparent)?;

        let pixels = offscreen.map_or([0; 2], |canvas| [canvas.width(), canvas.height()]);
        let size = Cell::new(Size { pixels, ratio: 1.0 });
        let window = Rc::new_cyclic(|window: &Weak<Window>| {
            let (for_input, for_tick) = (window.clone(), window.clone());
            let request_frame = Box::new(move || with(&for_input, Window::request_frame));
            Window {
                gpu: gpu.0.clone(),
                presenter: RefCell::new(Some(presenter)),
                layout: RefCell::default(),
                input: Input::new(element.as_ref(), Emit(emit_input), request_frame),
                emit: Emit(emit),
                on_frame,
                tick: Closure::new(move |time| with(&for_tick, |window| window.tick(time))),
                request: Cell::default(),
                last_time: Cell::default(),
                frame: RefCell::default(),
                shown_blank: Cell::default(),
                next_size: size.clone(),
                size,
                clear_color: Cell::new([0.0, 0.0, 0.0, if is_transparent { 0.0 } else { 1.0 }]),
                is_continuous: Cell::new(true),
                is_wanted: Cell::default(),
                is_drawing: Cell::default(),
                is_on_screen: Cell::new(true),
            }
        });
        window.layout.replace(element.and_then(|canvas| Layout::new(&window, canvas)).map(Rc::new));
        Ok(Self(window))
    }

    /// Reads the canvas's size. It is not part of the constructor, because it sends an event.
    pub fn start(&self) {
        self.0.layout().inspect(|layout| layout.measure(&self.0));
        self.0.input.poll_gamepads();
    }

    pub fn set(&self, options: JsValue) -> Result<()> {
        let (window, options) = (&self.0, Options::new(options)?);
        if let Some(color) = options.frame_color("clearColor")? {
            window.clear_color.set(color);
        }
        if let Some(is_continuous) =
            options.choice("redraw", &[("continuous", true), ("on-demand", false)])?
        {
            window.is_continuous.set(is_continuous);
        }
        let positive = |value: JsValue| match value.as_f64() {
            Some(ratio) if ratio > 0.0 && ratio.is_finite() => Some(Some(ratio)),
            _ => value.is_null().then_some(None),
        };
        let ratio = options.get("pixelRatio", "a positive number, or null", positive)?;
        if let Some(layout) = window.layout() {
            if let Some(title) = options.string("title")? {
                layout.canvas.owner_document().inspect(|document| document.set_title(&title));
            }
            if let Some(cursor) = options.string("cursor")? {
                layout.styles.set("cursor", &cursor);
            }
            if let Some(ratio) = ratio {
                layout.pixel_ratio.set(ratio);
                layout.measure(window);
            }
        } else if let Some(ratio) = ratio.map(|ratio| ratio.unwrap_or(1.0)) {
            window.resize(window.next_size.get().pixels.map(f64::from), ratio);
        }
        window.request_frame();
        Ok(())
    }

    /// In CSS pixels.
    pub fn resize(&self, width: f64, height: f64) -> Result<()> {
        let is_size = [width, height].iter().all(|side| (0.0..1e9).contains(side));
        ensure!(is_size, InvalidArgument, "a window's width and height must be numbers, zero or more");
        let Some(layout) = self.0.layout() else {
            let ratio = self.0.next_size.get().ratio;
            self.0.resize([width * ratio, height * ratio], ratio);
            return Ok(());
        };
        layout.set_size(&self.0, [width, height]);
        Ok(())
    }

    pub fn size(&self) -> JsValue {
        self.0.describe_size()
    }

    pub fn frame(&self) -> RawFrame {
        RawFrame(Rc::downgrade(&self.0))
    }

    pub fn input(&self) -> RawInput {
        RawInput(self.0.input.clone())
    }

    #[wasm_bindgen(js_name = requestFrame)]
    pub fn request_frame(&self) {
        self.0.request_frame();
    }

    /// `property` is `fullscreenElement` or `pointerLockElement`.
    pub fn holds(&self, property: &str) -> bool {
        self.0.layout().is_some_and(|layout| holds(&layout.canvas, property))
    }

    /// Calls a method such as `requestFullscreen` on the canvas, or `exitFullscreen` on its document, and
    /// returns the promise, which web-sys drops.
    pub fn ask(&self, method: &str) -> Result<JsValue, JsValue> {
        let canvas = self.0.layout().map(|layout| layout.canvas.clone());
        let owner =
            canvas.map(|it| if method.starts_with("exit") { it.owner_document().into() } else { it.into() });
        let owner: JsValue = owner.unwrap_or_default();
        let function =
            Reflect::get(&owner, &method.into()).ok().and_then(|it| it.dyn_into::<Function>().ok());
        function.ok_or_else(|| error!(Unsupported, "this canvas has no {method}()"))?.call0(&owner)
    }

    pub fn destroy(&self) {
        self.0.destroy();
    }
}
