//! For build scripts: embeds a crate's WGSL, and writes the Rust twins of its structs and constants.

use std::{
    env,
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use heck::ToSnakeCase;
use naga::{Expression, Literal};

use crate::{
    Library, Program,
    minify::minify,
    reflect::{Layout, Reflection, Scalar},
};

/// Writes `$OUT_DIR/wgsl.rs`, which declares `WGSL`, a [`Library`] of the files in `wgsl/FOLDER` for each
/// of `folders`, and a Rust item for each struct or constant that `exports` lists as `(file, names)`.
///
/// Struct fields are in snake case and padding is explicit, so fill the rest with `..Default::default()`.
/// A constant needs a concrete type, as in `1u`.
pub fn embed(folders: &[&str], exports: &[(&str, &[&str])]) {
    let manifest = PathBuf::from(env::var("CARGO_MANIFEST_DIR").expect("run by Cargo"));
    let root =
        manifest.ancestors().map(|dir| dir.join("wgsl")).find(|dir| dir.is_dir()).expect("a wgsl folder");
    let mut files = Vec::new();
    collect(&root, &root, &mut files);
    files.sort();
    let library: Library = files.leak();

    let mut rust = String::from("pub static WGSL: rayfront_shader::Library = &[\n");
    for folder in folders {
        println!("cargo::rerun-if-changed={}", root.join(folder).display());
        for (name, text) in library.iter().filter(|(name, _)| name.starts_with(&format!("{folder}/"))) {
            writeln!(rust, "({name:?}, {:?}),", minify(text)).unwrap();
        }
    }
    rust.push_str("];\n");
    for (file, names) in exports {
        println!("cargo::rerun-if-changed={}.wgsl", root.join(file).display());
        let linked = Program::new(&[library]).import(file).and_then(|program| program.link(names));
        let reflection =
            linked.and_then(|it| Reflection::parse(&it.code)).unwrap_or_else(|e| panic!("{file}: {e}"));
        for name in *names {
            rust += &constant(&reflection, name).unwrap_or_else(|| structure(&reflection, name));
        }
    }
    fs::write(Path::new(&env::var("OUT_DIR").expect("run by Cargo")).join("wgsl.rs"), rust).unwrap();
}

fn collect(root: &Path, folder: &Path, files: &mut Vec<(&'static str, &'static str)>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            collect(root, &path, files);
        } else if path.extension().is_some_and(|extension| extension == "wgsl") {
            let name =
                path.strip_prefix(root).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
            files.push((name.leak(), fs::read_to_string(&path).unwrap().leak()));
        }
    }
}

fn constant(Reflection(module): &Reflection, name: &str) -> Option<String> {
    let (_, constant) = module.constants.iter().find(|(_, it)| it.name.as_deref() == Some(name))?;
    let (ty, value) = match module.global_expressions[constant.init] {
        Expression::Literal(Literal::U32(value)) => ("u32", format!("{value}")),
        Expression::Literal(Literal::I32(value)) => ("i32", format!("{value}")),
        Expression::Literal(Literal::F32(value)) => ("f32", format!("{value:?}")),
        _ => panic!("`{name}` is not a u32, i32 or f32"),
    };
    Some(format!("pub const {name}: {ty} = {value};\n"))
}

fn structure(reflection: &Reflection, name: &str) -> String {
    let Layout::Struct { members, size, .. } = reflection.layout(name).unwrap_or_else(|e| panic!("{e}"))
    else {
        panic!("`{name}` is not a struct");
    };
    let mut fields = String::new();
    let ends = members.iter().skip(1).map(|member| member.offset).chain([size]);
    for (member, end) in members.iter().zip(ends) {
        let used = member.offset + member.layout.size();
        writeln!(fields, "pub r#{}: {},", member.name.to_snake_case(), rust_type(&member.layout)).unwrap();
        if end > used {
            writeln!(fields, "pub padding_{used}: [u8; {}],", end - used).unwrap();
        }
    }
    format!(
        "#[repr(C)]\n#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]\n\
         pub struct {name} {{\n{fields}}}\n\
         impl Default for {name} {{ fn default() -> Self {{ bytemuck::Zeroable::zeroed() }} }}\n\
         const _: () = assert!(size_of::<{name}>() == {size});\n"
    )
}

fn rust_type(layout: &Layout) -> String {
    match layout {
        Layout::Scalar(Scalar::F16) => "u16".into(),
        Layout::Scalar(Scalar::F32) => "f32".into(),
        Layout::Scalar(Scalar::I32) => "i32".into(),
        Layout::Scalar(Scalar::U32) => "u32".into(),
        Layout::Struct { name, .. } => name.clone(),
        Layout::Array { element, count, stride } => {
            let element = match &**element {
                // Three-component vectors are padded to four.
                Layout::Array { element: scalar, .. } if element.size() < *stride => {
                    format!("[{}; 4]", rust_type(scalar))
                }
                _ => rust_type(element),
            };
            format!("[{element}; {}]", count.expect("an exported struct has a fixed size"))
        }
    }
}
