//! Modules that reach what real ones seldom do: every instruction, enumerant and extended
//! instruction of the grammar, every kind of literal, and colliding names.

use anyhow::{Context, Result, bail};

use crate::codegen::khronos::{Entry, Grammar, Kind, Operand, Registry};

/// Stands for a fresh result id.
const RESULT: u32 = 0xfeed_f00d;
/// Every module starts by declaring a 32-bit integer type, and a constant of it.
const UINT: u32 = 1;
const UINT_7: u32 = 2;

/// The operations that `OpSpecConstantOp` allows, from its description in the specification.
const SPEC_CONSTANT_OPERATIONS: &str = "SConvert UConvert FConvert SNegate Not IAdd ISub IMul UDiv \
    SDiv UMod SRem SMod ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical BitwiseOr BitwiseXor \
    BitwiseAnd VectorShuffle CompositeExtract CompositeInsert LogicalOr LogicalAnd LogicalNot \
    LogicalEqual LogicalNotEqual Select IEqual INotEqual ULessThan SLessThan UGreaterThan \
    SGreaterThan ULessThanEqual SLessThanEqual UGreaterThanEqual SGreaterThanEqual QuantizeToF16 \
    ConvertFToS ConvertSToF ConvertFToU ConvertUToF ConvertPtrToU ConvertUToPtr GenericCastToPtr \
    PtrCastToGeneric Bitcast FNegate FAdd FSub FMul FDiv FRem FMod AccessChain InBoundsAccessChain \
    PtrAccessChain InBoundsPtrAccessChain CooperativeMatrixLengthKHR";

/// The one enumerant that is left out: spirv-dis stops at its parameter with an internal error.
pub(super) const UNREADABLE: &str = "InitModeALTERA";

/// Each module's name and words.
pub(super) fn modules(registry: &Registry) -> Result<Vec<(String, Vec<u32>)>> {
    let core = &registry.core;
    let mut modules = Vec::new();
    let mut add = |name: &str, fill: &dyn Fn(&mut Builder) -> Result<()>| -> Result<()> {
        let mut builder = Builder::new(core)?;
        fill(&mut builder)?;
        modules.push((name.to_owned(), builder.finish()));
        Ok(())
    };
    add("instructions", &instructions)?;
    add("built-ins", &built_ins)?;
    add("spec-constant-operations", &spec_constant_operations)?;
    add("integers", &integers)?;
    add("floats", &floats)?;
    add("names", &names)?;
    for (import, set) in &registry.sets {
        add(import, &|builder| {
            extended_instructions(builder, import, set)
        })?;
    }
    for generator in registry.generators.keys().copied().chain([u16::MAX]) {
        let header = vec![
            0x0723_0203,
            0x0001_0000,
            u32::from(generator) << 16 | 9,
            1,
            0,
        ];
        modules.push((format!("generator-{generator}"), header));
    }
    Ok(modules)
}

fn instructions(builder: &mut Builder) -> Result<()> {
    let core = builder.core;
    // These have operands that depend on others, and modules of their own.
    let is_special = |operand: &Operand| {
        ["LiteralExtInstInteger", "LiteralSpecConstantOpInteger"].contains(&operand.kind.as_str())
    };
    for entry in core
        .instructions
        .iter()
        .filter(|entry| !entry.operands.iter().any(is_special))
    {
        for operands in variants(&entry.operands, &[core])? {
            builder.add(&entry.name, &operands)?;
        }
    }
    Ok(())
}

fn built_ins(builder: &mut Builder) -> Result<()> {
    let decoration = enumerant(builder.core, "Decoration", "BuiltIn")?;
    for built_in in &kind("BuiltIn", &[builder.core])?.enumerants {
        builder.add("OpDecorate", &[builder.bound, decoration, built_in.value])?;
        builder.add("OpUndef", &[UINT, RESULT])?;
    }
    Ok(())
}

