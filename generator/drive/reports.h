/* Reports in formats other than JSON, which are all made from the JSON one. */
#ifndef DRIVE_REPORTS_H
#define DRIVE_REPORTS_H

#include "drive/request.h"

/* `lurch report`. */
void reports_convert(const Request *request, const char *templates);

/* Runs the checker, writes each of the request's reports, and exits with the checker's status.
 * It returns only if the checker gives way to one with lanes. */
void reports_check(int checker, const Request *request, const char *templates);

#endif
