//! Follows the size and visibility of a canvas in a page.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{
    HtmlCanvasElement, IntersectionObserver, IntersectionObserverEntry, ResizeObserver,
    ResizeObserverBoxOptions, ResizeObserverEntry, ResizeObserverOptions, ResizeObserverSize,
};

use super::{Window, holds, with};
use crate::listeners::Listeners;
use crate::styles::Styles;
use crate::task::object;

pub struct Layout {
    pub canvas: HtmlCanvasElement,
    pub styles: Styles,
    page: web_sys::Window,
    /// Overrides the display's ratio.
    pub pixel_ratio: Cell<Option<f64>>,
    resizes: ResizeObserver,
    crossings: IntersectionObserver,
    _callbacks: [Closure<dyn Fn(Array)>; 2],
    listeners: Listeners,
    /// A canvas that was never put in the page draws at its own size.
    was_in_page: Cell<bool>,
    own_size: [u32; 2],
    added_tab_index: bool,
}

impl Layout {
    pub(super) fn new(window: &Rc<Window>, canvas: HtmlCanvasElement) -> Option<Self> {
        let document = canvas.owner_document()?;
        let observer = |handle: fn(&Layout, &Window, JsValue)| {
            let window = Rc::downgrade(window);
            Closure::<dyn Fn(Array)>::new(move |entries: Array| {
                with(&window, |window| {
                    drop(window.layout().inspect(|it| handle(it, window, entries.at(-1))))
                });
            })
        };
        let callbacks = [observer(Self::on_resize), observer(Self::on_crossing)];
        let listeners = Listeners::new(window, |window, name, _| {
            window.layout().inspect(|layout| layout.on_event(window, name));
        });
        listeners.add(&document, "fullscreenchange pointerlockchange");
        let own_size = [canvas.width(), canvas.height()];
        let page = document.default_view()?;
        let layout = Self {
            pixel_ratio: Cell::new(None),
            resizes: ResizeObserver::new(callbacks[0].as_ref().unchecked_ref()).ok()?,
            crossings: IntersectionObserver::new(callbacks[1].as_ref().unchecked_ref()).ok()?,
            _callbacks: callbacks,
            listeners,
            was_in_page: Cell::new(false),
            own_size,
            styles: Styles::new(&canvas),
            added_tab_index: !canvas.has_attribute("tabindex"),
            canvas,
            page,
        };
        layout.pin_natural_size();
        if layout.added_tab_index {
            layout.canvas.set_tab_index(0);
        }
        layout.crossings.observe(&layout.canvas);
        layout.watch_ratio();
        Some(layout)
    }

    /// Where CSS gives a canvas no size, its pixel count does, so matching the pixels to the size would make
    /// it grow without end. This cuts that link, and leaves the page's own rules in force.
    fn pin_natural_size(&self) {
        let [width, height] = self.own_size;
        self.styles.set("contain", "size");
        self.styles.set("contain-intrinsic-size", &format!("{width}px {height}px"));
        if computed(&self.page, &self.canvas, "aspect-ratio")
            .is_none_or(|ratio| ratio.is_empty() || ratio.starts_with("auto"))
        {
            self.styles.set("aspect-ratio", &format!("auto {width} / {height}"));
        }
    }

    /// Zooming, or moving to another monitor, ends the match of this query.
    fn watch_ratio(&self) {
        let query = format!("(resolution: {}dppx)", decimal(self.page.device_pixel_ratio()));
        if let Ok(Some(query)) = self.page.match_media(&query) {
            self.listeners.add_once(&query, "change");
        }
    }

    fn ratio(&self) -> f64 {
        self.pixel_ratio.get().unwrap_or_else(|| self.page.device_pixel_ratio())
    }

    fn is_in_page(&self) -> bool {
        self.was_in_page.update(|was| was || self.canvas.is_connected());
        self.was_in_page.get()
    }

