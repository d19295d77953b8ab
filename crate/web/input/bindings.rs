use std::rc::Rc;

use js_sys::Array;
use rayfront_error::Result;
use wasm_bindgen::prelude::*;

use super::Input;
use super::buttons::Button;
use crate::options::Options;
use crate::task::object;

#[wasm_bindgen]
pub struct RawInput(pub(crate) Rc<Input>);

#[wasm_bindgen]
impl RawInput {
    pub fn set(&self, options: JsValue) -> Result<()> {
        let (input, options) = (&self.0, Options::new(options)?);
        let fraction = |value: JsValue| value.as_f64().filter(|zone| (0.0..1.0).contains(zone));
        if let Some(zone) = options.get("deadZone", "at least 0 and below 1", fraction)? {
            input.dead_zone.set(zone);
        }
        if let Some(captures) = options.boolean("capture")? {
            input.captures.set(captures);
            input.update_touch_action();
        }
        Ok(())
    }

    pub fn bind(&self, actions: JsValue) -> Result<()> {
        let actions = Options::new(actions)?;
        for action in actions.keys() {
            let sources = actions.required(&action, Options::strings)?;
            self.0.state.borrow_mut().buttons.bind(&action, sources);
        }
        self.0.changed();
        Ok(())
    }

    pub fn value(&self, name: &str) -> f64 {
        self.read(name, |button| button.value)
    }

    pub fn down(&self, name: &str) -> bool {
        self.read(name, Button::is_down)
    }

    pub fn pressed(&self, name: &str) -> bool {
        self.read(name, |button| button.pressed)
    }

    pub fn released(&self, name: &str) -> bool {
        self.read(name, |button| button.released)
    }

    pub fn pointers(&self) -> Array {
        self.0.state.borrow().describe_pointers()
    }

    pub fn gamepads(&self) -> Array {
        self.0.state.borrow().describe_gamepads()
    }

    pub fn wheel(&self) -> JsValue {
        let [dx, dy] = self.0.state.borrow().gesture.wheel.map(JsValue::from);
        object(&[("dx", &dx), ("dy", &dy)])
    }

    pub fn text(&self) -> JsValue {
        self.0.state.borrow().text.as_str().into()
    }

    #[wasm_bindgen(js_name = textEntry)]
    pub fn text_entry(&self, is_on: bool, x: f64, y: f64) {
        self.0.set_text_entry(is_on.then_some([x, y]));
    }

    /// Until someone wants them, dropped files are left to the browser.
    #[wasm_bindgen(js_name = acceptDrops)]
    pub fn accept_drops(&self) {
        self.0.page().inspect(|page| page.listeners.add(&page.canvas, "dragover drop"));
    }

    pub fn rumble(&self, options: JsValue) -> Result<Array> {
        let options = Options::new(options)?;
        let number = |name, default| options.number(name).map(|given| given.unwrap_or(default));
        let effect = object(&[
            ("duration", &(number("seconds", 0.2)? * 1000.0).into()),
            ("strongMagnitude", &number("strong", 1.0)?.into()),
            ("weakMagnitude", &number("weak", 1.0)?.into()),
        ]);
        Ok(self.0.rumble(options.count("gamepad")?, &effect))
    }
}

impl RawInput {
    fn read<T: Default>(&self, name: &str, field: fn(&Button) -> T) -> T {
        self.0.state.borrow().buttons.get(name).map(field).unwrap_or_default()
    }
}
