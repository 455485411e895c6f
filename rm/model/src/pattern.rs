//! A pattern for paths in a checkpoint folder, such as `runs/*/model.pt`.

use globset::{GlobBuilder, GlobMatcher};

use crate::Invalid;

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Debug, Clone)]
pub struct Pattern {
    parts: Vec<String>,
    glob: GlobMatcher,
}

impl Pattern {
    pub fn has_wildcards(text: &str) -> bool {
        text.contains(WILDCARDS)
    }

    /// An empty one stands for everything.
    pub fn new(text: &str) -> Result<Self, Invalid> {
        let parts = text.split('/').filter(|part| !matches!(*part, "" | "."));
        let mut parts: Vec<String> = parts.map(str::to_owned).collect();
        if parts.is_empty() {
            parts.push("**".to_owned());
        }
        let glob = GlobBuilder::new(&parts.join("/")).literal_separator(true).build();
        let glob = glob.map_err(|error| Invalid::new("match", error.kind().to_string()))?;
        Ok(Self { parts, glob: glob.compile_matcher() })
    }

    /// The parts of the deepest folder that holds every match.
    pub fn folder(&self) -> &[String] {
        let first_wild = self.parts.iter().position(|part| Self::has_wildcards(part));
        &self.parts[..first_wild.unwrap_or(self.parts.len() - 1)]
    }

    /// A shell's pattern for the names in that folder that may be or hold a match. None means all.
    pub fn first_names(&self) -> Option<&str> {
        let part = &self.parts[self.folder().len()];
        (!part.contains('{') && !part.contains("**")).then_some(part)
    }

    /// How far below those names a match can lie. None if there is no limit.
    pub fn depth(&self) -> Option<usize> {
        let is_bounded = !self.parts.iter().any(|part| part.contains("**"));
        is_bounded.then(|| self.parts.len() - self.folder().len() - 1)
    }

    /// A name such as `lr[1]` also matches itself.
    pub fn matches(&self, path: &str) -> bool {
        self.glob.is_match(path) || path.split('/').eq(&self.parts)
    }

    /// Whether the path matches, or a folder around it does.
    pub fn covers(&self, path: &str) -> bool {
        self.matches(path) || path.match_indices('/').any(|(end, _)| self.matches(&path[..end]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_says_where_to_look_and_what_matches() {
        for (text, folder, first_names, depth, matching, other) in [
            ("metrics.json", "", Some("metrics.json"), Some(0), "metrics.json", "a/metrics.json"),
            ("./a//b/*.pt", "a/b", Some("*.pt"), Some(0), "a/b/x.pt", "a/b/c/x.pt"),
            ("step-*/w", "", Some("step-*"), Some(1), "step-1/w", "step-1/x"),
            ("a/**/*.json", "a", None, None, "a/x.json", "x.json"),
            ("{a,b}.txt", "", None, Some(0), "b.txt", "c.txt"),
            ("lr[1]", "", Some("lr[1]"), Some(0), "lr[1]", "lr2"),
        ] {
            let pattern = Pattern::new(text).unwrap();
            assert_eq!(pattern.folder().join("/"), folder, "{text}");
            assert_eq!((pattern.first_names(), pattern.depth()), (first_names, depth), "{text}");
            assert!(pattern.matches(matching) && pattern.covers(&format!("{matching}/inside")), "{text}");
            assert!(!pattern.covers(other), "{text}");
        }
        assert!(Pattern::new("").unwrap().matches(".hidden/file"));
        assert!(Pattern::new("a[").is_err());
    }
}
