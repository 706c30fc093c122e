#include "libraries/mpi_library.h"

#include "core/backend.h"
#include "core/support/shared_library.h"

namespace gpucontext {

Mpi::Mpi() {
  const SharedLibrary library("the application's MPI library");
  if (!library.find("MPI_Initialized"))
    fail(GPUCTX_ERROR_UNAVAILABLE,
         "these collectives need MPI, which the program does not use; build "
         "it with mpicc (libopenmpi-dev) and call MPI_Init");
  if (library.find("ompi_mpi_comm_world")) {
    const auto object = [&](const std::string &name) {
      return addressOf(library.require(("ompi_mpi_" + name).c_str()));
    };
    world = object("comm_world");
    nullCommunicator = object("comm_null");
    errorsReturn = object("errors_return");
    types = {object("int8_t"),   object("uint8_t"), object("int32_t"),
             object("uint32_t"), object("int64_t"), object("uint64_t"),
             object("uint16_t"), object("float"),   object("double")};
    reductions = {object("op_sum"), object("op_prod"), object("op_max"), object("op_min")};
    ignoreStatus = nullptr;
    anySource = -1;
    library.bind(commFromFortran, "MPI_Comm_f2c");
  } else if (library.find("MPIR_Dup_fn")) {
    world = 0x44000000;
    nullCommunicator = 0x04000000;
    errorsReturn = 0x54000001;
    types = {0x4c000137, 0x4c00013b, 0x4c000439, 0x4c00043d, 0x4c00083a,
             0x4c00083e, 0x4c00023c, 0x4c00040a, 0x4c00080b};
    reductions = {0x58000003, 0x58000004, 0x58000001, 0x58000002};
    ignoreStatus = pointerTo(1);
    anySource = -2;
  } else {
    fail(GPUCTX_ERROR_UNSUPPORTED, "the MPI library has the ABI of neither Open MPI nor MPICH");
  }
  library.bind(initialized, "MPI_Initialized");
  library.bind(finalized, "MPI_Finalized");
  library.bind(queryThread, "MPI_Query_thread");
  library.bind(errorString, "MPI_Error_string");
  library.bind(commDup, "MPI_Comm_dup");
  library.bind(commFree, "MPI_Comm_free");
  library.bind(commRank, "MPI_Comm_rank");
  library.bind(commSize, "MPI_Comm_size");
  library.bind(commSetErrhandler, "MPI_Comm_set_errhandler");
  library.bind(commGroup, "MPI_Comm_group");
  library.bind(commCreateGroup, "MPI_Comm_create_group");
  library.bind(groupIncl, "MPI_Group_incl");
  library.bind(groupFree, "MPI_Group_free");
  library.bind(send, "MPI_Send");
  library.bind(recv, "MPI_Recv");
  library.bind(reduce, "MPI_Reduce");
  library.bind(allreduce, "MPI_Allreduce");
  library.bind(reduceScatterBlock, "MPI_Reduce_scatter_block");
  library.bind(bcast, "MPI_Bcast");
  library.bind(allgather, "MPI_Allgather");
}

const Mpi &Mpi::running() {
  const Mpi &mpi = loaded<Mpi>();
  int started = 0, ended = 0;
  mpi.initialized(&started);
  mpi.finalized(&ended);
  if (!started || ended)
    fail(GPUCTX_ERROR_UNAVAILABLE, "these collectives work only between MPI_Init and MPI_Finalize");
  return mpi;
}

void Mpi::check(int result, const char *what) const {
  if (result == 0) return;
  std::array<char, 1024> text{}; // MPI_MAX_ERROR_STRING is at most this
  int length = 0;
  errorString(result, text.data(), &length);
  fail(GPUCTX_ERROR_DRIVER, "%s failed: %s", what, text.data());
}

Mpi::Handle Mpi::fromFortran(int communicator) const {
  const Handle handle =
      commFromFortran ? commFromFortran(communicator) : static_cast<uint32_t>(communicator);
  if (handle == 0 || handle == nullCommunicator)
    fail(GPUCTX_ERROR_INVALID, "%d is not MPI_Comm_c2f of a communicator", communicator);
  return handle;
}

} // namespace gpucontext
