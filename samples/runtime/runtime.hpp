// A small dynamic-object runtime: fields and methods by name, and call sites that cache a binding.
// Its operations are sampled scopes, so the report has what each category really costs here.
#ifndef SAMPLES_RUNTIME_RUNTIME_HPP_
#define SAMPLES_RUNTIME_RUNTIME_HPP_

#include <any>
#include <functional>
#include <map>
#include <perftrack/note.hpp>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

namespace runtime {

using perftrack::Categories;

struct MissingMember : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Object;
using Arguments = std::vector<std::any>;
using Method = std::function<std::any(const Object& self, const Arguments& arguments)>;

struct Class {
  std::string name;
  std::unordered_map<std::string, Method> methods;
};

struct Runtime {
  std::map<std::string, Class> classes;
  bool probe_without_throwing = false;
};

struct Object {
  const Runtime* runtime;
  const Class* type;
  std::unordered_map<std::string, double> fields;

  const double* Find(const std::string& name) const {
    PERFTRACK_SAMPLE_SCOPE(Categories::Fields, type->name, ".", name);
    const auto found = fields.find(name);
    return found != fields.end() ? &found->second : nullptr;
  }

  // What a class does about a field that an object lacks, unless it knows better.
  [[gnu::noinline]] double Missing(const std::string& name) const {
    throw MissingMember(type->name + " has no field " + name);
  }

  double Get(const std::string& name) const {
    const double* value = Find(name);
    return value != nullptr ? *value : Missing(name);
  }

  // The obvious way to write this is the slow one: most objects lack an optional field.
  double GetOr(const std::string& name, double fallback) const {
    if (const double* value = Find(name)) return *value;
    if (runtime->probe_without_throwing) return fallback;
    PERFTRACK_SAMPLE_SCOPE(Categories::Exceptions, typeid(MissingMember), ": ", type->name, ".",
                           name);
    try {
      return Missing(name);
    } catch (const MissingMember&) {
      return fallback;
    }
  }
};

// Remembers the method that it found for the last class. Each thread has its own.
class CallSite {
 public:
  explicit CallSite(std::string name) : name_(std::move(name)) {}

  double operator()(const Object& self, const Arguments& arguments) {
    if (!IsBoundTo(*self.type)) Bind(*self.type);
    PERFTRACK_SAMPLE_SCOPE(Categories::Methods, self.type->name, ".", name_);
    return std::any_cast<double>((*method_)(self, arguments));
  }

 private:
  bool IsBoundTo(const Class& type) const {
    PERFTRACK_SAMPLE_SCOPE(Categories::BindingFast, "check the call site");
    return &type == bound_to_;
  }

  void Bind(const Class& type) {
    PERFTRACK_SAMPLE_SCOPE(Categories::BindingSlow, "bind ", name_, " to ", type.name);
    const auto found = type.methods.find(name_);
    if (found == type.methods.end()) throw MissingMember(type.name + " has no method " + name_);
    bound_to_ = &type;
    method_ = &found->second;
  }

  std::string name_;
  const Class* bound_to_ = nullptr;
  const Method* method_ = nullptr;
};

}  // namespace runtime

#endif  // SAMPLES_RUNTIME_RUNTIME_HPP_
