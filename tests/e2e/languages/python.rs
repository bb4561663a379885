//! What is particular to Python sources.

use crate::harness::{Workspace, has};

#[test]
fn a_coding_declaration_is_obeyed() {
    if !has(&["python3"]) {
        return;
    }
    let table: [(&str, &[u8], &str); 8] = [
        ("# coding: cp1251\n", b"\xcd\xc5\xd2", "НЕТ"),
        ("#!/usr/bin/env python3\r\n# -*- coding: KOI8_R -*-\r\n", b"\xee\xe5\xf4", "НЕТ"),
        ("# coding=latin-1\n", b"A\xc7\xc3O", "AÇÃO"),
        ("# coding: euc_kr\n", b"\xc7\xd5", "합"),
        ("# coding: cp949\n", b"\x8c\x63", "똠"),
        // Only Python knows this encoding.
        ("# coding: cp437\n", b"\x82", "é"),
        // An editor saved a template in its own encoding.
        ("# coding: utf-8\n", b"\xc7\xd5\xb0\xe8", "합계"),
        // After a line of code, it is only a comment.
        ("pass\n# coding: cp1251\n", b"\xc7\xd5\xb0\xe8", "합계"),
    ];
    for (head, literal, printed) in table {
        let workspace = Workspace::new();
        workspace.case("1", "\n", format!("{printed}\n"));
        let source = [head.as_bytes(), b"print('", literal, b"')\n"].concat();
        let run = workspace.submit("a.py", source, &[]);
        assert_eq!(run.cases("verdict"), ["AC"], "{head}: {run:#?}");
    }
}
