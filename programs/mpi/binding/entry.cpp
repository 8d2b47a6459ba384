#include "programs/mpi/binding/entry.hpp"

#include <new>
#include <stdexcept>

#include "programs/mpi/binding/error_handling.hpp"
#include "programs/mpi/link/link.hpp"

namespace tryst::mpi {

int dispatch(const char* name, const Arguments& arguments, void (*body)(),
             void (*invoke)(void (*body)(), Arguments),
             std::optional<ErrorRoute> (*find_route)(Arguments)) {
  const CallScope scope(name);
  Error failure;
  std::optional<ErrorRoute> route;
  try {
    invoke(body, arguments);
    return mpi_success;
  } catch (const RoutedError& error) {
    failure = {error.code, error.cause};
    route = error.route;
  } catch (const Error& error) {
    failure = error;
  } catch (const std::bad_alloc&) {
    failure = {mpi_err_no_mem, "there is no memory left"};
  } catch (const std::length_error& error) {
    Link::fail(error.what());
  }
  raise(failure, route ? route : find_route(arguments));
  return failure.code;
}

void refuse_call(const char* name) {
  const CallScope scope(name);
  Link::fail("Tryst does not have this function");
}

}  // namespace tryst::mpi
