//! `spirv_info.c` and its header, which spell everything as `spirv.h` does.

use std::fmt::{Result, Write};

use super::Format;
use crate::model::{Entry, Shape, Table};

/// The value of `Spv<Kind>Max`, which ends every enumeration but the masks.
const MAX_VALUE: u32 = 0x7fff_ffff;

pub(super) fn source(banner: &str, tables: &[&Table], out: &mut String) -> Result {
    let header = Format::Header.file_name();
    writeln!(out, "/* {banner} */\n\n#include \"{header}\"")?;
    tables.iter().try_for_each(|table| function(table, out))
}

pub(super) fn header(banner: &str, tables: &[&Table], out: &mut String) -> Result {
    writeln!(
        out,
        r#"/* {banner} */

#ifndef SPIRV_INFO_H
#define SPIRV_INFO_H

#include "spirv.h"

#ifdef __cplusplus
extern "C" {{
#endif

/* Each returns the enumerator as spirv.h spells it, or "unknown". */"#
    )?;
    for table in tables {
        writeln!(out, "{};", prototype(table))?;
    }
    writeln!(
        out,
        "\n#ifdef __cplusplus\n}}\n#endif\n\n#endif /* SPIRV_INFO_H */"
    )
}

fn prototype(table: &Table) -> String {
    let kind = table.name();
    let lower = kind.to_ascii_lowercase();
    let suffix = if table.shape == Shape::Mask {
        "Mask"
    } else {
        ""
    };
    format!("const char *spirv_{lower}_to_string(Spv{kind}{suffix} v)")
}

fn function(table: &Table, out: &mut String) -> Result {
    let kind = table.name();
    writeln!(out, "\n{}\n{{\n    switch (v) {{", prototype(table))?;
    let mut case = |name: &str| writeln!(out, "    case {name}: return \"{name}\";");
    if table.shape == Shape::Mask {
        // Every mask has this zero, whatever its grammar calls zero and even if it has none.
        case(&format!("Spv{kind}MaskNone"))?;
        for bit in table.entries.iter().filter(|e| e.value.is_power_of_two()) {
            case(&format!("Spv{kind}{}Mask", bit.name))?;
        }
    } else {
        // An instruction's name already starts with its kind.
        let prefix = if table.shape == Shape::Instructions {
            ""
        } else {
            kind
        };
        for entry in &table.entries {
            case(&format!("Spv{prefix}{}", entry.name))?;
        }
        let max = format!("{kind}Max");
        let is_max = |entry: &Entry| {
            entry.value == MAX_VALUE || entry.names().any(|name| *name == max[prefix.len()..])
        };
        if !table.entries.iter().any(is_max) {
            writeln!(out, "    case Spv{max}: break;")?;
        }
    }
    // With a default, `-Wall` also accepts a `spirv.h` that is newer than the grammar.
    writeln!(
        out,
        "    default: break;\n    }}\n    return \"unknown\";\n}}"
    )
}
