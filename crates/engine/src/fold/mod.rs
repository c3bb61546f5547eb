//! Constant expressions, and the table of operations behind them.

mod bits;
mod operations;

mod steps;

use spvlens_diagnostic::Positions;
use spvlens_fold::{Scalar, ScalarType};
use spvlens_glsl::{self as glsl, Constant, Glslang, Reduced};
use spvlens_module::Module;
use spvlens_protocol::fold::{Explanation, Fold, Folded, Opinion};
use spvlens_protocol::{Diagnostic, Span, Token};

pub use self::operations::{export_operations, find_operations};
use crate::limits::{MAX_DECLARED_COMPONENTS, MAX_EXPLAINED_COMPONENTS, MAX_PICTURED_COMPONENTS};
use crate::{highlight, inspect};

/// Folds a constant expression.
pub fn fold(request: &Fold) -> Folded {
    let (text, explain) = (&request.text, request.explain);
    let folded = if explain {
        glsl::explain(text)
    } else {
        glsl::fold(text)
    };
    let (result, positions) = (folded.result.as_ref(), Positions::new(text));
    let count = result
        .and_then(Reduced::constant)
        .map_or(0, |it| it.ty().component_count());
    let too_large = (explain && request.is_whole && count > MAX_EXPLAINED_COMPONENTS).then(|| {
        let message = format!("only the first {MAX_EXPLAINED_COMPONENTS} components are explained, which is the limit, and the SPIR-V is left out");
        spvlens_diagnostic::Diagnostic::error("report-limit", message, spvlens_diagnostic::Span::default())
    });
    let diagnostics = folded.diagnostics.iter().chain(&too_large);
    Folded {
        type_name: result.and_then(Reduced::ty).map(|ty| ty.to_string()),
        value: result.map(Reduced::text),
        bits: result.map(hex).unwrap_or_default(),
        undefined: folded.undefined.map(|reason| reason.to_string()),
        glslang: opinion(&folded),
        explanation: explain.then(|| explanation(&folded, &positions, request.is_whole)),
        highlights: if explain {
            highlight::glsl(text, &positions)
        } else {
            Vec::new()
        },
        diagnostics: diagnostics
            .map(|it| Diagnostic::in_text(it, &positions))
            .collect(),
    }
}

fn hex(result: &Reduced) -> Vec<String> {
    let components = result.constant().into_iter().flat_map(|it| it.components());
    components.map(Scalar::hex).collect()
}

fn opinion(folded: &glsl::Folded) -> Option<Opinion> {
    let without_value = |reason| {
        Some(Opinion {
            reason,
            value: None,
            bits: Vec::new(),
        })
    };
    let result =
        match folded.glslang.as_ref()? {
            Glslang::Gives(result) => result,
            Glslang::Skips(name) => {
                return without_value(format!("it does not fold `{name}`, so the driver decides"));
            }
            Glslang::Garbles(name) => {
                return without_value(format!(
                    "a bug: its `{name}` gives stray bits for this type"
                ));
            }
            Glslang::Refuses => return without_value(
                "it computes a different index, which is out of range, so it rejects the shader"
                    .to_owned(),
            ),
        };
    let scalar = result.ty().map(|ty| ty.element().scalar());
    let reason = match (folded.undefined, folded.glslang_bug) {
        (Some(_), _) if scalar.is_some_and(ScalarType::is_float) => {
            "it picks other values for undefined results, and folds in double precision".to_owned()
        }
        (Some(_), _) => "it picks other values for undefined results".to_owned(),
        (_, Some(bug)) => format!("a bug: {bug}"),
        _ if scalar == Some(ScalarType::Float16) => {
            "it folds in double precision, then rounds toward zero to 16 bits".to_owned()
        }
        _ => "it folds in double precision, and rounds only at the end".to_owned(),
    };
    Some(Opinion {
        value: Some(result.text()),
        bits: hex(result),
        reason,
    })
}

fn explanation(folded: &glsl::Folded, positions: &Positions<'_>, is_whole: bool) -> Explanation {
    let [pictured, declared] = if is_whole {
        [MAX_EXPLAINED_COMPONENTS; 2]
    } else {
        [MAX_PICTURED_COMPONENTS, MAX_DECLARED_COMPONENTS]
    };
    let constant = folded.result.as_ref().and_then(Reduced::constant);
    Explanation {
        undefined_at: folded.undefined_at.map(|span| Span::of(span, positions)),
        components: constant
            .map(|it| bits::components(it, pictured))
            .unwrap_or_default(),
        spirv: constant
            .and_then(|it| declarations(it, declared))
            .unwrap_or_default(),
        steps: steps::steps(folded, positions),
        omitted_steps: folded.omitted_steps as u32,
        oddities: operations::oddities(&folded.steps),
    }
}

/// `constant` as lines of assembly, unless it has more than `most` components.
fn declarations(constant: &Constant, most: usize) -> Option<Vec<Vec<Token>>> {
    let ty = Some(constant.ty()).filter(|ty| ty.component_count() <= most)?;
    let words = spvlens_fold::encode_constant(&Vec::from_iter(constant.elements()), ty.sizes())?;
    let bytes = Vec::from_iter(words.into_iter().flat_map(u32::to_le_bytes));
    Some(inspect::lines(&Module::read(&bytes).ok()?))
}
