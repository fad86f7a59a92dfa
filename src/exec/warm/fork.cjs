// The fork server for Node, loaded with --require. os/unix/server.rs has the protocol.
//
// This file returns only in a child that has been given a case, and Node then runs the program as usual.
"use strict";

const fs = require("fs");
const readline = require("readline");
const Module = require("module");

const addon = { exports: {} };
process.dlopen(addon, process.env.DISPROVE_SERVE);
delete process.env.DISPROVE_SERVE;
const { serve, exit, entropy } = addon.exports;

const runMain = Module.runMain;

// Node compiles its own functions when they are first called. Doing the usual things here spares
// every case that work. What is printed before the server is ready is thrown away.
function rehearse() {
    const empty = `${__dirname}/empty.js`;
    runMain(empty);
    delete Module._cache[empty];
    for (const value of ["text", 1, 2n]) console.log(value);
    fs.readFileSync("/dev/stdin", "utf8");
    fs.readFileSync(__filename).toString().trim().split("\n");
    fs.readFileSync(__filename, "utf8");
    const input = fs.createReadStream(__filename);
    const lines = readline.createInterface({ input }).on("line", () => {});
    return new Promise((resolve) => lines.on("close", () => input.on("close", resolve)));
}

// Every child would otherwise draw the same numbers. This is sfc32, seeded at its first use.
function freshRandom() {
    let a, b, c, counter = 0;
    const next = () => {
        const sum = (a + b + counter++) | 0;
        a = b ^ (b >>> 9);
        b = (c + (c << 3)) | 0;
        c = (((c << 21) | (c >>> 11)) + sum) | 0;
        return sum >>> 0;
    };
    return function random() {
        if (counter === 0) [a, b, c] = [entropy(), entropy(), entropy()];
        return ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
    };
}

// Ends the process once the program's own exit listeners have run.
function exitWithoutTeardown() {
    const emit = process.emit;
    let uncaught = null;
    process.emit = function (name, ...values) {
        const isHandled = emit.call(this, name, ...values);
        if (name === "uncaughtException" && !isHandled) uncaught = values;
        if (name === "exit") {
            if (uncaught) fs.writeSync(2, `${require("util").inspect(uncaught[0])}\n`);
            exit(Number(process.exitCode ?? values[0]));
        }
        return isHandled;
    };
    process.reallyExit = exit;
}

Module.runMain = async (...values) => {
    for (let round = 0; round < 20; round++) await rehearse();
    Math.random = freshRandom();
    exitWithoutTeardown();
    // A fresh turn of the event loop, so that the program's errors and microtasks are its own.
    setImmediate(() => {
        const request = serve();
        if (request !== "\0") process.argv.push(...request.split("\0").slice(1, -1));
        runMain(...values);
    });
};
