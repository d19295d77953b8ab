//! Gamepads in the standard mapping. Browsers send no events for their buttons, so they are polled.

use js_sys::{Array, Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Gamepad, GamepadButton, GamepadEvent};

use super::{Input, State};
use crate::task::object;

pub const DEAD_ZONE: f64 = 0.15;

/// The buttons in the order of the W3C standard mapping, then each half of each axis.
const NAMES: &str = "GamepadA GamepadB GamepadX GamepadY GamepadLeftBumper GamepadRightBumper \
    GamepadLeftTrigger GamepadRightTrigger GamepadBack GamepadStart GamepadLeftStick GamepadRightStick \
    GamepadUp GamepadDown GamepadLeft GamepadRight GamepadHome \
    GamepadLeftStickLeft GamepadLeftStickRight GamepadLeftStickUp GamepadLeftStickDown \
    GamepadRightStickLeft GamepadRightStickRight GamepadRightStickUp GamepadRightStickDown";
const BUTTONS: usize = 17;

pub struct Pad {
    gamepad: Gamepad,
    buttons: [f64; BUTTONS],
    axes: [f64; 4],
}

impl Pad {
    fn read(gamepad: Gamepad, dead_zone: f64) -> Self {
        let (buttons, axes) = (gamepad.buttons(), gamepad.axes());
        let buttons = std::array::from_fn(|index| {
            let button = buttons.get(index as u32);
            if button.is_undefined() { 0.0 } else { button.unchecked_into::<GamepadButton>().value() }
        });
        let mut axes: [f64; 4] = std::array::from_fn(|index| axes.get(index as u32).as_f64().unwrap_or(0.0));
        // The zone is round, so that diagonals keep their direction, and what is left is stretched to 0..1.
        for stick in axes.chunks_mut(2) {
            let length = (stick[0] * stick[0] + stick[1] * stick[1]).sqrt();
            let scale = if length > dead_zone {
                (length.min(1.0) - dead_zone) / (1.0 - dead_zone) / length
            } else {
                0.0
            };
            stick.iter_mut().for_each(|axis| *axis = *axis * scale + 0.0);
        }
        Self { gamepad, buttons, axes }
    }

    /// The value of the `index`th of [`NAMES`].
    fn value(&self, index: usize) -> f64 {
        match index.checked_sub(BUTTONS) {
            None => self.buttons[index],
            Some(half) => ([-1.0, 1.0][half % 2] * self.axes[half / 2]).max(0.0),
        }
    }
}

impl State {
    pub(super) fn describe_gamepads(&self) -> Array {
        let list =
            |values: &[f64]| values.iter().map(|&value| JsValue::from(value)).collect::<Array>().into();
        let describe = |Pad { gamepad, buttons, axes }: &Pad| {
            let (index, id) = (gamepad.index().into(), gamepad.id().into());
            object(&[("index", &index), ("id", &id), ("buttons", &list(buttons)), ("axes", &list(axes))])
        };
        self.gamepads.iter().map(describe).collect()
    }
}

impl Input {
    pub fn has_gamepads(&self) -> bool {
        !self.state.borrow().gamepads.is_empty()
    }

    pub fn poll_gamepads(&self) {
        // A permissions policy makes getGamepads throw, and then there are none.
        let connected =
            self.page().and_then(|page| page.document.default_view()?.navigator().get_gamepads().ok());
        let connected = connected.iter().flat_map(Array::iter).filter(JsValue::is_truthy);
        let pads: Vec<_> =
            connected.map(|pad| Pad::read(pad.unchecked_into(), self.dead_zone.get())).collect();
        let mut changed = false;
        {
            let state = &mut *self.state.borrow_mut();
            for (index, name) in NAMES.split_ascii_whitespace().enumerate() {
                changed |=
                    state.buttons.set(name, pads.iter().map(|pad| pad.value(index)).fold(0.0, f64::max));
            }
            state.gamepads = pads;
        }
        if changed {
            self.changed();
        }
    }

    pub(super) fn on_gamepad_plugged(&self, name: &str, event: &GamepadEvent) {
        let Some(gamepad) = event.gamepad() else { return };
        self.poll_gamepads();
        self.announce(
            name,
            event,
            object(&[("index", &gamepad.index().into()), ("id", &gamepad.id().into())]),
        );
    }

    /// Starts a `dual-rumble` effect. Returns a promise for each pad that has motors.
    pub(super) fn rumble(&self, only: Option<u32>, effect: &JsValue) -> Array {
        let state = self.state.borrow();
        let chosen =
            state.gamepads.iter().filter(|pad| only.is_none_or(|index| index == pad.gamepad.index()));
        // web-sys has the actuator only among its unstable APIs.
        let play = |pad: &Pad| -> Option<Promise> {
            let actuator = Reflect::get(&pad.gamepad, &"vibrationActuator".into()).ok()?;
            let play: Function = Reflect::get(&actuator, &"playEffect".into()).ok()?.dyn_into().ok()?;
            Some(play.call2(&actuator, &"dual-rumble".into(), effect).ok()?.unchecked_into())
        };
        chosen.filter_map(play).collect()
    }
}
