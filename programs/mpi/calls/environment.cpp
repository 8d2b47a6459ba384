// Starting and ending, time, and what MPI tells of itself.

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/datatypes/predefined.hpp"
#include "programs/mpi/engine/request.hpp"
#include "programs/mpi/link/link.hpp"

namespace tryst::mpi {
namespace {

/// It runs before the ranks are forked, so they share what it makes.
[[gnu::constructor]] void predefine_objects() {
  predefine_datatypes();
  Registry<Group>::predefine(mpi_group_empty, std::make_shared<Group>(std::vector<Rank>()));
  Registry<Info>::predefine(mpi_info_env, std::make_shared<Info>());
  for (const int id : {mpi_errors_are_fatal, mpi_errors_return, mpi_errors_abort}) {
    Registry<Errhandler>::predefine(id, std::make_shared<Errhandler>());
  }
}

int thread_level = mpi_thread_single;

void predefine_comm(int id, const char* name, CommId context, std::vector<Rank> members) {
  auto comm = std::make_shared<Comm>(context, Group::of(std::move(members)),
                                     Errhandler::predefined(mpi_errors_are_fatal));
  Registry<Comm>::predefine(id, std::move(comm)).name = name;
}

void init() {
  const Link& link = Link::open();
  std::vector<Rank> everyone(link.ranks());
  std::iota(everyone.begin(), everyone.end(), 0);
  predefine_comm(mpi_comm_world, "MPI_COMM_WORLD", CommId::world, std::move(everyone));
  predefine_comm(mpi_comm_self, "MPI_COMM_SELF", CommId::none, {link.rank()});
}

void init_thread(int required, int& provided) {
  init();
  provided = thread_level = std::clamp(required, mpi_thread_single, mpi_thread_serialized);
}

void finalize() {
  Link& link = Link::enter();
  for (const int id : {mpi_comm_self, mpi_comm_world})
    Registry<Comm>::at(id).attributes.erase_all(id);
  finish_abandoned();
  link.close();
}

double wtime() {
  const CallScope scope("MPI_Wtime");
  return Link::phase() == Link::Phase::before_init ? 0 : Link::time().seconds();
}

int pcontrol(int level) {
  const CallScope scope("MPI_Pcontrol");
  if (level <= 1 && Link::phase() == Link::Phase::running) {
    Link::enter().log(live::record::Profile{level == 1});
  }
  return mpi_success;
}

void allocate_memory(Aint bytes, Info* /*info*/, Aint& address) {
  require(bytes >= 0, mpi_err_size, "the size is negative");
  address = static_cast<Aint>(word_of(std::malloc(std::max<Aint>(bytes, 1))));
  require(address != 0, mpi_err_no_mem, "there is no memory left");
}

}  // namespace

TRYST_C(Init, init)
TRYST_FORTRAN(Init, init, init)
TRYST_C(Init_thread, [](int* /*argc*/, void* /*argv*/, int required, int& provided) {
  init_thread(required, provided);
})
TRYST_FORTRAN(Init_thread, init_thread, init_thread)
TRYST_MPI(Finalize, finalize, finalize)
TRYST_MPI(Initialized, initialized,
          [](Flag flag) { flag.set(Link::phase() != Link::Phase::before_init); })
TRYST_MPI(Finalized, finalized,
          [](Flag flag) { flag.set(Link::phase() == Link::Phase::finalized); })
TRYST_MPI(Query_thread, query_thread, [](int& level) { level = thread_level; })
TRYST_MPI(Is_thread_main, is_thread_main,
          [](Flag flag) { flag.set(Link::running().is_main_thread()); })
TRYST_MPI(Abort, abort, [](void* /*comm*/, int code) {
  Link::fail("the program gave up, with code " + std::to_string(code));
})

TRYST_MPI(Get_version, get_version, [](int& version, int& subversion) {
  version = 3;
  subversion = 1;
})
TRYST_MPI(Get_library_version, get_library_version, [](TextPlace text, int& length) {
  length =
      text.set(std::string("Tryst " TRYST_VERSION ", a simulator with the ABI of ") + abi::name,
               mpi_max_library_version_string - 1);
})
TRYST_MPI(Get_processor_name, get_processor_name, [](TextPlace text, int& length) {
  length = text.set("node" + std::to_string(Link::running().node()), mpi_max_processor_name - 1);
})

TRYST_MPI(Alloc_mem, alloc_mem, allocate_memory)
TRYST_FORTRAN(Alloc_mem, alloc_mem_cptr, allocate_memory)
TRYST_MPI(Free_mem, free_mem, [](void* memory) { std::free(memory); })

// These give a value, or no error code.
#pragma GCC visibility push(default)
extern "C" {
double PMPI_Wtime() { return wtime(); }
double PMPI_Wtick() { return 1e-9; }
int PMPI_Pcontrol(int level) { return pcontrol(level); }
Aint PMPI_Aint_add(Aint base, Aint offset) { return base + offset; }
Aint PMPI_Aint_diff(Aint first, Aint second) { return first - second; }
void pmpi_pcontrol_(const int* level) { pcontrol(*level); }
Aint pmpi_aint_add_(const Aint* base, const Aint* offset) { return *base + *offset; }
Aint pmpi_aint_diff_(const Aint* first, const Aint* second) { return *first - *second; }
void pmpi_f_sync_reg_() {}
/// Buffers on a GPU cannot be read.
int PMPIX_Query_cuda_support() { return 0; }
}
#pragma GCC visibility pop

#define TRYST_FORTRAN_NAMES(name, target) \
  TRYST_ALIAS(mpi_##name##_, target) TRYST_ALIAS(ompi_##name##_f, target)

TRYST_ALIAS(MPI_Wtime, PMPI_Wtime)
TRYST_ALIAS(MPI_Wtick, PMPI_Wtick)
TRYST_ALIAS(MPI_Pcontrol, PMPI_Pcontrol)
TRYST_ALIAS(MPI_Aint_add, PMPI_Aint_add)
TRYST_ALIAS(MPI_Aint_diff, PMPI_Aint_diff)
TRYST_ALIAS(MPIX_Query_cuda_support, PMPIX_Query_cuda_support)
TRYST_ALIAS(MPIX_Query_hip_support, PMPIX_Query_cuda_support)
TRYST_ALIAS(PMPIX_Query_hip_support, PMPIX_Query_cuda_support)
TRYST_ALIAS(MPIX_Query_rocm_support, PMPIX_Query_cuda_support)
TRYST_ALIAS(MPIX_Query_ze_support, PMPIX_Query_cuda_support)
TRYST_ALIAS(PMPIX_Query_ze_support, PMPIX_Query_cuda_support)
TRYST_ALIAS(pmpi_wtime_, PMPI_Wtime)
TRYST_ALIAS(pmpi_wtick_, PMPI_Wtick)
TRYST_FORTRAN_NAMES(wtime, PMPI_Wtime)
TRYST_FORTRAN_NAMES(wtick, PMPI_Wtick)
TRYST_FORTRAN_NAMES(pcontrol, pmpi_pcontrol_)
TRYST_FORTRAN_NAMES(aint_add, pmpi_aint_add_)
TRYST_FORTRAN_NAMES(aint_diff, pmpi_aint_diff_)
TRYST_FORTRAN_NAMES(f_sync_reg, pmpi_f_sync_reg_)

}  // namespace tryst::mpi
