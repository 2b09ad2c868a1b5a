// A function's key, from its __PRETTY_FUNCTION__. g++ and clang++ write one function in different
// ways, so both are brought to one spelling, and a diff of their builds lines up.
#ifndef PERFTRACK_MODEL_FUNCTION_NAME_HPP_
#define PERFTRACK_MODEL_FUNCTION_NAME_HPP_

#include <concepts>
#include <string_view>

namespace perftrack::model {

// Refers to a callback that takes text piece by piece. The callback must outlive it.
class TextSink {
 public:
  template <std::invocable<std::string_view> Callback>
  TextSink(const Callback& callback)
      : callback_(&callback), call_([](const void* erased, std::string_view text) {
          (*static_cast<const Callback*>(erased))(text);
        }) {}

  void operator()(std::string_view text) const { call_(callback_, text); }

 private:
  const void* callback_;
  void (*call_)(const void* callback, std::string_view text);
};

// Writes the qualified name, the parameters and any template arguments, as in
// "demo::Find(const T&, unsigned long) [T = char*]". A C function's __func__ is written as it is.
// Returns whether it is a lambda, whose name alone does not tell it from its neighbours.
//
// It does not allocate or throw, and needs little stack, so a signal handler may call it.
bool SpellFunction(std::string_view pretty_function, TextSink append);

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_FUNCTION_NAME_HPP_
