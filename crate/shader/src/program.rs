//! A set of WGSL files with one namespace.

use std::{collections::BTreeMap, rc::Rc};

use rayfront_error::{Error, Result, error};

use crate::{
    binding::{Binding, BindingKind},
    declaration::{Declaration, Kind, parse},
    linked::Linked,
    prune::prune,
    source::Source,
    token::tokens,
};

/// Importable files as `(name, text)`. Each crate's build script makes one.
pub type Library = &'static [(&'static str, &'static str)];

/// Cheap to clone, so kernels that share code start from a common program.
#[derive(Clone)]
pub struct Program {
    libraries: Vec<Library>,
    off: Vec<&'static str>,
    files: Vec<String>,
    declarations: Vec<Rc<Declaration>>,
    names: BTreeMap<String, Name>,
}

#[derive(Clone, Copy)]
struct Name {
    declaration: usize,
    is_open_to_library: bool,
}

/// The signature of a function, with its types as written.
pub struct Function {
    pub parameters: Vec<String>,
    pub result: String,
}

impl Program {
    pub fn new(libraries: &[Library]) -> Self {
        Self {
            libraries: libraries.to_vec(),
            off: Vec::new(),
            files: Vec::new(),
            declarations: Vec::new(),
            names: BTreeMap::new(),
        }
    }

    /// Promises that these `override` switches will be false. Library files that are imported from now on
    /// lose the bodies of the `if` statements whose condition starts with one.
    pub fn without(self, off: Vec<&'static str>) -> Self {
        Self { off, ..self }
    }

    /// Adds a library file, such as `gpu/heap`, and all that it imports.
    pub fn import(mut self, name: &str) -> Result<Self> {
        self.add_import(name, &|message| error!(InvalidShader, "{message}"))?;
        Ok(self)
    }

    /// Adds a user's file. Errors in it are reported under `name`, and later files may import that name.
    pub fn source(mut self, name: &str, text: &str) -> Result<Self> {
        self.add(name, text.trim_start_matches('\u{feff}'), false)?;
        Ok(self)
    }

    /// Adds a user's files, which may import each other in any order.
    pub fn sources(mut self, files: &[(String, String)]) -> Result<Self> {
        self.files.extend(files.iter().map(|(name, _)| name.clone()));
        files.iter().try_fold(self, |program, (name, text)| program.source(name, text))
    }

    /// One module with `roots` and all that they reach.
    pub fn link(&self, roots: &[&str]) -> Result<Linked> {
        let find = |name: &&str| {
            let found = self.names.get(*name).map(|name| name.declaration);
            found.ok_or_else(|| error!(InvalidShader, "the shader does not declare `{name}`"))
        };
        Ok(self.link_from(roots.iter().map(find).collect::<Result<_>>()?))
    }

    /// One module with all of the user's code, used or not, for the browser to check.
    pub fn link_users(&self) -> Linked {
        let all = 0..self.declarations.len();
        self.link_from(
            all.filter(|&at| self.is_live(at) && !self.declarations[at].source.is_library).collect(),
        )
    }

    /// The user's buffer variables and `types`, with no function: all that reflection needs. naga then never
    /// has to understand an extension that only browsers have.
    pub fn link_types(&self, types: &[&str]) -> Result<String> {
        let is_buffer = |it: &Binding| matches!(it.kind, BindingKind::Uniform | BindingKind::Storage(_));
        let bindings = self.link_users().bindings;
        let buffers = bindings.iter().filter(|it| it.is_users && is_buffer(it)).map(|it| it.name.as_str());
        let linked = self.link(&buffers.chain(types.iter().copied()).collect::<Vec<_>>())?;
        Ok(format!("enable f16;{}", linked.without_directives()))
    }

