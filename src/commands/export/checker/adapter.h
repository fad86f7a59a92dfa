/* Lets the checker below, which speaks one protocol, serve a judge that speaks another. It changes
 * the arguments before `main` and the ruling after it, in the same process, since judges' sandboxes
 * let a checker start no other. It needs the GNU C library. */
#define DISPROVE_TESTLIB 0 /* IN OUT ANS; exits with 0, or with 1 or 2 */
#define DISPROVE_KATTIS 1  /* IN ANS FEEDBACK < OUT; exits with 42 or 43 */
#define DISPROVE_CMS 2     /* IN ANS OUT; prints a score */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef __cplusplus
#include <iostream>
#else
int on_exit(void (*)(int, void *), void *);
char *mkdtemp(char *);
#endif

static char disprove_feedback[4096], disprove_said[2][1 << 16];
/* For standard output and standard error: the judge's own, and where the checker's arrives. */
static int disprove_real[2], disprove_caught[2];

static const char *disprove_file(const char *name) {
    static char path[sizeof disprove_feedback + 32];
    snprintf(path, sizeof path, "%s/%s", disprove_feedback, name);
    return path;
}

/* Only the full score passes. 1 accepts, 0 rejects, and -1 is a fault of the checker's. */
static int disprove_scored(const char *text) {
    char *end;
    double score = strtod(text, &end);
    return end != text && score >= 0 && score <= 1 ? score == 1 : -1;
}

/* Where testlib states its ruling, which may follow the checker's debug output. */
static const char *disprove_report(const char *said, int code) {
    static const char *openings[] = {"ok ", "wrong answer ", "wrong output format ", "unexpected eof ", "FAIL ", "points ", "partially correct ("};
    const char *line, *found = NULL;
    int each;
    for (line = said; *line; line++)
        for (each = 0; each < 7 && (line == said || line[-1] == '\n'); each++)
            if (!strncmp(line, openings[each], strlen(openings[each]))) found = line;
    if (!found) found = strstr(said, openings[code == 7 ? 5 : 6]);
    return found ? found : said;
}

static int disprove_ruling(int code) {
    const char *said = disprove_report(disprove_said[1], code);
    if (DISPROVE_FROM == DISPROVE_KATTIS) return code == 42 ? 1 : code == 43 ? 0 : -1;
    if (DISPROVE_FROM == DISPROVE_CMS) return code ? -1 : disprove_scored(disprove_said[0]);
    if (!strncmp(said, "FAIL ", 5)) return -1;
    if (!strncmp(said, "partially correct (", 19) || !strncmp(said, "unexpected eof ", 15)) return 0;
    if (code == 7 && !strncmp(said, "points ", 7)) return strtod(said + 7, NULL) > 1 ? 1 : disprove_scored(said + 7);
    return code == 0 ? 1 : code <= 2 ? 0 : -1;
}

static void disprove_finish(int code, void *unused) {
    int stream, ruling;
    FILE *file;
    (void)unused;
#ifdef __cplusplus
    std::cout.flush();
#endif
    fflush(NULL);
    for (stream = 0; stream < 2; stream++) {
        if (read(disprove_caught[stream], disprove_said[stream], sizeof disprove_said[0] - 1) < 0) disprove_said[stream][0] = 0;
        dup2(disprove_real[stream], stream + 1);
    }
    ruling = disprove_ruling(code);
    if (DISPROVE_FROM == DISPROVE_KATTIS && (file = fopen(disprove_file("judgemessage.txt"), "r"))) {
        disprove_said[1][fread(disprove_said[1], 1, sizeof disprove_said[0] - 1, file)] = 0;
        remove(disprove_file("judgemessage.txt")), remove(disprove_file("teammessage.txt"));
    }
    if (DISPROVE_FROM == DISPROVE_KATTIS && strcmp(disprove_feedback, "./")) rmdir(disprove_feedback);
    file = DISPROVE_TO == DISPROVE_KATTIS && ruling >= 0 ? fopen(disprove_file("judgemessage.txt"), "w") : NULL;
    fprintf(file ? file : stderr, "%s%s\n",
            DISPROVE_TO != DISPROVE_TESTLIB ? "" : ruling < 0 ? "FAIL " : ruling ? "ok " : "wrong answer ", disprove_said[1]);
    if (DISPROVE_TO == DISPROVE_CMS && ruling >= 0) puts(ruling ? "1.0" : "0.0");
    fflush(NULL);
    _Exit(ruling < 0 ? 3 : DISPROVE_TO == DISPROVE_KATTIS ? 43 - ruling : DISPROVE_TO == DISPROVE_TESTLIB && !ruling);
}

__attribute__((constructor(101))) static void disprove_start(int argc, char **argv) {
    static char standard_input[] = "/dev/stdin";
    char *answer, *output;
    int stream, ends[2];
    if (argc < 4) _Exit(3);
    answer = argv[DISPROVE_TO == DISPROVE_TESTLIB ? 3 : 2];
    output = DISPROVE_TO == DISPROVE_KATTIS ? standard_input : argv[DISPROVE_TO == DISPROVE_TESTLIB ? 2 : 3];
    if (DISPROVE_TO == DISPROVE_KATTIS) snprintf(disprove_feedback, sizeof disprove_feedback, "%s", argv[3]);
    if (DISPROVE_FROM == DISPROVE_KATTIS) {
        if (!freopen(output, "r", stdin)) _Exit(3);
        if (mkdtemp(strcpy(disprove_feedback, "/tmp/feedback-XXXXXX"))) strcat(disprove_feedback, "/");
        else strcpy(disprove_feedback, "./");
        output = disprove_feedback;
    }
    argv[2] = DISPROVE_FROM == DISPROVE_TESTLIB ? output : answer;
    argv[3] = DISPROVE_FROM == DISPROVE_TESTLIB ? answer : output;
    /* Nobody reads these pipes until the end, so what does not fit in them is dropped. */
    for (stream = 0; stream < 2; stream++) {
        if (pipe(ends)) _Exit(3);
        fcntl(ends[0], F_SETFL, O_NONBLOCK), fcntl(ends[1], F_SETFL, O_NONBLOCK);
        disprove_caught[stream] = ends[0], disprove_real[stream] = dup(stream + 1);
        dup2(ends[1], stream + 1);
    }
    on_exit(disprove_finish, NULL);
}
