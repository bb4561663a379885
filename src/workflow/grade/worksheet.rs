//! Fills in a Moodle grading worksheet or a Canvas gradebook, and leaves every other byte as it is.
//!
//! Moodle's titles are in the site's language, so its columns are known by their places: the identifier is
//! first, and the maximum, which is the same in every row, follows the grade. Canvas has a column `ID`, one
//! column `Title (id)` for each assignment, and a row without an `ID` for their maximums.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv_core::ReadFieldResult;

use super::marks::ClassMarks;
use super::name_words::{is_number, name_words, sorted_words};
use super::student::Student;
use crate::encoding::BYTE_ORDER_MARK;
use crate::limits::MAX_WORKSHEET_BYTES;
use crate::verdict::text_of_score;
use crate::{encoding, files, text};

const EXCUSED: &str = "EX";
/// Canvas has the name, in one column or two, before the `ID`.
const MOST_NAME_COLUMNS: usize = 2;
/// A shorter number in a folder's name is not taken for the student's own.
const DIGITS_OF_STUDENT_NUMBER: usize = 5;

struct Field {
    text: String,
    /// As it is written, with any quotes.
    place: Range<usize>,
}

struct StudentRow {
    id: String,
    /// Its name, e-mail address, login and the like, each as its words in sorted order.
    names: Vec<Vec<String>>,
    shown: String,
    mark: Field,
}

pub struct Worksheet {
    /// That of its file.
    pub name: String,
    pub column: String,
    /// As it is written. `None` if the worksheet states none.
    pub max: Option<String>,
    text: String,
    has_byte_order_mark: bool,
    separator: char,
    is_moodle: bool,
    rows: Vec<StudentRow>,
}

#[derive(Default)]
pub struct FilledWorksheet {
    pub bytes: Vec<u8>,
    pub marks: usize,
    /// Students who handed something in, and have no row.
    pub unlisted: Vec<String>,
    /// Those who have a row and handed in nothing, and so got 0.
    pub absent: Vec<String>,
    /// Those whose row keeps what it had.
    pub kept: Vec<(KeptCause, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum KeptCause {
    Blank,
    Excused,
    AbsentWithMark,
    /// They seem absent, but work that has found no row may be theirs.
    MaybeAbsent,
}

/// The parser tells how much each field takes up, which a reader of whole records does not.
fn records(text: &str, separator: char) -> Vec<Vec<Field>> {
    let mut parser = csv_core::ReaderBuilder::new().delimiter(separator as u8).build();
    let (mut records, mut record) = (Vec::new(), Vec::new());
    let mut field = vec![0; text.len() + 1];
    let (mut start, mut read, mut length) = (0, 0, 0);
    loop {
        let (result, taken, given) = parser.read_field(&text.as_bytes()[read..], &mut field[length..]);
        (read, length) = (read + taken, length + given);
        match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            ReadFieldResult::End => return records,
            ReadFieldResult::Field { record_end } => {
                // The last byte taken ends the field, except at the end of the file.
                let place = start..read - usize::from(taken > 0);
                record
                    .push(Field { text: String::from_utf8_lossy(&field[..length]).trim().to_owned(), place });
                (start, length) = (read, 0);
                records.extend(record_end.then(|| std::mem::take(&mut record)));
            }
        }
    }
}

/// The last point or comma is the decimal one.
fn number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, "0"));
    let digits = format!("{}.{fraction}", whole.replace(['.', ',', ' ', '\u{a0}'], ""));
    digits.parse().ok().filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_max(text: &str) -> bool {
    number(text).is_some_and(|max| max > 0.0)
}

/// The `7001` of `Participant 7001`.
fn participant(identifier: &str) -> Option<&str> {
    let word = identifier.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&identifier[word.len()..]).filter(|id| !id.is_empty() && !word.is_empty())
}

/// The `Homework 1` of `Homework 1 (42)`.
fn assignment(title: &str) -> Option<&str> {
    let (name, id) = title.strip_suffix(')')?.rsplit_once(" (")?;
    id.parse::<u64>().is_ok().then_some(name)
}

