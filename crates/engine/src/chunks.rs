//! Which code answers which request. No chunk refers to another, so a build can download each apart.

use std::io::Cursor;

use serde::Serialize;
use spvlens_container::{is_binary, load_binary, load_with_names};
use spvlens_module::Contents;
use spvlens_protocol::RefusalCode::{BadLink, BadRequest, NoSuchRow, UnknownName};
use spvlens_protocol::needs::Host;
use spvlens_protocol::{Refusal, Reply, Request};

use crate::engine::Engine;
use crate::extract::extract;
use crate::needs::Devices;
use crate::reflect::Interface;
use crate::validate::Validator;
use crate::{
    code, compare, export, fold, inspect, intrinsics, mangle, needs, paste, pipeline, reference,
    reflect, share,
};

/// Answers the requests of one [`Chunk`], as [`Engine::answer`] does.
pub type Answerer<F> = fn(&mut Engine, &Request, Contents<'_>) -> Result<F, Refusal>;

/// What answers are turned into. One that serializes them links the code for a chunk's own answers alone.
pub trait ReplyForm {
    /// `variant` is the one of [`Reply`] that holds such an answer.
    fn of<A: Serialize>(answer: A, variant: fn(Box<A>) -> Reply) -> Self;
}

impl ReplyForm for Reply {
    fn of<A>(answer: A, variant: fn(Box<A>) -> Reply) -> Self {
        variant(Box::new(answer))
    }
}

impl Engine {
    /// The reply to `request`. `bytes` are the file that comes with it, if it takes one.
    ///
    /// # Errors
    ///
    /// Those that [`RefusalCode`](spvlens_protocol::RefusalCode) lists.
    pub fn answer(&mut self, request: &Request, bytes: &[u8]) -> Result<Reply, Refusal> {
        Chunk::of(request, bytes).answerer()(self, request, bytes.into())
    }
}

/// Makes [`Chunk`] and its two functions from one table. A row is a request, a condition on it or its
/// file if another chunk takes the same request, and the expression for its answer.
macro_rules! routes {
    (|$engine:ident, $file:ident| $(
        $(#[$doc:meta])*
        $chunk:ident { $($name:ident($request:pat) $(if $condition:expr)? => $answer:expr,)* }
    )*) => {
        /// A group of requests whose code is downloaded together.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Chunk {
            $($(#[$doc])* $chunk,)*
        }

        impl Chunk {
            /// The chunk that answers `request`. Only the first four bytes of its file count.
            #[allow(unused_variables, reason = "few conditions read the request")]
            pub fn of(request: &Request, $file: &[u8]) -> Self {
                // This match has no catch-all, so a request without a row does not compile.
                match request {
                    $($(Request::$name($request) $(if $condition)? => Self::$chunk,)*)*
                }
            }

            /// The chunk's code. Evaluated in a constant, this links no other chunk.
            #[allow(unused_variables, reason = "not every chunk needs the engine and the file")]
            pub const fn answerer<F: ReplyForm>(self) -> Answerer<F> {
                match self {$(
                    Self::$chunk => {
                        fn answer<F: ReplyForm>(
                            $engine: &mut Engine,
                            request: &Request,
                            $file: Contents<'_>,
                        ) -> Result<F, Refusal> {
                            match request {
                                $(Request::$name($request) => Ok(F::of($answer, Reply::$name)),)*
                                _ => Err(BadRequest.because("another chunk answers that request")),
                            }
                        }
                        answer
                    }
                )*}
            }
        }
    };
}

routes! { |engine, file|
    /// Opening a binary, and its listing.
    Reading {
        Open(it) if is_binary(file) => engine.open(it.module, file, load_binary),
        Close(it) => engine.close(it.module),
        Rows(it) if !it.with_source && !it.with_cpp_names && !it.look.access_paths => inspect::rows(engine.model(it.module)?, it),
        ListSections(it) => inspect::list_sections(engine.model(it.module)?),
    }
    /// What the first rows do without: the selection, the search, source lines, access paths and C++ names.
    Details {
        Rows(it) => inspect::rows_with_details(engine.model(it.module)?, it),
        Select(it) => inspect::select(engine.model(it.module)?, it)
            .ok_or_else(|| NoSuchRow.because(format!("there is no row {}", it.row)))?,
        ListDebugRows(it) => inspect::list_debug_rows(engine.model(it.module)?),
        ReadCppNames(it) => inspect::cpp_names(engine.model(it.module)?),
        Find(it) => inspect::find(engine.model(it.module)?, it),
    }
    /// A module's graphs, source and bytes, saving and editing it, and opening its other forms.
    Views {
        Open(it) => engine.open(it.module, file, load_with_names),
        DrawGraph(it) => inspect::draw(engine.model(it.module)?, it),
        ReadSource(it) => inspect::read_source(engine.model(it.module)?, it),
        DumpWords(it) => inspect::dump(engine.model(it.module)?.module(), it),
        MeasureSize(it) => inspect::measure(engine.model(it.module)?),
        Save(it) => inspect::save(engine.model(it.module)?.module(), it)?,
        CheckText(it) => inspect::check_text(it),
        Decompress(_) => inspect::decompress(&file),
    }
    /// Finding the modules within a file.
    Extraction {
        Extract(it) => extract(it, &mut Cursor::new(&*file)),
    }
    /// Whether a module is valid.
    Validation {
        Validate(it) => match (Validator::new(&it.options)?, it.module) {
            (validator, Some(number)) => validator.module(engine.module(number)?, it.look),
            (validator, None) => validator.file(file, it.look).0,
        },
        ValidateText(it) => Validator::new(&it.options)?.text(it),
    }
    /// A module as GLSL.
    Code {
        Decompile(it) => match it.module {
            Some(number) => code::decompile(engine.module(number)?, &it.options),
            None => code::decompile_file(file, &it.options).0,
        },
        ReadCode(it) => code::read(engine.module(it.module)?, it)?,
        LocateInCode(it) => code::locate(engine.module(it.module)?, it)?,
        FindInCode(it) => code::find(engine.module(it.module)?, it)?,
    }
    /// What a module needs of a device.
    Needs {
        Needs(it) => {
            let mut devices = devices(&it.host)?;
            let mut needed = needs::needs(engine.module(it.module)?, &devices, it);
            needed.diagnostics.append(&mut devices.diagnostics);
            needed
        },
        Survey(it) => engine.project.survey(it, &file),
        Exclude(it) => engine.project.exclude(&it.names),
        Tabulate(it) => engine.project.tabulate(&devices(&it.host)?, it),
    }
    /// What a module expects of the host.
    Interface {
        Reflect(it) => reflect::reflect(engine.model(it.module)?, it),
        MapBlock(it) => reflect::map_block(engine.model(it.module)?, it)
            .ok_or_else(|| NoSuchRow.because(format!("there is no block at row {}", it.row)))?,
        Connect(it) => {
            let model = engine.model(it.module)?;
            match it.other {
                Some(other) => reflect::connect_open(model, &it.spec, engine.model(other)?),
                None => {
                    let other = (!file.is_empty()).then(|| Interface::read(file));
                    reflect::connect(model, &it.spec, other.as_ref())
                }
            }
        },
    }
    /// What several stages ask of their pipeline.
    Pipeline {
        Pipeline(it) => {
            let modules = it.modules.iter().map(|&number| engine.module(number));
            pipeline::lay_out(&modules.collect::<Result<Vec<_>, _>>()?, it, &devices(&it.host)?)
        },
    }
    /// What changed between two modules.
    Compare {
        Compare(it) => compare::with_pair(engine, it.pair, |pair| Ok(pair.summary()))?,
        ListHunks(it) => compare::with_pair(engine, it.pair, |pair| pair.list_hunks(it.layout))?,
        ReadDifferences(it) => compare::with_pair(engine, it.pair, |pair| pair.read(it))?,
        LocateDifference(it) => compare::with_pair(engine, it.pair, |pair| pair.locate(it.layout, it.rows))?,
    }
    /// The Reference and its export.
    Reference {
        Browse(it) if !it.explain => reference::browse_tables(it),
        Export(it) => export::export(it, &file),
    }
    /// The Reference with the texts that say what its entries do.
    Descriptions {
        Search(it) => reference::search(it),
        Browse(it) => reference::browse(it),
        Preview(it) => reference::preview(it),
    }
    /// Mangling.
    Mangle {
        Mangle(it) => engine.translate(it)?,
        Builtins(it) => engine.find_builtins(it)?,
        Types(it) => mangle::list_types(it),
    }
    /// Folding and intrinsics.
    Glsl {
        Fold(it) => fold::fold(it),
        Operations(it) => fold::find_operations(it),
        OperationsInC(it) => fold::export_operations(it),
        Intrinsics(it) => intrinsics::check(it),
        Declare(it) => intrinsics::declare(it),
    }
    /// Recognising what a pasted text is.
    Paste {
        Recognize(it) => {
            let modules = it.module.iter().chain(&it.others).map(|&number| Ok((number, engine.module(number)?)));
            paste::recognize(&engine.builtins, &it.text, &modules.collect::<Result<Vec<_>, Refusal>>()?)
        },
    }
    /// Shared links.
    Share {
        Pack(it) => share::pack(it),
        Unpack(it) => share::unpack(&it.text).map_err(|why| BadLink.because(why))?,
    }
}

fn devices(host: &Host) -> Result<Devices, Refusal> {
    Devices::of(host).map_err(|why| UnknownName.because(why))
}
