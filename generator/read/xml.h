/* XML files, read by libxml2 with every way out of the file shut. */
#ifndef READ_XML_H
#define READ_XML_H

#include "read/element.h"

/* Loads a file in the encoding that it declares. */
const Source *xml_load(const char *path, Remarks *notes);
/* The root element. Reads no other file. Fails on malformed XML, and past a limit. */
Element *xml_parse(const Source *source, Remarks *notes);

#endif
