//! Lays JavaScript values out as a user's WGSL types.

use js_sys::{Array, ArrayBuffer, Reflect};
use rayfront_error::{Result, ensure, error};
use rayfront_shader::reflect::{Layout, Reflection, Scalar};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct RawLayouts(Reflection);

#[wasm_bindgen]
impl RawLayouts {
    #[wasm_bindgen(constructor)]
    pub fn new(code: &str) -> Result<Self> {
        Reflection::parse(code).map(Self)
    }

    /// The fewest bytes that a variable or struct takes.
    pub fn size(&self, name: &str) -> Result<u32> {
        Ok(self.0.layout(name)?.size())
    }

    pub fn encode(&self, name: &str, value: &JsValue) -> Result<Vec<u8>> {
        let layout = self.0.layout(name)?;
        let mut bytes = vec![0; layout.size() as usize];
        write(&mut bytes, 0, &layout, value, &Path(None, Step::Member(name)))?;
        Ok(bytes)
    }
}

enum Step<'a> {
    Member(&'a str),
    Element(u32),
}

/// Where a value is in the whole, for errors.
struct Path<'a>(Option<&'a Path<'a>>, Step<'a>);

impl std::fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.map_or(Ok(()), |parent| parent.fmt(f))?;
        match self.1 {
            Step::Member(name) => write!(f, "{}{name}", if self.0.is_some() { "." } else { "" }),
            Step::Element(index) => write!(f, "[{index}]"),
        }
    }
}

fn write(bytes: &mut Vec<u8>, offset: u32, layout: &Layout, value: &JsValue, path: &Path) -> Result<()> {
    match layout {
        Layout::Scalar(scalar) => {
            let word = encode_scalar(*scalar, value, path)?.to_le_bytes();
            let size = layout.size() as usize;
            bytes[offset as usize..][..size].copy_from_slice(&word[..size]);
        }
        Layout::Struct { members, .. } => {
            ensure!(value.is_object(), InvalidArgument, "`{path}` must be an object");
            for member in members {
                let field = Reflect::get(value, &member.name.as_str().into()).unwrap_or_default();
                let path = Path(Some(path), Step::Member(&member.name));
                write(bytes, offset + member.offset, &member.layout, &field, &path)?;
            }
        }
        Layout::Array { element, count, stride } => {
            let items =
                items(value, element).ok_or_else(|| error!(InvalidArgument, "`{path}` must be an array"))?;
            // An array of structs may be shorter than its type, as a list of lights is. The rest is zero.
            let (given, wanted) = (items.length(), count.unwrap_or(items.length()));
            let fits = given == wanted || (given < wanted && matches!(**element, Layout::Struct { .. }));
            ensure!(fits, InvalidArgument, "`{path}` must have {wanted} elements, not {given}");
            bytes.resize(bytes.len().max((offset + wanted * stride) as usize), 0);
            for (index, item) in (0..).zip(items.iter()) {
                write(
                    bytes,
                    offset + index * stride,
                    element,
                    &item,
                    &Path(Some(path), Step::Element(index)),
                )?;
            }
        }
    }
    Ok(())
}

/// The elements of `value`. Numbers in one flat list, as a matrix usually comes, are grouped into elements.
fn items(value: &JsValue, element: &Layout) -> Option<Array> {
    let items = (Array::is_array(value) || ArrayBuffer::is_view(value)).then(|| Array::from(value))?;
    let group = numbers_in(element).filter(|group| *group > 1 && items.get(0).as_f64().is_some());
    Some(match group {
        Some(group) => {
            (0..items.length()).step_by(group as usize).map(|at| items.slice(at, at + group)).collect()
        }
        None => items,
    })
}

fn numbers_in(layout: &Layout) -> Option<u32> {
    match layout {
        Layout::Scalar(_) => Some(1),
        Layout::Array { element, count, .. } => Some((*count)? * numbers_in(element)?),
        Layout::Struct { .. } => None,
    }
}

fn encode_scalar(scalar: Scalar, value: &JsValue, path: &Path) -> Result<u32> {
    let number = value.as_f64().or(value.as_bool().map(f64::from));
    let number = number.ok_or_else(|| error!(InvalidArgument, "`{path}` must be a number"))?;
    let whole = |least: i64, most: i64| {
        let fits = number.fract() == 0.0 && (least..=most).contains(&(number as i64));
        ensure!(fits, InvalidArgument, "`{path}` must be a whole number from {least} to {most}");
        Ok(number as i64 as u32)
    };
    match scalar {
        Scalar::F16 => Ok(half::f16::from_f64(number).to_bits().into()),
        Scalar::F32 => Ok((number as f32).to_bits()),
        Scalar::I32 => whole(i32::MIN.into(), i32::MAX.into()),
        Scalar::U32 => whole(0, u32::MAX.into()),
    }
}
