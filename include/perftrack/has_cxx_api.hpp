// PERFTRACK_HAS_CXX_API is 1 where a program can use snapshots, and all that is built on them.
#ifndef PERFTRACK_HAS_CXX_API_HPP_
#define PERFTRACK_HAS_CXX_API_HPP_

#include <cstddef>  // Any standard header says which library it belongs to.

#if __cplusplus >= 202002L && defined(__GLIBCXX__)
#define PERFTRACK_HAS_CXX_API 1
#else
#define PERFTRACK_HAS_CXX_API 0
#endif

#endif  // PERFTRACK_HAS_CXX_API_HPP_
