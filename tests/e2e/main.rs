//! The real binary on real programs, one module for each kind of behaviour.

mod harness;

mod architecture;
mod cache;
mod checkers;
mod commands;
#[cfg(target_os = "linux")]
mod containment;
mod drafts;
mod encodings;
mod examples;
mod explanations;
mod importing;
mod interactive;
mod junit;
mod languages;
mod layouts;
mod listening;
mod machine;
mod manual;
mod omissions;
mod other_tools;
mod packages;
mod polygon;
#[cfg(target_os = "linux")]
mod probe;
#[cfg(target_os = "linux")]
mod processes;
mod screens;
mod settings;
mod stage;
mod stress;
mod stress_limits;
mod systems;
mod toolchains;
mod verdicts;
mod watch;
#[cfg(windows)]
mod windows;
