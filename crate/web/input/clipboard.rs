//! The clipboard: the user's own copy and paste, and access to it from code.

use js_sys::{Array, Promise, Reflect};
use rayfront_error::{Result, error};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Clipboard, ClipboardEvent, ClipboardItem, DataTransfer};

use super::{Input, Page};
use crate::task::object;

pub fn files(data: &DataTransfer) -> JsValue {
    data.files().map_or_else(Array::new, |files| Array::from(&files)).into()
}

impl Input {
    /// These events follow the platform's shortcuts on every keyboard layout, which key names do not.
    pub(super) fn on_clipboard(&self, page: &Page, name: &str, event: &ClipboardEvent) {
        let Some(data) = event.clipboard_data() else { return };
        if name == "paste" {
            let text = data.get_data("text/plain").unwrap_or_default();
            if page.is_editing() {
                // Or the same text would arrive again, as if typed.
                event.prevent_default();
            }
            return self.announce(name, event, object(&[("text", &text.into()), ("files", &files(&data))]));
        }
        let request = object(&[("text", &JsValue::NULL), ("native", event)]);
        self.emit.send(name, &request);
        if let Some(text) = Reflect::get(&request, &"text".into()).ok().and_then(|text| text.as_string()) {
            let _ = data.set_data("text/plain", &text);
            event.prevent_default();
            self.request_frame();
        }
    }
}

/// Every call reaches the browser at once, because Safari allows it only inside the user's gesture.
#[wasm_bindgen]
pub struct RawClipboard(Clipboard);

#[wasm_bindgen]
impl RawClipboard {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<RawClipboard> {
        let clipboard = web_sys::window().map(|window| window.navigator().clipboard());
        let clipboard = clipboard.filter(|clipboard| !clipboard.is_undefined());
        clipboard.map(Self).ok_or_else(|| error!(Unsupported, "the clipboard needs a page served over HTTPS"))
    }

    #[wasm_bindgen(js_name = readText)]
    pub fn read_text(&self) -> Promise {
        self.0.read_text().unchecked_into()
    }

    #[wasm_bindgen(js_name = writeText)]
    pub fn write_text(&self, text: &str) -> Promise {
        self.0.write_text(text).unchecked_into()
    }

    /// Resolves to a PNG, the one image type that every browser has, or to null.
    #[wasm_bindgen(js_name = readImage)]
    pub fn read_image(&self) -> Promise {
        let items = self.0.read();
        wasm_bindgen_futures::future_to_promise(async move {
            let items: Array = items.await?.unchecked_into();
            let mut items = items.iter().map(ClipboardItem::unchecked_from_js);
            let image = items.find(|item| item.types().includes(&"image/png".into(), 0));
            Ok(image.map_or(JsValue::NULL, |item| item.get_type("image/png").into()))
        })
    }

    #[wasm_bindgen(js_name = writeImage)]
    pub fn write_image(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Blob | Promise<Blob>")] png: &Blob,
    ) -> Result<Promise, JsValue> {
        let record = object(&[("image/png", png)]);
        let item = ClipboardItem::new_with_record_from_str_to_blob_promise(record.unchecked_ref())?;
        Ok(self.0.write(&Array::of1(&item)).unchecked_into())
    }
}