/// The column that `wanted` names, or else the only one of those that are `likely`.
fn choose_column(titles: &[Field], likely: Vec<usize>, wanted: Option<&str>) -> Result<usize> {
    let listed = |columns: &[usize]| {
        columns.iter().map(|at| format!("`{}`", titles[*at].text)).collect::<Vec<_>>().join(", ")
    };
    let Some(wanted) = wanted else {
        return match likely.as_slice() {
            [only] => Ok(*only),
            [] => {
                bail!(
                    "it has no column of marks with a number as its maximum; a scale of words cannot be filled in"
                )
            }
            several => bail!("the marks could go in {}; say which with --column", listed(several)),
        };
    };
    let is_wanted = |title: &str| !wanted.trim().is_empty() && name_words(title) == name_words(wanted);
    let is_titled =
        |at: &usize| is_wanted(&titles[*at].text) || assignment(&titles[*at].text).is_some_and(is_wanted);
    match Vec::from_iter(likely.iter().copied().filter(is_titled)).as_slice() {
        [only] => Ok(*only),
        [] if likely.is_empty() => choose_column(titles, likely, None),
        [] => bail!("it has no column `{wanted}` for marks; it has {}", listed(&likely)),
        several => bail!("`{wanted}` could be {}; give the whole title", listed(several)),
    }
}

impl Worksheet {
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self> {
        let bytes = files::read(path, MAX_WORKSHEET_BYTES)?;
        Self::parse(files::name(path), &bytes, column)
            .with_context(|| format!("cannot fill in {}", files::shown(path)))
    }

