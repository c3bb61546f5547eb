//! The symbols of C++, C++ for OpenCL and SYCL.
//!
//! `cpp_demangle` parses a symbol, `convert` resolves its back-references, and `print` spells it.

mod anatomy;
mod backtracking;
mod convert;
pub(crate) mod declaration;
mod dump;
pub(crate) mod encode;
mod encoding;
mod library;
mod linking;
mod print;
mod short_name;
mod tree;

use spvlens_diagnostic::{Diagnostic, Span};

pub use self::anatomy::{CppAnatomy, CppPart, CppRole, CppSlot};
use self::backtracking::Refusal;
pub(crate) use self::convert::{BFLOAT, FLOAT16, INTEGER_SUFFIXES};
use self::convert::{Converted, Fault, Numbering, Source};
use self::dump::Item;
use self::encoding::Encoding;
use self::library::{Failure, Parser};
pub(crate) use self::linking::SPV;
use self::print::{Printer, Scope};
use self::tree::{Function, Node};
use crate::lexer::is_word_byte;
use crate::limits::{MAX_CPP_RETRIED_CODES, MAX_CPP_SIGNATURE_BYTES, MAX_CPP_SYMBOL_BYTES};
use crate::scheme::{self, PREFIX};
use crate::text::ellipsis;

/// What DPC++ adds to a kernel's name for the copy of it that takes a global offset.
const WITH_OFFSET: &str = "_with_offset";

/// What a C++ symbol stands for.
///
/// ```
/// use spvlens_mangle::{CppKind, demangle};
///
/// let kernel = demangle("_ZTSZ4mainE4Blur", None).cpp.unwrap();
/// assert_eq!((kernel.text(), kernel.kind()), ("main::Blur", CppKind::Kernel));
/// let read = demangle("_ZN2ns4loadIfEEDv4_T_PU3AS1KS1_", None);
/// assert_eq!(read.text().unwrap(), "float4 ns::load<float>(const __global float *)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CppSymbol {
    symbol: String,
    text: String,
    encoding: Encoding,
    converted: Converted,
    /// A sentence on how its back-references were counted, if there is doubt about that.
    doubt: Option<String>,
}

/// What kind of thing a [`CppSymbol`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CppKind {
    /// A function that is no instance of a template.
    Function,
    /// An instance of a function template.
    TemplateInstance,
    /// A variable.
    Variable,
    /// The name of a type, which in SYCL's device code is a kernel.
    Kernel,
    /// What the compiler makes by itself, such as a guard variable or a table of virtual functions.
    Special,
}

impl CppSymbol {
    /// Reads `symbol`, which begins with `_Z`. The span of an error counts from its start.
    pub(crate) fn read(symbol: &str) -> Result<Self, Diagnostic> {
        Self::read_as(symbol, false)
    }

    /// The same. With `is_opencl`, it is known to come from C++ for OpenCL.
    pub(crate) fn read_as(symbol: &str, is_opencl: bool) -> Result<Self, Diagnostic> {
        check_bytes(symbol)?;
        let whole = &symbol[PREFIX.len()..];
        // A name may end in the same letters, or in an `N` that an address space follows.
        let stems = [Some(whole), whole.strip_suffix(WITH_OFFSET)];
        let mut encodings = stems.into_iter().flatten().flat_map(Encoding::candidates);
        let mut first_error = None;
        let read = encodings.find_map(|encoding| {
            Self::read_encoding(symbol, encoding, is_opencl)
                .map_err(|error| _ = first_error.get_or_insert(error))
                .ok()
        });
        read.ok_or_else(|| first_error.unwrap_or_else(|| explain(convert::UNKNOWN_CODE, symbol)))
    }

    fn read_encoding(
        symbol: &str,
        encoding: Encoding,
        is_opencl: bool,
    ) -> Result<Self, Diagnostic> {
        let parser = Parser::new(&encoding.text);
        let refuse = |at: usize, failure| match failure {
            Failure::TooDeep => explain(Fault::TooDeep, symbol),
            Failure::Malformed => malformed(symbol, PREFIX.len() + encoding.original_offset(at)),
        };
        backtracking::check(&parser, &encoding.text).map_err(|refusal| match refusal {
            Refusal::Fails(at, failure) => refuse(at, failure),
            Refusal::TooManyCodes => {
                let message = format!(
                    "the symbol has more than {MAX_CPP_RETRIED_CODES} templates and lambdas, or a conversion to too many templates"
                );
                Diagnostic::error("size-limit", message, Span::new(0, symbol.len()))
            }
        })?;
        let dump = parser.dump(&encoding.text).map_err(|failure| {
            let read = anatomy::part_ends(&parser, &encoding.text).pop();
            refuse(read.unwrap_or(0), failure)
        })?;
        let source = Source {
            dump: &Item::read(&dump).unwrap_or_default(),
            encoding: &encoding.text,
            origin: parser.origin(),
            dummies: parser.dummies,
            member_spaces: &encoding.member_spaces,
        };
        let reading = |numbering| {
            let converted = convert::convert(&source, numbering)?;
            let mut printer = Printer::new(&converted.tree, MAX_CPP_SIGNATURE_BYTES);
            printer.print(converted.root, Scope::default())?;
            Ok((printer.out, converted, numbering))
        };
        // Only C++ for OpenCL gives a member function an address space.
        let is_opencl = is_opencl || !encoding.member_spaces.is_empty();
        let mut order = [Numbering::Clang, Numbering::OpenCl, Numbering::Abi];
        order.swap(0, usize::from(is_opencl));
        let may_be_opencl = is_opencl || symbol.contains("U3AS4");
        let (mut text, converted, numbering) = reading(order[0])
            .or_else(|fault| match fault {
                Fault::NoSuchSlot(..) | Fault::Invalid(_) => (order[1..].iter())
                    .filter(|it| **it != Numbering::OpenCl || !symbol.contains("U3AS0"))
                    .find_map(|&it| reading(it).ok())
                    .ok_or(fault),
                _ => Err(fault),
            })
            .map_err(|fault| explain(fault, symbol))?;
        // A variable outside any namespace keeps its plain name.
        if matches!(converted.tree[converted.root], Node::Word(_))
            && encoding.text.starts_with(|it: char| it.is_ascii_digit())
        {
            let fault = Fault::Invalid("the parameter list is missing; an empty one is `v`");
            return Err(explain(fault, symbol));
        }
        let without_private = |text: &str| text.replace("__private ", "").replace("__private", "");
        let doubt = match (numbering, may_be_opencl) {
            (Numbering::OpenCl, false) => Some(
                "these back-references fit only C++ for OpenCL, which counts its private pointers; in C++ or SYCL the symbol is damaged".to_owned(),
            ),
            (Numbering::Clang, true) if !is_opencl => (reading(Numbering::OpenCl).ok())
                .filter(|other| without_private(&other.0) != without_private(&text))
                .map(|(other, ..)| {
                    format!("if this is from C++ for OpenCL, which counts private pointers differently in back-references, it is `{other}`")
                }),
            _ => None,
        };
        if PREFIX.len() + encoding.original_offset(encoding.text.len()) < symbol.len() {
            text += " (with offset)";
        }
        Ok(Self {
            symbol: symbol.to_owned(),
            text,
            encoding,
            converted,
            doubt,
        })
    }

