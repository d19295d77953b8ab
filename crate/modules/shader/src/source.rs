//! Source text with its includes and defines filled in, and the way back to the user's lines.

use rayfront_error::{Result, ensure};

use crate::failure::{Failure, Place};
use crate::options::{Input, Options};

/// Of the expanded text, so that files which include each other many times are stopped too.
pub const MAX_BYTES: usize = 8 << 20;
const MAX_INCLUDE_DEPTH: usize = 64;

/// Stands in for an include that was not supplied. It is an error only if the preprocessor reaches it.
const MISSING: &str = "#error missing include ";

#[derive(Default)]
pub struct Source {
    pub text: String,
    files: Vec<String>,
    /// For each line of `text`: an index into `files`, and the line's number in that file.
    origins: Vec<(usize, u32)>,
}

impl Source {
    pub fn expand(text: &str, language: Input, options: &Options) -> Result<Self> {
        let mut expander =
            Expander { source: Self::default(), language, options, open: vec![], once: vec![] };
        expander.define()?;
        expander.include(options.file_name.as_deref().unwrap_or("shader"), text)?;
        Ok(expander.source)
    }

    pub fn failure(&self, offset: Option<usize>, message: &str) -> Failure {
        let place = offset.and_then(|offset| self.place(offset));
        match place.as_ref().and_then(|place| place.text.strip_prefix(MISSING)) {
            Some(name) => {
                let message = format!("the `includes` option has no file \"{name}\"");
                Failure::at(place.map(|place| Place { text: String::new(), ..place }), &message)
            }
            None => Failure::at(place, message),
        }
    }

    fn place(&self, offset: usize) -> Option<Place> {
        let before = self.text.get(..offset.min(self.text.len().saturating_sub(1)))?;
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let &(file, line) = self.origins.get(before.matches('\n').count())?;
        let text = self.text[start..].lines().next()?.chars().take(200).collect();
        Some(Place {
            file: self.files[file].clone(),
            line,
            column: before[start..].chars().count() as u32 + 1,
            text,
        })
    }

    fn begin_file(&mut self, name: &str) -> usize {
        self.files.push(name.into());
        self.files.len() - 1
    }

    fn push(&mut self, line: &str, file: usize, number: u32) -> Result<()> {
        let fits = self.text.len() + line.len() < MAX_BYTES;
        ensure!(fits, LimitExceeded, "with its includes, the shader is over {} MiB", MAX_BYTES >> 20);
        self.text.extend([line, "\n"]);
        self.origins.push((file, number));
        Ok(())
    }
}

struct Expander<'a> {
    source: Source,
    language: Input,
    options: &'a Options,
    /// The files being read, outermost first.
    open: Vec<&'a str>,
    /// The files that are not to be read again.
    once: Vec<&'a str>,
}

impl<'a> Expander<'a> {
    fn define(&mut self) -> Result<()> {
        let file = self.source.begin_file("defines");
        for ((name, value), number) in self.options.defines.iter().zip(1..) {
            let value = match value {
                serde_json::Value::String(text) => text.clone(),
                serde_json::Value::Bool(on) if self.language == Input::Glsl => u8::from(*on).to_string(),
                other => other.to_string(),
            };
            let named = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let one_line = !value.contains(['\n', '\r', '\\']);
            ensure!(
                named && one_line,
                InvalidArgument,
                "define \"{name}\" needs a plain name and a one-line value"
            );
            if self.language == Input::Glsl {
                self.source.push(&format!("#define {name} {value}"), file, number)?;
            } else {
                self.source.push(&format!("const {name} = {value};"), file, number)?;
            }
        }
        Ok(())
    }

    fn include(&mut self, name: &'a str, text: &str) -> Result<()> {
        // A file that comes round to itself has, in working code, a guard that makes it empty.
        if self.open.contains(&name) || self.once.contains(&name) {
            return Ok(());
        }
        ensure!(
            self.open.len() < MAX_INCLUDE_DEPTH,
            LimitExceeded,
            "includes nest over {MAX_INCLUDE_DEPTH} deep"
        );
        if self.language == Input::Wgsl {
            // WGSL has no guards, and nothing in it may be declared twice.
            self.once.push(name);
        }
        self.open.push(name);
        let file = self.source.begin_file(name);
        let mut commented = false;
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let directive = line.trim_start().strip_prefix('#').filter(|_| !commented).unwrap_or("").trim();
            if let Some(argument) = directive.strip_prefix("include") {
                let wanted = argument.split(['"', '<', '>']).nth(1).unwrap_or(argument.trim());
                match self.find(name, wanted) {
                    Some((name, text)) => {
                        self.source.push(&" ".repeat(line.len()), file, number)?;
                        self.include(name, text)?;
                    }
                    None => self.source.push(&format!("{MISSING}{wanted}"), file, number)?,
                }
                continue;
            }
            let once = directive.split_whitespace().take(2).eq(["pragma", "once"]);
            self.once.extend(once.then_some(name));
            // naga reads every version as 450, but refuses the lines that name 430 or `310 es`.
            let dropped = once || directive.starts_with("version") && self.language == Input::Glsl;
            self.source.push(if dropped { "" } else { line }, file, number)?;
            commented = ends_in_comment(line, commented);
        }
        self.open.pop();
        Ok(())
    }

    /// Looks beside the including file first.
    fn find(&self, from: &str, wanted: &str) -> Option<(&'a str, &'a str)> {
        let mut path: Vec<_> = from.split('/').collect();
        path.pop();
        for part in wanted.split(['/', '\\']) {
            match part {
                "." => {}
                ".." => drop(path.pop()),
                _ => path.push(part),
            }
        }
        let includes = &self.options.includes;
        let (name, text) =
            includes.get_key_value(&path.join("/")).or_else(|| includes.get_key_value(wanted))?;
        Some((name, text))
    }
}

/// Whether a block comment is open at the end of the line, given whether one was at its start.
fn ends_in_comment(line: &str, mut commented: bool) -> bool {
    let mut rest = line.as_bytes();
    while !rest.is_empty() {
        rest = match (commented, rest) {
            (false, [b'/', b'/', ..]) => break,
            (false, [b'/', b'*', after @ ..]) | (true, [b'*', b'/', after @ ..]) => {
                commented = !commented;
                after
            }
            _ => &rest[1..],
        };
    }
    commented
}
