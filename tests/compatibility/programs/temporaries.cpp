// Uses what temporaries return, after they are gone.
#include <perftrack/perftrack.hpp>

using namespace perftrack;
using namespace std::chrono_literals;

static Distribution Values() {
  Distribution values;
  values.Add(7);
  return values;
}

int main() {
  PERFTRACK_NOTE_EVENT("a category with a long name", "event");
  PERFTRACK_NOTE_VALUE("a category with a long name", 5, "value");
  const char* const category = "a category with a long name";

  for (const std::string_view name : TakeSnapshot().categories()) std::cout << name << "\n";
  for (const Record& record : TakeSnapshot()) std::cout << record.key << " ";
  for (const Process& process : TakeSnapshot().origin().processes) std::cout << process.runs << " ";

  const Record event = TakeSnapshot().Find(category, "event", Kind::kEvent);
  const Record value = TakeSnapshot().Find(category, "value", Kind::kValue);
  std::cout << (event.category == category && !event.measures) << event.key << " " << value.key
            << value.measures->values.max() << " ";

  for (const Change& change : Diff({}, TakeSnapshot())) std::cout << change.after;
  for (const Record& record : Diff({}, TakeSnapshot()).after()) std::cout << record.count;
  for (const Record& record : Diff(TakeSnapshot(), {}).before()) std::cout << record.count;
  for (const Price& price : CostModel().Set("c", 1s).prices()) std::cout << " " << price.category;
  for (const Distribution::Bucket& bucket : Values().buckets()) std::cout << bucket.low;
}
