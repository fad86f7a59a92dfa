// The Node addon behind fork.cjs. It declares the few parts of Node-API that it uses, so that it
// builds without Node's headers.
#include "serve.h"

#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

typedef void *handle;
int napi_create_function(handle, const char *, size_t, handle (*)(handle, handle), void *, handle *);
int napi_set_named_property(handle, handle, const char *, handle);
int napi_get_cb_info(handle, handle, size_t *, handle *, handle *, void **);
int napi_get_value_int32(handle, handle, int *);
int napi_create_string_utf8(handle, const char *, size_t, handle *);
int napi_create_uint32(handle, unsigned, handle *);
int napi_get_uv_event_loop(handle, handle *);
int uv_loop_fork(handle);

// V8 marks its heap as not to be copied by a fork.
static void let_fork_copy_everything(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    if (!maps) quit();
    for (unsigned long start, end; fscanf(maps, "%lx-%lx%*[^\n]", &start, &end) == 2;)
        madvise((void *)start, end - start, MADV_DOFORK);
    fclose(maps);
}

// The C library's own fork, whose handlers reset libuv's thread pool.
static long fork_with_handlers(long token, int *thread_id) { return fork(); }

// serve(): returns only in a child, with its request as a string.
static handle serve_cases(handle env, handle info) {
    struct request request;
    handle loop, text;
    napi_get_uv_event_loop(env, &loop);
    let_fork_copy_everything();
    serve(&request, fork_with_handlers, 0);
    if (uv_loop_fork(loop)) quit();
    napi_create_string_utf8(env, request.text, request.size, &text);
    return text;
}

// exit(code): Node's own exit would wait for threads that exist only in the server.
static handle exit_now(handle env, handle info) {
    size_t count = 1;
    handle argument;
    int code = 1;
    napi_get_cb_info(env, info, &count, &argument, 0, 0);
    napi_get_value_int32(env, argument, &code);
    _exit(code);
}

// entropy(): 32 random bits.
static handle entropy(handle env, handle info) {
    unsigned bits = 0;
    handle number;
    getrandom(&bits, sizeof bits, 0);
    napi_create_uint32(env, bits, &number);
    return number;
}

static void export(handle env, handle exports, const char *name, handle (*code)(handle, handle)) {
    handle function;
    napi_create_function(env, name, (size_t)-1, code, 0, &function);
    napi_set_named_property(env, exports, name, function);
}

handle napi_register_module_v1(handle env, handle exports) {
    export(env, exports, "serve", serve_cases);
    export(env, exports, "exit", exit_now);
    export(env, exports, "entropy", entropy);
    return exports;
}
