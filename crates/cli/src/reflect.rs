//! `spvlens reflect`.

use std::io::{self, Write};

use serde::Serialize;
use spvlens_engine::{Interface, Language};
use spvlens_protocol::Severity;
use spvlens_protocol::reflect::{
    Binding, Block, Connection, EntryPoint, LayoutRule, Member, Reflected, SpecConstant, Variable,
};

use crate::arguments::Reflect;
use crate::failure::Done;
use crate::in_turn::InTurn;
use crate::json::json_line;
use crate::modules::{Choice, Name, Role};
use crate::outline::Outline;
use crate::report::{Reporter, warning};

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    name: &'a Name,
    #[serde(flatten)]
    reflected: &'a Reflected,
    connections: &'a [Connection],
}

pub(crate) fn run(arguments: &Reflect, out: &mut dyn Write, reporter: &mut Reporter) -> Done {
    let file = InTurn::read(
        &arguments.file,
        &arguments.choice,
        Interface::read,
        reporter,
    );
    // A file of one module may be named twice, even if it is standard input.
    let is_same =
        |path| path == &arguments.file && file.modules.iter().all(|it| it.0.module.is_none());
    let other = arguments.with.as_ref().filter(|&path| !is_same(path));
    let other = other.map(|path| Choice::default().read(path, Role::Only).only(reporter));
    let other = other
        .transpose()?
        .map(|(name, it)| (name, Interface::read(it)));
    for (index, (name, interface)) in file.modules.iter().enumerate() {
        if !arguments.json {
            file.heading(
                index,
                if arguments.c || arguments.rust {
                    "// "
                } else {
                    ""
                },
                out,
            )?;
        }
        one_module(arguments, name, interface, other.as_ref(), out, reporter)?;
    }
    file.finish(reporter)
}

fn one_module(
    arguments: &Reflect,
    name: &Name,
    interface: &Interface,
    other: Option<&(String, Interface)>,
    out: &mut dyn Write,
    reporter: &mut Reporter,
) -> Done {
    let file = name.to_string();
    let spec = &arguments.spec;
    if arguments.c || arguments.rust {
        let language = if arguments.rust {
            Language::Rust
        } else {
            Language::C
        };
        let structs = interface.host_structs(spec, language);
        reporter.in_binary(&file, &structs.diagnostics);
        if !structs.has_struct && !reporter.has_errors() {
            warning("the module has no block with an explicit layout");
        }
        return Ok(out.write_all(structs.source.as_bytes())?);
    }
    let (mut reflected, mut connections) = (interface.reflect(spec), Vec::new());
    reporter.in_binary(&file, &reflected.diagnostics);
    if arguments.with.is_some() {
        let connected = interface.connect(spec, other.map(|it| &it.1));
        reporter.in_binary(other.map_or(&file, |it| &it.0), &connected.diagnostics);
        reflected.diagnostics.extend(connected.diagnostics);
        connections = connected.connections;
    }
    if arguments.with.is_some() && connections.is_empty() {
        warning("no stage passes data to another, so there are no interfaces to compare");
    }
    if connections
        .iter()
        .flat_map(|it| it.variables.iter().chain(&it.conflicts))
        .any(|it| it.severity == Some(Severity::Error))
    {
        reporter.unmet();
    }
    if arguments.json {
        json_line(
            &Line {
                name,
                reflected: &reflected,
                connections: &connections,
            },
            out,
        )
    } else {
        Ok(Outline::new(out).all(&reflected, &connections)?)
    }
}

