// A lambda as the model of a study on ranks. One replication throws.
#include <cuesim_mpi.h>

#include <cuesim.hpp>
#include <stdexcept>

int main() {
  MPI_Init(nullptr, nullptr);
  const double mean = 2.5;
  const auto model = [&](cuesim::Replication& replication) {
    if (replication.number == 2) throw std::runtime_error("unlucky");
    replication.record("wait", replication.engine.random().exponential(mean));
  };

  cuesim::Study study(40);
  cuesim_mpi_share* share;
  cuesim::check(cuesim_mpi_begin(study.get(), MPI_COMM_WORLD, &share));
  while (const auto number = cuesim_mpi_next(share, nullptr)) {
    try {
      study.run_range(number, number, model);
    } catch (const std::exception&) {
      // The study keeps the failure, and every rank hears of it at the end.
    }
  }
  const cuesim_status status = cuesim_mpi_end(share);
  MPI_Finalize();

  cuesim::Study alone(40);
  alone.run_range(1, 1, model);
  alone.run_range(3, 40, model);
  const bool agrees = study.column("wait").values == alone.column("wait").values;
  return agrees && status == CUESIM_ERROR_HANDLER && study.failures().size() == 1 ? 0 : 1;
}
