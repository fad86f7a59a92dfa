#!/bin/sh
# Runs a testlib interactor, and then its checker, as a Kattis output validator: IN ANS FEEDBACK.
here=$(dirname "$0")
# PROGRAMS
trap '' PIPE
message="$3/judgemessage.txt"
: >"$3/interactor.out"
interactor "$1" "$3/interactor.out" "$2" 2>"$message" &&
    ! grep -q '^partially correct (' "$message" &&
    checker "$1" "$3/interactor.out" "$2" >/dev/null 2>>"$message"
code=$?
grep -q '^partially correct (' "$message" && exit 43
case $code in
0) exit 42 ;;
1 | 2 | 4 | 8) exit 43 ;;
7) grep -Eq '^points [1-9]' "$message" && exit 42 || exit 43 ;;
*) exit 1 ;;
esac
