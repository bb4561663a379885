//! Command lines as typed in a POSIX shell.

/// Splits a command line as this system's shell would, expanding nothing.
pub fn split_command(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// A command line that this system's shell reads back as `words`.
pub fn join_command(words: &[String]) -> String {
    let quote = |word: &String| {
        if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-+=./:@,".contains(c)) {
            word.clone()
        } else {
            shlex::try_quote(word).map_or_else(|_| word.clone(), Into::into)
        }
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}
