//! Route patterns in a trie of path segments, so that matching does not slow with their number.

use std::borrow::Cow;
use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use rayfront_error::{Result, ensure};

/// Bounds the depth of the search.
const MAX_SEGMENTS: usize = 64;

#[derive(Default)]
struct Node {
    literals: BTreeMap<String, Node>,
    parameter: Option<Box<Node>>,
    /// The route that ends here.
    exact: Option<usize>,
    /// The route whose wildcard takes whatever follows.
    rest: Option<usize>,
}

struct Route {
    pattern: String,
    names: Vec<String>,
}

#[derive(Default)]
pub struct Routes {
    root: Node,
    routes: Vec<Route>,
}

#[derive(Debug, PartialEq)]
pub struct Match<'a> {
    /// Counts the patterns in the order they were added.
    pub route: usize,
    pub pattern: &'a str,
    pub params: Vec<(&'a str, String)>,
}

/// Repeated and trailing slashes make no difference.
fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// Decodes once. What is no valid escape (`100%`, `%ff`) stays as it was typed.
fn decode(segment: &str) -> Cow<'_, str> {
    percent_decode_str(segment).decode_utf8().unwrap_or(segment.into())
}

impl Routes {
    /// A segment is literal text, `:name`, or, last of all, `*name` or `*`.
    pub fn add(&mut self, pattern: &str) -> Result<()> {
        let parts: Vec<_> = segments(pattern).collect();
        ensure!(parts.len() <= MAX_SEGMENTS, LimitExceeded, "a route has over {MAX_SEGMENTS} segments");
        let mut names = Vec::<String>::new();
        let mut add_name = |name: &str| -> Result<()> {
            let usable =
                !name.is_empty() && !name.contains(['?', ':', '(']) && !names.iter().any(|n| n == name);
            ensure!(
                usable,
                InvalidArgument,
                "route \"{pattern}\" needs a plain name of its own for each parameter"
            );
            names.push(name.into());
            Ok(())
        };

        let mut node = &mut self.root;
        let mut wildcard = false;
        for part in parts {
            ensure!(!wildcard, InvalidArgument, "route \"{pattern}\" goes on after its wildcard");
            if let Some(name) = part.strip_prefix(':') {
                add_name(name)?;
                node = node.parameter.get_or_insert_default();
            } else if let Some(name) = part.strip_prefix('*') {
                add_name(if name.is_empty() { "*" } else { name })?;
                wildcard = true;
            } else {
                node = node.literals.entry(decode(part).into()).or_default();
            }
        }

        let slot = if wildcard { &mut node.rest } else { &mut node.exact };
        let rival = slot.map_or("", |route| &self.routes[route].pattern);
        ensure!(slot.is_none(), InvalidArgument, "routes \"{rival}\" and \"{pattern}\" match the same paths");
        *slot = Some(self.routes.len());
        self.routes.push(Route { pattern: pattern.into(), names });
        Ok(())
    }

    /// From the left, literal text beats a parameter, and a parameter beats a wildcard.
    pub fn find(&self, path: &str) -> Option<Match<'_>> {
        let parts: Vec<_> = segments(path).map(decode).collect();
        let mut values = Vec::new();
        let route = self.root.search(&parts, &mut values)?;
        let Route { pattern, names } = &self.routes[route];
        Some(Match { route, pattern, params: names.iter().map(String::as_str).zip(values).collect() })
    }
}

impl Node {
    fn search(&self, parts: &[Cow<str>], values: &mut Vec<String>) -> Option<usize> {
        let closer = match parts.split_first() {
            None => self.exact,
            Some((first, others)) => {
                self.literals.get(&**first).and_then(|child| child.search(others, values)).or_else(|| {
                    let before = values.len();
                    let route = self.parameter.as_ref()?.search(others, values)?;
                    values.insert(before, first.to_string());
                    Some(route)
                })
            }
        };
        closer.or_else(|| self.rest.inspect(|_| values.push(parts.join("/"))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn routes(patterns: &[&str]) -> Result<Routes> {
        let mut routes = Routes::default();
        patterns.iter().try_for_each(|pattern| routes.add(pattern))?;
        Ok(routes)
    }

    #[test]
    fn parameters_are_decoded_once() {
        let routes = routes(&["/:value"]).unwrap();
        for (path, value) in [
            ("/100%", "100%"),
            ("/%2525", "%25"),
            ("/a%2Fb", "a/b"),
            ("/%ff", "%ff"),
            ("/caf%C3%A9/", "café"),
        ] {
            assert_eq!(routes.find(path).unwrap().params, [("value", value.into())]);
        }
    }

    #[test]
    fn ambiguous_patterns_are_refused() {
        for patterns in [&["/a/:x", "/a/:y/"][..], &["/*a/b"], &["/:a/:a"], &["/:"], &["/:a?"]] {
            assert!(routes(patterns).is_err(), "{patterns:?}");
        }
    }

    /// The rank of each segment, and the values captured, if the pattern matches.
    fn try_pattern(pattern: &str, path: &[&str]) -> Option<(Vec<u8>, Vec<String>)> {
        let (mut ranks, mut values) = (Vec::new(), Vec::new());
        for (i, part) in segments(pattern).enumerate() {
            if part == "*" {
                return Some(([ranks, vec![2]].concat(), [values, vec![path[i..].join("/")]].concat()));
            }
            let given = *path.get(i)?;
            if part.starts_with(':') {
                values.push(given.into());
            } else if part != given {
                return None;
            }
            ranks.push(part.starts_with(':').into());
        }
        (ranks.len() == path.len()).then_some((ranks, values))
    }

    #[test]
    fn the_trie_agrees_with_trying_every_pattern() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let mut routes = Routes::default();
            let mut patterns = Vec::new();
            for _ in 0..12 {
                let part =
                    |i| random.choice(["/a".into(), "/b".into(), format!("/:p{i}"), "/*".into()]).unwrap();
                let pattern: String = (0..patterns.len() % 5).map(part).collect();
                patterns.extend(routes.add(&pattern).is_ok().then_some(pattern));
            }
            for length in 0..30 {
                let path: Vec<_> = (0..length % 6).map(|_| random.choice(["a", "b", "c"]).unwrap()).collect();
                let best = patterns.iter().filter_map(|p| Some((try_pattern(p, &path)?, p.as_str()))).min();
                let found = routes.find(&path.join("/"));
                assert_eq!(
                    found.map(|found| (found.pattern, found.params.into_iter().map(|p| p.1).collect())),
                    best.map(|((_, values), pattern)| (pattern, values)),
                );
            }
        }
    }
}