    pub fn declares(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    /// The user's `@compute` functions.
    pub fn entry_points(&self) -> Vec<&str> {
        let entries = self.declarations.iter().filter(|it| it.is_compute && !it.source.is_library);
        entries.map(|it| it.name()).collect()
    }

    pub fn function(&self, name: &str) -> Option<Function> {
        let declaration = self.find(name).filter(|it| it.kind == Kind::Function)?;
        let mut function = Function { parameters: Vec::new(), result: String::new() };
        let (mut depth, mut in_type) = (0, false);
        for token in
            tokens(declaration.text(declaration.spans.last()?)).iter().take_while(|it| it.text != "{")
        {
            let depth_before = depth;
            match token.text {
                "-" if depth == 0 => {}
                ">" if depth == 0 => in_type = true,
                ":" if depth == 1 => {
                    function.parameters.push(String::new());
                    in_type = true;
                }
                "," | ")" if depth == 1 && function.result.is_empty() => {
                    depth -= i32::from(token.text == ")");
                    in_type = false;
                }
                text => {
                    depth += i32::from(matches!(text, "(" | "<")) - i32::from(matches!(text, ")" | ">"));
                    let in_result = depth_before == 0 || !function.result.is_empty();
                    match function.parameters.last_mut() {
                        Some(parameter) if in_type && !in_result => parameter.push_str(text),
                        _ if in_type => function.result.push_str(text),
                        _ => {}
                    }
                }
            }
        }
        Some(function)
    }

    /// An error located at the declaration of `name`.
    pub fn error_at(&self, name: &str, message: &str) -> Error {
        match self.find(name) {
            Some(declaration) => declaration.source.error(declaration.name.start, message),
            None => error!(InvalidShader, "{message}"),
        }
    }

    fn find(&self, name: &str) -> Option<&Declaration> {
        Some(&self.declarations[self.names.get(name)?.declaration])
    }

    /// False for a default that was replaced.
    fn is_live(&self, at: usize) -> bool {
        self.names.get(self.declarations[at].name()).is_none_or(|name| name.declaration == at)
    }

    fn add_import(&mut self, name: &str, fail: &dyn Fn(&str) -> Error) -> Result<()> {
        if self.files.iter().any(|file| file == name) {
            return Ok(());
        }
        let file = self.libraries.iter().flat_map(|library| library.iter()).find(|file| file.0 == name);
        let &(name, text) = file.ok_or_else(|| fail(&format!("there is no file `{name}` to import")))?;
        self.add(name, &prune(text, &self.off), true)
    }

    fn add(&mut self, name: &str, text: &str, is_library: bool) -> Result<()> {
        self.files.push(name.into());
        let source = Rc::new(Source { name: name.into(), text: text.into(), is_library });
        let parsed = parse(&source)?;
        for (import, offset) in &parsed.imports {
            self.add_import(import, &|message| source.error(*offset, message))?;
        }
        for declaration in parsed.declarations {
            if !declaration.name.is_empty() {
                self.declare(&declaration)?;
            }
            self.declarations.push(Rc::new(declaration));
        }
        Ok(())
    }

    fn declare(&mut self, new: &Declaration) -> Result<()> {
        let name = new.name();
        let has_our_prefix = ["rt", "Rt", "RT_"].iter().any(|prefix| name.starts_with(prefix));
        let mut entry = Name {
            declaration: self.declarations.len(),
            is_open_to_library: new.source.is_library || has_our_prefix,
        };
        if let Some(&known) = self.names.get(name) {
            let old = &*self.declarations[known.declaration];
            if new.is_weak {
                entry.declaration = known.declaration;
            } else if !old.is_weak {
                let (blamed, other) = if new.source.is_library { (old, new) } else { (new, old) };
                let message = format!("`{name}` is also declared in {}", other.source.name);
                return Err(blamed.source.error(blamed.name.start, &message));
            }
            entry.is_open_to_library |= known.is_open_to_library;
        }
        self.names.insert(name.into(), entry);
        Ok(())
    }

    fn link_from(&self, mut pending: Vec<usize>) -> Linked {
        let mut is_reached = vec![false; self.declarations.len()];
        let mut is_filtered = is_reached.clone();
        while let Some(at) = pending.pop() {
            if std::mem::replace(&mut is_reached[at], true) {
                continue;
            }
            let declaration = &self.declarations[at];
            for mention in &declaration.mentions {
                let name = self.names.get(declaration.text(&mention.name));
                if let Some(name) =
                    name.filter(|name| name.is_open_to_library || !declaration.source.is_library)
                {
                    is_filtered[name.declaration] |= !mention.is_unfiltered;
                    pending.push(name.declaration);
                }
            }
        }
        let mut linked = Linked::default();
        for directive in self.declarations.iter().filter(|it| it.kind == Kind::Directive) {
            linked.push(directive, false);
        }
        for (at, declaration) in self.declarations.iter().enumerate() {
            if is_reached[at] && declaration.kind != Kind::Directive {
                linked.push(declaration, is_filtered[at]);
            }
        }
        linked
    }
}
