//! What compilers and their tests wrote, in the universal environment and in Vulkan's or OpenCL's.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::sample::{self, Reply, Sample};
use crate::conformance::corpus::{is_kernel, read_module};
use crate::conformance::workbench::{FEATURES, Workbench, conclude, files, in_parallel};

/// The byte of a little-endian header that has the minor version, and the last that OpenCL 2.2 takes.
const MINOR_BYTE: usize = 5;
const OPENCL_MINOR: u8 = 2;

pub(super) fn compare(
    bench: &Workbench<'_>,
    title: &str,
    folders: &[PathBuf],
    valid: &mut Vec<Sample>,
) -> Result<()> {
    let mut paths = Vec::new();
    for folder in folders {
        paths.extend([files(folder, "spv")?, files(folder, "spvasm")?].concat());
    }
    let modules = in_parallel(&paths, |path| {
        let bytes = read_module(bench, path)?;
        let bytes = bytes.with_context(|| format!("spirv-as refuses {}", path.display()))?;
        Ok(Sample::new(&path.to_string_lossy(), bytes, "spv1.6"))
    })?;
    let planned = sample::ask_about(bench, &["needs"], &Vec::from_iter(&modules))?;
    let mut samples = Vec::new();
    for (module, planned) in modules.iter().zip(&planned) {
        let for_api = |bytes, environment| Sample::new(&module.name, bytes, environment);
        samples.push(module.clone());
        if is_kernel(&module.bytes) {
            // With a later version the header alone would decide.
            let mut bytes = module.bytes.clone();
            bytes[MINOR_BYTE] = bytes[MINOR_BYTE].min(OPENCL_MINOR);
            samples.push(for_api(bytes, "opencl2.2"));
        } else {
            let lowest = environment(planned).filter(|&it| it != "vulkan1.3");
            let environments = lowest.into_iter().chain(["vulkan1.3"]);
            samples.extend(environments.map(|it| for_api(module.bytes.clone(), it)));
        }
    }
    let peers = in_parallel(&samples, |it| {
        it.ask_peer(bench)?
            .with_context(|| format!("spirv-val crashes on {it}"))
    })?;
    let (replies, total) = (sample::ask_product(bench, &samples)?, samples.len());
    let (mut faults, refused) = (Vec::new(), peers.iter().filter(|it| !it.is_valid).count());
    for ((sample, peer), ours) in samples.into_iter().zip(peers).zip(replies) {
        if ours.valid != Some(peer.is_valid) {
            faults.push(format!("{sample}\n  {peer}\n  {ours}"));
        }
        valid.extend(peer.is_valid.then_some(sample));
    }
    println!(
        "validation, {title}: {} of {total} verdicts on {} modules are spirv-val's, which refuses {refused}",
        total - faults.len(),
        modules.len()
    );
    faults.extend(check_needs(bench, title, &modules, &planned)?);
    conclude(&faults)
}

fn environment(reply: &Reply) -> Option<&str> {
    reply.environment.as_ref().map(|it| &*it.name)
}

/// `needs` must call a shader valid exactly if some features make spirv-val accept it.
fn check_needs(
    bench: &Workbench<'_>,
    title: &str,
    modules: &[Sample],
    planned: &[Reply],
) -> Result<Vec<String>> {
    let shaders = modules
        .iter()
        .zip(planned)
        .filter(|it| !is_kernel(&it.0.bytes));
    let shaders = Vec::from_iter(shaders);
    let peers = in_parallel(&shaders, |(module, ours)| {
        let environment = environment(ours).with_context(|| format!("{module} has no plan"))?;
        let mut sample = Sample::new(&module.name, module.bytes.clone(), environment);
        sample.flags.extend(FEATURES.map(str::to_owned));
        sample
            .ask_peer(bench)?
            .with_context(|| format!("spirv-val crashes on {sample}"))
    })?;
    let pairs = shaders.iter().zip(&peers);
    let wrong = pairs.filter(|((_, ours), peer)| ours.valid != Some(peer.is_valid));
    let faults = Vec::from_iter(wrong.map(|((module, ours), peer)| {
        format!(
            "needs of {}\n  with all features {peer}\n  {ours}",
            module.name
        )
    }));
    println!(
        "validation, {title}: `needs` is right on {} of {} shaders, of which {} are invalid with all features",
        shaders.len() - faults.len(),
        shaders.len(),
        peers.iter().filter(|it| !it.is_valid).count()
    );
    Ok(faults)
}
