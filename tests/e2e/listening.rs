//! `judge listen`. Each test talks only to the judge it started, on a port that the system chose.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Stdio};

use serde_json::{Value, json};

use crate::harness::{Run, Workspace, eventually};
use crate::importing::{everything, task};

const EXTENSION: &str =
    "Host: localhost\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json\r\n";

struct Listener {
    child: Child,
    notes: BufReader<ChildStderr>,
    address: (IpAddr, u16),
}

impl Listener {
    fn start(workspace: &Workspace, flags: &[&str]) -> Self {
        let mut command = workspace.command(&[&["listen", "--port", "0", "--lang", "rust"], flags].concat());
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut notes, mut greeting) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        notes.read_line(&mut greeting).unwrap();
        let port =
            greeting.split_once("localhost:").and_then(|(_, rest)| rest.split(';').next()?.parse().ok());
        Self { child, notes, address: (Ipv4Addr::LOCALHOST.into(), port.expect(&greeting)) }
    }

    fn open(&self, request: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// The status code of the answer.
    fn send(&self, request: &str) -> u16 {
        let mut line = String::new();
        BufReader::new(self.open(request)).read_line(&mut line).unwrap();
        line.split(' ').nth(1).expect(&line).parse().unwrap()
    }

    fn post(&self, headers: &str, body: &Value) -> u16 {
        let body = body.to_string();
        self.send(&format!("POST / HTTP/1.1\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()))
    }

    fn finish(mut self) -> Run {
        eventually("the listener has ended", || self.child.try_wait().unwrap().is_some());
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        self.child.stdout.take().unwrap().read_to_end(&mut stdout).unwrap();
        self.notes.read_to_end(&mut stderr).unwrap();
        std::process::Output { status: self.child.wait().unwrap(), stdout, stderr }.into()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_contest_arrives_problem_by_problem_on_either_loopback_address() {
    let workspace = Workspace::new();
    workspace.write("solutions/abc300/a.py", "mine");
    let mut listener = Listener::start(&workspace, &["--once"]);
    for letter in ["a", "b"] {
        let mut problem = task("Sum", &format!("https://atcoder.jp/contests/abc300/tasks/abc300_{letter}"));
        problem["batch"] = json!({"id": "contest", "size": 2});
        assert_eq!(listener.post(EXTENSION, &problem), 200);
        if TcpListener::bind((Ipv6Addr::LOCALHOST, 0)).is_ok() {
            listener.address.0 = Ipv6Addr::LOCALHOST.into();
        }
    }
    listener.finish().exits(0).says("abc300/a: 2 new cases").says("created solutions/abc300/b.rs");
    assert!(workspace.read("problems/abc300/b/problem.toml").contains("site = \"atcoder\""));
    assert!(!workspace.path("solutions/abc300/a.rs").exists());
    workspace.json(&["abc300/b"]).verdicts("WA");
}

#[test]
fn pages_and_malformed_requests_are_refused() {
    let workspace = Workspace::new();
    let (listener, before) = (Listener::start(&workspace, &["--once"]), everything(&workspace));
    let problem = task("Sum", "");
    let table = [
        (EXTENSION.replace("chrome-extension://abc", "https://example.org"), 403),
        (EXTENSION.replace("chrome-extension://abc", "null"), 403),
        (EXTENSION.replace("localhost", "localhost.example.org"), 403),
        (EXTENSION.replace("application/json", "text/plain"), 415),
        (format!("{EXTENSION}Cookie: {}\r\n", "x".repeat(100_000)), 400),
    ];
    for (headers, status) in table {
        assert_eq!(listener.post(&headers, &problem), status, "{headers:.200}");
    }
    assert_eq!(listener.post(EXTENSION, &json!({"name": "no tests"})), 400);
    assert_eq!(
        listener.send(&format!("POST / HTTP/1.1\r\n{EXTENSION}Content-Length: 99999999999\r\n\r\n")),
        413
    );
    assert_eq!(listener.send(&format!("POST / HTTP/1.1\r\n{EXTENSION}\r\n")), 411);
    assert_eq!(listener.send("GET / HTTP/1.1\r\n\r\n"), 405);
    assert_eq!(listener.send("\0\x01 not http\r\n\r\n"), 400);
    assert_eq!(everything(&workspace), before);
    assert_eq!(listener.post(&EXTENSION.replace("chrome", "moz"), &problem), 200);
    listener.finish().exits(0).says("it came from a web page").says("limit of 32 MB");
}

#[test]
fn stalled_clients_do_not_hold_up_the_next() {
    let workspace = Workspace::new();
    let listener = Listener::start(&workspace, &[]);
    let half = format!("POST / HTTP/1.1\r\n{EXTENSION}Content-Length: 9\r\n\r\n{{");
    // Served in turn, they would take far longer than the wait below.
    let stalled: Vec<_> =
        ["", "POST / HT", &half].repeat(20).into_iter().map(|start| listener.open(start)).collect();
    let body = task("Sum", "").to_string();
    let _sent =
        listener.open(&format!("POST / HTTP/1.1\r\n{EXTENSION}Content-Length: {}\r\n\r\n{body}", body.len()));
    eventually("the problem is made", || workspace.path("solutions/sum.rs").exists());
    drop(stalled);
}

#[test]
fn a_busy_port_and_a_failed_import_are_reported() {
    let workspace = Workspace::new();
    let listener = Listener::start(workspace.write("problems/sum/problem.toml", "broken"), &["--once"]);
    workspace
        .judge(&["listen", "--port", &listener.address.1.to_string()])
        .exits(2)
        .says("cannot listen on port");
    assert_eq!(listener.post(EXTENSION, &task("Sum", "")), 200);
    listener.finish().exits(2).says("problems/sum/problem.toml");
    assert_eq!(workspace.read("problems/sum/problem.toml"), "broken");
}
