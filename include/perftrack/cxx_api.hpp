// What the C++ libraries ask of a program. Their headers include this, and hide their contents
// unless PERFTRACK_HAS_CXX_API is 1, so that the message below is the only error.
#ifndef PERFTRACK_CXX_API_HPP_
#define PERFTRACK_CXX_API_HPP_

#include <perftrack/detail/attributes.h>

#include <perftrack/has_cxx_api.hpp>

#if !PERFTRACK_HAS_CXX_API
#error "This header needs C++20 and libstdc++. <perftrack/perftrack.hpp> has what works without."
#endif

// Every exported name carries the ABI's version and the layout of the standard containers. So a
// program that disagrees with the library about either fails to link.
#if defined(_GLIBCXX_DEBUG) && !_GLIBCXX_USE_CXX11_ABI
#define PERFTRACK_ABI_TAG_ "v1_debug_containers_old_strings"
#elif defined(_GLIBCXX_DEBUG)
#define PERFTRACK_ABI_TAG_ "v1_debug_containers"
#elif defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI
#define PERFTRACK_ABI_TAG_ "v1_old_strings"
#else
#define PERFTRACK_ABI_TAG_ "v1"
#endif
#define PERFTRACK_CXX_API PERFTRACK_API __attribute__((abi_tag(PERFTRACK_ABI_TAG_)))

#endif  // PERFTRACK_CXX_API_HPP_
