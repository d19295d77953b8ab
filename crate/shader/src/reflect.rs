//! Memory layouts of WGSL types, as naga computes them.

use naga::{ArraySize, Handle, Module, ScalarKind, TypeInner};
use rayfront_error::{Result, bail, error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    F16,
    F32,
    I32,
    U32,
}

/// A vector is an array of scalars, and a matrix an array of columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    Scalar(Scalar),
    /// `count` is `None` for an array sized at run time.
    Array {
        element: Box<Layout>,
        count: Option<u32>,
        stride: u32,
    },
    Struct {
        name: String,
        members: Vec<Member>,
        size: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub name: String,
    pub offset: u32,
    pub layout: Layout,
}

impl Layout {
    /// In bytes, with one element for an array sized at run time.
    pub fn size(&self) -> u32 {
        match self {
            Self::Scalar(Scalar::F16) => 2,
            Self::Scalar(_) => 4,
            Self::Array { count, stride, .. } => count.unwrap_or(1) * stride,
            Self::Struct { size, .. } => *size,
        }
    }
}

pub struct Reflection(pub(crate) Module);

impl Reflection {
    pub fn parse(code: &str) -> Result<Self> {
        naga::front::wgsl::parse_str(code)
            .map(Self)
            .map_err(|cause| error!(InvalidShader, "{}", cause.message()))
    }

    /// The layout of the global variable or struct of this name.
    pub fn layout(&self, name: &str) -> Result<Layout> {
        let is_named = |known: &Option<String>| known.as_deref() == Some(name);
        let variable = self.0.global_variables.iter().find(|(_, it)| is_named(&it.name)).map(|(_, it)| it.ty);
        match variable.or_else(|| self.0.types.iter().find(|(_, it)| is_named(&it.name)).map(|(ty, _)| ty)) {
            Some(ty) => self.layout_of(ty, name),
            None => bail!(NotFound, "the shader has no variable or struct `{name}`"),
        }
    }

    fn layout_of(&self, ty: Handle<naga::Type>, name: &str) -> Result<Layout> {
        let scalar = |scalar: naga::Scalar| {
            Ok(Layout::Scalar(match (scalar.kind, scalar.width) {
                (ScalarKind::Float, 2) => Scalar::F16,
                (ScalarKind::Float, 4) => Scalar::F32,
                (ScalarKind::Sint, 4) => Scalar::I32,
                (ScalarKind::Uint, 4) => Scalar::U32,
                _ => bail!(InvalidShader, "`{name}` cannot be stored in a buffer: use u32 in place of bool"),
            }))
        };
        let array = |element, count, stride| Layout::Array { element: Box::new(element), count, stride };
        let vector = |size, of: naga::Scalar| -> Result<Layout> {
            Ok(array(scalar(of)?, Some(size as u32), of.width.into()))
        };
        Ok(match &self.0.types[ty].inner {
            TypeInner::Scalar(of) | TypeInner::Atomic(of) => scalar(*of)?,
            TypeInner::Vector { size, scalar } => vector(*size, *scalar)?,
            TypeInner::Matrix { columns, rows, scalar } => {
                let stride = (*rows as u32).next_power_of_two() * u32::from(scalar.width);
                array(vector(*rows, *scalar)?, Some(*columns as u32), stride)
            }
            TypeInner::Array { base, size, stride } => {
                let count = if let ArraySize::Constant(count) = size { Some(count.get()) } else { None };
                array(self.layout_of(*base, name)?, count, *stride)
            }
            TypeInner::Struct { members, span } => {
                let member = |member: &naga::StructMember| {
                    let name = member.name.clone().unwrap_or_default();
                    Ok(Member { layout: self.layout_of(member.ty, &name)?, name, offset: member.offset })
                };
                let name = self.0.types[ty].name.clone().unwrap_or_default();
                Layout::Struct {
                    name,
                    members: members.iter().map(member).collect::<Result<_>>()?,
                    size: *span,
                }
            }
            _ => bail!(InvalidArgument, "`{name}` is not a buffer, so it cannot take a plain value"),
        })
    }
}
