//! Who a student is, and how Moodle and Canvas write that into the names of a download.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::problem_ids::ProblemIds;

/// `Ann Lee_7001_assignsubmission_file`. Where folders are switched off, `_` and the file's name follow.
static MOODLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^(.+?)(?:_(\d+))?_assignsubmission_[a-z]+_?(.*)$").expect("the pattern is valid")
});

/// `leeann_LATE_501_90000_hw1.py`: the name, the user's id, and then the file's id and name, or typed text.
static CANVAS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let students =
        [r"(?<late>LATE_)?(?<name>anon)_(?<id>[A-Za-z0-9]+)", r"(?<name>.*?)(?<late>_LATE)?_(?<id>\d+)"];
    let file = r"\d+_(?<file>.+)|(?<typed>(?:text|link)\.html)";
    students.map(|student| Regex::new(&format!("(?s)^{student}_(?:{file})$")).expect("the pattern is valid"))
});

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Student {
    pub name: String,
    /// The number by which the worksheet knows them.
    pub id: Option<String>,
    pub is_late: bool,
    pub is_from_moodle: bool,
}

/// What an entry at the top of a download is.
#[derive(Debug, PartialEq)]
pub struct EntryName {
    pub student: Student,
    /// What the student called it. It is empty for the folder or zip that holds all their work.
    pub own_name: String,
}

/// Whether it is not the usual name of a part of one student's project.
pub fn may_be_student(name: &str) -> bool {
    !["src", "test", "tests", "lib", "tools", "scripts", "examples", "old", "backup"].contains(&name)
}

impl EntryName {
    pub fn plain(student: &str, own_name: &str) -> Self {
        Self {
            student: Student { name: student.to_owned(), ..Student::default() },
            own_name: own_name.to_owned(),
        }
    }

    /// A student chooses the end of a name, so the site whose pattern ends first in it has made it.
    pub fn on_site(name: &str) -> Option<Self> {
        let on_canvas = Self::of_canvas(name).filter(|it| !it.student.name.contains("_assignsubmission_"));
        on_canvas.or_else(|| Self::of_moodle(name))
    }

    fn of_moodle(name: &str) -> Option<Self> {
        let parts = MOODLE.captures(name)?;
        let id = parts.get(2).map(|id| id.as_str().to_owned());
        let student = Student { name: parts[1].to_owned(), id, is_late: false, is_from_moodle: true };
        Some(Self { student, own_name: parts[3].to_owned() })
    }

    fn of_canvas(name: &str) -> Option<Self> {
        // Anonymous marking has letters in its ids, and `anon_LATE_501` is somebody called Anon.
        let mut readings = CANVAS.iter().filter_map(|pattern| pattern.captures(name));
        let parts = readings.find(|parts| &parts["id"] != "LATE")?;
        let own_name = parts.name("file").or(parts.name("typed"))?.as_str().to_owned();
        let (name, id) = (parts["name"].to_owned(), Some(parts["id"].to_owned()));
        let student = Student { name, id, is_late: parts.name("late").is_some(), is_from_moodle: false };
        Some(Self { student, own_name })
    }

    /// Its own name without the `-1` that Canvas puts after one that is handed in again. `None` if it has no
    /// such number, or that is a part of an id, as in `hw-2`.
    pub fn as_first_handed_in(&self, ids: &ProblemIds) -> Option<String> {
        let name = self.own_name.as_str();
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let (first, count) = stem.rsplit_once('-').filter(|_| !self.student.is_from_moodle)?;
        let is_count = (1..=2).contains(&count.len()) && count.bytes().all(|it| it.is_ascii_digit());
        let adds_nothing = [first, count].iter().any(|part| ids.named_by(part, "") == ids.named_by(stem, ""));
        (is_count && !first.is_empty() && adds_nothing).then(|| format!("{first}{extension}"))
    }
}

impl Student {
    /// Tells two of one name apart.
    pub fn shown(&self) -> String {
        self.id.as_ref().map_or_else(|| self.name.clone(), |id| format!("{} ({id})", self.name))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::problem::ProblemFolder;

    fn read(name: &str) -> Option<(String, bool, String)> {
        let folders = ["p-2", "3", "4"].map(|id| ProblemFolder { id: id.into(), dir: id.into() });
        let entry = EntryName::on_site(name)?;
        let own_name = entry.as_first_handed_in(&ProblemIds::new(&folders, &[]));
        Some((entry.student.shown(), entry.student.is_late, own_name.unwrap_or(entry.own_name)))
    }

    #[test]
    fn each_site_names_the_student_and_the_file() {
        let table = [
            ("Ann Lee_7001_assignsubmission_file", "Ann Lee (7001)", false, ""),
            ("김 민수_7_assignsubmission_file_", "김 민수 (7)", false, ""),
            ("Participant_7_assignsubmission_file__a_1_2_b-1.c", "Participant (7)", false, "_a_1_2_b-1.c"),
            ("Ann_7_assignsubmission_onlinetext_onlinetext.html", "Ann (7)", false, "onlinetext.html"),
            ("leeann_501_90000_hw1.py", "leeann (501)", false, "hw1.py"),
            ("김민수_LATE_502_9_2023_1_hw1-1.c", "김민수 (502)", true, "2023_1_hw1.c"),
            ("lee_501_9_p-2.py", "lee (501)", false, "p-2.py"),
            ("lee_501_9_p-2-1.py", "lee (501)", false, "p-2.py"),
            ("lee_501_9_hw1-2026.py", "lee (501)", false, "hw1-2026.py"),
            ("lee_501_9_main-3.py", "lee (501)", false, "main.py"),
            ("lee_501_9_3-4.py", "lee (501)", false, "3-4.py"),
            ("lee_501_text.html", "lee (501)", false, "text.html"),
            ("LATE_anon_aB3x9_9_Main-12.java", "anon (aB3x9)", true, "Main.java"),
            ("anon_LATE_501_9_a.c", "anon (501)", true, "a.c"),
        ];
        for (name, student, is_late, own_name) in table {
            assert_eq!(read(name), Some((student.into(), is_late, own_name.into())), "{name}");
        }
        assert_eq!(read("20231234_kim_hw1.c"), None);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_file_name_makes_the_work_another_students(file in "(_|LATE|anon|_assignsubmission_file_|[0-9]{1,3}|\\PC){1,12}") {
            for (prefix, student) in [("lee_501_9_", "lee (501)"), ("Lee_7_assignsubmission_file_", "Lee (7)")] {
                let (found, is_late, _) = read(&format!("{prefix}{file}")).unwrap();
                prop_assert_eq!((found.as_str(), is_late), (student, false));
            }
        }
    }
}