    fn parse(name: String, bytes: &[u8], wanted: Option<&str>) -> Result<Self> {
        let text = encoding::decode(bytes, None);
        ensure!(!text.contains('\0'), "it is not CSV; give the file as the site sent it");
        let separator = text.chars().find(|c| [',', ';', '\t'].contains(c)).unwrap_or(',');
        let mut records = records(&text, separator);
        records.retain(|record| record.iter().any(|field| !field.text.is_empty()));
        // Excel may name the separator in a line of its own.
        records.retain(|record| !record[0].text.starts_with("sep="));
        ensure!(records.len() > 1, "it has no students");
        let titles = records.remove(0);
        let cell =
            |record: &[Field], at: usize| record.get(at).map(|field| field.text.clone()).unwrap_or_default();
        let canvas_id =
            titles.iter().take(MOST_NAME_COLUMNS + 1).position(|title| title.text.eq_ignore_ascii_case("id"));
        // In some languages, Moodle has a title `ID` too.
        let has_assignment = titles.iter().any(|title| assignment(&title.text).is_some());
        let canvas_id = canvas_id.filter(|at| *at > 0 && (has_assignment || titles[0].text == "Student"));
        let (column, max, first_mark) = if let Some(id) = canvas_id {
            let assignments =
                Vec::from_iter((id..titles.len()).filter(|at| assignment(&titles[*at].text).is_some()));
            let first = assignments.first().copied().unwrap_or_default();
            let column = choose_column(&titles, assignments, wanted)?;
            let others = Vec::from_iter(records.extract_if(.., |record| cell(record, id).is_empty()));
            // Another row without an id says how marks are posted, and has no label.
            let max = others.iter().find(|it| !it[0].text.is_empty() || is_max(&cell(it, column)));
            let max = max.map(|record| cell(record, column)).unwrap_or_default();
            ensure!(max.is_empty() || number(&max).is_some(), "its maximum, `{max}`, is not a number");
            (column, Some(max).filter(|max| is_max(max)), first)
        } else {
            ensure!(
                records.iter().all(|record| participant(&record[0].text).is_some()),
                "it is neither a Moodle grading worksheet, whose rows begin like `Participant 7001`, nor a \
                 Canvas gradebook, whose titles begin `Student,ID`"
            );
            let is_grade = |at: &usize| {
                let max = cell(&records[0], at + 1);
                let is_mark = |text: String| matches!(text.as_str(), "" | "-") || number(&text).is_some();
                is_max(&max) && records.iter().all(|it| cell(it, at + 1) == max && is_mark(cell(it, *at)))
            };
            let mut likely = Vec::from_iter((1..titles.len()).filter(is_grade));
            if wanted.is_none() && titles.iter().any(|title| title.text == "Grade") {
                likely.retain(|at| titles[*at].text == "Grade");
            }
            let column = choose_column(&titles, likely, wanted)?;
            (column, Some(cell(&records[0], column + 1)), column)
        };
        let mut rows = Vec::new();
        for mut record in records {
            let first = record[0].text.clone();
            ensure!(record.len() > column, "the row of `{first}` ends before `{}`", titles[column].text);
            let (id, shown) = match canvas_id {
                Some(at) => (cell(&record, at), first),
                None => (participant(&first).unwrap_or_default().to_owned(), cell(&record[..column], 1)),
            };
            let is_name = |(_, title): &(&Field, &Field)| title.text != "Section";
            let names = record[..first_mark]
                .iter()
                .zip(&titles)
                .filter(is_name)
                .map(|(it, _)| sorted_words(&it.text))
                .collect();
            let shown = format!("{shown} ({id})").trim().to_owned();
            rows.push(StudentRow { id, names, shown, mark: record.swap_remove(column) });
        }
        // Excel takes a file without the mark for one in the system's code page.
        let has_byte_order_mark =
            bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) || str::from_utf8(bytes).is_err();
        let (column, is_moodle) = (titles[column].text.clone(), canvas_id.is_none());
        Ok(Self { name, column, max, text, has_byte_order_mark, separator, is_moodle, rows })
    }

    /// For each student, their row. Nobody has one that could be another's.
    fn rows_of(&self, students: &[&Student]) -> Vec<Option<usize>> {
        let by_id: BTreeMap<&str, usize> =
            self.rows.iter().enumerate().map(|(at, row)| (&*row.id, at)).collect();
        let mut by_name: BTreeMap<&[String], BTreeSet<usize>> = BTreeMap::new();
        for (at, row) in self.rows.iter().enumerate() {
            row.names
                .iter()
                .filter(|name| !name.is_empty())
                .for_each(|name| _ = by_name.entry(name).or_default().insert(at));
        }
        let row_of = |student: &&Student| {
            let name = sorted_words(&student.name);
            let Some(id) = &student.id else {
                let numbers =
                    name.chunks(1).filter(|it| it[0].len() >= DIGITS_OF_STUDENT_NUMBER && is_number(&it[0]));
                let whole = Some(&name[..]).filter(|name| !name.iter().all(|word| is_number(word)));
                let rows = whole.into_iter().chain(numbers).find_map(|name| by_name.get(name))?;
                return rows.first().copied().filter(|_| rows.len() == 1);
            };
            // Moodle numbers a group's folder by the group, which may be the number of somebody outside it.
            let is_theirs =
                |row: &usize| !self.is_moodle || by_name.get(&name[..]).is_none_or(|rows| rows.contains(row));
            by_id
                .get(id.as_str())
                .copied()
                .filter(|row| student.is_from_moodle == self.is_moodle && is_theirs(row))
        };
        let rows: Vec<_> = students.iter().map(row_of).collect();
        let mut claims = vec![0; self.rows.len()];
        rows.iter().flatten().for_each(|row| claims[*row] += 1);
        rows.into_iter().map(|row| row.filter(|row| claims[*row] == 1)).collect()
    }

    /// Fails if it is plainly the worksheet of another class.
    pub fn require_any_of(&self, students: &[&Student]) -> Result<()> {
        let shown: Vec<_> = students.iter().map(|student| student.shown()).collect();
        ensure!(
            self.rows_of(students).iter().any(Option::is_some),
            "{} has no row for any of {}; is it the worksheet of this assignment?",
            self.name,
            text::some_of(&shown)
        );
        Ok(())
    }

    pub fn fill(&self, class: &ClassMarks) -> FilledWorksheet {
        let students: Vec<_> = class.students.iter().map(|marks| &marks.student).collect();
        let totals = class.students.iter().map(|marks| marks.total());
        self.fill_in(&students, totals, class.max_total(), !class.strays.is_empty())
    }

    fn fill_in(
        &self,
        students: &[&Student],
        totals: impl Iterator<Item = Option<f64>>,
        max_total: f64,
        has_strays: bool,
    ) -> FilledWorksheet {
        let mut filled = FilledWorksheet::default();
        let mut by_row = BTreeMap::new();
        for ((student, total), row) in students.iter().zip(totals).zip(self.rows_of(students)) {
            match row {
                Some(row) => _ = by_row.insert(row, total),
                None => filled.unlisted.push(student.shown()),
            }
        }
        // Work that has found no row may belong in any that is left.
        let is_all_placed = filled.unlisted.is_empty() && !has_strays;
        let mut text = String::from(if self.has_byte_order_mark { BYTE_ORDER_MARK } else { "" });
        let mut copied = 0;
        for (at, StudentRow { mark, shown, .. }) in self.rows.iter().enumerate() {
            let is_absent = !by_row.contains_key(&at) && is_all_placed && mark.text.is_empty();
            let total = if is_absent { Some(0.0) } else { by_row.get(&at).copied().flatten() };
            let Some(total) = total.filter(|_| !mark.text.eq_ignore_ascii_case(EXCUSED)) else {
                let cause = match mark.text.as_str() {
                    text if text.eq_ignore_ascii_case(EXCUSED) => KeptCause::Excused,
                    _ if by_row.contains_key(&at) => KeptCause::Blank,
                    "" => KeptCause::MaybeAbsent,
                    _ => KeptCause::AbsentWithMark,
                };
                filled.kept.push((cause, shown.clone()));
                continue;
            };
            filled.absent.extend(is_absent.then(|| shown.clone()));
            filled.marks += 1;
            text += &self.text[copied..mark.place.start];
            text += &self.written(total, max_total, self.text[mark.place.clone()].starts_with('"'));
            copied = mark.place.end;
        }
        FilledWorksheet { bytes: (text + &self.text[copied..]).into_bytes(), ..filled }
    }

    /// A mark is written as the maximum is, since the site reads it in its own language.
    fn written(&self, total: f64, max_total: f64, is_quoted: bool) -> String {
        let mark =
            match self.max.as_deref().and_then(|max| Some((number(max)?, max.rfind(',') > max.rfind('.')))) {
                Some((max, has_comma)) => {
                    format!("{:.2}", total / max_total * max).replace('.', if has_comma { "," } else { "." })
                }
                None => text_of_score(total),
            };
        if is_quoted || mark.contains(self.separator) { format!("\"{mark}\"") } else { mark }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A student is `name` or `name:id`, and has a total out of 3.
    fn filled(text: &str, column: Option<&str>, marks: &[(&str, Option<f64>)]) -> Result<String> {
        let worksheet = Worksheet::parse("w.csv".into(), text.as_bytes(), column)?;
        let student = |(name, _): &(&str, _)| {
            let (name, id) = name.split_once(':').map_or((*name, None), |(name, id)| (name, Some(id.into())));
            Student { name: name.into(), id, is_late: false, is_from_moodle: worksheet.is_moodle }
        };
        let students: Vec<_> = marks.iter().map(student).collect();
        let filled = worksheet.fill_in(&Vec::from_iter(&students), marks.iter().map(|it| it.1), 3.0, false);
        Ok(String::from_utf8(filled.bytes)?)
    }

    #[test]
    fn moodle_is_read_in_any_language() {
        let sheet = |marks: [&str; 3]| {
            let row = |(at, mark)| format!("Teilnehmer/in{at},N{at},{mark},\"30,00\",-\r\n");
            "\u{feff}ID,Name,Bewertung,Bestwertung,Zuletzt\r\n".to_owned()
                + &(1..).zip(marks).map(row).collect::<String>()
        };
        let marks = [("N1:1", Some(2.0)), ("N2:2", None)];
        assert_eq!(filled(&sheet(["", "", ""]), None, &marks).unwrap(), sheet(["\"20,00\"", "", "\"0,00\""]));
        assert_eq!(filled(&sheet(["1", "2", "3"]), None, &marks).unwrap(), sheet(["\"20,00\"", "2", "3"]));
    }

    #[test]
    fn canvas_has_a_column_for_each_assignment() {
        let sheet = |ann: &str, bob: &str| {
            format!(
                "Student,ID,SIS User ID,Quiz (7),HW 1 (8)\n  Points Possible,,,5.00,\"1,500.00\"\n\"Lee, Ann\",1,20231234,,{ann}\nBob,2,,,{bob}"
            )
        };
        let empty = sheet("", "EX");
        for ann in ["leeann:1", "ann_lee", "20231234_앤"] {
            let marks = [(ann, Some(1.0)), ("bob:2", Some(3.0))];
            assert_eq!(filled(&empty, Some("hw1"), &marks).unwrap(), sheet("500.00", "EX"));
        }
        assert!(filled(&empty, None, &[]).unwrap_err().to_string().contains("`Quiz (7)`, `HW 1 (8)`"));
        assert!(filled(&empty, Some("ID"), &[]).is_err());
        assert!(filled(&empty.replace("5.00", "n/a"), Some("quiz"), &[]).is_err());
        let posted = |text: String| format!("sep=,\n{}", text.replace("\n  P", "\n,,,,Manual Posting\n  P"));
        assert_eq!(
            filled(&posted(empty), Some("hw1"), &[("a:1", Some(3.0))]).unwrap(),
            posted(sheet("1500.00", "EX"))
        );
    }

    #[test]
    fn a_row_that_could_be_anothers_gets_no_mark() {
        let sheet =
            "Identifier,Full name,Group,Grade,Max\nParticipant 1,Ann,A,,10\nParticipant 2,Ann,B,,10\n";
        for marks in [
            &[("Ann", Some(3.0))][..],
            &[("10", Some(3.0))],
            &[("B:1", Some(3.0))],
            &[("x:1", Some(3.0)), ("y:1", Some(1.0))],
        ] {
            assert_eq!(filled(sheet, None, marks).unwrap(), sheet);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn only_the_marks_change(
            texts in prop::collection::vec("[\",;\r\n a가]{0,5}", 1..5),
            separator in "[,;\t]",
            end in "\r?\n",
            has_last_end: bool,
        ) {
            let sheet = |mark: &str| {
                let row = |(at, text): (usize, &String)| {
                    [&format!("\"{}\"", text.replace('"', "\"\"")), &format!("{at}"), mark].join(&separator)
                };
                let head = [["Student", "ID", "A (1)"].join(&separator), ["", "", "6"].join(&separator)];
                let lines = Vec::from_iter(head.into_iter().chain(texts.iter().enumerate().map(row)));
                lines.join(&end) + if has_last_end { &end } else { "" }
            };
            let names: Vec<_> = (0..texts.len()).map(|at| format!("x:{at}")).collect();
            let marks: Vec<_> = names.iter().map(|name| (name.as_str(), Some(1.0))).collect();
            prop_assert_eq!(filled(&sheet(""), None, &marks).unwrap(), sheet("2.00"));
            prop_assert_eq!(filled(&sheet("\"5\""), None, &marks).unwrap(), sheet("\"2.00\""));
        }

        #[test]
        fn any_text_is_filled_in_or_refused(text in "(Student,ID,A \\(1\\)\n|P1|10|[\",\n1]|\\PC){0,24}") {
            if let Ok(filled) = filled(&text, None, &[("nobody:0000", Some(1.0))]) {
                prop_assert_eq!(filled, text);
            }
        }
    }
}
