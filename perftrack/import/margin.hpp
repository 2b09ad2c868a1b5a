// Text that was pasted or logged often has a margin before each line, such as "> " or a time stamp.
#ifndef PERFTRACK_IMPORT_MARGIN_HPP_
#define PERFTRACK_IMPORT_MARGIN_HPP_

#include <string_view>

namespace perftrack::importing {

// The rest of the line, or all of it if it lacks the margin. The margin's numbers may differ from
// line to line, in width too. A blank line may have lost the spaces at the margin's end.
std::string_view WithoutMargin(std::string_view line, std::string_view margin);

}  // namespace perftrack::importing

#endif  // PERFTRACK_IMPORT_MARGIN_HPP_
