//! The real binary on real programs, one module for each kind of behaviour.

mod harness;

mod architecture;
mod bundle_checks;
mod bundling;
mod cache;
mod checkers;
mod clipboard;
mod cms;
mod commands;
#[cfg(target_os = "linux")]
mod containment;
mod contest;
mod drafts;
mod encodings;
mod examples;
mod explanations;
mod exporting;
mod folders;
mod generating;
mod graders;
mod grading;
mod group_inputs;
mod hints;
mod importing;
mod interactive;
mod junit;
mod languages;
mod layouts;
mod libraries;
mod list_conditions;
mod listening;
mod machine;
mod manual;
mod omissions;
mod other_tools;
mod packages;
mod pages;
mod polygon;
#[cfg(target_os = "linux")]
mod probe;
#[cfg(target_os = "linux")]
mod processes;
mod questions;
mod scores;
mod screens;
mod settings;
mod solving;
mod stage;
#[cfg(target_os = "linux")]
mod strangers;
mod stress;
mod stress_bounds;
mod stress_limits;
mod stress_unaided;
mod strong_cases;
mod systems;
mod toolchains;
mod validity;
mod verdicts;
mod verifying;
mod warnings;
mod watch;
mod weak_tests;
#[cfg(windows)]
mod windows;
