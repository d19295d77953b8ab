//! Orbit and fly controls. They keep no camera, so one that is set from outside is simply carried on from.

mod view;

use std::cell::{Cell, RefCell};
use std::f64::consts::TAU;
use std::rc::Rc;

use js_sys::Math;
use rayfront_error::{Result, ensure};
use wasm_bindgen::prelude::*;

use crate::input::{Buttons, Input, RawInput};
use crate::options::Options;
use view::View;

/// Motion below this, in radians or view heights, is made at once, so that a picture can start to converge.
const NEGLIGIBLE: f64 = 1e-3;
/// The logarithm of the zoom for each pixel of the wheel.
const WHEEL_ZOOM: f64 = 1e-3;

/// The channels of motion. Turns are radians right and down, pans are view heights, `ZOOM` is the logarithm
/// of the magnification, and the last three are seconds of flight to the right, up and ahead.
type Motion = [f64; 8];
const TURN: usize = 0;
const PAN: usize = 2;
const ZOOM: usize = 4;
const FLY: usize = 5;

/// A channel, its rate a second, and the buttons for its negative and positive directions.
type Steering = (usize, f64, [&'static str; 2]);

const ORBIT: &[Steering] = &[
    (TURN, 1.5, ["ArrowRight GamepadRightStickRight", "ArrowLeft GamepadRightStickLeft"]),
    (TURN + 1, 1.5, ["ArrowDown GamepadRightStickDown", "ArrowUp GamepadRightStickUp"]),
    (PAN, 0.7, ["KeyD GamepadLeftStickRight", "KeyA GamepadLeftStickLeft"]),
    (PAN + 1, 0.7, ["KeyS GamepadLeftStickDown", "KeyW GamepadLeftStickUp"]),
    (ZOOM, 1.0, ["Minus NumpadSubtract GamepadLeftTrigger", "Equal NumpadAdd GamepadRightTrigger"]),
];

const FLIGHT: &[Steering] = &[
    (TURN, 1.5, ["ArrowLeft GamepadRightStickLeft", "ArrowRight GamepadRightStickRight"]),
    (TURN + 1, 1.5, ["ArrowUp GamepadRightStickUp", "ArrowDown GamepadRightStickDown"]),
    (FLY, 1.0, ["KeyA GamepadLeftStickLeft", "KeyD GamepadLeftStickRight"]),
    (FLY + 1, 1.0, ["KeyQ GamepadLeftTrigger", "KeyE GamepadRightTrigger"]),
    (FLY + 2, 1.0, ["KeyS GamepadLeftStickDown", "KeyW GamepadLeftStickUp"]),
];

#[derive(Clone, Copy)]
struct Settings {
    enabled: bool,
    pan: bool,
    zoom: bool,
    /// Seconds in which what is left of a gesture shrinks to 1/e.
    damping: f64,
    /// Degrees a second.
    auto_rotate: f64,
    min_distance: f64,
    max_distance: f64,
    /// Units a second. Zero stands for half the distance to the target.
    speed: f64,
}

#[wasm_bindgen]
pub struct RawControls {
    input: Rc<Input>,
    flies: bool,
    settings: Cell<Settings>,
    /// What gestures have asked for and damping has held back.
    pending: RefCell<Motion>,
    step: Cell<Motion>,
}

#[wasm_bindgen]
impl RawControls {
    #[wasm_bindgen(constructor)]
    pub fn new(input: &RawInput, flies: bool, options: JsValue) -> Result<Self> {
        let settings = Cell::new(Settings {
            enabled: false,
            pan: true,
            zoom: true,
            damping: 0.06,
            auto_rotate: 0.0,
            min_distance: 0.0,
            max_distance: f64::INFINITY,
            speed: 0.0,
        });
        let controls = Self {
            input: input.0.clone(),
            flies,
            settings,
            pending: RefCell::default(),
            step: Cell::default(),
        };
        controls.change(&Options::new(options)?, true)?;
        Ok(controls)
    }

    pub fn set(&self, options: JsValue) -> Result<()> {
        self.change(&Options::new(options)?, self.settings.get().enabled)
    }

    /// Works out this frame's motion. Returns whether there is any.
    pub fn gather(&self, seconds: f64) -> bool {
        let settings = self.settings.get();
        if !settings.enabled {
            return false;
        }
        let (state, mut pending) = (self.input.state.borrow(), self.pending.borrow_mut());
        let gesture = state.gesture;
        if gesture.drag != [0.0; 2] || gesture.pan != [0.0; 2] {
            // Dragging across the height is a whole orbit, or a quarter turn of the head.
            let (height, turn) = (self.input.height(), if self.flies { TAU / 4.0 } else { TAU });
            for axis in 0..2 {
                pending[TURN + axis] += gesture.drag[axis] / height * turn;
                pending[PAN + axis] += gesture.pan[axis] / height;
            }
        }
        pending[ZOOM] += gesture.pinch - gesture.wheel[1] * WHEEL_ZOOM;

        let is_slight = pending.iter().all(|amount| amount.abs() < NEGLIGIBLE);
        let kept =
            if is_slight || settings.damping == 0.0 { 0.0 } else { Math::exp(-seconds / settings.damping) };
        let mut step = pending.map(|amount| amount * (1.0 - kept));
        *pending = pending.map(|amount| amount * kept);

        let steered = self.steer(&state.buttons, seconds, &mut step);
        if !self.flies && state.buttons.strongest("MouseLeft Touch Pen") == 0.0 {
            step[TURN] += settings.auto_rotate.to_radians() * seconds;
        }
        if !settings.pan {
            step[PAN..ZOOM].fill(0.0);
        }
        if !settings.zoom {
            step[ZOOM] = 0.0;
        }
        if steered || kept > 0.0 || settings.auto_rotate != 0.0 {
            self.input.request_frame();
        }
        self.step.set(step);
        step != Motion::default()
    }

    /// Moves a camera, given as [`View::read`] takes it, by what `gather` found.
    pub fn apply(&self, camera: &mut [f64]) -> Result<()> {
        let (step, settings, mut view) = (self.step.get(), self.settings.get(), View::read(camera)?);
        view.pan([step[PAN], step[PAN + 1]]);
        let (distance, forward) = (view.distance(), view.turned([step[TURN], step[TURN + 1]]));
        if self.flies {
            let speed = if settings.speed > 0.0 { settings.speed } else { distance / 2.0 };
            let ahead = step[FLY + 2] + 2.0 * step[ZOOM];
            view.target = view.position + forward * distance;
            view.translate((view.right() * step[FLY] + view.up * step[FLY + 1] + forward * ahead) * speed);
        } else {
            // Any closer, and the position could not be told from the target.
            let least = settings.min_distance.max(1e-9 * (1.0 + view.target.length()));
            let zoom = Math::exp(-step[ZOOM]);
            let wanted = (distance * zoom).min(settings.max_distance.min(1e30)).max(least);
            // An orthographic view zooms by its height: moving it would only clip the scene.
            view.height *= zoom;
            view.position = view.target - forward * if view.height > 0.0 { distance } else { wanted };
        }
        view.write(camera);
        Ok(())
    }

    pub fn destroy(&self) {
        self.replace_settings(Settings { enabled: false, ..self.settings.get() });
    }
}

impl RawControls {
    fn change(&self, options: &Options, enabled: bool) -> Result<()> {
        let mut settings = Settings { enabled, ..self.settings.get() };
        let Settings { enabled, pan, zoom, damping, auto_rotate, min_distance, max_distance, speed } =
            &mut settings;
        for (name, flag) in [("enabled", enabled), ("pan", pan), ("zoom", zoom)] {
            *flag = options.boolean(name)?.unwrap_or(*flag);
        }
        for (name, amount) in [
            ("damping", damping),
            ("minDistance", min_distance),
            ("maxDistance", max_distance),
            ("speed", speed),
        ] {
            let read = |value: JsValue| value.as_f64().filter(|number| *number >= 0.0);
            *amount = options.get(name, "a number, zero or more", read)?.unwrap_or(*amount);
        }
        *auto_rotate = options.number("autoRotate")?.unwrap_or(*auto_rotate);
        ensure!(
            settings.min_distance <= settings.max_distance,
            InvalidArgument,
            "`minDistance` is over `maxDistance`"
        );
        self.replace_settings(settings);
        Ok(())
    }

    fn replace_settings(&self, settings: Settings) {
        if self.settings.replace(settings).enabled != settings.enabled {
            self.pending.take();
            self.input.count_controls(settings.enabled);
        }
        self.input.request_frame();
    }

    /// Adds what keys and gamepads ask for. Returns whether any is held.
    fn steer(&self, buttons: &Buttons, seconds: f64, step: &mut Motion) -> bool {
        if buttons.physical.is_empty() {
            return false;
        }
        // Until the canvas has the focus, arrow keys are for scrolling the page.
        let keys_count = self.input.is_focused();
        let strength = |names: &str| {
            let gamepad = names.find("Gamepad").unwrap_or(0);
            buttons.strongest(if keys_count { names } else { &names[gamepad..] })
        };
        let boost = 1.0 + 3.0 * buttons.strongest("ShiftLeft ShiftRight");
        let mut is_held = false;
        for &(channel, rate, [less, more]) in if self.flies { FLIGHT } else { ORBIT } {
            let amount = strength(more) - strength(less);
            step[channel] += amount * rate * seconds * if channel >= FLY { boost } else { 1.0 };
            is_held |= amount != 0.0;
        }
        is_held
    }
}
