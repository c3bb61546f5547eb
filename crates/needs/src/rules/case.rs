//! Small modules for the tests of rules.

use spvlens_model::Model;

/// The parts of a module. Nothing in the defaults needs anything.
#[derive(Default)]
pub(super) struct Case {
    pub(super) is_kernel: bool,
    /// Of a kernel; 64 if it is empty.
    pub(super) address_bits: String,
    /// `GLCompute` if there is none, and no entry point if it is empty.
    pub(super) stage: Option<&'static str>,
    /// The ids of the entry point's interface.
    pub(super) interface: &'static str,
    pub(super) declarations: String,
    pub(super) annotations: String,
    pub(super) globals: String,
    pub(super) body: String,
}

impl Case {
    pub(super) fn declaring(self, text: &str) -> Self {
        Self {
            declarations: self.declarations + " " + text,
            ..self
        }
    }

    pub(super) fn annotated(self, text: &str) -> Self {
        Self {
            annotations: self.annotations + " " + text,
            ..self
        }
    }

    pub(super) fn running(self, text: &str) -> Self {
        Self {
            body: self.body + " " + text,
            ..self
        }
    }

    pub(super) fn in_stage(self, stage: &'static str) -> Self {
        Self {
            stage: Some(stage),
            ..self
        }
    }

    pub(super) fn listing(self, interface: &'static str) -> Self {
        Self { interface, ..self }
    }

    pub(super) fn in_kernel(self) -> Self {
        Self {
            is_kernel: true,
            ..self.in_stage("Kernel")
        }
    }

    pub(super) fn with(self, text: &str) -> Self {
        Self {
            globals: self.globals + " " + text,
            ..self
        }
    }

    pub(super) fn model(&self) -> Model {
        let text = self.text();
        let loaded = spvlens_container::load(text.as_bytes());
        assert_eq!(loaded.diagnostics, [], "{text}");
        Model::new(loaded.module.unwrap())
    }

    fn text(&self) -> String {
        let Self {
            declarations,
            annotations,
            globals,
            body,
            ..
        } = self;
        let model = match (self.is_kernel, &*self.address_bits) {
            (false, _) => "Logical GLSL450",
            (true, "32") => "Physical32 OpenCL",
            (true, _) => "Physical64 OpenCL",
        };
        let entry_point = match self.stage.unwrap_or("GLCompute") {
            "" => String::new(),
            stage => format!("OpEntryPoint {stage} %main \"main\" {}", self.interface),
        };
        format!(
            "{declarations}  OpMemoryModel {model}  {entry_point}  {annotations}
             %void = OpTypeVoid  %fn = OpTypeFunction %void  %bool = OpTypeBool  %yes = OpConstantTrue %bool
             %int = OpTypeInt 32 0  %float = OpTypeFloat 32  %vec2 = OpTypeVector %float 2
             %zero = OpConstant %int 0  %Device = OpConstant %int 1  %two = OpConstant %int 2
             %Subgroup = OpConstant %int 3  %one = OpConstant %float 1  {globals}
             %main = OpFunction %void None %fn  %start = OpLabel  %any = OpIAdd %int %two %two
             {body}  OpReturn  OpFunctionEnd"
        )
    }
}

pub(super) fn globals(text: &str) -> Case {
    Case {
        globals: text.to_owned(),
        ..Case::default()
    }
}

pub(super) fn body(text: &str) -> Case {
    Case::default().running(text)
}

/// The variable `%v`, which holds a `%t` that `types` declare.
pub(super) fn variable(class: &str, types: &str) -> Case {
    globals(&format!(
        "{types}  %p = OpTypePointer {class} %t  %v = OpVariable %p {class}"
    ))
}

/// `%image`, of an image type with these operands after its `Dim`.
pub(super) fn image(operands: &str) -> Case {
    variable(
        "UniformConstant",
        &format!("%t = OpTypeImage %float {operands} Unknown"),
    )
    .running("%image = OpLoad %t %v")
}

pub(super) fn mode(text: &str) -> Case {
    Case::default().annotated(&format!("OpExecutionMode %main {text}"))
}

/// A descriptor like that of [`variable`], which is used.
pub(super) fn bound(class: &str, types: &str) -> Case {
    variable(class, types)
        .annotated("OpDecorate %v DescriptorSet 0  OpDecorate %v Binding 0")
        .running("%loaded = OpLoad %t %v")
}

/// A sampler and a buffer on one binding.
pub(super) fn mixed_binding() -> Case {
    bound("UniformConstant", "%t = OpTypeSampler")
        .with("%block = OpTypeStruct %int  %q = OpTypePointer StorageBuffer %block  %w = OpVariable %q StorageBuffer")
        .annotated("OpDecorate %w DescriptorSet 0  OpDecorate %w Binding 0")
        .running("%r = OpLoad %block %w")
}

pub(super) fn matrix(scope: &str) -> Case {
    globals(&format!(
        "%t = OpTypeCooperativeMatrixKHR %float {scope} %two %two %zero"
    ))
}
