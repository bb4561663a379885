//! CompetiTest can keep all cases in one MessagePack file: a list or map of `{input, output}`.

use std::path::Path;

use anyhow::{Result, bail};
use rmpv::Value;

use super::Case;
use crate::data::Data;
use crate::files;
use crate::limits::MAX_CASE_BYTES;

pub fn read(path: &Path) -> Result<Vec<Case>> {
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
        let input = Data::of(fields["input"].as_slice().unwrap_or_default());
        let answer = fields["output"].as_slice().map(Data::of);
        cases.push(Case::new(format!("{}_{number}", files::stem(path)), input, answer));
    }
    Ok(cases)
}
