//! clang 19, as a compiler of OpenCL C, C++ for OpenCL and SYCL.

use std::path::PathBuf;
use std::process::Command;
use std::{fmt, fs};

use anyhow::{Result, ensure};

use crate::tools::system::{self, CLANG};
use crate::tools::{Run, Shell};

/// The release whose `opencl-c.h` the catalogue of built-ins is made from.
const MAJOR_VERSION: &str = "19";

/// `opencl-c.h` declares these extensions' functions only if the vendor's driver defines them.
const VENDOR_MACROS: [&str; 4] = [
    "-Dcl_arm_integer_dot_product_int8",
    "-Dcl_arm_integer_dot_product_accumulate_int8",
    "-Dcl_arm_integer_dot_product_accumulate_int16",
    "-Dcl_arm_integer_dot_product_accumulate_saturate_int8",
];

/// A kind of C++ for devices.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Language {
    CppForOpenCl,
    Sycl,
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CppForOpenCl => "C++ for OpenCL",
            Self::Sycl => "SYCL",
        })
    }
}

pub(crate) struct Clang(PathBuf);

impl Clang {
    pub(crate) fn provide() -> Result<Self> {
        let [path] = system::provide(&Shell::new()?, [&CLANG])?;
        let version = Command::new(&path).arg("-dumpversion").read()?;
        ensure!(
            version.split('.').next() == Some(MAJOR_VERSION),
            "{} is clang {}; set {} to the path of clang {MAJOR_VERSION}",
            path.display(),
            version.trim(),
            CLANG.variable
        );
        Ok(Self(path))
    }

    /// The LLVM IR of `source`, for spir64.
    pub(crate) fn compile(&self, language: Language, source: &str) -> Result<String> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(&file, source)?;
        let arguments = match language {
            Language::CppForOpenCl => "-x clcpp -cl-std=clc++2021 -cl-ext=+all",
            Language::Sycl => "-x c++ -std=c++17 -fsycl-is-device -aux-triple x86_64",
        };
        Command::new(&self.0)
            .args("-cc1 -triple spir64 -w -emit-llvm -disable-llvm-passes -o -".split(' '))
            .args(arguments.split(' '))
            .arg(file.path())
            .read()
    }

    /// What clang prints for `source` in a version of OpenCL C, with every extension and feature.
    pub(crate) fn run(
        &self,
        version: &str,
        target: &str,
        arguments: &[&str],
        source: &str,
    ) -> Result<String> {
        let file = tempfile::NamedTempFile::with_suffix(".cl")?;
        fs::write(&file, source)?;
        Command::new(&self.0)
            .args([format!("-cl-std=CL{version}"), format!("--target={target}")])
            .args([
                "-cl-no-stdinc",
                "-Xclang",
                "-cl-ext=+all",
                "-w",
                "-fno-color-diagnostics",
            ])
            .args(VENDOR_MACROS)
            .args(arguments)
            .arg(file.path())
            .read()
    }
}
