//! Writes the symbol for a prototype in C++, as clang does for C++ for OpenCL and for SYCL.

use std::collections::HashMap;

use super::convert::{BFLOAT, FLOAT16};
use super::declaration::{Argument, CppFunction, CppType, CppTypes, Template};
use crate::dialect::{Dialect, Switch};
use crate::encode;
use crate::scheme::{self, PREFIX, SPACE_CODES, SYCL_PRIVATE};
use crate::signature::{
    AddressSpace, Opaque, Parameters, Pointee, Qualifiers, Scalar, Signature, Type,
};
use crate::vocabulary::{builtin_type, sized_type};

/// The names in `std` that the ABI abbreviates. They are of no use on a device.
const ABBREVIATED: [&str; 9] = [
    "allocator",
    "string",
    "basic_string",
    "istream",
    "ostream",
    "iostream",
    "basic_istream",
    "basic_ostream",
    "basic_iostream",
];

type Result<T> = std::result::Result<T, String>;

/// A piece of a symbol, with no back-references in it yet.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Code {
    Text(String),
    Sequence(Vec<Code>),
    /// A sequence that takes a slot.
    Slot(Vec<Code>),
    /// A name that stands between `N` and `E`, unless a back-reference stands for all of it.
    Nested(Box<Code>),
}

fn text(text: impl Into<String>) -> Code {
    Code::Text(text.into())
}

fn source_name(name: &str) -> String {
    format!("{}{name}", name.len())
}

/// The symbol in `dialect`, which is SYCL or one of clang's, or else why there is none.
pub(crate) fn symbol(
    signature: &Signature,
    function: &CppFunction,
    types: &CppTypes,
    dialect: Dialect,
) -> Result<String> {
    let mut encoder = Encoder {
        types,
        template: None,
        is_sycl: dialect.plain() == Dialect::SYCL,
        scalars: match dialect.has(Switch::Bits32) {
            true => Dialect::CLANG.with(Switch::Bits32),
            false => Dialect::CLANG,
        },
        parameters: 0,
    };
    let template = function.template.as_ref();
    let mut path = Vec::from_iter(function.scopes.iter().map(|it| (it.clone(), None)));
    path.push((
        signature.name.clone(),
        template.map(|it| it.arguments.clone()),
    ));
    let mut codes = vec![encoder.path(&path, Code::Sequence)?];
    encoder.template = template;
    codes.extend(
        template
            .map(|it| encoder.object(&it.result, None))
            .transpose()?,
    );
    for ty in &signature.parameters.types {
        codes.push(encoder.ty(ty)?);
    }
    if signature.parameters.variadic {
        codes.push(text("z"));
    } else if signature.parameters.types.is_empty() {
        codes.push(text("v"));
    }
    let mut out = PREFIX.to_owned();
    write(&Code::Sequence(codes), &mut HashMap::new(), &mut out);
    Ok(out)
}

fn write<'c>(code: &'c Code, slots: &mut HashMap<&'c Code, usize>, out: &mut String) {
    match code {
        Code::Text(text) => *out += text,
        Code::Nested(name) if slots.contains_key(&**name) => write(name, slots, out),
        Code::Nested(name) => {
            out.push('N');
            write(name, slots, out);
            out.push('E');
        }
        Code::Slot(_) if slots.contains_key(code) => *out += &scheme::back_reference(slots[code]),
        Code::Sequence(codes) | Code::Slot(codes) => {
            codes.iter().for_each(|it| write(it, slots, out));
            if let Code::Slot(_) = code {
                slots.insert(code, slots.len());
            }
        }
    }
}

/// A type that C++ or SYCL's headers have, and that OpenCL C has not under that name.
enum BuiltIn {
    Alias(Type),
    Code(&'static str),
}

fn built_in(name: &str) -> Option<BuiltIn> {
    let name = name.strip_prefix("std::").unwrap_or(name);
    Some(BuiltIn::Alias(match name {
        FLOAT16 => return Some(BuiltIn::Code("DF16_")),
        BFLOAT => return Some(BuiltIn::Code("DF16b")),
        "int8_t" => Type::Scalar(Scalar::SignedChar),
        "size_t" => Type::Scalar(Scalar::Size),
        "__ocl_event_t" => Type::Opaque(Opaque::Event),
        "__ocl_sampler_t" => Type::Opaque(Opaque::Sampler),
        _ if name.contains("int") => builtin_type(&sized_type(name)?)?,
        _ => return None,
    }))
}

/// Whether `name` is a type of C++ itself or of SYCL's headers, and not one of the user's.
pub(crate) fn is_built_in(name: &str) -> bool {
    built_in(name).is_some()
}

struct Encoder<'a> {
    types: &'a CppTypes,
    /// The template whose parameters the types may name.
    template: Option<&'a Template>,
    is_sycl: bool,
    /// The dialect in which the types of OpenCL C have the same codes.
    scalars: Dialect,
    /// How many template parameters have been written.
    parameters: usize,
}

