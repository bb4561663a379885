// Loaded before a solution, so that it finds its input as it would on a site's Linux machine.
"use strict";
const fs = require("fs");
const system = process.platform;

// The forms without the first slash work on sites that start a solution in the root folder.
function streamNamed(path) {
  const match = typeof path === "string" && /^(?:\.?\/)?dev\/(stdin|stdout|stderr)$/.exec(path);
  if (!match) return undefined;
  return system === "linux" ? `/dev/${match[1]}` : ["stdin", "stdout", "stderr"].indexOf(match[1]);
}

// Calls `instead` when the first argument names a standard stream.
function divert(owner, name, instead) {
  const original = owner[name];
  owner[name] = Object.assign(function (path, ...rest) {
    const stream = streamNamed(path);
    if (typeof stream === "number") return instead(original, stream, ...rest);
    return original.call(this, stream === undefined ? path : stream, ...rest);
  }, original);
}

for (const name of ["readFile", "readFileSync", "writeFile", "writeFileSync", "appendFileSync"]) {
  divert(fs, name, (original, ...rest) => original(...rest));
}
for (const name of ["createReadStream", "createWriteStream"]) {
  divert(fs, name, (original, fd, options) => {
    const stated = typeof options === "string" ? { encoding: options } : options;
    return original(null, { ...stated, fd, autoClose: false });
  });
}
divert(fs, "openSync", (_, fd) => fd);
divert(fs, "existsSync", () => true);

if (system !== "linux") {
  divert(fs.promises, "readFile", async (_, ...rest) => fs.readFileSync(...rest));
  // Many solutions read a file of their own unless they are on Linux. Node itself must get the truth.
  const askedByNode = (getter) => {
    const [trace, limit] = [{}, Error.stackTraceLimit];
    Error.stackTraceLimit = 1;
    Error.captureStackTrace(trace, getter);
    Error.stackTraceLimit = limit;
    return /[( ]node:(?!os:|internal\/bootstrap\/)/.test(trace.stack);
  };
  const get = () => (askedByNode(get) ? system : "linux");
  Object.defineProperty(process, "platform", { get });
}
