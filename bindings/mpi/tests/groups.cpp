// A lambda as the model of a study on pairs of ranks.
#include <cuesim_mpi.h>

#include <cuesim.hpp>

int main() {
  int rank;
  MPI_Comm pair;
  MPI_Init(nullptr, nullptr);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &pair);
  cuesim_mpi_share* share;
  const auto model = [&](cuesim::Replication& replication) {
    if (!cuesim_mpi_enter(share)) return;
    double total = replication.engine.random().exponential(1);
    MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, pair);
    replication.record("total", total);
  };

  cuesim::Study study(40);
  cuesim::check(cuesim_mpi_begin_groups(study.get(), MPI_COMM_WORLD, pair, &share));
  while (const auto number = cuesim_mpi_next(share, nullptr)) {
    try {
      study.run_range(number, number, model);
    } catch (const std::exception&) {
      // The study keeps the failure, and every rank hears of it at the end.
    }
  }
  cuesim::check(cuesim_mpi_end(share));

  // One rank of each pair is given a number, and then cancels or ends without running it.
  for (const bool ends : {false, true}) {
    cuesim::Study stopped(40);
    cuesim::check(cuesim_mpi_begin_groups(stopped.get(), MPI_COMM_WORLD, pair, &share));
    while (const auto number = cuesim_mpi_next(share, nullptr)) {
      if (rank % 4 == 1 || rank % 4 == 2) {
        if (ends) break;
        stopped.cancel();
      }
      stopped.run_range(number, number, model);
    }
    cuesim::check(cuesim_mpi_end(share));
    if (!stopped.counts().cancelled || stopped.counts().succeeded > 0) return 1;
  }
  MPI_Finalize();

  cuesim::Study alone(40);
  alone.run([](cuesim::Replication& replication) {
    replication.record("total", 2 * replication.engine.random().exponential(1));
  });
  return study.pack() == alone.pack() ? 0 : 1;
}
