/* Named gcc.exe, g++.exe or rustc.exe, lets the judge under Wine call the Linux cross compiler.
   SCRIPT is the path of `compile`, which translates the call. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

static char *utf8(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = malloc(size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

static void pass_on(const wchar_t *path, FILE *stream) {
    FILE *file = _wfopen(path, L"rb");
    _setmode(_fileno(stream), _O_BINARY);
    for (int byte; (byte = fgetc(file)) != EOF;) fputc(byte, stream);
    fclose(file);
    DeleteFileW(path);
}

int wmain(int count, wchar_t **words) {
    int(WINAPI * spawn)(char **, int) = (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    wchar_t here[MAX_PATH], temp[MAX_PATH], out[MAX_PATH], errors[MAX_PATH], *headers = _wgetenv(L"CPATH");
    GetCurrentDirectoryW(MAX_PATH, here);
    GetTempPathW(MAX_PATH, temp);
    GetTempFileNameW(temp, L"out", 0, out);
    GetTempFileNameW(temp, L"err", 0, errors);
    char **call = calloc(count + 6, sizeof *call), **next = call;
    *next++ = SCRIPT;
    *next++ = utf8(here);
    *next++ = utf8(out);
    *next++ = utf8(errors);
    *next++ = utf8(headers ? headers : L"");
    for (int index = 0; index < count; index++) *next++ = utf8(words[index]);
    int status = spawn(call, TRUE);
    pass_on(out, stdout);
    pass_on(errors, stderr);
    return status;
}
