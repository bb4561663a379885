//! Writes a new `problem.toml`.

use toml::Value;

use crate::config::units::{Size, Time};
use crate::limits::MIB;
use crate::text;

#[derive(Default, PartialEq)]
pub struct NewProblemToml {
    pub title: Option<String>,
    pub url: Option<String>,
    pub site: Option<String>,
    pub time: Option<Time>,
    pub memory: Option<Size>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub interactive: bool,
}

impl NewProblemToml {
    /// The usual keys that are not set appear as comments, to be filled in.
    pub fn to_toml(&self) -> String {
        let keys = [
            ("title", self.title.clone(), Some("")),
            ("url", self.url.clone(), None),
            ("time_limit", self.time.map(|time| text::seconds(time.0)), Some("2 s")),
            (
                "memory_limit",
                self.memory.map(|size| format!("{} MB", size.0 as f64 / MIB as f64)),
                Some("256 MB"),
            ),
            ("site", self.site.clone(), Some("boj")),
            ("input_file", self.input_file.clone(), None),
            ("output_file", self.output_file.clone(), None),
        ];
        let line = |(key, value, example): (&str, Option<String>, Option<&str>)| match value {
            Some(value) => Some(format!("{key} = {}\n", Value::from(value))),
            None => example.map(|example| format!("# {key} = \"{example}\"\n")),
        };
        let mut toml: String = keys.into_iter().filter_map(line).collect();
        if self.interactive {
            toml.push_str("interactive = true\n");
        }
        toml
    }
}
