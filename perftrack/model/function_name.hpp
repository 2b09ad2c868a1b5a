// Readable names from __PRETTY_FUNCTION__, as g++ and clang++ write it.
#ifndef PERFTRACK_MODEL_FUNCTION_NAME_HPP_
#define PERFTRACK_MODEL_FUNCTION_NAME_HPP_

#include <string_view>

namespace perftrack::model {

struct FunctionName {
  std::string_view qualified;  // With its parameters, and without its return type.
  std::string_view arguments;  // Such as "T = int; U = char".
  bool is_lambda = false;      // Then the name alone does not tell it from its neighbours.
};

FunctionName ParseFunctionName(std::string_view signature);

// Takes the first of `arguments`. It is empty if it only explains a typedef.
std::string_view TakeTemplateArgument(std::string_view& arguments);

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_FUNCTION_NAME_HPP_
