//! A module as GLSL, with each token tied to its instruction.
//!
//! A function goes through three steps. `lower` turns its blocks into statements that each hold one instruction,
//! `simplify` nests those into expressions and finds the forms that a person would write, and `print` writes them.
//! What the functions turn out to need is gathered in a `Prelude`, so `declare` writes the top of the text last.
//!
//! Any module gives a text. This crate does not validate, and knows nothing of the page. It is internal to spvlens.
//!
//! ```
//! use spvlens_decompile::{Decompiler, Options};
//! use spvlens_model::Model;
//! use spvlens_module::{Module, assemble};
//!
//! let text = r#"OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %main "main" %out  OpDecorate %out Location 2
//!     %void = OpTypeVoid  %fn = OpTypeFunction %void  %float = OpTypeFloat 32  %half = OpConstant %float 0.5
//!     %ptr = OpTypePointer Output %float  %out = OpVariable %ptr Output
//!     %main = OpFunction %void None %fn  %start = OpLabel  OpStore %out %half  OpReturn  OpFunctionEnd"#;
//! let words = assemble(text.as_bytes(), Default::default()).words;
//! let model = Model::new(Module::read(&Vec::from_iter(words.iter().flat_map(|it| it.to_le_bytes())))?);
//! let code = Decompiler::new(&model, &Options::default())?.whole(&model);
//! assert!(code.text.ends_with("void main() {\n    out_2 = 0.5;\n}\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod code;
mod declare;
mod effects;
mod expression;
mod globals;
mod limits;
mod lower;
mod path;
mod prelude;
mod print;
mod simplify;
mod statement;
mod ty;

use std::ops::Range;

use spvlens_model::Model;
use spvlens_module::{Id, InstructionIndex};

use self::code::Writer;
pub use self::code::{Code, Symbol, Token, TokenKind};
use self::globals::Globals;
use self::limits::{MAX_TEXT_BYTES, PAGE_INSTRUCTIONS};
pub use self::path::access_path;
use self::prelude::Prelude;

type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;
type HashSet<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;

/// What to write.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The entry point to write alone. Without one, the first is `main` and what only the others use follows it.
    pub entry: Option<String>,
    /// Names in the place of those that the module gives. They are made legal and unique.
    pub names: Vec<(Id, String)>,
    /// The module is known to be invalid or damaged.
    pub is_invalid: bool,
    /// Let the module's names be shown but decide nothing: no variable is kept for having one, no block is
    /// anonymous, and no two structs become one.
    pub ignore_names: bool,
}

/// What all the functions of one module share. Each method takes the model that it was made from.
pub struct Decompiler {
    globals: Globals,
    /// The positions in `globals.order` of each page's functions. The first page also has the declarations.
    pages: Vec<Range<usize>>,
    /// For each function.
    page_of_function: Vec<u32>,
}

/// The module, and what the text that is being written needs.
struct Context<'a> {
    model: &'a Model,
    globals: &'a Globals,
    prelude: Prelude,
}

impl Decompiler {
    /// Names what is global, and puts the functions in order.
    ///
    /// # Errors
    ///
    /// If the module has no entry point of the name that was asked for.
    pub fn new(model: &Model, options: &Options) -> Result<Self, String> {
        let globals = Globals::of(model, options)?;
        let (mut pages, mut page_of_function) = (Vec::new(), vec![0; model.functions().len()]);
        let (mut start, mut size) = (0, model.preamble().count());
        for (position, &id) in globals.order.functions.iter().enumerate() {
            let Some(function) = model.function_at(id) else {
                continue;
            };
            if size + function.indexes().len() > PAGE_INSTRUCTIONS {
                pages.push(start..position);
                (start, size) = (position, 0);
            }
            size += function.indexes().len();
            page_of_function[function.ordinal()] = pages.len() as u32;
        }
        pages.push(start..globals.order.functions.len());
        Ok(Self {
            globals,
            pages,
            page_of_function,
        })
    }

    /// The whole text, without tokens.
    pub fn whole(&self, model: &Model) -> Code {
        self.write(
            model,
            0..self.globals.order.functions.len(),
            None,
            Writer::plain(),
        )
    }

    /// The same with its tokens, which take several times the memory.
    pub fn whole_with_tokens(&self, model: &Model) -> Code {
        let functions = 0..self.globals.order.functions.len();
        self.write(model, functions, None, Writer::with_tokens())
    }

    /// How many pages the text has: one, unless the module is very large.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    /// The page that has the instruction at `row`.
    pub fn page_of(&self, model: &Model, row: InstructionIndex) -> usize {
        let function = model.function_at(code::subject(model, row).row);
        function.map_or(0, |it| self.page_of_function[it.ordinal()] as usize)
    }

    /// One page, with its tokens. A page past the last is the last.
    pub fn page(&self, model: &Model, page: usize) -> Code {
        let page = page.min(self.pages.len() - 1);
        let part = (self.pages.len() > 1).then_some(page);
        self.write(model, self.pages[page].clone(), part, Writer::with_tokens())
    }

    /// `part` is the number of the page, if there are others.
    fn write(
        &self,
        model: &Model,
        functions: Range<usize>,
        part: Option<usize>,
        empty: Writer,
    ) -> Code {
        let (globals, order) = (&self.globals, &self.globals.order);
        let mut context = Context {
            model,
            globals,
            prelude: Prelude::default(),
        };
        if let Some(page) = part {
            context.prelude.cannot_compile(format_args!(
                "this is page {} of {} of a large module",
                page + 1,
                self.pages.len()
            ));
        }
        if let Some(reason) = &globals.reading_only {
            context.prelude.cannot_compile(format_args!("{reason}"));
        }
        let (mut main, mut others) = (empty.clone(), empty.clone());
        for position in functions {
            let is_other = position >= order.main_count;
            let Some(function) = model.function_at(order.functions[position]) else {
                continue;
            };
            if main.len() + others.len() > MAX_TEXT_BYTES {
                break;
            }
            let out = if is_other { &mut others } else { &mut main };
            context.set_aside(is_other, |context| {
                let mut body = lower::function(context, function);
                simplify::run(context.model, context.globals, &mut body);
                print::function(context, out, function, body);
            });
        }
        if main.len() + others.len() > MAX_TEXT_BYTES {
            context.prelude.cannot_compile(format_args!(
                "it is cut off at the limit of {} GiB",
                MAX_TEXT_BYTES >> 30
            ));
        }
        declare::around(context, empty, main, others, part.is_none_or(|it| it == 0))
    }
}

impl Context<'_> {
    /// If what `write` writes `is_aside`, it is not compiled, and so cannot keep the text from compiling.
    fn set_aside(&mut self, is_aside: bool, write: impl FnOnce(&mut Self)) {
        let before = is_aside.then(|| self.prelude.reading_only.clone());
        write(self);
        before
            .into_iter()
            .for_each(|it| self.prelude.reading_only = it);
    }
}

impl std::fmt::Debug for Decompiler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Decompiler")
            .field("pages", &self.pages)
            .finish_non_exhaustive()
    }
}
