#include <perftrack/tools/parse.hpp>

#include "perftrack/import/json_parser.hpp"
#include "perftrack/import/readers.hpp"

namespace perftrack {

Snapshot ParseSnapshot(std::string json) {
  // The reader takes a document's start from memory and the rest from a file. Here there is no
  // rest.
  importing::JsonParser parser;
  parser.text() = std::move(json);
  os::InputFile rest;
  const LoadOptions options;
  importing::Sum sum;
  importing::Source source{rest, options, parser, sum};
  importing::ReadSnapshot(source);
  return sum.Finish();
}

}  // namespace perftrack
