// orders [--fix] FILE: adds up a file of orders, on two threads, through the runtime.
#include <dlfcn.h>

#include <fstream>
#include <future>
#include <iomanip>
#include <perftrack/perftrack.hpp>
#include <sstream>

#include "runtime.hpp"

namespace {

using runtime::Arguments;
using runtime::Object;
using runtime::Runtime;

constexpr int kRoundsPerThread = 5000;

void AddClasses(Runtime& runtime) {
  const auto item_total = [](const Object& self, const Arguments& arguments) {
    const double net = self.Get("price") * self.Get("quantity") * (1 - self.GetOr("discount", 0));
    return net * (1 + std::any_cast<double>(arguments.at(0)));
  };
  runtime.classes["Item"] = {"Item", {{"total", item_total}}};

  void* plugin = dlopen(SHIPPING_PLUGIN, RTLD_NOW);
  if (plugin == nullptr) throw std::runtime_error(dlerror());
  reinterpret_cast<void (*)(Runtime&)>(dlsym(plugin, "AddClasses"))(runtime);
}

// A line is a class, then pairs of a field and a number.
std::vector<Object> ReadOrders(const Runtime& runtime, const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error(path + ": cannot open");
  std::vector<Object> orders;
  int number = 0;
  for (std::string line, word; std::getline(file, line);) {
    const std::string place = path + ":" + std::to_string(++number) + ": ";
    std::istringstream words(line.starts_with("\xef\xbb\xbf") ? line.substr(3) : line);
    if (!(words >> word) || word.starts_with('#')) continue;
    const auto type = runtime.classes.find(word);
    if (type == runtime.classes.end()) throw std::runtime_error(place + "expected Item or Parcel");
    Object& order = orders.emplace_back(Object{&runtime, &type->second, {}});
    while (words >> word) {
      if (!(words >> order.fields[word])) throw std::runtime_error(place + "expected a number");
    }
  }
  return orders;
}

double AddUp(const std::vector<Object>& orders) {
  constexpr double kTax = 0.2;
  runtime::CallSite total("total");
  double sum = 0;
  for (int round = 0; round < kRoundsPerThread; ++round) {
    for (const Object& order : orders) sum += total(order, {kTax});
  }
  return sum;
}

}  // namespace

int main(int argc, char** argv) try {
  Runtime runtime;
  runtime.probe_without_throwing = argc > 1 && std::string_view(argv[1]) == "--fix";
  if (argc != (runtime.probe_without_throwing ? 3 : 2)) {
    throw std::runtime_error("usage: orders [--fix] FILE");
  }
  AddClasses(runtime);
  const std::vector<Object> orders = ReadOrders(runtime, argv[argc - 1]);

  const auto start = std::chrono::steady_clock::now();
  auto other = std::async(std::launch::async, AddUp, std::cref(orders));
  const double sum = AddUp(orders) + other.get();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

  // With PERFTRACK_OUT set, as under `perftrack run`, the counts go where it says.
  if (std::getenv("PERFTRACK_OUT") == nullptr) perftrack::DumpStats();
  std::cout << std::fixed << std::setprecision(2) << "\nThe orders come to " << sum
            << std::setprecision(3) << ", found in " << took.count() << " s.\n";
} catch (const std::exception& error) {
  std::cerr << "orders: " << error.what() << "\n";
  return 2;
}
