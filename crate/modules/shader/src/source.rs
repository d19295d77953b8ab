//! Source text with its includes and defines filled in, and the way back to the user's lines.

use std::collections::BTreeMap;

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
        let (source, open, once, branches) = Default::default();
        let mut expander = Expander { source, language, options, open, once, branches };
        // Nothing may come before WGSL's directives. Otherwise the user's text is last, as errors at the end are in it.
        let mut files = options.includes.values().map(String::as_str).chain([text]);
        let defines_are_last =
            language == Input::Wgsl && files.any(|file| lines(file).any(is_wgsl_directive));
        if !defines_are_last {
            expander.define()?;
        }
        expander.include(options.file_name.as_deref().unwrap_or("shader"), text)?;
        if defines_are_last {
            expander.define()?;
        }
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
    /// The files that are not to be read again, each with the number of `#if` branches that it was read in.
    once: BTreeMap<&'a str, usize>,
    /// How many `#if` branches are open.
    branches: usize,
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
        if self.open.contains(&name) || self.once.contains_key(name) {
            return Ok(());
        }
        ensure!(
            self.open.len() < MAX_INCLUDE_DEPTH,
            LimitExceeded,
            "includes nest over {MAX_INCLUDE_DEPTH} deep"
        );
        let is_glsl = self.language == Input::Glsl;
        let has_guard = is_glsl && lines(text).map(directive).any(is_pragma_once);
        // WGSL has no guards, and nothing in it may be declared twice.
        if has_guard || !is_glsl {
            self.once.insert(name, self.branches);
        }
        self.open.push(name);
        let file = self.source.begin_file(name);
        if has_guard {
            // Only the preprocessor knows whether the branch of an earlier include was taken.
            let guard: String = name.bytes().map(|byte| format!("{byte:02X}")).collect();
            self.source.push(&format!("#ifndef RT_ONCE_{guard}"), file, 1)?;
            self.source.push(&format!("#define RT_ONCE_{guard}"), file, 1)?;
        }
        let mut commented = false;
        for (line, number) in lines(text).zip(1..) {
            let directive = if commented { "" } else { directive(line) };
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
            self.follow_branches(directive);
            // naga reads every version as 450, but refuses the lines that name 430 or `310 es`.
            let dropped = is_pragma_once(directive) || directive.starts_with("version") && is_glsl;
            if !is_glsl && is_wgsl_directive(line) {
                // naga reads subgroup functions, but not their directive. A harmless one keeps the columns.
                self.source.push(&line.replace("subgroups", "f16      "), file, number)?;
            } else {
                self.source.push(if dropped { "" } else { line }, file, number)?;
            }
            commented = ends_in_comment(line, commented);
        }
        if has_guard {
            self.source.push("#endif", file, lines(text).count() as u32)?;
        }
        self.open.pop();
        Ok(())
    }

    /// A file that was read in a branch must be offered again outside it.
    fn follow_branches(&mut self, directive: &str) {
        if ["el", "endif"].iter().any(|word| directive.starts_with(word)) {
            self.branches = self.branches.saturating_sub(1);
            self.once.retain(|_, branches| *branches <= self.branches);
        }
        self.branches += usize::from(["if", "el"].iter().any(|word| directive.starts_with(word)));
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

/// Both languages end a line with CR, LF or both.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'))
}

/// What follows the `#` that a line starts with.
fn directive(line: &str) -> &str {
    line.trim_start().strip_prefix('#').unwrap_or("").trim()
}

fn is_pragma_once(directive: &str) -> bool {
    directive.split_whitespace().take(2).eq(["pragma", "once"])
}

fn is_wgsl_directive(line: &str) -> bool {
    matches!(line.trim_start().split([' ', '\t', '(']).next(), Some("enable" | "requires" | "diagnostic"))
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