fn spec_constant_operations(builder: &mut Builder) -> Result<()> {
    for name in SPEC_CONSTANT_OPERATIONS.split_whitespace() {
        let entry = instruction(builder.core, &format!("Op{name}"))?;
        for operands in variants(&entry.operands[2..], &[builder.core])? {
            builder.add(
                "OpSpecConstantOp",
                &[&[UINT, RESULT, entry.value], &operands[..]].concat(),
            )?;
        }
    }
    Ok(())
}

fn extended_instructions(builder: &mut Builder, import: &str, set: &Grammar) -> Result<()> {
    let id = builder.add(
        "OpExtInstImport",
        &[&[RESULT], &string(import.as_bytes())[..]].concat(),
    )?;
    for entry in &set.instructions {
        for operands in variants(&entry.operands, &[set, builder.core])? {
            let words = [&[UINT, RESULT, id, entry.value], &operands[..]].concat();
            builder.add("OpExtInst", &words)?;
            builder.add("OpExtInstWithForwardRefsKHR", &words)?;
        }
    }
    if import.starts_with("NonSemantic.") {
        builder.add("OpExtInst", &[UINT, RESULT, id, 9999, UINT_7, UINT])?;
    }
    Ok(())
}

fn integers(builder: &mut Builder) -> Result<()> {
    let values = [
        0,
        1,
        -1,
        -300,
        i32::MIN.into(),
        i32::MAX.into(),
        i64::MIN,
        i64::MAX,
        1 << 32,
    ];
    for width in [1, 4, 8, 16, 24, 32, 48, 64, 96, 128] {
        for signed in [0, 1] {
            let type_id = builder.add("OpTypeInt", &[RESULT, width, signed])?;
            let selector = builder.add("OpUndef", &[type_id, RESULT])?;
            for value in values.map(|value| i128::from(value).cast_unsigned()) {
                builder.constant(type_id, width, value)?;
                let case = literal(width, value);
                builder.add(
                    "OpSwitch",
                    &[&[selector, UINT_7], &case[..], &[UINT_7]].concat(),
                )?;
            }
        }
    }
    Ok(())
}

fn floats(builder: &mut Builder) -> Result<()> {
    let narrow = [
        (16, None),
        (16, Some("BFloat16KHR")),
        (8, Some("Float8E4M3EXT")),
        (8, Some("Float8E5M2EXT")),
        (8, Some("Float8UnsignedE8M0EXT")),
        (8, Some("MXInt8EXT")),
        (6, Some("Float6E2M3EXT")),
        (6, Some("Float6E3M2EXT")),
        (4, Some("Float4E2M1EXT")),
    ];
    for (width, encoding) in narrow {
        let mut operands = vec![RESULT, width];
        if let Some(encoding) = encoding {
            operands.push(enumerant(builder.core, "FPEncoding", encoding)?);
        }
        let type_id = builder.add("OpTypeFloat", &operands)?;
        // spirv-as gets the subnormals of the narrowest floats wrong, and they are in the lowest quarter.
        let is_kept = |bits: &u128| width >= 8 || bits % (1 << (width - 1)) >= 1 << (width - 3);
        (0..1 << width)
            .filter(is_kept)
            .try_for_each(|bits| builder.constant(type_id, width, bits))?;
    }

    let single = builder.add("OpTypeFloat", &[RESULT, 32])?;
    let double = builder.add("OpTypeFloat", &[RESULT, 64])?;
    // Powers of ten are where notation changes; short binary fractions are decimal ties.
    let tens = (-45..40).map(|exponent| 10_f64.powi(exponent));
    let ties =
        (1..60).flat_map(|shift| (1..40).map(move |n| 1.0 + f64::from(n) / 2_f64.powi(shift)));
    for value in tens
        .chain(ties)
        .chain([0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN])
    {
        for neighbour in [-1, 0, 1] {
            builder.constant(
                single,
                32,
                (value as f32)
                    .to_bits()
                    .wrapping_add_signed(neighbour)
                    .into(),
            )?;
            builder.constant(
                double,
                64,
                value.to_bits().wrapping_add_signed(neighbour.into()).into(),
            )?;
        }
    }
    for step in 0..20_000_u64 {
        // Multiples of the golden ratio spread evenly over all bit patterns.
        let bits = step.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        builder.constant(single, 32, (bits >> 32).into())?;
        builder.constant(double, 64, bits.into())?;
        builder.constant(double, 64, (bits >> (step % 64)).into())?;
    }
    Ok(())
}

