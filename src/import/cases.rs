//! Adds cases to a problem, beside those it has.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::destination::{slug, stop_if_interrupted};
use super::{ImportNote, Imported};
use crate::data::Data;
use crate::encoding::{self, CaseEncoding, Cleaning};
use crate::files;
use crate::problem::{Case, Problem};

/// What is copied from a web page is no longer than this.
const LONGEST_SAMPLE: u64 = 16 * 1024;

pub struct CaseWriter {
    dir: PathBuf,
    answer_extension: &'static str,
    /// In lower case, as some systems do not tell names apart by case.
    taken: BTreeSet<String>,
    /// How the problem's case files will be read.
    encoding: CaseEncoding,
}

impl CaseWriter {
    pub fn new(problem: &Problem) -> Result<Self> {
        let format = problem.format;
        let Some(folder) = format.new_cases else {
            let name = format.name;
            match format.markers.first() {
                Some(marker) => bail!(
                    "{} is a {name} package, whose tests are listed in {marker}; add cases in {name}",
                    files::shown(&problem.dir)
                ),
                None => bail!(
                    "the cases of {} are in a file of {name}'s, which is never changed; add cases in {name}",
                    problem.id
                ),
            }
        };
        let name_in_folder =
            |case: &Case| case.name.strip_prefix(folder.name_prefix).unwrap_or(&case.name).to_lowercase();
        Ok(Self {
            dir: problem.dir.join(folder.path),
            answer_extension: folder.answer_extension,
            taken: problem.cases.iter().map(name_in_folder).collect(),
            encoding: match problem.cleaning() {
                Cleaning::Files(encoding) => encoding.stated,
                _ => CaseEncoding::Bytes,
            },
        })
    }

    pub(super) fn in_empty(dir: PathBuf) -> Self {
        Self { dir, answer_extension: "out", taken: BTreeSet::new(), encoding: CaseEncoding::Bytes }
    }

    fn paths(&self, name: &str) -> [PathBuf; 2] {
        ["in", self.answer_extension].map(|extension| self.dir.join(format!("{name}.{extension}")))
    }

    fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(&name.to_lowercase())
            && self.paths(name).iter().all(|path| path.symlink_metadata().is_err())
    }

    pub fn next_free(&self, prefix: &str) -> String {
        (1..)
            .map(|number| format!("{prefix}{number}"))
            .find(|name| self.is_free(name))
            .expect("the numbers do not end")
    }

    pub fn check_name(&self, name: &str) -> Result<String> {
        let name = name.strip_suffix(".in").unwrap_or(name);
        if !name.split('/').all(|part| files::is_portable(part) && !files::is_litter(part)) {
            bail!("`{name}` cannot be the name of a case; use a plain file name such as big or secret/07");
        } else if !self.is_free(name) {
            bail!("there is a case `{name}` already, which was left as it is; choose another name");
        }
        Ok(name.to_owned())
    }

    /// Text in memory is UTF-8, and must be saved so that the stated encoding reads it back.
    pub fn encoded(&self, data: &Data) -> Data {
        let (Data::Bytes(bytes), CaseEncoding::Stated(encoding)) = (data, self.encoding) else {
            return data.clone();
        };
        let Ok(text) = str::from_utf8(bytes) else { return data.clone() };
        match encoding.encode(text) {
            (encoded, used, false) if used == encoding => Data::of(encoded),
            // A byte order mark wins over the stated encoding.
            _ => Data::of(format!("\u{feff}{}", text.trim_start_matches('\u{feff}'))),
        }
    }

    /// Writes both files or neither.
    pub fn write(&mut self, name: &str, input: &Data, answer: Option<&Data>) -> Result<Vec<PathBuf>> {
        let [input_path, answer_path] = self.paths(name);
        let input = self.encoded(input).open()?;
        let answer = answer.map(|answer| self.encoded(answer).open()).transpose()?;
        files::create(&input_path, input)?;
        let mut written = vec![input_path];
        if let Some(answer) = answer {
            if let Err(error) = files::create(&answer_path, answer) {
                let _ = std::fs::remove_file(&written[0]);
                return Err(error);
            }
            written.push(answer_path);
        }
        self.reserve(name);
        Ok(written)
    }

    /// The name is no longer free.
    pub fn reserve(&mut self, name: &str) {
        self.taken.insert(name.to_lowercase());
    }

    /// Gives a case the answer that it lacks.
    pub fn write_answer(&self, case: &Case, answer: &Data) -> Result<PathBuf> {
        let Some(input) = case.input.path().filter(|path| files::extension(path) == "in") else {
            bail!("the input of `{}` is not a .in file, so put its answer beside it by hand", case.name);
        };
        let path = input.with_extension(self.answer_extension);
        files::create(&path, self.encoded(answer).open()?).map(|()| path)
    }

    /// Writes all of the `cases` whose input is not among `existing`, or none.
    pub(super) fn merge(&mut self, existing: &[Case], cases: &[Case], imported: &mut Imported) -> Result<()> {
        self.try_merge(existing, cases, imported).inspect_err(|_| imported.undo(&self.dir))
    }

    fn try_merge(&mut self, existing: &[Case], cases: &[Case], imported: &mut Imported) -> Result<()> {
        let mut by_input = HashMap::new();
        for case in existing {
            by_input.insert(case.input.digest()?, case);
        }
        let mut differing = Vec::new();
        let mut with_no_break_spaces = Vec::new();
        for case in cases {
            let same_input = if by_input.is_empty() { None } else { by_input.get(&case.input.digest()?) };
            match (same_input, &case.answer) {
                (None, answer) => {
                    let name = self
                        .check_name(&case.name)
                        .unwrap_or_else(|_| self.next_free(&format!("{}-", slug(&case.name))));
                    imported.created.extend(self.write(&name, &case.input, answer.as_ref())?);
                    imported.new_cases += 1;
                    if has_no_break_space(&case.input) || answer.as_ref().is_some_and(has_no_break_space) {
                        with_no_break_spaces.push(name);
                    }
                }
                (Some(own), Some(answer)) => {
                    if let Some(path) = self.missing_answer_path(own) {
                        files::create(&path, self.encoded(answer).open()?)?;
                        imported.created.push(path);
                    } else if own.answer.as_ref().map(Data::digest).transpose()? != Some(answer.digest()?) {
                        differing.push(own.name.clone());
                    }
                }
                (Some(_), None) => {}
            }
            stop_if_interrupted()?;
        }
        if !with_no_break_spaces.is_empty() {
            imported.notes.push(ImportNote::NoBreakSpaces(with_no_break_spaces));
        }
        if !differing.is_empty() {
            imported.notes.push(ImportNote::AnswersKept(differing));
        }
        Ok(())
    }

    /// Where the case's missing answer belongs. That is certain only if its input is named in our way.
    fn missing_answer_path(&self, case: &Case) -> Option<PathBuf> {
        let [input, answer] = self.paths(&case.name);
        (case.answer.is_none() && case.input.path() == Some(&input) && !answer.exists()).then_some(answer)
    }
}

fn has_no_break_space(data: &Data) -> bool {
    let Some(mut sample) = data.open().ok().filter(|reader| reader.length <= LONGEST_SAMPLE) else {
        return false;
    };
    let text = encoding::decode(&sample.slice(0, LONGEST_SAMPLE).unwrap_or_default(), None);
    text.contains('\u{a0}') || text.contains("&nbsp;")
}
