//! When GCC can use a precompiled `bits/stdc++.h`, and how to make one.

use crate::exec::os;
use crate::lang::rules::{Compilation, WarmUp};

const HEADER: &str = "bits/stdc++.h";
const PRODUCT: &str = "bits/stdc++.h.gch";

pub fn header_for(compile: &Compilation) -> Option<WarmUp> {
    // MinGW crashes on a precompiled header this large, and other systems' linker flags stop it being made.
    let is_gcc_on_linux = os::SYSTEM == "linux"
        && compile.language == "cpp"
        && compile.compiler_version.contains("Free Software Foundation");
    let has_own_header = compile.file_names.iter().any(|name| name.ends_with(HEADER));
    let can_use_it = compile.unit_count == 1 && starts_with_header(compile.main_text) && !has_own_header;
    (is_gcc_on_linux && can_use_it).then_some(WarmUp {
        source_name: HEADER,
        source_text: "#include_next <bits/stdc++.h>\n",
        command: &["g++", "{flags}", "-pthread", "-w", "-x", "c++-header", HEADER, "-o", PRODUCT],
        product: PRODUCT,
        flag: "-I{}",
    })
}

/// Whether only comments come before the header: a macro or pragma there would change its meaning.
fn starts_with_header(source: &str) -> bool {
    let mut rest = source.trim_start();
    while let Some((open, close)) =
        [("//", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| rest.starts_with(open))
    {
        match rest[open.len()..].split_once(close) {
            Some((comment, after)) if !comment.contains('\\') => rest = after.trim_start(),
            _ => return false,
        }
    }
    let line: String = rest.lines().next().unwrap_or_default().split_whitespace().collect();
    ["#include<bits/stdc++.h>", "#include\"bits/stdc++.h\""]
        .iter()
        .any(|directive| line.starts_with(directive))
}

#[cfg(test)]
mod tests {
    use super::starts_with_header;

    #[test]
    fn only_comments_may_precede_the_header() {
        let table = [
            ("#include <bits/stdc++.h>\n", true),
            ("// 합\n/* a\nb */\n# include<bits/stdc++.h>\n", true),
            ("#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n", false),
            ("#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n", false),
            ("// \\\n#include <bits/stdc++.h>\n", false),
            ("#include <vector>\n", false),
        ];
        for (source, expected) in table {
            assert_eq!(starts_with_header(source), expected, "{source}");
        }
    }
}
