//! Keys, focus, and text with its composition.

use wasm_bindgen::prelude::*;
use web_sys::{CompositionEvent, Element, Event, FocusEvent, HtmlTextAreaElement, InputEvent, KeyboardEvent};

use super::{Input, Page};
use crate::task::object;
use crate::window::holds;

/// 16 px text keeps iOS from zooming in on it.
const EDITOR_STYLE: &str =
    "position:fixed;width:1px;height:1em;padding:0;border:0;opacity:0;pointer-events:none;font-size:16px";

fn is_key(name: &str) -> bool {
    !["Mouse", "Touch", "Pen", "Gamepad"].iter().any(|device| name.starts_with(device))
}

impl Page {
    pub(super) fn is_focused(&self) -> bool {
        let focused = |element: &Element| element.matches(":focus").unwrap_or(false);
        focused(&self.canvas) || self.is_editing()
    }

    pub(super) fn is_editing(&self) -> bool {
        self.editor.get().is_some_and(|editor| holds(editor, "activeElement"))
    }

    /// While nothing has the focus, keys go to the canvas, so that it needs no click first.
    pub(super) fn has_keyboard(&self) -> bool {
        self.is_focused() || self.document.active_element() == self.document.body().map(Element::from)
    }

    fn editor(&self) -> &HtmlTextAreaElement {
        self.editor.get_or_init(|| {
            let editor: HtmlTextAreaElement =
                self.document.create_element("textarea").unwrap_throw().unchecked_into();
            editor.style().set_css_text(EDITOR_STYLE);
            editor.set_tab_index(-1);
            let _ = editor.set_attribute("autocapitalize", "off");
            self.listeners.add(&editor, "input compositionupdate compositionend");
            // Outside the canvas's modal dialog, it could not take the focus.
            let _ = self.canvas.after_with_node_1(&editor);
            editor
        })
    }
}

impl Input {
    pub(super) fn on_key(&self, page: &Page, name: &str, event: &KeyboardEvent) {
        // Browsers fill in forms with key events that have no key, and an IME's keys are its own.
        let down = name == "keydown";
        if !event.is_instance_of::<KeyboardEvent>() || down && event.is_composing() {
            return;
        }
        let (code, key) = (event.code(), event.key());
        // Windows reports AltGr, which types text, as Ctrl and Alt.
        let is_shortcut = event.meta_key() || event.ctrl_key() && !event.alt_key();
        let is_bound = {
            let buttons = &mut self.state.borrow_mut().buttons;
            buttons.set(&code, u8::from(down).into());
            // macOS sends no keyup for keys that are let go under Command.
            if !down && key == "Meta" {
                buttons.release_where(is_key);
            }
            buttons.is_bound(&code)
        };
        let steers = self.controls.get() > 0 && code.starts_with("Arrow") && page.is_focused();
        if (is_bound || steers) && !is_shortcut && !page.is_editing() {
            event.prevent_default();
        }
        let fields =
            [("code", &code.into()), ("key", &key.as_str().into()), ("repeat", &event.repeat().into())];
        self.announce(name, event, object(&fields));
        if down && !is_shortcut && !page.is_editing() && key.chars().nth(1).is_none() {
            self.type_text(&key, event);
        }
    }

    pub(super) fn on_focus(&self, page: &Page, name: &str, event: &FocusEvent) {
        // No keyup will come for what is held now.
        let lost = match name {
            "blur" => true,
            "focusin" => !page.is_focused(),
            _ => event.related_target().is_none() && !page.document.has_focus().unwrap_or(true),
        };
        if lost && !self.state.borrow().buttons.physical.is_empty() {
            self.state.borrow_mut().buttons.release_where(is_key);
            self.changed();
        }
        if name == "focusin" && self.wants_text.get() && page.is_focused() {
            let _ = page.editor().focus();
        }
    }

    pub(super) fn on_editor(&self, page: &Page, name: &str, event: &Event) {
        if name != "input" {
            let text =
                event.unchecked_ref::<CompositionEvent>().data().filter(|_| name == "compositionupdate");
            self.announce("composition", event, object(&[("text", &text.unwrap_or_default().into())]));
        }
        if name == "compositionend" || name == "input" && !event.unchecked_ref::<InputEvent>().is_composing()
        {
            let text = page.editor().value();
            page.editor().set_value("");
            self.type_text(&text, event);
        }
    }

    fn type_text(&self, text: &str, native: &Event) {
        if !text.is_empty() {
            self.state.borrow_mut().text.push_str(text);
            self.announce("text", native, object(&[("text", &text.into())]));
        }
    }

    /// `caret` is where the IME shows its candidates, in the canvas's CSS pixels. None ends text entry.
    pub(super) fn set_text_entry(&self, caret: Option<[f64; 2]>) {
        let Some(page) = self.page() else { return };
        self.wants_text.set(caret.is_some());
        if let Some([x, y]) = caret {
            let (bounds, editor) = (page.canvas.get_bounding_client_rect(), page.editor());
            for (side, offset) in [("left", bounds.left() + x), ("top", bounds.top() + y)] {
                let _ = editor.style().set_property(side, &format!("{}px", offset as i32));
            }
            let _ = editor.focus();
        } else if page.is_editing() {
            let _ = page.canvas.focus();
        }
    }
}
