//! What a solution and its compiler may touch. Every target is one that the test made itself.
#![cfg(target_os = "linux")]

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;
use std::process::{Command, Stdio};

use crate::running::results_by;
use crate::support::{Desk, Ran, have, repo};

const SECRET: &str = "31415926";

/// Whether the kernel enforces everything. One that does not must say so.
fn is_enforced(ran: &Ran) -> bool {
    !ran.stderr.contains("this system cannot stop")
}

/// Tries each deed, and asserts what comes of it.
fn attempt(desk: &Desk, deeds: &[(&str, String)], flags: &[&str], outcome: &str) {
    for (number, (deed, target)) in deeds.iter().enumerate() {
        desk.write(
            &format!("cases/{number}-{deed}.in"),
            format!("{deed} {target}\n"),
        );
        desk.write(&format!("cases/{number}-{deed}.out"), outcome);
    }
    let source = repo("tests/fixtures/running/trespass.c");
    let mut command = desk.command();
    command
        .args(["test", &source, "--cases", "cases", "-j", "1"])
        .args(flags);
    let ran = Ran::of(command.env("DESK_SECRET", SECRET));
    if is_enforced(&ran) {
        ran.exits(0).says(&format!("{0} of {0}", deeds.len()));
    }
}

#[test]
fn each_guard_holds_and_the_flag_lifts_it() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write("notes", SECRET);
    let path = |name| desk.path(name).display().to_string();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(desk.path("socket")).unwrap();
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let deeds = [
        ("read", path("cases/0-read.out")),
        ("read", path("notes")),
        ("read", format!("/proc/{}/environ", bystander.id())),
        ("read-by-link", path("notes")),
        ("list", path("cases")),
        ("write", path("notes")),
        ("create", path("new")),
        ("chmod", path("notes")),
        ("touch", path("notes")),
        ("truncate", path("notes")),
        ("remove", path("notes")),
        ("tcp", tcp.local_addr().unwrap().port().to_string()),
        ("udp", udp.local_addr().unwrap().port().to_string()),
        ("unix", path("socket")),
        ("signal", bystander.id().to_string()),
        ("variable", "DESK_SECRET".into()),
    ];
    attempt(&desk, &deeds, &[], "refused\n");
    desk.write("notes", SECRET);
    let _ = fs::remove_file(desk.path("new"));
    attempt(&desk, &deeds, &["--no-confine"], "done\n");
    bystander.wait().unwrap();
}

/// Landlock before ABI 3 allows this on any readable file, so it is refused even in the scratch folder.
#[test]
fn a_file_cannot_be_emptied_by_opening_it_to_read() {
    if have("gcc") {
        let deeds = [("empty-own", "0".to_owned()), ("empty-own", "3".to_owned())];
        attempt(&Desk::new(), &deeds, &[], "refused\n");
    }
}

#[test]
fn the_scratch_folder_is_writable_and_new_for_each_run() {
    if have("gcc") {
        let deeds = [("create", "mine".to_owned()), ("create", "mine".to_owned())];
        attempt(&Desk::new(), &deeds, &[], "done\n");
    }
}

fn secret_desk() -> Desk {
    let desk = Desk::new();
    desk.write("cases/1.in", "\n")
        .write("cases/1.out", SECRET)
        .write("private.h", SECRET);
    desk
}

#[test]
fn a_compiler_cannot_include_the_answers() {
    if !have("gcc") {
        return;
    }
    let desk = secret_desk();
    let including = |name: &str| {
        format!(
            "int printf(const char *, ...);\nint main(void) {{ printf(\"%d\",\n#include \"{name}\"\n); }}\n"
        )
    };
    symlink(desk.path("cases/1.out"), desk.path("disguised.h")).unwrap();
    desk.write("relative.c", including("cases/1.out"))
        .write(
            "absolute.c",
            including(desk.path("cases/1.out").to_str().unwrap()),
        )
        .write(
            "elsewhere.c",
            including(desk.path("private.h").to_str().unwrap()),
        )
        .write("linked.c", including("disguised.h"));
    desk.run("test relative.c --cases cases --no-confine")
        .exits(0);
    let ran = desk.run("test relative.c absolute.c elsewhere.c linked.c --cases cases --json");
    if is_enforced(&ran) {
        assert!(!ran.stdout.contains(SECRET));
        for result in results_by("solution", &ran).values() {
            assert_eq!(result["verdict"], "CE", "{result}");
        }
    }
}

#[test]
fn a_command_reads_its_script_but_not_the_answers() {
    let desk = secret_desk();
    desk.write("right.sh", format!("echo {SECRET} | cat | cat\n"))
        .write("cheat.sh", "cat cases/1.out\n");
    desk.run("test --command 'sh right.sh' --cases cases")
        .exits(0);
    for command in ["sh cheat.sh", "cat cases/1.out"] {
        let ran = desk.run_args(["test", "--command", command, "--cases", "cases"]);
        if is_enforced(&ran) {
            ran.exits(1).says("Permission denied");
        }
    }
}

#[test]
fn warm_runs_are_confined_too() {
    if !have("gcc") {
        return;
    }
    let desk = secret_desk();
    let answer = desk.path("cases/1.out");
    desk.write(
        "gen.sh",
        format!("#!/bin/sh\necho create {}$1\n", answer.display()),
    );
    desk.write("reference.sh", "#!/bin/sh\necho refused\n");
    let source = repo("tests/fixtures/running/trespass.c");
    let ran = desk.run(&format!(
        "stress '{source}' --gen gen.sh --reference reference.sh -n 30 --cases none"
    ));
    if is_enforced(&ran) {
        ran.exits(0);
        assert_eq!(fs::read_dir(desk.path("cases")).unwrap().count(), 2);
    }
}
