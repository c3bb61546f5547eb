//! `spvlens pipeline`.

use std::io::{self, Write};

use serde::Serialize;
use spvlens_engine::{ReadModule, lay_out_files};
use spvlens_protocol::Severity;
use spvlens_protocol::pipeline::{LayOut, Origin, Pipeline, describe_stages};

use crate::arguments;
use crate::failure::Done;
use crate::host::{self, devices, has_obstacle};
use crate::json::json_line;
use crate::outline::Outline;
use crate::report::{Reporter, warning};

#[derive(Serialize)]
struct Line<'a> {
    files: &'a [String],
    #[serde(flatten)]
    pipeline: &'a Pipeline,
}

pub(crate) fn run(
    arguments: &arguments::Pipeline,
    out: &mut dyn Write,
    reporter: &mut Reporter,
) -> Done {
    let devices = devices(&arguments.host)?;
    let (files, modules) =
        (arguments.choice).read_all(&arguments.files, ReadModule::read, reporter)?;
    let request = LayOut {
        entry_points: arguments.entry_points.clone(),
        spec: arguments.spec.clone(),
        ..LayOut::default()
    };
    let pipeline = lay_out_files(&modules, &request, &devices);
    reporter.in_files(&files, &pipeline.diagnostics);
    let joints = pipeline
        .connections
        .iter()
        .flat_map(|it| it.variables.iter().chain(&it.conflicts));
    let mismatches = Vec::from_iter(joints.filter(|it| it.severity == Some(Severity::Error)));
    if !mismatches.is_empty()
        || has_obstacle(&pipeline.enable)
        || pipeline.profiles.iter().any(|it| !it.runs)
    {
        reporter.unmet();
    }
    if arguments.json {
        return json_line(
            &Line {
                files: &files,
                pipeline: &pipeline,
            },
            out,
        );
    }
    if !arguments.c && !arguments.rust {
        return Ok(text(&pipeline, &files, out)?);
    }
    for it in mismatches {
        warning(&format!(
            "the stages do not match: `{}` at {}: {}",
            it.name, it.place, it.message
        ));
    }
    for fit in pipeline.profiles.iter().filter(|it| !it.runs) {
        warning(&format!(
            "the verdict for the profile {} is \"{}\"",
            fit.name,
            fit.verdict()
        ));
    }
    let code = if arguments.c {
        &pipeline.c
    } else {
        &pipeline.rust
    };
    Ok(out.write_all(code.as_bytes())?)
}

fn text(all: &Pipeline, files: &[String], out: &mut dyn Write) -> io::Result<()> {
    if all.stages.is_empty() {
        return Ok(());
    }
    let in_file = |it: &Origin| format!("{} in {}", it.name, files[it.file as usize]);
    let line = |page: &mut Outline<'_>, text: String| page.line(1, [Some(text)]);
    let mut page = Outline::new(out);
    page.list("Stages", &all.stages, |page, it| {
        line(
            page,
            format!(
                "{}: {}",
                describe_stages(std::slice::from_ref(&it.stage)),
                in_file(&it.entry_point)
            ),
        )
    })?;
    page.list("Descriptor set layouts", &all.bindings, |page, it| {
        let (stages, names) = (describe_stages(&it.stages), it.names().join(", "));
        line(
            page,
            format!(
                "set {}, binding {}: {} for {stages} ({names})",
                it.set,
                it.binding,
                it.describe()
            ),
        )
    })?;
    page.list(
        "Left out, since no stage uses them",
        &all.unused,
        |page, it| line(page, in_file(it)),
    )?;
    page.list("Descriptor heaps", &all.heaps, |page, it| {
        page.heap(&it.heap)
    })?;
    page.list("Push-constant ranges", &all.push_constants, |page, it| {
        line(
            page,
            format!(
                "offset {}, size {} for {}",
                it.offset,
                it.size,
                describe_stages(&it.stages)
            ),
        )
    })?;
    page.list(
        &format!("Vertex attributes, packed in {} bytes", all.vertex_stride),
        &all.vertex_inputs,
        |page, it| {
            line(
                page,
                format!(
                    "location {}: {} at {} ({} {})",
                    it.location, it.format, it.offset, it.type_name, it.variable.name
                ),
            )
        },
    )?;
    page.list(
        "Pool sizes, for one set of each layout",
        &all.pool_sizes,
        |page, it| line(page, format!("{} {}", it.count, it.descriptor_type)),
    )?;
    page.list(
        "Specialization entries",
        &all.specializations,
        |page, it| {
            let place = format!(
                "id {}: offset {}, size {}",
                it.constant_id, it.offset, it.size
            );
            line(
                page,
                format!(
                    "{place}, {} {} = {}",
                    it.type_name,
                    in_file(&it.constant),
                    it.value
                ),
            )
        },
    )?;
    page.list("Stages together", &all.connections, Outline::connection)?;
    host::plan(&all.enable, out)?;
    all.profiles.iter().try_for_each(|it| host::fit(it, out))?;
    host::conditions(&all.conditions, out)
}
