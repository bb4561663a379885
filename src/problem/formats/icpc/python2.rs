//! Legacy packages hold Python 2 without a `#!` line, as that was what `.py` meant.

use crate::config::Languages;
use crate::files;
use crate::limits::MAX_SOURCE_BYTES;
use crate::source::Source;

pub fn recognise_python2(source: &mut Source, languages: &Languages) {
    if source.language.as_ref().is_none_or(|language| language.name != "python") {
        return;
    }
    let paths = if source.path.is_dir() {
        files::all_below(&source.path).unwrap_or_default()
    } else {
        vec![source.path.clone()]
    };
    let scripts = paths.iter().filter(|path| files::extension(path) == "py");
    if scripts.filter_map(|path| files::read_text(path, MAX_SOURCE_BYTES).ok()).any(|text| is_python2(&text))
    {
        source.language = languages.named("python2").ok().cloned();
    }
}

fn is_python2(text: &str) -> bool {
    let asks_for_python3 =
        text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains('3'));
    let calls_raw_input = text.contains("raw_input(") && !text.contains("raw_input =");
    let has_print_statement = text.lines().any(|line| line.trim_start().starts_with("print "));
    let calls_print = text.contains("print(") || text.contains("print (");
    !asks_for_python3 && (calls_raw_input || (has_print_statement && !calls_print))
}
