/* Finds the headers of a source, without a preprocessor: it follows every #include, whatever #if
 * stands around it. A header from the disk goes below its absolute path, so that each relative name
 * leads to it again. */
#pragma once

#include "folder.h"

/* One that clCompileProgram is given. */
void includes_add_header(ProgramFolder *folder, const char *name, const char *text);
/* Adds the headers of the folder's source, and the list of where to look for them. */
void includes_gather(ProgramFolder *folder, const char *options);
