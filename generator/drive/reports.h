/* Reports in formats other than JSON, which are all made from the JSON one. */
#ifndef DRIVE_REPORTS_H
#define DRIVE_REPORTS_H

#include "drive/request.h"

/* The content of a stored report, where "-" is standard input. Fails if it cannot be read. */
Text reports_load(const char *path);

/* `lurch report`. */
void reports_convert(const Request *request, const char *templates);

/* Writes each of the reports that a check was asked for. */
void reports_write(const Request *request, Text json, const char *templates);

#endif
