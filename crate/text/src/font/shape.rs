use harfrust::{Buffer, Direction, Script, ShapeOptions, ShapePlan, ShaperFont};
use rayfront_error::{Result, error};

use super::FontFace;
use crate::Shaped;

pub fn shape(face: &FontFace, text: &str, is_rtl: bool) -> Result<Vec<Shaped>> {
    let direction = if is_rtl { Direction::RightToLeft } else { Direction::LeftToRight };
    let (shaper, scale) = (ShaperFont::new(&face.model), 1.0 / face.units_per_em());
    let (mut plans, mut buffer, mut glyphs) = (face.plans.borrow_mut(), Buffer::new(), Vec::new());
    let runs = script_runs(text);
    let ends = runs.iter().skip(1).map(|run| run.0).chain([text.len()]);
    for (&(start, script), end) in runs.iter().zip(ends) {
        let known = plans.iter().position(|plan| (plan.direction(), plan.script()) == (direction, script));
        let plan = known.unwrap_or_else(|| {
            plans.push(ShapePlan::new(&face.model, direction, script, None, &face.features));
            plans.len() - 1
        });
        buffer.clear();
        buffer.push_str(&text[start..end]);
        buffer.set_direction(direction);
        buffer.set_script(script);
        let options = ShapeOptions::new().plan(Some(&plans[plan])).features(&face.features);
        harfrust::shape(&shaper, &mut buffer, options)
            .map_err(|_| error!(InvalidFile, "the font's shaping tables are damaged"))?;
        if is_rtl {
            buffer.reverse_clusters();
        }
        glyphs.extend(buffer.glyph_infos().iter().zip(buffer.glyph_positions()).map(|(info, place)| {
            Shaped {
                glyph: info.glyph_id,
                cluster: start as u32 + info.cluster,
                advance: scale * place.x_advance as f32,
                offset: [scale * place.x_offset as f32, -scale * place.y_offset as f32],
            }
        }));
    }
    Ok(glyphs)
}

/// Where each script starts. Digits, punctuation and marks go with the script around them.
fn script_runs(text: &str) -> Vec<(usize, Option<Script>)> {
    let mut runs = vec![(0, None)];
    for (at, letter) in text.char_indices() {
        let script = harfrust::unicode::script(letter.into());
        if [Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script) {
            continue;
        }
        if runs.last_mut().is_some_and(|run| *run.1.get_or_insert(script) != script) {
            runs.push((at, Some(script)));
        }
    }
    runs
}
