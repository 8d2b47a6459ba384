"""Says whether a command of a page can run on this computer."""

import re
import subprocess
from functools import cache

NEED = re.compile(r"# needs ([^;\n]+)")
CI_ITSELF = re.compile(r"scripts/(test|lint)\b")

# Anything else counts as absent. So does a cluster, always: a test must not submit jobs.
PROBES = {
    "LAMMPS": "command -v lmp",
    "namespaces": "unshare -rn sh -c 'ip link add name wire type veth && "
                  "ip link add name hub type bridge && "
                  "tc qdisc add dev wire root tbf rate 1mbit burst 4kb limit 4kb'",
}


@cache
def _is_present(need: str) -> bool:
    return need in PROBES and subprocess.run(PROBES[need], shell=True, capture_output=True,
                                             check=False).returncode == 0


def can_run(command: str) -> bool:
    return not CI_ITSELF.match(command) and all(map(_is_present, NEED.findall(command)))
