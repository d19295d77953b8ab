//! DOM listeners with one owner, and the events that go back to JavaScript.

use std::rc::{Rc, Weak};

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AddEventListenerOptions, Event, EventTarget};

/// One handler for any number of targets and event types. Dropping it removes every listener.
pub struct Listeners {
    /// `Fn`, where gloo's are `FnMut`: a user's callback can cause an event inside another.
    handler: Closure<dyn Fn(Event)>,
    removal: AbortController,
}

impl Listeners {
    pub fn new<T: 'static>(owner: &Rc<T>, handle: fn(&Rc<T>, &str, &Event)) -> Self {
        let owner = Rc::downgrade(owner);
        let handler = Closure::new(move |event: Event| {
            Weak::upgrade(&owner).inspect(|owner| handle(owner, &event.type_(), &event));
        });
        Self { handler, removal: AbortController::new().unwrap_throw() }
    }

    /// `types` are separated by spaces.
    pub fn add(&self, target: &EventTarget, types: &str) {
        self.listen(target, types, false);
    }

    pub fn add_once(&self, target: &EventTarget, types: &str) {
        self.listen(target, types, true);
    }

    fn listen(&self, target: &EventTarget, types: &str, once: bool) {
        let options = AddEventListenerOptions::new();
        options.set_once(once);
        options.set_signal(&self.removal.signal());
        let handler = self.handler.as_ref().unchecked_ref();
        for name in types.split_ascii_whitespace() {
            let _ = target
                .add_event_listener_with_callback_and_add_event_listener_options(name, handler, &options);
        }
    }

    pub fn remove_all(&self) {
        self.removal.abort();
    }
}

impl Drop for Listeners {
    fn drop(&mut self) {
        self.remove_all();
    }
}

/// Dispatches an event on a TypeScript object. Users' code runs inside it, so nothing may be borrowed.
pub struct Emit(pub Function);

impl Emit {
    pub fn send(&self, name: &str, detail: &JsValue) {
        let _ = self.0.call2(&JsValue::NULL, &name.into(), detail);
    }
}
