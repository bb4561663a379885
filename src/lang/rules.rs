//! The questions that each family of languages answers in its own way.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::diagnostics::{Warning, WarningSign};
use super::syntax::{Code, Form, Syntax, regex};
use super::trace::{CrashReport, UserFiles};
use crate::{encoding, files};

/// The name of the main file's copy, and of the class to start, unless the language needs another.
pub const DEFAULT_MAIN: &str = "Main";

/// The defaults suit a language with C's comments, a `main` function and no local imports.
pub trait Rules {
    /// The bytes to compile, given a source file as it was saved.
    fn clean_source(&self, bytes: &[u8]) -> Vec<u8> {
        if self.takes_any_bytes() { encoding::clean(bytes) } else { encoding::clean_text(bytes).into_bytes() }
    }

    /// Whether its compiler keeps the bytes of a string as they are, so that converting them changes the program.
    fn takes_any_bytes(&self) -> bool {
        false
    }

    /// Whether a source that is not UTF-8 says what it is in.
    fn declares_encoding(&self, _bytes: &[u8]) -> bool {
        false
    }

    /// The text with spaces for what is only there for its readers.
    fn without_documentation(&self, text: &str) -> String {
        self.syntax().without_comments(text)
    }

    /// How its comments and literals are written.
    fn syntax(&self) -> Syntax {
        Syntax(&[Form::LineComment("//"), Form::BlockComment, Form::String("\""), Form::Character])
    }

    /// Whether the text has an entry point of its own.
    fn is_program(&self, text: &str) -> bool {
        Code::new(self.syntax(), text).has_line("main", regex!(r"\bmain\s*\("))
    }

    /// Whether a file can be started even though it has no entry point.
    fn is_script(&self, _path: &Path) -> bool {
        false
    }

    /// Whether the text is only functions, for a grader to call.
    fn is_only_functions(&self, text: &str) -> bool {
        !self.is_program(text) && text.contains('(')
    }

    /// How a grader reaches a solution, if the language can have one.
    fn grader_link(&self) -> Option<GraderLink> {
        None
    }

    /// The local files that the source at `path` may refer to; only those that exist are taken. A file
    /// that is imported may not be judged by itself, so what a comment or a string says must not count.
    fn imports(&self, _path: &Path, _text: &str) -> Vec<SourceImport> {
        Vec::new()
    }

    /// What the source imports, as its language's `missing_modules` command takes it.
    fn modules(&self, _text: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether the source may overflow a small main stack, and would work as well on a thread.
    fn wants_large_thread(&self, _text: &str) -> bool {
        false
    }

    /// Whether a file that [`Rules::imports`] led to is a part of the program.
    fn accepts_import(&self, _text: &str) -> bool {
        true
    }

    /// The word by which a `#!` line chooses `language` over others with the same extension.
    fn shebang_name<'a>(&self, _language: &'a str) -> Option<&'a str> {
        None
    }

    /// The name of `language` among the folders of files that an ICPC package adds to solutions.
    fn icpc_name<'a>(&self, language: &'a str) -> &'a str {
        language
    }

    /// The file name, without its extension, that the main file's copy gets. `None` keeps its own.
    fn main_stem(&self, main: &MainFile) -> Option<String> {
        // A plain name suits every compiler, and cannot shadow a library module.
        (main.is_whole_source && !main.is_imported).then(|| DEFAULT_MAIN.to_owned())
    }

    /// The extension of a renamed main file, given its own and the first that its language lists.
    fn main_extension<'a>(&self, _own: &'a str, usual: &'a str) -> &'a str {
        usual
    }

    /// The class to start, if the language has to be told one.
    fn main_class(&self, _main: &MainFile) -> Option<String> {
        None
    }

    /// The only main class that the most used sites accept.
    fn usual_main_class(&self) -> Option<&'static str> {
        None
    }

    /// Whether the compiler must be given this file together with the main one.
    fn is_compiled_with(&self, _main: &MainFile, _other: &OtherFile) -> bool {
        false
    }

    /// A file that the toolchain needs at the top of the build folder.
    fn generated_file(&self, _main: &MainFile) -> Option<GeneratedFile> {
        None
    }

    /// The environment that makes its compilers list the headers that they read.
    fn header_list_variables(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// The flags that turn on the warnings in [`Rules::warning_signs`], and cannot make the compile fail.
    fn warning_flags(&self, _compile: &Compilation) -> &'static [&'static str] {
        &[]
    }

    /// The compiler's warnings that predict a wrong verdict.
    fn warning_signs(&self) -> &'static [WarningSign] {
        &[]
    }

    /// Whether a warning with one of those signs is of a form that sound programs get.
    fn is_harmless(&self, _warning: &Warning) -> bool {
        false
    }

    /// The ways to make later compiles of programs like this one quicker, best first.
    fn warm_ups(&self, _compile: &Compilation) -> Vec<WarmUp> {
        Vec::new()
    }

    /// The folder that holds the module whose absence ended a program, if the user's shell names one.
    fn folder_of_missing_module(&self, _stderr: &str) -> Option<PathBuf> {
        None
    }

    /// The cause of a crash and the user's line, from what the program printed as it died.
    fn read_crash(&self, stderr: &str, files: &UserFiles) -> Option<CrashReport>;

    /// Stderr with only the user's frames in place of a long report that [`Rules::read_crash`] understands.
    fn shorten_crash(&self, _stderr: &str, _files: &UserFiles) -> Option<String> {
        None
    }

    /// Several runtimes exit with 1 or 2 on an uncaught exception, as a testlib checker does to reject.
    fn died_of_exception(&self, _stderr: &str) -> bool {
        false
    }

    /// Stderr from where an exception first ended a thread, which need not change the program's exit code.
    fn thread_deaths<'a>(&self, _stderr: &'a str) -> Option<&'a str> {
        None
    }

    /// Whether a program that ended with an exit code crashed in a way that a debug build can locate.
    fn panicked(&self, _stderr: &str) -> bool {
        false
    }

    /// Whether a line of stderr, without its indent, is only the runtime talking about itself.
    fn is_runtime_noise(&self, _line: &str) -> bool {
        false
    }

    /// Whether stack traces give this file's name without its folder.
    fn is_traced_by_name(&self, _path: &Path) -> bool {
        false
    }
}

