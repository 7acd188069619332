#include "drive/home.h"

#include "base/diagnostic.h"
#include "base/path.h"

#include <string.h>
#include <unistd.h>

static bool is_home(const char *folder) {
    return access(string_format("%s/liblurch.a", folder), F_OK) == 0;
}

Home home_find(const char *program) {
    const char *executable = path_resolve("/proc/self/exe");
    if (!executable)
        executable = program_find(program);
    if (!executable)
        fail_tool("cannot tell where '%s' is installed", program);
    const char *beside = string_slice(executable, strlen(path_folder(executable)) - 1);
    const char *installed = string_format("%s/../lib/lurch", beside);
    if (!is_home(beside) && !is_home(installed))
        fail_tool("liblurch.a, which is part of lurch, is in neither '%s' nor '%s'", beside,
                  installed);
    const char *folder = is_home(beside) ? beside : installed;
    return (Home){folder, string_format("%s/templates", folder)};
}
