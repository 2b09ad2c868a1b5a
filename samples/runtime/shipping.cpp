// A plug-in that adds a class to the runtime. Its events join the host's in one report.
#include "runtime.hpp"

using runtime::Arguments;
using runtime::Object;

extern "C" void AddClasses(runtime::Runtime& runtime) {
  const auto total = [](const Object& self, const Arguments&) {
    const double weight = self.Get("weight");
    PERFTRACK_NOTE_EVENT("Shipping", weight > 20 ? "freight" : "post");
    return (weight > 20 ? 35 : 4 + weight / 2) + self.GetOr("insurance", 0);
  };
  runtime.classes["Parcel"] = {"Parcel", {{"total", total}}};
}
