// Usage: node deep.cjs STACK_MB SOLUTION ARGUMENTS...
// Runs a solution on a thread with a large stack, where the system keeps the main one small.
"use strict";
const fs = require("fs");
const { Worker, isMainThread } = require("worker_threads");

if (isMainThread) {
  const [stack, solution, ...argv] = process.argv.slice(2);
  const worker = new Worker(solution, {
    argv,
    execArgv: ["--require", __filename],
    resourceLimits: { stackSizeMb: Number(stack) },
    // These keep Node from touching the streams.
    stdin: true,
    stdout: true,
    stderr: true,
    trackUnmanagedFds: false,
  });
  worker.on("error", (error) => console.error(error));
  worker.on("exit", (code) => (process.exitCode = code));
} else {
  require("./site.cjs");
  // A thread's own streams lead to the main thread, and have no descriptors.
  const provide = (name, fd, make) => {
    let stream;
    const get = () => stream || (stream = Object.assign(make(fd), { fd }));
    Object.defineProperty(process, name, { get, configurable: true });
  };
  provide("stdin", 0, (fd) => {
    // A pending read of a file would keep the thread from ending while an interactor is silent.
    try {
      return new (require("net").Socket)({ fd, readable: true, writable: false });
    } catch {
      return fs.createReadStream(null, { fd, autoClose: false });
    }
  });
  const writer = (fd) =>
    new (require("stream").Writable)({
      write(bytes, _, done) {
        for (let at = 0; at < bytes.length; ) at += fs.writeSync(fd, bytes, at);
        done();
      },
    });
  provide("stdout", 1, writer);
  provide("stderr", 2, writer);
}
