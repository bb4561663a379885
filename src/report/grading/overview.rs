//! The teacher's page: the table of marks, and the lists below it.

use maud::html;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::page::{document, score_cell};
use super::{columns, counts, name_in_table};
use crate::report::wording::grading::{ClassRemarks, doubts_on_problems};
use crate::text::{escape, escape_lines};
use crate::workflow::grade::ClassMarks;

/// The names of pages have no other character that means something in an address.
const IN_ADDRESS: &AsciiSet = &CONTROLS.add(b' ');

pub fn page(class: &ClassMarks, pages: &[String], remarks: &[ClassRemarks]) -> String {
    let columns = columns(class);
    let body = html! {
        p.dim { (counts(class)) ". This page is for the teacher; each student's own is behind their name." }
        @for doubt in doubts_on_problems(class) { p.blank { (escape(doubt)) } }
        div.scrolls {
            table.marks {
                thead {
                    tr {
                        th { "student" }
                        @for column in &columns { th.score { (column.heading) br; span.dim { (column.max) } } }
                    }
                }
                @for (at, (student, page)) in class.students.iter().zip(pages).enumerate() {
                    tr {
                        th { a href=(utf8_percent_encode(page, IN_ADDRESS)) { (escape(name_in_table(student))) } }
                        @for column in &columns { (score_cell(&column.cells[at])) }
                    }
                }
            }
        }
        @for ClassRemarks { title, lines, .. } in remarks {
            h2 { (title) }
            ul { @for line in lines { li { (escape_lines(line).join("\n")) } } }
        }
    };
    document("Marks", body)
}
