//! The front ends: from the user's bytes to naga's representation.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Span, front};
use rayfront_error::{ensure, error};

use crate::failure::{Failure, with_causes};
use crate::options::{Input, Options};
use crate::source::{MAX_BYTES, Source};
use crate::spirv;

/// What the module's spans point into.
enum Origin {
    Text(Source),
    Spirv(spirv::Lines),
}

pub struct Shader {
    pub module: Module,
    origin: Origin,
}

impl Shader {
    pub fn read(bytes: &[u8], options: &Options) -> Result<Self, Failure> {
        ensure!(bytes.len() <= MAX_BYTES, LimitExceeded, "the shader is over {} MiB", MAX_BYTES >> 20);
        let mut shader =
            match options.from.unwrap_or(if spirv::is_binary(bytes) { Input::Spirv } else { Input::Wgsl }) {
                Input::Spirv => {
                    let (module, lines) = spirv::read(bytes)?;
                    Self { module, origin: Origin::Spirv(lines) }
                }
                language => Self::read_text(&String::from_utf8_lossy(bytes), language, options)?,
            };
        crate::resources::name_all(&mut shader.module);
        shader.select_entry_points(options)?;
        Ok(shader)
    }

    fn read_text(text: &str, language: Input, options: &Options) -> Result<Self, Failure> {
        let source = Source::expand(text, language, options)?;
        let module = if language == Input::Wgsl {
            front::wgsl::parse_str(&source.text).map_err(|error| {
                source.failure(error.labels().find_map(|(span, _)| start(span)), error.message())
            })?
        } else {
            let stage =
                options.stage.ok_or_else(|| error!(InvalidArgument, "GLSL needs the `stage` option"))?;
            let options = front::glsl::Options::from(naga::ShaderStage::from(stage));
            front::glsl::Frontend::default().parse(&options, &source.text).map_err(|all| {
                let first = &all.errors[0];
                let offset = start(first.meta).or_else(|| preprocessor_error(&source.text));
                source.failure(offset, &first.kind.to_string())
            })?
        };
        Ok(Self { module, origin: Origin::Text(source) })
    }

    fn select_entry_points(&mut self, options: &Options) -> Result<(), Failure> {
        let names: Vec<_> = self.module.entry_points.iter().map(|entry| entry.name.clone()).collect();
        self.module.entry_points.retain(|entry| {
            options.stage.is_none_or(|stage| entry.stage == stage.into())
                && options.entry_point.as_ref().is_none_or(|name| entry.name == *name)
        });
        let asked = options.stage.is_some() || options.entry_point.is_some();
        let found = !asked || !self.module.entry_points.is_empty();
        ensure!(
            found,
            NotFound,
            "no entry point has that name and stage; the shader has [{}]",
            names.join(", ")
        );
        Ok(())
    }

    pub fn validate(&self, capabilities: Capabilities) -> Result<ModuleInfo, Failure> {
        Validator::new(ValidationFlags::all(), capabilities).validate(&self.module).map_err(|error| {
            // The spans run from the whole function down to the expression at fault.
            let offset = error.spans().filter_map(|(span, _)| start(*span)).last();
            let message = with_causes(error.as_inner());
            match &self.origin {
                Origin::Text(source) => source.failure(offset, &message),
                Origin::Spirv(lines) => lines.failure(offset.map(|bytes| bytes / 4), &message),
            }
        })
    }
}

fn start(span: Span) -> Option<usize> {
    span.to_range().map(|range| range.start)
}

/// Some of the preprocessor's errors have no place. They are just after the last good token.
fn preprocessor_error(text: &str) -> Option<usize> {
    let good = pp_rs::pp::Preprocessor::new(text).map_while(Result::ok);
    Some(good.last()?.location.end as usize)
}
