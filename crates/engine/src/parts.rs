//! Which code answers which request. No part refers to another, so a build can download each apart.

use spvlens_analysis::Reflection;
use spvlens_module::Contents;
use spvlens_protocol::{Reply, Request};

use crate::{
    Devices, Engine, Interface, export, fold, inspect, intrinsics, mangle, needs, paste, reference,
    reflect, share,
};

/// Answers the requests of one [`Part`], as [`Engine::answer`] does, or says why it cannot.
pub type Answerer = fn(&mut Engine, &Request, Contents<'_>) -> Result<Reply, String>;

/// A group of requests that are asked together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Opening a binary, and its listing.
    Reading,
    /// Its graphs, source and bytes, saving and editing it, and its other forms.
    Views,
    /// What it needs.
    Needs,
    /// What it expects of the host.
    Interface,
    /// The Reference and its export.
    Reference,
    /// Mangling.
    Mangle,
    /// Folding and intrinsics.
    Glsl,
    /// Telling what a text is.
    Paste,
    /// Links.
    Share,
}

impl Part {
    /// The part that answers `request`, whose file has these first four bytes or more.
    pub fn of(request: &Request, start: &[u8]) -> Self {
        use Request as R;
        match request {
            R::Open(_) if !spvlens_container::is_binary(start) => Self::Views,
            R::Draw(_)
            | R::ReadSource(_)
            | R::Dump(_)
            | R::Measure(_)
            | R::Save(_)
            | R::Draft(_) => Self::Views,
            R::Needs(_) | R::Survey(_) | R::Exclude(_) | R::Tabulate(_) => Self::Needs,
            R::Reflect(_) | R::MapBlock(_) | R::Connect(_) => Self::Interface,
            R::Search(_) | R::Browse(_) | R::Preview(_) | R::Export(_) => Self::Reference,
            R::Mangle(_) | R::Builtins(_) | R::Types(_) => Self::Mangle,
            R::Fold(_)
            | R::Operations(_)
            | R::OperationsInC(_)
            | R::Intrinsics(_)
            | R::Declare(_) => Self::Glsl,
            R::Recognize(_) => Self::Paste,
            R::Pack(_) | R::Unpack(_) => Self::Share,
            _ => Self::Reading,
        }
    }

    /// Its code. In a constant, this refers to no other part's.
    pub const fn answerer(self) -> Answerer {
        match self {
            Self::Reading => reading,
            Self::Views => views,
            Self::Needs => needs,
            Self::Interface => interface,
            Self::Reference => reference,
            Self::Mangle => mangle,
            Self::Glsl => glsl,
            Self::Paste => paste,
            Self::Share => share,
        }
    }
}

fn unknown() -> Result<Reply, String> {
    Err("this engine does not know that request".to_owned())
}

fn reading(engine: &mut Engine, request: &Request, file: Contents<'_>) -> Result<Reply, String> {
    Ok(match request {
        Request::Open(it) => Reply::Open(
            engine
                .open(it.module, file, spvlens_container::load_binary)
                .into(),
        ),
        Request::Close(it) => Reply::Close(engine.close(it.module).into()),
        Request::Rows(it) => Reply::Rows(inspect::rows(engine.module(it.module)?, it).into()),
        Request::Select(it) => {
            let selection = inspect::select(engine.module(it.module)?, it);
            Reply::Select(
                selection
                    .ok_or_else(|| format!("there is no row {}", it.row))?
                    .into(),
            )
        }
        Request::Find(it) => Reply::Find(inspect::find(engine.module(it.module)?, it).into()),
        Request::Divide(it) => Reply::Divide(inspect::divide(engine.module(it.module)?).into()),
        _ => return unknown(),
    })
}

fn views(engine: &mut Engine, request: &Request, file: Contents<'_>) -> Result<Reply, String> {
    Ok(match request {
        Request::Open(it) => Reply::Open(
            engine
                .open(it.module, file, spvlens_container::load_with_names)
                .into(),
        ),
        Request::Draw(it) => Reply::Draw(inspect::draw(engine.module(it.module)?, it).into()),
        Request::ReadSource(it) => {
            Reply::ReadSource(inspect::read_source(engine.module(it.module)?, it).into())
        }
        Request::Dump(it) => {
            Reply::Dump(inspect::dump(engine.module(it.module)?.module(), it).into())
        }
        Request::Measure(it) => Reply::Measure(inspect::measure(engine.module(it.module)?).into()),
        Request::Save(it) => {
            Reply::Save(inspect::save(engine.module(it.module)?.module(), it)?.into())
        }
        Request::Draft(it) => Reply::Draft(inspect::draft(it).into()),
        _ => return unknown(),
    })
}

