//! Legacy packages hold Python 2 without a `#!` line, as that was what `.py` meant.

use crate::config::Languages;
use crate::files;
use crate::lang::python::is_python2;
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
