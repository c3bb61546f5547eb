//! What a prototype in C++ has beyond a [`Signature`](crate::Signature).

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::signature::{Pointee, Type};

/// The types that OpenCL C lacks. In a signature each is a user type, whose name is its key here.
pub(crate) type CppTypes = BTreeMap<Arc<str>, CppType>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CppType {
    /// A class or an enum with a scope or template arguments: each name, with its arguments.
    Named(Vec<(String, Option<Vec<Argument>>)>),
    /// A reference, with its code.
    Reference(char, Pointee),
    /// A vector of a type that OpenCL C has none of, or of a template parameter.
    Vector(Type, u64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Argument {
    /// A type, or the name of a template parameter of any kind.
    Type(Pointee),
    /// An integer or an enumerator of this type.
    Value(Type, i128),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CppFunction {
    /// The namespaces that it is in, the outermost first.
    pub(crate) scopes: Vec<String>,
    pub(crate) template: Option<Template>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Template {
    /// None if only the arguments are known.
    pub(crate) parameters: Vec<TemplateParameter>,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) result: Pointee,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TemplateParameter {
    pub(crate) name: String,
    /// The type of its values, unless it stands for a type.
    pub(crate) ty: Option<Type>,
    pub(crate) default: Option<Argument>,
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(ty) => ty.fmt(f),
            Self::Value(ty, value) => write!(f, "({ty}){value}"),
        }
    }
}
