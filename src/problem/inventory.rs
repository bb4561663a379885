//! The pass that gives every file of a problem a role, or a reason for having none.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;

use super::file_roles::{FileRole, FileRoles, Unused};
use super::{JuryRole, Problem, solution_finder};
use crate::config::{PROBLEM_FILE, Workspace};
use crate::{case_names, files, lang};

/// Every file in the problem's folder and its solutions folder, once. Litter is left out.
pub fn of(problem: &Problem, workspace: &Workspace) -> FileRoles {
    let mut roles = FileRoles::default();
    // Paths are hashed as text, which is much quicker than part by part.
    let mut known: HashSet<&OsStr> = HashSet::with_capacity(2 * problem.cases.len());
    // Where a file has several roles, the first counts.
    for (path, role) in programs(problem).chain(problem.files.iter()).chain(case_files(problem)) {
        if known.insert(path.as_os_str()) {
            roles.add(path, role);
        }
    }
    let solutions_folder = solution_finder::workspace_path(workspace, &problem.id, &problem.dir)
        .filter(|folder| !known.contains(folder.as_os_str()) && folder.is_dir());
    for top in [&problem.dir].into_iter().chain(&solutions_folder) {
        let Ok(entries) = files::walk(top, |folder, _| !known.contains(folder.as_os_str())) else {
            // The reader has failed already if it needed what cannot be listed.
            roles.add_unused(top, Unused::Unreadable);
            continue;
        };
        for entry in entries {
            if !entry.is_dir && !known.contains(entry.path.as_os_str()) {
                let role = role_by_name(&entry.path, problem, workspace);
                roles.add(entry.path, role);
            }
        }
    }
    roles
}

fn programs(problem: &Problem) -> impl Iterator<Item = (&Path, FileRole)> {
    let checkers = problem.jury.checkers.iter().map(|source| (source, JuryRole::Checker));
    let interactor = problem.interactor().map(|source| (source, JuryRole::Interactor));
    let generator = problem.jury.generator.as_ref().map(|source| (source, JuryRole::Generator));
    let jury = checkers.chain(interactor).chain(generator);
    let solutions =
        problem.solutions.iter().filter_map(|solution| Some((solution.path()?, FileRole::Solution)));
    jury.map(|(source, role)| (source.path.as_path(), FileRole::Jury(role))).chain(solutions)
}

fn case_files(problem: &Problem) -> impl Iterator<Item = (&Path, FileRole)> {
    let inputs = problem.cases.iter().filter_map(|case| case.input.path());
    let answers = problem.cases.iter().filter_map(|case| case.answer.as_ref()?.path());
    inputs.map(|path| (path, FileRole::Input)).chain(answers.map(|path| (path, FileRole::Answer)))
}

/// The role of a file that the reader had no use for.
fn role_by_name(path: &Path, problem: &Problem, workspace: &Workspace) -> FileRole {
    let name = files::name(path);
    let is_settings = name == PROBLEM_FILE || problem.format.markers.contains(&name.as_str());
    if is_settings && files::parent(path) == problem.dir {
        FileRole::Settings
    } else if lang::is_header(path) {
        FileRole::SupportingCode
    } else if workspace.languages.is_source(path) {
        FileRole::Unused(Unused::OtherSource)
    } else if case_names::looks_like_case(path.strip_prefix(&problem.dir).unwrap_or(path)) {
        FileRole::Unused(Unused::OtherCaseFile)
    } else {
        FileRole::Unused(Unused::Unrecognised)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::config::ProblemKeys;
    use crate::problem::ProblemFolder;

    /// Writes the files, loads the problem `p`, and checks that the record is exactly the table.
    fn check(table: &[(&str, &str, FileRole)]) {
        let root = tempfile::tempdir().unwrap();
        for (name, content, _) in table {
            let path = root.path().join(name);
            fs::create_dir_all(files::parent(&path)).unwrap();
            fs::write(path, content).unwrap();
        }
        let workspace = Workspace::find(root.path()).unwrap();
        let folder = ProblemFolder { id: "p".into(), dir: workspace.problems.join("p") };
        let problem = Problem::load(&folder, &workspace, &ProblemKeys::default()).unwrap();
        let name = |path: &Path| files::slashed(path.strip_prefix(&workspace.root).unwrap());
        let mut recorded: Vec<_> = problem.files.iter().map(|(path, role)| (name(path), role)).collect();
        let mut expected: Vec<_> = table.iter().map(|(name, _, role)| (name.to_string(), *role)).collect();
        recorded.sort_by(|a, b| a.0.cmp(&b.0));
        expected.sort_by(|a, b| a.0.cmp(&b.0));
        assert_eq!(recorded, expected);
    }

    #[test]
    fn every_file_of_a_plain_problem_has_one_role() {
        check(&[
            ("problems/p/problem.toml", "", FileRole::Settings),
            ("problems/p/1.in", "1", FileRole::Input),
            ("problems/p/1.out", "1", FileRole::Answer),
            ("problems/p/output.txt", "", FileRole::Unused(Unused::Unpaired)),
            ("problems/p/checker.py", "", FileRole::Jury(JuryRole::Checker)),
            ("problems/p/gen.py", "", FileRole::Jury(JuryRole::Generator)),
            ("problems/p/generator.py", "", FileRole::Unused(Unused::Replaced)),
            ("problems/p/validator.py", "", FileRole::Unused(Unused::InputValidator)),
            ("problems/p/main.py", "import helper", FileRole::Solution),
            ("problems/p/helper.py", "", FileRole::SupportingCode),
            ("problems/p/old/first.py", "", FileRole::Unused(Unused::OtherSource)),
            ("problems/p/README.md", "", FileRole::Unused(Unused::Unrecognised)),
            ("solutions/p/wrong_answer/a.cpp", "", FileRole::Solution),
            ("solutions/p/a.unknown", "", FileRole::Unused(Unused::NotSource)),
            ("solutions/p/notes.md", "", FileRole::Unused(Unused::Unrecognised)),
        ]);
    }

    #[test]
    fn every_file_of_a_package_has_one_role() {
        check(&[
            ("problems/p/problem.yaml", "", FileRole::Settings),
            ("problems/p/data/secret/testdata.yaml", "", FileRole::Settings),
            ("problems/p/data/secret/1.in", "", FileRole::Input),
            ("problems/p/data/secret/1.ans", "", FileRole::Answer),
            ("problems/p/data/secret/2.ans", "", FileRole::Unused(Unused::AnswerWithoutInput)),
            ("problems/p/data/3.in", "", FileRole::Unused(Unused::OutsideCaseFolders)),
            ("problems/p/data/invalid_input/1.in", "", FileRole::Unused(Unused::OtherCaseFile)),
            ("problems/p/submissions/accepted/a.py", "", FileRole::Solution),
            ("problems/p/statement/problem.tex", "", FileRole::Unused(Unused::Unrecognised)),
            ("solutions/p.py", "", FileRole::Solution),
        ]);
    }
}
