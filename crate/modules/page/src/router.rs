//! Follows the URL's hash and runs the handler of the route that it matches.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use gloo_events::EventListener;
use js_sys::{Array, Function, Object, Reflect};
use rayfront_error::{Result, error};
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, History, Url, UrlSearchParams, Window};

use crate::refused;
use crate::routes::Routes;

/// Handlers that redirect more often than this are going round in a circle.
const MAX_REDIRECTS: usize = 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportError)]
    fn report_error(error: &JsValue);
}

/// The stay on one route.
struct Visit {
    hash: String,
    /// Aborted on leaving, which is what runs the route's clean-up.
    leaving: AbortController,
}

struct Router {
    window: Window,
    routes: Routes,
    /// Called with the route's description, or null where none matches, and the visit's signal.
    enter: Function,
    visit: RefCell<Option<Visit>>,
    following: Cell<bool>,
    listener: RefCell<Option<EventListener>>,
}

impl Router {
    fn hash(&self) -> String {
        self.window.location().hash().unwrap_or_default()
    }

    fn describe(&self, target: &str) -> Result<JsValue, JsValue> {
        let target = target.strip_prefix('#').unwrap_or(target);
        let target = target.split_once('#').map_or(target, |(before, _)| before);
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let Some(found) = self.routes.find(path) else { return Ok(JsValue::NULL) };

        let params = Object::new();
        for (name, value) in found.params {
            Reflect::set(&params, &name.into(), &value.into())?;
        }
        let route = Object::new();
        let path = format!("/{}", path.trim_start_matches('/'));
        Reflect::set(&route, &"pattern".into(), &found.pattern.into())?;
        Reflect::set(&route, &"path".into(), &path.into())?;
        Reflect::set(&route, &"params".into(), &params)?;
        Reflect::set(&route, &"query".into(), &UrlSearchParams::new_with_str(query)?.into())?;
        Ok(route.into())
    }

    fn leave(&self) {
        if let Some(visit) = self.visit.take() {
            visit.leaving.abort();
        }
    }

    fn is_running(&self) -> bool {
        self.listener.borrow().is_some()
    }

    /// Leaves the current route for the one in the URL. Returns false if there was nothing to do.
    fn step(&self) -> Result<bool, JsValue> {
        if self.visit.borrow().as_ref().is_some_and(|visit| visit.hash == self.hash()) {
            return Ok(false);
        }
        // The clean-up may itself navigate, or destroy the router.
        self.leave();
        if !self.is_running() {
            return Ok(false);
        }
        let (hash, leaving) = (self.hash(), AbortController::new()?);
        let (route, signal) = (self.describe(&hash)?, leaving.signal());
        self.visit.replace(Some(Visit { hash, leaving }));
        self.enter.call2(&JsValue::NULL, &route, &signal)?;
        Ok(true)
    }

    /// A navigation from inside a handler is followed once that handler has returned.
    fn follow(&self) {
        if self.following.replace(true) {
            return;
        }
        let moved = |_| self.step().inspect_err(report_error).unwrap_or(true);
        if (0..=MAX_REDIRECTS).all(moved) {
            let hash = self.hash();
            report_error(
                &error!(LimitExceeded, "the routes redirect in a circle, through \"{hash}\"").into(),
            );
        }
        self.following.set(false);
    }
}

#[wasm_bindgen]
pub struct RawRouter(Rc<Router>);

#[wasm_bindgen]
impl RawRouter {
    #[wasm_bindgen(constructor)]
    pub fn new(patterns: &Array, enter: Function) -> Result<RawRouter> {
        let window = crate::window()?;
        let mut routes = Routes::default();
        for pattern in patterns.iter() {
            routes.add(&pattern.as_string().unwrap_or_default())?;
        }
        Ok(Self(Rc::new_cyclic(|router: &Weak<Router>| {
            let router = router.clone();
            let listener = EventListener::new(&window, "hashchange", move |_| {
                router.upgrade().inspect(|router| router.follow());
            });
            let listener = RefCell::new(Some(listener));
            Router { window, routes, enter, visit: RefCell::default(), following: Cell::default(), listener }
        })))
    }

    pub fn start(&self) {
        self.0.follow();
    }

    #[wasm_bindgen(js_name = match)]
    pub fn find(&self, target: &str) -> Result<JsValue, JsValue> {
        self.0.describe(target)
    }

    pub fn navigate(&self, target: &str, replace: bool) -> Result<(), JsValue> {
        let history = self.0.window.history()?;
        // The whole URL, because a bare hash would be resolved against the page's <base>.
        let url = Url::new(&self.0.window.location().href()?)?;
        url.set_hash(&format!("#/{}", target.trim_start_matches('#').trim_start_matches('/')));
        let write = match replace || url.hash() == self.0.hash() {
            true => History::replace_state_with_url,
            false => History::push_state_with_url,
        };
        write(&history, &JsValue::NULL, "", Some(&url.href())).map_err(|e| refused("go to", target, e))?;
        self.0.follow();
        Ok(())
    }

    pub fn go(&self, steps: i32) -> Result<(), JsValue> {
        self.0.window.history()?.go_with_delta(steps)
    }

    pub fn destroy(&self) {
        self.0.listener.take();
        self.0.leave();
    }
}
