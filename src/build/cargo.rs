//! Builds a Cargo package.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::Value;

use super::command::Command;
use super::compiler::{self, Compiler};
use super::{BuildFailure, Builder, Key, Order, Program, bundle_key};
use crate::exec::{Containment, Sandbox};
use crate::files;
use crate::verdict::Verdict;

const BINARY: &str = "program";

pub(super) fn build(builder: &Builder, order: &Order) -> Result<Program, BuildFailure> {
    let bundle = order.bundle;
    let cargo = |action: &[&str]| -> Result<Command, BuildFailure> {
        let words =
            [&["cargo"], action, &["--quiet", "--color=never", "--manifest-path", &bundle.main]].concat();
        let mut command = builder.command(
            &words.into_iter().map(str::to_owned).collect::<Vec<_>>(),
            &order.values(),
            order,
        )?;
        let rustc = builder.toolchains.find("rustc").map_err(BuildFailure::skip)?;
        let home = std::env::var_os("CARGO_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(std::env::home_dir()?.join(".cargo")))
            .unwrap_or_default();
        command.readable.extend(["registry", "git", "config", "config.toml"].map(|part| home.join(part)));
        command.readable.extend(Sandbox::installation_of(&rustc.program));
        command.env.extend(
            [("RUSTC", rustc.program), ("CARGO_HOME", home)]
                .map(|(name, path)| (name.into(), path.to_string_lossy().into_owned())),
        );
        // The manifest decides how it is compiled, but `--cfg ONLINE_JUDGE` holds here too.
        let conditions = order.terms.flags.windows(2).filter(|pair| pair[0] == "--cfg").flatten();
        let flags = conditions
            .chain(&order.language.system_flags)
            .map(|flag| order.values().fill(flag))
            .collect::<Vec<_>>()
            .join("\x1f");
        command.env.insert("CARGO_ENCODED_RUSTFLAGS".into(), flags);
        if !order.language.system_flags.is_empty() {
            // With a stated target, the flags spare macros, which are libraries and cannot have a stack size.
            let host = rustc.version.lines().find_map(|line| line.strip_prefix("host: "));
            command.env.extend(host.map(|host| ("CARGO_BUILD_TARGET".into(), host.to_owned())));
        }
        command.version += &rustc.version;
        Ok(command)
    };
    let profile = if order.debug { "--profile=dev" } else { "--release" };
    let mut build = cargo(&[
        "build",
        profile,
        "--offline",
        "--message-format=json-render-diagnostics",
        "--target-dir={shared}",
    ])?;
    let binary = format!("{BINARY}{}", std::env::consts::EXE_SUFFIX);
    let entry = builder.obtain(&bundle_key(bundle).with(build.identity()), bundle, |dir| {
        // Dependencies are compiled once per package. Cargo goes by file times, so the sources
        // are written only when no other build can finish after them.
        let target =
            builder.cache.shared(&Key::new("cargo").with_path(&bundle.files[&bundle.main].origin))?;
        let _turn = target.lock_for_building().context("cannot lock the cache")?;
        compiler::write_sources(bundle, dir)?;
        build.place(dir, Some(&target));
        let messages = builder.compiler().compile(&build, dir).or_else(|failure| {
            if failure.verdict != Verdict::CompileError
                || failure.message.contains("could not compile")
                || failure.message.contains("parse manifest")
            {
                return Err(failure);
            }
            // Downloading runs none of the package's code, and needs the network and the user's settings.
            let mut fetch = cargo(&["fetch"])?;
            fetch.env = std::env::vars_os()
                .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
                .chain(fetch.env)
                .collect();
            Compiler { containment: Containment::Off, ..builder.compiler() }.compile(&fetch, dir)?;
            builder.compiler().compile(&build, dir)
        })?;
        fs::copy(executable(&messages, &order.source.path, &target.dir)?, dir.join(&binary))
            .context("cannot write to the cache")?;
        Ok(Vec::new())
    })?;
    let mut run = Command::bare(vec![format!("{{dir}}/{binary}")]);
    run.place(&entry.dir, None);
    let mut program = Program::new(run, &builder.sandbox, order.source, bundle, entry);
    program.is_debug = order.debug;
    Ok(program)
}

/// The binary that Cargo says it built.
fn executable(messages: &str, package: &Path, target: &Path) -> Result<PathBuf, BuildFailure> {
    let artifacts = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut binaries = artifacts.filter_map(|artifact| artifact["executable"].as_str().map(PathBuf::from));
    // A build script could have put a link to anything there.
    binaries.rfind(|binary| files::real(binary).starts_with(files::real(target))).ok_or_else(|| {
        BuildFailure {
            verdict: Verdict::CompileError,
            message: format!("the package {} has no binary; add a src/main.rs", files::shown(package)),
        }
    })
}
