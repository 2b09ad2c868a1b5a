// perftrack for C99 and later. It shares its macros and its counts with C++.
//
//   PERFTRACK_NOTE_EVENT("GC", "minor");
//   PERFTRACK_NOTE_EVENT("Calls", name, "/", arity);
//   perftrack_dump_stats(stderr);
//
// A category is a string, and a key is the text of up to 11 strings and numbers. The macros are in
// <perftrack/macros.h>, and the functions in <perftrack/functions.h>.
#ifndef PERFTRACK_PERFTRACK_H_
#define PERFTRACK_PERFTRACK_H_

#include <perftrack/functions.h>

#ifdef __cplusplus
// C headers, which may include this one, are often included inside extern "C".
extern "C++" {
#include <perftrack/note.hpp>
}
#else
#include <perftrack/macros.h>
#endif

#endif  // PERFTRACK_PERFTRACK_H_
