//! Texts that have nothing to check: other languages, and GLSL without a qualifier that is read.

use spvlens_diagnostic::{Diagnostic, Span};
use spvlens_glsl::{Token, TokenKind, lex, type_named};

use crate::Keyword;

/// Another language. A pattern is a run of tokens, in which `*` at the end of one stands for the rest
/// of a name. Commas part the patterns.
struct Language {
    name: &'static str,
    /// Its own ways to write SPIR-V, which no macro could make GLSL of.
    inline_spirv: &'static str,
    /// What else is typical of it.
    patterns: &'static str,
    suffixes: &'static str,
    advice: &'static str,
}

const COMPILE: &str = "compile it to SPIR-V and inspect the module";

/// Where one extends another, it comes first.
const LANGUAGES: [Language; 8] = [
    Language {
        name: "Slang",
        inline_spirv: "spirv_asm {, vk :: spirv_instruction, __intrinsic_asm",
        patterns: "__target_switch, __target_intrinsic, __intrinsic_op, __generic <, \
            ParameterBlock <, import * ;, implementing * ;, __exported import",
        suffixes: "slang",
        advice: "compile it with `slangc -target spirv` and inspect the module",
    },
    Language {
        name: "HLSL",
        inline_spirv: "vk :: ext_*, vk :: SpirvType, vk :: SpirvOpaqueType",
        patterns: "[ [ vk ::, : SV_*, : register (, [ numthreads (, [ shader (, cbuffer *, \
            RWTexture* <, Texture2D <, RWStructuredBuffer <, StructuredBuffer <, ConstantBuffer <, \
            RWByteAddressBuffer *, SamplerState *, groupshared *, : TEXCOORD*, : POSITION*",
        suffixes: "hlsl hlsli fx fxh usf ush",
        advice: "compile it with `dxc -spirv` and inspect the module",
    },
    Language {
        name: "WGSL",
        inline_spirv: "",
        patterns: "@ vertex, @ fragment, @ compute, @ group (, @ builtin (, @ location (",
        suffixes: "wgsl",
        advice: COMPILE,
    },
    Language {
        name: "Metal",
        inline_spirv: "",
        patterns: "using namespace metal, metal ::, [ [ buffer (, [ [ stage_in",
        suffixes: "metal",
        advice: "give the GLSL that it was made from",
    },
    Language {
        name: "OpenCL C",
        inline_spirv: "",
        patterns: "__kernel *, kernel void, __global *",
        suffixes: "cl clcpp",
        advice: "use Mangle for its `__spirv_` functions, or inspect the compiled module",
    },
    Language {
        name: "SPIR-V assembly",
        inline_spirv: "",
        patterns: "OpCapability *, OpMemoryModel *, = OpType*, = OpFunction",
        suffixes: "spvasm",
        advice: "open it in Inspect, or give it to `spvlens needs`",
    },
    Language {
        name: "Rust",
        inline_spirv: "",
        patterns: "use spirv_std, asm !, pub fn",
        suffixes: "rs",
        advice: COMPILE,
    },
    Language {
        name: "C++",
        inline_spirv: "",
        patterns: "std ::, template < typename, template < class, namespace * {, __global__ *",
        suffixes: "cpp cc cxx cu",
        advice: "give the shader's own text",
    },
];

impl Language {
    fn error(&self, evidence: &str, span: Span) -> Diagnostic {
        let message = format!(
            "this looks like {} because of {evidence}, and only GLSL is checked; {}",
            self.name, self.advice
        );
        Diagnostic::error("not-glsl", message, span)
    }

    fn find(&self, patterns: &str, tokens: &[Token<'_>]) -> Option<Diagnostic> {
        let is_match = |(token, word): (&Token<'_>, &&str)| match word.strip_suffix('*') {
            Some(start) => token.kind == TokenKind::Identifier && token.text.starts_with(start),
            None => token.is(word),
        };
        let found = patterns.split_terminator(", ").find_map(|pattern| {
            let words = Vec::from_iter(pattern.split(' '));
            let mut windows = tokens.windows(words.len());
            windows.find(|window| window.iter().zip(&words).all(is_match))
        })?;
        let names = found.iter().filter(|it| it.kind == TokenKind::Identifier);
        let longest = names.max_by_key(|it| it.text.len())?;
        Some(self.error(&longest.quoted(), longest.span()))
    }
}

/// The error for the inline SPIR-V of another language.
pub(crate) fn by_inline_spirv(tokens: &[Token<'_>]) -> Option<Diagnostic> {
    (LANGUAGES.iter()).find_map(|it| it.find(it.inline_spirv, tokens))
}

/// The error for a text without `#version` and qualifiers that looks like another language.
pub(crate) fn by_syntax(tokens: &[Token<'_>], file_name: Option<&str>) -> Option<Diagnostic> {
    let suffix = file_name.and_then(|name| name.rsplit_once('.'));
    let suffix = suffix.map(|(_, suffix)| suffix.to_ascii_lowercase());
    let by_name = |language: &Language| {
        let mut suffixes = language.suffixes.split(' ');
        (suffixes.any(|it| Some(it) == suffix.as_deref()))
            .then(|| language.error("the file's name", Span::default()))
    };
    (LANGUAGES.iter()).find_map(|it| by_name(it).or_else(|| it.find(it.patterns, tokens)))
}

/// Says why no qualifier of `source` was read. It `has_plain_keyword` if a build has one of the
/// keywords as an ordinary name, as it may while the extension is off.
pub(crate) fn nothing_read(source: &str, has_version: bool, has_plain_keyword: bool) -> Diagnostic {
    let tokens = lex(source).tokens;
    let is_qualifier =
        |pair: &&[Token<'_>]| Keyword::from_name(&pair[0].text).is_some() && pair[1].is("(");
    if let Some(pair) = tokens
        .windows(2)
        .find(is_qualifier)
        .filter(|_| !has_plain_keyword)
    {
        let message = format!(
            "nothing was checked: this {} and any other qualifiers are in branches that are off with this stage and these defines, or in macros that are never used",
            pair[0].quoted()
        );
        return Diagnostic::warning("qualifiers-skipped", message, pair[0].span());
    }
    if let Some(error) = by_inline_spirv(&tokens).filter(|_| !has_version) {
        return error;
    }
    let is_glsl = |token: &Token<'_>| {
        (token.starts_line && token.is("#"))
            || type_named(&token.text).is_some()
            || matches!(&*token.text, "void" | "layout" | "struct" | "uniform")
    };
    let start = tokens.first().map(|it| it.span()).unwrap_or_default();
    if tokens.iter().any(is_glsl) {
        let message = "nothing was checked: there is no `spirv_` qualifier in this text";
        return Diagnostic::note("no-qualifiers", message, start);
    }
    let message = "nothing was checked: this text has no GLSL in it; give a shader, or a qualifier such as `spirv_decorate(14)`";
    Diagnostic::error("not-glsl", message, start)
}
