/* A run as one page that needs no other file. All of its content is in the markup; its script adds
 * only the stepper and the zoom. */
#ifndef CONVERT_HTML_H
#define CONVERT_HTML_H

#include "convert/run.h"

/* `templates` is the folder that holds report.css, report.js and the m4 templates. */
Text html_write(const Run *run, const char *templates);

#endif
