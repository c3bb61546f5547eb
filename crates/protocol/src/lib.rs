//! Requests to the engine and its replies, as plain serde data shaped for display.
//!
//! The page, the JavaScript exports and the command all speak this. It holds no logic and no
//! SPIR-V tables, so the page can depend on it and stay small.
//!
//! Field names are the JSON keys. The producer of a reply names every field, so the compiler asks
//! it for a new one. Spans count UTF-16 code units, and 64-bit values are text.
//!
//! This crate is internal to spvlens, and its Rust items may change in any release.
//!
//! ```
//! use spvlens_protocol::{Request, reference::Search};
//!
//! let request = Request::from(Search { term: "4460".to_owned(), limit: None });
//! assert!(matches!(request, Request::Search(search) if search.limit.is_none()));
//! ```

pub mod code;
pub mod compare;
mod diagnostic;
pub mod export;
pub mod extract;
pub mod fold;
pub mod inspect;
pub mod intrinsics;
pub mod layout;
pub mod mangle;
pub mod needs;
pub mod paste;
pub mod pipeline;
pub mod reference;
pub mod reflect;
mod refusal;
pub mod share;
mod text;
pub mod validate;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use diagnostic::{Diagnostic, Fix, Severity};
pub use refusal::{Refusal, RefusalCode};
pub use text::{Highlight, MAX_HIGHLIGHTED_BYTES, Span, Style, Token};

/// A request together with the type of its reply.
pub trait Ask: Into<Request> {
    /// What the engine answers with.
    type Answer: DeserializeOwned;

    /// The answer inside `reply`, if it is a reply to this kind of request.
    fn answer(reply: Reply) -> Option<Self::Answer>;

    /// Serializes as its [`Request`] does, but links the code for no other kind.
    fn tagged(&self) -> impl Serialize;
}

