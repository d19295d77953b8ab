//! A canvas with its frame loop.

mod bindings;
mod layout;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::{Function, Reflect};
use rayfront_error::Result;
use rayfront_gpu::{Frame, Gpu, Presenter};
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::input::Input;
use crate::listeners::Emit;
use crate::task::object;
pub use bindings::RawFrame;
use layout::Layout;
pub use layout::padding;

/// Seconds. After a stall, animations go on from where they were.
const MAX_DELTA: f64 = 0.25;
/// The `delta` of a frame that follows a rest.
const NOMINAL_DELTA: f64 = 1.0 / 60.0;
/// Seconds, just under a frame at 60 Hz. Without vsync, a browser queues frames faster than it shows them,
/// and news of finished GPU work waits behind them all.
const REST: f64 = 0.012;

// Pages and workers both have these.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = requestAnimationFrame)]
    fn request_animation_frame(callback: &Closure<dyn Fn(f64)>) -> u32;
    #[wasm_bindgen(js_name = cancelAnimationFrame)]
    fn cancel_animation_frame(request: u32);
}

/// Whether a property such as `fullscreenElement` is this element, which may be in a shadow tree.
pub fn holds(element: &Element, property: &str) -> bool {
    Reflect::get(&element.get_root_node(), &property.into())
        .is_ok_and(|holder| holder == JsValue::from(element))
}

#[derive(Clone, Copy, PartialEq)]
struct Size {
    /// Zero while the canvas takes no room.
    pixels: [u32; 2],
    /// Pixels for each CSS pixel.
    ratio: f64,
}

/// A frame with nothing drawn on it, which need not be shown twice.
#[derive(Clone, Copy, PartialEq)]
struct Blank {
    color: [f32; 4],
    size: [u32; 2],
    epoch: u32,
}

struct Window {
    gpu: Gpu,
    /// None after `destroy`.
    presenter: RefCell<Option<Presenter>>,
    /// None for an OffscreenCanvas, and after `destroy`.
    layout: RefCell<Option<Rc<Layout>>>,
    input: Rc<Input>,
    emit: Emit,
    /// Runs the users' callbacks, given the time and its step. Returns whether there are any.
    on_frame: Function,
    tick: Closure<dyn Fn(f64)>,
    request: Cell<Option<u32>>,
    last_time: Cell<Option<f64>>,

    frame: RefCell<Option<Rc<Frame>>>,
    shown_blank: Cell<Option<Blank>>,
    size: Cell<Size>,
    /// Becomes `size` once no frame is being drawn.
    next_size: Cell<Size>,
    clear_color: Cell<[f32; 4]>,
    is_continuous: Cell<bool>,
    is_wanted: Cell<bool>,
    is_drawing: Cell<bool>,
    is_on_screen: Cell<bool>,
}

impl Window {
    fn layout(&self) -> Option<Rc<Layout>> {
        self.layout.borrow().clone()
    }

    fn request_frame(&self) {
        self.is_wanted.set(true);
        self.schedule();
    }

    /// Browsers hold animation frames back in a hidden tab, so that needs no test here.
    fn can_draw(&self) -> bool {
        let has_room = !self.size.get().pixels.contains(&0);
        has_room && self.is_on_screen.get() && self.presenter.borrow().is_some() && !self.gpu.is_lost()
    }

    fn schedule(&self) {
        if self.request.get().is_none() && self.can_draw() {
            self.request.set(Some(request_animation_frame(&self.tick)));
        }
    }

    /// A size past the device's limit is scaled down whole, so that the picture keeps its shape.
    fn resize(&self, pixels: [f64; 2], ratio: f64) {
        let scale =
            (f64::from(self.gpu.limits().max_texture_dimension_2d) / pixels[0].max(pixels[1])).min(1.0);
        let pixels = pixels.map(|side| if side > 0.0 { (side * scale).round().max(1.0) as u32 } else { 0 });
        self.next_size.set(Size { pixels, ratio: ratio * scale });
        self.apply_size();
    }

    fn apply_size(&self) {
        let size = self.next_size.get();
        if self.is_drawing.get() || self.size.replace(size) == size {
            return;
        }
        self.frame.take();
        self.request_frame();
        self.emit.send("resize", &self.describe_size());
    }

    fn describe_size(&self) -> JsValue {
        let Size { pixels: [width, height], ratio } = self.size.get();
        object(&[("width", &width.into()), ("height", &height.into()), ("pixelRatio", &ratio.into())])
    }

    fn tick(&self, milliseconds: f64) {
        // Nothing announces a gamepad's buttons, so the loop looks at them even while it draws nothing.
        if self.input.has_gamepads() {
            self.input.poll_gamepads();
        }
        self.request.set(None);
        let time = milliseconds / 1000.0;
        let is_resting = self.frame.borrow().as_ref().is_some_and(|frame| frame.wants_rest());
        if is_resting && self.last_time.get().is_some_and(|last| time - last < REST) {
            return self.schedule();
        }
        let delta = self.last_time.take().map_or(NOMINAL_DELTA, |last| (time - last).clamp(0.0, MAX_DELTA));
        if self.can_draw() && self.is_wanted.take() {
            if let Err(error) = self.draw(time, delta) {
                self.gpu.report(error);
            }
            self.input.end_frame();
            self.apply_size();
            self.last_time.set(self.is_wanted.get().then_some(time));
        }
        if self.is_wanted.get() || self.input.has_gamepads() {
            self.schedule();
        }
    }

    fn draw(&self, time: f64, delta: f64) -> Result<()> {
        let [width, height] = self.size.get().pixels;
        let frame =
            self.frame.take().map_or_else(|| Frame::new(&self.gpu, width, height).map(Rc::new), Ok)?;
        self.frame.replace(Some(frame.clone()));
        frame.clear(self.clear_color.get());

        self.is_drawing.set(true);
        let has_callbacks = self.on_frame.call2(&JsValue::NULL, &time.into(), &delta.into());
        self.is_drawing.set(false);

        // An element keeps its picture. An OffscreenCanvas may have had it taken.
        let blank = frame.blank_color().filter(|_| self.layout().is_some());
        let blank = blank.map(|color| Blank { color, size: frame.size(), epoch: self.gpu.epoch() });
        // A callback may have destroyed the window.
        let is_shown = (blank.is_some() && blank == self.shown_blank.get())
            || self.presenter.borrow().as_ref().map_or(Ok(true), |presenter| presenter.present(&frame))?;
        self.shown_blank.set(blank.filter(|_| is_shown));
        let goes_on = self.is_continuous.get() && has_callbacks.is_ok_and(|any| any.is_truthy());
        self.is_wanted.update(|is_wanted| is_wanted || goes_on || frame.wants_another() || !is_shown);
        Ok(())
    }

    fn destroy(&self) {
        self.presenter.take();
        self.frame.take();
        if let Some(request) = self.request.take() {
            cancel_animation_frame(request);
        }
        self.input.destroy();
        self.layout.take().inspect(|layout| layout.release());
    }
}

/// Runs `action` on the window if it still exists.
fn with(window: &Weak<Window>, action: impl FnOnce(&Window)) {
    window.upgrade().inspect(|window| action(window));
}
