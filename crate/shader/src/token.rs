//! Just enough of WGSL's lexical grammar to find declarations and the names in them.

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    /// A word (name, keyword or number), one punctuation mark, or a whole `#` line.
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| is_word(c) && !c.is_ascii_digit())
    }
}

pub(crate) fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace())
}

pub(crate) fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let (length, keep) = match first {
            '/' if rest.starts_with("//") => (until(|c| c == '\n' || c == '\r'), false),
            '/' if rest.starts_with("/*") => (block_comment_length(rest.as_bytes()), false),
            '#' => (until(|c| c == '\n' || c == '\r'), true),
            _ if is_word(first) => (until(|c| !is_word(c)), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        if keep {
            tokens.push(Token { text: &rest[..length], start });
        }
        start += length;
    }
    tokens
}

/// Block comments nest in WGSL.
fn block_comment_length(text: &[u8]) -> usize {
    let (mut depth, mut at) = (0, 0);
    while at + 1 < text.len() {
        match &text[at..at + 2] {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return at + 2,
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    text.len()
}
