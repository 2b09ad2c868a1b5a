// An MPI job that reduces in several ways. It leaves each rank's inputs and results as files.
#include <fmt/format.h>

#include <perftrack/mpi.hpp>
#include <perftrack/perftrack.hpp>

#include "tests/support/random_snapshot.hpp"
#include "tests/support/shell.hpp"

int main(int argc, char** argv) {
  using perftrack::Snapshot;
  using perftrack::detail::Reduction;
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const auto file = [&](std::string_view name) { return fmt::format("{}.{}", name, rank); };

  std::mt19937_64 random(rank);
  PERFTRACK_NOTE_EVENTS("Ranks", rank + 1, "sum");
  const Snapshot own = Merge(perftrack::test::RandomSnapshot(random), perftrack::TakeSnapshot());
  Save(own, file("own"));

  // This receive would take a message of the reduction's, if it used the same communicator.
  int received = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  Save(perftrack::Reduce(own, MPI_COMM_WORLD), file("world"));
  MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  for (const int failing : {0, 6}) {
    try {
      Reduction(MPI_COMM_WORLD).Run(own, [&](std::string json) {
        if (rank == failing) throw std::bad_alloc();
        return perftrack::ParseSnapshot(std::move(json));
      });
    } catch (const perftrack::Error& error) {
      perftrack::test::WriteFile(file(fmt::format("failure{}", failing)), error.what());
    }
  }

  Save(Reduction(MPI_COMM_WORLD, 61).Run(own, perftrack::ParseSnapshot), file("pieces"));

  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank < 7 ? 0 : 1, rank, &group);
  Save(perftrack::Reduce(own, group), file("group"));
  MPI_Comm_free(&group);

  MPI_Finalize();
  return received == rank ? 0 : 1;
}
