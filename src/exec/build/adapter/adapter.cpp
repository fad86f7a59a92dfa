// Follows a contestant's source and its macros, so every name here is one that they will not use.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define DISPROVE_QUOTE(text) #text
#define DISPROVE_SYMBOL(prefix, name) __asm__(DISPROVE_QUOTE(prefix) name)

namespace disprove_adapter {

// <unistd.h> would clash with globals such as `link` and `dup`.
signed dp_fcntl(signed, signed, ...) DISPROVE_SYMBOL(__USER_LABEL_PREFIX__, "fcntl");
signed dp_dup2(signed, signed) DISPROVE_SYMBOL(__USER_LABEL_PREFIX__, "dup2");

void dp_read(std::string& dp_line) {
    for (signed dp_byte; (dp_byte = std::fgetc(stdin)) != EOF && dp_byte != '\n';) dp_line += char(dp_byte);
}

void dp_read(double& dp_value) {
    std::string dp_line;
    dp_read(dp_line);
    dp_value = std::strtod(dp_line.c_str(), nullptr);
}

template <class DpInteger> void dp_read(DpInteger& dp_value) {
    std::string dp_line;
    dp_read(dp_line);
    dp_value = DpInteger(std::strtoll(dp_line.c_str(), nullptr, 10));
}

template <class DpItem> void dp_read(std::vector<DpItem>& dp_items) {
    std::size_t dp_count;
    dp_read(dp_count);
    dp_items = std::vector<DpItem>(dp_count);
    for (DpItem& dp_item : dp_items) dp_read(dp_item);
}

void dp_write(FILE* dp_to, const std::string& dp_text) { std::fprintf(dp_to, "%s\n", dp_text.c_str()); }
void dp_write(FILE* dp_to, double dp_value) { std::fprintf(dp_to, "%.17Lg\n", 1.0L * dp_value); }

template <class DpInteger> void dp_write(FILE* dp_to, DpInteger dp_value) {
    dp_write(dp_to, std::to_string(dp_value));
}

template <class DpItem> void dp_write(FILE* dp_to, const std::vector<DpItem>& dp_items) {
    dp_write(dp_to, (dp_items.size)());
    for (const DpItem& dp_item : dp_items) dp_write(dp_to, dp_item);
}

template <class... DpArguments> struct DpCall {
    static void dp_run(FILE* dp_to) { dp_with(dp_to, DpArguments()...); }

    static void dp_with(FILE* dp_to, DpArguments... dp_arguments) {
        // Braces read them from left to right.
        signed dp_order[] = {0, (dp_read(dp_arguments), 0)...};
        (void)dp_order;
        dp_write(dp_to, (new CLASS())->METHOD(dp_arguments...));
    }
};

FILE* dp_answer;

// Runs before the source's own initialisers, so that nothing they print counts as the answer.
__attribute__((constructor(101))) void dp_divert_output() {
    const signed dp_duplicate = 0;
    dp_answer = fdopen(dp_fcntl(1, dp_duplicate, 3), "w");
    dp_dup2(2, 1);
}

}  // namespace disprove_adapter

signed main() {
    disprove_adapter::DpCall<ARGUMENTS>::dp_run(disprove_adapter::dp_answer);
    return std::fclose(disprove_adapter::dp_answer);
}
