/* The Windows programs that Wine lacks: a browser, CheckNetIsolation and an MCP server. Its first argument says which. */

#include <stdio.h>
#include <string.h>
#include <windows.h>

static int append(const char *path, const char *line) {
    FILE *file = fopen(path, "a");
    return !file || fprintf(file, "%s\n", line) < 0 || fclose(file);
}

static int list_exempt(void) {
    char line[256];
    FILE *file = fopen("C:\\exempt.txt", "r");
    while (file && fgets(line, sizeof line, file)) printf("    Name: %s", strlwr(line));
    return 0;
}

/* It stays when its input ends, as a careless server would. */
static void serve_mcp(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        const char *id = strstr(line, "\"id\":");
        const char *answer = "\"error\":{\"code\":-32601,\"message\":\"unknown\"}";
        if (!id) continue;
        if (strstr(line, "\"initialize\""))
            answer = "\"result\":{\"protocolVersion\":\"2025-06-18\",\"capabilities\":{\"tools\":{}},\"serverInfo\":{\"name\":\"c\",\"version\":\"1\"}}";
        if (strstr(line, "\"tools/list\""))
            answer = "\"result\":{\"tools\":[{\"name\":\"greet\",\"inputSchema\":{\"type\":\"object\"}}]}";
        printf("{\"jsonrpc\":\"2.0\",%.*s,%s}\n", (int)strcspn(id, ",}"), id, answer);
        fflush(stdout);
    }
    Sleep(INFINITE);
}

int main(int count, char **words) {
    if (count > 2 && !strcmp(words[1], "browse")) return append("C:\\opened.txt", words[2]);
    if (count > 3 && !strcmp(words[2], "-a")) return append("C:\\exempt.txt", words[3] + strlen("-n="));
    if (count > 2 && !strcmp(words[2], "-s")) return list_exempt();
    serve_mcp();
}
