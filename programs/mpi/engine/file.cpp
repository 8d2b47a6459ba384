#include "programs/mpi/engine/file.hpp"

#include <bit>
#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tryst::mpi {
namespace {

int class_of_errno(int number) {
  switch (number) {
    case ENOENT:
      return mpi_err_no_such_file;
    case EEXIST:
      return mpi_err_file_exists;
    case EACCES:
    case EPERM:
      return mpi_err_access;
    case EROFS:
      return mpi_err_read_only;
    case ENOSPC:
      return mpi_err_no_space;
    case EDQUOT:
      return mpi_err_quota;
    case ENAMETOOLONG:
    case ENOTDIR:
    case EISDIR:
      return mpi_err_bad_file;
    default:
      return mpi_err_io;
  }
}

void check_errno(int number, const std::string& path) {
  if (number != 0) throw Error{class_of_errno(number), path + ": " + std::strerror(number)};
}

/// ROMIO takes the name of a file system before a path.
std::string path_in(const std::string& name) {
  for (const std::string_view prefix : {"ufs:", "nfs:", "lustre:", "gpfs:"}) {
    if (name.starts_with(prefix)) return name.substr(prefix.size());
  }
  return name;
}

void check_mode(int mode) {
  const auto has = [&](int flags) { return (mode & flags) != 0; };
  const auto directions =
      static_cast<unsigned>(mode & (mpi_mode_rdonly | mpi_mode_wronly | mpi_mode_rdwr));
  require(std::has_single_bit(directions) &&
              !(has(mpi_mode_rdonly) && has(mpi_mode_create | mpi_mode_excl)) &&
              !(has(mpi_mode_rdwr) && has(mpi_mode_sequential)),
          mpi_err_amode, "the access modes do not go together");
}

}  // namespace

std::int64_t FileView::offset_of(std::int64_t position) const {
  std::int64_t found = displacement;
  for_each_run_from(position, [&](std::int64_t offset, std::int64_t /*bytes*/) {
    found = offset;
    return false;
  });
  return found;
}

std::int64_t FileView::position_of(std::int64_t offset) const {
  if (filetype->size == 0 || filetype->extent() <= 0) return 0;
  const std::int64_t tiles =
      std::max<std::int64_t>(offset - displacement - filetype->true_ub, 0) / filetype->extent();
  std::int64_t before = tiles * filetype->size;
  for_each_run_from(before / etype->size, [&](std::int64_t start, std::int64_t bytes) {
    before += std::clamp<std::int64_t>(offset - start, 0, bytes);
    return start + bytes < offset;
  });
  return (before + etype->size - 1) / etype->size;
}

std::shared_ptr<Errhandler>& File::usual_errhandler() {
  static auto& handler = *new std::shared_ptr(Errhandler::predefined(mpi_errors_return));
  return handler;
}

void File::remove(const std::string& path) {
  check_errno(unlink(path_in(path).c_str()) == 0 ? 0 : errno, path);
}

File::File(Comm& parent, const std::string& name, int access_mode)
    : mode(access_mode), path_(path_in(name)) {
  parent.require_intra();
  check_mode(mode);
  comm = duplicate(parent);
  if (comm->rank == 0) open_here(true);
  check_errno(intra::bcast_value(comm->rank == 0 && descriptor_ < 0 ? errno : 0, 0, *comm), path_);
  if (comm->rank != 0) open_here(false);
  check_errno(descriptor_ < 0 ? errno : 0, path_);
  shared_ = SharedMemory(sizeof position, *comm);
  if ((mode & mpi_mode_append) == 0) return;
  shared_position() = position = size();
  synchronise();
}

void File::open_here(bool may_create) {
  const auto flag = [&](int in_mpi, int in_posix) { return (mode & in_mpi) != 0 ? in_posix : 0; };
  const int creation = flag(mpi_mode_create, O_CREAT) | flag(mpi_mode_excl, O_EXCL);
  const int direction = flag(mpi_mode_wronly, O_WRONLY) | flag(mpi_mode_rdwr, O_RDWR);
  descriptor_ = open(path_.c_str(), O_CLOEXEC | direction | (may_create ? creation : 0), 0666);
}

void File::close() {
  const int error = ::close(descriptor_) == 0 ? 0 : errno;
  synchronise();
  shared_.release();
  if ((mode & mpi_mode_delete_on_close) != 0) {
    if (comm->rank == 0) unlink(path_.c_str());
    synchronise();
  }
  check_errno(error, path_);
}

void File::resize(std::int64_t bytes) {
  require(bytes >= 0, mpi_err_arg, "the size is negative");
  synchronise();
  const bool has_failed = comm->rank == 0 && ftruncate(descriptor_, bytes) != 0;
  check_errno(intra::bcast_value(has_failed ? errno : 0, 0, *comm), path_);
}

std::int64_t File::transfer(Direction direction, std::int64_t at, const Data& data) const {
  const bool writes = direction == Direction::write;
  require(at >= 0, mpi_err_arg, "the offset is negative");
  require(!writes || (mode & mpi_mode_rdonly) == 0, mpi_err_read_only,
          "the file is only for reading");
  require(writes || (mode & mpi_mode_wronly) == 0, mpi_err_access, "the file is only for writing");
  if (data.bytes() == 0) return 0;
  const bool is_external = view.representation == "external32";
  const Scratch packed = writes ? data.packed() : Scratch(data.bytes());
  if (writes && is_external) swap_byte_order(*data.type, data.count, packed.data());

  std::int64_t done = 0;
  view.for_each_run_from(at, [&](std::int64_t offset, std::int64_t bytes) {
    for (bytes = std::min(bytes, data.bytes() - done); bytes > 0;) {
      std::byte* next = packed.data() + done;
      const ssize_t moved = writes ? pwrite(descriptor_, next, bytes, offset)
                                   : pread(descriptor_, next, bytes, offset);
      check_errno(moved < 0 ? errno : 0, path_);
      if (moved == 0) return false;
      done += moved;
      offset += moved;
      bytes -= moved;
    }
    return done < data.bytes();
  });
  if (!writes && is_external) swap_byte_order(*data.type, data.count, packed.data());
  if (!writes) data.unpack(packed.span().first(done));
  return done;
}

std::int64_t File::size() const {
  struct stat status{};
  check_errno(fstat(descriptor_, &status) == 0 ? 0 : errno, path_);
  return status.st_size;
}

std::atomic_ref<std::int64_t> File::shared_position() const {
  return std::atomic_ref(*reinterpret_cast<std::int64_t*>(shared_.data()));
}

}  // namespace tryst::mpi
