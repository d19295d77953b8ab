//! Accessors: typed, strided, possibly sparse arrays in buffer views.

use super::Gltf;
use super::json::{Json, Within};
use crate::limits;
use rayfront_error::{Result, bail, ensure};

#[derive(Clone, Copy, PartialEq)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(json: Json) -> Result<Self> {
        Ok(match json.get("componentType").count()? {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => bail!(InvalidFile, "{other} is not a component type"),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// A double holds every component type exactly.
    #[inline(always)]
    fn read(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => (bytes[0] as i8).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Self::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
        }
    }
}

/// Elements whose range has been checked against their buffer view.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl Elements<'_> {
    fn at(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..]
    }
}

/// An accessor's description. Making one reads no buffer, so sizes can be checked first.
pub struct Accessor<'a> {
    gltf: &'a Gltf,
    json: Json<'a>,
    index: usize,
    component: Component,
    pub count: usize,
    pub width: usize,
}

impl Gltf {
    pub(super) fn accessor(&self, reference: Json) -> Result<Accessor<'_>> {
        let accessors = self.root().get("accessors");
        let index = reference.index_in(accessors)?;
        Accessor::new(self, accessors.at(index), index).within("accessor", index)
    }
}

impl<'a> Accessor<'a> {
    fn new(gltf: &'a Gltf, json: Json<'a>, index: usize) -> Result<Self> {
        let width = match json.get("type").text() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => bail!(InvalidFile, "nothing here can be of type \"{other}\""),
        };
        let (count, limit) = (json.get("count").count()?, limits::TRIANGLES * 3);
        ensure!(count <= limit, LimitExceeded, "it claims {count} elements; the limit is {limit}");
        Ok(Self { gltf, json, index, component: Component::of(json)?, count: count as usize, width })
    }

    pub fn expect_width(self, widths: &[usize], role: &str) -> Result<Self> {
        let Self { index, width, .. } = self;
        ensure!(
            widths.contains(&width),
            InvalidFile,
            "accessor {index} has {width} components: wrong for {role}"
        );
        Ok(self)
    }

    /// Maps stored integers to the unit range, if the accessor is normalised or `always` is set.
    pub fn normalize(&self, values: &mut [f32], always: bool) {
        let one = match self.component {
            _ if !always && !self.json.get("normalized").flag(false) => return,
            Component::I8 => 127.0,
            Component::U8 => 255.0,
            Component::I16 => 32_767.0,
            Component::U16 => 65_535.0,
            Component::U32 | Component::F32 => return,
        };
        values.iter_mut().for_each(|value| *value = (*value / one).max(-1.0));
    }

    /// The stored numbers of the listed elements, which are in rising order and in range; or of all.
    pub fn raw_floats(&self, selection: Option<&[u32]>) -> Result<Vec<f32>> {
        self.read(selection, |number| number as f32).within("accessor", self.index)
    }

    pub fn floats(&self) -> Result<Vec<f32>> {
        let mut values = self.raw_floats(None)?;
        self.normalize(&mut values, false);
        Ok(values)
    }

    pub fn integers(&self) -> Result<Vec<u32>> {
        self.read(None, |number| number as u32).within("accessor", self.index)
    }

    fn elements(&self, json: Json, count: usize, size: usize) -> Result<Elements<'a>> {
        let (bytes, stride) = self.gltf.view(json.get("bufferView"))?;
        let stride = if stride == 0 { size as u64 } else { stride };
        ensure!(
            (size as u64..=4096).contains(&stride),
            InvalidFile,
            "a stride of {stride} bytes does not suit it"
        );
        let start = json.get("byteOffset").count_or(0)?;
        let end = start + count.checked_sub(1).map_or(0, |last| last as u64 * stride + size as u64);
        let length = bytes.len();
        ensure!(end <= length as u64, InvalidFile, "it needs {end} bytes of a buffer view of {length}");
        Ok(Elements { bytes: &bytes[start as usize..], stride: stride as usize })
    }

    fn read<T: Copy + Default>(
        &self,
        selection: Option<&[u32]>,
        convert: impl Fn(f64) -> T,
    ) -> Result<Vec<T>> {
        let (component, width) = (self.component, self.width);
        let size = component.size();
        let dense =
            self.json.get("bufferView").exists().then(|| self.elements(self.json, self.count, size * width));
        let dense = dense.transpose()?;
        let count = selection.map_or(self.count, <[u32]>::len);
        self.gltf.numbers.spend(count as u64 * width as u64)?;

        let mut values = vec![T::default(); count * width];
        let mut copy = |row: usize, element: &[u8]| {
            for (i, value) in values[row * width..][..width].iter_mut().enumerate() {
                *value = convert(component.read(&element[i * size..]));
            }
        };
        if let Some(dense) = dense {
            (0..count).for_each(|row| copy(row, dense.at(selection.map_or(row, |rows| rows[row] as usize))));
        }

        let sparse = self.json.get("sparse");
        if sparse.exists() {
            let changed = sparse.get("count").count()?;
            ensure!(changed <= self.count as u64, InvalidFile, "it has more sparse values than elements");
            self.gltf.numbers.spend(changed)?;
            let (changed, index_type) = (changed as usize, Component::of(sparse.get("indices"))?);
            let indices = self.elements(sparse.get("indices"), changed, index_type.size())?;
            let replacements = self.elements(sparse.get("values"), changed, size * width)?;
            for i in 0..changed {
                let index = index_type.read(indices.at(i)) as u32;
                ensure!((index as usize) < self.count, InvalidFile, "sparse index {index} is out of range");
                if let Some(row) =
                    selection.map_or(Some(index as usize), |rows| rows.binary_search(&index).ok())
                {
                    copy(row, replacements.at(i));
                }
            }
        }
        Ok(values)
    }
}
