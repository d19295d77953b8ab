use std::{fmt::Write, rc::Rc};

use rayfront_error::{Error, error};

use crate::{
    binding::{Binding, BindingKind, Texel},
    declaration::{Declaration, Kind},
};

/// A WGSL module that a browser can compile, and the way back to the files that it came from.
#[derive(Clone, Default)]
pub struct Linked {
    pub code: String,
    /// All in group 0, numbered by position.
    pub bindings: Vec<Binding>,
    /// Each with the offset in `code` of its first span.
    declarations: Vec<(usize, Rc<Declaration>)>,
}

impl Linked {
    pub fn contains(&self, name: &str) -> bool {
        self.declarations.iter().any(|(_, it)| it.name() == name)
    }

    pub fn has_override(&self, name: &str) -> bool {
        self.declarations.iter().any(|(_, it)| it.kind == Kind::Override && it.name() == name)
    }

    /// An error for a byte offset in `code`, located in the file that the text came from.
    pub fn error_at(&self, offset: usize, message: &str) -> Error {
        let Some((start, declaration)) = self.declarations.iter().rfind(|(start, _)| *start <= offset) else {
            return error!(InvalidShader, "{message}");
        };
        let mut rest = offset - start;
        for span in &declaration.spans {
            if rest <= span.len() {
                return declaration.source.error(span.start + rest, message);
            }
            rest -= span.len() + 1;
        }
        declaration.source.error(declaration.name.start, message)
    }

    pub(crate) fn without_directives(&self) -> &str {
        let last = self.declarations.iter().rfind(|(_, it)| it.kind == Kind::Directive);
        &self.code[last.map_or(0, |(start, it)| start + it.spans[0].len())..]
    }

    pub(crate) fn push(&mut self, declaration: &Rc<Declaration>, is_filtered: bool) {
        if let Some(mut kind) = declaration.binding.clone() {
            if let BindingKind::Texture(_, texel @ Texel::Float { .. }) = &mut kind {
                *texel = Texel::Float { is_filtered };
            }
            let _ = writeln!(self.code, "@group(0) @binding({})", self.bindings.len());
            let is_users = !declaration.source.is_library;
            self.bindings.push(Binding { name: declaration.name().into(), kind, is_users });
        }
        self.declarations.push((self.code.len(), declaration.clone()));
        for span in &declaration.spans {
            self.code.push_str(declaration.text(span));
            self.code.push('\n');
        }
    }
}
