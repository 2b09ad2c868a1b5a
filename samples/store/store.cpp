// A key-value store with a cache and a background thread. The cache misses far too often, and
// docs/questions.md finds out why. With --fix, it does not.
#include <pthread.h>

#include <cstdio>
#include <list>
#include <mutex>
#include <numeric>
#include <perftrack/note.hpp>
#include <random>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <vector>

constexpr int kKeys = 20'000;
constexpr int kPopularKeys = 800;
constexpr std::size_t kCacheSize = 1000;
constexpr int kBatches = 50;
constexpr int kRequestsPerBatch = 20'000;

// Keeps the values that were used last.
class Cache {
 public:
  const long* Find(int key) {
    PERFTRACK_NOTE_EVENT("Cache", "lookup");
    const auto found = entries_.find(key);
    if (found == entries_.end()) {
      PERFTRACK_NOTE_EVENT("Cache", "miss");
      return nullptr;
    }
    by_use_.splice(by_use_.begin(), by_use_, found->second);
    return &found->second->second;
  }

  void Insert(int key, long value) {
    if (entries_.size() == kCacheSize) {
      entries_.erase(by_use_.back().first);
      by_use_.pop_back();
    }
    entries_[key] = by_use_.emplace(by_use_.begin(), key, value);
  }

 private:
  using Entries = std::list<std::pair<int, long>>;

  Entries by_use_;
  std::unordered_map<int, Entries::iterator> entries_;
};

class Store {
 public:
  Store() { std::iota(disk_.begin(), disk_.end(), 0); }

  long Get(int key) {
    const std::lock_guard lock(mutex_);
    if (const long* cached = cache_.Find(key)) return *cached;
    const long value = ReadDisk(key);
    cache_.Insert(key, value);
    return value;
  }

  long ReadDisk(int key) const {
    PERFTRACK_NOTE_VALUE("Disk", 64 + key % 448, key < kPopularKeys ? "index.read" : "table.read");
    return disk_[key];
  }

 private:
  std::mutex mutex_;
  Cache cache_;
  std::vector<long> disk_ = std::vector<long>(kKeys);
};

long ServeRequests(Store& store, int batch) {
  PERFTRACK_TIME_SCOPE("Work", "serve");
  std::minstd_rand random(batch + 1);
  long sum = 0;
  for (int i = 0; i < kRequestsPerBatch; ++i) {
    const bool popular = random() % 100 != 0;
    sum += store.Get(static_cast<int>(random() % (popular ? kPopularKeys : kKeys)));
  }
  return sum;
}

long CountPopular(Store& store) {
  PERFTRACK_TIME_SCOPE("Work", "statistics");
  long sum = 0;
  for (int key = 0; key < kPopularKeys; ++key) sum += store.Get(key);
  return sum;
}

// Reading every key through the cache misses each time, and pushes the popular ones out.
long VerifyChecksums(Store& store, bool fixed) {
  PERFTRACK_TIME_SCOPE("Work", "verify");
  long sum = 0;
  for (int key = 0; key < kKeys; ++key) sum += fixed ? store.ReadDisk(key) : store.Get(key);
  return sum;
}

int main(int argc, char** argv) {
  const bool fixed = argc > 1 && std::string_view(argv[1]) == "--fix";
  Store store;
  // The threads take turns, so that every run has the same counts.
  pthread_barrier_t turn;
  pthread_barrier_init(&turn, nullptr, 2);
  long checksum = 0;
  std::thread background([&] {
    pthread_setname_np(pthread_self(), "background");
    for (int batch = 0; batch < kBatches; ++batch) {
      pthread_barrier_wait(&turn);
      checksum += CountPopular(store);
      if (batch >= kBatches / 2) checksum += VerifyChecksums(store, fixed);
      pthread_barrier_wait(&turn);
    }
  });
  for (int batch = 0; batch < kBatches; ++batch) {
    checksum += ServeRequests(store, batch);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
  }
  background.join();
  std::printf("checksum %ld\n", checksum);
}
