"""What goes wrong, in the command line's words."""


class Error(Exception):
    """Any of Tryst's errors."""


class BadInput(Error, ValueError):
    """An argument or a file is wrong, or past a limit."""


class Deadlock(Error):
    """The workload cannot finish. The message tells what each rank waits for."""


class ProgramFailed(Error):
    """A real program failed or hung, inside the simulator or on real MPI."""


class TrystWarning(UserWarning):
    """Something that the command line prints after "warning:"."""
