//! The files of `-o`: their names, and the table of marks for a spreadsheet.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::{GradingReport, overview, student_page};
use crate::encoding::BYTE_ORDER_MARK;
use crate::exec::os;
use crate::verdict::text_of_score;
use crate::workflow::grade::{ClassMarks, Student};
use crate::{files, text};

const TABLE: &str = "grades.csv";
const OVERVIEW: &str = "index.html";
const PAGE_FOLDER: &str = "students";
/// Moodle takes a zip of feedback whose files are named as in its download.
const MOODLE_FEEDBACK: &str = "_assignsubmission_file_feedback";
const LONGEST_NAME_BYTES: usize = 120;
/// A spreadsheet computes a cell that starts with one of these.
const FORMULA_STARTS: [char; 9] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '"'];

/// They are known before anything is judged, so that a file in the way is found at once.
pub struct OutputNames {
    /// The table, the overview and any worksheet.
    for_teacher: Vec<String>,
    /// One for each student.
    pages: Vec<String>,
}

impl OutputNames {
    pub fn new(students: &[&Student], worksheet: Option<&str>) -> Result<Self> {
        let mut for_teacher = vec![TABLE.to_owned(), OVERVIEW.to_owned()];
        if let Some(name) = worksheet {
            let is_same =
                |own: &String| own == name || (os::SYSTEM != "linux" && own.eq_ignore_ascii_case(name));
            ensure!(
                !for_teacher.iter().any(is_same),
                "`judge grade` writes a {name} of its own; rename the worksheet"
            );
            for_teacher.push(name.to_owned());
        }
        let mut taken = HashSet::new();
        let page = |student: &&Student| {
            let stem = page_stem(student);
            let stems = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} ({number})")));
            let free = stems.into_iter().find(|stem| taken.insert(stem.to_lowercase()));
            format!("{PAGE_FOLDER}/{}.html", free.expect("the numbers do not run out"))
        };
        Ok(Self { for_teacher, pages: students.iter().map(page).collect() })
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.for_teacher.iter().chain(&self.pages)
    }
}

fn page_stem(student: &Student) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " _-".contains(c);
    let name = &student.name[..student.name.floor_char_boundary(LONGEST_NAME_BYTES)];
    let id = student.id.as_ref().map(|id| format!("_{}", text::clip(id, 20))).unwrap_or_default();
    let ending = if student.is_from_moodle { MOODLE_FEEDBACK } else { "" };
    let stem = format!("{name}{id}{ending}").replace(|c| !is_plain(c), "-");
    if files::is_portable(&stem) { stem } else { stem + "-" }
}

/// Where a semicolon parts the cells, as in much of Europe, each piece after one is a cell too.
fn as_text(cell: &str) -> String {
    let guarded = |piece: &str| {
        if piece.trim_start().starts_with(FORMULA_STARTS) { format!("'{piece}") } else { piece.to_owned() }
    };
    text::escape(cell).split(';').map(guarded).collect::<Vec<_>>().join(";")
}

fn table(class: &ClassMarks) -> Vec<u8> {
    // Without the byte order mark, Excel reads Korean names in the system's code page.
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from(BYTE_ORDER_MARK));
    let ids = class.problems.iter().map(|graded| graded.problem.id.as_str());
    let mut rows =
        vec![Vec::from_iter(["student", "id"].into_iter().chain(ids).chain(["total"]).map(as_text))];
    for marks in &class.students {
        let names = [&marks.student.name, marks.student.id.as_deref().unwrap_or_default()].map(as_text);
        let scores = marks.marks.iter().map(|mark| mark.score).chain([marks.total()]);
        rows.push(
            names.into_iter().chain(scores.map(|it| it.map(text_of_score).unwrap_or_default())).collect(),
        );
    }
    rows.iter().try_for_each(|row| writer.write_record(row)).expect("the rows are equally long");
    writer.into_inner().expect("memory can be written to")
}

impl GradingReport<'_> {
    /// Each name with its content. A page is made only when it is asked for.
    pub fn files(&self, names: &OutputNames) -> impl Iterator<Item = (String, Vec<u8>)> {
        let overview = overview::page(self.class, &names.pages, &self.remarks);
        let worksheet = self.worksheet.as_ref().map(|filled| filled.bytes.clone());
        let pages =
            self.class.students.iter().map(|student| student_page::page(student, self.class).into_bytes());
        let contents = [table(self.class), overview.into_bytes()].into_iter().chain(worksheet).chain(pages);
        names.all().cloned().zip(contents)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_name_stays_text_and_gets_a_page_of_its_own(name in "(?s)(con|[=+@;./ \t-]|.){1,5}|.{100}") {
            prop_assert!(as_text(&name).split([';', '\t', '\n']).all(|it| !it.trim().starts_with(FORMULA_STARTS)));
            let students = [name.clone(), name.to_uppercase()].map(|name| Student { name, ..Student::default() });
            let pages = OutputNames::new(&Vec::from_iter(&students), None).unwrap().pages;
            prop_assert_ne!(pages[0].to_lowercase(), pages[1].to_lowercase());
            let file = pages[0].strip_prefix("students/").unwrap();
            prop_assert!(files::is_portable(file) && !files::is_litter(file), "{}", file);
        }
    }
}