impl Encoder<'_> {
    fn ty(&mut self, ty: &Type) -> Result<Code> {
        if let Some((parameter, _)) = self.parameter(ty) {
            return Ok(Code::Slot(vec![parameter]));
        }
        Ok(match ty {
            Type::Pointer(target) => Code::Slot(vec![text("P"), self.target(target)?]),
            Type::Pipe(..) | Type::Block(_) => {
                return Err(format!("`{ty}` is not supported in a C++ prototype"));
            }
            Type::User(name) => match (built_in(name), self.types.get(name)) {
                (Some(BuiltIn::Alias(ty)), _) => self.ty(&ty)?,
                (Some(BuiltIn::Code(code)), _) => text(code),
                (_, Some(CppType::Named(path))) => self.path(path, Code::Slot)?,
                (_, Some(CppType::Reference(code, target))) => {
                    Code::Slot(vec![text(*code), self.target(target)?])
                }
                (_, Some(CppType::Vector(component, length))) => {
                    Code::Slot(vec![text(format!("Dv{length}_")), self.ty(component)?])
                }
                (_, None) => Code::Slot(vec![text(source_name(name))]),
            },
            Type::Vector(component, length) => {
                let component = self.ty(&Type::Scalar(*component))?;
                Code::Slot(vec![text(format!("Dv{length}_")), component])
            }
            _ => {
                let code = text(encode::codes(&Parameters::new([ty.clone()]), self.scalars));
                match ty {
                    Type::Scalar(_) => code,
                    _ => Code::Slot(vec![code]),
                }
            }
        })
    }

    /// The code of the template parameter that `ty` names, and whether that stands for a value.
    /// Where the parameters are not known, a type names the one that has it as its argument.
    fn parameter(&mut self, ty: &Type) -> Option<(Code, bool)> {
        let Template {
            parameters,
            arguments,
            ..
        } = self.template?;
        let index = match (ty, parameters.is_empty()) {
            (Type::User(name), false) => parameters.iter().position(|it| *it.name == **name)?,
            (_, false) => return None,
            (_, true) => {
                let own = Argument::Type(Pointee::Object(Qualifiers::default(), ty.clone()));
                arguments.iter().position(|it| *it == own)?
            }
        };
        self.parameters += 1;
        let number = index.checked_sub(1).map(|it| it.to_string());
        let is_value = parameters.get(index).is_some_and(|it| it.ty.is_some());
        Some((text(format!("T{}_", number.unwrap_or_default())), is_value))
    }

    /// What a pointer or a reference points at.
    fn target(&mut self, target: &Pointee) -> Result<Code> {
        self.object(target, (!self.is_sycl).then_some(AddressSpace::Generic))
    }

    /// A type with its qualifiers, in the `default` address space if it names none. A type that
    /// depends on a template parameter gets no default.
    fn object(&mut self, object: &Pointee, default: Option<AddressSpace>) -> Result<Code> {
        let (qualifiers, ty) = match object {
            Pointee::Object(qualifiers, ty) => (qualifiers, ty),
            Pointee::Array(length, element) => {
                let length = length.map(|it| it.to_string()).unwrap_or_default();
                let element = self.object(element, default)?;
                return Ok(Code::Slot(vec![text(format!("A{length}_")), element]));
            }
        };
        let before = self.parameters;
        let ty = self.ty(ty)?;
        let space = qualifiers
            .space
            .or(default.filter(|_| self.parameters == before));
        let space = match (space, self.is_sycl) {
            (Some(AddressSpace::Generic), true) | (None, _) => None,
            (Some(AddressSpace::Private), true) => Some(SYCL_PRIVATE),
            // It is a qualifier all the same, and takes a slot.
            (Some(AddressSpace::Private), false) => Some(""),
            (Some(AddressSpace::Constant), true) => {
                return Err("SYCL has no constant address space".to_owned());
            }
            (Some(space), _) => SPACE_CODES
                .iter()
                .find(|row| row.1 == space)
                .map(|row| row.0),
        };
        let mut codes = Vec::from_iter(
            space
                .into_iter()
                .chain(scheme::qualifier_codes(*qualifiers))
                .map(text),
        );
        if codes.is_empty() {
            return Ok(ty);
        }
        codes.push(ty);
        Ok(Code::Slot(codes))
    }

    /// A name with its scopes. Each of those takes a slot, and `whole` says whether all of it does.
    fn path(
        &mut self,
        path: &[(String, Option<Vec<Argument>>)],
        whole: fn(Vec<Code>) -> Code,
    ) -> Result<Code> {
        let (mut codes, path) = match path {
            [(std, None), (name, _), ..]
                if std == "std" && ABBREVIATED.contains(&name.as_str()) =>
            {
                return Err(format!(
                    "`std::{name}` is not supported, since no device has it"
                ));
            }
            [(std, None), rest @ ..] if std == "std" && !rest.is_empty() => {
                (vec![text("St")], rest)
            }
            _ => (Vec::new(), path),
        };
        for (index, (name, arguments)) in path.iter().enumerate() {
            if index > 0 {
                codes = vec![Code::Slot(codes)];
            }
            match self.parameter(&Type::User(name.as_str().into())) {
                Some((parameter, _)) if index == 0 => codes.push(parameter),
                _ => codes.push(text(source_name(name))),
            }
            if let Some(arguments) = arguments {
                codes = vec![Code::Slot(codes), text("I")];
                for argument in arguments {
                    codes.push(self.argument(argument)?);
                }
                codes.push(text("E"));
            }
        }
        Ok(match path.len() {
            1 => whole(codes),
            _ => Code::Nested(Box::new(whole(codes))),
        })
    }

    fn argument(&mut self, argument: &Argument) -> Result<Code> {
        Ok(Code::Sequence(match argument {
            Argument::Value(ty, value) => {
                let value = value.to_string().replace('-', "n");
                // The type of a value is never a parameter.
                let template = self.template.take();
                let ty = self.ty(ty);
                self.template = template;
                vec![text("L"), ty?, text(value + "E")]
            }
            Argument::Type(object) => match self.parameter(object.element().1) {
                Some((parameter, true)) => vec![text("X"), parameter, text("E")],
                _ => return self.object(object, None),
            },
        }))
    }
}
