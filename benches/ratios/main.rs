//! Times the judge beside the bare floor and its peers: `cargo bench --bench ratios [-- NAME...]`.
//!
//! `JUDGE_BENCH_BINARY` names another judge to measure in place of this package's.
//!
//! Needs Linux with gcc, g++, a JDK and Python. `docs/performance.md` has the results.

mod class;
mod desk;
mod peers;
mod preambles;
mod race;
mod setting;
mod validator;
mod workloads;

fn main() {
    if !cfg!(target_os = "linux") {
        return eprintln!("this benchmark runs on Linux only");
    }
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = workloads::ALL.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no workload `{unknown}`; there are: {}", names.join(", "));
        std::process::exit(2);
    }
    let (system, processor) = (std::env::consts::OS, std::env::consts::ARCH);
    println!("{} on {} cores, {system} {processor}\n", desk::JUDGE.display(), num_cpus::get());
    race::print_heading();
    for (name, workload) in workloads::ALL {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            workload(&desk::Desk::new());
        }
    }
}
