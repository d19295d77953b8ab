//! Drops the branches that a variant never takes. Drivers inline a branch's calls before they notice that it
//! is dead, so such code costs over half as much to compile as code that runs.

use crate::token::tokens;

/// Empties each `if SWITCH { }` and `if SWITCH && … { }` whose switch is among `off`.
pub(crate) fn prune(text: &str, off: &[&str]) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    let tokens = if off.is_empty() { Vec::new() } else { tokens(text) };
    let mut rest = &tokens[..];
    while let [keyword, switch, next, ..] = rest {
        rest = &rest[1..];
        // WGSL does not let `||` follow `&&` without brackets, so the switch decides alone.
        if keyword.text != "if" || !matches!(next.text, "{" | "&") || !off.contains(&switch.text) {
            continue;
        }
        let mut depth = 0;
        while let [token, after @ ..] = rest {
            rest = after;
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            if depth == 0 && token.text == "}" {
                out.push_str(&text[copied..switch.start]);
                out.push_str("false{}");
                copied = token.end();
                break;
            }
        }
    }
    out + &text[copied..]
}