/// Declares [`Request`] and [`Reply`] together, so that each request has exactly one reply.
macro_rules! exchanges {
    ($($(#[$doc:meta])* $name:ident($request:ty) -> $answer:ty,)*) => {
        /// Anything that the engine can be asked.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Request {
            $($(#[$doc])* $name($request),)*
        }

        /// The answer to the [`Request`] of the same name.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Reply {
            $($(#[$doc])* $name(Box<$answer>),)*
        }

        $(
            impl From<$request> for Request {
                fn from(request: $request) -> Self {
                    Self::$name(request)
                }
            }

            impl Ask for $request {
                type Answer = $answer;

                fn answer(reply: Reply) -> Option<$answer> {
                    if let Reply::$name(answer) = reply { Some(*answer) } else { None }
                }

                fn tagged(&self) -> impl Serialize {
                    #[derive(Serialize)]
                    #[serde(rename_all = "snake_case")]
                    enum Tagged<'a> {
                        $(#[$doc])* $name(&'a $request),
                    }
                    Tagged::$name(self)
                }
            }
        )*
    };
}

exchanges! {
    /// Open the module whose bytes come with the request.
    Open(inspect::Open) -> inspect::Opened,
    /// Every module in the file that comes with the request.
    Extract(extract::Extract) -> extract::Extracted,
    /// Close an open module.
    Close(inspect::Close) -> inspect::Closed,
    /// A run of an open module's listing.
    Rows(inspect::Rows) -> inspect::Listing,
    /// One instruction of an open module in full.
    Select(inspect::Select) -> inspect::Selection,
    /// Search an open module.
    Find(inspect::Find) -> inspect::Found,
    /// The rows of every section and function of an open module.
    #[serde(rename = "divide")]
    ListSections(inspect::ListSections) -> inspect::Sections,
    /// The debug instructions of an open module.
    ListDebugRows(inspect::ListDebugRows) -> inspect::DebugRows,
    /// The C++ names in the outline of an open module.
    ReadCppNames(inspect::ReadCppNames) -> inspect::CppNames,
    /// A graph of an open module.
    #[serde(rename = "draw")]
    DrawGraph(inspect::DrawGraph) -> inspect::Drawing,
    /// A run of the source that an open module carries.
    ReadSource(inspect::ReadSource) -> inspect::SourceText,
    /// A run of an open module in hex.
    #[serde(rename = "dump")]
    DumpWords(inspect::DumpWords) -> inspect::Dumped,
    /// Where an open module's size goes.
    #[serde(rename = "measure")]
    MeasureSize(inspect::MeasureSize) -> inspect::Measured,
    /// An open module as GLSL, or the file that comes with the request.
    Decompile(code::Decompile) -> code::Decompiled,
    /// A run of the lines of an open module's GLSL.
    ReadCode(code::ReadCode) -> code::Lines,
    /// Where an instruction or a definition is in that GLSL.
    LocateInCode(code::LocateInCode) -> code::Located,
    /// Search that GLSL.
    FindInCode(code::FindInCode) -> code::Found,
    /// Whether an open module is valid, or the file that comes with the request.
    Validate(validate::Validate) -> validate::Validated,
    /// Whether a module that is written as text is.
    ValidateText(validate::ValidateText) -> validate::ValidatedText,
    /// What an open module needs.
    Needs(needs::Needs) -> needs::Needed,
    /// Add the file that comes with the request to the project.
    Survey(needs::Survey) -> needs::Surveyed,
    /// Take files out of the project.
    Exclude(needs::Exclude) -> needs::Surveyed,
    /// What the project's files need.
    Tabulate(needs::Tabulate) -> needs::Tabulated,
    /// What an open module expects of the host.
    Reflect(reflect::Reflect) -> reflect::Reflected,
    /// The layout of one of its blocks, as a picture and as code.
    MapBlock(reflect::MapBlock) -> reflect::BlockMap,
    /// Whether its stages fit each other, and those of another module.
    Connect(reflect::Connect) -> reflect::Connected,
    /// The layout of a pipeline with the stages of several open modules.
    Pipeline(pipeline::LayOut) -> pipeline::Pipeline,
    /// What changed between two open modules.
    Compare(compare::Compare) -> compare::Compared,
    /// Where their differences are.
    ListHunks(compare::ListHunks) -> compare::Hunks,
    /// Some of their lines, beside each other.
    ReadDifferences(compare::ReadDifferences) -> compare::Differences,
    /// Where an instruction is among those lines.
    LocateDifference(compare::LocateDifference) -> compare::Located,
    /// A piece of an open module as a file.
    Save(inspect::Save) -> inspect::Saved,
    /// Check a module that is written as text.
    #[serde(rename = "draft")]
    CheckText(inspect::CheckText) -> inspect::CheckedText,
    /// Undo the gzip of the file that comes with the request.
    Decompress(inspect::Decompress) -> inspect::Decompressed,
    /// Say which tools a text is for, and explain the names in a message.
    Recognize(paste::Recognize) -> paste::Recognized,
    /// Pack the page's state for a link.
    Pack(share::Bundle) -> share::Packed,
    /// Read such a link.
    Unpack(share::Unpack) -> share::Bundle,
    /// Search the grammar, for data.
    Search(reference::Search) -> reference::Matches,
    /// Search the grammar, for reading.
    Browse(reference::Browse) -> reference::Page,
    /// The gist of one item of the grammar.
    Preview(reference::Preview) -> reference::Card,
    /// Mangle a signature, or demangle a symbol or all those in a text.
    Mangle(mangle::Translate) -> mangle::Translation,
    /// Search OpenCL C's built-in functions.
    Builtins(mangle::FindBuiltins) -> mangle::Builtins,
    /// Every OpenCL C type's code in every dialect.
    Types(mangle::ListTypes) -> mangle::Types,
    /// Fold a constant expression.
    Fold(fold::Fold) -> fold::Folded,
    /// Search the table of operations.
    Operations(fold::FindOperations) -> fold::Operations,
    /// Write that table as C.
    OperationsInC(fold::ExportOperations) -> export::Exported,
    /// Explain and check a shader's `GL_EXT_spirv_intrinsics` qualifiers.
    Intrinsics(intrinsics::Check) -> intrinsics::Checked,
    /// Write such a qualifier for an entry of the grammar.
    Declare(intrinsics::Declare) -> intrinsics::Declared,
    /// Write tables as source code. The bytes of a supplied grammar come with the request.
    Export(export::Export) -> export::Exported,
}