    /// Sizes the window now, from the layout, and has the observer report the exact pixels soon.
    pub(super) fn measure(&self, window: &Window) {
        // Safari has no device-pixel box, and throws on hearing of it.
        let entry = Reflect::get(&self.page, &"ResizeObserverEntry".into());
        let prototype = entry.and_then(|entry| Reflect::get(&entry, &"prototype".into())).unwrap_or_default();
        let options = ResizeObserverOptions::new();
        if JsValue::from("devicePixelContentBoxSize").js_in(&prototype) {
            options.set_box(ResizeObserverBoxOptions::DevicePixelContentBox);
        }
        self.resizes.unobserve(&self.canvas);
        self.resizes.observe_with_options(&self.canvas, &options);

        if self.is_in_page() {
            let [left, right, top, bottom] =
                ["left", "right", "top", "bottom"].map(|side| padding(&self.canvas, side));
            let (width, height) =
                (f64::from(self.canvas.client_width()), f64::from(self.canvas.client_height()));
            window.resize(
                [width - left - right, height - top - bottom].map(|side| side * self.ratio()),
                self.ratio(),
            );
        } else {
            window.resize([self.canvas.width(), self.canvas.height()].map(f64::from), 1.0);
        }
    }

    pub(super) fn set_size(&self, window: &Window, size: [f64; 2]) {
        for (property, side) in [("width", size[0]), ("height", size[1])] {
            self.styles.set(property, &format!("{}px", decimal(side)));
        }
        if self.is_in_page() { self.measure(window) } else { window.resize(size, 1.0) }
    }

    fn on_resize(&self, window: &Window, entry: JsValue) {
        if !self.is_in_page() {
            return;
        }
        let entry: ResizeObserverEntry = entry.unchecked_into();
        let (content, ratio) = (entry.content_rect(), self.ratio());
        let estimate = [content.width() * ratio, content.height() * ratio];
        // The exact size is snapped to the screen's pixels. Under an emulated ratio it is wrong altogether.
        let boxes = entry.device_pixel_content_box_size();
        let exact = boxes.is_array().then(|| boxes.get(0).unchecked_into::<ResizeObserverSize>());
        let exact = exact.map(|size| [size.inline_size(), size.block_size()]);
        let agrees = |exact: &[f64; 2]| (0..2).all(|axis| (exact[axis] - estimate[axis]).abs() <= 1.0);
        window.resize(exact.filter(agrees).unwrap_or(estimate), ratio);
    }

    fn on_crossing(&self, window: &Window, entry: JsValue) {
        let entry: IntersectionObserverEntry = entry.unchecked_into();
        window.is_on_screen.set(entry.is_intersecting() || !self.is_in_page());
        if window.is_wanted.get() {
            window.schedule();
        }
    }

    fn on_event(&self, window: &Window, name: &str) {
        if name == "change" {
            self.watch_ratio();
            return self.measure(window);
        }
        let property = if name == "fullscreenchange" { "fullscreenElement" } else { "pointerLockElement" };
        window.emit.send(name, &object(&[("active", &holds(&self.canvas, property).into())]));
    }

    /// Leaves the canvas as it was found, so that another window can start on it.
    pub(super) fn release(&self) {
        self.resizes.disconnect();
        self.crossings.disconnect();
        self.listeners.remove_all();
        self.canvas.set_width(self.own_size[0]);
        self.canvas.set_height(self.own_size[1]);
        self.styles.restore();
        if self.added_tab_index {
            let _ = self.canvas.remove_attribute("tabindex");
        }
    }
}

/// By JavaScript, as Rust's float formatting is a 10 KB download.
fn decimal(number: f64) -> String {
    js_sys::JSON::stringify(&number.into()).map(String::from).unwrap_or_default()
}

fn computed(page: &web_sys::Window, canvas: &HtmlCanvasElement, property: &str) -> Option<String> {
    page.get_computed_style(canvas).ok()??.get_property_value(property).ok()
}

/// In CSS pixels.
pub fn padding(canvas: &HtmlCanvasElement, side: &str) -> f64 {
    let text = web_sys::window().and_then(|page| computed(&page, canvas, &format!("padding-{side}")));
    text.map_or(0.0, |text| js_sys::parse_float(&text).max(0.0))
}
