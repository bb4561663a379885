//! CompetiTest can keep all cases in one MessagePack file: a list or map of `{input, output}`.

use std::path::Path;

use anyhow::{Result, bail};
use rmpv::Value;

use super::Case;
use crate::data::Data;
use crate::encoding::{CaseEncoding, Cleaning};
use crate::files;
use crate::limits::MAX_CASE_BYTES;

pub fn read(path: &Path, encoding: CaseEncoding) -> Result<Vec<Case>> {
    let bytes = files::read(path, MAX_CASE_BYTES / 16)?;
    let numbered: Vec<(String, Value)> = match rmpv::decode::read_value(&mut bytes.as_slice()) {
        Ok(Value::Map(entries)) => {
            entries.into_iter().map(|(number, case)| (number.to_string().replace('"', ""), case)).collect()
        }
        Ok(Value::Array(cases)) => (1..).map(|number: u32| number.to_string()).zip(cases).collect(),
        _ => bail!("{} is not a CompetiTest case file", files::shown(path)),
    };
    let mut cases = Vec::new();
    for (number, fields) in numbered {
        let input = decoded(fields["input"].as_slice().unwrap_or_default(), encoding);
        let answer = fields["output"].as_slice().map(|bytes| decoded(bytes, encoding));
        cases.push(Case::new(format!("{}_{number}", files::stem(path)), input, answer));
    }
    Ok(cases)
}

/// A case in memory is UTF-8. So is MessagePack's text, but an editor stores whatever bytes it was given.
fn decoded(bytes: &[u8], encoding: CaseEncoding) -> Data {
    match str::from_utf8(bytes) {
        Ok(text) => Data::of(text.trim_start_matches('\u{feff}')),
        Err(_) => Data::of(Cleaning::From(encoding).apply(bytes.to_vec())),
    }
}
