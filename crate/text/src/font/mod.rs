//! Faces from font files: TrueType, OpenType, WOFF and WOFF2.

mod color;
mod outline;
mod shape;

use std::{
    cell::{OnceCell, RefCell},
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use harfrust::{Feature, ShapePlan};
use rayfront_error::{Result, ensure, error};
use skrifa::{
    FontRef, MetadataProvider, Tag,
    instance::{LocationRef, Size},
    outline::{GlyphStyles, HintingInstance},
    raw::TableProvider,
};

use crate::{Bitmap, Face, Metrics, Raster, Shaped, key_of};

const MAX_FONT_BYTES: usize = 1 << 28;

/// A font file, or the first font of a collection.
pub struct Font {
    id: u64,
    bytes: Arc<Vec<u8>>,
    model: harfrust::Font,
    has_color: bool,
    /// The script of each glyph, which the hinter needs and is slow to work out.
    styles: OnceCell<GlyphStyles>,
}

impl Font {
    pub fn new(bytes: Vec<u8>) -> Result<Rc<Self>> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let bytes = Arc::new(unpack(bytes)?);
        let not_a_font = || error!(InvalidFile, "it is not a TrueType, OpenType, WOFF or WOFF2 font");
        let file = FontRef::from_index(&bytes, 0).map_err(|_| not_a_font())?;
        for record in file.table_directory.table_records() {
            let end = u64::from(record.offset()) + u64::from(record.length());
            ensure!(end <= bytes.len() as u64, InvalidFile, "it ends before its {} table does", record.tag());
        }
        let is_whole = file.head().is_ok_and(|head| head.units_per_em() > 0) && file.hmtx().is_ok();
        ensure!(
            is_whole && file.charmap().has_map(),
            InvalidFile,
            "its metrics or character map are damaged"
        );
        let has_color =
            [b"COLR", b"CBDT", b"sbix"].iter().any(|tag| file.table_data(Tag::new(tag)).is_some());
        ensure!(
            has_color || file.outline_glyphs().format().is_some(),
            InvalidFile,
            "it has no glyphs to draw"
        );
        let shared: Arc<dyn AsRef<[u8]> + Send + Sync> = bytes.clone();
        let model = harfrust::Font::new(shared, 0).ok_or_else(not_a_font)?;
        let id = COUNT.fetch_add(1, Ordering::Relaxed);
        Ok(Rc::new(Self { id, bytes, model, has_color, styles: OnceCell::new() }))
    }

    /// The tag and the least, default and greatest value of each axis of variation.
    pub fn axes(&self) -> Vec<(String, [f32; 3])> {
        let axes = self.file().axes();
        axes.iter()
            .map(|it| (it.tag().to_string(), [it.min_value(), it.default_value(), it.max_value()]))
            .collect()
    }

    /// Both are lists as HarfBuzz writes them: `wght=700,wdth=80` and `liga=0,tnum=1`. What the font lacks is ignored.
    pub fn face(self: &Rc<Self>, variations: &str, features: &str) -> Result<FontFace> {
        let values = settings(variations, |text| {
            let (tag, value) = text.split_once('=')?;
            Some((tag.parse::<Tag>().ok()?, value.parse::<f32>().ok().filter(|it| it.is_finite())?))
        })?;
        let model = self.model.instance_builder().variations(&values).build();
        Ok(FontFace {
            key: key_of((self.id, model.normalized_coords())),
            font: self.clone(),
            model,
            features: settings(features, |text| text.parse().ok())?,
            plans: RefCell::default(),
            hinters: RefCell::default(),
        })
    }

    fn file(&self) -> FontRef<'_> {
        FontRef::from_index(&self.bytes, 0).expect("it was read once")
    }
}

fn settings<T>(list: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>> {
    let read = |text| parse(text).ok_or_else(|| error!(InvalidArgument, "`{text}` is not a font setting"));
    list.split_terminator(',').map(read).collect()
}

fn unpack(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let unpack = match bytes.first_chunk() {
        Some(b"wOF2") => wuff::decompress_woff2,
        Some(b"wOFF") => wuff::decompress_woff1,
        _ => return Ok(bytes),
    };
    let size = bytes.get(16..).and_then(<[u8]>::first_chunk).map_or(0, |size| u32::from_be_bytes(*size));
    ensure!(size as usize <= MAX_FONT_BYTES, LimitExceeded, "it unpacks to over {MAX_FONT_BYTES} bytes");
    unpack(&bytes).map_err(|_| error!(InvalidFile, "its compressed data is damaged"))
}

/// A font with its axes and features set.
pub struct FontFace {
    key: u64,
    font: Rc<Font>,
    model: harfrust::Font,
    features: Vec<Feature>,
    /// One for each script and direction met.
    plans: RefCell<Vec<ShapePlan>>,
    /// For the latest sizes.
    hinters: RefCell<Vec<HintingInstance>>,
}

impl FontFace {
    fn location(&self) -> LocationRef<'_> {
        self.model.normalized_coords().into()
    }

    fn units_per_em(&self) -> f32 {
        self.model.units_per_em().into()
    }
}

impl Face for FontFace {
    fn key(&self) -> u64 {
        self.key
    }

    fn metrics(&self) -> Result<Metrics> {
        let metrics = self.font.file().metrics(Size::unscaled(), self.location());
        let [ascent, descent, line_gap] =
            [metrics.ascent, metrics.descent, metrics.leading].map(|units| units.abs() / self.units_per_em());
        Ok(Metrics { ascent, descent, line_gap })
    }

    fn covers(&self, text: &str) -> Result<bool> {
        let map = self.font.file().charmap();
        Ok(text.chars().all(|letter| match letter {
            // This selector asks for an emoji in colour.
            '\u{fe0f}' => self.font.has_color,
            // Joiners, direction marks, selectors and tags steer shaping, and need no glyph.
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' => true,
            '\u{fe00}'..='\u{fe0e}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}' => true,
            _ => !letter.is_control() && map.map(letter).is_some(),
        }))
    }

    fn shape(&self, text: &str, is_rtl: bool, _: f32) -> Result<Vec<Shaped>> {
        shape::shape(self, text, is_rtl)
    }

    fn draw(&self, glyph: u32, _: &str, raster: Raster) -> Result<Option<Bitmap>> {
        let colored = self.font.has_color.then(|| color::draw(self, glyph.into(), raster)).flatten();
        Ok(colored.or_else(|| outline::draw(self, glyph.into(), raster)))
    }
}
