/* Stands in for Git for Windows, by handing each call to the script that BRIDGE_TO_GIT names.
 *
 * Wine can start a Linux program, but can neither wait for it nor give it pipes. So the call and its answer are files,
 * whose names start with BRIDGE_TO_GIT and this process's number. */

#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <windows.h>

static char stem[MAX_PATH];

static FILE *open_part(const char *part, const char *mode) {
    char path[2 * MAX_PATH];
    snprintf(path, sizeof path, "%s.%s", stem, part);
    return fopen(path, mode);
}

static void copy(FILE *from, FILE *to) {
    _setmode(_fileno(from), _O_BINARY);
    _setmode(_fileno(to), _O_BINARY);
    for (int byte; (byte = getc(from)) != EOF;) {
        putc(byte, to);
    }
    fclose(from);
    fclose(to);
}

/* Writes each of some words that starts with `start` in UTF-8, with a zero after it. */
static void write_words(const char *part, wchar_t **words, const wchar_t *start) {
    static char word[1 << 16];
    FILE *file = open_part(part, "wb");
    for (; *words != NULL; words++) {
        if (wcsncmp(*words, start, wcslen(start)) == 0) {
            fwrite(word, 1, WideCharToMultiByte(CP_UTF8, 0, *words, -1, word, sizeof word, NULL, NULL), file);
        }
    }
    fclose(file);
}

int wmain(int count, wchar_t **arguments, wchar_t **environment) {
    const char *script = getenv("BRIDGE_TO_GIT");
    (void)count;
    snprintf(stem, sizeof stem, "%s-%lu-%llu", script, GetCurrentProcessId(), GetTickCount64());
    write_words("arguments", arguments + 1, L"");
    write_words("environment", environment, L"GIT_");
    copy(stdin, open_part("input", "wb"));
    _spawnl(_P_NOWAIT, script, "bridge", stem, NULL);

    FILE *status;
    while ((status = open_part("status", "r")) == NULL) {
        Sleep(5);
    }
    copy(open_part("output", "rb"), stdout);
    copy(open_part("errors", "rb"), stderr);
    int code;
    return fscanf(status, "%d", &code) == 1 ? code : 1;
}
