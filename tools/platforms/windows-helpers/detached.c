/* `detached COMMAND_LINE` runs a program as a double click does, with no console and no standard streams. */

#include <windows.h>

int wmain(int count, wchar_t **arguments) {
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION process;
    DWORD code = 1;
    if (count == 2 && CreateProcessW(NULL, arguments[1], NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL, &startup, &process)) {
        WaitForSingleObject(process.hProcess, INFINITE);
        GetExitCodeProcess(process.hProcess, &code);
    }
    return (int)code;
}
