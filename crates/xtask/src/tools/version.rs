//! Whether a program's version will do.

/// The versions that will do.
pub(super) enum Wanted {
    Any,
    AtLeast(&'static str),
    Exactly(String),
}

impl Wanted {
    /// Whether the first version number in `output`, which `--version` printed, is one of them.
    pub(super) fn accepts(&self, output: &str) -> bool {
        match self {
            Self::Any => true,
            Self::AtLeast(least) => numbers(output) >= numbers(least),
            Self::Exactly(version) => numbers(output) == numbers(version),
        }
    }
}

fn numbers(text: &str) -> Vec<u64> {
    let mut words = text
        .split_whitespace()
        .map(|word| word.trim_start_matches('v'));
    let version = words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    version
        .unwrap_or_default()
        .split(['.', '-'])
        .map_while(|part| part.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::Wanted;

    #[test]
    fn compares_numbers_not_text() {
        assert!(Wanted::AtLeast("0.21.14").accepts("trunk 0.21.14\n"));
        assert!(!Wanted::AtLeast("0.21.14").accepts("trunk 0.21.9"));
        assert!(Wanted::AtLeast("20").accepts("v100.1.0"));
        assert!(!Wanted::AtLeast("121").accepts("wasm-opt version 108 (version_108)"));
        assert!(!Wanted::AtLeast("1").accepts("no version here"));
    }

    #[test]
    fn an_exact_version_is_not_a_prefix() {
        let wanted = Wanted::Exactly("2026.4".to_owned());
        assert!(wanted.accepts("SPIRV-Tools v2026.4 v2026.4-0-g1234567\nTarget: SPIR-V 1.5"));
        assert!(!wanted.accepts("SPIRV-Tools v2026.40"));
    }
}