fn names(builder: &mut Builder) -> Result<()> {
    let (longest, too_long) = ("n".repeat(256), "n".repeat(257));
    let texts: [&[u8]; 17] = [
        b"x",
        b"x_0",
        b"x_1",
        b"x_0_0",
        b"",
        b"_",
        b"uint",
        b"float",
        b"a.b",
        b"a b",
        "größe".as_bytes(),
        b"\xff\xfe",
        b"quote\"slash\\",
        b"two\nlines\r\n",
        b"\x1b[1mbold",
        longest.as_bytes(),
        too_long.as_bytes(),
    ];
    for round in 0..4 {
        // Numbers: of an id that is named already, of this one, and of ids still to come.
        let id = builder.bound;
        let numbers = [id - 1, id + 2, id + 4, id + 5, id + 400].map(|number| number.to_string());
        let padded = format!("0{id}");
        for text in numbers
            .iter()
            .chain([&padded])
            .map(|n| n.as_bytes())
            .chain(texts)
        {
            builder.add("OpName", &[&[builder.bound], &string(text)[..]].concat())?;
            builder.add(
                "OpName",
                &[&[builder.bound], &string(b"second")[..]].concat(),
            )?;
            builder.add("OpTypeStruct", &[RESULT, UINT])?;
            builder.add("OpString", &[&[RESULT], &string(text)[..]].concat())?;
        }
        let mut element = builder.add("OpTypeFloat", &[RESULT, 32])?;
        for _ in 0..20 {
            // The second pointer refers ahead, to a type that has no name yet.
            let array = builder.add("OpTypeArray", &[RESULT, element, UINT_7])?;
            builder.add("OpTypePointer", &[RESULT, round, builder.bound + 1])?;
            element = builder.add("OpTypePointer", &[RESULT, round, array])?;
        }
    }
    Ok(())
}

/// Encodings of `operands`: the shortest, the fullest, and the fullest with each other value of
/// each operand in turn. Kinds are looked up in `grammars`, first to last.
fn variants(operands: &[Operand], grammars: &[&Grammar]) -> Result<Vec<Vec<u32>>> {
    let choices: Vec<_> = operands
        .iter()
        .map(|o| values(&o.kind, grammars))
        .collect::<Result<_>>()?;
    let repeats = |operand: &Operand| {
        if operand.quantifier.as_deref() == Some("*") {
            2
        } else {
            1
        }
    };
    let fullest: Vec<_> = operands
        .iter()
        .zip(&choices)
        .map(|(o, c)| c[0].repeat(repeats(o)))
        .collect();
    let required = operands
        .iter()
        .take_while(|operand| operand.quantifier.is_none())
        .count();

    let mut variants = vec![fullest.concat()];
    if required < operands.len() {
        variants.push(fullest[..required].concat());
    }
    for (index, choices) in choices.into_iter().enumerate() {
        for choice in choices.into_iter().skip(1) {
            let mut changed = fullest.clone();
            changed[index] = choice;
            variants.push(changed.concat());
        }
    }
    Ok(variants)
}

