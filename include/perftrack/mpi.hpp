// Adding up the snapshots of an MPI job. Link MPI and perftrack::tools; neither library needs MPI.
//
//   const perftrack::Snapshot all = perftrack::Reduce(perftrack::TakeSnapshot(), MPI_COMM_WORLD);
//   if (rank == 0) perftrack::DumpStats(all);
#ifndef PERFTRACK_MPI_HPP_
#define PERFTRACK_MPI_HPP_

#include <perftrack/cxx_api.hpp>
#if PERFTRACK_HAS_CXX_API

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <perftrack/tools/parse.hpp>
#include <sstream>
#include <string>

namespace perftrack {
namespace detail {

// One rank's part in a binomial tree. A rank that fails goes on to exchange every message that the
// others expect of it, so that none of them waits for ever.
class Reduction {
 public:
  // MPI counts in ints, so a message travels in pieces.
  explicit Reduction(MPI_Comm communicator, std::size_t piece_size = std::size_t{1} << 30)
      : piece_size_(piece_size) {
    // On a copy, these messages cannot meet the caller's own.
    Check(MPI_Comm_dup(communicator, &communicator_));
    MPI_Comm_rank(communicator_, &rank_);
    MPI_Comm_size(communicator_, &ranks_);
  }
  Reduction(const Reduction&) = delete;
  Reduction& operator=(const Reduction&) = delete;
  ~Reduction() { MPI_Comm_free(&communicator_); }

  template <class Parse>
  Snapshot Run(Snapshot sum, Parse parse) {
    std::int64_t step = 1;
    for (; step < ranks_ && (rank_ & step) == 0; step *= 2) {
      if (rank_ + step >= ranks_) continue;
      std::string bytes = Receive(static_cast<int>(rank_ + step));
      Attempt([&] { sum = Merge(sum, parse(std::move(bytes))); });
    }
    if (rank_ != 0) Send(sum, static_cast<int>(rank_ - step));
    Check(MPI_Bcast(failure_, sizeof failure_, MPI_CHAR, 0, communicator_));
    if (Failed()) throw Error(failure_);
    return rank_ == 0 ? sum : Snapshot();
  }

 private:
  static void Check(int result) {
    if (result == MPI_SUCCESS) return;
    char text[MPI_MAX_ERROR_STRING] = {};
    int size = 0;
    MPI_Error_string(result, text, &size);
    throw Error(std::string("cannot reduce the snapshots: ") + text);
  }

  bool Failed() const { return failure_[0] != '\0'; }

  template <class Work>
  void Attempt(Work work) {
    if (Failed()) return;
    try {
      work();
    } catch (const std::exception& error) {
      std::snprintf(failure_, sizeof failure_, "cannot reduce the snapshots: rank %d: %s", rank_,
                    error.what());
    }
  }

  void Put(const void* data, std::size_t count, MPI_Datatype type, int to) {
    Check(MPI_Send(data, static_cast<int>(count), type, to, 0, communicator_));
  }

  void Get(void* data, std::size_t count, MPI_Datatype type, int from) {
    Check(MPI_Recv(data, static_cast<int>(count), type, from, 0, communicator_, MPI_STATUS_IGNORE));
  }

  // The bytes follow their size only once the receiver says that it has room for them.
  void Send(const Snapshot& snapshot, int parent) {
    std::string bytes;
    Attempt([&] {
      std::ostringstream out;
      Save(snapshot, out);
      bytes = std::move(out).str();
    });
    const std::uint64_t size = bytes.size();
    int wanted = 0;
    Put(failure_, sizeof failure_, MPI_CHAR, parent);
    Put(&size, 1, MPI_UINT64_T, parent);
    Get(&wanted, 1, MPI_INT, parent);
    for (std::size_t at = 0; wanted != 0 && at < bytes.size(); at += piece_size_) {
      Put(&bytes[at], std::min(piece_size_, bytes.size() - at), MPI_BYTE, parent);
    }
  }

  std::string Receive(int child) {
    char later_failure[sizeof failure_];
    std::uint64_t size = 0;
    Get(Failed() ? later_failure : failure_, sizeof failure_, MPI_CHAR, child);
    Get(&size, 1, MPI_UINT64_T, child);
    std::string bytes;
    Attempt([&] { bytes.resize(size); });
    const int wanted = Failed() ? 0 : 1;
    Put(&wanted, 1, MPI_INT, child);
    for (std::size_t at = 0; at < bytes.size(); at += piece_size_) {
      Get(&bytes[at], std::min(piece_size_, bytes.size() - at), MPI_BYTE, child);
    }
    return bytes;
  }

  std::size_t piece_size_;
  MPI_Comm communicator_ = MPI_COMM_NULL;
  int rank_ = 0;
  int ranks_ = 0;
  char failure_[256] = {};  // The first that this rank knows of. Keeping it needs no memory.
};

}  // namespace detail

// The merge of all the ranks' snapshots on rank 0, and an empty snapshot on the others. Every rank
// of the communicator must call it. If one cannot do its part, all throw the same Error.
inline Snapshot Reduce(const Snapshot& snapshot, MPI_Comm communicator) {
  return detail::Reduction(communicator).Run(snapshot, ParseSnapshot);
}

}  // namespace perftrack

#endif  // PERFTRACK_HAS_CXX_API
#endif  // PERFTRACK_MPI_HPP_
