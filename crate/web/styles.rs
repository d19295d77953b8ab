//! Inline styles that are put on the user's canvas for a while.

use std::cell::RefCell;

use web_sys::{CssStyleDeclaration, HtmlCanvasElement};

struct Change {
    property: &'static str,
    before: String,
    after: String,
}

pub struct Styles {
    inline: CssStyleDeclaration,
    changes: RefCell<Vec<Change>>,
}

impl Styles {
    pub fn new(canvas: &HtmlCanvasElement) -> Self {
        Self { inline: canvas.style(), changes: RefCell::default() }
    }

    fn get(&self, property: &str) -> String {
        self.inline.get_property_value(property).unwrap_or_default()
    }

    pub fn set(&self, property: &'static str, value: &str) {
        let changes = &mut *self.changes.borrow_mut();
        let mut before = self.get(property);
        if let Some(at) = changes.iter().position(|change| change.property == property) {
            let earlier = changes.swap_remove(at);
            if earlier.after == before {
                before = earlier.before;
            }
        }
        let _ = self.inline.set_property(property, value);
        changes.push(Change { property, before, after: self.get(property) });
    }

    /// Puts back what was there. A property that the page has changed since is the page's.
    pub fn restore(&self) {
        for Change { property, before, after } in self.changes.take() {
            if self.get(property) == after {
                let _ = self.inline.set_property(property, &before);
            }
        }
    }
}
