use rayfront_error::{Error, error};

/// One WGSL file.
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// Library code reaches the user's only through `@weak` names and names with our prefix, so that its
    /// local variables never pull in a user's global of the same name.
    pub is_library: bool,
}

impl Source {
    /// An error that starts with `file:line:column`.
    pub fn error(&self, offset: usize, message: &str) -> Error {
        let before = self.text.get(..offset).unwrap_or_default();
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let (line, column) = (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1);
        error!(InvalidShader, "{}:{line}:{column}: {message}", self.name)
    }
}
