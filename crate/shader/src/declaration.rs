//! Splits a file into its top-level declarations.

use std::{ops::Range, rc::Rc};

use rayfront_error::Result;

use crate::{
    binding::{self, BindingKind},
    source::Source,
    token::{Token, tokens},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Function,
    Override,
    /// `enable`, `requires` and `diagnostic`, which go first in every module.
    Directive,
    Other,
}

pub(crate) struct Declaration {
    pub source: Rc<Source>,
    pub kind: Kind,
    /// Empty for directives and assertions.
    pub name: Range<usize>,
    /// The text to emit: all of it but `@weak`, `@group` and `@binding`.
    pub spans: Vec<Range<usize>>,
    pub mentions: Vec<Mention>,
    pub binding: Option<BindingKind>,
    pub is_weak: bool,
    pub is_compute: bool,
}

pub(crate) struct Mention {
    pub name: Range<usize>,
    /// Whether it is the first argument of a texture function that needs no filtering.
    pub is_unfiltered: bool,
}

impl Declaration {
    pub fn text(&self, range: &Range<usize>) -> &str {
        &self.source.text[range.clone()]
    }

    pub fn name(&self) -> &str {
        self.text(&self.name)
    }
}

#[derive(Default)]
pub(crate) struct Parsed {
    /// Each with the offset of its line.
    pub imports: Vec<(String, usize)>,
    pub declarations: Vec<Declaration>,
}

const KEYWORDS: [&str; 10] =
    ["fn", "struct", "var", "const", "override", "alias", "const_assert", "enable", "requires", "diagnostic"];

pub(crate) fn parse(source: &Rc<Source>) -> Result<Parsed> {
    let tokens = tokens(&source.text);
    let mut parsed = Parsed::default();
    let mut rest = tokens.as_slice();
    while let Some(first) = rest.first() {
        let mut used = 1;
        if let Some(line) = first.text.strip_prefix("#import") {
            let name = line.split_whitespace().next().unwrap_or_default().trim_matches(['"', ';']);
            parsed.imports.push((name.into(), first.start));
        } else if first.text != ";" {
            let declaration;
            (declaration, used) = parse_one(source, rest)?;
            parsed.declarations.push(declaration);
        }
        rest = &rest[used..];
    }
    Ok(parsed)
}

/// The declaration that `tokens` starts with, and how many tokens it has.
fn parse_one(source: &Rc<Source>, tokens: &[Token]) -> Result<(Declaration, usize)> {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let fail = |at: usize, message: &str| source.error(tokens[at.min(tokens.len() - 1)].start, message);
    let (mut spans, mut is_weak, mut is_compute) = (Vec::new(), false, false);

    let mut at = 0;
    while text(at) == "@" && at + 1 < tokens.len() {
        let last = if text(at + 2) == "(" { closer(source, tokens, at + 2)? } else { at + 1 };
        match text(at + 1) {
            "weak" => is_weak = true,
            "group" | "binding" => {}
            _ => spans.push(tokens[at].start..tokens[last].end()),
        }
        is_compute |= text(at + 1) == "compute";
        at = last + 1;
    }
    let (keyword_at, keyword) = (at, text(at));
    if !KEYWORDS.contains(&keyword) {
        return Err(fail(at, "expected a declaration"));
    }

    let ends_with_block = matches!(keyword, "fn" | "struct");
    loop {
        at += 1;
        match text(at) {
            "{" if ends_with_block => break at = closer(source, tokens, at)?,
            ";" if !ends_with_block => break,
            "(" | "[" => at = closer(source, tokens, at)?,
            word if word.is_empty() || KEYWORDS[..6].contains(&word) => {
                return Err(fail(at - 1, if ends_with_block { "expected `{`" } else { "expected `;`" }));
            }
            _ => {}
        }
    }
    spans.push(tokens[keyword_at].start..tokens[at].end());

    let kind = match keyword {
        "fn" => Kind::Function,
        "override" => Kind::Override,
        "enable" | "requires" | "diagnostic" => Kind::Directive,
        _ => Kind::Other,
    };
    let name_at = match (keyword, text(keyword_at + 1)) {
        ("var", "<") => (keyword_at..at).find(|&i| text(i) == ">").map_or(at, |i| i + 1),
        _ => keyword_at + 1,
    };
    let is_named = kind != Kind::Directive && keyword != "const_assert";
    if is_named && !tokens[name_at].is_name() {
        return Err(fail(name_at, "expected a name"));
    }
    let binding = match keyword {
        "var" => binding::kind(&tokens[keyword_at + 1..name_at], &tokens[name_at + 1..=at])
            .map_err(|message| fail(name_at, message))?,
        _ => None,
    };
    let declaration = Declaration {
        source: source.clone(),
        kind,
        name: if is_named { tokens[name_at].start..tokens[name_at].end() } else { 0..0 },
        spans,
        mentions: mentions(&tokens[..=at]),
        binding,
        is_weak,
        is_compute,
    };
    Ok((declaration, at + 1))
}

/// The index of the bracket that closes the one at `open`.
fn closer(source: &Source, tokens: &[Token], open: usize) -> Result<usize> {
    let mut stack = Vec::new();
    for (at, token) in tokens.iter().enumerate().skip(open) {
        match token.text {
            "(" => stack.push((")", at)),
            "[" => stack.push(("]", at)),
            "{" => stack.push(("}", at)),
            ")" | "]" | "}" if stack.last().is_some_and(|top| top.0 == token.text) => drop(stack.pop()),
            ")" | "]" | "}" | "fn" => break,
            _ => {}
        }
        if stack.is_empty() {
            return Ok(at);
        }
    }
    let unclosed = tokens[stack.last().map_or(open, |top| top.1)];
    Err(source.error(unclosed.start, &format!("this `{}` is never closed", unclosed.text)))
}

/// Every name that may refer to a top-level declaration. Scopes are not tracked, so a local variable can
/// keep a global of the same name in the module, which does no harm.
fn mentions(tokens: &[Token]) -> Vec<Mention> {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let mut in_case = false;
    let mut mentions = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        in_case = token.text == "case" || (in_case && token.text != "{");
        let before = text(at.wrapping_sub(1));
        let is_declared = (text(at + 1) == ":" && !in_case) || matches!(before, "let" | "var" | "fn");
        if token.is_name() && !is_declared && !matches!(before, "." | "@") {
            let function = if before == "(" { text(at.wrapping_sub(2)) } else { "" };
            let is_unfiltered =
                matches!(function, "textureLoad" | "textureDimensions") || function.starts_with("textureNum");
            mentions.push(Mention { name: token.start..token.end(), is_unfiltered });
        }
    }
    mentions
}
