//! Whether two demangled texts say the same, though one spells its types as OpenCL C does.

use std::collections::BTreeSet;

use super::generator::TAKES_ITS_ARGUMENT;

/// The names of the address spaces, by their numbers.
const SPACES: [&str; 7] = [
    "__private",
    "__global",
    "__constant",
    "__local",
    "__generic",
    "__global_device",
    "__global_host",
];

/// What llvm-cxxfilt writes, and what OpenCL C does. The first that fits is taken.
const WORDS: [(&str, &str); 19] = [
    ("unsigned long long", "ULL"),
    ("unsigned __int128", "U128"),
    ("unsigned char", "uchar"),
    ("unsigned short", "ushort"),
    ("unsigned int", "uint"),
    ("unsigned long", "ulong"),
    ("char8_t", "__bf16"),
    ("ocl_image2d_ro", "__read_only image2d_t"),
    ("ocl_image3d_wo", "__write_only image3d_t"),
    ("ocl_sampler", "sampler_t"),
    ("ocl_event", "event_t"),
    ("typeinfo name for ", ""),
    ("(void)", "()"),
    ("> >", ">>"),
    ("operator< <", "operator<<"),
    // In an expression these are no brackets.
    (" < ", " less "),
    (" > ", " greater "),
    (" << ", " shifted "),
    (" >= ", " not_less "),
];

/// `symbol` without the two codes that llvm-cxxfilt 19 cannot read, neither of which takes a slot:
/// the address space of a member function is dropped, and `__bf16` becomes `char8_t`.
pub(super) fn for_peer(symbol: &str) -> String {
    let drop = |symbol: String, number| symbol.replace(&format!("NU3AS{number}"), "N");
    (0..SPACES.len()).fold(symbol.replace("DF16b", "Du"), drop)
}

/// Whether `ours` for `symbol` says what `theirs` does for [`for_peer`] of it.
pub(super) fn agree(symbol: &str, ours: &str, theirs: &str) -> bool {
    let mut ours = tokens(ours);
    let written = (0..SPACES.len()).filter(|it| symbol.contains(&format!("NU3AS{it}")));
    let member_spaces = take_member_spaces(&mut ours);
    member_spaces == written.map(|it| SPACES[it].to_owned()).collect()
        && with_qualifiers_last(ours) == with_qualifiers_last(tokens(&corrected(theirs)))
}

/// llvm-cxxfilt resolves a back-reference to a template parameter in the function that first wrote
/// it, and clang means the function that uses it. That shows where a template takes a lambda of
/// another, and there the generator's source says what is right: the parameter is the argument.
fn corrected(text: &str) -> String {
    let start = format!("void {TAKES_ITS_ARGUMENT}<");
    let argument = text.strip_prefix(&start).and_then(|rest| {
        let mut depth = 0;
        let (open, _) = rest.char_indices().rev().find(|(_, it)| {
            depth += i32::from(*it == ')') - i32::from(*it == '(');
            depth == 0
        })?;
        rest[..open].strip_suffix('>')
    });
    argument.map_or(text.to_owned(), |it| format!("{start}{it}>({it})"))
}

/// The words and marks of `text`, with each type and address space under one name.
fn tokens(text: &str) -> Vec<String> {
    let text = WORDS
        .iter()
        .fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    let is_word = |it: char| it.is_ascii_alphanumeric() || "_$".contains(it);
    let (mut tokens, mut rest) = (Vec::<String>::new(), text.trim_start());
    while !rest.is_empty() {
        let length = rest.find(|it| !is_word(it)).unwrap_or(rest.len()).max(1);
        let space = rest[..length]
            .strip_prefix("AS")
            .and_then(|it| it.parse::<usize>().ok());
        tokens.push(space.map_or(&rest[..length], |it| SPACES[it]).to_owned());
        rest = rest[length..].trim_start();
        if let [.., component, vector, open, count, close] = &tokens[..]
            && [vector, open, close] == ["vector", "[", "]"]
        {
            let vector = format!("{component}{count}");
            tokens.truncate(tokens.len() - 5);
            tokens.push(vector);
        }
    }
    tokens
}

fn is_qualifier(token: &str) -> bool {
    ["const", "volatile", "restrict"].contains(&token) || SPACES.contains(&token)
}

/// Removes the address spaces that follow a list of parameters, and gives them.
fn take_member_spaces(tokens: &mut Vec<String>) -> BTreeSet<String> {
    let (mut spaces, mut follows_list) = (BTreeSet::new(), false);
    tokens.retain(|token| {
        let is_taken = follows_list && SPACES.contains(&token.as_str());
        spaces.extend(is_taken.then(|| token.clone()));
        follows_list = token == ")" || follows_list && is_qualifier(token);
        !is_taken
    });
    spaces
}

/// Moves each qualifier to just before the next `*`, `&`, `,` or closing bracket of its own level,
/// so that it makes no difference on which side of a type it stood.
fn with_qualifiers_last(tokens: Vec<String>) -> Vec<String> {
    let (mut moved, mut pending, mut outer) = (Vec::new(), BTreeSet::new(), Vec::new());
    for token in tokens {
        match token.as_str() {
            word if is_qualifier(word) => {
                pending.insert(token);
                continue;
            }
            "(" | "<" | "[" => outer.push(std::mem::take(&mut pending)),
            // The `>` of `->` closes nothing.
            ">" if moved.last().is_some_and(|it| it == "-") => {}
            ")" | ">" | "]" => {
                moved.extend(std::mem::replace(
                    &mut pending,
                    outer.pop().unwrap_or_default(),
                ));
            }
            "*" | "&" | "," => moved.extend(std::mem::take(&mut pending)),
            _ => {}
        }
        moved.push(token);
    }
    moved.extend(pending.into_iter().chain(outer.into_iter().flatten()));
    moved
}

#[cfg(test)]
mod tests {
    use super::agree;

    #[test]
    fn only_the_spelling_of_types_may_differ() {
        let theirs = "f(unsigned int vector[4] const AS1* AS3*, A<char const>&)";
        let agrees = |ours| agree("_Z", ours, theirs);
        assert!(agrees(
            "f(const __global uint4 *__local *, A<const char> &)"
        ));
        for wrong in [
            "f(const __local uint4 *__global *, A<const char> &)",
            "f(__global uint4 *const __local *, A<const char> &)",
            "f(const __global uint4 *__local *, const A<char> &)",
            "f(const __global int4 *__local *, A<const char> &)",
            "f(const __global uint4 *__local *, A<const char> &) __generic",
        ] {
            assert!(!agrees(wrong), "{wrong}");
        }
    }
}
