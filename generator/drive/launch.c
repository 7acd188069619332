#include "drive/launch.h"

#include "base/diagnostic.h"
#include "base/file.h"
#include "base/workspace.h"
#include "drive/output.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

extern char **environ;

_Noreturn void checker_launch(int checker, Names arguments) {
    Names command = {0};
    PUSH(command, "lurch");
    EACH (argument, arguments)
        PUSH(command, argument);
    PUSH(command, NULL);
    fexecve(checker, (char *const *)command.items, environ);
    fail_tool("cannot run the checker: %s; set LURCH_CACHE to a folder that programs may run from",
              strerror(errno));
}

/* The script is removed at once, and lives on only as a descriptor that the checker inherits. */
_Noreturn void checker_launch_script(int checker, Names arguments, const Text *script) {
    const char *path = workspace_path("script");
    int descriptor =
        file_store(path, script->bytes, script->length, 0600) ? open(path, O_RDONLY) : -1;
    if (descriptor < 0)
        fail_tool("cannot write '%s': %s", path, strerror(errno));
    workspace_clear();
    PUSH(arguments, "--script");
    PUSH(arguments, string_format("/dev/fd/%d", descriptor));
    checker_launch(checker, arguments);
}

void checker_save(int checker, const char *path) {
    Text executable = {0};
    if (lseek(checker, 0, SEEK_SET) != 0 || !descriptor_load(checker, &executable))
        fail_tool("cannot read the compiled checker: %s", strerror(errno));
    output_write(path, &executable, 0777);
}
