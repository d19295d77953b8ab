//! A canvas's input, as events and as state that lasts a frame.

mod bindings;
mod buttons;
mod clipboard;
mod gamepad;
mod keyboard;
mod pointer;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{Document, DragEvent, Event, HtmlCanvasElement, HtmlTextAreaElement};

use crate::listeners::{Emit, Listeners};
use crate::styles::Styles;
use crate::task::object;
pub use bindings::RawInput;
pub use buttons::Buttons;
pub use pointer::Gesture;

#[derive(Default)]
pub struct State {
    pub buttons: Buttons,
    /// What the pointers and the wheel did since the last frame.
    pub gesture: Gesture,
    pointers: Vec<pointer::Pointer>,
    text: String,
    gamepads: Vec<gamepad::Pad>,
}

/// The part of the page that an input listens to.
struct Page {
    canvas: HtmlCanvasElement,
    document: Document,
    /// Only an editable element gets composed text, so a hidden one takes the focus while text is wanted.
    editor: OnceCell<HtmlTextAreaElement>,
    listeners: Listeners,
    styles: Styles,
}

pub struct Input {
    pub state: RefCell<State>,
    /// None in a worker, and after `destroy`.
    page: RefCell<Option<Rc<Page>>>,
    emit: Emit,
    request_frame: Box<dyn Fn()>,
    dead_zone: Cell<f64>,
    wants_text: Cell<bool>,
    /// Whether the wheel and touches belong to the canvas, and not to the page's scrolling.
    captures: Cell<bool>,
    /// How many camera controls are on. They capture too.
    controls: Cell<u32>,
}

impl Input {
    pub fn new(canvas: Option<&HtmlCanvasElement>, emit: Emit, request_frame: Box<dyn Fn()>) -> Rc<Self> {
        let input = Rc::new(Self {
            state: RefCell::default(),
            page: RefCell::default(),
            emit,
            request_frame,
            dead_zone: Cell::new(gamepad::DEAD_ZONE),
            wants_text: Cell::new(false),
            captures: Cell::new(false),
            controls: Cell::new(0),
        });
        if let Some(canvas) = canvas
            && let Some(document) = canvas.owner_document()
            && let Some(window) = document.default_view()
        {
            let listeners = Listeners::new(&input, |input, name, event| input.handle(name, event));
            listeners.add(canvas, "pointerdown pointermove pointerup pointercancel pointerleave");
            listeners.add(canvas, "wheel contextmenu");
            listeners.add(&window, "keydown keyup blur focusin focusout copy cut paste");
            listeners.add(&window, "gamepadconnected gamepaddisconnected");
            let styles = Styles::new(canvas);
            let page = Page { canvas: canvas.clone(), document, editor: OnceCell::new(), listeners, styles };
            input.page.replace(Some(Rc::new(page)));
        }
        input
    }

    fn page(&self) -> Option<Rc<Page>> {
        self.page.borrow().clone()
    }

    fn handle(&self, name: &str, event: &Event) {
        let Some(page) = self.page() else { return };
        match name {
            "keydown" | "keyup" if page.has_keyboard() => self.on_key(&page, name, event.unchecked_ref()),
            "copy" | "cut" | "paste" if page.has_keyboard() => {
                self.on_clipboard(&page, name, event.unchecked_ref())
            }
            "blur" | "focusin" | "focusout" => self.on_focus(&page, name, event.unchecked_ref()),
            "input" | "compositionupdate" | "compositionend" => self.on_editor(&page, name, event),
            "gamepadconnected" | "gamepaddisconnected" => {
                self.on_gamepad_plugged(name, event.unchecked_ref())
            }
            "wheel" => self.on_wheel(&page, event.unchecked_ref()),
            "dragover" | "drop" => self.on_drag(&page, name, event.unchecked_ref()),
            "contextmenu" if self.claims("MouseRight") => event.prevent_default(),
            _ if name.starts_with("pointer") => self.on_pointer(&page, name, event.unchecked_ref()),
            _ => {}
        }
    }

    fn on_drag(&self, page: &Page, name: &str, event: &DragEvent) {
        let Some(data) = event.data_transfer() else { return };
        event.prevent_default();
        if name == "drop" {
            let [x, y] = page.position(event).map(JsValue::from);
            self.announce(name, event, object(&[("files", &clipboard::files(&data)), ("x", &x), ("y", &y)]));
        }
    }

    /// Delivers an event, and then those of the actions that it changed.
    fn announce(&self, name: &str, native: &JsValue, detail: JsValue) {
        let _ = js_sys::Reflect::set(&detail, &"native".into(), native);
        self.emit.send(name, &detail);
        self.changed();
    }

    fn changed(&self) {
        let changes = std::mem::take(&mut self.state.borrow_mut().buttons.changes);
        for (name, down) in changes {
            self.emit.send("action", &object(&[("name", &name.into()), ("down", &down.into())]));
        }
        self.request_frame();
    }

    pub fn request_frame(&self) {
        (self.request_frame)();
    }

    fn is_capturing(&self) -> bool {
        self.captures.get() || self.controls.get() > 0
    }

    /// Whether the browser's own response to a button or wheel direction is to be prevented.
    fn claims(&self, name: &str) -> bool {
        self.is_capturing() || self.state.borrow().buttons.is_bound(name)
    }

    pub fn count_controls(&self, added: bool) {
        self.controls.update(|count| if added { count + 1 } else { count - 1 });
        self.update_touch_action();
    }

    fn update_touch_action(&self) {
        let Some(page) = self.page() else { return };
        if self.is_capturing() { page.styles.set("touch-action", "none") } else { page.styles.restore() }
    }

    pub fn is_focused(&self) -> bool {
        self.page().is_some_and(|page| page.is_focused())
    }

    /// The canvas's height in CSS pixels, which drags are measured against.
    pub fn height(&self) -> f64 {
        self.page().map_or(1, |page| page.canvas.client_height().max(1)).into()
    }

    /// Forgets what happened since the last frame, and keeps what is held.
    pub fn end_frame(&self) {
        let state = &mut *self.state.borrow_mut();
        state.buttons.end_frame();
        state.gesture = Gesture::default();
        state.text.clear();
        state.pointers.iter_mut().for_each(|pointer| pointer.moved = [0.0; 2]);
    }

    pub fn destroy(&self) {
        self.state.take();
        if let Some(page) = self.page.take() {
            page.listeners.remove_all();
            page.editor.get().inspect(|editor| editor.remove());
            page.styles.restore();
        }
    }
}