fn needs(engine: &mut Engine, request: &Request, file: Contents<'_>) -> Result<Reply, String> {
    Ok(match request {
        Request::Needs(it) => {
            let mut devices = Devices::of(&it.host)?;
            let mut needed = needs::needs(engine.module(it.module)?, &devices, it.look);
            needed.diagnostics.append(&mut devices.diagnostics);
            Reply::Needs(needed.into())
        }
        Request::Survey(it) => Reply::Survey(engine.project.survey(it, &file).into()),
        Request::Exclude(it) => Reply::Exclude(engine.project.exclude(&it.names).into()),
        Request::Tabulate(it) => {
            Reply::Tabulate(engine.project.tabulate(&Devices::of(&it.host)?, it).into())
        }
        _ => return unknown(),
    })
}

fn interface(engine: &mut Engine, request: &Request, file: Contents<'_>) -> Result<Reply, String> {
    Ok(match request {
        Request::Reflect(it) => {
            let mut reflection = Reflection::new(engine.module(it.module)?, &it.spec);
            Reply::Reflect(Box::new(match it.entry_point.filter(|_| it.is_brief) {
                Some(row) => reflection.entry_point(row),
                None => reflection.interface(it.is_brief),
            }))
        }
        Request::MapBlock(it) => {
            let map = Reflection::new(engine.module(it.module)?, &it.spec).map(it.row);
            Reply::MapBlock(
                map.ok_or_else(|| format!("there is no block at row {}", it.row))?
                    .into(),
            )
        }
        Request::Connect(it) if let Some(other) = it.other => Reply::Connect(
            reflect::connect_open(engine.module(it.module)?, &it.spec, engine.module(other)?)
                .into(),
        ),
        Request::Connect(it) => {
            let other = (!file.is_empty()).then(|| Interface::read(file));
            Reply::Connect(
                reflect::connect(engine.module(it.module)?, &it.spec, other.as_ref()).into(),
            )
        }
        _ => return unknown(),
    })
}

fn reference(_: &mut Engine, request: &Request, file: Contents<'_>) -> Result<Reply, String> {
    Ok(match request {
        Request::Search(it) => Reply::Search(reference::search(it).into()),
        Request::Browse(it) => Reply::Browse(reference::browse(it).into()),
        Request::Preview(it) => Reply::Preview(reference::preview(it).into()),
        Request::Export(it) => Reply::Export(export::export(it, &file)?.into()),
        _ => return unknown(),
    })
}

fn mangle(engine: &mut Engine, request: &Request, _: Contents<'_>) -> Result<Reply, String> {
    Ok(match request {
        Request::Mangle(it) => Reply::Mangle(engine.translate(it)?.into()),
        Request::Builtins(it) => Reply::Builtins(engine.find_builtins(it)?.into()),
        Request::Types(it) => Reply::Types(mangle::list_types(it).into()),
        _ => return unknown(),
    })
}

fn glsl(_: &mut Engine, request: &Request, _: Contents<'_>) -> Result<Reply, String> {
    Ok(match request {
        Request::Fold(it) => Reply::Fold(fold::fold(it).into()),
        Request::Operations(it) => Reply::Operations(fold::find_operations(it).into()),
        Request::OperationsInC(it) => Reply::OperationsInC(fold::export_operations(it).into()),
        Request::Intrinsics(it) => Reply::Intrinsics(intrinsics::check(it).into()),
        Request::Declare(it) => Reply::Declare(intrinsics::declare(it).into()),
        _ => return unknown(),
    })
}

fn paste(engine: &mut Engine, request: &Request, _: Contents<'_>) -> Result<Reply, String> {
    let Request::Recognize(it) = request else {
        return unknown();
    };
    let module = it.module.map(|number| engine.module(number)).transpose()?;
    Ok(Reply::Recognize(
        paste::recognize(engine, &it.text, module).into(),
    ))
}

fn share(_: &mut Engine, request: &Request, _: Contents<'_>) -> Result<Reply, String> {
    Ok(match request {
        Request::Pack(it) => Reply::Pack(share::pack(it).into()),
        Request::Unpack(it) => Reply::Unpack(share::unpack(&it.text)?.into()),
        _ => return unknown(),
    })
}