impl Outline<'_> {
    fn all(&mut self, all: &Reflected, connections: &[Connection]) -> io::Result<()> {
        self.list("Entry points", &all.entry_points, Self::entry_point)?;
        self.list(
            "Specialization constants",
            &all.spec_constants,
            Self::constant,
        )?;
        self.list("Descriptors", &all.bindings, Self::binding)?;
        self.list("Descriptor heaps", &all.heaps, Self::heap)?;
        self.list("Push constants", &all.push_constants, Self::block)?;
        self.list("Other structs", &all.structs, Self::block)?;
        for (title, variables) in [
            ("Inputs", &all.inputs),
            ("Outputs", &all.outputs),
            ("Payloads", &all.payloads),
        ] {
            self.list(title, variables, |page, it| page.variable(it, 1))?;
        }
        for (title, symbols) in [("Imports", &all.imports), ("Exports", &all.exports)] {
            self.list(title, symbols, |page, it| {
                page.line(
                    1,
                    [Some(format!(
                        "{}: {}",
                        it.name,
                        it.demangled.as_ref().unwrap_or(&it.type_name)
                    ))],
                )
            })?;
        }
        self.list("Stages together", connections, Self::connection)
    }

    fn entry_point(&mut self, it: &EntryPoint) -> io::Result<()> {
        self.line(
            1,
            [
                Some(format!("{} {}", it.stage, it.name)),
                it.workgroup_size
                    .map(|[x, y, z]| format!("workgroup {x} x {y} x {z}")),
            ],
        )?;
        it.modes
            .iter()
            .try_for_each(|mode| self.line(2, [Some(mode.name.clone())]))?;
        for argument in &it.arguments {
            let start = [
                Some(format!("{} {}", argument.type_name, argument.name)),
                argument.access.map(|it| it.name().to_owned()),
            ];
            self.line(
                2,
                start
                    .into_iter()
                    .chain(argument.qualifiers.iter().cloned().map(Some)),
            )?;
        }
        let names = Vec::from_iter(it.resources.iter().map(|it| &*it.name));
        if names.is_empty() {
            Ok(())
        } else {
            self.line(2, [Some(format!("uses {}", names.join(", ")))])
        }
    }

    fn constant(&mut self, it: &SpecConstant) -> io::Result<()> {
        let (id, value) = (
            it.spec_id
                .map(|id| format!("id {id}: "))
                .unwrap_or_default(),
            it.value.as_deref().unwrap_or("?"),
        );
        let default = it
            .default
            .as_ref()
            .filter(|it| *it != value)
            .map(|it| format!("by default {it}"));
        let expression = it.expression.as_ref().map(|it| format!("from {it}"));
        self.line(
            1,
            [
                Some(format!("{id}{} {} = {value}", it.type_name, it.name)),
                default,
                expression,
                it.undefined.as_ref().map(|it| format!("undefined: {it}")),
                it.remark.clone(),
            ],
        )
    }

    fn binding(&mut self, it: &Binding) -> io::Result<()> {
        let place = it.binding.map_or("no binding".to_owned(), |binding| {
            format!("set {}, binding {binding}", it.set.unwrap_or(0))
        });
        let start = [
            Some(format!("{place}: {} {}", it.type_name, it.name)),
            it.descriptor_type.clone(),
            it.size.map(|size| format!("{size} bytes")),
        ];
        self.line(
            1,
            start.into_iter().chain(it.remarks().into_iter().map(Some)),
        )?;
        self.layout(&it.members, &it.rules)
    }

    fn block(&mut self, it: &Block) -> io::Result<()> {
        let name = if it.name == it.type_name {
            it.name.clone()
        } else {
            format!("{} {}", it.type_name, it.name)
        };
        self.line(1, [Some(name), Some(it.extent())])?;
        self.layout(&it.members, &it.rules)
    }

    fn layout(&mut self, members: &[Member], rules: &[LayoutRule]) -> io::Result<()> {
        members.iter().try_for_each(|it| self.member(it, 0))?;
        if rules.is_empty() {
            Ok(())
        } else {
            self.line(
                2,
                rules
                    .iter()
                    .map(|it| Some(format!("{}: {}", it.name, it.verdict()))),
            )
        }
    }

    fn member(&mut self, it: &Member, depth: usize) -> io::Result<()> {
        let number = |it: Option<u32>| it.map_or("?".to_owned(), |it| it.to_string());
        let start = format!(
            "{:>6} {:>6}  {}{} {}",
            number(it.absolute_offset),
            format!("+{}", number(it.size)),
            "  ".repeat(depth),
            it.type_name,
            it.name
        );
        self.line(
            1,
            [Some(start)]
                .into_iter()
                .chain(it.remarks().into_iter().map(Some)),
        )?;
        it.members
            .iter()
            .try_for_each(|it| self.member(it, depth + 1))
    }

    fn variable(&mut self, it: &Variable, depth: usize) -> io::Result<()> {
        let place = it
            .builtin
            .clone()
            .or(it.locations().map(|it| format!("location {it}")))
            .map(|it| it + ": ")
            .unwrap_or_default();
        let start = [
            Some(format!("{place}{} {}", it.type_name, it.name)),
            it.component.map(|it| format!("component {it}")),
        ];
        self.line(
            depth,
            start
                .into_iter()
                .chain(it.qualifiers.iter().cloned().map(Some)),
        )?;
        it.members
            .iter()
            .try_for_each(|it| self.variable(it, depth + 1))
    }
}
