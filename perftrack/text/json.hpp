#ifndef PERFTRACK_TEXT_JSON_HPP_
#define PERFTRACK_TEXT_JSON_HPP_

#include "perftrack/text/output.hpp"

namespace perftrack::text {

// Writes bytes as a JSON string, or as {"hex":"..."} if they are not UTF-8.
void WriteJsonText(Output& out, std::string_view bytes);

}  // namespace perftrack::text

#endif  // PERFTRACK_TEXT_JSON_HPP_
