//! Makes the library's WGSL a smaller download.

use crate::token::{Token, is_word, tokens};

/// Drops comments and the blanks that separate nothing, and shortens the names of parameters and locals.
/// A line ends after each import and declaration.
pub(crate) fn minify(text: &str) -> String {
    let is_operator = |c: char| "+-*/%&|^<>=!".contains(c);
    let (mut out, mut end, mut depth) = (String::new(), 0, 0);
    let (tokens, mut locals) = (tokens(text), Locals::default());
    for (at, token) in tokens.iter().enumerate() {
        let would_join =
            [is_word, is_operator].iter().any(|is| out.ends_with(is) && token.text.starts_with(is));
        if would_join && token.start > end {
            out.push(' ');
        }
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        out.push_str(&locals.rename(&tokens, at, depth));
        end = token.end();
        if token.text.starts_with('#') || (depth == 0 && matches!(token.text, "}" | ";")) {
            out.push('\n');
            locals = Locals::default();
        }
    }
    out
}

/// The names that one function declares.
#[derive(Default)]
struct Locals<'a> {
    is_function: bool,
    /// A name's place here gives its short form.
    names: Vec<&'a str>,
    /// Names with the depth of their block. A name is not in scope in its own declaration.
    in_scope: Vec<(&'a str, i32)>,
    declared: Vec<(&'a str, i32)>,
}

impl<'a> Locals<'a> {
    fn rename(&mut self, tokens: &[Token<'a>], at: usize, depth: i32) -> String {
        let near =
            |offset| at.checked_add_signed(offset).and_then(|at| tokens.get(at)).map_or("", |it| it.text);
        let text = tokens[at].text;
        self.is_function |= text == "fn";
        if matches!(text, ";" | "{") {
            self.in_scope.append(&mut self.declared);
        }
        self.in_scope.retain(|&(_, block)| block <= depth);

        let declares = if depth == 0 { near(1) == ":" } else { matches!(near(-1), "let" | "var" | "const") };
        if self.is_function && declares && tokens[at].is_name() {
            self.declared.push((text, depth.max(1)));
        } else if near(-1) == "." || !self.in_scope.iter().any(|&(name, _)| name == text) {
            return text.into();
        }
        let number = self.names.iter().position(|name| *name == text).unwrap_or_else(|| {
            self.names.push(text);
            self.names.len() - 1
        });
        // The underscore keeps it apart from the library's declarations, and from users'.
        let letter = char::from(b'a' + (number % 26) as u8);
        if number < 26 { format!("_{letter}") } else { format!("_{letter}{}", number / 26) }
    }
}

#[test]
fn locals_are_renamed_only_where_they_are_in_scope() {
    let source = "struct S { size: f32 } // A member.
        fn f(@builtin(position) position: vec4f) -> f32 {
            if true { let min = min(position.x, 1.); return min - -s.min; }
            var size = 2.0;
            return min(size, 1);
        }";
    let expected = "struct S{size:f32}\nfn f(@builtin(position)_a:vec4f)->f32{\
        if true{let _b=min(_a.x,1.);return _b- -s.min;}var _c=2.0;return min(_c,1);}\n";
    assert_eq!(minify(source), expected);
}
