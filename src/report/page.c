/* The data is JSON in which no `<` is left, so no name in it can end its element. */
#include "report/page.h"

static const char CHARTS[] = {
#embed CHART_JS
    , 0};
static const char SCRIPT[] = {
#embed "page.js"
    , 0};
static const char STYLE[] = {
#embed "page.css"
    , 0};

static const char PAGE[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
    "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
    "<title>hone report</title>\n<style>\n%s</style>\n"
    "<main><h1>hone report</h1><noscript>This page needs JavaScript.</noscript></main>\n"
    "<script id=\"results\" type=\"application/json\">%s</script>\n"
    "<script>\n%s\n</script>\n"
    "<script>\n%s</script>\n</html>\n";

GBytes *page_render(const json_t *results) {
    g_autofree char *json = json_dumps(results, JSON_COMPACT);
    g_auto(GStrv) pieces = g_strsplit(json, "<", -1);
    g_autofree char *data = g_strjoinv("\\u003c", pieces);
    char *page = g_strdup_printf(PAGE, STYLE, data, CHARTS, SCRIPT);
    return g_bytes_new_take(page, strlen(page));
}
