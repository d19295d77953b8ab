//! The module that reads font files. The UI module calls it through JavaScript, with flat arrays.

use std::{cell::RefCell, rc::Rc};

use rayfront_error::Result;
use rayfront_text::{Face, Font, FontFace, Raster};
use wasm_bindgen::prelude::*;

const CACHED_FACES: usize = 16;

/// A method's `settings` are the variations, a semicolon and the features. They name a face, so that none has to
/// be freed from JavaScript.
#[wasm_bindgen]
pub struct RawFont {
    font: Rc<Font>,
    /// The newest first.
    faces: RefCell<Vec<(String, Rc<FontFace>)>>,
}

#[wasm_bindgen]
impl RawFont {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self { font: Font::new(bytes)?, faces: RefCell::default() })
    }

    #[wasm_bindgen(js_name = axisTags)]
    pub fn axis_tags(&self) -> Vec<String> {
        self.font.axes().into_iter().map(|axis| axis.0).collect()
    }

    /// The least, default and greatest value of each axis.
    #[wasm_bindgen(js_name = axisRanges)]
    pub fn axis_ranges(&self) -> Vec<f32> {
        self.font.axes().into_iter().flat_map(|axis| axis.1).collect()
    }

    pub fn key(&self, settings: &str) -> Result<u64> {
        Ok(self.face(settings)?.key())
    }

    pub fn metrics(&self, settings: &str) -> Result<Vec<u8>> {
        Ok(bytemuck::bytes_of(&self.face(settings)?.metrics()?).into())
    }

    pub fn covers(&self, settings: &str, text: &str) -> Result<bool> {
        self.face(settings)?.covers(text)
    }

    pub fn shape(&self, settings: &str, text: &str, is_rtl: bool, size: f32) -> Result<Vec<u8>> {
        Ok(bytemuck::cast_slice(&self.face(settings)?.shape(text, is_rtl, size)?).into())
    }

    /// Empty for a glyph that leaves no ink.
    pub fn draw(&self, settings: &str, glyph: u32, size: f32, stretch: f32, shift: f32) -> Result<Vec<u8>> {
        let bitmap = self.face(settings)?.draw(glyph, "", Raster { size, stretch, shift })?;
        Ok(bitmap.map(|bitmap| bitmap.to_bytes()).unwrap_or_default())
    }

    fn face(&self, settings: &str) -> Result<Rc<FontFace>> {
        let mut faces = self.faces.borrow_mut();
        if let Some((_, known)) = faces.iter().find(|(known, _)| known == settings) {
            return Ok(known.clone());
        }
        let (variations, features) = settings.split_once(';').unwrap_or_default();
        let face = Rc::new(self.font.face(variations, features)?);
        faces.truncate(CACHED_FACES - 1);
        faces.insert(0, (settings.into(), face.clone()));
        Ok(face)
    }
}