/// Encodings of one operand of kind `name`, with its parameters.
fn values(name: &str, grammars: &[&Grammar]) -> Result<Vec<Vec<u32>>> {
    let kind = kind(name, grammars)?;
    Ok(match (kind.category.as_str(), name) {
        (_, "IdResultType") => vec![vec![UINT]],
        (_, "IdResult") => vec![vec![RESULT]],
        ("Id", _) => vec![vec![UINT_7]],
        (_, "LiteralString") => vec![string(b"NonSemantic.Text")],
        (_, "LiteralFloat") => vec![vec![0.1_f32.to_bits()], vec![f32::INFINITY.to_bits()]],
        ("Literal", _) => vec![vec![16], vec![u32::MAX]],
        ("Composite", _) => {
            let halves = kind
                .bases
                .iter()
                .map(|base| Ok(values(base, grammars)?.swap_remove(0)));
            vec![halves.collect::<Result<Vec<_>>>()?.concat()]
        }
        ("ValueEnum" | "BitEnum", _) => {
            let mut enumerants: Vec<_> = kind
                .enumerants
                .iter()
                .filter(|entry| entry.name != UNREADABLE)
                .collect();
            enumerants.sort_by_key(|entry| entry.value);
            let (mut each, mut all_bits) = (Vec::new(), vec![0]);
            for entry in enumerants {
                let parameters = variants(&entry.operands, grammars)?;
                all_bits[0] |= entry.value;
                all_bits.extend(&parameters[0]);
                each.extend(
                    parameters
                        .iter()
                        .map(|words| [&[entry.value], &words[..]].concat()),
                );
            }
            if kind.category == "BitEnum" {
                each.extend([all_bits, vec![0]]);
            }
            each
        }
        _ => bail!("cannot encode a {name}"),
    })
}

fn kind<'g>(name: &str, grammars: &[&'g Grammar]) -> Result<&'g Kind> {
    let mut kinds = grammars.iter().flat_map(|grammar| &grammar.operand_kinds);
    kinds
        .find(|kind| kind.name == name)
        .with_context(|| format!("no kind {name}"))
}

fn enumerant(core: &Grammar, kind_name: &str, name: &str) -> Result<u32> {
    let found = kind(kind_name, &[core])?
        .enumerants
        .iter()
        .find(|entry| entry.name == name);
    Ok(found.with_context(|| format!("no enumerant {name}"))?.value)
}

fn instruction<'g>(core: &'g Grammar, name: &str) -> Result<&'g Entry> {
    core.instructions
        .iter()
        .find(|entry| entry.name == name)
        .with_context(|| format!("no {name}"))
}

fn string(text: &[u8]) -> Vec<u32> {
    let mut bytes = text.to_vec();
    bytes.resize((text.len() + 1).next_multiple_of(4), 0);
    bytes
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect()
}

fn literal(width: u32, bits: u128) -> Vec<u32> {
    (0..width.div_ceil(32))
        .map(|word| (bits >> (32 * word)) as u32)
        .collect()
}

struct Builder<'g> {
    core: &'g Grammar,
    words: Vec<u32>,
    /// The next result id.
    bound: u32,
}

impl<'g> Builder<'g> {
    fn new(core: &'g Grammar) -> Result<Self> {
        let mut builder = Self {
            core,
            words: vec![0x0723_0203, 0x0001_0600, 0, 0, 0],
            bound: 1,
        };
        builder.add("OpTypeInt", &[RESULT, 32, 0])?;
        builder.constant(UINT, 32, 7)?;
        Ok(builder)
    }

    /// Appends an instruction, and returns the id that its [`RESULT`] became.
    fn add(&mut self, name: &str, operands: &[u32]) -> Result<u32> {
        let id = self.bound;
        self.words
            .push(u32::try_from(operands.len() + 1)? << 16 | instruction(self.core, name)?.value);
        let start = self.words.len();
        self.words.extend(operands);
        if let Some(result) = operands.iter().position(|&word| word == RESULT) {
            self.words[start + result] = id;
            self.bound += 1;
        }
        Ok(id)
    }

    fn constant(&mut self, type_id: u32, width: u32, bits: u128) -> Result<()> {
        self.add(
            "OpConstant",
            &[&[type_id, RESULT], &literal(width, bits)[..]].concat(),
        )
        .map(drop)
    }

    fn finish(mut self) -> Vec<u32> {
        self.words[3] = self.bound;
        self.words
    }
}
