//! Mouse, touch, pen and wheel.

use js_sys::{Math, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{MouseEvent, PointerEvent, WheelEvent};

use super::{Input, Page, State};
use crate::task::object;
use crate::window::{holds, padding};

/// In the order of the bits of `MouseEvent.buttons`.
const MOUSE_BUTTONS: [&str; 5] = ["MouseLeft", "MouseRight", "MouseMiddle", "MouseBack", "MouseForward"];
/// A notch is three lines where the wheel counts lines, and 120 pixels where it counts pixels.
const LINE_HEIGHT: f64 = 40.0;

/// Lengths are CSS pixels.
#[derive(Clone, Copy, Default)]
pub struct Gesture {
    /// With the main button, one finger or a locked pointer.
    pub drag: [f64; 2],
    /// With another button, a modifier key or two fingers.
    pub pan: [f64; 2],
    /// The logarithm of how much two fingers spread.
    pub pinch: f64,
    pub wheel: [f64; 2],
}

#[derive(Clone)]
pub struct Pointer {
    /// The latest event, which has the id, type, buttons, pressure and tilt.
    event: PointerEvent,
    position: [f64; 2],
    /// Since the last frame.
    pub moved: [f64; 2],
}

impl Pointer {
    fn describe(&self, moved: [f64; 2]) -> JsValue {
        let (event, [x, y], [dx, dy]) =
            (&self.event, self.position.map(JsValue::from), moved.map(JsValue::from));
        object(&[
            ("id", &event.pointer_id().into()),
            ("type", &event.pointer_type().into()),
            ("x", &x),
            ("y", &y),
            ("dx", &dx),
            ("dy", &dy),
            ("buttons", &event.buttons().into()),
            ("pressure", &event.pressure().into()),
            ("tiltX", &event.tilt_x().into()),
            ("tiltY", &event.tilt_y().into()),
        ])
    }

    fn is_pressing(&self, kind: &str) -> bool {
        self.event.buttons() != 0 && self.event.pointer_type() == kind
    }
}

fn add(sum: &mut [f64; 2], step: [f64; 2], weight: f64) {
    *sum = [sum[0] + weight * step[0], sum[1] + weight * step[1]];
}

impl Page {
    /// From the top left of the canvas's content, inside its border and padding.
    pub(super) fn position(&self, event: &MouseEvent) -> [f64; 2] {
        [("offsetX", "left"), ("offsetY", "top")].map(|(offset, side)| {
            // web-sys would round the offset to an integer.
            let offset = Reflect::get(event, &offset.into()).ok().and_then(|value| value.as_f64());
            offset.unwrap_or(0.0) - padding(&self.canvas, side)
        })
    }
}

impl State {
    pub(super) fn describe_pointers(&self) -> js_sys::Array {
        self.pointers.iter().map(|pointer| pointer.describe(pointer.moved)).collect()
    }

    /// `pointer` has moved by `step`, and is not among `self.pointers`.
    fn add_to_gesture(&mut self, pointer: &Pointer, step: [f64; 2], is_locked: bool) {
        let (event, gesture) = (&pointer.event, &mut self.gesture);
        let finger = self.pointers.iter().find(|other| other.is_pressing("touch"));
        if let Some(other) = finger.filter(|_| pointer.is_pressing("touch")) {
            let [x, y] = [0, 1].map(|axis| pointer.position[axis] - other.position[axis]);
            gesture.pinch +=
                Math::log(Math::hypot(x, y).max(1.0) / Math::hypot(x - step[0], y - step[1]).max(1.0));
            add(&mut gesture.pan, step, 0.5);
        } else if is_locked
            || event.buttons() == 1 && !(event.shift_key() || event.ctrl_key() || event.meta_key())
        {
            add(&mut gesture.drag, step, 1.0);
        } else if event.buttons() != 0 {
            add(&mut gesture.pan, step, 1.0);
        }
    }

    fn update_pointer_buttons(&mut self) {
        for (name, kind) in [("Touch", "touch"), ("Pen", "pen")] {
            self.buttons.set(name, u8::from(self.pointers.iter().any(|it| it.is_pressing(kind))).into());
        }
        let mouse = self.pointers.iter().find(|pointer| pointer.is_pressing("mouse"));
        let held = mouse.map_or(0, |mouse| mouse.event.buttons());
        for (bit, name) in MOUSE_BUTTONS.iter().enumerate() {
            self.buttons.set(name, (held >> bit & 1).into());
        }
    }
}

impl Input {
    pub(super) fn on_pointer(&self, page: &Page, name: &str, event: &PointerEvent) {
        let is_locked = holds(&page.canvas, "pointerLockElement");
        if name == "pointerdown" && !is_locked {
            // A drag goes on outside the canvas.
            let _ = page.canvas.set_pointer_capture(event.pointer_id());
        }
        let mut pointer = Pointer { event: event.clone(), position: page.position(event), moved: [0.0; 2] };
        let mut step = [0.0; 2];
        {
            let state = &mut *self.state.borrow_mut();
            let index =
                state.pointers.iter().position(|known| known.event.pointer_id() == event.pointer_id());
            if let Some(before) = index.map(|index| state.pointers.remove(index)) {
                pointer.moved = before.moved;
                step = [0, 1].map(|axis| pointer.position[axis] - before.position[axis]);
            }
            if is_locked {
                step = [event.movement_x(), event.movement_y()].map(f64::from);
            }
            if name == "pointermove" {
                add(&mut pointer.moved, step, 1.0);
                state.add_to_gesture(&pointer, step, is_locked);
            }
            if !matches!(name, "pointercancel" | "pointerleave") {
                state.pointers.insert(index.unwrap_or(state.pointers.len()), pointer.clone());
            }
            state.update_pointer_buttons();
        }
        self.announce(name, event, pointer.describe(step));
    }

    pub(super) fn on_wheel(&self, page: &Page, event: &WheelEvent) {
        // Firefox gives pixels only if a delta is read before the mode.
        let delta = [event.delta_x(), event.delta_y()];
        let unit = match event.delta_mode() {
            WheelEvent::DOM_DELTA_LINE => [LINE_HEIGHT; 2],
            WheelEvent::DOM_DELTA_PAGE => {
                [page.canvas.client_width(), page.canvas.client_height()].map(f64::from)
            }
            _ => [1.0; 2],
        };
        let [dx, dy] = [delta[0] * unit[0], delta[1] * unit[1]];
        let direction = match dx.abs() > dy.abs() {
            true => ["WheelLeft", "WheelRight"][usize::from(dx > 0.0)],
            false => ["WheelUp", "WheelDown"][usize::from(dy > 0.0)],
        };
        if self.claims(direction) {
            event.prevent_default();
        }
        {
            let state = &mut *self.state.borrow_mut();
            add(&mut state.gesture.wheel, [dx, dy], 1.0);
            state.buttons.set(direction, 1.0);
            state.buttons.set(direction, 0.0);
        }
        let [[x, y], [dx, dy]] = [page.position(event), [dx, dy]].map(|pair| pair.map(JsValue::from));
        self.announce("wheel", event, object(&[("x", &x), ("y", &y), ("dx", &dx), ("dy", &dy)]));
    }
}
