//! Arrays of descriptors, how they are indexed, and which resources can be written.

use spvlens_grammar::Opcode;
use spvlens_module::{Id, Instruction, Value};

use super::images::Image;
use super::rules::Level;
use super::scan::Scan;
use crate::decorations::decorating;
use crate::limits::MAX_CHAIN_LENGTH;

impl<'a> Scan<'a> {
    pub(super) fn descriptors(&mut self, instruction: Instruction<'a>) {
        match instruction.opcode() {
            Opcode::MemoryModel
                if self.has_untyped_pointers()
                    || self.declares("VariablePointers")
                    || self.declares("VariablePointersStorageBuffer") =>
            {
                // A descriptor can then be chosen without an access chain whose type shows it.
                ["dynamic ", "non-uniform "]
                    .into_iter()
                    .for_each(|start| self.doubt(start));
                if self.has_untyped_pointers() {
                    self.doubt("runtime descriptors");
                }
            }
            Opcode::Variable | Opcode::UntypedVariableKHR => self.resource(instruction),
            Opcode::TypeAccelerationStructureKHR
                if self.declares("RayQueryKHR") || self.declares("RayTracingKHR") =>
            {
                self.found("acceleration structure")
            }
            Opcode::AccessChain | Opcode::InBoundsAccessChain => self.indexing(instruction),
            Opcode::Decorate => self.non_uniform(instruction),
            _ => {}
        }
        if !self.writable.is_empty() && self.stages.is_in_function() {
            self.writable_use(instruction);
        }
    }

    /// What a descriptor of this type is called in the names of capabilities.
    fn descriptor_kind(&self, class: &str, type_: Instruction<'a>) -> Option<&'static str> {
        let is = |name| {
            type_
                .result_id()
                .is_some_and(|id| self.analysis.is_decorated(id, name))
        };
        let image = Image::of(type_).or_else(|| Image::of(self.definition(type_.word(2))?));
        Some(match (class, type_.opcode()) {
            ("Uniform", Opcode::TypeStruct) if is("BufferBlock") => "StorageBuffer",
            ("Uniform", Opcode::TypeStruct) if is("Block") => "UniformBuffer",
            ("StorageBuffer", Opcode::TypeStruct) if is("Block") => "StorageBuffer",
            ("UniformConstant", Opcode::TypeSampler) => "SampledImage",
            ("UniformConstant", Opcode::TypeImage | Opcode::TypeSampledImage) => {
                match image.map(|it| (it.dim, it.sampled))? {
                    ("SubpassData", _) => "InputAttachment",
                    ("Buffer", 2) => "StorageTexelBuffer",
                    ("Buffer", _) => "UniformTexelBuffer",
                    (_, 2) => "StorageImage",
                    _ => "SampledImage",
                }
            }
            _ => return None,
        })
    }

    fn resource(&mut self, variable: Instruction<'a>) {
        let (
            (class @ ("Uniform" | "StorageBuffer" | "UniformConstant"), Some(data)),
            Some(id),
            false,
        ) = (
            self.variable_type(variable),
            variable.result_id(),
            self.is_kernel,
        )
        else {
            return;
        };
        if data.opcode() == Opcode::TypeRuntimeArray {
            let is_heap = self.analysis.is_decorated(id, "BuiltIn");
            self.found_at_most(
                "runtime descriptors",
                if is_heap { Level::Keep } else { Level::Error },
            );
        }
        let (element, _) = self.element(data);
        if self.stages.restricts_stores()
            && self
                .descriptor_kind(class, element)
                .is_some_and(|kind| kind.starts_with("Storage"))
            && !self.analysis.is_decorated(id, "NonWritable")
            && !self.is_read_only_block(element)
        {
            self.writable.insert(id);
        }
    }

    fn is_read_only_block(&mut self, type_: Instruction<'a>) -> bool {
        let (Opcode::TypeStruct, Some(block)) = (type_.opcode(), type_.result_id()) else {
            return false;
        };
        let analysis = self.analysis;
        *self.read_only_blocks.entry(block).or_insert_with(|| {
            (0..type_.words().len() as u32 - 2).all(|member| {
                analysis
                    .member_decoration(block, member, "NonWritable")
                    .is_some()
            })
        })
    }

    fn writable_use(&mut self, instruction: Instruction<'a>) {
        let mut is_used = false;
        instruction.for_each_operand(|it| {
            is_used |= matches!(it.value, Value::Id(id) if self.writable.contains(&id))
        });
        if is_used && self.stages.has(&["Fragment"]) {
            self.found("writable in fragment");
        }
        if is_used
            && self.stages.has(&[
                "Vertex",
                "TessellationControl",
                "TessellationEvaluation",
                "Geometry",
            ])
        {
            self.found("writable in vertex pipeline");
        }
    }

    /// If an access chain chooses a descriptor by an index that is not constant: its kind, and
    /// whether that index is marked as non-uniform.
    fn dynamic_choice(&self, chain: Instruction<'a>) -> Option<(&'static str, bool)> {
        let (class, array) = self.pointer(self.type_of(chain.word(3)));
        let (element, depth) = self.element(array.filter(|_| {
            matches!(class, "Uniform" | "StorageBuffer" | "UniformConstant") && !self.is_kernel
        })?);
        let mut indexes = chain
            .words()
            .iter()
            .skip(4)
            .take(depth)
            .filter(|&&index| !self.is_constant(Some(index)))
            .peekable();
        indexes.peek()?;
        Some((
            self.descriptor_kind(class, element)?,
            indexes.any(|&index| self.is_marked(index)),
        ))
    }

    /// Whether this id, or one that it is a mere copy or conversion of, is `NonUniform`.
    fn is_marked(&self, id: u32) -> bool {
        let is_copy = |it: &Instruction<'_>| {
            matches!(
                it.opcode(),
                Opcode::CopyObject | Opcode::Bitcast | Opcode::UConvert | Opcode::SConvert
            )
        };
        let mut sources = std::iter::successors(Some(id), |&id| {
            self.definition(Some(id)).filter(is_copy)?.word(3)
        });
        let mut nearest = sources.by_ref().take(MAX_CHAIN_LENGTH);
        let is_marked = nearest.any(|id| self.analysis.is_decorated(Id(id), "NonUniform"));
        if !is_marked && sources.next().is_some() {
            self.exceed(MAX_CHAIN_LENGTH, "copies of copies of an index");
        }
        is_marked
    }

