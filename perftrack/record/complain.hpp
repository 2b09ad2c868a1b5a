#ifndef PERFTRACK_RECORD_COMPLAIN_HPP_
#define PERFTRACK_RECORD_COMPLAIN_HPP_

#include <initializer_list>
#include <string_view>

namespace perftrack::record {

// Writes "perftrack: MESSAGE" as a line to stderr, without allocating. The message is in parts.
void Complain(std::initializer_list<std::string_view> message);

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_COMPLAIN_HPP_
