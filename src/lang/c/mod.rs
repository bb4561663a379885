//! How C and C++ programs are put together.

mod bundle;
mod crash;
mod header_list;
mod precompiled;
mod source_lines;
mod warnings;

use std::path::Path;

use crate::files;
use crate::lang::diagnostics::{Warning, WarningSign};
use crate::lang::rules::{
    Compilation, GraderLink, ImportBase, MainFile, OtherFile, Rules, SourceImport, WarmUp,
};
use crate::lang::syntax::{Code, Form, Syntax};
use crate::lang::trace::{CrashReport, UserFiles};

pub(super) use bundle::bundle;
pub use header_list::{HEADER_LIST, header_folders, headers_read};

pub fn is_header(path: &Path) -> bool {
    ["h", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tcc", "tpp"].contains(&files::extension(path))
}

pub struct C;

impl Rules for C {
    fn grader_link(&self) -> Option<GraderLink> {
        Some(GraderLink::Linker)
    }

    fn syntax(&self) -> Syntax {
        Syntax(&[
            Form::ContinuedLineComment,
            Form::BlockComment,
            Form::CppRawString,
            Form::String("\""),
            Form::Character,
        ])
    }

    fn takes_any_bytes(&self) -> bool {
        true
    }

    fn imports(&self, _path: &Path, text: &str) -> Vec<SourceImport> {
        let code = Code::new(self.syntax(), text);
        code.lines_with("#").filter_map(|(code, written)| header_named_in(code, written)).collect()
    }

    fn is_compiled_with(&self, main: &MainFile, other: &OtherFile) -> bool {
        !main.is_whole_source && !other.is_imported && !(other.is_program)()
    }

    fn header_list_variables(&self) -> &'static [(&'static str, &'static str)] {
        header_list::VARIABLES
    }

    fn warning_flags(&self, compile: &Compilation) -> &'static [&'static str] {
        warnings::flags(compile)
    }

    fn warning_signs(&self) -> &'static [WarningSign] {
        warnings::SIGNS
    }

    fn is_harmless(&self, warning: &Warning) -> bool {
        warnings::is_harmless(warning, self.syntax())
    }

    fn warm_ups(&self, compile: &Compilation) -> Vec<WarmUp> {
        precompiled::headers_for(compile, self.syntax())
    }

    fn read_crash(&self, stderr: &str, files: &UserFiles) -> Option<CrashReport> {
        crash::read(stderr, files)
    }

    fn shorten_crash(&self, stderr: &str, files: &UserFiles) -> Option<String> {
        crash::shorten(stderr, files)
    }

    fn died_of_exception(&self, stderr: &str) -> bool {
        stderr.contains("terminate called")
    }
}

/// `code` is the line `written` without its comments and the insides of its strings.
fn header_named_in(code: &str, written: &str) -> Option<SourceImport> {
    let directive = code.trim_start().strip_prefix('#')?.trim_start();
    let name = written.get(code.find(['"', '<'])?..)?;
    let base = if name.starts_with('"') { ImportBase::QuotedHeader } else { ImportBase::AngledHeader };
    let closing = if base == ImportBase::QuotedHeader { '"' } else { '>' };
    let (path, _) = name[1..].split_once(closing)?;
    let includes = directive.starts_with("include") || directive.starts_with("embed");
    // A macro that names a header may be included later.
    let defines_header = directive.starts_with("define") && path.contains(".h");
    (includes || defines_header).then(|| SourceImport { base, path: path.to_owned() })
}
