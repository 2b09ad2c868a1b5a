#ifndef PERFTRACK_MODEL_VM_CATEGORIES_HPP_
#define PERFTRACK_MODEL_VM_CATEGORIES_HPP_

#include <string_view>

namespace perftrack::model {

// The events in these categories are estimates of an interpreter's steps.
constexpr std::string_view kVmFunctions = "vm.functions";
constexpr std::string_view kVmLines = "vm.lines";
constexpr std::string_view kVmInstructions = "vm.instructions";

constexpr bool IsVmCategory(std::string_view name) {
  return name == kVmFunctions || name == kVmLines || name == kVmInstructions;
}

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_VM_CATEGORIES_HPP_
