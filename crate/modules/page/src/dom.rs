//! Operations on elements. None of them parses a string as HTML or runs it as script.

use js_sys::{Array, Function};
use rayfront_error::{Result, ensure, error};
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, HtmlElement, Url};

use crate::refused;

const URL_ATTRIBUTES: [&str; 6] = ["action", "data", "formaction", "href", "src", "xlink:href"];

#[wasm_bindgen]
pub fn document() -> Result<Document> {
    crate::window()?.document().ok_or_else(|| error!(Unsupported, "this window has no document"))
}

#[wasm_bindgen]
pub fn create(tag: &str) -> Result<Element> {
    ensure!(!tag.eq_ignore_ascii_case("script"), NotAllowed, "the text of a script element would run");
    document()?.create_element(tag).map_err(|e| refused("create the element", tag, e))
}

#[wasm_bindgen]
pub fn find(within: &Element, selector: &str) -> Result<Option<Element>> {
    within.query_selector(selector).map_err(|e| refused("look for", selector, e))
}

#[wasm_bindgen(js_name = findAll, unchecked_return_type = "HTMLElement[]")]
pub fn find_all(within: &Element, selector: &str) -> Result<Array> {
    let found = within.query_selector_all(selector).map_err(|e| refused("look for", selector, e))?;
    Ok(Array::from(&found))
}

#[wasm_bindgen(js_name = setText)]
pub fn set_text(element: &Element, text: &str) {
    element.set_text_content(Some(text));
}

/// No value removes the attribute.
#[wasm_bindgen(js_name = setAttribute)]
pub fn set_attribute(element: &Element, name: &str, value: Option<String>) -> Result<()> {
    let failed = |e| refused("set the attribute", name, e);
    let Some(value) = value else { return element.remove_attribute(name).map_err(failed) };
    let lower = name.to_ascii_lowercase();
    let handler = lower.starts_with("on") && JsValue::from(&lower).js_in(element);
    ensure!(
        !handler,
        NotAllowed,
        "the attribute \"{name}\" would run text as script; add a listener with on()"
    );
    ensure!(lower != "srcdoc", NotAllowed, "the attribute \"{name}\" would parse text as HTML");
    let script = URL_ATTRIBUTES.contains(&&*lower)
        && Url::new(&value).is_ok_and(|url| url.protocol() == "javascript:");
    ensure!(!script, NotAllowed, "a javascript: URL in \"{name}\" would run text as script");
    element.set_attribute(name, &value).map_err(failed)
}

/// Takes `font-size`, `fontSize` and `--custom` names. An empty value removes the property.
#[wasm_bindgen(js_name = setStyle)]
pub fn set_style(element: &HtmlElement, name: &str, value: &str) -> Result<()> {
    let mut property = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !name.starts_with("--") {
            property.extend(['-', letter.to_ascii_lowercase()]);
        } else {
            property.push(letter);
        }
    }
    element.style().set_property(&property, value).map_err(|e| refused("set the style", name, e))
}

/// Strings among the children become text nodes.
#[wasm_bindgen]
pub fn append(parent: &Element, children: &Array) -> Result<()> {
    parent.append_with_node(children).map_err(|e| refused("append to", &parent.local_name(), e))
}

#[wasm_bindgen]
pub fn listen(element: &Element, event: &str, listener: &Function, enable: bool) -> Result<()> {
    let done = match enable {
        true => element.add_event_listener_with_callback(event, listener),
        false => element.remove_event_listener_with_callback(event, listener),
    };
    done.map_err(|e| refused("listen for", event, e))
}