    fn indexing(&mut self, chain: Instruction<'a>) {
        let Some((kind, is_marked)) = self.dynamic_choice(chain) else {
            return;
        };
        let is_marked = is_marked || self.marked_chains.contains(&self.row);
        // Compilers declare one of the two capabilities, and either one justifies the other.
        let level = |is_asked| {
            if is_asked {
                Level::Warning
            } else {
                Level::Keep
            }
        };
        let is_covered = is_marked || self.declares(&format!("{kind}ArrayNonUniformIndexing"));
        self.found_at_most(&format!("dynamic {kind}"), level(!is_covered));
        self.found_at_most(&format!("non-uniform {kind}"), level(is_marked));
    }

    /// `NonUniform` belongs on the operand of the access, so it is traced back to the access chains.
    fn non_uniform(&mut self, decoration: Instruction<'a>) {
        let Some(((id, _), "NonUniform")) = decorating(decoration) else {
            return;
        };
        let mut pending = vec![id.0];
        for _ in 0..MAX_CHAIN_LENGTH {
            let Some(id) = pending.pop() else { break };
            let Some(value) = self.definition(Some(id)) else {
                continue;
            };
            let is_handle = || {
                let type_ = self.definition(value.word(1)).map(Instruction::opcode);
                matches!(
                    type_,
                    Some(Opcode::TypeImage | Opcode::TypeSampler | Opcode::TypeSampledImage)
                )
            };
            match value.opcode() {
                Opcode::AccessChain | Opcode::InBoundsAccessChain => {
                    self.marked_chains.extend(
                        self.analysis
                            .module
                            .definition_index(Id(id))
                            .map(|row| row as u32),
                    );
                    pending.extend(value.word(3));
                }
                Opcode::SampledImage => {
                    pending.extend(value.word(3).into_iter().chain(value.word(4)))
                }
                Opcode::Load if is_handle() => pending.extend(value.word(3)),
                Opcode::Image | Opcode::CopyObject | Opcode::ImageTexelPointer => {
                    pending.extend(value.word(3))
                }
                _ => {}
            }
        }
        if !pending.is_empty() {
            self.exceed(
                MAX_CHAIN_LENGTH,
                "steps from a `NonUniform` value to its descriptor",
            );
        }
    }
}