    /// The signature, the variable's name, or the type that names the kernel.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What it names.
    pub fn kind(&self) -> CppKind {
        let tree = &self.converted.tree;
        match (self.encoding.text.as_bytes(), self.function()) {
            ([b'T', b'S', ..], _) => CppKind::Kernel,
            ([b'T' | b'G', ..], _) => CppKind::Special,
            (_, None) => CppKind::Variable,
            (_, Some(function)) => match function.name.map(|it| &tree[tree.last(it)]) {
                Some(Node::Template(..)) => CppKind::TemplateInstance,
                _ => CppKind::Function,
            },
        }
    }

    /// Where the name is in the symbol, if it is in no namespace or class.
    pub(crate) fn global_name(&self) -> Option<Span> {
        let rest = self.symbol[PREFIX.len()..].trim_start_matches(|it: char| it.is_ascii_digit());
        let start = self.symbol.len() - rest.len();
        let length: usize = self.symbol[PREFIX.len()..start].parse().ok()?;
        Some(Span::new(start, start + length))
    }

    fn function(&self) -> Option<&Function> {
        match &self.converted.tree[self.converted.root] {
            Node::Function(function) if function.name.is_some() => Some(function),
            _ => None,
        }
    }
}

fn check_bytes(symbol: &str) -> Result<(), Diagnostic> {
    if symbol.len() > MAX_CPP_SYMBOL_BYTES {
        let message = format!("a C++ symbol may have at most {MAX_CPP_SYMBOL_BYTES} bytes");
        return Err(Diagnostic::error(
            "size-limit",
            message,
            Span::new(0, symbol.len()),
        ));
    }
    let is_stray = |it: &(usize, char)| !u8::try_from(it.1).is_ok_and(is_word_byte);
    let Some((at, stray)) = symbol.char_indices().find(is_stray) else {
        return Ok(());
    };
    Err(match ellipsis(&symbol.as_bytes()[at..]) {
        Some(_) => {
            let message = "the symbol is cut short by an ellipsis";
            Diagnostic::error("truncated-symbol", message, Span::new(at, symbol.len()))
        }
        None => {
            let message = format!("a symbol cannot have `{}` in it", stray.escape_debug());
            Diagnostic::error(
                "malformed-symbol",
                message,
                Span::new(at, at + stray.len_utf8()),
            )
        }
    })
}

/// The error for a symbol that does not parse from offset `at` on.
fn malformed(symbol: &str, at: usize) -> Diagnostic {
    let message = "this C++ symbol cannot be read from here on: it is cut short or damaged, or it has a code that is newer than C++17";
    let span = Span::new(at.min(symbol.len() - 1), symbol.len());
    Diagnostic::error("malformed-symbol", message, span)
}

fn explain(fault: Fault, symbol: &str) -> Diagnostic {
    let whole = Span::new(0, symbol.len());
    match fault {
        Fault::NoSuchSlot(slot, count) => {
            let code = scheme::back_reference(slot);
            let known = match count.checked_sub(1).map(scheme::back_reference) {
                Some(last) => format!("the highest valid back-reference here is `{last}`"),
                None => "no back-reference is valid here".to_owned(),
            };
            let message = format!(
                "the back-reference `{code}` is out of range: {known}. No compiler writes such a symbol, so nothing links to it"
            );
            let span = symbol.find(&code).map(|at| Span::new(at, at + code.len()));
            Diagnostic::error("bad-back-reference", message, span.unwrap_or(whole))
        }
        Fault::Invalid(cause) => {
            let message = format!("this is not a valid C++ symbol: {cause}");
            Diagnostic::error("malformed-symbol", message, whole)
        }
        Fault::TooDeep => {
            let message = "the names, types and expressions of this symbol are nested too deeply";
            Diagnostic::error("nesting-limit", message, whole)
        }
        Fault::TooLong => {
            let message = format!(
                "with its back-references written out, the signature is longer than {MAX_CPP_SIGNATURE_BYTES} bytes"
            );
            Diagnostic::error("size-limit", message, whole)
        }
    }
}
