#include "programs/mpi/binding/entry.hpp"
#include "programs/mpi/binding/error_handling.hpp"
#include "programs/mpi/engine/file.hpp"
#include "programs/mpi/engine/window.hpp"

namespace tryst::mpi {
namespace {

void create_errhandler(Callback function, Handles<Errhandler> handle) {
  require(static_cast<bool>(function), mpi_err_arg, "the function is null");
  const auto handler = std::make_shared<Errhandler>();
  handler->function = function;
  handle.set(handler);
}

template <class T>
void set_errhandler(T& object, Errhandler& handler) {
  object.errhandler = handler.share();
}

template <class T>
void get_errhandler(T& object, Handles<Errhandler> handle) {
  handle.set(object.errhandler);
}

template <class T>
void call_errhandler(T& object, int code) {
  raise({code, "the program has called its error handler"}, error_route_of(object));
}

std::shared_ptr<Errhandler>& errhandler_of(File* file) {
  return file ? file->errhandler : File::usual_errhandler();
}

}  // namespace

TRYST_MPI(Comm_create_errhandler, comm_create_errhandler, create_errhandler)
TRYST_MPI(Comm_set_errhandler, comm_set_errhandler, set_errhandler<Comm>)
TRYST_MPI(Comm_get_errhandler, comm_get_errhandler, get_errhandler<Comm>)
TRYST_MPI(Comm_call_errhandler, comm_call_errhandler, call_errhandler<Comm>)
TRYST_MPI(Errhandler_create, errhandler_create, create_errhandler)
TRYST_MPI(Errhandler_set, errhandler_set, set_errhandler<Comm>)
TRYST_MPI(Errhandler_get, errhandler_get, get_errhandler<Comm>)
TRYST_MPI(Win_create_errhandler, win_create_errhandler, create_errhandler)
TRYST_MPI(Win_set_errhandler, win_set_errhandler, set_errhandler<Win>)
TRYST_MPI(Win_get_errhandler, win_get_errhandler, get_errhandler<Win>)
TRYST_MPI(Win_call_errhandler, win_call_errhandler, call_errhandler<Win>)
TRYST_MPI(File_create_errhandler, file_create_errhandler, create_errhandler)
TRYST_MPI(File_set_errhandler, file_set_errhandler,
          [](File* file, Errhandler& handler) { errhandler_of(file) = handler.share(); })
TRYST_MPI(File_get_errhandler, file_get_errhandler,
          [](File* file, Handles<Errhandler> handle) { handle.set(errhandler_of(file)); })
TRYST_MPI(File_call_errhandler, file_call_errhandler, [](File* file, int code) {
  raise({code, "the program has called its error handler"},
        ErrorRoute{errhandler_of(file), HandleClass::file, file ? file->id : mpi_file_null});
})
TRYST_MPI(Errhandler_free, errhandler_free, [](Handles<Errhandler> handle) { handle.release(); })

TRYST_MPI(Error_class, error_class,
          [](int code, int& error_class) { error_class = ErrorCodes::class_of(code); })
TRYST_MPI(Error_string, error_string, [](int code, TextPlace text, int& length) {
  length = text.set(ErrorCodes::text_of(code), mpi_max_error_string - 1);
})
TRYST_MPI(Add_error_class, add_error_class,
          [](int& error_class) { error_class = ErrorCodes::add({}); })
TRYST_MPI(Add_error_code, add_error_code,
          [](int error_class, int& code) { code = ErrorCodes::add(error_class); })
TRYST_MPI(Add_error_string, add_error_string,
          [](int code, const Text& text) { ErrorCodes::describe(code, text); })

}  // namespace tryst::mpi