/// A file that a source may refer to.
#[derive(Debug)]
pub struct SourceImport {
    pub base: ImportBase,
    pub path: String,
}

impl SourceImport {
    pub(super) fn beside(path: String) -> Self {
        Self { base: ImportBase::Beside, path }
    }

    pub fn may_be_beside(&self) -> bool {
        !matches!(self.base, ImportBase::AngledHeader | ImportBase::Library)
    }
}

/// Where an imported path starts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImportBase {
    /// The folder of the file that refers to it.
    Beside,
    /// The folder of the main file.
    Main,
    /// Only the folders of the user's libraries.
    Library,
    /// Beside, then the header folders.
    QuotedHeader,
    /// Only the header folders.
    AngledHeader,
}

pub struct MainFile<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// The source is this one file, not a folder, and its problem adds no files to it.
    pub is_whole_source: bool,
    /// Another file of the program refers to it.
    pub is_imported: bool,
}

/// A source file of a program, other than the main one.
pub struct OtherFile<'a> {
    pub path: &'a Path,
    /// Whether it has an entry point of its own.
    pub is_program: &'a dyn Fn() -> bool,
    pub is_imported: bool,
}

pub struct GeneratedFile {
    pub name: &'static str,
    pub text: String,
}

/// A compile that is about to run.
pub struct Compilation<'a> {
    pub language: &'a str,
    /// What the compiler prints when asked for its version.
    pub compiler_version: &'a str,
    /// The compiler's path, then its arguments.
    pub words: &'a [String],
    pub main_name: &'a str,
    pub main_text: Cow<'a, str>,
    /// How many files the compiler is given.
    pub unit_count: usize,
    /// The program's files: the copies by their names, and those that are read where they are.
    pub files: Vec<&'a Path>,
}

impl Compilation<'_> {
    pub(super) fn program_name(&self) -> String {
        self.words.first().map(|path| files::name(Path::new(path))).unwrap_or_default()
    }
}

/// How to make a file, such as a precompiled header, that makes later compiles quicker.
pub struct WarmUp {
    pub source_name: &'static str,
    pub source_text: String,
    /// The compiler and its flags. It may hold the placeholders of a `compile` command.
    pub command: &'static [&'static str],
    /// Added to the command, they make `product` from the source.
    pub arguments: &'static [&'static str],
    pub product: &'static str,
    /// Makes a compile use the product. `{}` stands for the product's folder.
    pub flag: Option<&'static str>,
    pub moved: Option<MovedLines>,
}

/// The first lines of the main file, which a warm-up's product stands in for.
pub struct MovedLines {
    pub count: usize,
    /// What is compiled in their place. `{}` stands for the product's folder.
    pub replacement: String,
    /// What the compiler calls the warm-up's source.
    pub name_in_messages: &'static str,
    /// For each line of that source, its line in the main file.
    pub original_lines: Vec<usize>,
    pub check: SamenessCheck,
}

/// Two sources that must compile alike before a product may stand in for lines.
#[derive(Clone, Serialize, Deserialize)]
pub struct SamenessCheck {
    /// The lines, and then a probe.
    pub plain: String,
    /// Their replacement, and then the probe.
    pub shortened: String,
    /// Added to the warm-up's command, they write the macros at the source's end, and print the header folders.
    pub list_macros: Vec<String>,
    /// Added to the warm-up's command, they write object code.
    pub compile: Vec<String>,
}

impl SamenessCheck {
    pub const SOURCE: &str = "probe.cpp";
    pub const OUTPUT: &str = "probe.out";
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraderLink {
    /// The two are linked, unless the grader includes the solution's file.
    Linker,
    /// The compiler finds the solution by the name of its class.
    ClassName,
    /// The grader names the solution's file as a module.
    Module,
    /// Either of the two may import the other.
    EitherImports,
}
